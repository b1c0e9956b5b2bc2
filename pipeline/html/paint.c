// Records the tree of boxes, in the order of appendix E of CSS 2.
//
// A box that is painted as a whole has first its own shadow, background and border. The blocks in
// it then go through phases together, so that no background covers a float or a neighbour's text.
// Floats, inline boxes, and the items of any other layout are wholes again.
#include "html/paint.h"

#include "html/layout.h"
#include "html/math.h"

typedef enum phase { BACKGROUNDS, FLOATS, FOREGROUNDS, OUTLINES } phase;

// ---- The parts of one box

// Collects all glyphs under a box, for background-clip: text.
static skr_status gather_glyphs(skr_html *html, const skr_box *box) {
  const size_t first = html->glyphs.count;
  SKR_TRY(skr_svg_charge(html->svg, 1));
  if (box->lines)
    SKR_TRY(skr_gather_glyphs(html, box->lines, box->mode ? (skr_point){0, 0} : box->corner));
  for (size_t i = first; box->mode && i < html->glyphs.count; i++)
    html->glyphs.items[i].placement =
        skr_concat(skr_lines_transform(box), html->glyphs.items[i].placement);
  for (const skr_box *child = box->first_child; child; child = child->next)
    SKR_TRY(gather_glyphs(html, child));
  return SKR_OK;
}

// The backgrounds of a row and of its group show only behind its cells.
static skr_status paint_row_background(skr_html *html, const skr_box *row, skr_rect rect) {
  if (!skr_has_background(row->style) && !(row->row_group && skr_has_background(row->row_group)))
    return SKR_OK;
  for (const skr_box *cell = row->first_child; cell; cell = cell->next) {
    skr_add_box_outline(html->svg->builder, cell->own, skr_snap_rect(skr_border_rect(cell)), NULL);
    rect = skr_rect_union(rect, skr_border_rect(cell)); // it may span further rows
  }
  SKR_TRY(skr_canvas_save(html->svg->canvas));
  SKR_TRY(skr_clip_to_outline(html, SKR_FILL_NONZERO));
  if (row->row_group)
    SKR_TRY(
        skr_paint_background(html, row->row_group, rect, row->border, row->edge, /*opacity=*/1));
  SKR_TRY(skr_paint_background(html, row->style, rect, row->border, row->edge, /*opacity=*/1));
  return skr_canvas_restore(html->svg->canvas);
}

static skr_status paint_background(skr_html *html, const skr_box *box, skr_rect rect) {
  if (box->kind == SKR_ROW_BOX)
    return paint_row_background(html, box, rect);
  if (!skr_has_background_in_text(box->style))
    return skr_paint_background(html, box->style, rect, box->border, box->edge, /*opacity=*/1);
  html->glyphs.count = 0;
  SKR_TRY(gather_glyphs(html, box));
  return skr_paint_background_in_glyphs(html, box->style, rect);
}

static bool shows(const skr_box *box) {
  return box->node && !box->style->hidden;
}

// The cells of a collapsed table overlap its border, which wins where it is wider than theirs.
static bool has_border_on_top(const skr_box *box) {
  return box->kind == SKR_TABLE_BOX && box->style->text->collapse_borders &&
         !box->style->clips_overflow && box->border[SKR_TOP] > 1;
}

// All of a box that lies behind its content.
static skr_status paint_decorations(skr_html *html, const skr_box *box) {
  const skr_rect rect = skr_border_rect(box);
  if (!shows(box))
    return SKR_OK;
  SKR_TRY(skr_paint_shadows(html, box->style, rect, box->border, /*inset=*/false, /*opacity=*/1));
  if (box->widget > SKR_WIDGET_BULLET && skr_has_native_look(box->node, box->style))
    return skr_paint_control(html, box);
  SKR_TRY(paint_background(html, box, rect));
  SKR_TRY(skr_paint_shadows(html, box->style, rect, box->border, /*inset=*/true, /*opacity=*/1));
  return has_border_on_top(box)
             ? SKR_OK
             : skr_paint_border(html, box->style, rect, box->border, /*opacity=*/1);
}

