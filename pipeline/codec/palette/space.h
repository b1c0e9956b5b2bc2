// The space in which the quantizer measures colours, and the search for a palette's nearest entry.
//
// A point is premultiplied RGBA, so that the hue of a faint pixel counts for little. Each axis is
// stretched by how much the eye minds an error along it.
#pragma once

#include "codec/palette/quantizer.h"

typedef float skr_color_point __attribute__((vector_size(16)));

// A colour in one word: red is the lowest byte, and alpha the highest.
typedef uint32_t skr_rgba;

#define SKR_RGBA_OPAQUE 0xff000000U

static inline bool skr_rgba_is_opaque(skr_rgba color) {
  return color >= SKR_RGBA_OPAQUE;
}

// All transparent pixels become 0.
static inline skr_rgba skr_rgba_of(const uint8_t *pixel, bool binary_alpha) {
  const skr_rgba color = pixel[0] | pixel[1] << 8 | pixel[2] << 16 | (skr_rgba)pixel[3] << 24;
  if (binary_alpha)
    return pixel[3] < 128 ? 0 : color | SKR_RGBA_OPAQUE;
  return pixel[3] ? color : 0;
}

#define SKR_AXIS_SCALES ((skr_color_point){0.75F, 1, 0.5F, 0.75F})

static inline skr_color_point skr_point_of_rgba(skr_rgba color) {
  const skr_color_point straight = {(float)(color & 255), (float)(color >> 8 & 255),
                                    (float)(color >> 16 & 255), 255};
  return straight * ((float)(color >> 24) / 255) * SKR_AXIS_SCALES;
}

static inline float skr_point_sum(skr_color_point point) {
  return (point[0] + point[1]) + (point[2] + point[3]);
}

static inline float skr_point_dot(skr_color_point a, skr_color_point b) {
  return skr_point_sum(a * b);
}

// The entries of a palette as points: the translucent ones, and then the opaque ones. Each part is
// sorted by the sum of the coordinates.
typedef struct skr_entries {
  uint32_t count, first_opaque;
  skr_rgba colors[SKR_MAX_PALETTE];
  skr_color_point points[SKR_MAX_PALETTE];
  float sums[SKR_MAX_PALETTE];
} skr_entries;

// Sorts `colors`, and fills in all else from them and `count`.
void skr_entries_prepare(skr_entries *entries);

// With `opaque`, only opaque entries are considered, if there are any.
uint32_t skr_entries_nearest(const skr_entries *entries, skr_color_point point, bool opaque);
