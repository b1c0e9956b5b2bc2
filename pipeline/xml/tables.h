// The private part of a tree: its tables of names and ids, and the warnings that it has given.
#pragma once

#include "base/table.h"
#include "xml/tree.h"

// After this many different warnings, more would not help the reader.
enum { SKR_MAX_TREE_WARNINGS = 200 };

// An element with no skr_tag of its own keeps its name in an extra first attribute, with this
// number.
#define SKR_ATTR_ELEMENT_NAME UINT32_MAX

// In a tree that keeps all, an element with a prefix has its whole name in one more.
#define SKR_ATTR_QUALIFIED_NAME (UINT32_MAX - 3)

// Such a tree also keeps comments in attributes; see comments.h.
#define SKR_ATTR_COMMENTS (UINT32_MAX - 4)
#define SKR_ATTR_CLOSING_COMMENTS (UINT32_MAX - 5)

typedef enum skr_namespace {
  SKR_NAMESPACE_NONE, // or, for a prefix, not declared
  SKR_NAMESPACE_SVG,
  SKR_NAMESPACE_XHTML,
  SKR_NAMESPACE_MATHML,
  SKR_NAMESPACE_XLINK,
  SKR_NAMESPACE_XINCLUDE,
  SKR_NAMESPACE_OTHER,
} skr_namespace;

// A name as the document spells it. A prefix is entered with its colon, as "xlink:".
typedef struct skr_xml_name {
  const char *text, *local;
  struct skr_xml_name *prefix;   // or NULL
  struct skr_xml_name *follower; // the name that last came after it, or NULL
  uint32_t size;
  uint32_t attribute; // what skr_attribute.name is for it
  uint32_t last_used; // the last element that had this attribute, to find one given twice
  uint8_t svg, html;  // skr_tag of the local name in each namespace; 0 until an element has it
  uint8_t binding;    // skr_namespace that it stands for now, if it is a prefix
  bool declares;      // it is xmlns or xmlns:something
} skr_xml_name;

typedef struct skr_tree_tables {
  char *text;                 // the document, if attribute values point into it
  const char *final_comments; // those after the root, or NULL
  skr_table names, ids;
  uint32_t warning_count;
  uint64_t warnings[SKR_MAX_TREE_WARNINGS]; // hashes
} skr_tree_tables;

// The same nodes for another thread, with an environment and a list of warnings of its own. It owns
// nothing, and changes nothing in the tree.
typedef struct skr_tree_view {
  skr_tree tree;
  skr_tree_tables tables;
} skr_tree_view;

static inline skr_tree *skr_tree_make_view(const skr_tree *tree, skr_env *env,
                                           skr_tree_view *view) {
  *view = (skr_tree_view){.tree = *tree, .tables = *tree->tables};
  view->tree.env = env;
  view->tree.tables = &view->tables;
  view->tree.arena = (skr_arena){0};
  view->tree.is_view = true;
  return &view->tree;
}
