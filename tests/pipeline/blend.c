// The formulas of CSS Compositing and Blending 1, one pixel at a time.
#include "tests.h"

rgba rgba_times(rgba color, double factor) {
  for (int i = 0; i < 4; i++)
    color.c[i] *= factor;
  return color;
}

static double soft_light(double b, double s) {
  const double lifted = b <= 0.25 ? ((16 * b - 12) * b + 4) * b : sqrt(b);
  return s <= 0.5 ? b - (1 - 2 * s) * b * (1 - b) : b + (2 * s - 1) * (lifted - b);
}

static double mix_channel(skr_blend blend, double b, double s) {
  switch (blend) {
  case SKR_BLEND_MULTIPLY:
    return b * s;
  case SKR_BLEND_SCREEN:
    return b + s - b * s;
  case SKR_BLEND_OVERLAY:
    return mix_channel(SKR_BLEND_HARD_LIGHT, s, b);
  case SKR_BLEND_DARKEN:
    return fmin(b, s);
  case SKR_BLEND_LIGHTEN:
    return fmax(b, s);
  case SKR_BLEND_COLOR_DODGE:
    return b <= 0 ? 0 : fmin(1, b / fmax(1 - s, 0));
  case SKR_BLEND_COLOR_BURN:
    return b >= 1 ? 1 : 1 - fmin(1, (1 - b) / s);
  case SKR_BLEND_HARD_LIGHT:
    return s <= 0.5 ? b * 2 * s : mix_channel(SKR_BLEND_SCREEN, b, 2 * s - 1);
  case SKR_BLEND_SOFT_LIGHT:
    return soft_light(b, s);
  case SKR_BLEND_DIFFERENCE:
    return fabs(b - s);
  case SKR_BLEND_EXCLUSION:
    return b + s - 2 * b * s;
  default:
    return s;
  }
}

static double luminosity(rgba color) {
  return 0.3 * color.c[0] + 0.59 * color.c[1] + 0.11 * color.c[2];
}

static double least(rgba color) {
  return fmin(color.c[0], fmin(color.c[1], color.c[2]));
}

static double most(rgba color) {
  return fmax(color.c[0], fmax(color.c[1], color.c[2]));
}

static rgba with_luminosity(rgba color, rgba model) {
  const double l = luminosity(model), shift = l - luminosity(color);
  const double low = least(color) + shift, high = most(color) + shift;
  const double squeeze =
      fmin(low < -1e-9 ? l / (l - low) : 1, high > 1 + 1e-9 ? (1 - l) / (high - l) : 1);
  for (int i = 0; i < 3; i++)
    color.c[i] = l + (color.c[i] + shift - l) * squeeze;
  return color;
}

static rgba with_saturation(rgba color, rgba model) {
  const double low = least(color), range = most(color) - low;
  for (int i = 0; i < 3; i++)
    color.c[i] = range > 1e-9 ? (color.c[i] - low) * (most(model) - least(model)) / range : 0;
  return color;
}

// Both colours are straight.
static rgba mix(skr_blend blend, rgba b, rgba s) {
  switch (blend) {
  case SKR_BLEND_HUE:
    return with_luminosity(with_saturation(s, b), b);
  case SKR_BLEND_SATURATION:
    return with_luminosity(with_saturation(b, s), b);
  case SKR_BLEND_COLOR:
    return with_luminosity(s, b);
  case SKR_BLEND_LUMINOSITY:
    return with_luminosity(b, s);
  default:
    for (int i = 0; i < 3; i++)
      s.c[i] = mix_channel(blend, b.c[i], s.c[i]);
    return s;
  }
}

static rgba straight(rgba color) {
  for (int i = 0; i < 3; i++)
    color.c[i] = color.c[3] > 0 ? color.c[i] / color.c[3] : 0;
  return color;
}

rgba composite(rgba source, rgba backdrop, skr_blend blend) {
  const double sa = source.c[3], ba = backdrop.c[3];
  if (blend == SKR_BLEND_NORMAL) { // the general formula gives the same, far more slowly
    for (int i = 0; i < 4; i++)
      source.c[i] += backdrop.c[i] * (1 - sa);
    return source;
  }
  // Porter and Duff's shares of the source and of the backdrop, and the share of their blend.
  const double shares[][3] = {
      [SKR_BLEND_NORMAL] = {1 - ba, 1 - sa, sa * ba}, [SKR_BLEND_PLUS] = {1, 1},
      [SKR_BLEND_DESTINATION_OVER] = {1 - ba, 1},     [SKR_BLEND_DESTINATION_OUT] = {0, 1 - sa},
      [SKR_BLEND_SOURCE_ATOP] = {ba, 1 - sa},         [SKR_BLEND_XOR] = {1 - ba, 1 - sa}};
  const double *share = shares[blend < SKR_BLEND_PLUS ? SKR_BLEND_NORMAL : blend];
  rgba result = mix(blend, straight(backdrop), straight(source));
  result.c[3] = 1;
  for (int i = 0; i < 4; i++)
    result.c[i] =
        fmin(1, share[0] * source.c[i] + share[1] * backdrop.c[i] + share[2] * result.c[i]);
  return result;
}
