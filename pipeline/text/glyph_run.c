// Runs of glyphs that the caller has shaped, and the face that they are from.
#include "text/line.h"

static skr_status find_font(skr_fonts *fonts, const skr_text_options *options,
                            skr_text_line *line) {
  SKR_TRY(skr_shape_text(fonts, "", options, /*has_paragraphs=*/false, line));
  return line->style->font ? SKR_OK : skr_fail(fonts->env, SKR_ERROR_MISSING, "there is no font");
}

skr_status skr_text_face(skr_fonts *fonts, const skr_text_options *options,
                         skr_face_callback callback, void *user) {
  skr_text_line line;
  const skr_status status = find_font(fonts, options, &line);
  if (status == SKR_OK)
    skr_report_face(line.style->font->face, callback, user);
  skr_free_line(&line);
  return status;
}

skr_status skr_lay_out_glyphs(skr_fonts *fonts, const skr_positioned_glyph *glyphs, size_t count,
                              const skr_text_options *options, skr_text_line *line) {
  SKR_TRY(find_font(fonts, options, line));
  skr_font *font = line->style->font;
  const uint32_t known = hb_face_get_glyph_count(font->face->open->hb_face);
  const double size = skr_font_size(line->style, font);
  for (size_t i = 0; i < count; i++) {
    const skr_positioned_glyph glyph = glyphs[i];
    if (glyph.id >= known || !isfinite(glyph.x + glyph.y))
      return skr_fail(fonts->env, SKR_ERROR_ARGUMENT,
                      "glyph %u is not one of the face's %u, or its place is not finite", glyph.id,
                      known);
    SKR_TRY(skr_array_push(fonts->env, &line->glyphs,
                           (skr_placed_glyph){.font = font,
                                              .id = glyph.id,
                                              .placement = {size, 0, 0, size, glyph.x, glyph.y}}));
  }
  return SKR_OK;
}
