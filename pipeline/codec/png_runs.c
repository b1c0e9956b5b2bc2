// Finds the runs of a strip, and from them the checksum of its scanlines.
#include "codec/png_runs.h"

#include "base/memory.h"
#include "codec/encoder.h"
#include "os/endian.h"

#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

enum {
  GROUP = 16,          // pixels that are examined at once
  LISTED_GROUPS = 128, // whose changes are found before their runs are written
  PREFETCH_BYTES = 2048,
  SPARE_RUNS = 2 * GROUP, // found past the limit before that is checked, and the marks at both ends
  MAX_RUNS = 1 << 18,
  MAX_BLOCK_TOKENS = 1 << 16, // a longer block would save under a thousandth
  MIN_BLOCK_TOKENS = 1 << 14, // a block's codes then fit within skr_deflate_bound()
  MAX_STRIP_BYTES = 1 << 26,  // so that the checksum's sums fit 64 bits
  ADLER_BASE = 65521,
};

size_t skr_run_scratch_plan(uint32_t width, uint32_t rows, skr_run_scratch *scratch) {
  const uint64_t pixels = (uint64_t)width * rows;
  scratch->max_runs = (uint32_t)SKR_MIN(pixels + rows, MAX_RUNS); // a row's filter is a run too
  scratch->max_tokens = (uint32_t)SKR_MIN(pixels + MIN_BLOCK_TOKENS, MAX_BLOCK_TOKENS);
  return scratch->max_tokens * sizeof(skr_token) +
         (scratch->max_runs + SPARE_RUNS) * sizeof(skr_pixel_run);
}

void skr_run_scratch_place(skr_run_scratch *scratch, void *memory) {
  scratch->tokens = memory;
  scratch->runs = (skr_pixel_run *)(scratch->tokens + scratch->max_tokens);
}

// The kept channels of a pixel. Gray with alpha takes blue as its gray.
SKR_SPECIALISED uint32_t value_of(const uint8_t *pixel, uint32_t channels) {
  uint32_t rgba = 0;
  memcpy(&rgba, pixel, sizeof rgba);
  return channels == 2 ? skr_little_endian_32(rgba) >> 16
                       : skr_little_endian_32(rgba) & UINT32_MAX >> (32 - 8 * channels);
}

// A bit for each of the next pixels, up to GROUP, that differs from the one before it. With SIMD,
// four comparisons of four pixels are packed down to a byte for each pixel, and those to bits.
static inline uint32_t find_changes(const uint8_t *pixel, uint32_t pixels_left) {
#ifdef __SSE2__
  if (pixels_left >= GROUP) {
    __m128i same[GROUP / 4];
#pragma GCC unroll 4
    for (size_t i = 0; i < GROUP / 4; i++)
      same[i] = _mm_cmpeq_epi32(_mm_loadu_si128((const __m128i *)(pixel + 16 * i)),
                                _mm_loadu_si128((const __m128i *)(pixel + 16 * i - 4)));
    return 0xffff ^ (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(_mm_packs_epi32(same[0], same[1]),
                                                                _mm_packs_epi32(same[2], same[3])));
  }
#elif defined(__aarch64__)
  if (pixels_left >= GROUP) {
    uint16x8_t same[GROUP / 4];
#pragma GCC unroll 4
    for (size_t i = 0; i < GROUP / 4; i++)
      same[i] = (uint16x8_t)vceqq_u32((uint32x4_t)vld1q_u8(pixel + 16 * i),
                                      (uint32x4_t)vld1q_u8(pixel + 16 * i - 4));
    // NEON cannot gather signs, so each pixel keeps a bit of its own, and the lanes are added up.
    const uint16x8_t low = {1, 2, 4, 8, 16, 32, 64, 128}, high = low << 8;
    return vaddvq_u16((low & ~vuzp1q_u16(same[0], same[1])) |
                      (high & ~vuzp1q_u16(same[2], same[3])));
  }
#elif defined(__wasm_simd128__)
  if (pixels_left >= GROUP) {
    v128_t same[GROUP / 4];
#pragma GCC unroll 4
    for (size_t i = 0; i < GROUP / 4; i++)
      same[i] = wasm_i32x4_eq(wasm_v128_load(pixel + 16 * i), wasm_v128_load(pixel + 16 * i - 4));
    return 0xffff ^
           wasm_i8x16_bitmask(wasm_i8x16_narrow_i16x8(wasm_i16x8_narrow_i32x4(same[0], same[1]),
                                                      wasm_i16x8_narrow_i32x4(same[2], same[3])));
  }
#endif
  uint32_t changes = 0;
  for (uint32_t i = 0; i < SKR_MIN(pixels_left, GROUP); i++, pixel += 4)
    changes |= (uint32_t)(value_of(pixel, 4) != value_of(pixel - 4, 4)) << i;
  return changes;
}

