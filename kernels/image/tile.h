// What the CPU and GPU forms of the transpose share: finding a task's tile, and moving one element
// of 1, 2, 4 or 8 bytes.
#pragma once

#include "kernels/formats/matrix.h"
#include "kernels/portable.h"

typedef struct transpose_tile {
  GLOBAL const uint8_t *from; // its first element in the input
  GLOBAL uint8_t *to;         // and in the output
  uint32_t width, height;     // in the input; less than a whole tile at the right and the bottom
} transpose_tile;

// Tasks count through the tiles row by row, and then through the matrices of the batch.
INLINE transpose_tile tile_of_task(transpose_params params, GLOBAL const uint8_t *from,
                                   GLOBAL uint8_t *to, uint32_t task) {
  const uint32_t row = task / params.columns, matrix = row / params.rows;
  const uint32_t x = (task - row * params.columns) * params.tile_width;
  const uint32_t y = (row - matrix * params.rows) * params.tile_height;
  const int64_t source =
      params.from.offset + matrix * params.from.matrix_size + y * params.from.stride + x;
  const int64_t target =
      params.to.offset + matrix * params.to.matrix_size + x * params.to.stride + y;
  const transpose_tile tile = {
      from + source * params.element_size, to + target * params.element_size,
      u_min(params.tile_width, params.width - x), u_min(params.tile_height, params.height - y)};
  return tile;
}

INLINE uint64_t load_element(GLOBAL const uint8_t *base, int64_t index, uint32_t size) {
  if (size <= 2)
    return size == 1 ? base[index] : ((GLOBAL const uint16_t *)base)[index];
  return size == 4 ? ((GLOBAL const uint32_t *)base)[index]
                   : ((GLOBAL const uint64_t *)base)[index];
}

INLINE void store_element(GLOBAL uint8_t *base, int64_t index, uint32_t size, uint64_t value) {
  if (size == 1)
    base[index] = (uint8_t)value;
  else if (size == 2)
    ((GLOBAL uint16_t *)base)[index] = (uint16_t)value;
  else if (size == 4)
    ((GLOBAL uint32_t *)base)[index] = (uint32_t)value;
  else
    ((GLOBAL uint64_t *)base)[index] = value;
}

INLINE void move_element(transpose_params params, transpose_tile tile, uint32_t x, uint32_t y,
                         uint32_t size) {
  store_element(tile.to, x * params.to.stride + y, size,
                load_element(tile.from, y * params.from.stride + x, size));
}

// Calls function(arguments..., size) with the size of an element as a constant, so that the
// compiler makes one specialised copy for each size.
#define WITH_ELEMENT_SIZE(function, ...)                                                           \
  (params.element_size == 4   ? function(__VA_ARGS__, 4)                                           \
   : params.element_size == 8 ? function(__VA_ARGS__, 8)                                           \
   : params.element_size == 2 ? function(__VA_ARGS__, 2)                                           \
                              : function(__VA_ARGS__, 1))
