// Colour glyphs: COLR, SVG documents, and the PNG pictures of CBDT and sbix.
#pragma once

#include "text/painter.h"

// The glyph as a fragment, in ems. Each is recorded only once.
skr_status skr_record_color_glyph(skr_painter *painter, skr_font *font, uint32_t id,
                                  skr_color foreground, skr_color_glyph *picture);

// The box in ems that the font gives a glyph, which for a colour glyph may be just its cell.
skr_rect skr_color_glyph_box(const skr_font *font, uint32_t id);
