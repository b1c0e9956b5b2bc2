// Lowers a gradient to the words that the render kernel shades with.
//
// The kernel finds a pixel's position along the gradient in float. Far from where the gradient
// starts, or at a deep zoom, float cannot tell the positions of neighbouring pixels apart. The host
// then finds the position of one pixel, the anchor, in double, and the kernel only how far the
// others are from it.
#include "draw/pass.h"

// An anchor is needed this many pixels from the gradient's start: float is then 1/100 px off.
#define FAR_PIXELS 1e5

// A gradient in a space of its own, as kernels/formats/styling.h describes it.
typedef struct unit_gradient {
  uint32_t kind;        // SHADER_*
  skr_affine transform; // from that space
  double shift, radius, growth;
  skr_point anchor;
} unit_gradient;

static unit_gradient to_unit_space(const skr_gradient *gradient) {
  const skr_point start = gradient->start;
  const double dx = gradient->end.x - start.x, dy = gradient->end.y - start.y;
  if (gradient->kind == SKR_GRADIENT_LINEAR)
    return (unit_gradient){.kind = SHADER_LINEAR, .transform = {dx, dy, -dy, dx, start.x, start.y}};
  if (gradient->kind == SKR_GRADIENT_SWEEP)
    return (unit_gradient){
        .kind = SHADER_SWEEP,
        .transform = skr_translation(start.x, start.y),
        .shift = skr_clamp(gradient->start_degrees / 360, -1e6, 1e6),
        .growth = skr_clamp(360 / (gradient->end_degrees - gradient->start_degrees), -1e9, 1e9)};
  const double distance = hypot(dx, dy);
  const double unit = skr_max(skr_max(gradient->start_radius, gradient->end_radius), distance);
  const double x = distance > 0 ? dx / distance * unit : unit;
  const double y = distance > 0 ? dy / distance * unit : 0;
  return (unit_gradient){.kind = SHADER_RADIAL,
                         .transform = {x, y, -y, x, start.x, start.y},
                         .shift = distance > unit * SKR_CONCENTRIC ? distance / unit : 0,
                         .radius = gradient->start_radius / unit,
                         .growth = (gradient->end_radius - gradient->start_radius) / unit};
}

// ---- Stops

static float stop_channel(const skr_gradient *gradient, double value, float alpha) {
  if (gradient->linear_light)
    value = value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
  return (float)value * (gradient->premultiplied ? alpha : 1);
}

// `next` is the offset of the stop after it.
static skr_status add_stop(skr_pass *pass, const skr_gradient *gradient, skr_color color,
                           double offset, double next) {
  const gradient_stop stop = {.offset = (float)skr_clamp(offset, -1e18, 1e18),
                              .steepness = (float)(1 / skr_max(next - offset, 1e-30)),
                              .r = stop_channel(gradient, color.r, color.a),
                              .g = stop_channel(gradient, color.g, color.a),
                              .b = stop_channel(gradient, color.b, color.a),
                              .a = color.a};
  return skr_add_shader_words(pass, &stop, sizeof stop, NULL);
}

// Adds the stops, moved along by `shift`.
static skr_status add_stops(skr_pass *pass, const skr_gradient *gradient, double shift) {
  const skr_stop *stops = gradient->stops;
  for (size_t i = 0, last = gradient->stop_count - 1; i <= last; i++)
    SKR_TRY(add_stop(pass, gradient, stops[i].color, stops[i].offset + shift,
                     stops[SKR_MIN(i + 1, last)].offset + shift));
  return SKR_OK;
}

// Adds one period of a gradient that repeats, with a stop at each end, moved along by `shift`.
static skr_status add_period(skr_pass *pass, const skr_gradient *gradient, double period,
                             double shift) {
  const size_t count = gradient->stop_count;
  const bool mirrored = gradient->spread == SKR_SPREAD_REFLECT && fmod(period, 2) != 0;
  skr_stop before = {.color = gradient->stops[mirrored ? count - 1 : 0].color};
  for (size_t i = 0; i <= count; i++) {
    skr_stop stop = {.offset = 1, .color = before.color};
    if (i < count)
      stop = gradient->stops[mirrored ? count - 1 - i : i];
    if (i < count && mirrored)
      stop.offset = 1 - stop.offset;
    SKR_TRY(add_stop(pass, gradient, before.color, before.offset + (period + shift),
                     stop.offset + (period + shift)));
    before = stop;
  }
  return add_stop(pass, gradient, before.color, period + 1 + shift, period + 1 + shift);
}

static skr_status add_details(skr_pass *pass, const skr_gradient *gradient, const unit_gradient *g,
                              double phase, size_t stop_count, uint32_t *details) {
  const gradient_shader shader = {.shift = (float)g->shift,
                                  .radius = (float)g->radius,
                                  .growth = (float)g->growth,
                                  .phase = (float)phase,
                                  .anchor_x = (float)g->anchor.x,
                                  .anchor_y = (float)g->anchor.y,
                                  .flags = (gradient->premultiplied ? GRADIENT_PREMULTIPLIED : 0) |
                                           (gradient->linear_light ? GRADIENT_LINEAR_LIGHT : 0),
                                  .stop_count = (uint32_t)stop_count};
  return skr_add_shader_words(pass, &shader, sizeof shader, details);
}

// ---- Anchors

