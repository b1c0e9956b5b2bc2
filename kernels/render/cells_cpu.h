// Adds a key's lines into a tile of cells, in the CPU shape.
//
// A cell holds how much a pixel's sum differs from that of the pixel above, so a line only touches
// the cells that it passes through and those just below. Short lines are walked from pixel to
// pixel, a line in each lane. Long ones take a lane for each column.
#pragma once

#include "kernels/render/slices.h"
#include "kernels/render/walk.h"

// A slot is a vector of pixels. A work-item has the whole tile.
enum { ROW_SLOTS = TILE / VECTOR, SLOTS = TILE * ROW_SLOTS, SLOT_UNITS = VECTOR * PIXEL_UNITS };

// A line is short if its width and height add up to at most this many pixels.
enum { MAX_SHORT_LINE = CONFIG_LINE_SWITCH };

// Pieces are collected, and then added to their cells in a loop of their own. One vector of lines
// may add a piece in each lane for each step, and its last store is a whole vector. Empty pieces
// follow.
enum { PIECE_BATCH = 256, PIECE_CAPACITY = PIECE_BATCH + (MAX_SHORT_LINE + 5) * VECTOR };

// Two rows above the tile collect the lines of an uncut raster that lie there. Short lines reach
// this many rows below it, which nothing reads.
enum { ROWS_ABOVE = 2, SPILL_ROWS = MAX_SHORT_LINE + 3 };

typedef struct coverage {
  uint32_t above[ROWS_ABOVE * TILE];          // rows -2 and -1 of the cells
  uint32_t cells[(TILE + SPILL_ROWS) * TILE]; // zero between keys
  vuint tops[ROW_SLOTS];                      // the sums along the top border
  // A piece is a line within a pixel: its cell, what it adds to that, and to the one below.
  int32_t piece_cells[PIECE_CAPACITY], piece_here[PIECE_CAPACITY], piece_below[PIECE_CAPACITY];
  // For each column of slots, a bit for each row in which a line ends. Only the cells from the
  // first such row to the one after the last can be other than zero.
  uint32_t rows[ROW_SLOTS];
} __attribute__((aligned(64))) coverage;

#define CELLS(cover, row, slot) (((vuint *)(cover))[((row) + ROWS_ABOVE) * ROW_SLOTS + (slot)])

INLINE void coverage_init(coverage *cover) {
  for (uint32_t slot = 0; slot < (ROWS_ABOVE + TILE + SPILL_ROWS) * ROW_SLOTS; slot++)
    CELLS(cover, -ROWS_ABOVE, slot) = (vuint)vi_splat(0);
}

INLINE vint slot_lefts(int32_t slot) {
  return (V_LANES + slot * VECTOR) * PIXEL_UNITS;
}

// The row that holds `y`. All that is above the tile counts as row -1, and below it as TILE.
INLINE int32_t row_at(float y) {
  return (int32_t)f_clamp(y + 1, 0, TILE + 1) - 1;
}

// Goes down the rows that the line crosses in each column of slots. Each row gets the difference of
// two rounded sums, so the roundings cancel and the pixels below the line get exactly its width.
INLINE void add_long_line(coverage *cover, edge e, sum_format f) {
  const float slope = slope_of(e), y0 = (float)e.y0 * (1.0f / PIXEL_UNITS);
  const int32_t left = i_max(e.x0, 0), right = i_min(e.x1, TILE * PIXEL_UNITS);
  float enters = y0 + (float)(left - e.x0) * slope;
  for (int32_t slot = left / SLOT_UNITS; slot * SLOT_UNITS < right; slot++) {
    const float leaves = y0 + (float)(i_min((slot + 1) * SLOT_UNITS, e.x1) - e.x0) * slope;
    const slices s = slice_edge(e, slope, slot_lefts(slot), f);
    const int32_t last = row_at(f_max(enters, leaves));
    int32_t row = row_at(f_min(enters, leaves));
    cover->rows[slot] |= 1U << i_clamp(row, 0, TILE - 1) | 1U << i_clamp(last, 0, TILE - 1);
    vfloat above = v_splat(0);
    if (RARELY(row < 0))
      above = depth_below(s, -1);
    vuint sum = (vuint)vi_splat(0);
    for (float bottom = (float)row + 1; row <= last; row++, bottom++) {
      const vfloat depth = depth_below(s, bottom);
      const vuint next = (vuint)v_round((depth - above) * s.weight) + corners_below(s, bottom);
      CELLS(cover, row, slot) += next - sum;
      above = depth;
      sum = next;
    }
    CELLS(cover, row, slot) += sum_below(s) - sum;
    enters = leaves;
  }
}

