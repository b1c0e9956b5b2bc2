// Strokes, against the union of their sweeps, joins and caps.
#include "tests.h"

enum { SIDE = 96 };
static const skr_rect middle = {10, 10, SIDE - 10, SIDE - 10};
static const skr_affine skewed = {1.3, 0.3, 0.4, -0.7, -30, 65};

// Frees the figure. Returns how many pixels are covered.
static int check_stroke(figure fig, skr_affine transform, const skr_stroke *stroke, int round) {
  skr_canvas *canvas = new_canvas();
  skr_canvas_transform(canvas, &transform);
  stroke_figure(canvas, &fig, stroke, WHITE);
  region reg = region_create(SIDE, SIDE, 0.15);
  region_stroke(&reg, &fig, transform, stroke);
  free(fig.items);
  return assert_covers(draw_canvas(canvas, SKR_ANTIALIAS_NONE, SIDE, SIDE), &reg, 0, round);
}

// Twelve rounds go through every cap with every join.
static skr_stroke any_stroke(int round, double width) {
  skr_stroke stroke = SKR_STROKE_INIT;
  stroke.width = width;
  stroke.cap = (skr_cap)((round + 1) % 3);
  stroke.join = (skr_join)(round % 4);
  return stroke;
}

static void polylines_have_every_cap_and_join(void **state) {
  (void)state;
  static const double widths[] = {6, 0.7, 2, 14, 40}, limits[] = {4, 1, 1.5, 2, 10, 100, 4};
  uint64_t seed = 1;
  int covered = 0;
  for (int round = 0; round < rounds(240); round++) {
    figure fig = {0};
    figure_add_random(&fig, &seed, middle, "L", 1 + (round + 3) % 7, random_below(&seed, 2));
    skr_stroke stroke = any_stroke(round, widths[round % 5]);
    stroke.miter_limit = limits[random_below(&seed, COUNT_OF(limits))];
    stroke.non_scaling = round % 11 == 10;
    covered += check_stroke(fig, random_below(&seed, 2) ? skewed : SKR_IDENTITY, &stroke, round);
  }
  assert_true(covered > 300 * rounds(240));
}

static void segments_shorter_than_the_width_leave_no_hole(void **state) {
  (void)state;
  static const double steps[] = {3, 0.05, 0.4, 10};
  uint64_t seed = 2;
  int covered = 0;
  for (int round = 0; round < rounds(144); round++) {
    const double step = steps[round / 12 % 4];
    figure fig = {0};
    figure_add_random(&fig, &seed, (skr_rect){-step, -step, step, step}, "L",
                      2 + (int)random_below(&seed, round % 5 ? 5 : 60), false);
    skr_point at = {48, 48};
    for (size_t i = 0; i < fig.count; i++)
      fig.items[i].p[0] = at = skr_add(at, fig.items[i].p[0]);
    if (round >= 96)
      PUSH(&fig, (figure_step){.verb = 'Z'});
    const skr_stroke stroke = any_stroke(round, random_between(&seed, 2, 24));
    covered += check_stroke(fig, SKR_IDENTITY, &stroke, round);
  }
  assert_true(covered > 50 * rounds(144));
}

static void subpaths_of_any_length_are_joined_across_pages(void **state) {
  (void)state;
  uint64_t seed = 3;
  for (int round = 0; round < rounds(72); round++) {
    figure fig = {0};
    figure_add_star(&fig, &seed, (skr_point){6, 6}, 4, 3 + round % 25);
    figure_add_star(&fig, &seed, (skr_point){50, 50}, 60, 24 + (round + 8) % 36);
    fig.count -= round % 5 < 2;
    const skr_stroke stroke = any_stroke(round, 2.5);
    assert_true(check_stroke(fig, SKR_IDENTITY, &stroke, round) > 500);
  }
}

// With round caps and joins a stroke is all that lies within half its width, however tight a bend.
static void wild_curves_keep_their_width(void **state) {
  (void)state;
  static const double widths[] = {5, 1, 12, 30};
  uint64_t seed = 4;
  for (int round = 0; round < rounds(100); round++) {
    figure fig = {0};
    figure_add_random(&fig, &seed, middle, "QKCC", 1 + (round + 2) % 3, round % 5 == 4);
    skr_stroke stroke = any_stroke(0, widths[round % 4]);
    stroke.join = SKR_JOIN_ROUND;
    assert_true(check_stroke(fig, round % 3 == 1 ? skewed : SKR_IDENTITY, &stroke, round) > 0);
  }
}

