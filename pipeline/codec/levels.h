// Makes levels of images: their pixels at the full size, or at a power of two of it.
#pragma once

#include "base/bitmap.h"

typedef struct skr_level {
  const skr_image *image;
  skr_reduction reduction;
  bool unmanaged;    // the file's colour profile and gamma are ignored
  skr_pixels pixels; // the result; skr_free(pixels.data) ends it, also after a failure
} skr_level;

// Makes each level from the image's own pixels if they are fine enough, and otherwise from its
// file. Several are made in parallel. A level's pixels depend on nothing but the image and the
// reduction. A file that proves to be broken is SKR_ERROR_INPUT.
skr_status skr_make_levels(skr_context *context, skr_level *const *levels, size_t count);
