// The quantizer's calls, and the mapping of pixels to a palette with each kind of dither.
#include "codec/palette/quantizer.h"

#include "base/memory.h"
#include "codec/encoder.h"
#include "codec/palette/histogram.h"

#include <string.h>

enum { CACHE_BITS = 12, PATTERN_SIDE = 8, PATTERN_CELLS = PATTERN_SIDE * PATTERN_SIDE };

// How a colour is drawn: as `second` in `share` of the pattern's cells, and else as `nearest`.
typedef struct mix {
  skr_rgba color;
  uint8_t nearest, second, share;
} mix;

struct skr_quantizer {
  skr_quantizer_options options;
  skr_palette palette;
  skr_entries entries;
  skr_histogram histogram;
  mix cache[1 << CACHE_BITS];
  skr_color_point errors[]; // of diffusion: two rows, each with a spare pixel at either end
};

skr_status skr_quantizer_create(skr_env *env, const skr_quantizer_options *options,
                                skr_quantizer **quantizer) {
  *quantizer = NULL;
  if (options->max_colors < 2 || options->max_colors > SKR_MAX_PALETTE)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "a palette has from 2 to 256 colours, not %u",
                    options->max_colors);
  const size_t errors =
      options->dither == SKR_DITHER_DIFFUSION ? 2 * ((size_t)options->max_width + 2) : 0;
  // Counted in points, so that skr_alloc() checks the product.
  skr_quantizer *self =
      skr_alloc(env, sizeof *self / sizeof(skr_color_point) + errors, sizeof(skr_color_point));
  if (!self)
    return skr_memory_failure(env);
  self->options = *options;
  skr_histogram_clear(&self->histogram);
  *quantizer = self;
  return SKR_OK;
}

void skr_quantizer_destroy(skr_quantizer *quantizer) {
  skr_free(quantizer);
}

void skr_quantizer_add(skr_quantizer *quantizer, const skr_pixels *pixels) {
  skr_histogram_add(&quantizer->histogram, pixels, quantizer->options.binary_alpha);
}

const skr_palette *skr_quantizer_choose(skr_quantizer *quantizer) {
  skr_histogram *histogram = &quantizer->histogram;
  const skr_entries *entries = &quantizer->entries;
  skr_palette *palette = &quantizer->palette;
  histogram->any_transparent |= quantizer->options.reserve_transparent || !histogram->count;
  skr_histogram_cluster(histogram, quantizer->options.max_colors, &quantizer->entries);
  *palette = (skr_palette){.count = entries->count,
                           .first_opaque = entries->first_opaque,
                           .has_transparent = histogram->any_transparent};
  for (uint32_t i = 0; i < entries->count; i++)
    for (int channel = 0; channel < 4; channel++)
      palette->colors[i][channel] = (uint8_t)(entries->colors[i] >> 8 * channel);
  skr_histogram_clear(histogram);
  // Zeros say that the transparent colour is entry 0, and match no other colour.
  memset(quantizer->cache, 0, sizeof quantizer->cache);
  return palette;
}

// ---- Without dither, and with the ordered one

// The second entry is sought on the far side of the colour from the nearest, at growing distances.
// The one is taken whose line from the nearest passes closest to the colour. A little of the line's
// length counts against it, since two distant colours make a coarse pattern.
static mix find_mix(const skr_quantizer *self, skr_rgba color) {
  static const float LENGTH_PENALTY = 0.1F;
  const skr_entries *entries = &self->entries;
  const bool opaque = skr_rgba_is_opaque(color);
  const skr_color_point point = skr_point_of_rgba(color);
  mix best = {.color = color, .nearest = (uint8_t)skr_entries_nearest(entries, point, opaque)};
  const skr_color_point error = point - entries->points[best.nearest];
  float least = skr_point_dot(error, error);
  if (self->options.dither != SKR_DITHER_ORDERED || least == 0)
    return best;
  for (int reach = 1; reach <= 16; reach *= 4) {
    const uint32_t second = skr_entries_nearest(entries, point + error * (float)reach, opaque);
    const skr_color_point line = entries->points[second] - entries->points[best.nearest];
    const float length = skr_point_dot(line, line);
    const float share = length > 0 ? skr_point_dot(error, line) / length : 0;
    const skr_color_point miss = error - line * share;
    const float cost = skr_point_dot(miss, miss) + LENGTH_PENALTY * share * (1 - share) * length;
    if (share > 0 && cost < least) {
      least = cost;
      best.second = (uint8_t)second;
      best.share = (uint8_t)(share * PATTERN_CELLS + 0.5F);
    }
  }
  return best;
}

