// The hit picture: a second recording of a document, of just the areas that the pointer can hit.
//
// Those differ from what is drawn. A shape with no paint, or a transparent one, can be hit, and
// pointer-events can turn a visible one off. The recording keeps the transforms and the clips, and
// is kept up to date by the same updates as the picture.
#pragma once

#include "svg/convert.h"

skr_status skr_svg_record_hit_picture(skr_svg *svg, skr_context *context, skr_picture **picture);

// For the walk: records the content of a shape, a text, an image or a foreignObject.
skr_status skr_svg_record_hit_area(skr_svg *svg, const skr_item *item, skr_extent *extent);
