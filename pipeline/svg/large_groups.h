// The large groups of a large document that is drawn once.
//
// The style pass leaves their children for the walk, which styles each just before it records it.
// That lets helpers (helpers.h) do both for a long run of children.
#pragma once

#include "svg/helpers.h"

// Whether this document's large groups are treated so. It does not depend on the number of threads,
// so warnings come in the same order on every machine.
bool skr_svg_has_large_groups(const skr_svg *svg);

// Whether an element of the document's own content is one.
bool skr_svg_is_large_group(const skr_svg *svg, const skr_node *element);

skr_status skr_svg_record_large_group(skr_svg *svg, const skr_item *group, skr_extent *extent);

// Does some of a large group's children on the calling thread.
skr_status skr_svg_style_and_record(skr_svg *svg, const skr_item *group, skr_sibling_run children,
                                    skr_extent *extent);
