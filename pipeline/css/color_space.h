// The colour spaces of CSS Color 4, and its named colours.
#pragma once

#include <skrender/base.h>

typedef enum skr_color_space {
  SKR_SPACE_SRGB,
  SKR_SPACE_SRGB_LINEAR,
  SKR_SPACE_DISPLAY_P3,
  SKR_SPACE_DISPLAY_P3_LINEAR,
  SKR_SPACE_A98_RGB,
  SKR_SPACE_PROPHOTO_RGB,
  SKR_SPACE_REC2020,
  SKR_SPACE_XYZ_D50,
  SKR_SPACE_XYZ_D65,
  SKR_SPACE_LAB, // this and those below have functions of their own
  SKR_SPACE_OKLAB,
  SKR_SPACE_LCH,
  SKR_SPACE_OKLCH,
  SKR_SPACE_HSL,
  SKR_SPACE_HWB,
} skr_color_space;

#define SKR_COLOR_SPACE_NAMES                                                                      \
  "srgb srgb-linear display-p3 display-p3-linear a98-rgb prophoto-rgb rec2020 xyz-d50 "            \
  "xyz-d65|xyz lab oklab lch "                                                                     \
  "oklch hsl hwb"

// Which way round a hue goes on its way to another.
typedef enum skr_hue_path {
  SKR_HUE_SHORTER,
  SKR_HUE_LONGER,
  SKR_HUE_INCREASING,
  SKR_HUE_DECREASING
} skr_hue_path;

// Channels have the ranges that CSS writes them in: 0 to 1 for RGB, 0 to 100 in hsl and hwb.
typedef struct skr_wide_color {
  double channels[4]; // the last is alpha; one that is missing is 0
  skr_color_space space;
  unsigned missing; // a bit for each channel that is "none"
} skr_wide_color;

// Which channel is a hue, or -1.
int skr_hue_channel(skr_color_space space);

// A grey's hue comes out as missing.
skr_wide_color skr_convert_color(skr_wide_color color, skr_color_space space);

// Looks a name up whatever its case, and gives 0xRRGGBB or -1. System colours depend on `dark`.
int32_t skr_named_color(const char *name, size_t size, bool dark);
