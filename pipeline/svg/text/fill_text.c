// The public calls that fill text on a canvas. They are here and not in text/, since a font may
// have SVG glyphs.
#include "svg/text/glyph_documents.h"
#include "text/line.h"

// Fills a line whose layout has gone as `status` says, and frees it.
static skr_status fill_line(skr_canvas *canvas, skr_text_line *line, const skr_paint *paint,
                            skr_status status) {
  skr_glyph_documents documents = {0};
  const skr_paint fill = paint ? *paint : (skr_paint)SKR_PAINT_INIT;
  line->painter.canvas = canvas;
  skr_attach_glyph_documents(&documents, &line->painter, NULL);
  if (status == SKR_OK)
    status = skr_fill_glyphs(&line->painter, &line->glyphs, &fill, /*in_color=*/true);
  skr_close_glyph_documents(&documents);
  skr_free_line(line);
  return SKR_RECORD(canvas, status);
}

skr_status skr_canvas_fill_text(skr_canvas *canvas, skr_fonts *fonts, const char *text, double x,
                                double y, const skr_text_options *options, const skr_paint *paint) {
  skr_text_line line;
  return fill_line(canvas, &line, paint, skr_lay_out_line(fonts, text, x, y, options, &line));
}

skr_status skr_canvas_fill_paragraph(skr_canvas *canvas, skr_fonts *fonts, const char *text,
                                     const skr_paragraph *paragraph,
                                     const skr_text_options *options, const skr_paint *paint) {
  skr_text_line line;
  return fill_line(canvas, &line, paint,
                   skr_lay_out_paragraph(fonts, text, paragraph, options, &line, &(skr_rect){0}));
}

skr_status skr_canvas_fill_glyphs(skr_canvas *canvas, skr_fonts *fonts,
                                  const skr_positioned_glyph *glyphs, size_t count,
                                  const skr_text_options *options, const skr_paint *paint) {
  skr_text_line line;
  return fill_line(canvas, &line, paint, skr_lay_out_glyphs(fonts, glyphs, count, options, &line));
}
