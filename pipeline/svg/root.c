// Records a whole document: the root's CSS background, and over it the root element.
#include "svg/omissions.h"
#include "svg/walk.h"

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

// The root is an isolated group: blend modes inside it must not mix with the background, or with
// whatever the picture is drawn over. That costs nothing unless an element has a blend mode.
skr_status skr_svg_record_root(skr_svg *svg) {
  SKR_TRY(skr_style_document(svg));
  SKR_TRY(draw_background(svg));
  const skr_item parent = skr_root_parent(
      svg, SKR_TO_DRAW, svg->element_list ? SKR_WANT_GEOMETRY | SKR_WANT_PAINTED : 0);
  skr_extent extent = SKR_NO_EXTENT;
  SKR_TRY(skr_canvas_begin_group(svg->canvas));
  SKR_TRY(skr_svg_record_element(svg, &parent, svg->tree->root, &extent));
  skr_effects effects = SKR_EFFECTS_INIT;
  effects.isolate = true;
  return skr_canvas_end_group(svg->canvas, &effects);
}
