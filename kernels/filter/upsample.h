// OP_UPSAMPLE: brings the downsampled result of a wide blur back to full resolution.
//
// It interpolates with a quadratic B-spline. Linear interpolation would leave creases at the
// samples, which lighting or a steep transfer function makes visible.
#pragma once

#include "kernels/filter/fetch.h"

// The weights of three neighbouring samples, of which `first` is the lowest index.
typedef struct spline {
  vint first;
  vfloat weights[3];
} spline;

// The weights for the pixels at `position`, on an axis with `size` samples. The position is clamped
// so that all three samples exist. An axis that was not downsampled has a `scale` of 1, gets the
// weights 0, 1, 0, and so stays sharp.
INLINE spline spline_at(vfloat position, float scale, float origin, uint32_t size) {
  const vfloat at = v_clamp(v_fma(position, v_splat(scale), v_splat(origin)), 1, (float)size - 1);
  const vint middle = vi_min(v_truncate(at), vi_splat((int32_t)size - 2));
  const vfloat fraction = at - v_from_int(middle);
  const float half_if_smooth = scale < 1 ? 0.5f : 0;
  spline s;
  s.first = middle - 1;
  s.weights[0] = (1.0f - fraction) * (1.0f - fraction) * half_if_smooth;
  s.weights[2] = fraction * fraction * half_if_smooth;
  s.weights[1] = 1.0f - s.weights[0] - s.weights[2];
  return s;
}

// Interpolates vertically: a vector of samples from column `x` on, mixed from three rows.
INLINE vcolor mix_rows(HEAP, filter_planes planes, int32_t x, spline down) {
  const int32_t y = V_LANE(down.first, 0);
  vcolor sum = color_scale(load_planes(heap, planes, x, y), down.weights[0]);
  sum = color_fma(load_planes(heap, planes, x, y + 1), down.weights[1], sum);
  return color_fma(load_planes(heap, planes, x, y + 2), down.weights[2], sum);
}

// Lane i of the result is lane `lanes[i]` of `c`.
INLINE vcolor pick_lanes(vcolor c, vint lanes) {
#if VECTOR == 1
  return c;
#else
  return color_of(
      v_as_float(vi_permute(v_as_int(c.r), lanes)), v_as_float(vi_permute(v_as_int(c.g), lanes)),
      v_as_float(vi_permute(v_as_int(c.b), lanes)), v_as_float(vi_permute(v_as_int(c.a), lanes)));
#endif
}

// Interpolates horizontally, without gathers. A vector of pixels spans no more samples than it has
// lanes, so for each tap one load brings in all the samples, and a permutation hands each pixel its
// own. At a high enough magnification the three taps of a whole run fit in one vector, which is
// then loaded only once.
INLINE void upsample_planes(HEAP, op_scaled_planes op, int32_t x, int32_t y, vcolor *run) {
  const spline down = spline_at(v_splat((float)y), op.scale[1], op.origin[1], op.planes.height);
  const bool one_load_per_run = op.scale[0] * RUN_WIDTH + 3 <= VECTOR;
  vcolor samples = black_with_alpha(v_splat(0));
  int32_t first = 0;
  FOR_SHORT_RUN(i) {
    const spline across =
        spline_at(positions_from(x + i * VECTOR), op.scale[0], op.origin[0], op.planes.width);
    if (i == 0 || !one_load_per_run) {
      first = V_LANE(across.first, 0);
      samples = mix_rows(heap, op.planes, first, down);
    }
    const vint lanes = across.first - first;
    vcolor sum = color_scale(pick_lanes(samples, lanes), across.weights[0]);
    UNROLLED
    for (int32_t tap = 1; tap < 3; tap++)
      sum = color_fma(one_load_per_run
                          ? pick_lanes(samples, lanes + tap)
                          : pick_lanes(mix_rows(heap, op.planes, first + tap, down), lanes),
                      across.weights[tap], sum);
    run[i] = op.planes.count == 1 ? black_with_alpha(sum.a) : sum;
  }
}

// Each branch makes the number of planes a constant, so that the compiler drops the work on absent
// planes.
INLINE void upsample_run(HEAP, op_scaled_planes op, int32_t x, int32_t y, vcolor *run) {
  if (op.planes.count == 1) {
    op.planes.count = 1;
    upsample_planes(heap, op, x, y, run);
  } else {
    op.planes.count = 4;
    upsample_planes(heap, op, x, y, run);
  }
}
