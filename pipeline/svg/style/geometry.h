// Reads an element's lengths, path data and transform.
//
// These attributes differ for nearly every element, so they are not part of the computed style,
// which similar elements share. They still depend on it: CSS may override them, and units such as
// em refer to the font.
#pragma once

#include "svg/style/dom.h"

// The length that an attribute holds, or that the property of the same name does where the element
// has such a property. "auto" is accepted for width, height, rx and ry. Returns false and leaves
// `length` alone if it is missing, or if it is invalid, which is also a warning.
bool skr_element_length(const skr_dom *dom, const skr_node *element, const skr_style *style,
                        skr_attr name, skr_length *length);

// The d property, or else the d attribute, or NULL.
static inline const char *skr_element_path_data(const skr_dom *dom, const skr_node *element,
                                                const skr_style *style) {
  return style->geometry->d ? style->geometry->d
                            : skr_node_get(skr_overlay_apply(&dom->overlay, element), SKR_ATTR_D);
}

// The element's whole transform: the attribute `name` (transform, gradientTransform or
// patternTransform) or the properties that override it, about the transform-origin. `box` is the
// one that style->geometry->transform_box names; for the view box, that is (0, 0) and the size of
// the nearest viewport. Returns false, with the identity, if the element sets no valid transform.
bool skr_element_transform(const skr_dom *dom, const skr_node *element, const skr_style *style,
                           skr_attr name, skr_rect box, skr_affine *transform);
