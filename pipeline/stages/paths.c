// Paths: lays out pages as they will lie in the pool, and has the kernel move them there.
//
// In:   paths on the host.
// Out:  a slot for each, all of one cohort.
// Work: parcels that stay in cache, each a chain of blocks.
// Overflow: none, since room is made first.
#include "base/parallel.h"
#include "kernels/formats/path.h"
#include "platforms/launch.h"
#include "stages/stages.h"

#include <string.h>

// A parcel has a quarter of a megabyte for each thread, which is still in the cache when the kernel
// copies it.
enum { THREAD_WORDS = 1 << 16, MAX_PARCEL_THREADS = 16, MIN_PATHS_PER_CHUNK = 1024 };

enum { LARGE_UPLOAD_WORDS = 1 << 19 }; // copying less takes under half a millisecond

// The paths of a large picture lie all over the heap, so each look at one misses the cache. Threads
// first list their sizes, and the layout is worked out from those.
typedef struct upload {
  skr_path *const *paths;
  const uint32_t *slots;
  size_t count;
  uint32_t *sizes; // in words; 0 for a path that no kernel may be given
  uint32_t block_shift;
  size_t parcel_words; // a parcel ends with the path that passes this

  // The parcel in hand.
  size_t first, taken, words;
  uint32_t *staged;
  uint32_t chunk_count;
} upload;

static void list_sizes(void *user, uint32_t chunk, uint32_t worker) {
  (void)worker;
  const upload *self = user;
  const size_t end = skr_chunk_start(self->count, self->chunk_count, chunk + 1);
  for (size_t i = skr_chunk_start(self->count, self->chunk_count, chunk); i < end; i++) {
    skr_prefetch_path(self->paths, i, end);
    const skr_path *path = self->paths[i];
    self->sizes[i] =
        path->beyond_float ? 0 : (uint32_t)SKR_MIN(path->page_bytes / sizeof(uint32_t), UINT32_MAX);
  }
}

// No page straddles two blocks, and those of one path follow each other with no gap.
static size_t offset_for(size_t words, size_t end, uint32_t block_shift) {
  if (words > PAGE_WORDS || words > block_room((uint32_t)end, block_shift))
    return (end + PAGE_WORDS - 1) / PAGE_WORDS * PAGE_WORDS;
  return end;
}

// Moves on to the parcel after the one in hand. Returns false if there is none.
static bool next_parcel(upload *self) {
  size_t i = self->first += self->taken, end = 0;
  for (; i < self->count && end < self->parcel_words; i++)
    end = offset_for(self->sizes[i], end, self->block_shift) + self->sizes[i];
  self->taken = i - self->first;
  self->words = end + 4; // so that even an empty path's offset lies in a block
  return self->taken > 0;
}

static void copy_pages(void *user, uint32_t chunk, uint32_t worker) {
  (void)worker;
  const upload *self = user;
  const path_upload *places = (const path_upload *)(self->staged + self->words);
  skr_path *const *paths = self->paths + self->first;
  const size_t end = skr_chunk_start(self->taken, self->chunk_count, chunk + 1);
  for (size_t i = skr_chunk_start(self->taken, self->chunk_count, chunk); i < end; i++) {
    skr_prefetch_path(paths, i, end);
    if (self->sizes[self->first + i])
      memcpy(self->staged + places[i].offset, paths[i]->pages, paths[i]->page_bytes);
  }
}

static skr_status send_parcel(skr_stages *stages, upload *self, uint32_t cohort) {
  enum { CHUNK_WORDS = THREAD_WORDS / 2 };
  skr_device *device = stages->device;
  skr_pool *pool = &stages->pool;
  const size_t words = self->words, count = self->taken;
  const uint32_t blocks = (uint32_t)skr_pool_blocks_for(pool, words - 1);
  const size_t all_words = words + count * sizeof(path_upload) / sizeof(uint32_t);
  SKR_TRY(skr_pool_make_room(pool, blocks));
  SKR_TRY(skr_array_reserve(device->env, &stages->staging, all_words));
  self->staged = stages->staging.items;
  path_upload *places = (path_upload *)(self->staged + words);
  for (size_t i = 0, end = 0; i < count; i++) {
    const size_t size = self->sizes[self->first + i],
                 offset = offset_for(size, end, self->block_shift);
    places[i] = (path_upload){.slot = self->slots[self->first + i], .offset = (uint32_t)offset};
    end = offset + size;
  }
  self->chunk_count = skr_chunk_count(words, CHUNK_WORDS);
  skr_parallel(device->env, self->chunk_count, copy_pages, self);
  SKR_TRY(skr_buffer_lend(device, &stages->commands, self->staged, all_words * sizeof(uint32_t)));
  const paths_params params = {.block_shift = self->block_shift,
                               .cohort = cohort,
                               .start = pool->taken,
                               .words = (uint32_t)words,
                               .path_count = (uint32_t)count};
  SKR_TRY(SKR_LAUNCH(device, paths_store, &params,
                     skr_items_for(device, words / 4, THREAD_WORDS / 4), .header = &pool->header,
                     .pool = &pool->words, .paths = &stages->paths.table,
                     .upload = &stages->commands));
  skr_pool_give(pool, cohort, blocks);
  return SKR_OK;
}

