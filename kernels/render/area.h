// How much of a pixel lies below a line: the arithmetic that both shapes' coverage shares.
//
// Coverage is summed in whole numbers, so that the order of a key's lines cannot change a pixel.
#pragma once

#include "kernels/formats/pool.h"
#include "kernels/formats/raster.h"
#include "kernels/vector.h"

enum { TILE = 1 << CONFIG_TILE_SHIFT };

// In place of a point within the pixel, y << 8 | x in 1/256 px: take the exact area.
enum { WHOLE_PIXEL = -1, PIXEL_CENTRE = 0x8080 };

// How a key's coverage is measured.
typedef struct measure {
  int32_t sample;
  // A covered pixel is 256 times this. It is 256 unless so many lines could wrap the sums.
  int32_t depth;
  uint32_t start; // the coverage at the tile's top left corner
} measure;

INLINE measure measure_of(raster_key key, int32_t sample) {
  const int32_t lines = (int32_t)u_min(key.line_count & ~KEY_HAS_CELLS, 1U << 30);
  const int32_t depth =
      PIXEL_UNITS >> i_clamp((int32_t)highest_bit((uint32_t)lines + 1) - 13, 0, 8);
  // No line moves a pixel's winding by more than one.
  const int32_t winding =
      is_even_odd(key.tile) ? key.winding : i_clamp(key.winding, -lines - 1, lines + 1);
  const measure m = {key.tile & KEY_CRISP ? PIXEL_CENTRE : sample, depth,
                     (uint32_t)winding * (uint32_t)(depth * PIXEL_UNITS)};
  return m;
}

// Turns sums into shares of a pixel, times an alpha. Even-odd is a triangle wave, and a thin stroke
// follows a flatter line above its knee.
typedef struct fill_rule {
  uint32_t bias, mask;
  float scale, offset, alpha;
  float overlap_scale, overlap_offset;
  bool plain; // it is neither
} fill_rule;

INLINE fill_rule fill_rule_of(uint32_t flags, int32_t sample, int32_t whole, float alpha) {
  const bool even_odd = is_even_odd(flags), thin = !even_odd && sample == WHOLE_PIXEL;
  const float thinness = thin ? (float)(flags >> KEY_RULE_SHIFT & (KEY_RULES - 1)) / KEY_RULES : 0;
  // The thinner the stroke, the less likely a second pass is to lie on the first.
  const float slope = thinness > 0 ? f_max(thinness * thinness, 1.0f / 3) : 0;
  const fill_rule rule = {even_odd ? (uint32_t)whole : 0,
                          even_odd ? 2 * (uint32_t)whole - 1 : ~0U,
                          alpha / (float)whole,
                          even_odd ? -alpha : 0,
                          alpha,
                          slope,
                          alpha * (1 - thinness) * (1 - slope),
                          !even_odd && thinness == 0};
  return rule;
}

INLINE vfloat plain_share(fill_rule rule, vint sum) {
  return v_min(v_abs(v_from_int(sum)) * rule.scale, v_splat(rule.alpha));
}

INLINE vfloat share_of(fill_rule rule, vint sum) {
  const vfloat folded = v_from_int((vint)(((vuint)sum + rule.bias) & rule.mask));
  const vfloat share = v_abs(v_fma(folded, v_splat(rule.scale), v_splat(rule.offset)));
  const vfloat overlapped = v_fma(share, v_splat(rule.overlap_scale), v_splat(rule.overlap_offset));
  return v_min(v_min(share, overlapped), v_splat(rule.alpha));
}

// A line from left to right, with the sign of its true direction.
typedef struct edge {
  int32_t x0, y0, x1, y1, sign;
} edge;

INLINE edge edge_of(uint32_t from, uint32_t to) {
  const bool back = (from & 0xffff) > (to & 0xffff);
  const uint32_t left = back ? to : from, right = back ? from : to;
  const edge e = {(int32_t)(left & 0xffff), (int32_t)(left >> 16), (int32_t)(right & 0xffff),
                  (int32_t)(right >> 16), back ? -1 : 1};
  return e;
}

// What a line with an end on the top border adds to the columns whose left sides are `left`.
INLINE vint top_crossing(uint32_t from, uint32_t to, vint left, measure m) {
  const bool down = from >> 16 == 0;
  const int32_t x = (int32_t)(down ? from : to);
  const vint width = m.sample == WHOLE_PIXEL ? vi_clamp(left + (PIXEL_UNITS - x), 0, PIXEL_UNITS)
                                             : vi_select(left + (m.sample & 255) >= x,
                                                         vi_splat(PIXEL_UNITS), vi_splat(0));
  return width * (down ? -m.depth : m.depth);
}

// The parts of an edge within some columns of pixels.
typedef struct slices {
  vfloat weight;               // what each adds to a pixel that lies wholly below it
  vfloat top, height, inverse; // in pixels, and one over the height
} slices;

INLINE float slope_of(edge e) {
  return (float)(e.y1 - e.y0) / (float)(e.x1 - e.x0) * (1.0f / PIXEL_UNITS);
}

INLINE slices slice_edge(edge e, float slope, vint left, measure m) {
  const vint from = vi_clamp(left, e.x0, e.x1) - e.x0;
  const vint to = vi_clamp(left + PIXEL_UNITS, e.x0, e.x1) - e.x0;
  const vfloat width = v_from_int(to - from);
  slices s;
  s.weight = width * (float)(e.sign * m.depth);
  s.top =
      v_min(v_from_int(from) * slope, v_from_int(to) * slope) + (float)e.y0 * (1.0f / PIXEL_UNITS);
  s.height = v_max(width * f_abs(slope), v_splat(1e-6f));
  s.inverse = 1.0f / s.height;
  return s;
}

// The mean distance from a slice down to the level `y`, where that is below it. The difference
// between a pixel's bottom and top is the share of the pixel that lies below the slice.
INLINE vfloat depth_below(slices s, float y) {
  const vfloat down = y - s.top, share = v_clamp(down * s.inverse, 0, 1);
  return share * v_fma(share * s.height, v_splat(-0.5f), down);
}

// The first row whose sample lies below an edge in each column, or TILE if there is none.
INLINE vint first_row_below(edge e, float slope, vint left, measure m) {
  const vint x = left + (m.sample & 255);
  const vfloat y =
      v_from_int(x - e.x0) * slope + (float)(e.y0 - (m.sample >> 8)) * (1.0f / PIXEL_UNITS);
  return vi_select((x >= e.x0) & (x < e.x1), v_truncate(v_clamp(y + 1.0f, 0, TILE)),
                   vi_splat(TILE));
}
