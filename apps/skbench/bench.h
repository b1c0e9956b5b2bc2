// What skbench's commands share: their options, their context, and a table of results.
#pragma once

#include "common/files.h"
#include "common/program.h"
#include "common/terminal.h"

#include <skrender/context.h>

// The commands, which main.c lists. argv[0] is the command's name; each returns the exit status.
int bench_frames(int argc, char **argv);
int bench_peers(int argc, char **argv);
int bench_reuse(int argc, char **argv);
int bench_edits(int argc, char **argv);
int bench_cards(int argc, char **argv);
int bench_scaling(int argc, char **argv);
int bench_tune(int argc, char **argv);
int bench_sort(int argc, char **argv);
int bench_kernels(int argc, char **argv);

typedef struct bench {
  skr_context_options options;
  uint32_t repeat;       // the best of this many runs counts
  const char *json_path; // or NULL
  skr_context *context;
  bool edits_scenes; // so they are loaded with their elements
  char **operands;
  int operand_count;
  app_bytes inputs; // the paths of the files that were read, each with its zero byte

  const struct bench_column *columns; // of the table that is being printed
  size_t column_count, row_count;
  FILE *json; // writes to the next two
  char *json_text;
  size_t json_size;
  bool failed; // something has been reported, and the exit status will be 1
} bench;

// Parses --device, --config, --threads, --repeat, --json and the command's own `rows`, whose values
// go into `base`, and opens the device. Returns APP_GO_ON, or else the exit status.
int bench_start(bench *b, const app_program *program, const app_option *rows, size_t row_count,
                void *base, int argc, char **argv);

// Writes the JSON, destroys the context and returns the exit status.
int bench_finish(bench *b);

// Returns whether `status` is SKR_OK. If it is not, reports the context's message about `subject`.
bool bench_check(bench *b, skr_status status, const char *subject);

// Reports a failure, and returns false.
bool bench_fail(bench *b, const char *subject, const char *message);

// Notes a file that no output may replace. It is an skr_file_callback, with a `bench`.
void bench_add_input(void *user, const char *path);

// Reports a failure if the file is an operand, or one that a scene uses.
bool bench_may_write(bench *b, const char *path);

// Replaces a file with these bytes, whole or not at all.
bool bench_save(bench *b, const char *path, const void *bytes, size_t size);

// ---- Tables go to standard output row by row, and into the JSON.

typedef struct bench_column {
  const char *name; // the heading, and the key in JSON
  int decimals;
} bench_column;

// The columns must last until the next table begins.
void bench_table(bench *b, const char *title, const bench_column *columns, size_t count);

// There is a value for each column. NaN stands for one that was not measured.
void bench_row(bench *b, const char *label, const double *values);

// Appends to `text`. Lack of memory is reported.
void bench_print(bench *b, app_bytes *text, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
