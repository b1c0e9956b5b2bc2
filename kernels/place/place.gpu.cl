// Place, GPU shape: turns rasters into a bucket of keys for each tile, in four launches.
// They find each tile's last opaque span, count the keys from that one on, reserve room, and store.
//
// In:   place commands, the first lane of each, and the rasters' keys. The tile table, and the
//       occluders that follow it, are zero.
// Out:  the tile table, and the placed keys that no later span hides, in any order.
// Work: a command has lanes by the size of its clip, and they share its keys.
// Overflow: a bucket that does not fit is left empty, and the keys are counted.
#include "kernels/place/keys.h"
#include "kernels/search.h"

enum { STEP_HIDE, STEP_COUNT, STEP_STORE };

#define HIDDEN_TILE 0xffffffffU

// A tile's occluder is one more than the command that hides all before it.
INLINE GLOBAL uint32_t *occluders_after(GLOBAL tile_bucket *tiles, place_params params) {
  return (GLOBAL uint32_t *)(tiles + params.columns * params.rows);
}

// Does one step for a key of the command `index` in a run of tiles.
INLINE void visit_run(uint32_t step, tile_run run, uint32_t index, placed_key key,
                      GLOBAL tile_bucket *tiles, GLOBAL uint32_t *occluders,
                      GLOBAL placed_key *keys) {
  for (int32_t tile = run.first; tile < run.end; tile++) {
    if (step == STEP_HIDE) {
      word_max(occluders + tile, index + 1);
    } else if (index + 1 >= occluders[tile]) {
      const uint32_t earlier = word_add(&tiles[tile].count, 1);
      if (step == STEP_STORE)
        keys[tiles[tile].start + earlier] = key;
    }
  }
}

// The lanes of a command take its keys in turn, or the rows of its clip if the raster is uncut.
INLINE void visit_keys(uint32_t step, place_params params, GLOBAL const pool_header *header,
                       GLOBAL const uint32_t *pool, GLOBAL const raster_head *rasters,
                       GLOBAL const place_command *commands, GLOBAL const uint32_t *starts,
                       GLOBAL tile_bucket *tiles, GLOBAL placed_key *keys) {
  GLOBAL uint32_t *occluders = occluders_after(tiles, params);
  FOR_EACH_TASK(task, params.lanes) {
    const uint32_t index = owner_of(starts, 1, params.count, task);
    const place_command command = commands[index];
    if (step == STEP_HIDE && !(command.layer & PLACE_OCCLUDES))
      continue;
    const raster_head head = rasters[command.raster];
    const uint32_t lane = task - starts[index], lanes = starts[index + 1] - starts[index];
    if (command.layer & PLACE_UNCUT) {
      for (uint32_t row = lane; head.key_count && command.clip.y0 + row < command.clip.y1;
           row += lanes)
        visit_run(step, tiles_of_uncut(command, row, params.columns), index,
                  placed_uncut(command, head), tiles, occluders, keys);
      continue;
    }
    uint32_t address = head.keys, reached = 0;
    for (uint32_t i = lane; i < head.key_count; i += lanes) {
      address = chain_advance(header, params.block_shift, address, (i - reached) * KEY_WORDS);
      reached = i;
      const raster_key key = *(GLOBAL const raster_key *)(pool + address);
      if (step != STEP_HIDE || hides_the_rest(key, command))
        visit_run(step, tiles_of(key, command, params.columns), index,
                  placed(key, command, address), tiles, occluders, keys);
    }
  }
}

KERNEL(place_hide, place_params, GLOBAL const pool_header *header, GLOBAL const uint32_t *pool,
       GLOBAL const raster_head *rasters, GLOBAL const place_command *commands,
       GLOBAL const uint32_t *starts, GLOBAL tile_bucket *tiles, GLOBAL placed_key *keys) {
  visit_keys(STEP_HIDE, params, header, pool, rasters, commands, starts, tiles, keys);
}

KERNEL(place_count, place_params, GLOBAL const pool_header *header, GLOBAL const uint32_t *pool,
       GLOBAL const raster_head *rasters, GLOBAL const place_command *commands,
       GLOBAL const uint32_t *starts, GLOBAL tile_bucket *tiles, GLOBAL placed_key *keys) {
  visit_keys(STEP_COUNT, params, header, pool, rasters, commands, starts, tiles, keys);
}

KERNEL(place_reserve, place_params, GLOBAL pool_header *header, GLOBAL tile_bucket *tiles) {
  FOR_EACH_TASK(tile, params.columns * params.rows) {
    uint32_t start = 0;
    if (tiles[tile].count && !take_keys(header, params, tiles[tile].count, &start)) {
      occluders_after(tiles, params)[tile] = HIDDEN_TILE;
      start = 0;
    }
    tiles[tile].start = start;
    tiles[tile].count = 0;
  }
}

KERNEL(place_store, place_params, GLOBAL const pool_header *header, GLOBAL const uint32_t *pool,
       GLOBAL const raster_head *rasters, GLOBAL const place_command *commands,
       GLOBAL const uint32_t *starts, GLOBAL tile_bucket *tiles, GLOBAL placed_key *keys) {
  visit_keys(STEP_STORE, params, header, pool, rasters, commands, starts, tiles, keys);
}
