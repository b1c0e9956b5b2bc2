// What SMIL animations show. Each lasts 4 seconds.
#include "animation.h"

#define BAR(width) "<rect height='8' width='" #width "'/>"
#define ANIMATE(name, attributes) "<animate attributeName='" name "' dur='4' " attributes "/>"
#define WIDTH(attributes) "<rect height='8' width='8'>" ANIMATE("width", attributes) "</rect>"
#define BOX(attributes, children) "<rect width='8' height='4' " attributes ">" children "</rect>"
#define AT(transform) BOX("transform='" transform "'", "")

static void values_are_paced(void **state) {
  (void)state;
  static const moment moments[] = {
      {"even steps", WIDTH("values='0;40;20'"), 3, BAR(30)},
      {"key times", WIDTH("values='0;40;20' keyTimes='0;.25;1'"), 0.5, BAR(20)},
      {"discrete", WIDTH("values='10;20;30;40' calcMode='discrete'"), 2, BAR(30)},
      {"discrete key times", WIDTH("values='10;20' keyTimes='0;.8' calcMode='discrete'"), 3,
       BAR(10)},
      {"paced", WIDTH("values='0;10;40' calcMode='paced'"), 2, BAR(20)},
      // With x = t, this curve is y = t * t * t.
      {"a spline", WIDTH("values='0;64' calcMode='spline' keySplines='.333333 0 .666667 0'"), 2,
       BAR(8)},
      {"too few key times", WIDTH("values='0;40;20' keyTimes='0;1'"), 1, BAR(8)},
      {"a spline out of range", WIDTH("values='0;64' calcMode='spline' keySplines='2 0 1 1'"), 1,
       BAR(8)},
  };
  assert_moments(moments);
}

static void values_are_added(void **state) {
  (void)state;
#define TWO(first, second)                                                                         \
  "<rect height='8' width='8'>" ANIMATE("width", first) ANIMATE("width", second) "</rect>"
  static const moment moments[] = {
      {"to", WIDTH("to='48'"), 1, BAR(18)},
      {"by", WIDTH("by='48'"), 1, BAR(20)},
      {"from and by", WIDTH("from='20' by='-8'"), 1, BAR(18)},
      {"additive", WIDTH("from='4' to='12' additive='sum'"), 2, BAR(16)},
      {"accumulated", WIDTH("from='4' to='12' accumulate='sum' repeatCount='3'"), 10, BAR(32)},
      {"the later begin wins", TWO("begin='1' values='20'", "values='30'"), 2, BAR(20)},
      {"the later element wins", TWO("values='20'", "values='30'"), 2, BAR(30)},
      {"over another", TWO("values='20'", "by='8'"), 2, BAR(24)},
      {"from another", TWO("values='20'", "to='40'"), 2, BAR(30)},
      {"mixed units", WIDTH("from='1em' to='50%'"), 2, BAR(24)},
      {"calc()", WIDTH("by='calc(25% + 8px)'"), 2, BAR(20)},
  };
  assert_moments(moments);
}

static void properties_are_interpolated(void **state) {
  (void)state;
#define LINE(attributes, children)                                                                 \
  "<path d='M0 8h64' stroke='black' " attributes ">" children "</path>"
  static const moment moments[] = {
      {"colours", BOX("", ANIMATE("fill", "from='red' to='#00f'")), 1, BOX("fill='#bf0040'", "")},
      {"from a style sheet",
       "<style>rect { fill: #080 }</style>" BOX("fill='red'", ANIMATE("fill", "by='#008'")), 2,
       BOX("fill='#008844'", "")},
      {"keywords",
       "<g fill='#800' color='#008'>" BOX("fill='lime'",
                                          ANIMATE("fill", "values='inherit;currentColor'")) "</g>",
       2, BOX("fill='#404'", "")},
      {"none flips halfway", BOX("", ANIMATE("fill", "values='none;blue'")), 2.5,
       BOX("fill='blue'", "")},
      {"each instance from its own",
       "<defs>" BOX("id='r'", ANIMATE("fill", "to='black'")) "</defs><use href='#r' fill='#800'/>"
                                                             "<use href='#r' y='8' fill='#080'/>",
       2, BOX("fill='#400'", "") BOX("y='8' fill='#040'", "")},
      {"by less than nothing", BOX("", ANIMATE("opacity", "by='-.8'")), 2, BOX("opacity='.6'", "")},
      {"clamped at the end", LINE("stroke-width='2'", ANIMATE("stroke-width", "by='-8'")) BAR(1), 2,
       BAR(1)},
      {"dashes", LINE("", ANIMATE("stroke-dasharray", "values='2;6 10'")), 2,
       LINE("stroke-dasharray='4 6'", "")},
      {"discrete by its type", BOX("", ANIMATE("visibility", "values='hidden;visible;hidden'")),
       1.5, BOX("", "")},
  };
  assert_moments(moments);
}

