// Coverage, CPU shape: a work-item has a whole tile.
//
// cover_key() adds a key's lines into cells, and mends the pixels where they overlap.
// FOR_EACH_COVERED then adds the cells up, down each column of slots, which gives each pixel's sum.
// It passes over the slots above and below the lines if nothing is covered there.
#pragma once

#include "kernels/render/cells_cpu.h"
#include "kernels/render/overlap_cpu.h"

#define FOR_EACH_SLOT(slot) for (uint32_t slot = 0; (slot) < SLOTS; (slot)++)
#define FOR_EACH_SLOT_BY_ROWS(slot)                                                                \
  for (uint32_t row_ = 0; row_ < TILE; row_++)                                                     \
  UNROLLED for (uint32_t column_ = 0, slot = row_ * ROW_SLOTS; column_ < ROW_SLOTS;                \
                column_++, (slot)++)

// ---- Keys

// A record of cells, as kernels/formats/raster.h describes it, begins with these words.
enum { CELLS_HEAD_WORDS = 1 + ROW_SLOTS };

FORMAT_ASSERT(a_cell_can_name_each_pixel, TILE *TILE <= 1 << CELL_INDEX_BITS);

INLINE void cover_all(coverage *cover, uint32_t sum) {
  UNROLLED
  for (int32_t slot = 0; slot < ROW_SLOTS; slot++) {
    cover->tops[slot] = (vuint)vi_splat((int32_t)sum);
    cover->rows[slot] = 0;
  }
}

INLINE void put_cells(coverage *cover, GLOBAL const uint32_t *record) {
  UNROLLED
  for (int32_t slot = 0; slot < ROW_SLOTS; slot++)
    cover->rows[slot] = record[1 + slot];
  for (uint32_t i = CELLS_HEAD_WORDS, end = record[0]; i < end; i++) {
    const int32_t cell = (int32_t)record[i];
    cover->cells[cell & ((1 << CELL_INDEX_BITS) - 1)] = (uint32_t)(cell >> CELL_INDEX_BITS);
  }
}

// One FOR_EACH_COVERED must follow, since that clears the cells.
INLINE void cover_key(coverage *cover, line_list lines, sum_format f, bool even_odd) {
  if (lines.count & KEY_HAS_CELLS) {
    cover_all(cover, (uint32_t)f.winding * (uint32_t)pixel_area(f));
    put_cells(cover, lines.pool + lines.address);
    return;
  }
  cover_all(cover, uniform_sum(f, f.winding));
  line_list rest = lines;
  if (lines.uncut) {
    while (rest.count)
      add_lines(cover, lines, take_line_run(&rest), f, /*uncut=*/true);
    fold_rows_above(cover);
  } else {
    lines.x = lines.y = lines.hinted = 0; // as they are, but now the compiler knows
    while (rest.count)
      add_lines(cover, lines, take_line_run(&rest), f, /*uncut=*/false);
  }
  if (f.overlaps == OVERLAPS_EVERYWHERE ||
      (f.overlaps == OVERLAPS_BY_CORNERS && !has_simple_winding(cover, f)))
    mend_overlaps(cover, lines, f, even_odd);
}

// ---- Sums

// A walk down a column of slots. It stops at `end` unless the rest of the column is covered.
typedef struct covered {
  vint sum;
  uint32_t slot, end;
} covered;

INLINE covered first_covered(const coverage *cover, uint32_t column) {
  const uint32_t rows = cover->rows[column];
  const vint top = (vint)cover->tops[column];
  const uint32_t first = first_row_of(rows) & -(uint32_t)v_all(top == 0); // else from row 0
  const covered at = {
      .sum = top, .slot = first * ROW_SLOTS + column, .end = end_row_of(rows) * ROW_SLOTS};
  return at;
}

INLINE bool take_covered(coverage *cover, covered *at) {
  if (at->slot >= at->end) {
    if (at->slot >= SLOTS || v_all(at->sum == 0))
      return false;
    at->end = SLOTS;
  }
  at->sum = (vint)((vuint)at->sum + CELLS(cover, 0, at->slot));
  CELLS(cover, 0, at->slot) = (vuint)vi_splat(0);
  return true;
}

#define FOR_EACH_COVERED(at, cover)                                                                \
  for (uint32_t column_ = 0; column_ < ROW_SLOTS; column_++)                                       \
    for (covered at = first_covered(cover, column_); take_covered(cover, &(at));                   \
         (at).slot += ROW_SLOTS)
