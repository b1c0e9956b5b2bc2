// CSS animations at any moment, and offset-path.
#include "animation.h"

#define BAR(width) "<rect height='8' width='" #width "'/>"
// The bar is 60 wide as it is written, and 40 times the progress while its animation has an effect.
#define RUN(value)                                                                                 \
  "<style>@keyframes k { from { width: 0 } to { width: 40px } } rect { animation: k " value        \
  " }</style>" BAR(60)

// Keyframes that last 4 seconds, on a box in the middle.
#define BOX(attributes) "<rect x='24' y='24' width='16' height='8' " attributes "/>"
#define SHEET(keyframes, rules)                                                                    \
  "<style>@keyframes k { " keyframes " } rect { animation: k 4s linear; " rules " }</style>"
#define KEYS(keyframes) SHEET(keyframes, "") BOX("")
#define STYLE(declarations) BOX("style='" declarations "'")

static void animations_keep_time(void **state) {
  (void)state;
  static const moment moments[] = {
      {"during", RUN("4s linear"), 1, BAR(10)},
      {"after", RUN("4s linear"), 4, BAR(60)},
      {"delayed", RUN("4s 2s linear"), 1, BAR(60)},
      {"begun earlier", RUN("4s -2s linear"), 1, BAR(30)},
      {"filling backwards", RUN("4s 2s reverse backwards"), 1, BAR(40)},
      {"filling forwards", RUN("4s 1.25 linear forwards"), 9, BAR(10)},
      {"alternating", RUN("4s linear infinite alternate"), 4e6 + 5, BAR(30)},
      {"alternating in reverse", RUN("4s linear 2 alternate-reverse both"), 9, BAR(40)},
      {"paused", RUN("4s -1s linear paused"), 2, BAR(10)},
      {"no duration", RUN("0s forwards"), 0, BAR(40)},
      {"a nanosecond", RUN("1e-9s infinite reverse"), 1e300, BAR(40)},
      {"the later one wins", RUN("4s linear, k 2s linear"), 1, BAR(20)},
  };
  assert_moments(moments);
}

static void progress_is_eased(void **state) {
  (void)state;
  static const moment moments[] = {
      {"ease", RUN("4s"), 2, BAR(32.096)},
      {"ease-in-out", RUN("4s ease-in-out"), 1, BAR(5.166)},
      {"overshooting", RUN("4s cubic-bezier(.3333, 2, .6667, 1.5)"), 2, BAR(57.5)},
      {"steps", RUN("4s steps(4)"), 1.9, BAR(10)},
      {"exactly on a step", RUN("1s steps(100)"), 0.29, BAR(11.6)},
      {"jump-start", RUN("4s steps(4, start)"), 0, BAR(10)},
      {"jump-none", RUN("4s steps(3, jump-none)"), 2, BAR(20)},
      {"jump-both", RUN("4s steps(3, jump-both)"), 3.9, BAR(30)},
      {"no step before the start", RUN("4s 1s step-start backwards"), 0, ""},
      {"linear()", RUN("4s linear(0, 1, .5 75%, 0)"), 2.25, BAR(30)},
      {"a pause in linear()", RUN("4s linear(0, .25 10% 90%, 1)"), 3, BAR(10)},
      {"a keyframe's own",
       KEYS("0% { x: 0 } 50% { x: 8px; animation-timing-function: step-end } to { x: 40px }"), 3,
       STYLE("x: 8px")},
  };
  assert_moments(moments);
}

static void keyframes_make_tracks(void **state) {
  (void)state;
  static const moment moments[] = {
      {"from an attribute", KEYS("to { width: 32px }"), 1, STYLE("width: 20px")},
      {"each from its own attribute", SHEET("to { width: 32px }", "") BOX("") BAR(0), 1,
       STYLE("width: 20px") BAR(8)},
      {"back to the style", SHEET("0% { fill: #800 }", "fill: #008") BOX(""), 2,
       BOX("fill='#404'")},
      {"each property its own", KEYS("0% { x: 0; y: 0 } 25% { x: 9px } to { y: 40px }"), 1,
       STYLE("x: 9px; y: 10px")},
      {"the last of one offset", KEYS("50% { x: 1px } 50%, to { x: 8px }"), 3, STYLE("x: 8px")},
      {"a jump at one offset",
       KEYS("0% { x: 0 } 50% { x: 8px; animation-timing-function: ease } 50% { x: 40px }"), 1,
       STYLE("x: 4px")},
      {"an invalid value", KEYS("0% { x: 0 } 50% { x: red } to { x: 40px }"), 2, STYLE("x: 20px")},
      {"important", SHEET("to { x: 0 }", "x: 8px !important") BOX(""), 2, STYLE("x: 8px")},
      {"var() and em", SHEET("to { x: var(--x) }", "--x: 1em; font-size: 40px") BOX(""), 2,
       STYLE("x: 32px")},
      {"what depends on it",
       SHEET("to { font-size: 32px; color: #080 }", "x: 1em; fill: currentColor") BOX(""), 2,
       STYLE("x: 24px; fill: #040")},
      {"added", SHEET("0%, to { x: 8px }", "animation-composition: add") BOX(""), 2,
       STYLE("x: 32px")},
      {"over SMIL",
       SHEET("to { fill: #008 }", "") "<rect x='24' y='24' width='16' height='8'>"
                                      "<set attributeName='fill' to='#800'/></rect>",
       2, BOX("fill='#404'")},
  };
  assert_moments(moments);
}

