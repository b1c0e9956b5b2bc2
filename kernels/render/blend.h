// The blend modes of CSS Compositing 1 and some Porter-Duff operators, on premultiplied colours.
#pragma once

#include "kernels/render/color.h"

// In the order of skr_blend.
enum {
  BLEND_NORMAL,
  BLEND_MULTIPLY,
  BLEND_SCREEN,
  BLEND_OVERLAY,
  BLEND_DARKEN,
  BLEND_LIGHTEN,
  BLEND_COLOR_DODGE,
  BLEND_COLOR_BURN,
  BLEND_HARD_LIGHT,
  BLEND_SOFT_LIGHT,
  BLEND_DIFFERENCE,
  BLEND_EXCLUSION,
  BLEND_HUE,
  BLEND_SATURATION,
  BLEND_COLOR,
  BLEND_LUMINOSITY,
  BLEND_PLUS,
  BLEND_DESTINATION_OVER,
  BLEND_DESTINATION_OUT,
  BLEND_SOURCE_ATOP,
  BLEND_XOR,
};

// The functions from here to blend_colors() take straight colours: `s` the source, `b` the
// backdrop.

INLINE vfloat hard_light(vfloat s, vfloat b) {
  return v_select(s <= 0.5f, 2.0f * s * b, 1.0f - 2.0f * (1.0f - s) * (1.0f - b));
}

INLINE vfloat soft_light(vfloat s, vfloat b) {
  const vfloat lifted = v_select(b <= 0.25f, ((16.0f * b - 12.0f) * b + 4.0f) * b, v_sqrt(b));
  return b + (2.0f * s - 1.0f) * v_select(s <= 0.5f, b * (1.0f - b), lifted - b);
}

// Rounding leaves a backdrop that should be 0 or 1 slightly off, which the quotient would magnify.
INLINE vfloat color_dodge(vfloat s, vfloat b) {
  const vfloat quotient = v_min(b / v_max(1.0f - s, v_splat(1e-9f)), v_splat(1));
  return v_select(b < 1e-5f, v_splat(0), quotient);
}

INLINE vfloat blend_channel(uint32_t mode, vfloat s, vfloat b) {
  switch (mode) {
  case BLEND_MULTIPLY:
    return s * b;
  case BLEND_SCREEN:
    return s + b - s * b;
  case BLEND_OVERLAY:
    return hard_light(b, s);
  case BLEND_DARKEN:
    return v_min(s, b);
  case BLEND_LIGHTEN:
    return v_max(s, b);
  case BLEND_COLOR_DODGE:
    return color_dodge(s, b);
  case BLEND_COLOR_BURN:
    return 1.0f - color_dodge(1.0f - s, 1.0f - b);
  case BLEND_HARD_LIGHT:
    return hard_light(s, b);
  case BLEND_SOFT_LIGHT:
    return soft_light(s, b);
  case BLEND_DIFFERENCE:
    return v_abs(s - b);
  default:
    return s + b - 2.0f * s * b;
  }
}

INLINE vfloat luminosity(vcolor c) {
  return 0.3f * c.r + 0.59f * c.g + 0.11f * c.b;
}

INLINE vfloat min_channel(vcolor c) {
  return v_min(v_min(c.r, c.g), c.b);
}

INLINE vfloat max_channel(vcolor c) {
  return v_max(v_max(c.r, c.g), c.b);
}

// The specification's SetSat: stretches the channels' range, which keeps their order.
INLINE vcolor with_saturation_of(vcolor c, vcolor other) {
  const vfloat least = min_channel(c), range = max_channel(c) - least;
  const vfloat wanted = max_channel(other) - min_channel(other);
  const vfloat by = v_select(range > 1e-5f, wanted / range, v_splat(0));
  return color_of((c.r - least) * by, (c.g - least) * by, (c.b - least) * by, c.a);
}

// Its SetLum and ClipColor in one: moves the colour, and draws it towards gray until it is in
// range.
INLINE vcolor with_luminosity_of(vcolor c, vcolor other) {
  const vfloat own = luminosity(c), wanted = luminosity(other), tiny = v_splat(1e-9f);
  const vfloat room_below = wanted / v_max(own - min_channel(c), tiny);
  const vfloat room_above = (1.0f - wanted) / v_max(max_channel(c) - own, tiny);
  const vfloat by = v_clamp(v_min(room_below, room_above), 0, 1);
  return color_of(wanted + (c.r - own) * by, wanted + (c.g - own) * by, wanted + (c.b - own) * by,
                  c.a);
}

// For the modes before BLEND_HUE.
INLINE vcolor mix_separable(uint32_t mode, vcolor s, vcolor b) {
  return color_of(blend_channel(mode, s.r, b.r), blend_channel(mode, s.g, b.g),
                  blend_channel(mode, s.b, b.b), s.a);
}

INLINE vcolor mix_straight(uint32_t mode, vcolor s, vcolor b) {
  if (mode < BLEND_HUE)
    return mix_separable(mode, s, b);
  if (mode == BLEND_LUMINOSITY)
    return with_luminosity_of(b, s);
  if (mode != BLEND_COLOR)
    s = mode == BLEND_HUE ? with_saturation_of(s, b) : with_saturation_of(b, s);
  return with_luminosity_of(s, b);
}

// Where only one of the two covers the pixel, that one shows. Where both do, the blend function's
// result does.
OUTLINED vcolor blend_colors(uint32_t mode, vcolor source, vcolor backdrop) {
  const vcolor uncovered = color_scale(backdrop, 1.0f - source.a);
  switch (mode) {
  case BLEND_NORMAL:
    return color_over(source, backdrop);
  case BLEND_PLUS:
    return color_clamp(color_fma(source, v_splat(1), backdrop));
  case BLEND_DESTINATION_OVER:
    return color_over(backdrop, source);
  case BLEND_DESTINATION_OUT:
    return uncovered;
  case BLEND_SOURCE_ATOP:
    return color_fma(source, backdrop.a, uncovered);
  default:
    break;
  }
  const vcolor apart = color_fma(source, 1.0f - backdrop.a, uncovered);
  if (mode == BLEND_XOR)
    return apart;
  vcolor mixed = mix_straight(mode, color_unpremultiply(color_clamp(source)),
                              color_unpremultiply(color_clamp(backdrop)));
  mixed.a = v_splat(1);
  return color_clamp(color_fma(mixed, source.a * backdrop.a, apart));
}
