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

// A batch ends at so many pages, each weighted by the size of its box, or at so many cells.
enum { BATCH_WEIGHT = 1 << 26, BATCH_CELLS = 1 << 25 };
// So many pages, or tiles round the boxes, make one more worker worth waking.
enum { WORKER_PAGES = 128, WORKER_BORDER = 2048, SHARE_COMMANDS = 4096 };

void skr_raster_transform(raster_command *command, skr_affine transform, double scale) {
  command->a = (float)(transform.a * PIXEL_UNITS);
  command->b = (float)(transform.b * PIXEL_UNITS);
  command->c = (float)(transform.c * PIXEL_UNITS);
  command->d = (float)(transform.d * PIXEL_UNITS);
  command->x = skr_raster_units(transform.e);
  command->y = skr_raster_units(transform.f);
  command->pixel = 1 / (float)scale;
}

void skr_raster_prepared(raster_command *command, const skr_prepared *prepared) {
  const skr_point origin = prepared->path->origin;
  const skr_affine transform = skr_concat(prepared->transform, skr_translation(origin.x, origin.y));
  command->page_count = prepared->path->page_count;
  command->radius = command->miter_limit = 0;
  skr_raster_transform(command, transform, skr_largest_scale(transform));
  if (prepared->stroked)
    skr_raster_stroke(command, &prepared->stroke);
  // Its curves were cut for one view, and the next view must draw them alike.
  command->flags &= ~(uint32_t)RASTER_STRAIGHTENED;
}

typedef struct batch {
  uint32_t first, count;
  uint64_t pages, rows, cells, border; // sums; the border is half the way round each box
  uint64_t weight;
  uint64_t lines;                  // a guess
  uint64_t most_lines, most_cells; // of one command, in a CPU worker's grid
} batch;

// The commands that are left, measured in shares. A batch is made of the first few shares.
typedef struct survey {
  const raster_command *commands;
  size_t first, count;
  uint64_t most_cells;
  uint32_t share_count;
  batch shares[SKR_MOST_CHUNKS];
  raster_start *starts;
} survey;

static bool has_room(const survey *s, const batch *b) {
  return b->weight < BATCH_WEIGHT && b->cells < s->most_cells;
}

static void measure_share(void *user, uint32_t index, uint32_t worker) {
  (void)worker;
  survey *s = user;
  const size_t end = s->first + skr_chunk_start(s->count, s->share_count, index + 1);
  size_t first = s->first + skr_chunk_start(s->count, s->share_count, index);
  batch b = {.first = (uint32_t)first};
  for (; first < end && has_room(s, &b); first++) {
    const raster_command *command = &s->commands[first];
    const uint64_t columns = cell_columns(command->box), rows = command->box.y1 - command->box.y0;
    const uint64_t lines =
        (uint64_t)command->page_count * (command->flags & RASTER_STROKE ? 128 : 48) +
        (command->dashes ? 64 : 8) * (columns + rows);
    b.pages += command->page_count;
    b.rows += rows;
    b.cells += columns * rows;
    b.border += columns + rows;
    b.lines += lines;
    b.most_lines = SKR_MAX(b.most_lines, lines);
    b.most_cells = SKR_MAX(b.most_cells, 2 * columns * rows);
    b.weight += command->page_count * (columns + rows + 64);
  }
  b.count = (uint32_t)first - b.first;
  s->shares[index] = b;
}

static batch next_batch(const skr_device *device, survey *s, size_t first, size_t end) {
  s->first = first;
  s->count = end - first;
  s->most_cells = skr_device_cpu_shaped(device) ? UINT64_MAX : BATCH_CELLS;
  s->share_count = skr_chunk_count(s->count, SHARE_COMMANDS);
  skr_parallel(device->env, s->share_count, measure_share, s);
  batch b = s->shares[0];
  uint32_t used = 1;
  for (; used < s->share_count && has_room(s, &b); used++) {
    const batch *more = &s->shares[used];
    b = (batch){b.first,
                b.count + more->count,
                b.pages + more->pages,
                b.rows + more->rows,
                b.cells + more->cells,
                b.border + more->border,
                b.weight + more->weight,
                b.lines + more->lines,
                SKR_MAX(b.most_lines, more->most_lines),
                SKR_MAX(b.most_cells, more->most_cells)};
  }
  s->share_count = used;
  return b;
}

