// The pool: a bounded queue of jobs, and the workers that do them. It replaces a worker that
// crashes or passes its time or memory, and fails only the job that the worker had.
//
// A reload starts a new generation of workers beside the old one, which serves until the first new
// worker is ready. So no request waits for a reload, and one that fails changes nothing.
#pragma once

#include "skserve/config.h"
#include "skserve/os/process.h"

#include "common/files.h"
#include "skserve/os/events.h"

typedef struct job {
  job_header header;
  app_bytes input;                             // the query, then the payload
  bool (*is_abandoned)(const struct job *job); // whether nobody waits for its result any more
  void (*on_done)(struct job *job);

  job_result result;
  char *body; // the owner frees it, and the input
  double submitted_ms, waited_ms;
  bool cancelled; // its worker has been told to stop
  struct job *next;
} job;

typedef enum worker_state {
  WORKER_VACANT,
  WORKER_STARTING,
  WORKER_IDLE,
  WORKER_BUSY,
  WORKER_GONE, // its slot is vacant once it has been reaped and is due
  WORKER_STATE_COUNT,
} worker_state;

typedef enum loss { LOSS_CRASH, LOSS_TIME, LOSS_MEMORY, LOSS_DEVICE, LOSS_CANCEL, LOSS_COUNT } loss;
extern const char *const loss_names[LOSS_COUNT];

typedef struct worker_slot {
  process process;
  worker_state state;
  uint32_t generation;
  job *job;
  double due_ms; // when to kill it, or 0 for never; if it is gone, when another may start
} worker_slot;

typedef struct pool {
  const service_config *config;
  char **arguments;
  worker_slot *slots, *end; // room for two generations
  job *first, *last;
  uint32_t waiting;
  uint32_t last_job_number;
  double next_check_ms;
  uint64_t losses[LOSS_COUNT];

  uint32_t serving; // the generation that gets jobs
  uint32_t wanted;  // the one that is started; during a reload it is newer
  uint32_t last_generation;
  bool paused; // jobs wait for the reload, since the serving generation is outdated

  bool started;         // all workers have been ready at once
  bool failed;          // one could not start before that
  app_error detail;     // the workers' device, or why one could not start
  worker_report report; // of the serving generation
} pool;

static inline size_t pool_slot_count(const service_config *config) {
  return 2 * (size_t)config->workers;
}

// ---- pool.c: jobs

// Workers are given the front's own command line. Close a pool whether or not it opened.
bool pool_open(pool *self, const service_config *config, int argc, char **argv);
void pool_close(pool *self);

bool pool_has_room(const pool *self);

// The job's on_done is called later, from pool_advance(), pool_dispatch() or pool_close().
void pool_submit(pool *self, job *work);

// `events` has an entry for each slot. Call pool_watch(), then events_wait() for no longer than it
// returns, then pool_advance().
int pool_watch(const pool *self, io_event *events);
void pool_advance(pool *self, const io_event *events);

// Gives waiting jobs to idle workers.
void pool_dispatch(pool *self);

// ---- workers.c: the processes

uint32_t pool_count(const pool *self, worker_state state);

// Starts a new generation. `cause` goes into the log.
void pool_reload(pool *self, const char *cause);

// Adds the device, the fonts and the confinement to a line of the log, and ends it. Then logs a
// warning for each of them that is lacking.
void pool_log_report(const pool *self);

// The rest is for pool.c.

// Frees the slots of workers that have ended or are no longer wanted, and starts those that lack.
void workers_maintain(pool *self, double now);

// Takes the first result of a worker.
void workers_finish_start(pool *self, worker_slot *slot);

// Kills a worker, and says why in `why`. Its job, if any, is left to the caller.
void workers_lose(pool *self, worker_slot *slot, loss cause, app_error *why);

void workers_stop(pool *self);
