// The cache: all work that a renderer keeps, in one list by last use and under one budget.
//
// There are three kinds of entry, each found through a table of its own: the paths of a picture
// (resident.h), a batch of rasters (raster_cache.h) and an image in the heap (image_cache.h). An
// entry that a drawing is using is pinned: it is off the list, and so can be neither dropped nor
// counted.
#pragma once

#include "base/memory.h"

typedef struct skr_renderer skr_renderer;
typedef struct skr_cache_entry skr_cache_entry;

typedef struct skr_cache_kind {
  // Whether nothing can use it again, because the pictures that it was made of are gone.
  bool (*is_stale)(const skr_renderer *renderer, const skr_cache_entry *entry);
  // Takes it out of its table, and frees it.
  void (*drop)(skr_renderer *renderer, skr_cache_entry *entry);
} skr_cache_kind;

// Each kind's struct begins with this. A new entry needs only its kind and its bytes, and joins the
// cache by being pinned.
struct skr_cache_entry {
  const skr_cache_kind *kind;
  uint64_t bytes;
  bool transient; // it is dropped as soon as it is not pinned
  bool listed;
  uint32_t pin_count;
  skr_cache_entry *older, *newer;
};

// All zeros is an empty cache.
typedef struct skr_cache {
  skr_cache_entry *oldest, *newest;
  uint64_t bytes;
} skr_cache;

typedef SKR_ARRAY(skr_cache_entry *) skr_pins;

// The bytes that may be kept between drawings.
uint64_t skr_cache_budget(const skr_renderer *renderer);

// `pins` must have room for one more. Pinning cannot fail, so a new entry always has an owner.
void skr_cache_pin(skr_renderer *renderer, skr_pins *pins, skr_cache_entry *entry);

// Leaves `pins` empty. Its entries become the most recently used.
void skr_cache_unpin(skr_renderer *renderer, skr_pins *pins);

// Drops the least recently used entries, until the rest have at most `bytes`.
void skr_cache_trim(skr_renderer *renderer, uint64_t bytes);

// Drops the entries that are stale, and those of the kind `also`, which may be NULL.
void skr_cache_sweep(skr_renderer *renderer, const skr_cache_kind *also);
