// Draws images: the image element, and the fitting into a viewport that feImage, HTML's img and CSS
// backgrounds share with it.
#include "svg/image/image.h"

skr_status skr_svg_draw_image(skr_svg *svg, const skr_style *style, const skr_loaded_image *image,
                              skr_rect viewport, const char *aspect) {
  const bool is_view = image->view_size.x > 0;
  const skr_rect whole = {0, 0, is_view ? image->view_size.x : image->width,
                          is_view ? image->view_size.y : image->height};
  const skr_affine fit = skr_fit_view_box(whole, viewport, aspect ? aspect : image->view_aspect);
  const skr_rect placed = skr_map_rect(fit, whole);
  if (skr_rect_empty(whole) || skr_rect_empty(viewport) || !skr_affine_usable(fit))
    return SKR_OK;
  SKR_TRY(skr_canvas_save(svg->canvas));
  // A clip has a cost, so there is none for an image that overflows only by a rounding error. The
  // content of a view may reach any distance beyond its box.
  const double slack = (viewport.x1 - viewport.x0 + viewport.y1 - viewport.y0) * 1e-9;
  if (is_view || !skr_rect_contains(skr_rect_grow(viewport, slack, slack), placed))
    SKR_TRY(skr_canvas_clip_rect(svg->canvas, viewport));
  if (image->raster) {
    const bool pixelated = style->image_rendering == SKR_IMAGE_RENDERING_PIXELATED;
    SKR_TRY(skr_canvas_draw_image(svg->canvas, image->raster, placed,
                                  pixelated ? SKR_SAMPLING_NEAREST : SKR_SAMPLING_BILINEAR));
  } else {
    skr_canvas_transform(svg->canvas, &fit);
    SKR_TRY(skr_canvas_draw_fragment(svg->canvas, image->document.fragment));
  }
  return skr_canvas_restore(svg->canvas);
}

static skr_status draw_for_element(skr_svg *svg, const skr_item *item,
                                   const skr_loaded_image *image, skr_rect viewport) {
  return skr_svg_draw_image(svg, item->style, image, viewport,
                            skr_svg_get(svg, item->node, SKR_ATTR_PRESERVE_ASPECT_RATIO));
}

skr_status skr_svg_draw_linked_image(skr_svg *svg, const skr_item *item, skr_rect viewport) {
  const skr_loaded_image *image = NULL;
  SKR_TRY(skr_svg_load_element_image(svg, item->node, skr_box_size(viewport), &image));
  return draw_for_element(svg, item, image, viewport);
}

// A missing width or height comes from the image, keeping its aspect ratio. If the element has both
// and is only being measured, the image is not loaded.
skr_status skr_svg_record_image(skr_svg *svg, const skr_item *item, skr_extent *extent) {
  enum { AUTO = -1 };
  skr_point size = {skr_svg_nonnegative_length(svg, item, SKR_ATTR_WIDTH, SKR_AXIS_X, AUTO),
                    skr_svg_nonnegative_length(svg, item, SKR_ATTR_HEIGHT, SKR_AXIS_Y, AUTO)};
  if (size.x == 0 || size.y == 0)
    return SKR_OK;
  const bool draws = item->scope.purpose == SKR_TO_DRAW && !item->style->hidden;
  const skr_loaded_image *image = NULL;
  if (draws || size.x == AUTO || size.y == AUTO) {
    SKR_TRY(skr_svg_load_element_image(svg, item->node, size, &image));
    if (size.x == AUTO && size.y == AUTO)
      size = (skr_point){image->width, image->height};
    else if (size.x == AUTO)
      size.x = size.y * image->width / image->height;
    else if (size.y == AUTO)
      size.y = size.x * image->height / image->width;
  }
  const skr_point at = skr_svg_point(svg, item, SKR_ATTR_X, SKR_ATTR_Y);
  const skr_rect viewport = {at.x, at.y, at.x + size.x, at.y + size.y};
  if (skr_rect_empty(viewport))
    return SKR_OK;
  skr_extent_add(extent, (skr_extent){.geometry = viewport,
                                      .painted = item->style->hidden ? SKR_NO_RECT : viewport});
  return draws ? draw_for_element(svg, item, image, viewport) : SKR_OK;
}
