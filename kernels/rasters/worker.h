// How a CPU worker turns a raster's pieces into keys. A piece is the part of a line within one
// tile.
//
// It is a counting sort. The pieces are counted into a grid with a cell for each tile of the
// raster's box. A walk along the grid's rows then adds up the winding, writes the keys, and gives
// each cell its place in the pool. At last the pieces are moved there.
#pragma once

#include "kernels/pool/take.h"
#include "kernels/rasters/units.h"
#include "kernels/vector.h"

// The end of a chain that a worker fills. Rasters follow each other in it with no gap.
typedef struct stream {
  uint32_t address;
  uint32_t room; // in words, up to the end of the last block
  uint32_t last_block;
} stream;

// Lines wait until there are this many, and are then transformed and cut together.
enum { WAITING_LINES = 256, LINE_STRIDE = WAITING_LINES + 2 * VECTOR };
enum { WAITING_UNITS = 4 * WAITING_LINES, CACHED_OUTLINES = 256 };

// A shape that is too large to share a raster may still come again and again, with only its
// translation changed. The second time that a worker meets it, it keeps the flattened lines.
typedef struct cached_outline {
  uint32_t path, command;
  uint32_t units, count; // `units` is 0 while the lines are not kept
} cached_outline;

typedef struct raster_worker {
  GLOBAL uint32_t *pool;
  GLOBAL pool_header *header;
  GLOBAL const uint32_t *dashes;
  uint32_t block_shift, cohort;
  stream keys, lines;
  bool out_of_blocks; // the pool has run out, and the streams only count

  uint32_t work, work_limit; // the first is what has not been reported yet
  uint32_t cut_pieces;       // that the lines in hand were cut into at tile borders
  bool gave_up;              // the frame is over its limit, so rasters are left empty

  GLOBAL const raster_command *commands, *command;
  int32_t columns, rows;
  uint32_t row_shift; // a cell's index is row << row_shift, plus one more than its column
  // All zero between rasters. A cell in use has its bit in `marks`.
  GLOBAL raster_cell *cells;
  GLOBAL uint32_t *marks;
  GLOBAL uint32_t *cursors; // where each cell's next line goes

  // Lines that have been cut. A raster with more than there is room for is traced a second time.
  GLOBAL uint32_t *piece_cells, *piece_starts, *piece_ends;
  uint32_t piece_count, piece_room;
  uint32_t line_count; // of all that have been counted
  bool storing;

  float waiting[4 * LINE_STRIDE]; // lines that are still to be cut: all x0, then y0, x1 and y1
  // The same in units, a vector of each at a time. After them lie the lines of the cached outlines.
  GLOBAL int32_t *units;
  uint32_t units_used;
  uint32_t outline_mask; // a small batch uses, and clears, only the first few entries
  cached_outline outlines[CACHED_OUTLINES];
} raster_worker;

// Leaves more room than `words`, so that the address after them is valid too.
INLINE void stream_reserve(raster_worker *worker, stream *s, uint32_t words) {
  while (RARELY(s->room <= words)) {
    const uint32_t block = take_block(worker->header, worker->cohort);
    if (block == NO_BLOCK) {
      worker->out_of_blocks = true;
    } else {
      if (s->room)
        block_entries(worker->header)[s->last_block].next = block;
      else
        s->address = block << worker->block_shift;
      s->last_block = block;
    }
    s->room += 1U << worker->block_shift;
  }
}

INLINE uint32_t advance(const raster_worker *worker, uint32_t address, uint32_t words) {
  return chain_advance(worker->header, worker->block_shift, address, words);
}

// Whether the `count` pieces from `first` on are all in one cell, as most neighbours are.
INLINE bool share_cell(GLOBAL const uint32_t *first, uint32_t count) {
  return !v_any((V_INTS(first) != (int32_t)*first) & (V_LANES < (int32_t)count));
}

// Adds the pieces in hand to their cells' counts, a whole vector at once where they share a cell.
INLINE void count_pieces(raster_worker *worker) {
  GLOBAL raster_cell *cells = worker->cells;
  GLOBAL uint32_t *marks = worker->marks;
  GLOBAL const uint32_t *piece_cells = worker->piece_cells;
  const uint32_t count = worker->piece_count;
  for (uint32_t first = 0; first < count; first += VECTOR) {
    const uint32_t some = u_min(count - first, VECTOR);
    const uint32_t step = share_cell(piece_cells + first, some) ? some : 1;
    for (uint32_t i = first; i < first + some; i += step) {
      const uint32_t cell = piece_cells[i];
      cells[cell].lines += step;
      marks[cell / 32] |= 1U << cell % 32;
    }
  }
  // Past this the pool cannot hold them, and the count only has to say so.
  worker->line_count = u_min(worker->line_count + count, 1U << 30);
}

