// The orientation that a camera notes in a file, and the placing of rows by it.
#pragma once

#include "base/bitmap.h"

// From 1 to 8, as in Exif; 0 and 1 are upright.
typedef unsigned skr_orientation;

// `tiff` is Exif data without a label. Returns 0 if it holds no orientation.
skr_orientation skr_exif_orientation(const uint8_t *tiff, size_t size);

// An image for a picture that is stored with these sides.
skr_status skr_allocate_upright(skr_env *env, uint32_t width, uint32_t height,
                                skr_orientation orientation, skr_image **upright);

// Copies the stored picture's row `y` to where it shows in `upright`.
void skr_place_row(const uint8_t *row, uint32_t y, skr_orientation orientation,
                   const skr_pixels *upright);
