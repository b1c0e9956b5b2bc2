// Retained paths and rasters. Both are queued, and reach the pool in one batch when they are
// needed.
#include "draw/retained.h"

struct skr_raster_builder {
  skr_context *context;
  skr_retained *retained;
  skr_tile_box view;
};

static void destroy_retained(skr_context *context, void *state) {
  (void)context;
  skr_retained *retained = state;
  for (size_t i = 0; i < retained->paths.count; i++)
    skr_path_release(retained->paths.items[i]);
  skr_free(retained->paths.items);
  skr_free(retained->rasters.items);
  skr_free(retained->queue.items);
}

skr_status skr_retained_of(skr_context *context, skr_retained **retained) {
  skr_renderer *renderer = NULL;
  void *state = NULL;
  SKR_TRY(skr_renderer_of(context, &renderer));
  context->bound_to_device = true;
  SKR_TRY(skr_context_attach(context, SKR_ATTACHED_RETAINED, sizeof **retained, destroy_retained,
                             &state));
  *retained = state;
  (*retained)->renderer = renderer;
  (*retained)->stages = renderer->stages;
  return SKR_OK;
}

skr_status skr_context_tile_size(skr_context *context, uint32_t *pixels) {
  *pixels = 0;
  SKR_TRY(skr_context_open(context));
  context->bound_to_device = true;
  *pixels = 1U << context->device->config.tile_shift;
  return SKR_OK;
}

skr_status skr_context_pool_usage(skr_context *context, const skr_pool_usage **usage) {
  skr_retained *retained = NULL;
  *usage = NULL;
  SKR_TRY(skr_retained_of(context, &retained));
  SKR_TRY(skr_retained_flush(retained));
  const skr_stages *stages = retained->stages;
  const uint64_t block_bytes = sizeof(uint32_t) << context->device->config.block_shift;
  retained->usage = (skr_pool_usage){stages->paths.live, stages->rasters.live,
                                     stages->pool.live_blocks * block_bytes,
                                     stages->pool.block_count * block_bytes};
  *usage = &retained->usage;
  return SKR_OK;
}

// ---- Paths

static skr_status take_path(skr_retained *retained, const skr_path *path, uint32_t *slot) {
  skr_stages *stages = retained->stages;
  skr_env *env = stages->device->env;
  while (retained->paths.count <= stages->paths.slots.count)
    SKR_TRY(skr_array_push(env, &retained->paths, NULL));
  SKR_TRY(skr_handles_take(&stages->paths, env, slot));
  retained->paths.items[*slot] = skr_path_retain(path);
  return SKR_OK;
}

static void release_path(skr_retained *retained, uint32_t slot) {
  skr_stages *stages = retained->stages;
  skr_handles_release(&stages->paths, &stages->pool, slot);
  if (stages->paths.slots.items[slot].references == 0) {
    skr_path_release(retained->paths.items[slot]);
    retained->paths.items[slot] = NULL;
  }
}

static skr_status find_path(skr_context *context, skr_path_handle handle, skr_retained **retained,
                            uint32_t *slot) {
  SKR_TRY(skr_retained_of(context, retained));
  // A picture's paths have slots too, but no handle leads to them.
  const bool ours =
      (uint32_t)handle < (*retained)->paths.count && (*retained)->paths.items[(uint32_t)handle];
  return skr_handles_find(&(*retained)->stages->paths, &context->env, "path", ours ? handle : 0,
                          slot);
}

skr_status skr_path_upload(skr_context *context, const skr_path *path, skr_path_handle *handle) {
  skr_retained *retained = NULL;
  uint32_t slot = 0;
  *handle = 0;
  if (!path)
    return skr_fail(&context->env, SKR_ERROR_ARGUMENT, "the path is NULL");
  SKR_TRY(skr_retained_of(context, &retained));
  SKR_TRY(take_path(retained, path, &slot));
  *handle = skr_handle_of(&retained->stages->paths, slot);
  return SKR_OK;
}

skr_status skr_path_handle_retain(skr_context *context, skr_path_handle handle) {
  skr_retained *retained = NULL;
  uint32_t slot = 0;
  SKR_TRY(find_path(context, handle, &retained, &slot));
  skr_handles_retain(&retained->stages->paths, slot);
  return SKR_OK;
}

skr_status skr_path_handle_release(skr_context *context, skr_path_handle handle) {
  skr_retained *retained = NULL;
  uint32_t slot = 0;
  SKR_TRY(find_path(context, handle, &retained, &slot));
  skr_handles_disown(&retained->stages->paths, slot);
  release_path(retained, slot);
  return SKR_OK;
}

// ---- Rasters

