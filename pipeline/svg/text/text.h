// What the rest of svg/ calls for text elements.
#pragma once

#include "svg/convert.h"

// The walk has applied the element's transform and begun its effects. This records the rest, and
// adds its boxes to `extent`.
skr_status skr_svg_draw_text(skr_svg *svg, const skr_item *item, skr_extent *extent);

// For skr_styler_options.measure_font, with the skr_svg as `user`. It needs the document's context,
// options and tree, but no recording.
skr_status skr_svg_measure_font(void *user, const skr_node *origin, const skr_text_style *font,
                                skr_font_units *units);

// Frees svg->text, if there is any, and sets it to NULL.
void skr_svg_free_text(skr_svg *svg);
