// Each group of bars has its own scale, on which its slowest fills the width.
#include "chart.h"

#include <skrender/document.h>
#include <skrender/output.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 760, LEFT = 150, MAX_BAR_LENGTH = 490, TOP = 76, BAR = 15, GAP = 13 };
static const char *const colors[CHART_MAX_BARS] = {"#e8475f", "#4a6fb5", "#a9b2c3"};

// What XML cannot hold becomes the replacement character.
static void print_text(bench *b, app_bytes *svg, const char *text) {
  while (*text) {
    const int length = (int)app_printable_length(text);
    if (!length)
      bench_print(b, svg, "&#xfffd;");
    else if (strchr("<>&", *text))
      bench_print(b, svg, "&#%d;", *text);
    else
      bench_print(b, svg, "%.*s", length, text);
    text += length ? length : 1;
  }
}

static void print_group(bench *b, app_bytes *svg, const chart *c, const chart_group *group,
                        size_t top) {
  double slowest = 0;
  for (size_t i = 0; i < CHART_MAX_BARS && c->names[i]; i++)
    slowest = fmax(slowest, group->ms[i]);
  bench_print(b, svg, "<text x='%d' y='%zu' text-anchor='end' font-size='13'>", LEFT - 10,
              top + c->bars * BAR / 2 + 4);
  print_text(b, svg, group->label);
  bench_print(b, svg, "</text>\n");
  for (size_t i = 0; i < CHART_MAX_BARS && c->names[i]; i++) {
    const double length = MAX_BAR_LENGTH * group->ms[i] / slowest;
    bench_print(b, svg,
                "<rect x='%d' y='%zu' width='%.1f' height='%d' rx='2' fill='%s'/>"
                "<text x='%.1f' y='%zu'>%.*f ms",
                LEFT, top + i * BAR, length, BAR - 2, colors[i], LEFT + length + 6,
                top + i * BAR + 11, group->ms[i] < 10 ? 2 : 1, group->ms[i]);
    if (i)
      bench_print(b, svg, " <tspan fill='#778'>(%.1f&#215;)</tspan>", group->ms[i] / group->ms[0]);
    bench_print(b, svg, "</text>\n");
  }
}

static void print_chart(bench *b, app_bytes *svg, const chart *c) {
  const size_t pitch = c->bars * BAR + GAP;
  bench_print(b, svg,
              "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%zu' "
              "font-family='sans-serif' font-size='11' fill='#223'>\n"
              "<rect width='100%%' height='100%%' fill='#fff'/>\n"
              "<text x='%d' y='28' font-size='16' font-weight='bold'>Time for a frame</text>\n"
              "<text x='%d' y='44' fill='#778'>",
              WIDTH, TOP + c->count * pitch + GAP, LEFT, LEFT);
  print_text(b, svg, skr_context_device(b->context)->name);
  bench_print(b, svg, ", %u threads. Shorter is better.</text>\n", skr_context_threads(b->context));
  for (size_t i = 0; i < CHART_MAX_BARS && c->names[i]; i++)
    bench_print(b, svg,
                "<rect x='%zu' y='54' width='11' height='11' rx='2' fill='%s'/>"
                "<text x='%zu' y='64'>%s</text>\n",
                LEFT + 90 * i, colors[i], LEFT + 90 * i + 16, c->names[i]);
  for (size_t i = 0; i < c->count; i++)
    print_group(b, svg, c, &c->groups[i], TOP + i * pitch);
  bench_print(b, svg, "</svg>\n");
}

void chart_save(bench *b, const chart *c, const char *path) {
  app_bytes svg = {0};
  print_chart(b, &svg, c);
  skr_document *document = NULL;
  skr_output_options options = SKR_OUTPUT_OPTIONS_INIT;
  options.width = 2 * WIDTH;
  if (app_is_svg_name(path))
    bench_save(b, path, svg.data, svg.size);
  else if (bench_may_write(b, path) &&
           bench_check(b, skr_document_load(b->context, svg.data, svg.size, NULL, &document), path))
    bench_check(b, skr_output_save(b->context, document, &options, path), "saving");
  skr_document_destroy(document);
  free(svg.data);
}
