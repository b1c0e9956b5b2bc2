// A curve's length has no closed form. So this integrates its speed numerically, and inverts that
// integral by Newton's method.
#include "geometry/arc_length.h"

#include <float.h>

// A length is integrated in at most 2^12 parts, which only a cusp comes near.
enum { MAX_HALVINGS = 12 };

skr_speed_curve skr_speed_curve_of(const skr_segment *segment) {
  skr_hodograph h = skr_segment_hodograph(segment);
  double scale = DBL_MIN;
  for (int i = 0; i < 3; i++)
    scale = skr_max(scale, skr_max(fabs(h.p[i].x), fabs(h.p[i].y)));
  for (int i = 0; i < 3; i++)
    h.p[i] = skr_times(h.p[i], 1 / scale);
  const skr_point first = skr_subtract(h.p[1], h.p[0]), second = skr_subtract(h.p[2], h.p[1]);
  return (skr_speed_curve){.a = skr_subtract(second, first),
                           .b = skr_times(first, 2),
                           .c = h.p[0],
                           .scale = scale,
                           .bulge = h.bulge};
}

typedef double double_pair __attribute__((vector_size(16)));

// The speeds at two parameters, which one vector works out together.
static inline double_pair speeds_at(const skr_speed_curve *h, double_pair t) {
  const double_pair x = (h->a.x * t + h->b.x) * t + h->c.x, y = (h->a.y * t + h->b.y) * t + h->c.y;
  const double_pair square = x * x + y * y, denominator = 1 + h->bulge * (1 - t) * t;
  const double_pair speeds = (double_pair){sqrt(square[0]), sqrt(square[1])} * h->scale;
  return h->bulge == 0 ? speeds : speeds / (denominator * denominator);
}

static inline double speed_at(const skr_speed_curve *h, double t) {
  return speeds_at(h, (double_pair){t, t})[0];
}

static inline double speed_pair(const skr_speed_curve *h, double middle, double offset) {
  const double_pair speeds = speeds_at(h, (double_pair){middle - offset, middle + offset});
  return speeds[0] + speeds[1];
}

// Gauss-Legendre quadrature with five nodes, halved until the rule with three agrees.
static double integrate_speed(const skr_speed_curve *h, double from, double to, int depth) {
  const double half = (to - from) / 2, middle = from + half;
  const double centre = speed_at(h, middle);
  const double coarse = (8 * centre + 5 * speed_pair(h, middle, half * 0.7745966692414834)) / 9;
  const double fine = 0.5688888888888889 * centre +
                      0.4786286704993665 * speed_pair(h, middle, half * 0.5384693101056831) +
                      0.2369268850561891 * speed_pair(h, middle, half * 0.9061798459386640);
  if (depth == 0 || !(fabs(fine - coarse) > 1e-6 * fine))
    return fine * half;
  return integrate_speed(h, from, middle, depth - 1) + integrate_speed(h, middle, to, depth - 1);
}

double skr_segment_length(const skr_segment *segment, double from, double to) {
  if (segment->verb == VERB_LINE)
    return skr_norm(skr_subtract(segment->p[1], segment->p[0])) * (to - from);
  const skr_speed_curve h = skr_speed_curve_of(segment);
  return integrate_speed(&h, from, to, MAX_HALVINGS);
}

// Newton's method on the arc length, which bisects when a step leaves the bracket. Bisection alone
// would have used up a double's precision in about 48 rounds.
//
// Integrating is the cost. So the first step takes the speed halfway, which mostly leaves only a
// tiny step. Its error goes with its square and with the change in speed, and if those are small it
// is taken without being measured.
double skr_advance_along(const skr_speed_curve *curve, double from, double distance) {
  if (!(distance > 0))
    return from;
  double low = from, high = 1, t = from, missing = distance;
  double speed = speed_at(curve, t);
  speed = speed_at(curve, t + skr_min(distance / speed, 1 - t) / 2);
  for (int round = 0; round < 48 && low < high && fabs(missing) > 1e-9 * distance; round++) {
    double next = t + missing / speed;
    if (!(next >= low && next <= high))
      next = (low + high) / 2;
    const double next_speed = speed_at(curve, next);
    const double length = integrate_speed(curve, t, next, MAX_HALVINGS);
    missing -= length;
    const double part = fabs(missing / length), change = fabs(next_speed - speed) / next_speed;
    if (part < 1e-2 && fabs(missing) * part * (change + part) < 1e-7 * distance)
      return skr_clamp(next + missing / next_speed, from, 1);
    t = next;
    speed = next_speed;
    *(missing > 0 ? &low : &high) = t;
  }
  return t;
}
