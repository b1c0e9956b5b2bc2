// Hit tests on documents and on paths, and the outlines of strokes.
#include "edit.h"

#include <stdio.h>

static const char *hit_at(skr_document *document, double x, double y) {
  skr_element element = 0;
  assert_edit(skr_document_element_at(shared_context, document, x, y, &element));
  return id_of(document, element);
}

// A ring from 40 to 60 around a fill from 50 on, and the points in the stroke alone and the fill.
#define FRAMED(more)                                                                               \
  "<rect id='a' x='50' y='50' width='80' height='80' stroke-width='20' " more "/>"

static void pointer_events_choose_what_can_be_hit(void **state) {
  (void)state;
  static const struct {
    const char *body;
    bool stroke, fill;
  } cases[] = {
      {FRAMED(""), false, true},
      {FRAMED("fill='none' stroke='red'"), true, false},
      {FRAMED("fill='transparent' stroke='red' opacity='0'"), true, true},
      {FRAMED("stroke='red' visibility='hidden'"), false, false},
      {FRAMED("stroke='red' display='none' pointer-events='all'"), false, false},
      {"<g pointer-events='none'>" FRAMED("stroke='red'") "</g>", false, false},
      {FRAMED("fill='none' visibility='hidden' style='pointer-events:all'"), true, true},
      {FRAMED("fill='none' pointer-events='visibleFill'"), false, true},
      {FRAMED("pointer-events='stroke'"), true, false},
      {FRAMED("visibility='hidden' pointer-events='painted'"), false, true},
      {FRAMED("visibility='hidden' pointer-events='visible'"), false, false},
      {FRAMED("stroke='red' clip-path='inset(0) fill-box'"), false, true},
      {"<mask id='m'/>" FRAMED("mask='url(#m)' filter='blur(9px)'"), false, true},
      {FRAMED("stroke='red' stroke-dasharray='1 900'"), false, true},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    skr_document *document = load(cases[i].body);
    if ((*hit_at(document, 45, 90) != 0) != cases[i].stroke ||
        (*hit_at(document, 90, 90) != 0) != cases[i].fill || *hit_at(document, 39, 90))
      fail_msg("%s", cases[i].body);
    skr_document_destroy(document);
  }
}

static void the_topmost_element_is_found_through_transforms_and_edits(void **state) {
  (void)state;
  skr_document *document =
      load("<defs><circle id='dot' r='10'/></defs><rect id='back' width='100' height='100'/>"
           "<g transform='translate(50 50) rotate(45)'><rect id='bar' width='40' height='4'/></g>"
           "<svg x='100' width='20' height='20'><use id='use' href='#dot' x='20' y='10'/></svg>"
           "<text id='text' x='120' y='100' font-size='30'>I I</text>"
           "<path id='ring' fill-rule='evenodd' d='M0 110h30v30h-30zm10 10h10v10h-10z'/>");
  static const struct {
    double x, y;
    const char *id;
  } cases[] = {{70, 72, "bar"}, {72, 70, "back"},  {115, 10, "use"}, {125, 10, ""},
               {111, 1, ""},    {133, 90, "text"}, {5, 125, "ring"}, {15, 125, ""}};
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_string_equal(hit_at(document, cases[i].x, cases[i].y), cases[i].id);
  const skr_element bar = element_named(document, "bar");
  assert_edit(skr_document_set_style(shared_context, document, bar, "display", "none"));
  assert_string_equal(hit_at(document, 70, 72), "back");
  assert_edit(skr_document_set_attribute(shared_context, document, bar, "y", "-4"));
  assert_edit(skr_document_set_style(shared_context, document, bar, "display", NULL));
  assert_string_equal(hit_at(document, 72, 70), "bar");

  skr_elements found;
  assert_edit(
      skr_document_elements_in(shared_context, document, (skr_rect){12, 60, 70, 112}, &found));
  assert_int_equal(found.count, 3);
  assert_string_equal(id_of(document, found.items[0]), "ring");
  assert_string_equal(id_of(document, found.items[2]), "back");
  assert_edit(
      skr_document_elements_in(shared_context, document, (skr_rect){12, 122, 18, 128}, &found));
  assert_int_equal(found.count, 0);
  skr_document_destroy(document);
}

// There are enough for the picture to get its tree.
static void many_elements_are_hit_as_a_search_through_all_finds(void **state) {
  (void)state;
  enum { COUNT = 1500 };
  static double circles[COUNT][3];
  static char body[COUNT * 80];
  uint64_t seed = 5;
  size_t size = 0;
  for (int i = 0; i < COUNT; i++) {
    double *c = circles[i];
    c[0] = random_below(&seed, WIDTH);
    c[1] = random_below(&seed, HEIGHT);
    c[2] = 1 + random_below(&seed, i % 100 ? 3 : 30);
    size += (size_t)sprintf(body + size, "%s<circle id='%d' cx='%g' cy='%g' r='%g'/>%s",
                            i % 50 ? "" : "<g clip-path='inset(0 0 50px) view-box'>", i, c[0], c[1],
                            c[2], i % 50 == 9 ? "</g>" : "");
  }
  skr_document *document = load(body);
  for (int round = 0; round < 500; round++) {
    const double x = random_between(&seed, 0, WIDTH), y = random_between(&seed, 0, HEIGHT);
    char expected[16] = "";
    for (int i = 0; i < COUNT; i++) {
      const double dx = x - circles[i][0], dy = y - circles[i][1];
      if (dx * dx + dy * dy < circles[i][2] * circles[i][2] && (i % 50 > 9 || y < HEIGHT - 50))
        snprintf(expected, sizeof expected, "%d", i);
    }
    assert_string_equal(hit_at(document, x, y), expected);
  }
  skr_document_destroy(document);
}

