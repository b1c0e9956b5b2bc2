// The a element. It draws as a group does, and for a PDF it also records where it leads.
#pragma once

#include "svg/convert.h"

// The content of an a element outside text.
skr_status skr_svg_record_anchor(skr_svg *svg, const skr_item *item, skr_extent *extent);

// Makes `area` a link, if the span lies in an a element within its text element.
skr_status skr_svg_link_span(skr_svg *svg, const skr_item *span, skr_rect area);
