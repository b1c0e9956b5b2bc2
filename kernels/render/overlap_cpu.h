// Finds and mends a key's overlaps, in the CPU shape. overlap.h explains the three steps.
#pragma once

#include "kernels/render/cells_cpu.h"
#include "kernels/render/overlap.h"

// ---- Candidates

// Step 1. It takes whole rows, since one loop with idle slots costs less than the ends of a loop
// for each column, which the processor cannot predict.
INLINE bool has_simple_winding(const coverage *cover, sum_format f) {
  winding_check check = empty_winding_check();
  vuint sums[ROW_SLOTS];
  uint32_t rows = 0;
  UNROLLED
  for (int32_t slot = 0; slot < ROW_SLOTS; slot++) {
    sums[slot] = cover->tops[slot] + positive_bias(f);
    check_winding(&check, sums[slot], f);
    rows |= cover->rows[slot];
  }
  for (uint32_t row = first_row_of(rows), end = end_row_of(rows); row < end; row++)
    UNROLLED for (int32_t slot = 0; slot < ROW_SLOTS; slot++)
        check_winding(&check, sums[slot] += CELLS(cover, row, slot), f);
  return !is_beyond_range(check.positive, f) | !is_beyond_range(check.negative, f);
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

// ---- Samples

// An edge is always compared with this many rows of samples. Most need no more, and a loop that
// ends after one row or two would be mispredicted.
enum { ROWS_AT_ONCE = 2 };

// The samples of one column of pixels, from its first candidate to its last. While
// lines are added, each row holds the change from the row above.
typedef struct sampled_column {
  uint32_t candidates; // a bit for each row
  vuint rows[TILE + ROWS_AT_ONCE + 1][SAMPLE_VECTORS];
} sampled_column;

// A tile's columns. Only those in `used` are set up.
typedef struct sampled_pixels {
  uint32_t used;
  sampled_column columns[TILE];
} sampled_pixels;

// The edge is measured from the top left corner of the column's first pixel. In the rows that it
// passes through, each sample is compared with it. Below them, all that it spans lie below it.
INLINE void sample_edge(sampled_column *column, edge e, float slope) {
  const float y0 = (float)e.y0 * (1.0f / PIXEL_UNITS);
  const float left_y = y0 + (float)i_max(-e.x0, 0) * slope;
  const float right_y = y0 + (float)(i_min(PIXEL_UNITS, e.x1) - e.x0) * slope;
  const int32_t end = (int32_t)highest_bit(column->candidates) + 1;
  const int32_t first =
      i_clamp((int32_t)f_min(left_y, right_y), (int32_t)lowest_bit(column->candidates), end);
  const int32_t after =
      i_max(i_min((int32_t)(f_max(left_y, right_y) + 1), end), first + ROWS_AT_ONCE);
  for (int32_t vector = 0; vector < SAMPLE_VECTORS; vector++) {
    vfloat rows[SAMPLES_IN_WORD]; // a sample is below the edge in the rows that come after this
    vint signs[SAMPLES_IN_WORD];
    vuint spanned = (vuint)vi_splat(0), added = spanned;
    UNROLLED
    for (int32_t byte = 0; byte < SAMPLES_IN_WORD; byte++) {
      const vint x = sample_x(vector, byte);
      rows[byte] = v_fma(v_from_int(x) - (float)e.x0, v_splat(slope), y0 - sample_y(vector, byte));
      signs[byte] = (vint)when((x >= e.x0) & (x < e.x1), (uint32_t)e.sign << 8 * byte);
      spanned += (vuint)signs[byte];
    }
    for (int32_t row = first; row < after; row++) {
      vuint below = (vuint)vi_splat(0);
      UNROLLED
      for (int32_t byte = 0; byte < SAMPLES_IN_WORD; byte++)
        below += (vuint)vi_select(rows[byte] < (float)row, signs[byte], vi_splat(0));
      column->rows[row][vector] += below - added;
      added = below;
    }
    column->rows[after][vector] += spanned - added;
  }
}

// A bit for each of the tile's columns that lies wholly left of `x`.
INLINE vuint columns_left_of(vint x) {
  const vint count = vi_clamp(x >> PIXEL_SHIFT, 0, TILE);
  return ~when(count == 0, ~0U) & (vuint)vi_splat(-1) >> (vuint)(-count & 31);
}

INLINE void sample_top_crossings(sampled_pixels *pixels, GLOBAL const uint32_t *lines,
                                 uint32_t lanes) {
  for (; lanes; lanes &= lanes - 1) {
    GLOBAL const uint32_t *line = lines + LINE_WORDS * lowest_bit(lanes);
    const top_crossing crossing = top_crossing_of(line[0], line[1]);
    FOR_EACH_BIT(x, pixels->used) {
      sampled_column *column = &pixels->columns[x];
      for (int32_t vector = 0; vector < SAMPLE_VECTORS; vector++)
        column->rows[lowest_bit(column->candidates)][vector] +=
            top_crossing_samples(vector, crossing.x - (int32_t)x * PIXEL_UNITS, crossing.sign);
    }
  }
}

// Lists the pairs of a line and a column in use that it crosses, a vector of lines at a time, and
// samples them in a loop of its own. That keeps the branches predictable.
INLINE void sample_lines(sampled_pixels *pixels, line_list list, line_run run) {
  enum { BATCH = 128 };
  int32_t pairs[BATCH + (TILE + 1) * VECTOR]; // the line's index times TILE, plus the column
  for (uint32_t i = 0; i < run.count;) {
    uint32_t count = 0;
    for (; i < run.count && count < BATCH; i += VECTOR) {
      GLOBAL const uint32_t *lines = run.words + LINE_WORDS * i;
      const vint wanted = V_LANES < (int32_t)(run.count - i);
      const vint from = v_even_words(lines), to = v_odd_words(lines);
      sample_top_crossings(pixels, lines, v_bits(wanted & (vi_min(from, to) >> 16 == 0)));
      const vint x0 = vi_min(from & 0xffff, to & 0xffff) + list.x;
      const vint x1 = vi_max(from & 0xffff, to & 0xffff) + list.x;
      vuint crossed = columns_left_of(x1 + (PIXEL_UNITS - 1)) & ~columns_left_of(x0) &
                      when(wanted & (x0 < x1), pixels->used);
      for (uint32_t lanes; (lanes = v_bits(crossed != 0)) != 0; crossed &= crossed - 1) {
        const vint pair = (V_LANES + (int32_t)i) * TILE + v_lowest_bit(crossed);
        *(vint *)(pairs + count) = vi_permute(pair, v_packing(lanes));
        count += bit_count(lanes);
      }
    }
    for (uint32_t j = 0; j < count; j++) {
      const int32_t column = pairs[j] & (TILE - 1);
      const edge e = edge_at(list, run.words, (uint32_t)pairs[j] / TILE);
      const int32_t left = column * PIXEL_UNITS;
      const edge moved = {
          .x0 = e.x0 - left, .y0 = e.y0, .x1 = e.x1 - left, .y1 = e.y1, .sign = e.sign};
      sample_edge(&pixels->columns[column], moved, slope_of(e));
    }
  }
}

// Finds the winding at the samples of all candidates. `winding` is that at the tile's corner.
INLINE void sample_candidates(sampled_pixels *pixels, line_list list, int32_t winding) {
  FOR_EACH_BIT(index, pixels->used) {
    sampled_column *column = &pixels->columns[index];
    const uint32_t first = lowest_bit(column->candidates);
    for (uint32_t row = first; row <= highest_bit(column->candidates) + 1 + ROWS_AT_ONCE; row++)
      for (int32_t vector = 0; vector < SAMPLE_VECTORS; vector++)
        column->rows[row][vector] =
            (vuint)vi_splat(row == first ? (int32_t)((uint32_t)winding * EACH_BYTE) : 0);
  }
  for (line_list rest = list; rest.count;)
    sample_lines(pixels, list, take_line_run(&rest));
  FOR_EACH_BIT(index, pixels->used) {
    sampled_column *column = &pixels->columns[index];
    for (uint32_t row = lowest_bit(column->candidates); row < highest_bit(column->candidates);
         row++)
      for (int32_t vector = 0; vector < SAMPLE_VECTORS; vector++)
        column->rows[row + 1][vector] += column->rows[row][vector];
  }
}

// ---- Mending

// Step 3, for a column that has been sampled. `sums` has a row for the top border and then one for
// each row of pixels. A correction goes into the pixel's cell, and out of the one below.
INLINE void mend_column(coverage *cover, const sampled_column *column, uint32_t x,
                        const uint32_t *sums, sum_format f, bool even_odd) {
  FOR_EACH_BIT(row, column->candidates) {
    const uint32_t at = row * TILE + x;
    const uint32_t correction =
        overlap_correction(column->rows[row], f, even_odd, sums[at], sums[at + TILE]);
    cover->cells[at] += correction;
    cover->cells[at + TILE] -= correction;
  }
  cover->rows[x / VECTOR] |= column->candidates;
}

OUTLINED void mend_overlaps(coverage *cover, line_list lines, sum_format f, bool even_odd) {
  sampled_pixels pixels;
  pixels.used = 0;
  for (uint32_t slot = 0; slot < ROW_SLOTS; slot++) {
    const vuint candidates = find_candidates(cover, slot, f, even_odd);
    pixels.used |= v_bits(candidates != 0) << slot * VECTOR;
    for (uint32_t lane = 0; lane < VECTOR; lane++)
      pixels.columns[slot * VECTOR + lane].candidates = candidates[lane];
  }
  if (!pixels.used)
    return;
  sample_candidates(&pixels, lines, f.winding);
  vuint sums[ROW_SLOTS + SLOTS];
  for (uint32_t column = 0; column < ROW_SLOTS; column++) {
    if (!(pixels.used >> column * VECTOR & ((1U << VECTOR) - 1)))
      continue;
    vuint sum = sums[column] = cover->tops[column];
    UNROLLED
    for (uint32_t row = 0; row < TILE; row++)
      sums[(row + 1) * ROW_SLOTS + column] = sum += CELLS(cover, row, column);
  }
  FOR_EACH_BIT(x, pixels.used)
    mend_column(cover, &pixels.columns[x], x, (const uint32_t *)sums, f, even_odd);
}
