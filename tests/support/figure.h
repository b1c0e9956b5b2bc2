// Figures: the tests' own description of a path, in double. The oracles read these and never a
// path of the library, so they share no fault with it.
#pragma once

#include "support/test.h"

#include "geometry/vector.h"

#include <skrender/path.h>

// A growable array is a struct of `items` and `count`. All zeros is an empty one; free() its items.
#define PUSH(array, ...)                                                                           \
  ((array)->items = room_for_one((array)->items, (array)->count, sizeof *(array)->items),          \
   (array)->items[(array)->count++] = (__VA_ARGS__))
void *room_for_one(void *items, size_t count, size_t size);

typedef struct figure_step {
  char verb;      // SVG's M, L, Q, C or Z, or K for a conic
  skr_point p[3]; // the end point comes last, as in SVG
  double weight;
} figure_step;

typedef struct figure {
  figure_step *items;
  size_t count;
} figure;

// Reads absolute SVG path data in which every step has its letter. K takes its weight last.
figure figure_parse(const char *data);

// Adds a subpath whose segments are drawn from the letters of `verbs`, with points in `box`.
void figure_add_random(figure *fig, uint64_t *seed, skr_rect box, const char *verbs, int segments,
                       bool closed);

// Adds a closed polygon that does not cross itself, with corners up to `radius` from `centre`.
void figure_add_star(figure *fig, uint64_t *seed, skr_point centre, double radius, int corners);

// The same outline, walked the other way. Every subpath must be closed.
figure figure_reverse(const figure *fig);

skr_path *figure_path(skr_context *context, const figure *fig);

// ---- Polylines

typedef struct vertex {
  skr_point at;
  skr_point in, out; // the unit tangents with which the figure arrives and leaves
  bool last, closed; // it ends a subpath, and that subpath has come back to its first vertex
} vertex;

typedef struct polyline {
  vertex *items;
  size_t count;
} polyline;

// Chords that stray by at most `tolerance`, and span at most two degrees of a curve's turn.
polyline figure_flatten(const figure *fig, skr_affine transform, double tolerance);

double polyline_length(const polyline *line);

// The dashes of `stroke`. A copy, if it has none.
polyline polyline_dash(const polyline *line, const skr_stroke *stroke);
