// The messages between the front process and a worker, over their socket.
//
//   worker: a job_result without a body, once it is ready or has failed to start
//   front:  a job_header, then the query and the payload   \  in turn, until the
//   worker: a job_result, then its body                    /  socket is closed
//
// Both ends are the same executable, so structs are sent as they lie in memory. A worker has parsed
// untrusted files, so the front validates each result.
#pragma once

#include "common/options.h"

#include <skrender/context.h>
#include <skrender/encode.h>

#define WORKER_FLAG "--worker-process"
enum { WORKER_SOCKET = 3 }; // its descriptor, in the worker

typedef enum task {
  TASK_RENDER, // the payload is a document
  TASK_TILE,   // the payload is a name in the folder of tiles
  TASK_LIST,   // there is no payload; the body is JSON
} task;

typedef struct tile_address {
  uint32_t zoom, x, y;
  skr_codec codec;
} tile_address;

typedef struct job_header {
  task task;
  tile_address tile;
  size_t query_size; // names and values in turn, each with its zero byte
  size_t payload_size;
} job_header;

enum {
  MAX_STAGES = 16,
  WARNINGS_SIZE = 2048, // they go into a header, and proxies allow about 4 KiB for all headers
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
  app_error detail;      // why it failed; in the first result of a ready worker, its device
  warnings warnings;
  timings ms;
  size_t body_size;
} job_result;
