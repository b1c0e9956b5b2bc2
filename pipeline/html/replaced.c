// Replaced elements: img, and an inline svg such as an icon. Their size comes from CSS, from their
// attributes, or from the image.
#include "html/box.h"

#include "svg/walk.h"

skr_status skr_load_replaced(skr_html *html, skr_box *box) {
  if (box->node->tag == SKR_TAG_HTML_IMG) {
    skr_point size;
    SKR_TRY(skr_svg_measure_linked_image(html->svg, box->node, &size));
    box->natural = (skr_layout_size){size.x, size.y};
    box->natural_ratio = size.x > 0 ? size.y / size.x : 1;
    return SKR_OK;
  }
  skr_rect view;
  box->natural = (skr_layout_size){SKR_DEFAULT_WIDTH, SKR_DEFAULT_HEIGHT};
  box->fills_width = skr_svg_view_box(html->svg, box->node, &view) && !skr_rect_empty(view);
  box->natural_ratio = box->fills_width ? (view.y1 - view.y0) / (view.x1 - view.x0) : NAN;
  return SKR_OK;
}

// A side that is not specified follows from the other by the image's ratio. With neither, the image
// has its natural size; an svg that has only a ratio fills its containing block.
skr_layout_size skr_replaced_size(const skr_box *box, skr_layout_size containing) {
  const double ratio = box->natural_ratio;
  const double edges = skr_both_sides(box->edge, SKR_AXIS_X);
  skr_layout_size size = {skr_length_or_nan(box->specified[SKR_AXIS_X], containing.width),
                          skr_length_or_nan(box->specified[SKR_AXIS_Y], containing.height)};
  if (isnan(size.width))
    size.width = size.height / ratio;
  if (isnan(size.width) && box->fills_width && box->specified[SKR_AXIS_X].kind == SKR_LENGTH_AUTO)
    size.width = skr_max(containing.width - edges - skr_both_sides(box->margin, SKR_AXIS_X), 0);
  if (isnan(size.width))
    size.width = box->natural.width;
  size.width = skr_clamped_size(box, SKR_AXIS_X, containing, size.width + edges) - edges;
  if (isnan(size.height))
    size.height = isnan(ratio) ? box->natural.height : size.width * ratio;
  return size;
}

static skr_status paint_image(skr_html *html, const skr_box *box, skr_rect content_box) {
  static const char *const aspects[] = {[SKR_OBJECT_FILL] = "none",
                                        [SKR_OBJECT_CONTAIN] = "xMidYMid meet",
                                        [SKR_OBJECT_COVER] = "xMidYMid slice",
                                        [SKR_OBJECT_SCALE_DOWN] = "xMidYMid meet"};
  const skr_rect image = {0, 0, box->natural.width, box->natural.height};
  if (box->style->hidden || skr_rect_empty(image))
    return SKR_OK;
  const skr_object_fit how = box->style->box->object_fit;
  const skr_point free_space = {content_box.x1 - content_box.x0 - image.x1,
                                content_box.y1 - content_box.y0 - image.y1};
  const bool keeps_size = how == SKR_OBJECT_NONE ||
                          (how == SKR_OBJECT_SCALE_DOWN && free_space.x >= 0 && free_space.y >= 0);
  const skr_affine fit = keeps_size ? skr_translation(skr_snap(content_box.x0 + free_space.x / 2),
                                                      skr_snap(content_box.y0 + free_space.y / 2))
                                    : skr_fit_view_box(image, content_box, aspects[how]);
  const skr_item item = {.node = box->node, .style = box->style, .scope = html->item->scope};
  skr_canvas_transform(html->svg->canvas, &fit);
  return skr_svg_draw_linked_image(html->svg, &item, image);
}

skr_status skr_paint_replaced(skr_html *html, const skr_box *box, skr_rect content_box) {
  skr_svg *svg = html->svg;
  if (skr_rect_empty(content_box) || !isfinite(content_box.x1 + content_box.y1))
    return SKR_OK;
  html->painted = skr_rect_union(html->painted, content_box);
  if (box->node->tag == SKR_TAG_HTML_IMG)
    return paint_image(html, box, content_box);
  skr_item parent = {
      .node = box->node->parent, .style = box->parent->style, .scope = html->item->scope};
  skr_extent extent = SKR_NO_EXTENT;
  parent.scope.inline_svg = box->node;
  parent.scope.width = content_box.x1 - content_box.x0;
  parent.scope.height = content_box.y1 - content_box.y0;
  SKR_TRY(skr_canvas_save(svg->canvas));
  skr_canvas_translate(svg->canvas, content_box.x0, content_box.y0);
  SKR_TRY(skr_svg_record_element(svg, &parent, box->node, &extent));
  return skr_canvas_restore(svg->canvas);
}
