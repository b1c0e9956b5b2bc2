// Chooses the smallest of PNG's pixel formats that loses nothing: gray, no alpha, or a palette.
#pragma once

#include "base/env.h"

#include <skrender/encode.h>

enum { SKR_PNG_MAX_COLORS = 256, SKR_PNG_SLOT_BITS = 10 };

typedef struct skr_png_format {
  uint32_t channels;          // 1 gray or an index, 2 gray and alpha, 3 RGB, 4 RGBA
  uint32_t bit_depth;         // under 8 only with a palette
  uint32_t color_count;       // 0 without a palette
  uint32_t translucent_count; // those colours come first
  uint8_t colors[SKR_PNG_MAX_COLORS][4];
  uint16_t slots[1 << SKR_PNG_SLOT_BITS]; // a hash table of the colours, counted from 1
} skr_png_format;

// From what the options promise. `pixels` is the whole picture, or NULL if that is not at hand.
void skr_png_choose_format(const skr_encode_options *options, const skr_pixels *pixels,
                           skr_png_format *format);

// The bytes of a row, without its filter byte.
static inline size_t skr_png_row_size(const skr_png_format *format, uint32_t width) {
  return ((size_t)width * format->channels * format->bit_depth + 7) / 8;
}

// Writes the unfiltered scanlines of a format with a palette. A filter would only scramble indices.
void skr_png_index_rows(const skr_png_format *format, const skr_pixels *rows, uint8_t *lines);

// Replaces the pixels by a dithered picture of at most `colors`.
skr_status skr_reduce_colors(skr_env *env, const skr_pixels *pixels, uint32_t colors);
