// The orientation that a camera writes into a file's Exif data.
#pragma once

#include "base/affine.h"

// From 1 to 8, as in Exif; 0 and 1 are upright.
typedef unsigned skr_orientation;

// `tiff` is Exif data without a label. Returns 0 if it holds no orientation.
skr_orientation skr_exif_orientation(const uint8_t *tiff, size_t size);

// Whether the stored rows are shown as columns.
static inline bool skr_exif_swaps_sides(skr_orientation orientation) {
  return orientation >= 5;
}

// From the picture as it is shown to the picture as it is stored, which has these sides.
skr_affine skr_exif_to_stored(skr_orientation orientation, double width, double height);
