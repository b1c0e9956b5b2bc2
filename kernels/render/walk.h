// Walks lines from pixel to pixel, one line in each lane.
//
// Each step goes to the nearest of the pixel's right side, its top or bottom, and the line's end,
// and yields one piece. Steps end on whole units of x, so the widths of a line's pieces add up
// exactly.
#pragma once

#include "kernels/render/area.h"

// A vector of lines, each from left to right. `sign` is that of its true direction.
typedef struct edge_vector {
  vint x0, y0, x1, y1, sign;
} edge_vector;

// `from` and `to` are the two words of each line.
INLINE edge_vector edges_of(vint from, vint to) {
  const vint leftwards = (from & 0xffff) > (to & 0xffff), swap = vi_where(leftwards, from ^ to);
  const edge_vector e = {.x0 = (from ^ swap) & 0xffff,
                         .y0 = (from ^ swap) >> 16,
                         .x1 = (to ^ swap) & 0xffff,
                         .y1 = (to ^ swap) >> 16,
                         .sign = vi_where(leftwards, vi_splat(-1)) | 1};
  return e;
}

// Moves lines of an uncut raster into the tile, and cuts them at its left and right borders. A line
// that cannot change any of its pixels is left with no width. One above it is laid flat, since only
// its width counts.
INLINE edge_vector clip_edges(edge_vector e, line_list list) {
  const vint x0 = e.x0 + list.x, x1 = e.x1 + list.x;
  vint y0 = e.y0 + list.y, y1 = e.y1 + list.y;
  if (list.hinted) {
    const vint move = vi_where(y0 == y1, nearest_quarter(y0) - y0);
    y0 += move;
    y1 += move;
  }
  e.x0 = vi_clamp(x0, 0, TILE * PIXEL_UNITS);
  e.x1 = vi_clamp(x1, 0, TILE * PIXEL_UNITS);
  e.y0 = y0;
  e.y1 = y1;
  if (v_any((e.x1 - e.x0 != x1 - x0) & (e.x0 != e.x1))) { // a small stamp seldom crosses a border
    const vfloat slope = v_from_int(y1 - y0) / v_max(v_from_int(x1 - x0), v_splat(1));
    e.y0 += v_round(v_from_int(e.x0 - x0) * slope);
    e.y1 += v_round(v_from_int(e.x1 - x1) * slope);
  }
  const vint above = vi_max(e.y0, e.y1) <= -PIXEL_UNITS;
  e.y0 = vi_select(above, vi_splat(-2 * PIXEL_UNITS), e.y0);
  e.y1 = vi_select(above, vi_splat(-2 * PIXEL_UNITS), e.y1);
  e.x1 = vi_select(vi_min(e.y0, e.y1) >= TILE * PIXEL_UNITS, e.x0, e.x1);
  return e;
}

// Every x is in 1/256 px from the line's left end.
typedef struct line_walk {
  vfloat x, length;           // how far the walk has come, and how far it goes
  vfloat column_end, row_end; // where the line leaves the column and the row in hand
  vfloat x_per_row, half_slope;
  vfloat y, y_step;    // of the left end, from the top of the row in hand; and from row to row
  vint cell, row_step; // the pixel in hand, as row * TILE + column; and from row to row
  vfloat unit_weight;  // what a unit of width adds to a pixel that lies wholly below it
  vuint corner;        // what the line adds to a right corner below it
  vuint crossed;       // the same, if it has just come from the pixel on the left, or else 0
} line_walk;

// The lines must have some width.
INLINE line_walk begin_walk(edge_vector e, sum_format f) {
  const vint dy = e.y1 - e.y0, upwards = dy >> 31, row = (e.y0 + upwards) >> PIXEL_SHIFT;
  const vfloat rise = v_from_int(dy);
  line_walk walk;
  walk.x = v_splat(0);
  walk.length = v_from_int(e.x1 - e.x0);
  walk.half_slope = rise / (walk.length + walk.length);
  const vfloat x_per_y = walk.length / v_max(v_abs(rise), v_splat(1e-3f));
  walk.x_per_row = x_per_y * (float)PIXEL_UNITS;
  walk.y = v_from_int(e.y0 - row * PIXEL_UNITS);
  walk.y_step = v_from_int((upwards | 1) * PIXEL_UNITS);
  walk.row_end =
      v_fma(v_select(upwards, walk.y, (float)PIXEL_UNITS - walk.y), x_per_y, v_splat(0.5f));
  walk.column_end = v_from_int(PIXEL_UNITS - (e.x0 & (PIXEL_UNITS - 1)));
  walk.cell = row * TILE + (e.x0 >> PIXEL_SHIFT);
  walk.row_step = (upwards | 1) * TILE;
  walk.unit_weight = v_from_int(e.sign) * (float)f.y_units;
  walk.corner = (vuint)e.sign * f.corner;
  walk.crossed = (vuint)vi_where((e.x0 & (PIXEL_UNITS - 1)) == 0, (vint)walk.corner);
  return walk;
}

// A line within a pixel: its cell, what it adds to that, and what it adds to the one below.
typedef struct pixel_piece {
  vint cell, here, below;
} pixel_piece;

INLINE pixel_piece take_piece(line_walk *walk) {
  const vint across = walk->column_end <= walk->row_end, down = v_not(across);
  const vfloat next = v_min(v_min(walk->column_end, walk->length), v_floor(walk->row_end));
  const vfloat weight = (next - walk->x) * walk->unit_weight;
  const vfloat middle = v_clamp(v_fma(walk->x + next, walk->half_slope, walk->y), 0, PIXEL_UNITS);
  const vint below = v_round(weight * middle * (1.0f / PIXEL_UNITS));
  const vuint left_corner = walk->crossed << CORNER_BITS;
  walk->crossed = (vuint)vi_where(next == walk->column_end, (vint)walk->corner);
  const vuint here = (vuint)(v_round(weight) - below) + left_corner + walk->crossed;
  const pixel_piece piece = {.cell = walk->cell, .here = (vint)here, .below = below};
  walk->x = next;
  walk->column_end += v_where(across, v_splat(PIXEL_UNITS));
  walk->row_end += v_where(down, walk->x_per_row);
  walk->y -= v_where(down, walk->y_step);
  walk->cell += vi_where(down, walk->row_step - 1) + 1;
  return piece;
}

INLINE vint walk_goes_on(const line_walk *walk) {
  return walk->x < walk->length;
}

// Moves cells that lie above `row` down into it.
INLINE vint at_least_row(vint cell, int32_t row) {
  return vi_max(cell, (cell & (TILE - 1)) + row * TILE);
}
