// The inside of an image, for the decoders that fill it and the canvas that uploads it.
#pragma once

#include "base/env.h"

#include <skrender/image.h>

struct skr_image {
  atomic_size_t references;
  skr_pixels pixels; // SKR_FORMAT_RGBA, with no gap between rows
};

// An image whose pixels are not set yet. Checks the size against the limits first.
skr_status skr_image_allocate(skr_env *env, uint32_t width, uint32_t height, skr_image **image);

// Checks that a caller's view of pixels makes sense.
skr_status skr_check_pixels(skr_env *env, const skr_pixels *pixels);
