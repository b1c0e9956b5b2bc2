// Render: keeps the styling, and launches the kernel that turns a placement into pixels.
//
// In:   a placement and its styling.
// Out:  rows of an image.
// Work: launches that are short enough for the clock to be checked between them.
// Overflow: none, since the colour stack is sized for the deepest group.
#include "platforms/launch.h"
#include "runtime/self_test.h"
#include "stages/stages.h"

// A thread is woken only for this many keys. Where there are shaders, a key counts for several.
enum { MIN_KEYS_PER_THREAD = 256, SHADED_KEY_WEIGHT = 4 };

// Starting a work-group costs a GPU about as much as a solid tile does. So each takes several
// tiles, as long as that leaves so many groups for each compute unit.
enum { TILES_PER_GROUP = 4, BUSY_GROUPS = 32 };

skr_status skr_styles_reset(skr_env *env, skr_styles *styles) {
  styles->layers.count = styles->groups.count = styles->shaders.count = 0;
  styles->top_level = ROOT_LEVEL;
  styles->max_uncut_lines = 0;
  styles->crisp = false;
  return skr_array_push(env, &styles->groups,
                        (style_group){.level = ROOT_LEVEL, .end = UINT32_MAX, .opacity = 1});
}

void skr_styles_free(skr_styles *styles) {
  skr_free(styles->layers.items);
  skr_free(styles->groups.items);
  skr_free(styles->shaders.items);
}

skr_status skr_styles_add_group(skr_env *env, skr_styles *styles, style_group group) {
  const style_group *parent = &styles->groups.items[group.parent];
  group.depth = parent->depth + 1;
  // A mask stays on the stack, just below its group.
  group.level = parent->level + (group.mask ? 2 : 1);
  styles->top_level = SKR_MAX(styles->top_level, group.level);
  return skr_array_push(env, &styles->groups, group);
}

skr_status skr_prepare_render(skr_stages *stages, const skr_render_job *job) {
  const skr_styles *styles = job->styles;
  skr_device *device = stages->device;
  SKR_TRY(skr_enter_stage(stages->context, SKR_STAGE_RENDER));
  SKR_TRY(skr_buffer_lend(device, &stages->layers, styles->layers.items,
                          styles->layers.count * sizeof(style_layer)));
  if (styles->groups.count > 1) // the picture's own is never read otherwise
    SKR_TRY(skr_buffer_lend(device, &stages->groups, styles->groups.items,
                            styles->groups.count * sizeof(style_group)));
  SKR_TRY(skr_buffer_lend(device, &stages->shaders, styles->shaders.items,
                          styles->shaders.count * sizeof(uint32_t)));
  return skr_work_add_render(stages, job->placement, styles);
}

// Whether a GPU can use the kernel that has no shaders, groups or samples.
static bool is_plain(const skr_render_job *job) {
  const skr_styles *styles = job->styles;
  return styles->groups.count == 1 && !styles->shaders.count && !styles->crisp &&
         job->samples == SAMPLES_AREA && job->debug == DEBUG_NONE;
}

