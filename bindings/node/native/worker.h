// A thread that runs an engine's requests in the order that they came.
//
// Synchronous requests run there too, because only a thread of our own has a stack of a known size:
// a deeply nested document would overflow that of a Node worker.
#pragma once

#include "engine.h"

typedef struct worker worker;

typedef struct job {
  struct job *next;
  span request; // the bytes follow this struct
  reply answer;
  double ticket; // names it for worker_cancel()
  void *promise; // the caller's; NULL for a job that the caller waits for
  bool cancelled, done;
} job;

job *job_create(span request); // copies it; NULL if there is no memory
void job_destroy(job *self);

// Takes the engine over, even if it fails and returns NULL. `notify` is called on the worker's
// thread whenever worker_take_finished() has something new.
worker *worker_start(engine *owned, size_t stack_bytes, void (*notify)(void *user), void *user);

// Cancels what is running, waits for the thread, and frees all, the jobs too.
void worker_stop(worker *self);

// The worker owns a job with a promise until it is taken back. For any other this waits.
void worker_submit(worker *self, job *added);
job *worker_take_finished(worker *self); // the oldest, or NULL

// The job still runs, but fails as soon as it comes to lengthy work.
void worker_cancel(worker *self, double ticket);
