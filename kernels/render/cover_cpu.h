// Coverage, CPU shape: lines go into a tile of cells, whose sums down each column are the coverage.
//
// Short lines step from pixel to pixel, a line in each lane. Long ones take a lane for each column.
// The sums are only taken between the first and the last row that a line touches in each column of
// vectors, and above and below where that is covered.
#pragma once

#include "kernels/render/area.h"

// A slot is a vector of pixels. A work-item has the whole tile.
enum { ROW_SLOTS = TILE / VECTOR, SLOTS = TILE * ROW_SLOTS, SLOT_UNITS = VECTOR * PIXEL_UNITS };
enum {
  MOST_STEPS = 12,
  WAITING_PIECES = 256,
  PIECE_ROOM = WAITING_PIECES + (MOST_STEPS + 4) * VECTOR
};

enum { CELLS_HEAD_WORDS = 1 + ROW_SLOTS };

FORMAT_ASSERT(a_cell_can_name_each_pixel, TILE *TILE <= 1 << CELL_INDEX_BITS);

typedef struct coverage {
  uint32_t cells[(TILE + 3) * TILE]; // zero between keys, but for the rows below the tile
  vuint tops[ROW_SLOTS];             // the coverage along the top border
  // A piece is a line within a pixel: its cell, its share of that, and its share of the one below.
  int32_t piece_cells[PIECE_ROOM], piece_here[PIECE_ROOM], piece_below[PIECE_ROOM];
  uint32_t rows[ROW_SLOTS]; // a bit for each row in which a line ends
} __attribute__((aligned(64))) coverage;

#define FOR_EACH_SLOT(slot) for (uint32_t slot = 0; (slot) < SLOTS; (slot)++)
#define FOR_EACH_SLOT_BY_ROWS(slot)                                                                \
  for (uint32_t row_ = 0; row_ < TILE; row_++)                                                     \
  UNROLLED for (uint32_t column_ = 0, slot = row_ * ROW_SLOTS; column_ < ROW_SLOTS;                \
                column_++, (slot)++)
#define CELLS(cover, row, slot) (((vuint *)(cover)->cells)[(row)*ROW_SLOTS + (slot)])

INLINE void coverage_init(coverage *cover) {
  for (uint32_t slot = 0; slot < (TILE + 3) * ROW_SLOTS; slot++)
    CELLS(cover, 0, slot) = (vuint)vi_splat(0);
}

INLINE vint slot_lefts(int32_t slot) {
  return (V_LANES + slot * VECTOR) * PIXEL_UNITS;
}

INLINE edge edge_at(GLOBAL const uint32_t *lines, uint32_t index) {
  return edge_of(lines[LINE_WORDS * index], lines[LINE_WORDS * index + 1]);
}

INLINE void add_long_line(coverage *cover, edge e, measure m) {
  const float slope = slope_of(e), y0 = (float)e.y0 * (1.0f / PIXEL_UNITS);
  float enters = y0;
  for (int32_t slot = e.x0 / SLOT_UNITS; slot * SLOT_UNITS < e.x1; slot++) {
    const float leaves = y0 + (float)(i_min((slot + 1) * SLOT_UNITS, e.x1) - e.x0) * slope;
    const slices s = slice_edge(e, slope, slot_lefts(slot), m);
    const int32_t last = (int32_t)f_max(enters, leaves);
    int32_t row = (int32_t)f_min(enters, leaves);
    cover->rows[slot] |= 1U << i_min(row, TILE - 1) | 1U << i_min(last, TILE - 1);
    vfloat above = v_splat(0);
    vint sum = vi_splat(0);
    for (float bottom = (float)row + 1; row <= last; row++, bottom++) {
      const vfloat depth = depth_below(s, bottom);
      const vint next = v_round((depth - above) * s.weight);
      CELLS(cover, row, slot) += (vuint)(next - sum);
      above = depth;
      sum = next;
    }
    CELLS(cover, row, slot) += (vuint)(v_round(s.weight) - sum);
    enters = leaves;
  }
}

INLINE void add_sampled_line(coverage *cover, edge e, measure m) {
  const float slope = slope_of(e);
  const int32_t shift = PIXEL_UNITS - 1 - (m.sample & 255), end = (e.x1 + shift) / PIXEL_UNITS;
  for (int32_t column = (e.x0 + shift) / PIXEL_UNITS; column < end; column += VECTOR) {
    const vint rows = first_row_below(e, slope, (V_LANES + column) * PIXEL_UNITS, m);
    UNROLLED
    for (int32_t lane = 0; lane < VECTOR; lane++)
      cover->cells[rows[lane] * TILE + column + lane] += (uint32_t)(e.sign * m.depth * PIXEL_UNITS);
  }
}

