// skrender: what its command line asks for, and the parts that carry it out.
#pragma once

#include "common/jobs.h"
#include "common/program.h"

typedef enum task { TASK_LIST, TASK_CONVERT, TASK_BATCH } task;

typedef struct command {
  task task;
  app_settings settings;
  const char *output, *out_dir;
  bool to_stdout, quiet, stats, query_all, list_devices, list_fonts, ignored;
  uint32_t repeat;
  char **inputs;
  int input_count;
} command;

extern const app_program skrender_program;

// Returns APP_GO_ON, or the exit status if all is done or there was a usage error.
int read_command_line(command *self, int argc, char **argv);

// Loads a file, or "-".
bool load_input(const command *self, app_worker *worker, const char *input, skr_document **document,
                app_error *error);

// Draws an output's source into it, and says why if it cannot.
bool convert(const command *self, app_worker *worker, const app_output *output);

// Draws every input into --out-dir.
bool convert_batch(const command *self, app_error *error);

// listings.c: these print to standard output.
bool list_devices(const app_session *session, app_error *error);
bool list_fonts(const app_session *session, app_error *error);
bool list_elements(const command *self, app_worker *worker, app_error *error);

// os/heap.c: reduces page faults.
void prepare_heap(void);