// The same for one sample in each pixel.
INLINE void add_long_sampled_line(coverage *cover, edge e, sum_format f) {
  const float slope = slope_of(e);
  const int32_t to_next = PIXEL_UNITS - 1 - (f.sample & 255), end = (e.x1 + to_next) / PIXEL_UNITS;
  for (int32_t column = (e.x0 + to_next) / PIXEL_UNITS; column < end; column += VECTOR) {
    const vint rows = first_row_below(e, slope, (V_LANES + column) * PIXEL_UNITS + (f.sample & 255),
                                      vi_splat(f.sample >> 8));
    UNROLLED
    for (int32_t lane = 0; lane < VECTOR; lane++)
      cover->cells[rows[lane] * TILE + column + lane] += (uint32_t)(e.sign * pixel_area(f));
  }
}

// Appends the pieces of the lanes in `active`. Returns the new number of pieces.
INLINE uint32_t push_pieces(coverage *cover, uint32_t count, uint32_t active, vint cell, vint here,
                            vint below) {
  const vint packing = v_packing(active);
  *(vint *)(cover->piece_cells + count) = vi_permute(cell, packing);
  *(vint *)(cover->piece_here + count) = vi_permute(here, packing);
  *(vint *)(cover->piece_below + count) = vi_permute(below, packing);
  return count + bit_count(active);
}

// Walks the lines in the lanes of `active`, and collects their pieces.
INLINE uint32_t walk_short_lines(coverage *cover, uint32_t count, uint32_t active, edge_vector e,
                                 sum_format f, bool uncut) {
  line_walk walk = begin_walk(e, f);
  do {
    const pixel_piece piece = take_piece(&walk);
    count = push_pieces(cover, count, active,
                        uncut ? at_least_row(piece.cell, -ROWS_ABOVE) : piece.cell, piece.here,
                        piece.below);
    active &= v_bits(walk_goes_on(&walk));
  } while (active);
  return count;
}

// The same for one sample in each pixel. A lane has the columns from `column` up to `end`.
INLINE uint32_t walk_short_sampled_lines(coverage *cover, uint32_t count, uint32_t active,
                                         edge_vector e, vint column, vint end, sum_format f) {
  const vfloat slope = v_from_int(e.y1 - e.y0) / v_from_int(e.x1 - e.x0) * (1.0f / PIXEL_UNITS);
  const vfloat start = v_from_int(e.y0 - (f.sample >> 8)) * (1.0f / PIXEL_UNITS);
  do {
    const vfloat y = v_from_int(column * PIXEL_UNITS + (f.sample & 255) - e.x0) * slope + start;
    const vint cell = v_truncate(v_clamp(y + 1.0f, 0, TILE)) * TILE + column;
    count = push_pieces(cover, count, active, cell, e.sign * pixel_area(f), vi_splat(0));
    column += 1;
    active &= v_bits(column < end);
  } while (active);
  return count;
}

INLINE void add_piece(coverage *cover, uint32_t i) {
  uint32_t *cell = (uint32_t *)&CELLS(cover, 0, 0) + cover->piece_cells[i];
  cell[0] += (uint32_t)cover->piece_here[i];
  cell[TILE] += (uint32_t)cover->piece_below[i];
}

// Neighbouring pieces often share a cell, and each would wait for the one before. So the list is
// gone through in four places at once, after empty pieces have filled it up.
INLINE void add_pieces(coverage *cover, uint32_t count) {
  *(vint *)(cover->piece_cells + count) = V_LANES;
  *(vint *)(cover->piece_here + count) = *(vint *)(cover->piece_below + count) = vi_splat(0);
  const uint32_t quarter = (count + 3) / 4;
  for (uint32_t i = 0; i < quarter; i++) {
    UNROLLED
    for (uint32_t part = 0; part < 4; part++)
      add_piece(cover, part * quarter + i);
  }
}

