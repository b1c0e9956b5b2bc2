// What a context keeps between frames saves work, stays within its budget, and changes no byte.
#include "tests.h"

#include <skrender/filter.h>
#include <skrender/pipeline.h>
#include <skrender/scene.h>

enum { WIDTH = 160, HEIGHT = 128, ELEMENTS = 12 };

static skr_filter *new_shadow(double deviation) {
  skr_filter_builder *builder = NULL;
  skr_filter *filter = NULL;
  assert_ok(skr_filter_builder_create(shared_context, &builder));
  assert_ok(skr_filter_drop_shadow(builder, NULL, (skr_point){3, 2},
                                   (skr_point){deviation, deviation}, (skr_color){0, 0, 0, 0.6F}));
  assert_ok(skr_filter_builder_finish(builder, &filter));
  skr_filter_builder_destroy(builder);
  return filter;
}

// A few shapes with any kind of paint, and markers that share a raster. One in three has a shadow.
static void draw_element(skr_canvas *canvas, uint32_t element, uint64_t *seed) {
  skr_picture *shapes = NULL;
  assert_ok(record_scene(shared_context, random_bits(seed), 60, 50, 1 + random_below(seed, 5) * 2,
                         &shapes));
  figure fig = {0};
  figure_add_star(&fig, seed, (skr_point){0, 0}, 4, 5);
  skr_path *marker = figure_path(shared_context, &fig);
  skr_filter *shadow = random_below(seed, 3) ? NULL : new_shadow(random_between(seed, 0.5, 6));
  skr_effects effects = SKR_EFFECTS_INIT;
  effects.filter = shadow;
  skr_canvas_set_element(canvas, element);
  skr_canvas_begin_group(canvas);
  const double x = random_between(seed, -40, WIDTH), y = random_between(seed, -40, HEIGHT);
  skr_canvas_translate(canvas, x, y);
  skr_canvas_draw_picture(canvas, shapes);
  for (int i = 0; i < 5; i++) {
    const skr_paint paint = paint_of(random_color(seed, true));
    skr_canvas_translate(canvas, 7.3, 2.1);
    skr_canvas_fill(canvas, marker, SKR_FILL_NONZERO, &paint);
  }
  skr_canvas_end_group(canvas, &effects);
  skr_filter_release(shadow);
  skr_path_release(marker);
  skr_picture_release(shapes);
  free(fig.items);
}

static skr_picture *record_elements(uint32_t first, uint32_t end, uint64_t *seed) {
  skr_canvas *canvas = new_canvas();
  for (uint32_t element = first; element < end; element++)
    draw_element(canvas, element, seed);
  return finish(canvas);
}

static void replace_an_element(skr_picture **picture, uint64_t *seed) {
  const uint32_t element = 1 + random_below(seed, ELEMENTS);
  skr_picture *replacement = record_elements(element, element + 1, seed), *old = *picture;
  assert_done(shared_context,
              skr_picture_replace(shared_context, old, element, element + 1, replacement, picture));
  skr_picture_release(replacement);
  skr_picture_release(old);
}

// One step of a user who pans, zooms, edits and comes back.
static void change_something(skr_context *context, skr_picture **picture, skr_view *view,
                             uint64_t *seed) {
  static const double pans[] = {32, -32, 64, -64, 16, 1, -7, 0.25};
  switch (random_below(seed, 10)) {
  case 0:
  case 1:
    replace_an_element(picture, seed);
    break;
  case 2:
    view->transform.a = view->transform.d = 1 + random_below(seed, 3) * 0.6;
    break;
  case 3:
    view->transform = SKR_IDENTITY;
    view->antialias = random_below(seed, 4) ? SKR_ANTIALIAS_AREA : SKR_ANTIALIAS_NONE;
    break;
  case 4:
    skr_context_set_cache_budget(context, (uint64_t)random_below(seed, 4)
                                              << random_below(seed, 26));
    break;
  case 5:
    skr_context_set_cache_budget(context, UINT64_MAX);
    break;
  default:
    *(random_below(seed, 2) ? &view->transform.e : &view->transform.f) +=
        pans[random_below(seed, COUNT_OF(pans))];
  }
}

static void a_frame_with_kept_work_has_the_bytes_of_a_fresh_one(void **state) {
  (void)state;
  uint64_t kept_rasters = 0, fresh_rasters = 0;
  skr_context *keeping = new_context(NULL, 0), *fresh = new_context(NULL, 0);
  skr_context_set_cache_budget(fresh, 0);
  for (int round = 0; round < rounds(12); round++) {
    uint64_t seed = (uint64_t)round;
    skr_picture *picture = record_elements(1, ELEMENTS + 1, &seed);
    skr_view view = SKR_VIEW_INIT;
    for (int step = 0; step < 2 * rounds(15); step++) {
      const shot expected = draw_picture(fresh, picture, &view, WIDTH, HEIGHT);
      assert_part(draw_picture(keeping, picture, &view, WIDTH, HEIGHT), &expected, 0, 0, 0,
                  round * 100 + step);
      fresh_rasters += skr_context_stats(fresh)->rasters;
      kept_rasters += skr_context_stats(keeping)->rasters;
      free(expected.bytes);
      change_something(keeping, &picture, &view, &seed);
    }
    skr_picture_release(picture);
  }
  assert_true(kept_rasters < fresh_rasters);
  destroy_without_a_leak(keeping, 0);
  destroy_without_a_leak(fresh, 1);
}