static void values_are_interpolated_by_type(void **state) {
  (void)state;
#define HTML(style)                                                                                \
  "<foreignObject width='64' height='64'><div xmlns='http://www.w3.org/1999/xhtml' "               \
  "style='height: 8px; " style "'/></foreignObject>"
  static const moment moments[] = {
      {"premultiplied", KEYS("0% { fill: transparent } to { fill: red }"), 2,
       BOX("fill='#ff000080'")},
      {"mixed lengths", KEYS("0% { x: 50% } to { x: 0 }"), 1, STYLE("x: 24px")},
      {"discrete", KEYS("0% { fill: none } to { fill: red }"), 2, BOX("fill='red'")},
      {"visibility", KEYS("to { visibility: hidden }"), 3.9, BOX("")},
      {"filters", KEYS("to { filter: blur(4px) opacity(0) }"), 2,
       STYLE("filter: blur(2px) opacity(.5)")},
      {"shapes", KEYS("0% { clip-path: inset(0) } to { clip-path: inset(0 50% 0 0) }"), 2,
       STYLE("width: 12px")},
      {"path data",
       "<style>@keyframes k { to { d: path('M0 0h40v8H0') } }</style>"
       "<path d='M0 0h8v8H0' style='animation: k 4s linear'/>",
       2, BAR(24)},
      {"HTML",
       "<style>@keyframes k { to { width: 48px; margin: 8px; background: #800 } }</style>" HTML(
           "width: 16px; background: black; animation: k 4s linear"),
       2, "<rect x='4' y='4' width='32' height='8' fill='#400'/>"},
      {"a box's shadow and outline",
       "<style>@keyframes k { to { box-shadow: 0 32px 0 8px red; outline-color: #800 } }</style>" //
       HTML("width: 8px; outline: 4px solid black; animation: k 4s linear"),
       2, HTML("width: 8px; outline: 4px solid #400; box-shadow: 0 16px 0 4px #ff000080")},
      {"clip",
       "<style>@keyframes k { to { clip: rect(0, 40px, auto, 0) } }</style>" HTML(
           "position: absolute; width: 64px; background: black; clip: rect(0, 8px, auto, 0);"
           "animation: k 4s linear"),
       2, BAR(24)},
  };
  assert_moments(moments);
}

static void transforms_are_interpolated(void **state) {
  (void)state;
#define TURN(from, to)                                                                             \
  SHEET("0% { transform: " from " } to { transform: " to " }", "transform-origin: 50% 50%") BOX("")
#define TURNED(transform) STYLE("transform-origin: 50% 50%; transform: " transform)
  static const moment moments[] = {
      {"a full turn", TURN("none", "rotate(1turn)"), 1, TURNED("rotate(90deg)")},
      {"like functions", TURN("translateX(8px) scale(1)", "translate(0, 25%) scaleY(3)"), 2,
       TURNED("translate(4px, 8px) scaleY(2)")},
      {"a longer list", TURN("rotate(0deg)", "rotate(180deg) scale(2)"), 2,
       TURNED("rotate(90deg) scale(1.5)")},
      {"matrices turn the short way", TURN("scale(2)", "rotate(270deg)"), 2,
       TURNED("rotate(-45deg) scale(1.5)")},
      {"the rest of a list", TURN("rotate(0) scale(2)", "rotate(360deg) translate(8px)"), 2,
       TURNED("rotate(180deg) translate(4px) scale(1.5)")},
      {"a mirror image", TURN("matrix(-1, 0, 0, 1, 0, 0)", "none"), 1, TURNED("scaleX(-.5)")},
      {"a singular matrix", TURN("rotate(90deg)", "scale(0)"), 1, TURNED("rotate(90deg)")},
      {"in depth", TURN("none", "rotateY(240deg)"), 1, TURNED("scaleX(.5)")},
      {"from the attribute",
       SHEET("to { transform: translate(0, 16px) }", "") BOX("transform='translate(16)'"), 2,
       BOX("transform='translate(8 8)'")},
      {"the single properties",
       SHEET("to { rotate: 1turn; scale: 5 1; translate: 16px }", "transform-origin: 50% 50%")
           BOX(""),
       1, TURNED("translate(4px) rotate(90deg) scaleX(2)")},
      {"added",
       SHEET("0%, to { transform: translate(4px) }",
             "transform: scale(1.5); animation-composition: add") BOX(""),
       2, BOX("transform='scale(1.5) translate(4)'")},
  };
  assert_moments(moments);
}

