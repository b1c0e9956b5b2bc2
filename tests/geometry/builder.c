// The path builder's calls: what each adds, and what they refuse.
#include "tests.h"

#include "base/memory.h"

#include <string.h>

static skr_path_builder *new_builder(skr_context *context) {
  skr_path_builder *builder = NULL;
  assert_ok(skr_path_builder_create(context, &builder));
  return builder;
}

static skr_path *finish(skr_path_builder *builder) {
  skr_path *path = NULL;
  assert_ok(skr_path_builder_finish(builder, &path));
  return path;
}

// Releases the path.
static void assert_verbs(skr_path *path, const char *expected) {
  char verbs[64] = {0};
  size_t count = 0;
  skr_segment step;
  for (skr_walk walk = skr_walk_path(path); skr_walk_next(&walk, &step) && count < 63;)
    verbs[count++] = " LQKCM e z."[step.verb];
  assert_string_equal(verbs, expected);
  skr_path_release(path);
}

static void subpaths_are_normalised(void **state) {
  static const char *const cases[][2] = {
      {"", ""},
      {"M1 1", ""},
      {"Z", ""},
      {"M1 1 M2 2 L3 3 M4 4", "MLe"},
      {"L1 1", "MLe"},
      {"M1 1 Z", "M."},
      {"M1 1 L1 1", "M."},
      {"M1 1 C1 1 1 1 1 1 Z", "M."},
      {"M1 1 L1 1 L2 2 L2 2 Q2 2 2 2 K2 2 2 2 0.8", "MLe"},
      {"M0 0 L4 0 L4 4 Z", "MLLLz"},
      {"M0 0 L4 0 L4 4 L0 0 Z Z", "MLLLz"},
      {"M0 0 L4 0 Z L0 4", "MLLzMLe"},
      {"M0 0 C4 0 4 4 0 0", "MCe"},
      {"M1000 0 L1000.00000001 0 L0 5", "MLe"}, // a line that float cannot tell from a point
      {"M0 0 Q1 1 2 0 K3 1 4 0 0.8 C5 1 6 1 7 0", "MQKCe"},
  };
  for (size_t i = 0; i < SKR_COUNT_OF(cases); i++)
    assert_verbs(parse_path(*state, cases[i][0]), cases[i][1]);
}

static void rectangles_are_recognised(void **state) {
  static const struct {
    const char *data;
    bool is_rect;
  } cases[] = {
      {"M1 2 L5 2 L5 7 L1 7 Z", true},       {"M1 2 L1 7 L5 7 L5 2", true},
      {"M5 7 L1 7 L1 2 L5 2 L5 7", true},    {"M1 2 L5 2 L5 7 L1 7.5 Z", false},
      {"M1 2 L5 2 L1 7 L5 7 Z", false},      {"M1 2 L5 2 L5 7 L5 2 Z", false},
      {"M1 2 L5 2 L5 7 L1 7 M3 3 Z", false}, {"M1 2 L5 2 L5 7 L1 7 L3 3", false},
      {"M1 2 L5 2 L5 7 Z", false},           {"M1 2 L5 2 L5 7 L1 7 Q3 4 1 2", false},
  };
  for (size_t i = 0; i < SKR_COUNT_OF(cases); i++) {
    skr_path *path = parse_path(*state, cases[i].data);
    if (path->is_rect != cases[i].is_rect)
      fail_msg("%s", cases[i].data);
    skr_path_release(path);
  }
}

static void rounded_rectangles_lose_the_sides_that_corners_use_up(void **state) {
  skr_path_builder *builder = new_builder(*state);
  skr_path_builder_rect(builder, (skr_rect){0.1, 0.1, 10.3, 20.7}, 2, 3);
  assert_verbs(finish(builder), "MLKLKLKLKz");
  skr_path_builder_rect(builder, (skr_rect){0.1, 0.1, 10.3, 20.7}, 99, 3);
  assert_verbs(finish(builder), "MKLKKLKz");
  skr_path_builder_rect(builder, (skr_rect){0.1, 0.1, 10.3, 20.7}, 99, 0);
  assert_verbs(finish(builder), "MLLLLz");
  skr_path_builder_destroy(builder);
}

