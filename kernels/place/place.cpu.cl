// Place, CPU shape: turns rasters into a bucket of keys for each tile.
//
// In:   place commands, and the rasters' keys.
// Out:  the tile table, and the placed keys that no later span hides.
// Work: a band of rows per task, so no tile is shared. One pass counts from the last command to the
//       first, and the next stores from the first to the last, which leaves buckets in order.
// Overflow: the band's buckets are left empty, and the keys are counted.
#include "kernels/place/keys.h"

typedef struct band {
  place_params params;
  GLOBAL const pool_header *header;
  GLOBAL const uint32_t *pool;
  GLOBAL const raster_head *rasters;
  GLOBAL const place_command *commands;
  GLOBAL tile_bucket *tiles;
  GLOBAL uint32_t *occluders; // for each tile, one more than the command that hides all before it
  GLOBAL placed_key *keys;
  uint16_t top, bottom;
} band;

// Counts or stores a key of the command `index` in a run of tiles.
INLINE void place_run(band b, tile_run run, uint32_t index, placed_key key, bool hides,
                      bool storing) {
  for (int32_t tile = run.first; tile < run.end; tile++) {
    const uint32_t occluder = b.occluders[tile];
    if (!storing) {
      b.tiles[tile].count += occluder == 0;
      b.occluders[tile] = u_max(occluder, hides ? index + 1 : 0);
    } else if (index + 1 >= occluder) {
      b.keys[b.tiles[tile].start + b.tiles[tile].count++] = key;
    }
  }
}

INLINE void place_in_band(band b, uint32_t index, bool storing) {
  place_command command = b.commands[index];
  command.clip.y0 = (uint16_t)u_max(command.clip.y0, b.top);
  command.clip.y1 = (uint16_t)u_min(command.clip.y1, b.bottom);
  const raster_head head = b.rasters[command.raster];
  if (command.layer & PLACE_UNCUT) {
    for (uint32_t row = 0; head.key_count && command.clip.y0 + row < command.clip.y1; row++)
      place_run(b, tiles_of_uncut(command, row, b.params.columns), index,
                placed_uncut(command, head), /*hides=*/false, storing);
    return;
  }
  uint32_t address = head.keys;
  for (uint32_t left = head.key_count; left > 0; left--) {
    const raster_key key = *(GLOBAL const raster_key *)(b.pool + address);
    if (key_row(key) + (command.y >> TILE_UNIT_SHIFT) >= command.clip.y1)
      return; // the keys are in order of rows
    place_run(b, tiles_of(key, command, b.params.columns), index, placed(key, command, address),
              hides_the_rest(key, command), storing);
    address = chain_advance(b.header, b.params.block_shift, address, KEY_WORDS);
  }
}

// Picks the band's commands from a batch at a time, since a branch on each would often miss.
INLINE void pass_over_band(band b, bool storing) {
  enum { BATCH = 256, AHEAD = 8 };
  uint32_t picked[BATCH];
  for (uint32_t done = 0; done < b.params.count; done += BATCH) {
    uint32_t count = 0;
    for (uint32_t i = done; i < u_min(done + BATCH, b.params.count); i++) {
      const uint32_t index = storing ? i : b.params.count - 1 - i;
      picked[count] = index;
      count += (b.commands[index].clip.y0 < b.bottom) & (b.commands[index].clip.y1 > b.top);
    }
    for (uint32_t i = 0; i < count; i++) {
      PREFETCH(b.pool + b.rasters[b.commands[picked[u_min(i + AHEAD, count - 1)]].raster].keys);
      place_in_band(b, picked[i], storing);
    }
  }
}

KERNEL(place_bands, place_params, GLOBAL pool_header *header, GLOBAL const uint32_t *pool,
       GLOBAL const raster_head *rasters, GLOBAL const place_command *commands,
       GLOBAL tile_bucket *tiles, GLOBAL uint32_t *occluders, GLOBAL placed_key *keys) {
  FOR_EACH_TASK(task, (params.rows + params.band_rows - 1) / params.band_rows) {
    const uint32_t top = task * params.band_rows,
                   bottom = u_min(top + params.band_rows, params.rows);
    const band b = {.params = params,
                    .header = header,
                    .pool = pool,
                    .rasters = rasters,
                    .commands = commands,
                    .tiles = tiles,
                    .occluders = occluders,
                    .keys = keys,
                    .top = (uint16_t)top,
                    .bottom = (uint16_t)bottom};
    const uint32_t first = top * params.columns, end = bottom * params.columns;
    for (uint32_t tile = first; tile < end; tile++)
      tiles[tile].count = occluders[tile] = 0;
    pass_over_band(b, /*storing=*/false);

    uint64_t total = 0;
    for (uint32_t tile = first; tile < end; tile++)
      total += tiles[tile].count;
    uint32_t start = 0;
    const bool fits =
        take_keys(header, params, total >> 32 ? 0xffffffffU : (uint32_t)total, &start);
    for (uint32_t tile = first; tile < end; tile++) {
      tiles[tile].start = fits ? start : 0;
      start += tiles[tile].count;
      tiles[tile].count = 0;
    }
    if (fits)
      pass_over_band(b, /*storing=*/true);
  }
}