static skr_status send_parcels(skr_stages *stages, upload self, uint32_t cohort) {
  skr_device *device = stages->device;
  self.chunk_count = skr_chunk_count(self.count, MIN_PATHS_PER_CHUNK);
  skr_parallel(device->env, self.chunk_count, list_sizes, &self);
  uint64_t blocks = 0, words = 0;
  for (upload measured = self; next_parcel(&measured); words += measured.words)
    blocks += skr_pool_blocks_for(&stages->pool, measured.words - 1);
  // Growing the pool for the rasters would copy these pages. Where memory that is not touched costs
  // nothing, the first large upload leaves room for both.
  if (device->runs_on_host && !stages->pool.live_blocks && words >= LARGE_UPLOAD_WORDS)
    blocks += skr_guess_raster_blocks(stages, words / PAGE_WORDS + self.count / 2);
  SKR_TRY(skr_pool_make_room(&stages->pool, blocks));
  skr_pool_expect(&stages->pool, skr_pool_blocks_for(&stages->pool, words));
  SKR_TRY(skr_buffer_grow(device, &stages->paths.table,
                          stages->paths.slots.capacity * sizeof(uint32_t)));
  while (next_parcel(&self))
    SKR_TRY(send_parcel(stages, &self, cohort));
  return SKR_OK;
}

static skr_status send_in_cohort(skr_stages *stages, skr_path *const *paths, size_t count,
                                 const uint32_t *slots, uint32_t cohort) {
  skr_env *env = stages->device->env;
  const uint64_t threads = SKR_MIN(skr_thread_count(env), MAX_PARCEL_THREADS);
  const upload all = {.paths = paths,
                      .slots = slots,
                      .count = count,
                      .sizes = skr_alloc(env, count, sizeof(uint32_t)),
                      .block_shift = stages->device->config.block_shift,
                      .parcel_words =
                          skr_affordable_size(stages, threads * THREAD_WORDS * sizeof(uint32_t)) /
                              sizeof(uint32_t) +
                          1};
  const skr_status status = all.sizes ? send_parcels(stages, all, cohort) : skr_memory_failure(env);
  skr_free(all.sizes);
  return status;
}

skr_status skr_send_paths(skr_stages *stages, skr_path *const *paths, size_t count,
                          const uint32_t *slots) {
  if (!count)
    return SKR_OK;
  uint32_t cohort = NO_COHORT;
  SKR_TRY(skr_enter_stage(stages->context, SKR_STAGE_PATHS));
  SKR_TRY(skr_pool_new_cohort(&stages->pool, &cohort));
  const skr_status status = send_in_cohort(stages, paths, count, slots, cohort);
  for (size_t i = 0; i < count && status == SKR_OK; i++)
    skr_handles_join(&stages->paths, &stages->pool, slots[i], cohort);
  skr_pool_release(&stages->pool, cohort);
  return status;
}

skr_status skr_upload_paths(skr_stages *stages, skr_path *const *paths, size_t count,
                            uint32_t *slots) {
  skr_status status = SKR_OK;
  size_t taken = 0;
  if (count > stages->paths.slots.count) // so that the table does not grow in many steps
    SKR_TRY(skr_array_reserve(stages->device->env, &stages->paths.slots,
                              stages->paths.live + count - stages->paths.slots.count));
  while (taken < count &&
         (status = skr_handles_take(&stages->paths, stages->device->env, slots + taken)) == SKR_OK)
    taken++;
  if (status == SKR_OK)
    status = skr_send_paths(stages, paths, count, slots);
  while (status != SKR_OK && taken > 0)
    skr_handles_release(&stages->paths, &stages->pool, slots[--taken]);
  return status;
}
