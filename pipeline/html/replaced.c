// Replaced elements: images, and an inline svg such as an icon. Their size comes from CSS, from
// their attributes, or from the image.
#include "html/layout.h"
#include "html/paint.h"

#include "svg/image/image.h"

// A document with no size of its own takes `size`, where that is positive.
static skr_status load_image(skr_html *html, const skr_box *box, skr_point size,
                             const skr_loaded_image **image) {
  return box->image ? skr_svg_load_css_image(html->svg, box->node, box->image, size, image)
                    : skr_svg_load_element_image(html->svg, box->node, size, image);
}

skr_status skr_prepare_replaced(skr_html *html, skr_box *box) {
  skr_rect view;
  box->natural = (skr_layout_size){SKR_DEFAULT_WIDTH, SKR_DEFAULT_HEIGHT};
  box->natural_ratio = NAN;
  if (box->node->tag != SKR_TAG_SVG) {
    const skr_loaded_image *image = NULL;
    SKR_TRY(load_image(html, box, (skr_point){0, 0}, &image));
    box->natural = (skr_layout_size){image->width, image->height};
    box->fills_width = image->scalable && !image->sized_by_viewport;
    if (!image->sized_by_viewport)
      box->natural_ratio = image->width > 0 ? image->height / image->width : 1;
  } else if (skr_svg_view_box(html->svg, box->node, &view) && !skr_rect_empty(view)) {
    box->fills_width = true;
    box->natural_ratio = (view.y1 - view.y0) / (view.x1 - view.x0);
  }
  if (box->mode != SKR_WRITING_HORIZONTAL) {
    box->natural = (skr_layout_size){box->natural.height, box->natural.width};
    box->natural_ratio = 1 / box->natural_ratio;
  }
  return SKR_OK;
}

// The height over the width, or NaN.
static double ratio_of(const skr_box *box) {
  const skr_aspect_ratio styled = box->own->aspect_ratio;
  const bool wins =
      styled.width_over_height > 0 && (!styled.natural_first || isnan(box->natural_ratio));
  return wins ? 1.0 / styled.width_over_height : box->natural_ratio;
}

// A width that is not specified follows from the height by the ratio. With neither, the image has
// its natural size, as far as the limits on its height allow; one that has only a ratio fills its
// containing block.
double skr_replaced_width(skr_box *box, skr_layout_size containing) {
  const double ratio = ratio_of(box);
  const double across = skr_both_sides(box->edge, SKR_AXIS_X),
               down = skr_both_sides(box->edge, SKR_AXIS_Y);
  const skr_length *specified = &box->specified[SKR_AXIS_X];
  double width = skr_border_size(box, specified, SKR_AXIS_X, containing);
  if (!isnan(width))
    return skr_clamped_size(box, SKR_AXIS_X, containing, width);
  width = box->natural.width;
  if (box->fills_width && specified->kind == SKR_LENGTH_AUTO)
    width = skr_max(containing.width - across - skr_both_sides(box->margin, SKR_AXIS_X), 0);
  const double natural_height = width * ratio + down;
  const double given = skr_specified_size(box, SKR_AXIS_Y, containing);
  const double height =
      skr_clamped_size(box, SKR_AXIS_Y, containing, isnan(given) ? natural_height : given);
  if (ratio > 0 && height != natural_height)
    width = (height - down) / ratio;
  return skr_clamped_size(box, SKR_AXIS_X, containing, width + across);
}

skr_status skr_lay_out_replaced(skr_html *html, skr_box *box, skr_layout_size inside,
                                double *height) {
  (void)html;
  *height = isnan(ratio_of(box)) ? box->natural.height : inside.width * ratio_of(box);
  return SKR_OK;
}

// Applies object-fit and object-position.
static skr_rect fit_object(const skr_box *box, skr_rect content_box) {
  const skr_box_style *style = box->style->box;
  const skr_point room = skr_box_size(content_box);
  const skr_point natural = box->mode ? (skr_point){box->natural.height, box->natural.width}
                                      : (skr_point){box->natural.width, box->natural.height};
  if (style->object_fit == SKR_OBJECT_FILL || isnan(box->natural_ratio))
    return content_box;
  const double across = room.x / natural.x, down = room.y / natural.y;
  const double scale = style->object_fit == SKR_OBJECT_NONE    ? 1
                       : style->object_fit == SKR_OBJECT_COVER ? skr_max(across, down)
                       : style->object_fit == SKR_OBJECT_CONTAIN
                           ? skr_min(across, down)
                           : skr_min(skr_min(across, down), 1);
  const skr_point size = {natural.x * scale, natural.y * scale};
  const skr_length centre[] = {SKR_PERCENT(50), SKR_PERCENT(50)};
  const skr_length *position = style->object_position.count ? style->object_position.items : centre;
  skr_point at = {content_box.x0 + skr_length_resolve(position[0], room.x - size.x),
                  content_box.y0 + skr_length_resolve(position[1], room.y - size.y)};
  if (scale == 1)
    at = (skr_point){skr_snap(at.x), skr_snap(at.y)};
  return (skr_rect){at.x, at.y, at.x + size.x, at.y + size.y};
}

// An SVG image with a viewBox fits itself in as its root says. Any other image is stretched.
static skr_status paint_image(skr_html *html, const skr_box *box, skr_rect content_box) {
  if (box->style->hidden || !(box->natural.width > 0 && box->natural.height > 0))
    return SKR_OK;
  const skr_rect rect = fit_object(box, content_box);
  const skr_loaded_image *image = NULL;
  SKR_TRY(load_image(html, box, skr_box_size(rect), &image));
  return skr_svg_draw_image(html->svg, box->style, image, rect,
                            image->own_aspect ? image->own_aspect : "none");
}

skr_status skr_paint_replaced(skr_html *html, const skr_box *box, skr_rect content_box) {
  skr_svg *svg = html->svg;
  if (skr_rect_empty(content_box) || !isfinite(content_box.x1 + content_box.y1))
    return SKR_OK;
  html->painted = skr_rect_union(html->painted, content_box);
  if (box->node->tag != SKR_TAG_SVG)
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
