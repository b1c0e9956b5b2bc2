// Rasters, GPU shape: the same result as the CPU shape, in six launches.
//
//   flatten   a page per lane     lines, in chunks of one command each; see also dashes.gpu.cl
//   count     a line per lane     each cell's number of pieces, and its change of winding
//   measure   a row per lane      the row's place among its raster's keys and lines
//   reserve   a raster per lane   the raster's place in the batch's stretch of blocks
//   prefix    a row per lane      keys
//   store     a line per lane     the pieces, cut again, and the chain of blocks
//
// Overflow: lines and blocks are counted to the end, and all of the batch's rasters are left empty.
#include "kernels/rasters/flatten_gpu.h"
#include "kernels/work/count.h"

// Longer spans are split, so that the place stage's lanes have even work.
enum { LONGEST_SPAN = 16 };

KERNEL(rasters_flatten, rasters_params, GLOBAL pool_header *header, GLOBAL const uint32_t *pool,
       GLOBAL const uint32_t *paths, GLOBAL const raster_command *commands,
       GLOBAL const raster_start *starts, GLOBAL flat_line *lines, GLOBAL uint32_t *chunks) {
  flatten_pages(params, header, pool, paths, commands, 0, starts, lines, chunks, /*dashed=*/false);
}

// Counts pieces into their cells. When `storing`, a cell holds the offset of its next line instead.
typedef struct piece_sink {
  GLOBAL raster_cell *cells;
  uint32_t stride;
  bool storing;
  GLOBAL uint32_t *pool;
  GLOBAL const pool_header *header;
  uint32_t block_shift;
  int32_t first_column; // crossings before it are another lane's
} piece_sink;

INLINE void sink_piece(piece_sink *sink, int32_t column, int32_t row, uint32_t from, uint32_t to) {
  GLOBAL uint32_t *lines = &sink->cells[row * sink->stride + column + 1].lines;
  if (!sink->storing) {
    word_add(lines, 1);
    return;
  }
  const uint32_t address = stretch_address(sink->header, sink->block_shift,
                                           sink->header->batch_start, word_add(lines, LINE_WORDS));
  *(GLOBAL uint64_t *)(sink->pool + address) = (uint64_t)to << 32 | from;
}

INLINE void sink_crossing(piece_sink *sink, int32_t column, int32_t row, int32_t change) {
  if (!sink->storing && column >= sink->first_column)
    word_add(&sink->cells[row * sink->stride + column + 1].winding_change, (uint32_t)change);
}

#include "kernels/rasters/cut.h"

INLINE uint32_t batch_blocks(GLOBAL const pool_header *header, rasters_params params) {
  return (header->batch_words >> params.block_shift) + 1;
}

INLINE bool batch_fits(GLOBAL const pool_header *header, rasters_params params) {
  return header->batch_lines <= params.line_room &&
         header->batch_start + batch_blocks(header, params) <= header->free_count;
}

// Narrows a box of `*size` tiles along one axis to a lane's part of a line, whose ends it moves to
// match. Returns the first tile of that part.
INLINE int32_t take_part(int32_t *from, int32_t *to, int32_t *size, uint32_t lane) {
  const int32_t low = i_clamp(i_min(*from, *to) >> TILE_UNIT_SHIFT, 0, *size);
  const int32_t high = i_clamp((i_max(*from, *to) >> TILE_UNIT_SHIFT) + 1, 0, *size);
  const int32_t first = low + (high - low) * (int32_t)lane / LINE_CHUNK;
  *size = low + (high - low) * ((int32_t)lane + 1) / LINE_CHUNK - first;
  *from -= first * TILE_UNITS;
  *to -= first * TILE_UNITS;
  return first;
}

