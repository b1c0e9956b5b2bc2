// Turns a page of a stroked path into outlines, for the non-zero rule. fill.h describes the sink.
//
// The left side is traced forwards and the right side backwards, so that all that the pen sweeps
// has winding of one sign. Overlaps would count twice in a pixel that is partly covered, so the
// inner side of a join is cut short wherever both of its segments are long enough. Each run is
// closed on its own, with butt ends where another one meets it.
#pragma once

#include "kernels/rasters/curve.h"

// In pixels. Along a curve, the errors of its centre and of its turning add up.
#define CENTRE_TOLERANCE 0.065f
#define TURN_TOLERANCE 0.035f
#define ARC_TOLERANCE 0.1f
#define CORNER_TOLERANCE 0.045f  // a join that strays less from its miter is drawn as that
#define STRAIGHT_TOLERANCE 0.05f // a join may cut into a curve for as long as it bends less
#define DETAIL_TOLERANCE 0.09f   // under round joins, a vertex so near the last one is left out

// How far from its chord the control points of a cubic that is straightened may be.
#define STRAIGHTENED_SIZES 0.00316f
#define STRAIGHTENED_PIXELS 1.5f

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

typedef struct course {
  point heading;
  float length;
} course;

INLINE course course_of(point way) {
  const float length = f_sqrt(dot_of(way, way));
  const course c = {RARELY(length < 1e-18f) ? point_of(1, 0) : times(way, 1 / length), length};
  return c;
}

INLINE point left_of(point heading, float distance) {
  return point_of(heading.y * distance, -heading.x * distance);
}

INLINE point turned(point p, point by) {
  return point_of(p.x * by.x - p.y * by.y, p.x * by.y + p.y * by.x);
}

