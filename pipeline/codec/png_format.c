// Looks through a picture for what its PNG can do without. Each search ends at the first row that
// rules its saving out, and passes quickly over runs of one colour.
#include "codec/png_format.h"

#include "base/memory.h"
#include "codec/encoder.h"
#include "codec/palette/quantizer.h"

#include <string.h>

typedef uint8_t bytes __attribute__((vector_size(16)));

// ---- Channels

static bool is_zero(bytes value) {
  uint64_t halves[2];
  memcpy(halves, &value, sizeof halves);
  return !(halves[0] | halves[1]);
}

// Each byte is compared with the next one, so a vector is read at two places.
static void find_spare_channels(const skr_pixels *pixels, bool *opaque, bool *gray) {
  static const bytes alphas = {0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255};
  static const bytes reds_and_greens = {255, 255, 0, 0, 255, 255, 0, 0,
                                        255, 255, 0, 0, 255, 255, 0, 0};
  const size_t size = (size_t)pixels->width * 4;
  bool may_be_opaque = !*opaque, may_be_gray = !*gray;
  for (uint32_t y = 0; y < pixels->height && (may_be_opaque || may_be_gray); y++) {
    const uint8_t *row = skr_pixels_row(pixels, y);
    bytes missing = {0}, differing = {0};
    size_t at = 0;
    for (; at + sizeof(bytes) < size; at += sizeof(bytes)) {
      bytes own, next;
      memcpy(&own, row + at, sizeof own);
      memcpy(&next, row + at + 1, sizeof next);
      missing |= ~own;
      differing |= own ^ next;
    }
    may_be_opaque &= is_zero(missing & alphas);
    may_be_gray &= is_zero(differing & reds_and_greens);
    for (; at < size; at += 4) {
      may_be_opaque &= row[at + 3] == 255;
      may_be_gray &= row[at] == row[at + 1] && row[at] == row[at + 2];
    }
  }
  *opaque |= may_be_opaque;
  *gray |= may_be_gray;
}

// ---- The palette

// The first pixel after `pixel` that differs from it, or `end`.
static inline const uint8_t *end_of_run(const uint8_t *pixel, const uint8_t *end) {
  enum { STRIDE = 32 };
  pixel += 4;
  while (end - pixel >= STRIDE && memcmp(pixel, pixel - 4, 8) == 0 &&
         memcmp(pixel + 8, pixel + 4, 8) == 0 && memcmp(pixel + 16, pixel + 12, 8) == 0 &&
         memcmp(pixel + 24, pixel + 20, 8) == 0)
    pixel += STRIDE;
  while (pixel < end && memcmp(pixel, pixel - 4, 4) == 0)
    pixel += 4;
  return pixel;
}

// The colour's slot, or the empty one that it would get.
static inline uint32_t find_slot(const skr_png_format *format, const uint8_t *color) {
  uint32_t word = 0;
  memcpy(&word, color, sizeof word);
  uint32_t slot = word * 0x9e3779b1U >> (32 - SKR_PNG_SLOT_BITS);
  while (format->slots[slot] && memcmp(format->colors[format->slots[slot] - 1], color, 4) != 0)
    slot = (slot + 1) % SKR_COUNT_OF(format->slots);
  return slot;
}

// Returns the number of runs, or 0 if there are more than `most` colours.
static uint64_t collect_colors(const skr_pixels *pixels, uint32_t most, skr_png_format *format) {
  uint64_t runs = 0;
  for (uint32_t y = 0; y < pixels->height; y++) {
    const uint8_t *pixel = skr_pixels_row(pixels, y), *end = pixel + (size_t)pixels->width * 4;
    for (; pixel < end; pixel = end_of_run(pixel, end), runs++) {
      uint16_t *slot = &format->slots[find_slot(format, pixel)];
      if (*slot)
        continue;
      if (format->color_count == most)
        return 0;
      memcpy(format->colors[format->color_count++], pixel, 4);
      *slot = (uint16_t)format->color_count;
    }
  }
  return runs;
}

// tRNS then needs an alpha for only the first few.
static void put_translucent_first(skr_png_format *format) {
  for (uint32_t i = 0; i < format->color_count; i++) {
    uint8_t color[4];
    memcpy(color, format->colors[i], sizeof color);
    if (color[3] == 255)
      continue;
    memmove(format->colors[i], format->colors[format->translucent_count], sizeof color);
    memcpy(format->colors[format->translucent_count++], color, sizeof color);
  }
  memset(format->slots, 0, sizeof format->slots);
  for (uint32_t i = 0; i < format->color_count; i++)
    format->slots[find_slot(format, format->colors[i])] = (uint16_t)(i + 1);
}

