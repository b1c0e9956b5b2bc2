// One line of UTF-8, set as skr_text_options say: what the public calls on lines share.
#pragma once

#include "text/painter.h"

typedef struct skr_text_line {
  skr_painter painter; // with no canvas yet
  skr_passage passage;
  skr_glyph_list glyphs;
  skr_type *type;
  double width;
} skr_text_line;

// Free the line even if this fails.
skr_status skr_set_line(skr_fonts *fonts, const char *text, double x, double y,
                        const skr_text_options *options, skr_text_line *line);
void skr_free_line(skr_text_line *line);
