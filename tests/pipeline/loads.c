// Pictures that would take far more memory or work than what shows of them, or lose its detail.
#include "tests.h"

#include "runtime/context.h"

#include <skrender/filter.h>

#include <string.h>

static shot draw_and_release(skr_context *context, skr_picture *picture, int width, int height) {
  const shot s = draw_picture(context, picture, NULL, width, height);
  skr_picture_release(picture);
  return s;
}

static void fill_with_shader(skr_canvas *canvas, skr_rect box, skr_shader shader) {
  skr_paint paint = SKR_PAINT_INIT;
  paint.shader = shader;
  skr_canvas_fill_rect(canvas, box, &paint);
}

// The lines of all rows need over 8 MB, which fits the limit but leaves too little for the rest.
static void dense_hatching_is_drawn_a_few_rows_at_a_time(void **state) {
  (void)state;
  enum { WIDTH = 500, HEIGHT = 1000, LINES = 20000 };
  figure fig = {0};
  for (int i = 0; i < LINES; i++)
    PUSH(&fig, (figure_step){i ? 'L' : 'M', {{i * 0.02 + i % 2 * 90, i % 2 * HEIGHT}}, 1});
  skr_canvas *canvas = new_canvas();
  fill_figure(canvas, &fig, SKR_FILL_NONZERO, WHITE);
  skr_picture *picture = finish(canvas);
  const shot whole = draw_picture(shared_context, picture, NULL, WIDTH, HEIGHT);
  skr_context *context = new_context(NULL, 2);
  assert_ok(skr_context_set_limit(context, SKR_LIMIT_MEMORY, 16 << 20));
  assert_part(draw_and_release(context, picture, WIDTH, HEIGHT), &whole, 0, 0, 0, 0);
  assert_true(skr_context_stats(context)->rasters > 3);
  destroy_without_a_leak(context, 0);
  free(whole.bytes);
  free(fig.items);
}

static void a_layer_as_large_as_the_picture_hides_all_before_it(void **state) {
  (void)state;
  enum { WIDTH = 100, HEIGHT = 70 };
  const uint32_t side = 1U << shared_context->device->config.tile_shift;
  const uint64_t tiles = (uint64_t)((WIDTH + side - 1) / side) * ((HEIGHT + side - 1) / side);
  skr_canvas *canvas = new_canvas();
  skr_canvas_scale(canvas, -0.5, 2);
  for (int i = 0; i < 20000; i++)
    fill_box(canvas, (skr_rect){-2 * WIDTH, 0, 0, HEIGHT / 2.0}, (skr_color){1, 0, 0, 1});
  fill_box(canvas, (skr_rect){-2 * WIDTH, 0, 0, HEIGHT / 2.0 - 0.25}, WHITE);
  const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, WIDTH, HEIGHT);
  assert_true(skr_context_stats(shared_context)->placed_keys <= 2 * tiles);
  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    const double white = i / WIDTH < HEIGHT - 1 ? 1 : 0.5;
    assert_pixel(&s, i % WIDTH, i / WIDTH, (rgba){{1, white, white, 1}}, 1, 0);
  }
  free(s.bytes);
}

// Opaque, with one colour in its left half and another in its right.
static skr_image *halves(int side) {
  const shot s = new_shot(side, side);
  for (size_t i = 0; i < (size_t)side * side; i++)
    memcpy(s.bytes + 4 * i, (int)(i % side) < side / 2 ? "\x33\xcc\x66\xff" : "\x99\x00\x66\xff",
           4);
  const skr_pixels pixels = pixels_of(&s);
  skr_image *image = NULL;
  assert_done(shared_context, skr_image_create(shared_context, &pixels, &image));
  free(s.bytes);
  return image;
}

static void a_large_image_keeps_its_colours_at_any_small_size(void **state) {
  (void)state;
  enum { SIZES = 12 };
  skr_image *image = halves(rounds(2) > 1 ? 3000 : 600);
  skr_canvas *canvas = new_canvas();
  for (int i = 0; i < SIZES; i++)
    skr_canvas_draw_image(canvas, image, (skr_rect){0, i, i ? 2 * i : 1, i + 1},
                          SKR_SAMPLING_BILINEAR);
  skr_image_release(image);
  const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, 2 * SIZES, SIZES);
  assert_pixel(&s, 0, 0, (rgba){{0.4, 0.4, 0.4, 1}}, 1, 0);
  for (int y = 1; y < SIZES; y++)
    for (int x = 0; x < 2 * y; x++) // a sixteenth of the contrast may cross a pixel's border
      assert_pixel(&s, x, y, x < y ? (rgba){{0.2, 0.8, 0.4, 1}} : (rgba){{0.6, 0, 0.4, 1}},
                   x == y || x == y - 1 ? 204.0 / 16 : 1, y);
  free(s.bytes);
}

