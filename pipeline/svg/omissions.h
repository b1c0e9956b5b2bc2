// Warnings about elements and attributes that are left out of the picture. What draws nothing in
// any renderer, such as an editor's own elements, gets none.
#pragma once

#include "svg/convert.h"

// Scripts, animations and inclusions, wherever they stand.
void skr_svg_warn_of_dynamic_content(skr_svg *svg);

// For a child that its parent does not draw or use.
void skr_svg_warn_of_misplaced(skr_svg *svg, const skr_node *child);

// The root and a foreignObject are CSS boxes, of which only the background is drawn.
void skr_svg_warn_of_box_properties(skr_svg *svg, const skr_node *node, const skr_style *style);
