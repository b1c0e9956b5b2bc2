// Cuts a line at the borders of tiles.
//
// Each shape of the kernel defines, before this file, a `piece_sink` and two ways to add to it:
//   sink_piece(sink, column, row, from, to)
//   sink_crossing(sink, column, row, change)   of the winding to the right of that tile
// Tiles count from the raster's box, and column -1 stands for all that lies to the left of it.
#pragma once

#include "kernels/formats/raster.h"
#include "kernels/portable.h"
#include "kernels/rasters/units.h"

// `from` and `to` lead down the picture. `upwards` says that the line does not.
INLINE void keep_piece(piece_sink *sink, int32_t column, int32_t row, int32_t columns,
                       uint32_t from, uint32_t to, bool upwards) {
  const bool at_top = from >> 16 == 0, upright = ((from ^ to) & 0xffff) == 0;
  if (at_top && column < columns)
    sink_crossing(sink, column, row, upwards ? 1 : -1);
  // Winding passes down from the top border, so these change no pixel.
  const bool idle =
      (upright && (!at_top || (from & 0xffff) == TILE_UNITS)) || from >> 16 == TILE_UNITS;
  if ((uint32_t)column < (uint32_t)columns && !idle)
    sink_piece(sink, column, row, upwards ? to : from, upwards ? from : to);
}

INLINE int32_t rounded(float value) {
  return (int32_t)(value + (value < 0 ? -0.5f : 0.5f));
}

// Goes down the rows of tiles, and within each along the columns. Every crossing is worked out from
// the line's upper end, whatever the box and the line's direction. So two shapes that share an edge
// cut it alike, and so do two views of one shape. Returns the number of tiles that it went through.
INLINE uint32_t cut_line(piece_sink *sink, flat_line line, int32_t columns, int32_t rows) {
  const bool upwards = line.y1 < line.y0 || (line.y1 == line.y0 && line.x1 < line.x0);
  const int32_t x0 = upwards ? line.x1 : line.x0, y0 = upwards ? line.y1 : line.y0;
  const int32_t x1 = upwards ? line.x0 : line.x1, y1 = upwards ? line.y0 : line.y1;
  const int32_t left = i_min(x0, x1), right = i_max(x0, x1), last_row = y1 >> TILE_UNIT_SHIFT;
  const float x_per_y = (float)(x1 - x0) / (float)i_max(y1 - y0, 1);
  const float y_per_x = (float)(y1 - y0) / (float)(x1 == x0 ? 1 : x1 - x0);
  const int32_t step = x1 > x0 ? 1 : -1, leaving = x1 > x0 ? TILE_UNITS : 0;

  int32_t row = y0 >> TILE_UNIT_SHIFT, x = x0, y = within_tile(y0);
  if (row < 0) {
    if (last_row < 0)
      return 0;
    row = y = 0;
    x = i_clamp(x0 + rounded((float)(-1 - y0) * x_per_y), left, right);
  }
  uint32_t steps = 0;
  for (; row <= i_min(last_row, rows - 1); row++) {
    const int32_t top = row * TILE_UNITS - 1;
    const int32_t x_below = x0 + rounded((float)(i_min(top + TILE_UNITS, y1) - y0) * x_per_y);
    const int32_t end_x = row == last_row ? x1 : i_clamp(x_below, left, right);
    const int32_t end_y = row == last_row ? within_tile(y1) : TILE_UNITS;
    const int32_t last_column = i_clamp(end_x >> TILE_UNIT_SHIFT, -1, columns);
    int32_t column = i_clamp(x >> TILE_UNIT_SHIFT, -1, columns);
    uint32_t from = tile_point(within_tile(x), y);
    steps += (uint32_t)((last_column - column) * step) + 1;
    for (; column != last_column; column += step) {
      const int32_t border = column * TILE_UNITS + leaving - 1;
      y = i_clamp(y0 - top + rounded((float)(border - x0) * y_per_x), i_max(y, 1), end_y);
      keep_piece(sink, column, row, columns, from, tile_point(leaving, y), upwards);
      from = tile_point(TILE_UNITS - leaving, y);
    }
    keep_piece(sink, column, row, columns, from, tile_point(within_tile(end_x), end_y), upwards);
    x = end_x;
    y = 0;
  }
  return steps;
}
