// Evaluates and cuts one line or curve. A quadratic is a conic of weight 1.
#include "geometry/segment.h"

skr_segment skr_segment_map(const skr_segment *segment, skr_affine transform) {
  skr_segment mapped = *segment;
  for (int i = 0; i <= segment->last; i++)
    mapped.p[i] = skr_map_point(transform, segment->p[i]);
  if (segment->verb == VERB_DOT)
    mapped.p[1] = skr_unit(skr_map_vector(transform, segment->p[1]));
  return mapped;
}

// Blossoms, or polar forms: de Casteljau's algorithm with another parameter at each level. With all
// parameters equal they give a point of the curve, and with the ends of a range they give the
// control points of that part.
static skr_point cubic_blossom(const skr_point p[4], double r, double s, double t) {
  const skr_point middle = skr_mix(p[1], p[2], r);
  return skr_mix(skr_mix(skr_mix(p[0], p[1], r), middle, s),
                 skr_mix(middle, skr_mix(p[2], p[3], r), s), t);
}

static skr_point conic_blossom(const skr_segment *conic, double s, double t, double *weight) {
  const double w = conic->weight;
  const double left = (1 - s) + s * w, right = (1 - s) * w + s;
  *weight = (1 - t) * left + t * right;
  return skr_mix(skr_mix(conic->p[0], conic->p[1], s * w / left),
                 skr_mix(conic->p[1], conic->p[2], s / right), t * right / *weight);
}

skr_point skr_segment_point(const skr_segment *segment, double t) {
  double weight = 0;
  if (segment->verb == VERB_LINE)
    return skr_mix(segment->p[0], segment->p[1], t);
  if (segment->verb == VERB_CUBIC)
    return cubic_blossom(segment->p, t, t, t);
  return conic_blossom(segment, t, t, &weight);
}

skr_segment skr_segment_part(const skr_segment *segment, double from, double to) {
  skr_segment part = *segment;
  if (segment->verb == VERB_LINE) {
    part.p[0] = skr_mix(segment->p[0], segment->p[1], from);
    part.p[1] = skr_mix(segment->p[0], segment->p[1], to);
  } else if (segment->verb == VERB_CUBIC) {
    for (int i = 0; i < 4; i++)
      part.p[i] =
          cubic_blossom(segment->p, i > 2 ? to : from, i > 1 ? to : from, i > 0 ? to : from);
  } else {
    double weights[3];
    for (int i = 0; i < 3; i++)
      part.p[i] = conic_blossom(segment, i > 1 ? to : from, i > 0 ? to : from, &weights[i]);
    if (segment->verb == VERB_CONIC)
      part.weight = weights[1] / sqrt(weights[0] * weights[2]);
  }
  return part;
}

skr_hodograph skr_segment_hodograph(const skr_segment *segment) {
  const skr_point *p = segment->p;
  const skr_point first = skr_subtract(p[1], p[0]);
  if (segment->verb == VERB_LINE)
    return (skr_hodograph){.p = {first, first, first}};
  const skr_point second = skr_subtract(p[2], p[1]);
  if (segment->verb == VERB_CUBIC)
    return (skr_hodograph){
        .p = {skr_times(first, 3), skr_times(second, 3), skr_times(skr_subtract(p[3], p[2]), 3)}};
  const double w = 2 * segment->weight;
  return (skr_hodograph){.p = {skr_times(first, w), skr_add(first, second), skr_times(second, w)},
                         .bulge = w - 2};
}

static inline skr_point velocity(const skr_hodograph *h, double t) {
  const double s = 1 - t, denominator = 1 + h->bulge * s * t;
  const skr_point sum =
      skr_step(skr_step(skr_times(h->p[0], s * s), h->p[1], 2 * s * t), h->p[2], t * t);
  return h->bulge == 0 ? sum : skr_times(sum, 1 / (denominator * denominator));
}

skr_point skr_segment_tangent(const skr_segment *segment, double t) {
  const skr_point zero = {0, 0};
  const skr_hodograph h = skr_segment_hodograph(segment);
  skr_point direction = velocity(&h, t);
  if (!skr_same_point(direction, zero))
    return skr_unit(direction);
  // The curve rests here, so look to the nearest control point that lies elsewhere.
  const skr_segment rest = t < 1 ? skr_segment_part(segment, t, 1) : *segment;
  for (int i = 1; i <= rest.last && skr_same_point(direction, zero); i++)
    direction = t < 1 ? skr_subtract(rest.p[i], rest.p[0])
                      : skr_subtract(rest.p[rest.last], rest.p[rest.last - i]);
  return skr_unit(direction);
}

skr_rect skr_segment_hull(const skr_segment *segment) {
  skr_rect hull = SKR_NO_RECT;
  for (int i = 0; i <= segment->last; i++)
    hull = skr_rect_include(hull, segment->p[i]);
  return hull;
}

int skr_segment_extremes(const skr_segment *segment, skr_point axis, double t[2]) {
  const skr_hodograph h = skr_segment_hodograph(segment);
  const double p = skr_dot(h.p[0], axis), q = skr_dot(h.p[1], axis), r = skr_dot(h.p[2], axis);
  const double size = fabs(p) + fabs(q) + fabs(r);
  if (!(size > 0))
    return 0;
  // The roots of a t^2 + 2 b t + c, in the form that does not cancel.
  const double a = (p - 2 * q + r) / size, b = (q - p) / size, c = p / size;
  const double discriminant = b * b - a * c;
  if (discriminant < 0)
    return 0;
  const double k = -(b + copysign(sqrt(discriminant), b));
  const double roots[2] = {a != 0 ? k / a : 0, k != 0 ? c / k : 0};
  int count = 0;
  for (int i = 0; i < 2; i++)
    if (roots[i] > 0 && roots[i] < 1)
      t[count++] = roots[i];
  return count;
}
