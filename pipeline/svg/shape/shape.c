// Draws a shape: its fill, stroke and markers in the order of paint-order.
#include "svg/shape/shape.h"

#include "svg/paint/paint.h"

#include <string.h>

static skr_rect object_box(skr_outline *outline) {
  if (!outline->boxed && !skr_path_bounds(outline->path, NULL, NULL, &outline->box))
    outline->box = SKR_NO_RECT;
  outline->boxed = true;
  return outline->box;
}

// Widens `box` from the object's to the stroke's.
static skr_status painted_box(skr_svg *svg, const skr_item *item, skr_outline *outline,
                              skr_rect *box) {
  skr_stroke stroke;
  SKR_TRY(skr_svg_resolve_stroke(svg, item, NULL, &stroke));
  if (stroke.width == 0 || box->x0 > box->x1)
    return SKR_OK;
  if (stroke.non_scaling)
    stroke.width /= skr_svg_mean_scale(svg);
  stroke.non_scaling = false;
  skr_stroke_box *known = outline->stroked;
  if (known && known->line == item->style->line && known->width == stroke.width) {
    *box = known->box;
    return SKR_OK;
  }
  SKR_TRY(skr_svg_count_measuring(svg, item, outline->path));
  skr_path_bounds(outline->path, NULL, &stroke, box);
  if (!item->scope.referenced)
    return SKR_OK;
  if (!known && !(known = outline->stroked = skr_arena_alloc(svg->env, &svg->arena, sizeof *known)))
    return skr_memory_failure(svg->env);
  *known = (skr_stroke_box){item->style->line, stroke.width, *box};
  return SKR_OK;
}

static bool has_markers(const skr_line_style *line) {
  return line->marker_start || line->marker_mid || line->marker_end;
}

static bool is_plain(const skr_ink *ink) {
  return !ink->server && ink->kind <= SKR_INK_COLOR;
}

// Whether the shape is round, and nothing about it depends on where it lies in its user space.
static bool is_disc(const skr_item *item) {
  const skr_style *style = item->style;
  return (item->node->tag == SKR_TAG_CIRCLE || item->node->tag == SKR_TAG_ELLIPSE) &&
         !item->scope.wanted_boxes && !item->scope.referenced && is_plain(&style->fill) &&
         is_plain(&style->stroke) && !has_markers(style->line);
}

static skr_status draw_disc(skr_svg *svg, const skr_item *item) {
  const skr_path *path = NULL;
  skr_point centre;
  SKR_TRY(skr_svg_disc(svg, item, &path, &centre));
  if (!path)
    return SKR_OK;
  SKR_TRY(skr_canvas_save(svg->canvas));
  skr_canvas_translate(svg->canvas, centre.x, centre.y);
  SKR_TRY(skr_svg_paint_path(svg, item, path, SKR_NO_RECT));
  return skr_canvas_restore(svg->canvas);
}

skr_status skr_svg_shape(skr_svg *svg, const skr_item *item, skr_extent *extent) {
  if (is_disc(item))
    return draw_disc(svg, item);
  // One rule can give long path data to any number of elements.
  if (item->style->geometry->d && item->node->tag == SKR_TAG_PATH)
    SKR_TRY(skr_svg_charge(svg, strlen(item->style->geometry->d) / SKR_BUILT_BYTES));
  skr_outline *outline = NULL;
  SKR_TRY(skr_svg_find_outline(svg, item, &outline));
  const skr_path *path = outline->path;
  if (!path)
    return SKR_OK;
  const skr_style *style = item->style;
  const bool boxed = item->scope.wanted_boxes || style->fill.server || style->stroke.server;
  const skr_rect box = boxed ? object_box(outline) : SKR_NO_RECT;
  if (item->scope.wanted_boxes) {
    skr_extent own = {box, style->hidden ? SKR_NO_RECT : box};
    if (item->scope.wanted_boxes & SKR_WANT_PAINTED)
      SKR_TRY(painted_box(svg, item, outline, &own.painted));
    skr_extent_add(extent, own);
  }
  const skr_line_style *line = style->line;
  for (int i = 0; i < 3; i++) {
    if (line->paint_order[i] != SKR_STEP_MARKERS)
      SKR_TRY(skr_svg_paint_step(svg, item, line->paint_order[i], path, box));
    else if (has_markers(line))
      SKR_TRY(skr_svg_markers(svg, item, path, box, extent));
  }
  return SKR_OK;
}
