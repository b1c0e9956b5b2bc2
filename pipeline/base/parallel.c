// A pool of threads that takes one batch of jobs at a time, with no lock while it is busy.
//
// The caller opens a batch by making `round` odd, and closes it by making it even. A worker raises
// `inside` before it reads `round`, and lowers it when it has found no more jobs. So once the
// caller has closed the round and seen `inside` at zero, no worker can still be using the batch.
// Nobody waits for a worker that is slow to wake: the others, and the caller, take its jobs.
#include "base/parallel.h"

#include "os/cpu.h"
#include "os/thread.h"

#include <stdlib.h>

// The stack has room for the kernels' largest frames, and for the encoders'.
enum { MAX_THREADS = 256, STACK_BYTES = 1 << 20 };

// Launches follow each other within microseconds, and waking a thread takes tens of them. So a
// thread that waits first spins for this long, and yields its core this often.
static const double SPIN_MS = 0.5, YIELD_MS = 0.02;

typedef struct skr_thread_pool {
  skr_monitor *monitor; // for threads that have stopped spinning
  skr_thread *threads[MAX_THREADS];
  uint32_t started;
  unsigned generation;  // of the process that has the threads
  atomic_uint numbered; // workers that have taken their number
  atomic_uint sleepers;
  atomic_bool stopping;
  atomic_uint round, inside;
  // The batch.
  atomic_uint next_index;
  uint32_t count;
  skr_job job;
  void *user;
} skr_thread_pool;

uint32_t skr_thread_count(skr_env *env) {
  if (!env->threads)
    env->threads = skr_cpu_count();
  return SKR_MIN(env->threads, MAX_THREADS);
}

static void wake_sleepers(skr_thread_pool *pool) {
  if (!atomic_load(&pool->sleepers))
    return;
  // Once the lock has been free, each sleeper is waiting, or will see the change. They are woken
  // outside it, or they would queue up for it and go back to sleep.
  skr_monitor_lock(pool->monitor);
  skr_monitor_unlock(pool->monitor);
  skr_monitor_wake_all(pool->monitor);
}

// Returns once `*word` is no longer `seen`. Whoever changes the word then calls wake_sleepers().
static void await_change(skr_thread_pool *pool, const atomic_uint *word, unsigned seen) {
  const double start = skr_now_ms();
  for (double now = start, yielded = start; atomic_load(word) == seen && now < start + SPIN_MS;
       now = skr_now_ms()) {
    skr_cpu_pause();
    if (now > yielded + YIELD_MS) { // the thread that it waits for may need this core
      skr_thread_yield();
      yielded = now;
    }
  }
  if (atomic_load(word) != seen)
    return;
  skr_monitor_lock(pool->monitor);
  atomic_fetch_add(&pool->sleepers, 1);
  while (atomic_load(word) == seen)
    skr_monitor_wait(pool->monitor);
  atomic_fetch_sub(&pool->sleepers, 1);
  skr_monitor_unlock(pool->monitor);
}

static void take_jobs(skr_thread_pool *pool, uint32_t worker) {
  for (uint32_t index = 0; (index = atomic_fetch_add(&pool->next_index, 1)) < pool->count;)
    pool->job(pool->user, index, worker);
}

static void run_worker(void *argument) {
  skr_thread_pool *pool = argument;
  const uint32_t worker = atomic_fetch_add(&pool->numbered, 1) + 1;
  for (;;) {
    atomic_fetch_add(&pool->inside, 1);
    const unsigned round = atomic_load(&pool->round);
    if (round & 1)
      take_jobs(pool, worker);
    if (atomic_fetch_sub(&pool->inside, 1) == 1)
      wake_sleepers(pool);
    if (atomic_load(&pool->stopping))
      return;
    // Waits for this round to close, if it is open, and then for the next to open.
    const unsigned closed = (round + 1) & ~1U;
    await_change(pool, &pool->round, round);
    if (!atomic_load(&pool->stopping))
      await_change(pool, &pool->round, closed);
  }
}

// NULL if there is no memory. A child of fork() has none of its parent's threads, and starts anew.
static skr_thread_pool *pool_of(skr_env *env) {
  if (env->thread_pool && env->thread_pool->generation == skr_process_generation())
    return env->thread_pool;
  skr_thread_pool_destroy(env->thread_pool);
  skr_thread_pool *pool = calloc(1, sizeof *pool);
  if (pool && (pool->monitor = skr_monitor_create())) {
    pool->generation = skr_process_generation();
    return env->thread_pool = pool;
  }
  free(pool);
  return env->thread_pool = NULL;
}

void skr_parallel(skr_env *env, uint32_t count, skr_job job, void *user) {
  const uint32_t others = count > 1 ? SKR_MIN(count, skr_thread_count(env)) - 1 : 0;
  skr_thread_pool *pool = others ? pool_of(env) : NULL;
  if (!pool) {
    for (uint32_t index = 0; index < count; index++)
      job(user, index, 0);
    return;
  }
  pool->count = count;
  pool->job = job;
  pool->user = user;
  atomic_store(&pool->next_index, 0);
  atomic_fetch_add(&pool->round, 1);
  wake_sleepers(pool);
  while (pool->started < others && (pool->threads[pool->started] = skr_thread_start(
                                        SKR_THREAD_WORKER, STACK_BYTES, run_worker, pool)))
    pool->started++;
  take_jobs(pool, 0);
  atomic_fetch_add(&pool->round, 1);
  for (unsigned inside = 0; (inside = atomic_load(&pool->inside)) != 0;)
    await_change(pool, &pool->inside, inside);
}

void skr_thread_pool_destroy(skr_thread_pool *pool) {
  if (!pool)
    return;
  atomic_store(&pool->stopping, true);
  atomic_fetch_add(&pool->round, 2); // a change that opens no batch
  if (pool->generation == skr_process_generation())
    wake_sleepers(pool);
  for (uint32_t i = 0; i < pool->started; i++)
    skr_thread_join(pool->threads[i]);
  skr_monitor_destroy(pool->monitor);
  free(pool);
}
