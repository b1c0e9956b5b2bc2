// Rasters, CPU shape: flattens or strokes paths, cuts the lines at tile borders, and makes keys.
//
// In:   raster commands, and the paths' pages.
// Out:  each raster's keys and lines in the pool, and its entry in the table of rasters.
// Work: a few commands per task. A worker takes a raster through all steps while it is in cache,
//       and cuts a vector of lines at a time; only those that leave their tile go one by one.
// Overflow: the raster is left empty, and the blocks that it lacked are counted.
#include "kernels/rasters/curve.h"
#include "kernels/rasters/worker.h"
#include "kernels/work/count.h"

typedef raster_worker piece_sink;

INLINE uint32_t cell_at(const raster_worker *worker, int32_t column, int32_t row) {
  return (uint32_t)((row << worker->row_shift) + column + 1);
}

INLINE void sink_piece(raster_worker *worker, int32_t column, int32_t row, uint32_t from,
                       uint32_t to) {
  if (RARELY(worker->piece_count == worker->piece_room))
    spill_pieces(worker);
  const uint32_t at = worker->piece_count++;
  worker->cut_pieces++;
  worker->piece_cells[at] = cell_at(worker, column, row);
  worker->piece_starts[at] = from;
  worker->piece_ends[at] = to;
}

INLINE void sink_crossing(raster_worker *worker, int32_t column, int32_t row, int32_t change) {
  if (RARELY(worker->storing))
    return;
  const uint32_t cell = cell_at(worker, column, row);
  worker->cells[cell].winding_change += (uint32_t)change;
  worker->marks[cell / 32] |= 1U << cell % 32;
}

#include "kernels/rasters/cut.h"

// Packs points as a line has them. `mask` keeps the bits that lie within a tile.
INLINE vint points_in_tile(vint x, vint y, int32_t mask) {
  return (vint)((vuint)((y & mask) << 16 | (x & mask)) + 0x10001);
}

// A worker reports its work in portions, since the count is one word that all workers share.
INLINE void add_work(raster_worker *worker, uint32_t units) {
  enum { PORTION = 1 << 20 };
  worker->work += worker->storing ? 0 : units;
  if (RARELY(worker->work >= PORTION)) {
    worker->gave_up =
        count_work(worker->header, worker->work >> WORK_STEP_SHIFT) > worker->work_limit;
    worker->work %= 1 << WORK_STEP_SHIFT;
  }
}

// Brings the waiting lines from the path's coordinates to 1/256 px, less the translation.
INLINE void transform_waiting(raster_worker *worker, GLOBAL int32_t *units, uint32_t count) {
  const raster_command command = *worker->command;
  for (uint32_t i = 0; i < count; i += VECTOR) {
    UNROLLED
    for (uint32_t end = 0; end < 2; end++, units += 2 * VECTOR) {
      const float *from = worker->waiting + i + 2 * end * LINE_STRIDE;
      const vfloat x = *(const vfloat *)from, y = *(const vfloat *)(from + LINE_STRIDE);
      V_INTS(units) = to_units(command.a, command.c, x, y);
      V_INTS(units + VECTOR) = to_units(command.b, command.d, x, y);
    }
  }
}

