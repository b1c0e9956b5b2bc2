// Counts the references to each cohort of blocks. When room runs short, a kernel puts the blocks of
// the cohorts that have none back on the free list, and the pool grows if that is not enough.
#include "runtime/pool.h"

#include "platforms/launch.h"

// Addresses have 32 bits, and the kernels' sums of sizes need some to spare.
#define MAX_WORDS (1ULL << 30)

void skr_pool_free(skr_pool *pool) {
  skr_buffer_free(pool->device, &pool->words);
  skr_buffer_free(pool->device, &pool->header);
  skr_buffer_free(pool->device, &pool->sent_references);
  skr_free(pool->cohorts.items);
  skr_free(pool->references.items);
}

static skr_status add_cohort(skr_pool *pool) {
  skr_env *env = pool->device->env;
  pool->references_sent = false;
  SKR_TRY(skr_array_reserve(env, &pool->references, 1));
  SKR_TRY(skr_array_push(env, &pool->cohorts, (skr_cohort){.in_use = false}));
  pool->references.items[pool->references.count++] = 0;
  return SKR_OK;
}

skr_status skr_pool_new_cohort(skr_pool *pool, uint32_t *cohort) {
  uint32_t found = SKR_MAX(pool->first_unused, NO_COHORT + 1);
  while (found < pool->cohorts.count && pool->cohorts.items[found].in_use)
    found++;
  while (found >= pool->cohorts.count)
    SKR_TRY(add_cohort(pool));
  pool->cohorts.items[found] = (skr_cohort){.in_use = true};
  pool->references.items[found] = 1;
  pool->references_sent = false;
  pool->first_unused = found + 1;
  *cohort = found;
  return SKR_OK;
}

void skr_pool_retain(skr_pool *pool, uint32_t cohort) {
  pool->references.items[cohort]++;
}

void skr_pool_release(skr_pool *pool, uint32_t cohort) {
  if (--pool->references.items[cohort] > 0)
    return;
  pool->live_blocks -= pool->cohorts.items[cohort].blocks;
  pool->free_list_known = pool->free_list_reusable = pool->references_sent = false;
}

void skr_pool_give(skr_pool *pool, uint32_t cohort, uint32_t blocks) {
  pool->cohorts.items[cohort].blocks += blocks;
  pool->live_blocks += blocks;
  pool->taken += blocks;
  pool->free_list_reusable = false;
}

// By at least a quarter, since growing may copy the whole pool.
static skr_status grow(skr_pool *pool, uint64_t blocks) {
  skr_device *device = pool->device;
  const uint32_t shift = device->config.block_shift;
  const uint64_t most = MAX_WORDS >> shift;
  if (blocks > most)
    return skr_fail(device->env, SKR_ERROR_MEMORY, "the shapes need a block pool of over 4 GiB");
  blocks = SKR_MIN(SKR_MAX(blocks, pool->block_count + pool->block_count / 4), most);
  SKR_TRY(
      skr_buffer_grow(device, &pool->header, sizeof(pool_header) + blocks * sizeof(block_entry)));
  SKR_TRY(skr_buffer_grow(device, &pool->words,
                          ((blocks << shift) + POOL_SLACK_WORDS) * sizeof(uint32_t)));
  pool->block_count = (uint32_t)blocks;
  return SKR_OK;
}

// Makes the free list anew. Afterwards no block names a cohort without references, so the numbers
// of those can be used again.
static skr_status reclaim(skr_pool *pool) {
  skr_device *device = pool->device;
  if (!pool->cohorts.count)
    SKR_TRY(add_cohort(pool));
  if (!pool->references_sent)
    SKR_TRY(skr_buffer_lend(device, &pool->sent_references, pool->references.items,
                            pool->references.count * sizeof(uint32_t)));
  pool->references_sent = true;
  SKR_TRY(skr_buffer_clear(device, &pool->header, 0, offsetof(pool_header, status)));
  const reclaim_params params = {.block_count = pool->block_count,
                                 .known_blocks = pool->known_blocks};
  SKR_TRY(SKR_LAUNCH(device, pool_reclaim, &params,
                     skr_device_cpu_shaped(device) ? 1 : pool->block_count, .header = &pool->header,
                     .references = &pool->sent_references));
  for (size_t i = 0; i < pool->cohorts.count; i++)
    pool->cohorts.items[i].in_use = pool->references.items[i] > 0;
  pool->first_unused = pool->taken = 0;
  pool->known_blocks = pool->block_count;
  pool->free_count = pool->block_count - pool->live_blocks;
  pool->free_list_known = pool->free_list_reusable = pool->placed_keys_cleared = true;
  return SKR_OK;
}

// Reclaiming goes through all blocks, which would cost more than a small pass, such as a pattern's.
static skr_status rewind_free_list(skr_pool *pool) {
  SKR_TRY(skr_buffer_clear(pool->device, &pool->header, 0, offsetof(pool_header, free_count)));
  pool->free_list_known = pool->placed_keys_cleared = true;
  return SKR_OK;
}

skr_status skr_pool_make_room(skr_pool *pool, uint64_t blocks) {
  const bool fits = blocks <= pool->free_count - pool->taken;
  if (pool->free_list_known && fits)
    return SKR_OK;
  if (pool->free_list_reusable && fits)
    return rewind_free_list(pool);
  pool->free_list_known = pool->free_list_reusable = false;
  if (blocks > pool->block_count - pool->live_blocks)
    SKR_TRY(grow(pool, pool->live_blocks + blocks));
  return reclaim(pool);
}

void skr_pool_expect(skr_pool *pool, uint64_t blocks) {
  const size_t block_bytes = sizeof(uint32_t) << pool->device->config.block_shift;
  const uint32_t end = (uint32_t)SKR_MIN(pool->live_blocks + blocks, pool->block_count);
  if (end <= pool->expected_blocks)
    return;
  skr_buffer_prefault(pool->device, &pool->words, pool->expected_blocks * block_bytes,
                      (end - pool->expected_blocks) * block_bytes);
  pool->expected_blocks = end;
}
