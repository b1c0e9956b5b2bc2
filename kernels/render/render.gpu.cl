// Render, GPU shape: turns each tile's sorted keys into pixels.
//
// In:   the tile table, the placed keys, the rasters' lines, and the styling.
// Out:  every pixel of some rows of tiles.
// Work: a tile per group, in panel order. The plain kernel is for solid
//       colours outside any group, and needs far fewer registers.
// Overflow: none, since the host knows how deep the groups go.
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

KERNEL_OF_GROUP(TILE_ITEMS, render_rich, render_params, GLOBAL pool_header *header,
                GLOBAL const uint32_t *pool, GLOBAL const tile_bucket *tiles,
                GLOBAL const placed_key *keys, GLOBAL const place_command *commands,
                GLOBAL const style_layer *layers, GLOBAL const style_group *groups,
                GLOBAL const uint32_t *shaders, GLOBAL const uint32_t *heap,
                GLOBAL uint32_t *target, GLOBAL vcolor *stacks, GLOBAL open_group *open) {
  __local tile_memory shared;
  painter p;
  painter_init(&p, params, header, pool, commands, layers, groups, shaders, heap);
  p.stack = stacks + ITEM_INDEX;
  p.stride = ITEM_COUNT;
  p.open = open + (uint64_t)ITEM_INDEX * params.levels;
  draw_tiles(&p, params, header, tiles, keys, target, &shared, /*all_features=*/true);
}

KERNEL_OF_GROUP(TILE_ITEMS, render_plain, render_params, GLOBAL pool_header *header,
                GLOBAL const uint32_t *pool, GLOBAL const tile_bucket *tiles,
                GLOBAL const placed_key *keys, GLOBAL const place_command *commands,
                GLOBAL const style_layer *layers, GLOBAL uint32_t *target) {
  __local tile_memory shared;
  painter p;
  painter_init(&p, params, header, pool, commands, layers, 0, 0, 0);
  p.stack = 0;
  p.stride = 0;
  draw_tiles(&p, params, header, tiles, keys, target, &shared, /*all_features=*/false);
}
