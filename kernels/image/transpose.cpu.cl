// Transposes a batch of matrices on a CPU.
//
// In:   matrices of elements of 1, 2, 4 or 8 bytes.
// Out:  their transposes, which must not overlap them.
// Work: a tile per task, moved in square blocks that are one cache line wide. Each line is read or
//       written whole and only once, so a stride that is a power of two causes no conflict misses.
//       Thin and small matrices are moved an element at a time. It cannot overflow.
#include "kernels/bytes.h"
#include "kernels/image/tile.h"

enum { CACHE_LINE = 64 };

// INTERLEAVE takes elements of `size` bytes from `a` and `b` in turn, and yields 16 bytes of that
// from `at` on: x86's unpack-low and unpack-high. A shuffle's pattern must be constant, so macros
// work out where each byte of the result lies in `a` and `b` laid end to end.
#define INTERLEAVED(at, size)                                                                      \
  ((at) / (2 * (size)) * (size) + (at) % (size) + (at) / (size) % 2 * 16)
#define INTERLEAVED_4(at, size)                                                                    \
  INTERLEAVED(at, size), INTERLEAVED((at) + 1, size), INTERLEAVED((at) + 2, size),                 \
      INTERLEAVED((at) + 3, size)
#define INTERLEAVE(a, b, at, size)                                                                 \
  BYTES_SHUFFLE(a, b, INTERLEAVED_4(at, size), INTERLEAVED_4((at) + 4, size),                      \
                INTERLEAVED_4((at) + 8, size), INTERLEAVED_4((at) + 12, size))
#define INTERLEAVE_SIZED(a, b, at)                                                                 \
  (size == 1   ? INTERLEAVE(a, b, at, 1)                                                           \
   : size == 2 ? INTERLEAVE(a, b, at, 2)                                                           \
   : size == 4 ? INTERLEAVE(a, b, at, 4)                                                           \
               : INTERLEAVE(a, b, at, 8))

// Loops from 0 to `count`, which is at most the constant `most`. PoCL unrolls a function's loops
// before it inlines the function, when `count` is not yet known, so the bound must be a literal.
#define FOR_EACH_BELOW(i, count, most)                                                             \
  UNROLLED                                                                                         \
  for (uint32_t i = 0; i < (most); i++)                                                            \
    if (i < (count))

// Transposes a square that is 16 bytes wide, in registers. Interleaving the upper half of the rows
// with the lower half rotates the bits of each element's index (row, column) by one. Doing so once
// for each bit of the row therefore swaps row and column. The rows of `to` are a cache line apart.
INLINE void move_square(GLOBAL const uint8_t *from, int64_t from_step, bytes16 *to, uint32_t size) {
  const uint32_t side = 16 / size;
  const uint32_t bits = size == 1 ? 4 : size == 2 ? 3 : size == 4 ? 2 : 1;
  bytes16 rows[16], mixed[16];
  FOR_EACH_BELOW(i, side, 16) {
    rows[i] = *(GLOBAL const bytes16 *)(from + i * from_step);
  }
  FOR_EACH_BELOW(bit, bits, 4) {
    FOR_EACH_BELOW(i, side / 2, 8) {
      mixed[2 * i] = INTERLEAVE_SIZED(rows[i], rows[i + side / 2], 0);
      mixed[2 * i + 1] = INTERLEAVE_SIZED(rows[i], rows[i + side / 2], 16);
    }
    FOR_EACH_BELOW(i, side, 16) {
      rows[i] = mixed[i];
    }
  }
  FOR_EACH_BELOW(i, side, 16) {
    to[i * (CACHE_LINE / 16)] = rows[i];
  }
}

