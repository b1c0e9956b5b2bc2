// Makes pixels from the samples that a wide blur has kept, by a quadratic B-spline. Unlike straight
// lines between samples it has no creases, which lighting or a steep transfer function would show.
#pragma once

#include "kernels/filter/fetch.h"

// Three samples, from `first` on.
typedef struct spline {
  vint first;
  vfloat weights[3];
} spline;

INLINE spline spline_at(vfloat position, float scale, float origin, uint32_t size) {
  const vfloat at = v_clamp(v_fma(position, v_splat(scale), v_splat(origin)), 1, (float)size - 1);
  const vint middle = vi_min(v_truncate(at), vi_splat((int32_t)size - 2));
  const vfloat past = at - v_from_int(middle);
  const float half_if_smooth = scale < 1 ? 0.5f : 0;
  spline s;
  s.first = middle - 1;
  s.weights[0] = (1.0f - past) * (1.0f - past) * half_if_smooth;
  s.weights[2] = past * past * half_if_smooth;
  s.weights[1] = 1.0f - s.weights[0] - s.weights[2];
  return s;
}

// A vector of samples from column `x` on, at the height that `down` stands for.
INLINE vcolor mix_rows(HEAP, filter_planes planes, int32_t x, spline down) {
  const int32_t y = V_LANE(down.first, 0);
  vcolor sum = color_scale(load_planes(heap, planes, x, y), down.weights[0]);
  sum = color_fma(load_planes(heap, planes, x, y + 1), down.weights[1], sum);
  return color_fma(load_planes(heap, planes, x, y + 2), down.weights[2], sum);
}

INLINE vcolor pick_lanes(vcolor c, vint lanes) {
#if VECTOR == 1
  return c;
#else
  return color_of(
      v_as_float(vi_permute(v_as_int(c.r), lanes)), v_as_float(vi_permute(v_as_int(c.g), lanes)),
      v_as_float(vi_permute(v_as_int(c.b), lanes)), v_as_float(vi_permute(v_as_int(c.a), lanes)));
#endif
}

// A vector of pixels lies over no more samples than it has lanes, so loads and a permutation do
// what would else be gathers. If the samples are far apart, the same holds for a whole run.
INLINE void enlarge_planes(HEAP, op_enlarge op, int32_t x, int32_t y, vcolor *run) {
  const spline down = spline_at(v_splat((float)y), op.scale[1], op.origin[1], op.planes.height);
  const bool far_apart = op.scale[0] * RUN_WIDTH + 3 <= VECTOR;
  vcolor samples = alpha_alone(v_splat(0));
  int32_t first = 0;
  FOR_SHORT_RUN(i) {
    const spline across =
        spline_at(positions_from(x + i * VECTOR), op.scale[0], op.origin[0], op.planes.width);
    if (i == 0 || !far_apart) {
      first = V_LANE(across.first, 0);
      samples = mix_rows(heap, op.planes, first, down);
    }
    const vint lanes = across.first - first;
    vcolor sum = color_scale(pick_lanes(samples, lanes), across.weights[0]);
    UNROLLED
    for (int32_t tap = 1; tap < 3; tap++)
      sum = color_fma(far_apart ? pick_lanes(samples, lanes + tap)
                                : pick_lanes(mix_rows(heap, op.planes, first + tap, down), lanes),
                      across.weights[tap], sum);
    run[i] = op.planes.count == 1 ? alpha_alone(sum.a) : sum;
  }
}

// With the number of planes as a constant, the work on absent ones falls away.
INLINE void enlarge_run(HEAP, op_enlarge op, int32_t x, int32_t y, vcolor *run) {
  if (op.planes.count == 1) {
    op.planes.count = 1;
    enlarge_planes(heap, op, x, y, run);
  } else {
    op.planes.count = 4;
    enlarge_planes(heap, op, x, y, run);
  }
}
