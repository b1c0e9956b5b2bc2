// Filters work on whole RGBA pixels, four at a time, and channels are dropped afterwards. An
// encoder predicts from the original pixels, so even Paeth has no chain from one pixel to the next.
#include "codec/png_filter.h"

#include "codec/encoder.h"
#include "os/cpu.h"

#include <string.h>

#if defined(__x86_64__) || defined(__i386__)
#include <tmmintrin.h>
#define SHUFFLING __attribute__((target("ssse3")))
#define CAN_SHUFFLE skr_cpu_has(SKR_CPU_SSSE3)
#define shuffle(value, order) ((bytes)_mm_shuffle_epi8((__m128i)(value), (__m128i)(order)))
#elif defined(__aarch64__)
#include <arm_neon.h>
#define SHUFFLING
#define CAN_SHUFFLE true
#define shuffle(value, order) ((bytes)vqtbl1q_u8((uint8x16_t)(value), (uint8x16_t)(order)))
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define SHUFFLING
#define CAN_SHUFFLE true
#define shuffle(value, order) ((bytes)wasm_i8x16_swizzle((v128_t)(value), (v128_t)(order)))
#endif

typedef uint8_t bytes __attribute__((vector_size(16)));
typedef int32_t words __attribute__((vector_size(16)));

enum { PIXEL = 4, LANES = sizeof(bytes) / PIXEL };

// Which bytes of four pixels are kept, by the number of channels.
static const uint8_t kept[5][sizeof(bytes)] = {
    [1] = {0, 4, 8, 12},
    [2] = {0, 3, 4, 7, 8, 11, 12, 15},
    [3] = {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14},
    [4] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
};

static inline bytes load(const uint8_t *from, size_t size) {
  bytes value = {0};
  memcpy(&value, from, size);
  return value;
}

static inline bytes pick(bytes mask, bytes if_set, bytes if_clear) {
  return (mask & if_set) | (~mask & if_clear);
}

static inline bytes distance(bytes a, bytes b) {
#ifdef __aarch64__
  return (bytes)vabdq_u8((uint8x16_t)a, (uint8x16_t)b);
#else
  return pick((bytes)(a > b), a - b, b - a);
#endif
}

// Whichever of the three is nearest to left + up - corner, worked out within 8 bits.
static inline bytes paeth(bytes left, bytes up, bytes corner) {
  const bytes to_left = distance(up, corner);
  const bytes to_up = distance(left, corner);
  // With both on one side of the corner, its distance is the sum of theirs and it cannot win.
  const bytes to_corner = (bytes)((left > corner) == (up > corner)) | distance(to_left, to_up);
  return pick((bytes)((to_left <= to_up) & (to_left <= to_corner)), left,
              pick((bytes)(to_up <= to_corner), up, corner));
}

// Stores the pixels less their prediction, for `size` bytes from byte `at` on, which is past the
// first pixel.
static inline __attribute__((always_inline)) void subtract(skr_png_filter filter,
                                                           const uint8_t *row, const uint8_t *above,
                                                           size_t at, size_t size, uint8_t *to) {
  bytes value = load(row + at, size);
  if (filter == SKR_PNG_UP)
    value -= load(above + at, size);
  else if (filter == SKR_PNG_SUB)
    value -= load(row + at - PIXEL, size);
  else
    value -=
        paeth(load(row + at - PIXEL, size), load(above + at, size), load(above + at - PIXEL, size));
  memcpy(to + at, &value, size);
}

static inline __attribute__((always_inline)) void subtract_row(skr_png_filter filter,
                                                               const uint8_t *row,
                                                               const uint8_t *above, size_t size,
                                                               uint8_t *to) {
  for (size_t at = 0; at < PIXEL; at++)
    to[at] = (uint8_t)(row[at] - (filter == SKR_PNG_SUB ? 0 : above[at]));
  size_t at = PIXEL;
  for (; at + sizeof(bytes) <= size; at += sizeof(bytes))
    subtract(filter, row, above, at, sizeof(bytes), to);
  for (; at < size; at += PIXEL)
    subtract(filter, row, above, at, PIXEL, to);
}

#ifdef SHUFFLING
// Returns how many pixels it did.
SHUFFLING static size_t shuffle_channels(const uint8_t *from, size_t width, size_t channels,
                                         uint8_t *to) {
  const bytes order = load(kept[channels], sizeof(bytes));
  size_t x = 0;
#pragma GCC unroll 4
  for (; x + LANES <= width; x += LANES) {
    const bytes packed = shuffle(load(from + x * PIXEL, sizeof(bytes)), order);
    memcpy(to + x * channels, &packed, sizeof packed);
  }
  return x;
}
#endif

