// The loop over a group's tiles, which the two GPU-shaped render kernels share.
#pragma once

#include "kernels/render/cover_gpu.h"

#include "kernels/render/tile.h"

INLINE void draw_tiles(painter *p, render_params params, GLOBAL pool_header *header,
                       GLOBAL const tile_bucket *tiles, GLOBAL const placed_key *keys,
                       GLOBAL uint32_t *target, __local tile_memory *shared, bool all_features) {
  coverage cover;
  coverage_init(&cover, shared);
  // Counting by groups shows the compiler that all items go the same way.
  const uint32_t count = params.grid.columns * params.grid.rows;
  for (uint32_t i = (uint32_t)get_group_id(0); i < count; i += (uint32_t)get_num_groups(0)) {
    const panel_tile tile = panel_tile_at(params.grid, i);
    p->x = (params.first_column + tile.x) * TILE + cover.column;
    p->y = (params.first_row + tile.y) * TILE + cover.top;
    draw_tile(p, &cover, params, tile, tiles, keys, target, all_features);
  }
  if (ITEM_INDEX == 0)
    header->status.stamp = params.stamp;
}
