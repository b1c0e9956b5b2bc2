// Rasters: sizes the scratch for a list of commands, and launches the kernels of the device's
// shape.
//
// In:   raster commands.
// Out:  rasters in the pool.
// Work: batches that are short enough for the clock to be checked between them.
// Overflow: the sizes are guesses, which skr_stages_check() corrects.
#include "base/parallel.h"
#include "platforms/launch.h"
#include "stages/stages.h"

// A command's weight is its pages, times about how many tiles one page can cross. A batch ends at a
// weight that takes a CPU up to a second, and on a GPU also when its cells fill 256 MiB.
enum { MAX_BATCH_WEIGHT = 1 << 26, MAX_BATCH_CELLS = 1 << 25 };

// A bound on the work that a unit of weight stands for: a page's lines, all cut in each tile.
enum { WORK_PER_WEIGHT = 1024 };

// A thread is woken only for this many pages, or tiles round the boxes, or commands to measure.
enum { MIN_PAGES_PER_THREAD = 128, MIN_BORDER_PER_THREAD = 2048, MIN_COMMANDS_PER_CHUNK = 2048 };

// Guesses at the lines that come of a page, and that cutting adds for each tile of a box's border.
enum { FILL_PAGE_LINES = 48, STROKE_PAGE_LINES = 128, BORDER_LINES = 8, DASHED_BORDER_LINES = 64 };

// Some commands that follow each other, and what they add up to.
typedef struct batch {
  uint32_t first, count;
  uint64_t pages, sections, cells, weight;
  uint64_t border;               // in tiles: half the way round each box
  uint64_t lines;                // a guess
  uint64_t max_lines, max_cells; // of one command, in a CPU worker's grid
  bool has_dashes;
} batch;

// The commands that are left, which threads measure in chunks. A batch is the first few chunks.
typedef struct command_list {
  const raster_command *commands;
  size_t first, count;
  uint64_t max_batch_cells;
  uint32_t chunk_count;
  batch chunks[SKR_MAX_CHUNKS];
  raster_start *starts;
} command_list;

static bool has_room(const command_list *list, const batch *b) {
  return b->weight < MAX_BATCH_WEIGHT && b->cells < list->max_batch_cells;
}

static inline void join(batch *b, batch more) {
  b->count += more.count;
  b->pages += more.pages;
  b->sections += more.sections;
  b->cells += more.cells;
  b->weight += more.weight;
  b->border += more.border;
  b->lines += more.lines;
  b->has_dashes |= more.has_dashes;
  b->max_lines = SKR_MAX(b->max_lines, more.max_lines);
  b->max_cells = SKR_MAX(b->max_cells, more.max_cells);
}

static inline batch batch_of_one(const raster_command *command) {
  const uint64_t columns = cell_columns(command->box), rows = command->box.y1 - command->box.y0;
  const uint64_t pages = command->page_count;
  const uint64_t lines =
      pages * (command->flags & RASTER_STROKE ? STROKE_PAGE_LINES : FILL_PAGE_LINES) +
      (columns + rows) * (command->dashes ? DASHED_BORDER_LINES : BORDER_LINES);
  return (batch){.count = 1,
                 .pages = pages,
                 .sections = rows * sections_in_row(command->box),
                 .cells = columns * rows,
                 .weight = pages * (columns + rows + 64), // the last stands for flattening
                 .border = columns + rows,
                 .lines = lines,
                 .has_dashes = command->dashes != 0,
                 .max_lines = lines,
                 .max_cells = 2 * columns * rows}; // a row is rounded up to a power of two
}

// A chunk that fills a batch by itself stops there, and is the batch's last.
static void measure_chunk(void *user, uint32_t chunk, uint32_t worker) {
  (void)worker;
  command_list *list = user;
  const size_t end = list->first + skr_chunk_start(list->count, list->chunk_count, chunk + 1);
  batch b = {.first =
                 (uint32_t)(list->first + skr_chunk_start(list->count, list->chunk_count, chunk))};
  for (size_t i = b.first; i < end && has_room(list, &b); i++)
    join(&b, batch_of_one(&list->commands[i]));
  list->chunks[chunk] = b;
}

