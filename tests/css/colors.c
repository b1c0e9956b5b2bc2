// Colours in every notation.
#include "suites.h"

#include "css/color_space.h"
#include "support/plain_context.h"

#include <skrender/color.h>

#include <stdlib.h>

static void notations_give_the_right_colour(void **state) {
  (void)state;
  static const struct {
    const char *text;
    uint32_t bytes;
  } cases[] = {
      {"#0f8", 0x00ff88ff},
      {"#0F84", 0x00ff8844},
      {" #123456 ", 0x123456ff},
      {"#12345678", 0x12345678},
      {"AliceBlue", 0xf0f8ffff},
      {"yellowgreen", 0x9acd32ff},
      {"rebeccapurple", 0x663399ff},
      {"transparent", 0},
      {"Canvas", 0xffffffff},
      {"rgb(1,2 , 3)", 0x010203ff},
      {"RGBA(100%, 20%, -5%, .2)", 0xff330033},
      {"rgb(300 20% none / 40%)", 0xff330066},
      {"rgb(calc(8 * 2) 0 0)", 0x100000ff},
      {"hsl(120, 100%, 20%)", 0x006600ff},
      {"hsl(-0.25turn 50 40)", 0x663399ff},
      {"hwb(60 20% 40%)", 0x999933ff},
      {"hwb(0 40% 160%)", 0x333333ff},
      // The sRGB primaries, as CSS Color 4 gives them in each space.
      {"lab(54.29 80.8 69.89)", 0xff0000ff},
      {"lch(29.57 131.2 301.36)", 0x0000ffff},
      {"oklab(86.644% -0.23389 0.1795)", 0x00ff00ff},
      {"oklch(0.62796 0.25768 29.234)", 0xff0000ff},
      {"color(display-p3 0.91749 0.20029 0.13856)", 0xff0000ff},
      {"color(display-p3-linear 0.82246 0.03319 0.01708)", 0xff0000ff},
      {"contrast-color(#747474)", 0xffffffff},
      {"contrast-color(#767676)", 0x000000ff},
      {"color(a98-rgb 0.85859 0 0)", 0xff0000ff},
      {"color(prophoto-rgb 0.70225 0.27572 0.10355)", 0xff0000ff},
      {"color(rec2020 0.79198 0.23098 0.07376)", 0xff0000ff},
      {"color(xyz 0.41239 0.21264 0.01933)", 0xff0000ff},
      {"color(xyz-d50 0.96429 1 0.8251)", 0xffffffff},
      {"color(srgb-linear 0.21586 0 100%)", 0x8000ffff},
      {"lab(50 0 0)", 0x777777ff},
      {"color-mix(in srgb, red 20%, blue)", 0x3300ccff},
      {"color-mix(in srgb, 10% red, blue 40%)", 0x3300cc80},
      {"color-mix(in srgb, teal 40%, transparent)", 0x00808066},
      {"color-mix(in hsl, red, blue)", 0xff00ffff},
      {"color-mix(in hsl longer hue, red, blue)", 0x00ff00ff},
      {"color-mix(in hwb, white 20%, blue)", 0x3333ffff},
      {"color-mix(in oklab, white, black)", 0x636363ff},
      {"light-dark(lime, red)", 0x00ff00ff},
      {"rgb(from #102030 b g calc(r * 4) / calc(alpha / 5))", 0x30204033},
      {"hsl(from red calc(h + 120) s l)", 0x00ff00ff},
  };
  for (size_t i = 0; i < SKR_COUNT_OF(cases); i++) {
    skr_color color = {0};
    if (!skr_parse_color(cases[i].text, &color) || color_bytes(color) != cases[i].bytes)
      fail_msg("%s gives %08x", cases[i].text, color_bytes(color));
  }
}

static void what_is_no_colour_is_refused(void **state) {
  (void)state;
  static const char *const texts[] = {"",
                                      "#",
                                      "#12",
                                      "#12345",
                                      "#ggg",
                                      "reddish",
                                      "red blue",
                                      "rgb(1, 2)",
                                      "rgb(1, 2 3)",
                                      "rgb(0, 50%, 0)",
                                      "rgb(1 2 3, 1)",
                                      "rgb(1px 2 3)",
                                      "rgb(none, 0, 0)",
                                      "hsl(0, 1, 1)",
                                      "lab(1, 2, 3)",
                                      "color(lab 1 2 3)",
                                      "color-mix(in srgb, red 120%, blue)",
                                      "light-dark(red)"};
  skr_color color;
  for (size_t i = 0; i < SKR_COUNT_OF(texts); i++)
    if (skr_parse_color(texts[i], &color))
      fail_msg("\"%s\" is taken for a colour", texts[i]);
  char *deep = repeated("", "light-dark(", 100000, "");
  assert_false(skr_parse_color(deep, &color));
  free(deep);
}

static void every_space_leads_back(void **state) {
  (void)state;
  uint64_t seed = 1;
  for (int round = 0; round < 1400; round++) {
    skr_wide_color color = {0};
    for (int i = 0; i < 3; i++)
      color.channels[i] = random_between(&seed, 0, 1);
    const skr_color_space space = (skr_color_space)(round % (SKR_SPACE_HWB + 1));
    const skr_wide_color back = skr_convert_color(skr_convert_color(color, space), SKR_SPACE_SRGB);
    for (int i = 0; i < 3; i++)
      assert_float_equal(back.channels[i], color.channels[i], 1e-6);
  }
}

static void the_public_call_explains_itself(void **state) {
  (void)state;
  skr_context *context = plain_context(1);
  skr_color color;
  assert_ok(skr_color_parse(context, "teal", &color));
  assert_int_equal(color_bytes(color), 0x008080ff);
  assert_int_equal(skr_color_parse(context, "tael", &color), SKR_ERROR_INPUT);
  assert_mentions(skr_context_message(context), "tael");
  assert_int_equal(skr_color_parse(context, NULL, &color), SKR_ERROR_ARGUMENT);
  skr_context_destroy(context);
}

int run_color_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(notations_give_the_right_colour),
      cmocka_unit_test(what_is_no_colour_is_refused),
      cmocka_unit_test(every_space_leads_back),
      cmocka_unit_test(the_public_call_explains_itself),
  };
  return cmocka_run_group_tests_name("colours", tests, NULL, NULL);
}
