// One line of text with no document around it, for the public calls of skrender/text.h.
#pragma once

#include "text/painter.h"

typedef struct skr_text_line {
  skr_painter painter; // with no canvas yet
  skr_text_buffer buffer;
  skr_glyph_list glyphs;
  skr_run_style *style;
  double width;
} skr_text_line;

// Shapes UTF-8 text and places its glyphs. `options` may be NULL. Free the line even if this fails.
skr_status skr_lay_out_line(skr_fonts *fonts, const char *text, double x, double y,
                            const skr_text_options *options, skr_text_line *line);
void skr_free_line(skr_text_line *line);
