// Boxes and lengths, against fine polylines.
#include "tests.h"

#include "geometry/measure.h"

static const skr_affine skewed = {0.8, 0.3, -0.4, 0.6, 60, 25};

static void assert_box(skr_rect box, skr_rect expected, double tolerance) {
  assert_near(box.x0, expected.x0, tolerance);
  assert_near(box.y0, expected.y0, tolerance);
  assert_near(box.x1, expected.x1, tolerance);
  assert_near(box.y1, expected.y1, tolerance);
}

static void a_fill_has_its_tight_box(void **state) {
  uint64_t seed = 5;
  for (int round = 0; round < 100; round++) {
    figure fig = {0};
    figure_add_random(&fig, &seed, (skr_rect){0, 0, 100, 100}, "LQKC", 1 + round % 4, round % 2);
    skr_path *path = figure_path(*state, &fig);
    const polyline line = figure_flatten(&fig, skewed, 1e-3);
    skr_rect box, expected = SKR_NO_RECT;
    for (size_t i = 0; i < line.count; i++)
      expected = skr_rect_include(expected, line.items[i].at);
    assert_true(skr_path_bounds(path, &skewed, NULL, &box));
    assert_box(box, expected, 2e-3);
    free(line.items);
    free(fig.items);
    skr_path_release(path);
  }
}

static void a_stroke_lies_within_its_box(void **state) {
  enum { SIDE = 128 };
  uint64_t seed = 6;
  for (int round = 0; round < 48; round++) {
    figure fig = {0};
    figure_add_random(&fig, &seed, (skr_rect){0, 10, 50, 60}, "LLQKC", 1 + round % 5,
                      round % 7 < 2);
    skr_stroke stroke = SKR_STROKE_INIT;
    stroke.width = random_between(&seed, 4, 12);
    stroke.cap = (skr_cap)(round % 3);
    stroke.join = (skr_join)(round % 4);
    stroke.non_scaling = round >= 36;
    skr_path *path = figure_path(*state, &fig);
    region reg = region_create(SIDE, SIDE, 0);
    region_stroke(&reg, &fig, skewed, &stroke);
    skr_rect box, covered = SKR_NO_RECT;
    for (int y = 0; y < SIDE; y++)
      for (int x = 0; x < SIDE; x++)
        if (region_at(&reg, x, y) == INSIDE)
          covered = skr_rect_include(covered, (skr_point){x + 0.5, y + 0.5});
    assert_true(skr_path_bounds(path, &skewed, &stroke, &box));
    assert_true(skr_rect_contains(skr_rect_grow(box, 0.05, 0.05), covered));
    assert_box(box, covered, 3); // a sharp tip passes between the pixels' centres
    region_free(&reg);
    free(fig.items);
    skr_path_release(path);
  }
}

static void caps_and_joins_have_exact_boxes(void **state) {
  static const struct {
    const char *data;
    skr_cap cap;
    skr_join join;
    double limit;
    skr_rect box;
  } cases[] = {
      {"M0 0 L30 40", SKR_CAP_BUTT, SKR_JOIN_MITER, 4, {-4, -3, 34, 43}},
      {"M0 0 L30 40", SKR_CAP_ROUND, SKR_JOIN_MITER, 4, {-5, -5, 35, 45}},
      {"M0 0 L30 40", SKR_CAP_SQUARE, SKR_JOIN_MITER, 4, {-7, -7, 37, 47}},
      {"M0 0 L30 40 L60 0", SKR_CAP_BUTT, SKR_JOIN_MITER, 4, {-4, -3, 64, 40 + 25.0 / 3}},
      {"M0 0 L30 40 L60 0", SKR_CAP_BUTT, SKR_JOIN_MITER, 1.6, {-4, -3, 64, 43}},
      {"M0 0 L30 40 L60 0", SKR_CAP_BUTT, SKR_JOIN_MITER_CLIP, 1.6, {-4, -3, 64, 48}},
      {"M0 0 L30 40 L60 0", SKR_CAP_BUTT, SKR_JOIN_ROUND, 4, {-4, -3, 64, 45}},
      {"M0 0 L30 40 L60 0", SKR_CAP_BUTT, SKR_JOIN_BEVEL, 4, {-4, -3, 64, 43}},
      {"M7 7 Z", SKR_CAP_SQUARE, SKR_JOIN_MITER, 4, {2, 2, 12, 12}},
  };
  for (size_t i = 0; i < SKR_COUNT_OF(cases); i++) {
    skr_path *path = parse_path(*state, cases[i].data);
    skr_stroke stroke = SKR_STROKE_INIT;
    stroke.width = 10;
    stroke.cap = cases[i].cap;
    stroke.join = cases[i].join;
    stroke.miter_limit = cases[i].limit;
    skr_rect box;
    assert_true(skr_path_bounds(path, NULL, &stroke, &box));
    assert_box(box, cases[i].box, 1e-9);
    skr_path_release(path);
  }
}

