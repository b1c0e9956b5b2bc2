// A vector of colours, and its way to and from the pixels of an image.
#pragma once

#include "kernels/formats/image.h"
#include "kernels/vector.h"

// From 0 to 1, and premultiplied unless said otherwise.
typedef struct vcolor {
  vfloat r, g, b, a;
} vcolor;

INLINE vcolor color_of(vfloat r, vfloat g, vfloat b, vfloat a) {
  const vcolor color = {r, g, b, a};
  return color;
}

INLINE vcolor color_splat(float r, float g, float b, float a) {
  return color_of(v_splat(r), v_splat(g), v_splat(b), v_splat(a));
}

INLINE vcolor color_scale(vcolor c, vfloat by) {
  return color_of(c.r * by, c.g * by, c.b * by, c.a * by);
}

// `c` times `by`, plus `sum`.
INLINE vcolor color_fma(vcolor c, vfloat by, vcolor sum) {
  return color_of(v_fma(c.r, by, sum.r), v_fma(c.g, by, sum.g), v_fma(c.b, by, sum.b),
                  v_fma(c.a, by, sum.a));
}

INLINE vcolor color_mix(vcolor from, vcolor to, vfloat share) {
  return color_of(v_mix(from.r, to.r, share), v_mix(from.g, to.g, share),
                  v_mix(from.b, to.b, share), v_mix(from.a, to.a, share));
}

INLINE vcolor color_over(vcolor source, vcolor backdrop) {
  return color_fma(backdrop, 1.0f - source.a, source);
}

INLINE vcolor color_premultiply(vcolor straight) {
  return color_of(straight.r * straight.a, straight.g * straight.a, straight.b * straight.a,
                  straight.a);
}

// Transparent becomes black.
INLINE vcolor color_unpremultiply(vcolor c) {
  const vfloat by = v_select(c.a > 1e-6f, 1.0f / c.a, v_splat(0));
  return color_of(c.r * by, c.g * by, c.b * by, c.a);
}

// Makes it a valid premultiplied colour.
INLINE vcolor color_clamp(vcolor c) {
  const vfloat a = v_clamp(c.a, 0, 1);
  const vfloat zero = v_splat(0);
  return color_of(v_min(v_max(c.r, zero), a), v_min(v_max(c.g, zero), a),
                  v_min(v_max(c.b, zero), a), a);
}

// The sRGB curve and its inverse, as polynomials in the value and in its fourth root, good to 1/10
// of 1/255.
INLINE vfloat to_linear_light(vfloat value) {
  const vfloat square = value * value;
  const vfloat low = v_fma(value, v_splat(0.0327424f), v_splat(0.000917f));
  const vfloat middle = v_fma(value, v_splat(0.6670185f), v_splat(0.5194198f));
  const vfloat high = v_fma(value, v_splat(0.0870679f), v_splat(-0.3071656f));
  return v_select(value <= 0.04045f, value * (1 / 12.92f),
                  v_fma(v_fma(high, square, middle), square, low));
}

INLINE vfloat from_linear_light(vfloat value) {
  const vfloat square = v_sqrt(v_max(value, v_splat(0))), root = v_sqrt(square);
  const vfloat low = v_fma(root, v_splat(0.2005089f), v_splat(-0.0652837f));
  const vfloat middle = v_fma(root, v_splat(-0.3248235f), v_splat(1.1120428f));
  const vfloat curve = v_fma(v_fma(square, v_splat(0.0775556f), middle), square, low);
  return v_select(value <= 0.0031308f, value * 12.92f, curve);
}

// ---- Pixels

INLINE vfloat channel_of(vint words, int shift, int maximum) {
  return v_from_int(words >> shift & maximum) * (1.0f / (float)maximum);
}

INLINE vcolor unpack_rgba8(vint words) {
  return color_of(channel_of(words, 0, 255), channel_of(words, 8, 255), channel_of(words, 16, 255),
                  channel_of(words, 24, 255));
}

INLINE vcolor unpack_rgba16(vint low, vint high) {
  return color_of(channel_of(low, 0, 65535), channel_of(low, 16, 65535), channel_of(high, 0, 65535),
                  channel_of(high, 16, 65535));
}