// Zeros are alike whatever their alignment, so they join a run of zeros before them. That makes
// one run of a transparent margin, with its filter bytes.
static inline skr_pixel_run *start_run(skr_pixel_run *next, const skr_pixel_run *first,
                                       uint32_t value, uint32_t start) {
  *next = (skr_pixel_run){.value = value, .start = start};
  return next + (value || next[-1].value || next == first);
}

// A group of pixels in which some differ from the one before.
typedef struct changed_group {
  uint32_t x, changes;
} changed_group;

// Lists the groups from pixel `x` up to `end` that have changes, and returns their number. Whether
// one has is unpredictable, so each is stored, and the count moves on only for those.
static inline uint32_t list_changes(const uint8_t *row, uint32_t x, uint32_t end,
                                    changed_group *groups) {
  uint32_t count = 0;
  for (; x + GROUP <= end; x += GROUP) {
    // The scan is faster than a processor fetches by itself.
    skr_prefetch_ahead(row + (size_t)x * 4, PREFETCH_BYTES);
    const uint32_t changes = find_changes(row + (size_t)x * 4, GROUP);
    groups[count] = (changed_group){.x = x, .changes = changes};
    count += changes != 0;
  }
  groups[count] = (changed_group){.x = x, .changes = find_changes(row + (size_t)x * 4, end - x)};
  return count + (groups[count].changes != 0);
}

// Adds a run for each change in a group. An edge mostly has two or three, so runs are written four
// at a time, which spares a branch. Those too many repeat the group's first pixel, and do not
// count.
SKR_SPECIALISED skr_pixel_run *add_runs(skr_pixel_run *next, const uint8_t *row, uint32_t start,
                                        changed_group group, uint32_t channels) {
  const uint8_t *pixels = row + (size_t)group.x * 4;
  start += group.x * channels;
  for (uint32_t changes = group.changes; changes;) {
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
      const uint32_t at = (uint32_t)__builtin_ctz(changes | 1U << GROUP) % GROUP;
      *next = (skr_pixel_run){.value = value_of(pixels + (size_t)at * 4, channels),
                              .start = start + at * channels};
      next += changes != 0;
      changes &= changes - 1;
    }
  }
  return next;
}

// Returns the number of runs. It gives up, and returns 0, as soon as the rows so far have had over
// twice their share of `most`.
SKR_SPECIALISED uint32_t find_runs(const skr_png_strip *strip, skr_png_filter filter,
                                   uint8_t *filtered, uint32_t channels, uint32_t most,
                                   skr_pixel_run *runs) {
  const uint32_t width = strip->rows.width, height = strip->rows.height;
  const uint32_t filter_value = filter * 0x01010101U >> (32 - 8 * channels);
  skr_pixel_run *first = runs + 1, *next = first;
  uint32_t start = 0;
  runs[0] = (skr_pixel_run){0};
  for (uint32_t y = 0; y < height; y++, start += width * channels) {
    const uint8_t *row = skr_png_filter_row(strip, filter, y, filtered);
    const skr_pixel_run *limit = first + SKR_MIN((uint64_t)most * (2 * y + 8) / height, most);
    if (next > limit)
      return 0;
    next = start_run(next, first, filter_value, start++);
    next = start_run(next, first, value_of(row, channels), start);
    for (uint32_t x = 1; x < width; x += LISTED_GROUPS * GROUP) {
      changed_group groups[LISTED_GROUPS + 1];
      const uint32_t count =
          list_changes(row, x, SKR_MIN(x + LISTED_GROUPS * GROUP, width), groups);
      for (uint32_t i = 0; i < count; i++) {
        if (next > limit)
          return 0;
        next = add_runs(next, row, start, groups[i], channels);
      }
    }
  }
  next[0] = next[1] = next[2] = (skr_pixel_run){.start = start};
  return (uint32_t)(next - first);
}

