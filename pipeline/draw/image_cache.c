// Finds and adds images in the heap by their keys.
#include "draw/pass.h"

#include <string.h>

// Within a drawing so much is kept whatever the budget is, since the next pass often needs the same
// pattern or image.
enum { MIN_BUDGET_WITHIN_DRAWING = 64 << 20 };

static void drop_image(skr_renderer *renderer, skr_cache_entry *entry) {
  skr_cached_image *cached = (skr_cached_image *)entry;
  if (cached->key_size)
    skr_table_remove(&renderer->images, cached->key, cached->key_size);
  skr_heap_give_back(&renderer->heap, cached->image.offset, skr_image_words(cached->image));
  skr_free(cached);
}

static bool picture_is_gone(const skr_renderer *renderer, const skr_cache_entry *entry) {
  return !skr_is_resident(renderer, ((const skr_cached_image *)entry)->key->resident);
}

const skr_cache_kind skr_cached_image_kind = {.is_stale = picture_is_gone, .drop = drop_image};

static skr_status pin(skr_pass *pass, skr_cached_image *cached) {
  if (cached->pinned_by == pass->serial)
    return SKR_OK;
  SKR_TRY(skr_array_reserve(pass->renderer->env, &pass->pins, 1));
  skr_cache_pin(pass->renderer, &pass->pins, &cached->entry);
  cached->pinned_by = pass->serial;
  return SKR_OK;
}

skr_status skr_find_image(skr_pass *pass, const skr_image_key *key, size_t key_size,
                          skr_cached_image **found) {
  skr_renderer *renderer = pass->renderer;
  *found = skr_table_get(&renderer->images, key, key_size);
  if (*found)
    return pin(pass, *found);
  // The caller is about to make it.
  skr_cache_trim(renderer,
                 SKR_MAX(skr_cache_budget(renderer),
                         skr_affordable_size(renderer->stages, MIN_BUDGET_WITHIN_DRAWING)));
  return SKR_OK;
}

skr_status skr_add_image(skr_pass *pass, const skr_image_key *key, size_t key_size,
                         device_image image, skr_cached_image **added) {
  skr_renderer *renderer = pass->renderer;
  skr_cached_image *cached = *added = skr_alloc(renderer->env, sizeof *cached + key_size, 1);
  if (cached)
    *cached = (skr_cached_image){
        .entry = {.kind = &skr_cached_image_kind,
                  .bytes = sizeof *cached + key_size + skr_image_words(image) * sizeof(uint32_t),
                  .transient = true},
        .image = image};
  if (!cached || pin(pass, cached) != SKR_OK) {
    skr_free(cached);
    skr_heap_give_back(&renderer->heap, image.offset, skr_image_words(image));
    return skr_memory_failure(renderer->env);
  }
  if (!key)
    return SKR_OK;
  SKR_TRY(skr_table_add(renderer->env, &renderer->images, memcpy(cached->key, key, key_size),
                        key_size, cached));
  cached->key_size = key_size;
  cached->entry.transient = false;
  return SKR_OK;
}
