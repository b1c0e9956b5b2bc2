// The root element: the document's size, its background, and its isolation from what lies under it.
#include "svg/omissions.h"
#include "svg/walk.h"

typedef struct side {
  double pixels;     // 0 if the root does not fix it
  skr_length length; // 100% where it says nothing
} side;

static side read_side(skr_svg *svg, const skr_style *style, skr_attr name, double window) {
  skr_length length = SKR_AUTO;
  skr_element_length(&svg->dom, svg->tree->root, style, name, &length);
  // CSS that only fits the picture into a page leaves the attribute as its natural size.
  if (length.kind != SKR_LENGTH_ABSOLUTE && window == 0 && skr_svg_get(svg, svg->tree->root, name))
    skr_parse_length(svg->dom.styler, style, skr_svg_get(svg, svg->tree->root, name), &length);
  if (length.kind == SKR_LENGTH_ABSOLUTE && length.pixels == 0)
    svg->zero_side = skr_attr_name(name);
  const bool given = length.kind != SKR_LENGTH_AUTO && skr_length_resolve(length, 1e4) > 0;
  side result = {0, given ? length : SKR_PERCENT(100)};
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
  skr_rect view;
  if (skr_svg_view_box(svg, svg->tree->root, &view) && !skr_rect_empty(view)) {
    const skr_point shape = {view.x1 - view.x0, view.y1 - view.y0};
    if (size.x == 0 && size.y == 0 && window.x > 0 && window.y > 0)
      size = window;
    else if (size.x == 0 && size.y == 0)
      size = (skr_point){skr_length_resolve(width.length, shape.x),
                         skr_length_resolve(height.length, shape.y)};
    else if (size.x == 0)
      size.x = size.y * shape.x / shape.y;
    else if (size.y == 0)
      size.y = size.x * shape.y / shape.x;
    if (!(size.x > 0 && size.y > 0 && isfinite(size.x + size.y)))
      size = shape;
  }
  svg->width = size.x > 0 && isfinite(size.x) ? size.x : window.x;
  svg->height = size.y > 0 && isfinite(size.y) ? size.y : window.y;
  return SKR_OK;
}

static skr_item root_parent(const skr_svg *svg, skr_purpose purpose, uint8_t wants) {
  return (skr_item){.scope = {.width = svg->width,
                              .height = svg->height,
                              .styles = svg->styles.document,
                              .purpose = purpose,
                              .wanted_boxes = wants}};
}

// Percentages of an open side count as 0 here, so a backdrop of 100% follows the rest of the
// drawing.
skr_status skr_svg_settle_size(skr_svg *svg, skr_canvas *canvas) {
  if (svg->zero_side)
    return skr_fail(svg->env, SKR_ERROR_INPUT, "the %s of the document is zero", svg->zero_side);
  if (svg->width > 0 && svg->height > 0)
    return SKR_OK;
  skr_extent extent = SKR_NO_EXTENT;
  skr_fragment unused = 0;
  SKR_TRY(skr_svg_begin_recording(svg, svg->context, canvas));
  SKR_TRY(skr_style_document(svg));
  const skr_item parent = root_parent(svg, SKR_TO_MEASURE, SKR_WANT_GEOMETRY | SKR_WANT_PAINTED);
  SKR_TRY(skr_canvas_begin_fragment(canvas));
  SKR_TRY(skr_svg_record_element(svg, &parent, svg->tree->root, &extent));
  SKR_TRY(skr_canvas_end_fragment(canvas, &unused));
  skr_svg_end_recording(svg);
  const skr_rect box = skr_rect_union(extent.geometry, extent.painted);
  const bool shows = box.x1 > 0 && box.y1 > 0 && isfinite(box.x1 + box.y1);
  if (svg->width == 0)
    svg->width = shows ? box.x1 : SKR_DEFAULT_WIDTH;
  if (svg->height == 0)
    svg->height = shows ? box.y1 : SKR_DEFAULT_HEIGHT;
  return SKR_OK;
}

static skr_status draw_background(skr_svg *svg) {
  skr_item root = {.node = svg->tree->root};
  SKR_TRY(skr_style_in_place(svg, root.node, &root.style));
  if (root.style->display == SKR_DISPLAY_NONE)
    return SKR_OK;
  skr_svg_warn_of_box_properties(svg, root.node, root.style);
  const skr_rect page = {0, 0, svg->width, svg->height};
  skr_paint paint = SKR_PAINT_INIT;
  paint.color = root.style->box->background;
  if (paint.color.a > 0)
    SKR_TRY(skr_canvas_fill_rect(svg->canvas, page, &paint));
  return skr_svg_draw_background_images(svg, &root, page);
}

skr_status skr_svg_root(skr_svg *svg) {
  SKR_TRY(skr_style_document(svg));
  SKR_TRY(draw_background(svg));
  const skr_item parent =
      root_parent(svg, SKR_TO_DRAW, svg->census ? SKR_WANT_GEOMETRY | SKR_WANT_PAINTED : 0);
  skr_extent extent = SKR_NO_EXTENT;
  SKR_TRY(skr_canvas_begin_group(svg->canvas));
  SKR_TRY(skr_svg_record_element(svg, &parent, svg->tree->root, &extent));
  skr_effects effects = SKR_EFFECTS_INIT;
  effects.isolate = svg->blends;
  return skr_canvas_end_group(svg->canvas, &effects);
}