// Moves the pieces in hand to their cells' places. Those that share a cell go in two vector stores,
// if these stay in one block and overwrite no other cell's lines.
INLINE void store_pieces(const raster_worker *worker) {
  GLOBAL uint32_t *pool = worker->pool, *cursors = worker->cursors;
  GLOBAL const uint32_t *cells = worker->piece_cells;
  GLOBAL const uint32_t *starts = worker->piece_starts, *ends = worker->piece_ends;
  const uint32_t count = worker->piece_count, block_mask = (1U << worker->block_shift) - 1;
  const uint32_t stream_end = worker->lines.address; // what is stored past it does no harm
  for (uint32_t first = 0; first < count; first += VECTOR) {
    const uint32_t some = u_min(count - first, VECTOR);
    const uint32_t to = cursors[cells[first]], after = to + some * LINE_WORDS;
    if (share_cell(cells + first, some) & ((some == VECTOR) | (after == stream_end)) &
        ((to & block_mask) + VECTOR * LINE_WORDS <= block_mask)) {
      V_INTS(pool + to) = v_shuffle(V_INTS(starts + first), V_INTS(ends + first), V_LOW_PAIR);
      V_INTS(pool + to + VECTOR) =
          v_shuffle(V_INTS(starts + first), V_INTS(ends + first), V_HIGH_PAIR);
      cursors[cells[first]] = after;
      continue;
    }
    for (uint32_t i = first; i < first + some; i++) {
      const uint32_t cell = cells[i], address = cursors[cell];
      pool[address] = starts[i];
      pool[address + 1] = ends[i];
      cursors[cell] = RARELY(((address + LINE_WORDS) & block_mask) == 0)
                          ? advance(worker, address, LINE_WORDS)
                          : address + LINE_WORDS;
    }
  }
}

// Makes room for more pieces.
OUTLINED void spill_pieces(raster_worker *worker) {
  if (worker->storing)
    store_pieces(worker);
  else
    count_pieces(worker);
  worker->piece_count = 0;
}

// The walk along the cells that are in use, row by row.
typedef struct key_writer {
  uint32_t row, tile;
  int32_t column; // the first that has no key yet
  int32_t winding;
  uint32_t key_address, key_count, line_address;
} key_writer;

INLINE void add_key(const raster_worker *worker, key_writer *p, uint32_t lines,
                    uint32_t line_count) {
  const raster_key key = {.tile = p->tile + (uint32_t)p->column,
                          .winding = p->winding,
                          .lines = lines,
                          .line_count = line_count};
  *(GLOBAL raster_key *)(worker->pool + p->key_address) = key;
  p->key_address = advance(worker, p->key_address, KEY_WORDS);
  p->key_count++;
}

// Goes on to the column `end`, over tiles with no lines. If they are inside, they become a span.
INLINE void add_span(const raster_worker *worker, key_writer *p, int32_t end) {
  if ((end > p->column) & is_inside(p->winding, p->tile))
    add_key(worker, p, (uint32_t)(end - p->column), 0);
  p->column = end;
}

INLINE void add_cell(const raster_worker *worker, key_writer *p, uint32_t index, raster_cell cell) {
  const uint32_t row = index >> worker->row_shift;
  const int32_t after = (int32_t)(index - (row << worker->row_shift));
  if (RARELY(p->winding != 0 && row != p->row)) { // the box cuts the shape short
    add_span(worker, p, worker->columns);
    p->winding = 0;
  }
  p->row = row;
  p->tile = row_of_keys(worker->command, row);
  add_span(worker, p, after - (cell.lines != 0));
  if (cell.lines) {
    worker->cursors[index] = p->line_address;
    add_key(worker, p, p->line_address, cell.lines);
    p->line_address = advance(worker, p->line_address, cell.lines * LINE_WORDS);
    p->column++;
  }
  p->winding += (int32_t)cell.winding_change;
}

// Also clears the grid. If the pool runs out, the raster is left empty.
INLINE raster_head make_keys(raster_worker *worker) {
  const uint32_t most_keys = (uint32_t)(worker->columns * worker->rows);
  stream_reserve(worker, &worker->keys, most_keys * KEY_WORDS);
  stream_reserve(worker, &worker->lines, worker->line_count * LINE_WORDS);
  key_writer p = {.key_address = worker->keys.address, .line_address = worker->lines.address};
  const uint32_t words = (((uint32_t)worker->rows << worker->row_shift) + 31) / 32;
  const raster_cell none = {0, 0};
  uint32_t marked = 0;
  for (uint32_t word = 0; word < words; word++) {
    for (uint32_t bits = worker->marks[word]; bits; bits &= bits - 1, marked++) {
      const uint32_t index = word * 32 + lowest_bit(bits);
      if (!worker->out_of_blocks)
        add_cell(worker, &p, index, worker->cells[index]);
      worker->cells[index] = none;
    }
    worker->marks[word] = 0;
  }
  add_span(worker, &p, worker->columns);
  const raster_head head = {.keys = worker->keys.address, .key_count = p.key_count};
  worker->keys.address = p.key_address;
  worker->keys.room -=
      (worker->out_of_blocks ? u_min(2 * marked, most_keys) : p.key_count) * KEY_WORDS;
  worker->lines.address = p.line_address;
  worker->lines.room -= worker->line_count * LINE_WORDS;
  return head;
}
