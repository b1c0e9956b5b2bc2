// Dashes and oversize shapes: what skr_prepare_shape() gives must cover what it was given.
#include "tests.h"

#include "base/memory.h"
#include "geometry/builder.h"
#include "geometry/prepare.h"

#include <string.h>

enum { SIDE = 64 };
static const skr_rect view = {0, 0, SIDE, SIDE};

static skr_status prepare(skr_context *context, const skr_path *path, skr_affine transform,
                          const skr_stroke *stroke, skr_prepared *prepared) {
  skr_path_builder *builder = NULL;
  *prepared = (skr_prepared){0};
  SKR_TRY(skr_path_builder_create(context, &builder));
  const skr_shape shape = {path, transform, stroke,
                           stroke && stroke->non_scaling ? SKR_IDENTITY : transform};
  uint64_t dashes = 0;
  const skr_status status =
      skr_prepare_shape(skr_env_of(context), builder, &shape, view, &dashes, prepared);
  assert_int_equal(builder->verbs.count, 0);
  skr_path_builder_destroy(builder);
  return status;
}

static void assert_within_reach(const skr_prepared *prepared) {
  const skr_affine m = prepared->transform;
  const skr_point anchor = skr_map_point(m, prepared->path->origin);
  const double reach = prepared->stroked ? skr_stroke_reach(&prepared->stroke) : 0;
  const double room = SKR_KERNEL_REACH - reach * skr_largest_scale(m);
  assert_false(prepared->path->beyond_float);
  assert_true(skr_rect_contains(
      skr_rect_grow((skr_rect){anchor.x, anchor.y, anchor.x, anchor.y}, room, room),
      skr_map_rect(m, prepared->path->bounds)));
}

// The pixels that the prepared shape covers. It has at most `most_segments`.
static region prepared_region(skr_context *context, const figure *fig, skr_affine transform,
                              const skr_stroke *stroke, skr_fill_rule rule, size_t most_segments) {
  skr_path *path = figure_path(context, fig);
  skr_prepared prepared;
  assert_ok(prepare(context, path, transform, stroke, &prepared));
  region reg = region_create(SIDE, SIDE, 0);
  if (prepared.path && prepared.path->page_count) {
    assert_within_reach(&prepared);
    assert_in_range(prepared.path->segment_count, 1, most_segments);
    const figure result = figure_of(prepared.path);
    if (prepared.stroked)
      region_stroke(&reg, &result, prepared.transform, &prepared.stroke);
    else
      region_fill(&reg, &result, prepared.transform, rule);
    free(result.items);
  }
  skr_path_release(prepared.path);
  skr_path_release(path);
  return reg;
}

// Frees both regions. Returns how many pixels are covered.
static int assert_same_region(region *got, region *expected, int round) {
  int covered = 0;
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++) {
      const verdict wanted = region_at(expected, x, y);
      if (wanted != NEAR_EDGE && region_at(got, x, y) != wanted)
        fail_msg("round %d: (%d, %d) should be %s", round, x, y, wanted ? "covered" : "clear");
      covered += wanted == INSIDE;
    }
  region_free(got);
  region_free(expected);
  return covered;
}

// Frees the figure. Returns how many pixels are covered.
static int check_shape(skr_context *context, figure fig, skr_affine transform,
                       const skr_stroke *stroke, skr_fill_rule rule, int round) {
  region got = prepared_region(context, &fig, transform, stroke, rule, 20000);
  region expected = region_create(SIDE, SIDE, 0.1);
  if (stroke)
    region_stroke(&expected, &fig, transform, stroke);
  else
    region_fill(&expected, &fig, transform, rule);
  free(fig.items);
  return assert_same_region(&got, &expected, round);
}

static skr_stroke any_stroke(int round, double width) {
  skr_stroke stroke = SKR_STROKE_INIT;
  stroke.width = width;
  stroke.cap = (skr_cap)(round % 3);
  stroke.join = (skr_join)(round % 4);
  return stroke;
}

