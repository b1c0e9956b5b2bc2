// Chooses the font for each grapheme: the first of the type's families that has it, and else any
// other font. The default family stands in where none of the families is installed.
#pragma once

#include "text/type.h"

// Sets `type->font`.
skr_status skr_choose_first_font(skr_typesetter *typesetter, skr_type *type);

// The type must have a font. What no font has is set in that one, with a warning.
skr_status skr_choose_font(skr_typesetter *typesetter, skr_type *type, const uint32_t *grapheme,
                           size_t length, skr_font **font);

// Whether an earlier choice has shown that this character, standing alone, is set in `type->font`.
static inline bool skr_is_plain(const skr_type *type, uint32_t c) {
  return c < 128 && (type->plain[c / 64] >> c % 64 & 1);
}
