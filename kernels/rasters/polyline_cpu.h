// Strokes a row of lines with a join in each lane, in the CPU shape.
//
// This is trace_join() of stroker.h with masks in place of branches, and it yields the same lines.
// On a jagged path, such as a coast, the processor would mispredict most of those branches. A
// raster's lines may come in any order, so each kind of line is added for all lanes at once.
#pragma once

#include "kernels/rasters/stroker.h"

INLINE vpoint v_step(vpoint from, vpoint direction, vfloat distance) {
  return vpoint_of(from.x + direction.x * distance, from.y + direction.y * distance);
}

INLINE vpoint v_normal(vpoint heading) {
  return vpoint_of(heading.y, -heading.x);
}

INLINE vfloat v_dot(vpoint a, vpoint b) {
  return a.x * b.x + a.y * b.y;
}

INLINE vfloat v_cross(vpoint a, vpoint b) {
  return a.x * b.y - a.y * b.x;
}

INLINE vpoint v_choose(vint mask, vpoint yes, vpoint no) {
  return vpoint_of(v_select(mask, yes.x, no.x), v_select(mask, yes.y, no.y));
}

// Each lane gets the value of the one before it, and the first gets `first`.
INLINE vfloat v_previous(float first, vfloat values) {
  return v_select(V_LANES == 0, v_splat(first),
                  v_as_float(vi_permute(v_as_int(values), V_LANES - 1)));
}

INLINE vpoint v_previous_point(point first, vpoint p) {
  return vpoint_of(v_previous(first.x, p.x), v_previous(first.y, p.y));
}

// As trace(). `side` is 1 for the left and -1 for the right.
INLINE void trace_lanes(line_sink *sink, uint32_t lanes, vfloat side, vpoint from, vpoint to) {
  sink_lanes(sink, lanes, v_choose(side > 0, from, to), v_choose(side > 0, to, from));
}

// The joins of a vector of segments, each at the start of its segment.
typedef struct joins {
  vpoint at, in, out; // where each is, and the headings before and after it
  vfloat side;        // the outer one
} joins;

// Bevels or arcs, from `entry` to `exit` on the outer sides.
INLINE void trace_outer_corners(line_sink *sink, const stroker *s, uint32_t lanes, joins j,
                                vpoint entry, vpoint exit) {
  const vpoint to = vpoint_of(j.out.y * j.side, -j.out.x * j.side);
  const vfloat sine = j.side * s->arc_turn.y;
  vpoint from = vpoint_of(j.in.y * j.side, -j.in.x * j.side);
  for (vint turning = (vi_splat((int32_t)lanes) >> V_LANES & 1) != 0; s->join == JOIN_ROUND;) {
    turning &= (v_dot(from, to) < 0) | (v_cross(from, to) * j.side > s->arc_turn.y);
    if (!v_any(turning))
      break;
    from =
        vpoint_of(from.x * s->arc_turn.x - from.y * sine, from.x * sine + from.y * s->arc_turn.x);
    const vfloat to_unit = 1.5f - 0.5f * v_dot(from, from);
    from = vpoint_of(from.x * to_unit, from.y * to_unit);
    const vpoint corner = v_step(j.at, from, v_splat(s->arc_radius));
    trace_lanes(sink, v_bits(turning), j.side, entry, corner);
    entry = v_choose(turning, corner, entry);
  }
  trace_lanes(sink, lanes, j.side, entry, exit);
}

// A join that cuts its inner side leaves less room for the next. So each lane is tested for both
// cases, and the answers are chained from bit to bit.
INLINE vint find_cuts(const stroker *s, vint possible, vfloat overlap, vfloat length) {
  const uint32_t after_cut = v_bits(possible & (overlap <= v_previous(s->room, length - overlap)));
  const uint32_t otherwise = v_bits(possible & (overlap <= v_previous(s->room, length)));
  uint32_t cuts = after_cut;
  UNROLLED
  for (uint32_t lane = 1; lane < VECTOR; lane++)
    cuts |= otherwise & ~(cuts << 1) & 1U << lane;
  return (vi_splat((int32_t)cuts) >> V_LANES & 1) != 0;
}