// Leaves `chunk_count` at the number of chunks in the batch.
static batch next_batch(const skr_device *device, command_list *list, size_t first, size_t end) {
  list->first = first;
  list->count = end - first;
  list->max_batch_cells = skr_device_cpu_shaped(device) ? UINT64_MAX : MAX_BATCH_CELLS;
  list->chunk_count = skr_chunk_count(list->count, MIN_COMMANDS_PER_CHUNK);
  skr_parallel(device->env, list->chunk_count, measure_chunk, list);
  batch b = list->chunks[0];
  uint32_t used = 1;
  for (; used < list->chunk_count && has_room(list, &b); used++)
    join(&b, list->chunks[used]);
  list->chunk_count = used;
  return b;
}

static uint32_t workers_for(const skr_device *device, const batch *b) {
  const uint64_t worthwhile =
      b->pages / MIN_PAGES_PER_THREAD + b->border / MIN_BORDER_PER_THREAD + 1;
  return (uint32_t)SKR_MIN(worthwhile, SKR_MIN(device->units, b->count));
}

uint64_t skr_guess_raster_blocks(const skr_stages *stages, uint64_t pages) {
  const uint64_t bytes =
      pages * (FILL_PAGE_LINES + STROKE_PAGE_LINES) * LINE_WORDS * sizeof(uint32_t);
  return skr_pool_blocks_for(&stages->pool, skr_affordable_size(stages, bytes) / sizeof(uint32_t));
}

static uint64_t guess_blocks(const skr_stages *stages, const batch *b) {
  const uint64_t words = b->lines * LINE_WORDS + b->border * 4 * KEY_WORDS;
  const uint64_t blocks = skr_pool_blocks_for(
      &stages->pool, skr_affordable_size(stages, words * sizeof(uint32_t)) / sizeof(uint32_t));
  if (!skr_device_cpu_shaped(stages->device))
    return blocks;
  // Each worker keeps room for a key in every tile of a box, and a block of lines.
  return blocks + workers_for(stages->device, b) *
                      (skr_pool_blocks_for(&stages->pool, b->max_cells / 2 * KEY_WORDS) + 1);
}

static skr_status run_on_cpu(skr_stages *stages, const batch *b, rasters_params params) {
  skr_device *device = stages->device;
  const size_t workers = workers_for(device, b);
  // A raster with more pieces than a worker has room for is traced twice.
  enum { MAX_PIECES = 1 << 20, MIN_PIECES = 1024, PIECE_BYTES = 12 };
  const uint64_t affordable_pieces =
      skr_affordable_size(stages, workers * MAX_PIECES * PIECE_BYTES) / workers / PIECE_BYTES;
  // Maps, whose pages come to the fewest lines, fill a little over a quarter of the guess.
  skr_pool_expect(&stages->pool, skr_pool_blocks_for(&stages->pool, b->lines * LINE_WORDS / 4));
  // Some 256 tasks for each worker even out their loads.
  params.grain = (uint32_t)SKR_MIN(b->count / (workers * 256) + 1, 64);
  params.grid_cells = (uint32_t)(b->max_cells + 511) / 512 * 512; // so their marks fill cache lines
  // An odd number of cache lines keeps the three arrays of pieces in different sets of the cache.
  params.piece_room =
      (uint32_t)SKR_MAX(SKR_MIN(b->max_lines, affordable_pieces), MIN_PIECES) / 64 * 64 + 16;
  const size_t grid_bytes = workers * worker_grid_words(params) * sizeof(uint32_t);
  if (grid_bytes > stages->grids.size) {
    SKR_TRY(skr_buffer_reserve(device, &stages->grids, grid_bytes));
    const skr_status status = skr_buffer_clear(device, &stages->grids, 0, grid_bytes);
    if (status != SKR_OK) {
      skr_buffer_free(device, &stages->grids);
      return status;
    }
  }
  SKR_TRY(skr_buffer_reserve(device, &stages->scratch[0],
                             workers * worker_scratch_words(params) * sizeof(uint32_t)));
  return SKR_LAUNCH(device, rasters_make, &params, workers, .header = &stages->pool.header,
                    .pool = &stages->pool.words, .paths = &stages->paths.table,
                    .rasters = &stages->rasters.table, .commands = &stages->commands,
                    .dashes = &stages->dashes, .grids = &stages->grids,
                    .scratch = &stages->scratch[0]);
}

