// Parts of one path that overlap or meet within a pixel cover it once.
#include "tests.h"

#include <math.h>

enum { WIDTH = 70, HEIGHT = 50 };

// With 32 samples an upright edge is within half of 1/32, and a slanted one within about 3/32.
#define UPRIGHT_TOLERANCE 5
#define SLANTED_TOLERANCE 26

static void add_polygon(figure *fig, const skr_point *corners, int count, bool reversed) {
  for (int i = 0; i < count; i++)
    PUSH(fig, (figure_step){i ? 'L' : 'M', {corners[reversed ? count - 1 - i : i]}, 1});
  PUSH(fig, (figure_step){.verb = 'Z'});
}

static void add_box(figure *fig, skr_rect box, bool reversed) {
  const skr_point corners[] = {
      {box.x0, box.y0}, {box.x1, box.y0}, {box.x1, box.y1}, {box.x0, box.y1}};
  add_polygon(fig, corners, 4, reversed);
}

// Frees the figure.
static shot draw_fill(figure fig, skr_fill_rule rule, bool transposed) {
  skr_canvas *canvas = new_canvas();
  if (transposed)
    skr_canvas_transform(canvas, &(skr_affine){0, 1, 1, 0, 0, 0});
  fill_figure(canvas, &fig, rule, WHITE);
  free(fig.items);
  return draw_canvas(canvas, SKR_ANTIALIAS_AREA, WIDTH, HEIGHT);
}

// `parts` must draw what `simple` does, whose areas other tests check. Frees both.
static void assert_same_fill(figure parts, skr_fill_rule rule, figure simple, int tolerance,
                             int round) {
  const shot expected = draw_fill(simple, SKR_FILL_NONZERO, round % 2);
  assert_part(draw_fill(parts, rule, round % 2), &expected, 0, 0, tolerance, round);
  free(expected.bytes);
}

// The first and last pixels of tiles are among them.
static double meeting_place(int round) {
  static const double places[] = {31.5, 32.25, 15.9, 16.1, 20.5, 32, 23.7, 24.3};
  return places[round / 2 % COUNT_OF(places)];
}

static void opposite_windings_leave_no_line(void **state) {
  (void)state;
  for (int round = 0; round < rounds(16); round++) {
    figure parts = {0}, whole = {0};
    add_box(&parts, (skr_rect){3, 2.5, meeting_place(round), 45}, false);
    add_box(&parts, (skr_rect){meeting_place(round), 2.5, 47.25, 45}, true);
    add_box(&whole, (skr_rect){3, 2.5, 47.25, 45}, false);
    assert_same_fill(parts, SKR_FILL_NONZERO, whole, UPRIGHT_TOLERANCE, round);
  }
}

static void an_even_odd_opening_has_no_line(void **state) {
  (void)state;
  for (int round = 0; round < rounds(16); round++) {
    const double x = meeting_place(round);
    figure parts = {0}, whole = {0};
    add_box(&parts, (skr_rect){x, 2, 48, 47}, false);
    add_box(&parts, (skr_rect){x, 6, 40, 41}, false);
    const skr_point corners[] = {{x, 2},  {48, 2},  {48, 47}, {x, 47},
                                 {x, 41}, {40, 41}, {40, 6},  {x, 6}};
    add_polygon(&whole, corners, COUNT_OF(corners), false);
    assert_same_fill(parts, SKR_FILL_EVEN_ODD, whole, UPRIGHT_TOLERANCE, round);
  }
}

static void copies_of_a_shape_cover_what_one_does(void **state) {
  (void)state;
  static const int copies[] = {2, 3, 4, 7, 12};
  for (int round = 0; round < rounds(20); round++) {
    figure parts = {0}, one = {0};
    const skr_rect box = {4.3, 5.6, meeting_place(round), 40.2};
    const skr_point triangle[] = {{36.2, 3.1}, {48.7, 30.4}, {39.1, 46.8}};
    for (int i = 0; i <= copies[round % 5]; i++) {
      add_box(i ? &parts : &one, box, round % 3 == 0);
      add_polygon(i ? &parts : &one, triangle, 3, round % 3 == 0);
    }
    assert_same_fill(parts, SKR_FILL_NONZERO, one, SLANTED_TOLERANCE, round);
  }
}