static void an_empty_path_has_no_box_and_no_length(void **state) {
  skr_path *path = parse_path(*state, "M5 5");
  skr_rect box;
  assert_false(skr_path_bounds(path, NULL, NULL, &box));
  assert_near(skr_path_length(path), 0, 0);
  skr_path_release(path);
}

static void points_are_found_by_their_distance(void **state) {
  uint64_t seed = 7;
  for (int round = 0; round < 30; round++) {
    figure fig = {0};
    for (int i = 0; i <= round % 2; i++)
      figure_add_random(&fig, &seed, (skr_rect){0, 0, 100, 100}, "LQKC", 4, round % 3 == 0);
    skr_path *path = figure_path(*state, &fig);
    const polyline plain = figure_flatten(&fig, SKR_IDENTITY, 1e-3);
    const polyline line = figure_flatten(&fig, skewed, 1e-3);
    assert_near(skr_path_length(path), polyline_length(&plain), 0.02);
    skr_measure measure;
    assert_ok(skr_measure_init(skr_env_of(*state), &measure, path, &skewed));
    assert_int_equal(measure.closed, round % 6 == 0);
    double distance = 0;
    for (const vertex *v = line.items; v < line.items + line.count; v++) {
      const double chord = v->last ? 0 : skr_norm(skr_subtract(v[1].at, v->at));
      if (chord > 0.2) {
        skr_point at, tangent;
        skr_measure_at(&measure, distance + chord / 2, &at, &tangent);
        assert_near(skr_norm(skr_subtract(at, skr_mix(v->at, v[1].at, 0.5))), 0, 0.02);
        assert_near(skr_dot(tangent, v->out), 1, 1e-3);
      }
      distance += chord;
    }
    skr_measure_free(&measure);
    free(plain.items);
    free(line.items);
    free(fig.items);
    skr_path_release(path);
  }
}

static void a_measured_path_goes_on_straight(void **state) {
  skr_path *path = parse_path(*state, "M0 0 C0 0 10 0 10 0 L10 10");
  skr_measure measure;
  assert_ok(skr_measure_init(skr_env_of(*state), &measure, path, NULL));
  skr_point before, after, tangent;
  skr_measure_at(&measure, -5, &before, &tangent);
  skr_measure_at(&measure, 27, &after, &tangent);
  assert_box((skr_rect){before.x, before.y, after.x, after.y}, (skr_rect){-5, 0, 10, 17}, 1e-6);
  skr_measure_free(&measure);
  skr_path_release(path);
}

int run_measure_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_fill_has_its_tight_box),
      cmocka_unit_test(a_stroke_lies_within_its_box),
      cmocka_unit_test(caps_and_joins_have_exact_boxes),
      cmocka_unit_test(an_empty_path_has_no_box_and_no_length),
      cmocka_unit_test(points_are_found_by_their_distance),
      cmocka_unit_test(a_measured_path_goes_on_straight),
  };
  return cmocka_run_group_tests_name("measure", tests, open_context, close_context);
}