// `to` may be `from`, or lie before it.
static void drop_channels(const uint8_t *from, size_t width, size_t channels, uint8_t *to) {
  size_t x = 0;
#ifdef SHUFFLING
  // For four channels too: on some processors memcpy() is five times as slow at these alignments.
  if (CAN_SHUFFLE)
    x = shuffle_channels(from, width, channels, to);
#endif
  if (channels == PIXEL) {
    memcpy(to + x * PIXEL, from + x * PIXEL, (width - x) * PIXEL);
    return;
  }
  for (; x < width; x++)
    for (size_t channel = 0; channel < channels; channel++)
      to[x * channels + channel] = from[x * PIXEL + kept[channels][channel]];
}

const uint8_t *skr_png_filter_row(const skr_png_strip *strip, skr_png_filter filter, uint32_t y,
                                  uint8_t *to) {
  const uint8_t *row = skr_pixels_row(&strip->rows, y);
  const uint8_t *above = y ? row - strip->rows.stride : strip->above;
  const size_t size = (size_t)strip->rows.width * PIXEL;
  if (filter == SKR_PNG_NONE)
    return row;
  if (filter == SKR_PNG_UP) // each is then a loop of its own
    subtract_row(SKR_PNG_UP, row, above, size, to);
  else if (filter == SKR_PNG_SUB)
    subtract_row(SKR_PNG_SUB, row, above, size, to);
  else
    subtract_row(SKR_PNG_PAETH, row, above, size, to);
  return to;
}

void skr_png_filter_strip(const skr_png_strip *strip, skr_png_filter filter, uint8_t *lines) {
  const size_t width = strip->rows.width;
  for (uint32_t y = 0; y < strip->rows.height; y++, lines += width * strip->channels) {
    *lines++ = (uint8_t)filter;
    const uint8_t *row = skr_png_filter_row(strip, filter, y, lines);
    if (strip->channels < PIXEL || row != lines)
      drop_channels(row, width, strip->channels, lines);
  }
}

bool skr_png_is_smooth(const skr_png_strip *strip) {
  enum { ROW_STEP = 16 };  // so the guess costs little beside the filtering
  enum { SMALL_STEP = 3 }; // of 255, in every channel
  const size_t size = (size_t)strip->rows.width * PIXEL;
  words changes = {0};
  words jumps = {0};
  for (uint32_t y = SKR_MIN(ROW_STEP, strip->rows.height) / 2; y < strip->rows.height;
       y += ROW_STEP) {
    const uint8_t *row = skr_pixels_row(&strip->rows, y);
    for (size_t at = PIXEL; at + sizeof(bytes) <= size; at += sizeof(bytes)) {
      const bytes step =
          distance(load(row + at, sizeof(bytes)), load(row + at - PIXEL, sizeof(bytes)));
      changes -= (words)step != 0; // a lane that is true is -1
      jumps -= (words)(step > SMALL_STEP) != 0;
    }
  }
  const words balance = changes - 2 * jumps;
  return balance[0] + balance[1] + balance[2] + balance[3] > 0;
}

// Looks for some pixels in the rows above them that deflate can reach.
static bool recurs_above(const skr_png_strip *strip, const uint8_t *row, size_t at, size_t size) {
  enum { WINDOW_BYTES = 32768, MAX_ROWS = 8 };
  const size_t row_size = (size_t)strip->rows.width * PIXEL, stride = strip->rows.stride;
  const size_t reach = WINDOW_BYTES / skr_png_line_size(strip->rows.width, strip->channels);
  const size_t rows = SKR_MIN(SKR_MIN(reach, MAX_ROWS), strip->rows.height - 1);
  const uint8_t *sought = row + at;
  if (!rows || memcmp(sought, sought - stride, size) == 0 ||
      memcmp(sought, sought + PIXEL, size - PIXEL) == 0)
    return false; // these the Up filter turns to zeros or to one run
  for (const uint8_t *above = row - rows * stride; above < row; above += stride)
    for (size_t x = 0; x + size <= row_size; x += PIXEL)
      if (memcmp(above + x, sought, 8) == 0 && memcmp(above + x, sought, size) == 0)
        return true;
  return false;
}

bool skr_png_repeats_rows(const skr_png_strip *strip) {
  enum { PROBES = 3, PROBE_PIXELS = 64 };
  const size_t width = strip->rows.width;
  const uint8_t *row = skr_pixels_row(&strip->rows, strip->rows.height - 1);
  int found = 0;
  for (size_t probe = 1; probe <= PROBES && width >= 2 * (size_t)PROBE_PIXELS; probe++)
    found += recurs_above(strip, row, (width - PROBE_PIXELS) * probe / (PROBES + 1) * PIXEL,
                          (size_t)PROBE_PIXELS * PIXEL);
  return found > PROBES / 2;
}
