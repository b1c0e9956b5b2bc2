// Input that is valid, and far larger, deeper or farther away than usual.
#include "tests.h"

static void very_wide_and_very_tall_pictures_are_whole(void **state) {
  (void)state;
  static const int sizes[][2] = {{20000, 100}, {100, 20000}, {65535, 3}, {3, 65535}};
  for (int round = 0; round < rounds(COUNT_OF(sizes)); round++) {
    const int width = sizes[round][0], height = sizes[round][1];
    const figure fig = figure_parse("M0 0 L1 0.3 L0.9 1 Z");
    const skr_affine stretch = skr_scaling(width, height);
    skr_canvas *canvas = new_canvas();
    skr_canvas_transform(canvas, &stretch);
    fill_figure(canvas, &fig, SKR_FILL_NONZERO, WHITE);
    const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, width, height);
    const polyline line = figure_flatten(&fig, stretch, 1);
    for (int i = 0; i < width * height; i += 7) {
      const int x = i % width, y = i / width;
      assert_pixel(&s, x, y,
                   rgba_times(premultiplied(WHITE), fabs(polyline_area_in_pixel(&line, x, y))), 3,
                   round);
    }
    free(line.items);
    free(fig.items);
    free(s.bytes);
  }
}

// Each pixel gets three shapes, far apart in the order: two squares, then half of a square.
static void three_hundred_thousand_shapes_keep_their_order(void **state) {
  (void)state;
  enum { WIDTH = 400, PIXELS = 100000 };
  const figure half = figure_parse("M0 0 L1 0 L0 1 Z");
  skr_path *path = figure_path(shared_context, &half);
  rgba *expected = calloc(PIXELS, sizeof *expected);
  if (!expected)
    abort();
  uint64_t seed = 1;
  skr_canvas *canvas = new_canvas();
  for (int i = 0; i < 3 * PIXELS; i++) {
    const int at = (int)((int64_t)i * 7919 % PIXELS), x = at % WIDTH, y = at / WIDTH;
    const skr_paint paint = paint_of(random_color(&seed, i % 2));
    skr_canvas_set_transform(canvas, &(skr_affine){1, 0, 0, 1, x, y});
    if (i < 2 * PIXELS)
      skr_canvas_fill_rect(canvas, (skr_rect){0, 0, 1, 1}, &paint);
    else
      skr_canvas_fill(canvas, path, SKR_FILL_NONZERO, &paint);
    expected[at] = composite(rgba_times(premultiplied(paint.color), i < 2 * PIXELS ? 1 : 0.5),
                             expected[at], SKR_BLEND_NORMAL);
  }
  const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, WIDTH, PIXELS / WIDTH);
  for (int i = 0; i < PIXELS; i++)
    assert_pixel(&s, i % WIDTH, i / WIDTH, expected[i], 1.5, 0);
  free(s.bytes);
  free(expected);
  free(half.items);
  skr_path_release(path);
}

// The layers are so faint that the first still shows through the last. Alpha has 16 bits.
static void five_thousand_translucent_layers_share_a_tile(void **state) {
  (void)state;
  static const int counts[] = {5000, 31, 32, 33, 255, 256, 257, 1023, 1025, 4096, 4097, 20000};
  for (int round = 0; round < rounds(COUNT_OF(counts)); round++) {
    const int count = counts[round];
    rgba expected[16] = {{{0}}};
    skr_canvas *canvas = new_canvas();
    for (int i = 0; i < count; i++) {
      const float along = (float)i / (float)count;
      const skr_color color = {along, 1 - along, (float)(i % 2),
                               roundf(3 * 65535 / (float)count) / 65535};
      const int left = i % 3 ? i % 16 : -40;
      fill_box(canvas, (skr_rect){left, -40, 80, 80}, color);
      for (int x = left > 0 ? left : 0; x < 16; x++)
        expected[x] = composite(premultiplied(color), expected[x], SKR_BLEND_NORMAL);
    }
    const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, 16, 16);
    for (int i = 0; i < 16 * 16; i++)
      assert_pixel(&s, i % 16, i / 16, expected[i % 16], 2, round);
    free(s.bytes);
  }
}