// The second half of a parallel prefix sum: a lane finds its command by searching these numbers.
static void number_chunk(void *user, uint32_t chunk, uint32_t worker) {
  (void)worker;
  const command_list *list = user;
  batch before = {0};
  for (uint32_t i = 0; i < chunk; i++)
    join(&before, list->chunks[i]);
  const batch *own = &list->chunks[chunk];
  for (size_t i = own->first; i < own->first + own->count; i++) {
    list->starts[i - list->first] = (raster_start){.page = (uint32_t)before.pages,
                                                   .section = (uint32_t)before.sections,
                                                   .cell = (uint32_t)before.cells};
    join(&before, batch_of_one(&list->commands[i]));
  }
}

static skr_status send_starts(skr_stages *stages, command_list *list, const batch *b) {
  const size_t words = b->count * sizeof(raster_start) / sizeof(uint32_t);
  SKR_TRY(skr_array_reserve(stages->device->env, &stages->staging, words));
  list->starts = (raster_start *)stages->staging.items;
  skr_parallel(stages->device->env, list->chunk_count, number_chunk, list);
  return skr_buffer_lend(stages->device, &stages->starts, list->starts, words * sizeof(uint32_t));
}

static skr_status run_on_gpu(skr_stages *stages, const batch *b, rasters_params params) {
  // More work-items than the first only cost time to start. The second keeps a compute unit busy.
  enum { MAX_LINE_ITEMS = 1 << 20, BUSY_LANES = 400 };
  skr_device *device = stages->device;
  skr_buffer *lines = &stages->scratch[0], *chunks = &stages->scratch[1];
  skr_buffer *cells = &stages->scratch[2], *sections = &stages->scratch[3];
  skr_buffer *totals = &stages->scratch[4], *header = &stages->pool.header;
  const skr_buffer *pool = &stages->pool.words, *commands = &stages->commands;
  const skr_buffer *starts = &stages->starts;
  // While there are few pages, each gets a warp or a part of one to itself.
  params.grain = 32;
  while (params.grain > 1 && b->pages * params.grain > device->units * (uint64_t)BUSY_LANES)
    params.grain /= 2;
  const uint64_t likely =
      2 * (b->lines + SKR_MIN(b->pages * (params.grain - 1), 65536) * LINE_CHUNK);
  const uint64_t guess =
      skr_affordable_size(stages, likely * sizeof(path_line)) / sizeof(path_line);
  params.pages = (uint32_t)b->pages;
  params.sections = (uint32_t)b->sections;
  params.line_room = (uint32_t)(SKR_MAX(guess, stages->needed_lines) / LINE_CHUNK + 1) * LINE_CHUNK;
  SKR_TRY(skr_buffer_reserve(device, lines, params.line_room * sizeof(path_line)));
  SKR_TRY(skr_buffer_reserve(device, chunks, params.line_room / LINE_CHUNK * sizeof(uint32_t)));
  SKR_TRY(skr_buffer_reserve(device, cells, b->cells * sizeof(raster_cell)));
  SKR_TRY(skr_buffer_reserve(device, sections, b->sections * sizeof(raster_sizes)));
  SKR_TRY(skr_buffer_reserve(device, totals, b->count * sizeof(raster_sizes)));
  SKR_TRY(skr_buffer_clear(device, cells, 0, b->cells * sizeof(raster_cell)));
  if (b->first > 0) // reclaiming has done it for the first
    SKR_TRY(skr_buffer_clear(device, header, offsetof(pool_header, batch_words), 8));

  const size_t line_items = SKR_MIN(params.line_room, MAX_LINE_ITEMS);
  SKR_TRY(SKR_LAUNCH(device, rasters_flatten, &params, b->pages * params.grain, .header = header,
                     .pool = pool, .paths = &stages->paths.table, .commands = commands,
                     .starts = starts, .lines = lines, .chunks = chunks));
  if (b->has_dashes)
    SKR_TRY(SKR_LAUNCH(device, rasters_dash, &params, b->pages * params.grain, .header = header,
                       .pool = pool, .paths = &stages->paths.table, .commands = commands,
                       .dashes = &stages->dashes, .starts = starts, .lines = lines,
                       .chunks = chunks));
  SKR_TRY(SKR_LAUNCH_IN_GROUPS(CUT_GROUP, device, rasters_count, &params, line_items,
                               .header = header, .commands = commands, .starts = starts,
                               .lines = lines, .chunks = chunks, .cells = cells, .totals = totals));
  SKR_TRY(SKR_LAUNCH(device, rasters_measure, &params, b->sections, .header = header,
                     .commands = commands, .starts = starts, .cells = cells, .sections = sections,
                     .totals = totals));
  SKR_TRY(
      SKR_LAUNCH(device, rasters_reserve, &params, b->count, .header = header, .totals = totals));
  SKR_TRY(SKR_LAUNCH(device, rasters_prefix, &params, b->sections, .header = header, .pool = pool,
                     .rasters = &stages->rasters.table, .commands = commands, .starts = starts,
                     .cells = cells, .sections = sections, .totals = totals));
  return SKR_LAUNCH_IN_GROUPS(CUT_GROUP, device, rasters_store, &params, line_items,
                              .header = header, .pool = pool, .commands = commands,
                              .starts = starts, .lines = lines, .chunks = chunks, .cells = cells);
}

