// The filter property: filter elements and CSS filter functions become one skr_filter.
#pragma once

#include "svg/convert.h"

// Builds the filter of an item whose style has one, given the boxes of what the item draws. The
// caller releases it. It is NULL if the property has no effect; one that hides the item is a filter
// that draws nothing. `extent->painted` becomes the box of the filter's result.
skr_status skr_svg_filter(skr_svg *svg, const skr_item *item, skr_extent *extent,
                          skr_filter **filter);
