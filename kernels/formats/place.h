// Place commands, and the placed keys and the tile table that they become.
#pragma once

#include "kernels/formats/raster.h"

// A command's layer has these flags above it.
enum {
  PLACE_OCCLUDES = 1 << 30, // a span of the raster hides all earlier commands
  PLACE_UNCUT = 1 << 29,    // as the raster is
  PLACE_HINTED = 1 << 28,   // an uncut raster's level lines move once it has been placed
  PLACE_LAYER_MASK = PLACE_HINTED - 1
};

// Commands are in order of their layers. Render looks up the command of an uncut raster by its
// layer, so a list that has any must have just one command on each layer.
typedef struct place_command {
  uint32_t raster;
  uint32_t layer;
  int32_t x, y;  // added to the raster, in 1/256 px: whole tiles, unless it is uncut
  tile_box clip; // after that; within the picture, and not empty
} place_command;

//   63              32               0
//   +---------------+----------------+
//   | layer         | address of the |
//   |               | edge key       |
//   +---------------+----------------+
typedef uint64_t placed_key;

#define PLACED_SOLID 0xffffffffU // in place of an address: a tile of a span
#define PLACED_UNCUT 0x80000000U // added to the address of an uncut raster's key

INLINE placed_key placed_key_of(uint32_t layer, uint32_t address) {
  return (uint64_t)layer << 32 | address;
}

INLINE uint32_t placed_layer(placed_key key) {
  return (uint32_t)(key >> 32);
}

INLINE uint32_t placed_address(placed_key key) {
  return (uint32_t)key;
}

// An entry of the tile table, and a segment for the sort.
typedef struct tile_bucket {
  uint32_t start, count;
} tile_bucket;

typedef struct place_params {
  uint32_t block_shift;
  uint32_t count;         // of the commands
  uint32_t columns, rows; // of tiles
  uint32_t key_room;
  uint32_t band_rows; // per task, in the CPU shape
  uint32_t lanes;     // of all commands, in the GPU shape
} place_params;