// Most lines stay within one tile, and become a piece with a few vector operations. The others are
// listed, and then cut one by one. `units` holds a vector each of x0, y0, x1 and y1 in turn.
OUTLINED void cut_lines(raster_worker *worker, GLOBAL const int32_t *units, uint32_t count) {
  if (RARELY(worker->piece_count + count + VECTOR > worker->piece_room))
    spill_pieces(worker);
  const raster_command command = *worker->command;
  const int32_t origin_x = origin_in_box(command.x, command.box.x0);
  const int32_t origin_y = origin_in_box(command.y, command.box.y0);
  const int32_t columns = worker->columns, rows = worker->rows;
  const int32_t row_shift = (int32_t)worker->row_shift;
  // An uncut raster is one tile, as large as a line's 16 bits allow.
  const int32_t tile_shift = command.flags & RASTER_UNCUT ? 15 : TILE_UNIT_SHIFT;
  GLOBAL uint32_t *cells = worker->piece_cells;
  GLOBAL uint32_t *starts = worker->piece_starts, *ends = worker->piece_ends;
  int32_t crossers[WAITING_LINES + 2 * VECTOR];
  uint32_t kept = worker->piece_count, crosser_count = 0;

  for (uint32_t i = 0; i < count; i += VECTOR) {
    GLOBAL const int32_t *line = units + 4 * i;
    const vint x0 = V_INTS(line) + origin_x, x1 = V_INTS(line + 2 * VECTOR) + origin_x;
    vint y0 = V_INTS(line + VECTOR) + origin_y, y1 = V_INTS(line + 3 * VECTOR) + origin_y;
    if (command.flags & RASTER_HINTED) {
      const vint move = (hinted_level(y0) - y0) & (y0 == y1);
      y0 += move;
      y1 += move;
    }
    const vint column = x0 >> tile_shift, row = y0 >> tile_shift;
    const vint wanted = V_LANES + (int32_t)i < (int32_t)count;
    const vint stays = ((x0 ^ x1) | (y0 ^ y1)) >> tile_shift == 0;
    const vint outside = column | row | (columns - 1 - column) | (rows - 1 - row); // in the sign
    const uint32_t simple = v_bits(wanted & stays & (x0 != x1) & ~outside);
    const uint32_t leaving = v_bits(wanted & ~stays);
    const vint packing = v_packing(simple);
    V_INTS(cells + kept) = vi_permute((vint)((vuint)row << row_shift) + column + 1, packing);
    V_INTS(starts + kept) = vi_permute(points_in_tile(x0, y0, (1 << tile_shift) - 1), packing);
    V_INTS(ends + kept) = vi_permute(points_in_tile(x1, y1, (1 << tile_shift) - 1), packing);
    kept += bit_count(simple);
    *(vint *)(crossers + crosser_count) = (v_packing(leaving) & 7) + 4 * (int32_t)i;
    crosser_count += bit_count(leaving);
  }
  worker->piece_count = kept;
  worker->cut_pieces = 0;
  uint32_t steps = 0;
  for (uint32_t j = 0; j < crosser_count; j++) {
    GLOBAL const int32_t *from = units + crossers[j];
    flat_line line = {from[0] + origin_x, from[VECTOR] + origin_y, from[2 * VECTOR] + origin_x,
                      from[3 * VECTOR] + origin_y};
    if (command.flags & RASTER_HINTED && line.y0 == line.y1)
      line.y0 = line.y1 = hinted_level(vi_splat(line.y0))[0];
    steps += cut_line(worker, line, columns, rows);
  }
  add_work(worker, count * WORK_LINE + steps * WORK_LINE_STEP + worker->cut_pieces * WORK_CUT_LINE);
}

OUTLINED void cut_waiting_lines(raster_worker *worker, uint32_t count) {
  transform_waiting(worker, worker->units, count);
  cut_lines(worker, worker->units, count);
}

typedef struct line_sink {
  raster_worker *worker;
  uint32_t count;
  bool partial; // the waiting lines are not the whole shape
} line_sink;

// Returns where the lines' first x0 goes.
INLINE float *sink_room(line_sink *sink, uint32_t lines) {
  if (RARELY(sink->count + lines > WAITING_LINES)) {
    cut_waiting_lines(sink->worker, sink->count);
    sink->count = 0;
    sink->partial = true;
  }
  sink->count += lines;
  return sink->worker->waiting + (sink->count - lines);
}

INLINE void sink_line(line_sink *sink, point from, point to) {
  float *line = sink_room(sink, 1);
  line[0] = from.x;
  line[LINE_STRIDE] = from.y;
  line[2 * LINE_STRIDE] = to.x;
  line[3 * LINE_STRIDE] = to.y;
}

