// How different two colours look: the CIEDE2000 formula, on CIELAB values with a D65 white.
#pragma once

#include "compare/pixel.h"

typedef struct skr_lab {
  double l, a, b;
} skr_lab;

double skr_ciede2000(skr_lab first, skr_lab second);

// Of two sRGB pixels. What lies behind them is unknown, so this is the larger of the differences
// over white and over black.
double skr_pixel_delta_e(skr_compared_pixel first, skr_compared_pixel second);
