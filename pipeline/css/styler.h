// The style engine: reads a document's style sheets, and computes the style of an element. It sees
// the document through css/dom.h.
//
// It caches at two levels. Elements with the same declarations share one cascade, and a cascade
// under the same parent style gives the same computed style.
#pragma once

#include "css/style.h"

typedef struct skr_property skr_property;

// In ems.
typedef struct skr_font_units {
  double ex, cap;               // the heights of "x" and of capitals
  double ch, ic;                // the advances of "0" and of an ideograph
  double line;                  // the normal line height
  double script, script_script; // the sizes of the first two levels of scripts in a formula
} skr_font_units;

// All zeros are the defaults.
typedef struct skr_styler_options {
  const char *user_sheet; // CSS that is weaker than the document's own, or NULL
  bool dark;              // the preferred colour scheme
  double font_size;       // of "medium"; 16 by default
  double dpi;             // pixels in an inch; 96 by default
  // Whether "auto" is crisp in shape-rendering, text-rendering and image-rendering.
  bool crisp_shapes, crisp_text, crisp_images;
  // The viewport, for @media and for units such as vw. By default it is the document's own size.
  double width, height;
  bool has_html; // the document may have elements with SKR_ROLE_HTML

  void *user;
  // Fetches the sheet of an @import, a link or an xml-stylesheet instruction, as a block that the
  // styler gives to skr_free(). `url` is relative to the document. To skip the sheet, warn and
  // return SKR_OK with *bytes NULL.
  skr_status (*load)(void *user, const skr_node *origin, const char *url, void **bytes,
                     size_t *size);
  // Replaces the usual values in `units` by those that the font has. `origin` may be NULL.
  skr_status (*measure_font)(void *user, const skr_node *origin, const skr_text_style *font,
                             skr_font_units *units);
} skr_styler_options;

// The document must outlive the styler, and the styler its styles.
skr_status skr_styler_create(skr_env *env, skr_dom *dom, const skr_styler_options *options,
                             skr_styler **styler);
void skr_styler_destroy(skr_styler *styler);

// For later work under another context.
void skr_styler_set_env(skr_styler *styler, skr_env *env);

// The first failure, after which the styler is of no more use. A call that returns no status may
// fail too, and its value then looks invalid, so ask before such a result is trusted.
skr_status skr_styler_status(const skr_styler *styler);

// ---- Style sheets (sheet.c). Add them in document order, before any element is styled. `origin`
// is the element that holds or links the sheet, for warnings.

// The document's own size is the viewport, unless the options give one.
void skr_styler_begin_sheets(skr_styler *styler, double width, double height);
void skr_styler_add_sheet(skr_styler *styler, const skr_node *origin, const char *text,
                          size_t size);
void skr_styler_link_sheet(skr_styler *styler, const skr_node *origin, const char *url);
skr_status skr_styler_end_sheets(skr_styler *styler);

bool skr_css_media_holds(skr_styler *styler, const char *queries); // conditions.c

// The first @font-face rule, or NULL.
const skr_css_font_face *skr_styler_font_faces(const skr_styler *styler);

// ---- Elements

// The style of `element` as a child of something with the style `parent`, which is NULL for the
// root. Under a use element, `top` is the element that it refers to, and selectors see nothing
// outside that; elsewhere it is NULL. Invalid declarations are skipped with a warning.
skr_status skr_styler_compute(skr_styler *styler, const skr_style *parent, const skr_node *element,
                              const skr_node *top, const skr_style **style);

// The style of a pseudo-element, or NULL if no rule names it. `parent` is what the call above gave
// for `element`.
skr_status skr_styler_compute_pseudo(skr_styler *styler, const skr_style *parent,
                                     const skr_node *element, skr_pseudo_element pseudo,
                                     const skr_style **style);

// NULL if it is unknown (properties.c).
const skr_property *skr_find_property(skr_styler *styler, const char *name, size_t size);

// For css/dom.h: declares a property of the element that is being styled, with a value in the
// syntax of a presentation attribute. If either is NULL, nothing is declared (declarations.c).
void skr_styler_declare(skr_styler *styler, const skr_property *property, const char *value);

// ---- Lengths in attributes (values.c). These are like the parsers of css/values.h, with any unit,
// calc() and var(). `style` gives the font, and may be NULL.

bool skr_parse_length(skr_styler *styler, const skr_style *style, const char *text,
                      skr_length *length);
// The same for width and height. With var() these are read as CSS, and so need a unit.
bool skr_parse_size(skr_styler *styler, const skr_style *style, const char *text,
                    skr_length *length);
// The next length of a list: blanks, a length, and the separator after it.
bool skr_scan_list_length(skr_styler *styler, const skr_style *style, const char **cursor,
                          skr_length *length);

// The geometry part that all styles share in which CSS sets no position, size or transform.
const skr_geometry_style *skr_styler_initial_geometry(const skr_styler *styler);
