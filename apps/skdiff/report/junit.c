// JUnit XML, for CI systems. An obsolete golden picture is a test that was skipped.
#include "skdiff/report/report.h"

static void print_case(FILE *stream, const char *title, const test_case *test) {
  fputs("    <testcase classname=\"", stream);
  print_markup_text(stream, title);
  fputs("\" name=\"", stream);
  print_markup_text(stream, test->name);
  fprintf(stream, "\" time=\"%.3f\"", test->seconds);
  if (test->outcome != OUTCOME_ERROR && !is_acceptable(test->outcome)) {
    fputs("/>\n", stream);
    return;
  }
  if (test->outcome == OUTCOME_OBSOLETE)
    fputs(">\n      <skipped message=\"", stream);
  else
    fprintf(stream, ">\n      <%s type=\"%s\" message=\"",
            test->outcome == OUTCOME_ERROR ? "error" : "failure", outcome_name(test->outcome));
  app_error summary;
  summarize_case(test, &summary);
  print_markup_text(stream, summary.text);
  fputs("\"/>\n    </testcase>\n", stream);
}

void print_junit(FILE *stream, const run_report *report) {
  const case_list *list = report->list;
  double seconds = 0;
  size_t failures = 0;
  for (size_t i = 0; i < list->count; i++) {
    seconds += list->cases[i].seconds;
    failures += is_failure(list->cases[i].outcome);
  }
  fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"", stream);
  print_markup_text(stream, report_title(report));
  fprintf(stream,
          "\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n",
          list->count, failures, count_outcome(list, OUTCOME_ERROR),
          count_outcome(list, OUTCOME_OBSOLETE), seconds);
  for (size_t i = 0; i < list->count; i++)
    print_case(stream, report_title(report), &list->cases[i]);
  fputs("  </testsuite>\n</testsuites>\n", stream);
}
