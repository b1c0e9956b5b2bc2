// Adds up the lines of a batch of keys, in the GPU shape.
//
// A work-group has a tile, and each key of the batch has cells in local memory, as the CPU shape's
// one key has. The work-items first take a line each, of whichever key, and add its pieces to the
// cells. Then they take a column of cells each, and turn it into the sums of its pixels.
#pragma once

#include "kernels/render/overlap.h"
#include "kernels/render/walk.h"

// In painting, an item has a few pixels of one column. A slot is a pixel.
enum { ROW_SLOTS = 1, SLOTS = CONFIG_ITEM_ROWS, TILE_ITEMS = TILE * TILE / SLOTS };

// With more, fewer work-groups would fit a compute unit's local memory.
enum { BATCH_KEYS = 8 };

// Beside a row for each row of pixels, two collect what lies above the tile, and two what lies
// below it. The one just above becomes the sums along the top border, and nothing reads those
// below.
enum { ROWS_ABOVE = 2, KEY_CELLS = (ROWS_ABOVE + TILE + 2) * TILE };

// What step 1 of overlap.h has found: which of the two ranges some sum of a key is beyond.
enum { BEYOND_POSITIVE = 1, BEYOND_NEGATIVE = 2, BEYOND_BOTH = 3 };

// What the items of a work-group share.
typedef struct tile_memory {
  uint32_t cells[BATCH_KEYS][KEY_CELLS];
  // How much the samples of each pixel differ from those above. Nothing reads the last row.
  uint32_t samples[TILE + 1][TILE][SAMPLE_VECTORS];
  uint32_t line_counts[BATCH_KEYS]; // 0 past the last key
  tile_key keys[BATCH_KEYS];
  uint32_t beyond[BATCH_KEYS];
  uint32_t candidate_columns[BATCH_KEYS]; // a bit for each
} __attribute__((aligned(16))) tile_memory;

// The cell of a key's top left pixel.
INLINE __local uint32_t *cells_of(__local tile_memory *shared, uint32_t key) {
  return shared->cells[key] + ROWS_ABOVE * TILE;
}

INLINE void add_top_crossing(__local uint32_t *cells, top_crossing crossing, sum_format f) {
  const int32_t first = crossing.x >> PIXEL_SHIFT;
  const uint32_t whole = top_crossing_sum(crossing, (first + 1) * PIXEL_UNITS, f);
  uint32_t sum = top_crossing_sum(crossing, first * PIXEL_UNITS, f);
  for (int32_t column = first; column < TILE; column++, sum = whole)
    word_add(cells - TILE + column, sum);
}

// For one sample in each pixel. The line lies within the tile, since no uncut raster is sampled.
INLINE void add_sampled_line(__local uint32_t *cells, edge e, sum_format f) {
  const int32_t to_next = PIXEL_UNITS - 1 - (f.sample & 255), end = (e.x1 + to_next) >> PIXEL_SHIFT;
  const float slope = slope_of(e);
  for (int32_t column = (e.x0 + to_next) >> PIXEL_SHIFT; column < end; column++) {
    const int32_t x = column * PIXEL_UNITS + (f.sample & 255);
    word_add(cells + first_row_below(e, slope, x, f.sample >> 8) * TILE + column,
             (uint32_t)(e.sign * pixel_area(f)));
  }
}

INLINE void walk_line(__local uint32_t *cells, edge_vector e, sum_format f) {
  line_walk walk = begin_walk(e, f);
  do {
    const pixel_piece piece = take_piece(&walk);
    const int32_t lowest = TILE * TILE + (piece.cell & (TILE - 1));
    __local uint32_t *cell = cells + i_min(at_least_row(piece.cell, -ROWS_ABOVE), lowest);
    word_add(cell, (uint32_t)piece.here);
    word_add(cell + TILE, (uint32_t)piece.below);
  } while (walk_goes_on(&walk));
}

// The top border comes last, so that all lanes set out on their walks together.
INLINE void add_line(__local uint32_t *cells, line_list list, uint32_t from, uint32_t to,
                     sum_format f) {
  edge_vector e = edges_of((int32_t)from, (int32_t)to);
  if (list.uncut)
    e = clip_edges(e, list);
  if (f.sample != WHOLE_PIXEL)
    add_sampled_line(cells, edge_of(from, to), f);
  else if (e.x0 < e.x1)
    walk_line(cells, e, f);
  if (!list.uncut && i_min(e.y0, e.y1) == 0)
    add_top_crossing(cells, top_crossing_of(from, to), f);
}

// A line of the batch: its key, and its address in the pool.
typedef struct batch_line {
  uint32_t key, address;
} batch_line;

