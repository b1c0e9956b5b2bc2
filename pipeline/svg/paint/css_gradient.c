// Turns a gradient of CSS into a shader for a box of a given size.
//
// Its stops may lie anywhere along its ray, so the shader runs from the first of them to the last.
// The canvas mixes evenly and in sRGB; for a hint or another colour space, stops are added between.
#include "css/color_space.h"
#include "svg/paint/paint.h"

enum { STEPS = 32 }; // into which such a stretch is cut

typedef struct mark {
  double at; // 0 is the start of the ray, and 1 its end
  skr_color color;
  bool hint;
} mark;

// ---- The ray. Each function leaves the transform from a space in which it has the length 1, and
// returns its true length.

static double aim_linear(const skr_css_gradient *css, skr_point size, skr_affine *transform) {
  const double degrees =
      css->corner.x == 0 ? css->degrees
                         : atan2(css->corner.x * size.y, -css->corner.y * size.x) * 180 / SKR_PI;
  const skr_affine turn = skr_rotation(degrees - 90);
  const double length = fabs(size.x * turn.a) + fabs(size.y * turn.b);
  const skr_affine along = {length, 0, 0, length, -length / 2, 0};
  *transform = skr_concat(skr_translation(size.x / 2, size.y / 2), skr_concat(turn, along));
  return length;
}

static skr_point find_radii(const skr_css_gradient *css, skr_point size, skr_point centre) {
  if (css->extent == SKR_GIVEN_RADII)
    return (skr_point){skr_length_resolve(css->radii[0], size.x),
                       skr_length_resolve(css->radii[!css->circle], size.y)};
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

static double aim_round(const skr_css_gradient *css, skr_point size, skr_affine *transform) {
  const skr_point centre = {skr_length_resolve(css->centre[0], size.x),
                            skr_length_resolve(css->centre[1], size.y)};
  *transform = skr_translation(centre.x, centre.y);
  if (css->kind == SKR_GRADIENT_SWEEP) {
    *transform = skr_concat(*transform, skr_rotation(css->degrees - 90));
    return 1;
  }
  const skr_point radii = find_radii(css, size, centre);
  const double least = (size.x + size.y) * 1e-6, length = skr_max(radii.x, least);
  *transform = skr_concat(*transform, skr_scaling(length, skr_max(radii.y, least)));
  return length;
}

// ---- Stops

// None lies before an earlier one, and those with no position are spread between their neighbours.
static void place_marks(const skr_css_gradient *css, double length, mark *marks) {
  const size_t last = css->stop_count - 1;
  for (size_t i = 0, known = 0; i <= last; i++) {
    const skr_css_stop *stop = &css->stops[i];
    const bool open = stop->position.kind == SKR_LENGTH_AUTO;
    const double at = open ? i > 0 : skr_length_resolve(stop->position, length) / length;
    marks[i] = (mark){skr_clamp(at, i ? marks[known].at : -1e6, 1e6), stop->color, stop->hint};
    if (open && i > 0 && i < last)
      continue;
    const double step = (marks[i].at - marks[known].at) / (double)SKR_MAX(i - known, 1);
    while (++known < i)
      marks[known].at = marks[known - 1].at + step;
    known = i;
  }
}

// The colour at a share `t` of the way from a mark to the next that is no hint.
static skr_color color_after(const mark *from, double t, skr_css_mixing mixing) {
  const mark *to = from + 1 + from[1].hint;
  if (from[1].hint) {
    const double middle = skr_clamp((from[1].at - from->at) / (to->at - from->at), 1e-6, 1 - 1e-6);
    t = pow(t, log(0.5) / log(middle));
  }
  return skr_mix_colors(from->color, to->color, t, mixing);
}

// Stops from `start` to `end` of the ray, with room for STEPS for each mark. Returns their count.
static size_t make_stops(const skr_css_gradient *css, const mark *marks, double start, double end,
                         skr_stop *stops) {
  const mark *last = &marks[css->stop_count - 1];
  size_t count = 0;
  for (const mark *from = marks, *to = NULL; from < last; from = to) {
    to = from + 1 + from[1].hint;
    const double first = skr_max(from->at, start);
    const int steps = to->at < start                                        ? 0
                      : from[1].hint || css->mixing.space != SKR_SPACE_SRGB ? STEPS
                                                                            : 1;
    for (int step = 0; step < steps; step++) {
      const double at = first + (to->at - first) * step / steps;
      const double t = at > from->at ? (at - from->at) / (to->at - from->at) : 0;
      stops[count++] = (skr_stop){(at - start) / (end - start),
                                  t > 0 ? color_after(from, t, css->mixing) : from->color};
    }
  }
  stops[count++] = (skr_stop){(last->at - start) / (end - start), last->color};
  return count;
}

static skr_status make_shader(skr_svg *svg, const skr_css_gradient *css, skr_point size,
                              mark *marks, skr_stop *stops, skr_shader *shader) {
  skr_gradient g = SKR_GRADIENT_INIT;
  g.kind = css->kind;
  place_marks(css,
              (g.kind == SKR_GRADIENT_LINEAR ? aim_linear : aim_round)(css, size, &g.transform),
              marks);
  double start = marks[0].at, end = marks[css->stop_count - 1].at;
  const bool repeats = css->repeats && end > start;
  if (!repeats) {
    start = g.kind == SKR_GRADIENT_RADIAL ? 0 : skr_min(start, 0);
    end = skr_max(end, 1);
  }
  g.stops = stops;
  g.stop_count = make_stops(css, marks, start, end, stops);
  g.spread = repeats ? SKR_SPREAD_REPEAT : SKR_SPREAD_PAD;
  g.premultiplied = true;
  if (g.kind == SKR_GRADIENT_LINEAR) {
    g.start.x = start;
    g.end.x = end;
  }
  // A radius cannot be negative, so such a gradient starts some periods later.
  g.start_radius = start - (end - start) * floor(skr_min(start, 0) / (end - start));
  g.end_radius = g.start_radius + (end - start);
  g.start_degrees = start * 360;
  g.end_degrees = end * 360;
  SKR_TRY(skr_svg_charge(svg, g.stop_count * (css->mixing.space == SKR_SPACE_SRGB ? 1 : 4)));
  return skr_affine_usable(g.transform) ? skr_canvas_gradient(svg->canvas, &g, shader) : SKR_OK;
}

skr_status skr_svg_css_gradient(skr_svg *svg, const skr_css_gradient *gradient, skr_point size,
                                skr_shader *shader) {
  *shader = 0;
  SKR_TRY(skr_svg_charge(svg, gradient->stop_count));
  mark *marks = skr_alloc(svg->env, gradient->stop_count, sizeof *marks);
  skr_stop *stops = skr_alloc(svg->env, gradient->stop_count, STEPS * sizeof *stops);
  const skr_status status = marks && stops ? make_shader(svg, gradient, size, marks, stops, shader)
                                           : skr_memory_failure(svg->env);
  skr_free(marks);
  skr_free(stops);
  return status;
}
