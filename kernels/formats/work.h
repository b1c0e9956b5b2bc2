// The prices at which the work of a drawing is counted towards its limit.
//
// A unit is about a nanosecond on one core of a desktop processor. Work is counted and not timed,
// so that a file fares alike on every machine. The prices need only be right within a small factor.
#pragma once

#include "kernels/formats/types.h"

// The status of a frame counts in steps of 2 to this power units, so that one word is enough.
enum { WORK_STEP_SHIFT = 10 };

// Making a line, and later adding it up. One that crosses a tile's border is likely to be long.
enum { WORK_LINE = 20, WORK_CUT_LINE = 170 };

// Following a line through a tile, or along a row of tiles beside the raster's box.
enum { WORK_LINE_STEP = 10 };

// A line of an uncut raster, which is added up again for each tile that the raster is placed in.
enum { WORK_UNCUT_LINE = 15 };

// Placing a layer, for each 32 by 32 pixels of its box. This counts also where it is hidden.
enum { WORK_PLACE = 2 };

// For 32 by 32 pixels of a layer: when they are all covered, when they have an edge, what a shader
// adds to either, compositing a group, and what a blend mode adds to that.
enum { WORK_SOLID = 10, WORK_EDGE = 250, WORK_SHADER = 3000, WORK_GROUP = 2000, WORK_BLEND = 2000 };

typedef struct work_params {
  uint32_t tile_count;
} work_params;