static void arcs_follow_their_ellipse(void **state) {
  skr_path_builder *builder = new_builder(*state);
  uint64_t seed = 1;
  for (int round = 0; round < 200; round++) {
    const double rx = random_between(&seed, 5, 90), ry = random_between(&seed, 5, 90);
    const double degrees = random_between(&seed, -400, 400), from = random_between(&seed, 0, 7);
    const double turn = random_between(&seed, -6.2, 6.2);
    const skr_affine ellipse = skr_concat(skr_translation(30, -20),
                                          skr_concat(skr_rotation(degrees), skr_scaling(rx, ry)));
    const skr_point a = skr_map_point(ellipse, (skr_point){cos(from), sin(from)});
    const skr_point b = skr_map_point(ellipse, (skr_point){cos(from + turn), sin(from + turn)});
    skr_path_builder_move_to(builder, a.x, a.y);
    skr_path_builder_arc_to(builder, rx, -ry, degrees, fabs(turn) > SKR_PI, turn > 0, b.x, b.y);
    skr_path *path = finish(builder);
    skr_affine to_circle;
    assert_true(skr_invert(ellipse, &to_circle));
    const figure fig = figure_of(path);
    const polyline line = figure_flatten(&fig, to_circle, 1e-3);
    double turned = 0;
    for (size_t i = 1; i < line.count; i++) {
      assert_near(skr_norm(line.items[i].at), 1, 1e-5);
      turned += asin(skr_cross(line.items[i - 1].at, line.items[i].at));
    }
    assert_near(turned, turn, 1e-4);
    free(line.items);
    free(fig.items);
    skr_path_release(path);
  }
  skr_path_builder_destroy(builder);
}

static void arcs_out_of_range_are_corrected(void **state) {
  skr_path_builder *builder = new_builder(*state);
  skr_path_builder_arc_to(builder, 0, 5, 0, false, true, 10, 0);
  assert_verbs(finish(builder), "MLe");
  skr_path_builder_arc_to(builder, 5, 5, 0, true, true, 0, 0);
  assert_verbs(finish(builder), "");
  skr_path_builder_arc_to(builder, 1, 1, 0, false, true, 10, 0);
  skr_path *path = finish(builder);
  assert_near(skr_path_length(path), 5 * SKR_PI, 1e-5);
  skr_path_release(path);
  skr_path_builder_arc_to(builder, 1e15, 1e15, 0, false, true, 10, 0);
  path = finish(builder);
  assert_near(skr_path_length(path), 10, 1e-5);
  skr_path_release(path);
  skr_path_builder_destroy(builder);
}

static void any_weight_keeps_its_curve(void **state) {
  static const double weights[] = {1e-300, 1e-3, 0.5, 0.7, 1.5, 4, 1e6, 1e300};
  skr_path_builder *builder = new_builder(*state);
  for (size_t i = 0; i < SKR_COUNT_OF(weights); i++) {
    skr_path_builder_conic_to(builder, 50, 100, 100, 0, weights[i]);
    skr_path *path = finish(builder);
    skr_rect box;
    assert_true(skr_path_bounds(path, NULL, NULL, &box));
    assert_near(box.y1, 100 * (weights[i] / (1 + weights[i])), 1e-4);
    assert_in_range(path->segment_count, 1, 300);
    skr_path_release(path);
  }
  skr_path_builder_destroy(builder);
}

static void appending_maps_every_subpath(void **state) {
  skr_path *part = parse_path(*state, "M0 0 L4 0 Q4 4 0 4 Z M9 9 Z M1 1 C2 2 3 2 4 1");
  skr_path_builder *builder = new_builder(*state);
  skr_path_builder_line_to(builder, -1, -1);
  skr_path_builder_append(builder, part, &(skr_affine){2, 0, 0, 3, 10, 0});
  skr_path *path = finish(builder);
  assert_memory_equal(&path->bounds, (&(skr_rect){-1, -1, 28, 27}), sizeof(skr_rect));
  assert_verbs(path, "MLeMLQLzM.MCe");
  skr_path_release(part);
  skr_path_builder_destroy(builder);
}

