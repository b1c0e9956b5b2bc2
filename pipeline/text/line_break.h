// Line break opportunities, by Unicode's annex 14 and Chromium's departures from it.
#pragma once

#include "base/env.h"

// Sets `allowed[i]` for each character, to whether a line may break before it.
void skr_find_line_breaks(const uint32_t *text, size_t count, bool *allowed);

// A letter, a mark or a digit. word-break: keep-all forbids a break between two of them.
bool skr_is_word_character(uint32_t c);
