// The grammar of path data and of points, and the basic shapes.
#include "harness.h"

#include "svg/shape/path_data.h"

#include <stdlib.h>

// The commands in absolute form, and after "!" what was not read.
static void assert_reads(skr_path_reader reader, const char *expected) {
  text_buffer out = {0};
  append(&out, "%s", "");
  for (skr_command c = {0}; skr_path_reader_next(&reader, &c);) {
    append(&out, "%c", "MLQCAZ"[c.kind]);
    if (c.kind == SKR_COMMAND_QUAD || c.kind == SKR_COMMAND_CUBIC)
      append(&out, "%g %g,", c.controls[0].x, c.controls[0].y);
    if (c.kind == SKR_COMMAND_CUBIC)
      append(&out, "%g %g,", c.controls[1].x, c.controls[1].y);
    if (c.kind == SKR_COMMAND_ARC)
      append(&out, "%g %g %g %d %d,", c.radii.x, c.radii.y, c.degrees, c.large, c.sweep);
    if (c.kind != SKR_COMMAND_CLOSE)
      append(&out, "%g %g", c.to.x, c.to.y);
  }
  if (*reader.next)
    append(&out, "!%s", reader.next);
  assert_string_equal(out.data, expected);
  free(out.data);
}

static void commands_become_absolute(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"", ""},
      {" \n M 1 2 3 4\tm1 1 1 1", "M1 2L3 4M4 5L5 6"},
      {"M1 2h3H1 2v3V0", "M1 2L4 2L1 2L2 2L2 5L2 0"},
      {"M1 1l5 0zl0 5zm1 1", "M1 1L6 1ZL1 6ZM2 2"},
      {"M0 0c1 0 2 1 2 2s1 2 3 3", "M0 0C1 0,2 1,2 2C2 3,3 4,5 5"},
      {"M0 0q1 1 2 0t2 0 2 0", "M0 0Q1 1,2 0Q3 -1,4 0Q5 1,6 0"},
      {"M0 0Q1 1 2 0S3 3 4 0T6 0", "M0 0Q1 1,2 0C2 0,3 3,4 0Q4 0,6 0"},
      {"M0 0C1 1 2 2 3 0zS1 1 2 0", "M0 0C1 1,2 2,3 0ZC0 0,1 1,2 0"},
      {"M.5.5-1-.25+1e1-2E-1", "M0.5 0.5L-1 -0.25L10 -0.2"},
      {"M1. 2.L3.,4.", "M1 2L3 4"},
      {"M1,2 ,L3 , 4", "M1 2L3 4"},
      {"M1 1a2 3 4 105 6a1 1 0 01.5.5", "M1 1A2 3 4 1 0,6 7A1 1 0 0 1,6.5 7.5"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
    assert_reads(skr_read_path_data(cases[i][0]), cases[i][1]);
}

static void reading_stops_at_an_error(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"L1 1", "!L1 1"},
      {"1 1", "!1 1"},
      {"z", "!z"},
      {"M1 1L2 2 3", "M1 1L2 2!3"},
      {"M1 1L2,,2", "M1 1!L2,,2"},
      {"M1 1z 2 2", "M1 1Z!2 2"},
      {"M1 1X2 2", "M1 1!X2 2"},
      {"M1 1L2 NaN", "M1 1!L2 NaN"},
      {"M1 1L2 1e99", "M1 1!L2 1e99"},
      {"M1 1A1 1 0 2 0 3 3", "M1 1!A1 1 0 2 0 3 3"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
    assert_reads(skr_read_path_data(cases[i][0]), cases[i][1]);
  assert_reads(skr_read_points(" 1,2 3-4 5"), "M1 2L3 -4!5");
  assert_reads(skr_read_points("1 2 L3 4"), "M1 2!L3 4");
}

