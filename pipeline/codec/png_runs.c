// Large drawings are mostly long runs of one colour, and there the libraries fall short. ISA-L
// codes each 258 bytes of a run as a copy from far away, which triples the file of a flat picture,
// and zlib is ten times as slow. So a strip with few runs is matched run by run. After one pass
// over its pixels, the cost follows the number of runs, and no scanline is ever written out.
#include "codec/png_runs.h"

#include "codec/deflate_block.h"
#include "codec/encoder.h"
#include "os/endian.h"

#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

// For the loops that are compiled once for each number of channels.
#define SPECIALISED static inline __attribute__((always_inline))

enum {
  BYTES_PER_RUN = 64,         // of scanlines; with shorter runs ISA-L is faster
  GROUP = 16,                 // pixels that are examined at once
  SPARE_RUNS = 2 * GROUP + 8, // found past the limit before that is checked, and the end marks
  TOKENS_PER_RUN = 10,        // at most, besides two for each whole longest match
  SMALLEST_STRIP = 16 << 10,  // below this, the runs would not fit the scratch memory
  LARGEST_STRIP = (UINT16_MAX - SPARE_RUNS) * BYTES_PER_RUN, // runs are numbered in 16 bits
  HASH_BITS = 12, // both tables stay in the level 1 cache
  ADLER_BASE = 65521,
};

// Equal pixels side by side, or a row's filter byte. It ends where the next one starts.
typedef struct run {
  uint32_t value; // the bytes of one pixel, the first lowest
  uint32_t start; // in the scanlines
} run;

_Static_assert((SMALLEST_STRIP / BYTES_PER_RUN + SPARE_RUNS) *
                           (sizeof(run) + TOKENS_PER_RUN * sizeof(skr_token)) +
                       2 * sizeof(skr_token) * (SMALLEST_STRIP / SKR_LONGEST_MATCH + 1) <=
                   SMALLEST_STRIP,
               "the runs and their tokens fit where the scanlines would");

typedef struct run_matcher {
  run *runs; // three more follow the last, and start where it ends
  uint32_t count;
  skr_block block;
  // The latest run with a value, and the latest that began three values.
  uint16_t by_one[1 << HASH_BITS], by_three[1 << HASH_BITS];
} run_matcher;

static inline uint32_t size_of(const run *own) {
  return own[1].start - own->start;
}

// ---- Finding the runs

// The kept channels of a pixel. Gray with alpha takes blue as its gray.
SPECIALISED uint32_t value_of(const uint8_t *pixel, uint32_t channels) {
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
#endif
  uint32_t changes = 0;
  for (uint32_t i = 0; i < SKR_MIN(pixels_left, GROUP); i++, pixel += 4)
    changes |= (uint32_t)(value_of(pixel, 4) != value_of(pixel - 4, 4)) << i;
  return changes;
}

// Gives up as soon as the rows so far have had twice the runs that their bytes allow.
SPECIALISED bool find_runs(run_matcher *self, const skr_pixels *rows, uint32_t channels,
                           size_t size) {
  const uint32_t width = rows->width;
  run *next = self->runs;
  uint32_t start = 0;
  for (uint32_t y = 0; y < rows->height; y++, start += width * channels) {
    const uint8_t *row = skr_pixels_row(rows, y);
    const run *limit =
        self->runs + SKR_MIN(2 * (start + (size_t)width * channels), size) / BYTES_PER_RUN;
    if (next > limit)
      return false;
    *next++ = (run){.value = SKR_PNG_NONE, .start = start++};
    *next++ = (run){.value = value_of(row, channels), .start = start};
    for (uint32_t x = 1; x < width; x += GROUP) {
      uint32_t changes = find_changes(row + (size_t)x * 4, width - x);
      if (changes && next > limit)
        return false;
      for (; changes; changes &= changes - 1) {
        const uint32_t at = x + (uint32_t)__builtin_ctz(changes);
        *next++ = (run){.value = value_of(row + (size_t)at * 4, channels),
                        .start = start + at * channels};
      }
    }
  }
  self->count = (uint32_t)(next - self->runs);
  next[0] = next[1] = next[2] = (run){.start = start};
  return true;
}

// Adler-32 is the sum of the bytes, and their sum weighted by their distance from the end. Over a
// run the weights are an arithmetic series.
SPECIALISED uint32_t checksum(const run_matcher *self, uint32_t channels) {
  const uint64_t end = self->runs[self->count].start;
  uint64_t plain = SKR_ADLER_START;
  uint64_t twice_weighted = 2 * end;
  for (const run *own = self->runs; own < self->runs + self->count; own++) {
    const uint64_t pixels = size_of(own) / channels;
    const uint64_t byte[] = {own->value & 255, own->value >> 8 & 255, own->value >> 16 & 255,
                             own->value >> 24};
    const uint64_t sum = byte[0] + byte[1] + byte[2] + byte[3];
    plain += pixels * sum;
    twice_weighted += pixels * (sum * (2 * (end - own->start) - (pixels - 1) * channels) -
                                2 * (byte[1] + 2 * byte[2] + 3 * byte[3]));
  }
  return (uint32_t)(twice_weighted / 2 % ADLER_BASE << 16 | plain % ADLER_BASE);
}

