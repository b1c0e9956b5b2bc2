// A session is what one thread needs to draw documents: a context with its limits, fonts and style
// sheet.
#pragma once

#include "common/settings.h"

#include <pthread.h>

typedef struct app_session {
  skr_context *context;
  skr_fonts *fonts;
  char *stylesheet;
  const char *output; // where the next document's picture will go, or NULL; a job sets it
  bool output_was_read;
} app_session;

// Close a session whether or not it opened. It reads --stylesheet, unless the settings have the
// text.
bool app_session_open(app_session *session, const app_settings *settings, app_error *error);
void app_session_close(app_session *session);

// Whether what earlier documents have left in the context may take much of --max-memory.
bool app_session_crowded(const app_session *session);

// PoCL has no device without a folder for its cache. Where the user's cannot be written, this
// points XDG_CACHE_HOME to a private one in the temporary folder. Opening a session on an OpenCL
// device calls it, so open the first before starting threads.
void app_find_cache_folder(void);

// Whether the settings name an OpenCL device, and do not leave the choice open.
bool app_names_opencl(const app_settings *settings);

// The library recurses, so a session's thread needs a stack that suits --max-depth. The first
// starts such a thread. The second calls `work` and waits: on the main thread, unless the limit
// was raised or the process has a small stack.
bool app_start_thread(const app_settings *settings, pthread_t *thread, void *(*work)(void *),
                      void *user);
bool app_call_deep(const app_settings *settings, void *(*work)(void *), void *user,
                   app_error *error);

// What to load a document with. It points into both arguments. `picture_only` is set unless the
// output options need an element.
skr_document_options app_session_document_options(app_session *session,
                                                  const app_settings *settings);

// For a failed call: sets the error to "NAME: the context's message", and returns false.
bool app_session_fail(const app_session *session, const char *name, app_error *error);

// Loads the document at `path`, or from `bytes` if those are not NULL. A failure is given as
// "PATH:LINE:COLUMN: cause". It is one if the document uses the session's output, as logo.svg may
// use logo.png. Destroy the document whether or not this fails.
bool app_session_load(app_session *session, skr_document_options options, const char *path,
                      const void *bytes, size_t size, skr_document **document, app_error *error);
