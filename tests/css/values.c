// Numbers, lengths and transforms.
#include "suites.h"

#include <stdio.h>
#include <stdlib.h>

static void numbers_agree_with_the_c_library(void **state) {
  (void)state;
  uint64_t seed = 1;
  for (int i = 0; i < 20000; i++) {
    char text[100];
    const double value = random_between(&seed, -1, 1) * pow(10, random_between(&seed, -12, 30));
    const int digits = (int)random_below(&seed, 25);
    snprintf(text, sizeof text, i % 2 ? "%.*f" : "%.*e", digits, value);
    const double expected = strtod(text, NULL);
    double number = 0;
    if (!skr_parse_number(text, &number) || fabs(number - expected) > fabs(expected) * 1e-15)
      fail_msg("%s is read as %.17g", text, number);
  }
}

static void what_is_no_number_is_refused(void **state) {
  (void)state;
  static const char *const texts[] = {"", ".", "-", "1.", "1e", "1 2", "NaN", "inf", "1e39", "0x1"};
  double number = 7;
  for (size_t i = 0; i < SKR_COUNT_OF(texts); i++)
    if (skr_parse_number(texts[i], &number) || number != 7)
      fail_msg("\"%s\" is taken for a number", texts[i]);
}

static void lists_need_no_separators(void **state) {
  (void)state;
  double v[4] = {0};
  assert_int_equal(skr_parse_numbers(" 1-2.5.5 , 3e1 9", v, 4), 5);
  assert_memory_equal(v, ((double[]){1, -2.5, 0.5, 30}), sizeof v);
  assert_int_equal(skr_parse_numbers("7,,8", v, 4), 0);
  assert_true(v[0] == 1);
}

static void lengths_resolve(void **state) {
  // The font has 20 pixels and the root's 10, and 100% is 400. NAN marks what is invalid.
  static const struct {
    const char *text;
    double pixels;
  } cases[] = {
      {" 3 ", 3},
      {"2PX", 2},
      {"1in", 96},
      {"2.54cm", 96},
      {"25.4mm", 96},
      {"101.6Q", 96},
      {"72pt", 96},
      {"6pc", 96},
      {"2em", 40},
      {"1e1em", 200},
      {"2ex", 20},
      {"2ch", 20},
      {"2rem", 20},
      {"10vw", 20},
      {"10vh", 10},
      {"10vmin", 10},
      {"10vmax", 20},
      {"25%", 100},
      {"calc(50% - 2 * (1em + 5px) / 5)", 190},
      {"min(50%, 30px)", 30},
      {"max(50%, 30px)", 200},
      {"min(3em, 1in, 70px)", 60},
      {"clamp(10px, 1%, 20px)", 10},
      {"clamp(10px, 50%, 20px)", 20},
      {"clamp(30px, 25px, 20px)", 30},
      {"calc(5px - 2 * min(50%, 30px))", -55},
      {"calc(10px * sin(30deg) * sqrt(pow(2, 4)))", 20},
      {"var(--gap)", 7},
      {"calc(round(17px, 5px) + mod(-1px, 4px))", 18},
      {"calc(round(up, 11px, 5px) + round(to-zero, -9px, 5px) + rem(-7px, 4px))", 7},
      {"calc(hypot(3px, 4px, 12px) * sign(-2em) * log(8, 2) * exp(0))", -39},
      {"calc((atan2(1px, 1px) + acos(0)) / 1deg * 1px)", 135},
      {"calc(1lh + 1rlh)", 45},
      {"calc(10cap + 2rex + 1ic)", 170},
      {"10svmin", 10},
      {"round(2px)", NAN},
      {"calc(1px * sqrt(4px))", NAN},
      {"calc(1px + 2)", NAN},
      {"calc(1px+ 2px)", NAN},
      {"calc(1px * 2px)", NAN},
      {"5deg", NAN},
      {"3 px", NAN},
      {"3parsec", NAN},
      {"clamp(1px, 2px)", NAN},
  };
  styled d = style_document(*state, "svg { font: 10px/1.5 serif; --gap: 7px }",
                            "<g id='g' font-size='20'/>", NULL);
  for (size_t i = 0; i < SKR_COUNT_OF(cases); i++) {
    skr_length length = {0};
    const bool valid = skr_parse_length(d.styler, style_of(&d, "g"), cases[i].text, &length);
    const double pixels = skr_length_resolve(length, 400);
    if (valid == !!isnan(cases[i].pixels) || (valid && fabs(pixels - cases[i].pixels) > 1e-4))
      fail_msg("%s comes to %g", cases[i].text, valid ? pixels : NAN);
  }
  skr_length huge;
  assert_true(skr_parse_length(d.styler, NULL, "calc(1px / 0)", &huge) && isfinite(huge.pixels));
  close_styled(&d);
}

