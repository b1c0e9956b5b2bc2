// What SVG's text and HTML's both have besides glyphs: lines under, over and through, and shadows.
#pragma once

#include "svg/text/state.h"

// A stretch of one line of decoration.
typedef struct skr_rule {
  skr_affine place; // from the space of the line of text to user space
  double from, to;
  double top, thickness;
  skr_line_pattern pattern;
  bool overline;  // a second line goes above it, not below
  bool skips_ink; // it is left out where glyphs cross it
} skr_rule;

// The height and the pattern of an SKR_LINE_ for text of this type, as browsers draw it.
skr_rule skr_browser_rule(unsigned line, const skr_type *type, const skr_style *liner);

// Adds the SKR_LINE_ bits that a group or one around it asks for. `group` may be NULL.
skr_status skr_add_outer_lines(skr_svg *svg, const skr_node *group, unsigned *lines);

void skr_add_polygon(skr_path_builder *builder, skr_affine place, const skr_point *corners,
                     size_t count);

// Adds the rule's outline to svg->builder.
skr_status skr_outline_rule(skr_svg *svg, const skr_rule *rule);

// Where glyphs cross an underline, which is left out there. All zeros is an empty list.
typedef SKR_ARRAY(struct skr_crossing) skr_crossings;

// Adds those of a cluster that begins at `x` in the rule's space.
skr_status skr_find_crossings(skr_svg *svg, const skr_rule *rule, const skr_passage *passage,
                              size_t cluster, double x, skr_crossings *crossings);

// Like skr_outline_rule(), around the crossings. It leaves the list empty.
skr_status skr_outline_broken_rule(skr_svg *svg, const skr_rule *rule, skr_crossings *crossings);

// Draws the shadows of glyphs that are filled, stroked or both, and widens `ink` by them. `stroke`
// may be NULL.
skr_status skr_draw_shadows(skr_svg *svg, const skr_css_shadow *shadows,
                            const skr_glyph_list *glyphs, bool filled, const skr_stroke *stroke,
                            skr_rect *ink);