static void curves_have_every_cap_and_join(void **state) {
  (void)state;
  static const char *const paths[] = {
      "M15 70 C20 20 60 10 80 30 Q50 50 70 80 K50 90 30 75 0.8",
      "M20 48 K20 20 48 20 0.70710678 K76 20 76 48 0.70710678 L48 48 Z",
      "M15 20 C15 20 60 15 80 40 C70 60 30 80 30 80 Q20 60 15 20 Z",
      "M10 80 Q48 -20 86 80",
      "M20 20 C40 40 50 50 70 70 Q70 50 70 20",
  };
  for (int round = 0; round < rounds(12 * COUNT_OF(paths)); round++) {
    const skr_stroke stroke = any_stroke(round, 11);
    assert_true(check_stroke(figure_parse(paths[round / 12]), SKR_IDENTITY, &stroke, round) > 1000);
  }
}

static void cusps_and_reversals_are_drawn(void **state) {
  (void)state;
  static const char *const paths[] = {"M20 70 C80 20 20 20 80 70",   "M20 40 Q110 40 40 40",
                                      "M20 50 C120 50 -20 50 70 50", "M30 30 C90 90 90 90 30 30",
                                      "M20 30 L70 60 L20 30",        "M20 30 L70 60 Z",
                                      "M48 48 C49 47 47 47 48.5 48", "M20 70 C80 20 21 20 80 70"};
  for (int round = 0; round < rounds(COUNT_OF(paths)); round++) {
    skr_stroke stroke = any_stroke(0, 14);
    stroke.join = SKR_JOIN_ROUND;
    assert_true(check_stroke(figure_parse(paths[round]), SKR_IDENTITY, &stroke, round) > 100);
  }
}

static void a_subpath_of_no_length_shows_its_caps(void **state) {
  (void)state;
  for (int round = 0; round < 3; round++) {
    const skr_stroke stroke = any_stroke(round, 14);
    const int covered = check_stroke(
        figure_parse("M20 20 Z M50 30 L50 30 M70 70 C70 70 70 70 70 70"), skewed, &stroke, round);
    assert_int_equal(covered > 0, stroke.cap != SKR_CAP_BUTT);
  }
}

static void a_path_too_small_for_float_shows_its_caps(void **state) {
  (void)state;
  static const char *const paths[] = {"M0 0 L1e-12 0", "M0 0 L0 1e-30",
                                      "M0 0 Q1e-15 0 1e-15 1e-15"};
  const skr_stroke stroke = any_stroke(0, 14);
  for (int round = 0; round < (int)COUNT_OF(paths); round++)
    assert_true(check_stroke(figure_parse(paths[round]), skr_translation(40, 30), &stroke, round) >
                100);
}

static void dashes_follow_the_path(void **state) {
  (void)state;
  uint64_t seed = 5;
  for (int round = 0; round < rounds(48); round++) {
    figure fig = {0};
    if (round % 5 == 4)
      fig = figure_parse("M15 70 C20 20 60 10 80 30 Q50 50 70 80 K50 90 30 75 0.8 Z");
    else
      figure_add_random(&fig, &seed, skr_rect_grow(middle, 30, 30), "L", 5, round % 5 < 2);
    skr_stroke stroke = any_stroke(round, 4);
    stroke.dashes = (const double[]){9, 5, round % 2 ? 0 : 0.3, 7, 20};
    stroke.dash_count = 1 + random_below(&seed, 5);
    stroke.dash_offset = random_between(&seed, -50, 50);
    stroke.non_scaling = round % 7 == 6;
    assert_true(check_stroke(fig, round % 7 > 3 ? skewed : SKR_IDENTITY, &stroke, round) > 0);
  }
}

// Pieces that overlap on an edge would make it darker.
static void a_stroke_has_the_ink_of_its_area(void **state) {
  (void)state;
  static const double widths[] = {1, 0.05, 0.3, 3, 9};
  for (int round = 0; round < rounds(30); round++) {
    const int corners = round % 2 ? 2000 : 120;
    figure fig = {0};
    for (int i = 0; i < corners; i++) {
      const skr_point way = {cos(2 * SKR_PI * i / corners), sin(2 * SKR_PI * i / corners)};
      PUSH(&fig, (figure_step){i ? 'L' : 'M', {skr_step((skr_point){48.2, 47.7}, way, 40)}, 1});
    }
    PUSH(&fig, (figure_step){.verb = 'Z'});
    skr_stroke stroke = any_stroke(0, widths[round % 5]);
    stroke.join = (skr_join)(round / 10);
    skr_canvas *canvas = new_canvas();
    stroke_figure(canvas, &fig, &stroke, WHITE);
    const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, SIDE, SIDE);
    double ink = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
      ink += s.bytes[4 * i + 3] / 255.0;
    const double share = ink / (2 * SKR_PI * 40 * stroke.width);
    if (fabs(share - 1) > 0.02)
      fail_msg("round %d: the stroke has %.3f times the ink of its area", round, share);
    free(s.bytes);
    free(fig.items);
  }
}

