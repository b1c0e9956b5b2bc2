// Clip paths and masks, which become members of a group's skr_effects.
//
//   effects.c      decides whether an element needs a group, and gathers its effects
//   clip.c         the clipPath element
//   basic_shape.c  clip paths such as circle() and polygon()
//   mask.c         the mask element
//   mask_layers.c  the mask property, whose layers may also be images and gradients
//
// An effect that hides everything sets the opacity to 0. A reference that is broken or circular
// warns and has no effect. `extent` has the boxes of the item's content.
#pragma once

#include "svg/walk.h"

// Adds the boxes that the item's clip path needs, as SKR_WANT_ bits.
skr_status skr_svg_boxes_for_clip(skr_svg *svg, const skr_item *item, uint8_t *wanted_boxes);

// Applies the clip-path property of `style` to `item`. That is the item's own style, or the style
// of its clipPath element, which may be clipped in turn.
skr_status skr_svg_apply_clip(skr_svg *svg, const skr_item *item, const skr_style *style,
                              const skr_extent *extent, skr_effects *effects);

// The outline of a CSS basic shape in a box of this size, from its corner. The caller releases it,
// and it may be NULL.
skr_status skr_svg_build_basic_shape(skr_svg *svg, const skr_node *origin,
                                     const skr_css_shape *shape, const skr_scope *box,
                                     skr_path **path);

// Records a CSS basic shape as a clip, in the item's user space.
skr_status skr_svg_apply_basic_shape(skr_svg *svg, const skr_item *item, const skr_css_shape *shape,
                                     const skr_extent *extent, skr_effects *effects);

// The link in the usual case, where the mask property has one layer and that is an element; or
// NULL.
const skr_link *skr_sole_mask_element(const skr_effect_style *style);

// Applies the item's mask property.
skr_status skr_svg_apply_mask(skr_svg *svg, const skr_item *item, const skr_extent *extent,
                              skr_effects *effects);

// Applies the mask element that `link` names to an object whose bounding box is `box`.
skr_status skr_svg_apply_mask_element(skr_svg *svg, const skr_item *masked, const skr_link *link,
                                      skr_rect box, skr_effects *effects);
