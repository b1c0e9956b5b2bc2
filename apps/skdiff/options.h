// What skdiff is asked to do, by its command line and by a suite's settings file.
#pragma once

#include "common/files.h"
#include "common/outputs.h"

#include <skrender/compare.h>

enum { EXIT_ALIKE, EXIT_DIFFERENT, EXIT_ERROR };
enum { MAX_IGNORED_RECTS = 64 };

// How one case is drawn and compared. It owns nothing, so it can be copied.
typedef struct case_settings {
  app_settings app;
  skr_compare_options compare; // without what is ignored, which is below
  skr_rect ignored[MAX_IGNORED_RECTS];
  size_t ignored_count;
  app_list ignored_ids, masks;
  bool match_size;
  const char *moments; // times between commas or spaces, or NULL
} case_settings;

typedef enum run_mode { MODE_PAIR, MODE_FOLDERS, MODE_SUITE } run_mode;

// The reports that are one file of text. REPORT_INDEX is the page in the folder of --out-dir.
typedef enum report_kind {
  REPORT_JUNIT,
  REPORT_JSON,
  REPORT_MARKDOWN,
  REPORT_HTML,
  REPORT_INDEX,
  REPORT_KIND_COUNT,
} report_kind;

typedef struct diff_options {
  case_settings every_case; // as the command line has them
  app_table table;          // of the command line; it tells what was given

  run_mode mode;
  const char *expected, *actual; // two files or two folders; in a suite, the goldens and the cases
  const char *suite, *goldens;
  const char *settings_path;
  struct settings_file *settings_file; // or NULL

  bool update, prune, review;
  app_list accepted; // names and patterns
  uint32_t port;

  app_output difference, reports[REPORT_KIND_COUNT]; // each has a NULL path unless it is wanted
  const char *out_dir;
  bool quiet;
  char **arguments; // as they were given, with a NULL after the last
} diff_options;

// Reads the command line. Returns APP_GO_ON or the exit status. Free the options in either case.
int read_options(diff_options *options, int argc, char **argv);
void free_options(diff_options *options);

// Adds the options that may differ from case to case.
void add_case_options(app_table *table, case_settings *settings);

// The name of an option on the command line that applies only to SVG, or NULL.
const char *given_drawing_option(const diff_options *options);
