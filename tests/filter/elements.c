// The filter elements of SVG and the filter functions of CSS. Each case is a pair of documents that
// say the same thing in two ways, and so must give the same picture.
#include "filter/drawing.h"

#include <string.h>

// Its bounding box is 40 x 20, at (20, 30).
#define SHAPE(attributes)                                                                          \
  "<g " attributes "><rect x='20' y='30' width='30' height='20' fill='#c84'/>"                     \
  "<rect x='40' y='35' width='20' height='10' fill='#26a' opacity='.5'/></g>"
#define FILTERED(attributes, primitives)                                                           \
  "<filter id='f' " attributes ">" primitives "</filter>" SHAPE("filter='url(#f)'")
#define WIDE "filterUnits='userSpaceOnUse' x='0' y='0' width='100' height='100'"
#define IN_SRGB WIDE " color-interpolation-filters='sRGB'"
#define BOX_UNITS WIDE " primitiveUnits='objectBoundingBox'"
#define BOX(x, y, width, height)                                                                   \
  "<rect x='" #x "' y='" #y "' width='" #width "' height='" #height "'/>"
#define CSS(functions) SHAPE("style='filter:" functions "'")

typedef const char *const pair[2];

static void check_pairs(pair *pairs, size_t count) {
  for (size_t i = 0; i < count; i++) {
    const int difference = compare_and_free(draw_unscaled(load_snippet("%s", pairs[i][0])),
                                            draw_unscaled(load_snippet("%s", pairs[i][1])));
    if (difference > 1)
      fail_msg("%s\ndiffers by %d from\n%s", pairs[i][0], difference, pairs[i][1]);
  }
}

static void regions_are_read_in_both_units(void **state) {
  (void)state;
  static pair pairs[] = {
      {FILTERED("", "<feFlood/>"), BOX(16, 28, 48, 24)},
      {FILTERED("x='.5' y='-50%' width='1' height='25%'", "<feFlood/>"), BOX(40, 20, 40, 5)},
      {FILTERED("filterUnits='userSpaceOnUse' x='5%' y='7' height='9'", "<feFlood/>"),
       BOX(5, 7, 95, 9)},
      {FILTERED("", "<feFlood x='30' height='200'/>"), BOX(30, 28, 34, 24)},
      {FILTERED(BOX_UNITS, "<feFlood x='.25' y='50%' width='.5' height='2'/>"),
       BOX(30, 40, 20, 40)},
      // A subregion is that of the inputs, unless it is given.
      {FILTERED(WIDE, "<feFlood x='10' y='10' width='20' height='20'/><feOffset dx='5'/>"),
       BOX(15, 10, 15, 20)},
      {FILTERED(WIDE, "<feFlood x='10' width='10' result='a'/><feFlood x='50' width='10'/>"
                      "<feComposite in2='a' operator='arithmetic' k4='1'/>"
                      "<feColorMatrix values='0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0'/>"),
       BOX(10, 0, 50, 100)},
      {FILTERED(WIDE, "<feFlood x='10' y='10' width='7' height='7'/><feTile/>"),
       BOX(0, 0, 100, 100)},
      {"<filter id='g' x='0' width='.5'><feFlood/></filter>" FILTERED("href='#g' width='1'", ""),
       BOX(20, 28, 40, 24)},
      {"<filter id='f' " WIDE "><feFlood/></filter><g filter='url(#f)'/>", BOX(0, 0, 100, 100)},
  };
  check_pairs(pairs, COUNT_OF(pairs));
}

static void numbers_in_box_units_scale_with_the_box(void **state) {
  (void)state;
  static pair pairs[] = {
      {FILTERED(BOX_UNITS, "<feOffset dx='.5' dy='.5'/>"), SHAPE("transform='translate(20 10)'")},
      {FILTERED(BOX_UNITS, "<feGaussianBlur stdDeviation='.1'/>"),
       FILTERED(WIDE, "<feGaussianBlur stdDeviation='4 2'/>")},
      {FILTERED(BOX_UNITS, "<feMorphology radius='.1'/>"),
       FILTERED(WIDE, "<feMorphology radius='4,2'/>")},
      {FILTERED(BOX_UNITS,
                "<feDiffuseLighting><fePointLight x='.5' y='1' z='1'/></feDiffuseLighting>"),
       FILTERED(WIDE,
                "<feDiffuseLighting><fePointLight x='40' y='50' z='31.623'/></feDiffuseLighting>")},
  };
  check_pairs(pairs, COUNT_OF(pairs));
}

static void inputs_are_found_by_name(void **state) {
  (void)state;
  static pair pairs[] = {
      {FILTERED("", "<feFlood flood-color='red' result='a'/><feFlood result='a'/>"
                    "<feFlood flood-color='blue'/><feOffset in='a'/>"),
       BOX(16, 28, 48, 24)},
      {FILTERED("", "<feFlood/><feOffset in='later'/><feOffset result='later'/>"),
       BOX(16, 28, 48, 24)},
      {FILTERED("", "<feFlood/><feOffset in='SourceGraphic'/>"), SHAPE("")},
      {FILTERED("", "<feOffset in='SourceAlpha'/>"), CSS("brightness(0)")},
      {FILTERED(IN_SRGB, "<feFlood width='45' result='a'/><feMerge><feMergeNode in='a'/>"
                         "<feMergeNode in='SourceGraphic'/></feMerge>"),
       BOX(0, 0, 45, 100) SHAPE("")},
      {"<defs><rect id='r' width='9' height='8'/></defs>" FILTERED(
           WIDE, "<feImage href='#r' x='3' y='4'/>"),
       BOX(3, 4, 9, 8)},
  };
  check_pairs(pairs, COUNT_OF(pairs));
}

