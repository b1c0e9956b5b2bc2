// Pictures within a label: img elements, and svg elements such as icons.
#include "html/box.h"

#include "svg/walk.h"

skr_status skr_load_replaced(skr_label *label, skr_box *box) {
  if (box->node->tag == SKR_TAG_HTML_IMG) {
    skr_point size;
    SKR_TRY(skr_svg_measure_linked_image(label->svg, box->node, &size));
    box->natural = (skr_room){size.x, size.y};
    return SKR_OK;
  }
  skr_rect view;
  box->natural = (skr_room){SKR_DEFAULT_WIDTH, SKR_DEFAULT_HEIGHT};
  if (skr_svg_view_box(label->svg, box->node, &view) && !skr_rect_empty(view))
    box->natural.height = box->natural.width * (view.y1 - view.y0) / (view.x1 - view.x0);
  return SKR_OK;
}

static double stated_side(skr_length length, double whole) {
  return length.kind == SKR_LENGTH_AUTO ? NAN : skr_length_resolve(length, whole);
}

// A side that is not stated keeps the picture's proportions.
skr_room skr_replaced_size(const skr_box *box, skr_room room) {
  const skr_room natural = box->natural;
  const double ratio = natural.width > 0 ? natural.height / natural.width : 1;
  const double edges = skr_both_sides(box->edge, SKR_AXIS_X);
  skr_room size = {stated_side(box->stated[0], room.width),
                   stated_side(box->stated[1], room.height)};
  if (isnan(size.width))
    size.width = isnan(size.height) ? natural.width : size.height / ratio;
  size.width = skr_bounded_size(box, SKR_AXIS_X, room, size.width + edges) - edges;
  size.height = isnan(size.height) ? size.width * ratio : size.height;
  return size;
}

static skr_status paint_image(skr_label *label, const skr_box *box, skr_rect content) {
  static const char *const aspects[] = {[SKR_OBJECT_FILL] = "none",
                                        [SKR_OBJECT_CONTAIN] = "xMidYMid meet",
                                        [SKR_OBJECT_COVER] = "xMidYMid slice"};
  const skr_rect whole = {0, 0, box->natural.width, box->natural.height};
  if (box->style->hidden || skr_rect_empty(whole))
    return SKR_OK;
  const skr_affine fit = skr_fit_view_box(whole, content, aspects[box->style->box->object_fit]);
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
  parent.scope.width = content.x1 - content.x0;
  parent.scope.height = content.y1 - content.y0;
  SKR_TRY(skr_canvas_save(svg->canvas));
  skr_canvas_translate(svg->canvas, content.x0, content.y0);
  SKR_TRY(skr_svg_record_element(svg, &parent, box->node, &extent));
  return skr_canvas_restore(svg->canvas);
}
