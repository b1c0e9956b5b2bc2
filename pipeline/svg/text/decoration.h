// What SVG text and HTML text both draw besides glyphs: the lines of text-decoration
// (decoration.c), the gaps that descenders leave in an underline (skip_ink.c), and text-shadow
// (shadow.c).
#pragma once

#include "svg/text/state.h"

// A straight part of an underline, overline or line-through, in the space of its line of text.
typedef struct skr_decoration {
  skr_affine transform; // from that space to user space
  double from, to;
  double top, thickness;
  skr_line_pattern pattern;
  bool overline;  // so a double or wavy line grows upwards, not downwards
  bool skips_ink; // it is left out where glyphs cross it
} skr_decoration;

// The position, thickness and pattern that Chromium gives an SKR_LINE_. `decorator` is the style
// that sets it.
skr_decoration skr_browser_decoration(unsigned line, const skr_run_style *run_style,
                                      const skr_style *decorator);

// Adds to `*lines` the SKR_LINE_ bits that `group` or one of its ancestors sets. `group` may be
// NULL.
skr_status skr_add_outer_decorations(skr_svg *svg, const skr_node *group, unsigned *lines);

// Adds a closed polygon, under the transform `transform`.
void skr_add_polygon(skr_path_builder *builder, skr_affine transform, const skr_point *corners,
                     size_t count);

// Adds the decoration's outline to svg->builder.
skr_status skr_outline_decoration(skr_svg *svg, const skr_decoration *decoration);

// The intervals in which glyphs cross an underline. All zeros is an empty list.
typedef SKR_ARRAY(struct skr_intercept) skr_intercepts;

// Adds the intercepts of a cluster that begins at `x` in the decoration's space.
skr_status skr_find_intercepts(skr_svg *svg, const skr_decoration *decoration,
                               const skr_text_buffer *buffer, size_t cluster, double x,
                               skr_intercepts *intercepts);

// Like skr_outline_decoration(), but with a gap at each intercept. It empties the list.
skr_status skr_outline_skipping_ink(skr_svg *svg, const skr_decoration *decoration,
                                    skr_intercepts *intercepts);

// Ends a group of the canvas with a Gaussian blur, whose standard deviation may be 0.
skr_status skr_end_blurred_group(skr_svg *svg, double deviation);

// Draws the shadows of glyphs that are filled, stroked or both, and widens `ink` by them. `stroke`
// may be NULL.
skr_status skr_draw_shadows(skr_svg *svg, const skr_css_shadow *shadows,
                            const skr_glyph_list *glyphs, bool filled, const skr_stroke *stroke,
                            skr_rect *ink);
