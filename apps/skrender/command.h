// skrender: what its command line asks for, and the parts that carry it out.
#pragma once

#include "common/jobs.h"
#include "common/program.h"
#include "skrender/frames.h"
#include "skrender/template/fields.h"

typedef enum task { TASK_LIST, TASK_CONVERT, TASK_BATCH, TASK_ROWS } task;

// A format that is no skr_codec.
typedef enum container {
  CONTAINER_NONE,
  CONTAINER_PDF,
  CONTAINER_ICON,
  CONTAINER_FRAMES
} container;

typedef struct command {
  task task;
  app_settings settings;
  const char *output, *out_dir, *rows;
  assignments assignments;
  bool to_stdout, quiet, stats, query_all, list_devices, list_fonts, ignored;
  uint32_t repeat;
  variants variants;
  frame_options frames;
  container container;
  bool pdf_1_4;
  int64_t creation_time; // of a PDF; -1 is now
  char **inputs;
  int input_count;
} command;

extern const app_program skrender_program;

// Returns APP_GO_ON, or the exit status if all is done or there was a usage error.
int read_command_line(command *self, int argc, char **argv);

// Loads a file, or "-", and applies --set and --text to it.
bool load_input(const command *self, app_worker *worker, const char *input, skr_document **document,
                app_error *error);

// Draws the outputs' source into them, and says why if it cannot.
bool convert(const command *self, app_worker *worker, const output_set *set);

// The same for a document that is loaded already. It prints nothing but the figures of --stats.
bool draw_outputs(const command *self, app_worker *worker, skr_document *document,
                  const output_set *set, app_error *error);

// Draws every input into --out-dir.
bool convert_batch(const command *self, app_error *error);

// Draws the input once for each row of --rows (template/rows.c).
bool convert_rows(const command *self, app_error *error);

// formats.c
APP_PARSER(parse_format); // command
void follow_extension(command *self,
                      const char *path); // if it is a container's, and no format is given
bool check_format(command *self, app_error *error);
const char *output_extension(const command *self);
bool name_outputs(const command *self, const char *path, const char *source, output_set *set);
skr_status save_icon(const command *self, skr_context *context, const skr_document *document,
                     const char *path);
// `first` is the first input. It loads the others itself.
bool save_pdf(const command *self, app_worker *worker, const skr_document *first, const char *path,
              app_error *error);

// peers.c
void follow_resvg(app_settings *settings);
bool read_file_url(char *operand, app_error *error); // turns a file:// URL into its path
void skip_missing_font_folders(command *self);

// listings.c: these print to standard output.
bool list_devices(const app_session *session, app_error *error);
bool list_fonts(const app_session *session, app_error *error);
bool list_elements(const command *self, app_worker *worker, app_error *error);

// os/heap.c: reduces page faults.
void prepare_heap(void);
// Takes up the small pages at the start of the heap: all, or all but what an icon needs.
void skip_small_pages(bool may_need_little);
void touch_heap(size_t bytes); // has the system clear so much of it now; any thread may call this

// os/warm_up.c: prepares the heap, and starts a thread that does ahead what is likely to be needed.
void begin_warm_up(const command *self);
void end_warm_up(void); // waits for that thread

// os/delay_load/preload.c: loads the libraries that a document is likely to need.
void preload_libraries(const char *path);
