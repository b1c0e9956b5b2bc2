#include "base/parallel.h"

#include "base/cpu_quota.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>

enum { MOST_THREADS = 256, STACK_BYTES = 1 << 20 };

// Launches follow each other within microseconds, and waking a thread takes tens of them.
static const double SPIN_MS = 0.5, YIELD_MS = 0.02;

typedef struct skr_workers {
  pthread_mutex_t lock;
  pthread_cond_t changed;
  pthread_t threads[MOST_THREADS];
  uint32_t started;
  atomic_uint numbered, sleepers;
  atomic_bool stopping;
  cpu_set_t allowed; // where workers may run; empty if that is not known
  // The batch is open while `round` is odd. A worker enters by raising `inside` and then reading
  // `round`, so the caller, who closes the round and waits for `inside` to fall, outlasts it.
  atomic_uint round, inside, next;
  uint32_t count;
  skr_job job;
  void *user;
} skr_workers;

uint32_t skr_thread_count(skr_env *env) {
  if (!env->threads)
    env->threads = skr_cpu_quota();
  return SKR_MIN(env->threads, MOST_THREADS);
}

static void announce(skr_workers *workers) {
  if (!atomic_load(&workers->sleepers))
    return;
  pthread_mutex_lock(&workers->lock);
  pthread_cond_broadcast(&workers->changed);
  pthread_mutex_unlock(&workers->lock);
}

static void relax(void) {
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

// Returns once `*word` is no longer `seen`.
static void await_change(skr_workers *workers, const atomic_uint *word, unsigned seen) {
  const double start = skr_now_ms();
  for (double now = start, yielded = start; atomic_load(word) == seen && now < start + SPIN_MS;
       now = skr_now_ms()) {
    relax();
    if (now > yielded + YIELD_MS) { // the thread that it waits for may need this core
      sched_yield();
      yielded = now;
    }
  }
  if (atomic_load(word) != seen)
    return;
  pthread_mutex_lock(&workers->lock);
  atomic_fetch_add(&workers->sleepers, 1);
  while (atomic_load(word) == seen)
    pthread_cond_wait(&workers->changed, &workers->lock);
  atomic_fetch_sub(&workers->sleepers, 1);
  pthread_mutex_unlock(&workers->lock);
}

static void drain(skr_workers *workers, uint32_t worker) {
  for (uint32_t index = 0; (index = atomic_fetch_add(&workers->next, 1)) < workers->count;)
    workers->job(workers->user, index, worker);
}

static void *work(void *argument) {
  skr_workers *workers = argument;
  const uint32_t worker = atomic_fetch_add(&workers->numbered, 1) + 1;
  if (CPU_COUNT(&workers->allowed))
    (void)sched_setaffinity(0, sizeof workers->allowed, &workers->allowed);
  for (;;) {
    atomic_fetch_add(&workers->inside, 1);
    const unsigned round = atomic_load(&workers->round);
    if (round & 1)
      drain(workers, worker);
    if (atomic_fetch_sub(&workers->inside, 1) == 1)
      announce(workers);
    if (atomic_load(&workers->stopping))
      return NULL;
    const unsigned closed = (round + 1) & ~1U;
    await_change(workers, &workers->round, round);
    if (!atomic_load(&workers->stopping))
      await_change(workers, &workers->round, closed);
  }
}

static skr_workers *create_workers(void) {
  skr_workers *workers = calloc(1, sizeof *workers);
  if (workers) {
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->changed, NULL);
    (void)sched_getaffinity(0, sizeof workers->allowed, &workers->allowed);
  }
  return workers;
}

// The scheduler may queue a new thread behind its maker, and take milliseconds to move it. So a
// worker is born on another processor, and then lets itself run anywhere.
static void start_elsewhere(const skr_workers *workers, pthread_attr_t *attributes) {
  cpu_set_t others = workers->allowed;
  const int own = sched_getcpu();
  if (own >= 0)
    CPU_CLR(own, &others);
  if (CPU_COUNT(&others))
    (void)pthread_attr_setaffinity_np(attributes, sizeof others, &others);
}

// Workers block every signal, so that the host program's handlers run on its own threads.
static void start_threads(skr_workers *workers, uint32_t wanted) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  start_elsewhere(workers, &attributes);
  while (workers->started < wanted &&
         pthread_create(&workers->threads[workers->started], &attributes, work, workers) == 0)
    workers->started++;
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void skr_parallel(skr_env *env, uint32_t count, skr_job job, void *user) {
  const uint32_t helpers = count > 1 ? SKR_MIN(count, skr_thread_count(env)) - 1 : 0;
  if (helpers && !env->workers)
    env->workers = create_workers();
  skr_workers *workers = env->workers;
  if (!helpers || !workers) {
    for (uint32_t index = 0; index < count; index++)
      job(user, index, 0);
    return;
  }
  workers->count = count;
  workers->job = job;
  workers->user = user;
  atomic_store(&workers->next, 0);
  atomic_fetch_add(&workers->round, 1);
  announce(workers);
  if (workers->started < helpers)
    start_threads(workers, helpers);
  drain(workers, 0);
  atomic_fetch_add(&workers->round, 1);
  for (unsigned inside = 0; (inside = atomic_load(&workers->inside)) != 0;)
    await_change(workers, &workers->inside, inside);
}

void skr_workers_stop(skr_workers *workers) {
  if (!workers)
    return;
  atomic_store(&workers->stopping, true);
  atomic_fetch_add(&workers->round, 2);
  announce(workers);
  for (uint32_t i = 0; i < workers->started; i++)
    pthread_join(workers->threads[i], NULL);
  pthread_cond_destroy(&workers->changed);
  pthread_mutex_destroy(&workers->lock);
  free(workers);
}
