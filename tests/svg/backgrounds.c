// The images of CSS, in the background of the root and as masks.
#include "harness.h"

#define BACKGROUND(value) "style=\"background:" value "\">"
#define MASKED(value) "<rect x='16' y='16' width='32' height='32' style=\"mask:" value "\"/>"
#define FULL(attributes) "<rect width='64' height='64' " attributes "/>"
#define GRADIENT(tag, attributes, stops)                                                           \
  "<" tag " id='g' gradientUnits='userSpaceOnUse' " attributes ">" stops "</" tag                  \
  ">" FULL("fill='url(#g)'")
#define RAMP "<stop stop-color='red'/><stop offset='1' stop-color='blue'/>"
#define BLACK_TILE "linear-gradient(black, black)"
// The left half of a drawing that is twice as wide as high.
#define DRAWING                                                                                    \
  "url(&quot;data:,%3Csvg viewBox='0 0 2 1'%3E%3Crect width='1' height='1'/%3E%3C/svg%3E&quot;)"

static void gradients_fit_their_box(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"downwards", BACKGROUND("linear-gradient(red, blue)"),
       GRADIENT("linearGradient", "x2='0' y2='64'", RAMP)},
      {"to a corner", BACKGROUND("linear-gradient(to top right, red, blue)"),
       GRADIENT("linearGradient", "y1='64' x2='64' y2='0'", RAMP)},
      {"stops beyond the box", BACKGROUND("linear-gradient(90deg, red -32px, blue 150%)"),
       GRADIENT("linearGradient", "x1='-32' x2='96'", RAMP)},
      {"stops with no position, and out of order",
       BACKGROUND("linear-gradient(red, lime, blue 50%, black 0)"),
       GRADIENT("linearGradient", "x2='0' y2='32'",
                "<stop stop-color='red'/><stop offset='.5' stop-color='lime'/>"
                "<stop offset='1' stop-color='blue'/><stop offset='1'/>")},
      {"transparent has no colour", BACKGROUND("linear-gradient(red, transparent)"),
       GRADIENT("linearGradient", "x2='0' y2='64'",
                "<stop stop-color='red'/><stop offset='1' stop-color='red' stop-opacity='0'/>")},
      {"repeating", BACKGROUND("repeating-linear-gradient(black 0 8px, transparent 0 32px)"),
       "<path d='M0 0H64V8H0M0 32H64V40H0'/>"},
      {"to the closest side",
       BACKGROUND("radial-gradient(closest-side circle at 24px 50%, red, blue)"),
       GRADIENT("radialGradient", "cx='24' cy='32' r='24'", RAMP)},
      {"conic", BACKGROUND("conic-gradient(from 90deg, black 90deg, transparent 0)"),
       "<rect x='32' y='32' width='32' height='32'/>"},
      {"a hint cannot be last", BACKGROUND("linear-gradient(red, blue, 50%)"), ""},
  };
  assert_pairs(pairs);

  drawing drawn;
  draw(BACKGROUND("linear-gradient(black .5px, 16.5px, white 64.5px)"), NULL, &drawn);
  assert_pixel(&drawn, 0, 16, 0x808080ff);
  draw(BACKGROUND("linear-gradient(in hsl, red .5px, blue 64.5px)"), NULL, &drawn);
  assert_pixel(&drawn, 0, 32, 0xff00ffff);
}

static void layers_are_sized_placed_and_repeated(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"over the colour", BACKGROUND("lime " BLACK_TILE " right 8px top 25% / 16px 50% no-repeat"),
       FULL("fill='lime'") "<rect x='40' y='8' width='16' height='32'/>"},
      {"along one axis", BACKGROUND(BLACK_TILE " 4px 8px / 8px 8px repeat-x"),
       "<rect y='8' width='64' height='8'/>"},
      {"spaced", BACKGROUND(BLACK_TILE " 0 0 / 24px auto space"),
       "<path d='M0 0H24V64H0M40 0H64V64H40'/>"},
      {"the first on top, and lists that start again",
       BACKGROUND(BLACK_TILE ", linear-gradient(lime, lime); background-size: 8px, 16px;"
                             "background-repeat: no-repeat"),
       "<rect width='16' height='64' fill='lime'/><rect width='8' height='64'/>"},
      {"a drawing is as large as fits", BACKGROUND(DRAWING " no-repeat"),
       "<rect width='32' height='32'/>"},
      {"or covers", BACKGROUND(DRAWING " center / cover"), "<rect width='32' height='64'/>"},
      {"a missing image", BACKGROUND("lime url(missing.png)"), FULL("fill='lime'")},
  };
  assert_pairs(pairs);
}

static void images_and_lists_mask(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"a gradient", MASKED("linear-gradient(black 50%, transparent 0)"),
       "<rect x='16' y='16' width='32' height='16'/>"},
      {"its luminance", MASKED("linear-gradient(black 50%, white 0) luminance"),
       "<rect x='16' y='32' width='32' height='16'/>"},
      {"a drawing", MASKED(DRAWING), "<rect x='16' y='16' width='16' height='32'/>"},
      {"layers add up",
       "<mask id='m'><rect width='64' height='24' fill='white'/></mask>" MASKED(
           "url(#m), " BLACK_TILE " 0 0 / 8px no-repeat"),
       "<path d='M16 16H48V24H24V48H16'/>"},
      {"a missing image", MASKED("url(missing.png)"), MASKED("none")},
  };
  assert_pairs(pairs);
}

int run_background_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(gradients_fit_their_box),
      cmocka_unit_test(layers_are_sized_placed_and_repeated),
      cmocka_unit_test(images_and_lists_mask),
  };
  return cmocka_run_group_tests_name("backgrounds", tests, NULL, NULL);
}
