// The style pass: from the tree and its overlay to a computed style for each rendered element.
//
// The pass decides what is rendered. An element gets no style if its parent does not admit it, if
// its conditions fail, if its switch chooses another, or if its display is none. Its descendants
// then get none either. So the recording walk only reads a table, and skips what has no style.
//
// There are three kinds of subtree, and each is styled once, when it is first needed:
//
//   - the document's own content, under the root;
//   - a resource, such as a gradient or a mask, which inherits from its own ancestors;
//   - an instance of a use element's target, which inherits from the use element. It has a table of
//     its own, which all use elements with the same style share.
//
// The results are kept from one recording to the next.
#pragma once

#include "base/table.h"
#include "svg/style/dom.h"

struct skr_svg;

// The styles of a subtree, whose nodes have consecutive indices.
typedef struct skr_style_table {
  size_t first_index;
  const skr_style *styles[];
} skr_style_table;

// NULL if the node is not rendered. It must lie in the table's subtree.
static inline const skr_style *skr_style_of(const skr_style_table *table, const skr_node *node) {
  return table->styles[node->index - table->first_index];
}

// All that the pass has found for a document.
typedef struct skr_computed_styles {
  skr_style_table *document; // also has the content of resources
  bool has_content;          // the elements under the root are in that table
  bool defers_large_groups;  // but for the children of those; see svg/large_groups.h
  // By node index: the styles of resources, and of their ancestors that are not rendered.
  skr_table unrendered;
  // For each skr_instance_kind: an skr_style_table for each pair of root and inherited style.
  skr_table instances[2];
  skr_arena arena;
  size_t max_bytes; // of all styles, once the document is edited; see restyle.c
  bool failed;      // a table was left half filled, or is out of date
} skr_computed_styles;

// Creates the styler and empty tables, unless those of an earlier recording can be used (setup.c).
skr_status skr_svg_begin_styles(struct skr_svg *svg);
void skr_svg_free_styles(struct skr_svg *svg);

// Fills svg->styles.document for the root and all that is rendered under it.
skr_status skr_style_document(struct skr_svg *svg);

// The style that an element has at its own position in the document, even if it is not rendered
// there. For a resource, this also puts its content into the document's table.
skr_status skr_style_in_place(struct skr_svg *svg, const skr_node *element,
                              const skr_style **style);

// Fills the document's table for a subtree that has been cleared there. All its ancestors are g, a
// or svg elements.
skr_status skr_style_again(struct skr_svg *svg, const skr_node *element);

// Fills the document's table for one child of a large group, whose style is `inherited`.
skr_status skr_style_deferred_child(struct skr_svg *svg, const skr_style *inherited,
                                    const skr_node *child);

typedef enum skr_instance_kind {
  SKR_INSTANCE_OF_USE,  // selectors see nothing outside it, and its root may be a symbol
  SKR_INSTANCE_IN_PLACE // for feImage and glyphs, which draw an element that may not be rendered
} skr_instance_kind;

// The table for the subtree under `root`, inheriting from the style `inherited`, which may be NULL.
skr_status skr_style_instance(struct skr_svg *svg, skr_instance_kind kind,
                              const skr_style *inherited, const skr_node *root,
                              const skr_style_table **table);
