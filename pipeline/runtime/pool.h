// The host's side of the block pool, whose format is in kernels/formats/pool.h.
#pragma once

#include "base/memory.h"
#include "kernels/formats/pool.h"
#include "platforms/device.h"

typedef struct skr_cohort {
  uint32_t blocks;
  bool in_use; // some block may still name it, so its number cannot be given out again
} skr_cohort;

// All zeros but `device` is an empty pool.
typedef struct skr_pool {
  skr_device *device;
  skr_buffer words, header, sent_references;
  uint32_t block_count, known_blocks;
  SKR_ARRAY(skr_cohort) cohorts;
  SKR_ARRAY(uint32_t) references; // on each cohort
  uint32_t first_unused;          // no cohort before this one is
  uint32_t live_blocks;           // of the cohorts that have holds
  // Whether the host knows what is left of the free list, and if so what.
  bool listed;
  bool references_sent; // the device knows which of the holds are 0
  uint32_t taken, free_count;
  bool unplaced; // the header counts no placed keys, since reclaiming has cleared them
} skr_pool;

void skr_pool_free(skr_pool *pool);

// Makes a cohort with one hold on it. Its blocks are free again once the last hold is dropped.
skr_status skr_pool_new_cohort(skr_pool *pool, uint32_t *cohort);
void skr_pool_retain(skr_pool *pool, uint32_t cohort);
void skr_pool_release(skr_pool *pool, uint32_t cohort);

// Leaves at least `blocks` on the free list, from entry `taken` on. Rasters of no cohort are lost.
skr_status skr_pool_make_room(skr_pool *pool, uint64_t blocks);

// Notes that a cohort has the next `blocks` of the free list.
void skr_pool_give(skr_pool *pool, uint32_t cohort, uint32_t blocks);

static inline uint64_t skr_pool_blocks_for(const skr_pool *pool, uint64_t words) {
  return (words >> pool->device->config.block_shift) + 1;
}
