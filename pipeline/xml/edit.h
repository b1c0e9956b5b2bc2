// Edits of a tree, which can be undone together.
//
// Nodes stay where they are, and old strings stay in the arena, so whatever points into the tree
// remains valid. After an edit that adds or removes nodes or changes an id, the tree's indices and
// tables are out of date until skr_tree_reindex().
#pragma once

#include "xml/comments.h"

// All zeros is an empty log.
typedef struct skr_undo_log {
  SKR_ARRAY(struct skr_saved_node) nodes;
  // The tables from before the first reindexing, if there has been one.
  bool has_tables;
  skr_table ids;
  skr_sheet_list sheets;
} skr_undo_log;

// Both empty the log, and neither can fail.
void skr_tree_keep_edits(skr_undo_log *log);
void skr_tree_undo_edits(skr_tree *tree, skr_undo_log *log);
void skr_undo_log_free(skr_undo_log *log);

// Fails with SKR_ERROR_ARGUMENT unless XML can hold the text. `what` names it in the message.
skr_status skr_check_xml_text(skr_env *env, const char *what, const char *text);

// Copies the value. NULL removes the attribute. `log` is NULL while the tree is being built.
skr_status skr_tree_set_attribute(skr_tree *tree, skr_undo_log *log, const skr_node *element,
                                  uint32_t name, const char *value);

// Makes the text all of the element's content, in place of its comments too. `*in_place` says that
// one text node has only changed its characters.
skr_status skr_tree_set_text(skr_tree *tree, skr_undo_log *log, const skr_node *element,
                             const char *text, bool *in_place);

// Puts a copy of `node`, which is in the tree `source`, and of all under it, into `parent`. It goes
// after `previous`, or first if that is NULL, and after the comments that stand there.
skr_status skr_tree_insert_copy(skr_tree *tree, skr_undo_log *log, const skr_node *parent,
                                const skr_node *previous, const skr_tree *source,
                                const skr_node *node, const skr_node **copy);

// Puts comments, which may be NULL, just before the element `next`, or last in `parent` if that is
// NULL.
skr_status skr_tree_insert_comments(skr_tree *tree, skr_undo_log *log, const skr_node *parent,
                                    const skr_node *next, const char *comments);

// The comments before the element stay.
skr_status skr_tree_remove(skr_tree *tree, skr_undo_log *log, const skr_node *element);

// The sibling before `node`, or with a NULL `node` the last child. NULL if there is none.
const skr_node *skr_child_before(const skr_node *parent, const skr_node *node);

// False for a node that has been removed, or that lies under one.
bool skr_tree_holds(const skr_tree *tree, const skr_node *node);

skr_status skr_tree_reindex(skr_tree *tree, skr_undo_log *log);

// ---- Writing (writer.c)

// An include element that has been carried out stays in the tree, without its href, before what it
// brought in. Only a copy that must have the very same elements needs it.
typedef enum skr_write_purpose { SKR_WRITE_FILE, SKR_WRITE_COPY } skr_write_purpose;

// Replaces `out` by the document, in UTF-8 and with a zero byte past the count.
skr_status skr_tree_write(const skr_tree *tree, skr_write_purpose purpose, skr_text_array *out);
