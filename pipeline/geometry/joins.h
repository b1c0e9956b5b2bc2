// The shapes of a stroke's joins and caps, for the host's rare needs: exact bounds, and strokes
// too wide for the raster kernel.
#pragma once

#include "geometry/segment.h"

// The outer edge of a join or cap, as offsets from the path in half widths. It runs from one side
// of the stroke round to another, turning from x towards y.
typedef struct skr_corner {
  skr_point rim[4];
  int count;  // 0 if nothing sticks out
  bool round; // the edge is the arc from rim[0] to rim[1], at most a half turn
} skr_corner;

// Where the path arrives along the unit vector `in` and leaves along `out`.
skr_corner skr_join_corner(const skr_stroke *stroke, skr_point in, skr_point out);

// Where the path ends, pointing along the unit vector `outward`.
skr_corner skr_cap_corner(const skr_stroke *stroke, skr_point outward);

// Takes a stroke apart. Set the first four members, and give it the steps of a walk.
typedef struct skr_stroke_parts {
  const skr_stroke *stroke;
  void (*segment)(void *user, const skr_segment *segment); // may be NULL
  void (*corner)(void *user, skr_point at, const skr_corner *corner);
  void *user;
  skr_point first, last; // the subpath's tangents at its start and so far
  bool begun;
} skr_stroke_parts;

// A sink's function; `user` is the skr_stroke_parts.
void skr_stroke_parts_step(void *user, const skr_segment *step);