INLINE vuint quantize(vfloat value, float most) {
  return (vuint)v_round(v_min(value * most, v_splat(most)));
}

// No channel may be negative. `format` is PIXELS_RGBA8 with any of its two options.
INLINE vint pack_rgba8(vcolor c, uint32_t format) {
  vfloat by = v_splat(255);
  if (format & PIXELS_STRAIGHT && !v_all(c.a > 0.9995f))
    by = v_select(c.a > 0.5f / 255, 255.0f / c.a, v_splat(0));
  const vuint r = (vuint)v_round(v_min(c.r * by, v_splat(255)));
  const vuint g = (vuint)v_round(v_min(c.g * by, v_splat(255)));
  const vuint b = (vuint)v_round(v_min(c.b * by, v_splat(255)));
  const vuint ends = format & PIXELS_SWAPPED ? r << 16 | b : b << 16 | r;
  return (vint)(quantize(c.a, 255) << 24 | g << 8 | ends);
}

// The same for colours whose alpha is 1, and that are no further out of range than rounding goes.
// Adding 2^23 leaves a float's whole part in its low bits.
INLINE vint pack_opaque(vcolor c, uint32_t format) {
  const vfloat most = v_splat(255), whole = v_splat(0x1p23f);
  const vuint r = (vuint)v_as_int(v_fma(c.r, most, whole));
  const vuint g = (vuint)v_as_int(v_fma(c.g, most, whole));
  const vuint b = (vuint)v_as_int(v_fma(c.b, most, whole));
  const uint32_t red_shift = format & PIXELS_SWAPPED ? 16 : 0;
  return (vint)(r << (vuint)vi_splat((int32_t)red_shift) | g << 8 |
                b << (vuint)vi_splat((int32_t)(16 - red_shift)) | 0xff000000U);
}

INLINE uint32_t pixel_address(device_image image, uint32_t x, uint32_t y) {
  return image.offset + y * image.stride + x * pixel_words(image.format);
}

// The pixels from (x, y) to the right. Those past the row's end are read, and mean nothing.
INLINE vcolor load_pixels(GLOBAL const uint32_t *heap, device_image image, uint32_t x, uint32_t y) {
  GLOBAL const uint32_t *words = heap + pixel_address(image, x, y);
  if (image.format != PIXELS_RGBA16)
    return unpack_rgba8(V_INTS(words));
  const vint first = V_INTS(words), second = V_INTS(words + VECTOR);
#if VECTOR == 1
  return unpack_rgba16(first, second);
#else
  return unpack_rgba16(v_shuffle(first, second, V_EVEN), v_shuffle(first, second, V_ODD));
#endif
}

// Stores as many lanes as `room` allows.
INLINE void store_words(GLOBAL uint32_t *words, vint value, int32_t room) {
  if (room >= VECTOR)
    V_INTS(words) = value;
  else
    for (int32_t lane = 0; lane < room; lane++)
      words[lane] = (uint32_t)V_LANE(value, lane);
}

// Writes the pixels from (x, y) to the right, as far as the row goes. No channel may be negative.
INLINE void store_pixels(GLOBAL uint32_t *heap, device_image image, uint32_t x, uint32_t y,
                         vcolor c) {
  GLOBAL uint32_t *words = heap + pixel_address(image, x, y);
  const int32_t room = (int32_t)(image.width - x);
  if (image.format != PIXELS_RGBA16) {
    store_words(words, pack_rgba8(c, image.format), room);
    return;
  }
  const vint low = (vint)(quantize(c.g, 65535) << 16 | quantize(c.r, 65535));
  const vint high = (vint)(quantize(c.a, 65535) << 16 | quantize(c.b, 65535));
#if VECTOR == 1
  store_words(words, low, room);
  store_words(words + 1, high, room);
#else
  store_words(words, v_shuffle(low, high, V_LOW_PAIR), 2 * room);
  store_words(words + VECTOR, v_shuffle(low, high, V_HIGH_PAIR), 2 * room - VECTOR);
#endif
}
