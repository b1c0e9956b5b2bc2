// Threads and locks on pthreads, and the count of forks.
#include "os/thread.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>

static unsigned generation = 1;

static void count_fork(void) {
  generation++;
}

static void watch_forks(void) {
  (void)pthread_atfork(NULL, NULL, count_fork);
}

unsigned skr_process_generation(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_forks);
  return generation;
}

// ---- Threads

struct skr_thread {
  pthread_t handle;
  unsigned generation;
  void (*run)(void *user);
  void *user;
#ifdef __linux__
  cpu_set_t allowed; // where a worker may run once it has started; else empty
  atomic_bool moved; // its creator has put it on another processor
#endif
};

// Linux's scheduler may queue a new thread behind its creator, and take milliseconds to move it. So
// a worker is put on another processor, and then lets itself run anywhere. glibc can do that before
// the thread starts, and musl only afterwards.
#ifdef __linux__
static bool find_other_processors(skr_thread *thread, cpu_set_t *others) {
  (void)sched_getaffinity(0, sizeof thread->allowed, &thread->allowed);
  *others = thread->allowed;
  const int own = sched_getcpu();
  if (own >= 0)
    CPU_CLR(own, others);
  return CPU_COUNT(others) > 0;
}

static int create_worker(skr_thread *thread, pthread_attr_t *attributes, void *(*enter)(void *)) {
  cpu_set_t others;
  const bool movable = find_other_processors(thread, &others);
#ifdef __GLIBC__
  if (movable)
    (void)pthread_attr_setaffinity_np(attributes, sizeof others, &others);
  thread->moved = true;
  return pthread_create(&thread->handle, attributes, enter, thread);
#else
  const int error = pthread_create(&thread->handle, attributes, enter, thread);
  if (!error && movable)
    (void)pthread_setaffinity_np(thread->handle, sizeof others, &others);
  thread->moved = true;
  return error;
#endif
}

static void run_anywhere(const skr_thread *thread) {
  if (!CPU_COUNT(&thread->allowed))
    return;
  while (!thread->moved)
    sched_yield();
  (void)sched_setaffinity(0, sizeof thread->allowed, &thread->allowed);
}
#else
static int create_worker(skr_thread *thread, pthread_attr_t *attributes, void *(*enter)(void *)) {
  return pthread_create(&thread->handle, attributes, enter, thread);
}

static void run_anywhere(const skr_thread *thread) {
  (void)thread;
}
#endif

static void *enter_thread(void *argument) {
  const skr_thread *thread = argument;
  run_anywhere(thread);
  thread->run(thread->user);
  return NULL;
}

skr_thread *skr_thread_start(skr_thread_kind kind, size_t stack_bytes, void (*run)(void *user),
                             void *user) {
  skr_thread *thread = malloc(sizeof *thread);
  if (!thread)
    return NULL;
  *thread = (skr_thread){.generation = skr_process_generation(), .run = run, .user = user};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  sigset_t blocked, before; // a thread inherits its creator's mask
  sigemptyset(&blocked);
  if (kind == SKR_THREAD_WORKER)
    sigfillset(&blocked);
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  const int error = kind == SKR_THREAD_WORKER
                        ? create_worker(thread, &attributes, enter_thread)
                        : pthread_create(&thread->handle, &attributes, enter_thread, thread);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  pthread_attr_destroy(&attributes);
  if (!error)
    return thread;
  free(thread);
  return NULL;
}

void skr_thread_join(skr_thread *thread) {
  if (thread->generation == skr_process_generation())
    pthread_join(thread->handle, NULL);
  free(thread);
}

void skr_thread_yield(void) {
  sched_yield();
}

bool skr_main_stack_holds(size_t bytes) {
  struct rlimit limit;
  return getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur >= bytes;
}

// ---- Monitors

struct skr_monitor {
  pthread_mutex_t mutex;
  pthread_cond_t condition;
  unsigned generation;
};

skr_monitor *skr_monitor_create(void) {
  skr_monitor *monitor = malloc(sizeof *monitor);
  if (monitor) {
    pthread_mutex_init(&monitor->mutex, NULL);
    pthread_cond_init(&monitor->condition, NULL);
    monitor->generation = skr_process_generation();
  }
  return monitor;
}

void skr_monitor_destroy(skr_monitor *monitor) {
  // Destroying a condition variable waits for the threads that slept on it.
  if (monitor->generation == skr_process_generation()) {
    pthread_cond_destroy(&monitor->condition);
    pthread_mutex_destroy(&monitor->mutex);
  }
  free(monitor);
}

void skr_monitor_lock(skr_monitor *monitor) {
  pthread_mutex_lock(&monitor->mutex);
}

void skr_monitor_unlock(skr_monitor *monitor) {
  pthread_mutex_unlock(&monitor->mutex);
}

void skr_monitor_wait(skr_monitor *monitor) {
  pthread_cond_wait(&monitor->condition, &monitor->mutex);
}

void skr_monitor_wake_all(skr_monitor *monitor) {
  pthread_cond_broadcast(&monitor->condition);
}
