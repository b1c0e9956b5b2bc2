// Finds a document's size in pixels. Each side comes from the first of these that gives it:
//
//   1. the root's width or height;
//   2. the viewBox, through its aspect ratio if the other side is known;
//   3. the "window": viewport_width and viewport_height in the options, which may be 0;
//   4. the bounding box of the drawing;
//   5. the default of browsers, 300 by 150.
//
// With a viewBox and a window but neither side, the document fills the window, as in a browser.
#include "svg/walk.h"

// A length that mixes pixels and a percentage, such as calc(100% - 20px), counts as valid if it is
// positive in a window this large.
static const double LARGE_WINDOW = 1e4;

// What the root says of its width or height.
typedef struct side {
  double pixels;     // 0 if the root does not determine it
  skr_length length; // 100% if it is missing or invalid
} side;

static side read_side(skr_svg *svg, const skr_style *style, skr_attr name, double window) {
  skr_length length = SKR_AUTO;
  skr_element_length(&svg->dom, svg->tree->root, style, name, &length);
  // CSS such as "width: 100%" is meant to fit the drawing into a page. With no window to fit it to,
  // the attribute that it overrides is the better size.
  if (length.kind != SKR_LENGTH_ABSOLUTE && window == 0 && skr_svg_get(svg, svg->tree->root, name))
    skr_parse_length(svg->dom.styler, style, skr_svg_get(svg, svg->tree->root, name), &length);
  if (length.kind == SKR_LENGTH_ABSOLUTE && length.pixels == 0)
    svg->zero_side = skr_attr_name(name);
  const bool given = length.kind != SKR_LENGTH_AUTO && skr_length_resolve(length, LARGE_WINDOW) > 0;
  side result = {.length = given ? length : SKR_PERCENT(100)};
  if (given && (length.kind == SKR_LENGTH_ABSOLUTE || window > 0))
    result.pixels = skr_max(skr_length_resolve(length, window), 0);
  return result;
}

skr_status skr_svg_read_size(skr_svg *svg) {
  const skr_point window = {svg->options.viewport_width, svg->options.viewport_height};
  const skr_style *style = NULL;
  SKR_TRY(skr_style_in_place(svg, svg->tree->root, &style));
  const side width = read_side(svg, style, SKR_ATTR_WIDTH, window.x);
  const side height = read_side(svg, style, SKR_ATTR_HEIGHT, window.y);
  SKR_TRY(skr_styler_status(svg->dom.styler));
  skr_point size = {width.pixels, height.pixels};
  svg->scalable = size.x == 0 && size.y == 0;
  skr_rect view_box;
  if (skr_svg_view_box(svg, svg->view ? svg->view : svg->tree->root, &view_box) &&
      !skr_rect_empty(view_box)) {
    const skr_point view = skr_box_size(view_box);
    if (svg->scalable && window.x > 0 && window.y > 0)
      size = window;
    else if (svg->scalable)
      size = (skr_point){skr_length_resolve(width.length, view.x),
                         skr_length_resolve(height.length, view.y)};
    else if (size.x == 0)
      size.x = size.y * view.x / view.y;
    else if (size.y == 0)
      size.y = size.x * view.y / view.x;
    if (!(size.x > 0 && size.y > 0 && isfinite(size.x + size.y)))
      size = view;
  }
  svg->width = size.x > 0 && isfinite(size.x) ? size.x : window.x;
  svg->height = size.y > 0 && isfinite(size.y) ? size.y : window.y;
  return SKR_OK;
}

// While the drawing is measured, percentages of an unknown side are 0. So a background rectangle
// with a width of 100% does not affect the size, and later covers the rest of the drawing.
skr_status skr_svg_complete_size(skr_svg *svg, skr_canvas *canvas) {
  if (svg->zero_side)
    return skr_fail(svg->env, SKR_ERROR_INPUT, "the %s of the document is zero", svg->zero_side);
  if (svg->width > 0 && svg->height > 0)
    return SKR_OK;
  svg->size_is_measured = true;
  skr_extent extent = SKR_NO_EXTENT;
  skr_fragment unused = 0;
  SKR_TRY(skr_svg_begin_recording(svg, svg->context, canvas));
  SKR_TRY(skr_style_document(svg));
  const skr_item parent =
      skr_root_parent(svg, SKR_TO_MEASURE, SKR_WANT_GEOMETRY | SKR_WANT_PAINTED);
  SKR_TRY(skr_canvas_begin_fragment(canvas));
  SKR_TRY(skr_svg_record_element(svg, &parent, svg->tree->root, &extent));
  SKR_TRY(skr_canvas_end_fragment(canvas, &unused));
  skr_svg_end_recording(svg);
  const skr_rect box = skr_rect_union(extent.geometry, extent.painted);
  const bool visible = box.x1 > 0 && box.y1 > 0 && isfinite(box.x1 + box.y1);
  if (svg->width == 0)
    svg->width = visible ? box.x1 : SKR_DEFAULT_WIDTH;
  if (svg->height == 0)
    svg->height = visible ? box.y1 : SKR_DEFAULT_HEIGHT;
  return SKR_OK;
}
