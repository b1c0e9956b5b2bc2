#pragma once

#include "support/parsing.h"

// Fails unless the bytes give the tree that tree_text() prints as `expected`.
void assert_tree_of_bytes(parsing *p, const void *bytes, size_t size, const char *expected);
void assert_tree(parsing *p, const char *xml, const char *expected);

// Fails unless parsing ends with `status` and a message that has `words` in it.
skr_position assert_refused(parsing *p, const void *bytes, size_t size, skr_status status,
                            const char *words);

int run_tree_tests(void);
int run_segment_tests(void);
int run_saved_file_tests(void);
int run_refusal_tests(void);
