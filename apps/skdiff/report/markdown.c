// A summary in Markdown, for a pull request. All of users' text stands in code spans, where no
// markup, link or mention is recognised.
#include "skdiff/report/report.h"

#include "common/terminal.h"

#include <stdlib.h>
#include <string.h>

// GitHub refuses a comment of over 65,536 characters.
enum { MAX_LISTED_CASES = 50, MAX_LISTED_BYTES = 40000 };

// A span is closed by as many backticks as opened it, so those outnumber any run within it.
static void print_code(FILE *stream, const char *text) {
  size_t longest = 0;
  for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
    longest = strspn(at, "`") > longest ? strspn(at, "`") : longest;
  const char *padding = longest || !*text ? " " : "";
  for (size_t i = 0; i <= longest; i++)
    fputc('`', stream);
  fputs(padding, stream);
  app_print_escaped(stream, text);
  fputs(padding, stream);
  for (size_t i = 0; i <= longest; i++)
    fputc('`', stream);
}

// Returns about how long it is.
static size_t print_case(FILE *stream, const test_case *test) {
  app_error summary;
  summarize_case(test, &summary);
  fprintf(stream, "- **%s** ", outcome_name(test->outcome));
  print_code(stream, test->name);
  fputs(": ", stream);
  const char *rest = summary.text;
  if (test->comparison && test->outcome != OUTCOME_ERROR && test->detail) { // only our own words
    fputs(test->detail, stream);
    rest += strlen(test->detail);
    if (*rest) {
      fputs("; over ", stream);
      rest += strlen("; over ");
    }
  }
  if (*rest)
    print_code(stream, rest);
  fputc('\n', stream);
  return strlen(test->name) + strlen(summary.text);
}

void print_markdown(FILE *stream, const run_report *report) {
  const case_list *list = report->list;
  const int status = exit_status(list);
  fprintf(stream, "### skdiff %s: ", status == EXIT_ALIKE ? "passed" : "failed");
  print_code(stream, report_title(report));
  fputs("\n\n", stream);
  print_counts(stream, list);
  fputs("\n\n", stream);
  static const outcome worst_first[] = {OUTCOME_ERROR,   OUTCOME_DIFFERENT, OUTCOME_MISSING,
                                        OUTCOME_ADDED,   OUTCOME_REMOVED,   OUTCOME_OBSOLETE,
                                        OUTCOME_UPDATED, OUTCOME_PRUNED};
  size_t listed = 0, bytes = 0, left_out = 0;
  bool any_failure = false;
  for (size_t i = 0; i < APP_COUNT_OF(worst_first); i++)
    for (const test_case *test = list->cases; test < list->cases + list->count; test++) {
      if (test->outcome != worst_first[i])
        continue;
      any_failure |= is_failure(test->outcome);
      if (listed++ < MAX_LISTED_CASES && bytes < MAX_LISTED_BYTES)
        bytes += print_case(stream, test);
      else
        left_out++;
    }
  if (left_out)
    fprintf(stream, "- and %zu more\n", left_out);
  char *command =
      any_failure && report->options->mode != MODE_PAIR ? accept_command(report, NULL) : NULL;
  if (command) {
    fputs("\nTo accept all changes: ", stream);
    print_code(stream, command);
    fputc('\n', stream);
  }
  free(command);
}
