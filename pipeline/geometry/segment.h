// One line or curve in double, and the walk that reads a path as a sequence of them.
#pragma once

#include "geometry/path.h"
#include "geometry/vector.h"
#include "kernels/formats/path.h"

typedef struct skr_segment {
  int verb;
  int last; // the index of the end point: 1 for a line, 3 for a cubic
  skr_point p[4];
  double weight; // of a conic; otherwise 1
} skr_segment;

static inline bool skr_is_segment(int verb) {
  return verb >= VERB_LINE && verb <= VERB_CUBIC;
}

// The points that a segment takes in a page. A conic's weight counts as one.
static inline unsigned skr_verb_points(int verb) {
  return (unsigned)SKR_MIN(verb, 3);
}

static inline skr_segment skr_line(skr_point from, skr_point to) {
  return (skr_segment){.verb = VERB_LINE, .last = 1, .p = {from, to}, .weight = 1};
}

// A walk may be copied, to look ahead.
typedef struct skr_walk {
  const skr_path *path;
  const uint8_t *verb;
  size_t page, point;
  skr_point start, at;
} skr_walk;

skr_walk skr_walk_path(const skr_path *path);

// Returns false after the last step. Each subpath is BEGIN, its segments, and one of END, LOOP and
// DOT. In those four p[0] is the current point; p[1] is a dot's direction, or else the start.
bool skr_walk_next(skr_walk *walk, skr_segment *step);

// Also maps the steps of a walk that are not segments.
skr_segment skr_segment_map(const skr_segment *segment, skr_affine transform);

skr_point skr_segment_point(const skr_segment *segment, double t);

// A unit vector, also where the velocity is zero.
skr_point skr_segment_tangent(const skr_segment *segment, double t);

// The same curve between two parameters.
skr_segment skr_segment_part(const skr_segment *segment, double from, double to);

// The box around the control points.
skr_rect skr_segment_hull(const skr_segment *segment);

// Finds the parameters between 0 and 1 at which the curve runs at right angles to `axis`.
int skr_segment_extremes(const skr_segment *segment, skr_point axis, double t[2]);

// The derivative of any segment, as a quadratic Bezier curve. A conic's also has a denominator.
typedef struct skr_hodograph {
  skr_point p[3];
  double bulge; // the velocity is this curve over (1 + bulge t (1 - t)) squared
} skr_hodograph;

skr_hodograph skr_segment_hodograph(const skr_segment *segment);
