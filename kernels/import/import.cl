// Import: brings an image into the image heap, premultiplied and perhaps reduced.
//
// In:   straight RGBA pixels.
// Out:  pixels that are each the mean of the area of the source under them.
// Work: a row per task on a CPU, a pixel per lane on a GPU.
#include "kernels/formats/styling.h"
#include "kernels/render/color.h"

// Positions along an axis count in 1 / `to` of a source pixel, which makes all overlaps whole.
INLINE vfloat overlap(vuint start, uint32_t from, vuint pixel, uint32_t to) {
  const vint before = (vint)(start - pixel * to);
  return v_from_int(vi_clamp(before + (int32_t)from, 0, (int32_t)to) -
                    vi_clamp(before, 0, (int32_t)to));
}

INLINE vcolor mean_under(import_params params, GLOBAL const uint32_t *source, uint32_t x,
                         uint32_t y) {
  const uint32_t width = params.target.width, height = params.target.height;
  const vuint left =
      (vuint)vi_min(V_LANES + (int32_t)x, vi_splat((int32_t)width - 1)) * params.width;
  const vuint top = (vuint)vi_splat((int32_t)(y * params.height));
  const uint32_t columns = width == params.width ? 1 : params.width / width + 2;
  const vuint first = left / width;
  vcolor sum = color_splat(0, 0, 0, 0);
  for (uint32_t row = y * params.height / height; row * height < (y + 1) * params.height; row++) {
    const vfloat down = overlap(top, params.height, (vuint)vi_splat((int32_t)row), height);
    vcolor row_sum = color_splat(0, 0, 0, 0); // one float cannot add up millions of pixels
    for (uint32_t i = 0; i < columns; i++) {
      const vint column = vi_min((vint)(first + i), vi_splat((int32_t)params.width - 1));
      const vcolor pixel = unpack_rgba8(vi_gather(source + row * params.stride, column));
      row_sum = color_fma(color_premultiply(pixel), overlap(left, params.width, first + i, width),
                          row_sum);
    }
    sum = color_fma(row_sum, down, sum);
  }
  return color_scale(sum, v_splat(1 / ((float)params.width * (float)params.height)));
}

KERNEL(image_import, import_params, GLOBAL uint32_t *heap, GLOBAL const uint32_t *source) {
  const uint32_t width = params.target.width, run = SHAPE_CPU ? width : 1;
  FOR_EACH_TASK(task, width / run * params.target.height) {
    const uint32_t y = task * run / width, first = task * run % width;
    for (uint32_t x = first; x < first + run; x += VECTOR)
      store_pixels(heap, params.target, x, y, mean_under(params, source, x, y));
  }
}