// Adler-32 is the sum of the bytes, and their sum weighted by their distance from the end. Over a
// run the weights are an arithmetic series.
SKR_SPECIALISED uint32_t checksum(const skr_pixel_run *runs, uint32_t count, uint32_t channels) {
  const uint64_t end = runs[count + 1].start;
  uint64_t plain = SKR_ADLER_START;
  uint64_t twice_weighted = 2 * end;
  for (const skr_pixel_run *own = runs + 1; own <= runs + count; own++) {
    const bool is_filter = skr_pixel_run_size(own) < channels;
    const uint32_t value = is_filter ? own->value & 255 : own->value;
    const uint64_t pixels = is_filter ? 1 : skr_pixel_run_size(own) / channels;
    // With a byte in each quarter of a word, a product gathers their sum in its top quarter. They
    // lie in the order 0, 2, 1, 3, and the second factor weights each by its number.
    const uint64_t spread = (value | (uint64_t)value << 24) & 0x00ff00ff00ff00ff;
    const uint64_t sum = spread * 0x0001000100010001 >> 48;
    const uint64_t by_number = spread * 0x0000000200010003 >> 48;
    plain += pixels * sum;
    twice_weighted +=
        pixels * (sum * (2 * (end - own->start) - (pixels - 1) * channels) - 2 * by_number);
  }
  return (uint32_t)(twice_weighted / 2 % ADLER_BASE << 16 | plain % ADLER_BASE);
}

SKR_SPECIALISED uint32_t find_and_sum(const skr_png_strip *strip, skr_png_filter filter,
                                      uint8_t *row, uint32_t channels, uint32_t most,
                                      skr_pixel_run *runs, uint32_t *adler) {
  const uint32_t count = find_runs(strip, filter, row, channels, most, runs);
  if (count)
    *adler = checksum(runs, count, channels);
  return count;
}

bool skr_png_deflate_runs(const skr_png_strip *strip, skr_png_filter filter, uint64_t max_runs,
                          uint8_t *row, const skr_run_scratch *scratch, skr_deflate_piece *piece) {
  const uint32_t channels = strip->channels, most = (uint32_t)SKR_MIN(max_runs, scratch->max_runs);
  skr_pixel_run *runs = scratch->runs;
  uint32_t *adler = &piece->adler;
  if (piece->from_size > MAX_STRIP_BYTES)
    return false;
  const uint32_t count = channels == 1   ? find_and_sum(strip, filter, row, 1, most, runs, adler)
                         : channels == 2 ? find_and_sum(strip, filter, row, 2, most, runs, adler)
                         : channels == 3 ? find_and_sum(strip, filter, row, 3, most, runs, adler)
                                         : find_and_sum(strip, filter, row, 4, most, runs, adler);
  if (count)
    skr_match_runs(scratch, count, channels, filter != SKR_PNG_NONE, piece);
  return count;
}

bool skr_png_deflate_byte_runs(uint64_t max_runs, const skr_run_scratch *scratch,
                               skr_deflate_piece *piece) {
  const uint8_t *bytes = piece->from;
  const uint32_t size = (uint32_t)piece->from_size;
  skr_pixel_run *runs = scratch->runs;
  uint32_t count = 0;
  for (uint32_t at = 0; at < size;) {
    if (count >= SKR_MIN(max_runs, scratch->max_runs) || size > MAX_STRIP_BYTES)
      return false;
    runs[++count] = (skr_pixel_run){.value = bytes[at], .start = at};
    for (at++; at + 8 <= size && memcmp(bytes + at, bytes + at - 1, 8) == 0;)
      at += 8;
    while (at < size && bytes[at] == bytes[at - 1])
      at++;
  }
  runs[0] = (skr_pixel_run){0};
  runs[count + 1] = runs[count + 2] = runs[count + 3] = (skr_pixel_run){.start = size};
  piece->adler = checksum(runs, count, 1);
  skr_match_runs(scratch, count, 1, /*filtered=*/false, piece);
  return true;
}
