// Turns a reader's events into a tree: resolves namespaces, gives names their numbers, indexes ids,
// and checks the limits on elements and depth. A start tag is its attributes, then
// skr_builder_open().
#pragma once

#include "xml/comments.h"

typedef struct skr_open_element {
  skr_node *node, *last_child;
  const skr_xml_name *name;
  size_t undo_count;      // the height of the undo stack before its own namespace declarations
  bool keeps_text;        // all text under it matters
  bool may_be_referenced; // it or an ancestor has an id, so a tref may show its text
  bool in_foreign_object;
  bool rebinds; // it or an ancestor gives a prefix another meaning than the root does
} skr_open_element;

typedef struct skr_pending_attribute {
  const skr_xml_name *name;
  const char *value;
  uint32_t size;
} skr_pending_attribute;

// What a prefix meant before an element declared it anew.
typedef struct skr_binding_undo {
  skr_xml_name *prefix;
  uint8_t binding;
} skr_binding_undo;

typedef struct skr_pending_id {
  skr_node *node; // NULL in a free place
  const skr_attribute *id;
} skr_pending_id;

enum { SKR_PENDING_IDS = 8 };

typedef struct skr_builder {
  skr_env *env;
  skr_tree *tree;
  SKR_ARRAY(skr_open_element) open;
  SKR_ARRAY(skr_pending_attribute) pending;
  SKR_ARRAY(skr_binding_undo) undo;
  skr_text_array text; // since the last tag
  // The same text with the comments in it, up to the last of them; empty if there has been none.
  skr_text_array commented;
  size_t commented_text; // how much of `text` that holds
  size_t undo_count;     // the height of `undo` after the innermost open element's declarations
  uint32_t element_count;
  skr_pending_id ids[SKR_PENDING_IDS]; // a ring of those that are not in the index yet
  size_t next_id;
  SKR_ARRAY(skr_pending_id) segment_ids;
  skr_xml_name no_prefix;
  skr_xml_name *last_name; // of a tag or an attribute
  bool keeps_all;          // as in skr_tree_options
  bool for_segment;        // it only lists its ids, in `segment_ids`
  bool no_namespaces;      // the root has none, so the document was probably cut out of HTML
} skr_builder;

// Free the builder also if this fails. Take its tree first, by setting the member to NULL.
skr_status skr_builder_init(skr_env *env, skr_builder *builder);
void skr_builder_free(skr_builder *builder);

// `value` must last as long as the tree, and have a zero byte at `value_size`.
skr_status skr_builder_attribute(skr_builder *builder, const char *name, size_t name_size,
                                 const char *value, size_t value_size);
skr_status skr_builder_open(skr_builder *builder, const char *name, size_t size, uint32_t line);
skr_status skr_builder_close(skr_builder *builder);

// Whether text here would be kept. A reader may skip the call to skr_builder_text() otherwise.
static inline bool skr_builder_wants_text(const skr_builder *builder) {
  const skr_open_element *inner = &builder->open.items[builder->open.count - 1];
  return inner->keeps_text || inner->may_be_referenced || builder->keeps_all;
}

skr_status skr_builder_text(skr_builder *builder, const char *text, size_t size);

// Both do nothing unless the builder keeps all. `text` and `data` are without their delimiters.
skr_status skr_builder_comment(skr_builder *builder, const char *text, size_t size);
skr_status skr_builder_instruction(skr_builder *builder, const char *target, size_t target_size,
                                   const char *data, size_t data_size);

// Keeps the comments that follow the root.
skr_status skr_builder_finish(skr_builder *builder);

// For builder.c, from comments.c. Each uses up the comments since the last tag. The first gives
// them to the text node that has just been made, which has room for two attributes. The second
// makes them an element's attribute `name`, or removes that if there are none.
skr_status skr_builder_comment_text(skr_builder *builder, skr_node *text);
skr_status skr_builder_comment_element(skr_builder *builder, skr_node *element, uint32_t name);

// The data of an xml-stylesheet processing instruction.
skr_status skr_builder_stylesheet(skr_builder *builder, const char *data, size_t size,
                                  uint32_t line);

// ---- Reading in segments; see segments.c

// A builder for some part of the root's content, with the namespaces that `document` has now. Its
// one open element stands for whatever is open there.
skr_status skr_builder_init_for_segment(skr_env *env, const skr_builder *document,
                                        skr_builder *builder);

// Takes over the memory of a segment's tree, and learns its names. This comes before its nodes.
skr_status skr_builder_adopt_tables(skr_builder *builder, skr_tree *segment);

// What the nodes of a segment's tree still need to become the document's. The shifts wrap round.
typedef struct skr_adoption {
  const skr_node *parent; // of the outermost
  uint32_t index_shift, number_shift;
} skr_adoption;

// Links in elements of a segment's tree that follow each other, and counts them with all that they
// hold. It goes through none of them: the caller sees to their ids, and carries out `adoption`.
skr_status skr_builder_adopt(skr_builder *builder, skr_node *first, skr_node *last,
                             uint32_t node_count, uint32_t element_count, skr_adoption *adoption);
skr_status skr_builder_queue_id(skr_builder *builder, skr_pending_id next);
