// Linear and radial gradients. PDF interpolates straight sRGB and alpha, each by itself, so any
// other interpolation is followed with extra stops.
#include "pdf/writer.h"

enum {
  STEPS_BETWEEN_STOPS = 24, // closest together at the ends, where sRGB's curve is steepest
  MAX_REPEATS = 512,        // Cairo writes out each period that shows
};

// Cairo fails, or prints too few digits, far outside these sizes of a gradient in the target.
static const double MIN_SIZE = 1e-2, MAX_SIZE = 1e6;

// The gradient's length, or its largest circle.
static double size_of(const skr_gradient *gradient) {
  const double length =
      hypot(gradient->end.x - gradient->start.x, gradient->end.y - gradient->start.y);
  return gradient->kind == SKR_GRADIENT_LINEAR
             ? length
             : skr_max(length, skr_max(gradient->start_radius, gradient->end_radius));
}

// From a space in which the gradient starts at the origin and has a size of 1.
static skr_affine from_unit_space(const skr_node_info *shape) {
  const skr_gradient *gradient = shape->gradient;
  const double size = size_of(gradient);
  return skr_concat(shape->shader_transform,
                    (skr_affine){size, 0, 0, size, gradient->start.x, gradient->start.y});
}

bool skr_pdf_can_express_gradient(const skr_pdf_target *target, const skr_node_info *shape) {
  const skr_gradient *gradient = shape->gradient;
  const skr_affine placed = from_unit_space(shape);
  const double scale = skr_largest_scale(placed);
  skr_affine to_unit;
  if (gradient->kind == SKR_GRADIENT_SWEEP || !skr_invert(placed, &to_unit) ||
      !(scale > MIN_SIZE && scale < MAX_SIZE && hypot(placed.e, placed.f) < MAX_SIZE))
    return false;
  if (gradient->spread == SKR_SPREAD_PAD)
    return true;
  // Positions grow fastest on the side where the circles lie closest together.
  const double length =
      hypot(gradient->end.x - gradient->start.x, gradient->end.y - gradient->start.y);
  const double period =
      gradient->kind == SKR_GRADIENT_LINEAR
          ? 1
          : (fabs(gradient->end_radius - gradient->start_radius) - length) / size_of(gradient);
  const skr_rect box = skr_map_rect(to_unit, skr_rect_intersect(shape->box, target->area));
  return hypot(skr_max(-box.x0, box.x1), skr_max(-box.y0, box.y1)) < MAX_REPEATS * period;
}

// ---- Stops

static double to_light(double value) {
  return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static double from_light(double value) {
  return value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055;
}

static float mix_channel(const skr_gradient *gradient, double from, double to, double share) {
  if (!gradient->linear_light)
    return (float)(from + (to - from) * share);
  return (float)from_light(to_light(from) + (to_light(to) - to_light(from)) * share);
}

// Premultiplying weights each end's colour by its alpha.
static skr_color mix(const skr_gradient *gradient, skr_color from, skr_color to, double t) {
  const double alpha = from.a + (to.a - from.a) * t;
  double share = t;
  if (gradient->premultiplied)
    share = alpha > 0 ? t * to.a / alpha : to.a > 0;
  return (skr_color){mix_channel(gradient, from.r, to.r, share),
                     mix_channel(gradient, from.g, to.g, share),
                     mix_channel(gradient, from.b, to.b, share), (float)alpha};
}

static void add_stop(const skr_pdf_target *target, const skr_node_info *shape,
                     cairo_pattern_t *source, skr_stop stop) {
  const skr_color color = skr_pdf_color(target, stop.color);
  cairo_pattern_add_color_stop_rgba(source, stop.offset, color.r, color.g, color.b,
                                    color.a * shape->color.a);
}

static double inside(double offset) {
  return skr_clamp(offset, 1e-5, 1 - 1e-5);
}

// The first and last colours are repeated at 0 and 1. Otherwise Cairo would blend from the last
// stop to the first where a gradient repeats. Only they may lie at the very ends, since the colours
// there are the ones that pad it.
static void add_stops(const skr_pdf_target *target, const skr_node_info *shape,
                      cairo_pattern_t *source) {
  const skr_gradient *gradient = shape->gradient;
  const skr_stop *first = gradient->stops, *last = first + gradient->stop_count - 1;
  add_stop(target, shape, source, (skr_stop){0, first->color});
  if (first->offset > 0)
    add_stop(target, shape, source, (skr_stop){inside(first->offset), first->color});
  for (const skr_stop *from = first; from < last; from++) {
    const skr_stop *to = from + 1;
    const bool fades = from->color.a != to->color.a;
    const bool curved = gradient->linear_light ||
                        (fades && (gradient->premultiplied || target->luminance_as_alpha));
    for (int step = 0; curved && to->offset > from->offset && step <= STEPS_BETWEEN_STOPS; step++) {
      const double t = (1 - cos(SKR_PI * step / STEPS_BETWEEN_STOPS)) / 2;
      add_stop(
          target, shape, source,
          (skr_stop){inside(skr_min(from->offset + (to->offset - from->offset) * t, to->offset)),
                     mix(gradient, from->color, to->color, t)});
    }
    if (to < last || to->offset < 1)
      add_stop(target, shape, source, (skr_stop){inside(to->offset), to->color});
  }
  add_stop(target, shape, source, (skr_stop){1, last->color});
}

// Its space is scaled to about the target's units, for the sake of the digits that Cairo prints.
cairo_pattern_t *skr_pdf_gradient(const skr_pdf_target *target, const skr_node_info *shape) {
  static const cairo_extend_t extends[] = {[SKR_SPREAD_PAD] = CAIRO_EXTEND_PAD,
                                           [SKR_SPREAD_REPEAT] = CAIRO_EXTEND_REPEAT,
                                           [SKR_SPREAD_REFLECT] = CAIRO_EXTEND_REFLECT};
  const skr_gradient *gradient = shape->gradient;
  const skr_affine placed = from_unit_space(shape);
  const double scale = skr_largest_scale(placed), factor = scale / size_of(gradient);
  const double x = (gradient->end.x - gradient->start.x) * factor;
  const double y = (gradient->end.y - gradient->start.y) * factor;
  cairo_pattern_t *source = gradient->kind == SKR_GRADIENT_LINEAR
                                ? cairo_pattern_create_linear(0, 0, x, y)
                                : cairo_pattern_create_radial(0, 0, gradient->start_radius * factor,
                                                              x, y, gradient->end_radius * factor);
  add_stops(target, shape, source);
  cairo_pattern_set_extend(source, extends[gradient->spread]);
  return skr_pdf_place(source, skr_concat(placed, skr_scaling(1 / scale, 1 / scale)));
}
