// Copies a document's characters into a passage, as white-space and text-transform say.
#pragma once

#include "svg/text/state.h"

// Set the first four members, and leave zeros in the rest.
typedef struct skr_typist {
  skr_svg *svg;
  skr_passage *passage;
  uint64_t *total;   // the characters so far of the whole text element or label
  bool breaks_lines; // a preserved newline stays one, where SVG's text makes it a space
  uint32_t previous; // the last character, or 0 at the start of a line
  bool collapsible;  // the passage ends in a space that the end of a line removes
} skr_typist;

skr_status skr_type_text(skr_typist *typist, const char *text, const skr_text_style *style,
                         skr_letter letter);

// Adds one character as it is.
skr_status skr_type_character(skr_typist *typist, uint32_t c, skr_letter letter);

// Stands for something that is not drawn, but keeps the spaces on its two sides apart.
void skr_type_nothing(skr_typist *typist);

// Takes back a collapsible space at the end.
void skr_end_line(skr_typist *typist);

// Opens the embedding that an element's unicode-bidi asks for, if any, within `*embedding`.
skr_status skr_type_embedding(skr_typist *typist, const skr_style *style, uint32_t *embedding);

// The direction of a paragraph in an element with this style.
static inline skr_text_direction skr_style_direction(const skr_style *style) {
  if (style->box->unicode_bidi == SKR_UNICODE_BIDI_PLAINTEXT)
    return SKR_TEXT_AUTO;
  return style->text->right_to_left ? SKR_TEXT_RIGHT_TO_LEFT : SKR_TEXT_LEFT_TO_RIGHT;
}
