// Rasters, GPU shape: the same result as the CPU shape, in six launches.
//
//   flatten   a page per team       lines, in chunks of one command each; see flatten.gpu.cl
//   count     a line per lane       each cell's number of pieces, and its change of winding
//   measure   a section per lane    the section's place among its raster's keys and lines
//   reserve   a raster per lane     the raster's place in the batch's stretch of blocks
//   prefix    a section per lane    keys
//   store     a line per lane       the pieces, cut again, and the chain of blocks
//
// A section is a row of a raster's cells, or a part of a long row.
//
// Overflow: lines and blocks are counted to the end, and all of the batch's rasters are left empty.
#include "kernels/formats/pool.h"
#include "kernels/rasters/curve.h"
#include "kernels/search.h"
#include "kernels/work/count.h"

// Longer spans are split, so that the place stage's lanes have even work.
enum { LONGEST_SPAN = 16 };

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

// Each piece waits for an atomic. So a line that reaches over more than so many tiles is cut in
// parts, by several lanes of its work-group.
enum { LONG_LINE_TILES = 6 };

// Narrows a box of `*size` tiles along one axis to one part of a line, whose ends it moves to
// match. Returns the first tile of that part.
INLINE int32_t take_part(int32_t *from, int32_t *to, int32_t *size, uint32_t part, uint32_t parts) {
  const int32_t low = i_clamp(i_min(*from, *to) >> TILE_UNIT_SHIFT, 0, *size);
  const int32_t high = i_clamp((i_max(*from, *to) >> TILE_UNIT_SHIFT) + 1, 0, *size);
  const int32_t first = low + (high - low) * (int32_t)part / (int32_t)parts;
  *size = low + (high - low) * ((int32_t)part + 1) / (int32_t)parts - first;
  *from -= first * TILE_UNITS;
  *to -= first * TILE_UNITS;
  return first;
}

INLINE flat_line line_in_box(GLOBAL const raster_command *command, path_line line) {
  const int32_t x = origin_in_box(command->x, command->box.x0);
  const int32_t y = origin_in_box(command->y, command->box.y0);
  flat_line moved = {.x0 = to_units(command->a, command->c, line.x0, line.y0) + x,
                     .y0 = to_units(command->b, command->d, line.x0, line.y0) + y,
                     .x1 = to_units(command->a, command->c, line.x1, line.y1) + x,
                     .y1 = to_units(command->b, command->d, line.x1, line.y1) + y};
  if (command->flags & RASTER_HINTED && moved.y0 == moved.y1)
    moved.y0 = moved.y1 = hinted_level(moved.y0);
  return moved;
}

// A batch's flattened lines.
typedef struct line_table {
  GLOBAL const raster_command *commands;
  GLOBAL const raster_start *starts;
  GLOBAL const path_line *lines;
  GLOBAL const uint32_t *chunks;
} line_table;

enum { WHOLE_IF_SHORT = 0 }; // in place of a number of parts

// Cuts one of the `parts` of the line at `index`. Returns false if the line is left for later.
INLINE bool cut_part(piece_sink sink, line_table table, uint32_t index, uint32_t part,
                     uint32_t parts) {
  const uint32_t chunk = table.chunks[index / LINE_CHUNK], owner = chunk >> CHUNK_COUNT_BITS;
  if (index % LINE_CHUNK >= chunk % (1 << CHUNK_COUNT_BITS))
    return true;
  GLOBAL const raster_command *command = table.commands + owner;
  const tile_box box = command->box;
  sink.cells += table.starts[owner].cell;
  sink.stride = cell_columns(box);
  flat_line line = line_in_box(command, table.lines[index]);
  if (command->flags & RASTER_UNCUT) {
    if (line.x0 != line.x1)
      sink_piece(&sink, 0, 0, tile_point(line.x0 + 1, line.y0 + 1),
                 tile_point(line.x1 + 1, line.y1 + 1));
    return true;
  }
  const uint32_t width = abs(line.x1 - line.x0), height = abs(line.y1 - line.y0);
  int32_t columns = box.x1 - box.x0, rows = box.y1 - box.y0;
  sink.first_column = -1;
  if (parts == WHOLE_IF_SHORT) {
    if (u_max(width, height) > LONG_LINE_TILES * TILE_UNITS)
      return false;
  } else if (height > width) {
    sink.cells += take_part(&line.y0, &line.y1, &rows, part, parts) * sink.stride;
  } else {
    sink.cells += take_part(&line.x0, &line.x1, &columns, part, parts);
    sink.first_column = part ? 0 : -1;
  }
  cut_line(&sink, line, columns, rows);
  return true;
}

// The lines that a work-group has put off.
typedef struct long_lines {
  uint32_t count, indices[CUT_GROUP];
} long_lines;