static uint64_t rasters_of_frame(skr_context *context, const skr_picture *picture, double pan) {
  skr_view view = SKR_VIEW_INIT;
  view.transform.e = pan;
  free(draw_picture(context, picture, &view, WIDTH, HEIGHT).bytes);
  return skr_context_stats(context)->rasters;
}

// Four rows of shapes, each with a path of its own, and each within a cell of 32 by 32 pixels.
static skr_picture *record_grid(uint32_t columns, uint64_t seed) {
  skr_canvas *canvas = new_canvas();
  for (uint32_t i = 0; i < 4 * columns; i++) {
    figure fig = {0};
    const uint32_t column = i / 4, row = i % 4;
    figure_add_star(&fig, &seed, (skr_point){column * 32 + 16.3, row * 32 + 16}, 12, 7);
    skr_canvas_set_element(canvas, i);
    fill_figure(canvas, &fig, SKR_FILL_NONZERO, random_color(&seed, true));
    free(fig.items);
  }
  return finish(canvas);
}

static void a_pan_by_whole_tiles_rasterizes_only_what_comes_into_view(void **state) {
  (void)state;
  skr_context *context = new_context(NULL, 0);
  skr_picture *grid = record_grid(20, 1);
  assert_int_equal(rasters_of_frame(context, grid, 0), 4 * 5);
  assert_int_equal(rasters_of_frame(context, grid, 0), 0);
  assert_int_equal(rasters_of_frame(context, grid, -32), 4);
  assert_int_equal(rasters_of_frame(context, grid, -96), 4 * 2);
  assert_int_equal(rasters_of_frame(context, grid, 0), 0);
  skr_context_set_cache_budget(context, 0);
  assert_int_equal(rasters_of_frame(context, grid, 0), 4 * 5);
  skr_picture_release(grid);
  destroy_without_a_leak(context, 0);
}

static void a_version_rasterizes_only_what_was_replaced(void **state) {
  (void)state;
  skr_context *context = new_context(NULL, 0);
  skr_picture *grid = record_grid(5, 1), *column = record_grid(1, 2), *version = NULL;
  assert_int_equal(rasters_of_frame(context, grid, 0), 4 * 5);
  assert_ok(skr_picture_replace(context, grid, 0, 4, column, &version));
  skr_picture_release(grid);
  assert_int_equal(rasters_of_frame(context, version, 0), 4);
  skr_picture_release(column);
  skr_picture_release(version);
  destroy_without_a_leak(context, 0);
}

// What is filtered is drawn by an inner pass, whose rasters are never kept.
static void a_filter_is_not_run_again_after_a_pan_by_whole_pixels(void **state) {
  (void)state;
  skr_context *context = new_context(NULL, 0);
  skr_picture *grid = record_grid(3, 1);
  skr_filter *shadow = new_shadow(2);
  skr_effects effects = SKR_EFFECTS_INIT;
  effects.filter = shadow;
  skr_canvas *canvas = new_canvas();
  skr_canvas_begin_group(canvas);
  skr_canvas_draw_picture(canvas, grid);
  skr_canvas_end_group(canvas, &effects);
  skr_picture *picture = finish(canvas);
  assert_int_equal(rasters_of_frame(context, picture, 20), 4 * 3 + 1);
  assert_int_equal(rasters_of_frame(context, picture, 27), 1); // the rectangle of its result
  assert_int_equal(rasters_of_frame(context, picture, 27.5), 4 * 3 + 1);
  skr_picture_release(picture);
  skr_picture_release(grid);
  skr_filter_release(shadow);
  destroy_without_a_leak(context, 0);
}

static skr_pool_usage usage_of(skr_context *context) {
  const skr_pool_usage *usage = NULL;
  assert_done(context, skr_context_pool_usage(context, &usage));
  return *usage;
}

static void kept_rasters_stay_within_the_budget_and_go_with_their_picture(void **state) {
  (void)state;
  enum { BUDGET = 1 << 20 };
  skr_context *context = new_context(NULL, 0);
  skr_picture *grid = record_grid(5, 1), *nothing = finish(new_canvas());
  skr_context_set_cache_budget(context, 0);
  rasters_of_frame(context, grid, 0);
  const uint64_t path_bytes = usage_of(context).used_bytes;
  skr_context_set_cache_budget(context, BUDGET);
  enum { FRAMES = 256 };
  for (int frame = 0; frame < FRAMES; frame++) {
    assert_int_equal(rasters_of_frame(context, grid, frame / 256.0), 4 * 5);
    assert_true(usage_of(context).used_bytes <= path_bytes + BUDGET);
  }
  assert_in_range(usage_of(context).rasters, 2 * 4 * 5, (FRAMES - 1) * 4 * 5);
  assert_int_equal(rasters_of_frame(context, grid, (FRAMES - 2) / 256.0), 0);
  assert_int_equal(rasters_of_frame(context, grid, 0), 4 * 5);
  skr_picture_release(grid);
  rasters_of_frame(context, nothing, 0);
  assert_true(usage_of(context).paths == 0 && usage_of(context).rasters == 0);
  skr_picture_release(nothing);
  destroy_without_a_leak(context, 0);
}

int run_cache_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_frame_with_kept_work_has_the_bytes_of_a_fresh_one),
      cmocka_unit_test(a_pan_by_whole_tiles_rasterizes_only_what_comes_into_view),
      cmocka_unit_test(a_version_rasterizes_only_what_was_replaced),
      cmocka_unit_test(a_filter_is_not_run_again_after_a_pan_by_whole_pixels),
      cmocka_unit_test(kept_rasters_stay_within_the_budget_and_go_with_their_picture),
  };
  return cmocka_run_group_tests_name("cache", tests, NULL, NULL);
}
