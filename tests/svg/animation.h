// What the tests of animations share.
#pragma once

#include "harness.h"

// A pair, as in harness.h, whose first drawing is animated.
typedef struct moment {
  const char *name, *text;
  double time;
  const char *plain;
} moment;

// Checks each both ways: loaded at its time, and moved there from another.
#define assert_moments(moments) check_moments(moments, sizeof(moments) / sizeof((moments)[0]))
void check_moments(const moment *moments, size_t count);

int run_smil_timing_tests(void);
int run_smil_value_tests(void);
int run_css_animation_tests(void);
int run_timeline_tests(void);
