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
  const uint8_t *above; // the row before the first; zeros at the top of the picture
  uint32_t channels;    // 1 gray, 2 gray and alpha, 3 RGB, 4 RGBA
} skr_png_strip;

static inline size_t skr_png_line_size(uint32_t width, uint32_t channels) {
  return 1 + (size_t)width * channels;
}

// What skr_png_filter_strip() may overwrite past its scanlines.
static inline size_t skr_png_filter_slack(uint32_t width) {
  return (size_t)width * 4 + 16;
}

// Whether most changes of colour are small steps, as in gradients, blurs and photographs. There
// what recurs is the step from one row to the next. Flat colours and the pixels along their edges
// recur exactly, and are best left unfiltered.
bool skr_png_is_smooth(const skr_png_strip *strip);

// Whether the rows are copies of rows above, moved sideways, as in a slanted gradient. That too
// needs no filter.
bool skr_png_repeats_rows(const skr_png_strip *strip);

// Row `y` under the filter, with all four channels: the strip's own row, or else `to`.
const uint8_t *skr_png_filter_row(const skr_png_strip *strip, skr_png_filter filter, uint32_t y,
                                  uint8_t *to);

void skr_png_filter_strip(const skr_png_strip *strip, skr_png_filter filter, uint8_t *lines);
