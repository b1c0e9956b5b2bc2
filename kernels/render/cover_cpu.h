// Coverage, CPU shape: a work-item has a whole tile.
//
// cover_key() adds a key's lines into cells, and mends the pixels where they overlap.
// FOR_EACH_COVERED then adds the cells up, down each column of slots, which gives each pixel's sum.
// It passes over the slots above and below the lines if nothing is covered there.
#pragma once

#include "kernels/render/cells_cpu.h"
#include "kernels/render/overlap.h"

#define FOR_EACH_SLOT(slot) for (uint32_t slot = 0; (slot) < SLOTS; (slot)++)
#define FOR_EACH_SLOT_BY_ROWS(slot)                                                                \
  for (uint32_t row_ = 0; row_ < TILE; row_++)                                                     \
  UNROLLED for (uint32_t column_ = 0, slot = row_ * ROW_SLOTS; column_ < ROW_SLOTS;                \
                column_++, (slot)++)

// The rows of cells that lines with ends in `rows` can have changed. With no lines, there are none.
INLINE uint32_t first_row_of(uint32_t rows) {
  return lowest_bit(rows | 1U << (TILE - 1)) + (rows == 0);
}

INLINE uint32_t end_row_of(uint32_t rows) {
  return u_min(highest_bit(rows | 1) + 2 * (rows != 0), TILE);
}

// ---- Overlaps

INLINE bool fails_check(winding_check check, sum_format f) {
  return is_beyond_range(check.positive, f) & is_beyond_range(check.negative, f);
}

// Step 1 of overlap.h. Returns a bit for each column of slots that fails it. It takes whole rows,
// since one loop with idle slots costs less than the ends of a loop for each column, which the
// processor cannot predict.
INLINE uint32_t find_suspect_columns(const coverage *cover, sum_format f) {
  winding_check checks[ROW_SLOTS];
  vuint sums[ROW_SLOTS];
  uint32_t rows = 0, suspects = 0;
  UNROLLED
  for (int32_t slot = 0; slot < ROW_SLOTS; slot++) {
    checks[slot] = empty_winding_check();
    sums[slot] = cover->tops[slot] + positive_bias(f);
    check_winding(&checks[slot], sums[slot], f);
    rows |= cover->rows[slot];
  }
  for (uint32_t row = first_row_of(rows), end = end_row_of(rows); row < end; row++)
    UNROLLED for (int32_t slot = 0; slot < ROW_SLOTS; slot++)
        check_winding(&checks[slot], sums[slot] += CELLS(cover, row, slot), f);
  winding_check all = checks[0];
  UNROLLED
  for (int32_t slot = 1; slot < ROW_SLOTS; slot++) {
    all.positive |= checks[slot].positive;
    all.negative |= checks[slot].negative;
  }
  if (!fails_check(all, f))
    return 0;
  UNROLLED
  for (int32_t slot = 0; slot < ROW_SLOTS; slot++)
    suspects |= (uint32_t)fails_check(checks[slot], f) << slot;
  return suspects;
}

// Step 2, for a column of slots. Each lane gets a bit for each row that has a candidate. Above and
// below the lines all rows are alike, so one test serves them.
INLINE vuint find_candidates(const coverage *cover, uint32_t slot, sum_format f, bool even_odd) {
  const uint32_t first = first_row_of(cover->rows[slot]), end = end_row_of(cover->rows[slot]);
  vuint sum = cover->tops[slot];
  vuint found = when(may_overlap(f, even_odd, sum, sum), (uint32_t)(((uint64_t)1 << first) - 1));
  if (first >= end)
    return found;
  for (uint32_t row = first; row < end; row++) {
    const vuint above = sum;
    sum += CELLS(cover, row, slot);
    found |= when(may_overlap(f, even_odd, above, sum), 1U << row);
  }
  return found | when(may_overlap(f, even_odd, sum, sum), (uint32_t)(~(uint64_t)0 << end));
}

// Step 3, for a column that has been sampled. `sums` has a row for the top border and then one for
// each row of pixels. A correction goes into the pixel's cell, and out of the one below.
INLINE void mend_column(coverage *cover, const sampled_column *column, uint32_t x,
                        const uint32_t *sums, sum_format f, bool even_odd) {
  FOR_EACH_BIT(row, column->candidates) {
    const uint32_t at = row * TILE + x;
    const uint32_t correction =
        overlap_correction(column, row, f, even_odd, sums[at], sums[at + TILE]);
    cover->cells[at] += correction;
    cover->cells[at + TILE] -= correction;
  }
  cover->rows[x / VECTOR] |= column->candidates;
}

OUTLINED void mend_overlaps(coverage *cover, uint32_t suspects, line_list lines, sum_format f,
                            bool even_odd) {
  sampled_pixels pixels;
  pixels.x = pixels.y = 0;
  pixels.used = 0;
  FOR_EACH_BIT(slot, suspects) {
    const vuint candidates = find_candidates(cover, slot, f, even_odd);
    pixels.used |= v_bits(candidates != 0) << slot * VECTOR;
    for (uint32_t lane = 0; lane < VECTOR; lane++)
      pixels.columns[slot * VECTOR + lane].candidates = candidates[lane];
  }
  if (!pixels.used)
    return;
  sample_candidates(&pixels, lines, f.winding);
  vuint sums[ROW_SLOTS + SLOTS];
  FOR_EACH_BIT(column, suspects) {
    vuint sum = sums[column] = cover->tops[column];
    UNROLLED
    for (uint32_t row = 0; row < TILE; row++)
      sums[(row + 1) * ROW_SLOTS + column] = sum += CELLS(cover, row, column);
  }
  FOR_EACH_BIT(x, pixels.used)
    mend_column(cover, &pixels.columns[x], x, (const uint32_t *)sums, f, even_odd);
}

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
  if (f.overlaps == OVERLAPS_IGNORED)
    return;
  const uint32_t suspects =
      f.overlaps == OVERLAPS_BY_CORNERS ? find_suspect_columns(cover, f) : ~0U >> (32 - ROW_SLOTS);
  if (suspects)
    mend_overlaps(cover, suspects, lines, f, even_odd);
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
