// Gradients, patterns and strokes.
#include "harness.h"

// With a sharp step at the middle, a gradient draws what two shapes do.
#define HALVES "<stop offset='.5' stop-color='red'/><stop offset='50%' stop-color='blue'/>"
#define RAMP "<stop/><stop offset='1' stop-color='white'/>"
#define BAR(paint) "<rect x='16' width='32' height='16' fill='" paint "'/>"
#define RED_THEN_BLUE(x)                                                                           \
  "<path d='M16 0H48V16H16' fill='blue'/><path d='M16 0H" x "V16H16' fill='red'/>"

static void gradients_have_the_right_values(void **state) {
  (void)state;
  drawing drawn;
  draw("<linearGradient id='g' x2='.25' spreadMethod='reflect'>" RAMP "</linearGradient>"
       "<linearGradient id='l' href='#g' x2='1' color-interpolation='linearRGB'/>"
       "<rect width='64' height='8' fill='url(#g)'/>"
       "<rect y='8' width='64' height='8' fill='url(#g)' fill-opacity='.5'/>"
       "<rect y='16' width='64' height='8' fill='url(#l)'/>",
       NULL, &drawn);
  assert_pixel(&drawn, 3, 0, 0x383838ff);  // 3.5 / 16
  assert_pixel(&drawn, 19, 0, 0xc7c7c7ff); // on the way back
  assert_pixel(&drawn, 19, 8, 0xc7c7c780);
  assert_pixel(&drawn, 31, 16, 0xbababaff); // 31.5 / 64 in linear light

  draw("<radialGradient id='g' gradientUnits='userSpaceOnUse' cx='32.5' cy='32.5' r='24' "
       "fr='8'>" RAMP "</radialGradient><rect width='64' height='64' fill='url(#g)'/>",
       NULL, &drawn);
  assert_pixel(&drawn, 36, 32, BLACK);
  assert_pixel(&drawn, 32, 48, 0x808080ff);
  assert_pixel(&drawn, 0, 0, 0xffffffff);

  draw("<radialGradient id='g' fr='.5'>" RAMP
       "</radialGradient><rect width='64' height='64' fill='url(#g)'/>",
       NULL, &drawn);
  assert_pixel(&drawn, 32, 2, BLACK);
  assert_pixel(&drawn, 2, 2, 0xffffffff);
}

static void gradients_follow_units_and_templates(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"the box", "<linearGradient id='g'>" HALVES "</linearGradient>" BAR("url(#g)"),
       RED_THEN_BLUE("32")},
      {"user space",
       "<linearGradient id='g' gradientUnits='userSpaceOnUse' x2='75%'>" HALVES
       "</linearGradient>" BAR("url(#g)"),
       RED_THEN_BLUE("24")},
      {"the transform is in box units",
       "<linearGradient id='g' gradientTransform='translate(.25)'>" HALVES
       "</linearGradient>" BAR("url(#g)"),
       RED_THEN_BLUE("40")},
      {"a chain through another kind, in a circle",
       "<linearGradient id='g' href='#r'/><radialGradient id='r' href='#h' x2='9'>" HALVES
       "</radialGradient><linearGradient id='h' href='#r' x2='.5'/>" BAR("url(#g)"),
       RED_THEN_BLUE("24")},
      {"each box has its own",
       "<linearGradient id='g'>" HALVES
       "</linearGradient>" BAR("url(#g)") "<rect x='16' width='8' height='16' fill='url(#g)'/>",
       RED_THEN_BLUE("32") "<path d='M20 0h4v16h-4' fill='blue'/>"},
      {"no stops", "<linearGradient id='g'/>" BAR("url(#g) red"), BAR("red")},
      {"one stop",
       "<linearGradient id='g' color='red'><stop stop-color='currentColor' stop-opacity='.5'/>"
       "</linearGradient>" BAR("url(#g)"),
       BAR("#ff000080")},
      {"no radius", "<radialGradient id='g' r='0'>" HALVES "</radialGradient>" BAR("url(#g)"),
       BAR("blue")},
      {"a missing server", BAR("url(#g) green"), BAR("green")},
      {"a box with no height",
       "<linearGradient id='g'>" HALVES "</linearGradient>"
       "<path d='M16 8h32' stroke='url(#g) green' stroke-width='16'/>",
       BAR("green")},
      {"the box of a use, for context-fill",
       "<linearGradient id='g'>" HALVES "</linearGradient><defs><g id='s' fill='context-fill'>"
       "<rect width='8' height='16'/><rect width='12' height='16' transform='matrix(2 0 0 1 8 0)'/>"
       "</g></defs><use href='#s' x='16' fill='url(#g)'/>",
       RED_THEN_BLUE("32")},
      {"no context", BAR("context-fill"), ""},
  };
  assert_pairs(pairs);
}

#define STRIPES "<path d='M16 0h8v16h-8M32 0h8v16h-8'/>"

