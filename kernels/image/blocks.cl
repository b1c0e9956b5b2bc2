// Block min/max, which lets a convolution skip empty blocks and finds the box to trim a picture to.
// Also a plain copy of rows, which crops pictures and is the baseline of the benchmarks.
//
// In:   a plane of floats, of bytes, or of pixels whose alpha is taken.
// Out:  the minimum and the maximum of each 4x4 block, as two planes of floats. Blocks at the right
//       and the bottom may be smaller.
// Work: a piece of a row of blocks per task. minmax_wide loads whole vectors, and needs aligned
//       rows. minmax_blocks loads single elements, and takes any layout. It cannot overflow.
#include "kernels/formats/matrix.h"
#include "kernels/vector.h"

enum {
  COPY_WORDS = SHAPE_CPU ? CPU_COPY_WORDS : GPU_COPY_WORDS,
  PIECE_BLOCKS = SHAPE_CPU ? CPU_MINMAX_BLOCKS : GPU_MINMAX_BLOCKS,
};

// A task copies up to COPY_WORDS of one row. On a GPU that is one 16-byte load, if it is aligned.
KERNEL(copy_rows, copy_params, GLOBAL const uint32_t *from, GLOBAL uint32_t *to) {
  FOR_EACH_TASK(task, params.tasks) {
    const uint32_t y = task / params.pieces, x = (task - y * params.pieces) * COPY_WORDS;
    const int64_t source = params.from.offset + y * params.from.stride + x;
    const int64_t target = params.to.offset + y * params.to.stride + x;
    const uint32_t count = u_min(COPY_WORDS, params.width - x);
    uint32_t done = 0;
#if VECTOR == 1
    if (count == 4 && (source | target) % 4 == 0) {
      *(GLOBAL uint4 *)(to + target) = *(GLOBAL const uint4 *)(from + source);
      done = 4;
    }
#else
    for (; done + VECTOR <= count; done += VECTOR)
      V_INTS(to + target + done) = V_INTS(from + source + done);
#endif
    for (; done < count; done++)
      to[target + done] = from[source + done];
  }
}

typedef struct range {
  vfloat least, greatest;
} range;

INLINE range range_of(vfloat least, vfloat greatest) {
  const range r = {least, greatest};
  return r;
}

INLINE range range_union(range a, range b) {
  return range_of(v_min(a.least, b.least), v_max(a.greatest, b.greatest));
}

// Each lane's value is its word as a float, or the top byte of it, which is a pixel's alpha.
INLINE range range_of_words(vint words, uint32_t element) {
  const vfloat value = element == MINMAX_FLOATS ? v_as_float(words) : v_from_int(words >> 24 & 255);
  return range_of(value, value);
}

// Rows below the last repeat it, which changes no minimum or maximum.
INLINE int64_t row_start(minmax_params params, uint32_t y) {
  return params.from.offset + u_min(y, params.height - 1) * params.from.stride;
}

// The ranges of VECTOR blocks of bytes. One row of such a block is one word, so each lane has a
// block. Each byte in turn is shifted to the top of the word, where it reads as a pixel's alpha.
INLINE range range_of_bytes(minmax_params params, GLOBAL const uint8_t *from, uint32_t x,
                            uint32_t y) {
  range all = range_of(v_splat(255), v_splat(0));
  for (uint32_t row = 0; row < 4; row++) {
    const vuint words = (vuint)V_INTS(from + row_start(params, y + row) + x);
    for (int shift = 0; shift < 32; shift += 8)
      all = range_union(all, range_of_words((vint)(words << shift), MINMAX_ALPHA));
  }
  return all;
}

