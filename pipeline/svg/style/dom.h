// The document as the style engine in css/ sees it: the tree, its animated values and its style
// sheets.
//
//   dom.c            implements css/dom.h, through which the engine reads the tree
//   defaults.c       the user agent style sheet
//   attributes.c     the attributes that stand for properties
//   sheets.c         hands the document's style sheets to a new styler
//   geometry.c       lengths and transforms, from attributes or the properties that override them
//   pass.c           styles the elements that are rendered
//   content_model.c  which children each element renders
//   setup.c          creates and frees the styler and the tables of the pass
#pragma once

#include "css/styler.h"
#include "svg/overlay.h"

// The size that browsers give to an image that has none, in pixels.
enum { SKR_DEFAULT_WIDTH = 300, SKR_DEFAULT_HEIGHT = 150 };

struct skr_dom {
  skr_tree *tree;
  skr_overlay overlay;
  struct skr_timeline *timeline; // see svg/animation/timeline.h
  struct skr_svg *svg;           // the document, once its timeline is open
  skr_styler *styler;
  skr_point viewport; // of an image that has no size of its own, where it is positive
  // What an element has if CSS sets none of its geometry, so that one comparison can tell.
  const skr_geometry_style *initial_geometry;
  // The property of each presentation attribute, or NULL until it is first needed.
  const struct skr_property *properties[SKR_ATTR_FIRST_PLAIN];
};

// Whether `text`, which may be NULL, is one of `keywords`, which are separated by spaces.
static inline bool skr_is_keyword(const char *text, const char *keywords) {
  return skr_parse_keyword(text, keywords, -1) >= 0;
}

// Creates `dom->styler`. That is NULL while the sheets are being read, and after a failure.
// `options` may be NULL.
skr_status skr_dom_create_styler(skr_dom *dom, const skr_styler_options *options);

// The declarations of the user agent style sheet for an element, or NULL.
const char *skr_default_declarations(const skr_node *element);
