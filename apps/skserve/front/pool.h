// The pool: a bounded queue of jobs, and the workers that do them. It replaces a worker that
// crashes or passes its time or memory, and fails only the job that the worker had.
#pragma once

#include "skserve/config.h"
#include "skserve/os/process.h"

#include "common/files.h"
#include "skserve/os/events.h"

typedef struct job {
  job_header header;
  app_bytes input; // the query, then the payload
  int client;      // a job that has had to wait is dropped if this socket has been closed
  void (*on_done)(struct job *job);

  job_result result;
  char *body; // the owner frees it, and the input
  double submitted_ms, waited_ms;
  struct job *next;
} job;

typedef enum worker_state {
  WORKER_STARTING,
  WORKER_IDLE,
  WORKER_BUSY,
  WORKER_GONE, // to be started again once it has been reaped and is due
  WORKER_STATE_COUNT,
} worker_state;

typedef enum loss { LOSS_CRASH, LOSS_TIME, LOSS_MEMORY, LOSS_DEVICE, LOSS_COUNT } loss;
extern const char *const loss_names[LOSS_COUNT];

typedef struct worker_slot {
  process process;
  worker_state state;
  job *job;
  double due_ms; // when to kill it, or 0 for never; if it is gone, when to start it again
} worker_slot;

typedef struct pool {
  const service_config *config;
  char **arguments;
  worker_slot *slots;
  job *first, *last;
  uint32_t waiting;
  double next_check_ms;
  uint64_t losses[LOSS_COUNT];

  bool started;     // all workers have been ready at once
  bool failed;      // one could not start before that
  app_error report; // the workers' device, or why one could not start
} pool;

// Workers are given the front's own command line. Close a pool whether or not it opened.
bool pool_open(pool *self, const service_config *config, int argc, char **argv);
void pool_close(pool *self);

uint32_t pool_count(const pool *self, worker_state state);
bool pool_has_room(const pool *self);

// The job's on_done is called later, from pool_advance() or pool_close().
void pool_submit(pool *self, job *work);

// `events` has an entry for each worker. Call pool_watch(), then events_wait() for no longer than
// it returns, then pool_advance().
int pool_watch(const pool *self, io_event *events);
void pool_advance(pool *self, const io_event *events);

// Gives waiting jobs to idle workers.
void pool_dispatch(pool *self);
