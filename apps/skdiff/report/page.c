// The HTML page: its style, its data as JSON, and the script that shows them, all in one file.
//
// Embedded pictures come last, each as base64 in a block that the browser does not decode until its
// case is opened. So a page with a thousand failures works while it is still loading.
#include "skdiff/report/report.h"

// From the folder page/.
static const char body[] = {
#include "report_page_body_html.inc"
};
static const char style[] = {
#include "report_page_style_css.inc"
};
static const char viewer_script[] = {
#include "report_page_viewer_js.inc"
};
static const char cases_script[] = {
#include "report_page_cases_js.inc"
};

static void print_base64(FILE *stream, const app_bytes *bytes) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  char text[4096];
  size_t length = 0;
  for (size_t at = 0; at < bytes->size; at += 3) {
    const size_t left = bytes->size - at;
    uint32_t group = 0;
    for (size_t i = 0; i < 3; i++)
      group = group << 8 | (i < left ? (uint8_t)bytes->data[at + i] : 0);
    for (size_t i = 0; i < 4; i++)
      text[length++] = (char)(i <= left ? digits[group >> (18 - 6 * i) & 63] : '=');
    if (length == sizeof text || left <= 3) {
      fwrite(text, 1, length, stream);
      length = 0;
    }
  }
}

static void print_picture_blocks(FILE *stream, const case_list *list) {
  for (size_t i = 0; i < list->count; i++)
    for (role kind = 0; kind < ROLE_COUNT; kind++) {
      const app_bytes *png = &list->cases[i].pictures[kind].png;
      if (!png->size)
        continue;
      fprintf(stream, "<script type=\"text/plain\" id=\"%s-%zu\">", role_name(kind), i);
      print_base64(stream, png);
      fputs("</script>\n", stream);
    }
}

void print_page(FILE *stream, const run_report *report, picture_source source) {
  static const char *const allowed[] = {[PICTURES_BESIDE] = "img-src 'self' file: data:",
                                        [PICTURES_EMBEDDED] = "img-src data:",
                                        [PICTURES_SERVED] =
                                            "img-src 'self' data:; connect-src 'self'"};
  fprintf(stream,
          "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; %s; "
          "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<link rel=\"icon\" href=\"data:,\">\n<title>skdiff: ",
          allowed[source]);
  print_markup_text(stream, report_title(report));
  fprintf(stream,
          "</title>\n<style>\n%s</style>\n%s<script type=\"application/json\" id=\"data\">\n",
          style, body);
  print_json(stream, report, source);
  fprintf(stream, "</script>\n<script>\n%s</script>\n<script>\n%s</script>\n", viewer_script,
          cases_script);
  if (source == PICTURES_EMBEDDED)
    print_picture_blocks(stream, report->list);
  fputs("</html>\n", stream);
}
