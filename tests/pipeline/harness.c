// Short ways to record.
#include "tests.h"

#include <string.h>

bool is_native(void) {
  return strcmp(skr_context_device(shared_context)->kind, "native") == 0;
}

skr_canvas *new_canvas(void) {
  skr_canvas *canvas = NULL;
  assert_ok(skr_canvas_create(shared_context, &canvas));
  return canvas;
}

skr_picture *finish(skr_canvas *canvas) {
  skr_picture *picture = NULL;
  assert_done(shared_context, skr_canvas_finish(canvas, &picture));
  skr_canvas_destroy(canvas);
  return picture;
}

skr_paint paint_of(skr_color color) {
  skr_paint paint = SKR_PAINT_INIT;
  paint.color = color;
  return paint;
}

skr_color random_color(uint64_t *seed, bool opaque) {
  const uint64_t bits = random_bits(seed);
  return (skr_color){(float)(bits & 255) / 255, (float)(bits >> 8 & 255) / 255,
                     (float)(bits >> 16 & 255) / 255,
                     opaque ? 1 : (float)(48 + (bits >> 24) % 192) / 255};
}

void fill_figure(skr_canvas *canvas, const figure *fig, skr_fill_rule rule, skr_color color) {
  skr_path *path = figure_path(shared_context, fig);
  const skr_paint paint = paint_of(color);
  skr_canvas_fill(canvas, path, rule, &paint);
  skr_path_release(path);
}

void stroke_figure(skr_canvas *canvas, const figure *fig, const skr_stroke *stroke,
                   skr_color color) {
  skr_path *path = figure_path(shared_context, fig);
  const skr_paint paint = paint_of(color);
  skr_canvas_stroke(canvas, path, stroke, &paint);
  skr_path_release(path);
}

void fill_box(skr_canvas *canvas, skr_rect box, skr_color color) {
  const skr_paint paint = paint_of(color);
  skr_canvas_fill_rect(canvas, box, &paint);
}
