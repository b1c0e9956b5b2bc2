// Turns rows of RGBA into a PNG's scanlines: a filter byte, then the kept channels of each pixel
// less what the filter predicts for them.
#pragma once

#include <skrender/base.h>

// The numbers are PNG's.
typedef enum skr_png_filter {
  SKR_PNG_NONE = 0,
  SKR_PNG_SUB = 1,
  SKR_PNG_UP = 2,
  SKR_PNG_PAETH = 4,
} skr_png_filter;

// Rows that are filtered alike and compressed together.
typedef struct skr_png_strip {
  skr_pixels rows;
  const uint8_t *above; // the row before the first; NULL at the top of the picture
  uint32_t channels;    // 1 gray, 2 gray and alpha, 3 RGB, 4 RGBA
} skr_png_strip;

static inline size_t skr_png_line_size(uint32_t width, uint32_t channels) {
  return 1 + (size_t)width * channels;
}

// What skr_png_filter_strip() may overwrite past its scanlines.
static inline size_t skr_png_filter_slack(uint32_t width) {
  return (size_t)width * 4 + 16;
}

// Guesses from a few rows which filter will compress better.
skr_png_filter skr_png_guess_filter(const skr_png_strip *strip);

void skr_png_filter_strip(const skr_png_strip *strip, skr_png_filter filter, uint8_t *lines);
