// Records a shape: its fill, stroke and markers in the order of paint-order. Bounding boxes take a
// pass over the path, so they are computed only if a paint server or an ancestor needs them.
#include "svg/shape/shape.h"

#include "svg/paint/paint.h"

#include <string.h>

static skr_rect object_box(skr_outline *outline) {
  if (!outline->has_box && !skr_path_bounds(outline->path, NULL, NULL, &outline->box))
    outline->box = SKR_NO_RECT;
  outline->has_box = true;
  return outline->box;
}

// Widens `box` from the object bounding box to the stroke's. The result is cached for a shape that
// is reached through a reference, since only such a shape is likely to be measured again.
static skr_status add_stroke_to_box(skr_svg *svg, const skr_item *item, skr_outline *outline,
                                    skr_rect *box) {
  skr_stroke stroke;
  SKR_TRY(skr_svg_resolve_stroke(svg, item, NULL, &stroke));
  if (stroke.width == 0 || !skr_box_exists(*box))
    return SKR_OK;
  if (stroke.non_scaling)
    stroke.width /= skr_svg_mean_scale(svg);
  stroke.non_scaling = false;
  skr_stroke_box *cached = outline->stroke_box;
  if (cached && cached->line == item->style->line && cached->width == stroke.width) {
    *box = cached->box;
    return SKR_OK;
  }
  SKR_TRY(skr_svg_charge_measuring(svg, item, outline->path));
  skr_path_bounds(outline->path, NULL, &stroke, box);
  if (!item->scope.referenced)
    return SKR_OK;
  if (!cached &&
      !(cached = outline->stroke_box = skr_arena_alloc(svg->env, &svg->arena, sizeof *cached)))
    return skr_memory_failure(svg->env);
  *cached = (skr_stroke_box){.line = item->style->line, .width = stroke.width, .box = *box};
  return SKR_OK;
}

static bool has_markers(const skr_line_style *line) {
  return line->marker_start || line->marker_mid || line->marker_end;
}

static bool is_color_or_none(const skr_css_paint *ink) {
  return !ink->server && ink->kind <= SKR_CSS_PAINT_COLOR;
}

// Whether the shape is a circle or an ellipse that can be drawn as a shared path under a
// translation. That moves its user space, so it must have no paint server or marker, and no box may
// be needed. A referenced shape shares its outline already.
static bool can_share_ellipse(const skr_item *item) {
  const skr_style *style = item->style;
  return (item->node->tag == SKR_TAG_CIRCLE || item->node->tag == SKR_TAG_ELLIPSE) &&
         !item->scope.wanted_boxes && !item->scope.referenced && is_color_or_none(&style->fill) &&
         is_color_or_none(&style->stroke) && !has_markers(style->line);
}

static skr_status draw_shared_ellipse(skr_svg *svg, const skr_item *item) {
  const skr_path *path = NULL;
  skr_point centre;
  SKR_TRY(skr_svg_shared_ellipse(svg, item, &path, &centre));
  if (!path)
    return SKR_OK;
  SKR_TRY(skr_canvas_save(svg->canvas));
  skr_canvas_translate(svg->canvas, centre.x, centre.y);
  SKR_TRY(skr_svg_paint_path(svg, item, path, SKR_NO_RECT));
  return skr_canvas_restore(svg->canvas);
}

skr_status skr_svg_record_shape(skr_svg *svg, const skr_item *item, skr_extent *extent) {
  if (can_share_ellipse(item))
    return draw_shared_ellipse(svg, item);
  // One CSS rule can give long path data to any number of elements, so that is charged.
  if (item->style->geometry->d && item->node->tag == SKR_TAG_PATH)
    SKR_TRY(skr_svg_charge(svg, strlen(item->style->geometry->d) / SKR_BUILT_BYTES));
  skr_outline *outline = NULL;
  SKR_TRY(skr_svg_find_outline(svg, item, &outline));
  const skr_path *path = outline->path;
  if (!path)
    return SKR_OK;
  const skr_style *style = item->style;
  const bool needs_box = item->scope.wanted_boxes || style->fill.server || style->stroke.server;
  const skr_rect box = needs_box ? object_box(outline) : SKR_NO_RECT;
  if (item->scope.wanted_boxes) {
    skr_extent own = {.geometry = box, .painted = style->hidden ? SKR_NO_RECT : box};
    if (item->scope.wanted_boxes & SKR_WANT_PAINTED)
      SKR_TRY(add_stroke_to_box(svg, item, outline, &own.painted));
    skr_extent_add(extent, own);
  }
  const skr_line_style *line = style->line;
  for (size_t i = 0; i < SKR_COUNT_OF(line->paint_order); i++) {
    if (line->paint_order[i] != SKR_STEP_MARKERS)
      SKR_TRY(skr_svg_paint_step(svg, item, line->paint_order[i], path, box));
    else if (has_markers(line))
      SKR_TRY(skr_svg_draw_markers(svg, item, path, box, extent));
  }
  return SKR_OK;
}
