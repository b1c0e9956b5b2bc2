// Coverage, GPU shape: a group has a tile, and each of its work-items a few pixels of one column.
//
// If a key has few lines, every item looks at all of them, with no barrier. If it has many, the
// items share them out and add them into cells in local memory, as the CPU shape does.
#pragma once

#include "kernels/render/area.h"

// A slot is a pixel.
enum { ROW_SLOTS = 1, SLOTS = CONFIG_ITEM_ROWS, TILE_ITEMS = TILE * TILE / SLOTS };
enum { FEW_LINES = 12, TILE_CELLS = (TILE + 2) * TILE };

typedef struct coverage {
  int32_t sums[SLOTS];
  int32_t left, top; // of the first pixel within the tile: in 1/256 px, and in rows
  __local uint32_t *cells;
} coverage;

#define FOR_EACH_SLOT(slot) UNROLLED for (uint32_t slot = 0; (slot) < SLOTS; (slot)++)
#define FOR_EACH_SLOT_BY_ROWS(slot) FOR_EACH_SLOT(slot)

typedef struct covered {
  int32_t sum;
  uint32_t slot;
} covered;

#define FOR_EACH_COVERED(at, cover)                                                                \
  UNROLLED for (covered at = {0, 0};                                                               \
                (at).slot < SLOTS && ((at).sum = (cover)->sums[(at).slot], true); (at).slot++)

INLINE void cover_all(coverage *cover, int32_t sum) {
  FOR_EACH_SLOT(slot)
    cover->sums[slot] = sum;
}

// Returns what the line adds to all of the item's pixels alike.
INLINE int32_t add_line(coverage *cover, uint32_t from, uint32_t to, measure m) {
  const edge e = edge_of(from, to);
  const int32_t highest = i_min(e.y0, e.y1), top = cover->top * PIXEL_UNITS;
  const int32_t common = highest == 0 ? top_crossing(from, to, cover->left, m) : 0;
  const int32_t width = i_min(e.x1, cover->left + PIXEL_UNITS) - i_max(e.x0, cover->left);
  if (width <= 0 || highest >= top + SLOTS * PIXEL_UNITS)
    return common;
  if (m.sample != WHOLE_PIXEL) {
    const int32_t row = first_row_below(e, slope_of(e), cover->left, m) - cover->top;
    FOR_EACH_SLOT(slot)
      cover->sums[slot] += (int32_t)slot >= row ? e.sign * m.depth * PIXEL_UNITS : 0;
    return common;
  }
  if (i_max(e.y0, e.y1) <= top)
    return common + width * e.sign * m.depth;
  const slices s = slice_edge(e, slope_of(e), cover->left, m);
  float above = depth_below(s, (float)cover->top);
  FOR_EACH_SLOT(slot) {
    const float depth = depth_below(s, (float)(cover->top + (int32_t)slot + 1));
    cover->sums[slot] += v_round((depth - above) * s.weight);
    above = depth;
  }
  return common;
}

INLINE void add_to_cells(__local uint32_t *cells, uint32_t from, uint32_t to, measure m) {
  const edge e = edge_of(from, to);
  if (i_min(e.y0, e.y1) == 0)
    for (int32_t column = 0; column < TILE; column++)
      word_add(cells + column, (uint32_t)top_crossing(from, to, column * PIXEL_UNITS, m));
  if (e.x0 == e.x1)
    return;
  const float slope = slope_of(e);
  for (int32_t column = e.x0 / PIXEL_UNITS; column * PIXEL_UNITS < e.x1; column++) {
    const slices s = slice_edge(e, slope, column * PIXEL_UNITS, m);
    int32_t row = (int32_t)s.top, sum = 0;
    for (float above = 0; (float)row < f_min(s.top + s.height, TILE); row++) {
      const float depth = depth_below(s, (float)row + 1);
      const int32_t next = v_round((depth - above) * s.weight);
      word_add(cells + row * TILE + column, (uint32_t)(next - sum));
      above = depth;
      sum = next;
    }
    word_add(cells + row * TILE + column, (uint32_t)(v_round(s.weight) - sum));
  }
}

INLINE void cover_together(coverage *cover, GLOBAL const uint32_t *pool,
                           GLOBAL const pool_header *header, uint32_t block_shift, raster_key key,
                           measure m) {
  const uint32_t item = (uint32_t)get_local_id(0);
  __local uint32_t *column = cover->cells + cover->left / PIXEL_UNITS;
  FOR_EACH_SLOT(slot)
    column[(cover->top + slot) * TILE] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint32_t i = item, address = key.lines; i < key.line_count; i += TILE_ITEMS) {
    address = chain_advance(header, block_shift, address, u_min(i, TILE_ITEMS) * LINE_WORDS);
    const uint64_t line = *(GLOBAL const uint64_t *)(pool + address);
    add_to_cells(cover->cells, (uint32_t)line, (uint32_t)(line >> 32), m);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint32_t sum = m.start;
  for (int32_t row = 0; row < cover->top; row++)
    sum += column[row * TILE];
  FOR_EACH_SLOT(slot) {
    sum += column[(cover->top + slot) * TILE];
    cover->sums[slot] = (int32_t)sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void cover_key(coverage *cover, GLOBAL const uint32_t *pool,
                      GLOBAL const pool_header *header, uint32_t block_shift, raster_key key,
                      measure m) {
  if (key.line_count > FEW_LINES && m.sample == WHOLE_PIXEL) {
    cover_together(cover, pool, header, block_shift, key, m);
    return;
  }
  cover_all(cover, 0);
  uint32_t common = m.start;
  for (uint32_t left = key.line_count, address = key.lines;;) {
    const uint32_t count = u_min(left, block_room(address, block_shift) / LINE_WORDS);
    GLOBAL const uint64_t *lines = (GLOBAL const uint64_t *)(pool + address);
    uint64_t next = lines[0];
    for (uint32_t i = 0; i < count; i++) {
      const uint64_t line = next;
      next = lines[i + 1];
      common += (uint32_t)add_line(cover, (uint32_t)line, (uint32_t)(line >> 32), m);
    }
    left -= count;
    if (!left)
      break;
    address = chain_advance(header, block_shift, address, count * LINE_WORDS);
  }
  FOR_EACH_SLOT(slot)
    cover->sums[slot] = (int32_t)((uint32_t)cover->sums[slot] + common);
}
