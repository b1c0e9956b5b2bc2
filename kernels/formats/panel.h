// Panel order: the map from a linear work index to a tile, which keeps neighbouring work close.
//
//   plain          row panels, width 2        column panels, width 2
//   0  1  2  3     0  2  4  6                 0  1 | 10 11
//   4  5  6  7     1  3  5  7                 2  3 |  8  9
//   8  9 10 11     ----------                 4  5 |  6  7
//                  11 10 9  8
//
// Every other panel runs backwards, so that work carries on where the last panel ended. The last
// panel may be narrower.
#pragma once

#include "kernels/formats/types.h"

enum { PANEL_PLAIN, PANEL_ROWS, PANEL_COLUMNS };

typedef struct panel_grid {
  uint32_t columns, rows; // of tiles
  uint32_t order, width;
} panel_grid;

typedef struct panel_tile {
  uint32_t x, y;
} panel_tile;

INLINE panel_tile panel_tile_at(panel_grid grid, uint32_t index) {
  if (grid.order == PANEL_PLAIN) {
    const panel_tile tile = {index % grid.columns, index / grid.columns};
    return tile;
  }
  const bool by_rows = grid.order == PANEL_ROWS;
  const uint32_t length = by_rows ? grid.columns : grid.rows;
  const uint32_t panel = index / (length * grid.width);
  const uint32_t within = index % (length * grid.width);
  const uint32_t left = (by_rows ? grid.rows : grid.columns) - panel * grid.width;
  const uint32_t width = left < grid.width ? left : grid.width;
  const uint32_t across = panel * grid.width + within % width;
  const uint32_t along = panel % 2 ? length - 1 - within / width : within / width;
  const panel_tile tile = {by_rows ? along : across, by_rows ? across : along};
  return tile;
}
