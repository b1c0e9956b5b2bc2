// What a document keeps for the calls of skrender/edit.h.
//
//   editor.c     makes the editor, and gives elements their handles
//   commit.c     brings the picture up to date after edits, or undoes them
//   queries.c    finds elements, also by hit tests
//   content.c    reads and sets attributes and text, and adds and removes elements
//   classes.c    the same for the parts of the style and class attributes
//   values.c     checks the values of attributes
#pragma once

#include "svg/document.h"
#include "xml/edit.h"

#include <skrender/edit.h>

typedef struct skr_handled_node {
  skr_element handle;
  const skr_node *node;
} skr_handled_node;

typedef struct skr_editor {
  skr_document *document;
  skr_context *context; // of the call in hand
  skr_env *env;
  skr_tree *tree;

  // An element's number changes when others come or go, and its handle does not.
  SKR_ARRAY(skr_handled_node) by_handle; // sorted; it may still have removed elements
  SKR_ARRAY(skr_handled_node) by_number; // less one
  skr_element last_handle;
  bool needs_reindexing; // the tree's numbers and tables are out of date, and so is `by_number`

  // The edits that the picture does not show yet.
  bool gathering; // between skr_document_begin_edits() and its end
  skr_undo_log log;
  SKR_ARRAY(skr_changed_element) changes;
  bool reopens;          // some edit may change anything
  size_t known_names;    // in the tree, when the style sheets were read
  size_t max_tree_bytes; // before it is read anew, to free what edits have left behind

  // What the last call returned, and room for what the one in hand builds.
  SKR_ARRAY(skr_element) elements;
  skr_text_array text, scratch;
  skr_element_place place;
} skr_editor;

static inline bool skr_is_animation(skr_tag tag) {
  return (tag >= SKR_TAG_ANIMATE && tag <= SKR_TAG_ANIMATE_TRANSFORM) || tag == SKR_TAG_SET;
}

// ---- editor.c

// Every public call begins with one of these.
skr_status skr_editor_of(skr_context *context, skr_document *document, skr_editor **editor);
skr_status skr_editor_for(skr_context *context, skr_document *document, skr_element element,
                          skr_editor **editor, const skr_node **node);

skr_status skr_editor_node(const skr_editor *editor, skr_element element, const skr_node **node);

// Brings the tree's numbers and tables up to date, as skr_editor_handle() needs them.
skr_status skr_editor_reindex(skr_editor *editor);

// Fills `by_number` from the tree's numbers. It has room for that after an undo.
void skr_editor_map_numbers(skr_editor *editor);

// 0 for NULL.
static inline skr_element skr_editor_handle(const skr_editor *editor, const skr_node *node) {
  return node ? editor->by_number.items[node->number - 1].handle : 0;
}

// Gives handles to the elements of a new subtree, in their order.
skr_status skr_editor_add_handles(skr_editor *editor, const skr_node *top);

// Appends to a text, and leaves a zero byte past its count.
skr_status skr_editor_append(const skr_editor *editor, skr_text_array *text, const char *bytes,
                             size_t size);

// Makes what was built in `scratch` the text that the call returns. Its arguments may lie in the
// one before.
const char *skr_editor_return_scratch(skr_editor *editor);

// A styler with no sheets, for parsing selectors and values. Destroy `dom->styler` afterwards.
skr_status skr_editor_plain_styler(const skr_editor *editor, skr_dom *dom);

// ---- commit.c

// Ends an edit of the tree, which has gone as `status` says. On success the picture is brought up
// to date, unless edits are being gathered. On any failure all is undone.
skr_status skr_editor_finish_edit(skr_editor *editor, skr_status status);

// A document with no fonts of its own would start the font libraries for each recording. Between
// these two it has a set that the context keeps. The second returns `status`.
skr_status skr_editor_lend_fonts(const skr_editor *editor, skr_fonts **own);
skr_status skr_editor_return_fonts(const skr_editor *editor, skr_fonts *own, skr_status status);

// ---- content.c

// Sets an attribute whose value has been checked, and finishes the edit.
skr_status skr_editor_store(skr_editor *editor, const skr_node *element, uint32_t name,
                            const char *value);

// ---- values.c

// These fail with SKR_ERROR_ARGUMENT, and a message that quotes the value.
skr_status skr_check_attribute(const skr_editor *editor, const skr_node *element, skr_attr name,
                               const char *value);
skr_status skr_check_property(const skr_editor *editor, const char *name, const char *value);
