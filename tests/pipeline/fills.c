// Fills: exact areas, both rules, curves, and the three kinds of anti-aliasing.
#include "tests.h"

// Frees the figure, which must not cross itself.
static void check_areas(figure fig, skr_affine transform, int width, int height, int round) {
  skr_canvas *canvas = new_canvas();
  skr_canvas_transform(canvas, &transform);
  fill_figure(canvas, &fig, (skr_fill_rule)(round % 2), WHITE);
  const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, width, height);
  const polyline line = figure_flatten(&fig, transform, 1e-3);
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      assert_pixel(&s, x, y,
                   rgba_times(premultiplied(WHITE), fabs(polyline_area_in_pixel(&line, x, y))), 3,
                   round);
  free(line.items);
  free(fig.items);
  free(s.bytes);
}

static skr_affine random_transform(uint64_t *seed, skr_point to) {
  const skr_affine turn = skr_rotation(random_between(seed, 0, 360));
  const double stretch = random_between(seed, 0.6, 1.6), flip = random_below(seed, 2) ? 1 : -1;
  return skr_concat(skr_translation(to.x, to.y), skr_concat(turn, skr_scaling(stretch, flip)));
}

static void polygons_cover_their_exact_area(void **state) {
  (void)state;
  static const double radii[] = {30, 0.8, 4, 12, 60, 200, 3000};
  uint64_t seed = 1;
  for (int round = 0; round < rounds(70); round++) {
    figure fig = {0};
    figure_add_star(&fig, &seed, (skr_point){0, 0}, radii[round % 7], 3 + (round + 6) % 23);
    const double x = random_between(&seed, 0, 90), y = random_between(&seed, 0, 70);
    check_areas(fig, random_transform(&seed, (skr_point){x, y}), 90, 70, round);
  }
}

static void corners_on_the_grid_cover_their_exact_area(void **state) {
  (void)state;
  static const double nudges[] = {0, 0, 0, 1e-5, -1e-5, 1.0 / 256, -1.0 / 256, 0.5};
  uint64_t seed = 2;
  for (int round = 0; round < rounds(300); round++) {
    figure fig = {0};
    figure_add_random(&fig, &seed, (skr_rect){-1, -1, 6, 6}, "L", 2, round % 3);
    for (int i = 0; i < 3; i++) {
      skr_point *p = fig.items[i].p;
      p->x = 16 * floor(p->x) + nudges[random_below(&seed, COUNT_OF(nudges))];
      p->y = 16 * floor(p->y) + nudges[random_below(&seed, COUNT_OF(nudges))];
    }
    check_areas(fig, SKR_IDENTITY, 64, 64, round);
  }
}

static void rectangles_cover_their_exact_area(void **state) {
  (void)state;
  uint64_t seed = 3;
  for (int round = 0; round < rounds(100); round++) {
    double n[4];
    for (int i = 0; i < 4; i++) {
      n[i] = i > 1 && round % 5 == 4 ? n[i - 2] + random_between(&seed, 0, 2)
                                     : random_between(&seed, -20, 100);
      n[i] = round % 3 == 1 ? 8 * floor(n[i] / 8) : n[i];
    }
    figure fig = {0};
    for (int i = 0; i < 4; i++)
      PUSH(&fig, (figure_step){i ? 'L' : 'M', {{n[(i + 1) & 2], n[(i & 2) + 1]}}, 1});
    check_areas(fig, round % 4 == 3 ? (skr_affine){0, 1, -1, 0, 70, 0} : SKR_IDENTITY, 80, 70,
                round);
  }
}

static void pictures_of_any_size_are_filled_to_their_edge(void **state) {
  (void)state;
  static const int sides[] = {17, 1, 2, 7, 15, 16, 31, 32, 33, 63, 64, 65, 257};
  const int count = (int)COUNT_OF(sides);
  uint64_t seed = 4;
  for (int round = 0; round < rounds(count * count); round++) {
    const int width = sides[round % count], height = sides[round / count];
    figure fig = {0};
    figure_add_star(&fig, &seed, (skr_point){width * 0.8, height * 0.8}, width + height, 5);
    check_areas(fig, SKR_IDENTITY, width, height, round);
  }
}

static void paths_of_any_length_cross_pages(void **state) {
  (void)state;
  uint64_t seed = 5;
  for (int round = 0; round < rounds(64); round++) {
    figure fig = {0};
    figure_add_star(&fig, &seed, (skr_point){5, 5}, 4, 3 + round % 26);
    figure_add_star(&fig, &seed, (skr_point){30, 20}, 19, 85 - round);
    fig.count -= round % 3 == 0; // an open subpath is closed by the fill
    check_areas(fig, SKR_IDENTITY, 50, 40, round);
  }
}

