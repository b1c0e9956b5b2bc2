// Warnings about content that is left out of the picture, so that a user never has to guess why
// something is missing. Content that no renderer draws, such as an editor's own elements, gets no
// warning.
#pragma once

#include "svg/convert.h"

// Warns once for each kind of script and animation element in the document.
void skr_svg_warn_of_dynamic_content(skr_svg *svg);

// Warns of a child that its parent neither draws nor uses, if its author probably meant it to show.
void skr_svg_warn_of_misplaced(skr_svg *svg, const skr_node *child);

// The root is a CSS box, but a picture has nothing around it. This warns of its margins.
void skr_svg_warn_of_box_properties(skr_svg *svg, const skr_node *node, const skr_style *style);