// Gives each line of the batch a lane. The lanes of a work-group then share its long lines. How
// they do so varies, but a line has the same pieces however it is split; see cut_line().
INLINE void cut_lines(rasters_params params, piece_sink sink, line_table table,
                      __local long_lines *later) {
  const uint32_t count = u_min(sink.header->batch_lines, params.line_room);
  const uint32_t lane = (uint32_t)get_local_id(0);
  for (uint32_t index = ITEM_INDEX; index - lane < count; index += ITEM_COUNT) {
    if (lane == 0)
      later->count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (index < count && !cut_part(sink, table, index, 0, WHOLE_IF_SHORT))
      later->indices[word_add(&later->count, 1)] = index;
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint32_t parts = CUT_GROUP / u_max(later->count, 1);
    if (lane / parts < later->count)
      cut_part(sink, table, later->indices[lane / parts], lane % parts, parts);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

KERNEL_OF_GROUP(CUT_GROUP, rasters_count, rasters_params, GLOBAL pool_header *header,
                GLOBAL const raster_command *commands, GLOBAL const raster_start *starts,
                GLOBAL const path_line *lines, GLOBAL const uint32_t *chunks,
                GLOBAL raster_cell *cells, GLOBAL raster_sizes *totals) {
  __local long_lines later;
  const raster_sizes none = {0, 0};
  for (uint32_t i = ITEM_INDEX; i < params.count; i += ITEM_COUNT)
    totals[i] = none;
  const piece_sink sink = {.cells = cells, .header = header};
  const line_table table = {
      .commands = commands + params.first, .starts = starts, .lines = lines, .chunks = chunks};
  cut_lines(params, sink, table, &later);
  if (ITEM_INDEX == 0)
    header->batch_start = header->taken;
}

// Goes along a section. With a pool it writes the keys, and points the cells to their lines.
typedef struct section_walk {
  GLOBAL const pool_header *header;
  GLOBAL uint32_t *pool;
  uint32_t block_shift, start; // of the stretch
  uint32_t tile;
  int32_t winding;
  uint32_t span, span_key; // the length of the span in hand, and the address of its key
  raster_sizes at;         // the offsets of the next key and the next line in the stretch, in words
} section_walk;

// The cell lengthens the span in hand, or begins a key, or is empty and outside.
INLINE void walk_cell(section_walk *walk, raster_cell cell, uint32_t column,
                      GLOBAL uint32_t *cursor) {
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

// Returns how far the section moves `at`. Cells are loaded several at a time, to wait for them
// once.
INLINE raster_sizes walk_section(rasters_params params, GLOBAL const pool_header *header,
                                 GLOBAL uint32_t *pool, GLOBAL const raster_command *command,
                                 GLOBAL raster_cell *cells, uint32_t section, raster_sizes at) {
  enum { AT_ONCE = 8 };
  const uint32_t columns = cell_columns(command->box) - 1, sections = sections_in_row(command->box);
  const uint32_t row = section / sections, width = (columns + sections - 1) / sections;
  const uint32_t start = section % sections * width, end = u_min(start + width, columns);
  cells += row * (columns + 1) + 1;
  uint32_t winding = cells[-1].winding_change;
#pragma unroll 16
  for (uint32_t column = 0; column < start; column++)
    winding += cells[column].winding_change;
  section_walk walk = {.header = header,
                       .pool = pool,
                       .block_shift = params.block_shift,
                       .start = header->batch_start,
                       .tile = row_of_keys(command, row),
                       .winding = (int32_t)winding,
                       .at = at};
  for (uint32_t first = start; first < end; first += AT_ONCE) {
    raster_cell some[AT_ONCE];
    UNROLLED
    for (uint32_t i = 0; i < AT_ONCE; i++)
      some[i] = cells[u_min(first + i, end - 1)];
    UNROLLED
    for (uint32_t i = 0; i < AT_ONCE; i++)
      if (first + i < end)
        walk_cell(&walk, some[i], first + i, &cells[first + i].lines);
  }
  return walk.at;
}

// `totals` has an entry for each command of the batch, which counting has cleared.
KERNEL(rasters_measure, rasters_params, GLOBAL const pool_header *header,
       GLOBAL const raster_command *commands, GLOBAL const raster_start *starts,
       GLOBAL raster_cell *cells, GLOBAL raster_sizes *sections, GLOBAL raster_sizes *totals) {
  FOR_EACH_TASK(task, params.sections) {
    const uint32_t owner = owner_of(&starts->section, START_WORDS, params.count, task);
    const raster_start start = starts[owner];
    const raster_sizes none = {0, 0};
    const raster_sizes size = walk_section(params, header, 0, commands + params.first + owner,
                                           cells + start.cell, task - start.section, none);
    // The sections of a raster take turns at its totals, and most have no lines.
    const raster_sizes place = {.keys = size.keys ? word_add(&totals[owner].keys, size.keys) : 0,
                                .lines =
                                    size.lines ? word_add(&totals[owner].lines, size.lines) : 0};
    sections[task] = place;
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
       GLOBAL const raster_sizes *sections, GLOBAL const raster_sizes *totals) {
  const bool fits = batch_fits(header, params);
  FOR_EACH_TASK(task, params.sections) {
    const uint32_t owner = owner_of(&starts->section, START_WORDS, params.count, task);
    GLOBAL const raster_command *command = commands + params.first + owner;
    const raster_start start = starts[owner];
    const raster_sizes first = totals[owner];
    raster_head head = {0, 0};
    if (fits) {
      const raster_sizes at = {first.keys + sections[task].keys,
                               first.lines + sections[task].lines};
      walk_section(params, header, pool, command, cells + start.cell, task - start.section, at);
      head.keys = stretch_address(header, params.block_shift, header->batch_start, first.keys);
      head.key_count = (first.lines - first.keys) / KEY_WORDS;
    }
    if (task == start.section)
      rasters[command->raster] = head;
  }
}

KERNEL_OF_GROUP(CUT_GROUP, rasters_store, rasters_params, GLOBAL pool_header *header,
                GLOBAL uint32_t *pool, GLOBAL const raster_command *commands,
                GLOBAL const raster_start *starts, GLOBAL const path_line *lines,
                GLOBAL const uint32_t *chunks, GLOBAL raster_cell *cells) {
  __local long_lines later;
  const uint32_t blocks = batch_blocks(header, params), end = header->batch_start + blocks;
  if (batch_fits(header, params)) {
    const piece_sink sink = {.cells = cells,
                             .storing = true,
                             .pool = pool,
                             .header = header,
                             .block_shift = params.block_shift};
    const line_table table = {
        .commands = commands + params.first, .starts = starts, .lines = lines, .chunks = chunks};
    cut_lines(params, sink, table, &later);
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
