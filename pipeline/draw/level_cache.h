// The levels of images that a context has made for drawing, kept from pass to pass and from frame
// to frame.
//
// Levels are first requested and then made together, so that they are decoded in parallel. The
// least recently used make room for them. The budget starts small, which suits a command that shows
// each image once, and grows by each evicted level that is requested again. So a drawing that keeps
// coming back to more than fits decodes it twice, and not each time.
#pragma once

#include "base/memory.h"
#include "codec/levels.h"

// All zeros is an empty cache.
typedef struct skr_level_cache {
  SKR_ARRAY(struct skr_cached_level *) entries; // the least recently requested first
  SKR_ARRAY(skr_level *) missing;               // requested, and not made yet
  size_t missing_bytes, held_bytes;
  size_t earned_bytes; // what the budget has grown by
} skr_level_cache;

// `*pixels` is filled by the next skr_level_cache_fill(), and lasts until the one after that.
skr_status skr_level_cache_request(skr_env *env, skr_level_cache *cache, const skr_image *image,
                                   skr_reduction reduction, const skr_pixels **pixels);

// After a failure the cache must be freed.
skr_status skr_level_cache_fill(skr_context *context, skr_level_cache *cache);

// Drops the levels of images that only caches still hold. No request may be open.
void skr_level_cache_sweep(skr_level_cache *cache);

// Leaves it empty.
void skr_level_cache_free(skr_level_cache *cache);
