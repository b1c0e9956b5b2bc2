// Place: launches the kernels that sort rasters' keys into tiles, and then HotSort on each tile.
//
// In:   place commands, in order of their layers.
// Out:  a placement.
// Work: a band of rows per task on a CPU. On a GPU each command gets lanes by the size of its clip.
// Overflow: there is room for a key in every tile of every clip, unless that is a lot of memory.
//       skr_stages_check() then learns how many keys there really are.
#include "base/parallel.h"
#include "kernels/formats/work.h"
#include "platforms/launch.h"
#include "stages/sort.h"
#include "stages/stages.h"

// A thread is woken only for this many keys or commands: below that, waking costs more than it
// saves.
enum { MIN_KEYS_PER_THREAD = 8192, MIN_COMMANDS_PER_CHUNK = 2048 };

// Every band goes through all commands, so there are few. With two, a thread that is done early can
// still help with a busy part of the picture.
enum { BANDS_PER_THREAD = 2 };

// A GPU lane takes the keys of about this many tiles of a row.
enum { TILES_PER_LANE = 8 };

// What some commands add up to.
typedef struct command_totals {
  uint64_t max_keys;
  uint32_t lane_count;
  bool any_occluder; // without one, the launch that finds hidden keys is skipped
} command_totals;

// A list of commands, which threads measure in chunks.
typedef struct command_list {
  const place_command *commands;
  size_t count;
  uint32_t max_lanes; // of one command, so that the sum over all of them fits in 31 bits
  uint32_t chunk_count;
  command_totals chunks[SKR_MAX_CHUNKS];
  uint32_t *first_lanes; // of each command
} command_list;

static uint32_t lanes_for(const command_list *list, tile_box clip) {
  const uint32_t lanes = (clip.y1 - clip.y0) * ((clip.x1 - clip.x0 - 1U) / TILES_PER_LANE + 1);
  return SKR_MIN(lanes, list->max_lanes);
}

static void measure_chunk(void *user, uint32_t chunk, uint32_t worker) {
  (void)worker;
  command_list *list = user;
  const size_t end = skr_chunk_start(list->count, list->chunk_count, chunk + 1);
  command_totals sum = {0};
  for (size_t i = skr_chunk_start(list->count, list->chunk_count, chunk); i < end; i++) {
    const tile_box clip = list->commands[i].clip;
    sum.max_keys += (uint64_t)(clip.x1 - clip.x0) * (uint64_t)(clip.y1 - clip.y0);
    sum.lane_count += lanes_for(list, clip);
    sum.any_occluder |= (list->commands[i].layer & PLACE_OCCLUDES) != 0;
  }
  list->chunks[chunk] = sum;
}

static command_totals totals_before(const command_list *list, uint32_t chunk) {
  command_totals sum = {0};
  for (const command_totals *before = list->chunks; before < list->chunks + chunk; before++) {
    sum.max_keys += before->max_keys;
    sum.lane_count += before->lane_count;
    sum.any_occluder |= before->any_occluder;
  }
  return sum;
}

// The second half of a parallel prefix sum: a lane finds its command by searching these numbers.
static void number_lanes_of_chunk(void *user, uint32_t chunk, uint32_t worker) {
  (void)worker;
  const command_list *list = user;
  const size_t end = skr_chunk_start(list->count, list->chunk_count, chunk + 1);
  uint32_t lane = totals_before(list, chunk).lane_count;
  for (size_t i = skr_chunk_start(list->count, list->chunk_count, chunk); i < end; i++) {
    list->first_lanes[i] = lane;
    lane += lanes_for(list, list->commands[i].clip);
  }
}

void skr_placement_free(skr_stages *stages, skr_placement *placement) {
  skr_buffer_free(stages->device, &placement->commands);
  skr_buffer_free(stages->device, &placement->tiles);
  skr_buffer_free(stages->device, &placement->keys);
}

static skr_status run_on_cpu(skr_stages *stages, skr_placement *placement, place_params params) {
  skr_device *device = stages->device;
  skr_buffer *occluders = &stages->scratch[0];
  const size_t tiles = (size_t)params.columns * params.rows;
  SKR_TRY(skr_buffer_reserve(device, &placement->tiles, tiles * sizeof(tile_bucket)));
  SKR_TRY(skr_buffer_reserve(device, occluders, tiles * sizeof(uint32_t)));
  const uint64_t threads = SKR_MIN(placement->max_keys / MIN_KEYS_PER_THREAD + 1, device->units);
  const uint32_t bands = threads == 1 ? 1 : (uint32_t)threads * BANDS_PER_THREAD;
  params.band_rows = (params.rows + bands - 1) / bands;
  return SKR_LAUNCH(device, place_bands, &params, threads, .header = &stages->pool.header,
                    .pool = &stages->pool.words, .rasters = &stages->rasters.table,
                    .commands = &placement->commands, .tiles = &placement->tiles,
                    .occluders = occluders, .keys = &placement->keys);
}

