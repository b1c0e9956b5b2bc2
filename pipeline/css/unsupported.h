// What browsers draw and skrender does not: properties, some values of other properties, and
// pseudo-elements. Their declarations go through the cascade like any others, so that there is a
// warning only for one that wins on an element and could change its look.
#pragma once

#include "css/property.h"

// The entry for a property or a pseudo-element, which is named with its two colons. NULL if nothing
// about it is unsupported. With `readable`, properties.c parses the property, so only some of its
// values can be unsupported.
const struct skr_unsupported *skr_css_find_unsupported(const char *name, size_t size,
                                                       bool readable);

// Warns of each unsupported declaration in styler->declarations that a browser would show on this
// element.
void skr_css_warn_of_unsupported(skr_styler *styler, const skr_node *element, skr_dom_role role,
                                 const skr_style *style);
