// The SVG documents within colour fonts. Each is parsed once, and recorded on the painter's canvas.
#pragma once

#include "svg/convert.h"
#include "text/painter.h"

// All zeros is a valid one.
typedef struct skr_glyph_documents {
  skr_painter *painter;
  skr_svg *host; // the document whose limits these count against, or NULL
  skr_table by_address;
  struct skr_glyph_document *last;
} skr_glyph_documents;

// Lets a painter draw SVG glyphs. The painter must have its typesetter already.
void skr_attach_glyph_documents(skr_glyph_documents *documents, skr_painter *painter,
                                skr_svg *host);
void skr_close_glyph_documents(skr_glyph_documents *documents);
