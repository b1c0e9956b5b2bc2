// CSS Motion Path: the transform that puts an element on its offset-path.
#pragma once

#include "svg/style/dom.h"

// The transform goes between `transform` and `scale`, and like them it is about `origin`. `box` is
// the element's reference box. A failure is kept in the styler, and gives the identity.
skr_affine skr_offset_transform(const skr_dom *dom, const skr_node *element, const skr_style *style,
                                skr_rect box, skr_point origin);