static void transforms_resolve(void **state) {
  // The box is from (10, 20) to (50, 100).
  static const struct {
    const char *attributes;
    skr_affine expected;
  } cases[] = {
      {"transform='translate(1-2)scale(2) ,rotate( 90 )'", {0, 2, -2, 0, 1, -2}},
      {"transform='rotate(180 5,5)'", {-1, 0, 0, -1, 10, 10}},
      {"transform='skewX(45) matrix(1 0 0 1 0 3)'", {1, 0, 1, 1, 3, 3}},
      {"transform='scale(2) rotate(1, 2)'", SKR_AFFINE_IDENTITY},
      {"transform='scale(2,)'", SKR_AFFINE_IDENTITY},
      {"transform='scale(2),'", SKR_AFFINE_IDENTITY},
      {"transform='scale(2)' style='transform: initial'", SKR_AFFINE_IDENTITY},
      {"style='transform: rotateY(40deg) rotateY(-40deg)'", SKR_AFFINE_IDENTITY},
      {"style='transform: rotateY(30deg) translateZ(8px) rotateY(-30deg)'", {1, 0, 0, 1, 4, 0}},
      {"transform='scale(2)' transform-origin='bottom 25% right 5px'", {2, 0, 0, 2, -45, -80}},
      {"transform='scale(2)' style='transform: none'", SKR_AFFINE_IDENTITY},
      {"transform='scale(2)' style='transform: translate(1, 2)'", {2, 0, 0, 2, 0, 0}},
      {"style='transform: scale(2, 3) translate(50%, 1em)'", {2, 0, 0, 3, 30, 8}},
      {"style='transform: rotate(.5turn); transform-origin: center'", {-1, 0, 0, -1, 60, 120}},
      {"transform='scale(2)' transform-origin='bottom left'", {2, 0, 0, 2, -10, -100}},
      {"transform='scale(2)' style='transform-box: fill-box'", {2, 0, 0, 2, -10, -20}},
      {"style='transform: rotateY(180deg) translate3d(1px, 0, 9px); transform-origin: -10px -20px'",
       {-1, 0, 0, 1, -1, 0}},
      {"style='scale: 2; translate: 5px; rotate: 90deg; transform-origin: -10px -20px'",
       {0, 2, -2, 0, 5, 0}},
  };
  for (size_t i = 0; i < SKR_COUNT_OF(cases); i++) {
    char body[200];
    snprintf(body, sizeof body, "<g id='g' %s/>", cases[i].attributes);
    styled d = style_document(*state, "", body, NULL);
    skr_affine m;
    skr_element_transform(d.dom, element_named(&d, "g"), style_of(&d, "g"), SKR_ATTR_TRANSFORM,
                          (skr_rect){10, 20, 50, 100}, &m);
    const skr_affine e = cases[i].expected;
    if (!(fabs(m.a - e.a) + fabs(m.b - e.b) + fabs(m.c - e.c) + fabs(m.d - e.d) + fabs(m.e - e.e) +
              fabs(m.f - e.f) <
          1e-9))
      fail_msg("%s gives %g %g %g %g %g %g", body, m.a, m.b, m.c, m.d, m.e, m.f);
    close_styled(&d);
  }
}

int run_value_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(numbers_agree_with_the_c_library),
      cmocka_unit_test(what_is_no_number_is_refused),
      cmocka_unit_test(lists_need_no_separators),
      PARSING_TEST(lengths_resolve),
      PARSING_TEST(transforms_resolve),
  };
  return cmocka_run_group_tests_name("values", tests, NULL, NULL);
}
