// The stroker's state, and its caps and joins. fill.h describes the sink that takes the lines.
//
// A stroke becomes an outline for the non-zero rule. The left side is traced forwards and the right
// side backwards, so that all that the pen sweeps has a winding of one sign. The inner side of a
// join is cut short at the point where its two edges cross, if both segments are long enough. That
// spares lines and overlaps. Otherwise it goes round by the centre, which is always right.
#pragma once

#include "kernels/rasters/curve.h"

// How far the outline may stray, in pixels.
#define TURN_TOLERANCE 0.035f   // along a curve, because the pen turns in steps
#define ARC_TOLERANCE 0.1f      // along a round join or cap
#define CORNER_TOLERANCE 0.045f // a join that strays less from its miter is drawn as that

// A vector that is shorter than this has no direction: its square would vanish in float.
#define MIN_LENGTH 1e-18f

typedef struct stroker {
  float radius, miter_limit, pixel;
  uint32_t cap, join;
  bool straightens;   // as RASTER_STRAIGHTENED says
  bool rounded;       // the run has round joins, and no cap of another kind
  float miter_from;   // the least 1 + cos of a turn that gets a miter
  point arc_turn;     // the cosine and sine of a step of a round join or cap
  float arc_radius;   // where the corners between those steps lie
  float largest_turn; // of a step along a curve, in radians
  point left, right;  // how far each side has been traced
  point at, heading;  // where the centre has come, and its direction
  float room;         // how far back from there a join may cut
} stroker;

// Turns the tolerances into angles. `fineness` is a pixel in radii of the pen. A miter is 1 / cos(a
// / 2) radii long at a turn of a, which gives the limit on 1 + cos(a). A step of an arc is the
// angle whose chord sags by the tolerance, and its corners stand out a little so that the area is
// right.
INLINE stroker stroker_of(GLOBAL const raster_command *command) {
  stroker s;
  s.radius = command->radius;
  s.miter_limit = command->miter_limit;
  s.pixel = command->pixel;
  s.cap = command->flags >> RASTER_CAP_SHIFT & 3;
  s.join = command->flags >> RASTER_JOIN_SHIFT & 3;
  const float fineness = s.pixel / s.radius;
  float ratio = 1 + CORNER_TOLERANCE * fineness;
  // Two comparisons would become a switch on two bits, which Oclgrind misreads.
  if (1U << s.join & (1U << JOIN_MITER | 1U << JOIN_MITER_CLIP))
    ratio = f_max(ratio, s.miter_limit);
  s.miter_from = f_max(2 / (ratio * ratio), 1e-6f);
  const float sag = f_clamp(ARC_TOLERANCE * fineness, 1e-7f, 0.2f);
  const float half_sine_squared = sag * (2 - sag);
  s.arc_turn = point_of(1 - 2 * half_sine_squared, 2 * f_sqrt(half_sine_squared) * (1 - sag));
  s.arc_radius = s.radius * (1 + sag * 0.6f);
  s.largest_turn = f_clamp(f_sqrt(8 * TURN_TOLERANCE * fineness), 1e-3f, 0.7f);
  s.left = s.right = s.at = point_of(0, 0);
  s.heading = point_of(1, 0);
  s.room = 0;
  s.straightens = command->flags & RASTER_STRAIGHTENED;
  s.rounded = false;
  return s;
}

// A direction of unit length, and how far the path goes straight in it.
typedef struct course {
  point heading;
  float length;
} course;

INLINE course course_of(point way) {
  const float length = f_sqrt(dot_of(way, way));
  const course c = {RARELY(length < MIN_LENGTH) ? point_of(1, 0) : times(way, 1 / length), length};
  return c;
}

INLINE point left_of(point heading, float distance) {
  return point_of(heading.y * distance, -heading.x * distance);
}

// `by` holds the cosine and the sine of the angle.
INLINE point turned(point p, point by) {
  return point_of(p.x * by.x - p.y * by.y, p.x * by.y + p.y * by.x);
}

// `side` is 1 for the left and -1 for the right. There is one call of the sink for both, so that a
// GPU's lanes stay together where they turn different ways.
INLINE void trace(line_sink *sink, stroker *s, float side, point to) {
  const bool left = side > 0;
  sink_line(sink, left ? s->left : to, left ? to : s->right);
  s->left = left ? to : s->left;
  s->right = left ? s->right : to;
}

