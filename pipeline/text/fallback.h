// Font fallback: chooses the font for each grapheme. That is the first of the run style's families
// that has all of it, or else any other font. The default family stands in if none of the families
// is installed.
#pragma once

#include "text/run_style.h"

// Sets `style->font` to what CSS calls the first available font, which gives the metrics.
skr_status skr_choose_first_font(skr_typesetter *typesetter, skr_run_style *style);

// The style must have a first font. A grapheme that no font has gets that one, with a warning.
skr_status skr_choose_font(skr_typesetter *typesetter, skr_run_style *style,
                           const uint32_t *grapheme, size_t length, skr_font **font);

// Whether this character, standing alone, is already known to use the first font.
static inline bool skr_uses_first_font(const skr_run_style *style, uint32_t c) {
  return c < 128 && (style->first_font_ascii[c / 64] >> c % 64 & 1);
}
