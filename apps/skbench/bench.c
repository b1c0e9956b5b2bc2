// Starts and ends a command, and reports its results as text and as JSON.
#include "bench.h"

#include <skrender/encode.h>

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { LABEL_WIDTH = 22, MIN_COLUMN_WIDTH = 7 };

static const app_option shared_rows[] = {
    {"device", NULL, "auto|native|cpu|gpu|N", app_parse_text, offsetof(bench, options.device),
     "What to run on, as for skrender. The default is native", .section = "Measuring"},
    {"config", NULL, "NAME", app_parse_text, offsetof(bench, options.config),
     .help = "A kernel config, by name or as a file, in place of the device's own"},
    {"threads", "j", "N", app_parse_count, offsetof(bench, options.threads),
     "Maximum number of threads. The default is all that the process may use", .high = 1024},
    {"repeat", NULL, "N", app_parse_count, offsetof(bench, repeat),
     "Take the best of this many runs. The default is 7", .low = 1, .high = 100000},
    {"json", NULL, "FILE", app_parse_text, offsetof(bench, json_path),
     .help = "Also write the results to this file"},
};

bool bench_fail(bench *b, const char *subject, const char *message) {
  app_say("%s: %s", subject, message);
  b->failed = true;
  return false;
}

bool bench_check(bench *b, skr_status status, const char *subject) {
  return status == SKR_OK || bench_fail(b, subject, skr_context_message(b->context));
}

void bench_print(bench *b, app_bytes *text, const char *format, ...) {
  char *more = NULL;
  va_list arguments;
  va_start(arguments, format);
  const int length = vasprintf(&more, format, arguments);
  va_end(arguments);
  if ((length < 0 || !app_bytes_append(text, more, (size_t)length)) && !b->failed)
    bench_fail(b, "writing text", skr_status_name(SKR_ERROR_MEMORY));
  if (length >= 0)
    free(more);
}

static void add_string(bench *b, const char *before, const char *text) {
  fputs(before, b->json);
  app_print_json(b->json, text);
}

int bench_start(bench *b, const app_program *program, const app_option *rows, size_t row_count,
                void *base, int argc, char **argv) {
  *b = (bench){.options = SKR_CONTEXT_OPTIONS_INIT, .repeat = 7, .operands = argv + 1};
  b->options.device = "native";
  b->options.resident = true;
  app_table table = {0};
  app_table_add(&table, rows, row_count, base);
  app_table_add(&table, shared_rows, APP_COUNT_OF(shared_rows), b);
  const int status = app_program_start(program, &table, argc, argv, &b->operand_count);
  if (status != APP_GO_ON)
    return status;
  if (skr_context_create(&b->options, &b->context) != SKR_OK) {
    app_say("%s", skr_status_name(SKR_ERROR_MEMORY));
    return 1;
  }
  skr_context_set_cache_budget(b->context, 0); // a measured frame reuses nothing of the last
  if (bench_check(b, skr_context_open(b->context), "opening the device"))
    b->json = open_memstream(&b->json_text, &b->json_size);
  if (!b->json) {
    if (!b->failed)
      app_say("%s", skr_status_name(SKR_ERROR_MEMORY));
    skr_context_destroy(b->context);
    return 1;
  }
  for (int i = 0; i < b->operand_count; i++)
    bench_add_input(b, b->operands[i]);
  const skr_device_info *device = skr_context_device(b->context);
  const uint32_t threads = skr_context_threads(b->context);
  app_print_escaped(stdout, device->name);
  printf(", config ");
  app_print_escaped(stdout, device->config);
  printf(", %u threads, best of %u\n", threads, b->repeat);
  add_string(b, "{\"version\": ", skr_version());
  add_string(b, ", \"device\": ", device->name);
  add_string(b, ", \"config\": ", device->config);
  fprintf(b->json, ", \"threads\": %u, \"repeat\": %u, \"tables\": [", threads, b->repeat);
  return APP_GO_ON;
}

static int width_of(const bench_column *column) {
  const int length = (int)strlen(column->name);
  return 2 + (length > MIN_COLUMN_WIDTH ? length : MIN_COLUMN_WIDTH);
}

void bench_table(bench *b, const char *title, const bench_column *columns, size_t count) {
  add_string(b, b->columns ? "]},\n {\"title\": " : "\n {\"title\": ", title);
  fprintf(b->json, ", \"rows\": [");
  b->columns = columns;
  b->column_count = count;
  b->row_count = 0;
  printf("\n%s\n%*s", title, LABEL_WIDTH, "");
  for (size_t i = 0; i < count; i++)
    printf("%*s", width_of(&columns[i]), columns[i].name);
  printf("\n");
}

void bench_row(bench *b, const char *label, const double *values) {
  add_string(b, b->row_count++ ? ",\n  {\"name\": " : "\n  {\"name\": ", label);
  app_print_escaped(stdout, label);
  const size_t length = strlen(label);
  printf("%*s", length < LABEL_WIDTH ? LABEL_WIDTH - (int)length : 0, "");
  for (size_t i = 0; i < b->column_count; i++) {
    const bench_column *column = &b->columns[i];
    add_string(b, ", ", column->name);
    if (isfinite(values[i])) {
      printf(" %*.*f", width_of(column) - 1, column->decimals, values[i]);
      fprintf(b->json, ": %.9g", values[i]);
    } else {
      printf("%*s", width_of(column), "-");
      fprintf(b->json, ": null");
    }
  }
  fprintf(b->json, "}");
  printf("\n");
  fflush(stdout);
}

void bench_add_input(void *user, const char *path) {
  bench *b = user;
  if (!app_bytes_append(&b->inputs, path, strlen(path) + 1))
    bench_fail(b, path, skr_status_name(SKR_ERROR_MEMORY));
}

bool bench_may_write(bench *b, const char *path) {
  for (size_t at = 0; at < b->inputs.size; at += strlen(b->inputs.data + at) + 1)
    if (app_same_file(path, b->inputs.data + at))
      return bench_fail(b, path, "is an input, and is not overwritten");
  return true;
}

bool bench_save(bench *b, const char *path, const void *bytes, size_t size) {
  if (!bench_may_write(b, path))
    return false;
  skr_file *file = NULL;
  skr_status status = skr_file_create(b->context, path, &file);
  if (status == SKR_OK)
    status = skr_file_write(file, bytes, size);
  if (status == SKR_OK)
    status = skr_file_commit(file);
  skr_file_destroy(file);
  return bench_check(b, status, "saving");
}

int bench_finish(bench *b) {
  fprintf(b->json, "%s]}\n", b->columns ? "]}" : "");
  b->failed |= !app_finish_output();
  const bool lost = ferror(b->json);
  if (fclose(b->json) != 0 || lost)
    bench_fail(b, "writing JSON", skr_status_name(SKR_ERROR_MEMORY));
  else if (b->json_path)
    bench_save(b, b->json_path, b->json_text, b->json_size);
  free(b->json_text);
  free(b->inputs.data);
  skr_context_destroy(b->context);
  return b->failed;
}
