// What both shapes of the place kernel do with one key of a command.
#pragma once

#include "kernels/formats/place.h"
#include "kernels/formats/pool.h"
#include "kernels/rasters/units.h"

// Entries of the tile table, from `first` up to `end`.
typedef struct tile_run {
  int32_t first, end;
} tile_run;

// The tiles that a key covers within the command's clip. There may be none.
INLINE tile_run tiles_of(raster_key key, place_command command, uint32_t columns) {
  const int32_t column = key_column(key) + (command.x >> TILE_UNIT_SHIFT);
  const int32_t row = key_row(key) + (command.y >> TILE_UNIT_SHIFT);
  const int32_t row_start = row * (int32_t)columns;
  const bool shows = row >= command.clip.y0 && row < command.clip.y1;
  const tile_run run = {row_start + i_max(column, command.clip.x0),
                        row_start + (shows ? i_min(column + key_length(key), command.clip.x1) : 0)};
  return run;
}

// An uncut raster's one key goes to all tiles of the clip. These are those in its row `row`.
INLINE tile_run tiles_of_uncut(place_command command, uint32_t row, uint32_t columns) {
  const int32_t row_start = (int32_t)((command.clip.y0 + row) * columns);
  const tile_run run = {.first = row_start + command.clip.x0, .end = row_start + command.clip.x1};
  return run;
}

INLINE placed_key placed_uncut(place_command command, raster_head head) {
  return placed_key_of(command.layer & PLACE_LAYER_MASK, head.keys | PLACED_UNCUT);
}

INLINE bool hides_the_rest(raster_key key, place_command command) {
  return !key.line_count && command.layer & PLACE_OCCLUDES;
}

INLINE placed_key placed(raster_key key, place_command command, uint32_t address) {
  return placed_key_of(command.layer & PLACE_LAYER_MASK, key.line_count ? address : PLACED_SOLID);
}

// Takes room for `count` placed keys. Returns false if there is too little.
INLINE bool take_keys(GLOBAL pool_header *header, place_params params, uint32_t count,
                      uint32_t *start) {
  *start = word_add(&header->placed_keys, count);
  const uint64_t end = (uint64_t)*start + count;
  if (end <= params.key_room)
    return true;
  word_max(&header->status.wanted_keys, end >> 32 ? 0xffffffffU : (uint32_t)end);
  return false;
}
