// The host's side of the block pool, whose format is in kernels/formats/pool.h.
//
// The host never reads the free list. It counts the references to each cohort and the blocks that
// each has, which tells it how many blocks are free. When it needs more than it knows to be on the
// list, it launches the reclaim kernel, which lists all blocks of cohorts that have no reference.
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
  skr_buffer words, header;
  uint32_t block_count;
  uint32_t known_blocks; // those that the last reclaim saw; any others are new

  SKR_ARRAY(skr_cohort) cohorts;
  uint32_t first_unused; // all cohorts before this one are in use
  uint32_t live_blocks;  // of the cohorts that have references

  // The count for each cohort, and the device's copy, from which the reclaim kernel reads.
  SKR_ARRAY(uint32_t) references;
  skr_buffer sent_references;
  bool references_sent; // the copy has its zeros in the same places

  // The host's copy of two numbers in the header. It is stale once a kernel has taken blocks that
  // the host did not count, or a cohort has been freed.
  uint32_t taken, free_count;
  bool free_list_known;
  // Since the last reclaim, no cohort has taken or freed a block. The whole list then serves again.
  bool free_list_reusable;

  bool placed_keys_cleared; // the header's count of them is still 0, as reclaiming leaves it
  uint32_t expected_blocks; // the first so many have their memory already
} skr_pool;

void skr_pool_free(skr_pool *pool);

// Makes a cohort with one reference. Its blocks are free again once the last is released.
skr_status skr_pool_new_cohort(skr_pool *pool, uint32_t *cohort);
void skr_pool_retain(skr_pool *pool, uint32_t cohort);
void skr_pool_release(skr_pool *pool, uint32_t cohort);

// Leaves at least `blocks` on the free list, from entry `taken` on. Rasters of no cohort are lost.
skr_status skr_pool_make_room(skr_pool *pool, uint64_t blocks);

// Records that a cohort has the next `blocks` of the free list.
void skr_pool_give(skr_pool *pool, uint32_t cohort, uint32_t blocks);

static inline uint64_t skr_pool_blocks_for(const skr_pool *pool, uint64_t words) {
  return (words >> pool->device->config.block_shift) + 1;
}

// Says that kernels will soon fill at least about so many free blocks, for which there is room.
void skr_pool_expect(skr_pool *pool, uint64_t blocks);