static skr_status paint_outline(skr_html *html, const skr_box *box) {
  return shows(box) ? skr_paint_outline(html, box->style, skr_border_rect(box), /*opacity=*/1)
                    : SKR_OK;
}

// The root's viewport is a shape of SVG, and so is not snapped to pixels. An inline svg clips
// itself, but knows of no rounded corners.
skr_status skr_clip_overflow(skr_html *html, const skr_box *box) {
  const skr_box_style *style = box->style->box;
  const skr_rect rect = skr_border_rect(box);
  if (!box->parent && !skr_is_rounded(style))
    return skr_canvas_clip_rect(html->svg->canvas, skr_inset_rect(rect, box->border));
  if (box->node->tag == SKR_TAG_SVG && !skr_is_rounded(style))
    return SKR_OK;
  return skr_clip_to_box(html, style, rect,
                         box->kind == SKR_REPLACED_BOX ? box->edge : box->border);
}

// ---- Phases

static skr_status paint_content(skr_html *html, const skr_box *box);

static bool takes_part_in_phases(const skr_box *child) {
  const skr_box_kind around = child->parent->kind;
  return (around == SKR_BLOCK_BOX || around == SKR_TURNED_BOX || child->lines) &&
         !skr_box_floats(child);
}

// Whether a block has all of its content painted in the phase of foregrounds. With a clip that is
// not quite the order of CSS, but takes one clip and not four.
static bool keeps_content_together(const skr_box *box) {
  return skr_box_clips(box) || box->kind > SKR_LINES_BOX;
}

// What a box has in the foreground besides its children.
static skr_status paint_foreground(skr_html *html, const skr_box *box) {
  if (box->lines) // a stretched operator shows other glyphs
    return box->parent->math && box->parent->math->glyph.count ? SKR_OK
                                                               : skr_paint_lines(html, box);
  if (box->kind == SKR_REPLACED_BOX)
    return skr_paint_replaced(html, box,
                              skr_snap_rect(skr_inset_rect(skr_border_rect(box), box->edge)));
  return shows(box) ? skr_paint_marks(html, box) : SKR_OK;
}

static skr_status paint_phase(skr_html *html, const skr_box *box, phase now) {
  if (now == FOREGROUNDS)
    SKR_TRY(paint_foreground(html, box));
  if (now == FOREGROUNDS && box->marker)
    SKR_TRY(skr_paint_box(html, box->marker));
  for (const skr_box *child = box->first_child; child; child = child->next) {
    if (skr_is_stacked(child))
      continue;
    if (!takes_part_in_phases(child)) {
      if (now == (skr_box_floats(child) ? FLOATS : FOREGROUNDS))
        SKR_TRY(skr_paint_box(html, child));
      continue;
    }
    if (now == BACKGROUNDS)
      SKR_TRY(paint_decorations(html, child));
    if (!keeps_content_together(child))
      SKR_TRY(paint_phase(html, child, now));
    else if (now == FOREGROUNDS)
      SKR_TRY(paint_content(html, child));
    if (now == OUTLINES)
      SKR_TRY(paint_outline(html, child));
  }
  return SKR_OK;
}

static skr_status paint_content(skr_html *html, const skr_box *box) {
  skr_canvas *canvas = html->svg->canvas;
  if (skr_box_clips(box)) {
    SKR_TRY(skr_canvas_save(canvas));
    SKR_TRY(skr_clip_overflow(html, box));
  }
  for (phase now = BACKGROUNDS; now <= OUTLINES; now++)
    SKR_TRY(paint_phase(html, box, now));
  if (shows(box) && has_border_on_top(box))
    SKR_TRY(skr_paint_border(html, box->style, skr_border_rect(box), box->border, /*opacity=*/1));
  return skr_box_clips(box) ? skr_canvas_restore(canvas) : SKR_OK;
}

// ---- Whole boxes

