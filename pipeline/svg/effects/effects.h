// Clip paths and masks, as the effects of a group. One that leaves nothing to see sets the opacity
// to 0; a reference that is broken or circular warns and has no effect.
#pragma once

#include "svg/walk.h"

// The boxes that the item's clip path needs, as SKR_WANT_ bits.
skr_status skr_svg_clip_wants(skr_svg *svg, const skr_item *item, uint8_t *wants);

// Applies the clip path of `style` to `item`. The two differ for a clip path that is clipped.
skr_status skr_svg_clip(skr_svg *svg, const skr_item *item, const skr_style *style,
                        const skr_extent *extent, skr_effects *effects);

// Records a CSS basic shape as a clip, in the item's user space.
skr_status skr_svg_basic_shape(skr_svg *svg, const skr_item *item, const skr_css_shape *shape,
                               const skr_extent *extent, skr_effects *effects);

// The link of a mask that is one element and nothing else, or NULL.
const skr_link *skr_mask_element(const skr_effect_style *style);

skr_status skr_svg_mask(skr_svg *svg, const skr_item *item, const skr_extent *extent,
                        skr_effects *effects);