INLINE void add_top_crossing(coverage *cover, GLOBAL const uint32_t *line, sum_format f) {
  const top_crossing crossing = top_crossing_of(line[0], line[1]);
  UNROLLED
  for (int32_t slot = 0; slot < ROW_SLOTS; slot++)
    cover->tops[slot] += top_crossing_sum(crossing, slot_lefts(slot), f);
}

INLINE vint row_bit(vint y) {
  return (vint)((vuint)vi_splat(1) << (vuint)vi_clamp(y >> PIXEL_SHIFT, 0, TILE - 1));
}

// Moves what an uncut raster has added above the tile to its top border.
INLINE void fold_rows_above(coverage *cover) {
  UNROLLED
  for (int32_t slot = 0; slot < ROW_SLOTS; slot++) {
    cover->tops[slot] += CELLS(cover, -2, slot) + CELLS(cover, -1, slot);
    CELLS(cover, -2, slot) = CELLS(cover, -1, slot) = (vuint)vi_splat(0);
  }
}

// `uncut` is the list's, as a constant, so that each kind of raster gets a loop of its own.
INLINE void add_lines(coverage *cover, line_list list, line_run run, sum_format f, bool uncut) {
  vint rows[ROW_SLOTS];
  UNROLLED
  for (int32_t slot = 0; slot < ROW_SLOTS; slot++)
    rows[slot] = vi_splat(0);
  uint32_t pieces = 0;
  for (uint32_t i = 0; i < run.count; i += VECTOR) {
    GLOBAL const uint32_t *lines = run.words + LINE_WORDS * i;
    const vint wanted = V_LANES < (int32_t)(run.count - i);
    // Lanes that are not wanted get a line of no length.
    edge_vector e = edges_of(v_even_words(lines) & wanted, v_odd_words(lines) & wanted);
    if (uncut)
      e = clip_edges(e, list);
    else
      for (uint32_t bits = v_bits((vi_min(e.y0, e.y1) == 0) & wanted); bits; bits &= bits - 1)
        add_top_crossing(cover, lines + LINE_WORDS * lowest_bit(bits), f);

    const vint dx = e.x1 - e.x0, dy = e.y1 - e.y0;
    vint walked = dx > 0;
    if (!uncut && RARELY(f.sample != WHOLE_PIXEL)) {
      const int32_t to_next = PIXEL_UNITS - 1 - (f.sample & 255);
      const vint column = (e.x0 + to_next) >> PIXEL_SHIFT, end = (e.x1 + to_next) >> PIXEL_SHIFT;
      const uint32_t wide = v_bits(end - column > MAX_SHORT_LINE);
      walked = column < end;
      for (uint32_t bits = wide; bits; bits &= bits - 1)
        add_long_sampled_line(cover, edge_at(list, lines, lowest_bit(bits)), f);
      if (v_bits(walked) != wide)
        pieces = walk_short_sampled_lines(cover, pieces, v_bits(walked) ^ wide, e, column, end, f);
    } else {
      const vint is_long = (dx + vi_max(dy, -dy) > MAX_SHORT_LINE * PIXEL_UNITS) & walked;
      for (uint32_t bits = v_bits(is_long); bits; bits &= bits - 1)
        add_long_line(cover, edge_at(list, lines, lowest_bit(bits)), f);
      walked &= ~is_long;
      if (v_any(walked))
        pieces = walk_short_lines(cover, pieces, v_bits(walked), e, f, uncut);
    }
    const vint ends = (row_bit(e.y0) | row_bit(e.y1)) & walked;
    UNROLLED
    for (int32_t slot = 0; slot < ROW_SLOTS; slot++)
      rows[slot] |= ends & (e.x1 > slot * SLOT_UNITS) & (e.x0 < (slot + 1) * SLOT_UNITS);
    if (pieces > PIECE_BATCH) {
      add_pieces(cover, pieces);
      pieces = 0;
    }
  }
  UNROLLED
  for (int32_t slot = 0; slot < ROW_SLOTS; slot++)
    cover->rows[slot] |= vi_or_lanes(rows[slot]);
  add_pieces(cover, pieces);
}

// The rows of cells that lines with ends in `rows` can have changed. With no lines, there are none.
INLINE uint32_t first_row_of(uint32_t rows) {
  return lowest_bit(rows | 1U << (TILE - 1)) + (rows == 0);
}

INLINE uint32_t end_row_of(uint32_t rows) {
  return u_min(highest_bit(rows | 1) + 2 * (rows != 0), TILE);
}
