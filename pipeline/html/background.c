// Paints the background of a box or an inline: its colour, and its images over that.
#include "html/paint.h"

#include "svg/paint/paint.h"

#include <string.h>

// The colour lies within the clip of the lowest layer.
static skr_status paint_color(skr_html *html, const skr_style *style, const skr_css_box *box,
                              const double *inset, float opacity) {
  const skr_image_layers *layers = &style->box->background_layers;
  if (!(style->box->background.a > 0))
    return SKR_OK;
  const skr_image_layer lowest = skr_layer_at(layers, SKR_MAX(skr_count_layers(layers), 1) - 1);
  const double *clip = skr_layer_inset(box, lowest.clip);
  skr_add_box_outline(html->svg->builder, style->box, box->rect, clip ? clip : inset);
  return skr_fill_outline(html, SKR_FILL_NONZERO, style->box->background, opacity);
}

// Under an opaque border the background ends halfway, or it would tint the border's antialiased
// outer edge. The layers blend with each other and with the colour, and with nothing behind that.
skr_status skr_paint_background(skr_html *html, const skr_style *style, skr_rect rect,
                                const double border[4], const double edge[4], float opacity) {
  skr_svg *svg = html->svg;
  skr_css_box box = {.rect = skr_snap_rect(rect)};
  if (skr_rect_empty(box.rect) || !skr_has_background(style))
    return SKR_OK;
  const double halves[4] = {border[0] / 2, border[1] / 2, border[2] / 2, border[3] / 2};
  const double *inset = opacity == 1 && skr_border_is_opaque(style, border) ? halves : NULL;
  const skr_image_layers *layers = &style->box->background_layers;
  memcpy(box.border, border, sizeof box.border);
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++)
    box.edge[side] = skr_snap(edge[side]);
  if (!layers->images)
    return paint_color(html, style, &box, inset, opacity);
  const skr_item item = {.node = html->item->node, .style = style, .scope = html->item->scope};
  skr_effects effects = SKR_EFFECTS_INIT;
  effects.opacity = opacity;
  effects.isolate = true;
  html->painted = skr_rect_union(html->painted, box.rect);
  SKR_TRY(skr_canvas_begin_group(svg->canvas));
  SKR_TRY(paint_color(html, style, &box, inset, /*opacity=*/1));
  if (inset || skr_is_rounded(style->box))
    SKR_TRY(skr_clip_to_box(html, style->box, box.rect, inset));
  SKR_TRY(skr_svg_draw_background_layers(svg, &item, &box));
  return skr_canvas_end_group(svg->canvas, &effects);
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
  SKR_TRY(skr_paint_background(html, style, rect, no_border, no_border, /*opacity=*/1));
  return skr_canvas_end_group(svg->canvas, &effects);
}
