// A small shape that repeats is placed from one raster, and looks as if it had its own.
#include "tests.h"

#include "base/parallel.h"
#include "scene/scene.h"

enum { WIDTH = 150, HEIGHT = 100, COPIES = 24 };

typedef struct marker {
  figure fig;
  skr_stroke stroke; // of no width for a fill
  skr_fill_rule rule;
  bool hinted;
} marker;

static skr_path *placed_path(const skr_path *path, skr_affine place) {
  skr_path_builder *builder = NULL;
  skr_path *placed = NULL;
  assert_ok(skr_path_builder_create(shared_context, &builder));
  skr_path_builder_append(builder, path, &place);
  assert_ok(skr_path_builder_finish(builder, &placed));
  skr_path_builder_destroy(builder);
  return placed;
}

// Only a shape that is moved into place shares its raster, so a path that lies there already turns
// that off. Some copies lie across the picture's sides, and some are in a clipped or a translucent
// group.
static shot draw_copies(const marker *m, uint64_t seed, bool share, uint64_t *rasters) {
  skr_canvas *canvas = new_canvas();
  skr_path *shared = figure_path(shared_context, &m->fig);
  for (int i = 0; i < COPIES; i++) {
    const int column = i % 6, row = i / 6;
    const skr_affine place = skr_translation(column * 29 + random_below(&seed, 1024) / 256.0,
                                             row * 32 + random_below(&seed, 1024) / 256.0);
    skr_path *path = share ? skr_path_retain(shared) : placed_path(shared, place);
    skr_paint paint = paint_of(random_color(&seed, i % 2));
    paint.hinted = m->hinted;
    skr_effects effects = SKR_EFFECTS_INIT;
    effects.opacity = i % 5 ? 1 : 0.5F;
    skr_canvas_begin_group(canvas);
    if (i % 7 == 3)
      skr_canvas_clip_rect(canvas, (skr_rect){10.5, 10.5, 100, 80});
    if (share)
      skr_canvas_transform(canvas, &place);
    if (m->stroke.width > 0)
      skr_canvas_stroke(canvas, path, &m->stroke, &paint);
    else
      skr_canvas_fill(canvas, path, m->rule, &paint);
    skr_canvas_end_group(canvas, &effects);
    skr_path_release(path);
  }
  skr_path_release(shared);
  const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, WIDTH, HEIGHT);
  *rasters = skr_context_stats(shared_context)->rasters;
  return s;
}

// Frees the marker's figure.
static void check_marker(marker m, int round) {
  uint64_t shared_rasters = 0, own_rasters = 0;
  const shot own = draw_copies(&m, (uint64_t)round, false, &own_rasters);
  assert_part(draw_copies(&m, (uint64_t)round, true, &shared_rasters), &own, 0, 0, 2, round);
  assert_in_range(own_rasters, COPIES - 4, COPIES + 3);
  assert_in_range(shared_rasters, 1, 4); // the rest are clips
  free(own.bytes);
  free(m.fig.items);
}

static void fills_look_as_with_rasters_of_their_own(void **state) {
  (void)state;
  uint64_t seed = 1;
  for (int round = 0; round < rounds(40); round++) {
    marker m = {.rule = (skr_fill_rule)(round % 2), .hinted = round % 3 == 2};
    figure_add_star(&m.fig, &seed, (skr_point){0, 0}, 1 + round % 8 * 2.5, 3 + round % 9);
    check_marker(m, round);
  }
}

static void glyph_like_shapes_look_as_with_rasters_of_their_own(void **state) {
  (void)state;
  static const char *const outlines[] = {
      "M-4 -6.1L4 -6.1L4 -4.7L.7 -4.7L.7 5.2L-.7 5.2L-.7 -4.7L-4 -4.7Z",
      "M-6 0Q-6 -6 0 -6Q6 -6 6 0Q6 6 0 6Q-6 6 -6 0ZM-4 0Q-4 4 0 4Q4 4 4 0Q4 -4 0 -4Q-4 -4 -4 0Z"};
  for (int round = 0; round < rounds(8); round++) {
    marker m = {.fig = figure_parse(outlines[round % 2]), .hinted = round / 2 % 2};
    if (round >= 4)
      m.stroke = (skr_stroke){.width = 0.6, .miter_limit = 1, .join = SKR_JOIN_BEVEL};
    check_marker(m, round);
  }
}

