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

enum { SKR_MAX_PROFILE_BYTES = 8 << 20 };

// How to turn samples into RGBA in sRGB. All zeros leaves them as they are. Any thread may use it.
typedef struct skr_conversion {
  void *transform; // Little CMS's, or NULL
  bool from_inks;
} skr_conversion;

// The context keeps the transform for the next file with the same colours, at least until
// skr_trim_conversions(). As in browsers, a profile that is broken is ignored.
skr_status skr_find_conversion(skr_context *context, const skr_colors *colors,
                               skr_conversion *conversion);

// Frees the context's transforms if they have come to take much memory.
void skr_trim_conversions(skr_context *context);

// Both convert in place: the first on the calling thread, and the second in parallel.
void skr_convert_run(skr_conversion conversion, uint8_t *pixels, size_t count);
skr_status skr_convert_pixels(skr_env *env, skr_conversion conversion, const skr_pixels *pixels);
