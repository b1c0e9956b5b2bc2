// Animated documents are drawn at rest.
#include "harness.h"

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

int run_animation_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(keyframes_rest),
      cmocka_unit_test(animation_elements_rest),
  };
  return cmocka_run_group_tests_name("animation", tests, NULL, NULL);
}
