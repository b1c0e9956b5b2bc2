// One line of text with no document around it, for the public calls of skrender/text.h.
#pragma once

#include "text/painter.h"

typedef struct skr_text_line {
  skr_painter painter; // with no canvas yet
  skr_text_buffer buffer;
  skr_glyph_list glyphs;
  skr_run_style *style;
  double align; // the share of a line's width that lies left of its x
  double width; // of the last line that was placed
} skr_text_line;

// Shapes UTF-8 text and places its glyphs. `options` may be NULL. Free the line even if this fails.
skr_status skr_lay_out_line(skr_fonts *fonts, const char *text, double x, double y,
                            const skr_text_options *options, skr_text_line *line);
void skr_free_line(skr_text_line *line);

// The two halves of that. A line feed becomes a space, and with `has_paragraphs` ends a paragraph.
// The second appends the glyphs of the clusters from `first` up to `end`.
skr_status skr_shape_text(skr_fonts *fonts, const char *text, const skr_text_options *options,
                          bool has_paragraphs, skr_text_line *line);
skr_status skr_place_line(skr_text_line *line, size_t first, size_t end, double x, double y);

// Likewise for text that wraps, and `*lines` becomes the box around them (paragraph.c).
skr_status skr_lay_out_paragraph(skr_fonts *fonts, const char *text, const skr_paragraph *paragraph,
                                 const skr_text_options *options, skr_text_line *line,
                                 skr_rect *lines);

// Likewise for glyphs that are shaped already (glyph_run.c).
skr_status skr_lay_out_glyphs(skr_fonts *fonts, const skr_positioned_glyph *glyphs, size_t count,
                              const skr_text_options *options, skr_text_line *line);
