// Turns a CSS gradient (linear, radial or conic) into a shader for a box of a given size.
//
// CSS places colour stops along a "gradient line", and they may lie before its start or after its
// end. The canvas takes offsets from 0 to 1, so the shader is stretched to cover all stops. The
// canvas also interpolates only linearly and in sRGB, so a transition hint or another colour space
// is approximated with extra stops.
#include "css/color_space.h"
#include "svg/paint/paint.h"

enum {
  STEPS = 32,              // the pieces that approximate such a transition between two stops
  CONVERTED_STOP_COST = 4, // in instances, for a stop that is mixed in another colour space
};

// Positions are clamped to LARGE, and radii and hints are kept SMALL away from zero, so that every
// quotient is finite.
static const double LARGE = 1e6, SMALL = 1e-6;

// A colour stop or a transition hint, with its position resolved.
typedef struct placed_stop {
  double at; // 0 is the start of the gradient line, and 1 its end
  skr_color color;
  bool hint;
} placed_stop;

// ---- The gradient line. Each place_ function sets the transform from a space in which the line
// runs from (0, 0) to (1, 0), and returns the line's length in the box.

// The line goes through the centre of the box, and is just long enough for the two far corners to
// get the first and the last colour. "to top right" and the like set its angle so that the other
// two corners get the same colour.
static double place_linear(const skr_css_gradient *css, skr_point size, skr_affine *transform) {
  const double degrees =
      css->corner.x == 0 ? css->degrees
                         : atan2(css->corner.x * size.y, -css->corner.y * size.x) * 180 / SKR_PI;
  // Angles in CSS start at the top. In a rotation, a is the cosine and b the sine.
  const skr_affine turn = skr_rotation(degrees - 90);
  const double length = fabs(size.x * turn.a) + fabs(size.y * turn.b);
  const skr_affine along = {.a = length, .d = length, .e = -length / 2};
  *transform = skr_concat(skr_translation(size.x / 2, size.y / 2), skr_concat(turn, along));
  return length;
}

// The radii of the ending shape. An ellipse through a corner has the proportions of the one that
// touches the sides, and so is sqrt(2) times as large.
static skr_point find_radii(const skr_css_gradient *css, skr_point size, skr_point centre) {
  if (css->extent == SKR_GIVEN_RADII)
    return (skr_point){skr_length_resolve(css->radii[0], size.x),
                       skr_length_resolve(css->radii[css->circle ? 0 : 1], size.y)};
  const bool farthest = css->extent == SKR_FARTHEST_CORNER || css->extent == SKR_FARTHEST_SIDE;
  const bool corner = css->extent == SKR_FARTHEST_CORNER || css->extent == SKR_CLOSEST_CORNER;
  double (*pick)(double, double) = farthest ? skr_max : skr_min;
  const double x = pick(fabs(centre.x), fabs(size.x - centre.x));
  const double y = pick(fabs(centre.y), fabs(size.y - centre.y));
  if (!css->circle)
    return corner ? (skr_point){x * M_SQRT2, y * M_SQRT2} : (skr_point){x, y};
  const double radius = corner ? hypot(x, y) : pick(x, y);
  return (skr_point){radius, radius};
}

static double place_radial_or_conic(const skr_css_gradient *css, skr_point size,
                                    skr_affine *transform) {
  const skr_point centre = {skr_length_resolve(css->centre[0], size.x),
                            skr_length_resolve(css->centre[1], size.y)};
  *transform = skr_translation(centre.x, centre.y);
  if (css->kind == SKR_GRADIENT_SWEEP) {
    *transform = skr_concat(*transform, skr_rotation(css->degrees - 90));
    return 1;
  }
  const skr_point radii = find_radii(css, size, centre);
  const double min_radius = (size.x + size.y) * SMALL, length = skr_max(radii.x, min_radius);
  *transform = skr_concat(*transform, skr_scaling(length, skr_max(radii.y, min_radius)));
  return length;
}

// ---- Stops

// CSS's "color stop fixup". The first stop defaults to 0 and the last to 1, no stop lies before an
// earlier one, and other stops with no position are spread evenly between their neighbours. `known`
// is the last stop that has its position.
static void place_stops(const skr_css_gradient *css, double length, placed_stop *placed) {
  const size_t last = css->stop_count - 1;
  for (size_t i = 0, known = 0; i <= last; i++) {
    const skr_css_stop *stop = &css->stops[i];
    const bool automatic = stop->position.kind == SKR_LENGTH_AUTO;
    const double at =
        automatic ? (i == 0 ? 0 : 1) : skr_length_resolve(stop->position, length) / length;
    placed[i] = (placed_stop){.at = skr_clamp(at, i ? placed[known].at : -LARGE, LARGE),
                              .color = stop->color,
                              .hint = stop->hint};
    if (automatic && i > 0 && i < last)
      continue;
    const double step = (placed[i].at - placed[known].at) / (double)SKR_MAX(i - known, 1);
    while (++known < i)
      placed[known].at = placed[known - 1].at + step;
    known = i;
  }
}

