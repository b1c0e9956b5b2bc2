// The limits on work and memory: what they count, and that earlier drawings do not use them up.
#include "tests.h"

#include "runtime/context.h"

#include <skrender/filter.h>
#include <skrender/pipeline.h>

#include <string.h>

enum { SIDE = 1024 };

static skr_status stream(skr_context *context, const skr_picture *picture, uint32_t side) {
  return skr_picture_stream(context, picture, NULL, side, side, SKR_FORMAT_RGBA, NULL, NULL);
}

// ---- Work

typedef struct work_case {
  figure fig;
  const skr_stroke *stroke; // NULL for a fill
  uint32_t side;            // of the picture
  int copies;
  uint64_t limit;
} work_case;

static skr_status draw_copies(skr_context *context, const work_case *c, int copies) {
  skr_path *path = figure_path(shared_context, &c->fig);
  skr_canvas *canvas = new_canvas();
  for (int i = 0; i < copies; i++)
    assert_ok(c->stroke ? skr_canvas_stroke(canvas, path, c->stroke, NULL)
                        : skr_canvas_fill(canvas, path, SKR_FILL_NONZERO, NULL));
  skr_path_release(path);
  skr_picture *picture = finish(canvas);
  const skr_status status = stream(context, picture, c->side);
  skr_picture_release(picture);
  return status;
}

// A few copies of the figure are drawn, and all of them are refused. Frees the figure.
static void assert_over_limit(work_case c) {
  skr_context *context = new_context(NULL, 0);
  skr_context_set_cache_budget(context, 0);
  assert_ok(skr_context_set_limit(context, SKR_LIMIT_WORK, c.limit));
  assert_done(context, draw_copies(context, &c, 4));
  assert_int_equal(draw_copies(context, &c, c.copies), SKR_ERROR_LIMIT);
  assert_non_null(strstr(skr_context_message(context), "units of work"));
  assert_null(strstr(skr_context_message(context), "--"));
  assert_ptr_equal(skr_context_passed_limit(context), skr_limit_describe(SKR_LIMIT_WORK));
  assert_int_equal(skr_context_set_limit(context, (skr_limit)99, 0), SKR_ERROR_ARGUMENT);
  assert_null(skr_context_passed_limit(context));
  destroy_without_a_leak(context, 0);
  free(c.fig.items);
}

static void each_copy_of_a_shared_raster_counts_its_lines(void **state) {
  (void)state;
  figure fig = {0};
  for (int i = 0; i < 1000; i++)
    PUSH(&fig, (figure_step){i ? 'L' : 'M', {{2 + i % 2 * 10, 2 + i * 0.01}}, 1});
  assert_over_limit((work_case){.fig = fig, .side = 16, .copies = 2000, .limit = 4000000});
}

static void layers_that_are_hidden_count(void **state) {
  (void)state;
  const figure fig = figure_parse("M-9 -9L3000 -9L-9 3000Z");
  assert_over_limit((work_case){.fig = fig, .side = SIDE, .copies = 4000, .limit = 7000000});
}

static void lines_beside_the_picture_count(void **state) {
  (void)state;
  if (!skr_device_cpu_shaped(shared_context->device))
    skip(); // the other shape of the raster kernel counts nothing
  figure fig = figure_parse("M9 0L9 1024");
  for (int i = 0; i < 1000; i++)
    PUSH(&fig, (figure_step){'L', {{-9 - i * 0.01, i % 2 ? 0 : SIDE}}, 1});
  assert_over_limit((work_case){.fig = fig, .side = SIDE, .copies = 100, .limit = 15000000});
}

// The pen is too wide for the kernel, so the host makes many segments of the one curve.
static void the_outline_of_a_huge_stroke_counts(void **state) {
  (void)state;
  const figure fig = figure_parse("M-9000 0C-6000 3000 -9000 3000 -6000 0");
  const skr_stroke stroke = {.width = 1e6, .miter_limit = 1, .join = SKR_JOIN_ROUND};
  assert_over_limit(
      (work_case){.fig = fig, .stroke = &stroke, .side = 16, .copies = 200, .limit = 1500000});
}

// ---- Memory

static size_t held_by(const skr_context *context) {
  return atomic_load(&context->env.account->in_use);
}

// Its filter's result takes 4 MiB.
static skr_picture *record_blurred_page(void) {
  skr_filter_builder *builder = NULL;
  skr_filter *filter = NULL;
  assert_ok(skr_filter_builder_create(shared_context, &builder));
  assert_ok(skr_filter_blur(builder, NULL, 2, 2));
  assert_ok(skr_filter_builder_finish(builder, &filter));
  skr_filter_builder_destroy(builder);
  skr_effects effects = SKR_EFFECTS_INIT;
  effects.filter = filter;
  skr_canvas *canvas = new_canvas();
  skr_canvas_begin_group(canvas);
  fill_box(canvas, (skr_rect){0, 0, SIDE, SIDE}, WHITE);
  skr_canvas_end_group(canvas, &effects);
  skr_filter_release(filter);
  return finish(canvas);
}

