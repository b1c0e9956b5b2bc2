// Coverage, GPU shape: a work-item has a few pixels of one column, and looks at every line. The
// lanes of a tile read the same words at once and share nothing, so there are no barriers.
#pragma once

#include "kernels/render/area.h"

// A slot is a pixel.
enum { ROW_SLOTS = 1, SLOTS = CONFIG_ITEM_ROWS };

typedef struct coverage {
  int32_t sums[SLOTS];
  int32_t left, top; // of the first pixel within the tile: in 1/256 px, and in rows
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

INLINE void cover_key(coverage *cover, GLOBAL const uint32_t *pool, GLOBAL const pool_books *books,
                      uint32_t block_shift, raster_key key, measure m) {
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
    address = chain_advance(books, block_shift, address, count * LINE_WORDS);
  }
  FOR_EACH_SLOT(slot)
    cover->sums[slot] = (int32_t)((uint32_t)cover->sums[slot] + common);
}
