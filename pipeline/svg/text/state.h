// What a recording keeps for its text, made when the first text is met: the typesetter with the
// document's web fonts, and the types of its styles.
#pragma once

#include "svg/text/glyph_documents.h"
#include "svg/text/text.h"

// What these count as towards the limit on instances, after the memory that their layout takes.
enum { SKR_CHARACTER_COST = 4, SKR_INLINE_COST = 8, SKR_BOX_COST = 16 };

// Each of many nested elements may go over all of their letters again. So many are one instance.
enum { SKR_LETTERS_PER_INSTANCE = 8 };

typedef struct skr_svg_text {
  skr_fonts *own_fonts; // where the options give none
  skr_typesetter *typesetter;
  skr_painter painter;
  skr_glyph_documents glyph_documents;
  skr_table types;       // by style, stance and spacing
  skr_table tracks;      // skr_track, by the element that has the path
  skr_table outer_lines; // by group: the SKR_LINE_ bits that it or one around it sets
  skr_table crossings;   // where a glyph crosses an underline
  struct skr_track *last_track;
  struct skr_text_layout *spare_layout; // lends its memory to the next text element
} skr_svg_text;

// Makes sure of svg->text, for work on `node`, whose line warnings then get. That may be NULL.
skr_status skr_svg_need_text(skr_svg *svg, const skr_node *node);

// `scope` is for spacing in percent.
skr_status skr_svg_type(skr_svg *svg, const skr_text_style *style, const skr_scope *scope,
                        skr_stance stance, skr_type **type);

// Ends a step that added one to the depth, and passes on the status of the work within it.
static inline skr_status skr_svg_ascend(skr_svg *svg, skr_status status) {
  svg->usage.depth--;
  return status;
}

// Makes a paint as smooth or crisp as text is to be, whatever shape-rendering says, and hints it.
static inline void skr_svg_text_edges(const skr_svg *svg, const skr_style *style,
                                      skr_paint *paint) {
  paint->hinted = true;
  paint->crisp = svg->options.text_rendering == SKR_RENDERING_CRISP &&
                 style->text->rendering <= SKR_TEXT_RENDERING_SPEED;
}