static void patterns_tile(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"box units",
       "<pattern id='p' width='50%' height='1'><rect width='8' height='99'/></pattern>" BAR(
           "url(#p)"),
       STRIPES},
      {"content in box units",
       "<pattern id='p' width='.5' height='1' patternContentUnits='objectBoundingBox'>"
       "<rect width='.25' height='1'/></pattern>" BAR("url(#p)"),
       STRIPES},
      {"a view box, and children from a template",
       "<pattern id='q' viewBox='5 5 2 2'><rect x='5' y='5' width='1' height='2'/></pattern>"
       "<pattern id='p' href='#q' width='.5' height='1'/>" BAR("url(#p)"),
       STRIPES},
      {"an offset and a transform",
       "<pattern id='p' patternUnits='userSpaceOnUse' y='4' width='8' height='8' "
       "patternTransform='rotate(90) scale(2)'><rect width='8' height='4'/></pattern>" BAR(
           "url(#p)"),
       STRIPES},
      {"no size", "<pattern id='p'><rect width='8' height='8'/></pattern>" BAR("url(#p) green"),
       BAR("green")},
  };
  assert_pairs(pairs);
}

static void a_fractional_tile_does_not_drift(void **state) {
  (void)state;
  drawing drawn;
  draw("<pattern id='p' patternUnits='userSpaceOnUse' width='7.4' height='64'>"
       "<rect width='4' height='64'/></pattern><rect width='64' height='64' fill='url(#p)'/>",
       NULL, &drawn);
  // The ninth stripe lies from 59.2 to 63.2. Tiles of 7 or 8 pixels would put it at 56 or 64.
  assert_pixel(&drawn, 57, 9, CLEAR);
  assert_pixel(&drawn, 60, 9, BLACK);
  assert_pixel(&drawn, 61, 9, BLACK);
}

#define LINE(attributes) "<path d='M0 8H64' stroke='black' stroke-width='8' " attributes "/>"

static void strokes_follow_their_properties(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"an odd list, in percent", LINE("stroke-dasharray='25%' stroke-dashoffset='-4'"),
       "<path d='M4 4h16v8H4M36 4h16v8H36'/>"},
      {"no length at all", LINE("stroke-dasharray='0 0'"), "<path d='M0 4H64v8H0'/>"},
      {"dashes of no length", LINE("stroke-dasharray='0 24' stroke-linecap='square'"),
       "<path d='M0 4h4v8H0M20 4h8v8h-8M44 4h8v8h-8'/>"},
      {"pathLength", LINE("pathLength='100' stroke-dasharray='50 100' stroke-dashoffset='-25'"),
       "<path d='M16 4H48v8H16'/>"},
      {"pathLength in each instance",
       "<path id='p' d='M0 8H32' stroke='black' stroke-width='8' pathLength='2' "
       "stroke-dasharray='1'/><use href='#p' y='16'/>",
       "<path d='M0 4H16v8H0M0 20H16v8H0'/>"},
      {"stubs of handles do not turn the ends",
       "<path d='M16 16C16 16.02 48 16.02 48 16' fill='none' stroke='black' stroke-width='16'/>",
       "<path d='M16 8H48V24H16'/>"},
      {"a dot", "<path d='M20 20z' stroke='black' stroke-width='16' stroke-linecap='round'/>",
       "<circle cx='20' cy='20' r='8'/>"},
      {"non-scaling",
       "viewBox='0 0 32 32'><path d='M2 2H8V8' transform='scale(3 2)' fill='none' stroke='black' "
       "stroke-width='4' vector-effect='non-scaling-stroke'/>",
       "<path d='M12 6H50V32H46V10H12'/>"},
      {"paint-order",
       "<path d='M8 8H24V24H8z' stroke='red' stroke-width='8' paint-order='stroke'/>",
       "<path d='M4 4H28V28H4' fill='red'/><path d='M8 8H24V24H8'/>"},
      {"crisp edges", "<rect x='3.7' width='8.1' height='8' shape-rendering='crispEdges'/>",
       "<path d='M4 0h8v8H4'/>"},
  };
  assert_pairs(pairs);

  drawing drawn;
  draw("<path d='M0 8.5H64' stroke='black' stroke-width='.125'/>", NULL, &drawn);
  assert_pixel(&drawn, 30, 8, 0x00000020);
}

#define SMALL(attributes) "<rect width='8' height='8' " attributes "/>"

static void corner_cases_of_paint_and_lengths(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"currentColor through context-fill",
       "<defs>" SMALL("id='r' color='green' fill='context-fill'") "</defs>"
                                                                  "<use href='#r' color='red' "
                                                                  "fill='currentColor'/>",
       SMALL("fill='green'")},
      {"a singular pattern",
       "<pattern id='p' width='1' height='1' patternTransform='scale(0)'>" SMALL(
           "") "</pattern>" SMALL("fill='url(#p) green'"),
       SMALL("fill='green'")},
      {"pathLength of 0",
       "<path d='M0 4H8' pathLength='0' stroke='#000' stroke-width='8' stroke-dasharray='1' "
       "stroke-dashoffset='1'/>",
       SMALL("")},
      {"viewport units in an image with no size",
       "<image width='16' height='32' href=\"data:image/svg+xml,&lt;svg>"
       "&lt;rect width='50vw' height='25vh'/>&lt;/svg>\"/>",
       SMALL("")},
      {"an old system colour", SMALL("fill='ButtonShadow'"), SMALL("fill='#efefef'")},
  };
  assert_pairs(pairs);
}

int run_paint_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(corner_cases_of_paint_and_lengths),
      cmocka_unit_test(gradients_have_the_right_values),
      cmocka_unit_test(gradients_follow_units_and_templates),
      cmocka_unit_test(patterns_tile),
      cmocka_unit_test(a_fractional_tile_does_not_drift),
      cmocka_unit_test(strokes_follow_their_properties),
  };
  return cmocka_run_group_tests_name("paint", tests, NULL, NULL);
}
