// The vertical pass of feGaussianBlur and feMorphology. For the horizontal pass, the host
// transposes the planes and runs the same kernels.
//
// In:   float planes, which count as transparent above their top and below their bottom.
// Out:  planes of the same width. A blur may keep only every second, fourth... row.
// Work: a patch per task on a CPU, a pixel on a GPU. Neighbouring columns go together, so each load
//       is a whole vector or is coalesced. The rows of the area count through all planes in turn.
//       It cannot overflow.
#include "kernels/filter/patch.h"

// Computes one run of row `y`. Taps outside the input would add 0, and are skipped.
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

// Raises the running maximum `best` by one row of the input. Values are multiplied by the sign, so
// that the same code finds minima.
INLINE void accumulate_row(GLOBAL const uint32_t *heap, morphology_params params, uint32_t plane,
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

// Computes up to `window` rows from `top` on, with about two loads each whatever the radius is, by
// the method of van Herk, Gil and Werman.
//
// The windows of these rows all contain one row of the input, the pivot. The first sweep goes up
// from the pivot, and stores each row's maximum over the upper part of its window. The second goes
// down from the pivot, and adds the lower part.
INLINE void morphology_segment(GLOBAL uint32_t *heap, morphology_params params, uint32_t plane,
                               int32_t x, int32_t top) {
  const int32_t bottom = i_min(top + params.window, (int32_t)params.to.height);
  const int32_t pivot = top + params.first + params.window - 1;
  const int32_t height = (int32_t)params.from.height;
  vfloat best[RUN]; // starts at -1, the least that a value times the sign can be
  FOR_SHORT_RUN(i)
    best[i] = v_splat(-1);
  // The rows that all of the windows share. One transparent row stands for all beyond an edge.
  const int32_t shared_end = i_clamp(bottom - 1 + params.first, -1, height);
  for (int32_t row = i_clamp(pivot, -1, height); row >= shared_end; row--)
    accumulate_row(heap, params, plane, x, row, best);
  for (int32_t y = bottom - 1; y >= top; y--) {
    accumulate_row(heap, params, plane, x, y + params.first, best);
    GLOBAL uint32_t *out = heap + plane_row(params.to, plane, (uint32_t)y) + x;
    FOR_SHORT_RUN(i)
      V_FLOATS(out + i * VECTOR) = best[i];
  }
  FOR_SHORT_RUN(i)
    best[i] = v_splat(-1);
  for (int32_t y = top; y < bottom; y++) {
    accumulate_row(heap, params, plane, x, pivot + (y - top), best);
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
        morphology_segment(heap, params, (uint32_t)(row / segments), x,
                           row % segments * params.window);
  }
}
