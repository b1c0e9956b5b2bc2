// Work: counts what rendering a pass would cost, so that a costly one is refused before it starts.
//
// In:   the tile table, the placed keys, the rasters, and the styling.
// Out:  the status's `work`, raised.
// Work: a tile per task. It runs only for a pass that might pass the limit.
#include "kernels/formats/place.h"
#include "kernels/formats/styling.h"
#include "kernels/work/count.h"

// The innermost of `group` and its ancestors that holds a later `layer`.
INLINE uint32_t group_holding(GLOBAL const style_group *groups, uint32_t group, uint32_t layer) {
  while (group && layer >= groups[group].end)
    group = groups[group].parent;
  return group;
}

// The lines of a raster that is cut into tiles were counted when it was made.
INLINE uint64_t edge_work(GLOBAL const uint32_t *pool, uint32_t address) {
  if (!(address & PLACED_UNCUT))
    return WORK_EDGE;
  GLOBAL const raster_key *key = (GLOBAL const raster_key *)(pool + (address & ~PLACED_UNCUT));
  return (uint64_t)u_max(key->line_count, WORK_EDGE / WORK_UNCUT_LINE) * WORK_UNCUT_LINE;
}

// A group of solid colours costs next to nothing, since it is folded into one colour. So a group is
// counted when it blends, or at its first key that has an edge or a shader.
INLINE uint64_t tile_work(GLOBAL const uint32_t *pool, GLOBAL const placed_key *keys,
                          uint32_t count, GLOBAL const style_layer *layers,
                          GLOBAL const style_group *groups) {
  uint64_t work = 0;
  uint32_t open = 0, counted = 0; // the innermost group that is so
  for (uint32_t i = 0; i < count; i++) {
    const uint32_t index = placed_layer(keys[i]);
    const style_layer layer = layers[index];
    const bool solid = placed_address(keys[i]) == PLACED_SOLID;
    work += (solid ? WORK_SOLID : edge_work(pool, placed_address(keys[i]))) +
            (layer.shader ? WORK_SHADER : 0);
    open = group_holding(groups, open, index);
    counted = group_holding(groups, counted, index);
    bool needs_pixels = !solid || layer.shader;
    for (uint32_t group = layer.group; group != open; group = groups[group].parent) {
      needs_pixels |= groups[group].blend != 0;
      work += groups[group].blend ? WORK_BLEND : WORK_SOLID;
    }
    open = layer.group;
    if (needs_pixels && open != counted) {
      work += (uint64_t)(groups[open].depth - groups[counted].depth) * WORK_GROUP;
      counted = open;
    }
  }
  return work >> 2 * (5 - CONFIG_TILE_SHIFT);
}

KERNEL(work_count, work_params, GLOBAL pool_header *header, GLOBAL const uint32_t *pool,
       GLOBAL const tile_bucket *tiles, GLOBAL const placed_key *keys,
       GLOBAL const style_layer *layers, GLOBAL const style_group *groups) {
  FOR_EACH_TASK(tile, params.tile_count) {
    const uint64_t work =
        tile_work(pool, keys + tiles[tile].start, tiles[tile].count, layers, groups);
    const uint64_t steps = work >> WORK_STEP_SHIFT;
    count_work(header, steps < MAX_WORK_STEPS ? (uint32_t)steps : MAX_WORK_STEPS - 1);
  }
}
