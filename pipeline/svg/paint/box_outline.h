// The geometry of CSS boxes, which backgrounds, masks, the root and html/ share. Arrays of four are
// by skr_side.
#pragma once

#include "svg/convert.h"

// In pixels: about the range of Chromium's layout coordinates. It keeps huge sizes finite.
#define SKR_MAX_BOX_COORDINATE 3e7

// Rounds to whole pixels, as browsers do with boxes and baselines.
double skr_snap(double value);
skr_rect skr_snap_rect(skr_rect rect);
skr_rect skr_inset_rect(skr_rect rect, const double sides[4]);

// As in browsers, a border is a whole number of pixels wide, and at least one.
static inline double skr_border_width(const skr_box_style *style, skr_side side) {
  const double width = style->border_pattern[side] ? style->border_width[side] : 0;
  return width > 0 ? skr_max(floor(width), 1) : 0;
}

static inline bool skr_has_outline(const skr_style *style) {
  return style->box->outline_pattern != SKR_PATTERN_NONE && !style->hidden;
}

bool skr_is_rounded(const skr_box_style *style);

// The radii of the corners of a border box, clockwise from the top left.
void skr_find_radii(const skr_box_style *style, skr_rect box, skr_point radii[4]);

// Adds the outline of the border box `outer`, with its rounded corners. With `inset`, it adds the
// outline that lies so far within each side, such as that of the padding box.
void skr_add_box_outline(skr_path_builder *builder, const skr_box_style *style, skr_rect outer,
                         const double *inset);
// Clips the canvas to that outline.
skr_status skr_svg_clip_to_box(skr_svg *svg, const skr_box_style *style, skr_rect outer,
                               const double *inset);

// A border box, and how far the boxes within it lie from its sides.
typedef struct skr_css_box {
  skr_rect rect;
  double border[4];
  double edge[4]; // border and padding together
} skr_css_box;

// `whole` is what a padding in percent refers to.
skr_css_box skr_css_box_of(const skr_box_style *style, skr_rect rect, double whole);

// How far one of the boxes of a layer lies within the border box; NULL for that box itself.
static inline const double *skr_layer_inset(const skr_css_box *box, skr_layer_box which) {
  if (which == SKR_LAYER_PADDING_BOX)
    return box->border;
  return which == SKR_LAYER_CONTENT_BOX || which == SKR_LAYER_FILL_BOX ? box->edge : NULL;
}

// The root as a CSS box (viewport.c).
skr_css_box skr_svg_root_box(skr_svg *svg, const skr_style *style);

// Draws the layers of the item's background-image, each within its background-clip but not within
// the border box, which is left to the caller (layers.c). Blend modes see all of the open group.
skr_status skr_svg_draw_background_layers(skr_svg *svg, const skr_item *item,
                                          const skr_css_box *box);
