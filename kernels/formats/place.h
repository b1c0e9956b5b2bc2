// Place commands, and the placed keys and the tile table that they become.
#pragma once

#include "kernels/formats/raster.h"

enum { PLACE_OCCLUDES = 1 << 30, PLACE_LAYER_MASK = PLACE_OCCLUDES - 1 };

// Commands are in order of their layers.
typedef struct place_command {
  uint32_t raster;
  uint32_t layer; // with PLACE_OCCLUDES if a span of it hides all earlier commands
  int16_t x, y;   // added to the raster's tiles
  tile_box clip;  // after that; within the picture, and not empty
} place_command;

//   63              32               0
//   +---------------+----------------+
//   | layer         | address of the |
//   |               | edge key       |
//   +---------------+----------------+
typedef uint64_t placed_key;

#define PLACED_SOLID 0xffffffffU // in place of an address: a tile of a span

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
