// What one recording of a document keeps for all of its text, SVG and HTML alike. It is made when
// the first text is met, so a drawing without any never starts the font libraries.
#pragma once

#include "svg/text/glyph_documents.h"
#include "svg/text/text.h"

// What each counts towards the limit on instances, in proportion to the memory that its layout
// takes.
enum { SKR_CHARACTER_COST = 4, SKR_INLINE_COST = 8, SKR_BOX_COST = 16 };

// Nested elements may each go over all of their characters again. This many visits count as one
// instance.
enum { SKR_CHARS_PER_INSTANCE = 8 };

typedef struct skr_svg_text {
  skr_fonts *own_fonts; // where the options give none
  skr_typesetter *typesetter;
  skr_painter painter;
  skr_glyph_documents glyph_documents;
  skr_table run_styles;        // skr_run_style, by computed style, orientation and spacing
  skr_table measured_paths;    // skr_measured_path, by the element that has the path
  skr_table outer_decorations; // by group: the SKR_LINE_ bits that it or an ancestor sets
  skr_table intercepts;        // where a glyph crosses an underline
  struct skr_measured_path *last_path;
  struct skr_text_layout *spare_layout; // lends its memory to the next text element
} skr_svg_text;

// Makes svg->text if there is none yet. Warnings about fonts then get the line of `node`, which may
// be NULL.
skr_status skr_svg_ensure_text(skr_svg *svg, const skr_node *node);

// The run style for a computed style (css_fonts.c). Spacing in percent refers to `scope`.
skr_status skr_svg_run_style(skr_svg *svg, const skr_text_style *style, const skr_scope *scope,
                             skr_glyph_orientation orientation, skr_run_style **run_style);

// Gives the typesetter the document's @font-face rules (css_fonts.c).
skr_status skr_svg_add_web_fonts(skr_svg *svg);

// Leaves a level of nesting that the caller has added to usage.depth, and passes on the status of
// the work within it.
static inline skr_status skr_svg_ascend(skr_svg *svg, skr_status status) {
  svg->usage.depth--;
  return status;
}

// Sets how a paint treats the edges of text: they are hinted, and smoothed or not as text-rendering
// says. shape-rendering does not count.
static inline void skr_svg_set_text_edges(const skr_svg *svg, const skr_style *style,
                                          skr_paint *paint) {
  paint->hinted = true;
  paint->crisp = svg->options.text_rendering == SKR_RENDERING_CRISP &&
                 style->text->rendering <= SKR_TEXT_RENDERING_SPEED;
}
