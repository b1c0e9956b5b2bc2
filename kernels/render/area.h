// How much of a pixel lies below a line: the arithmetic that both shapes' coverage shares.
//
// Each line adds, to every pixel of the columns that it crosses, the signed area that lies below
// it. A pixel's sum is then its mean winding number, which a fill rule turns into coverage. The
// sums are whole numbers, so the order of a key's lines cannot change a pixel.
//
// The mean is not enough where parts of a path overlap within the pixel. To find those pixels, a
// sum may also count the winding at the pixel's two lower corners, modulo 8. overlap.h reads them.
//
//   32       29       26                                 0
//   +--------+--------+----------------------------------+
//   | left   | right  | signed area                      |
//   | corner | corner |                                  |
//   +--------+--------+----------------------------------+
#pragma once

#include "kernels/formats/pool.h"
#include "kernels/formats/raster.h"
#include "kernels/vector.h"

enum { TILE = 1 << CONFIG_TILE_SHIFT };
enum { CORNER_BITS = 3, AREA_BITS = 32 - 2 * CORNER_BITS };

// A sample is a point within the pixel, y << 8 | x in 1/256 px. WHOLE_PIXEL takes the area instead.
enum { WHOLE_PIXEL = -1, PIXEL_CENTRE = 0x8080 };

// How a key's overlaps are found.
enum {
  OVERLAPS_IGNORED,    // for one sample, one line, a convex shape, or a thin stroke with its knee
  OVERLAPS_BY_CORNERS, // the sums count corners
  OVERLAPS_EVERYWHERE, // so many lines leave no bits for corners, so every pixel is sampled
};

// Up to this many lines, a sum has room for corners and still tells 1,024 levels of coverage apart.
enum { MAX_LINES_WITH_CORNERS = (1 << 14) - 2 };

// What the sums of one key mean.
typedef struct sum_format {
  int32_t sample;
  uint32_t overlaps;
  int32_t winding;    // at the tile's top left corner
  int32_t y_units;    // a pixel's area is 256 times this, which is 256 unless the sums could wrap
  uint32_t corner;    // what a winding of one adds at the right corner, or 0 if none are counted
  uint32_t area_bits; // of a sum
} sum_format;

INLINE sum_format sum_format_of(raster_key key, int32_t sample) {
  const uint32_t lines = u_min(key.line_count & ~KEY_HAS_CELLS, 1U << 30);
  sum_format f;
  f.sample = key.tile & KEY_CRISP ? PIXEL_CENTRE : sample;
  const bool has_plain_rule = !key_rule(key.tile) | is_even_odd(key.tile);
  f.overlaps = (f.sample != WHOLE_PIXEL) | !has_plain_rule | (lines < 2) ? OVERLAPS_IGNORED
               : lines <= MAX_LINES_WITH_CORNERS                         ? OVERLAPS_BY_CORNERS
                                                                         : OVERLAPS_EVERYWHERE;
  f.corner = f.overlaps == OVERLAPS_BY_CORNERS ? 1U << AREA_BITS : 0;
  f.area_bits = f.corner ? AREA_BITS : 32;
  // No line moves a pixel's winding by more than one, so a larger start changes nothing.
  f.winding = is_even_odd(key.tile) ? key.winding % 2
                                    : i_clamp(key.winding, -(int32_t)lines - 1, (int32_t)lines + 1);
  // The winding stays within twice the number of lines, and has a sign.
  const int32_t winding_bits = (int32_t)highest_bit(lines + 1) + 3;
  f.y_units = 1 << i_clamp((int32_t)f.area_bits - PIXEL_SHIFT - winding_bits, 0, PIXEL_SHIFT);
  return f;
}

INLINE int32_t pixel_area(sum_format f) {
  return f.y_units * PIXEL_UNITS;
}

// The sum of a pixel that has this winding all over.
INLINE uint32_t uniform_sum(sum_format f, int32_t winding) {
  return (uint32_t)winding * ((uint32_t)pixel_area(f) + f.corner + (f.corner << CORNER_BITS));
}

