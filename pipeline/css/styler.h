// The style engine: reads a tree's style sheets, and gives each element its computed style.
//
// Work is done on demand and remembered twice over: elements with the same declarations share one
// cascade, and a cascade under the same parent style gives the same computed style.
#pragma once

#include "css/style.h"

typedef struct skr_styler skr_styler;

// As shares of the font size.
typedef struct skr_font_units {
  double ex, cap; // the heights of "x" and of capitals
  double ch, ic;  // the advances of "0" and of an ideograph
  double line;    // the normal line height
} skr_font_units;

// All zeros are the defaults.
typedef struct skr_styler_options {
  const char *user_sheet; // CSS that is weaker than the document's own, or NULL
  bool dark;              // the preferred colour scheme
  double font_size;       // of "medium"; 16 by default
  double dpi;             // pixels in an inch; 96 by default
  // Whether "auto" is crisp in shape-rendering, text-rendering and image-rendering.
  bool crisp_shapes, crisp_text, crisp_images;
  // The viewport, for @media and for units such as vw. By default it is the root's own size.
  double width, height;

  void *user;
  // Fetches the sheet of an @import, a link or an xml-stylesheet instruction, as a block that the
  // styler gives to skr_free(). `url` is relative to the document. To skip the sheet, warn and
  // return SKR_OK with *bytes NULL.
  skr_status (*load)(void *user, const skr_node *origin, const char *url, void **bytes,
                     size_t *size);
  // Replaces the usual values in `units` by those that the font has.
  skr_status (*measure_font)(void *user, const skr_text_style *font, skr_font_units *units);
} skr_styler_options;

// The tree must outlive the styler, and the styler its styles. `options` may be NULL.
skr_status skr_styler_create(skr_tree *tree, const skr_styler_options *options,
                             skr_styler **styler);
void skr_styler_destroy(skr_styler *styler);

// The first failure, after which the styler is of no more use. The calls of css/element.h have
// no way to report one, so ask before their results are trusted.
skr_status skr_styler_status(const skr_styler *styler);

// The style of `element` as a child of something with the style `parent`, which is NULL for the
// root. For what a use element refers to, pass the style of the use. Under a use, `top` is its
// target, and selectors see nothing around that. Invalid declarations are skipped with a warning.
skr_status skr_style_instance(skr_styler *styler, const skr_style *parent, const skr_node *element,
                              const skr_node *top, const skr_style **style);

// The same where selectors see the whole document.
static inline skr_status skr_style_child(skr_styler *styler, const skr_style *parent,
                                         const skr_node *element, const skr_style **style) {
  return skr_style_instance(styler, parent, element, NULL, style);
}

// The style that `element` has at its own place in the tree: for paint servers, stops, clip paths,
// masks, markers and filters. The styles of its ancestors are remembered.
skr_status skr_style_in_place(skr_styler *styler, const skr_node *element, const skr_style **style);

// The first @font-face rule, or NULL.
const skr_css_font_face *skr_styler_font_faces(const skr_styler *styler);
