// The groups of the tests of pipeline/base.
#pragma once

#include "support/test.h"

int run_table_tests(void);
int run_memory_tests(void);
