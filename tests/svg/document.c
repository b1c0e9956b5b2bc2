// The document level: sizes, warnings, options and single elements.
#include "harness.h"

#include <stdlib.h>

#define ROOT(rest) "<svg xmlns='http://www.w3.org/2000/svg' " rest "</svg>"

static void assert_size(const char *text, const skr_document_options *options, double width,
                        double height) {
  skr_document *document = load(text, options);
  assert_float_equal(skr_document_width(document), width, 1e-4);
  assert_float_equal(skr_document_height(document), height, 1e-4);
  skr_document_destroy(document);
}

static void the_size_comes_from_the_root_or_the_drawing(void **state) {
  (void)state;
  assert_size(ROOT("width='1in' height='10.5'>"), NULL, 96, 10.5);
  assert_size(ROOT("width='9' height='9' style='width:2em'>"), NULL, 32, 9);
  assert_size(ROOT("width='9' height='7' style='width:100%;height:auto'>"), NULL, 9, 7);
  assert_size(ROOT("viewBox='5 5 1.5 2.25'>"), NULL, 1.5, 2.25);
  assert_size(ROOT("viewBox='0 0 40 20' width='100%' height='100%'>"), NULL, 40, 20);
  assert_size(ROOT("viewBox='0 0 40 20' width='100%' height='50'>"), NULL, 100, 50);
  assert_size(ROOT("viewBox='0 0 40 20' width='10' height='-1'>"), NULL, 10, 5);
  assert_size(ROOT("><rect width='100%' height='100%'/><circle cx='30' r='8' stroke='red' "
                   "stroke-width='4'/>"),
              NULL, 40, 10);
  assert_size(ROOT("width='70'><rect width='9' height='20'/>"), NULL, 70, 20);
  assert_size(ROOT(">"), NULL, 300, 150);

  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.dpi = 300;
  options.viewport_width = 800;
  options.viewport_height = 600;
  assert_size(ROOT("width='50%' height='1in'>"), &options, 400, 300);

  skr_document *document = NULL;
  assert_int_equal(try_load(ROOT("width='0' height='5'>"), NULL, &document), SKR_ERROR_INPUT);
  assert_null(document);
  assert_contains(skr_context_message(test_context()), "width");
}

static void small_sizes_are_not_rounded(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"a view box", ROOT("viewBox='0 0 1.4 1.4'><circle cx='.7' cy='.7' r='.7'/>"),
       "<circle cx='32' cy='32' r='32'/>"},
      {"a backdrop follows the drawing",
       ROOT("><rect width='100%' height='100%'/><path d='M1 1h1v1H1' fill='red'/>"),
       "<path d='M0 0H64V64H0'/><path d='M32 32H64V64H32' fill='red'/>"},
  };
  assert_pairs(pairs);
}

static const char faulty[] = "<flowRoot><rect width='64' height='64'/></flowRoot>\n"
                             "<use href='#gone'/><use href='#gone'/>\n"
                             "<path d='M0 0h8v8H0 oops'/>\n"
                             "<g clip-path='url(#g)' id='g'><set/></g>";

static void each_fault_warns_once_with_its_line(void **state) {
  (void)state;
  drawing drawn;
  draw(faulty, NULL, &drawn);
  assert_string_equal(test_warnings(),
                      "1: <flowRoot> is not drawn: browsers have no such element\n"
                      "2: <use> refers to \"#gone\", and no element has that id\n"
                      "3: the path data of <path> cannot be read from \"oops\" on\n"
                      "4: <g> refers to \"#g\", which is a <g> and not a <clipPath>\n");
  assert_draws_like(&drawn, "<path d='M0 0h8v8H0'/>", "the rest");
  assert_string_equal(test_warnings(), "");
}

static void strict_makes_a_warning_an_error(void **state) {
  (void)state;
  skr_position where = {0};
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.strict = true;
  options.error_position = &where;
  skr_document *document = NULL;
  assert_int_equal(try_load("<g/>\n<use href='#gone'/>", &options, &document), SKR_ERROR_INPUT);
  assert_contains(skr_context_message(test_context()), "#gone");
  assert_int_equal(where.line, 2);
  assert_string_equal(test_warnings(), "");
  skr_document_destroy(load("<g/>", &options));
}