static void a_straight_stroke_covers_its_exact_area(void **state) {
  (void)state;
  uint64_t seed = 6;
  for (int round = 0; round < rounds(40); round++) {
    const double half = round % 2 ? random_between(&seed, 0.02, 1) : random_between(&seed, 1, 9);
    const skr_affine place =
        skr_concat(skr_translation(random_between(&seed, 30, 34), 32.25),
                   skr_rotation(round % 8 == 7 ? 90 * (round >> 3) : 37 * round + 5));
    figure_step line[] = {{'M', {{-25, 0}}, 1}, {'L', {{3, 0}}, 1}, {'L', {{25, 0}}, 1}};
    figure_step box[] = {{'M', {{-25, -half}}, 1},
                         {'L', {{25, -half}}, 1},
                         {'L', {{25, half}}, 1},
                         {'L', {{-25, half}}, 1}};
    skr_stroke stroke = any_stroke(round, 2 * half);
    stroke.cap = SKR_CAP_BUTT;
    skr_canvas *canvas = new_canvas();
    skr_canvas_transform(canvas, &place);
    stroke_figure(canvas, &(figure){line, 3}, &stroke, WHITE);
    const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, 64, 64);
    const polyline outline = figure_flatten(&(figure){box, 4}, place, 1);
    for (int i = 0; i < 64 * 64; i++)
      assert_pixel(
          &s, i % 64, i / 64,
          rgba_times(premultiplied(WHITE), fabs(polyline_area_in_pixel(&outline, i % 64, i / 64))),
          3, round);
    free(outline.items);
    free(s.bytes);
  }
}

// These show whole, so the kernel dashes them. Whole numbers put ends of dashes right on corners.
static void dashes_go_on_across_pages_and_round_loops(void **state) {
  (void)state;
  uint64_t seed = 8;
  for (int round = 0; round < rounds(180); round++) {
    figure fig = {0};
    const bool whole_numbers = round % 3 == 2;
    for (int subpath = 0; subpath < 2; subpath++) {
      const int corners = 2 + (int)random_below(&seed, (round + 1) % 2 ? 70 : 6);
      skr_point at = {20, 15 + 40 * subpath};
      PUSH(&fig, (figure_step){'M', {at}, 0});
      for (int i = 0; i < corners; i++) {
        const double turn = 2 * SKR_PI * (i + 1) / (corners + 1);
        const skr_point on_ring = {48 - 28 * cos(turn), 25 + 40 * subpath - 14 * sin(turn)};
        at = !whole_numbers ? on_ring
             : i % 2        ? (skr_point){at.x, rint(on_ring.y)}
                            : (skr_point){rint(on_ring.x), at.y};
        PUSH(&fig, (figure_step){'L', {at}, 0});
      }
      if (random_below(&seed, 2))
        PUSH(&fig, (figure_step){.verb = 'Z'});
    }
    skr_stroke stroke = any_stroke(round / 3, 2.5);
    stroke.dashes = (const double[]){round % 7 == 6 ? 500 : 9, 5, round % 2 ? 0 : 1, 7, 20};
    stroke.dash_count = 1 + random_below(&seed, 5);
    stroke.dash_offset = whole_numbers ? random_below(&seed, 9) : random_between(&seed, -50, 50);
    assert_true(check_stroke(fig, SKR_IDENTITY, &stroke, round) > 0);
  }
}

// The ink in rows 7 and 8 of a level line at `y`, drawn as `passes` subpaths or there and back.
static void check_level_line(double y, double width, int passes, bool closed, bool hinted,
                             double upper, double lower) {
  figure fig = {0};
  for (int i = 0; i < passes; i++) {
    PUSH(&fig, (figure_step){'M', {{2, y}}, 0});
    PUSH(&fig, (figure_step){'L', {{60 - i, y}}, 0}); // an exact repeat would not be stroked
  }
  if (closed)
    PUSH(&fig, (figure_step){.verb = 'Z'});
  skr_stroke stroke = SKR_STROKE_INIT;
  stroke.width = width;
  skr_paint paint = paint_of(WHITE);
  paint.hinted = hinted;
  skr_canvas *canvas = new_canvas();
  skr_path *path = figure_path(shared_context, &fig);
  skr_canvas_stroke(canvas, path, &stroke, &paint);
  const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, 64, 16);
  assert_pixel(&s, 20, 7, rgba_times(premultiplied(WHITE), upper), 2, 0);
  assert_pixel(&s, 20, 8, rgba_times(premultiplied(WHITE), lower), 2, 0);
  skr_path_release(path);
  free(fig.items);
  free(s.bytes);
}

