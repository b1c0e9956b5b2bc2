// What layout needs to know about characters, beyond what HarfBuzz and FriBidi say.
#pragma once

#include "base/utf8.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  SKR_NO_BREAK_SPACE = 0xA0,
  SKR_SOFT_HYPHEN = 0xAD,
  SKR_ZERO_WIDTH_SPACE = 0x200B,
  SKR_ZERO_WIDTH_JOINER = 0x200D,
  SKR_HYPHEN = 0x2010,
  SKR_NON_BREAKING_HYPHEN = 0x2011,
  SKR_ELLIPSIS = 0x2026,
  SKR_LINE_SEPARATOR = 0x2028,
  SKR_PARAGRAPH_SEPARATOR = 0x2029,
  SKR_TEXT_SELECTOR = 0xFE0E,
  SKR_EMOJI_SELECTOR = 0xFE0F,
  SKR_OBJECT_CHARACTER = 0xFFFC, // stands for an image or an inline block within text
};

// Nothing below the first extends a grapheme, and nothing below the second runs right to left. So
// Latin text can skip those tests.
enum { SKR_FIRST_COMBINING_MARK = 0x300, SKR_FIRST_RIGHT_TO_LEFT = 0x590 };

// Unicode's default ignorable code points: joiners, variation selectors, marks of direction and the
// like.
bool skr_is_ignorable(uint32_t c);

static inline bool skr_is_control(uint32_t c) {
  return c < ' ' || (c >= 0x7F && c < 0xA0) || c == SKR_LINE_SEPARATOR ||
         c == SKR_PARAGRAPH_SEPARATOR;
}

// Needs no font, and takes no room.
static inline bool skr_is_invisible(uint32_t c) {
  return skr_is_control(c) || c == SKR_OBJECT_CHARACTER || skr_is_ignorable(c);
}

// A space other than the plain one, whose width follows from the font's size or its other glyphs.
static inline bool skr_is_wide_space(uint32_t c) {
  return c == SKR_NO_BREAK_SPACE || (c >= 0x2000 && c <= 0x200A) || c == 0x202F || c == 0x205F ||
         c == 0x3000;
}

// Is shown as a colour picture even without a selector.
bool skr_is_emoji(uint32_t c);

// Stands upright in vertical text.
bool skr_is_upright(uint32_t c);

// May belong to a right-to-left script, or asks for that direction.
bool skr_may_be_right_to_left(uint32_t c);

// The simple mappings, of one letter to one (letter_case.c).
uint32_t skr_upper_case(uint32_t c);
uint32_t skr_lower_case(uint32_t c);

// Where the grapheme cluster (Unicode's annex 29) that begins at `start` ends; at most at `end`.
size_t skr_grapheme_end(const uint32_t *text, size_t start, size_t end);