static skr_tile_box tiles_around(skr_rect box, uint32_t tile_shift) {
  const double side = 1U << tile_shift, far = SKR_FARTHEST_TILE;
  return (skr_tile_box){(int32_t)skr_clamp(floor(box.x0 / side), -far, far),
                        (int32_t)skr_clamp(floor(box.y0 / side), -far, far),
                        (int32_t)skr_clamp(ceil(box.x1 / side), -far, far),
                        (int32_t)skr_clamp(ceil(box.y1 / side), -far, far)};
}

skr_status skr_raster_builder_create(skr_context *context, skr_rect view,
                                     skr_raster_builder **builder) {
  skr_retained *retained = NULL;
  *builder = NULL;
  if (skr_rect_empty(view) || view.x1 - view.x0 > 65000 || view.y1 - view.y0 > 65000 ||
      !skr_rect_contains((skr_rect){-1e9, -1e9, 1e9, 1e9}, view))
    return skr_fail(&context->env, SKR_ERROR_ARGUMENT,
                    "a raster builder's view is empty, over 65,000 pixels a side, or beyond 1e9");
  SKR_TRY(skr_retained_of(context, &retained));
  *builder = skr_alloc(&context->env, 1, sizeof **builder);
  if (!*builder)
    return skr_memory_failure(&context->env);
  **builder = (skr_raster_builder){context, retained,
                                   tiles_around(view, context->device->config.tile_shift)};
  return SKR_OK;
}

void skr_raster_builder_destroy(skr_raster_builder *builder) {
  skr_free(builder);
}

// Sets all of the command but its raster. If that has no pages, there is nothing to draw.
static skr_status prepare_command(skr_raster_builder *builder, skr_shape shape, uint32_t path,
                                  const skr_raster_info *info, raster_command *command) {
  skr_retained *retained = builder->retained;
  const uint32_t shift = builder->context->device->config.tile_shift;
  const double side = 1U << shift;
  command->box = (tile_box){(uint16_t)(info->box.x0 - info->x), (uint16_t)(info->box.y0 - info->y),
                            (uint16_t)(info->box.x1 - info->x), (uint16_t)(info->box.y1 - info->y)};
  shape.transform = skr_concat(skr_translation(-info->x * side, -info->y * side), shape.transform);
  skr_prepared prepared;
  SKR_TRY(skr_prepare_shape(&builder->context->env, retained->renderer->builder, &shape,
                            skr_pixels_of(command->box, shift), &retained->dashes, &prepared));
  skr_status status = SKR_OK;
  command->path = path;
  if (prepared.path && prepared.path->page_count) {
    skr_command_set_prepared(command, &prepared);
    if (prepared.path == shape.path)
      retained->stages->paths.slots.items[path].references++;
    else
      status = take_path(retained, prepared.path, &command->path);
  }
  skr_path_release(prepared.path);
  return status;
}

static skr_status add_raster(skr_raster_builder *builder, skr_path_handle handle,
                             const skr_affine *transform, const skr_stroke *stroke, uint32_t flags,
                             skr_raster *raster) {
  skr_env *env = &builder->context->env;
  skr_retained *retained = NULL;
  uint32_t path = 0;
  SKR_TRY(find_path(builder->context, handle, &retained, &path));
  skr_stages *stages = retained->stages;
  const skr_affine placed = transform ? *transform : SKR_IDENTITY;
  const skr_shape shape = {.path = retained->paths.items[path],
                           .transform = placed,
                           .stroke = stroke,
                           .pen = stroke && stroke->non_scaling ? SKR_IDENTITY : placed};
  skr_raster_info info = {.x = builder->view.x0, .y = builder->view.y0, .inside = builder->view};
  if (skr_affine_usable(placed) && shape.path->page_count && (!stroke || stroke->width > 0)) {
    const double reach =
        (stroke ? skr_stroke_reach(stroke) * skr_largest_scale(shape.pen) : 0) + RASTER_MARGIN;
    info.whole = tiles_around(skr_rect_grow(skr_map_rect(placed, shape.path->bounds), reach, reach),
                              stages->device->config.tile_shift);
    info.box = skr_tile_box_intersect(info.whole, builder->view);
  }
  raster_command command = {.flags = flags};
  SKR_TRY(skr_array_reserve(env, &retained->queue, 1));
  // The cache takes slots too, so there may be many that this list has not seen.
  SKR_TRY(skr_array_reserve(env, &retained->rasters,
                            stages->rasters.slots.count + 1 - retained->rasters.count));
  SKR_TRY(skr_handles_take(&stages->rasters, env, &command.raster));
  retained->rasters.count = stages->rasters.slots.count;
  const skr_status status = skr_tile_box_empty(info.box)
                                ? SKR_OK
                                : prepare_command(builder, shape, path, &info, &command);
  if (status != SKR_OK) {
    skr_handles_release(&stages->rasters, &stages->pool, command.raster);
    return status;
  }
  if (command.page_count) {
    stages->rasters.slots.items[command.raster].references++;
    retained->queue.items[retained->queue.count++] = command;
  } else {
    info.box = (skr_tile_box){0};
  }
  retained->rasters.items[command.raster] = info;
  *raster = skr_handle_of(&stages->rasters, command.raster);
  return SKR_OK;
}

