// Transposes a batch of matrices on a GPU.
//
// In:   matrices of elements of 1, 2, 4 or 8 bytes.
// Out:  their transposes, which must not overlap them.
// Work: a tile per work-group, moved through local memory so that both reads and writes are
//       coalesced. The tile is square, except for a thin matrix, which would leave most of a square
//       idle. For small matrices each work-item moves one element. It cannot overflow.
#include "kernels/image/tile.h"

#define GROUP (CONFIG_LANES * TRANSPOSE_ITEMS_PER_LANE)

// The size of a tile in local memory. Each row has one word of padding, so that the elements of a
// column fall in different memory banks. For 8-byte elements a second such tile holds the high
// words.
enum { STAGED_WORDS = GPU_TILE_ELEMENTS + GPU_TILE_ELEMENTS / THIN_TILE_SIDE };

// GPUs multiply 64-bit numbers slowly, so only the kernel for large matrices does.
INLINE int64_t index_of(uint32_t row, int64_t stride, uint32_t column, bool large) {
  return large ? row * stride + column : (int32_t)row * (int32_t)stride + (int32_t)column;
}

// The group reads the tile row by row into local memory, and writes it out column by column.
INLINE void move_tile(transpose_params params, transpose_tile tile, __local uint32_t *staged,
                      uint32_t width, bool large, uint32_t size) {
  const uint32_t height = GPU_TILE_ELEMENTS / width;
#pragma unroll
  for (uint32_t first = 0; first < GPU_TILE_ELEMENTS; first += GROUP) {
    const uint32_t i = first + (uint32_t)get_local_id(0), x = i % width, y = i / width;
    // Positions outside a ragged tile are clamped, not skipped. With no branch, all of a
    // work-item's loads can be in flight at once.
    const int64_t index =
        index_of(u_min(y, tile.height - 1), params.from.stride, u_min(x, tile.width - 1), large);
    const uint64_t value = load_element(tile.from, index, size);
    staged[i + y] = (uint32_t)value;
    if (size == 8)
      staged[STAGED_WORDS + i + y] = (uint32_t)(value >> 32);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint32_t first = 0; first < GPU_TILE_ELEMENTS; first += GROUP) {
    const uint32_t i = first + (uint32_t)get_local_id(0), x = i / height, y = i % height;
    const uint32_t at = y * (width + 1) + x;
    const uint64_t high = size == 8 ? staged[STAGED_WORDS + at] : 0;
    if (x < tile.width && y < tile.height)
      store_element(tile.to, index_of(x, params.to.stride, y, large), size,
                    high << 32 | staged[at]);
  }
}

#define MOVE_TILE_OF_GROUP(width, large)                                                           \
  __local uint32_t staged[2 * STAGED_WORDS];                                                       \
  const transpose_tile tile = tile_of_task(params, from, to, (uint32_t)get_group_id(0));           \
  WITH_ELEMENT_SIZE(move_tile, params, tile, staged, width, large)

KERNEL_OF_GROUP(GROUP, transpose_tiled, transpose_params, GLOBAL const uint8_t *from,
                GLOBAL uint8_t *to) {
  MOVE_TILE_OF_GROUP(GPU_TILE_SIDE, /*large=*/false);
}

KERNEL_OF_GROUP(GROUP, transpose_large, transpose_params, GLOBAL const uint8_t *from,
                GLOBAL uint8_t *to) {
  MOVE_TILE_OF_GROUP(GPU_TILE_SIDE, /*large=*/true);
}

KERNEL_OF_GROUP(GROUP, transpose_low_height, transpose_params, GLOBAL const uint8_t *from,
                GLOBAL uint8_t *to) {
  MOVE_TILE_OF_GROUP(GPU_TILE_ELEMENTS / THIN_TILE_SIDE, /*large=*/false);
}

KERNEL_OF_GROUP(GROUP, transpose_low_width, transpose_params, GLOBAL const uint8_t *from,
                GLOBAL uint8_t *to) {
  MOVE_TILE_OF_GROUP(THIN_TILE_SIDE, /*large=*/false);
}

KERNEL(transpose_small, transpose_params, GLOBAL const uint8_t *from, GLOBAL uint8_t *to) {
  FOR_EACH_TASK(task, params.tasks) {
    move_element(params, tile_of_task(params, from, to, task), 0, 0, params.element_size);
  }
}
