// Pictures within a label: img elements, and svg elements such as icons.
#include "html/box.h"

#include "svg/walk.h"

skr_status skr_load_replaced(skr_label *label, skr_box *box) {
  if (box->node->tag == SKR_TAG_HTML_IMG) {
    skr_point size;
    SKR_TRY(skr_svg_measure_linked_image(label->svg, box->node, &size));
    box->natural = (skr_room){size.x, size.y};
    box->natural_ratio = size.x > 0 ? size.y / size.x : 1;
    return SKR_OK;
  }
  skr_rect view;
  box->natural = (skr_room){SKR_DEFAULT_WIDTH, SKR_DEFAULT_HEIGHT};
  box->fills_width = skr_svg_view_box(label->svg, box->node, &view) && !skr_rect_empty(view);
  box->natural_ratio = box->fills_width ? (view.y1 - view.y0) / (view.x1 - view.x0) : NAN;
  return SKR_OK;
}

static double stated_side(skr_length length, double whole) {
  return length.kind == SKR_LENGTH_AUTO ? NAN : skr_length_resolve(length, whole);
}

// A side that is not stated keeps the picture's proportions.
skr_room skr_replaced_size(const skr_box *box, skr_room room) {
  const double ratio = box->natural_ratio;
  const double edges = skr_both_sides(box->edge, SKR_AXIS_X);
  skr_room size = {stated_side(box->stated[0], room.width),
                   stated_side(box->stated[1], room.height)};
  if (isnan(size.width))
    size.width = size.height / ratio;
  if (isnan(size.width) && box->fills_width && box->stated[SKR_AXIS_X].kind == SKR_LENGTH_AUTO)
    size.width = skr_max(room.width - edges - skr_both_sides(box->margin, SKR_AXIS_X), 0);
  if (isnan(size.width))
    size.width = box->natural.width;
  size.width = skr_bounded_size(box, SKR_AXIS_X, room, size.width + edges) - edges;
  if (isnan(size.height))
    size.height = isnan(ratio) ? box->natural.height : size.width * ratio;
  return size;
}

static skr_status paint_image(skr_label *label, const skr_box *box, skr_rect content) {
  static const char *const aspects[] = {[SKR_OBJECT_FILL] = "none",
                                        [SKR_OBJECT_CONTAIN] = "xMidYMid meet",
                                        [SKR_OBJECT_COVER] = "xMidYMid slice",
                                        [SKR_OBJECT_SCALE_DOWN] = "xMidYMid meet"};
  const skr_rect whole = {0, 0, box->natural.width, box->natural.height};
  if (box->style->hidden || skr_rect_empty(whole))
    return SKR_OK;
  const skr_object_fit how = box->style->box->object_fit;
  const skr_point spare = {content.x1 - content.x0 - whole.x1, content.y1 - content.y0 - whole.y1};
  const bool keeps_size =
      how == SKR_OBJECT_NONE || (how == SKR_OBJECT_SCALE_DOWN && spare.x >= 0 && spare.y >= 0);
  const skr_affine fit = keeps_size ? skr_translation(skr_snap(content.x0 + spare.x / 2),
                                                      skr_snap(content.y0 + spare.y / 2))
                                    : skr_fit_view_box(whole, content, aspects[how]);
  const skr_item item = {box->node, box->style, label->item->scope};
  skr_canvas_transform(label->svg->canvas, &fit);
  return skr_svg_draw_linked_image(label->svg, &item, whole);
}

skr_status skr_paint_replaced(skr_label *label, const skr_box *box, skr_rect content) {
  skr_svg *svg = label->svg;
  if (skr_rect_empty(content) || !isfinite(content.x1 + content.y1))
    return SKR_OK;
  label->painted = skr_rect_union(label->painted, content);
  if (box->node->tag == SKR_TAG_HTML_IMG)
    return paint_image(label, box, content);
  skr_item parent = {box->node->parent, box->parent->style, label->item->scope};
  skr_extent extent = SKR_NO_EXTENT;
  parent.scope.inline_svg = box->node;
  parent.scope.width = content.x1 - content.x0;
  parent.scope.height = content.y1 - content.y0;
  SKR_TRY(skr_canvas_save(svg->canvas));
  skr_canvas_translate(svg->canvas, content.x0, content.y0);
  SKR_TRY(skr_svg_record_element(svg, &parent, box->node, &extent));
  return skr_canvas_restore(svg->canvas);
}