static void wrong_arguments_are_refused(void **state) {
  (void)state;
  skr_context *context = test_context();
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  skr_document *document = NULL;
  options.dpi = 0;
  assert_int_equal(try_load("", &options, &document), SKR_ERROR_ARGUMENT);
  assert_int_equal(skr_document_load(context, NULL, 0, NULL, &document), SKR_ERROR_INPUT);
  assert_int_equal(skr_document_load_file(context, "/no/such.svg", NULL, &document), SKR_ERROR_IO);
  assert_contains(skr_context_message(context), "/no/such.svg");

  options.dpi = 96;
  options.picture_only = true;
  document = load("<rect id='r' width='8' height='8'/>", &options);
  assert_int_equal(skr_document_element(context, document, "r", NULL, NULL), SKR_ERROR_ARGUMENT);
  drawing drawn;
  draw_document(document, &drawn);
  assert_pixel(&drawn, 4, 4, BLACK);
  skr_document_destroy(document);
}

static const char elements[] =
    "viewBox='0 0 32 32'><defs><rect id='unused' width='2' height='2'/></defs>"
    "<g id='group' transform='translate(4)' opacity='.5' fill='blue'>"
    "<rect id='box' y='4' width='8' height='4' stroke='red' stroke-width='2'/>"
    "<use id='copy' href='#unused' y='20'/></g><g id='empty'/>";

static void describe(void *buffer, const skr_element_info *element) {
  const skr_rect g = element->geometry, p = element->painted;
  append(buffer, "%s%s %g %g %g %g, %g %g %g %g\n", element->id, element->container ? "*" : "",
         g.x0, g.y0, g.x1, g.y1, p.x0, p.y0, p.x1, p.y1);
}

static void elements_have_boxes(void **state) {
  (void)state;
  skr_document *document = load(elements, NULL);
  text_buffer list = {0};
  assert_ok(skr_document_list_elements(test_context(), document, describe, &list));
  assert_string_equal(list.data, "group* 8 8 24 44, 6 6 26 44\n"
                                 "box 8 8 24 16, 6 6 26 18\n"
                                 "copy* 8 40 12 44, 8 40 12 44\n");
  free(list.data);

  skr_element_info info = SKR_ELEMENT_INFO_INIT;
  assert_ok(skr_document_element(test_context(), document, NULL, &info, NULL));
  assert_float_equal(info.painted.x1, 26, 1e-6);
  assert_int_equal(skr_document_element(test_context(), document, "unused", &info, NULL),
                   SKR_ERROR_ARGUMENT);
  assert_contains(skr_context_message(test_context()), "draws nothing");
  assert_int_equal(skr_document_element(test_context(), document, "gone", &info, NULL),
                   SKR_ERROR_ARGUMENT);
  assert_contains(skr_context_message(test_context()), "no element has the id \"gone\"");
  skr_document_destroy(document);
}

static void one_element_is_drawn_in_place_by_another_context(void **state) {
  (void)state;
  skr_context *first = NULL;
  skr_document *document = NULL;
  text_buffer text = {0};
  append(&text, "<svg width='64' height='64' %s</svg>", elements);
  assert_ok(skr_context_create(NULL, &first));
  assert_ok(skr_document_load(first, text.data, text.length, NULL, &document));
  skr_context_destroy(first);
  free(text.data);

  skr_picture *picture = NULL;
  assert_ok(skr_document_element(test_context(), document, "copy", NULL, &picture));
  skr_document_destroy(document);
  drawing drawn;
  const skr_pixels target = {drawn.pixels, sizeof drawn.pixels[0], SIDE, SIDE,
                             SKR_FORMAT_RGBA_PREMULTIPLIED};
  assert_ok(skr_picture_draw(test_context(), picture, NULL, &target));
  skr_picture_release(picture);
  assert_draws_like(&drawn, "<path d='M8 40h4v4H8' fill='blue'/>", "one element");
}

static bool supply_wide_sheet(void *user, const char *url, const void **bytes, size_t *size) {
  static const char sheet[] = "\xfe\xff\0*\0{\0f\0i\0l\0l\0:\0b\0l\0u\0e\0}";
  (void)user, (void)url;
  *bytes = sheet;
  *size = sizeof sheet - 1;
  return true;
}

static void a_linked_sheet_may_be_in_utf16(void **state) {
  (void)state;
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.on_resource = supply_wide_sheet;
  drawing drawn;
  draw("<style>@import 'a.css';</style><rect width='8' height='8'/>", &options, &drawn);
  assert_pixel(&drawn, 4, 4, BLUE);
}

int run_document_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_linked_sheet_may_be_in_utf16),
      cmocka_unit_test(the_size_comes_from_the_root_or_the_drawing),
      cmocka_unit_test(small_sizes_are_not_rounded),
      cmocka_unit_test(each_fault_warns_once_with_its_line),
      cmocka_unit_test(strict_makes_a_warning_an_error),
      cmocka_unit_test(wrong_arguments_are_refused),
      cmocka_unit_test(elements_have_boxes),
      cmocka_unit_test(one_element_is_drawn_in_place_by_another_context),
  };
  return cmocka_run_group_tests_name("documents", tests, NULL, NULL);
}
