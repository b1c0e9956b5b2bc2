// Matches in one pass. After a mismatch only the last star need take one more character, since it
// can absorb whatever an earlier one could.
#include "skdiff/pattern.h"

#include <stddef.h>

static const char *after_character(const char *utf8) {
  do
    utf8++;
  while ((*utf8 & 0xc0) == 0x80);
  return utf8;
}

bool pattern_matches(const char *pattern, const char *name) {
  const char *after_star = NULL, *star_end = NULL; // in the pattern, and in the name
  while (*name) {
    if (*pattern == '*') {
      after_star = ++pattern;
      star_end = name;
    } else if (*pattern == '?' || *pattern == *name) {
      name = *pattern++ == '?' ? after_character(name) : name + 1;
    } else if (after_star) {
      pattern = after_star;
      name = star_end = after_character(star_end);
    } else {
      return false;
    }
  }
  while (*pattern == '*')
    pattern++;
  return !*pattern;
}
