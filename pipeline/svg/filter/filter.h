// The filter property: filter elements and CSS filter functions become one skr_filter.
#pragma once

#include "svg/convert.h"

// Builds the filter of an item whose style has one. `extent` has the boxes of the item's content,
// and its painted box becomes that of the filter's result. The caller releases the filter, which is
// NULL if the property has no effect.
skr_status skr_svg_build_filter(skr_svg *svg, const skr_item *item, skr_extent *extent,
                                skr_filter **filter);