// ---- Paths

static skr_path *finish_path(skr_path_builder *builder) {
  skr_path *path = NULL;
  assert_edit(skr_path_builder_finish(builder, &path));
  return path;
}

static void print_step(void *text, const skr_path_step *step) {
  sprintf((char *)text + strlen(text), "%c%g,%g", "MLQKCZ"[step->verb], step -> to.x, step->to.y);
  if (step->verb == SKR_PATH_CUBIC)
    sprintf((char *)text + strlen(text), "(%g,%g)", step->controls[0].x, step->controls[1].y);
}

static void path_data_is_read_and_read_back(void **state) {
  (void)state;
  skr_path_builder *builder = NULL;
  assert_edit(skr_path_builder_create(shared_context, &builder));
  skr_path_builder_svg(builder, "m1 2h3q1 1 2 0z M9 9c1 2 3 4 5 0a2 2 0 0 1 2 2");
  skr_path *path = finish_path(builder);
  char text[200] = "";
  skr_path_read(path, print_step, text);
  assert_string_equal(text, "M1,2L4,2Q6,2L1,2Z1,2M9,9C14,9(10,13)K16,11");
  skr_path_release(path);
  skr_path_builder_svg(builder, "M0 0L1 x");
  assert_refused(skr_path_builder_finish(builder, &path), SKR_ERROR_INPUT, "malformed at byte");
  skr_path_builder_destroy(builder);
}

// The kernels are the reference. A pixel that they leave partly covered says nothing.
static void check_stroke(skr_path_builder *builder, const char *data, const skr_stroke *stroke) {
  static frame drawn;
  skr_path_builder_svg(builder, data);
  skr_path *path = finish_path(builder);
  skr_path_builder_stroke(builder, path, stroke);
  skr_path *outline = finish_path(builder);
  skr_canvas *canvas = NULL;
  skr_picture *picture = NULL;
  assert_edit(skr_canvas_create(shared_context, &canvas));
  skr_canvas_stroke(canvas, path, stroke, NULL);
  assert_edit(skr_canvas_finish(canvas, &picture));
  draw_whole(picture, NULL, &drawn);
  int inside = 0;
  for (int at = 0; at < WIDTH * HEIGHT; at += 7) {
    const int x = at % WIDTH, y = at / WIDTH, alpha = drawn.bytes[y][x][3];
    bool contains = false;
    assert_edit(skr_stroke_contains(shared_context, path, stroke, x + 0.5, y + 0.5, &contains));
    inside += contains;
    if (alpha % 255 == 0 &&
        (contains != (alpha > 0) ||
         skr_fill_contains(outline, SKR_FILL_NONZERO, x + 0.5, y + 0.5) != (alpha > 0)))
      fail_msg("%s, cap %d, join %d: at %d, %d the alpha is %d, and the hit test says %d", data,
               stroke->cap, stroke->join, x, y, alpha, contains);
  }
  assert_true(inside > 20);
  skr_picture_release(picture);
  skr_canvas_destroy(canvas);
  skr_path_release(outline);
  skr_path_release(path);
}

static void a_stroke_contains_and_is_outlined_as_it_is_drawn(void **state) {
  (void)state;
  static const char *const paths[] = {
      "M30 30L170 40L60 70L64 72L100 120M150 100z", "M40 40H160V110L100 60L40 110Z",
      "M30 120C60 -30 140 -30 170 120Q100 60 70 110", "M70 75a30 8 0 0 0 60 0a30 8 0 0 0-60 0Z"};
  skr_path_builder *builder = NULL;
  assert_edit(skr_path_builder_create(shared_context, &builder));
  for (int round = 0; round < 16; round++) {
    const skr_stroke stroke = {.width = round < 12 ? 26 : 12,
                               .miter_limit = 3,
                               .cap = (skr_cap)(round % 3),
                               .join = (skr_join)(round / 4),
                               .dashes = (const double[]){37, 23},
                               .dash_count = round < 12 ? 0 : 2};
    check_stroke(builder, paths[round % 4], &stroke);
  }
  skr_path_builder_destroy(builder);
}

int run_hit_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(pointer_events_choose_what_can_be_hit),
      cmocka_unit_test(the_topmost_element_is_found_through_transforms_and_edits),
      cmocka_unit_test(many_elements_are_hit_as_a_search_through_all_finds),
      cmocka_unit_test(path_data_is_read_and_read_back),
      cmocka_unit_test(a_stroke_contains_and_is_outlined_as_it_is_drawn),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
