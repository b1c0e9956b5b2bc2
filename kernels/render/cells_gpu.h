// Adds up a key's lines, in the GPU shape: a work-group has a tile, and each of its work-items a
// few pixels of one column.
//
// If a key has few lines, every item looks at all of them. If it has many, the items share them out
// and add them into cells in local memory, as the CPU shape does. Either way an item ends up with
// the sums of its own pixels.
#pragma once

#include "kernels/render/overlap.h"

// A slot is a pixel.
enum { ROW_SLOTS = 1, SLOTS = CONFIG_ITEM_ROWS, TILE_ITEMS = TILE * TILE / SLOTS };

// The most lines that count as few.
enum { FEW_LINES = CONFIG_LINE_SWITCH };

// What the items of a work-group share.
typedef struct tile_memory {
  // A row for the top border, one for each row of pixels, and two that lines on the bottom reach.
  uint32_t cells[(TILE + 3) * TILE];
  // For step 1 of overlap.h: the last check that each range failed. Checks take turns with the two
  // rows, so an item may write the next while another still reads this one.
  uint32_t failed_checks[2][2];
  uint32_t candidate_columns; // a bit for each; zero between keys
  // How much the samples of each pixel differ from those above. Nothing reads the last row.
  uint32_t samples[TILE + 1][TILE][SAMPLE_VECTORS];
} tile_memory;

typedef struct coverage {
  uint32_t sums[SLOTS];
  uint32_t above;    // the sum of the pixel above the first
  int32_t left, top; // of the first pixel within the tile: in 1/256 px, and in rows
  uint32_t checks;   // for overlaps, so far
  __local tile_memory *shared;
} coverage;

#define FOR_EACH_SLOT(slot) UNROLLED for (uint32_t slot = 0; (slot) < SLOTS; (slot)++)

