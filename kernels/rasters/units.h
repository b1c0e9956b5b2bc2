// The coordinates in which lines are cut: 1/256 px from the corner of the raster's box, less one.
// The one gives each tile its right and bottom borders, and leaves a shift to find the tile.
#pragma once

#include "kernels/formats/raster.h"
#include "kernels/vector.h"

enum { TILE_UNIT_SHIFT = CONFIG_TILE_SHIFT + PIXEL_SHIFT, TILE_UNITS = 1 << TILE_UNIT_SHIFT };

INLINE int32_t origin_in_box(int32_t translation, int32_t first_tile) {
  return translation - first_tile * TILE_UNITS - 1;
}

// Where a level line of a hinted raster goes: to the nearest quarter of a pixel within its tile.
// Its neighbours may stay, since the upright lines that would join it to them change no pixel.
INLINE vint hinted_level(vint y) {
  enum { QUARTER = PIXEL_UNITS / 4 };
  return vi_max(((y + 1 + QUARTER / 2) & -QUARTER) - 1, y & -TILE_UNITS);
}

INLINE int32_t within_tile(int32_t coordinate) {
  return (coordinate & (TILE_UNITS - 1)) + 1;
}

INLINE uint32_t tile_point(int32_t x, int32_t y) {
  return (uint32_t)(y << 16 | x);
}

INLINE bool is_inside(int32_t winding, uint32_t flags) {
  return (is_even_odd(flags) ? winding & 1 : winding) != 0;
}

// The `tile` of the key in the first column of the box's row `row`.
INLINE uint32_t row_of_keys(GLOBAL const raster_command *command, uint32_t row) {
  return (command->flags & KEY_FLAGS) | (command->box.y0 + row) << KEY_AXIS_BITS | command->box.x0;
}
