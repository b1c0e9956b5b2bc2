// The area below a long line, for a vector of columns at once. The CPU shape goes down the rows
// that the line crosses, and asks how much of each column's slice it has passed.
#pragma once

#include "kernels/render/area.h"

// The parts of an edge within some columns of pixels. Heights are in pixels.
typedef struct slices {
  vfloat weight; // the area that each adds to a pixel that lies wholly below it
  vfloat top, height, inverse_height;
  vfloat left_y, right_y;          // of its ends
  vuint left_corner, right_corner; // what it adds below an end that is on the column's side
} slices;

INLINE slices slice_edge(edge e, float slope, vint left, sum_format f) {
  const vint right = left + PIXEL_UNITS;
  const vint from = vi_clamp(left, e.x0, e.x1) - e.x0, to = vi_clamp(right, e.x0, e.x1) - e.x0;
  const vfloat width = v_from_int(to - from);
  const float y0 = (float)e.y0 * (1.0f / PIXEL_UNITS);
  const uint32_t corner = (uint32_t)e.sign * f.corner;
  slices s;
  s.weight = width * (float)(e.sign * f.y_units);
  s.left_y = v_from_int(from) * slope + y0;
  s.right_y = v_from_int(to) * slope + y0;
  s.top = v_min(s.left_y, s.right_y);
  s.height = v_max(width * f_abs(slope), v_splat(1e-6f));
  s.inverse_height = 1.0f / s.height;
  s.left_corner = when((left >= e.x0) & (to > from), corner << CORNER_BITS);
  s.right_corner = when((right <= e.x1) & (to > from), corner);
  return s;
}

// The mean distance from a slice down to the level `y`, where that is below it. The difference
// between a pixel's bottom and top is the part of the pixel that lies below the slice.
INLINE vfloat depth_below(slices s, float y) {
  const vfloat down = y - s.top, passed = v_clamp(down * s.inverse_height, 0, 1);
  return passed * v_fma(passed * s.height, v_splat(-0.5f), down);
}

// What the slices add to the corners at the level `y`.
INLINE vuint corners_below(slices s, float y) {
  return (vuint)vi_select(s.left_y < y, (vint)s.left_corner, vi_splat(0)) +
         (vuint)vi_select(s.right_y < y, (vint)s.right_corner, vi_splat(0));
}

// What the slices add to a pixel that lies wholly below them.
INLINE vuint sum_below(slices s) {
  return (vuint)v_round(s.weight) + s.left_corner + s.right_corner;
}
