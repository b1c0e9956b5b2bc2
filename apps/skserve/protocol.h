// What the front and a worker say to each other over their socket.
//
//   worker: an outcome without a body, once it is ready or has failed to start
//   front:  an order, its query, its subject       \  in turn, until the
//   worker: an outcome, its body                   /  socket is closed
//
// Both ends are the same executable, so structs travel as they are. A worker has read strangers'
// files, so the front checks each outcome.
#pragma once

#include "common/options.h"

#include <skrender/context.h>
#include <skrender/encode.h>

#include <sys/uio.h>

#define WORKER_FLAG "--worker-process"
enum { WORKER_SOCKET = 3 }; // its descriptor, in the worker

typedef enum task {
  TASK_RENDER, // the subject is a document
  TASK_TILE,   // the subject is a name in the folder of tiles
  TASK_LIST,   // there is no subject; the body is JSON
} task;

typedef struct tile_address {
  uint32_t zoom, x, y;
  skr_codec codec;
} tile_address;

typedef struct order {
  task task;
  tile_address tile;
  size_t query_size; // names and values in turn, each with its zero byte
  size_t subject_size;
} order;

enum { MOST_STAGES = 16, WARNINGS_SIZE = 2048 }; // proxies allow about 4 KiB of headers

_Static_assert(MOST_STAGES == APP_COUNT_OF((skr_stats){0}.stage_ms), "a time for each stage");

typedef struct timings {
  double parse, upload, stages[MOST_STAGES], readback, encode; // in milliseconds
} timings;

typedef struct warnings {
  uint32_t count;
  char json[WARNINGS_SIZE]; // those that fit, as the inside of an array, in ASCII
} warnings;

typedef struct outcome {
  uint32_t status; // HTTP's
  uint32_t codec;
  uint32_t line, column; // of a fault in the document, or 0
  uint32_t last;         // not 0 if the worker could not start or has lost its device
  app_error detail;      // why it failed; in the first outcome of a ready worker, its device
  warnings warnings;
  timings ms;
  size_t body_size;
} outcome;

// Sends more of a struct and of the bytes that follow it, and adds to `done`. Returns false if the
// other end is gone.
bool protocol_send(int socket, const struct iovec parts[2], size_t *done);
