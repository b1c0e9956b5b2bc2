// What the tests of the parsers share: an environment that needs no device and keeps its warnings.
#pragma once

#include "support/test.h"
#include "support/tree_text.h"

typedef struct parsing {
  skr_env env;
  char warnings[4096]; // "line: message", one on each line
} parsing;

// A test's set-up and tear-down. The second fails if memory is still held.
int start_parsing(void **state);
int stop_parsing(void **state);

#define PARSING_TEST(name) cmocka_unit_test_setup_teardown(name, start_parsing, stop_parsing)

void assert_mentions(const char *text, const char *part);

// `count` copies of `middle` between the other two, where each "$" in a copy is its number. The
// caller frees the text.
char *repeated(const char *before, const char *middle, size_t count, const char *after);

// Runs `work` with its first allocation failing, then its second, and so on until it succeeds.
void fail_each_allocation(parsing *p, skr_status (*work)(parsing *p));