INLINE void sink_chain(line_sink *sink, point from, vfloat x, vfloat y, uint32_t count) {
  float *line = sink_room(sink, count);
  line[0] = from.x;
  line[LINE_STRIDE] = from.y;
  *(vfloat *)(line + 1) = *(vfloat *)(line + 2 * LINE_STRIDE) = x;
  *(vfloat *)(line + LINE_STRIDE + 1) = *(vfloat *)(line + 3 * LINE_STRIDE) = y;
}

// Adds the lines of the lanes that have their bits in `lanes`.
INLINE void sink_lanes(line_sink *sink, uint32_t lanes, vpoint from, vpoint to) {
  const vint packing = v_packing(lanes);
  float *line = sink_room(sink, bit_count(lanes));
  *(vint *)line = vi_permute(v_as_int(from.x), packing);
  *(vint *)(line + LINE_STRIDE) = vi_permute(v_as_int(from.y), packing);
  *(vint *)(line + 2 * LINE_STRIDE) = vi_permute(v_as_int(to.x), packing);
  *(vint *)(line + 3 * LINE_STRIDE) = vi_permute(v_as_int(to.y), packing);
}

INLINE step_range sink_begin_curve(const line_sink *sink, uint32_t steps) {
  (void)sink;
  const step_range all = {.first = 1, .end = steps + 1};
  return all;
}

INLINE void sink_end_curve(const line_sink *sink) {
  (void)sink;
}

#include "kernels/rasters/dash.h"
#include "kernels/rasters/fill.h"

INLINE GLOBAL const path_page *next_page(const raster_worker *worker, uint32_t *address,
                                         bool last) {
  GLOBAL const path_page *page = (GLOBAL const path_page *)(worker->pool + *address);
  if (!last)
    *address = advance(worker, *address, PAGE_WORDS);
  return page;
}

OUTLINED line_sink fill_path(raster_worker *worker, uint32_t address) {
  GLOBAL const raster_command *command = worker->command;
  line_sink sink = {.worker = worker};
  for (uint32_t left = command->page_count; left > 0 && !worker->gave_up; left--)
    fill_page(&sink, command, next_page(worker, &address, left == 1));
  return sink;
}

OUTLINED line_sink stroke_path(raster_worker *worker, uint32_t address) {
  GLOBAL const raster_command *command = worker->command;
  line_sink sink = {.worker = worker};
  stroker s = stroker_of(command);
  for (uint32_t left = command->page_count; left > 0 && !worker->gave_up; left--)
    stroke_page(&sink, &s, command, next_page(worker, &address, left == 1));
  return sink;
}

OUTLINED line_sink dash_path(raster_worker *worker, uint32_t address) {
  GLOBAL const raster_command *command = worker->command;
  line_sink sink = {.worker = worker};
  stroker s = stroker_of(command);
  for (uint32_t i = 0; i < command->page_count && !worker->gave_up; i++)
    dash_page(&sink, &s, next_page(worker, &address, i + 1 == command->page_count),
              worker->dashes + command->dashes - 1, i, command->page_count);
  return sink;
}

INLINE void clear_outline_cache(raster_worker *worker) {
  for (uint32_t i = 0; i <= worker->outline_mask; i++)
    worker->outlines[i].path = ~0U;
  worker->units_used = WAITING_UNITS;
}

INLINE bool same_lines(GLOBAL const raster_command *one, GLOBAL const raster_command *other) {
  return one->flags == other->flags && one->a == other->a && one->b == other->b &&
         one->c == other->c && one->d == other->d && one->radius == other->radius &&
         one->miter_limit == other->miter_limit && one->dashes == other->dashes;
}

