// Updating: styles and records again only the elements that a change reaches, and puts their nodes
// into a version of the picture.
//
//   1. The subtree of each changed element is styled again. It, and all whose styles now differ,
//      are dirty.
//   2. A walk from the root that enters only the ancestors of dirty elements finds the parts: the
//      smallest subtrees around them that can be recorded alone. An element is not one if something
//      above it depends on what it draws, as a filter, a mask or a text does.
//   3. The parts are recorded into a small picture, and replace their old nodes.
//
// A change that reaches further, through a reference or a backdrop, is not handled here.
#pragma once

#include "svg/convert.h"

typedef struct skr_changed_element {
  const skr_node *node;
  bool only_style; // it draws the same if its computed style is
  bool is_shallow; // nothing changes that is inherited, or that decides what is rendered
} skr_changed_element;

typedef SKR_ARRAY(const skr_node *) skr_node_list;

// Step 1 (style/restyle.c). The dirty elements come in the document's order. If `*is_local` is
// false they mean nothing, and all styles have been dropped.
skr_status skr_svg_restyle(skr_svg *svg, skr_context *context, const skr_changed_element *changes,
                           size_t count, skr_node_list *dirty, bool *is_local);

// Steps 2 and 3, for a picture that was recorded for `purpose`. `*version` stays NULL if the
// document has to be recorded whole, or if that would be as quick.
skr_status skr_svg_record_dirty(skr_svg *svg, const skr_node_list *dirty, skr_purpose purpose,
                                const skr_picture *picture, skr_picture **version);

// Whether the element only passes on a transform, a viewport and effects to its children.
static inline bool skr_is_plain_container(const skr_node *node) {
  return node->tag == SKR_TAG_G || node->tag == SKR_TAG_A || node->tag == SKR_TAG_SVG;
}

// ---- For the walk, during step 2

// In place of recording the children of `parent`.
skr_status skr_svg_focus_children(skr_svg *svg, const skr_item *parent);

// Says that the element in hand depends on what it holds.
void skr_svg_focus_needs_content(skr_svg *svg);
