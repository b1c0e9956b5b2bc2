// The results as JSON, which docs/golden-tests.md describes. The HTML page is made from the same
// data, with its own way of naming pictures.
#include "skdiff/report/report.h"

#include "common/terminal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct json_writer {
  FILE *stream;
  const run_report *report;
  picture_source source;
} json_writer;

// For a page, "<" is escaped, which could end its script element. Characters that cannot be shown
// are spelled out as they are on the terminal.
static void print_page_string(FILE *stream, const char *text) {
  fputc('"', stream);
  while (*text) {
    const size_t length = app_printable_length(text);
    if (!length)
      fprintf(stream, "\\\\x%02x", (unsigned char)*text);
    else if (strchr("<\"\\", *text))
      fprintf(stream, "\\u%04x", *text);
    else
      fwrite(text, 1, length, stream);
    text += length ? length : 1;
  }
  fputc('"', stream);
}

// `before` is JSON that comes first, such as a key. `text` may be NULL.
static void print_string(const json_writer *self, const char *before, const char *text) {
  fputs(before, self->stream);
  if (!text)
    fputs("null", self->stream);
  else if (self->source == PICTURES_ON_DISK)
    app_print_json(self->stream, text);
  else
    print_page_string(self->stream, text);
}

static void print_command(const json_writer *self, const test_case *test, bool wanted) {
  char *command = wanted && self->report->options->mode != MODE_PAIR
                      ? accept_command(self->report, test)
                      : NULL;
  print_string(self, ", \"accept\": ", command);
  free(command);
}

// ---- Pictures

static void print_url(FILE *stream, const char *path) {
  static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./";
  fputs(", \"url\": \"./", stream);
  for (; *path; path++)
    fprintf(stream, strchr(plain, *path) ? "%c" : "%%%02X", (unsigned char)*path);
  fputc('"', stream);
}

static void print_picture(const json_writer *self, const test_case *test, role kind) {
  FILE *stream = self->stream;
  const case_picture *picture = &test->pictures[kind];
  const size_t index = (size_t)(test - self->report->list->cases);
  fprintf(stream, ", \"%s\": ", role_name(kind));
  if (!picture->width) {
    fputs("null", stream);
    return;
  }
  fprintf(stream, "{\"width\": %u, \"height\": %u", picture->width, picture->height);
  if (self->source == PICTURES_ON_DISK) {
    print_string(self, ", \"file\": ", picture->saved ? picture->file.path : NULL);
  } else if (self->source == PICTURES_BESIDE) {
    if (picture->saved) {
      const char *relative = picture->file.path + strlen(self->report->options->out_dir);
      print_url(stream, relative + (*relative == '/'));
    }
  } else if (picture->png.size) {
    fprintf(stream,
            self->source == PICTURES_SERVED ? ", \"url\": \"%s/%zu\"" : ", \"block\": \"%s-%zu\"",
            role_name(kind), index);
    if (picture->is_patch)
      fprintf(stream, ", \"patch\": [%u, %u]", picture->patch_x, picture->patch_y);
  }
  fputc('}', stream);
}

// ---- The comparison

static void print_region(const json_writer *self, const test_case *test, uint32_t region) {
  const skr_rect box = test->comparison->regions[region];
  fprintf(self->stream,
          "%s{\"x\": %.0f, \"y\": %.0f, \"width\": %.0f, \"height\": %.0f, \"elements\": [",
          region ? ", " : "", box.x0, box.y0, box.x1 - box.x0, box.y1 - box.y0);
  const char *opening = "{\"tag\": ";
  for (size_t i = 0; i < test->element_count; i++) {
    const element_note *note = &test->elements[i];
    if (note->region != region)
      continue;
    print_string(self, opening, note->tag);
    print_string(self, ", \"id\": ", note->id);
    print_string(self, ", \"ancestor_id\": ", note->ancestor_id);
    fprintf(self->stream, ", \"line\": %u}", note->line);
    opening = ", {\"tag\": ";
  }
  fputs("]}", self->stream);
}

static void print_gaps(FILE *stream, const char *key, const skr_gap gaps[SKR_MAX_GAPS]) {
  fprintf(stream, ", \"%s\": [", key);
  for (int i = 0, printed = 0; i < SKR_MAX_GAPS; i++)
    if (gaps[i].size)
      fprintf(stream, "%s{\"at\": %u, \"size\": %u}", printed++ ? ", " : "", gaps[i].at,
              gaps[i].size);
  fputc(']', stream);
}

static void print_comparison(const json_writer *self, const test_case *test) {
  const skr_comparison *result = test->comparison;
  if (!result) {
    fputs(", \"comparison\": null", self->stream);
    return;
  }
  fprintf(self->stream,
          ", \"comparison\": {\"pixels\": %" PRIu64 ", \"different\": %" PRIu64
          ", \"forgiven\": %" PRIu64 ", \"ignored\": %" PRIu64 ", \"largest\": %u, \"regions\": [",
          result->pixels, result->different, result->forgiven, result->ignored, result->largest);
  for (uint32_t i = 0; i < result->region_count; i++)
    print_region(self, test, i);
  fputc(']', self->stream);
  print_gaps(self->stream, "column_gaps", result->column_gaps);
  print_gaps(self->stream, "row_gaps", result->row_gaps);
  fputc('}', self->stream);
}

// ---- The whole

static void print_case(const json_writer *self, const test_case *test) {
  FILE *stream = self->stream;
  print_string(self, "{\"name\": ", test->name);
  print_string(self, ", \"outcome\": ", outcome_name(test->outcome));
  print_string(self, ", \"detail\": ", test->detail ? test->detail : "");
  print_string(self, ", \"expected_path\": ", test->paths[EXPECTED]);
  print_string(self, ", \"actual_path\": ", test->paths[ACTUAL]);
  fprintf(stream, ", \"seconds\": %.3f", test->seconds);
  for (role kind = 0; kind < ROLE_COUNT; kind++)
    print_picture(self, test, kind);
  print_comparison(self, test);
  fputs(", \"warnings\": [", stream);
  const app_bytes *warnings = &test->warnings;
  for (size_t at = 0; at < warnings->size; at += strlen(warnings->data + at) + 1)
    print_string(self, at ? ", " : "", warnings->data + at);
  fputc(']', stream);
  print_command(self, test, is_acceptable(test->outcome));
  fputc('}', stream);
}

void print_json(FILE *stream, const run_report *report, picture_source source) {
  const json_writer self = {.stream = stream, .report = report, .source = source};
  const case_list *list = report->list;
  bool any_failure = false;
  for (size_t i = 0; i < list->count; i++)
    any_failure |= is_failure(list->cases[i].outcome);
  print_string(&self, "{\"version\": 1, \"title\": ", report_title(report));
  fprintf(stream, ", \"passed\": %s", exit_status(list) == EXIT_ALIKE ? "true" : "false");
  print_command(&self, NULL, any_failure);
  if (source == PICTURES_SERVED)
    fputs(", \"review\": true", stream);
  fputs(",\n \"counts\": {", stream);
  for (outcome kind = 0; kind < OUTCOME_COUNT; kind++)
    fprintf(stream, "%s\"%s\": %zu", kind ? ", " : "", outcome_name(kind),
            count_outcome(list, kind));
  fputs("},\n \"cases\": [", stream);
  for (size_t i = 0; i < list->count; i++) {
    fputs(i ? ",\n  " : "\n  ", stream);
    print_case(&self, &list->cases[i]);
  }
  fputs("\n ]}\n", stream);
}
