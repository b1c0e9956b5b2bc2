// Arithmetic on points, boxes and transforms, in double.
#pragma once

#include <skrender/base.h>

#include <math.h>

#define SKR_PI 3.14159265358979323846
#define SKR_IDENTITY ((skr_affine)SKR_AFFINE_IDENTITY)
// The box that any union replaces, and the one that any intersection does.
#define SKR_NO_RECT ((skr_rect){INFINITY, INFINITY, -INFINITY, -INFINITY})
#define SKR_ALL_RECT ((skr_rect){-INFINITY, -INFINITY, INFINITY, INFINITY})

// Unlike fmin() and fmax() these are one instruction. Both yield `b` if either is NaN.
static inline double skr_min(double a, double b) {
  return a < b ? a : b;
}

static inline double skr_max(double a, double b) {
  return a > b ? a : b;
}

// NaN becomes `low`.
static inline double skr_clamp(double value, double low, double high) {
  return skr_min(skr_max(value, low), high);
}

static inline skr_affine skr_translation(double x, double y) {
  return (skr_affine){1, 0, 0, 1, x, y};
}

static inline skr_affine skr_scaling(double x, double y) {
  return (skr_affine){x, 0, 0, y, 0, 0};
}

// Exact at multiples of 90 degrees.
skr_affine skr_rotation(double degrees);

// `inner` first, then `outer`.
static inline skr_affine skr_concat(skr_affine outer, skr_affine inner) {
  return (skr_affine){outer.a * inner.a + outer.c * inner.b,
                      outer.b * inner.a + outer.d * inner.b,
                      outer.a * inner.c + outer.c * inner.d,
                      outer.b * inner.c + outer.d * inner.d,
                      outer.a * inner.e + outer.c * inner.f + outer.e,
                      outer.b * inner.e + outer.d * inner.f + outer.f};
}

static inline skr_point skr_map_point(skr_affine m, skr_point p) {
  return (skr_point){m.a * p.x + m.c * p.y + m.e, m.b * p.x + m.d * p.y + m.f};
}

static inline bool skr_same_affine(skr_affine m, skr_affine n) {
  return m.a == n.a && m.b == n.b && m.c == n.c && m.d == n.d && m.e == n.e && m.f == n.f;
}

// Finite, and not singular.
static inline bool skr_affine_usable(skr_affine m) {
  const double determinant = m.a * m.d - m.b * m.c;
  return determinant != 0 && isfinite(determinant + m.e + m.f);
}

// Returns false, and leaves `inverse` alone, if there is none.
bool skr_invert(skr_affine m, skr_affine *inverse);

// The most that `m` stretches any direction.
double skr_largest_scale(skr_affine m);

// Has no area. A box with NaN in it is empty.
static inline bool skr_rect_empty(skr_rect r) {
  return !(r.x0 < r.x1 && r.y0 < r.y1);
}

static inline skr_rect skr_rect_union(skr_rect a, skr_rect b) {
  return (skr_rect){skr_min(a.x0, b.x0), skr_min(a.y0, b.y0), skr_max(a.x1, b.x1),
                    skr_max(a.y1, b.y1)};
}

static inline skr_rect skr_rect_intersect(skr_rect a, skr_rect b) {
  return (skr_rect){skr_max(a.x0, b.x0), skr_max(a.y0, b.y0), skr_min(a.x1, b.x1),
                    skr_min(a.y1, b.y1)};
}

static inline skr_rect skr_rect_grow(skr_rect r, double x, double y) {
  return (skr_rect){r.x0 - x, r.y0 - y, r.x1 + x, r.y1 + y};
}

static inline skr_rect skr_rect_round_out(skr_rect r) {
  return (skr_rect){floor(r.x0), floor(r.y0), ceil(r.x1), ceil(r.y1)};
}

static inline bool skr_rect_contains(skr_rect outer, skr_rect inner) {
  return outer.x0 <= inner.x0 && outer.y0 <= inner.y0 && outer.x1 >= inner.x1 &&
         outer.y1 >= inner.y1;
}

// The box around the image of a finite box. SKR_NO_RECT stays itself.
static inline skr_rect skr_map_rect(skr_affine m, skr_rect r) {
  if (r.x0 > r.x1 || r.y0 > r.y1)
    return SKR_NO_RECT;
  return (skr_rect){skr_min(m.a * r.x0, m.a * r.x1) + skr_min(m.c * r.y0, m.c * r.y1) + m.e,
                    skr_min(m.b * r.x0, m.b * r.x1) + skr_min(m.d * r.y0, m.d * r.y1) + m.f,
                    skr_max(m.a * r.x0, m.a * r.x1) + skr_max(m.c * r.y0, m.c * r.y1) + m.e,
                    skr_max(m.b * r.x0, m.b * r.x1) + skr_max(m.d * r.y0, m.d * r.y1) + m.f};
}
