// Counts the colours of any number of pixels in fixed memory, and chooses a palette for them.
#pragma once

#include "codec/palette/space.h"

// Enough for the centres of 256 clusters to be placed well, and few enough to place them in a few
// milliseconds.
enum { SKR_HISTOGRAM_BITS = 14, SKR_MAX_BINS = 1 << (SKR_HISTOGRAM_BITS - 1) };

// The colours that are equal in the bits that the histogram keeps.
typedef struct skr_bin {
  skr_color_point mean;
  double weight; // pixels
  // By Boyer and Moore's vote: if one colour has most of the pixels, it is this, and it has at
  // least `lead` of them.
  skr_rgba leader;
  double lead;
} skr_bin;

// All zeros is an empty one. Transparent pixels have no bin.
typedef struct skr_histogram {
  uint32_t count;
  uint32_t dropped_bits; // a mask over skr_rgba
  uint32_t coarsenings;
  bool any_transparent;
  uint16_t slots[1 << SKR_HISTOGRAM_BITS]; // a hash table of bins, counted from 1
  skr_bin bins[SKR_MAX_BINS];
} skr_histogram;

void skr_histogram_add(skr_histogram *histogram, const skr_pixels *pixels, bool binary_alpha);
void skr_histogram_clear(skr_histogram *histogram);

// cluster.c: fills `entries` with up to `max_colors`, of which the first is transparent if the
// histogram has such pixels. The histogram must be cleared afterwards.
void skr_histogram_cluster(skr_histogram *histogram, uint32_t max_colors, skr_entries *entries);