static void add_with_one_bad_number(skr_path_builder *builder, size_t which, double bad) {
  double n[31];
  for (size_t i = 0; i < SKR_COUNT_OF(n); i++)
    n[i] = i == which ? bad : (double)i + 1;
  skr_path_builder_move_to(builder, n[0], n[1]);
  skr_path_builder_line_to(builder, n[2], n[3]);
  skr_path_builder_quad_to(builder, n[4], n[5], n[6], n[7]);
  skr_path_builder_cubic_to(builder, n[8], n[9], n[10], n[11], n[12], n[13]);
  skr_path_builder_conic_to(builder, n[14], n[15], n[16], n[17], n[18]);
  skr_path_builder_arc_to(builder, n[19], n[20], n[21], true, true, n[22], n[23]);
  skr_path_builder_ellipse(builder, n[24], n[25], n[26], 1);
  skr_path_builder_rect(builder, (skr_rect){0, 0, n[27], 50}, n[28], n[29]);
  skr_path_builder_move_to(builder, n[30], 0);
}

static void numbers_that_are_not_finite_are_refused(void **state) {
  static const double bad[] = {NAN, INFINITY, -INFINITY};
  skr_path_builder *builder = new_builder(*state);
  for (size_t i = 0; i < 31 * SKR_COUNT_OF(bad); i++) {
    add_with_one_bad_number(builder, i / 3, bad[i % 3]);
    skr_path *path = NULL;
    assert_int_equal(skr_path_builder_finish(builder, &path), SKR_ERROR_ARGUMENT);
    assert_null(path);
    assert_non_null(strstr(skr_context_message(*state), "not finite"));
    skr_path_builder_line_to(builder, 1, 1);
    assert_verbs(finish(builder), "MLe");
  }
  skr_path_builder_destroy(builder);
}

static void every_allocation_may_fail(void **state) {
  skr_memory_account *account = skr_env_of(*state)->account;
  size_t failures = 0;
  for (skr_status status = SKR_ERROR_MEMORY; status != SKR_OK; failures++) {
    skr_path_builder *builder = new_builder(*state);
    account->fail_at = account->allocations + failures + 1;
    for (int i = 0; i < 300; i++)
      skr_path_builder_ellipse(builder, i * 1e4, 0, 5, 5);
    skr_path *path = NULL;
    status = skr_path_builder_finish(builder, &path);
    account->fail_at = 0;
    assert_int_equal(status, path ? SKR_OK : SKR_ERROR_MEMORY);
    assert_true(!path || path->segment_count == 1200);
    skr_path_release(path);
    skr_path_builder_line_to(builder, 1, 1);
    assert_verbs(finish(builder), "MLe");
    skr_path_builder_destroy(builder);
  }
  assert_true(failures > 5);
}

static void a_path_outlives_its_context(void **state) {
  (void)state;
  skr_context *context = NULL;
  assert_ok(skr_context_create(NULL, &context));
  skr_path *path = parse_path(context, "M0 0 L3 4");
  skr_path *kept = skr_path_retain(path);
  skr_path_release(path);
  skr_context_destroy(context);
  assert_near(skr_path_length(kept), 5, 0);
  skr_path_release(kept);
}

int run_builder_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(subpaths_are_normalised),
      cmocka_unit_test(rectangles_are_recognised),
      cmocka_unit_test(rounded_rectangles_lose_the_sides_that_corners_use_up),
      cmocka_unit_test(arcs_follow_their_ellipse),
      cmocka_unit_test(arcs_out_of_range_are_corrected),
      cmocka_unit_test(any_weight_keeps_its_curve),
      cmocka_unit_test(appending_maps_every_subpath),
      cmocka_unit_test(numbers_that_are_not_finite_are_refused),
      cmocka_unit_test(every_allocation_may_fail),
      cmocka_unit_test(a_path_outlives_its_context),
  };
  return cmocka_run_group_tests_name("builder", tests, open_context, close_context);
}
