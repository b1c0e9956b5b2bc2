// The gradients of CSS: linear, radial and conic.
#include "css/color_space.h"
#include "css/property.h"

#include <skrender/canvas.h>

// ---- What comes before the stops. Each reader returns false if it is invalid, not if it is
// missing.

static bool read_direction(skr_css_reader *r, skr_css_gradient *gradient) {
  if (skr_read_angle(r, &gradient->degrees) || !skr_read_word(r, "to"))
    return true;
  skr_point to = {0, 0};
  for (int side = 0; (side = skr_read_keyword(r, "left right top bottom")) >= 0;) {
    double *axis = side < 2 ? &to.x : &to.y;
    if (*axis != 0)
      return false;
    *axis = side % 2 ? 1 : -1;
  }
  if (to.x != 0 && to.y != 0)
    gradient->corner = to;
  gradient->degrees = atan2(to.x, -to.y) * 180 / SKR_PI;
  return to.x != 0 || to.y != 0;
}

static bool read_ending_shape(skr_css_reader *r, skr_css_gradient *gradient) {
  int shape = skr_read_keyword(r, "ellipse circle"), radii = 0;
  while (radii < 2 && skr_read_length(r, SKR_NOT_NEGATIVE, &gradient->radii[radii]))
    radii++;
  const int extent =
      radii ? SKR_GIVEN_RADII
            : skr_read_keyword(r, "farthest-corner closest-corner farthest-side closest-side");
  if (shape < 0)
    shape = skr_read_keyword(r, "ellipse circle");
  gradient->extent = (uint8_t)SKR_MAX(extent, 0);
  gradient->circle = shape < 0 ? radii == 1 : shape == 1;
  return gradient->circle
             ? radii == 0 || (radii == 1 && gradient->radii[0].kind == SKR_LENGTH_ABSOLUTE)
             : radii != 1;
}

static bool read_geometry(skr_css_reader *r, skr_css_gradient *gradient) {
  if (gradient->kind == SKR_GRADIENT_LINEAR)
    return read_direction(r, gradient);
  const bool valid = gradient->kind == SKR_GRADIENT_RADIAL
                         ? read_ending_shape(r, gradient)
                         : !skr_read_word(r, "from") || skr_read_angle(r, &gradient->degrees);
  return valid && (!skr_read_word(r, "at") || skr_read_position(r, gradient->centre));
}

// ---- Stops

static bool read_stop_position(skr_css_reader *r, bool angular, skr_length *position) {
  double degrees = 0;
  if (!angular || !skr_read_angle(r, &degrees))
    return skr_read_length(r, 0, position);
  *position = SKR_PERCENT((float)(degrees / 3.6));
  return true;
}

// A colour with up to two positions, or a position alone, which is a hint. A colour in one of the
// newer notations sets `modern`: CSS then mixes the gradient in Oklab by default.
static bool read_stop(skr_css_reader *r, bool angular, skr_css_stop *stop, bool *modern) {
  skr_css_reader ahead = *r;
  *modern |= skr_read_function(&ahead, "lab|lch|oklab|oklch|color|color-mix") == 0;
  memset(stop, 0, sizeof *stop);
  stop->hint = !skr_read_color(r, &stop->color);
  if (!read_stop_position(r, angular, &stop->position))
    stop->position.kind = SKR_LENGTH_AUTO;
  if (!skr_css_gather(r->styler, stop, sizeof *stop))
    return false;
  if (stop->hint)
    return stop->position.kind != SKR_LENGTH_AUTO;
  return !read_stop_position(r, angular, &stop->position) ||
         skr_css_gather(r->styler, stop, sizeof *stop);
}

static bool read_stops(skr_css_reader *r, skr_css_gradient *gradient, bool *modern) {
  skr_styler *styler = r->styler;
  skr_css_stop stop = {.hint = true};
  styler->items.count = 0;
  do {
    const bool needs_color = stop.hint;
    if (!read_stop(r, gradient->kind == SKR_GRADIENT_SWEEP, &stop, modern) ||
        (stop.hint && needs_color))
      return false;
  } while (skr_read_char(r, ','));
  gradient->stops = skr_css_intern(styler, styler->items.items, styler->items.count);
  gradient->stop_count = styler->items.count / sizeof stop;
  return gradient->stops && !stop.hint;
}

static const skr_css_gradient *read_arguments(skr_css_reader *r, skr_css_gradient *gradient) {
  const char *start = r->at;
  bool mixes = skr_read_mixing(r, &gradient->mixing), modern = false;
  if (!read_geometry(r, gradient))
    return NULL;
  mixes = mixes || skr_read_mixing(r, &gradient->mixing);
  if ((r->at != start && !skr_read_char(r, ',')) || !read_stops(r, gradient, &modern) ||
      !skr_read_close(r))
    return NULL;
  if (modern && !mixes)
    gradient->mixing.space = SKR_SPACE_OKLAB;
  return skr_css_intern(r->styler, gradient, sizeof *gradient);
}

const skr_css_gradient *skr_read_gradient(skr_css_reader *r) {
  const char *start = r->at;
  const int function = skr_read_function(r, "linear-gradient radial-gradient conic-gradient "
                                            "repeating-linear-gradient repeating-radial-gradient "
                                            "repeating-conic-gradient");
  if (function < 0)
    return NULL;
  skr_css_gradient gradient;
  memset(&gradient, 0, sizeof gradient);
  gradient.kind = (uint8_t)(function % 3);
  gradient.repeats = function >= 3;
  gradient.degrees = gradient.kind == SKR_GRADIENT_LINEAR ? 180 : 0;
  gradient.centre[0] = gradient.centre[1] = SKR_PERCENT(50);
  const skr_css_gradient *shared = read_arguments(r, &gradient);
  if (!shared)
    r->at = start;
  return shared;
}
