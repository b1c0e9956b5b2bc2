// Paints the shapes that are built in: bullets, form controls, and the rules and radical signs of
// formulas. The sizes and the colours of the first two were measured from Chromium's pictures.
#include "html/math.h"
#include "html/paint.h"

static skr_color grey(float level, float alpha) {
  return (skr_color){level / 255, level / 255, level / 255, alpha};
}

// Fills a rectangle with round corners, or with a positive `ring` only its rim.
static skr_status fill_rounded(skr_html *html, skr_rect rect, double radius, double ring,
                               skr_color color) {
  const skr_rect hole = skr_rect_grow(rect, -ring, -ring);
  const double inner = skr_max(radius - ring, 0);
  if (skr_rect_empty(rect))
    return SKR_OK;
  skr_path_builder_rect(html->svg->builder, rect, radius, radius);
  if (ring > 0 && !skr_rect_empty(hole))
    skr_path_builder_rect(html->svg->builder, hole, inner, inner);
  return skr_fill_outline(html, SKR_FILL_EVEN_ODD, color, 1);
}

// Strokes a line through points that are given as fractions of `rect`.
static skr_status stroke_line(skr_html *html, skr_rect rect, const skr_point *points, size_t count,
                              double width, skr_color color) {
  skr_svg *svg = html->svg;
  for (size_t i = 0; i < count; i++) {
    const skr_point at = skr_map_point(skr_box_units(rect), points[i]);
    (i ? skr_path_builder_line_to : skr_path_builder_move_to)(svg->builder, at.x, at.y);
  }
  const skr_stroke stroke = {.width = skr_clamp(width, 0, SKR_MAX_BOX_COORDINATE),
                             .miter_limit = 2};
  skr_path *path;
  html->painted = skr_rect_union(html->painted, rect);
  SKR_TRY(skr_path_builder_finish(svg->builder, &path));
  const skr_status status =
      skr_canvas_stroke(svg->canvas, path, &stroke, &(skr_paint){.color = color});
  skr_path_release(path);
  return status;
}

// ---- Bullets. Their size and place follow from the font's ascent.

static const skr_run_style *font_of(const skr_box *marker) {
  return marker->first_child->lines->inlines.items->run_style;
}

static double bullet_size(const skr_box *marker) {
  const skr_run_style *font = font_of(marker);
  if (marker->bullet >= SKR_LIST_DISCLOSURE_CLOSED)
    return font->params.size * 0.66;
  return floor((floor(skr_snap(font->metrics.ascent) * 2 / 3) + 1) / 2);
}

double skr_bullet_advance(const skr_box *marker) {
  const double em = font_of(marker)->params.size;
  return bullet_size(marker) + (marker->bullet >= SKR_LIST_DISCLOSURE_CLOSED ? 0.4 * em : em + 1);
}

skr_status skr_paint_bullet(skr_html *html, const skr_box *marker, skr_point origin) {
  enum { PADDING = 7 }; // in pixels, between the bullet's column and the text
  static const skr_point triangles[][3] = {{{0, 0}, {0.86, 0.5}, {0, 1}},
                                           {{0, 0.07}, {0.5, 0.93}, {1, 0.07}}};
  const double ascent = skr_snap(font_of(marker)->metrics.ascent), column = floor(ascent * 2 / 3);
  const double size = bullet_size(marker), width = marker->mode ? marker->height : marker->width;
  const double from_start = marker == marker->parent->marker ? width - column - PADDING : 0;
  const double x = skr_snap(
      origin.x + (marker->style->text->right_to_left ? width - from_start - size : from_start));
  const double baseline = origin.y + marker->first_child->lines->layouts->y;
  if (marker->bullet >= SKR_LIST_DISCLOSURE_CLOSED) {
    skr_add_polygon(html->svg->builder,
                    skr_box_units((skr_rect){x, baseline - size, x + size, baseline}),
                    triangles[marker->bullet == SKR_LIST_DISCLOSURE_OPEN], 3);
    return skr_fill_outline(html, SKR_FILL_NONZERO, marker->style->color, 1);
  }
  const double y = skr_snap(baseline - ascent) + floor((ascent - column) * 3 / 2);
  const double ring = marker->bullet == SKR_LIST_CIRCLE;
  return fill_rounded(html, skr_rect_grow((skr_rect){x, y, x + size, y + size}, ring / 2, ring / 2),
                      marker->bullet == SKR_LIST_SQUARE ? 0 : (size + ring) / 2, ring,
                      marker->style->color);
}

// ---- Form controls

enum { CORNER_RADIUS = 2 };

// A check box or a radio button is a square in the middle of its box.
static skr_status paint_toggle(skr_html *html, const skr_box *box, skr_rect rect, bool disabled) {
  static const skr_point tick[] = {{0.2, 0.5}, {0.4, 0.7}, {0.8, 0.2}};
  const double size = skr_min(rect.x1 - rect.x0, rect.y1 - rect.y0);
  const bool radio = box->widget == SKR_WIDGET_RADIO,
             checked = skr_node_get(box->node, SKR_ATTR_CHECKED);
  const double radius = radio ? size / 2 : CORNER_RADIUS;
  const skr_color accent =
      disabled ? grey(118, 0.3F)
               : skr_color_or(box->style->text->accent_color, (skr_color){0, 0.459F, 1, 1});
  rect = skr_rect_grow(rect, (size - (rect.x1 - rect.x0)) / 2, (size - (rect.y1 - rect.y0)) / 2);
  SKR_TRY(fill_rounded(html, skr_rect_grow(rect, -0.2, -0.2), radius, 0,
                       disabled ? grey(239, 0.3F) : grey(255, 1)));
  if (radio || !checked)
    SKR_TRY(fill_rounded(html, rect, radius, 1, checked || disabled ? accent : grey(118, 1)));
  if (!checked)
    return SKR_OK;
  if (radio)
    return fill_rounded(html, skr_rect_grow(rect, -size / 5, -size / 5), size * 0.3, 0, accent);
  SKR_TRY(fill_rounded(html, rect, radius, 0, accent));
  const bool on_light =
      !disabled && 0.2126F * accent.r + 0.7152F * accent.g + 0.0722F * accent.b > 0.6F;
  return stroke_line(html, rect, tick, SKR_COUNT_OF(tick), size * 0.16,
                     on_light ? grey(59, 1) : grey(255, disabled ? 0.6F : 1));
}

