// The HTML report: one file, with its pictures, its style and its script inside.
#include "skdiff/skdiff.h"

#include <stdint.h>

// From report.css and report.js.
static const char style[] = {
#include "report_css.inc"
};
static const char script[] = {
#include "report_js.inc"
};

static void print_base64(FILE *stream, const app_bytes *bytes) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (size_t at = 0; at < bytes->size; at += 3) {
    const size_t left = bytes->size - at;
    uint32_t group = 0;
    for (size_t i = 0; i < 3; i++)
      group = group << 8 | (i < left ? (uint8_t)bytes->data[at + i] : 0);
    for (size_t i = 0; i < 4; i++)
      fputc_unlocked(i <= left ? digits[group >> (18 - 6 * i) & 63] : '=', stream);
  }
}

static void print_pictures(FILE *stream, const test_case *test) {
  static const char *const roles[] = {"expected", "actual", "difference"};
  if (test->pngs[DIFFERENCE].size)
    fputs("<nav>\n"
          "<button data-view=\"side\" aria-pressed=\"true\">Side by side</button>\n"
          "<button data-view=\"slider\" aria-pressed=\"false\">Slider</button>\n"
          "<button data-view=\"difference\" aria-pressed=\"false\">Difference</button>\n"
          "</nav>\n",
          stream);
  fputs("<div class=\"pictures\" data-view=\"side\">\n", stream);
  for (role kind = 0; kind < ROLE_COUNT; kind++) {
    if (!test->pngs[kind].size)
      continue;
    fprintf(stream,
            "<figure class=\"%s\"><figcaption>%s</figcaption>"
            "<img alt=\"%s\" src=\"data:image/png;base64,",
            roles[kind], roles[kind], roles[kind]);
    print_base64(stream, &test->pngs[kind]);
    fputs("\"></figure>\n", stream);
  }
  fputs("<input type=\"range\" step=\"any\" aria-label=\"Where expected gives way to actual\">\n"
        "</div>\n",
        stream);
}

static void print_case(FILE *stream, const test_case *test) {
  const char *verdict = outcome_name(test->outcome);
  fprintf(stream, "<section class=\"case\">\n<header><span class=\"verdict %s\">%s</span><h2>",
          verdict, verdict);
  print_markup_text(stream, test->name);
  fputs("</h2><p>", stream);
  print_markup_text(stream, test->detail);
  fputs("</p></header>\n", stream);
  if (test->pngs[ACTUAL].size)
    print_pictures(stream, test);
  fputs("</section>\n", stream);
}

static void print_cases(FILE *stream, const case_list *list, outcome kind) {
  for (size_t i = 0; i < list->count; i++)
    if (list->cases[i].outcome == kind)
      print_case(stream, &list->cases[i]);
}

void print_html(FILE *stream, const char *title, const case_list *list) {
  fputs("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
        "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>skdiff: ",
        stream);
  print_markup_text(stream, title);
  fprintf(stream, "</title>\n<style>\n%s</style>\n<h1>", style);
  print_markup_text(stream, title);
  fputs("</h1>\n<p id=\"tally\">", stream);
  print_counts(stream, list);
  fputs("</p>\n", stream);
  static const outcome worst_first[] = {OUTCOME_ERROR, OUTCOME_DIFFERENT, OUTCOME_MISSING,
                                        OUTCOME_UPDATED};
  for (size_t i = 0; i < APP_COUNT_OF(worst_first); i++)
    print_cases(stream, list, worst_first[i]);
  if (list->counts[OUTCOME_ALIKE]) {
    fprintf(stream, "<details><summary>%zu alike</summary>\n", list->counts[OUTCOME_ALIKE]);
    print_cases(stream, list, OUTCOME_ALIKE);
    fputs("</details>\n", stream);
  }
  fprintf(stream, "<script>\n%s</script>\n</html>\n", script);
}
