// Reads an image that is only shifted by whole pixels, as filters' results and most patterns are.
//
// Each row of a work-item's pixels then comes from one row of the image, and each column from one
// column. So padding and repeating are worked out once for the tile, and not for each slot.
#pragma once

#include "kernels/formats/styling.h"
#include "kernels/render/sample.h"

// Where a column of slots lies in the image's rows.
typedef struct shifted_column {
  vint x;
  int32_t first;  // the first lane's
  bool in_order;  // the lanes follow each other
  bool near_ends; // each lane lies within a vector of the first, or of the row's start
} shifted_column;

typedef struct shifted_image {
  GLOBAL const uint32_t *words;
  int32_t rows[SLOTS / ROW_SLOTS]; // where each begins
  shifted_column columns[ROW_SLOTS];
} shifted_image;

// Returns false if the shader is of another kind. (`left`, `top`) is the work-item's first pixel.
INLINE bool find_shifted(GLOBAL const uint32_t *shaders, uint32_t index,
                         GLOBAL const uint32_t *heap, uint32_t left, uint32_t top,
                         shifted_image *found) {
  GLOBAL const shader_head *head = (GLOBAL const shader_head *)(shaders + index - 1);
  GLOBAL const image_shader *shader = (GLOBAL const image_shader *)(shaders + head->details);
  if (head->kind != SHADER_IMAGE || shader->sampling != SAMPLING_SHIFTED ||
      shader->image.format != PIXELS_RGBA8)
    return false;
  const device_image image = shader->image;
  found->words = heap + image.offset;
  UNROLLED
  for (int32_t row = 0; row < SLOTS / ROW_SLOTS; row += VECTOR) {
    const vfloat y = v_from_int(V_LANES + ((int32_t)top + row)) + head->f;
    *(vint *)(found->rows + row) =
        spread_pixel(y, image.height, head->spread) * (int32_t)image.stride;
  }
  UNROLLED
  for (int32_t slot = 0; slot < ROW_SLOTS; slot++) {
    const vfloat at = v_from_int(V_LANES + ((int32_t)left + slot * VECTOR)) + head->e;
    const vint x = spread_pixel(at, image.width, head->spread);
    const int32_t first = V_LANE(x, 0);
    const shifted_column column = {.x = x,
                                   .first = first,
                                   .in_order = v_all(x - first == V_LANES),
                                   .near_ends =
                                       v_all((((x - first) & -VECTOR) == 0) | (x < VECTOR))};
    found->columns[slot] = column;
  }
  return true;
}

INLINE vint shifted_pixels(const shifted_image *image, uint32_t slot) {
  GLOBAL const uint32_t *row = image->words + (uint32_t)image->rows[slot / ROW_SLOTS];
  const shifted_column *column = &image->columns[slot % ROW_SLOTS];
  if (column->in_order)
    return V_INTS(row + column->first);
  if (VECTOR == 8 && column->near_ends)
    return vi_select(column->x < VECTOR, vi_permute(V_INTS(row), column->x),
                     vi_permute(V_INTS(row + column->first), column->x - column->first));
  return vi_gather(row, column->x);
}