// Every item of the work-group calls this, once.
INLINE void coverage_init(coverage *cover, __local tile_memory *shared) {
  const uint32_t item = (uint32_t)get_local_id(0);
  cover->left = (int32_t)(item % TILE) * PIXEL_UNITS;
  cover->top = (int32_t)(item / TILE * SLOTS);
  cover->checks = 0;
  cover->shared = shared;
  if (item < 4)
    shared->failed_checks[item / 2][item % 2] = 0;
  if (item == 0)
    shared->candidate_columns = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void cover_all(coverage *cover, uint32_t sum) {
  cover->above = sum;
  FOR_EACH_SLOT(slot)
    cover->sums[slot] = sum;
}

// ---- Few lines

// Returns what the line adds to all of the item's pixels alike.
INLINE uint32_t add_line(coverage *cover, line_list list, uint32_t from, uint32_t to,
                         sum_format f) {
  const edge e = edge_in_tile(list, from, to);
  const int32_t highest = i_min(e.y0, e.y1), top = cover->top * PIXEL_UNITS;
  const int32_t right = cover->left + PIXEL_UNITS;
  const uint32_t common =
      highest == 0 && !list.uncut ? top_crossing_sum(top_crossing_of(from, to), cover->left, f) : 0;
  const int32_t width = i_min(e.x1, right) - i_max(e.x0, cover->left);
  if (width <= 0 || highest >= top + SLOTS * PIXEL_UNITS)
    return common;
  if (f.sample != WHOLE_PIXEL) {
    const int32_t row =
        first_row_below(e, slope_of(e), cover->left + (f.sample & 255), f.sample >> 8) - cover->top;
    FOR_EACH_SLOT(slot)
      cover->sums[slot] += when((int32_t)slot >= row, (uint32_t)(e.sign * pixel_area(f)));
    return common;
  }
  if (i_max(e.y0, e.y1) < top)
    return common + (uint32_t)e.sign * ((uint32_t)(width * f.y_units) +
                                        when(e.x0 <= cover->left, f.corner << CORNER_BITS) +
                                        when(e.x1 >= right, f.corner));
  const slices s = slice_edge(e, slope_of(e), cover->left, f);
  float above = depth_below(s, (float)cover->top);
  cover->above += corners_below(s, (float)cover->top);
  FOR_EACH_SLOT(slot) {
    const float bottom = (float)(cover->top + (int32_t)slot + 1), depth = depth_below(s, bottom);
    cover->sums[slot] += (uint32_t)v_round((depth - above) * s.weight) + corners_below(s, bottom);
    above = depth;
  }
  return common;
}

// Each item goes through all lines for its own pixels, with no barrier.
INLINE void cover_alone(coverage *cover, line_list lines, sum_format f) {
  cover_all(cover, 0);
  uint32_t common = uniform_sum(f, f.winding);
  while (lines.count) {
    const line_run run = take_line_run(&lines);
    GLOBAL const uint64_t *words = (GLOBAL const uint64_t *)run.words;
    uint64_t next = words[0]; // each line is loaded a turn early, to hide the wait
    for (uint32_t i = 0; i < run.count; i++) {
      const uint64_t line = next;
      next = words[i + 1];
      common += add_line(cover, lines, (uint32_t)line, (uint32_t)(line >> 32), f);
    }
  }
  cover->above += common;
  FOR_EACH_SLOT(slot)
    cover->sums[slot] += common;
}

// ---- Many lines

// Each row gets the difference of two rounded sums, so the roundings cancel and the pixels below
// the line get exactly its width.
INLINE void add_to_cells(__local uint32_t *cells, line_list list, uint32_t from, uint32_t to,
                         sum_format f) {
  const edge e = edge_in_tile(list, from, to);
  if (i_min(e.y0, e.y1) == 0 && !list.uncut)
    for (int32_t column = 0; column < TILE; column++)
      word_add(cells + column,
               top_crossing_sum(top_crossing_of(from, to), column * PIXEL_UNITS, f));
  if (e.x0 == e.x1)
    return;
  const float slope = slope_of(e);
  const int32_t right = i_min(e.x1, TILE * PIXEL_UNITS);
  for (int32_t column = i_max(e.x0, 0) / PIXEL_UNITS; column * PIXEL_UNITS < right; column++) {
    const slices s = slice_edge(e, slope, column * PIXEL_UNITS, f);
    int32_t row = (int32_t)f_clamp(s.top + 1, 0, TILE + 1) - 1; // -1 is the top border
    uint32_t sum = 0;
    for (float above = depth_below(s, (float)row); (float)row < f_min(s.top + s.height, TILE);
         row++) {
      const float bottom = (float)row + 1, depth = depth_below(s, bottom);
      const uint32_t next =
          (uint32_t)v_round((depth - above) * s.weight) + corners_below(s, bottom);
      word_add(cells + (row + 1) * TILE + column, next - sum);
      above = depth;
      sum = next;
    }
    word_add(cells + (row + 1) * TILE + column, sum_below(s) - sum);
  }
}

// The items clear the cells, add a share of the lines each, and then add up their own columns.
INLINE void cover_together(coverage *cover, line_list lines, sum_format f) {
  __local uint32_t *column = cover->shared->cells + cover->left / PIXEL_UNITS;
  if (cover->top == 0)
    column[0] = uniform_sum(f, f.winding);
  FOR_EACH_SLOT(slot)
    column[(cover->top + slot + 1) * TILE] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint32_t address = lines.address;
  for (uint32_t i = (uint32_t)get_local_id(0); i < lines.count; i += TILE_ITEMS) {
    address =
        chain_advance(lines.header, lines.block_shift, address, u_min(i, TILE_ITEMS) * LINE_WORDS);
    const uint64_t line = *(GLOBAL const uint64_t *)(lines.pool + address);
    add_to_cells(cover->shared->cells, lines, (uint32_t)line, (uint32_t)(line >> 32), f);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint32_t sum = 0;
  for (int32_t row = 0; row <= cover->top; row++)
    sum += column[row * TILE];
  cover->above = sum;
  FOR_EACH_SLOT(slot) {
    sum += column[(cover->top + slot + 1) * TILE];
    cover->sums[slot] = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}