skr_status skr_paint_control(skr_html *html, const skr_box *box) {
  const skr_rect rect = skr_snap_rect(skr_border_rect(box));
  const bool disabled = skr_node_get(box->node, SKR_ATTR_DISABLED);
  if (box->widget == SKR_WIDGET_CHECK_BOX || box->widget == SKR_WIDGET_RADIO)
    return paint_toggle(html, box, rect, disabled);
  const bool is_white = box->widget == SKR_WIDGET_MENU && !disabled;
  SKR_TRY(fill_rounded(html, skr_rect_grow(rect, -0.5, -0.5), CORNER_RADIUS, 0,
                       is_white ? grey(255, 1) : box->style->box->background));
  return fill_rounded(html, rect, CORNER_RADIUS, 1, grey(118, disabled ? 0.3F : 1));
}

// A menu has an arrow, and a text area a grip in its corner.
static skr_status paint_control_mark(skr_html *html, const skr_box *box) {
  static const skr_point arrow[] = {{0, 0}, {0.5, 1}, {1, 0}}, slash[] = {{0, 1}, {1, 0}};
  const skr_rect inside = skr_inset_rect(skr_snap_rect(skr_border_rect(box)), box->border);
  const double x = inside.x1, middle = (inside.y0 + inside.y1) / 2, y = inside.y1;
  if (box->widget == SKR_WIDGET_MENU)
    return stroke_line(html, (skr_rect){x - 12, middle - 2, x - 4, middle + 2}, arrow, 3, 2,
                       box->style->color);
  SKR_TRY(
      stroke_line(html, (skr_rect){x - 8.5, y - 8.5, x - 1.5, y - 1.5}, slash, 2, 1, grey(102, 1)));
  return stroke_line(html, (skr_rect){x - 4.5, y - 4.5, x - 1.5, y - 1.5}, slash, 2, 1,
                     grey(102, 1));
}

// ---- Formulas

static skr_status paint_large_glyph(skr_html *html, const skr_box *box, skr_point origin) {
  skr_svg *svg = html->svg;
  const skr_large_glyph *glyph = &box->math->glyph;
  skr_paint paint = {.color = box->style->color};
  html->glyphs.count = 0;
  for (size_t i = 0; i < glyph->count; i++) {
    skr_placed_glyph part = glyph->parts[i];
    part.placement = skr_concat(skr_translation(origin.x, origin.y), part.placement);
    if (skr_affine_usable(part.placement))
      SKR_TRY(skr_array_push(svg->env, &html->glyphs, part));
  }
  SKR_TRY(skr_add_glyph_ink(svg->text->typesetter->libraries, &html->glyphs, &html->painted));
  skr_svg_set_text_edges(svg, box->style, &paint);
  return skr_fill_glyphs(&svg->text->painter, &html->glyphs, &paint, /*in_color=*/false);
}

// A radical sign moves with its bar, which is snapped to pixels.
static skr_status paint_math_rules(skr_html *html, const skr_box *box) {
  const skr_math *math = box->math;
  const skr_affine to_page =
      skr_translation(box->corner.x + math->offset.x, box->corner.y + math->offset.y);
  const skr_rect exact = skr_map_rect(to_page, math->rule);
  skr_rect rule = skr_snap_rect(exact);
  const double thickness = skr_max(rule.y1 - rule.y0, 1);
  skr_point origin = skr_map_point(to_page, math->glyph_origin);
  origin.y = skr_rect_empty(exact) ? skr_snap(origin.y) : origin.y + rule.y0 - exact.y0;
  rule.y1 = rule.y0 + thickness;
  if (math->glyph.count)
    SKR_TRY(paint_large_glyph(html, box, origin));
  if (skr_rect_empty(exact))
    return SKR_OK;
  SKR_TRY(fill_rounded(html, rule, 0, 0, box->style->color));
  if (skr_rect_empty(math->radical))
    return SKR_OK;
  skr_rect sign = skr_snap_rect(skr_map_rect(to_page, math->radical));
  sign.y0 = rule.y0 + thickness / 2;
  const double hook = 1 - skr_min(box->style->text->font_size * 0.6 / (sign.y1 - sign.y0), 0.45);
  const skr_point points[] = {
      {0.05, hook + (1 - hook) / 5}, {0.25, hook}, {0.5, 1}, {1, 0}, {1.01, 0}};
  return stroke_line(html, sign, points, SKR_COUNT_OF(points), thickness, box->style->color);
}

skr_status skr_paint_marks(skr_html *html, const skr_box *box) {
  if (box->math)
    return paint_math_rules(html, box);
  const bool has_mark = box->widget == SKR_WIDGET_TEXT_AREA ||
                        (box->widget == SKR_WIDGET_MENU && !box->style->box->no_appearance);
  return has_mark ? paint_control_mark(html, box) : SKR_OK;
}