// Steps along the lanes in `active`, from left to right. Returns the new number of pieces.
INLINE uint32_t add_short_lines(coverage *cover, uint32_t count, uint32_t active, vint x0, vint y0,
                                vint dx, vint dy, vfloat depth) {
  const vint up = dy >> 31, row = (y0 + up) >> PIXEL_SHIFT;
  const vfloat length = v_from_int(dx), rise = v_from_int(dy);
  const vfloat half_slope = rise / (length + length);
  const vfloat run = length / v_max(v_abs(rise), v_splat(1e-3f)),
               row_run = run * (float)PIXEL_UNITS;
  const vint row_step = (up | 1) * TILE;
  const vfloat y_step = v_from_int((up | 1) * PIXEL_UNITS);
  // These are measured from the line's left end, and `y` from the top of the row in hand.
  vfloat y = v_from_int(y0 - row * PIXEL_UNITS), x = v_splat(0);
  vfloat row_end = v_fma(v_select(up, y, (float)PIXEL_UNITS - y), run, v_splat(0.5f));
  vfloat column_end = v_from_int(PIXEL_UNITS - (x0 & (PIXEL_UNITS - 1)));
  vint cell = row * TILE + (x0 >> PIXEL_SHIFT);
  do {
    const vint across = column_end <= row_end;
    const vfloat next = v_min(v_min(column_end, length), v_floor(row_end));
    const vfloat weight = (next - x) * depth;
    const vfloat middle = v_clamp(v_fma(x + next, half_slope, y), 0, PIXEL_UNITS);
    const vint below = v_round(weight * middle * (1.0f / PIXEL_UNITS)), packing = v_packing(active);
    *(vint *)(cover->piece_cells + count) = vi_permute(cell, packing);
    *(vint *)(cover->piece_here + count) = vi_permute(v_round(weight) - below, packing);
    *(vint *)(cover->piece_below + count) = vi_permute(below, packing);
    count += bit_count(active);
    active &= v_bits(next < length);
    x = next;
    column_end += v_as_float(across & v_as_int(v_splat(PIXEL_UNITS)));
    row_end += v_as_float(~across & v_as_int(row_run));
    y -= v_as_float(~across & v_as_int(y_step));
    cell += (row_step & ~across) - across;
  } while (active);
  return count;
}

// The same for one sample in each pixel. A lane has the columns from `column` up to `end`.
INLINE uint32_t add_short_samples(coverage *cover, uint32_t count, uint32_t active, vint x0,
                                  vint y0, vfloat slope, vint column, vint end, vint weight,
                                  measure m) {
  const vfloat start = v_from_int(y0 - (m.sample >> 8)) * (1.0f / PIXEL_UNITS);
  do {
    const vfloat y = v_from_int(column * PIXEL_UNITS + (m.sample & 255) - x0) * slope + start;
    const vint cell = v_truncate(v_clamp(y + 1.0f, 0, TILE)) * TILE + column,
               packing = v_packing(active);
    *(vint *)(cover->piece_cells + count) = vi_permute(cell, packing);
    *(vint *)(cover->piece_here + count) = vi_permute(weight, packing);
    *(vint *)(cover->piece_below + count) = vi_splat(0);
    count += bit_count(active);
    column += 1;
    active &= v_bits(column < end);
  } while (active);
  return count;
}

INLINE void add_pieces(coverage *cover, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    uint32_t *cell = cover->cells + (uint32_t)cover->piece_cells[i];
    cell[0] += (uint32_t)cover->piece_here[i];
    cell[TILE] += (uint32_t)cover->piece_below[i];
  }
}

INLINE void add_top_crossing(coverage *cover, GLOBAL const uint32_t *line, measure m) {
  UNROLLED
  for (int32_t slot = 0; slot < ROW_SLOTS; slot++)
    cover->tops[slot] += (vuint)top_crossing(line[0], line[1], slot_lefts(slot), m);
}

INLINE vint row_bit(vint y) {
  return (vint)((vuint)vi_splat(1) << (vuint)vi_min(y >> PIXEL_SHIFT, vi_splat(TILE - 1)));
}

