// OP_LIGHT: feDiffuseLighting and feSpecularLighting.
//
// The input's alpha is the height of a surface, which is seen from straight above and lit by the
// Phong model, with one distant, point or spot light.
#pragma once

#include "kernels/filter/color_ops.h"
#include "kernels/filter/fetch.h"

typedef struct vector3 {
  vfloat x, y, z;
} vector3;

INLINE vector3 vector3_of(vfloat x, vfloat y, vfloat z) {
  const vector3 v = {x, y, z};
  return v;
}

INLINE vfloat dot3(vector3 a, vector3 b) {
  return v_fma(a.x, b.x, v_fma(a.y, b.y, a.z * b.z));
}

// Never 0, so that it is safe to divide by.
INLINE vfloat length3(vector3 v) {
  return v_sqrt(dot3(v, v) + 1e-20f);
}

// The normal, not normalised, from the Sobel operator on the 3 x 3 pixels around. Also sets
// `middle` to the alpha of the pixel itself.
INLINE vector3 surface_normal(HEAP, GLOBAL const op_light *op, int32_t x, int32_t y,
                              vfloat *middle) {
  filter_planes planes = op->from.planes;
  planes.count = 1; // only alpha is loaded
  vfloat across = v_splat(0), down = v_splat(0);
  for (int32_t row = -1; row <= 1; row++) {
    const int32_t u = x + op->from.shift[0], v = y + op->from.shift[1] + row;
    const vfloat left = load_or_spread(heap, planes, u - 1, v, SPREAD_PAD).a;
    const vfloat center = load_or_spread(heap, planes, u, v, SPREAD_PAD).a;
    const vfloat right = load_or_spread(heap, planes, u + 1, v, SPREAD_PAD).a;
    across += (right - left) * (row ? 1.0f : 2.0f);
    down += (left + 2.0f * center + right) * (float)row;
    if (row == 0)
      *middle = center;
  }
  const float slope = op->surface_scale * -0.25f; // the factor of Filter Effects for inner pixels
  return vector3_of(across * slope, down * slope, v_splat(1));
}

// The falloff from the axis, times the coverage of the cone. The difference of the cosines, divided
// by the cone's sine, is about the angle to the cone's edge. Times the distance it is in pixels, so
// the edge is anti-aliased over one pixel.
INLINE vfloat spot_strength(GLOBAL const op_light *op, vector3 to_light, vfloat distance) {
  const vector3 axis = vector3_of(v_splat(op->axis[0]), v_splat(op->axis[1]), v_splat(op->axis[2]));
  const vfloat cosine = v_clamp(-dot3(to_light, axis), 0, 1);
  return v_power(cosine, op->focus) *
         v_clamp((cosine - op->cone_cosine) * distance * op->cone_inverse_sine + 0.5f, 0, 1);
}

// Diffuse light is proportional to the cosine between the normal and the light, and is opaque.
// Specular light is a power of the cosine between the normal and the halfway vector. Its alpha is
// its brightest channel, so that it can be added to another image.
INLINE vcolor light_surface(HEAP, GLOBAL const op_light *op, int32_t x, int32_t y) {
  vfloat alpha = v_splat(0), strength = v_splat(op->reflectance);
  const vector3 normal = surface_normal(heap, op, x, y, &alpha);
  vector3 to_light =
      vector3_of(v_splat(op->position[0]), v_splat(op->position[1]), v_splat(op->position[2]));
  if (!op->distant) {
    to_light = vector3_of(to_light.x - positions_from(x), to_light.y - (float)y,
                          to_light.z - alpha * op->surface_scale);
    const vfloat distance = length3(to_light), inverse = 1.0f / distance;
    to_light = vector3_of(to_light.x * inverse, to_light.y * inverse, to_light.z * inverse);
    if (op->spot)
      strength *= spot_strength(op, to_light, distance);
  }
  if (op->specular) {
    // Between the light and the eye, which is at (0, 0, 1).
    const vector3 halfway = vector3_of(to_light.x, to_light.y, to_light.z + 1.0f);
    const vfloat cosine = dot3(normal, halfway) / (length3(normal) * length3(halfway));
    strength *= v_power(v_clamp(cosine, 0, 1), op->shininess);
  } else {
    strength *= dot3(normal, to_light) / length3(normal);
  }
  const vfloat r = v_clamp(strength * op->color[0], 0, 1);
  const vfloat g = v_clamp(strength * op->color[1], 0, 1);
  const vfloat b = v_clamp(strength * op->color[2], 0, 1);
  return color_of(r, g, b, op->specular ? v_max(v_max(r, g), b) : v_splat(1));
}