// Each pattern's pass shows the image too, between its uses in the picture's own pass.
static void passes_share_an_image(void **state) {
  (void)state;
  enum { SIDE = 256, USES = 40 };
  skr_image *image = halves(SIDE);
  skr_canvas *canvas = new_canvas();
  skr_fragment tile = 0;
  skr_canvas_begin_fragment(canvas);
  skr_canvas_draw_image(canvas, image, (skr_rect){0, 0, SIDE, SIDE}, SKR_SAMPLING_NEAREST);
  skr_canvas_end_fragment(canvas, &tile);
  skr_image_release(image);
  for (int i = 0; i < USES; i++) {
    skr_shader shader = 0;
    skr_canvas_draw_fragment(canvas, tile);
    skr_canvas_pattern(canvas, tile, (skr_rect){SIDE - 2, 0, SIDE, 2}, NULL, &shader);
    fill_with_shader(canvas, (skr_rect){0, 0, 4, 8}, shader);
  }
  skr_context *context = new_context(NULL, 1);
  const shot s = draw_and_release(context, finish(canvas), 8, 8);
  assert_pixel(&s, 3, 3, (rgba){{0.6, 0, 0.4, 1}}, 1, 0);
  assert_pixel(&s, 4, 3, (rgba){{0.2, 0.8, 0.4, 1}}, 1, 0);
  const uint64_t outgoing = 16 << 20; // what a GPU's driver keeps for its transfers
  assert_true(skr_context_stats(context)->peak_bytes <
              (uint64_t)USES / 2 * SIDE * SIDE * 4 + (is_native() ? 0 : outgoing));
  destroy_without_a_leak(context, 0);
  free(s.bytes);
}

static void a_very_long_pattern_tile_stays_sharp(void **state) {
  (void)state;
  enum { WIDTH = 400, HEIGHT = 20 };
  skr_canvas *canvas = new_canvas();
  skr_fragment tile = 0;
  skr_shader shader = 0;
  skr_canvas_begin_fragment(canvas);
  fill_box(canvas, (skr_rect){0, 5, 2, 12}, WHITE);
  skr_canvas_end_fragment(canvas, &tile);
  skr_canvas_pattern(canvas, tile, (skr_rect){0, 0, 4, 1e6}, NULL, &shader);
  fill_with_shader(canvas, (skr_rect){0, 0, WIDTH, HEIGHT}, shader);
  const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, WIDTH, HEIGHT);
  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    const int x = i % WIDTH, y = i / WIDTH;
    assert_pixel(&s, x, y, rgba_times(premultiplied(WHITE), x % 4 < 2 && y >= 5 && y < 12), 1, 0);
  }
  free(s.bytes);
}

// A ramp from black to white over 16 pixels, in 2 stops or in 5,000, that starts near or far.
static void a_repeated_gradient_keeps_its_phase_and_its_stops(void **state) {
  (void)state;
  enum { PERIOD = 16, WIDTH = 50, MAX_STOPS = 5000 };
  static skr_stop stops[MAX_STOPS];
  for (int round = 0; round < rounds(4); round++) {
    skr_gradient gradient = SKR_GRADIENT_INIT;
    gradient.stops = stops;
    gradient.stop_count = round % 2 ? 2 : MAX_STOPS;
    for (size_t i = 0; i < gradient.stop_count; i++) {
      const float along = (float)i / (float)(gradient.stop_count - 1);
      stops[i] = (skr_stop){along, {along, 1 - along, 0.5F, 1}};
    }
    gradient.spread = SKR_SPREAD_REPEAT;
    gradient.start = (skr_point){round < 2 ? -1e8 * PERIOD : 0, 0};
    gradient.end = (skr_point){gradient.start.x + PERIOD, 0};
    skr_canvas *canvas = new_canvas();
    skr_shader shader = 0;
    skr_canvas_gradient(canvas, &gradient, &shader);
    fill_with_shader(canvas, (skr_rect){0, 0, WIDTH, 1}, shader);
    const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, WIDTH, 1);
    for (int x = 0; x < WIDTH; x++) {
      const double along = (x % PERIOD + 0.5) / PERIOD;
      assert_pixel(&s, x, 0, (rgba){{along, 1 - along, 0.5, 1}}, 1, round);
    }
    free(s.bytes);
  }
}

