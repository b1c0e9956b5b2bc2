// Place: launches the kernels that sort rasters' keys into tiles, and then HotSort on each tile.
//
// In:   place commands, in order of their layers.
// Out:  a placement.
// Overflow: there is room for every tile of every clip, unless that is a lot. skr_stages_check()
//       then learns how many keys there really are.
#include "stages/sort.h"
#include "stages/stages.h"

enum { WORKER_KEYS = 8192, BANDS_PER_WORKER = 2, LANE_COLUMNS = 8 };

void skr_placement_free(skr_stages *stages, skr_placement *placement) {
  skr_buffer_free(stages->device, &placement->tiles);
  skr_buffer_free(stages->device, &placement->keys);
}

static skr_status run_on_cpu(skr_stages *stages, const skr_placement *placement,
                             place_params params) {
  const uint64_t workers = SKR_MIN(placement->most_keys / WORKER_KEYS + 1, stages->device->units);
  const uint32_t bands = workers == 1 ? 1 : (uint32_t)workers * BANDS_PER_WORKER;
  params.band_rows = (params.rows + bands - 1) / bands;
  return skr_device_launch(
      stages->device,
      &(skr_launch){"place_bands", SKR_PARAMS(params),
                    .buffers = {&stages->pool.books, &stages->pool.words, &stages->rasters.table,
                                &stages->commands, &placement->tiles, &stages->scratch[0],
                                &placement->keys},
                    .items = workers});
}

static skr_status run_on_gpu(skr_stages *stages, const place_command *commands,
                             const skr_placement *placement, place_params params) {
  skr_device *device = stages->device;
  const size_t tiles = (size_t)params.columns * params.rows;
  const uint32_t most_lanes = INT32_MAX / (params.count + 1);
  SKR_TRY(skr_array_reserve(device->env, &stages->staging, params.count + 1));
  uint32_t layers = 0;
  for (size_t i = 0; i < params.count; i++) {
    const tile_box clip = commands[i].clip;
    const uint32_t lanes = (clip.y1 - clip.y0) * ((clip.x1 - clip.x0 - 1U) / LANE_COLUMNS + 1);
    stages->staging.items[i] = params.lanes;
    params.lanes += SKR_MIN(lanes, most_lanes);
    layers |= commands[i].layer;
  }
  stages->staging.items[params.count] = params.lanes;
  SKR_TRY(skr_buffer_lend(device, &stages->starts, stages->staging.items,
                          (params.count + 1) * sizeof(uint32_t)));
  SKR_TRY(skr_buffer_clear(device, &placement->tiles, 0, tiles * sizeof(tile_bucket)));
  SKR_TRY(skr_buffer_clear(device, &stages->scratch[0], 0, tiles * sizeof(uint32_t)));

  skr_launch visit = {"place_hide", SKR_PARAMS(params), .items = params.lanes,
                      .buffers = {&stages->pool.books, &stages->pool.words, &stages->rasters.table,
                                  &stages->commands, &stages->starts, &placement->tiles,
                                  &stages->scratch[0], &placement->keys}};
  if (layers & PLACE_OCCLUDES)
    SKR_TRY(skr_device_launch(device, &visit));
  visit.kernel = "place_count";
  SKR_TRY(skr_device_launch(device, &visit));
  SKR_TRY(skr_device_launch(
      device,
      &(skr_launch){"place_reserve", SKR_PARAMS(params), .items = tiles,
                    .buffers = {&stages->pool.books, &placement->tiles, &stages->scratch[0]}}));
  visit.kernel = "place_store";
  return skr_device_launch(device, &visit);
}

skr_status skr_place(skr_stages *stages, const place_command *commands, size_t count,
                     uint32_t width, uint32_t height, skr_placement *placement) {
  skr_device *device = stages->device;
  SKR_TRY(skr_enter_stage(stages->context, SKR_STAGE_PLACE));
  placement->columns = skr_tiles_for(device, width);
  placement->rows = skr_tiles_for(device, height);
  uint64_t most_keys = 0;
  for (size_t i = 0; i < count; i++) {
    const tile_box clip = commands[i].clip;
    most_keys += (uint64_t)(clip.x1 - clip.x0) * (uint64_t)(clip.y1 - clip.y0);
  }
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
  SKR_TRY(skr_buffer_reserve(device, &placement->tiles, tiles * sizeof(tile_bucket)));
  SKR_TRY(
      skr_buffer_reserve(device, &placement->keys, (params.key_room + 1ULL) * sizeof(placed_key)));
  SKR_TRY(skr_buffer_reserve(device, &stages->scratch[0], tiles * sizeof(uint32_t)));
  SKR_TRY(skr_buffer_clear(device, &stages->pool.books, offsetof(pool_books, placed_keys), 4));
  SKR_TRY(skr_buffer_lend(device, &stages->commands, commands, count * sizeof *commands));
  SKR_TRY(skr_device_cpu_shaped(device) ? run_on_cpu(stages, placement, params)
                                        : run_on_gpu(stages, commands, placement, params));
  SKR_TRY(skr_enter_stage(stages->context, SKR_STAGE_SORT));
  return skr_sort_segments_on_device(stages->context, &placement->keys, 64, &placement->tiles,
                                     (uint32_t)tiles);
}
