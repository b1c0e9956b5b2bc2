// The lines on the terminal, the writing of report files, and the texts that all reports share.
#include "skdiff/report/report.h"

#include "common/terminal.h"
#include "os/output.h"
#include "skdiff/os/files.h"

#include <errno.h>
#include <string.h>

enum { MAX_SUMMARIZED_ELEMENTS = 3 };

int exit_status(const case_list *list) {
  bool failed = false;
  for (size_t i = 0; i < list->count; i++)
    failed |= is_failure(list->cases[i].outcome);
  if (count_outcome(list, OUTCOME_ERROR))
    return EXIT_ERROR;
  return failed ? EXIT_DIFFERENT : EXIT_ALIKE;
}

// ---- Texts

const char *report_title(const run_report *report) {
  const diff_options *options = report->options;
  return options->mode == MODE_PAIR ? app_input_name(options->expected) : options->actual;
}

void print_counts(FILE *stream, const case_list *list) {
  fprintf(stream, "%zu alike", count_outcome(list, OUTCOME_ALIKE));
  for (outcome kind = OUTCOME_UPDATED; kind < OUTCOME_COUNT; kind++) {
    const size_t count = count_outcome(list, kind);
    if (count)
      fprintf(stream, ", %zu %s%s", count, outcome_name(kind),
              kind == OUTCOME_ERROR && count > 1 ? "s" : "");
  }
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

void describe_element_note(const element_note *note, app_error *text) {
  if (note->id)
    app_fail(text, "%.40s#%.80s (line %u)", note->tag, note->id, note->line);
  else if (note->ancestor_id)
    app_fail(text, "%.40s in #%.80s (line %u)", note->tag, note->ancestor_id, note->line);
  else
    app_fail(text, "%.40s (line %u)", note->tag, note->line);
}

// It takes the topmost element of each region, once.
void summarize_case(const test_case *test, app_error *summary) {
  app_error names = {0};
  int count = 0;
  for (size_t i = 0; i < test->element_count && count <= MAX_SUMMARIZED_ELEMENTS; i++) {
    app_error name;
    describe_element_note(&test->elements[i], &name);
    if ((i && test->elements[i].region == test->elements[i - 1].region) ||
        strstr(names.text, name.text))
      continue;
    if (count == MAX_SUMMARIZED_ELEMENTS)
      app_fail(&names, "%s and more", names.text);
    else
      app_fail(&names, "%s%s%s", names.text, count ? ", " : "; over ", name.text);
    count++;
  }
  app_fail(summary, "%s%s", test->detail ? test->detail : "", names.text);
}

// ---- The terminal

void print_outcomes(const run_report *report, bool verbose) {
  const bool many = report->options->mode != MODE_PAIR;
  for (size_t i = 0; i < report->list->count; i++) {
    const test_case *test = &report->list->cases[i];
    app_error summary;
    summarize_case(test, &summary);
    if (test->outcome == OUTCOME_ERROR) {
      app_say("%s", summary.text);
    } else if (verbose && (test->outcome != OUTCOME_ALIKE || !many)) {
      printf("%s: ", outcome_name(test->outcome));
      if (many) {
        app_print_escaped(stdout, test->name);
        fputs(": ", stdout);
      }
      app_print_escaped(stdout, summary.text);
      putchar('\n');
    }
  }
  if (verbose && many) {
    print_counts(stdout, report->list);
    putchar('\n');
  }
}

// ---- Files

static void print_report(FILE *stream, const run_report *report, report_kind kind) {
  if (kind == REPORT_JUNIT)
    print_junit(stream, report);
  else if (kind == REPORT_JSON)
    print_json(stream, report, PICTURES_ON_DISK);
  else if (kind == REPORT_MARKDOWN)
    print_markdown(stream, report);
  else
    print_page(stream, report, kind == REPORT_HTML ? PICTURES_EMBEDDED : PICTURES_BESIDE);
}

static bool save_report(const run_report *report, report_kind kind, app_error *error) {
  const app_output *wanted = &report->options->reports[kind];
  const char *path = wanted->path, *user = wanted->needed_by ? wanted->needed_by : wanted->refused;
  if (user && wanted->existed)
    return app_fail(error, "the report was not written, because %s uses %s", user, path);
  if (!app_make_parents(path, error))
    return false;
  skr_os_output output;
  FILE *stream = skr_os_output_open(&output, path) ? diff_os_stream_to(output.file) : NULL;
  bool saved = stream;
  if (stream) {
    print_report(stream, report, kind);
    saved = !ferror(stream);
    saved = fclose(stream) == 0 && saved && skr_os_output_commit(&output);
  }
  if (!saved)
    app_fail(error, "cannot write %s: %s", path, strerror(errno));
  skr_os_output_close(&output);
  return saved;
}

bool save_reports(const run_report *report, app_error *error) {
  for (report_kind kind = 0; kind < REPORT_KIND_COUNT; kind++)
    if (report->options->reports[kind].path && !save_report(report, kind, error))
      return false;
  return true;
}