static const placed_stop *next_color_stop(const placed_stop *from) {
  return from[1].hint ? &from[2] : &from[1];
}

// The colour at the fraction `t` of the way from a colour stop to the next. A hint between them
// bends `t` by the power that puts the even mix at the hint.
static skr_color color_after(const placed_stop *from, double t, skr_css_mixing mixing) {
  const placed_stop *to = next_color_stop(from);
  if (from[1].hint) {
    const double middle =
        skr_clamp((from[1].at - from->at) / (to->at - from->at), SMALL, 1 - SMALL);
    t = pow(t, log(0.5) / log(middle));
  }
  return skr_mix_colors(from->color, to->color, t, mixing);
}

// Makes the canvas's stops, with offset 0 at `start` of the gradient line and 1 at `end`. `stops`
// has room for STEPS times as many as the gradient has. Returns their count.
static size_t make_stops(const skr_css_gradient *css, const placed_stop *placed, double start,
                         double end, skr_stop *stops) {
  const placed_stop *last = &placed[css->stop_count - 1];
  size_t count = 0;
  for (const placed_stop *from = placed, *to = NULL; from < last; from = to) {
    to = next_color_stop(from);
    const double first = skr_max(from->at, start);
    // A transition that ends before `start` is not seen. One stop will do for a linear one in sRGB.
    const int steps = to->at < start                                        ? 0
                      : from[1].hint || css->mixing.space != SKR_SPACE_SRGB ? STEPS
                                                                            : 1;
    for (int step = 0; step < steps; step++) {
      const double at = first + (to->at - first) * step / steps;
      const double t = at > from->at ? (at - from->at) / (to->at - from->at) : 0;
      stops[count++] = (skr_stop){.offset = (at - start) / (end - start),
                                  .color = t > 0 ? color_after(from, t, css->mixing) : from->color};
    }
  }
  stops[count++] = (skr_stop){.offset = (last->at - start) / (end - start), .color = last->color};
  return count;
}

static skr_status make_shader(skr_svg *svg, const skr_css_gradient *css, skr_point size,
                              placed_stop *placed, skr_stop *stops, skr_shader *shader) {
  skr_gradient g = SKR_GRADIENT_INIT;
  g.kind = css->kind;
  const double length = g.kind == SKR_GRADIENT_LINEAR
                            ? place_linear(css, size, &g.transform)
                            : place_radial_or_conic(css, size, &g.transform);
  place_stops(css, length, placed);
  // A repeating gradient spans one period. Any other spans at least the gradient line.
  double start = placed[0].at, end = placed[css->stop_count - 1].at;
  const bool repeats = css->repeats && end > start;
  if (!repeats) {
    start = g.kind == SKR_GRADIENT_RADIAL ? 0 : skr_min(start, 0);
    end = skr_max(end, 1);
  }
  g.stops = stops;
  g.stop_count = make_stops(css, placed, start, end, stops);
  g.spread = repeats ? SKR_SPREAD_REPEAT : SKR_SPREAD_PAD;
  g.premultiplied = true;
  if (g.kind == SKR_GRADIENT_LINEAR) {
    g.start.x = start;
    g.end.x = end;
  }
  // A radius cannot be negative, so a repeating gradient is moved outwards by whole periods.
  g.start_radius = start - (end - start) * floor(skr_min(start, 0) / (end - start));
  g.end_radius = g.start_radius + (end - start);
  g.start_degrees = start * 360;
  g.end_degrees = end * 360;
  SKR_TRY(skr_svg_charge(svg, g.stop_count *
                                  (css->mixing.space == SKR_SPACE_SRGB ? 1 : CONVERTED_STOP_COST)));
  return skr_affine_usable(g.transform) ? skr_canvas_gradient(svg->canvas, &g, shader) : SKR_OK;
}

skr_status skr_svg_css_gradient(skr_svg *svg, const skr_css_gradient *gradient, skr_point size,
                                skr_shader *shader) {
  *shader = 0;
  SKR_TRY(skr_svg_charge(svg, gradient->stop_count));
  placed_stop *placed = skr_alloc(svg->env, gradient->stop_count, sizeof *placed);
  skr_stop *stops = skr_alloc(svg->env, gradient->stop_count, STEPS * sizeof *stops);
  const skr_status status = placed && stops
                                ? make_shader(svg, gradient, size, placed, stops, shader)
                                : skr_memory_failure(svg->env);
  skr_free(placed);
  skr_free(stops);
  return status;
}
