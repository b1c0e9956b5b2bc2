// What SVG needs for the content of a foreignObject. html/ implements it, and in turn uses svg/ for
// all that the two languages share: text, effects, images, and svg elements within HTML.
#pragma once

#include "svg/convert.h"

// Lays out and records the element's HTML, clipped as overflow says, and adds its boxes to
// `extent`. The walk has already applied its transform and begun its effects.
skr_status skr_svg_draw_foreign_object(skr_svg *svg, const skr_item *item, skr_extent *extent);

// Whether all of a foreignObject can be drawn. If not, a switch prefers a later child.
skr_status skr_svg_check_foreign_object(skr_svg *svg, const skr_node *node, bool *supported);

// html/ also paints the parts of a CSS box that other elements have. The first draws the property
// outline around `box`, and widens `painted` by it. The second draws the root's shadows and border.
skr_status skr_svg_draw_outline(skr_svg *svg, const skr_item *item, skr_rect box,
                                skr_rect *painted);
skr_status skr_svg_draw_root_border(skr_svg *svg, const skr_item *root, skr_rect box);
