// Images in the heap that passes have made: the results of filters, the tiles of patterns, and
// resampled images. Each is found again by all that its pixels depend on.
#pragma once

#include "base/affine.h"
#include "draw/cache.h"
#include "kernels/formats/image.h"

typedef struct skr_pass skr_pass;

typedef enum skr_image_kind {
  SKR_FILTER_RESULT,
  SKR_PATTERN_TILE,
  SKR_IMPORTED_IMAGE
} skr_image_kind;

// Every key begins with this. Keys are compared as bytes, so they have no padding.
typedef struct skr_image_key {
  uint64_t resident; // the serial number of the picture that it comes from
  uint32_t kind;     // skr_image_kind
  uint32_t index;    // of what it is, within that picture
} skr_image_key;

typedef struct skr_cached_image {
  skr_cache_entry entry;
  device_image image;
  skr_point corner;   // where a filter's result lies
  uint64_t pinned_by; // the serial number of the last pass that did
  size_t key_size;    // 0 if it is in no table
  skr_image_key key[];
} skr_cached_image;

extern const skr_cache_kind skr_cached_image_kind;

// `*found` is NULL if there is none. Otherwise it stays until the pass ends.
skr_status skr_find_image(skr_pass *pass, const skr_image_key *key, size_t key_size,
                          skr_cached_image **found);

// Takes over a block of the heap, also on failure. It stays at least until the pass ends; with no
// key, just so long.
skr_status skr_add_image(skr_pass *pass, const skr_image_key *key, size_t key_size,
                         device_image image, skr_cached_image **added);
