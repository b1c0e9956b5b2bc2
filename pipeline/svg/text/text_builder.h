// Copies a document's character data into a text buffer, as white-space and text-transform say. SVG
// text and HTML share it.
#pragma once

#include "svg/text/state.h"

// Set the first four members, and leave zeros in the rest.
typedef struct skr_text_builder {
  skr_svg *svg;
  skr_text_buffer *buffer;
  uint64_t *total;   // the characters so far of the whole text element or foreignObject
  bool breaks_lines; // a preserved newline stays one, as in HTML; SVG makes it a space
  uint32_t previous; // the last character, or 0 at the start of a line
  bool collapsible;  // the buffer ends in a space that the end of a line removes
} skr_text_builder;

// Adds UTF-8 text. Each of its characters gets `info`.
skr_status skr_text_builder_add(skr_text_builder *builder, const char *text,
                                const skr_text_style *style, skr_char_info info);

// Adds one character as it is.
skr_status skr_text_builder_add_verbatim(skr_text_builder *builder, uint32_t c, skr_char_info info);

// Stands for content that is not drawn: the spaces on its two sides do not collapse into one.
void skr_text_builder_skip(skr_text_builder *builder);

// Removes a collapsible space at the end, and makes the next one count as leading.
void skr_text_builder_end_line(skr_text_builder *builder);

// Opens the embedding that an element's unicode-bidi asks for, if any, within `*embedding`.
skr_status skr_text_builder_embed(skr_text_builder *builder, const skr_style *style,
                                  uint32_t *embedding);

// The direction of a paragraph in an element with this style.
static inline skr_text_direction skr_style_direction(const skr_style *style) {
  if (style->box->unicode_bidi == SKR_UNICODE_BIDI_PLAINTEXT)
    return SKR_TEXT_AUTO;
  return style->text->right_to_left ? SKR_TEXT_RIGHT_TO_LEFT : SKR_TEXT_LEFT_TO_RIGHT;
}