static void a_plain_shape_passes_untouched(void **state) {
  skr_path *path = parse_path(*state, "M0 0 L5000 20 L30 40");
  skr_stroke stroke = SKR_STROKE_INIT;
  stroke.dashes = (const double[]){0, 0};
  stroke.dash_count = 2;
  stroke.miter_limit = 1e30;
  skr_prepared prepared;
  assert_ok(prepare(*state, path, skr_rotation(10), &stroke, &prepared));
  assert_ptr_equal(prepared.path, path);
  assert_true(prepared.stroke.miter_limit < 1000);
  skr_path_release(prepared.path);
  skr_path_release(path);
}

static void dashes_match_the_oracle(void **state) {
  uint64_t seed = 8;
  int covered = 0;
  for (int round = 0; round < 120; round++) {
    figure fig = {0};
    const double beyond = round % 5 ? 0 : 150;
    for (int i = 0; i < 2; i++)
      figure_add_random(&fig, &seed, skr_rect_grow(view, beyond, beyond), round % 2 ? "L" : "LQKC",
                        3, random_below(&seed, 2));
    double dashes[5];
    skr_stroke stroke = any_stroke(round / 2, random_between(&seed, 1, 5));
    stroke.dashes = dashes;
    stroke.dash_count = 1 + random_below(&seed, SKR_COUNT_OF(dashes));
    for (size_t i = 0; i < stroke.dash_count; i++)
      dashes[i] = i == 2 ? 0 : random_between(&seed, 1, round % 7 ? 15 : 400);
    stroke.dash_offset = random_between(&seed, -100, 100);
    stroke.non_scaling = round % 11 == 0;
    covered += check_shape(*state, fig, (skr_affine){1.2, 0.2, -0.3, 0.8, 3, 1}, &stroke,
                           SKR_FILL_NONZERO, round);
  }
  assert_true(covered > 20000);
}

static void dashes_that_end_on_corners_stay_on_their_side(void **state) {
  static const double patterns[][2] = {{40, 40}, {20, 20}, {0, 10}, {160, 5}, {30, 10}};
  for (int round = 0; round < 3 * (int)SKR_COUNT_OF(patterns); round++) {
    skr_stroke stroke = any_stroke(round, 8);
    stroke.dashes = patterns[round / 3];
    stroke.dash_count = 2;
    const int covered = check_shape(*state, figure_parse("M10 10 L50 10 L50 50 L10 50 Z"),
                                    SKR_IDENTITY, &stroke, SKR_FILL_NONZERO, round);
    assert_int_equal(covered > 0, stroke.dashes[0] > 0 || stroke.cap != SKR_CAP_BUTT);
  }
}

static void only_the_dashes_that_show_are_made(void **state) {
  skr_stroke stroke = any_stroke(0, 10);
  stroke.dashes = (const double[]){3, 5};
  stroke.dash_count = 2;
  const figure endless = figure_parse("M-8e9 20 L8e9 20"), near = figure_parse("M-8 20 L80 20");
  region got = prepared_region(*state, &endless, SKR_IDENTITY, &stroke, SKR_FILL_NONZERO, 40);
  region expected = region_create(SIDE, SIDE, 0.1);
  region_stroke(&expected, &near, SKR_IDENTITY, &stroke);
  assert_int_equal(assert_same_region(&got, &expected, 0), SIDE / 8 * 3 * 10);
  free(endless.items);
  free(near.items);
}

static void too_many_dashes_are_refused(void **state) {
  skr_path *path = parse_path(*state, "M0 20 L60 20");
  skr_stroke stroke = SKR_STROKE_INIT;
  stroke.dashes = (const double[]){1e-9};
  stroke.dash_count = 1;
  skr_prepared prepared;
  assert_int_equal(prepare(*state, path, SKR_IDENTITY, &stroke, &prepared), SKR_ERROR_LIMIT);
  assert_null(prepared.path);
  assert_non_null(strstr(skr_context_message(*state), "visible dashes"));
  skr_path_release(path);
}