// Gives each line of the batch a lane, or a long line a whole chunk of lanes, and cuts it.
INLINE void cut_lines(rasters_params params, piece_sink sink, GLOBAL const raster_command *commands,
                      GLOBAL const raster_start *starts, GLOBAL const flat_line *lines,
                      GLOBAL const uint32_t *chunks) {
  GLOBAL raster_cell *cells = sink.cells;
  FOR_EACH_TASK(task, u_min(sink.header->batch_lines, params.line_room)) {
    const uint32_t chunk = chunks[task / LINE_CHUNK], owner = chunk / (2 * LINE_CHUNK);
    const uint32_t lane = task % LINE_CHUNK, count = chunk % (2 * LINE_CHUNK);
    if (lane >= count)
      continue;
    const tile_box box = commands[params.first + owner].box;
    sink.cells = cells + starts[owner].cell;
    sink.stride = cell_columns(box);
    flat_line line = lines[count == SHARED_LINE ? task - lane : task];
    if (commands[params.first + owner].flags & RASTER_HINTED && line.y0 == line.y1)
      line.y0 = line.y1 = hinted_level(line.y0);
    if (commands[params.first + owner].flags & RASTER_UNCUT) {
      if (line.x0 != line.x1)
        sink_piece(&sink, 0, 0, tile_point(line.x0 + 1, line.y0 + 1),
                   tile_point(line.x1 + 1, line.y1 + 1));
      continue;
    }
    int32_t columns = box.x1 - box.x0, rows = box.y1 - box.y0;
    sink.first_column = -1;
    if (count == SHARED_LINE && line_height(line) > line_width(line)) {
      sink.cells += take_part(&line.y0, &line.y1, &rows, lane) * sink.stride;
    } else if (count == SHARED_LINE) {
      sink.cells += take_part(&line.x0, &line.x1, &columns, lane);
      sink.first_column = lane ? 0 : -1;
    }
    cut_line(&sink, line, columns, rows);
  }
}

KERNEL(rasters_count, rasters_params, GLOBAL pool_header *header,
       GLOBAL const raster_command *commands, GLOBAL const raster_start *starts,
       GLOBAL const flat_line *lines, GLOBAL const uint32_t *chunks, GLOBAL raster_cell *cells,
       GLOBAL raster_sizes *totals) {
  const raster_sizes none = {0, 0};
  for (uint32_t i = ITEM_INDEX; i < params.count; i += ITEM_COUNT)
    totals[i] = none;
  const piece_sink sink = {.cells = cells, .header = header};
  cut_lines(params, sink, commands, starts, lines, chunks);
  if (ITEM_INDEX == 0)
    header->batch_start = header->taken;
}

// Goes along a row of cells. With a pool it writes the keys, and points the cells to their lines.
typedef struct row_walk {
  GLOBAL const pool_header *header;
  GLOBAL uint32_t *pool;
  uint32_t block_shift, start; // of the stretch
  uint32_t tile;
  int32_t winding;
  uint32_t span, span_key; // the length of the span in hand, and the address of its key
  raster_sizes at;         // the offsets of the next key and the next line in the stretch, in words
} row_walk;

// The cell lengthens the span in hand, or begins a key, or is empty and outside.
INLINE void walk_cell(row_walk *walk, raster_cell cell, uint32_t column, GLOBAL uint32_t *cursor) {
  const bool inside = is_inside(walk->winding, walk->tile);
  if (cell.lines || !inside || walk->span == LONGEST_SPAN)
    walk->span = 0;
  if (walk->span) {
    walk->span++;
    if (walk->pool)
      ((GLOBAL raster_key *)(walk->pool + walk->span_key))->lines = walk->span;
  } else if (cell.lines || inside) {
    walk->span = !cell.lines;
    if (walk->pool) {
      const uint32_t lines =
          stretch_address(walk->header, walk->block_shift, walk->start, walk->at.lines);
      const raster_key key = {.tile = walk->tile + column,
                              .winding = walk->winding,
                              .lines = walk->span ? 1 : lines,
                              .line_count = cell.lines};
      walk->span_key = stretch_address(walk->header, walk->block_shift, walk->start, walk->at.keys);
      *(GLOBAL raster_key *)(walk->pool + walk->span_key) = key;
      *cursor = walk->at.lines;
    }
    walk->at.keys += KEY_WORDS;
    walk->at.lines += cell.lines * LINE_WORDS;
  }
  walk->winding += (int32_t)cell.winding_change;
}

// Returns how far the row moves `at`. Cells are loaded several at a time, to wait for them once.
INLINE raster_sizes walk_row(rasters_params params, GLOBAL const pool_header *header,
                             GLOBAL uint32_t *pool, GLOBAL const raster_command *command,
                             GLOBAL raster_cell *cells, uint32_t row, raster_sizes at) {
  enum { AT_ONCE = 8 };
  const uint32_t columns = cell_columns(command->box) - 1;
  cells += row * (columns + 1) + 1;
  row_walk walk = {.header = header,
                   .pool = pool,
                   .block_shift = params.block_shift,
                   .start = header->batch_start,
                   .tile = row_of_keys(command, row),
                   .winding = (int32_t)cells[-1].winding_change,
                   .at = at};
  for (uint32_t first = 0; first < columns; first += AT_ONCE) {
    raster_cell some[AT_ONCE];
    UNROLLED
    for (uint32_t i = 0; i < AT_ONCE; i++)
      some[i] = cells[u_min(first + i, columns - 1)];
    UNROLLED
    for (uint32_t i = 0; i < AT_ONCE; i++)
      if (first + i < columns)
        walk_cell(&walk, some[i], first + i, &cells[first + i].lines);
  }
  return walk.at;
}

