// Render, GPU shape, for solid colours outside any group.
//
// It has the input, output and work of render.gpu.cl, and needs far fewer registers. It is a
// program of its own, so that a plain picture does not wait for the other to be compiled.
#include "kernels/render/tiles_gpu.h"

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