static skr_status paint_whole(skr_html *html, const skr_box *box) {
  const size_t first = html->stacked.count;
  if (skr_is_stacking_context(box))
    SKR_TRY(skr_collect_stacked(html, box));
  const size_t end = html->stacked.count;
  size_t next = first;
  SKR_TRY(paint_decorations(html, box));
  SKR_TRY(skr_paint_stacked(html, box, &next, end, /*behind=*/true));
  SKR_TRY(paint_content(html, box));
  SKR_TRY(paint_outline(html, box));
  SKR_TRY(skr_paint_stacked(html, box, &next, end, /*behind=*/false));
  html->stacked.count = first;
  return SKR_OK;
}

// The default transform-origin of a box is its centre, unlike that of an SVG shape.
static skr_affine transform_of(const skr_html *html, const skr_box *box) {
  const double fraction = box->style->geometry->transform_origin.count ? 0 : 0.5;
  const double x = box->corner.x + box->width * fraction,
               y = box->corner.y + box->height * fraction;
  skr_affine own;
  if (!skr_element_transform(&html->svg->dom, box->node, box->style, SKR_ATTR_TRANSFORM,
                             (skr_rect){0, 0, box->width, box->height}, &own))
    return SKR_IDENTITY;
  return skr_concat(skr_translation(x, y), skr_concat(own, skr_translation(-x, -y)));
}

// The property clip. Its edges are measured from the top left corner, and an auto one is the box's.
static skr_status apply_clip_property(skr_html *html, const skr_box *box) {
  const skr_length *given = box->style->box->clip.items;
  double edges[] = {0, box->width, box->height, 0};
  if (!skr_box_is_absolute(box) || !box->style->box->clip.count)
    return SKR_OK;
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++)
    edges[side] = given[side].kind == SKR_LENGTH_AUTO ? edges[side] : given[side].pixels;
  const skr_point at = box->corner;
  const skr_rect rect = {at.x + edges[SKR_LEFT], at.y + edges[SKR_TOP], at.x + edges[SKR_RIGHT],
                         at.y + edges[SKR_BOTTOM]};
  return skr_clip_to_box(html, &skr_anonymous_box_style, rect, NULL);
}

// The user space of the box's effects has its origin at the box's corner.
static skr_status paint_with_effects(skr_html *html, const skr_box *box, skr_extent *extent) {
  skr_svg *svg = html->svg;
  const skr_point at = {skr_snap(box->corner.x), skr_snap(box->corner.y)};
  skr_item item = {.node = box->node, .style = box->style, .scope = html->item->scope};
  skr_captured_backdrop backdrop;
  bool grouped;
  SKR_TRY(apply_clip_property(html, box));
  SKR_TRY(skr_capture_backdrop(html, box, &backdrop));
  const skr_affine outside = skr_canvas_get_transform(svg->canvas);
  skr_canvas_translate(svg->canvas, at.x, at.y);
  SKR_TRY(skr_svg_begin_effects(svg, &item, &grouped));
  skr_canvas_set_transform(svg->canvas, &outside);
  SKR_TRY(skr_paint_backdrop(html, box, backdrop));
  svg->usage.depth++; // its effects may refer to further elements
  SKR_TRY(skr_svg_ascend(svg, paint_whole(html, box)));
  *extent =
      skr_map_extent(skr_translation(-at.x, -at.y),
                     (skr_extent){.geometry = skr_border_rect(box), .painted = html->painted});
  if (grouped)
    SKR_TRY(skr_svg_end_effects(svg, &item, extent));
  *extent = skr_map_extent(skr_translation(at.x, at.y), *extent);
  return SKR_OK;
}

// svg/ applies the effects of the foreignObject, and those of an svg element.
skr_status skr_paint_box(skr_html *html, const skr_box *box) {
  if (!skr_is_stacking_context(box) || !box->parent || box->node->tag == SKR_TAG_SVG)
    return paint_whole(html, box);
  const skr_affine transform = transform_of(html, box);
  const skr_rect before = html->painted;
  skr_extent extent;
  html->painted = SKR_NO_RECT;
  SKR_TRY(skr_canvas_save(html->svg->canvas));
  skr_canvas_transform(html->svg->canvas, &transform);
  SKR_TRY(paint_with_effects(html, box, &extent));
  html->painted = skr_rect_union(before, skr_map_rect(transform, extent.painted));
  return skr_canvas_restore(html->svg->canvas);
}