// `totals` has an entry for each command of the batch, which counting has cleared.
KERNEL(rasters_measure, rasters_params, GLOBAL const pool_header *header,
       GLOBAL const raster_command *commands, GLOBAL const raster_start *starts,
       GLOBAL raster_cell *cells, GLOBAL raster_sizes *rows, GLOBAL raster_sizes *totals) {
  FOR_EACH_TASK(task, params.rows) {
    const uint32_t owner = owner_of(&starts->row, START_WORDS, params.count, task);
    const raster_start start = starts[owner];
    const raster_sizes none = {0, 0};
    const raster_sizes size = walk_row(params, header, 0, commands + params.first + owner,
                                       cells + start.cell, task - start.row, none);
    rows[task].keys = word_add(&totals[owner].keys, size.keys);
    rows[task].lines = word_add(&totals[owner].lines, size.lines);
  }
}

// Turns each total into the offsets at which the raster's keys and lines begin.
KERNEL(rasters_reserve, rasters_params, GLOBAL pool_header *header, GLOBAL raster_sizes *totals) {
  FOR_EACH_TASK(task, params.count) {
    const raster_sizes size = totals[task];
    const uint32_t words = (size.keys + size.lines + KEY_WORDS - 1) / KEY_WORDS * KEY_WORDS;
    const uint32_t start = word_add(&header->batch_words, words);
    if (start + words < start) // no pool is so large
      word_max(&header->batch_start, 1U << 30);
    totals[task].keys = start;
    totals[task].lines = start + size.keys;
  }
}

KERNEL(rasters_prefix, rasters_params, GLOBAL const pool_header *header, GLOBAL uint32_t *pool,
       GLOBAL raster_head *rasters, GLOBAL const raster_command *commands,
       GLOBAL const raster_start *starts, GLOBAL raster_cell *cells,
       GLOBAL const raster_sizes *rows, GLOBAL const raster_sizes *totals) {
  const bool fits = batch_fits(header, params);
  FOR_EACH_TASK(task, params.rows) {
    const uint32_t owner = owner_of(&starts->row, START_WORDS, params.count, task);
    GLOBAL const raster_command *command = commands + params.first + owner;
    const raster_start start = starts[owner];
    const raster_sizes first = totals[owner];
    raster_head head = {0, 0};
    if (fits) {
      const raster_sizes at = {first.keys + rows[task].keys, first.lines + rows[task].lines};
      walk_row(params, header, pool, command, cells + start.cell, task - start.row, at);
      head.keys = stretch_address(header, params.block_shift, header->batch_start, first.keys);
      head.key_count = (first.lines - first.keys) / KEY_WORDS;
    }
    if (task == start.row)
      rasters[command->raster] = head;
  }
}

KERNEL(rasters_store, rasters_params, GLOBAL pool_header *header, GLOBAL uint32_t *pool,
       GLOBAL const raster_command *commands, GLOBAL const raster_start *starts,
       GLOBAL const flat_line *lines, GLOBAL const uint32_t *chunks, GLOBAL raster_cell *cells) {
  const uint32_t blocks = batch_blocks(header, params), end = header->batch_start + blocks;
  if (batch_fits(header, params)) {
    const piece_sink sink = {.cells = cells,
                             .storing = true,
                             .pool = pool,
                             .header = header,
                             .block_shift = params.block_shift};
    cut_lines(params, sink, commands, starts, lines, chunks);
    FOR_EACH_TASK(task, blocks)
      stretch_claim(header, header->batch_start + task, task + 1 == blocks, params.cohort);
  }
  if (ITEM_INDEX != 0)
    return;
  header->taken = end;
  const uint32_t lines_made = header->batch_lines >> WORK_STEP_SHIFT;
  const uint32_t pieces = header->batch_words / LINE_WORDS >> WORK_STEP_SHIFT;
  // Smaller tiles cut a line more often.
  count_work(header, lines_made * WORK_LINE + (pieces - u_min(pieces, lines_made)) *
                                                  (WORK_CUT_LINE >> (5 - CONFIG_TILE_SHIFT)));
  if (header->batch_lines > params.line_room)
    word_max(&header->status.wanted_lines, header->batch_lines);
  if (end > header->free_count)
    word_max(&header->status.missing_blocks, end - header->free_count);
}
