// What the composite kernel is told.
#pragma once

#include "kernels/formats/image.h"

typedef struct composite_params {
  device_image source; // PIXELS_RGBA8
  device_image target; // likewise, with any of its two options
  uint32_t x, y;       // where the source's first pixel lies in the target
  uint32_t blend;      // as in skr_blend
  float opacity;
} composite_params;