// In each, the colour changes at x = 20 of something that is a billion pixels wide.
static void a_deep_zoom_leaves_an_edge_in_place(void **state) {
  (void)state;
  enum { SIDE = 600, WIDTH = 40 };
  static const skr_stop stops[] = {{0.5F, {0.2F, 0.8F, 0.4F, 1}}, {0.5F, {0.6F, 0, 0.4F, 1}}};
  skr_gradient gradient = SKR_GRADIENT_INIT;
  gradient.stops = stops;
  gradient.stop_count = COUNT_OF(stops);
  gradient.start = (skr_point){20 - 5e8, 0};
  gradient.end = (skr_point){20 + 5e8, 0};
  skr_canvas *canvas = new_canvas();
  skr_image *image = halves(SIDE);
  skr_canvas_draw_image(canvas, image, (skr_rect){20 - 5e8, -5e8, 20 + 5e8, 5e8},
                        SKR_SAMPLING_NEAREST);
  skr_image_release(image);
  skr_shader shader = 0;
  skr_canvas_gradient(canvas, &gradient, &shader);
  fill_with_shader(canvas, (skr_rect){0, 1, WIDTH, 2}, shader);
  const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, WIDTH, 2);
  for (int i = 0; i < 2 * WIDTH; i++)
    if (abs(i % WIDTH - 20) > 1 || i >= WIDTH)
      assert_pixel(&s, i % WIDTH, i / WIDTH, premultiplied(stops[i % WIDTH >= 20].color), 1, 0);
  free(s.bytes);
}

static void filters_nested_past_all_memory_are_refused(void **state) {
  (void)state;
  enum { DEPTH = 500, SIDE = 2000 };
  if (!is_native()) // another device may reach its largest buffer first
    skip();
  skr_filter_builder *builder = NULL;
  skr_filter *filter = NULL;
  assert_ok(skr_filter_builder_create(shared_context, &builder));
  skr_filter_blur(builder, NULL, 2, 2);
  assert_ok(skr_filter_builder_finish(builder, &filter));
  skr_filter_builder_destroy(builder);
  skr_effects effects = SKR_EFFECTS_INIT;
  effects.filter = filter;
  skr_canvas *canvas = new_canvas();
  for (int i = 0; i < DEPTH; i++)
    skr_canvas_begin_group(canvas);
  fill_box(canvas, (skr_rect){0, 0, SIDE, SIDE}, WHITE);
  for (int i = 0; i < DEPTH; i++)
    skr_canvas_end_group(canvas, &effects);
  skr_filter_release(filter);
  skr_picture *picture = finish(canvas);
  skr_context *context = new_context(NULL, 1);
  assert_int_equal(
      skr_picture_stream(context, picture, NULL, SIDE, SIDE, SKR_FORMAT_RGBA, NULL, NULL),
      SKR_ERROR_MEMORY);
  assert_ptr_equal(skr_context_passed_limit(context), skr_limit_describe(SKR_LIMIT_MEMORY));
  skr_picture_release(picture);
  destroy_without_a_leak(context, 0);
}

int run_load_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(dense_hatching_is_drawn_a_few_rows_at_a_time),
      cmocka_unit_test(a_layer_as_large_as_the_picture_hides_all_before_it),
      cmocka_unit_test(a_large_image_keeps_its_colours_at_any_small_size),
      cmocka_unit_test(passes_share_an_image),
      cmocka_unit_test(a_very_long_pattern_tile_stays_sharp),
      cmocka_unit_test(a_repeated_gradient_keeps_its_phase_and_its_stops),
      cmocka_unit_test(a_deep_zoom_leaves_an_edge_in_place),
      cmocka_unit_test(filters_nested_past_all_memory_are_refused),
  };
  return cmocka_run_group_tests_name("loads", tests, NULL, NULL);
}
