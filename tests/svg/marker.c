// Where markers go, which way they point, and what they are painted with.
#include "harness.h"

// A needle that points along x from its vertex, and the same drawn without a marker.
#define MARKER(attributes)                                                                         \
  "<marker id='m' overflow='visible' " attributes "><path d='M0-1H8V1H0'/></marker>"
#define NEEDLE(x, y, degrees)                                                                      \
  "<path d='M0-1H8V1H0' transform='translate(" #x " " #y ") rotate(" #degrees ")'/>"
#define AUTO MARKER("orient='auto'")
#define MARKED(data) "<path fill='none' style='marker:url(#m)' d='" data "'/>"

static void markers_point_along_the_path(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"open", AUTO MARKED("M10 10H40V40"),
       NEEDLE(10, 10, 0) NEEDLE(40, 10, 45) NEEDLE(40, 40, 90)},
      {"closed", AUTO MARKED("M20 20H50V50H20z"),
       NEEDLE(20, 20, -45) NEEDLE(50, 20, 45) NEEDLE(50, 50, 135) NEEDLE(20, 50, 225)
           NEEDLE(20, 20, -45)},
      {"subpaths", AUTO MARKED("M10 10V30M50 50H30"),
       NEEDLE(10, 10, 90) NEEDLE(10, 30, 90) NEEDLE(50, 50, 180) NEEDLE(30, 50, 180)},
      {"an arc has two vertices", AUTO MARKED("M10 30A20 20 0 1 1 30 50"),
       NEEDLE(10, 30, -90) NEEDLE(30, 50, 180)},
      {"control points on the ends", AUTO MARKED("M10 10C10 10 10 40 10 40"),
       NEEDLE(10, 10, 90) NEEDLE(10, 40, 90)},
      {"no length at first", AUTO "<path d='M10 10V10V40' marker-start='url(#m)'/>",
       NEEDLE(10, 10, 90)},
      {"doubling back", AUTO "<path d='M10 30H40H20' marker-mid='url(#m)'/>", NEEDLE(40, 30, -90)},
      {"no length", AUTO "<path d='M10 10V40V40' marker-end='url(#m)'/>", NEEDLE(10, 40, 90)},
      {"reversed",
       MARKER("orient='auto-start-reverse'") "<line x1='20' y1='9' x2='40' y2='9' "
                                             "style='marker:url(#m)'/>",
       NEEDLE(20, 9, 180) NEEDLE(40, 9, 0)},
      {"fixed",
       MARKER("orient='.25turn'") "<polyline points='9 9 20 9 40 9' marker-mid='url(#m)'/>",
       NEEDLE(20, 9, 90)},
  };
  assert_pairs(pairs);
}

#define AT_CENTRE(attributes) "<path d='M0 32H32' marker-end='url(#m)' " attributes "/>"
#define BLOCK(paint) "<rect x='-99' y='-99' width='999' height='999' fill='" paint "'/>"

static void markers_have_viewports(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"three stroke widths",
       "<marker id='m'>" BLOCK("red") "</marker>" AT_CENTRE("stroke-width='4'"),
       "<path d='M32 32h12v12H32' fill='red'/>"},
      {"a view box and a reference point",
       "<marker id='m' markerUnits='userSpaceOnUse' markerWidth='16' markerHeight='8' refX='2' "
       "refY='1' viewBox='1 1 2 2'>" BLOCK("red") "</marker>" AT_CENTRE("stroke-width='4'"),
       "<path d='M24 32h16v8H24' fill='red'/>"},
      {"no size", "<marker id='m' markerWidth='0'>" BLOCK("red") "</marker>" AT_CENTRE(""), ""},
      {"its own opacity", "<marker id='m' opacity='.5'>" BLOCK("red") "</marker>" AT_CENTRE(""),
       "<path d='M32 32h3v3h-3' fill='#ff000080'/>"},
      {"under the stroke",
       "<marker id='m'>" BLOCK("red") "</marker><path d='M32 32H64' marker-start='url(#m)' "
                                      "stroke='blue' stroke-width='4' paint-order='markers'/>",
       "<path d='M32 32h12v12H32' fill='red'/><path d='M32 30H64v4H32' fill='blue'/>"},
  };
  assert_pairs(pairs);
}

static void markers_take_the_paint_of_each_shape(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"colours",
       "<marker id='m'>" BLOCK("context-fill") "</marker><g marker-start='url(#m)'>"
                                               "<path d='M0 0h1' fill='red'/><path d='M8 0h1' "
                                               "fill='blue'/><path d='M16 0h1' fill='none'/></g>",
       "<path d='M0 0h3v3H0' fill='red'/><path d='M8 0h3v3H8' fill='blue'/>"},
      {"through a marker within a marker",
       "<marker id='n'>" BLOCK(
           "context-fill") "</marker>"
                           "<marker id='m'><path d='M0 0h1' fill='context-fill' "
                           "marker-start='url(#n)'/></marker>"
                           "<g marker-start='url(#m)'><path d='M0 0h1' fill='red'/><path d='M8 "
                           "0h1' fill='blue'/></g>",
       "<path d='M0 0h3v3H0' fill='red'/><path d='M8 0h3v3H8' fill='blue'/>"},
      {"a gradient stays in place",
       "<linearGradient id='g' gradientUnits='userSpaceOnUse'><stop offset='.5' stop-color='red'/>"
       "<stop offset='.5' stop-color='blue'/></linearGradient>"
       "<marker id='m'>" BLOCK(
           "context-fill") "</marker>"
                           "<path d='M8 0H40' fill='url(#g)' style='marker:url(#m)'/>",
       "<path d='M8 0h3v3H8' fill='red'/><path d='M40 0h3v3h-3' fill='blue'/>"},
  };
  assert_pairs(pairs);
}

int run_marker_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(markers_point_along_the_path),
      cmocka_unit_test(markers_have_viewports),
      cmocka_unit_test(markers_take_the_paint_of_each_shape),
  };
  return cmocka_run_group_tests_name("markers", tests, NULL, NULL);
}
