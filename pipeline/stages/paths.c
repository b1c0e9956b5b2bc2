// Paths: lays out pages as they will lie in the pool, and has the kernel move them there.
//
// In:   paths on the host.
// Out:  a slot for each, all of one cohort.
// Work: parcels that stay in cache, each a chain of blocks.
// Overflow: none, since room is made first.
#include "kernels/formats/path.h"
#include "platforms/launch.h"
#include "stages/stages.h"

#include <string.h>

// Half a megabyte, which is still in the cache when the kernel copies it.
enum { PARCEL_WORDS = 1 << 17 };

// No page straddles two blocks, and those of one path follow each other with no gap.
static size_t offset_for(const skr_path *path, size_t end, uint32_t block_shift) {
  const size_t words = path->page_bytes / sizeof(uint32_t);
  if (path->page_count > 1 || words > block_room((uint32_t)end, block_shift))
    return (end + PAGE_WORDS - 1) / PAGE_WORDS * PAGE_WORDS;
  return end;
}

static size_t end_after(const skr_path *path, size_t end, uint32_t block_shift) {
  return path->beyond_float
             ? end
             : offset_for(path, end, block_shift) + path->page_bytes / sizeof(uint32_t);
}

// Returns how many of the paths make the next parcel.
static size_t measure_parcel(const skr_stages *stages, skr_path *const *paths, size_t count,
                             size_t *words) {
  size_t taken = 0;
  for (*words = 0; taken < count && *words < PARCEL_WORDS; taken++) {
    skr_prefetch_path(paths, taken, count);
    *words = end_after(paths[taken], *words, stages->device->config.block_shift);
  }
  return taken;
}

static skr_status send_parcel(skr_stages *stages, skr_path *const *paths, const uint32_t *slots,
                              size_t count, size_t words, uint32_t cohort) {
  skr_device *device = stages->device;
  skr_pool *pool = &stages->pool;
  const uint32_t shift = device->config.block_shift;
  words += 4; // so that even an empty path's offset lies in a block
  const uint32_t blocks = (uint32_t)skr_pool_blocks_for(pool, words - 1);
  const size_t all_words = words + count * sizeof(path_upload) / sizeof(uint32_t);
  SKR_TRY(skr_pool_make_room(pool, skr_pool_blocks_for(pool, words - 1)));
  SKR_TRY(skr_array_reserve(device->env, &stages->staging, all_words));
  path_upload *uploads = (path_upload *)(stages->staging.items + words);
  for (size_t i = 0, end = 0; i < count; i++) {
    const size_t offset = paths[i]->beyond_float ? 0 : offset_for(paths[i], end, shift);
    if (!paths[i]->beyond_float && paths[i]->page_bytes)
      memcpy(stages->staging.items + offset, paths[i]->pages, paths[i]->page_bytes);
    uploads[i] = (path_upload){slots[i], (uint32_t)offset};
    end = end_after(paths[i], end, shift);
  }
  SKR_TRY(skr_buffer_lend(device, &stages->commands, stages->staging.items,
                          all_words * sizeof(uint32_t)));
  const paths_params params = {shift, cohort, pool->taken, (uint32_t)words, (uint32_t)count};
  SKR_TRY(SKR_LAUNCH(device, paths_store, &params, skr_items_for(device, words / 4, PARCEL_WORDS),
                     .header = &pool->header, .pool = &pool->words, .paths = &stages->paths.table,
                     .upload = &stages->commands));
  skr_pool_give(pool, cohort, blocks);
  return SKR_OK;
}

static skr_status send_parcels(skr_stages *stages, skr_path *const *paths, size_t count,
                               const uint32_t *slots, uint32_t cohort) {
  uint64_t blocks = 0;
  size_t words = 0, words_in_all = 0;
  for (size_t done = 0; done < count; words_in_all += words) {
    done += measure_parcel(stages, paths + done, count - done, &words);
    blocks += skr_pool_blocks_for(&stages->pool, words + 3);
  }
  // Growing the pool for the rasters would copy these pages. Where memory that is not touched costs
  // nothing, the first large upload leaves room for both.
  if (stages->device->runs_on_host && !stages->pool.live_blocks && words_in_all > PARCEL_WORDS)
    blocks += skr_guess_raster_blocks(stages, words_in_all / PAGE_WORDS + count / 2);
  SKR_TRY(skr_pool_make_room(&stages->pool, blocks));
  SKR_TRY(skr_buffer_grow(stages->device, &stages->paths.table,
                          stages->paths.slots.capacity * sizeof(uint32_t)));
  for (size_t done = 0, taken = 0; done < count; done += taken) {
    taken = measure_parcel(stages, paths + done, count - done, &words);
    SKR_TRY(send_parcel(stages, paths + done, slots + done, taken, words, cohort));
  }
  return SKR_OK;
}

skr_status skr_send_paths(skr_stages *stages, skr_path *const *paths, size_t count,
                          const uint32_t *slots) {
  if (!count)
    return SKR_OK;
  uint32_t cohort = NO_COHORT;
  SKR_TRY(skr_enter_stage(stages->context, SKR_STAGE_PATHS));
  SKR_TRY(skr_pool_new_cohort(&stages->pool, &cohort));
  const skr_status status = send_parcels(stages, paths, count, slots, cohort);
  for (size_t i = 0; i < count && status == SKR_OK; i++)
    skr_handles_join(&stages->paths, &stages->pool, slots[i], cohort);
  skr_pool_release(&stages->pool, cohort);
  return status;
}

skr_status skr_upload_paths(skr_stages *stages, skr_path *const *paths, size_t count,
                            uint32_t *slots) {
  skr_status status = SKR_OK;
  size_t taken = 0;
  while (taken < count &&
         (status = skr_handles_take(&stages->paths, stages->device->env, slots + taken)) == SKR_OK)
    taken++;
  if (status == SKR_OK)
    status = skr_send_paths(stages, paths, count, slots);
  while (status != SKR_OK && taken > 0)
    skr_handles_release(&stages->paths, &stages->pool, slots[--taken]);
  return status;
}
