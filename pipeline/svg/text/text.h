// What the converter calls for text elements and HTML labels. The walk has applied the element's
// transform and begun its effects; these record the rest, and add its boxes to `extent`.
#pragma once

#include "svg/convert.h"

skr_status skr_svg_draw_text(skr_svg *svg, const skr_item *item, skr_extent *extent);

// Reads x, y, width and height, and clips as overflow says.
skr_status skr_svg_draw_foreign_object(skr_svg *svg, const skr_item *item, skr_extent *extent);

// Whether all of a foreignObject can be drawn. If not, a switch prefers a later child.
skr_status skr_svg_check_foreign_object(skr_svg *svg, const skr_node *node, bool *supported);

// For skr_styler_options.measure_font, with the skr_svg as `user`. It needs the document's context,
// options and tree, but no recording.
skr_status skr_svg_measure_font(void *user, const skr_text_style *font, skr_font_units *units);

// Frees svg->text, if there is any, and sets it to NULL.
void skr_svg_free_text(skr_svg *svg);