// A crooked grid of triangles that turn either way. The finest has too many lines for corners.
static void a_mesh_in_one_path_is_solid(void **state) {
  (void)state;
  static const double sides[] = {9, 4, 17, 1.7, 0.4};
  uint64_t seed = 1;
  for (int round = 0; round < rounds(10); round++) {
    const double side = sides[round % 5];
    const int cells = (int)(80 / side) + 2, row = cells + 1;
    skr_point *grid = malloc((size_t)row * row * sizeof *grid);
    for (int i = 0; i < row * row; i++) {
      const int x = i % row, y = i / row;
      grid[i].x = (x - 0.5 + random_between(&seed, -0.2, 0.2)) * side;
      grid[i].y = (y - 0.5 + random_between(&seed, -0.2, 0.2)) * side;
    }
    figure mesh = {0};
    for (int i = 0; i < 2 * cells * cells; i++) {
      const skr_point *at = grid + (ptrdiff_t)(i / 2 / cells) * row + i / 2 % cells;
      const skr_point corners[] = {at[0], at[i % 2 ? 1 : row], at[row + 1]};
      add_polygon(&mesh, corners, 3, random_below(&seed, 2));
    }
    free(grid);
    const shot s = draw_fill(mesh, (skr_fill_rule)(round / 5), false);
    // An area that is within 1/64 of a whole pixel is not looked into.
    for (int i = 0; i < WIDTH * HEIGHT; i++)
      assert_pixel(&s, i % WIDTH, i / WIDTH, premultiplied(WHITE), 4, round);
    free(s.bytes);
  }
}

static shot draw_strokes(const char *data, double width, bool hinted) {
  const figure fig = figure_parse(data);
  skr_path *path = figure_path(shared_context, &fig);
  skr_stroke stroke = SKR_STROKE_INIT;
  stroke.width = width;
  skr_paint paint = paint_of(WHITE);
  paint.hinted = hinted;
  skr_canvas *canvas = new_canvas();
  skr_canvas_stroke(canvas, path, &stroke, &paint);
  skr_path_release(path);
  free(fig.items);
  return draw_canvas(canvas, SKR_ANTIALIAS_AREA, WIDTH, HEIGHT);
}

static void a_stroke_that_is_drawn_twice_is_no_heavier(void **state) {
  (void)state;
  static const double widths[] = {1.2, 1, 1.5, 2, 3.3};
  static const char *const data[][2] = {
      {"M 2 8 L 66 8 M 32 12 L 32 48", "M 2 8 L 66 8 M 32 12 L 32 48 M 66 8 L 2 8 M 32 48 L 32 12"},
      {"M 2 3 L 66 20 M 5 45 Q 30 10 60 44",
       "M 2 3 L 66 20 M 5 45 Q 30 10 60 44 M 2 3.001 L 66 20 M 5 45 Q 30 10.001 60 44"}};
  for (int round = 0; round < rounds(10); round++) {
    const shot once = draw_strokes(data[round % 2][0], widths[round / 2], false);
    assert_part(draw_strokes(data[round % 2][1], widths[round / 2], false), &once, 0, 0,
                round % 2 ? SLANTED_TOLERANCE : UPRIGHT_TOLERANCE, round);
    free(once.bytes);
  }
}

static void only_a_hinted_stroke_is_straightened(void **state) {
  (void)state;
  static const char *const curve = "M -300 20 C -100 21.2 100 21.2 300 20";
  const shot line = draw_strokes("M -300 20 L 300 20", 2, true);
  assert_part(draw_strokes(curve, 2, true), &line, 0, 0, 0, 0);
  const shot exact = draw_strokes(curve, 2, false);
  assert_pixel(&exact, 1, 21, rgba_times(premultiplied(WHITE), 0.9), 0.1 * 255, 0);
  const shot bent = draw_strokes("M -300 20 C -100 22.6 100 22.6 300 20", 2, true);
  assert_pixel(&bent, 1, 21, premultiplied(WHITE), 0.1 * 255, 0);
  free(line.bytes);
  free(exact.bytes);
  free(bent.bytes);
}

// ---- Any polygon, against many samples

