// Points, and curves as the flattener and the stroker step along them.
#pragma once

#include "kernels/formats/path.h"
#include "kernels/formats/raster.h"
#include "kernels/vector.h"

typedef page_point point;

INLINE point point_of(float x, float y) {
  const point p = {x, y};
  return p;
}

INLINE point plus(point a, point b) {
  return point_of(a.x + b.x, a.y + b.y);
}

INLINE point minus(point a, point b) {
  return point_of(a.x - b.x, a.y - b.y);
}

INLINE point times(point p, float by) {
  return point_of(p.x * by, p.y * by);
}

INLINE float dot_of(point a, point b) {
  return a.x * b.x + a.y * b.y;
}

// Positive if `b` is turned from `a` the way that y is from x.
INLINE float cross_of(point a, point b) {
  return a.x * b.y - a.y * b.x;
}

INLINE bool is_zero(point p) {
  return p.x == 0 && p.y == 0;
}

// A point in each lane.
typedef struct vpoint {
  vfloat x, y;
} vpoint;

INLINE vpoint vpoint_of(vfloat x, vfloat y) {
  const vpoint p = {x, y};
  return p;
}

#if SHAPE_CPU
// Fewer lines in a row than this are quicker one by one.
enum { MIN_POLYLINE = 3 };

INLINE uint32_t count_lines(GLOBAL const uint8_t *verb) {
  uint32_t count = 0;
  while (verb[count] == VERB_LINE)
    count++;
  return count;
}

// Up to a vector of a page's points, of which the last is at least the page's fourth. The other
// lanes get zeros. The load ends with the last point, since what follows the page may be another
// thread's.
INLINE vpoint load_points(GLOBAL const point *points, uint32_t count) {
  GLOBAL const float *first = &(points + count - VECTOR)->x;
  const vint lanes = V_LANES + (int32_t)(VECTOR - count), wanted = lanes < VECTOR;
  return vpoint_of(v_as_float(vi_permute(v_even_words(first), lanes) & wanted),
                   v_as_float(vi_permute(v_odd_words(first), lanes) & wanted));
}
#endif

INLINE uint32_t verb_points(uint32_t verb) {
  return verb == VERB_CUBIC ? 3 : verb;
}

// start + (c1 t + c2 t^2 + c3 t^3) / (1 + bulge t (1 - t)), where only a conic has a bulge.
typedef struct curve {
  point start, end, c1, c2, c3;
  float bulge;
  float error;    // how far the chord may be from the curve, in pixels
  point arriving; // to the end, from the last control point that is not there
} curve;

INLINE float squared_in_units(GLOBAL const raster_command *command, point p) {
  const point mapped =
      point_of(command->a * p.x + command->c * p.y, command->b * p.x + command->d * p.y);
  return dot_of(mapped, mapped);
}

// Whether a cubic's handle is too short to give its end a direction. Rounded coordinates leave such
// stubs, and a stroke that followed one would sprout a fan there, which browsers do not draw.
INLINE bool is_stub(point handle, point middle) {
  return dot_of(handle, handle) <= 1e-5f * dot_of(middle, middle);
}

// `points` are those of the verb. The error is Wang's bound.
INLINE curve curve_of(GLOBAL const raster_command *command, uint32_t verb, point start,
                      GLOBAL const point *points) {
  curve c;
  c.start = start;
  c.end = points[verb_points(verb) - 1];
  const point near = points[verb == VERB_CONIC], far = points[verb != VERB_QUAD];
  const point first = minus(near, start), middle = minus(far, near), last = minus(c.end, far);
  if (verb == VERB_CUBIC) {
    const point bend = minus(middle, first), later_bend = minus(last, middle);
    c.c1 = times(first, 3);
    c.c2 = times(bend, 3);
    c.c3 = minus(later_bend, bend);
    c.bulge = 0;
    c.error =
        f_sqrt(f_max(squared_in_units(command, bend), squared_in_units(command, later_bend))) *
        (0.75f / PIXEL_UNITS);
  } else {
    const float weight = verb == VERB_CONIC ? points[0].x : 1;
    c.c1 = times(first, 2 * weight);
    c.c2 = minus(plus(first, last), c.c1);
    c.c3 = point_of(0, 0);
    c.bulge = 2 * weight - 2;
    c.error = f_sqrt(squared_in_units(command, minus(last, first))) * (0.25f / PIXEL_UNITS) *
              f_max(weight * weight * weight, 1);
  }
  c.arriving = !is_stub(last, middle) ? last : !is_zero(middle) ? middle : first;
  return c;
}