// What is left has to hold the caller's next document, and nothing frees memory while that loads.
static void a_drawing_leaves_most_of_the_limit_free(void **state) {
  (void)state;
  enum { LIMIT = 12 << 20 };
  if (!is_native())
    skip(); // a driver's programs and transfers need more
  skr_context *context = new_context(NULL, 1);
  assert_ok(skr_context_set_limit(context, SKR_LIMIT_MEMORY, LIMIT));
  skr_picture *page = record_blurred_page();
  for (int frame = 0; frame < 2; frame++) {
    assert_done(context, stream(context, page, SIDE));
    assert_true(skr_context_stats(context)->peak_bytes > LIMIT / 2);
    assert_true(held_by(context) < LIMIT / 3);
  }
  skr_picture_release(page);
  destroy_without_a_leak(context, 0);
}

static void a_large_picture_goes_as_soon_as_it_is_released(void **state) {
  (void)state;
  enum { LIMIT = 12 << 20, SHAPES = 100000 };
  if (!is_native())
    skip();
  skr_context *context = new_context(NULL, 1);
  assert_ok(skr_context_set_limit(context, SKR_LIMIT_MEMORY, LIMIT));
  const figure fig = figure_parse("M20 20L29 20L20 29Z"); // out of view, so it needs no buffers
  skr_path *path = figure_path(shared_context, &fig);
  skr_canvas *canvas = NULL;
  assert_ok(skr_canvas_create(context, &canvas));
  for (int i = 0; i < SHAPES; i++)
    skr_canvas_fill(canvas, path, SKR_FILL_NONZERO, NULL);
  skr_picture *picture = finish(canvas);
  assert_done(context, stream(context, picture, 16));
  assert_true(held_by(context) > LIMIT / 3);
  skr_picture_release(picture);
  assert_true(held_by(context) < LIMIT / 12);
  skr_path_release(path);
  free(fig.items);
  destroy_without_a_leak(context, 0);
}

// It has the buffers and the kept work of a large drawing.
static skr_context *new_warm_context(void) {
  skr_context *context = new_context(NULL, 1);
  skr_picture *page = record_blurred_page();
  assert_done(context, stream(context, page, SIDE));
  skr_picture_release(page);
  return context;
}

static void leave_no_room(skr_context *context) {
  assert_ok(skr_context_set_limit(context, SKR_LIMIT_MEMORY, held_by(context)));
}

static void what_is_kept_makes_way_for_the_paths_of_a_picture(void **state) {
  (void)state;
  skr_picture *picture = NULL;
  assert_ok(record_scene(shared_context, 1, 64, 64, 10, &picture));
  const shot expected = draw_picture(shared_context, picture, NULL, 64, 64);
  skr_context *context = new_warm_context();
  leave_no_room(context);
  assert_part(draw_picture(context, picture, NULL, 64, 64), &expected, 0, 0, 0, 0);
  free(expected.bytes);
  skr_picture_release(picture);
  destroy_without_a_leak(context, 0);
}

static void what_is_kept_makes_way_for_a_composition(void **state) {
  (void)state;
  skr_context *context = new_warm_context();
  const figure fig = figure_parse("M0 0L9 0L0 9Z");
  skr_path *path = figure_path(shared_context, &fig);
  skr_path_handle handle = 0;
  skr_raster raster = 0;
  skr_raster_builder *builder = NULL;
  skr_composition *composition = NULL;
  skr_styling *styling = NULL;
  skr_surface *surface = NULL;
  assert_ok(skr_path_upload(context, path, &handle));
  assert_ok(skr_raster_builder_create(context, (skr_rect){0, 0, 9, 9}, &builder));
  assert_ok(skr_raster_builder_fill(builder, handle, NULL, SKR_FILL_NONZERO, &raster));
  assert_ok(skr_composition_create(context, &composition));
  assert_ok(skr_composition_place(composition, raster, 0, 0, 0, NULL));
  assert_ok(skr_styling_create(context, &styling));
  assert_ok(skr_styling_set_color(styling, 0, WHITE));
  assert_ok(skr_surface_create(context, 9, 9, SKR_FORMAT_RGBA, &surface));
  leave_no_room(context);
  assert_done(context, skr_composition_render(composition, styling, surface));
  assert_int_equal(skr_context_stats(context)->placed_keys, 1);
  skr_surface_destroy(surface);
  skr_styling_destroy(styling);
  skr_composition_destroy(composition);
  skr_raster_builder_destroy(builder);
  skr_path_release(path);
  free(fig.items);
  destroy_without_a_leak(context, 0);
}

int run_limit_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_copy_of_a_shared_raster_counts_its_lines),
      cmocka_unit_test(layers_that_are_hidden_count),
      cmocka_unit_test(lines_beside_the_picture_count),
      cmocka_unit_test(the_outline_of_a_huge_stroke_counts),
      cmocka_unit_test(a_drawing_leaves_most_of_the_limit_free),
      cmocka_unit_test(a_large_picture_goes_as_soon_as_it_is_released),
      cmocka_unit_test(what_is_kept_makes_way_for_the_paths_of_a_picture),
      cmocka_unit_test(what_is_kept_makes_way_for_a_composition),
  };
  return cmocka_run_group_tests_name("limits", tests, NULL, NULL);
}
