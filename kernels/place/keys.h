// What both shapes of the place kernel do with one key of a command.
#pragma once

#include "kernels/formats/place.h"
#include "kernels/formats/pool.h"
#include "kernels/portable.h"

// Entries of the tile table, from `first` up to `end`.
typedef struct tile_run {
  int32_t first, end;
} tile_run;

// The tiles that a key covers within the command's clip. There may be none.
INLINE tile_run tiles_of(raster_key key, place_command command, uint32_t columns) {
  const int32_t column = key_column(key) + command.x, row = key_row(key) + command.y;
  const int32_t row_start = row * (int32_t)columns;
  const bool shows = row >= command.clip.y0 && row < command.clip.y1;
  const tile_run run = {row_start + i_max(column, command.clip.x0),
                        row_start + (shows ? i_min(column + key_length(key), command.clip.x1) : 0)};
  return run;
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
