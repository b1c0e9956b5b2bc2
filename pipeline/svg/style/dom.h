// A tree as the style engine sees it: with its animated values and its style sheets.
//
//   dom.c       answers the questions of css/dom.h
//   defaults.c  a browser's own sheet, and the attributes that stand for properties
//   sheets.c    hands the document's sheets to a new styler
//   geometry.c  lengths and transforms, from attributes or from the properties that override them
//   pass.c      styles the elements that are rendered
#pragma once

#include "css/styler.h"
#include "svg/overlay.h"

// What browsers give to a picture that has no size at all.
enum { SKR_DEFAULT_WIDTH = 300, SKR_DEFAULT_HEIGHT = 150 };

struct skr_dom {
  skr_tree *tree;
  skr_overlay overlay;
  skr_styler *styler;
  const skr_geometry_style *initial_geometry;                  // the styler's
  const struct skr_property *properties[SKR_ATTR_FIRST_PLAIN]; // by attribute, once it was met
};

// Makes `dom->styler`, which stays NULL until it has read all sheets and on failure. `options` may
// be NULL.
skr_status skr_dom_create_styler(skr_dom *dom, const skr_styler_options *options);

// What a browser's own style sheet says of the element, or NULL.
const char *skr_default_declarations(const skr_node *element);