static void geometry_is_interpolated(void **state) {
  (void)state;
#define PATH(values) "<path>" ANIMATE("d", "values='" values "'") "</path>"
#define TRANSFORM(attributes) "<animateTransform attributeName='transform' dur='4' " attributes "/>"
  static const moment moments[] = {
      {"paths", PATH("M0 0h8v8H0z; m0 0H40V8h-40Z"), 2, BAR(24)},
      {"curves", PATH("M0 0Q9 0 9 9A4 4 0 0 1 0 9; M0 0q19 0 19 9a8 8 0 0 1-19 0"), 2,
       "<path d='M0 0Q14 0 14 9A6 6 0 0 1 0 9'/>"},
      {"paths that differ", PATH("M0 0h8v8H0z; M0 0L40 0v8H0z"), 1.9, BAR(8)},
      {"points",
       "<polygon>" ANIMATE("points", "values='0,0 8,0 8,8 0,8; 0 0 24 0 24 8 0 8'") "</polygon>", 2,
       BAR(16)},
      {"a view box",
       "<svg>" ANIMATE("viewBox", "values='0 0 16 16;0 0 48 48'") BOX("", "") "</svg>", 2, BAR(16)},
      {"a pair",
       "<filter id='f'><feMorphology operator='dilate'>" ANIMATE(
           "radius", "values='0;0 2'") "</feMorphology></filter><rect y='8' width='8' height='20' "
                                       "filter='url(#f)'/>",
       2, "<rect y='7' width='8' height='22'/>"},
      {"a rotation", BOX("", TRANSFORM("type='rotate' from='0 8 8' to='360 8 8'")), 1,
       AT("rotate(90 8 8)")},
      {"a scale", BOX("transform='scale(9)'", TRANSFORM("type='scale' values='1;3 5'")), 2,
       AT("scale(2 3)")},
      {"transforms add up",
       BOX("transform='scale(2)'", TRANSFORM("by='16'") TRANSFORM("type='skewX' by='90'")), 2,
       AT("scale(2) translate(8) skewX(45)")},
      {"a paced transform", BOX("", TRANSFORM("values='0;10;40' calcMode='paced'")), 2,
       AT("translate(20)")},
  };
  assert_moments(moments);
}

static void elements_move_along_paths(void **state) {
  (void)state;
#define MOVE(attributes) BOX("", "<animateMotion dur='4' " attributes "/>")
#define CORNER "path='M10 10h10v30' "
  static const moment moments[] = {
      {"at an even speed", MOVE(CORNER), 2, AT("translate(20 20)")},
      {"turned along", MOVE(CORNER "rotate='auto'"), 2, AT("translate(20 20) rotate(90)")},
      {"turned against", MOVE(CORNER "rotate='auto-reverse'"), 2,
       AT("translate(20 20) rotate(-90)")},
      {"turned by an angle", MOVE(CORNER "rotate='180'"), 2, AT("translate(20 20) rotate(180)")},
      {"key points", MOVE(CORNER "keyPoints='1;0' keyTimes='0;1' calcMode='linear'"), 1,
       AT("translate(20 30)")},
      {"from vertex to vertex", MOVE(CORNER "calcMode='discrete'"), 2, AT("translate(20 10)")},
      {"values", MOVE("values='0,0;10,0;10,30' calcMode='linear'"), 3, AT("translate(10 15)")},
      {"accumulated", MOVE("from='0 0' by='8 4' accumulate='sum' repeatCount='2'"), 6,
       AT("translate(12 6)")},
      {"outside the transform", BOX("transform='scale(2)'", "<animateMotion dur='4' to='20 0'/>"),
       2, AT("translate(10) scale(2)")},
      {"a path that moves too",
       "<path id='p'>" ANIMATE("d", "values='M0 0h20;M0 20h20'") "</path>" BOX(
           "", "<animateMotion dur='4'><mpath href='#p'/></animateMotion>"),
       2, AT("translate(10 10)")},
  };
  assert_moments(moments);
}

static void an_svg_image_plays_too(void **state) {
  (void)state;
  static const moment moments[] = {
      {"an image",
       "<image width='64' height='64' href=\"data:image/svg+xml,&lt;svg "
       "xmlns='http://www.w3.org/2000/svg'>&lt;rect height='8'>&lt;animate attributeName='width' "
       "to='40' dur='4'/>&lt;/rect>&lt;/svg>\"/>",
       1, BAR(10)},
  };
  assert_moments(moments);
}

int run_smil_value_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(values_are_paced),
      cmocka_unit_test(values_are_added),
      cmocka_unit_test(properties_are_interpolated),
      cmocka_unit_test(geometry_is_interpolated),
      cmocka_unit_test(elements_move_along_paths),
      cmocka_unit_test(an_svg_image_plays_too),
  };
  return cmocka_run_group_tests_name("SMIL values", tests, NULL, NULL);
}
