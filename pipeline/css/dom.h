// All that the style engine knows about a document. The document's language implements these
// functions (svg/style/); elements and documents are opaque here.
#pragma once

#include "base/env.h"
#include "css/content_style.h"

typedef struct skr_dom skr_dom;
typedef struct skr_node skr_node;
typedef struct skr_styler skr_styler;

// ---- The tree, which has only elements. Where there is none, these give NULL.

const skr_node *skr_dom_parent(const skr_node *element);
const skr_node *skr_dom_first_child(const skr_node *element);
const skr_node *skr_dom_next_sibling(const skr_node *element);

// Indices rise in document order, and are below the limit. Some are not used.
uint32_t skr_dom_index(const skr_node *element);
uint32_t skr_dom_index_limit(const skr_dom *dom);

// The element that a url() names, if it is one of this document.
const skr_node *skr_dom_follow(const skr_dom *dom, const char *url);

// ---- What selectors test

typedef struct skr_dom_attribute {
  const char *value; // NULL if the element has no such attribute
  uint32_t size;
  uint32_t number; // stands for its name
} skr_dom_attribute;

const char *skr_dom_name(const skr_node *element);
skr_dom_attribute skr_dom_id(const skr_node *element);
skr_dom_attribute skr_dom_classes(const skr_dom *dom, const skr_node *element);

// The number that stands for an attribute's name, even if no element has it. With `prefixed`, the
// attribute may be in any namespace.
uint32_t skr_dom_attribute_number(const skr_dom *dom, const char *name, bool prefixed);
uint32_t skr_dom_attribute_count(const skr_node *element);
skr_dom_attribute skr_dom_attribute_at(const skr_node *element, uint32_t index);
skr_dom_attribute skr_dom_find_attribute(const skr_node *element, uint32_t number);

bool skr_dom_is_empty(const skr_node *element);
bool skr_dom_is_link(const skr_node *element);

// The states of a form control at rest.
typedef enum skr_dom_state {
  SKR_STATE_CHECKED,
  SKR_STATE_DISABLED,
  SKR_STATE_ENABLED
} skr_dom_state;
bool skr_dom_has_state(const skr_node *element, skr_dom_state state);

// What the element itself states, or NULL. A direction is "ltr" or "rtl".
const char *skr_dom_language(const skr_node *element);
const char *skr_dom_direction(const skr_node *element);

// ---- The styles that come from the element and not from a sheet

// Which properties mean something for an element, and how strictly its style attribute is read.
typedef enum skr_dom_role {
  SKR_ROLE_SVG,
  SKR_ROLE_SVG_BOX, // also a CSS box: the root, or a foreignObject
  SKR_ROLE_HTML,
} skr_dom_role;

typedef struct skr_dom_own_style {
  const char *defaults;        // the declarations of a browser's own sheet, or NULL
  skr_dom_attribute attribute; // the style attribute
  skr_dom_role role;
} skr_dom_own_style;

skr_dom_own_style skr_dom_style(const skr_node *element);
skr_dom_own_style skr_dom_pseudo_style(skr_pseudo_element pseudo);

// These two call skr_styler_declare(): for attributes that stand for properties, and for the values
// that the document's own animation elements give.
void skr_dom_declare_attributes(skr_dom *dom, const skr_node *element);
void skr_dom_declare_animated(skr_dom *dom, const skr_node *element);

// Writes a key for all of the above: elements with equal keys get equal declarations. Returns its
// size, which is 0 for an element with none. If that exceeds `room`, call it again with more.
size_t skr_dom_style_key(const skr_dom *dom, const skr_node *element, char *key, size_t room);

// For CSS animations that start from an attribute: its current value, or NULL.
const char *skr_dom_animated_attribute(const skr_dom *dom, const skr_node *element,
                                       const char *name);

// The weighted sum of two paths' data, valid until the next call. NULL if their commands differ.
const char *skr_dom_combine_paths(skr_dom *dom, const char *a, double a_weight, const char *b,
                                  double b_weight);

// `element` gives the line, and may be NULL.
void skr_dom_warn(skr_dom *dom, const skr_node *element, const char *format, ...) SKR_PRINTF(3);
