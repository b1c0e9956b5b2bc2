// Paints the background of a box or an inline: its colour, and its images over that.
#include "html/box.h"

static skr_status paint_images(skr_html *html, const skr_style *style, skr_rect rect,
                               const double *inset, float opacity) {
  skr_svg *svg = html->svg;
  const skr_item item = {.node = html->item->node, .style = style, .scope = html->item->scope};
  skr_effects effects = SKR_EFFECTS_INIT;
  effects.opacity = opacity;
  html->painted = skr_rect_union(html->painted, rect);
  SKR_TRY(skr_canvas_begin_group(svg->canvas));
  if (inset || skr_is_rounded(style->box))
    SKR_TRY(skr_clip_to_box(html, style->box, rect, inset));
  SKR_TRY(skr_svg_draw_background_images(svg, &item, rect));
  return skr_canvas_end_group(svg->canvas, &effects);
}

// Under an opaque border the background ends halfway, or it would tint the border's antialiased
// outer edge.
skr_status skr_paint_background(skr_html *html, const skr_style *style, skr_rect rect,
                                const double border[4], float opacity) {
  const double halves[4] = {border[0] / 2, border[1] / 2, border[2] / 2, border[3] / 2};
  const bool covered = opacity == 1 && skr_border_is_opaque(style, border);
  const double *inset = covered ? halves : NULL;
  rect = skr_snap_rect(rect);
  if (skr_rect_empty(rect))
    return SKR_OK;
  if (style->box->background.a > 0) {
    skr_add_box_outline(html->svg->builder, style->box, rect, inset);
    SKR_TRY(skr_fill_outline(html, SKR_FILL_NONZERO, style->box->background, opacity));
  }
  return style->box->background_layers.images ? paint_images(html, style, rect, inset, opacity)
                                              : SKR_OK;
}

skr_status skr_paint_background_in_glyphs(skr_html *html, const skr_style *style, skr_rect rect) {
  static const double no_border[4];
  skr_svg *svg = html->svg;
  skr_paint opaque = SKR_PAINT_INIT;
  skr_effects effects = SKR_EFFECTS_INIT;
  if (html->glyphs.count == 0)
    return SKR_OK;
  skr_svg_set_text_edges(svg, style, &opaque);
  SKR_TRY(skr_svg_charge(svg, html->glyphs.count));
  SKR_TRY(skr_canvas_begin_fragment(svg->canvas));
  SKR_TRY(skr_fill_glyphs(&svg->text->painter, &html->glyphs, &opaque, /*in_color=*/true));
  SKR_TRY(skr_canvas_end_fragment(svg->canvas, &effects.mask));
  SKR_TRY(skr_canvas_begin_group(svg->canvas));
  SKR_TRY(skr_paint_background(html, style, rect, no_border, /*opacity=*/1));
  return skr_canvas_end_group(svg->canvas, &effects);
}
