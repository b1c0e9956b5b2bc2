// Animated documents at rest. animation_*.c test them at other moments.
#include "animation.h"

// A bar that is 8 wide as it is written, 16 at the first frame and 32 at the last.
#define BAR(width) "<rect height='8' width='" width "'/>"
#define WRITTEN BAR("8")
#define FIRST BAR("16")
#define LAST BAR("32")
#define CSS(declarations)                                                                          \
  "<style>@keyframes k { to { width: 1px } } @keyframes k { from, 30% { width: 16px } "            \
  "50% { width: 2px } 100% { width: var(--w); --w: 32px } } rect { " declarations                  \
  " }</style>" WRITTEN
#define SMIL(element) "<rect id='r' height='8' width='8'>" element "</rect>"
#define GROW(attributes) SMIL("<animate attributeName='width' values='16;2; 32;' " attributes "/>")

static void keyframes_rest(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"over", CSS("animation: k 1s"), WRITTEN},
      {"held", CSS("animation: 1s cubic-bezier(0, 0, 1, 1) 200ms forwards k"), LAST},
      {"endless", CSS("animation: k 1s linear infinite"), FIRST},
      {"backwards", CSS("animation: k 1s infinite reverse"), LAST},
      {"not begun", CSS("animation: k 1s infinite; animation-delay: calc(2 * 1s)"), WRITTEN},
      {"waiting at its start", CSS("animation: k 1s 2s infinite backwards"), FIRST},
      {"there and back", CSS("animation: k 1s 2 alternate both"), FIRST},
      {"paused", CSS("animation: k 1s forwards paused"), FIRST},
      {"half a run", CSS("animation: k 1s 1.5 forwards"), BAR("2")},
      {"begun earlier", CSS("animation: k 1s -.5s infinite"), BAR("2")},
      {"lists", CSS("animation-name: a, b, 'k'; animation-fill-mode: both, none"), LAST},
      {"turned off", CSS("animation: k 1s both; animation: none"), WRITTEN},
      {"important", CSS("width: 8px !important; animation: k 1s both"), WRITTEN},
  };
  assert_pairs(pairs);
}

static void animation_elements_rest(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"over", GROW("dur='1s'"), WRITTEN},
      {"frozen", GROW("begin='1s' dur='1s' fill='freeze'"), LAST},
      {"after another", "<set id='a' dur='1s'/>" GROW("begin='a.end' dur='1s' fill='freeze'"),
       LAST},
      {"later in a loop",
       "<set id='a' begin='0; b.end' dur='1s'/>" GROW(
           "id='b' begin='a.end' dur='1s' fill='freeze'"),
       WRITTEN},
      {"endless", GROW("dur='1s' repeatCount='indefinite'"), FIRST},
      {"in a loop", GROW("id='a' begin='0;a.end' dur='1s' fill='freeze'"), FIRST},
      {"not begun", GROW("begin='1s' dur='1s' repeatCount='indefinite'"), WRITTEN},
      {"begun earlier", GROW("begin='-1s' dur='2s' repeatCount='indefinite'"), BAR("2")},
      {"half a run", GROW("dur='1s' repeatCount='1.5' fill='freeze'"), BAR("2")},
      {"added", SMIL("<animate attributeName='width' by='24' dur='1' fill='freeze'/>"), LAST},
      {"moved", SMIL("<animateMotion path='M0 0h4' dur='1' fill='freeze'/>"),
       "<rect x='4' width='8' height='8'/>"},
      {"waiting for a click", GROW("begin='click' dur='1s' fill='freeze'"), WRITTEN},
      {"from afar", SMIL("") "<set href='#r' attributeName='width' to='32'/>", LAST},
      {"a new attribute", SMIL("<set attributeName='x' to='4'/>"),
       "<rect x='4' width='8' height='8'/>"},
      {"over a style sheet",
       "<style>#r { opacity: 0 }</style>" SMIL(
           "<animate attributeName='opacity' to='1' dur='1s' fill='freeze'/>"),
       WRITTEN},
      {"transforms add up",
       "<rect width='8' height='8' transform='scale(2 1)'><animateTransform type='scale' "
       "attributeName='transform' to='2 1' dur='1' additive='sum' fill='freeze'/></rect>",
       LAST},
  };
  assert_pairs(pairs);
}

// Every part of the converter must read attributes through the overlay.
static void any_attribute_can_be_animated(void **state) {
  (void)state;
#define SET(name, value) "<set attributeName='" name "' to='" value "'/>"
#define PAINTED(how) "<rect width='32' height='8' " how "='url(#x)'/>"
  static const pair pairs[] = {
      {"path data", "<path d='M0 0h8v8H0'>" SET("d", "M0 0h32v8H0") "</path>", LAST},
      {"points", "<polygon>" SET("points", "0 0 32 0 32 8 0 8") "</polygon>", LAST},
      {"a class", "<style>.wide { width: 32px }</style>" SMIL(SET("class", "wide")), LAST},
      {"a link",
       "<defs><rect id='x' width='32' height='8'/></defs><use>" SET("href", "#x") "</use>", LAST},
      {"a view box", "<svg>" SET("viewBox", "0 0 32 32") "<rect width='16' height='4'/></svg>",
       LAST},
      {"within an instance", "<defs>" SMIL(SET("width", "32")) "</defs><use href='#r'/>", LAST},
      {"a stop",
       "<linearGradient id='x'><stop stop-color='red'>" SET(
           "stop-color", "black") "</stop></linearGradient>" PAINTED("fill"),
       LAST},
      {"a template",
       "<pattern id='t' height='1'>" SET("width", "1") FIRST
       "</pattern><pattern id='x' href='#t'/>" PAINTED("fill"),
       FIRST},
      {"a filter primitive",
       "<filter id='x'><feOffset>" SET("dx", "-16") "</feOffset></filter>" PAINTED("filter"),
       FIRST},
      {"a transfer function",
       "<filter id='x'><feComponentTransfer><feFuncA type='linear' slope='0'>" SET(
           "slope", "1") "</feFuncA></feComponentTransfer></filter>" PAINTED("filter"),
       LAST},
  };
  assert_pairs(pairs);
}

static void the_document_keeps_its_own_values(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"for selectors",
       "<style>[width='8'] { fill: black }</style><g fill='red'>" SMIL(SET("width", "32")) "</g>",
       LAST},
      {"beside a like element",
       "<rect y='8' width='8' height='8'>" SET("opacity", "0") "</rect>" WRITTEN, WRITTEN},
      {"under an important rule",
       "<style>#r { opacity: 1 !important }</style>" SMIL(SET("opacity", "0")), WRITTEN},
      {"from a value that looks like more", SMIL(SET("fill", "black; opacity: 0")), WRITTEN},
  };
  assert_pairs(pairs);
}

int run_animation_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(keyframes_rest),
      cmocka_unit_test(animation_elements_rest),
      cmocka_unit_test(any_attribute_can_be_animated),
      cmocka_unit_test(the_document_keeps_its_own_values),
  };
  return cmocka_run_group_tests_name("animation", tests, NULL, NULL) + run_smil_timing_tests() +
         run_smil_value_tests() + run_css_animation_tests() + run_timeline_tests();
}