// As radial_position() in kernels/render/shader.h. NaN where no circle passes.
static double radial_position(const unit_gradient *g, skr_point p) {
  const double a = g->shift * g->shift - g->growth * g->growth;
  const double b = p.x * g->shift + g->radius * g->growth;
  const double c = p.x * p.x + p.y * p.y - g->radius * g->radius;
  const double sum = b + copysign(sqrt(b * b - a * c), b);
  const double one = c / sum, other = fabs(a) < 1e-6 ? one : sum / a;
  const double high = skr_max(one, other), low = skr_min(one, other);
  const double t = high * g->growth + g->radius >= 0 ? high : low;
  return t * g->growth + g->radius >= 0 ? t : NAN;
}

// Changes `g` and `to_unit` so that the position is 0 at the centre of `area`, and returns what it
// was there. `*span` becomes about the most that it is within the area. Returns NaN, and changes
// nothing, if float serves or if no anchor does.
static double set_anchor(unit_gradient *g, skr_affine *to_unit, skr_rect area, double *span) {
  const skr_point centre = {floor((area.x0 + area.x1) / 2), floor((area.y0 + area.y1) / 2)};
  const skr_point p = skr_map_point(*to_unit, centre);
  skr_affine m = {to_unit->a, to_unit->b, to_unit->c, to_unit->d, 0, 0};
  if (fabs(p.x) + fabs(p.y) <=
      FAR_PIXELS * skr_max(fabs(m.a), fabs(m.c))) // the usual case, quickly
    return NAN;
  const double reach = hypot(area.x1 - area.x0, area.y1 - area.y0) / 2;
  const double pixel = g->kind == SHADER_LINEAR ? hypot(m.a, m.c) : skr_largest_scale(m);
  const double distance = g->kind == SHADER_LINEAR ? fabs(p.x) : hypot(p.x, p.y);
  const double far = distance / pixel;
  if (!(far > FAR_PIXELS && far < 1e17))
    return NAN;
  double position = p.x;
  *span = reach * pixel;
  if (g->kind == SHADER_RADIAL) {
    position = radial_position(g, p);
    if (isnan(position))
      return NAN;
    g->anchor = (skr_point){p.x - position * g->shift, p.y};
    g->radius += position * g->growth;
    // The position changes fastest across the circle.
    *span *= g->radius / fabs(g->anchor.x * g->shift + g->radius * g->growth);
  } else if (g->kind == SHADER_SWEEP) {
    // Nearby it is a linear gradient, unless its rays spread by more than float would be off, or it
    // wraps round there.
    const double turns = atan2(p.y, p.x) / (2 * SKR_PI), rate = g->growth / (2 * SKR_PI * distance);
    if (reach * reach / far > far * 1e-6 || (p.x > 0 && fabs(p.y) < *span))
      return NAN;
    position = (turns - floor(turns) - g->shift) * g->growth;
    m = skr_concat((skr_affine){.a = -p.y / distance * rate, .c = p.x / distance * rate}, m);
    g->kind = SHADER_LINEAR;
    *span *= fabs(rate);
  }
  *to_unit = skr_concat(m, skr_translation(-centre.x, -centre.y));
  return position;
}

// The stops are measured from the anchor too. If the gradient repeats and little of it shows, the
// two periods around the anchor are written out. If much shows, float can place the stops as they
// are.
static skr_status lower_anchored(skr_pass *pass, const skr_gradient *gradient,
                                 const unit_gradient *g, double position, double span,
                                 skr_affine to_unit, uint32_t *number) {
  uint32_t details = 0;
  skr_spread spread = SKR_SPREAD_PAD;
  if (gradient->spread == SKR_SPREAD_PAD) {
    SKR_TRY(add_details(pass, gradient, g, 0, gradient->stop_count, &details));
    SKR_TRY(add_stops(pass, gradient, -position));
  } else if (span < 0.25) {
    SKR_TRY(add_details(pass, gradient, g, 0, 2 * (gradient->stop_count + 2), &details));
    SKR_TRY(add_period(pass, gradient, round(position) - 1, -position));
    SKR_TRY(add_period(pass, gradient, round(position), -position));
  } else {
    spread = gradient->spread;
    SKR_TRY(add_details(pass, gradient, g, fmod(position, 2), gradient->stop_count, &details));
    SKR_TRY(add_stops(pass, gradient, 0));
  }
  return skr_add_shader_head(pass, g->kind, spread, details, to_unit, number);
}

skr_status skr_lower_gradient(skr_pass *pass, const skr_scene_shader *shader,
                              const skr_cursor *cursor, skr_affine inverse, uint32_t *number) {
  const skr_gradient *gradient = shader->gradient;
  unit_gradient g = to_unit_space(gradient);
  skr_affine to_unit;
  if (!skr_invert(g.transform, &to_unit))
    return SKR_OK;
  to_unit = skr_concat(to_unit, inverse);
  double span = 0;
  const double position = set_anchor(&g, &to_unit, cursor->area, &span);
  if (!isnan(position))
    return lower_anchored(pass, gradient, &g, position, span, to_unit, number);

  // All shapes of a pass that have this gradient share its stops.
  skr_pass_memo *memo = &cursor->resident->gradients[shader->original];
  if (memo->stamp != pass->serial) {
    SKR_TRY(add_details(pass, gradient, &g, 0, gradient->stop_count, &memo->index));
    SKR_TRY(add_stops(pass, gradient, 0));
    memo->stamp = pass->serial;
  }
  return skr_add_shader_head(pass, g.kind, gradient->spread, memo->index, to_unit, number);
}
