// A worker process: it keeps one session open, and runs the front's jobs one at a time.
#pragma once

#include "skserve/config.h"
#include "skserve/query.h"
#include "skserve/worker/watch.h"

#include "common/files.h"
#include "common/session.h"

typedef struct cached_document cached_document;

typedef struct worker {
  const service_config *config;
  app_session session;
  cached_document *cached; // the parsed documents of the tile folder, most recently used first
  app_bytes stylesheet;    // the text of --stylesheet
  watch_list stylesheet_file;

  // The current job.
  job_header header;
  query query;
  job_result result;
  app_bytes input, body;
} worker;

// Returns the exit status.
int worker_run(const service_config *config);

// Sets the result's status and detail, and returns false.
bool worker_refuse(worker *self, uint32_t status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Whether a call to the library succeeded. If not, the result says why.
bool worker_check(worker *self, skr_status status);

// Loads the document at `path`, or with NULL the job's payload.
bool worker_load(worker *self, skr_document_options options, const char *path,
                 skr_document **document);

// Appends to the body of a worker's result. It has the type of an skr_write_callback.
skr_status worker_write(void *user, const void *bytes, size_t size);

static inline const char *worker_payload(const worker *self) {
  return self->input.data + self->header.query_size;
}

// ---- tiles.c

bool tiles_draw(worker *self);
bool tiles_list(worker *self);

// ---- cache.c

// Whether `name` stands for a document in the folder of tiles.
bool cache_can_load(const worker *self, const char *name);

// Finds a document, and parses it unless it is cached and none of its files has changed. It lasts
// until the next call. The result gets its warnings.
bool cache_get(worker *self, const char *name, const skr_document **document);

// Drops all but the `count` most recently used documents.
void cache_trim(worker *self, size_t count);