static void a_line_there_and_back_counts_once(void **state) {
  (void)state;
  check_level_line(8, 1.5, 1, true, false, 0.75, 0.75);
}

static void overlaps_of_a_thin_stroke_count_for_less(void **state) {
  (void)state;
  check_level_line(7.5, 0.5, 1, false, false, 0.5, 0);
  // One pass could cover 19/32 of a pixel, and the rest counts for a third.
  check_level_line(7.5, 0.5, 2, false, false, 19.0 / 32 + 13.0 / 32 / 3, 0);
}

static void hinting_moves_level_edges_to_quarters(void **state) {
  (void)state;
  check_level_line(8, 1.25, 1, false, false, 0.625, 0.625);
  check_level_line(8, 1.25, 1, false, true, 0.5, 0.75);
  check_level_line(8, 0.75, 1, false, true, 0.375, 0.375);
}

// The copies are a straight cubic, a line and the same curve. The last subpath only shares its
// ends.
static void a_segment_that_is_repeated_counts_once(void **state) {
  (void)state;
  static const char *const data[] = {
      "M 4 8 L 60 8 M 4 20 Q 30 40 60 20 M 4 20 Q 30 60 60 20",
      "M 4 8 C 9 8 20 8 60 8 M 4 8 C 30 8 31 8 60 8 M 4 8 L 60 8 M 4 20 Q 30 40 60 20 "
      "M 4 20 Q 30 40 60 20 M 4 20 Q 30 60 60 20"};
  skr_stroke stroke = SKR_STROKE_INIT;
  stroke.width = 1.3;
  shot shots[2];
  for (int i = 0; i < 2; i++) {
    const figure fig = figure_parse(data[i]);
    skr_canvas *canvas = new_canvas();
    stroke_figure(canvas, &fig, &stroke, WHITE);
    shots[i] = draw_canvas(canvas, SKR_ANTIALIAS_AREA, 64, 48);
    free(fig.items);
  }
  assert_pixel(&shots[1], 20, 7, rgba_times(premultiplied(WHITE), 0.65), 2, 0);
  assert_true(pixel_at(&shots[1], 31, 40)[3] > 100);
  assert_part(shots[1], &shots[0], 0, 0, 1, 0);
  free(shots[0].bytes);
}

static void a_crisp_hairline_shows_wherever_it_lies(void **state) {
  (void)state;
  for (int round = 0; round < 7; round++) {
    skr_stroke stroke = SKR_STROKE_INIT;
    stroke.width = 0.5;
    skr_paint paint = paint_of(WHITE);
    paint.crisp = true;
    const figure fig = figure_parse("M 0 0 L 0 32");
    skr_path *path = figure_path(shared_context, &fig);
    skr_canvas *canvas = new_canvas();
    skr_canvas_transform(canvas, &(skr_affine){0.5, 0, 0, 0.5, 32.05 + round * 0.15, 0});
    skr_canvas_stroke(canvas, path, &stroke, &paint);
    const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, 64, 16);
    for (int x = 31; x <= 33; x++)
      assert_pixel(&s, x, 8, rgba_times(premultiplied(WHITE), x == 32 ? 0.25 : 0), 1, round);
    skr_path_release(path);
    free(fig.items);
    free(s.bytes);
  }
}

