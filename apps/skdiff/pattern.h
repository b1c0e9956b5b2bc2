// Patterns for the names of cases. `*` stands for any characters, slashes too, and `?` for one.
#pragma once

#include <stdbool.h>

// The whole name must match.
bool pattern_matches(const char *pattern, const char *name);