// Every other point lies in the view, and the rest up to `far` from it.
static figure far_polygon(uint64_t *seed, double far, bool closed) {
  figure fig = {0};
  figure_add_random(&fig, seed, (skr_rect){-far, -far, far, far}, "L", 7, closed);
  for (size_t i = random_below(seed, 2); i < 8; i += 2 + random_below(seed, 2)) {
    fig.items[i].p[0].x = random_between(seed, 0, SIDE);
    fig.items[i].p[0].y = random_between(seed, 0, SIDE);
  }
  return fig;
}

static void far_polygons_are_clipped(void **state) {
  uint64_t seed = 9;
  int covered = 0;
  for (int round = 0; round < 120; round++) {
    const figure fig = far_polygon(&seed, pow(10, 6 + round % 7), round % 5);
    const skr_stroke stroke = any_stroke(round / 2, 6);
    covered += check_shape(*state, fig, SKR_IDENTITY, round % 2 ? &stroke : NULL,
                           (skr_fill_rule)(round % 4 == 0), round);
  }
  assert_true(covered > 50000);
}

static void a_deep_zoom_finds_a_curve(void **state) {
  uint64_t seed = 10;
  int covered = 0;
  for (int round = 0; round < 16; round++) {
    figure fig = {0};
    figure_add_random(&fig, &seed, (skr_rect){0, 0, 2e4, 2e4}, "QC", 2, true);
    const polyline line = figure_flatten(&fig, skr_scaling(20, 20), 100);
    const skr_point at = line.items[random_below(&seed, (uint32_t)line.count)].at;
    free(line.items);
    const skr_stroke stroke = any_stroke(round, 0.5);
    covered += check_shape(*state, fig, (skr_affine){20, 0, 0, 20, 30 - at.x, 30 - at.y},
                           round % 2 ? &stroke : NULL, SKR_FILL_NONZERO, round);
  }
  assert_true(covered > 10000);
}

static void huge_circles_keep_their_edge(void **state) {
  for (int round = 0; round < 14; round++) {
    // The fill's or the stroke's outer edge passes through the middle of the view.
    const double outer = pow(10, 5.5 + round % 7), radius = round < 7 ? outer : outer * 0.6;
    const skr_point centre = {32 - 0.6 * outer, 32 - 0.8 * outer};
    figure fig = figure_parse("M1 0 K1 1 0 1 1 K-1 1 -1 0 1 K-1 -1 0 -1 1 K1 -1 1 0 1 Z");
    for (size_t i = 0; i < fig.count; i++) {
      fig.items[i].weight = M_SQRT1_2;
      for (int k = 0; k < 2; k++)
        fig.items[i].p[k] = skr_step(centre, fig.items[i].p[k], radius);
    }
    const skr_stroke stroke = any_stroke(round, 2 * (outer - radius));
    region got = prepared_region(*state, &fig, SKR_IDENTITY, round < 7 ? NULL : &stroke,
                                 SKR_FILL_NONZERO, 5000);
    for (int y = 0; y < SIDE; y++)
      for (int x = 0; x < SIDE; x++) {
        const double outside = hypot(x + 0.5 - centre.x, y + 0.5 - centre.y) - outer;
        if (fabs(outside) > 0.08 && region_at(&got, x, y) != (outside < 0 ? INSIDE : OUTSIDE))
          fail_msg("round %d: (%d, %d) is %g from the edge", round, x, y, outside);
      }
    region_free(&got);
    free(fig.items);
  }
}

static void huge_strokes_are_outlined(void **state) {
  uint64_t seed = 11;
  int covered = 0;
  for (int round = 0; round < 48; round++) {
    figure fig = {0};
    figure_add_random(&fig, &seed, view, "L", 1 + round % 2, false);
    skr_stroke stroke = any_stroke(round / 2, pow(10, 6 + round % 5));
    stroke.dashes = (const double[]){7, 9};
    stroke.dash_count = round % 8 < 2 ? 2 : 0;
    covered += check_shape(*state, fig, SKR_IDENTITY, &stroke, SKR_FILL_NONZERO, round);
  }
  assert_in_range(covered, 50000, 47 * SIDE * SIDE);
}

