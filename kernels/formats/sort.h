// What HotSort's generator, its kernels and their hosts agree on. It also compiles as C++.
//
//   team    lanes that can shuffle, or those of a vector
//   row     one key in each lane of a team
//   slab    the rows that a team holds in its registers
//   block   the slabs of a work-group
//   chunk   the keys that a group takes in one launch: one block, or several that it merges
//   span    keys that are being merged into one sorted run
#pragma once

#include "kernels/formats/types.h"

// Every kernel takes (params, keys, segments).
typedef enum sort_kernel {
  SORT_SEGMENTS,    // sorts each of `count` segments
  SORT_BLOCK_SORT,  // sorts each chunk
  SORT_FLIP_MERGE,  // the first `scale` steps of merging the two sorted halves of each span
  SORT_HALF_MERGE,  // `scale` more steps, on bitonic spans
  SORT_BLOCK_CLEAN, // the last steps, which sort each bitonic chunk
  SORT_KERNELS,
} sort_kernel;

// What follows "hotsort32_" or "hotsort64_" in their names.
#define SORT_KERNEL_NAMES                                                                          \
  { "segments", "block_sort", "flip_merge", "half_merge", "block_clean" }

// Indices have 32 bits, and must survive being rounded up to a power of two.
#define SORT_MAX_KEYS 0x7fffffffU

typedef struct sort_params {
  uint32_t first, count; // the keys to work on
  uint32_t tasks;        // groups or workers take these in turn, however many of them there are
  uint32_t chunk;        // keys in a task; for SORT_SEGMENTS, segments
  uint32_t span, scale;
} sort_params;

typedef struct sort_geometry {
  uint32_t key_bits;
  uint32_t lanes, keys_per_lane;
  uint32_t threads;                // work-items in a group; 1 where the lanes are a vector's
  uint32_t flip_scale, half_scale; // the most steps of a merge that one pass over memory makes
  uint32_t chunk_bytes;            // a group merges its blocks by itself up to this size
} sort_geometry;

INLINE uint32_t sort_slabs(const sort_geometry *geometry) {
  return geometry->threads == 1 ? 1 : geometry->threads / geometry->lanes;
}

// The most keys that a group holds at once.
INLINE uint32_t sort_group_keys(const sort_geometry *geometry) {
  return sort_slabs(geometry) * geometry->lanes * geometry->keys_per_lane;
}

// Blocks that are merged with others use a power of two of the group's slabs.
INLINE uint32_t sort_block_keys(const sort_geometry *geometry) {
  uint32_t keys = 1;
  while (2 * keys <= sort_group_keys(geometry))
    keys *= 2;
  return keys;
}
