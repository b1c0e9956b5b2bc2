// The parts of CSS boxes that SVG's own elements have: an outline on any of them, and a border and
// shadows on the root.
#include "html/paint.h"

#include "svg/foreign_object.h"

skr_status skr_svg_draw_outline(skr_svg *svg, const skr_item *item, skr_rect box,
                                skr_rect *painted) {
  skr_html html = {.svg = svg, .item = item, .painted = *painted};
  const skr_status status = skr_paint_outline(&html, item->style, box, /*opacity=*/1);
  *painted = html.painted;
  return status;
}

skr_status skr_svg_draw_root_border(skr_svg *svg, const skr_item *root, skr_rect box) {
  skr_html html = {.svg = svg, .item = root, .painted = SKR_NO_RECT};
  double border[4];
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++)
    border[side] = skr_border_width(root->style->box, side);
  SKR_TRY(skr_paint_shadows(&html, root->style, box, border, /*inset=*/false, /*opacity=*/1));
  SKR_TRY(skr_paint_shadows(&html, root->style, box, border, /*inset=*/true, /*opacity=*/1));
  return skr_paint_border(&html, root->style, box, border, /*opacity=*/1);
}