// Two squares that wind opposite ways meet within a column of pixels.
static void parts_that_meet_in_a_pixel_leave_no_line(void **state) {
  (void)state;
  figure fig = figure_parse("M0 0L5.5 0L5.5 8L0 8ZM5.5 0L5.5 8L11 8L11 0Z");
  skr_path *path = figure_path(shared_context, &fig);
  skr_canvas *canvas = new_canvas();
  const skr_paint paint = paint_of(WHITE);
  for (int i = 0; i < 6; i++) {
    skr_canvas_set_transform(canvas, &(skr_affine){1, 0, 0, 1, 13 * i, 28});
    skr_canvas_fill(canvas, path, SKR_FILL_NONZERO, &paint);
  }
  const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, WIDTH, HEIGHT);
  assert_int_equal(skr_context_stats(shared_context)->rasters, 1);
  for (int i = 0; i < 6 * 8; i++)
    assert_pixel(&s, i / 8 * 13 + 5, 28 + i % 8, premultiplied(WHITE), 0, i);
  free(s.bytes);
  skr_path_release(path);
  free(fig.items);
}

// The run is long enough to be lowered on all threads.
static void a_long_run_is_lowered_alike_on_any_number_of_threads(void **state) {
  (void)state;
  uint64_t seed = 3;
  figure fig = {0};
  figure_add_star(&fig, &seed, (skr_point){0, 0}, 3, 5);
  skr_path *path = figure_path(shared_context, &fig);
  skr_canvas *canvas = new_canvas();
  for (int i = 0; i < 6000; i++) {
    const skr_paint paint = paint_of(random_color(&seed, i % 2));
    const double x = random_between(&seed, -20, WIDTH), y = random_between(&seed, 0, HEIGHT + 20);
    const double scale = i % 100 ? 1 + (i > 3000) : random_between(&seed, 1, 9);
    skr_canvas_set_transform(canvas, &(skr_affine){scale, 0, 0, scale, x, y});
    skr_canvas_fill(canvas, path, SKR_FILL_NONZERO, &paint);
  }
  skr_picture *picture = finish(canvas);
  skr_context *one = new_context(NULL, 1), *many = new_context(NULL, 4);
  const shot expected = draw_picture(one, picture, NULL, WIDTH, HEIGHT);
  assert_part(draw_picture(many, picture, NULL, WIDTH, HEIGHT), &expected, 0, 0, 0, 0);
  assert_int_equal(skr_context_stats(many)->rasters, skr_context_stats(one)->rasters);
  assert_true(skr_context_stats(many)->rasters < 3100);
  destroy_without_a_leak(one, 0);
  destroy_without_a_leak(many, 1);
  skr_picture_release(picture);
  skr_path_release(path);
  free(expected.bytes);
  free(fig.items);
}

// In the picture's own units the squares are smaller than the least float.
static void a_minute_shape_may_be_large_in_the_view(void **state) {
  (void)state;
  const figure fig = figure_parse("M0 0L300 0L300 300L0 300Z");
  skr_path *path = figure_path(shared_context, &fig);
  skr_canvas *canvas = new_canvas();
  const skr_paint paint = paint_of(WHITE);
  skr_canvas_scale(canvas, 1e-48, 1e-48);
  skr_canvas_translate(canvas, 2000, 2000);
  for (int i = 0; i < 4; i++)
    skr_canvas_fill(canvas, path, SKR_FILL_NONZERO, &paint);
  skr_picture *picture = finish(canvas);
  skr_view view = SKR_VIEW_INIT;
  view.transform = (skr_affine){1e48, 0, 0, 1e48, -1990, -1990};
  const shot s = draw_picture(shared_context, picture, &view, 320, 320);
  for (int i = 0; i < 320; i++)
    assert_pixel(&s, i, i, rgba_times(premultiplied(WHITE), i >= 10 && i < 310), 0, i);
  free(s.bytes);
  skr_picture_release(picture);
  skr_path_release(path);
  free(fig.items);
}

