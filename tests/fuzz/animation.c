// The targets for the parsers of animations. Each puts its input into a small document, and plays
// that.
#include "targets.h"

#include "base/env.h"

#include <skrender/animation.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 40 };

static bool draw(skr_context *context, const skr_document *document, void *data) {
  const skr_pixels pixels = {data, (size_t)SIDE * 4, SIDE, SIDE, SKR_FORMAT_RGBA_PREMULTIPLIED};
  return fuzz_accepted(context, skr_document_draw(context, document, NULL, &pixels));
}

// A moment that is reached through others must look like the same moment loaded by itself.
static void play(skr_context *context, const char *xml) {
  static const double times[] = {1e300, 0, 7.25, SKR_TIME_AT_REST, 0.3, 1.1};
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.fonts = fuzz_fonts(context);
  options.no_files = true;
  skr_document *moved = NULL, *loaded = NULL;
  if (!fuzz_accepted(context, skr_document_load(context, xml, strlen(xml), &options, &moved)))
    return;
  const skr_timing_info *timing = skr_document_timing(moved);
  REQUIRE(isfinite(timing->duration) && timing->duration >= timing->end && timing->end >= 0);
  REQUIRE(timing->duration >= timing->loop && timing->loop >= 0 && timing->loop_start >= 0);
  bool arrived = false;
  for (size_t i = 0; i < SKR_COUNT_OF(times); i++)
    arrived =
        fuzz_accepted(context, skr_document_set_time(context, moved, options.time = times[i]));
  uint32_t first[SIDE][SIDE], second[SIDE][SIDE];
  if (arrived &&
      fuzz_accepted(context, skr_document_load(context, xml, strlen(xml), &options, &loaded)) &&
      draw(context, moved, first) && draw(context, loaded, second))
    REQUIRE(memcmp(first, second, sizeof first) == 0);
  skr_document_destroy(moved);
  skr_document_destroy(loaded);
}

// Copies text as XML's character data, up to one of `stops`, and returns where it stopped.
static const char *escape(FILE *out, const char *text, const char *stops) {
  for (; !strchr(stops, *text); text++)
    if (strchr("<&'\"]", *text))
      fprintf(out, "&#%d;", *text);
    else
      fputc(*text > 0 && *text < ' ' ? ' ' : *text, out);
  return text;
}

// Each line is an animation element: its name, and then "|NAME=VALUE" for each attribute. The
// elements have the ids a, b, c and so on.
void fuzz_timing(skr_context *context, const char *text, size_t size) {
  char *xml = NULL;
  FILE *out = open_memstream(&xml, &size);
  REQUIRE(out);
  fputs("<svg viewBox='0 0 40 40'><path id='p' d='M5 5h9v9z' stroke='red'/>"
        "<rect id='r' x='9' width='9' height='50%' transform='scale(1.5)'>",
        out);
  for (char id = 'a'; *text && id <= 'h'; id++, text += *text != 0) {
    const char *name = text;
    fputc('<', out);
    text = escape(out, text, "|\n");
    fprintf(out, " id='%c'", id);
    while (*text == '|') {
      fputc(' ', out);
      text = escape(out, text + 1, "=|\n");
      fputs("='", out);
      text = escape(out, text + (*text == '='), "|\n");
      fputc('\'', out);
    }
    if (id > 'a') {
      fputs("/>", out);
      continue;
    }
    fputs("><mpath href='#p'/></", out); // for an animateMotion
    escape(out, name, "|\n");
    fputc('>', out);
  }
  fputs("</rect></svg>", out);
  fclose(out);
  play(context, xml);
  free(xml);
}

// The input is a style sheet.
void fuzz_keyframes(skr_context *context, const char *text, size_t size) {
  char *xml = NULL;
  FILE *out = open_memstream(&xml, &size);
  REQUIRE(out);
  fputs("<svg viewBox='0 0 40 40'><style>", out);
  escape(out, text, "");
  fputs("</style><g><rect id='r' x='9' width='9' height='50%' transform='rotate(9) skewX(5)'/>"
        "<path id='p' d='M5 5h9v9z' stroke='red'/></g><use href='#r' color='blue'/><circle r='7'/>"
        "<foreignObject width='30' height='30'><div style='height: 9px'/></foreignObject></svg>",
        out);
  fclose(out);
  play(context, xml);
  free(xml);
}
