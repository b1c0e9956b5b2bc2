// Samples an image at any points. Pixel (0, 0) covers the square from (0, 0) to (1, 1).
#pragma once

#include "kernels/render/color.h"

// What lies beyond the ends of a gradient or the edges of an image: skr_spread, or nothing.
enum { SPREAD_PAD, SPREAD_REPEAT, SPREAD_REFLECT, SPREAD_NONE };

// Brings a whole coordinate into an image of `size` pixels. With SPREAD_NONE, outside is -1.
INLINE vint spread_pixel(vfloat at, uint32_t size, uint32_t spread) {
  const float length = (float)size;
  if (spread == SPREAD_REPEAT) {
    at -= v_floor((at + 0.5f) * (1 / length)) * length;
  } else if (spread == SPREAD_REFLECT) {
    at -= v_floor((at + 0.5f) * (0.5f / length)) * (2 * length);
    at = v_min(at, 2 * length - 1 - at);
  }
  const vfloat inside = v_clamp(at, 0, length - 1);
  return spread == SPREAD_NONE ? vi_select(at == inside, v_truncate(inside), vi_splat(-1))
                               : v_truncate(inside);
}

// The words at `at`, whose lanes lie `x` words into their rows. Unless an image is turned or
// reduced, the lanes want neighbouring pixels, and where it repeats, some from the row's start. Two
// loads then do instead of one for each lane.
INLINE vint gather_neighbours(GLOBAL const uint32_t *words, vint at, vint x) {
#if VECTOR == 8
  const int32_t first = at[0], row_start = at[VECTOR - 1] - x[VECTOR - 1];
  const vint follows = ((at - first) & -VECTOR) == 0, wraps = ((at - row_start) & -VECTOR) == 0;
  if (v_all(follows | wraps))
    return vi_select(follows, vi_permute(V_INTS(words + first), at - first),
                     vi_permute(V_INTS(words + row_start), at - row_start));
#endif
  (void)x;
  return vi_gather(words, at);
}

// The pixels at coordinates from spread_pixel().
INLINE vcolor gather_pixels(GLOBAL const uint32_t *heap, device_image image, vint x, vint y) {
  const vint keep = ~((x | y) >> 31);
  const vint at = (y * (int32_t)image.stride + x * (int32_t)pixel_words(image.format)) & keep;
  GLOBAL const uint32_t *words = heap + image.offset;
  if (image.format != PIXELS_RGBA16)
    return unpack_rgba8(gather_neighbours(words, at, x & keep) & keep);
  return unpack_rgba16(vi_gather(words, at) & keep, vi_gather(words + 1, at) & keep);
}

INLINE vcolor sample_nearest(GLOBAL const uint32_t *heap, device_image image, vfloat x, vfloat y,
                             uint32_t spread) {
  return gather_pixels(heap, image, spread_pixel(v_floor(x), image.width, spread),
                       spread_pixel(v_floor(y), image.height, spread));
}

INLINE vcolor sample_bilinear(GLOBAL const uint32_t *heap, device_image image, vfloat x, vfloat y,
                              uint32_t spread) {
  const vfloat left = v_floor(x - 0.5f), top = v_floor(y - 0.5f);
  const vfloat across = v_clamp(x - 0.5f - left, 0, 1), down = v_clamp(y - 0.5f - top, 0, 1);
  const vint x0 = spread_pixel(left, image.width, spread);
  const vint x1 = spread_pixel(left + 1.0f, image.width, spread);
  const vint y0 = spread_pixel(top, image.height, spread);
  const vint y1 = spread_pixel(top + 1.0f, image.height, spread);
  return color_mix(
      color_mix(gather_pixels(heap, image, x0, y0), gather_pixels(heap, image, x1, y0), across),
      color_mix(gather_pixels(heap, image, x0, y1), gather_pixels(heap, image, x1, y1), across),
      down);
}

// How much of the pixel that begins at `pixel` lies between `low` and `high`.
INLINE vfloat pixel_overlap(vfloat pixel, vfloat low, vfloat high) {
  return v_max(v_min(pixel + 1.0f, high) - v_max(pixel, low), v_splat(0));
}

// The mean of an upright box around each point. Its sides are a pixel or more, and at just that it
// is bilinear sampling. A padded image's box ends at the image's edge, so that the edge's pixels
// weigh no more than the others.
INLINE vcolor sample_area(GLOBAL const uint32_t *heap, device_image image, vfloat x, vfloat y,
                          float width, float height, uint32_t spread) {
  // Much beyond this, a float cannot count half pixels.
  const float far = 0x1p22f;
  const bool pads = spread == SPREAD_PAD;
  const float start = pads ? 0 : -far;
  const float x_end = pads ? (float)image.width : far, y_end = pads ? (float)image.height : far;
  const vfloat left = v_clamp(x - 0.5f * width, start, x_end - 1);
  const vfloat right = v_clamp(v_max(x + 0.5f * width, left + 0.5f), start + 1, x_end);
  const vfloat top = v_clamp(y - 0.5f * height, start, y_end - 1);
  const vfloat bottom = v_clamp(v_max(y + 0.5f * height, top + 0.5f), start + 1, y_end);
  vcolor sum = color_splat(0, 0, 0, 0);
  for (vfloat row = v_floor(top); v_any(row < bottom); row += 1.0f) {
    const vint source_y = spread_pixel(row, image.height, spread);
    const vfloat row_weight = pixel_overlap(row, top, bottom);
    for (vfloat column = v_floor(left); v_any(column < right); column += 1.0f)
      sum =
          color_fma(gather_pixels(heap, image, spread_pixel(column, image.width, spread), source_y),
                    row_weight * pixel_overlap(column, left, right), sum);
  }
  return color_scale(sum, 1.0f / ((right - left) * (bottom - top)));
}

// Mitchell and Netravali's filter, with B = C = 1/3.
INLINE vfloat cubic_weight(vfloat distance) {
  const vfloat d = v_clamp(v_abs(distance), 0, 2);
  const vfloat inner = (21.0f * d - 36.0f) * d * d + 16.0f;
  const vfloat outer = ((36.0f - 7.0f * d) * d - 60.0f) * d + 32.0f;
  return v_select(d < 1.0f, inner, outer) * (1.0f / 18);
}

INLINE vcolor sample_bicubic(GLOBAL const uint32_t *heap, device_image image, vfloat x, vfloat y,
                             uint32_t spread) {
  const vfloat left = v_floor(x - 1.5f), top = v_floor(y - 1.5f);
  vcolor sum = color_splat(0, 0, 0, 0);
  for (int row = 0; row < 4; row++) {
    const vint source_y = spread_pixel(top + (float)row, image.height, spread);
    const vfloat row_weight = cubic_weight(top + ((float)row + 0.5f) - y);
    for (int column = 0; column < 4; column++) {
      const vint source_x = spread_pixel(left + (float)column, image.width, spread);
      sum = color_fma(gather_pixels(heap, image, source_x, source_y),
                      row_weight * cubic_weight(left + ((float)column + 0.5f) - x), sum);
    }
  }
  return color_clamp(sum);
}
