// The overlay: the values that animations give to attributes at one moment.
//
// The tree always holds what the document says. An animated element has a copy here, which readers
// of attributes use in its place. So another moment needs only another overlay.
#pragma once

#include "css/animation/animation.h"
#include "xml/tree.h"

// A property's value that takes arithmetic, which the style engine does.
typedef struct skr_animated_sum {
  struct skr_animated_sum *next; // lies over this one
  skr_attr name;
  skr_weighted_sum sum;
} skr_animated_sum;

typedef struct skr_animated_element {
  // A copy of the element with the animated values in its attributes. Its parent, children,
  // siblings and index are the original's.
  skr_node node;
  // Animated properties are kept apart, because they override the style sheets and presentation
  // attributes do not. The sums apply after the plain values.
  skr_attribute *properties;
  uint16_t property_count;
  skr_animated_sum *sums, *last_sum;
  bool moves; // it has a motion, from animateMotion, which applies outside its own transform
  skr_affine motion;
} skr_animated_element;

// All zeros is an empty overlay.
typedef struct skr_overlay {
  skr_time time;
  skr_animated_element **elements; // by node index; the array is NULL if nothing is animated
  skr_arena arena;
  SKR_ARRAY(char) text; // scratch
} skr_overlay;

void skr_overlay_free(skr_overlay *overlay);

// Gives an attribute a value, in place of any earlier one. Here and below, text must last as long
// as the overlay.
skr_status skr_overlay_set(skr_overlay *overlay, const skr_tree *tree, const skr_node *element,
                           skr_attribute attribute);
skr_status skr_overlay_add_sum(skr_overlay *overlay, const skr_tree *tree, const skr_node *element,
                               skr_attr name, const skr_weighted_sum *sum);
skr_status skr_overlay_set_motion(skr_overlay *overlay, const skr_tree *tree,
                                  const skr_node *element, skr_affine motion);

// Takes an element's entry out, and returns it or NULL. It lasts as long as the arena.
const skr_animated_element *skr_overlay_remove(skr_overlay *overlay, const skr_node *element);

// How two entries of an element differ, as these bits. Either may be NULL.
enum {
  SKR_PROPERTY_DIFFERS = 1,
  SKR_ATTRIBUTE_DIFFERS = 2,  // or the motion
  SKR_CONTENT_MAY_DIFFER = 4, // the difference is not only in the element's place or opacity
  SKR_CLASS_DIFFERS = 8,
};
unsigned skr_overlay_compare(const skr_node *element, const skr_animated_element *a,
                             const skr_animated_element *b);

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