// With one sample a pixel, the picture shows which side of the flattened edge each centre is on.
static void curves_are_flattened_within_a_tenth_of_a_pixel(void **state) {
  (void)state;
  static const double sizes[] = {60, 3, 15, 150, 1000};
  uint64_t seed = 6;
  int inside = 0;
  for (int round = 0; round < rounds(150); round++) {
    const double size = sizes[round % 5], unit = round % 7 == 6 ? 1e-3 : 1;
    figure fig = {0};
    for (int i = 0; i < 2; i++)
      figure_add_random(&fig, &seed, skr_rect_grow((skr_rect){0}, size * unit, size * unit),
                        "LQKCC", 2 + (round + 4) % 9, round % 3);
    const skr_affine transform =
        skr_concat(random_transform(&seed, (skr_point){64, 48}), skr_scaling(1 / unit, 1 / unit));
    skr_canvas *canvas = new_canvas();
    skr_canvas_transform(canvas, &transform);
    fill_figure(canvas, &fig, (skr_fill_rule)(round % 2), WHITE);
    region reg = region_create(128, 96, 0.1);
    region_fill(&reg, &fig, transform, (skr_fill_rule)(round % 2));
    inside += assert_covers(draw_canvas(canvas, SKR_ANTIALIAS_NONE, 128, 96), &reg, 0, round);
    free(fig.items);
  }
  assert_true(inside > 1000 * rounds(150));
}

static void a_circle_is_round_at_any_size(void **state) {
  (void)state;
  static const double radii[] = {20, 0.7, 2, 6, 300, 5000, 60000};
  for (int round = 0; round < rounds(COUNT_OF(radii)); round++) {
    const double radius = radii[round];
    const skr_point centre = {24.3 - 0.6 * radius, 24.6 - 0.8 * radius};
    skr_path_builder *builder = NULL;
    skr_path *path = NULL;
    assert_ok(skr_path_builder_create(shared_context, &builder));
    skr_path_builder_ellipse(builder, centre.x, centre.y, radius, radius);
    assert_ok(skr_path_builder_finish(builder, &path));
    skr_path_builder_destroy(builder);
    skr_canvas *canvas = new_canvas();
    const skr_paint paint = paint_of(WHITE);
    skr_canvas_fill(canvas, path, SKR_FILL_NONZERO, &paint);
    skr_path_release(path);
    const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, 48, 48);
    for (int i = 0; i < 48 * 48; i++) {
      const int x = i % 48, y = i / 48;
      int hits = 0;
      for (int k = 0; k < 1024; k++)
        hits += skr_norm(skr_subtract(
                    (skr_point){x + (k + 0.5) / 1024, y + (k * 633 % 1024 + 0.5) / 1024}, centre)) <
                radius;
      // An edge that is 0.1 px off, along a pixel's diagonal.
      assert_pixel(&s, x, y, rgba_times(premultiplied(WHITE), hits / 1024.0), 0.1 * M_SQRT2 * 255,
                   round);
    }
    free(s.bytes);
  }
}

static void windings_follow_the_rule_in_every_kind_of_anti_aliasing(void **state) {
  (void)state;
  // Squares inside each other, with these directions.
  static const int turns[] = {1, 1, 1, -1, -1, -1, -1, -1};
  figure fig = {0};
  for (int i = 0; i < 8 * 4; i++) {
    const int square = i / 4, corner = (4 + turns[square] * (i % 4)) % 4;
    const double low = 2 + 5 * square, high = 148 - 5 * square;
    PUSH(&fig, (figure_step){i % 4 ? 'L' : 'M',
                             {{(corner + 1) & 2 ? high : low, corner & 2 ? high : low}},
                             1});
  }
  for (int round = 0; round < 6; round++) {
    skr_canvas *canvas = new_canvas();
    fill_figure(canvas, &fig, (skr_fill_rule)(round % 2), WHITE);
    region reg = region_create(100, 70, 0.4);
    region_fill(&reg, &fig, SKR_IDENTITY, (skr_fill_rule)(round % 2));
    assert_true(assert_covers(draw_canvas(canvas, (skr_antialias)(round / 2), 100, 70), &reg, 0,
                              round) > 2000);
  }
  free(fig.items);
}

// Two triangles in each cell of a crooked grid that covers the picture.
static void fill_mesh(skr_canvas *canvas, uint64_t *seed, skr_color color) {
  enum { CELLS = 6 };
  skr_point grid[CELLS + 1][CELLS + 1];
  for (int y = 0; y <= CELLS; y++)
    for (int x = 0; x <= CELLS; x++) {
      grid[y][x].x = 14 * x - 9 + random_between(seed, -3, 3);
      grid[y][x].y = 14 * y - 9 + random_between(seed, -3, 3);
    }
  for (int i = 0; i < 2 * CELLS * CELLS; i++) {
    const int x = i / 2 % CELLS, y = i / 2 / CELLS;
    figure_step steps[] = {{'M', {grid[y][x]}, 1},
                           {'L', {grid[y + i % 2][x + 1 - i % 2]}, 1},
                           {'L', {grid[y + 1][x + 1]}, 1}};
    fill_figure(canvas, &(figure){steps, 3}, SKR_FILL_NONZERO, color);
  }
}