INLINE void add_lines(coverage *cover, GLOBAL const uint32_t *lines, uint32_t count, measure m) {
  vint rows[ROW_SLOTS];
  UNROLLED
  for (int32_t slot = 0; slot < ROW_SLOTS; slot++)
    rows[slot] = vi_splat(0);
  uint32_t pieces = 0;
  for (uint32_t i = 0; i < count; i += VECTOR, lines += LINE_WORDS * VECTOR) {
    const vint wanted = V_LANES < (int32_t)(count - i);
    const vint from = v_shuffle(V_INTS(lines), V_INTS(lines + VECTOR), V_EVEN) & wanted;
    const vint to = v_shuffle(V_INTS(lines), V_INTS(lines + VECTOR), V_ODD) & wanted;
    const vint back = (from & 0xffff) > (to & 0xffff), swap = (from ^ to) & back;
    const vint x0 = (from ^ swap) & 0xffff, y0 = (from ^ swap) >> 16;
    const vint x1 = (to ^ swap) & 0xffff, y1 = (to ^ swap) >> 16;
    for (uint32_t bits = v_bits((vi_min(y0, y1) == 0) & wanted); bits; bits &= bits - 1)
      add_top_crossing(cover, lines + LINE_WORDS * lowest_bit(bits), m);

    const vint dx = x1 - x0, dy = y1 - y0;
    vint slanted = dx > 0;
    if (RARELY(m.sample != WHOLE_PIXEL)) {
      const int32_t shift = PIXEL_UNITS - 1 - (m.sample & 255);
      const vint column = (x0 + shift) >> PIXEL_SHIFT, end = (x1 + shift) >> PIXEL_SHIFT;
      const uint32_t wide = v_bits(end - column > MOST_STEPS);
      slanted = column < end;
      for (uint32_t bits = wide; bits; bits &= bits - 1)
        add_sampled_line(cover, edge_at(lines, lowest_bit(bits)), m);
      if (v_bits(slanted) != wide)
        pieces = add_short_samples(cover, pieces, v_bits(slanted) ^ wide, x0, y0,
                                   v_from_int(dy) / v_from_int(dx) * (1.0f / PIXEL_UNITS), column,
                                   end, (back | 1) * (m.depth * PIXEL_UNITS), m);
    } else {
      const vint lengthy = (dx + vi_max(dy, -dy) > MOST_STEPS * PIXEL_UNITS) & slanted;
      for (uint32_t bits = v_bits(lengthy); bits; bits &= bits - 1)
        add_long_line(cover, edge_at(lines, lowest_bit(bits)), m);
      slanted &= ~lengthy;
      if (v_any(slanted))
        pieces = add_short_lines(cover, pieces, v_bits(slanted), x0, y0, dx, dy,
                                 v_from_int((back | 1) * m.depth));
    }
    const vint ends = (row_bit(y0) | row_bit(y1)) & slanted;
    UNROLLED
    for (int32_t slot = 0; slot < ROW_SLOTS; slot++)
      rows[slot] |= ends & (x1 > slot * SLOT_UNITS) & (x0 < (slot + 1) * SLOT_UNITS);
    if (pieces > WAITING_PIECES) {
      add_pieces(cover, pieces);
      pieces = 0;
    }
  }
  UNROLLED
  for (int32_t slot = 0; slot < ROW_SLOTS; slot++)
    cover->rows[slot] |= vi_or_lanes(rows[slot]);
  add_pieces(cover, pieces);
}

INLINE void cover_all(coverage *cover, int32_t sum) {
  UNROLLED
  for (int32_t slot = 0; slot < ROW_SLOTS; slot++) {
    cover->tops[slot] = (vuint)vi_splat(sum);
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
INLINE void cover_key(coverage *cover, GLOBAL const uint32_t *pool,
                      GLOBAL const pool_header *header, uint32_t block_shift, raster_key key,
                      measure m) {
  cover_all(cover, (int32_t)m.start);
  if (key.line_count & KEY_HAS_CELLS) {
    put_cells(cover, pool + key.lines);
    return;
  }
  for (uint32_t left = key.line_count, address = key.lines;;) {
    const uint32_t count = u_min(left, block_room(address, block_shift) / LINE_WORDS);
    add_lines(cover, pool + address, count, m);
    left -= count;
    if (!left)
      break;
    address = chain_advance(header, block_shift, address, count * LINE_WORDS);
  }
}

typedef struct covered {
  vint sum;
  uint32_t slot, end;
} covered;

// The rows of cells that lines with ends in `rows` can have changed. With no lines, there are none.
INLINE uint32_t first_row_of(uint32_t rows) {
  return lowest_bit(rows | 1U << (TILE - 1)) + (rows == 0);
}

INLINE uint32_t end_row_of(uint32_t rows) {
  return u_min(highest_bit(rows | 1) + 2 * (rows != 0), TILE);
}

INLINE covered first_covered(const coverage *cover, uint32_t column) {
  const uint32_t rows = cover->rows[column];
  const vint top = (vint)cover->tops[column];
  const uint32_t first = first_row_of(rows) & -(uint32_t)v_all(top == 0);
  const covered at = {top, first * ROW_SLOTS + column, end_row_of(rows) * ROW_SLOTS};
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
