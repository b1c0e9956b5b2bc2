// Points as vectors.
#pragma once

#include "base/affine.h"

static inline skr_point skr_add(skr_point a, skr_point b) {
  return (skr_point){a.x + b.x, a.y + b.y};
}

static inline skr_point skr_subtract(skr_point a, skr_point b) {
  return (skr_point){a.x - b.x, a.y - b.y};
}

static inline skr_point skr_times(skr_point v, double factor) {
  return (skr_point){v.x * factor, v.y * factor};
}

// `from` plus `factor` times `v`.
static inline skr_point skr_step(skr_point from, skr_point v, double factor) {
  return (skr_point){from.x + v.x * factor, from.y + v.y * factor};
}

// Exact at both ends, and in a coordinate that `a` and `b` share.
static inline skr_point skr_mix(skr_point a, skr_point b, double t) {
  const skr_point span = skr_subtract(b, a);
  return t <= 0.5 ? skr_step(a, span, t) : skr_step(b, span, t - 1);
}

static inline double skr_dot(skr_point a, skr_point b) {
  return a.x * b.x + a.y * b.y;
}

static inline double skr_cross(skr_point a, skr_point b) {
  return a.x * b.y - a.y * b.x;
}

static inline bool skr_same_point(skr_point a, skr_point b) {
  return a.x == b.x && a.y == b.y;
}

// A quarter turn from x towards y.
static inline skr_point skr_perpendicular(skr_point v) {
  return (skr_point){-v.y, v.x};
}

// Turns `v` by the angle of the unit vector `turn`.
static inline skr_point skr_turn(skr_point v, skr_point turn) {
  return (skr_point){v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x};
}

// hypot() is slow, and needed only where the square would overflow or vanish.
static inline double skr_norm(skr_point v) {
  const double square = skr_dot(v, v);
  return square > 1e-290 && square < 1e290 ? sqrt(square) : hypot(v.x, v.y);
}

// (1, 0) for a vector with no length.
static inline skr_point skr_unit(skr_point v) {
  const double norm = skr_norm(v);
  return norm > 0 ? (skr_point){v.x / norm, v.y / norm} : (skr_point){1, 0};
}

static inline skr_point skr_map_vector(skr_affine m, skr_point v) {
  return (skr_point){m.a * v.x + m.c * v.y, m.b * v.x + m.d * v.y};
}

static inline skr_rect skr_rect_include(skr_rect r, skr_point p) {
  return (skr_rect){skr_min(r.x0, p.x), skr_min(r.y0, p.y), skr_max(r.x1, p.x), skr_max(r.y1, p.y)};
}
