// Records the areas that the pointer can hit, as the pointer-events property defines them.
#include "svg/hit.h"

#include "svg/paint/paint.h"
#include "svg/walk.h"

// Whether the fill's area counts, and the stroke's.
typedef struct hit_parts {
  bool fill, stroke;
} hit_parts;

static hit_parts find_parts(skr_pointer_events events, bool hidden, hit_parts painted) {
  if (events <= SKR_POINTER_VISIBLE && hidden)
    return (hit_parts){false, false};
  switch (events) {
  case SKR_POINTER_VISIBLE_PAINTED:
  case SKR_POINTER_PAINTED:
    return painted;
  case SKR_POINTER_VISIBLE_FILL:
  case SKR_POINTER_FILL:
    return (hit_parts){.fill = true};
  case SKR_POINTER_VISIBLE_STROKE:
  case SKR_POINTER_STROKE:
    return (hit_parts){.stroke = true};
  case SKR_POINTER_NONE:
    return (hit_parts){false, false};
  default:
    return (hit_parts){true, true};
  }
}

// The stroke is resolved as if it were visible and had a colour.
static skr_status record_stroke(skr_svg *svg, const skr_item *item, const skr_path *path) {
  skr_style style = *item->style;
  style.hidden = false;
  style.stroke = (skr_css_paint){.kind = SKR_CSS_PAINT_COLOR};
  skr_item stroked = *item;
  stroked.style = &style;
  skr_stroke stroke;
  SKR_TRY(skr_svg_resolve_stroke(svg, &stroked, path, &stroke));
  return skr_canvas_stroke(svg->canvas, path, &stroke, NULL);
}

skr_status skr_svg_record_hit_area(skr_svg *svg, const skr_item *item, skr_extent *extent) {
  const skr_style *style = item->style;
  const skr_tag tag = item->node->tag;
  const bool has_no_paint = tag == SKR_TAG_IMAGE || tag == SKR_TAG_FOREIGN_OBJECT;
  const hit_parts parts = find_parts(
      style->pointer_events, style->hidden,
      (hit_parts){has_no_paint || skr_has_paint(&style->fill), skr_has_paint(&style->stroke)});
  const bool is_box =
      has_no_paint || tag == SKR_TAG_TEXT || style->pointer_events == SKR_POINTER_BOUNDING_BOX;
  if (is_box || item->scope.wanted_boxes)
    SKR_TRY(skr_svg_measure(svg, item, item->scope.wanted_boxes | SKR_WANT_GEOMETRY, extent));
  if (!parts.fill && !parts.stroke)
    return SKR_OK;
  if (is_box)
    return skr_canvas_fill_rect(svg->canvas, extent->geometry, NULL);
  const skr_path *path = NULL;
  SKR_TRY(skr_svg_outline(svg, item, &path));
  if (path && parts.fill && tag != SKR_TAG_LINE)
    SKR_TRY(skr_canvas_fill(svg->canvas, path, style->fill_rule, NULL));
  return path && parts.stroke ? record_stroke(svg, item, path) : SKR_OK;
}

skr_status skr_svg_record_hit_picture(skr_svg *svg, skr_context *context, skr_picture **picture) {
  skr_canvas *canvas = NULL;
  SKR_TRY(skr_canvas_create(context, &canvas));
  skr_status status = skr_svg_begin_recording(svg, context, canvas);
  if (status == SKR_OK)
    status = skr_style_document(svg);
  const skr_item above_root = skr_root_parent(svg, SKR_TO_HIT, 0);
  if (status == SKR_OK)
    status = skr_svg_record_element(svg, &above_root, svg->tree->root, &SKR_NO_EXTENT);
  skr_svg_end_recording(svg);
  if (status == SKR_OK)
    status = skr_canvas_finish(canvas, picture);
  skr_canvas_destroy(canvas);
  return status;
}
