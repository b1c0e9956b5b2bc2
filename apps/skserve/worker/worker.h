// A worker process: one session, kept warm, that carries out the front's orders one at a time.
#pragma once

#include "skserve/config.h"
#include "skserve/query.h"
#include "skserve/worker/watch.h"

#include "common/files.h"
#include "common/session.h"

typedef struct kept_document kept_document;

typedef struct worker {
  const service_config *config;
  app_session session;
  kept_document *kept;  // the parsed documents of the tile folder, the last one used first
  app_bytes stylesheet; // the text of --stylesheet
  watch_list stylesheet_file;

  // Of the order in hand.
  order order;
  query query;
  outcome outcome;
  app_bytes input, body;
} worker;

// Returns the exit status.
int worker_run(const service_config *config);

// Sets the outcome's status and detail, and returns false.
bool worker_refuse(worker *self, uint32_t status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Whether a call to the library succeeded. If not, the outcome says why.
bool worker_check(worker *self, skr_status status);

// Loads the document at `path`, or with NULL the order's subject.
bool worker_load(worker *self, skr_document_options options, const char *path,
                 skr_document **document);

// Appends to the body of a worker's outcome. It has the type of an skr_write_callback.
skr_status worker_write(void *user, const void *bytes, size_t size);

static inline const char *worker_subject(const worker *self) {
  return self->input.data + self->order.query_size;
}

// ---- tiles.c

bool tiles_draw(worker *self);
bool tiles_list(worker *self);

// ---- folder.c

// Whether `name` stands for a document in the folder of tiles.
bool folder_has(const worker *self, const char *name);

// Finds a document, and parses it unless it is kept and none of its files has changed. It lasts
// until the next call. The outcome gets its warnings.
bool folder_document(worker *self, const char *name, const skr_document **document);

// Keeps no more than the `count` documents that were used last.
void folder_trim(worker *self, size_t count);