INLINE void trace_both(line_sink *sink, stroker *s, point leftwards) {
  trace(sink, s, 1, plus(s->at, leftwards));
  trace(sink, s, -1, minus(s->at, leftwards));
}

// The corners strictly between two directions from the centre, at most half a turn apart.
INLINE void trace_arc(line_sink *sink, stroker *s, float side, point from, point to) {
  const point turn = point_of(s->arc_turn.x, s->arc_turn.y * side);
  while (dot_of(from, to) < 0 || cross_of(from, to) * side > s->arc_turn.y) {
    from = turned(from, turn);
    from = times(from, 1.5f - 0.5f * dot_of(from, from)); // a Newton step back to unit length
    trace(sink, s, side, plus(s->at, times(from, s->arc_radius)));
  }
}

// Leads the left side round to the right one.
INLINE void trace_cap(line_sink *sink, stroker *s, uint32_t cap) {
  if (cap == CAP_ROUND) {
    trace_arc(sink, s, 1, left_of(s->heading, 1), left_of(s->heading, -1));
  } else if (cap == CAP_SQUARE) {
    const point beyond = times(s->heading, s->radius);
    trace(sink, s, 1, plus(s->left, beyond));
    trace(sink, s, 1, plus(s->right, beyond));
  }
  trace(sink, s, 1, s->right);
}

// A start is capped as an end that faces backwards.
INLINE void begin_run(line_sink *sink, stroker *s, point heading, uint32_t cap) {
  const point leftwards = left_of(heading, s->radius);
  s->left = minus(s->at, leftwards);
  s->right = plus(s->at, leftwards);
  s->heading = times(heading, -1);
  trace_cap(sink, s, cap);
  s->right = minus(s->at, leftwards);
  s->heading = heading;
}

// A bevel, an arc or a clipped miter, on the outer side of a turn towards `out`.
INLINE void trace_outer_corner(line_sink *sink, stroker *s, float side, point out) {
  const point before = left_of(s->heading, side), after = left_of(out, side);
  trace(sink, s, side, plus(s->at, times(before, s->radius)));
  if (s->join == JOIN_ROUND) {
    trace_arc(sink, s, side, before, after);
  } else if (s->join == JOIN_MITER_CLIP) {
    const point outwards = course_of(minus(s->heading, out)).heading;
    const float reach = (s->miter_limit - dot_of(before, outwards)) / dot_of(s->heading, outwards);
    trace(sink, s, side, plus(s->at, times(plus(before, times(s->heading, reach)), s->radius)));
    trace(sink, s, side, plus(s->at, times(minus(after, times(out, reach)), s->radius)));
  }
  trace(sink, s, side, plus(s->at, times(after, s->radius)));
}

// Ends the segment in hand and turns into the next one, which is straight for `out.length`.
// `overlap` is how far along either segment the inner edges cross.
INLINE void trace_join(line_sink *sink, stroker *s, course out) {
  const float sum = 1 + dot_of(s->heading, out.heading), sine = cross_of(s->heading, out.heading);
  const float inverse = 1 / f_max(sum, 1e-6f);
  const point miter = left_of(plus(s->heading, out.heading), s->radius * inverse);
  const float overlap = s->radius * f_abs(sine) * f_max(inverse, 1);
  const bool cuts = sum > 1e-3f && overlap <= f_min(s->room, out.length);
  if (cuts && sum >= s->miter_from) {
    trace_both(sink, s, miter);
  } else {
    const float side = sine > 0 ? 1 : -1; // the outer one
    if (sum >= s->miter_from)
      trace(sink, s, side, plus(s->at, times(miter, side)));
    else
      trace_outer_corner(sink, s, side, out.heading);
    if (cuts) {
      trace(sink, s, -side, minus(s->at, times(miter, side)));
    } else {
      trace(sink, s, -side, plus(s->at, left_of(s->heading, -side * s->radius)));
      trace(sink, s, -side, s->at);
      trace(sink, s, -side, plus(s->at, left_of(out.heading, -side * s->radius)));
    }
  }
  s->heading = out.heading;
  s->room = out.length - (cuts ? overlap : 0);
}
