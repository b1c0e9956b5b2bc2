// Render, GPU shape: turns each tile's sorted keys into pixels.
//
// In:   the tile table, the placed keys, the rasters' lines, and the styling.
// Out:  every pixel of some rows of tiles.
// Work: a few tiles per group, one after the other, in panel order.
// Overflow: none, since the host knows how deep the groups go.
#include "kernels/render/tiles_gpu.h"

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
