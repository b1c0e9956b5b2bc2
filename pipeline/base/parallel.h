// The context's thread pool, which the native driver and the encoders share.
#pragma once

#include "base/env.h"

// `worker` is below skr_thread_count() and no two running jobs have the same, so it can pick
// scratch memory. A job must not use the environment, but may have one from skr_env_for_job().
typedef void (*skr_job)(void *user, uint32_t index, uint32_t worker);

// Runs `job` for each index below `count`, handing them out in order, and returns when all are
// done. The caller is worker 0, and one job starts no thread. If threads cannot be had, the
// caller does the work.
void skr_parallel(skr_env *env, uint32_t count, skr_job job, void *user);

// The context's `threads` option, or else what the affinity mask and the CPU quota allow.
uint32_t skr_thread_count(skr_env *env);

void skr_thread_pool_destroy(struct skr_thread_pool *pool);

// A list that threads go through together is cut into even chunks, of about `grain` items or more.
enum { SKR_MAX_CHUNKS = 64 };

static inline uint32_t skr_chunk_count(size_t count, size_t grain) {
  return (uint32_t)SKR_MIN(count / grain + 1, SKR_MAX_CHUNKS);
}

static inline size_t skr_chunk_start(size_t count, uint32_t chunks, uint32_t index) {
  return count * index / chunks;
}
