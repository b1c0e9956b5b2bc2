// The loop over a group's tiles, which the two GPU-shaped render kernels share.
#pragma once

#include "kernels/render/cover_gpu.h"

#include "kernels/render/tile.h"

INLINE void draw_tiles(painter *p, render_params params, GLOBAL pool_header *header,
                       GLOBAL const tile_bucket *tiles, GLOBAL const placed_key *keys,
                       GLOBAL uint32_t *target, __local tile_memory *shared, bool all_features) {
  coverage cover;
  coverage_init(&cover, shared);
  FOR_EACH_TASK(task, params.grid.columns * params.grid.rows * TILE_ITEMS) {
    const panel_tile tile = panel_tile_at(params.grid, task / TILE_ITEMS);
    p->x = (params.first_column + tile.x) * TILE + (uint32_t)cover.left / PIXEL_UNITS;
    p->y = (params.first_row + tile.y) * TILE + (uint32_t)cover.top;
    draw_tile(p, &cover, params, tile, tiles, keys, target, all_features);
  }
  if (ITEM_INDEX == 0)
    header->status.stamp = params.stamp;
}
