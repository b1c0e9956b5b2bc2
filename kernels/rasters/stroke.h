// Strokes a page of a path: steps along its lines and curves, with stroker.h for caps and joins.
//
// Each run is closed on its own, with butt ends where another one meets it. So pages can be stroked
// in any order, and at the same time.
#pragma once

#include "kernels/rasters/stroker.h"

// In pixels. Along a curve, the first adds to TURN_TOLERANCE.
#define CENTRE_TOLERANCE 0.065f  // how far the steps may stray from the curve
#define STRAIGHT_TOLERANCE 0.05f // a join may cut into a curve for as long as it bends less
#define DETAIL_TOLERANCE 0.09f   // under round joins, a vertex so near the last one is left out

// How far from its chord the control points of a cubic that is straightened may be.
#define STRAIGHTENED_SIZES 0.00316f
#define STRAIGHTENED_PIXELS 1.5f

#if SHAPE_CPU
#include "kernels/rasters/polyline_cpu.h"
#endif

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

// Leaves the stroker as a step to there would, and traces nothing.
INLINE void move_pen(stroker *s, point to, point heading) {
  s->at = to;
  s->heading = heading;
  s->left = plus(to, left_of(heading, s->radius));
  s->right = plus(to, left_of(heading, -s->radius));
}

// A work-item that begins within a curve needs the pen's heading there. A step at which the curve
// stands still keeps that of the one before, so this looks back from `step`, as far as the first.
INLINE uint32_t last_moving_step(curve c, uint32_t step, uint32_t steps) {
  for (; step > 1; step--) {
    const curve_points p = curve_at(c, step, steps);
    if (V_LANE(v_sqrt(p.dx * p.dx + p.dy * p.dy), 0) > MIN_LENGTH)
      return step;
  }
  return 1;
}

// Takes enough steps for both the curve's bend and the pen's turning. A vector of them is worked
// out at once. A curve that is out of view gets one step.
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
  const step_range own = sink_begin_curve(sink, steps);
  for (uint32_t first = last_moving_step(c, own.first - 1, steps); first < own.end;
       first += VECTOR) {
    const curve_points p = curve_at(c, first, steps);
    const vfloat speed = v_sqrt(p.dx * p.dx + p.dy * p.dy);
    const vfloat dx = p.dx / speed, dy = p.dy / speed;
    for (uint32_t lane = 0; lane < u_min(own.end - first, VECTOR); lane++) {
      point to = point_of(V_LANE(p.x, lane), V_LANE(p.y, lane));
      point heading = point_of(V_LANE(dx, lane), V_LANE(dy, lane));
      if (first + lane == steps) {
        to = c.end;
        heading = last.heading;
      } else if (RARELY(!(V_LANE(speed, lane) > MIN_LENGTH))) {
        heading = s->heading;
      }
      if (!SHAPE_CPU && first < own.first)
        move_pen(s, to, heading);
      else
        sweep(sink, s, to, heading);
    }
  }
  sink_end_curve(sink);
  if (!SHAPE_CPU)
    move_pen(s, c.end, last.heading);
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
  bool closes = false;
  for (lane_set lanes = active_lanes();
       go_on_together(&lanes, !closes && (*in->verb <= VERB_CUBIC || *in->verb == VERB_LOOP));
       in->verb += !closes) {
    const bool straightened = is_straightened(s, in->verb, in->next);
    const uint32_t verb = straightened ? VERB_LINE : *in->verb;
    in->next += straightened ? 2 : 0;
    closes = verb == VERB_LOOP;
    if (verb == VERB_LINE && s->rounded && is_detail(s, in->verb, *in->next)) {
      in->next++;
      continue;
    }
    const course out = closes ? first : course_from(s, verb, in->next);
    const point change = times(minus(out.heading, s->heading), s->radius);
    // After a curve, a segment that goes on in the same direction needs no join.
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
      continue;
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
#if SHAPE_CPU
    const uint32_t lines = traced ? 0 : stroke_polyline(sink, s, in->verb + 1, in->next);
    in->verb += lines;
    in->next += lines;
#endif
  }
  if (!traced)
    trace_both(sink, s, left_of(s->heading, s->radius));
}

// The verb that ends the run which `verb` is in.
INLINE uint32_t run_ending(GLOBAL const uint8_t *verb) {
  while (*verb <= VERB_CUBIC)
    verb++;
  return *verb;
}

INLINE void stroke_page(line_sink *sink, stroker *s, GLOBAL const raster_command *command,
                        GLOBAL const path_page *page) {
  page_reader in = {page->verbs, page->points};
  for (lane_set lanes = active_lanes(); go_on_together(&lanes, *in.verb != VERB_STOP);) {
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
