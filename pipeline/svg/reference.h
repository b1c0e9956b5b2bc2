// References from one element to another, such as mask="url(#m)".
//
// Following one takes four steps: resolve the link to its target, check that the target is not
// being drawn already, enter the reference, and record the target as a fragment that later uses can
// draw again. A broken or circular reference gives a warning, and the caller goes on without it.
#pragma once

#include "svg/convert.h"

// The target of a link, if it has the right tag. Otherwise this warns and gives NULL. A NULL link,
// which is "none", gives NULL without a warning.
const skr_node *skr_svg_resolve_link(skr_svg *svg, const skr_node *origin, const skr_link *link,
                                     skr_tag tag);

// Warns that `url` leads to no element.
void skr_svg_warn_missing(skr_svg *svg, const skr_node *origin, const char *url);

// ---- Cycles

// A reference that is being followed. They live on the C stack, and form a list.
typedef struct skr_reference {
  const skr_node *target; // NULL if it cannot be part of a cycle
  const struct skr_reference *outer;
} skr_reference;

// Whether any reference in the list leads to `target`.
bool skr_references_include(const skr_reference *list, const skr_node *target);

// Whether a reference to `target` is being followed already. If so, this also warns.
bool skr_svg_is_circular(skr_svg *svg, const skr_node *origin, const skr_node *target);
void skr_svg_warn_circular(skr_svg *svg, const skr_node *origin, const skr_node *target);

// Call these before and after following a reference, which counts towards the limit on depth.
// Leaving returns `status`, so it can be wrapped around the call that does the work.
skr_status skr_svg_enter_reference(skr_svg *svg, const skr_node *target, skr_reference *reference);
skr_status skr_svg_leave_reference(skr_svg *svg, skr_status status);

// ---- Fragments

// Records what an element contains, in its own user space and without its effects. It sets
// `extent`, which starts empty, to the boxes of that content.
typedef skr_status (*skr_content_recorder)(skr_svg *svg, const skr_item *item, skr_extent *extent);

// Content that was recorded as a fragment.
typedef struct skr_recorded {
  bool done;
  skr_fragment fragment;
  uint64_t instances; // what recording it cost, which each further use is charged too
  skr_extent extent;
} skr_recorded;

skr_status skr_svg_record_fragment(skr_svg *svg, const skr_item *item, skr_content_recorder content,
                                   skr_recorded *recorded);

// Records the item's children at the first call, and only charges for them at later ones.
skr_status skr_svg_record_children_once(skr_svg *svg, const skr_item *item, skr_recorded *recorded);

// Records the element that an feImage refers to, with its style in place but without its ancestors'
// transforms. A circular reference warns and gives 0.
skr_status skr_svg_element_fragment(skr_svg *svg, const skr_node *node, skr_fragment *fragment);