// Transposes a square that is one cache line wide, through a buffer, so that each output line is
// written in one go. With `stream` those lines are aligned, and are stored past the caches.
INLINE void move_block(GLOBAL const uint8_t *from, int64_t from_step, GLOBAL uint8_t *to,
                       int64_t to_step, bool stream, uint32_t size) {
  const uint32_t side = 16 / size, parts = CACHE_LINE / 16;
  bytes16 lines[CACHE_LINE * (CACHE_LINE / 16)];
  for (uint32_t y = 0; y < parts; y++)
    for (uint32_t x = 0; x < parts; x++)
      move_square(from + y * side * from_step + x * 16, from_step, lines + x * side * parts + y,
                  size);
  for (uint32_t y = 0; y < CACHE_LINE / size; y++) {
    UNROLLED
    for (uint32_t x = 0; x < parts; x++) {
      GLOBAL bytes16 *target = (GLOBAL bytes16 *)(to + y * to_step) + x;
      if (stream)
        BYTES_STREAM(target, lines[y * parts + x]);
      else
        *target = lines[y * parts + x];
    }
  }
}

INLINE void move_by_rows(transpose_params params, transpose_tile tile, uint32_t top,
                         uint32_t size) {
  for (uint32_t y = top; y < tile.height; y++)
    for (uint32_t x = 0; x < tile.width; x++)
      move_element(params, tile, x, y, size);
}

INLINE void move_by_columns(transpose_params params, transpose_tile tile, uint32_t left,
                            uint32_t size) {
  for (uint32_t x = left; x < tile.width; x++)
    for (uint32_t y = 0; y < tile.height; y++)
      move_element(params, tile, x, y, size);
}

// Moves the whole blocks of a tile, and then the ragged right and bottom edges element by element.
INLINE void move_tile(transpose_params params, transpose_tile tile, bool large, uint32_t size) {
  const uint32_t side = CACHE_LINE / size;
  const uint32_t width = tile.width / side * side, height = tile.height / side * side;
  const int64_t from_step = params.from.stride * size, to_step = params.to.stride * size;
  const bool stream = large && ((uintptr_t)tile.to | (uintptr_t)to_step) % CACHE_LINE == 0;
  // Down the tile first, so that the lines that are written follow each other.
  for (uint32_t x = 0; x < width; x += side)
    for (uint32_t y = 0; y < height; y += side)
      move_block(tile.from + y * from_step + x * size, from_step, tile.to + x * to_step + y * size,
                 to_step, stream, size);
  move_by_columns(params, tile, width, size);
  tile.width = width;
  move_by_rows(params, tile, height, size);
}

KERNEL(transpose_tiled, transpose_params, GLOBAL const uint8_t *from, GLOBAL uint8_t *to) {
  FOR_EACH_TASK(task, params.tasks) {
    WITH_ELEMENT_SIZE(move_tile, params, tile_of_task(params, from, to, task), /*large=*/false);
  }
}

KERNEL(transpose_large, transpose_params, GLOBAL const uint8_t *from, GLOBAL uint8_t *to) {
  FOR_EACH_TASK(task, params.tasks) {
    WITH_ELEMENT_SIZE(move_tile, params, tile_of_task(params, from, to, task), /*large=*/true);
  }
  END_STREAM();
}

KERNEL(transpose_low_height, transpose_params, GLOBAL const uint8_t *from, GLOBAL uint8_t *to) {
  FOR_EACH_TASK(task, params.tasks) {
    WITH_ELEMENT_SIZE(move_by_rows, params, tile_of_task(params, from, to, task), /*top=*/0);
  }
}

KERNEL(transpose_low_width, transpose_params, GLOBAL const uint8_t *from, GLOBAL uint8_t *to) {
  FOR_EACH_TASK(task, params.tasks) {
    WITH_ELEMENT_SIZE(move_by_columns, params, tile_of_task(params, from, to, task), /*left=*/0);
  }
}

// These tasks are so short that taking a ticket for each would cost more than the work, so they are
// dealt out in turn.
KERNEL(transpose_small, transpose_params, GLOBAL const uint8_t *from, GLOBAL uint8_t *to) {
  for (uint32_t task = ITEM_INDEX; task < params.tasks; task += ITEM_COUNT)
    WITH_ELEMENT_SIZE(move_by_rows, params, tile_of_task(params, from, to, task), /*top=*/0);
}