// `side` is 1 for the left and -1 for the right.
INLINE void trace(line_sink *sink, stroker *s, float side, point to) {
  if (side > 0) {
    sink_line(sink, s->left, to);
    s->left = to;
  } else {
    sink_line(sink, to, s->right);
    s->right = to;
  }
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
    from = times(from, 1.5f - 0.5f * dot_of(from, from));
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

// One side of a step along a curve. Where the curve bends more tightly than the pen is wide, the
// inner side runs backwards, and a loop through the centre of the bend sets its winding right.
INLINE void sweep_side(line_sink *sink, stroker *s, float side, point to, point heading) {
  const point from = side > 0 ? s->left : s->right, onwards = plus(s->heading, heading);
  const point end = plus(to, left_of(heading, side * s->radius));
  const float gain = dot_of(minus(end, from), onwards);
  if (RARELY(gain < 0)) {
    const float centre_gain = f_max(dot_of(minus(to, s->at), onwards), 0);
    const float share = centre_gain / (centre_gain - gain);
    const point pivot =
        times(plus(plus(s->at, to), left_of(onwards, side * s->radius * share)), 0.5f);
    for (int i = 0; i < 4; i++)
      trace(sink, s, side, i == 1 ? end : i == 2 ? from : pivot);
  }
  trace(sink, s, side, end);
}

// A step along a curve. One that turns too far, as at a cusp, is made as a fan.
INLINE void sweep(line_sink *sink, stroker *s, point to, point heading) {
  const point change = minus(heading, s->heading);
  point turn = point_of(1, 0), stride = point_of(0, 0);
  int32_t steps = 1;
  if (RARELY(dot_of(change, change) > s->largest_turn * s->largest_turn)) {
    const float angle = MATH(atan2)(cross_of(s->heading, heading), dot_of(s->heading, heading));
    steps = (int32_t)(f_abs(angle) / s->largest_turn) + 1;
    turn = point_of(MATH(cos)(angle / (float)steps), MATH(sin)(angle / (float)steps));
    stride = times(minus(to, s->at), 1 / (float)steps);
  }
  for (; steps > 0; steps--) {
    const point next = steps == 1 ? to : plus(s->at, stride);
    const point next_heading = steps == 1 ? heading : turned(s->heading, turn);
    sweep_side(sink, s, 1, next, next_heading);
    sweep_side(sink, s, -1, next, next_heading);
    s->at = next;
    s->heading = next_heading;
  }
}

INLINE void stroke_curve(line_sink *sink, stroker *s, GLOBAL const raster_command *command,
                         curve c) {
  const course last = course_of(c.arriving);
  const point change = minus(last.heading, s->heading);
  const float turns = f_sqrt(dot_of(change, change)) * 1.2f / s->largest_turn;
  uint32_t steps = u_max(curve_steps(c, CENTRE_TOLERANCE), (uint32_t)f_clamp(turns, 0, 4096) + 1);
  if (RARELY(steps > 16) && curve_is_hidden(command, c, s->radius)) {
    sink->partial = true;
    steps = 1;
  }
  for (uint32_t first = 1; first <= steps; first += VECTOR) {
    const curve_points p = curve_at(c, first, steps);
    const vfloat speed = v_sqrt(p.dx * p.dx + p.dy * p.dy);
    const vfloat dx = p.dx / speed, dy = p.dy / speed;
    for (uint32_t lane = 0; lane < u_min(steps + 1 - first, VECTOR); lane++) {
      point to = point_of(V_LANE(p.x, lane), V_LANE(p.y, lane));
      point heading = point_of(V_LANE(dx, lane), V_LANE(dy, lane));
      if (first + lane == steps) {
        to = c.end;
        heading = last.heading;
      } else if (RARELY(!(V_LANE(speed, lane) > 1e-18f))) {
        heading = s->heading;
      }
      sweep(sink, s, to, heading);
    }
  }
  s->room = last.length * f_sqrt(STRAIGHT_TOLERANCE / f_max(c.error, 16 * STRAIGHT_TOLERANCE));
}

// Whether to stroke a cubic as its chord. Browsers do so if its control points are within 0.3% of
// its size from that, and the lines of hand-drawn styles often are. At high zoom the curve is kept.
// So it is at the end of a run, since the next one sets out along its true tangent.
INLINE bool is_straightened(const stroker *s, GLOBAL const uint8_t *verb,
                            GLOBAL const point *points) {
  if (!s->straightens || verb[0] != VERB_CUBIC || verb[1] == VERB_PAUSE)
    return false;
  const point chord = minus(points[2], s->at), near = minus(points[0], s->at),
              far = minus(points[1], s->at);
  const float squared = dot_of(chord, chord), size = f_max(f_abs(chord.x), f_abs(chord.y));
  const float allowed = f_min(STRAIGHTENED_SIZES * size, STRAIGHTENED_PIXELS * s->pixel);
  const float aside = f_max(f_abs(cross_of(chord, near)), f_abs(cross_of(chord, far)));
  return aside < allowed * f_sqrt(squared) && dot_of(chord, near) >= 0 &&
         dot_of(chord, near) <= dot_of(chord, far) && dot_of(chord, far) <= squared;
}

// The direction in which a segment leaves `at`, and how far it may count as straight.
INLINE course course_from(const stroker *s, uint32_t verb, GLOBAL const point *points) {
  const point at = s->at;
  points += verb == VERB_CONIC;
  point way = minus(points[0], at);
  if (verb == VERB_LINE)
    return course_of(way);
  if (verb == VERB_CUBIC ? is_stub(way, minus(points[1], points[0])) : is_zero(way))
    way = minus(points[1], at);
  if (is_zero(way) && verb == VERB_CUBIC)
    way = minus(points[2], at);
  course c = course_of(way);
  const float bend = f_abs(cross_of(c.heading, minus(points[1], at))) +
                     f_abs(cross_of(c.heading, minus(points[1 + (verb == VERB_CUBIC)], at))) / 8;
  const float allowed = 3 * STRAIGHT_TOLERANCE * s->pixel;
  c.length *= f_sqrt(allowed / f_max(bend, 16 * allowed));
  return c;
}

// Whether the line at `verb` may be left out. The last two of a run stay, to keep its direction.
INLINE bool is_detail(const stroker *s, GLOBAL const uint8_t *verb, point end) {
  const point way = minus(end, s->at);
  const float least = DETAIL_TOLERANCE * s->pixel;
  return dot_of(way, way) < least * least && verb[1] == VERB_LINE && verb[2] == VERB_LINE &&
         verb[-1] != VERB_BEGIN;
}

typedef struct page_reader {
  GLOBAL const uint8_t *verb;
  GLOBAL const point *next;
} page_reader;

// Strokes the segments of a run, and the join that closes it if it loops to `first`.
INLINE void stroke_segments(line_sink *sink, stroker *s, GLOBAL const raster_command *command,
                            page_reader *in, course first) {
  bool traced = true; // both sides have come as far as the centre
  for (;; in->verb++) {
    const bool straightened = is_straightened(s, in->verb, in->next);
    const uint32_t verb = straightened ? VERB_LINE : *in->verb;
    in->next += straightened ? 2 : 0;
    const bool closes = verb == VERB_LOOP;
    if (verb > VERB_CUBIC && !closes)
      break;
    if (verb == VERB_LINE && s->rounded && is_detail(s, in->verb, *in->next)) {
      in->next++;
      continue;
    }
    const course out = closes ? first : course_from(s, verb, in->next);
    const point change = times(minus(out.heading, s->heading), s->radius);
    if (traced && dot_of(change, change) < 1e-4f * s->pixel * s->pixel &&
        dot_of(out.heading, s->heading) > 0.99f) {
      s->heading = out.heading;
      s->room = out.length;
    } else {
      trace_join(sink, s, out);
      traced = false;
    }
    if (closes) {
      traced = false;
      break;
    }
    if (verb == VERB_LINE) {
      s->at = *in->next;
    } else {
      if (!traced)
        trace_both(sink, s, left_of(s->heading, s->radius));
      stroke_curve(sink, s, command, curve_of(command, verb, s->at, in->next));
    }
    traced = verb != VERB_LINE;
    in->next += verb_points(verb);
  }
  if (!traced)
    trace_both(sink, s, left_of(s->heading, s->radius));
}

INLINE uint32_t run_ending(GLOBAL const uint8_t *verb) {
  while (*verb <= VERB_CUBIC)
    verb++;
  return *verb;
}

INLINE void stroke_page(line_sink *sink, stroker *s, GLOBAL const raster_command *command,
                        GLOBAL const path_page *page) {
  page_reader in = {page->verbs, page->points};
  while (*in.verb != VERB_STOP) {
    const bool resumes = *in.verb++ == VERB_RESUME;
    in.next += resumes;
    s->at = *in.next++;
    course first;
    if (resumes || *in.verb == VERB_DOT)
      first = course_of(in.next[resumes ? -2 : 0]);
    else if (is_straightened(s, in.verb, in.next))
      first = course_from(s, VERB_LINE, in.next + 2);
    else
      first = course_from(s, *in.verb, in.next);
    const uint32_t ending = run_ending(in.verb);
    // A loop of two lines is one line twice over. It is traced once, with its joins as caps.
    const bool retraces = in.verb[0] == VERB_LINE && in.verb[1] == VERB_LINE &&
                          in.verb[2] == VERB_LOOP && s->join != JOIN_MITER_CLIP;
    const uint32_t cap = !retraces ? s->cap : s->join == JOIN_ROUND ? CAP_ROUND : CAP_BUTT;
    const bool loops = ending == VERB_LOOP && !retraces;
    const bool capless = loops || (resumes && ending == VERB_PAUSE);
    s->rounded = s->join == JOIN_ROUND && (capless || s->cap == CAP_ROUND);
    if (loops) {
      s->heading = first.heading;
      s->left = plus(s->at, left_of(first.heading, s->radius));
      s->right = minus(s->at, left_of(first.heading, s->radius));
    } else {
      begin_run(sink, s, first.heading, resumes ? CAP_BUTT : cap);
    }
    s->room = first.length;
    first.length /= 2; // the join at its other end may cut too
    if (retraces) {
      s->at = *in.next;
      trace_both(sink, s, left_of(s->heading, s->radius));
      in.verb += 2;
      in.next += 2;
    } else {
      stroke_segments(sink, s, command, &in, first);
    }
    if (!loops)
      trace_cap(sink, s, *in.verb == VERB_PAUSE ? CAP_BUTT : cap);
    in.next += *in.verb == VERB_END || *in.verb == VERB_DOT;
    in.verb++;
  }
}
