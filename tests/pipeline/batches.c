// A GPU shares out its work by what a batch holds: a page among more lanes if there are few, and a
// tile's keys in groups. It also skips pages that lie outside the view. No pixel may show that.
#include "tests.h"

enum { SIDE = 48 };

static skr_path *path_of(const char *data) {
  skr_path_builder *builder = NULL;
  skr_path *path = NULL;
  assert_ok(skr_path_builder_create(shared_context, &builder));
  skr_path_builder_svg(builder, data);
  assert_ok(skr_path_builder_finish(builder, &path));
  skr_path_builder_destroy(builder);
  return path;
}

// Each curve has dozens of steps, and the second has a cusp on one of them.
static void add_curves(skr_canvas *canvas) {
  skr_path *curves = path_of("M4 4C300 20-250 30 44 44M2 40C42 0 2 0 42 40A30 12 20 1 0 8 20");
  skr_stroke stroke = SKR_STROKE_INIT;
  stroke.width = 5;
  stroke.join = SKR_JOIN_ROUND;
  const skr_paint red = paint_of((skr_color){1, 0, 0, 0.5F});
  const skr_paint blue = paint_of((skr_color){0, 0, 1, 0.5F});
  skr_canvas_fill(canvas, curves, SKR_FILL_EVEN_ODD, &red);
  skr_canvas_stroke(canvas, curves, &stroke, &blue);
  skr_path_release(curves);
}

// The other shapes lie below the part that is compared, but in its last row of tiles. Three of them
// take the curves' keys to another place in their batch, and the rest leave each page one lane.
static void curves_are_the_same_among_many_other_shapes(void **state) {
  (void)state;
  enum { COMPARED_ROWS = 44 };
  skr_canvas *canvas = new_canvas();
  add_curves(canvas);
  const shot alone = draw_canvas(canvas, SKR_ANTIALIAS_AREA, SIDE, COMPARED_ROWS);
  const int counts[] = {3, 40, 100 * (rounds(600) + 2)};
  for (int round = 0; round < 3; round++) {
    canvas = new_canvas();
    for (int i = 0; i < counts[round]; i++) {
      const double x = i * 0.37 - SIDE * (int)(i * 0.37 / SIDE);
      fill_box(canvas, (skr_rect){x, 45.2, x + 1 + i * 1e-5, 46.7}, WHITE);
    }
    add_curves(canvas);
    const shot crowded = draw_canvas(canvas, SKR_ANTIALIAS_AREA, SIDE, SIDE);
    assert_memory_equal(crowded.bytes, alone.bytes, (size_t)SIDE * COMPARED_ROWS * 4);
    free(crowded.bytes);
  }
  free(alone.bytes);
}

// All points of each path lie above or below the picture.
static void a_stroke_reaches_in_from_outside(void **state) {
  (void)state;
  static const struct {
    const char *data;
    skr_cap cap;
    int x, y;                                                   // a pixel that it covers
  } cases[] = {{"M14-160L24-60L34-160", SKR_CAP_BUTT, 24, 10},  // the miter ends at y = 40
               {"M14 208L24 108L34 208", SKR_CAP_BUTT, 24, 38}, // and at y = 8
               {"M-16-50L24-10", SKR_CAP_SQUARE, 24, 1}};       // the corner is at y = 4
  for (int i = 0; i < 3; i++) {
    skr_canvas *canvas = new_canvas();
    skr_path *path = path_of(cases[i].data);
    skr_stroke stroke = SKR_STROKE_INIT;
    stroke.width = 20;
    stroke.miter_limit = cases[i].cap == SKR_CAP_BUTT ? 11 : 1;
    stroke.cap = cases[i].cap;
    const skr_paint paint = paint_of(WHITE);
    skr_canvas_stroke(canvas, path, &stroke, &paint);
    skr_path_release(path);
    const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, SIDE, SIDE);
    assert_pixel(&s, cases[i].x, cases[i].y, premultiplied(WHITE), 0, i);
    free(s.bytes);
  }
}

// The page of this zigzag shows, but the many lines of its joins mostly do not. The taller picture
// has them all in view, and its tiles lie alike.
static void a_page_is_whole_when_most_of_its_lines_are_hidden(void **state) {
  (void)state;
  enum { MARGIN = 64 };
  skr_path *zigzag =
      path_of("M0-30L90 78 180-30 270 78 360 24 450 78 540-30 630 30 720-30 810 78 900-30");
  skr_stroke stroke = SKR_STROKE_INIT;
  stroke.width = 30;
  stroke.join = SKR_JOIN_ROUND;
  const skr_paint paint = paint_of(WHITE);
  shot shots[2];
  for (int tall = 0; tall < 2; tall++) {
    skr_canvas *canvas = new_canvas();
    skr_canvas_transform(canvas, &(skr_affine){.a = 0.05, .d = 1, .f = tall * MARGIN});
    skr_canvas_stroke(canvas, zigzag, &stroke, &paint);
    shots[tall] = draw_canvas(canvas, SKR_ANTIALIAS_AREA, SIDE, SIDE + tall * 2 * MARGIN);
  }
  assert_part(shots[0], &shots[1], 0, MARGIN, 0, 0);
  free(shots[1].bytes);
  skr_path_release(zigzag);
}

int run_batch_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(curves_are_the_same_among_many_other_shapes),
      cmocka_unit_test(a_stroke_reaches_in_from_outside),
      cmocka_unit_test(a_page_is_whole_when_most_of_its_lines_are_hidden)};
  return cmocka_run_group_tests_name("batches", tests, NULL, NULL);
}