static int winding_at(const polyline *line, skr_point p) {
  int winding = 0;
  for (size_t i = 0, first = 0; i < line->count; i++) {
    const vertex *from = &line->items[i], *to = from->last ? &line->items[first] : from + 1;
    const double side = skr_cross(skr_subtract(to->at, from->at), skr_subtract(p, from->at));
    winding += (from->at.y <= p.y && to->at.y > p.y && side > 0) -
               (from->at.y > p.y && to->at.y <= p.y && side < 0);
    first = from->last ? i + 1 : first;
  }
  return winding;
}

static double sampled_coverage(const polyline *line, int x, int y, skr_fill_rule rule) {
  enum { SAMPLES = 233, STEP = 144 };
  int inside = 0;
  for (int i = 0; i < SAMPLES; i++) {
    const skr_point p = {x + (i + 0.5) / SAMPLES, y + (i * STEP % SAMPLES + 0.5) / SAMPLES};
    inside += (winding_at(line, p) & (rule == SKR_FILL_EVEN_ODD ? 1 : -1)) != 0;
  }
  return (double)inside / SAMPLES;
}

// Where a sliver of another winding passes between a pixel's corners, the mean winding is kept. So
// the test counts the pixels that are off, and compares that with what the mean alone would give.
static void polygons_that_cross_themselves_get_their_true_coverage(void **state) {
  (void)state;
  uint64_t seed = 2;
  int wrong = 0, wrong_by_mean = 0;
  for (int round = 0; round < rounds(12); round++) {
    const skr_fill_rule rule = (skr_fill_rule)(round % 2);
    figure fig = {0};
    figure_add_random(&fig, &seed, (skr_rect){-5, -5, WIDTH + 5, HEIGHT + 5}, "L", 24, true);
    const polyline line = figure_flatten(&fig, SKR_IDENTITY, 1e-3);
    const shot s = draw_fill(fig, rule, false);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
      const int x = i % WIDTH, y = i / WIDTH;
      const double truth = sampled_coverage(&line, x, y, rule);
      const double mean = fabs(polyline_area_in_pixel(&line, x, y));
      const double folded = rule == SKR_FILL_EVEN_ODD ? fabs(remainder(mean, 2)) : fmin(mean, 1);
      wrong += fabs(pixel_at(&s, x, y)[3] / 255.0 - truth) > 0.15;
      wrong_by_mean += fabs(folded - truth) > 0.15;
    }
    free(line.items);
    free(s.bytes);
  }
  assert_true(wrong_by_mean > 20 * rounds(12));
  assert_true(wrong * 10 < wrong_by_mean);
}

// Convex shapes are spared the search for overlaps. None of these is one, though each turns only
// one way: a square that is gone round twice, one that is there twice, and one with a spike that
// goes back.
static void a_shape_that_only_looks_convex_is_searched(void **state) {
  (void)state;
  static const char *const outlines[] = {
      "M4.5 4L20 4L20 20L4.5 20L4.5 4L20 4L20 20L4.5 20Z",
      "M4.5 4L20 4L20 20L4.5 20ZM4.5 4L20 4L20 20L4.5 20Z",
      "M4.5 4L20 4L20 20L4.5 20L4.5 6L4.5 18L4.5 5L19 5L19 19L4.5 19Z"};
  for (int i = 0; i < (int)COUNT_OF(outlines); i++) {
    figure fig = figure_parse(outlines[i]);
    skr_canvas *canvas = new_canvas();
    fill_figure(canvas, &fig, SKR_FILL_NONZERO, WHITE);
    const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, 24, 24);
    assert_pixel(&s, 4, 12, rgba_times(premultiplied(WHITE), 0.5), 1, i);
    free(s.bytes);
    free(fig.items);
  }
}

int run_overlap_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(opposite_windings_leave_no_line),
      cmocka_unit_test(an_even_odd_opening_has_no_line),
      cmocka_unit_test(copies_of_a_shape_cover_what_one_does),
      cmocka_unit_test(a_shape_that_only_looks_convex_is_searched),
      cmocka_unit_test(a_mesh_in_one_path_is_solid),
      cmocka_unit_test(a_stroke_that_is_drawn_twice_is_no_heavier),
      cmocka_unit_test(only_a_hinted_stroke_is_straightened),
      cmocka_unit_test(polygons_that_cross_themselves_get_their_true_coverage),
  };
  return cmocka_run_group_tests_name("overlaps", tests, NULL, NULL);
}