static uint32_t workers_for(const skr_device *device, const batch *b) {
  const uint64_t worthwhile = b->pages / WORKER_PAGES + b->border / WORKER_BORDER + 1;
  return (uint32_t)SKR_MIN(worthwhile, SKR_MIN(device->units, b->count));
}

static uint64_t guess_blocks(const skr_stages *stages, const batch *b) {
  const uint64_t words = b->lines * LINE_WORDS + b->border * 4 * KEY_WORDS;
  const uint64_t blocks =
      skr_pool_blocks_for(&stages->pool, skr_modest_size(stages, words * 4) / 4);
  if (!skr_device_cpu_shaped(stages->device))
    return blocks;
  // Each worker keeps room for a key in every tile of a box, and a block of lines.
  return blocks + workers_for(stages->device, b) *
                      (skr_pool_blocks_for(&stages->pool, b->most_cells / 2 * KEY_WORDS) + 1);
}

static skr_status run_on_cpu(skr_stages *stages, const batch *b, rasters_params params) {
  skr_device *device = stages->device;
  const size_t workers = workers_for(device, b);
  const uint64_t most_pieces = skr_modest_size(stages, workers * (12U << 20)) / workers / 12;
  params.grain = (uint32_t)SKR_MIN(b->count / (workers * 256) + 1, 64);
  params.grid_cells = (uint32_t)(b->most_cells + 511) / 512 * 512;
  params.piece_room = (uint32_t)SKR_MAX(SKR_MIN(b->most_lines, most_pieces), 1024) / 64 * 64 + 16;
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

static void sum_share(void *user, uint32_t index, uint32_t worker) {
  (void)worker;
  const survey *s = user;
  raster_start sum = {0};
  for (const batch *before = s->shares; before < s->shares + index; before++)
    sum = (raster_start){sum.page + (uint32_t)before->pages, sum.row + (uint32_t)before->rows,
                         sum.cell + (uint32_t)before->cells};
  const batch *share = &s->shares[index];
  for (size_t i = share->first; i < share->first + share->count; i++) {
    const raster_command *command = &s->commands[i];
    const uint32_t rows = command->box.y1 - command->box.y0;
    s->starts[i - s->first] = sum;
    sum = (raster_start){sum.page + command->page_count, sum.row + rows,
                         sum.cell + rows * cell_columns(command->box)};
  }
}

static skr_status send_starts(skr_stages *stages, survey *s, const batch *b) {
  const size_t words = b->count * sizeof(raster_start) / sizeof(uint32_t);
  SKR_TRY(skr_array_reserve(stages->device->env, &stages->staging, words));
  s->starts = (raster_start *)stages->staging.items;
  skr_parallel(stages->device->env, s->share_count, sum_share, s);
  return skr_buffer_lend(stages->device, &stages->starts, s->starts, words * sizeof(uint32_t));
}

static skr_status run_on_gpu(skr_stages *stages, const batch *b, rasters_params params) {
  enum { MOST_LINE_ITEMS = 1 << 20, BUSY_LANES = 400 }; // the second is per compute unit
  skr_device *device = stages->device;
  skr_buffer *lines = &stages->scratch[0], *chunks = &stages->scratch[1];
  skr_buffer *cells = &stages->scratch[2], *rows = &stages->scratch[3];
  skr_buffer *totals = &stages->scratch[4], *header = &stages->pool.header;
  const skr_buffer *pool = &stages->pool.words, *commands = &stages->commands;
  const skr_buffer *starts = &stages->starts;
  const uint64_t guess =
      skr_modest_size(stages, 2 * b->lines * sizeof(flat_line)) / sizeof(flat_line);
  params.grain = 32;
  while (params.grain > 1 && b->pages * params.grain > device->units * (uint64_t)BUSY_LANES)
    params.grain /= 2;
  params.pages = (uint32_t)b->pages;
  params.rows = (uint32_t)b->rows;
  params.line_room = (uint32_t)(SKR_MAX(guess, stages->least_lines) / LINE_CHUNK + 1) * LINE_CHUNK;
  SKR_TRY(skr_buffer_reserve(device, lines, params.line_room * sizeof(flat_line)));
  SKR_TRY(skr_buffer_reserve(device, chunks, params.line_room / LINE_CHUNK * sizeof(uint32_t)));
  SKR_TRY(skr_buffer_reserve(device, cells, b->cells * sizeof(raster_cell)));
  SKR_TRY(skr_buffer_reserve(device, rows, b->rows * sizeof(raster_sizes)));
  SKR_TRY(skr_buffer_reserve(device, totals, b->count * sizeof(raster_sizes)));
  SKR_TRY(skr_buffer_clear(device, cells, 0, b->cells * sizeof(raster_cell)));
  if (b->first > 0) // reclaiming has done it for the first
    SKR_TRY(skr_buffer_clear(device, header, offsetof(pool_header, batch_words), 8));

  const size_t line_items = SKR_MIN(params.line_room, MOST_LINE_ITEMS);
  SKR_TRY(SKR_LAUNCH(device, rasters_flatten, &params, b->pages * params.grain, .header = header,
                     .pool = pool, .paths = &stages->paths.table, .commands = commands,
                     .dashes = &stages->dashes, .starts = starts, .lines = lines,
                     .chunks = chunks));
  SKR_TRY(SKR_LAUNCH(device, rasters_count, &params, line_items, .header = header,
                     .commands = commands, .starts = starts, .lines = lines, .chunks = chunks,
                     .cells = cells, .totals = totals));
  SKR_TRY(SKR_LAUNCH(device, rasters_measure, &params, b->rows, .header = header,
                     .commands = commands, .starts = starts, .cells = cells, .rows = rows,
                     .totals = totals));
  SKR_TRY(
      SKR_LAUNCH(device, rasters_reserve, &params, b->count, .header = header, .totals = totals));
  SKR_TRY(SKR_LAUNCH(device, rasters_prefix, &params, b->rows, .header = header, .pool = pool,
                     .rasters = &stages->rasters.table, .commands = commands, .starts = starts,
                     .cells = cells, .rows = rows, .totals = totals));
  return SKR_LAUNCH(device, rasters_store, &params, line_items, .header = header, .pool = pool,
                    .commands = commands, .starts = starts, .lines = lines, .chunks = chunks,
                    .cells = cells);
}

skr_status skr_make_rasters(skr_stages *stages, const raster_command *commands, size_t count,
                            size_t slots, uint32_t cohort) {
  skr_device *device = stages->device;
  SKR_TRY(skr_enter_stage(stages->context, SKR_STAGE_RASTERS));
  survey s = {.commands = commands};
  batch b = next_batch(device, &s, 0, count);
  const uint64_t blocks = guess_blocks(stages, &b);
  stages->pool.free_list_known = false; // the kernels take blocks that the host does not count
  SKR_TRY(skr_pool_make_room(&stages->pool, SKR_MAX(blocks, stages->least_blocks)));
  stages->pool.free_list_known = false;
  if (slots * sizeof(raster_head) > stages->rasters.table.size)
    SKR_TRY(skr_buffer_grow(device, &stages->rasters.table, slots * 3 / 2 * sizeof(raster_head)));
  SKR_TRY(skr_buffer_lend(device, &stages->commands, commands, count * sizeof *commands));
  for (; b.count > 0; b = next_batch(device, &s, b.first + b.count, count)) {
    const rasters_params params = {.block_shift = device->config.block_shift,
                                   .cohort = cohort,
                                   .first = b.first,
                                   .count = b.count};
    if (b.first > 0)
      SKR_TRY(skr_device_wait(device));
    if (skr_device_cpu_shaped(device)) {
      SKR_TRY(run_on_cpu(stages, &b, params));
    } else {
      SKR_TRY(send_starts(stages, &s, &b));
      SKR_TRY(run_on_gpu(stages, &b, params));
    }
  }
  return SKR_OK;
}