// ---- Matching them

// Whether `earlier` has the same pixel, and lies before `own` within deflate's window.
static inline bool can_copy(const run *own, const run *earlier) {
  return earlier->value == own->value && own->start - earlier->start - 1 < SKR_FARTHEST_MATCH;
}

// Enters a run in the two hash tables, and returns an earlier one that may match it. One that
// begins the same three colours is preferred: it is likely the same edge in the row above.
static inline const run *find_candidate(run_matcher *self, uint32_t index) {
  const run *own = &self->runs[index];
  const uint32_t of_one = own->value * 0x9e3779b1U;
  const uint32_t of_three = ((of_one + own[1].value) * 0x85ebca6bU + own[2].value) * 0xc2b2ae35U;
  uint16_t *one = &self->by_one[of_one >> (32 - HASH_BITS)];
  uint16_t *three = &self->by_three[of_three >> (32 - HASH_BITS)];
  const run *earlier = &self->runs[*three];
  if (!can_copy(own, earlier) || earlier[1].value != own[1].value)
    earlier = &self->runs[*one];
  *one = *three = (uint16_t)index;
  return earlier;
}

// Copies from the end of the earlier run, and on through the runs that follow both alike. Returns
// how many bytes that covers.
SPECIALISED uint32_t copy_runs(run_matcher *self, const run *own, const run *earlier,
                               uint32_t channels) {
  uint32_t length = SKR_MIN(size_of(own), size_of(earlier));
  const uint32_t distance = own->start - (earlier[1].start - length);
  bool in_step = length == size_of(own);
  while (in_step && length < SKR_LONGEST_MATCH && (++earlier)->value == (++own)->value) {
    length += SKR_MIN(size_of(own), size_of(earlier));
    in_step = size_of(own) == size_of(earlier) && size_of(own); // the last has no size
  }
  if (length < SKR_SHORTEST_MATCH + (channels < 3U)) // so few gray bytes are cheaper as they are
    return 0;
  length = SKR_MIN(length, SKR_LONGEST_MATCH);
  skr_block_match(&self->block, length, distance);
  return length;
}

// Codes a run from its byte `done` on: one pixel as it is, and the rest as copies of the pixel
// before, which take about two bits each.
SPECIALISED void finish_run(skr_block *block, const run *own, uint32_t done, uint32_t channels) {
  const uint32_t size = size_of(own);
  while (done < size) {
    const uint32_t length = SKR_MIN(size - done, SKR_LONGEST_MATCH);
    const bool copied = done >= channels && length >= SKR_SHORTEST_MATCH;
    if (copied)
      skr_block_match(block, length, channels);
    else
      skr_block_literal(block, (uint8_t)(own->value >> 8 * (done % channels)));
    done += copied ? length : 1;
  }
}

// `covered` is how far the tokens have come in the scanlines. A match may reach into later runs.
SPECIALISED bool deflate_runs(const skr_pixels *rows, uint32_t channels, run *runs,
                              skr_deflate_piece *piece) {
  run_matcher self = {.runs = runs};
  if (!find_runs(&self, rows, channels, piece->from_size))
    return false;
  self.block.tokens = self.block.next = (skr_token *)(runs + self.count + 3);
  for (uint32_t i = 0, covered = 0; i < self.count; i++) {
    const run *own = &runs[i];
    const run *earlier = find_candidate(&self, i);
    if (covered == own->start && can_copy(own, earlier))
      covered += copy_runs(&self, own, earlier, channels);
    finish_run(&self.block, own, covered - own->start, channels);
    covered = SKR_MAX(covered, own[1].start);
  }
  piece->adler = checksum(&self, channels);
  piece->to_size = skr_block_write(&self.block, piece->last, piece->to);
  return true;
}

bool skr_png_deflate_runs(const skr_png_strip *strip, void *scratch, skr_deflate_piece *piece) {
  if (piece->from_size < SMALLEST_STRIP || piece->from_size > LARGEST_STRIP)
    return false;
  switch (strip->channels) {
  case 1:
    return deflate_runs(&strip->rows, 1, scratch, piece);
  case 2:
    return deflate_runs(&strip->rows, 2, scratch, piece);
  case 3:
    return deflate_runs(&strip->rows, 3, scratch, piece);
  default:
    return deflate_runs(&strip->rows, 4, scratch, piece);
  }
}