// Joins the first `count` lines, which lead to the points of `end`, to what has been traced.
INLINE void trace_joins(line_sink *sink, stroker *s, vpoint end, uint32_t count) {
  const vpoint at = v_previous_point(s->at, end);
  const vpoint way = vpoint_of(end.x - at.x, end.y - at.y);
  const vfloat length = v_sqrt(v_dot(way, way)), to_unit = 1.0f / length;
  joins j = {.at = at,
             .out = v_choose(length < MIN_LENGTH, vpoint_of(v_splat(1), v_splat(0)),
                             vpoint_of(way.x * to_unit, way.y * to_unit))};
  j.in = v_previous_point(s->heading, j.out);
  const vfloat sum = 1.0f + v_dot(j.in, j.out), sine = v_cross(j.in, j.out);
  const vfloat inverse = 1.0f / v_max(sum, v_splat(1e-6f));
  const vfloat overlap = s->radius * v_abs(sine) * v_max(inverse, v_splat(1));
  const vint cuts = find_cuts(s, (sum > 1e-3f) & (overlap <= length), overlap, length);
  const vint mitred = sum >= s->miter_from, outer_is_left = sine > 0;
  j.side = v_select(outer_is_left, v_splat(1), v_splat(-1));

  // Where each side enters and leaves each join.
  const vpoint miter = v_normal(vpoint_of(j.in.x + j.out.x, j.in.y + j.out.y));
  const vfloat outwards = j.side * s->radius;
  const vpoint outer_tip = v_step(at, miter, outwards * inverse);
  const vpoint inner_tip = v_step(at, miter, -outwards * inverse);
  const vpoint outer_entry = v_choose(mitred, outer_tip, v_step(at, v_normal(j.in), outwards));
  const vpoint outer_exit = v_choose(mitred, outer_tip, v_step(at, v_normal(j.out), outwards));
  const vpoint inner_entry = v_choose(cuts, inner_tip, v_step(at, v_normal(j.in), -outwards));
  const vpoint inner_exit = v_choose(cuts, inner_tip, v_step(at, v_normal(j.out), -outwards));
  const vpoint left_exit = v_choose(outer_is_left, outer_exit, inner_exit);
  const vpoint right_exit = v_choose(outer_is_left, inner_exit, outer_exit);

  const uint32_t all = (1U << count) - 1, last = count - 1;
  sink_lanes(sink, all, v_previous_point(s->left, left_exit),
             v_choose(outer_is_left, outer_entry, inner_entry));
  sink_lanes(sink, all, v_choose(outer_is_left, inner_entry, outer_entry),
             v_previous_point(s->right, right_exit));
  if (all & ~v_bits(mitred))
    trace_outer_corners(sink, s, all & ~v_bits(mitred), j, outer_entry, outer_exit);
  if (all & ~v_bits(cuts)) {
    trace_lanes(sink, all & ~v_bits(cuts), -j.side, inner_entry, at);
    trace_lanes(sink, all & ~v_bits(cuts), -j.side, at, inner_exit);
  }
  s->left = point_of(left_exit.x[last], left_exit.y[last]);
  s->right = point_of(right_exit.x[last], right_exit.y[last]);
  s->at = point_of(end.x[last], end.y[last]);
  s->heading = point_of(j.out.x[last], j.out.y[last]);
  s->room = v_select(cuts, length - overlap, length)[last];
}

// The ends of a row of lines.
typedef struct polyline {
  float x[PAGE_POINTS + VECTOR], y[PAGE_POINTS + VECTOR];
  uint32_t count;
} polyline;

// Returns a bit for each point that is nearer than `least` to the one before it.
INLINE uint32_t load_polyline(polyline *line, point start, GLOBAL const point *points,
                              float least) {
  uint32_t near = 0;
  for (uint32_t i = 0; i < line->count; i += VECTOR) {
    const vpoint end = load_points(points + i, u_min(line->count - i, VECTOR));
    const vpoint at = v_previous_point(i ? points[i - 1] : start, end);
    const vpoint way = vpoint_of(end.x - at.x, end.y - at.y);
    *(vfloat *)(line->x + i) = end.x;
    *(vfloat *)(line->y + i) = end.y;
    near |= v_bits(v_dot(way, way) < least * least) << i;
  }
  return near;
}

// Leaves out points from `first` on, as is_detail() in stroke.h does. `kept` is the one before
// that.
INLINE void drop_details(polyline *line, uint32_t first, point kept, GLOBAL const point *points,
                         float least) {
  const uint32_t end = line->count;
  vpoint last = vpoint_of(v_splat(kept.x), v_splat(kept.y)); // in vectors, to choose with no branch
  uint32_t count = first;
  for (uint32_t i = first; i < end; i++) {
    const vpoint p = vpoint_of(v_splat(points[i].x), v_splat(points[i].y));
    const vpoint way = vpoint_of(p.x - last.x, p.y - last.y);
    const vint near = v_dot(way, way) < least * least;
    line->x[count] = points[i].x;
    line->y[count] = points[i].y;
    count += !near[0] | (i + 2 >= end);
    last = v_choose(near, last, p);
  }
  line->count = count;
}

// Strokes the lines that begin at `verb`, if there are enough of them, and returns their number.
// The stroker has just been along a line.
INLINE uint32_t stroke_polyline(line_sink *sink, stroker *s, GLOBAL const uint8_t *verb,
                                GLOBAL const point *points) {
  const uint32_t lines = count_lines(verb);
  if (lines < MIN_POLYLINE || s->join == JOIN_MITER_CLIP)
    return 0;
  polyline line;
  line.count = lines;
  const float least = s->rounded ? DETAIL_TOLERANCE * s->pixel : 0;
  const uint32_t details = load_polyline(&line, s->at, points, least) & ((1U << (lines - 2)) - 1);
  if (details)
    drop_details(&line, lowest_bit(details), details & 1 ? s->at : points[lowest_bit(details) - 1],
                 points, least);
  for (uint32_t i = 0; i < line.count; i += VECTOR)
    trace_joins(sink, s, vpoint_of(*(vfloat *)(line.x + i), *(vfloat *)(line.y + i)),
                u_min(line.count - i, VECTOR));
  return lines;
}