#if VECTOR == 1
// The range of one block, with a 16-byte load for each of its rows.
INLINE range range_of_blocks(minmax_params params, GLOBAL const uint32_t *from, uint32_t x,
                             uint32_t y, uint32_t element) {
  range all = range_of(INFINITY, -INFINITY);
  for (uint32_t row = 0; row < 4; row++) {
    const int4 words = *(GLOBAL const int4 *)(from + row_start(params, y + row) + x);
    all = range_union(
        range_union(range_of_words(words.x, element), range_of_words(words.y, element)), all);
    all = range_union(
        range_union(range_of_words(words.z, element), range_of_words(words.w, element)), all);
  }
  return all;
}
#else
// Halves the number of ranges: with `a` and `b` laid end to end, each even lane is joined with the
// odd one after it.
INLINE range join_pairs(range a, range b) {
  return range_union(
      range_of(v_shuffle(a.least, b.least, V_EVEN), v_shuffle(a.greatest, b.greatest, V_EVEN)),
      range_of(v_shuffle(a.least, b.least, V_ODD), v_shuffle(a.greatest, b.greatest, V_ODD)));
}

// The ranges of VECTOR blocks side by side. The four rows are joined lane by lane, which gives a
// range for each column. Joining neighbours twice then leaves one lane for each block.
INLINE range range_of_blocks(minmax_params params, GLOBAL const uint32_t *from, uint32_t x,
                             uint32_t y, uint32_t element) {
  range columns[4];
  for (uint32_t i = 0; i < 4; i++) {
    GLOBAL const uint32_t *first = from + x + i * VECTOR;
    columns[i] = range_of_words(V_INTS(first + row_start(params, y)), element);
    for (uint32_t row = 1; row < 4; row++)
      columns[i] = range_union(columns[i],
                               range_of_words(V_INTS(first + row_start(params, y + row)), element));
  }
  return join_pairs(join_pairs(columns[0], columns[1]), join_pairs(columns[2], columns[3]));
}
#endif

INLINE float element_at(GLOBAL const uint8_t *from, int64_t index, uint32_t element) {
  if (element == MINMAX_BYTES)
    return (float)from[index];
  const uint32_t word = ((GLOBAL const uint32_t *)from)[index];
  return element == MINMAX_FLOATS ? bits_float(word) : (float)(word >> 24);
}

// With `wide`, complete blocks are reduced a vector at a time. All others are reduced element by
// element.
INLINE void reduce_piece(minmax_params params, GLOBAL const uint8_t *from, GLOBAL float *to,
                         uint32_t task, bool wide) {
  const uint32_t row = task / params.pieces, y = 4 * row;
  uint32_t block = (task - row * params.pieces) * PIECE_BLOCKS;
  const uint32_t end = u_min(block + PIECE_BLOCKS, (params.width + 3) / 4);
  GLOBAL float *least = to + params.least + row * params.stride;
  GLOBAL float *greatest = to + params.greatest + row * params.stride;
  GLOBAL const uint32_t *words = (GLOBAL const uint32_t *)from;
  for (; wide && block + VECTOR <= u_min(end, params.width / 4); block += VECTOR) {
    const range found = params.element == MINMAX_FLOATS
                            ? range_of_blocks(params, words, 4 * block, y, MINMAX_FLOATS)
                        : params.element == MINMAX_ALPHA
                            ? range_of_blocks(params, words, 4 * block, y, MINMAX_ALPHA)
                            : range_of_bytes(params, from, 4 * block, y);
    V_FLOATS(least + block) = found.least;
    V_FLOATS(greatest + block) = found.greatest;
  }
  for (; block < end; block++) {
    float low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < 16; i++) {
      const int64_t index =
          row_start(params, y + i / 4) + u_min(4 * block + i % 4, params.width - 1);
      const float value = element_at(from, index, params.element);
      low = f_min(low, value);
      high = f_max(high, value);
    }
    least[block] = low;
    greatest[block] = high;
  }
}

KERNEL(minmax_wide, minmax_params, GLOBAL const uint8_t *from, GLOBAL float *to) {
  FOR_EACH_TASK(task, params.tasks) {
    reduce_piece(params, from, to, task, /*wide=*/true);
  }
}

KERNEL(minmax_blocks, minmax_params, GLOBAL const uint8_t *from, GLOBAL float *to) {
  FOR_EACH_TASK(task, params.tasks) {
    reduce_piece(params, from, to, task, /*wide=*/false);
  }
}
