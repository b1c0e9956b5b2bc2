// Place: launches the kernels that sort rasters' keys into tiles, and then HotSort on each tile.
//
// In:   place commands, in order of their layers.
// Out:  a placement.
// Overflow: there is room for every tile of every clip, unless that is a lot. skr_stages_check()
//       then learns how many keys there really are.
#include "base/parallel.h"
#include "platforms/launch.h"
#include "stages/sort.h"
#include "stages/stages.h"

enum { WORKER_KEYS = 8192, BANDS_PER_WORKER = 2, LANE_COLUMNS = 8, SHARE_COMMANDS = 8192 };

typedef struct totals {
  uint64_t keys;          // at most
  uint32_t lanes, layers; // the second is all of them, or-ed
} totals;

// The commands, measured in shares.
typedef struct survey {
  const place_command *commands;
  size_t count;
  uint32_t most_lanes; // of one command, so that the sum fits
  uint32_t share_count;
  totals shares[SKR_MOST_CHUNKS];
  uint32_t *starts;
} survey;

static uint32_t lanes_for(const survey *s, tile_box clip) {
  const uint32_t lanes = (clip.y1 - clip.y0) * ((clip.x1 - clip.x0 - 1U) / LANE_COLUMNS + 1);
  return SKR_MIN(lanes, s->most_lanes);
}

static void measure_share(void *user, uint32_t index, uint32_t worker) {
  (void)worker;
  survey *s = user;
  const size_t end = skr_chunk_start(s->count, s->share_count, index + 1);
  totals sum = {0};
  for (size_t i = skr_chunk_start(s->count, s->share_count, index); i < end; i++) {
    const tile_box clip = s->commands[i].clip;
    sum.keys += (uint64_t)(clip.x1 - clip.x0) * (uint64_t)(clip.y1 - clip.y0);
    sum.lanes += lanes_for(s, clip);
    sum.layers |= s->commands[i].layer;
  }
  s->shares[index] = sum;
}

static totals totals_before(const survey *s, uint32_t index) {
  totals sum = {0};
  for (const totals *share = s->shares; share < s->shares + index; share++)
    sum = (totals){sum.keys + share->keys, sum.lanes + share->lanes, sum.layers | share->layers};
  return sum;
}

static void sum_share(void *user, uint32_t index, uint32_t worker) {
  (void)worker;
  const survey *s = user;
  const size_t end = skr_chunk_start(s->count, s->share_count, index + 1);
  uint32_t lanes = totals_before(s, index).lanes;
  for (size_t i = skr_chunk_start(s->count, s->share_count, index); i < end; i++) {
    s->starts[i] = lanes;
    lanes += lanes_for(s, s->commands[i].clip);
  }
}

void skr_placement_free(skr_stages *stages, skr_placement *placement) {
  skr_buffer_free(stages->device, &placement->tiles);
  skr_buffer_free(stages->device, &placement->keys);
}

static skr_status run_on_cpu(skr_stages *stages, skr_placement *placement, place_params params) {
  const size_t tiles = (size_t)params.columns * params.rows;
  SKR_TRY(skr_buffer_reserve(stages->device, &placement->tiles, tiles * sizeof(tile_bucket)));
  SKR_TRY(skr_buffer_reserve(stages->device, &stages->scratch[0], tiles * sizeof(uint32_t)));
  const uint64_t workers = SKR_MIN(placement->most_keys / WORKER_KEYS + 1, stages->device->units);
  const uint32_t bands = workers == 1 ? 1 : (uint32_t)workers * BANDS_PER_WORKER;
  params.band_rows = (params.rows + bands - 1) / bands;
  return SKR_LAUNCH(stages->device, place_bands, &params, workers, .header = &stages->pool.header,
                    .pool = &stages->pool.words, .rasters = &stages->rasters.table,
                    .commands = &stages->commands, .tiles = &placement->tiles,
                    .floors = &stages->scratch[0], .keys = &placement->keys);
}

