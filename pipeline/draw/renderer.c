// Makes and frees the renderer, and begins and ends its drawings.
#include "draw/pass.h"

// Nested filters let a small document ask for any amount of heap. It gets a third of the memory
// limit, or under a low limit up to this much.
static const size_t MIN_HEAP_CAP = (size_t)1280 << 20;

void skr_attempt_discard(skr_renderer *renderer) {
  skr_cache_sweep(renderer, &skr_cached_image_kind);
}

void skr_renderer_trim(skr_renderer *renderer) {
  skr_cache_trim(renderer, 0);
  skr_heap_free(&renderer->heap);
  skr_buffer_free(renderer->stages->device, &renderer->band);
  skr_placement_free(renderer->stages, &renderer->placement);
  skr_stages_trim(renderer->stages);
  skr_imports_free(&renderer->imports);
  skr_pass_free(renderer->outermost);
  renderer->outermost = NULL;
}

static void destroy_renderer(skr_context *context, void *state) {
  (void)context;
  skr_renderer *renderer = state;
  skr_cache_unpin(renderer, &renderer->pinned_pictures);
  skr_renderer_trim(renderer);
  skr_path_builder_destroy(renderer->builder);
  skr_table *const tables[] = {&renderer->pictures, &renderer->residents, &renderer->paths,
                               &renderer->rasters, &renderer->images};
  for (size_t i = 0; i < SKR_COUNT_OF(tables); i++)
    skr_free(tables[i]->slots);
  skr_free(renderer->pinned_pictures.items);
}

skr_status skr_renderer_of(skr_context *context, skr_renderer **renderer) {
  skr_stages *stages = NULL;
  void *state = NULL;
  SKR_TRY(skr_stages_of(context, &stages));
  SKR_TRY(skr_context_attach(context, SKR_ATTACHED_RENDERER, sizeof **renderer, destroy_renderer,
                             &state));
  skr_renderer *own = *renderer = state;
  if (own->builder)
    return SKR_OK;
  own->context = context;
  own->env = &context->env;
  own->stages = stages;
  own->heap.device = stages->device;
  own->seed = skr_hash_mix((uintptr_t)own, (uint64_t)(skr_now_ms() * 1e6) | 1);
  return skr_path_builder_create(context, &own->builder);
}

// With a budget, pictures that have been released stay until the drawing ends, since its own may
// hold the same paths. With none they go first, and make room for it.
void skr_drawing_begin(skr_renderer *renderer) {
  skr_cache_unpin(renderer, &renderer->pinned_pictures);
  if (!skr_cache_budget(renderer))
    skr_cache_sweep(renderer, NULL);
}

bool skr_is_short_of_memory(const skr_renderer *renderer, skr_status status) {
  return status == SKR_ERROR_MEMORY ||
         (status == SKR_ERROR_LIMIT && renderer->env->passed_limit == SKR_LIMIT_MEMORY);
}

// Most of what a drawing leaves outside the cache's budget: the buffers that grow with the picture,
// and the picture itself, which stays until the next drawing even if the caller releases it.
static uint64_t leftover_bytes(const skr_renderer *renderer) {
  const skr_pass *pass = renderer->outermost;
  uint64_t bytes = renderer->heap.buffer.size + renderer->stages->pool.words.size +
                   renderer->placement.keys.size;
  if (pass)
    bytes += pass->rasters.capacity * sizeof(raster_command) +
             pass->places.capacity * (sizeof(place_command) + sizeof(style_layer));
  for (size_t i = 0; i < renderer->pinned_pictures.count; i++) {
    const skr_resident *resident = (const skr_resident *)renderer->pinned_pictures.items[i];
    bytes += resident->entry.bytes + resident->picture->nodes.capacity * sizeof(skr_scene_node);
  }
  return bytes;
}

// All that stays for the next frame, unless it takes over a third of the memory limit. The caller
// may need that room for its next document, and nothing frees it while that loads.
bool skr_drawing_end(skr_renderer *renderer, skr_status status) {
  const bool ran_short = skr_is_short_of_memory(renderer, status), began_warm = renderer->warm;
  skr_work_end(renderer->stages);
  skr_cache_sweep(renderer, NULL);
  skr_cache_trim(renderer, skr_cache_budget(renderer));
  renderer->warm =
      !ran_short && leftover_bytes(renderer) <= renderer->env->limits[SKR_LIMIT_MEMORY] / 3;
  if (!renderer->warm) {
    skr_cache_unpin(renderer, &renderer->pinned_pictures);
    skr_renderer_trim(renderer);
  }
  return ran_short && began_warm;
}

skr_status skr_attempt_begin(skr_renderer *renderer, skr_antialias antialias, size_t heap_bytes) {
  const uint64_t cap = SKR_MAX(renderer->env->limits[SKR_LIMIT_MEMORY] / 3, MIN_HEAP_CAP);
  renderer->heap.budget = SKR_MIN(SKR_MIN(heap_bytes, cap) / sizeof(uint32_t), INT32_MAX);
  renderer->antialias = antialias;
  renderer->filter_overdraw = 0;
  renderer->dash_count = renderer->node_count = renderer->depth = 0;
  skr_level_cache_sweep(&renderer->imports.levels);
  return skr_stages_begin(renderer->stages);
}
