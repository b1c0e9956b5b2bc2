// A bar chart as a widget: the document is edited, asked what is under the mouse, redrawn where it
// has changed, and labelled on a canvas. It prints the edited SVG.
#include <skrender/context.h>
#include <skrender/edit.h>
#include <skrender/encode.h>
#include <skrender/redraw.h>
#include <skrender/text.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 256, HEIGHT = 160 };

static const char chart[] = "<svg xmlns='http://www.w3.org/2000/svg' width='256' height='160'>"
                            "<style>rect { fill: #8ab } .hot { fill: #f40 }</style>"
                            "<g transform='translate(0 150) scale(1 -1)'>"
                            "<rect id='may' x='20' width='40' height='50'/>"
                            "<rect id='june' x='100' width='40' height='70'/></g></svg>";

static skr_context *context;
static uint32_t memory[HEIGHT][WIDTH];
static const skr_pixels window = {memory, sizeof *memory, WIDTH, HEIGHT,
                                  SKR_FORMAT_BGRA_PREMULTIPLIED};

static void check(skr_status status) {
  if (status == SKR_OK)
    return;
  fprintf(stderr, "live: %s\n", context ? skr_context_message(context) : skr_status_name(status));
  exit(1);
}

static void grow_bar(skr_document *document) {
  skr_element bar = 0;
  check(skr_document_find(context, document, "may", &bar));
  check(skr_document_set_attribute(context, document, bar, "height", "90"));
}

static void highlight(skr_document *document, double x, double y) {
  skr_element under = 0;
  check(skr_document_element_at(context, document, x, y, &under));
  if (under)
    check(skr_document_set_class(context, document, under, "hot", true));
}

static void redraw(skr_live_view *live, const skr_document *document) {
  skr_damage damage;
  check(skr_live_view_draw(live, skr_document_picture(document), NULL, &window, &damage));
  for (const skr_rect *rect = damage.rects; rect < damage.rects + damage.count; rect++)
    fprintf(stderr, "present %g %g %g %g\n", rect->x0, rect->y0, rect->x1, rect->y1);
}

// A bubble with wrapped text, and the chart again as a thumbnail.
static skr_picture *record_tooltip(skr_fonts *fonts, const skr_document *document) {
  skr_canvas *canvas = NULL;
  skr_path_builder *builder = NULL;
  skr_path *bubble = NULL;
  skr_picture *tooltip = NULL;
  skr_paint paint = SKR_PAINT_INIT;
  paint.color = (skr_color){1, 1, 0.8f, 1};
  check(skr_canvas_create(context, &canvas));
  check(skr_path_builder_create(context, &builder));

  skr_path_builder_svg(builder, "M0 0H90V70H20L0 85Z");
  check(skr_path_builder_finish(builder, &bubble));
  skr_canvas_fill(canvas, bubble, SKR_FILL_NONZERO, &paint);

  skr_paragraph paragraph = SKR_PARAGRAPH_INIT;
  paragraph.box = (skr_rect){4, 4, 86, 44};
  skr_text_options options = SKR_TEXT_OPTIONS_INIT;
  options.font_size = 12;
  options.align = SKR_ALIGN_CENTER;
  skr_canvas_fill_paragraph(canvas, fonts, "June: 70 orders, all on time", &paragraph, &options,
                            NULL);

  skr_canvas_translate(canvas, 30, 38);
  skr_canvas_scale(canvas, 0.2, 0.2);
  skr_canvas_draw_picture(canvas, skr_document_picture(document));
  check(skr_canvas_finish(canvas, &tooltip));

  skr_path_release(bubble);
  skr_path_builder_destroy(builder);
  skr_canvas_destroy(canvas);
  return tooltip;
}

static void show_tooltip(const skr_picture *tooltip) {
  skr_view view = SKR_VIEW_INIT;
  view.transform.e = 145;
  view.transform.f = 10;
  check(skr_picture_draw_over(context, tooltip, &view, 0.9f, SKR_BLEND_NORMAL, &window));
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: live OUT.png\n", stderr);
    return 2;
  }
  skr_document *document = NULL;
  skr_live_view *live = NULL;
  skr_fonts *fonts = NULL;
  check(skr_context_create(NULL, &context));
  check(skr_document_load(context, chart, strlen(chart), NULL, &document));
  check(skr_live_view_create(context, &live));
  check(skr_fonts_create(context, &fonts));

  redraw(live, document);
  grow_bar(document);
  redraw(live, document);
  highlight(document, 120, 100);
  redraw(live, document);
  skr_picture *tooltip = record_tooltip(fonts, document);
  show_tooltip(tooltip);
  skr_file *file = NULL;
  check(skr_file_create(context, argv[1], &file));
  check(skr_encode(context, &window, NULL, skr_file_write, file));
  check(skr_file_commit(file));
  skr_file_destroy(file);

  const char *svg = NULL;
  size_t size = 0;
  check(skr_document_write(context, document, &svg, &size));
  fwrite(svg, 1, size, stdout);

  skr_picture_release(tooltip);
  skr_fonts_destroy(fonts);
  skr_live_view_destroy(live);
  skr_document_destroy(document);
  skr_context_destroy(context);
  return 0;
}
