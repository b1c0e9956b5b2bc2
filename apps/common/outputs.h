// The files that a run will write, and the one rule for replacing them: an output never replaces a
// file that the run reads. That is an input, a file that an option names, or a file that any
// document of the run uses.
//
// A program adds all its outputs before it starts threads. After that, any thread may look them up.
#pragma once

#include "common/settings.h"

typedef struct app_output {
  const char *path;
  const char *source; // what it is the output of, for messages
  bool existed;       // before the run
  // An input that needs the old file, which must therefore stay; or NULL. It is set only before the
  // jobs run.
  _Atomic(const char *) needed_by;
  _Atomic(const char *) refused; // a document that was not drawn because it uses this path, or NULL
} app_output;

// All zeros is an empty set.
typedef struct app_outputs {
  void *index; // a tsearch() tree
  bool any_exists;
  const app_output *font; // one that would replace a font file, or NULL
} app_outputs;

// Adds an output that has its `path` and `source`, and that outlasts the set. "-" is standard
// output. Returns that output, or an earlier one that is the same file, or NULL without memory.
app_output *app_outputs_add(app_outputs *outputs, app_output *output);
void app_outputs_free(app_outputs *outputs);

// The output that is the same file as `path`, under whatever name, or NULL. "-" is standard input.
app_output *app_outputs_find(const app_outputs *outputs, const char *path);

// Whether an output would replace a file in or under the folder.
bool app_outputs_replace_under(const app_outputs *outputs, const char *folder);

// These fail if an output is the input, which may be NULL; or a style sheet, font or config.
bool app_outputs_check_input(const app_outputs *outputs, const char *input, app_error *error);
bool app_outputs_check_settings(const app_outputs *outputs, const app_settings *settings,
                                app_error *error);

// Fails if a document needs the file that this output would replace. Call it before writing.
bool app_output_check(const app_output *output, app_error *error);