// Flattens or strokes the path at `address`, or finds its lines in the cache, and cuts the lines.
OUTLINED void trace_path(raster_worker *worker, uint32_t address, bool storing) {
  GLOBAL const raster_command *command = worker->command;
  worker->piece_count = 0;
  worker->storing = storing;
  cached_outline *shape =
      &worker->outlines[(command->path * 2 + (command->flags & RASTER_STROKE) / RASTER_STROKE) &
                        worker->outline_mask];
  const bool repeats =
      shape->path == command->path && same_lines(command, worker->commands + shape->command);
  if (repeats && shape->units) {
    cut_lines(worker, worker->units + shape->units, shape->count);
    return;
  }
  const line_sink sink = command->dashes                  ? dash_path(worker, address)
                         : command->flags & RASTER_STROKE ? stroke_path(worker, address)
                                                          : fill_path(worker, address);
  cached_outline seen = {.path = command->path,
                         .command = (uint32_t)(command - worker->commands),
                         .count = sink.count};
  if (repeats && !sink.partial) {
    if (worker->units_used + WAITING_UNITS > WORKER_UNIT_WORDS)
      clear_outline_cache(worker);
    seen.units = worker->units_used;
    worker->units_used += (sink.count + VECTOR - 1) / VECTOR * VECTOR * 4;
  }
  *shape = seen;
  transform_waiting(worker, worker->units + seen.units, sink.count);
  cut_lines(worker, worker->units + seen.units, sink.count);
}

// If the pieces did not all fit, they have only been counted, and the path is traced again.
INLINE raster_head make_raster(raster_worker *worker, GLOBAL const raster_command *command,
                               uint32_t path) {
  worker->command = command;
  worker->columns = command->box.x1 - command->box.x0;
  worker->rows = command->box.y1 - command->box.y0;
  worker->row_shift = highest_bit((uint32_t)worker->columns) + 1;
  worker->line_count = 0;
  trace_path(worker, path, /*storing=*/false);
  worker->out_of_blocks |= worker->gave_up;
  const bool spilled = worker->line_count != 0;
  count_pieces(worker);
  const raster_head head = make_keys(worker);
  if (RARELY(worker->out_of_blocks))
    return head;
  if (RARELY(spilled))
    trace_path(worker, path, /*storing=*/true);
  store_pieces(worker);
  return head;
}

KERNEL(rasters_make, rasters_params, GLOBAL pool_header *header, GLOBAL uint32_t *pool,
       GLOBAL const uint32_t *paths, GLOBAL raster_head *rasters,
       GLOBAL const raster_command *commands, GLOBAL const uint32_t *dashes, GLOBAL uint32_t *grids,
       GLOBAL uint32_t *scratch) {
  const stream empty = {0};
  raster_worker worker;
  worker.pool = pool;
  worker.header = header;
  worker.dashes = dashes;
  worker.block_shift = params.block_shift;
  worker.cohort = params.cohort;
  worker.keys = worker.lines = empty;
  worker.out_of_blocks = worker.gave_up = false;
  worker.work = 0;
  worker.work_limit = params.work_limit;
  worker.cells = (GLOBAL raster_cell *)(grids + (uint64_t)ITEM_INDEX * worker_grid_words(params));
  worker.marks = (GLOBAL uint32_t *)(worker.cells + params.grid_cells);
  worker.cursors = scratch + (uint64_t)ITEM_INDEX * worker_scratch_words(params);
  worker.piece_cells = worker.cursors + params.grid_cells;
  worker.piece_starts = worker.piece_cells + params.piece_room;
  worker.piece_ends = worker.piece_starts + params.piece_room;
  worker.units = (GLOBAL int32_t *)(worker.piece_ends + params.piece_room);
  worker.commands = commands + params.first;
  worker.outline_mask =
      u_min(4U << highest_bit(u_min(params.count, CACHED_OUTLINES)), CACHED_OUTLINES) - 1;
  clear_outline_cache(&worker);
  worker.piece_room = params.piece_room;
  for (uint32_t i = 0; i < 4 * LINE_STRIDE; i++)
    worker.waiting[i] = 0; // idle lanes must not meet slow denormals

  commands = worker.commands;
  FOR_EACH_TASK(task, (params.count + params.grain - 1) / params.grain) {
    const uint32_t end = u_min((task + 1) * params.grain, params.count);
    for (uint32_t i = task * params.grain; i < end; i++)
      rasters[commands[i].raster] = make_raster(&worker, commands + i, paths[commands[i].path]);
  }
  count_work(header, worker.work >> WORK_STEP_SHIFT);
}
