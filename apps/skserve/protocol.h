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

#include "common/options.h"

#include <skrender/context.h>
#include <skrender/encode.h>

#define WORKER_FLAG "--worker-process"
enum { WORKER_SOCKET = 3 }; // its descriptor, in the worker

typedef enum task {
  TASK_RENDER,     // the payload is a document
  TASK_TILE,       // the payload is a name in the folder of tiles
  TASK_CARD,       // likewise, in the folder of cards
  TASK_LIST_TILES, // there is no payload; the body is JSON
  TASK_LIST_CARDS,
} task;

static inline bool task_uses_cards(task kind) {
  return kind == TASK_CARD || kind == TASK_LIST_CARDS;
}

// Whether it draws a document from a folder. Such a picture has an ETag, and may be cached.
static inline bool task_is_cacheable(task kind) {
  return kind == TASK_TILE || kind == TASK_CARD;
}

typedef struct tile_address {
  uint32_t zoom, x, y;
} tile_address;

typedef struct job_header {
  task task;
  uint32_t number; // what a cancellation names
  tile_address tile;
  char format[8];       // the extension in the path of a tile or a card
  char held_etags[256]; // the start of the If-None-Match header
  bool is_second_try;   // the first worker was outdated
  size_t query_size;    // names and values in turn, each with its zero byte
  size_t payload_size;
} job_header;

// Adds all that a request says about its picture. `input` is the query, and then the payload.
static inline void hash_job(hasher *self, const job_header *job, const char *input) {
  hash_number(self, job->task);
  hash_bytes(self, &job->tile, sizeof job->tile);
  hash_text(self, job->format);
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
  uint32_t codec;
  uint32_t line, column; // of a fault in the document, or 0
  uint32_t exiting;      // not 0 if the worker could not start or has lost its device
  uint32_t outdated;     // not 0 if only a newer worker can read the job's files
  app_error detail;      // why it failed; in the first result of a ready worker, its device
  warnings warnings;
  timings ms;
  digest tag; // of a tile or a card, for its ETag
  size_t body_size;
  size_t watch_size; // of the records of a watch_list; 0 if the reply must not be cached
} job_result;

typedef struct worker_report {
  uint32_t fonts;    // how many faces it has
  uint32_t seccomp;  // not 0 if its system calls are filtered
  uint32_t calls;    // the call_level that its device needs
  uint32_t landlock; // the version of Landlock that limits its files, or 0
} worker_report;
