// A session is what one thread needs to draw documents: a context with its limits, and a font set.
#pragma once

#include "common/files.h"
#include "common/outputs.h"
#include "os/thread.h"

typedef struct app_session {
  skr_context *context;
  skr_fonts *fonts;
  const app_outputs *outputs; // of the run, or NULL
  const char *loading;        // the path of the document that was loaded last
  const app_output *conflict; // an output that it uses, or NULL
  bool protects;              // existing outputs that documents use are marked as in a scan
  void *kept;                 // what the jobs keep between them, or NULL
  void (*destroy_kept)(void *kept);
} app_session;

// Reads the file that --stylesheet names, if any, into `text`, and points the document options at
// it. A program does this once for all its sessions, since the file may be a pipe.
bool app_read_stylesheet(app_settings *settings, app_bytes *text, app_error *error);

// Close a session whether or not it opened. The first one on an OpenCL device may set an
// environment variable, so open it before starting threads.
bool app_session_open(app_session *session, const app_settings *settings, app_error *error);
void app_session_close(app_session *session);
void app_session_drop_kept(app_session *session);

// Whether the buffers and caches left by earlier documents may fill over an eighth of --max-memory.
bool app_session_holds_much_memory(const app_session *session);

// Whether the settings name an OpenCL device, and do not leave the choice open.
bool app_names_opencl(const app_settings *settings);

// The library recurses, so a session's thread needs a stack that suits --max-depth. This starts
// such a thread, or returns NULL.
skr_thread *app_start_thread(const app_settings *settings, void (*work)(void *), void *user);

// Calls `work` on such a stack and waits. The main thread is used if its stack is large enough.
bool app_call_with_stack(const app_settings *settings, void (*work)(void *), void *user,
                         app_error *error);

// What to load a document with. It points into both arguments. `picture_only` is set unless the
// output options need an element.
skr_document_options app_session_document_options(app_session *session,
                                                  const app_settings *settings);

// For a failed call: sets the error to "NAME: the context's message", and returns false.
bool app_session_fail(const app_session *session, const char *name, app_error *error);

// Fails with the context's message alone, and after a limit with the option that raises it.
bool app_context_fail(const skr_context *context, app_error *error);

// Loads the document at `path`, or from `bytes` if those are not NULL. A failure is given as
// "PATH:LINE:COLUMN: cause". A document is refused if it uses a file that the run will write, as
// logo.svg may use logo.png. Destroy the document whether or not this fails.
bool app_session_load(app_session *session, skr_document_options options, const char *path,
                      const void *bytes, size_t size, skr_document **document, app_error *error);

// Finds out which existing outputs the document at `path` uses, and sets their `needed_by`. The
// path must outlast the outputs.
void app_session_scan(app_session *session, const app_settings *settings, const char *path);

// Whether an output would replace a file in any folder that the document at `path` may read.
bool app_can_reach_outputs(const app_outputs *outputs, const app_settings *settings,
                           const char *path);