static void a_rectangle_covers_its_pixels(void **state) {
  (void)state;
  drawing drawn;
  draw("<rect x='8' y='16' width='20.5' height='4' fill='green'/>", NULL, &drawn);
  assert_pixel(&drawn, 8, 16, GREEN);
  assert_pixel(&drawn, 27, 19, GREEN);
  assert_pixel(&drawn, 28, 19, 0x00800080);
  assert_pixel(&drawn, 7, 16, CLEAR);
  assert_pixel(&drawn, 8, 20, CLEAR);
}

static void shapes_equal_their_paths(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"circle", "<circle cx='32' cy='30' r='20'/>",
       "<path d='M12 30a20 20 0 0040 0 20 20 0 00-40 0'/>"},
      {"circles of the same and of different sizes",
       "<circle cx='9' cy='9' r='8'/><ellipse cx='30' cy='9' rx='11' ry='7'/><circle cx='9' "
       "cy='40' r='8'/>",
       "<path d='M1 9a8 8 0 0016 0A8 8 0 001 9M19 9a11 7 0 0022 0A11 7 0 0019 9"
       "M1 40a8 8 0 0016 0A8 8 0 001 40'/>"},
      {"one radius", "<ellipse cx='32' cy='32' rx='-1' ry='9'/>",
       "<circle cx='32' cy='32' r='9'/>"},
      {"radii are clamped one by one", "<rect width='60' height='20' ry='40'/>",
       "<ellipse cx='30' cy='10' rx='30' ry='10'/>"},
      {"a zero radius", "<rect width='40' height='20' rx='0' ry='9'/>", "<path d='M0 0H40V20H0'/>"},
      {"no area", "<g stroke='red'><rect width='9'/><circle r='-2'/><ellipse rx='0' ry='5'/></g>",
       ""},
      {"percentages",
       "viewBox='0 0 16 112' preserveAspectRatio='none'><circle cx='50%' cy='25%' r='10%'/>",
       "<ellipse cx='32' cy='16' rx='32' ry='4.5714'/>"},
      {"units", "<rect x='3pt' y='.5em' width='.5in' height='1pc' font-size='20'/>",
       "<path d='M4 10h48v16H4'/>"},
      {"a polygon closes", "<polygon points='8 8 56 8 8 56 3' fill='none' stroke='red'/>",
       "<path d='M8 8H56L8 56z' fill='none' stroke='red'/>"},
      {"a polyline does not", "<polyline points='8 8 56 8 8 56' fill='none' stroke='red'/>",
       "<path d='M8 8H56L8 56' fill='none' stroke='red'/>"},
      {"line", "<line x1='8' y1='8' x2='40' y2='8' stroke='red' stroke-width='4'/>",
       "<path d='M8 6h32v4H8' fill='red'/>"},
      {"geometry properties",
       "<rect width='1' height='1' style='width:50%;height:8px'/>"
       "<path d='M0 0' style='d:path(\"M0 20h9v9z\")'/>",
       "<path d='M0 0h32v8H0M0 20h9v9z'/>"},
      {"survey coordinates",
       "viewBox='4500000 5400000 .64 .64'><path d='M4500000.1 5400000.1h.4l-.1 .33z'/>",
       "<path d='M10 10h40l-10 33z'/>"},
      {"copies of a path with a difference in the middle",
       "<path d='M0.000000 0h9v9H0zM20.00000000 0h9v9h-9.00000000000zM0 40.00000000h9v9H0z'/>"
       "<path d='M0.000000 0h9v9H0zM40.00000000 0h9v9h-9.00000000000zM0 40.00000000h9v9H0z'/>",
       "<path d='M0 0h9v9H0M20 0h9v9h-9M40 0h9v9h-9M0 40h9v9H0'/>"},
  };
  assert_pairs(pairs);
}

int run_path_data_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(commands_become_absolute),
      cmocka_unit_test(reading_stops_at_an_error),
      cmocka_unit_test(a_rectangle_covers_its_pixels),
      cmocka_unit_test(shapes_equal_their_paths),
  };
  return cmocka_run_group_tests_name("path data", tests, NULL, NULL);
}
