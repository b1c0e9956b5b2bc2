// The colours of gradients and images.
#pragma once

#include "kernels/formats/styling.h"
#include "kernels/render/sample.h"

// The position along the gradient, or NaN where no circle passes: the greatest t at which the point
// is on the circle of that t, whose radius is not negative.
INLINE vfloat radial_position(gradient_shader g, vfloat x, vfloat y) {
  const vfloat squared = x * x + y * y;
  const bool anchored = g.anchor_x != 0 || g.anchor_y != 0;
  if (g.shift == 0 && !anchored)
    return (v_sqrt(squared) - g.radius) * (1 / g.growth);
  const float a = g.shift * g.shift - g.growth * g.growth;
  const vfloat b = (x + g.anchor_x) * g.shift + g.radius * g.growth;
  // The squared distance from the centre, less the squared radius. From an anchor the two large
  // terms cancel exactly, and are left out.
  const vfloat c =
      squared + 2 * g.anchor_x * x + 2 * g.anchor_y * y - (anchored ? 0 : g.radius * g.radius);
  const vfloat root = v_sqrt(b * b - a * c);
  // This form of the two solutions loses no digits, and one of them holds where a is 0.
  const vfloat sum = b + v_select(b < 0.0f, -root, root), one = c / sum;
  const vfloat other = v_select(v_splat(f_abs(a)) < 1e-6f, one, sum * (1 / a));
  const vfloat high = v_max(one, other), low = v_min(one, other);
  const vfloat t = v_select(high * g.growth + g.radius >= 0.0f, high, low);
  return v_select(t * g.growth + g.radius >= 0.0f, t, v_splat(bits_float(0x7fc00000U)));
}

// The angle from x towards y, in turns from 0 to 1.
// The polynomial is the arc tangent within one octant, and symmetry gives the other seven.
INLINE vfloat turns_of(vfloat x, vfloat y) {
  const vfloat ratio =
      v_min(v_abs(x), v_abs(y)) / v_max(v_max(v_abs(x), v_abs(y)), v_splat(1e-30f));
  const vfloat square = ratio * ratio;
  vfloat turns =
      ratio * (0.159030f + square * (-0.051117f + square * (0.023279f - square * 0.006205f)));
  turns = v_select(v_abs(y) > v_abs(x), 0.25f - turns, turns);
  turns = v_select(x < 0.0f, 0.5f - turns, turns);
  return v_select(y < 0.0f, 1.0f - turns, turns);
}

INLINE vcolor stop_color(GLOBAL const gradient_stop *stop) {
  return color_splat(stop->r, stop->g, stop->b, stop->a);
}

INLINE vfloat gather_from_stops(GLOBAL const float *field, vint stops) {
  const int32_t words = sizeof(gradient_stop) / sizeof(uint32_t);
  return v_as_float(vi_gather((GLOBAL const uint32_t *)field, stops * words));
}

INLINE vcolor gather_stop_colors(GLOBAL const gradient_stop *stops, vint at) {
  return color_of(gather_from_stops(&stops->r, at), gather_from_stops(&stops->g, at),
                  gather_from_stops(&stops->b, at), gather_from_stops(&stops->a, at));
}

// Each lane searches by itself, since thousands of stops may lie between one lane and the next.
OUTLINED vcolor color_among_many_stops(GLOBAL const gradient_stop *stops, uint32_t count,
                                       vfloat t) {
  vint at = vi_splat(0);
  for (uint32_t left = count - 1; left > 1; left -= left / 2) {
    const vint middle = at + (int32_t)(left / 2);
    at = vi_select(t > gather_from_stops(&stops->offset, middle), middle, at);
  }
  const vfloat share =
      (t - gather_from_stops(&stops->offset, at)) * gather_from_stops(&stops->steepness, at);
  return color_mix(gather_stop_colors(stops, at), gather_stop_colors(stops, at + 1),
                   v_clamp(share, 0, 1));
}

