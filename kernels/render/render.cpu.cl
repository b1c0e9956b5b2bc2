// Render, CPU shape: turns each tile's sorted keys into pixels.
//
// In:   the tile table, the placed keys, the rasters' lines, and the styling.
// Out:  every pixel of some rows of tiles, or of a few small boxes of them.
// Work: a few tiles per task, in panel order.
// Overflow: none, since the host knows how deep the groups go.
#include "kernels/render/cover_cpu.h"

#include "kernels/render/tile.h"

// Neighbours share the lines of the cache that hold their keys and their pixels.
enum { TASK_TILES = 4 };

// A tile's rows are too many streams for the processor to foresee.
INLINE void prefetch_target(render_params params, uint32_t x, uint32_t y, GLOBAL uint32_t *target) {
  const device_image image = params.target;
  if (x + TILE > image.width || y + TILE > image.height || streams_to(image, target) ||
      params.changed_count)
    return;
  GLOBAL const uint32_t *row = target + image.offset + (uint64_t)y * image.stride + x;
  for (uint32_t i = 0; i < TILE; i++, row += image.stride) {
    PREFETCH(row);
    PREFETCH(row + TILE / 2);
  }
}

// Counts through the boxes one after the other, each row by row.
INLINE panel_tile tile_in_boxes(const render_params *params, uint32_t index) {
  for (uint32_t i = 0;; i++) {
    const tile_box box = params->boxes[i];
    const uint32_t columns = box.x1 - box.x0, count = columns * (box.y1 - box.y0);
    if (index < count) {
      const panel_tile tile = {box.x0 + index % columns, box.y0 + index / columns};
      return tile;
    }
    index -= count;
  }
}

KERNEL(render_rich, render_params, GLOBAL pool_header *header, GLOBAL const uint32_t *pool,
       GLOBAL const tile_bucket *tiles, GLOBAL const placed_key *keys,
       GLOBAL const place_command *commands, GLOBAL const style_layer *layers,
       GLOBAL const style_group *groups, GLOBAL const uint32_t *shaders,
       GLOBAL const uint32_t *heap, GLOBAL uint32_t *target, GLOBAL vcolor *stacks,
       GLOBAL open_group *open) {
  coverage cover;
  coverage_init(&cover);
  painter p;
  painter_init(&p, params, header, pool, commands, layers, groups, shaders, heap);
  p.stack = stacks + (uint64_t)ITEM_INDEX * params.levels * SLOTS;
  p.open = open + (uint64_t)ITEM_INDEX * (params.levels + 2); // a line of the cache apart
  const uint32_t count = params.grid.columns * params.grid.rows;
  FOR_EACH_TASK(task, (count + TASK_TILES - 1) / TASK_TILES) {
    for (uint32_t i = task * TASK_TILES; i < u_min((task + 1) * TASK_TILES, count); i++) {
      const panel_tile tile =
          params.box_count ? tile_in_boxes(&params, i) : panel_tile_at(params.grid, i);
      p.x = (params.first_column + tile.x) * TILE;
      p.y = (params.first_row + tile.y) * TILE;
      prefetch_target(params, p.x + TILE, p.y - params.target_row * TILE, target);
      draw_tile(&p, &cover, params, tile, tiles, keys, target, /*all_features=*/true);
    }
  }
  v_end_streaming();
  if (ITEM_INDEX == 0)
    header->status.stamp = params.stamp;
}