static void paths_beyond_float_are_rescaled(void **state) {
  static const double sizes[] = {1e-100, 1e-20, 1e20, 1e100};
  uint64_t seed = 12;
  for (int round = 0; round < 8; round++) {
    const double size = sizes[round / 2];
    figure fig = {0};
    figure_add_random(&fig, &seed, (skr_rect){0, 0, size, size}, "LC", 5, true);
    const skr_stroke stroke = any_stroke(round, size / 20);
    assert_true(check_shape(*state, fig, skr_scaling(SIDE / size, SIDE / size),
                            round % 2 ? &stroke : NULL, SKR_FILL_NONZERO, round) > 100);
  }
}

static void a_stroke_of_almost_no_length_reaches_the_kernel(void **state) {
  const skr_stroke stroke = any_stroke(1, 20);
  assert_true(check_shape(*state, figure_parse("M0 0 L1e-12 0"), skr_translation(30, 30), &stroke,
                          SKR_FILL_NONZERO, 0) > 250);
}

static void a_pen_too_flat_is_left_out_or_refused(void **state) {
  skr_path *path = parse_path(*state, "M0 0 L1e6 1e6");
  const skr_stroke stroke = SKR_STROKE_INIT;
  skr_prepared prepared;
  assert_ok(prepare(*state, path, skr_scaling(1, 1e-20), &stroke, &prepared));
  assert_null(prepared.path);
  assert_int_equal(prepare(*state, path, skr_scaling(1e20, 1), &stroke, &prepared),
                   SKR_ERROR_INPUT);
  assert_non_null(strstr(skr_context_message(*state), "stretched"));
  skr_path_release(path);
}

static void every_allocation_may_fail(void **state) {
  skr_memory_account *account = skr_env_of(*state)->account;
  skr_path *path = parse_path(*state, "M5 5 L60 10 L1e7 50 Q20 60 5 40 Z");
  skr_stroke stroke = SKR_STROKE_INIT;
  stroke.dashes = (const double[]){1, 0.5};
  stroke.dash_count = 2;
  const size_t held = atomic_load(&account->in_use);
  size_t failures = 0;
  for (skr_status status = SKR_ERROR_MEMORY; status != SKR_OK; failures++) {
    account->fail_at = account->allocations + failures + 1;
    skr_prepared prepared;
    status = prepare(*state, path, SKR_IDENTITY, &stroke, &prepared);
    assert_int_equal(status, account->allocations < account->fail_at ? SKR_OK : SKR_ERROR_MEMORY);
    assert_int_equal(prepared.path != NULL, status == SKR_OK);
    skr_path_release(prepared.path);
    assert_int_equal(atomic_load(&account->in_use), held);
  }
  account->fail_at = 0;
  assert_true(failures > 5);
  skr_path_release(path);
}

int run_prepare_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_plain_shape_passes_untouched),
      cmocka_unit_test(dashes_match_the_oracle),
      cmocka_unit_test(dashes_that_end_on_corners_stay_on_their_side),
      cmocka_unit_test(only_the_dashes_that_show_are_made),
      cmocka_unit_test(too_many_dashes_are_refused),
      cmocka_unit_test(far_polygons_are_clipped),
      cmocka_unit_test(a_deep_zoom_finds_a_curve),
      cmocka_unit_test(huge_circles_keep_their_edge),
      cmocka_unit_test(huge_strokes_are_outlined),
      cmocka_unit_test(paths_beyond_float_are_rescaled),
      cmocka_unit_test(a_stroke_of_almost_no_length_reaches_the_kernel),
      cmocka_unit_test(a_pen_too_flat_is_left_out_or_refused),
      cmocka_unit_test(every_allocation_may_fail),
  };
  return cmocka_run_group_tests_name("prepare", tests, open_context, close_context);
}
