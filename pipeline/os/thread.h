// Threads, and a lock with a condition variable.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct skr_thread skr_thread;

typedef enum skr_thread_kind {
  SKR_THREAD_PLAIN,
  // For work that the caller is waiting for. The thread starts on another processor than the
  // caller's, and takes no signals, so that the host program's handlers run on its own threads.
  SKR_THREAD_WORKER,
} skr_thread_kind;

// Calls `run` on a new thread. Returns NULL if there is none to be had.
skr_thread *skr_thread_start(skr_thread_kind kind, size_t stack_bytes, void (*run)(void *user),
                             void *user);

// Waits for the thread to end, and frees it.
void skr_thread_join(skr_thread *thread);

void skr_thread_yield(void);

// Whether the main thread's stack may grow to `bytes`.
bool skr_main_stack_holds(size_t bytes);

// A mutex and a condition variable that belong together.
typedef struct skr_monitor skr_monitor;

skr_monitor *skr_monitor_create(void); // NULL if there is no memory
void skr_monitor_destroy(skr_monitor *monitor);
void skr_monitor_lock(skr_monitor *monitor);
void skr_monitor_unlock(skr_monitor *monitor);

// Both need the lock. A wait may end for no reason, so it stands in a loop.
void skr_monitor_wait(skr_monitor *monitor);
void skr_monitor_wake_all(skr_monitor *monitor);

// ---- Forks
//
// A child of fork() has its parent's memory but none of its other threads, so whatever waits for
// one of those waits for ever. There, the parent's threads may be joined and its monitors
// destroyed, which then only frees them; nothing else may be done with either.

// A number that is never 0, and is higher in a child than it was in its parent. It takes no system
// call.
unsigned skr_process_generation(void);
