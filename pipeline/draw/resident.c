// Uploads the paths of pictures, and counts how many pictures hold each.
#include "draw/renderer.h"

// The table of paths leads from a path to its slot plus one. A path's key is its pointer to its
// pages, since that lies in the path and so lasts as long.
static uint32_t listed_slot_number(const skr_renderer *renderer, const skr_path *path) {
  return skr_table_get_number(&renderer->paths, SKR_KEY_OF(path->pages));
}

static void release_path(skr_renderer *renderer, const skr_path *path, uint32_t slot) {
  skr_stages *stages = renderer->stages;
  skr_handles_release(&stages->paths, &stages->pool, slot);
  if (!stages->paths.slots.items[slot].references && listed_slot_number(renderer, path) == slot + 1)
    skr_table_remove(&renderer->paths, SKR_KEY_OF(path->pages));
}

static void drop_resident(skr_renderer *renderer, skr_cache_entry *entry) {
  skr_resident *resident = (skr_resident *)entry;
  skr_picture *picture = resident->picture;
  for (size_t i = picture->paths.count; i-- > 0;)
    if (resident->paths[i].page_count)
      release_path(renderer, picture->paths.items[i], resident->paths[i].slot);
  if (skr_is_resident(renderer, resident->serial))
    skr_table_remove(&renderer->residents, SKR_KEY_OF(resident->serial));
  if (skr_table_get(&renderer->pictures, SKR_KEY_OF(picture->self)) == resident)
    skr_table_remove(&renderer->pictures, SKR_KEY_OF(picture->self));
  atomic_fetch_sub(&picture->cache_references, 1);
  skr_picture_release(picture);
  skr_free(resident);
}

static bool only_caches_hold(const skr_renderer *renderer, const skr_cache_entry *entry) {
  (void)renderer;
  const skr_picture *picture = ((const skr_resident *)entry)->picture;
  return atomic_load(&picture->references) <= atomic_load(&picture->cache_references);
}

static const skr_cache_kind resident_kind = {.is_stale = only_caches_hold, .drop = drop_resident};

bool skr_is_resident(const skr_renderer *renderer, uint64_t serial) {
  return skr_table_get(&renderer->residents, SKR_KEY_OF(serial)) != NULL;
}

// Uploads the paths that are not in the pool yet, in one go. `missing` and `slots` have room for
// all. Until a path has a slot, its page count is 0.
static skr_status upload_paths(skr_renderer *renderer, skr_resident *resident, skr_path **missing,
                               uint32_t *slots) {
  const skr_picture *picture = resident->picture;
  size_t count = 0;
  for (size_t i = 0; i < picture->paths.count; i++) {
    skr_path *path = picture->paths.items[i];
    const uint32_t number = listed_slot_number(renderer, path);
    if (!number) {
      missing[count++] = path;
      continue;
    }
    renderer->stages->paths.slots.items[number - 1].references++;
    resident->paths[i] = (skr_resident_path){.slot = number - 1, .page_count = path->page_count};
  }
  SKR_TRY(skr_upload_paths(renderer->stages, missing, count, slots));
  for (size_t i = 0, next = 0; i < picture->paths.count; i++) {
    skr_prefetch_path(picture->paths.items, i, picture->paths.count);
    const skr_path *path = picture->paths.items[i];
    resident->entry.bytes += path->page_bytes;
    if (next < count && path == missing[next])
      resident->paths[i] =
          (skr_resident_path){.slot = slots[next++], .page_count = path->page_count};
  }
  // A path that only this picture holds cannot turn up in another.
  for (size_t i = 0; i < count && skr_cache_budget(renderer); i++)
    if (atomic_load(&missing[i]->references) > 1)
      SKR_TRY(skr_table_add_number(renderer->env, &renderer->paths, SKR_KEY_OF(missing[i]->pages),
                                   slots[i] + 1));
  return SKR_OK;
}

static skr_status load(skr_renderer *renderer, skr_resident *resident) {
  const size_t count = resident->picture->paths.count;
  skr_path **missing = skr_alloc(renderer->env, count, sizeof(skr_path *) + sizeof(uint32_t));
  const skr_status status =
      missing ? upload_paths(renderer, resident, missing, (uint32_t *)(missing + count))
              : skr_memory_failure(renderer->env);
  skr_free(missing);
  SKR_TRY(status);
  SKR_TRY(
      skr_table_add(renderer->env, &renderer->residents, SKR_KEY_OF(resident->serial), resident));
  return skr_table_add(renderer->env, &renderer->pictures, SKR_KEY_OF(resident->picture->self),
                       resident);
}

// The resident and its arrays are one block. It is transient until it is whole, so that a failure
// leaves nothing behind once the drawing's pins go.
static skr_status add_resident(skr_renderer *renderer, const skr_picture *picture,
                               skr_resident **added) {
  const size_t memo_count = picture->outlines.count + picture->shaders.count;
  const size_t bytes = sizeof **added + memo_count * sizeof(skr_pass_memo) +
                       picture->pictures.count * sizeof(skr_resident *) +
                       picture->paths.count * sizeof(skr_resident_path);
  skr_resident *resident = *added = skr_alloc_zeroed(renderer->env, bytes, 1);
  if (!resident)
    return skr_memory_failure(renderer->env);
  resident->entry = (skr_cache_entry){.kind = &resident_kind, .bytes = bytes, .transient = true};
  resident->picture = skr_picture_retain(picture);
  atomic_fetch_add(&resident->picture->cache_references, 1);
  resident->serial = ++renderer->last_serial;
  resident->outlines = (skr_pass_memo *)(resident + 1);
  resident->gradients = resident->outlines + picture->outlines.count;
  resident->pictures = (skr_resident **)(resident->outlines + memo_count);
  resident->paths = (skr_resident_path *)(resident->pictures + picture->pictures.count);
  skr_cache_pin(renderer, &renderer->pinned_pictures, &resident->entry);
  SKR_TRY(load(renderer, resident));
  resident->entry.transient = false;
  return SKR_OK;
}

skr_status skr_make_resident(skr_renderer *renderer, const skr_picture *picture,
                             skr_resident **resident) {
  *resident = skr_table_get(&renderer->pictures, SKR_KEY_OF(picture->self));
  if (*resident && (*resident)->entry.pin_count)
    return SKR_OK;
  SKR_TRY(skr_array_reserve(renderer->env, &renderer->pinned_pictures, 1));
  if (*resident)
    skr_cache_pin(renderer, &renderer->pinned_pictures, &(*resident)->entry);
  else
    SKR_TRY(add_resident(renderer, picture, resident));
  for (size_t i = 0; i < picture->pictures.count; i++)
    SKR_TRY(skr_make_resident(renderer, picture->pictures.items[i], &(*resident)->pictures[i]));
  return SKR_OK;
}
