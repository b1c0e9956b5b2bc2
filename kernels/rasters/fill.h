// Flattens a page of a filled path.
//
// Each shape of the kernel defines, before this file, a `line_sink` and ways to add to it:
//   sink_line(sink, from, to)
//   sink_chain(sink, from, x, y, count)   lines through the first `count` lanes, at least one
//   sink_begin_curve(sink, steps)         yields the steps of a curve that this work-item makes
//   sink_end_curve(sink)
// The sink's `partial` is set when what it gets depends on the command's box.
#pragma once

#include "kernels/rasters/curve.h"

#define FILL_TOLERANCE 0.1f // how far the lines may stray from a curve, in pixels

// Equal steps of the parameter, a vector of them at once. A long curve that is out of view gets
// one.
INLINE void fill_curve(line_sink *sink, GLOBAL const raster_command *command, curve c) {
  uint32_t steps = curve_steps(c, FILL_TOLERANCE);
  if (RARELY(steps > 16) && curve_is_hidden(command, c, 0)) {
    sink->partial = true;
    steps = 1;
  }
  if (steps == 1) {
    sink_line(sink, c.start, c.end);
    return;
  }
  const step_range own = sink_begin_curve(sink, steps);
  point at = c.start;
  if (own.first > 1) {
    const curve_points before = curve_at(c, own.first - 1, steps);
    at = point_of(V_LANE(before.x, 0), V_LANE(before.y, 0));
  }
  for (uint32_t first = own.first; first < own.end; first += VECTOR) {
    const curve_points p = curve_at(c, first, steps);
    const vint ended = V_LANES + (int32_t)first >= (int32_t)steps;
    const vfloat x = v_select(ended, v_splat(c.end.x), p.x);
    const vfloat y = v_select(ended, v_splat(c.end.y), p.y);
    sink_chain(sink, at, x, y, u_min(own.end - first, VECTOR));
    at = point_of(V_LANE(x, VECTOR - 1), V_LANE(y, VECTOR - 1));
  }
  sink_end_curve(sink);
}

INLINE void fill_page(line_sink *sink, GLOBAL const raster_command *command,
                      GLOBAL const path_page *page) {
  GLOBAL const point *next = page->points;
  GLOBAL const uint8_t *verb = page->verbs;
  for (lane_set lanes = active_lanes(); go_on_together(&lanes, *verb != VERB_STOP); verb++) {
#if SHAPE_CPU
    const uint32_t lines = count_lines(verb);
    for (uint32_t i = 0; lines >= MIN_POLYLINE && i < lines; i += VECTOR) {
      const uint32_t count = u_min(lines - i, VECTOR);
      const vpoint ends = load_points(next, count);
      sink_chain(sink, next[-1], ends.x, ends.y, count);
      next += count;
      verb += count;
    }
#endif
    if (*verb == VERB_LINE || *verb == VERB_END) {
      sink_line(sink, next[-1], next[0]);
      next++;
    } else if (*verb <= VERB_CUBIC) {
      fill_curve(sink, command, curve_of(command, *verb, next[-1], next));
      next += verb_points(*verb);
    } else {
      next += *verb == VERB_RESUME ? 2 : *verb == VERB_BEGIN || *verb == VERB_DOT;
    }
  }
}