INLINE vint area_of(sum_format f, vuint sum) {
  return (vint)(sum << (32 - f.area_bits)) >> (32 - f.area_bits);
}

// Turns sums into coverage, times an alpha. A shift to the left drops the corners. For even-odd it
// goes further, until only the winding's lowest bit is left as the sign: the magnitude of what
// remains is the triangle wave that the rule asks for.
//
// Browsers draw a stroke that is thinner than a pixel one segment at a time, so its overlaps darken
// without adding up in full. Here its coverage follows a flatter line above a knee, which is the
// most that one pass could cover.
typedef struct fill_rule {
  uint32_t shift;
  float scale, alpha;
  float knee_slope, knee_offset; // the slope is 0 if there is no knee
} fill_rule;

// For a key that covers its tile, with 1 in each sum.
INLINE fill_rule solid_rule(float alpha) {
  const fill_rule rule = {.shift = 0, .scale = alpha, .alpha = alpha, .knee_offset = alpha};
  return rule;
}

INLINE fill_rule fill_rule_of(uint32_t flags, sum_format f, float alpha) {
  const uint32_t area_shift = highest_bit((uint32_t)pixel_area(f));
  fill_rule rule = solid_rule(alpha);
  rule.shift = is_even_odd(flags) ? 31 - area_shift : 32 - f.area_bits;
  rule.scale = alpha * bits_float((127 - area_shift - rule.shift) << 23); // 2 to minus that power
  if (is_thin_stroke(flags) && f.sample == WHOLE_PIXEL) {
    const float thinness = (float)key_rule(flags) / KEY_RULES;
    // The thinner the stroke, the less likely a second pass is to lie on the first.
    rule.knee_slope = f_max(thinness * thinness, 1.0f / 3);
    rule.knee_offset = alpha * (1 - thinness) * (1 - rule.knee_slope);
  }
  return rule;
}

INLINE vfloat unclamped_coverage(fill_rule rule, vint sum) {
  return v_abs(v_from_int((vint)((vuint)sum << rule.shift))) * rule.scale;
}

INLINE vfloat coverage_without_knee(fill_rule rule, vint sum) {
  return v_min(unclamped_coverage(rule, sum), v_splat(rule.alpha));
}

INLINE vfloat coverage_of(fill_rule rule, vint sum) {
  const vfloat full = unclamped_coverage(rule, sum);
  const vfloat flatter = v_fma(full, v_splat(rule.knee_slope), v_splat(rule.knee_offset));
  return v_min(v_min(full, flatter), v_splat(rule.alpha));
}

// A line from left to right, with the sign of its true direction.
typedef struct edge {
  int32_t x0, y0, x1, y1, sign;
} edge;

INLINE edge edge_of(uint32_t from, uint32_t to) {
  const int32_t leftwards = (int32_t)((to & 0xffff) - (from & 0xffff)) >> 31; // no branch to miss
  const uint32_t swap = (from ^ to) & (uint32_t)leftwards, left = from ^ swap, right = to ^ swap;
  const edge e = {.x0 = (int32_t)(left & 0xffff),
                  .y0 = (int32_t)(left >> 16),
                  .x1 = (int32_t)(right & 0xffff),
                  .y1 = (int32_t)(right >> 16),
                  .sign = leftwards | 1};
  return e;
}

// Where a line with an end on the top border meets it, and what that adds to the winding on the
// right.
typedef struct top_crossing {
  int32_t x, sign;
} top_crossing;

INLINE top_crossing top_crossing_of(uint32_t from, uint32_t to) {
  const bool downwards = from >> 16 == 0;
  const top_crossing crossing = {.x = (int32_t)(downwards ? from : to), .sign = downwards ? -1 : 1};
  return crossing;
}

INLINE vuint when(vint mask, uint32_t value) {
  return (vuint)vi_where(mask, vi_splat((int32_t)value));
}

