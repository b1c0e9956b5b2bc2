// Contexts on the device under test, and short ways to record.
#include "tests.h"

#include <stdio.h>
#include <unistd.h>

skr_context *shared_context;

skr_context *new_context(const char *settings, uint32_t threads) {
  skr_context_options options = SKR_CONTEXT_OPTIONS_INIT;
  const char *device = getenv("SKR_TEST_DEVICE"), *folder = getenv("TMPDIR");
  options.device = device ? device : "native";
  options.config = getenv("SKR_TEST_CONFIG");
  options.threads = threads;
  char path[4096];
  if (settings) {
    snprintf(path, sizeof path, "%s/skrender-config-XXXXXX", folder ? folder : "/tmp");
    const int file = mkstemp(path);
    assert_true(dprintf(file, "skrender-config 1\nbase %s\n%s\n",
                        skr_context_device(shared_context)->config, settings) > 0);
    close(file);
    options.config = path;
  }
  skr_context *context = NULL;
  assert_ok(skr_context_create(&options, &context));
  if (settings) {
    const skr_status opened = skr_context_open(context);
    unlink(path);
    assert_done(context, opened);
  }
  return context;
}

int rounds(int wanted) {
  const char *text = getenv("SKR_TEST_ROUNDS");
  const long most = text ? strtol(text, NULL, 10) : 0;
  return most > 0 && most < wanted ? (int)most : wanted;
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
