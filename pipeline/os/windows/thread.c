// Threads and locks, on Windows.
#include "os/thread.h"

#include "os/windows/win32.h"

#include <stdlib.h>

unsigned skr_process_generation(void) {
  return 1; // there is no fork()
}

struct skr_thread {
  HANDLE handle;
  void (*run)(void *user);
  void *user;
};

static DWORD WINAPI enter_thread(void *argument) {
  const skr_thread *thread = argument;
  thread->run(thread->user);
  return 0;
}

// Every kind is alike here: a new thread gets an idle processor, and there are no signals.
skr_thread *skr_thread_start(skr_thread_kind kind, size_t stack_bytes, void (*run)(void *user),
                             void *user) {
  (void)kind;
  skr_thread *thread = malloc(sizeof *thread);
  if (!thread)
    return NULL;
  *thread = (skr_thread){.run = run, .user = user};
  thread->handle = CreateThread(NULL, stack_bytes, enter_thread, thread,
                                STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  if (thread->handle)
    return thread;
  free(thread);
  return NULL;
}

void skr_thread_join(skr_thread *thread) {
  WaitForSingleObject(thread->handle, INFINITE);
  CloseHandle(thread->handle);
  free(thread);
}

void skr_thread_yield(void) {
  SwitchToThread();
}

bool skr_main_stack_holds(size_t bytes) {
  ULONG_PTR low = 0, high = 0;
  GetCurrentThreadStackLimits(&low, &high);
  return high - low >= bytes;
}

// ---- Monitors

struct skr_monitor {
  SRWLOCK lock;
  CONDITION_VARIABLE condition;
};

skr_monitor *skr_monitor_create(void) {
  skr_monitor *monitor = malloc(sizeof *monitor);
  if (monitor)
    *monitor = (skr_monitor){.lock = SRWLOCK_INIT, .condition = CONDITION_VARIABLE_INIT};
  return monitor;
}

void skr_monitor_destroy(skr_monitor *monitor) {
  free(monitor);
}

void skr_monitor_lock(skr_monitor *monitor) {
  AcquireSRWLockExclusive(&monitor->lock);
}

void skr_monitor_unlock(skr_monitor *monitor) {
  ReleaseSRWLockExclusive(&monitor->lock);
}

void skr_monitor_wait(skr_monitor *monitor) {
  SleepConditionVariableSRW(&monitor->condition, &monitor->lock, INFINITE, 0);
}

void skr_monitor_wake_all(skr_monitor *monitor) {
  WakeAllConditionVariable(&monitor->condition);
}