// The stops are interpolated for each pixel, since a table would band. Neighbouring pixels mostly
// lie between the same stops, so one search serves all lanes, and a short walk finishes it.
INLINE vcolor color_between_stops(GLOBAL const gradient_stop *stops, uint32_t count, vfloat t) {
  enum { MAX_WALKED = 32 };
  uint32_t first = 0;
  for (uint32_t left = count; left > 4; left -= left / 2)
    if (v_all(t > stops[first + left / 2].offset))
      first += left / 2;
  if (VECTOR > 1 && first + MAX_WALKED < count && v_any(t > stops[first + MAX_WALKED].offset))
    return color_among_many_stops(stops, count, t);
  vcolor color = stop_color(stops + first);
  for (uint32_t i = first; i + 1 < count && v_any(t > stops[i].offset); i++)
    color = color_mix(color, stop_color(stops + i + 1),
                      v_clamp((t - stops[i].offset) * stops[i].steepness, 0, 1));
  return color;
}

INLINE vcolor gradient_at(GLOBAL const shader_head *head, GLOBAL const gradient_shader *gradient,
                          vfloat x, vfloat y) {
  const gradient_shader g = *gradient;
  vfloat t = x;
  if (head->kind == SHADER_RADIAL)
    t = radial_position(g, x, y);
  else if (head->kind == SHADER_SWEEP)
    t = (turns_of(x, y) - g.shift) * g.growth;
  const vfloat shown = v_select(t == t, v_splat(1), v_splat(0));
  t = v_clamp(t + g.phase, -1e7f, 1e7f);
  if (head->spread == SPREAD_REPEAT)
    t -= v_floor(t);
  else if (head->spread == SPREAD_REFLECT)
    t = v_abs(t - 2.0f * v_floor(t * 0.5f + 0.5f));

  vcolor color = color_between_stops((GLOBAL const gradient_stop *)(gradient + 1), g.stop_count, t);
  if (g.flags & GRADIENT_PREMULTIPLIED)
    color = color_unpremultiply(color);
  if (g.flags & GRADIENT_LINEAR_LIGHT)
    color = color_of(from_linear_light(color.r), from_linear_light(color.g),
                     from_linear_light(color.b), color.a);
  color.a *= shown;
  return color_premultiply(color);
}

// How far a coordinate of the image moves over one output pixel, given its two derivatives.
INLINE float footprint_of(float along_x, float along_y) {
  return f_clamp(f_sqrt(along_x * along_x + along_y * along_y), 1, LONGEST_FOOTPRINT);
}

// The colour at the centres of the pixels from (column, row) to the right.
OUTLINED vcolor shade(GLOBAL const uint32_t *shaders, uint32_t index, GLOBAL const uint32_t *heap,
                      uint32_t column, uint32_t row) {
  GLOBAL const shader_head *head = (GLOBAL const shader_head *)(shaders + index - 1);
  const vfloat across = v_from_int(V_LANES + (int32_t)column) + 0.5f;
  const float down = (float)row + 0.5f;
  const vfloat x = across * head->a + (down * head->c + head->e);
  const vfloat y = across * head->b + (down * head->d + head->f);
  if (head->kind != SHADER_IMAGE)
    return gradient_at(head, (GLOBAL const gradient_shader *)(shaders + head->details), x, y);
  const image_shader shader = *(GLOBAL const image_shader *)(shaders + head->details);
  if (shader.sampling == SAMPLING_NEAREST || shader.sampling == SAMPLING_SHIFTED)
    return sample_nearest(heap, shader.image, x, y, head->spread);
  if (shader.sampling == SAMPLING_BICUBIC)
    return sample_bicubic(heap, shader.image, x, y, head->spread);
  if (shader.sampling == SAMPLING_AREA)
    return sample_area(heap, shader.image, x, y, footprint_of(head->a, head->c),
                       footprint_of(head->b, head->d), head->spread);
  return sample_bilinear(heap, shader.image, x, y, head->spread);
}
