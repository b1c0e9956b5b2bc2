// Takes the rows of a picture from its reader, and makes one level of it in sRGB.
//
// Rows that come from top to bottom are averaged as they come, so a reduced level never needs the
// memory of the full picture.
#pragma once

#include "base/bitmap.h"
#include "codec/colors.h"

typedef enum skr_row_order {
  SKR_ROWS_TOP_DOWN,
  SKR_ROWS_ANY_ORDER, // they then lie in one block, with no gap, and may be written many times
} skr_row_order;

// The owner sets the first three members, and zeros the others.
typedef struct skr_row_sink {
  skr_env *env;
  skr_reduction reduction; // a reader that reduces by itself takes its part off before it begins
  skr_conversion conversion;

  uint32_t width, height; // of what the reader gives
  skr_row_order order;
  skr_pixels level;
  skr_pixels unreduced; // one row, or in any order all of them; empty at the full size
  uint64_t (*sums)[4];  // for each pixel of the level's row in hand
} skr_row_sink;

// ---- For readers

skr_status skr_rows_begin(skr_row_sink *sink, uint32_t width, uint32_t height, skr_row_order order);

// Where to write row `y`, four bytes a pixel.
uint8_t *skr_row_buffer(const skr_row_sink *sink, uint32_t y);

// Also checks the clock.
skr_status skr_row_written(skr_row_sink *sink, uint32_t y);

// ---- For the owner

// Finishes the level and hands it over if `status`, the reader's, is SKR_OK. Frees the rest.
skr_status skr_rows_end(skr_row_sink *sink, skr_status status, skr_pixels *level);