static void windings_do_not_wrap(void **state) {
  (void)state;
  static const int counts[] = {65536, 64, 127, 128, 256, 512, 32768, 65537};
  for (int round = 0; round < rounds(2 * COUNT_OF(counts)); round++) {
    const int count = counts[round / 2];
    const skr_fill_rule rule = (skr_fill_rule)(round % 2);
    figure fig = {0};
    for (int i = 0; i < 4 * count; i++)
      PUSH(&fig, (figure_step){i ? 'L' : 'M', {{(i + 1) & 2 ? 70 : 3, i & 2 ? 66 : 5}}, 1});
    skr_canvas *canvas = new_canvas();
    fill_figure(canvas, &fig, rule, WHITE);
    region reg = region_create(80, 70, 0.4);
    if (rule == SKR_FILL_NONZERO || count % 2)
      region_fill(&reg, &(figure){fig.items, 4}, SKR_IDENTITY, rule);
    assert_covers(draw_canvas(canvas, (skr_antialias)(round / 2 % 3), 80, 70), &reg, 0, round);
    free(fig.items);
  }
}

static void a_million_segments_make_one_path(void **state) {
  (void)state;
  enum { SEGMENTS = 1000000, SIDE = 200 };
  figure fig = {0};
  for (int i = 0; i < SEGMENTS; i++) {
    const double angle = 2 * SKR_PI * i / SEGMENTS;
    PUSH(&fig, (figure_step){i ? 'L' : 'M', {{100 + 90 * cos(angle), 100 + 90 * sin(angle)}}, 1});
  }
  skr_stroke stroke = SKR_STROKE_INIT;
  stroke.width = 6;
  stroke.cap = SKR_CAP_ROUND;
  stroke.join = SKR_JOIN_ROUND;
  skr_canvas *canvas = new_canvas();
  fill_figure(canvas, &fig, SKR_FILL_EVEN_ODD, (skr_color){1, 0, 0, 1});
  stroke_figure(canvas, &fig, &stroke, WHITE);
  const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, SIDE, SIDE);
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++) {
      const double radius = hypot(x - 99.5, y - 99.5);
      const bool inked = radius < 93, white = inked && radius > 87;
      if (fabs(fabs(radius - 90) - 3) > 0.85)
        assert_pixel(&s, x, y, (rgba){{inked, white, white, inked}}, 3, 0);
    }
  free(s.bytes);
  free(fig.items);
}

static void far_corners_leave_the_near_edge_in_place(void **state) {
  (void)state;
  static const double distances[] = {1e9, 3e3, 3e4, 1e5, 1e6, 1e7, 1e12};
  uint64_t seed = 2;
  for (int round = 0; round < rounds(8 * COUNT_OF(distances)); round++) {
    const double far = distances[round / 8], angle = random_between(&seed, 0, 7);
    const skr_point way = {cos(angle), sin(angle)}, near = {30.3, 33.7};
    figure_step steps[] = {{'M', {skr_step(near, way, far)}, 1},
                           {'L', {skr_step(near, skr_perpendicular(way), far)}, 1},
                           {'L', {skr_step(near, way, -0.7 * far)}, 1},
                           {.verb = 'Z'}};
    const figure fig = {steps, round % 4 ? 4 : 3};
    skr_stroke stroke = SKR_STROKE_INIT;
    stroke.width = 9;
    stroke.dashes = (const double[]){6, 3};
    stroke.dash_count = round % 4 == 3 && far < 1e4 ? 2 : 0;
    skr_canvas *canvas = new_canvas();
    region reg = region_create(64, 64, 0.11);
    if (round % 2) {
      stroke_figure(canvas, &fig, &stroke, WHITE);
      region_stroke(&reg, &fig, SKR_IDENTITY, &stroke);
    } else {
      fill_figure(canvas, &fig, SKR_FILL_NONZERO, WHITE);
      region_fill(&reg, &fig, SKR_IDENTITY, SKR_FILL_NONZERO);
    }
    assert_true(assert_covers(draw_canvas(canvas, SKR_ANTIALIAS_NONE, 64, 64), &reg, 0, round) >
                200);
  }
}

static void any_units_and_any_origin_give_the_same_picture(void **state) {
  (void)state;
  static const double frames[][2] = {{1, 1e9},  {1e-3, 5e6}, {1e9, 0},   {1e-9, 0},
                                     {1e30, 0}, {1e-30, 0},  {1e4, -1e9}};
  for (int round = 0; round < rounds(COUNT_OF(frames)); round++) {
    const double unit = frames[round][0], origin = frames[round][1];
    const figure plain = figure_parse("M8 50 C10 0 50 5 56 30 L30 28 Z");
    const figure fig = figure_parse("M8 50 C10 0 50 5 56 30 L30 28 Z");
    for (size_t i = 0; i < fig.count * 3; i++)
      fig.items[i / 3].p[i % 3] =
          skr_step((skr_point){origin, origin}, plain.items[i / 3].p[i % 3], unit);
    skr_stroke stroke = SKR_STROKE_INIT;
    stroke.width = 5;
    region reg = region_create(64, 64, 0.15);
    region_fill(&reg, &plain, SKR_IDENTITY, SKR_FILL_NONZERO);
    region_stroke(&reg, &plain, SKR_IDENTITY, &stroke);
    stroke.width *= unit;
    skr_canvas *canvas = new_canvas();
    skr_canvas_scale(canvas, 1 / unit, 1 / unit);
    skr_canvas_translate(canvas, -origin, -origin);
    fill_figure(canvas, &fig, SKR_FILL_NONZERO, WHITE);
    stroke_figure(canvas, &fig, &stroke, WHITE);
    assert_true(assert_covers(draw_canvas(canvas, SKR_ANTIALIAS_NONE, 64, 64), &reg, 0, round) >
                800);
    free(plain.items);
    free(fig.items);
  }
}