static skr_status launch_rows(skr_stages *stages, const skr_render_job *job,
                              const skr_buffer *target, render_params params, uint64_t keys) {
  skr_device *device = stages->device;
  const skr_placement *placement = job->placement;
  const bool cpu = skr_device_cpu_shaped(device);
  const size_t tiles = (size_t)params.grid.columns * params.grid.rows;
  const size_t tile_pixels = (size_t)1 << 2 * device->config.tile_shift;
  const size_t item_pixels = cpu ? tile_pixels : device->config.item_rows;
  const uint32_t group = (uint32_t)(tile_pixels / item_pixels);
  const size_t busy_groups = (size_t)device->units * BUSY_GROUPS;
  size_t items = SKR_MAX(SKR_MIN(tiles, busy_groups), tiles / TILES_PER_GROUP) * group;
  if (!cpu && is_plain(job))
    return SKR_LAUNCH_IN_GROUPS(
        group, device, render_plain, &params, items, .header = &stages->pool.header,
        .pool = &stages->pool.words, .tiles = &placement->tiles, .keys = &placement->keys,
        .commands = &placement->commands, .layers = &stages->layers, .target = target);

  SKR_TRY(skr_self_test_effects(device));
  // Each work-item has a colour stack and a list of open groups, so deep groups mean fewer items.
  const size_t stack_bytes = params.levels * item_pixels * 4 * sizeof(float);
  const size_t open_bytes = (params.levels + 2) * sizeof(open_group);
  keys *= job->styles->shaders.count ? SHADED_KEY_WEIGHT : 1;
  if (cpu)
    items = SKR_MIN(SKR_MIN((tiles + keys) / MIN_KEYS_PER_THREAD + 1, tiles), device->units);
  const size_t item_bytes = stack_bytes + open_bytes;
  items = SKR_MAX(skr_affordable_size(stages, items * item_bytes) / item_bytes / group, 1) * group;
  SKR_TRY(skr_buffer_reserve(device, &stages->scratch[1], items * stack_bytes));
  SKR_TRY(skr_buffer_reserve(device, &stages->scratch[2], items * open_bytes));
  return SKR_LAUNCH_IN_GROUPS(
      group, device, render_rich, &params, items, .header = &stages->pool.header,
      .pool = &stages->pool.words, .tiles = &placement->tiles, .keys = &placement->keys,
      .commands = &placement->commands, .layers = &stages->layers, .groups = &stages->groups,
      .shaders = &stages->shaders, .heap = job->heap, .target = target,
      .stacks = &stages->scratch[1], .open = &stages->scratch[2]);
}

static skr_status launch_boxes(skr_stages *stages, const skr_render_job *job,
                               const skr_buffer *target, render_params params) {
  params.first_row = params.first_column = 0;
  params.grid = (panel_grid){.rows = 1};
  params.box_count = job->box_count;
  for (uint32_t i = 0; i < job->box_count; i++) {
    const tile_box box = params.boxes[i] = job->boxes[i];
    params.grid.columns += (uint32_t)(box.x1 - box.x0) * (box.y1 - box.y0);
  }
  return launch_rows(stages, job, target, params, job->placement->max_keys);
}

skr_status skr_render(skr_stages *stages, const skr_render_job *job, const skr_buffer *target,
                      device_image image, uint32_t image_top, uint32_t top, uint32_t bottom) {
  skr_device *device = stages->device;
  const skr_config *config = &device->config;
  const skr_placement *placement = job->placement;
  SKR_TRY(skr_enter_stage(stages->context, SKR_STAGE_RENDER));
  const layer_color back = job->background;
  const float alpha = (float)back.a / 65535, scale = alpha / 65535;
  const uint32_t first_column = job->left >> config->tile_shift;
  const uint32_t end_column = job->right ? skr_tiles_for(device, job->right) : placement->columns;
  render_params params = {
      .target = image,
      .target_row = image_top >> config->tile_shift,
      .grid = {end_column - first_column, 0, config->panel_order, config->panel_width},
      .first_column = first_column,
      .all_columns = placement->columns,
      .first_row = top >> config->tile_shift,
      .block_shift = config->block_shift,
      .levels = job->styles->top_level + 1,
      .samples = job->samples,
      .debug = job->debug,
      .stamp = stages->stamp,
      .changed_first = job->changed_first,
      .changed_count = job->changed_count,
      .background = {(float)back.r * scale, (float)back.g * scale, (float)back.b * scale, alpha}};
  if (job->box_count)
    return launch_boxes(stages, job, target, params);
  const uint64_t row_keys = placement->max_keys / placement->rows + 1;
  const uint64_t max_rows = 1 + (uint64_t)config->launch_keys * device->units / row_keys;
  for (const uint32_t end = skr_tiles_for(device, bottom);;) {
    params.grid.rows = (uint32_t)SKR_MIN(end - params.first_row, max_rows);
    SKR_TRY(launch_rows(stages, job, target, params, row_keys * params.grid.rows));
    params.first_row += params.grid.rows;
    if (params.first_row == end)
      return SKR_OK;
    SKR_TRY(skr_device_wait(device));
  }
}
