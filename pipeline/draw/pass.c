// Runs the stages on what a pass has lowered.
#include "draw/pass.h"

#include "draw/raster_cache.h"

#include <string.h>

// In units of work: the launches of an inner pass, however small, and a pixel of its image, which
// is written to fresh memory and read again. Both are counted before the pass is lowered, so deeply
// nested filters are refused before the first of them runs.
#define PASS_WORK 10000.0
#define PIXEL_WORK 8.0

skr_status skr_pass_begin(skr_renderer *renderer, uint32_t width, uint32_t height,
                          skr_pass **pass) {
  skr_pass **kept = renderer->pass ? &renderer->pass->inner : &renderer->outermost;
  if (!*kept)
    *kept = skr_alloc_zeroed(renderer->env, 1, sizeof **kept);
  skr_pass *own = *pass = *kept;
  if (!own)
    return skr_memory_failure(renderer->env);
  SKR_TRY(skr_styles_reset(renderer->env, &own->styles));
  SKR_TRY(skr_enter_stage(renderer->context, SKR_STAGE_HOST));
  own->renderer = renderer;
  own->outer = renderer->pass;
  own->serial = ++renderer->last_serial;
  own->width = width;
  own->height = height;
  own->first_slot = (uint32_t)renderer->stages->rasters.slots.count;
  own->rasters.count = own->places.count = own->dash_tables.count = own->cropped_pixels = 0;
  own->new_rasters = NULL;
  own->damage = NULL;
  memset(own->recent_linears, 0, sizeof own->recent_linears);
  renderer->pass = own;
  return SKR_OK;
}

void skr_pass_end(skr_pass *pass) {
  while (pass->own_paths.count)
    skr_path_release(pass->own_paths.items[--pass->own_paths.count].path);
  skr_cache_unpin(pass->renderer, &pass->pins);
  pass->renderer->pass = pass->outer;
}

void skr_pass_free(skr_pass *pass) {
  while (pass) {
    skr_pass *inner = pass->inner;
    skr_free(pass->rasters.items);
    skr_free(pass->places.items);
    skr_styles_free(&pass->styles);
    skr_free(pass->dash_tables.items);
    skr_free(pass->own_paths.items);
    skr_free(pass->pins.items);
    skr_free(pass);
    pass = inner;
  }
}

// The rasters of a few damaged tiles are quickly made, and would only crowd the cache. In an
// animation a frame is drawn whole only if most of it has changed, so few would be used again. And
// a GPU makes many rasters in less time than the host takes to look them up.
static bool keeps_rasters(const skr_pass *pass) {
  enum { MAX_KEPT_ON_GPU = 4096 };
  const skr_renderer *renderer = pass->renderer;
  return !pass->outer && !pass->damage && renderer->context->frames_of_work == 0 &&
         skr_cache_budget(renderer) &&
         (skr_device_cpu_shaped(renderer->stages->device) ||
          pass->rasters.count <= MAX_KEPT_ON_GPU);
}

static skr_status make_rasters(skr_pass *pass) {
  skr_renderer *renderer = pass->renderer;
  skr_stages *stages = renderer->stages;
  size_t slot_count = pass->first_slot + pass->rasters.count;
  uint32_t cohort = NO_COHORT;
  if (keeps_rasters(pass)) {
    SKR_TRY(skr_enter_stage(renderer->context, SKR_STAGE_HOST));
    SKR_TRY(skr_use_kept_rasters(pass, &cohort));
    slot_count = stages->rasters.slots.count;
  }
  renderer->context->stats.rasters += pass->rasters.count;
  SKR_TRY(skr_buffer_lend(stages->device, &stages->dashes, pass->dash_tables.items,
                          pass->dash_tables.count * sizeof(uint32_t)));
  return skr_make_rasters(stages, pass->rasters.items, pass->rasters.count, slot_count, cohort);
}

// The pass's own paths are in the pool only while its rasters are made. `paths` and `slots` have
// room for all of them.
static skr_status make_rasters_with_own_paths(skr_pass *pass, skr_path **paths, uint32_t *slots) {
  skr_stages *stages = pass->renderer->stages;
  const size_t count = pass->own_paths.count;
  for (size_t i = 0; i < count; i++)
    paths[i] = pass->own_paths.items[i].path;
  SKR_TRY(skr_upload_paths(stages, paths, count, slots));
  for (size_t i = 0; i < count; i++)
    pass->rasters.items[pass->own_paths.items[i].command].path = slots[i];
  const skr_status status = make_rasters(pass);
  for (size_t i = count; i-- > 0;)
    skr_handles_release(&stages->paths, &stages->pool, slots[i]);
  return status;
}

skr_status skr_pass_place(skr_pass *pass, skr_render_job *job) {
  skr_renderer *renderer = pass->renderer;
  const size_t own_count = pass->own_paths.count;
  SKR_TRY(skr_imports_run(renderer));
  skr_path **paths = skr_alloc(renderer->env, own_count, sizeof(skr_path *) + sizeof(uint32_t));
  const skr_status status =
      paths ? make_rasters_with_own_paths(pass, paths, (uint32_t *)(paths + own_count))
            : skr_memory_failure(renderer->env);
  skr_free(paths);
  SKR_TRY(status);
  SKR_TRY(skr_place(renderer->stages, pass->places.items, pass->places.count, pass->width,
                    pass->height, &renderer->placement));
  *job = (skr_render_job){.placement = &renderer->placement,
                          .styles = &pass->styles,
                          .heap = &renderer->heap.buffer,
                          .samples = renderer->antialias};
  return skr_prepare_render(renderer->stages, job);
}

static skr_status lower_and_render(skr_pass *pass, uint32_t first, uint32_t end,
                                   const skr_cursor *cursor, device_image target) {
  skr_renderer *renderer = pass->renderer;
  skr_render_job job;
  SKR_TRY(skr_lower_nodes(pass, first, end, cursor));
  SKR_TRY(skr_pass_place(pass, &job));
  return skr_render(renderer->stages, &job, &renderer->heap.buffer, target, 0, 0, target.height);
}

skr_status skr_draw_inner_pass(skr_renderer *renderer, skr_resident *resident, uint32_t first,
                               uint32_t end, skr_affine transform, device_image target) {
  if (!target.width || !target.height)
    return SKR_OK;
  if (target.width > SKR_LONGEST_SIDE || target.height > SKR_LONGEST_SIDE)
    return skr_fail(renderer->env, SKR_ERROR_MEMORY, "a filter needs an image of %u by %u pixels",
                    target.width, target.height);
  SKR_TRY(skr_work_add(renderer->stages, PASS_WORK + PIXEL_WORK * target.width * target.height));
  const skr_stage stage = renderer->context->stage;
  const skr_cursor cursor = {
      .resident = resident, .transform = transform, .area = {0, 0, target.width, target.height}};
  skr_pass *pass = NULL;
  SKR_TRY(skr_pass_begin(renderer, target.width, target.height, &pass));
  const skr_status status = lower_and_render(pass, first, end, &cursor, target);
  skr_pass_end(pass);
  return status == SKR_OK ? skr_enter_stage(renderer->context, stage) : status;
}