// What a crossing adds to every pixel of the columns whose left sides are `left`.
INLINE vuint top_crossing_sum(top_crossing crossing, vint left, sum_format f) {
  const uint32_t sign = (uint32_t)crossing.sign;
  if (f.sample != WHOLE_PIXEL)
    return when(left + (f.sample & 255) >= crossing.x, sign * (uint32_t)pixel_area(f));
  const vint width = vi_clamp(left + (PIXEL_UNITS - crossing.x), 0, PIXEL_UNITS);
  return (vuint)width * (sign * (uint32_t)f.y_units) + when(width > 0, sign * f.corner) +
         when(width == PIXEL_UNITS, sign * f.corner << CORNER_BITS);
}

// In pixels of y for each unit of x.
INLINE float slope_of(edge e) {
  return (float)(e.y1 - e.y0) / (float)(e.x1 - e.x0) * (1.0f / PIXEL_UNITS);
}

// The first row whose sample lies below an edge, or TILE if there is none. `x` is the sample's
// place in the tile, and `y` its place in the pixel.
INLINE vint first_row_below(edge e, float slope, vint x, vint y) {
  const vfloat rows = v_from_int(x - e.x0) * slope + v_from_int(e.y0 - y) * (1.0f / PIXEL_UNITS);
  return vi_select((x >= e.x0) & (x < e.x1), v_truncate(v_clamp(rows + 1.0f, 0, TILE)),
                   vi_splat(TILE));
}

// A key's lines, which go on from block to block.
typedef struct line_list {
  GLOBAL const uint32_t *pool;
  GLOBAL const pool_header *header;
  uint32_t block_shift;
  uint32_t address, count;
  // The lines of an uncut raster are moved by this, and may then lie outside the tile. They are
  // whole outlines, so none of them counts as crossing the top border.
  bool uncut, hinted;
  int32_t x, y;
} line_list;

INLINE line_list lines_of(raster_key key, GLOBAL const uint32_t *pool,
                          GLOBAL const pool_header *header, uint32_t block_shift) {
  const line_list list = {.pool = pool,
                          .header = header,
                          .block_shift = block_shift,
                          .address = key.lines,
                          .count = key.line_count};
  return list;
}

// Where a level line of an uncut raster goes if it is hinted: to the nearest quarter of a pixel.
INLINE vint nearest_quarter(vint y) {
  return (y + PIXEL_UNITS / 8) & -(PIXEL_UNITS / 4);
}

// One of the list's lines, in the tile.
INLINE edge edge_in_tile(line_list list, uint32_t from, uint32_t to) {
  edge e = edge_of(from, to);
  e.x0 += list.x;
  e.x1 += list.x;
  e.y0 += list.y;
  e.y1 += list.y;
  if (list.hinted && e.y0 == e.y1)
    e.y0 = e.y1 = V_LANE(nearest_quarter(vi_splat(e.y0)), 0);
  return e;
}

INLINE edge edge_at(line_list list, GLOBAL const uint32_t *lines, uint32_t index) {
  return edge_in_tile(list, lines[LINE_WORDS * index], lines[LINE_WORDS * index + 1]);
}

// The lines that follow each other in memory.
typedef struct line_run {
  GLOBAL const uint32_t *words;
  uint32_t count;
} line_run;

// Takes the first run off a list that is not empty.
INLINE line_run take_line_run(line_list *list) {
  const line_run run = {
      .words = list->pool + list->address,
      .count = u_min(list->count, block_room(list->address, list->block_shift) / LINE_WORDS)};
  list->count -= run.count;
  if (list->count)
    list->address = block_entries(list->header)[list->address >> list->block_shift].next
                    << list->block_shift;
  return run;
}

// How a key's sums are painted.
typedef struct key_paint {
  fill_rule rule; // it has the layer's alpha
  float r, g, b;
  uint32_t is_span;
} __attribute__((aligned(16))) key_paint;

// All that render needs of a placed key. A span has only its paint.
typedef struct tile_key {
  key_paint paint;
  sum_format format;
  line_list lines;
  bool even_odd;
} tile_key;