static void functions_are_their_primitives(void **state) {
  (void)state;
#define EACH_COLOR(attributes)                                                                     \
  FILTERED(IN_SRGB, "<feComponentTransfer><feFuncR " attributes "/><feFuncG " attributes           \
                    "/><feFuncB " attributes "/></feComponentTransfer>")
  static pair pairs[] = {
      {CSS("blur(3px)"), FILTERED(IN_SRGB, "<feGaussianBlur stdDeviation='3'/>")},
      {CSS("brightness(1.5)"), EACH_COLOR("type='linear' slope='1.5'")},
      {CSS("contrast(2)"), EACH_COLOR("type='gamma' amplitude='2' offset='-.5'")},
      {CSS("invert(80%)"), EACH_COLOR("type='table' tableValues='.8 .2'")},
      {CSS("opacity(.4)"), SHAPE("opacity='.4'")},
      {CSS("grayscale(.7)"), FILTERED(IN_SRGB, "<feColorMatrix type='saturate' values='.3'/>")},
      {CSS("saturate(0)"), FILTERED(IN_SRGB, "<feColorMatrix values='.213 .715 .072 0 0 .213 .715 "
                                             ".072 0 0 .213 .715 .072 0 0 0 0 0 1 0'/>")},
      {CSS("sepia(1)"), FILTERED(IN_SRGB, "<feColorMatrix values='.393 .769 .189 0 0 .349 .686 "
                                          ".168 0 0 .272 .534 .131 0 0 0 0 0 1 0'/>")},
      {CSS("hue-rotate(90deg)"), FILTERED(IN_SRGB, "<feColorMatrix values='0 0 1 0 0 .356 .855 "
                                                   "-.211 0 0 -.574 1.43 .144 0 0 0 0 0 1 0'/>")},
      {CSS("drop-shadow(4px 6px 2px #0808)"),
       FILTERED(IN_SRGB, "<feGaussianBlur stdDeviation='2'/><feOffset dx='4' dy='6' result='a'/>"
                         "<feFlood flood-color='#0808'/><feComposite in2='a' operator='in'/>"
                         "<feBlend in='SourceGraphic'/>")},
      {CSS("drop-shadow(2px 2px 2px red)"), FILTERED(IN_SRGB, "<feDropShadow flood-color='red'/>")},
      {"<filter id='f' " WIDE "><feOffset dx='7'/></filter>" CSS("url(#f) opacity(.5) url(#f)"),
       SHAPE("opacity='.5' transform='translate(14)'")},
  };
  check_pairs(pairs, COUNT_OF(pairs));
}

static void invalid_values_have_their_fallbacks(void **state) {
  (void)state;
  static pair pairs[] = {
      {SHAPE("filter='url(#missing)'"), SHAPE("")},
      {FILTERED("", "<feGaussianBlur stdDeviation='1 2 3'/><feMorphology radius='-2'/>"
                    "<feColorMatrix values='1 2'/><feOffset dx='5%'/>"),
       SHAPE("")},
      {FILTERED("", ""), ""},
      {FILTERED("width='0'", "<feFlood/>"), ""},
      {FILTERED("", "<feConvolveMatrix kernelMatrix='1 2'/>"), ""},
      {FILTERED("", "<feDiffuseLighting/>"), ""},
      {FILTERED("", "<feImage href='#missing'/>"), ""},
      {FILTERED("", "<feConvolveMatrix order='2 1' kernelMatrix='0 4' divisor='0'/>"),
       SHAPE("transform='translate(1)'")},
      {"<defs><rect id='r' width='9' height='8' filter='url(#f)'/></defs>" FILTERED(
           WIDE, "<feImage href='#r'/>"),
       BOX(0, 0, 9, 8)},
  };
  check_pairs(pairs, COUNT_OF(pairs));
}

static void keep_warning(void *user, uint32_t line, const char *message) {
  (void)line;
  strncpy(user, message, 199);
}

static void a_primitive_that_is_left_out_says_why(void **state) {
  (void)state;
  char warning[200] = "";
  skr_context_on_warning(shared_context, keep_warning, warning);
  skr_document_destroy(load_snippet("%s", FILTERED("", "<feConvolveMatrix order='2'/>")));
  skr_context_on_warning(shared_context, NULL, NULL);
  assert_string_equal(warning,
                      "feConvolveMatrix draws nothing: its kernelMatrix does not fit its order");
}

int run_element_tests(void) {
  const struct CMUnitTest elements[] = {
      cmocka_unit_test(regions_are_read_in_both_units),
      cmocka_unit_test(numbers_in_box_units_scale_with_the_box),
      cmocka_unit_test(inputs_are_found_by_name),
      cmocka_unit_test(functions_are_their_primitives),
      cmocka_unit_test(invalid_values_have_their_fallbacks),
      cmocka_unit_test(a_primitive_that_is_left_out_says_why),
  };
  return cmocka_run_group_tests(elements, NULL, NULL);
}
