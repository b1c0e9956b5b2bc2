// The document tree: bytes become elements and text in one arena, with names as enums.
//
// Every string is UTF-8, ends in a zero byte, and lives as long as the tree. Text nodes are kept
// only where they can matter: under text, style, title and foreignObject, and in what tref may
// refer to. Attributes in editors' private namespaces are dropped. A tree that may be written out
// again keeps both; see skr_tree_options.
#pragma once

#include "base/memory.h"
#include "xml/names.h"

#include <skrender/document.h>

typedef struct skr_attribute {
  const char *value; // entities are expanded; blanks at either end are kept
  uint32_t length;
  uint32_t name; // a skr_attr, or a larger number for a name that is not listed
} skr_attribute;

typedef struct skr_node {
  const struct skr_node *parent, *first_child, *next;
  skr_attribute *attributes;
  uint32_t line;
  uint32_t index;  // in document order, below skr_tree.node_count: a key for side tables
  uint32_t number; // an element's place among the elements, from 1; otherwise 0
  uint16_t attribute_count;
  uint8_t tag;    // skr_tag
  bool is_target; // skr_tree_follow() has led here, so other elements may depend on it
} skr_node;

typedef SKR_ARRAY(const skr_node *) skr_sheet_list;
typedef SKR_ARRAY(char) skr_text_array;

typedef struct skr_tree {
  skr_env *env;
  const skr_node *root; // an svg element
  uint32_t node_count;
  uint32_t tag_counts[SKR_TAG_COUNT];
  bool has_conditions; // an element has requiredExtensions or systemLanguage
  bool is_view;        // for another thread; see tables.h
  size_t input_bytes;  // after gunzip
  // In document order: style and link elements. An xml-stylesheet instruction counts as a link.
  skr_sheet_list sheets;
  skr_arena arena; // later steps may allocate here what lives as long as the tree
  struct skr_tree_tables *tables;
} skr_tree;

// All zeros are the defaults.
typedef struct skr_tree_options {
  skr_position *where;                 // receives the place of a fault in the XML
  const struct skr_xml_loader *loader; // of included files; see xinclude.h
  bool keeps_all; // also the comments, attributes, prefixes and text that do not matter to drawing
} skr_tree_options;

// Parses SVG, which may be gzipped and in any encoding, within the limits on input, elements, depth
// and entities. `block` comes from skr_alloc(), has room for a byte past `size`, and
// is the tree's to free, also when this fails.
skr_status skr_tree_read(skr_env *env, void *block, size_t size, const skr_tree_options *options,
                         skr_tree **tree);
void skr_tree_destroy(skr_tree *tree);

// The first element with this id, or NULL.
const skr_node *skr_tree_find(const skr_tree *tree, const char *id, size_t length);

// The element that a URL such as " #caf%C3%A9" names. NULL if there is none, if the URL leads to
// another document, or if `url` is NULL.
const skr_node *skr_tree_follow(const skr_tree *tree, const char *url);

// The same, for a link through which nothing is drawn: it does not make the element `is_target`.
const skr_node *skr_tree_look_up(const skr_tree *tree, const char *url);

// Warns with the line of `node`, which may be NULL, unless the same words were said before. After
// some hundreds of different warnings, it says that there are more and falls silent.
void skr_tree_warn(skr_tree *tree, const skr_node *node, const char *format, ...) SKR_PRINTF(3);

// The element's local name, also where the tag is an unknown or foreign one.
const char *skr_node_name(const skr_node *node);

// A number that no attribute has.
#define SKR_ATTR_ABSENT (UINT32_MAX - 2)

// What skr_attribute.name is for this spelling. Returns false if the document has no such name.
bool skr_tree_attribute_number(const skr_tree *tree, const char *name, uint32_t *number);

// The same, and adds the name if need be (builder.c).
skr_status skr_tree_enter_attribute(skr_tree *tree, const char *name, uint32_t *number);

// The spelling for such a number, or NULL if it stands for no attribute.
const char *skr_tree_attribute_name(const skr_tree *tree, uint32_t number);

// The number of nodes in a subtree. Their indices are consecutive.
size_t skr_subtree_size(const skr_tree *tree, const skr_node *top);

// Whether all text under such an element matters, blanks too.
static inline bool skr_tag_keeps_text(skr_tag tag) {
  return tag == SKR_TAG_TEXT || tag == SKR_TAG_TITLE || tag == SKR_TAG_FOREIGN_OBJECT ||
         tag == SKR_TAG_STYLE || tag == SKR_TAG_HTML_STYLE;
}

static inline const skr_attribute *skr_node_attribute(const skr_node *node, skr_attr name) {
  for (uint32_t i = 0; i < node->attribute_count; i++)
    if (node->attributes[i].name == (uint32_t)name)
      return &node->attributes[i];
  return NULL;
}

// The attribute's value, or NULL.
static inline const char *skr_node_get(const skr_node *node, skr_attr name) {
  const skr_attribute *attribute = skr_node_attribute(node, name);
  return attribute ? attribute->value : NULL;
}

// href, or else xlink:href, or NULL.
static inline const char *skr_node_href(const skr_node *node) {
  const char *href = skr_node_get(node, SKR_ATTR_HREF);
  return href ? href : skr_node_get(node, SKR_ATTR_XLINK_HREF);
}

// The characters of a SKR_TAG_CHARACTERS node. Two text nodes are never neighbours.
static inline const skr_attribute *skr_node_text(const skr_node *node) {
  return &node->attributes[0];
}

static inline bool skr_node_is_html(const skr_node *node) {
  return node->tag >= SKR_TAG_HTML_UNKNOWN;
}

// The node after `node` in document order that is still under `top`, or NULL.
static inline const skr_node *skr_node_following(const skr_node *node, const skr_node *top) {
  if (node->first_child)
    return node->first_child;
  while (node != top && !node->next)
    node = node->parent;
  return node == top ? NULL : node->next;
}