skr_status skr_raster_builder_fill(skr_raster_builder *builder, skr_path_handle path,
                                   const skr_affine *transform, skr_fill_rule rule,
                                   skr_raster *raster) {
  *raster = 0;
  if ((unsigned)rule > SKR_FILL_EVEN_ODD)
    return skr_fail(&builder->context->env, SKR_ERROR_ARGUMENT, "the fill rule is unknown");
  return add_raster(builder, path, transform, NULL, rule == SKR_FILL_EVEN_ODD ? KEY_EVEN_ODD : 0,
                    raster);
}

skr_status skr_raster_builder_stroke(skr_raster_builder *builder, skr_path_handle path,
                                     const skr_affine *transform, const skr_stroke *stroke,
                                     skr_raster *raster) {
  skr_stroke checked;
  *raster = 0;
  SKR_TRY(skr_import_stroke(&builder->context->env, stroke, &checked));
  return add_raster(builder, path, transform, &checked, 0, raster);
}

static skr_status find_raster(skr_context *context, skr_raster raster, skr_stages **stages,
                              uint32_t *slot) {
  SKR_TRY(skr_stages_of(context, stages));
  return skr_handles_find(&(*stages)->rasters, &context->env, "raster", raster, slot);
}

skr_status skr_raster_retain(skr_context *context, skr_raster raster) {
  skr_stages *stages = NULL;
  uint32_t slot = 0;
  SKR_TRY(find_raster(context, raster, &stages, &slot));
  skr_handles_retain(&stages->rasters, slot);
  return SKR_OK;
}

skr_status skr_raster_release(skr_context *context, skr_raster raster) {
  skr_stages *stages = NULL;
  uint32_t slot = 0;
  SKR_TRY(find_raster(context, raster, &stages, &slot));
  skr_handles_disown(&stages->rasters, slot);
  skr_handles_release(&stages->rasters, &stages->pool, slot);
  return SKR_OK;
}

// ---- The queue

// Each path goes once, and only if it is not in the pool yet.
static skr_status upload_queued_paths(skr_retained *retained) {
  skr_stages *stages = retained->stages;
  skr_env *env = stages->device->env;
  const size_t most = retained->queue.count;
  skr_path **paths = skr_alloc(env, most, sizeof(skr_path *) + sizeof(uint32_t));
  bool *listed = paths ? skr_alloc_zeroed(env, retained->paths.count, sizeof *listed) : NULL;
  skr_status status = listed ? SKR_OK : skr_memory_failure(env);
  if (listed) {
    uint32_t *slots = (uint32_t *)(paths + most);
    size_t count = 0;
    for (size_t i = 0; i < most; i++) {
      const uint32_t slot = retained->queue.items[i].path;
      if (!listed[slot] && stages->paths.slots.items[slot].cohort == NO_COHORT) {
        listed[slot] = true;
        paths[count] = retained->paths.items[slot];
        slots[count++] = slot;
      }
    }
    status = skr_send_paths(stages, paths, count, slots);
  }
  skr_free(listed);
  skr_free(paths);
  return status;
}

static skr_status make_queued_rasters(skr_retained *retained, uint32_t cohort, bool *replay) {
  skr_stages *stages = retained->stages;
  pool_header header;
  SKR_TRY(skr_stages_begin(stages));
  SKR_TRY(skr_make_rasters(stages, retained->queue.items, retained->queue.count,
                           stages->rasters.slots.count, cohort));
  SKR_TRY(skr_stages_check(stages, /*rendered=*/false, &header, replay));
  if (*replay)
    return SKR_OK;
  skr_pool_give(&stages->pool, cohort, header.taken);
  SKR_TRY(skr_keep_cells(stages, retained->queue.items, retained->queue.count, cohort));
  for (size_t i = 0; i < retained->queue.count; i++) {
    const raster_command *command = &retained->queue.items[i];
    skr_handles_join(&stages->rasters, &stages->pool, command->raster, cohort);
    skr_handles_release(&stages->rasters, &stages->pool, command->raster);
    release_path(retained, command->path);
  }
  stages->context->stats.rasters += retained->queue.count;
  retained->queue.count = retained->dashes = 0;
  return SKR_OK;
}

skr_status skr_retained_flush(skr_retained *retained) {
  if (!retained->queue.count)
    return SKR_OK;
  SKR_TRY(upload_queued_paths(retained));
  for (bool replay = true; replay;) {
    uint32_t cohort = NO_COHORT;
    SKR_TRY(skr_pool_new_cohort(&retained->stages->pool, &cohort));
    const skr_status status = make_queued_rasters(retained, cohort, &replay);
    skr_pool_release(&retained->stages->pool, cohort);
    SKR_TRY(status);
  }
  return SKR_OK;
}
