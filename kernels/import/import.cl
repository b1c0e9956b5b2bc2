// Import: resamples a decoded image into the image heap with a box filter, and premultiplies it.
//
// In:   straight RGBA pixels of one level of the image: its full size, or that halved some times.
// Out:  premultiplied pixels, each the mean of the area of the source that it covers.
// Work: a row per task on a CPU, a pixel per lane on a GPU. It cannot overflow.
#include "kernels/formats/import.h"
#include "kernels/render/sample.h"

// On one axis, the interval of the source that each lane's target pixel covers.
typedef struct source_span {
  vfloat low, high;
  vfloat weight; // of a source pixel that lies wholly inside the interval
} source_span;

// A target pixel that straddles the image's edge averages only the part that is inside, because the
// coverage of the image's rectangle already fades it. A pixel beyond the edge repeats the edge.
// With `nearest`, the span is the one source pixel under the centre.
INLINE source_span span_under(import_axis axis, vint pixel, uint32_t nearest) {
  const vfloat index = v_from_int(pixel + axis.grid_first);
  vfloat low = index * axis.step + axis.origin, high = (index + 1.0f) * axis.step + axis.origin;
  if (nearest) {
    low = v_floor((index + 0.5f) * axis.step + axis.origin);
    high = low + 1.0f;
  }
  const float edge = f_min(1, axis.high - axis.low);
  low = v_clamp(low, axis.low, axis.high - edge);
  high = v_clamp(high, axis.low + edge, axis.high);
  const source_span span = {v_clamp(low, 0, axis.stored), v_clamp(high, 0, axis.stored),
                            1.0f / (high - low)};
  return span;
}

// From a pixel of the level to its index in the part of the level that the kernel was given.
INLINE vint source_index(import_axis axis, vfloat pixel) {
  return vi_clamp(v_truncate(pixel) - axis.source_first, 0, axis.source_count - 1);
}

// Weights each source pixel by its overlap with the span. The loops run until the longest lane is
// done, and the other lanes add an overlap of 0. Pixels are premultiplied before they are summed,
// so that the colour of transparent ones does not bleed.
INLINE vcolor mean_under(import_params params, GLOBAL const uint32_t *source, uint32_t x,
                         uint32_t y) {
  const source_span across = span_under(params.x, V_LANES + (int32_t)x, params.nearest);
  const source_span down = span_under(params.y, vi_splat((int32_t)y), params.nearest);
  vcolor sum = color_splat(0, 0, 0, 0);
  for (vfloat row = v_floor(down.low); v_any(row < down.high); row += 1.0f) {
    const vint row_index = source_index(params.y, row);
    GLOBAL const uint32_t *pixels = source + (size_t)V_LANE(row_index, 0) * params.stride;
    const vfloat row_weight = pixel_overlap(row, down.low, down.high);
    for (vfloat column = v_floor(across.low); v_any(column < across.high); column += 1.0f) {
      const vcolor pixel = unpack_rgba8(vi_gather(pixels, source_index(params.x, column)));
      sum = color_fma(color_premultiply(pixel),
                      row_weight * pixel_overlap(column, across.low, across.high), sum);
    }
  }
  return color_scale(sum, across.weight * down.weight);
}

KERNEL(image_import, import_params, GLOBAL uint32_t *heap, GLOBAL const uint32_t *source) {
  const uint32_t width = params.target.width, task_width = SHAPE_CPU ? width : 1;
  FOR_EACH_TASK(task, width / task_width * params.target.height) {
    const uint32_t y = task * task_width / width, first = task * task_width % width;
    for (uint32_t x = first; x < first + task_width; x += VECTOR)
      store_pixels(heap, params.target, x, y, mean_under(params, source, x, y));
  }
}
