// When SMIL animations run. The bar is 60 wide as it is written, and 40 times the progress while
// its animation has an effect.
#include "animation.h"

#define BAR(width) "<rect height='8' width='" #width "'/>"
#define OFF BAR(60)
#define RUN(attributes)                                                                            \
  "<rect height='8' width='60'><animate attributeName='width' from='0' to='40' " attributes        \
  "/></rect>"
#define OTHER(attributes) "<set " attributes "/>"

static void intervals_begin_and_end(void **state) {
  (void)state;
  static const moment moments[] = {
      {"before", RUN("begin='1s' dur='4s'"), 0.5, OFF},
      {"during", RUN("begin='1s' dur='4s'"), 2, BAR(10)},
      {"the end is outside", RUN("begin='.1' dur='.2'"), 0.3, OFF},
      {"frozen", RUN("dur='1' fill='freeze'"), 9, BAR(40)},
      {"units", RUN("begin='500ms' dur='.5min'"), 15.5, BAR(20)},
      {"a full clock value", RUN("begin='01:00:00' dur='01:20'"), 3620, BAR(10)},
      {"begun earlier", RUN("begin='-1s' dur='4s'"), 0, BAR(10)},
      {"over before the start", RUN("begin='-2' dur='1' fill='freeze'"), 0, OFF},
      {"a list of begins", RUN("begin='9; 1 ;5' dur='2'"), 6, BAR(20)},
      {"between two", RUN("begin='1;5' dur='2' fill='freeze'"), 4, BAR(40)},
      {"cut short", RUN("dur='4' end='1' fill='freeze'"), 3, BAR(10)},
      {"a list of ends", RUN("begin='0;5' end='1;7' dur='4' fill='freeze'"), 9, BAR(20)},
      {"no end is left", RUN("begin='0;5' end='1' dur='4'"), 6, OFF},
      {"an end by an event", RUN("begin='0;5' end='1;click' dur='4'"), 6, BAR(10)},
      {"only an event", RUN("begin='click; indefinite' dur='4'"), 1, OFF},
  };
  assert_moments(moments);
}

static void durations_repeat_and_are_bounded(void **state) {
  (void)state;
  static const moment moments[] = {
      {"a count", RUN("dur='2' repeatCount='3'"), 5, BAR(20)},
      {"after the count", RUN("dur='2' repeatCount='3'"), 6, OFF},
      {"frozen within a run", RUN("dur='2' repeatDur='4.5' fill='freeze'"), 9, BAR(10)},
      {"the lesser counts", RUN("dur='2' repeatCount='9' repeatDur='3'"), 3.5, OFF},
      {"max", RUN("dur='4' max='1' fill='freeze'"), 3, BAR(10)},
      {"min over an end", RUN("dur='4' end='1' min='3'"), 2, BAR(20)},
      {"min past the runs", RUN("dur='1' min='3'"), 2, OFF},
      {"min over max", RUN("dur='4' min='3' max='1'"), 2, BAR(20)},
      {"restarted", RUN("begin='0;2' dur='4'"), 3, BAR(10)},
      {"not while active", RUN("begin='0;2' dur='4' restart='whenNotActive'"), 3, BAR(30)},
      {"never again", RUN("begin='0;5' dur='4' restart='never'"), 6, OFF},
  };
  assert_moments(moments);
}

static void syncbases_are_followed(void **state) {
  (void)state;
  static const moment moments[] = {
      {"an end", OTHER("id='a' dur='2'") RUN("begin='a.end + 1s' dur='4'"), 4, BAR(10)},
      {"ahead of a begin", RUN("begin='a.begin-1' dur='4'") OTHER("id='a' begin='5'"), 5, BAR(10)},
      {"as an end", OTHER("id='a' begin='1'") RUN("end='a.begin' dur='4' fill='freeze'"), 3,
       BAR(10)},
      {"a repeat", OTHER("id='a' dur='1' repeatCount='5'") RUN("begin='a.repeat(2)' dur='4'"), 3,
       BAR(10)},
      {"an id with a dot", OTHER("id='a.b-c' dur='2'") RUN("begin='a\\.b\\-c.end' dur='4'"), 3,
       BAR(10)},
      {"each interval", OTHER("id='a' begin='0;10' dur='1'") RUN("begin='a.end' dur='4'"), 12,
       BAR(10)},
      {"itself", RUN("id='a' begin='0;a.end+1' dur='4'"), 5e6 + 1, BAR(10)},
      {"restarting itself", RUN("id='a' begin='0;a.end-1' dur='4'"), 3e6 + 1, BAR(10)},
      {"overlapping turns",
       OTHER("id='a' begin='0;b.end-1' dur='2'") RUN("id='b' begin='a.end-.5' dur='4'"), 4502.5,
       BAR(10)},
      {"frozen in a loop",
       OTHER("id='a' begin='0;b.end' dur='2'") RUN("id='b' begin='a.end' dur='1' fill='freeze'"),
       3001, BAR(40)},
      {"started once by a loop",
       OTHER("id='a' begin='0;a.end' dur='1'")
           RUN("begin='a.end' dur='400' repeatCount='indefinite' restart='never'"),
       4101, BAR(10)},
  };
  assert_moments(moments);
}

static void extremes_have_an_answer(void **state) {
  (void)state;
  static const moment moments[] = {
      {"a cycle with no start", OTHER("id='a' begin='b.begin'") RUN("id='b' begin='a.begin'"), 1,
       OFF},
      {"a cycle that runs backwards",
       OTHER("id='a' begin='9;b.begin-1' dur='1'") OTHER("id='b' begin='a.begin-1' dur='1'") OFF, 5,
       OFF},
      {"a cycle of no length", RUN("id='a' begin='0;a.end' end='a.begin' dur='1'"), 1, OFF},
      {"a nanosecond", RUN("id='a' begin='0;a.end' dur='1e-9' values='20'"), 1e300, BAR(20)},
      {"less than that", RUN("dur='1e-30' repeatCount='indefinite' values='20'"), 1e300, BAR(20)},
      {"far off", RUN("begin='1e30' dur='1e30' repeatCount='1e30'"), 1e300, OFF},
      {"long over", RUN("dur='1' fill='freeze'"), 1e300, BAR(40)},
  };
  assert_moments(moments);
}

int run_smil_timing_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(intervals_begin_and_end),
      cmocka_unit_test(durations_repeat_and_are_bounded),
      cmocka_unit_test(syncbases_are_followed),
      cmocka_unit_test(extremes_have_an_answer),
  };
  return cmocka_run_group_tests_name("SMIL timing", tests, NULL, NULL);
}
