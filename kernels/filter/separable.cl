// Blur and morphology along one axis.
//
// In:   planes, beyond whose top and bottom all is transparent.
// Out:  planes of the same width. A blur may keep only every second, fourth... row.
// Work: runs of neighbouring columns, so every load is a whole vector or a coalesced one. The host
//       transposes the planes for the other axis. The area has the planes one below the other.
#include "kernels/filter/patch.h"

INLINE void blur_run(GLOBAL uint32_t *heap, blur_params params, uint32_t plane, int32_t x,
                     int32_t y) {
  const int32_t first = y * params.step + params.first;
  const int32_t begin = i_max(-first, 0);
  const int32_t end = i_min(params.taps, (int32_t)params.from.height - first);
  vfloat sums[RUN];
  FOR_SHORT_RUN(i)
    sums[i] = v_splat(0);
  GLOBAL const uint32_t *in = heap + plane_row(params.from, plane, (uint32_t)(first + begin)) + x;
  GLOBAL const uint32_t *weights = heap + params.weights;
  for (int32_t tap = begin; tap < end; tap++, in += params.from.stride) {
    const vfloat weight = v_splat(bits_float(weights[tap]));
    FOR_SHORT_RUN(i)
      sums[i] = v_fma(V_FLOATS(in + i * VECTOR), weight, sums[i]);
  }
  GLOBAL uint32_t *out = heap + plane_row(params.to, plane, (uint32_t)y) + x;
  FOR_SHORT_RUN(i)
    V_FLOATS(out + i * VECTOR) = sums[i];
}

KERNEL(filter_blur, blur_params, GLOBAL uint32_t *heap) {
  FOR_EACH_TASK(task, params.area.tasks) {
    const op_box box = pixels_of_task(params.area, task);
    const int32_t height = (int32_t)params.to.height;
    for (int32_t x = box.x0; x < box.x1; x += RUN_WIDTH)
      for (int32_t row = box.y0; row < box.y1; row++)
        blur_run(heap, params, (uint32_t)(row / height), x, row % height);
  }
}

// Takes a row of the input into `best`, which holds values times the sign.
INLINE void take_row(GLOBAL const uint32_t *heap, morphology_params params, uint32_t plane,
                     int32_t x, int32_t row, vfloat *best) {
  if (row < 0 || row >= (int32_t)params.from.height) {
    FOR_SHORT_RUN(i)
      best[i] = v_max(best[i], v_splat(0));
    return;
  }
  GLOBAL const uint32_t *in = heap + plane_row(params.from, plane, (uint32_t)row) + x;
  FOR_SHORT_RUN(i)
    best[i] = v_max(best[i], V_FLOATS(in + i * VECTOR) * params.sign);
}

// The method of van Herk, Gil and Werman. The windows of a segment's rows all hold one input row,
// the pivot, so each is a running extreme from there upwards joined with one from there downwards.
INLINE void morph_segment(GLOBAL uint32_t *heap, morphology_params params, uint32_t plane,
                          int32_t x, int32_t top) {
  const int32_t bottom = i_min(top + params.window, (int32_t)params.to.height);
  const int32_t pivot = top + params.first + params.window - 1;
  const int32_t height = (int32_t)params.from.height;
  vfloat best[RUN];
  FOR_SHORT_RUN(i)
    best[i] = v_splat(-1);
  const int32_t shared_end = i_clamp(bottom - 1 + params.first, -1, height);
  for (int32_t row = i_clamp(pivot, -1, height); row >= shared_end; row--)
    take_row(heap, params, plane, x, row, best);
  for (int32_t y = bottom - 1; y >= top; y--) {
    take_row(heap, params, plane, x, y + params.first, best);
    GLOBAL uint32_t *out = heap + plane_row(params.to, plane, (uint32_t)y) + x;
    FOR_SHORT_RUN(i)
      V_FLOATS(out + i * VECTOR) = best[i];
  }
  FOR_SHORT_RUN(i)
    best[i] = v_splat(-1);
  for (int32_t y = top; y < bottom; y++) {
    take_row(heap, params, plane, x, pivot + (y - top), best);
    GLOBAL uint32_t *out = heap + plane_row(params.to, plane, (uint32_t)y) + x;
    FOR_SHORT_RUN(i)
      V_FLOATS(out + i * VECTOR) = v_max(V_FLOATS(out + i * VECTOR), best[i]) * params.sign;
  }
}

KERNEL(filter_morphology, morphology_params, GLOBAL uint32_t *heap) {
  FOR_EACH_TASK(task, params.area.tasks) {
    const op_box box = pixels_of_task(params.area, task);
    const int32_t segments = ((int32_t)params.to.height - 1) / params.window + 1;
    for (int32_t row = box.y0; row < box.y1; row++)
      for (int32_t x = box.x0; x < box.x1; x += RUN_WIDTH)
        morph_segment(heap, params, (uint32_t)(row / segments), x, row % segments * params.window);
  }
}
