// The inside of an image, for the decoders that fill it and the code that draws it.
//
// An image of the public API holds all its pixels, upright. An image of a document holds them as
// its file stores them, and may hold only a reduced level, beside the file that finer levels are
// decoded from.
#pragma once

#include "base/affine.h"
#include "base/env.h"

#include <skrender/image.h>

// Names a level of an image, as in a mipmap: each of the level's pixels is the mean of 2^x_shift by
// 2^y_shift stored pixels, or of fewer in the last column and row. All zeros is the full size.
typedef struct skr_reduction {
  uint32_t x_shift, y_shift;
} skr_reduction;

struct skr_image {
  atomic_size_t references;
  atomic_size_t cache_references; // those among them that only keep a cache's entry valid
  uint32_t width, height;         // as it is shown

  // The stored pixels may be turned (Exif), or cover only a part of the image (the first frame of
  // an animation). The rest is transparent.
  uint32_t stored_width, stored_height;
  skr_affine to_stored;

  skr_pixels pixels; // SKR_FORMAT_RGBA, with no gap between rows
  skr_reduction reduction;
  uint8_t *file; // NULL if `pixels` has the full size, unless `keeps_file`
  size_t file_size;
  bool keeps_file; // for a PDF, which takes a JPEG as it is
};

static inline uint32_t skr_reduced_side(uint32_t side, uint32_t shift) {
  return ((side - 1) >> shift) + 1;
}

static inline bool skr_same_reduction(skr_reduction a, skr_reduction b) {
  return a.x_shift == b.x_shift && a.y_shift == b.y_shift;
}

static inline bool skr_is_full_size(skr_reduction reduction) {
  return !reduction.x_shift && !reduction.y_shift;
}

static inline size_t skr_level_bytes(const skr_image *image, skr_reduction reduction) {
  return (size_t)skr_reduced_side(image->stored_width, reduction.x_shift) *
         skr_reduced_side(image->stored_height, reduction.y_shift) * 4;
}

// Whether the level can be made from the image's own pixels, without its file.
static inline bool skr_image_has_detail(const skr_image *image, skr_reduction reduction) {
  return image->pixels.data && image->reduction.x_shift <= reduction.x_shift &&
         image->reduction.y_shift <= reduction.y_shift;
}

// RGBA pixels that are not set yet. skr_free(pixels->data) ends them.
skr_status skr_pixels_allocate(skr_env *env, uint32_t width, uint32_t height, skr_pixels *pixels);

// An upright image that has no pixels yet. Checks the size against the limits first.
skr_status skr_image_new(skr_env *env, uint32_t width, uint32_t height, skr_image **image);

// Likewise, with pixels that are not set yet.
skr_status skr_image_allocate(skr_env *env, uint32_t width, uint32_t height, skr_image **image);

// Checks that a caller's view of pixels makes sense.
skr_status skr_check_pixels(skr_env *env, const skr_pixels *pixels);
