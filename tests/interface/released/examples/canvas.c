// The canvas level: a card with a gradient, a clip, a dashed stroke, text and a shadow, and no SVG.
#include <skrender/context.h>
#include <skrender/filter.h>
#include <skrender/output.h>
#include <skrender/text.h>

#include <stdio.h>

enum { WIDTH = 480, HEIGHT = 240 };

typedef struct parts {
  skr_path *card, *wave;
  skr_filter *shadow;
  skr_fonts *fonts;
} parts;

// Builders and the canvas remember a failure, so only the call that finishes each is checked.
static bool make_parts(skr_context *context, parts *made) {
  skr_path_builder *paths = NULL;
  skr_filter_builder *filters = NULL;
  bool done = skr_path_builder_create(context, &paths) == SKR_OK &&
              skr_filter_builder_create(context, &filters) == SKR_OK &&
              skr_fonts_create(context, &made->fonts) == SKR_OK;
  if (done) {
    skr_path_builder_rect(paths, (skr_rect){30, 24, 450, 204}, 24, 24);
    done = skr_path_builder_finish(paths, &made->card) == SKR_OK;
  }
  if (done) {
    skr_path_builder_move_to(paths, 0, 180);
    skr_path_builder_cubic_to(paths, 160, 90, 300, 240, WIDTH, 120);
    skr_filter_drop_shadow(filters, NULL, (skr_point){0, 8}, (skr_point){8, 8},
                           (skr_color){0, 0, 0, 0.5f});
    done = skr_path_builder_finish(paths, &made->wave) == SKR_OK &&
           skr_filter_builder_finish(filters, &made->shadow) == SKR_OK;
  }
  skr_filter_builder_destroy(filters);
  skr_path_builder_destroy(paths);
  return done;
}

static void fill_card(skr_canvas *canvas, const parts *given) {
  const skr_stop stops[] = {{0, {0.2f, 0.2f, 0.6f, 1}}, {1, {0.9f, 0.3f, 0.5f, 1}}};
  skr_gradient gradient = SKR_GRADIENT_INIT;
  gradient.end.x = WIDTH;
  gradient.stops = stops;
  gradient.stop_count = 2;
  skr_paint paint = SKR_PAINT_INIT;
  skr_canvas_gradient(canvas, &gradient, &paint.shader);

  skr_effects effects = SKR_EFFECTS_INIT;
  effects.filter = given->shadow;
  skr_canvas_begin_group(canvas);
  skr_canvas_fill(canvas, given->card, SKR_FILL_NONZERO, &paint);
  skr_canvas_end_group(canvas, &effects);
}

static void decorate_card(skr_canvas *canvas, const parts *given) {
  skr_paint white = SKR_PAINT_INIT;
  white.color = (skr_color){1, 1, 1, 1};
  skr_stroke stroke = SKR_STROKE_INIT;
  stroke.width = 6;
  stroke.cap = SKR_CAP_ROUND;
  stroke.dashes = (const double[]){18, 14};
  stroke.dash_count = 2;
  skr_canvas_save(canvas);
  skr_canvas_clip(canvas, given->card, SKR_FILL_NONZERO);
  skr_canvas_stroke(canvas, given->wave, &stroke, &white);
  skr_canvas_restore(canvas);

  skr_text_options text = SKR_TEXT_OPTIONS_INIT;
  text.family = "sans-serif";
  text.font_size = 44;
  text.weight = 700;
  skr_canvas_fill_text(canvas, given->fonts, "Hello, canvas", 60, 100, &text, &white);
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: canvas OUT.png\n", stderr);
    return 2;
  }
  skr_context *context = NULL;
  if (skr_context_create(NULL, &context) != SKR_OK)
    return 1;
  parts made = {0};
  skr_canvas *canvas = NULL;
  skr_picture *picture = NULL;
  skr_file *file = NULL;
  bool done = make_parts(context, &made) && skr_canvas_create(context, &canvas) == SKR_OK;
  if (done) {
    fill_card(canvas, &made);
    decorate_card(canvas, &made);
    done = skr_canvas_finish(canvas, &picture) == SKR_OK &&
           skr_file_create(context, argv[1], &file) == SKR_OK &&
           skr_picture_encode(context, picture, NULL, WIDTH, HEIGHT, NULL, skr_file_write, file) ==
               SKR_OK &&
           skr_file_commit(file) == SKR_OK;
  }
  if (!done)
    fprintf(stderr, "%s\n", skr_context_message(context));
  skr_file_destroy(file);
  skr_picture_release(picture);
  skr_canvas_destroy(canvas);
  skr_fonts_destroy(made.fonts);
  skr_filter_release(made.shadow);
  skr_path_release(made.wave);
  skr_path_release(made.card);
  skr_context_destroy(context);
  return done ? 0 : 1;
}