// There would be millions of dashes, and the limit allows none.
static void dashes_far_below_a_pixel_become_a_tone(void **state) {
  (void)state;
  static const struct {
    double dashes[2];
    skr_cap cap;
    double tone;
  } cases[] = {{{1e-5, 3e-5}, SKR_CAP_BUTT, 0.25},
               {{0, 1e-5}, SKR_CAP_BUTT, 0},
               {{0, 0.1}, SKR_CAP_ROUND, 1},
               {{1e-5, 3e-5}, SKR_CAP_SQUARE, 1}};
  skr_context *context = new_context(NULL, 0);
  assert_ok(skr_context_set_limit(context, SKR_LIMIT_DASHES, 1));
  figure fig = figure_parse("M0 16L64 16");
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    skr_stroke stroke = SKR_STROKE_INIT;
    stroke.width = 10;
    stroke.cap = cases[i].cap;
    stroke.dashes = cases[i].dashes;
    stroke.dash_count = 2;
    skr_canvas *canvas = new_canvas();
    stroke_figure(canvas, &fig, &stroke, WHITE);
    skr_picture *picture = finish(canvas);
    const shot s = draw_picture(context, picture, NULL, 64, 32);
    for (int y = 0; y < 32; y++)
      assert_pixel(&s, 30, y,
                   rgba_times(premultiplied(WHITE), y >= 11 && y < 21 ? cases[i].tone : 0), 1,
                   (int)i);
    free(s.bytes);
    skr_picture_release(picture);
  }
  free(fig.items);
  skr_context_destroy(context);
}

// Some curves lie out of view, and one has very fine dashes.
static skr_picture *record_dashed_curves(void) {
  skr_canvas *canvas = new_canvas();
  figure fig = figure_parse("M0 0C30 -20 10 40 40 10");
  uint64_t seed = 5;
  for (int i = 0; i < rounds(200) + 8; i++) {
    const double dashes[] = {i == 5 ? 0.001 : 1 + i % 4, i == 5 ? 0.004 : 2};
    skr_stroke stroke = SKR_STROKE_INIT;
    stroke.dashes = dashes;
    stroke.dash_count = 2;
    skr_canvas_save(canvas);
    skr_canvas_translate(canvas, i * 7 % 130 - 30, i * 11 % 60);
    skr_canvas_scale(canvas, i == 5 ? 20 : 1, i == 5 ? 20 : 1);
    stroke_figure(canvas, &fig, &stroke, random_color(&seed, false));
    skr_canvas_restore(canvas);
  }
  free(fig.items);
  return finish(canvas);
}

static void curves_are_dashed_alike_on_any_number_of_threads(void **state) {
  (void)state;
  skr_picture *picture = record_dashed_curves();
  skr_context *one = new_context(NULL, 1), *several = new_context(NULL, 3);
  const shot expected = draw_picture(one, picture, NULL, 64, 64);
  assert_part(draw_picture(several, picture, NULL, 64, 64), &expected, 0, 0, 0, 0);
  // The raster kernel counts in steps of 1,024 units, and each of its threads rounds down.
  const uint64_t work = skr_context_stats(one)->work, slack = 3ULL * 1024;
  assert_in_range(skr_context_stats(several)->work, work - slack, work + slack);

  const skr_pixels pixels = pixels_of(&expected);
  assert_ok(skr_context_set_limit(several, SKR_LIMIT_DASHES, 20));
  assert_int_equal(skr_picture_draw(several, picture, NULL, &pixels), SKR_ERROR_LIMIT);
  free(expected.bytes);
  skr_picture_release(picture);
  destroy_without_a_leak(one, 1);
  destroy_without_a_leak(several, 3);
}

int run_stroke_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(polylines_have_every_cap_and_join),
      cmocka_unit_test(segments_shorter_than_the_width_leave_no_hole),
      cmocka_unit_test(subpaths_of_any_length_are_joined_across_pages),
      cmocka_unit_test(wild_curves_keep_their_width),
      cmocka_unit_test(curves_have_every_cap_and_join),
      cmocka_unit_test(cusps_and_reversals_are_drawn),
      cmocka_unit_test(a_subpath_of_no_length_shows_its_caps),
      cmocka_unit_test(a_path_too_small_for_float_shows_its_caps),
      cmocka_unit_test(dashes_follow_the_path),
      cmocka_unit_test(curves_are_dashed_alike_on_any_number_of_threads),
      cmocka_unit_test(dashes_go_on_across_pages_and_round_loops),
      cmocka_unit_test(dashes_far_below_a_pixel_become_a_tone),
      cmocka_unit_test(a_stroke_has_the_ink_of_its_area),
      cmocka_unit_test(a_straight_stroke_covers_its_exact_area),
      cmocka_unit_test(a_line_there_and_back_counts_once),
      cmocka_unit_test(overlaps_of_a_thin_stroke_count_for_less),
      cmocka_unit_test(hinting_moves_level_edges_to_quarters),
      cmocka_unit_test(a_segment_that_is_repeated_counts_once),
      cmocka_unit_test(a_crisp_hairline_shows_wherever_it_lies),
  };
  return cmocka_run_group_tests_name("strokes", tests, NULL, NULL);
}
