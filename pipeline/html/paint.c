// Records the tree of boxes: for each box its background, its border and then its content, within
// its transform and effects. Positioned children are painted after the others.
#include "html/box.h"

// Collects all glyphs under a box, for background-clip: text.
static skr_status gather_glyphs(skr_html *html, const skr_box *box, skr_point corner) {
  SKR_TRY(skr_svg_charge(html->svg, 1));
  if (box->lines)
    SKR_TRY(skr_gather_glyphs(html, box->lines, corner));
  for (const skr_box *child = box->first_child; child; child = child->next)
    SKR_TRY(gather_glyphs(html, child, (skr_point){corner.x + child->x, corner.y + child->y}));
  return SKR_OK;
}

// The backgrounds of a row and of its group show only behind its cells.
static skr_status paint_row_background(skr_html *html, const skr_box *row, skr_rect rect) {
  const skr_point corner = {rect.x0, rect.y0};
  if (!skr_has_background(row->style) && !(row->row_group && skr_has_background(row->row_group)))
    return SKR_OK;
  for (const skr_box *cell = row->first_child; cell; cell = cell->next) {
    const double x = corner.x + cell->x, y = corner.y + cell->y;
    const skr_rect cell_rect = {x, y, x + cell->width, y + cell->height};
    skr_add_box_outline(html->svg->builder, skr_own_style(cell), skr_snap_rect(cell_rect), NULL);
    rect = skr_rect_union(rect, cell_rect); // it may span further rows
  }
  SKR_TRY(skr_canvas_save(html->svg->canvas));
  SKR_TRY(skr_clip_to_outline(html));
  if (row->row_group)
    SKR_TRY(skr_paint_background(html, row->row_group, rect, row->border, /*opacity=*/1));
  SKR_TRY(skr_paint_background(html, row->style, rect, row->border, /*opacity=*/1));
  return skr_canvas_restore(html->svg->canvas);
}

static skr_status paint_background(skr_html *html, const skr_box *box, skr_rect rect) {
  if (box->kind == SKR_ROW_BOX)
    return paint_row_background(html, box, rect);
  if (!box->style->box->background_in_text)
    return skr_paint_background(html, box->style, rect, box->border, /*opacity=*/1);
  html->glyphs.count = 0;
  SKR_TRY(gather_glyphs(html, box, (skr_point){rect.x0, rect.y0}));
  return skr_paint_background_in_glyphs(html, box->style, rect);
}

static skr_status paint_children(skr_html *html, const skr_box *box, skr_point corner,
                                 bool positioned) {
  for (const skr_box *child = box->first_child; child; child = child->next)
    if ((skr_own_style(child)->position != SKR_POSITION_STATIC) == positioned)
      SKR_TRY(skr_paint_box(html, child, corner));
  return SKR_OK;
}

static skr_status paint_inside(skr_html *html, const skr_box *box, skr_rect rect) {
  const skr_point corner = {rect.x0, rect.y0};
  const bool shows = box->node && !box->style->hidden;
  // The cells of a collapsed table overlap its border, which wins where it is wider than theirs.
  const bool border_last = box->kind == SKR_TABLE_BOX && box->style->text->collapse_borders &&
                           !box->style->clips_overflow && box->border[SKR_TOP] > 1;
  if (shows)
    SKR_TRY(paint_background(html, box, rect));
  if (shows && !border_last)
    SKR_TRY(skr_paint_border(html, box->style, rect, box->border, /*opacity=*/1));
  if (box->node && box->node->tag != SKR_TAG_SVG && box->style->clips_overflow)
    SKR_TRY(skr_clip_to_box(html, box->style->box, rect,
                            box->kind == SKR_REPLACED_BOX ? box->edge : box->border));
  if (box->kind == SKR_REPLACED_BOX)
    return skr_paint_replaced(html, box, skr_snap_rect(skr_inset_rect(rect, box->edge)));
  if (box->lines)
    SKR_TRY(skr_paint_lines(html, box, corner));
  if (box->marker)
    SKR_TRY(skr_paint_marker(html, box, rect));
  SKR_TRY(paint_children(html, box, corner, /*positioned=*/false));
  if (shows && border_last)
    SKR_TRY(skr_paint_border(html, box->style, rect, box->border, /*opacity=*/1));
  return paint_children(html, box, corner, /*positioned=*/true);
}

// The default transform-origin of a box is its centre, unlike that of an SVG shape.
static skr_affine transform_of(const skr_html *html, const skr_box *box, skr_rect rect) {
  const double fraction = box->style->geometry->transform_origin.count ? 0 : 0.5;
  const double x = rect.x0 + box->width * fraction, y = rect.y0 + box->height * fraction;
  skr_affine own;
  if (!skr_element_transform(&html->svg->dom, box->node, box->style, SKR_ATTR_TRANSFORM,
                             (skr_rect){0, 0, box->width, box->height}, &own))
    return SKR_IDENTITY;
  return skr_concat(skr_translation(x, y), skr_concat(own, skr_translation(-x, -y)));
}

skr_status skr_paint_box(skr_html *html, const skr_box *box, skr_point origin) {
  skr_svg *svg = html->svg;
  const double x = origin.x + box->x, y = origin.y + box->y;
  const skr_rect rect = {x, y, x + box->width, y + box->height};
  if (!box->node || box->node->tag == SKR_TAG_SVG) // svg/ applies an svg element's effects
    return paint_inside(html, box, rect);
  const skr_affine transform = transform_of(html, box, rect);
  const skr_rect before = html->painted;
  skr_item item = {.node = box->node, .style = box->style, .scope = html->item->scope};
  bool grouped;
  html->painted = SKR_NO_RECT;
  SKR_TRY(skr_canvas_save(svg->canvas));
  skr_canvas_transform(svg->canvas, &transform);
  SKR_TRY(skr_svg_begin_effects(svg, &item, &grouped));
  svg->usage.depth++; // its effects may refer to further elements
  SKR_TRY(skr_svg_ascend(svg, paint_inside(html, box, rect)));
  skr_extent extent = {.geometry = rect, .painted = html->painted};
  if (grouped)
    SKR_TRY(skr_svg_end_effects(svg, &item, &extent));
  html->painted = skr_rect_union(before, skr_map_rect(transform, extent.painted));
  return skr_canvas_restore(svg->canvas);
}
