// The values that animations give to attributes at one moment. They lie over the tree, which always
// holds what the document says, so another moment needs only another overlay.
#pragma once

#include "xml/tree.h"

typedef struct skr_animated_element {
  // A copy of the element with the animated values in its attributes. Its relatives and its index
  // are the original's.
  skr_node node;
  // Animated properties. They beat the style sheets, which a presentation attribute would not.
  skr_attribute *properties;
  uint16_t property_count;
} skr_animated_element;

// All zeros is an empty one.
typedef struct skr_overlay {
  skr_animated_element **elements; // by node index, with NULL for most; NULL if there are none
  skr_arena arena;
} skr_overlay;

void skr_overlay_free(skr_overlay *overlay);

// Gives an attribute a value, in place of any earlier one. The value must last as long as the
// overlay.
skr_status skr_overlay_set(skr_overlay *overlay, const skr_tree *tree, const skr_node *element,
                           skr_attribute attribute);

// NULL unless the element is animated.
static inline const skr_animated_element *skr_overlay_find(const skr_overlay *overlay,
                                                           const skr_node *element) {
  return overlay->elements ? overlay->elements[element->index] : NULL;
}

// The node to read an element's attributes from. It may be a copy, so do not compare its address.
static inline const skr_node *skr_overlay_apply(const skr_overlay *overlay,
                                                const skr_node *element) {
  const skr_animated_element *animated = skr_overlay_find(overlay, element);
  return animated ? &animated->node : element;
}