enum { RACED_PATHS = 20000 };

typedef struct race {
  skr_path *paths[RACED_PATHS];
  atomic_uint next;
  skr_canvas *canvases[2];
  size_t filled[2];
} race;

// Both threads fill the path that is next, so they often come to a new one at the same moment.
static void fill_each_path_twice(void *user, uint32_t job, uint32_t worker) {
  (void)worker;
  race *r = user;
  for (unsigned i = 0; (i = atomic_load(&r->next)) < RACED_PATHS; r->filled[job]++) {
    skr_canvas_fill(r->canvases[job], r->paths[i], SKR_FILL_NONZERO, NULL);
    skr_canvas_fill(r->canvases[job], r->paths[i], SKR_FILL_NONZERO, NULL);
    atomic_compare_exchange_strong(&r->next, &i, i + 1);
  }
}

// A context that found a path twice in one picture would list it twice, and unlist it once.
static void a_picture_holds_a_path_once_while_another_thread_records_it(void **state) {
  (void)state;
  static race r;
  const figure fig = figure_parse("M0 0L9 0L0 9Z");
  for (int i = 0; i < RACED_PATHS; i++)
    r.paths[i] = figure_path(shared_context, &fig);
  skr_context *contexts[2] = {new_context(NULL, 1), new_context(NULL, 1)};
  skr_context *threads = new_context(NULL, 2);
  for (int i = 0; i < 2; i++)
    assert_ok(skr_canvas_create(contexts[i], &r.canvases[i]));
  skr_parallel(skr_env_of(threads), 2, fill_each_path_twice, &r);
  for (int i = 0; i < 2; i++) {
    skr_picture *picture = finish(r.canvases[i]);
    assert_int_equal(picture->paths.count, r.filled[i]);
    skr_picture_release(picture);
    destroy_without_a_leak(contexts[i], (size_t)i);
  }
  destroy_without_a_leak(threads, 2);
  for (int i = 0; i < RACED_PATHS; i++)
    skr_path_release(r.paths[i]);
  free(fig.items);
}

// The shape is as large as any config shares, and the view turns it so that it is larger still.
static void the_largest_size_of_a_config_holds_under_a_turn(void **state) {
  (void)state;
  enum { SIDE = 180 };
  const figure fig = figure_parse("M-60 -60L60 -60L60 60L-60 60Z");
  skr_path *path = figure_path(shared_context, &fig);
  skr_canvas *canvas = new_canvas();
  for (int i = 0; i < 4; i++)
    skr_canvas_fill(canvas, path, SKR_FILL_NONZERO, NULL);
  skr_picture *picture = finish(canvas);
  skr_view view = SKR_VIEW_INIT;
  view.transform = (skr_affine){0.7, 0.7, -0.7, 0.7, SIDE / 2.0, SIDE / 2.0};
  skr_context *context = new_context("uncut_size 120", 0);
  const shot expected = draw_picture(shared_context, picture, &view, SIDE, SIDE);
  assert_part(draw_picture(context, picture, &view, SIDE, SIDE), &expected, 0, 0, 2, 0);
  destroy_without_a_leak(context, 0);
  free(expected.bytes);
  skr_picture_release(picture);
  skr_path_release(path);
  free(fig.items);
}

int run_sharing_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(fills_look_as_with_rasters_of_their_own),
      cmocka_unit_test(glyph_like_shapes_look_as_with_rasters_of_their_own),
      cmocka_unit_test(parts_that_meet_in_a_pixel_leave_no_line),
      cmocka_unit_test(a_long_run_is_lowered_alike_on_any_number_of_threads),
      cmocka_unit_test(a_minute_shape_may_be_large_in_the_view),
      cmocka_unit_test(a_picture_holds_a_path_once_while_another_thread_records_it),
      cmocka_unit_test(the_largest_size_of_a_config_holds_under_a_turn),
  };
  return cmocka_run_group_tests_name("sharing", tests, NULL, NULL);
}