// The lines of a batch are numbered through, and `ends` has the number after each key's last. Moves
// on from the line that lies TILE_ITEMS before the one of number `index`.
INLINE batch_line find_line(__local const tile_memory *shared, const uint32_t ends[BATCH_KEYS],
                            batch_line last, uint32_t index) {
  uint32_t key = 0, first = 0;
  UNROLLED
  for (uint32_t before = 0; before + 1 < BATCH_KEYS; before++) {
    key += index >= ends[before];
    first = index >= ends[before] ? ends[before] : first;
  }
  __local const line_list *list = &shared->keys[key].lines;
  const batch_line line = {
      .key = key,
      .address = chain_advance(list->header, list->block_shift,
                               key == last.key ? last.address : list->address,
                               (key == last.key ? TILE_ITEMS : index - first) * LINE_WORDS)};
  return line;
}

INLINE void add_lines(__local tile_memory *shared, bool all_features) {
  uint32_t ends[BATCH_KEYS], total = 0;
  UNROLLED
  for (uint32_t key = 0; key < BATCH_KEYS; key++)
    ends[key] = total += shared->line_counts[key];
  batch_line line = {.key = BATCH_KEYS};
  uint32_t index = (uint32_t)get_local_id(0);
  for (lane_set lanes = active_lanes(); go_on_together(&lanes, index < total);
       index += TILE_ITEMS) {
    line = find_line(shared, ends, line, index);
    const line_list list = shared->keys[line.key].lines;
    sum_format f = shared->keys[line.key].format;
    f.sample = all_features ? f.sample : WHOLE_PIXEL;
    const uint64_t words = *(GLOBAL const uint64_t *)(list.pool + line.address);
    add_line(cells_of(shared, line.key), list, (uint32_t)words, (uint32_t)(words >> 32), f);
  }
}

// Turns a column of a key's cells into sums, and does step 1 of overlap.h.
INLINE void sum_column(__local tile_memory *shared, uint32_t key, uint32_t column) {
  const sum_format f = shared->keys[key].format;
  __local uint32_t *cells = cells_of(shared, key) + column;
  winding_check check = empty_winding_check();
  uint32_t sum = uniform_sum(f, f.winding) + cells[-ROWS_ABOVE * TILE];
  UNROLLED
  for (int32_t row = -1; row < TILE; row++) {
    cells[row * TILE] = sum += cells[row * TILE];
    check_winding(&check, sum + positive_bias(f), f);
  }
  const uint32_t beyond = (is_beyond_range(check.positive, f) ? BEYOND_POSITIVE : 0) |
                          (is_beyond_range(check.negative, f) ? BEYOND_NEGATIVE : 0);
  if (f.overlaps == OVERLAPS_BY_CORNERS && beyond)
    word_or(&shared->beyond[key], beyond);
}

// Every item of the work-group calls this together, once all can see the `count` keys.
INLINE void sum_batch(__local tile_memory *shared, uint32_t count, bool all_features) {
  uint32_t any_lines = 0;
  UNROLLED
  for (uint32_t key = 0; key < BATCH_KEYS; key++)
    any_lines |= shared->line_counts[key];
  if (!any_lines)
    return;
  const uint32_t item = (uint32_t)get_local_id(0);
  for (uint32_t i = item; i < count * (KEY_CELLS / 4); i += TILE_ITEMS)
    ((__local uint4 *)shared->cells)[i] = (uint4)0;
  if (item < count)
    shared->beyond[item] = shared->candidate_columns[item] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  add_lines(shared, all_features);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint32_t i = item; i < count * TILE; i += TILE_ITEMS)
    if (shared->line_counts[i / TILE])
      sum_column(shared, i / TILE, i % TILE);
  barrier(CLK_LOCAL_MEM_FENCE);
}

// ---- An item's own pixels

typedef struct coverage {
  uint32_t sums[SLOTS];
  uint32_t above;       // the sum of the pixel above the first
  uint32_t column, top; // of the first pixel within the tile
  __local tile_memory *shared;
} coverage;

#define FOR_EACH_SLOT(slot) UNROLLED for (uint32_t slot = 0; (slot) < SLOTS; (slot)++)

INLINE void coverage_init(coverage *cover, __local tile_memory *shared) {
  cover->column = (uint32_t)get_local_id(0) % TILE;
  cover->top = (uint32_t)get_local_id(0) / TILE * SLOTS;
  cover->shared = shared;
}

INLINE void cover_all(coverage *cover, uint32_t sum) {
  FOR_EACH_SLOT(slot)
    cover->sums[slot] = sum;
}

INLINE void load_sums(coverage *cover, uint32_t key) {
  __local const uint32_t *sums = cells_of(cover->shared, key) + cover->top * TILE + cover->column;
  cover->above = sums[-TILE];
  FOR_EACH_SLOT(slot)
    cover->sums[slot] = sums[slot * TILE];
}