static skr_status run_on_gpu(skr_stages *stages, survey *s, skr_placement *placement,
                             place_params params) {
  skr_device *device = stages->device;
  const size_t tiles = (size_t)params.columns * params.rows;
  const totals all = totals_before(s, s->share_count);
  SKR_TRY(skr_array_reserve(device->env, &stages->staging, params.count + 1));
  s->starts = stages->staging.items;
  skr_parallel(device->env, s->share_count, sum_share, s);
  params.lanes = all.lanes;
  stages->staging.items[params.count] = params.lanes;
  SKR_TRY(skr_buffer_lend(device, &stages->starts, stages->staging.items,
                          (params.count + 1) * sizeof(uint32_t)));
  const size_t table_bytes = tiles * (sizeof(tile_bucket) + sizeof(uint32_t)); // with the floors
  SKR_TRY(skr_buffer_reserve(device, &placement->tiles, table_bytes));
  SKR_TRY(skr_buffer_clear(device, &placement->tiles, 0, table_bytes));

#define VISIT_KEYS(kernel)                                                                         \
  SKR_LAUNCH(device, kernel, &params, params.lanes, .header = &stages->pool.header,                \
             .pool = &stages->pool.words, .rasters = &stages->rasters.table,                       \
             .commands = &stages->commands, .starts = &stages->starts, .tiles = &placement->tiles, \
             .keys = &placement->keys)
  if (all.layers & PLACE_OCCLUDES && params.count > 1)
    SKR_TRY(VISIT_KEYS(place_hide));
  SKR_TRY(VISIT_KEYS(place_count));
  SKR_TRY(SKR_LAUNCH(device, place_reserve, &params, tiles, .header = &stages->pool.header,
                     .tiles = &placement->tiles));
  return VISIT_KEYS(place_store);
}

skr_status skr_place(skr_stages *stages, const place_command *commands, size_t count,
                     uint32_t width, uint32_t height, skr_placement *placement) {
  skr_device *device = stages->device;
  SKR_TRY(skr_enter_stage(stages->context, SKR_STAGE_PLACE));
  placement->columns = skr_tiles_for(device, width);
  placement->rows = skr_tiles_for(device, height);
  survey s = {.commands = commands,
              .count = count,
              .most_lanes = (uint32_t)(INT32_MAX / (count + 1)),
              .share_count = skr_chunk_count(count, SHARE_COMMANDS)};
  skr_parallel(device->env, s.share_count, measure_share, &s);
  const uint64_t most_keys = totals_before(&s, s.share_count).keys;
  placement->most_keys = most_keys;
  const size_t tiles = (size_t)placement->columns * placement->rows;
  const uint64_t guess =
      skr_modest_size(stages, most_keys * sizeof(placed_key)) / sizeof(placed_key);
  const place_params params = {
      .block_shift = device->config.block_shift,
      .count = (uint32_t)count,
      .columns = placement->columns,
      .rows = placement->rows,
      .key_room = (uint32_t)SKR_MIN(most_keys, SKR_MAX(guess, stages->least_keys))};
  SKR_TRY(
      skr_buffer_reserve(device, &placement->keys, (params.key_room + 1ULL) * sizeof(placed_key)));
  if (!stages->pool.placed_keys_cleared)
    SKR_TRY(skr_buffer_clear(device, &stages->pool.header, offsetof(pool_header, placed_keys), 4));
  stages->pool.placed_keys_cleared = false;
  SKR_TRY(skr_buffer_lend(device, &stages->commands, commands, count * sizeof *commands));
  SKR_TRY(skr_device_cpu_shaped(device) ? run_on_cpu(stages, placement, params)
                                        : run_on_gpu(stages, &s, placement, params));
  if (count < 2) // a raster has one key in a tile
    return SKR_OK;
  SKR_TRY(skr_enter_stage(stages->context, SKR_STAGE_SORT));
  return skr_sort_segments_on_device(stages->context, &placement->keys, 64, &placement->tiles,
                                     (uint32_t)tiles);
}