static void huge_strokes_keep_their_ends(void **state) {
  (void)state;
  for (int round = 0; round < rounds(16); round++) {
    const figure fig = figure_parse(round % 2 ? "M20 20 L40 35" : "M10 30 L30 25 L45 35");
    skr_stroke stroke = SKR_STROKE_INIT;
    stroke.width = pow(10, 3 + (round >> 1));
    stroke.join = (skr_join)(round / 2 % 4);
    skr_canvas *canvas = new_canvas();
    stroke_figure(canvas, &fig, &stroke, WHITE);
    region reg = region_create(64, 64, 0.15);
    region_stroke(&reg, &fig, SKR_IDENTITY, &stroke);
    assert_in_range(assert_covers(draw_canvas(canvas, SKR_ANTIALIAS_NONE, 64, 64), &reg, 0, round),
                    1000, 3500);
    free(fig.items);
  }
}

static void an_endless_dashed_line_costs_what_shows(void **state) {
  (void)state;
  const figure fig = figure_parse("M-8e9 4 L8e9 4");
  skr_stroke stroke = SKR_STROKE_INIT;
  stroke.width = 8;
  stroke.dashes = (const double[]){3, 5};
  stroke.dash_count = 2;
  skr_canvas *canvas = new_canvas();
  stroke_figure(canvas, &fig, &stroke, WHITE);
  const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, 200, 8);
  for (int x = 0; x < 200; x++)
    assert_pixel(&s, x, x % 8, rgba_times(premultiplied(WHITE), x % 8 < 3), 1, 0);
  free(s.bytes);
  free(fig.items);
}

static void shapes_under_a_broken_transform_are_left_out(void **state) {
  (void)state;
  static const skr_affine broken[] = {{0, 0, 0, 0, 5, 5},         {1, 1, 1, 1, 0, 0},
                                      {NAN, 0, 0, 1, 0, 0},       {1, 0, 0, 1, INFINITY, 0},
                                      {1e300, 0, 0, 1e300, 0, 0}, {1, 0, 0, 1, 1e300, -1e300}};
  const figure fig = figure_parse("M1 1 L30 2 Q30 30 2 30");
  const skr_stroke stroke = SKR_STROKE_INIT;
  skr_canvas *canvas = new_canvas();
  fill_box(canvas, (skr_rect){0, 0, 16, 32}, WHITE);
  for (size_t i = 0; i < COUNT_OF(broken); i++) {
    skr_canvas_set_transform(canvas, &broken[i]);
    fill_figure(canvas, &fig, SKR_FILL_NONZERO, (skr_color){1, 0, 0, 1});
    stroke_figure(canvas, &fig, &stroke, (skr_color){1, 0, 0, 1});
  }
  const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, 32, 32);
  for (int i = 0; i < 32 * 32; i++)
    assert_pixel(&s, i % 32, i / 32, rgba_times(premultiplied(WHITE), i % 32 < 16), 0, 0);
  free(s.bytes);
  free(fig.items);
}

int run_extreme_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(very_wide_and_very_tall_pictures_are_whole),
      cmocka_unit_test(three_hundred_thousand_shapes_keep_their_order),
      cmocka_unit_test(five_thousand_translucent_layers_share_a_tile),
      cmocka_unit_test(windings_do_not_wrap),
      cmocka_unit_test(a_million_segments_make_one_path),
      cmocka_unit_test(far_corners_leave_the_near_edge_in_place),
      cmocka_unit_test(any_units_and_any_origin_give_the_same_picture),
      cmocka_unit_test(huge_strokes_keep_their_ends),
      cmocka_unit_test(an_endless_dashed_line_costs_what_shows),
      cmocka_unit_test(shapes_under_a_broken_transform_are_left_out),
  };
  return cmocka_run_group_tests_name("extremes", tests, NULL, NULL);
}