skr_status skr_make_rasters(skr_stages *stages, const raster_command *commands, size_t count,
                            size_t slots, uint32_t cohort) {
  skr_device *device = stages->device;
  SKR_TRY(skr_enter_stage(stages->context, SKR_STAGE_RASTERS));
  command_list list; // clearing its chunks would show in a small pass
  list.commands = commands;
  batch b = next_batch(device, &list, 0, count);
  const uint64_t blocks = guess_blocks(stages, &b);
  // The batch needs the whole free list, and takes blocks from it that the host does not count.
  stages->pool.free_list_known = false;
  SKR_TRY(skr_pool_make_room(&stages->pool, SKR_MAX(blocks, stages->needed_blocks)));
  stages->pool.free_list_known = false;
  stages->pool.free_list_reusable &= cohort == NO_COHORT;
  if (slots * sizeof(raster_head) > stages->rasters.table.size)
    SKR_TRY(skr_buffer_grow(device, &stages->rasters.table, slots * 3 / 2 * sizeof(raster_head)));
  SKR_TRY(skr_buffer_lend(device, &stages->commands, commands, count * sizeof *commands));
  for (; b.count > 0; b = next_batch(device, &list, b.first + b.count, count)) {
    const rasters_params params = {.block_shift = device->config.block_shift,
                                   .cohort = cohort,
                                   .first = b.first,
                                   .count = b.count,
                                   .work_limit = skr_work_steps_allowed(stages)};
    if (b.first > 0)
      SKR_TRY(skr_device_wait(device));
    if (skr_device_cpu_shaped(device)) {
      SKR_TRY(run_on_cpu(stages, &b, params));
    } else {
      SKR_TRY(send_starts(stages, &list, &b));
      SKR_TRY(run_on_gpu(stages, &b, params));
    }
    if (skr_work_may_pass_limit(stages, (double)b.weight * WORK_PER_WEIGHT))
      SKR_TRY(skr_work_read_status(stages));
  }
  return SKR_OK;
}
