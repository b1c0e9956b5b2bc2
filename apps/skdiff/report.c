// What the reports share, and JUnit XML.
#include "skdiff/skdiff.h"

#include "common/terminal.h"

#include <stdlib.h>
#include <string.h>

const char *outcome_name(outcome kind) {
  static const char *const names[] = {"alike", "updated", "different", "missing", "error"};
  return names[kind];
}

void print_counts(FILE *stream, const case_list *list) {
  fprintf(stream, "%zu alike", list->counts[OUTCOME_ALIKE]);
  for (outcome kind = OUTCOME_UPDATED; kind < OUTCOME_COUNT; kind++)
    if (list->counts[kind])
      fprintf(stream, ", %zu %s%s", list->counts[kind], outcome_name(kind),
              kind == OUTCOME_ERROR && list->counts[kind] > 1 ? "s" : "");
}

void print_markup_text(FILE *stream, const char *text) {
  while (text && *text) {
    const size_t length = app_printable_length(text);
    if (!length)
      fprintf(stream, "\\x%02x", (unsigned char)*text);
    else if (strchr("<>&\"'", *text))
      fprintf(stream, "&#%d;", *text);
    else
      fwrite(text, 1, length, stream);
    text += length ? length : 1;
  }
}

static void print_junit_case(FILE *stream, const char *title, const test_case *test) {
  fputs("    <testcase classname=\"", stream);
  print_markup_text(stream, title);
  fputs("\" name=\"", stream);
  print_markup_text(stream, test->name);
  fprintf(stream, "\" time=\"%.3f\"", test->seconds);
  if (test->outcome < OUTCOME_DIFFERENT) {
    fputs("/>\n", stream);
    return;
  }
  fprintf(stream, ">\n      <%s type=\"%s\" message=\"",
          test->outcome == OUTCOME_ERROR ? "error" : "failure", outcome_name(test->outcome));
  print_markup_text(stream, test->detail);
  fputs("\"/>\n    </testcase>\n", stream);
}

void print_junit(FILE *stream, const char *title, const case_list *list) {
  double seconds = 0;
  for (size_t i = 0; i < list->count; i++)
    seconds += list->cases[i].seconds;
  fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"", stream);
  print_markup_text(stream, title);
  fprintf(stream, "\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"0\" time=\"%.3f\">\n",
          list->count, list->counts[OUTCOME_DIFFERENT] + list->counts[OUTCOME_MISSING],
          list->counts[OUTCOME_ERROR], seconds);
  for (size_t i = 0; i < list->count; i++)
    print_junit_case(stream, title, &list->cases[i]);
  fputs("  </testsuite>\n</testsuites>\n", stream);
}

bool save_bytes(skr_context *context, const char *path, const app_bytes *bytes, app_error *error) {
  if (!app_make_parents(path, error))
    return false;
  skr_file *file = NULL;
  const bool saved = skr_file_create(context, path, &file) == SKR_OK &&
                     skr_file_write(file, bytes->data, bytes->size) == SKR_OK &&
                     skr_file_commit(file) == SKR_OK;
  skr_file_destroy(file);
  return saved || app_fail(error, "%s", skr_context_message(context));
}

bool save_report(const app_output *report, report_printer print, const char *title,
                 const case_list *list, app_error *error) {
  const char *path = report->path;
  if (!path)
    return true;
  const char *user = report->needed_by ? report->needed_by : report->refused;
  if (user && report->existed)
    return app_fail(error, "the report was not written, because %s uses %s", user, path);
  app_bytes text = {0};
  FILE *stream = open_memstream(&text.data, &text.size);
  if (!stream)
    return app_fail(error, "out of memory");
  print(stream, title, list);
  const bool whole = !ferror(stream);
  skr_context *context = NULL;
  const bool saved = fclose(stream) == 0 && whole && skr_context_create(NULL, &context) == SKR_OK
                         ? save_bytes(context, path, &text, error)
                         : app_fail(error, "out of memory");
  skr_context_destroy(context);
  free(text.data);
  return saved;
}