static void custom_properties_are_animated(void **state) {
  (void)state;
#define REGISTER(syntax, initial)                                                                  \
  "<style>@property --v { syntax: '" syntax "'; inherits: true; initial-value: " initial           \
  " }</style>"
  static const moment moments[] = {
      {"with no type", SHEET("0% { --v: 0px } to { --v: 8px }", "x: var(--v)") BOX(""), 3,
       STYLE("x: 8px")},
      {"a length", REGISTER("&lt;length>", "8px") SHEET("to { --v: 40px }", "x: var(--v)") BOX(""),
       1, STYLE("x: 16px")},
      {"an integer",
       REGISTER("&lt;integer>", "0") SHEET("to { --v: 3 }", "x: calc(var(--v) * 8px)") BOX(""), 1,
       STYLE("x: 8px")},
      {"a colour",
       REGISTER("&lt;color>", "#800") SHEET("to { --v: #008 }", "fill: var(--v)") BOX(""), 2,
       BOX("fill='#404'")},
  };
  assert_moments(moments);
}

static void elements_follow_their_offset_path(void **state) {
  (void)state;
#define ON(declarations) "<rect width='8' height='4' style=\"" declarations "\"/>"
#define AT(transform) "<rect width='8' height='4' transform='" transform "'/>"
#define CORNER "path('M10 10h10v30')"
  static const moment moments[] = {
      {"a path", ON("offset: " CORNER " 50%"), 0, AT("translate(20 20) rotate(90)")},
      {"not turned", ON("offset: " CORNER " 0deg 99px"), 0, AT("translate(20 40)")},
      {"round a closed one", ON("offset: path('M9 9h9v9H9z') 45px reverse"), 0,
       AT("translate(18 9) rotate(270)")},
      {"an element", "<line id='l' x2='40' y1='8' y2='8'/>" ON("offset: url(#l) 25%"), 0,
       AT("translate(10 8)")},
      {"a ray", ON("offset: ray(180deg) 50%"), 0, AT("translate(32 48) rotate(90)")},
      {"an anchor", ON("offset: " CORNER " / center; transform-box: fill-box"), 0,
       AT("translate(6 8)")},
      {"animated",
       "<style>@keyframes k { to { offset-distance: 100% } }</style>" ON(
           "offset: " CORNER " 0deg; animation: k 4s linear"),
       3, AT("translate(20 30)")},
  };
  assert_moments(moments);
}

static void pseudo_elements_move(void **state) {
  (void)state;
  static const moment moments[] = {
      {"::before",
       "<style>@keyframes k { from { width: 0 } to { width: 40px } } p { margin: 0 } "
       "p::before { content: ''; display: block; height: 8px; background: #000; "
       "animation: k 4s linear }</style><foreignObject width='64' height='64'>"
       "<p xmlns='http://www.w3.org/1999/xhtml'/></foreignObject>",
       1, BAR(10)},
  };
  assert_moments(moments);
}

int run_css_animation_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(pseudo_elements_move),
      cmocka_unit_test(animations_keep_time),
      cmocka_unit_test(progress_is_eased),
      cmocka_unit_test(keyframes_make_tracks),
      cmocka_unit_test(values_are_interpolated_by_type),
      cmocka_unit_test(transforms_are_interpolated),
      cmocka_unit_test(custom_properties_are_animated),
      cmocka_unit_test(elements_follow_their_offset_path),
  };
  return cmocka_run_group_tests_name("CSS animations", tests, NULL, NULL);
}
