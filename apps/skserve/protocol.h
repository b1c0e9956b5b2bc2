// The messages between the front process and a worker, over their socket.
//
//   worker: a job_result, once it has failed to start or is ready; then its body is a worker_report
//   front:  a job_header, then the query and the payload   \  in turn, until the
//   worker: a job_result, its body, and watched files      /  socket is closed
//
// Both ends are the same executable, so structs are sent as they lie in memory. A worker has parsed
// untrusted files, so the front validates each result.
#pragma once

#include "skserve/digest.h"
#include "skserve/job_header.h"

#include "common/options.h"

#include <skrender/context.h>

#define WORKER_FLAG "--worker-process"
enum { WORKER_SOCKET = 3 }; // its descriptor, in the worker

// Adds all that a request says about its picture. `input` is the query, and then the payload.
static inline void hash_job(hasher *self, const job_header *job, const char *input) {
  hash_number(self, job->task);
  hash_bytes(self, &job->tile, sizeof job->tile);
  hash_number(self, job->format);
  hash_number(self, job->query_size);
  hash_bytes(self, input, job->query_size + job->payload_size);
}

enum {
  MAX_STAGES = 16,
  WARNINGS_SIZE = 2048, // they go into a header, and proxies allow about 4 KiB for all headers
  MAX_WATCH_BYTES = 64 << 10, // with more paths to check, a cached reply would stall the front
};

_Static_assert(MAX_STAGES == APP_COUNT_OF((skr_stats){0}.stage_ms), "a time for each stage");

typedef struct timings {
  double parse, upload, stages[MAX_STAGES], readback, encode; // in milliseconds
} timings;

typedef struct warnings {
  uint32_t count;
  char json[WARNINGS_SIZE]; // those that fit, as the inside of an array, in ASCII
} warnings;

typedef struct job_result {
  uint32_t status; // HTTP's
  uint32_t format;
  uint32_t line, column; // of a fault in the document, or 0
  uint32_t exiting;      // not 0 if the worker could not start or has lost its device
  uint32_t outdated;     // not 0 if only a newer worker can read the job's files
  app_error detail;      // why it failed; in the first result of a ready worker, its device
  warnings warnings;
  timings ms;
  double duration; // of a posted document's animations, in seconds
  digest tag;      // of a tile or a card, for its ETag
  size_t body_size;
  size_t watch_size; // of the records of a watch_list; 0 if the reply must not be cached
} job_result;

typedef struct worker_report {
  uint32_t fonts;    // how many faces it has
  uint32_t seccomp;  // not 0 if its system calls are filtered
  uint32_t calls;    // the call_level that its device needs
  uint32_t landlock; // the version of Landlock that limits its files, or 0
} worker_report;
