// The cache's list, from the least to the most recently used entry.
#include "draw/renderer.h"

uint64_t skr_cache_budget(const skr_renderer *renderer) {
  return SKR_MIN(renderer->context->cache_budget, renderer->env->limits[SKR_LIMIT_MEMORY] / 16);
}

static void unlist(skr_cache *cache, skr_cache_entry *entry) {
  *(entry->older ? &entry->older->newer : &cache->oldest) = entry->newer;
  *(entry->newer ? &entry->newer->older : &cache->newest) = entry->older;
  cache->bytes -= entry->bytes;
  entry->listed = false;
}

static void list_as_newest(skr_cache *cache, skr_cache_entry *entry) {
  entry->older = cache->newest;
  entry->newer = NULL;
  *(cache->newest ? &cache->newest->newer : &cache->oldest) = entry;
  cache->newest = entry;
  cache->bytes += entry->bytes;
  entry->listed = true;
}

static void drop(skr_renderer *renderer, skr_cache_entry *entry) {
  unlist(&renderer->cache, entry);
  entry->kind->drop(renderer, entry);
}

void skr_cache_pin(skr_renderer *renderer, skr_pins *pins, skr_cache_entry *entry) {
  if (entry->listed)
    unlist(&renderer->cache, entry);
  entry->pin_count++;
  pins->items[pins->count++] = entry;
}

void skr_cache_unpin(skr_renderer *renderer, skr_pins *pins) {
  while (pins->count) {
    skr_cache_entry *entry = pins->items[--pins->count];
    if (--entry->pin_count)
      continue;
    if (entry->transient)
      entry->kind->drop(renderer, entry);
    else
      list_as_newest(&renderer->cache, entry);
  }
}

void skr_cache_trim(skr_renderer *renderer, uint64_t bytes) {
  while (renderer->cache.oldest && (renderer->cache.bytes > bytes || !bytes))
    drop(renderer, renderer->cache.oldest);
}

// Dropping one entry can make others stale, so this goes round until nothing is dropped.
void skr_cache_sweep(skr_renderer *renderer, const skr_cache_kind *also) {
  for (bool dropped = true; dropped;) {
    dropped = false;
    for (skr_cache_entry *entry = renderer->cache.oldest, *next = NULL; entry; entry = next) {
      next = entry->newer;
      if (entry->kind == also || entry->kind->is_stale(renderer, entry)) {
        drop(renderer, entry);
        dropped = true;
      }
    }
  }
}
