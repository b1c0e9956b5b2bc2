// Collects the levels that a pass lacks, decodes them together, and drops old ones.
#include "draw/level_cache.h"

#include <string.h>

// Holds a 16-megapixel photograph at its full size.
enum { FIRST_BUDGET = 64 << 20 };

// An entry outlasts its pixels, so that a request for an evicted level can be told from a new one.
typedef struct skr_cached_level {
  skr_level level; // retains its image
  bool requested;  // since the last fill
} cached_level;

static size_t bytes_of(const cached_level *entry) {
  return skr_level_bytes(entry->level.image, entry->level.reduction);
}

static void evict(skr_level_cache *cache, cached_level *entry) {
  if (entry->level.pixels.data)
    cache->held_bytes -= bytes_of(entry);
  skr_free(entry->level.pixels.data);
  entry->level.pixels.data = NULL;
}

static void free_entry(skr_level_cache *cache, cached_level *entry) {
  skr_image *image = (skr_image *)entry->level.image;
  evict(cache, entry);
  atomic_fetch_sub(&image->cache_references, 1);
  skr_image_release(image);
  skr_free(entry);
}

// Finds an entry and takes it out of the list, or returns NULL.
static cached_level *take_entry(skr_level_cache *cache, const skr_image *image,
                                skr_reduction reduction) {
  cached_level **entries = cache->entries.items;
  for (size_t i = cache->entries.count; i-- > 0;) {
    cached_level *entry = entries[i];
    if (entry->level.image == image && skr_same_reduction(entry->level.reduction, reduction)) {
      memmove(entries + i, entries + i + 1, (--cache->entries.count - i) * sizeof(cached_level *));
      return entry;
    }
  }
  return NULL;
}

skr_status skr_level_cache_request(skr_env *env, skr_level_cache *cache, const skr_image *image,
                                   skr_reduction reduction, const skr_pixels **pixels) {
  SKR_TRY(skr_array_reserve(env, &cache->entries, 1));
  SKR_TRY(skr_array_reserve(env, &cache->missing, 1));
  cached_level *entry = take_entry(cache, image, reduction);
  const bool known = entry;
  if (!known) {
    entry = skr_alloc(env, 1, sizeof *entry);
    if (!entry)
      return skr_memory_failure(env);
    skr_image *held = skr_image_retain(image);
    atomic_fetch_add(&held->cache_references, 1);
    *entry = (cached_level){.level = {.image = held, .reduction = reduction}};
  }
  cache->entries.items[cache->entries.count++] = entry;
  if (!entry->level.pixels.data && !entry->requested) {
    cache->missing.items[cache->missing.count++] = &entry->level;
    cache->missing_bytes += bytes_of(entry);
    cache->earned_bytes += known ? bytes_of(entry) : 0;
  }
  entry->requested = true;
  *pixels = &entry->level.pixels;
  return SKR_OK;
}

skr_status skr_level_cache_fill(skr_context *context, skr_level_cache *cache) {
  // The requested entries are the last in the list.
  cached_level **entries = cache->entries.items;
  size_t idle = cache->entries.count;
  while (idle && entries[idle - 1]->requested)
    entries[--idle]->requested = false;
  if (!cache->missing.count)
    return SKR_OK;
  const uint64_t budget = SKR_MIN(FIRST_BUDGET + cache->earned_bytes,
                                  skr_env_of(context)->limits[SKR_LIMIT_MEMORY] / 2);
  cache->held_bytes += cache->missing_bytes;
  for (size_t i = 0; i < idle && cache->held_bytes > budget; i++)
    evict(cache, entries[i]);
  const size_t count = cache->missing.count;
  cache->missing.count = cache->missing_bytes = 0;
  return skr_make_levels(context, cache->missing.items, count);
}

void skr_level_cache_sweep(skr_level_cache *cache) {
  size_t kept = 0;
  for (size_t i = 0; i < cache->entries.count; i++) {
    cached_level *entry = cache->entries.items[i];
    const skr_image *image = entry->level.image;
    if (atomic_load(&image->references) > atomic_load(&image->cache_references))
      cache->entries.items[kept++] = entry;
    else
      free_entry(cache, entry);
  }
  cache->entries.count = kept;
  cache->earned_bytes = SKR_MIN(cache->earned_bytes, cache->held_bytes);
}

void skr_level_cache_free(skr_level_cache *cache) {
  for (size_t i = 0; i < cache->entries.count; i++)
    free_entry(cache, cache->entries.items[i]);
  skr_free(cache->entries.items);
  skr_free(cache->missing.items);
  *cache = (skr_level_cache){0};
}