static void abutting_shapes_show_no_seam_when_sampled(void **state) {
  (void)state;
  uint64_t seed = 7;
  for (int round = 0; round < rounds(12); round++) {
    const skr_color under = {1, 0, 0, 1}, over = {0, 0.2F, 1, round % 4 < 2 ? 1 : 0.6F};
    skr_canvas *canvas = new_canvas();
    fill_box(canvas, (skr_rect){0, 0, 64, 64}, under);
    fill_mesh(canvas, &seed, over);
    const shot s =
        draw_canvas(canvas, round % 2 ? SKR_ANTIALIAS_NONE : SKR_ANTIALIAS_SEAMLESS, 64, 64);
    const rgba expected = composite(premultiplied(over), premultiplied(under), SKR_BLEND_NORMAL);
    for (int i = 0; i < 64 * 64; i++)
      assert_pixel(&s, i % 64, i / 64, expected, 1, round);
    free(s.bytes);
  }
}

static void seamless_edges_are_still_smooth(void **state) {
  (void)state;
  uint64_t seed = 8;
  for (int round = 0; round < rounds(10); round++) {
    figure fig = {0};
    figure_add_star(&fig, &seed, (skr_point){32, 32}, 40, 11);
    skr_canvas *canvas = new_canvas();
    fill_figure(canvas, &fig, SKR_FILL_NONZERO, WHITE);
    const shot s = draw_canvas(canvas, SKR_ANTIALIAS_SEAMLESS, 64, 64);
    const polyline line = figure_flatten(&fig, SKR_IDENTITY, 1e-3);
    double error = 0, edges = 0;
    for (int i = 0; i < 64 * 64; i++) {
      const double area = fabs(polyline_area_in_pixel(&line, i % 64, i / 64));
      error += fabs(s.bytes[4 * i + 3] / 255.0 - area);
      edges += area > 1e-6 && area < 1 - 1e-6;
    }
    assert_true(error < 0.06 * edges); // one sample a pixel gives 0.2
    free(line.items);
    free(fig.items);
    free(s.bytes);
  }
}

static void crisp_paint_has_no_soft_edge(void **state) {
  (void)state;
  uint64_t seed = 9;
  for (int round = 0; round < rounds(8); round++) {
    figure fig =
        round % 4 < 2 ? (figure){0} : figure_parse("M3.3 4.7 L40.6 4.7 L40.6 50.2 L3.3 50.2 Z");
    if (!fig.count)
      figure_add_star(&fig, &seed, (skr_point){32, 32}, 40, 9);
    skr_path *path = figure_path(shared_context, &fig);
    skr_paint paint = paint_of(WHITE);
    paint.crisp = true;
    skr_canvas *canvas = new_canvas();
    skr_canvas_fill(canvas, path, SKR_FILL_NONZERO, &paint);
    skr_path_release(path);
    region reg = region_create(64, 64, 0.02);
    region_fill(&reg, &fig, SKR_IDENTITY, SKR_FILL_NONZERO);
    assert_true(assert_covers(draw_canvas(canvas, (skr_antialias)(round % 2), 64, 64), &reg, 0,
                              round) > 300);
    free(fig.items);
  }
}

static void an_empty_picture_is_its_background(void **state) {
  (void)state;
  skr_picture *picture = finish(new_canvas());
  skr_view view = SKR_VIEW_INIT;
  view.background = (skr_color){0.2F, 0.4F, 1, 0.6F};
  const shot s = draw_picture(shared_context, picture, &view, 37, 19);
  for (int i = 0; i < 37 * 19; i++)
    assert_pixel(&s, i % 37, i / 37, premultiplied(view.background), 0.5, 0);
  free(s.bytes);
  skr_picture_release(picture);
}

int run_fill_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(polygons_cover_their_exact_area),
      cmocka_unit_test(corners_on_the_grid_cover_their_exact_area),
      cmocka_unit_test(rectangles_cover_their_exact_area),
      cmocka_unit_test(pictures_of_any_size_are_filled_to_their_edge),
      cmocka_unit_test(paths_of_any_length_cross_pages),
      cmocka_unit_test(curves_are_flattened_within_a_tenth_of_a_pixel),
      cmocka_unit_test(a_circle_is_round_at_any_size),
      cmocka_unit_test(windings_follow_the_rule_in_every_kind_of_anti_aliasing),
      cmocka_unit_test(abutting_shapes_show_no_seam_when_sampled),
      cmocka_unit_test(seamless_edges_are_still_smooth),
      cmocka_unit_test(crisp_paint_has_no_soft_edge),
      cmocka_unit_test(an_empty_picture_is_its_background),
  };
  return cmocka_run_group_tests_name("fills", tests, NULL, NULL);
}
