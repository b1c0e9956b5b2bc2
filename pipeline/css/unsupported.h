// What browsers draw and skrender does not: properties, some values of other properties, and
// pseudo-elements. Their declarations go through the cascade like any others, so that there is a
// warning only for one that wins on an element and could change its look.
#pragma once

#include "css/property.h"

// NULL if skrender draws all that browsers do for this property, which may well be nothing. A
// pseudo-element is named with its two colons. `readable` says that properties.c has a reader for
// it.
const struct skr_unsupported *skr_css_find_unsupported(const char *name, size_t size,
                                                       bool readable);

// Warns of those among styler->declarations that an element with this computed style would show.
void skr_css_warn_of_unsupported(skr_styler *styler, const skr_node *element, skr_dom_role role,
                                 const skr_style *style);
