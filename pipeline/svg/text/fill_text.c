// The public skr_canvas_fill_text(). It is here and not in text/, since a font may have SVG glyphs.
#include "svg/text/glyph_documents.h"
#include "text/line.h"

skr_status skr_canvas_fill_text(skr_canvas *canvas, skr_fonts *fonts, const char *text, double x,
                                double y, const skr_text_options *options, const skr_paint *paint) {
  skr_text_line line;
  skr_glyph_documents documents = {0};
  skr_paint fill = paint ? *paint : (skr_paint)SKR_PAINT_INIT;
  skr_status status = skr_lay_out_line(fonts, text, x, y, options, &line);
  line.painter.canvas = canvas;
  skr_attach_glyph_documents(&documents, &line.painter, NULL);
  if (status == SKR_OK)
    status = skr_fill_glyphs(&line.painter, &line.glyphs, &fill, /*in_color=*/true);
  skr_close_glyph_documents(&documents);
  skr_free_line(&line);
  return status;
}
