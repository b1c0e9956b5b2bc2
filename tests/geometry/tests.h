// The groups of the geometry tests, and what they share. A test's state is a context.
#pragma once

#include "support/region.h"

#include "geometry/segment.h"

#include <stdlib.h>

int run_builder_tests(void);
int run_page_tests(void);
int run_measure_tests(void);
int run_prepare_tests(void);

int open_context(void **state);
int close_context(void **state);

// A path from the data that figure_parse() takes.
skr_path *parse_path(skr_context *context, const char *data);

// What a walk of the path gives. A dot becomes a line too short to see.
figure figure_of(const skr_path *path);

#define assert_near(value, expected, tolerance)                                                    \
  check_near(value, expected, tolerance, #value, __LINE__)
void check_near(double value, double expected, double tolerance, const char *what, int line);
