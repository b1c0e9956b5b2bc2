// A worker process: it keeps one session open, and runs the front's jobs one at a time.
#pragma once

#include "skserve/config.h"
#include "skserve/protocol.h"
#include "skserve/query.h"
#include "skserve/worker/files.h"
#include "skserve/worker/template.h"

#include "common/files.h"
#include "common/session.h"
#include "os/file.h"

#include <stdio.h>

enum { MAX_NAME_BYTES = 255 }; // of a file, on any usual file system

// For the glyphs, filter results and patterns that one card or frame has in common with the next.
// Other pictures are drawn once, and keep nothing.
enum { REUSED_WORK_BYTES = 64 << 20 };

// A parsed document from the folder of tiles or cards.
typedef struct cached_document {
  struct cached_document *next;
  task task;
  bool for_pdf; // a PDF needs a picture that has kept its text and links
  char name[MAX_NAME_BYTES + 1];
  char path[SKR_PATH_BYTES];
  skr_document *document;
  document_files files;
  digest digest; // of the contents of those files
  warnings warnings;
  card_template template;
} cached_document;

typedef struct worker {
  const service_config *config;
  app_session session;
  worker_report report;
  digest digest;           // of all about this worker that decides a picture
  cached_document *cached; // most recently used first
  app_bytes stylesheet;    // the text of --stylesheet
  digest stylesheet_digest;
  watch_list stylesheet_file;

  // The current job.
  job_header header;
  query query;
  job_result result;
  app_bytes input, body;
} worker;

// ---- worker.c

// Returns the exit status.
int worker_run(const service_config *config);

// ---- job.c

// Does the job that the header and the input describe, and sets the result and the body.
void job_run(worker *self);

// Reads --stylesheet again if it has changed, so that old and new workers draw alike.
bool worker_refresh_stylesheet(worker *self, app_error *error);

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

// A body that is printed.
typedef struct json_body {
  FILE *stream;
  char *text;
  size_t size;
} json_body;

// End each that has begun. That fails if the job has failed meanwhile.
bool worker_begin_json(worker *self, json_body *json);
bool worker_end_json(worker *self, json_body *json);

// Puts the times of the last frame into the result.
void worker_copy_times(worker *self);

// An skr_warning_callback, with a `warnings`.
void worker_add_warning(void *user, uint32_t line, const char *message);

static inline const char *worker_payload(const worker *self) {
  return self->input.data + self->header.query_size;
}

// ---- output.c

bool output_write(worker *self, skr_document *document);
skr_encode_options output_encoding(const worker *self);

// ---- cards.c, element.c, tiles.c: each writes the body

bool cards_draw(worker *self, cached_document *cached);
bool element_write(worker *self, skr_document *document);
bool tiles_draw(worker *self, const skr_document *document);

// ---- documents.c: the job's task chooses the folder

// Finds the document that the payload names, and parses it unless it is cached and none of its
// files has changed. It lasts until the next call. The result gets its warnings, or says why there
// is none.
cached_document *documents_get(worker *self);

// Drops all but the `count` most recently used documents.
void documents_trim(worker *self, size_t count);

// Writes the folder's names as the body.
bool documents_list(worker *self);

// ---- etag.c

// Sets the worker's digest and counts its fonts, once its device is open.
bool etag_describe_worker(worker *self);

// Sets the result's tag. If the client has that picture already, sets 304 and returns false.
bool etag_needs_picture(worker *self, const cached_document *cached);

// Appends to the body the files on which the tag depends, for the front to watch.
void etag_append_files(worker *self, const cached_document *cached);

// ---- confine.c: each refuses the job, or the start, and returns false if it fails

bool confine_files(worker *self);
bool confine_calls(worker *self);

// Checks that `path`, or with NULL all that the options name, is still within the worker's rules.
bool confine_check_current(worker *self, const char *path);