// The lanes go through the keys three times: to find what is hidden, to count, and to store.
static skr_status run_on_gpu(skr_stages *stages, command_list *list, skr_placement *placement,
                             place_params params) {
  skr_device *device = stages->device;
  const size_t tiles = (size_t)params.columns * params.rows;
  const command_totals all = totals_before(list, list->chunk_count);
  SKR_TRY(skr_array_reserve(device->env, &stages->staging, params.count + 1));
  list->first_lanes = stages->staging.items;
  skr_parallel(device->env, list->chunk_count, number_lanes_of_chunk, list);
  list->first_lanes[params.count] = params.lanes = all.lane_count;
  SKR_TRY(skr_buffer_lend(device, &stages->starts, list->first_lanes,
                          (params.count + 1) * sizeof(uint32_t)));
  const size_t table_bytes = tiles * (sizeof(tile_bucket) + sizeof(uint32_t)); // with the occluders
  SKR_TRY(skr_buffer_reserve(device, &placement->tiles, table_bytes));
  SKR_TRY(skr_buffer_clear(device, &placement->tiles, 0, table_bytes));

#define VISIT_KEYS(kernel)                                                                         \
  SKR_LAUNCH(device, kernel, &params, params.lanes, .header = &stages->pool.header,                \
             .pool = &stages->pool.words, .rasters = &stages->rasters.table,                       \
             .commands = &placement->commands, .starts = &stages->starts,                          \
             .tiles = &placement->tiles, .keys = &placement->keys)
  if (all.any_occluder && params.count > 1)
    SKR_TRY(VISIT_KEYS(place_hide));
  SKR_TRY(VISIT_KEYS(place_count));
  SKR_TRY(SKR_LAUNCH(device, place_reserve, &params, tiles, .header = &stages->pool.header,
                     .tiles = &placement->tiles));
  return VISIT_KEYS(place_store);
}

// The bound on the keys, unless that would take much memory. Then it is a guess, which is never
// less than what an earlier frame turned out to need.
static uint32_t key_capacity(const skr_stages *stages, uint64_t max_keys) {
  const uint64_t guess =
      skr_affordable_size(stages, max_keys * sizeof(placed_key)) / sizeof(placed_key);
  return (uint32_t)SKR_MIN(max_keys, SKR_MAX(guess, stages->needed_keys));
}

skr_status skr_place(skr_stages *stages, const place_command *commands, size_t count,
                     uint32_t width, uint32_t height, skr_placement *placement) {
  skr_device *device = stages->device;
  SKR_TRY(skr_enter_stage(stages->context, SKR_STAGE_PLACE));
  command_list list = {.commands = commands,
                       .count = count,
                       .max_lanes = (uint32_t)(INT32_MAX / (count + 1)),
                       .chunk_count = skr_chunk_count(count, MIN_COMMANDS_PER_CHUNK)};
  skr_parallel(device->env, list.chunk_count, measure_chunk, &list);
  placement->columns = skr_tiles_for(device, width);
  placement->rows = skr_tiles_for(device, height);
  placement->max_keys = totals_before(&list, list.chunk_count).max_keys;
  SKR_TRY(skr_work_add(stages, skr_work_of_tiles(stages, placement->max_keys, WORK_PLACE)));
  const place_params params = {.block_shift = device->config.block_shift,
                               .count = (uint32_t)count,
                               .columns = placement->columns,
                               .rows = placement->rows,
                               .key_room = key_capacity(stages, placement->max_keys)};
  SKR_TRY(
      skr_buffer_reserve(device, &placement->keys, (params.key_room + 1ULL) * sizeof(placed_key)));
  if (!stages->pool.placed_keys_cleared)
    SKR_TRY(skr_buffer_clear(device, &stages->pool.header, offsetof(pool_header, placed_keys),
                             sizeof(uint32_t)));
  stages->pool.placed_keys_cleared = false;
  SKR_TRY(skr_buffer_lend(device, &placement->commands, commands, count * sizeof *commands));
  SKR_TRY(skr_device_cpu_shaped(device) ? run_on_cpu(stages, placement, params)
                                        : run_on_gpu(stages, &list, placement, params));
  if (count < 2) // a raster has at most one key in a tile, so there is nothing to sort
    return SKR_OK;
  SKR_TRY(skr_enter_stage(stages->context, SKR_STAGE_SORT));
  return skr_sort_segments_on_device(stages->context, &placement->keys, 64, &placement->tiles,
                                     placement->columns * placement->rows);
}