static inline mix cached_mix(skr_quantizer *self, skr_rgba color) {
  mix *cached = &self->cache[color * 0x9e3779b1U >> (32 - CACHE_BITS)];
  if (cached->color != color)
    *cached = find_mix(self, color);
  return *cached;
}

// Bayer's matrix: the bits of x ^ y and of y, interleaved and reversed.
static uint8_t threshold_at(uint32_t x, uint32_t y) {
  uint32_t threshold = 0;
  for (int bit = 0; 1 << bit < PATTERN_SIDE; bit++)
    threshold = threshold << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
  return (uint8_t)threshold;
}

static void map_row(skr_quantizer *self, const uint8_t *row, uint32_t width, uint32_t left,
                    uint32_t y, uint8_t *indices) {
  uint8_t thresholds[PATTERN_SIDE];
  for (uint32_t x = 0; x < PATTERN_SIDE; x++)
    thresholds[x] = threshold_at(left + x, y);
  mix own = {0};
  for (uint32_t x = 0; x < width; x++, row += 4) {
    if (x == 0 || memcmp(row, row - 4, 4) != 0)
      own = cached_mix(self, skr_rgba_of(row, self->options.binary_alpha));
    indices[x] = thresholds[x % PATTERN_SIDE] < own.share ? own.second : own.nearest;
  }
}

// ---- Error diffusion

// Rows go left and right in turn. A colour that is in the palette takes its entry and swallows the
// error, which keeps flat areas clean. Not all of the error is passed on, or it would pile up where
// the palette cannot reach.
static void diffuse_row(skr_quantizer *self, const uint8_t *row, uint32_t width, uint32_t y,
                        uint8_t *indices) {
  static const float SIXTEENTH = 0.9F / 16;
  const skr_entries *entries = &self->entries;
  skr_color_point *errors = self->errors + y % 2 * ((size_t)width + 2) + 1;
  skr_color_point *below = self->errors + (y + 1) % 2 * ((size_t)width + 2) + 1;
  memset(below - 1, 0, ((size_t)width + 2) * sizeof *below);
  const ptrdiff_t step = y % 2 ? -1 : 1;
  for (ptrdiff_t x = y % 2 ? width - 1 : 0; x >= 0 && x < (ptrdiff_t)width; x += step) {
    const skr_rgba color = skr_rgba_of(row + 4 * x, self->options.binary_alpha);
    indices[x] = cached_mix(self, color).nearest;
    if (entries->colors[indices[x]] == color)
      continue;
    const skr_color_point wanted = skr_point_of_rgba(color) + errors[x];
    indices[x] = (uint8_t)skr_entries_nearest(entries, wanted, skr_rgba_is_opaque(color));
    const skr_color_point error = (wanted - entries->points[indices[x]]) * SIXTEENTH;
    errors[x + step] += error * 7;
    below[x - step] += error * 3;
    below[x] += error * 5;
    below[x + step] += error;
  }
}

void skr_quantizer_map(skr_quantizer *quantizer, const skr_pixels *pixels, uint32_t x, uint32_t y,
                       uint8_t *indices, size_t stride) {
  const bool diffuses = quantizer->options.dither == SKR_DITHER_DIFFUSION;
  if (diffuses)
    memset(quantizer->errors, 0, ((size_t)pixels->width + 2) * sizeof *quantizer->errors);
  for (uint32_t row = 0; row < pixels->height; row++, indices += stride)
    if (diffuses)
      diffuse_row(quantizer, skr_pixels_row(pixels, row), pixels->width, row, indices);
    else
      map_row(quantizer, skr_pixels_row(pixels, row), pixels->width, x, y + row, indices);
}
