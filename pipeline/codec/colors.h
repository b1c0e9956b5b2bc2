// What a file says its samples mean, and their conversion to sRGB.
#pragma once

#include "base/memory.h"

typedef enum skr_color_model {
  SKR_MODEL_RGB,
  SKR_MODEL_GRAY, // in each of red, green and blue
  SKR_MODEL_INKS, // cyan, magenta, yellow and black in the four bytes, where 255 is no ink
} skr_color_model;

// The chromaticities, x and y, of white, red, green and blue.
typedef struct skr_primaries {
  double xy[4][2];
} skr_primaries;

extern const skr_primaries skr_srgb_primaries;

// All zeros is sRGB. A profile that is usable comes before the other two.
typedef struct skr_colors {
  skr_color_model model;
  SKR_ARRAY(uint8_t) profile; // ICC
  skr_primaries primaries;    // zeros are sRGB's
  double exponent;            // from a sample to light; 0 is sRGB's curve
} skr_colors;

// Appends to the profile. One that passes a few megabytes is cut off, and so is not usable.
skr_status skr_colors_add_profile(skr_env *env, skr_colors *colors, const void *bytes, size_t size);

// Leaves `pixels` as RGBA in sRGB. As in browsers, a profile that is broken is passed over.
skr_status skr_colors_convert(skr_env *env, const skr_colors *colors, const skr_pixels *pixels);

enum { SKR_MOST_PROFILE_BYTES = 8 << 20 };
