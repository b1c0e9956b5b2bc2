// skdiff.conf: a suite's options, for all of its cases and for those that match a pattern.
//
//   version = 1
//   use-fonts-dir = fonts
//
//   [charts/*]
//   ignore-id = timestamp
//
// The keys are the command line's options, and go through the same table. A later section overrides
// an earlier one, and the command line overrides the file; what is ignored adds up.
#pragma once

#include "skdiff/options.h"

typedef struct settings_file settings_file;

// Sets `settings_file` and `settings_path` if there is a file, and applies its options for the
// whole run. Call free_settings_file() even if this fails.
bool load_settings_file(diff_options *options, app_error *error);
void free_settings_file(settings_file *file);

// The settings of the case `name`, of the file `file_name`. The two differ for a moment of an
// animation, and a pattern may match either. Any thread may call this.
bool settings_for(const diff_options *options, const char *file_name, const char *name,
                  case_settings *settings, app_error *error);

// Warns of each section that no call of settings_for() has used, since it may be a typing error.
void warn_of_unused_sections(const diff_options *options);

// Steps through a list of moments. Start from all zeros. `seconds` is SKR_TIME_AT_REST for "rest".
// Returns false after the last, with `word->length` 0, and at a word that is no time.
bool next_moment(const char *moments, app_word *word, double *seconds);
