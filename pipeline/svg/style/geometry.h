// An element's lengths, path data and transform. These stay out of its computed style, which like
// elements could not share otherwise; but CSS may override them, and their units depend on it.
#pragma once

#include "svg/style/dom.h"

// The length that an attribute holds, or that the property of the same name does where the element
// has such a property. "auto" is accepted for width, height, rx and ry. Returns false and leaves
// `length` alone if it is missing, or if it is invalid, which is also a warning.
bool skr_element_length(const skr_dom *dom, const skr_node *element, const skr_style *style,
                        skr_attr name, skr_length *length);

// Path data, or NULL.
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
