// Transposes a batch of matrices.
//
// In:   matrices of elements of 1, 2, 4 or 8 bytes.
// Out:  their transposes, which must not overlap them.
// Work: a tile for each task. It goes by blocks of whole cache lines, which are turned in registers
//       and never visited again, so a stride that is a power of two does no harm. Thin and small
//       matrices go an element at a time, along their long side.
#include "kernels/bytes.h"
#include "kernels/image/tile.h"

enum { LINE = 64 };

// Byte `at` of the elements of `a` and `b` taken in turn, as a byte of the two laid end to end.
#define ZIPPED(at, size) ((at) / (2 * (size)) * (size) + (at) % (size) + (at) / (size) % 2 * 16)
#define ZIPPED_4(at, size)                                                                         \
  ZIPPED(at, size), ZIPPED((at) + 1, size), ZIPPED((at) + 2, size), ZIPPED((at) + 3, size)
#define ZIP(a, b, at, size)                                                                        \
  BYTES_SHUFFLE(a, b, ZIPPED_4(at, size), ZIPPED_4((at) + 4, size), ZIPPED_4((at) + 8, size),      \
                ZIPPED_4((at) + 12, size))
#define ZIP_SIZED(a, b, at)                                                                        \
  (size == 1   ? ZIP(a, b, at, 1)                                                                  \
   : size == 2 ? ZIP(a, b, at, 2)                                                                  \
   : size == 4 ? ZIP(a, b, at, 4)                                                                  \
               : ZIP(a, b, at, 8))

// PoCL unrolls a function's loops before it inlines it, and only a constant bound lets it finish.
#define FOR_EACH_BELOW(i, count, most)                                                             \
  UNROLLED                                                                                         \
  for (uint32_t i = 0; i < (most); i++)                                                            \
    if (i < (count))

// A square with sides of 16 bytes. Zipping its upper rows with its lower ones, once for each bit of
// a row's number, transposes it.
INLINE void move_square(GLOBAL const uint8_t *from, int64_t from_step, bytes16 *to, uint32_t size) {
  const uint32_t side = 16 / size;
  const uint32_t bits = size == 1 ? 4 : size == 2 ? 3 : size == 4 ? 2 : 1;
  bytes16 rows[16], zipped[16];
  FOR_EACH_BELOW(i, side, 16) {
    rows[i] = *(GLOBAL const bytes16 *)(from + i * from_step);
  }
  FOR_EACH_BELOW(bit, bits, 4) {
    FOR_EACH_BELOW(i, side / 2, 8) {
      zipped[2 * i] = ZIP_SIZED(rows[i], rows[i + side / 2], 0);
      zipped[2 * i + 1] = ZIP_SIZED(rows[i], rows[i + side / 2], 16);
    }
    FOR_EACH_BELOW(i, side, 16) {
      rows[i] = zipped[i];
    }
  }
  FOR_EACH_BELOW(i, side, 16) {
    to[i * (LINE / 16)] = rows[i];
  }
}

// A square with sides of a cache line. With `stream`, the lines that it writes are aligned, and
// bypass the caches.
INLINE void move_block(GLOBAL const uint8_t *from, int64_t from_step, GLOBAL uint8_t *to,
                       int64_t to_step, bool stream, uint32_t size) {
  const uint32_t side = 16 / size, parts = LINE / 16;
  bytes16 lines[LINE * (LINE / 16)];
  for (uint32_t y = 0; y < parts; y++)
    for (uint32_t x = 0; x < parts; x++)
      move_square(from + y * side * from_step + x * 16, from_step, lines + x * side * parts + y,
                  size);
  for (uint32_t y = 0; y < LINE / size; y++) {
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

INLINE void move_tile(transpose_params params, transpose_tile tile, bool large, uint32_t size) {
  const uint32_t side = LINE / size;
  const uint32_t width = tile.width / side * side, height = tile.height / side * side;
  const int64_t from_step = params.from.stride * size, to_step = params.to.stride * size;
  const bool stream = large && ((uintptr_t)tile.to | (uintptr_t)to_step) % LINE == 0;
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
    WITH_ELEMENT_SIZE(move_tile, params, tile_of_task(params, from, to, task), false);
  }
}

KERNEL(transpose_large, transpose_params, GLOBAL const uint8_t *from, GLOBAL uint8_t *to) {
  FOR_EACH_TASK(task, params.tasks) {
    WITH_ELEMENT_SIZE(move_tile, params, tile_of_task(params, from, to, task), true);
  }
  END_STREAM();
}

KERNEL(transpose_low_height, transpose_params, GLOBAL const uint8_t *from, GLOBAL uint8_t *to) {
  FOR_EACH_TASK(task, params.tasks) {
    WITH_ELEMENT_SIZE(move_by_rows, params, tile_of_task(params, from, to, task), 0);
  }
}

KERNEL(transpose_low_width, transpose_params, GLOBAL const uint8_t *from, GLOBAL uint8_t *to) {
  FOR_EACH_TASK(task, params.tasks) {
    WITH_ELEMENT_SIZE(move_by_columns, params, tile_of_task(params, from, to, task), 0);
  }
}

// One worker takes every tile, with no tickets.
KERNEL(transpose_small, transpose_params, GLOBAL const uint8_t *from, GLOBAL uint8_t *to) {
  for (uint32_t task = ITEM_INDEX; task < params.tasks; task += ITEM_COUNT)
    WITH_ELEMENT_SIZE(move_by_rows, params, tile_of_task(params, from, to, task), 0);
}