// Whether all within `reach` of the curve lies outside the command's box, so that the chord will
// do.
INLINE bool curve_is_hidden(GLOBAL const raster_command *command, curve c, float reach) {
  const float tile = (float)(PIXEL_UNITS << CONFIG_TILE_SHIFT);
  const float room = (c.error + reach / command->pixel + 1) * PIXEL_UNITS;
  const float x0 = command->a * c.start.x + command->c * c.start.y + (float)command->x;
  const float y0 = command->b * c.start.x + command->d * c.start.y + (float)command->y;
  const float x1 = command->a * c.end.x + command->c * c.end.y + (float)command->x;
  const float y1 = command->b * c.end.x + command->d * c.end.y + (float)command->y;
  return f_max(x0, x1) + room < command->box.x0 * tile ||
         f_min(x0, x1) - room > command->box.x1 * tile ||
         f_max(y0, y1) + room < command->box.y0 * tile ||
         f_min(y0, y1) - room > command->box.y1 * tile;
}

// The steps that keep the polygon of curve_at() within `tolerance` pixels. Its corners stand out by
// two thirds of a chord's error, so the chords may be longer than if they lay on the curve.
INLINE uint32_t curve_steps(curve c, float tolerance) {
  const float steps = f_sqrt(c.error * (1 / (1.35f * tolerance)));
  return c.error <= tolerance ? 1 : (uint32_t)f_clamp(steps, 1, 4096) + 1;
}

// Some steps of a curve, from `first` up to `end`. They count from 1, and each ends at the corner
// of its number.
typedef struct step_range {
  uint32_t first, end;
} step_range;

typedef struct curve_points {
  vfloat x, y, dx, dy;
} curve_points;

// The corners from number `first` on, of a polygon with the curve's own area, and the tangents.
INLINE curve_points curve_at(curve c, uint32_t first, uint32_t steps) {
  const float step = 1 / (float)steps, push = step * step * (1.0f / 12);
  const vfloat t = v_from_int(V_LANES + (int32_t)first) * step;
  const vfloat cubic_x = c.c3.x * t, cubic_y = c.c3.y * t;
  curve_points p = {((cubic_x + c.c2.x) * t + c.c1.x) * t, ((cubic_y + c.c2.y) * t + c.c1.y) * t,
                    (3.0f * cubic_x + 2 * c.c2.x) * t + c.c1.x,
                    (3.0f * cubic_y + 2 * c.c2.y) * t + c.c1.y};
  vfloat bend_x = 6.0f * cubic_x + 2 * c.c2.x, bend_y = 6.0f * cubic_y + 2 * c.c2.y;
  if (c.bulge != 0) {
    const vfloat inverse = 1.0f / (1.0f + c.bulge * t * (1.0f - t));
    const vfloat slope = c.bulge - 2 * c.bulge * t;
    p.x *= inverse;
    p.y *= inverse;
    p.dx = (p.dx - p.x * slope) * inverse;
    p.dy = (p.dy - p.y * slope) * inverse;
    bend_x = (bend_x + 2.0f * (p.x * c.bulge - p.dx * slope)) * inverse;
    bend_y = (bend_y + 2.0f * (p.y * c.bulge - p.dy * slope)) * inverse;
  }
  p.x = p.x - bend_x * push + c.start.x;
  p.y = p.y - bend_y * push + c.start.y;
  return p;
}

// From the path to 1/256 px, but for the translation. The clamp keeps NaN from the integers.
INLINE vint to_units(float along_x, float along_y, vfloat x, vfloat y) {
  return v_round(v_clamp(along_x * x + along_y * y, -0x1p27f, 0x1p27f));
}