// A palette is stored as it is, up to four bytes a colour, and saves a fraction of a byte on each
// run for each channel that goes. So it pays only where colours recur.
static bool palette_pays(const skr_png_format *format, uint64_t runs) {
  enum { RUNS_PER_COLOR = 32, CHUNKS_IN_COLORS = 6 };
  return runs * SKR_MAX(format->channels - 1, 1) >=
         (uint64_t)(format->color_count + CHUNKS_IN_COLORS) * RUNS_PER_COLOR;
}

void skr_png_choose_format(const skr_encode_options *options, const skr_pixels *pixels,
                           skr_png_format *format) {
  enum { MAX_PACKED_COLORS = 16 }; // with more, an index is no smaller than a gray
  bool opaque = options->opaque, gray = options->gray;
  if (pixels)
    find_spare_channels(pixels, &opaque, &gray);
  *format = (skr_png_format){.channels = (gray ? 1 : 3) + !opaque, .bit_depth = 8};
  const uint32_t most =
      format->channels == 1 && !options->colors ? MAX_PACKED_COLORS : SKR_PNG_MAX_COLORS;
  const uint64_t runs = pixels ? collect_colors(pixels, most, format) : 0;
  if (!runs || !(options->colors || palette_pays(format, runs))) {
    format->color_count = 0;
    return;
  }
  put_translucent_first(format);
  format->channels = 1;
  while (format->bit_depth > 1 && format->color_count <= 1U << format->bit_depth / 2)
    format->bit_depth /= 2;
}

// Sets the indices from `first` up to `end` in a row that began as zeros.
static inline void fill_indices(uint8_t *row, uint32_t depth, size_t first, size_t end,
                                uint32_t index) {
  const uint32_t repeated = index * (255 / ((1U << depth) - 1));
  const size_t first_bit = first * depth, last_bit = end * depth - 1;
  const uint8_t head = (uint8_t)(255 >> first_bit % 8), tail = (uint8_t)(0xff80 >> last_bit % 8);
  uint8_t *at = row + first_bit / 8, *last = row + last_bit / 8;
  *at |= repeated & head & (at == last ? tail : 255);
  if (at < last) {
    memset(at + 1, (int)repeated, (size_t)(last - at - 1));
    *last = repeated & tail;
  }
}

void skr_png_index_rows(const skr_png_format *format, const skr_pixels *rows, uint8_t *lines) {
  const size_t line_size = 1 + skr_png_row_size(format, rows->width);
  memset(lines, 0, line_size * rows->height);
  for (uint32_t y = 0; y < rows->height; y++, lines += line_size) {
    const uint8_t *row = skr_pixels_row(rows, y), *end = row + (size_t)rows->width * 4;
    for (const uint8_t *pixel = row, *next = NULL; pixel < end; pixel = next) {
      next = end_of_run(pixel, end);
      fill_indices(lines + 1, format->bit_depth, (size_t)(pixel - row) / 4,
                   (size_t)(next - row) / 4, format->slots[find_slot(format, pixel)] - 1U);
    }
  }
}

// ---- With loss

skr_status skr_reduce_colors(skr_env *env, const skr_pixels *pixels, uint32_t colors) {
  const skr_quantizer_options options = {
      .max_colors = colors, .dither = SKR_DITHER_DIFFUSION, .max_width = pixels->width};
  skr_quantizer *quantizer = NULL;
  SKR_TRY(skr_quantizer_create(env, &options, &quantizer));
  uint8_t *indices = skr_alloc(env, pixels->height, pixels->width);
  if (indices) {
    skr_quantizer_add(quantizer, pixels);
    const skr_palette *palette = skr_quantizer_choose(quantizer);
    skr_quantizer_map(quantizer, pixels, 0, 0, indices, pixels->width);
    const uint8_t *index = indices;
    for (size_t y = 0; y < pixels->height; y++)
      for (size_t x = 0; x < pixels->width; x++)
        memcpy((uint8_t *)pixels->data + y * pixels->stride + 4 * x, palette->colors[*index++], 4);
  }
  const skr_status status = indices ? skr_check_clock(env) : skr_memory_failure(env);
  skr_free(indices);
  skr_quantizer_destroy(quantizer);
  return status;
}
