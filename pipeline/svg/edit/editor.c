// Makes a document's editor, and keeps the handles of its elements.
#include "svg/edit/editor.h"

#include <stdlib.h>

void skr_editor_destroy(skr_editor *editor) {
  if (!editor)
    return;
  skr_undo_log_free(&editor->log);
  skr_free(editor->by_handle.items);
  skr_free(editor->by_number.items);
  skr_free(editor->changes.items);
  skr_free(editor->elements.items);
  skr_free(editor->text.items);
  skr_free(editor->scratch.items);
  skr_free(editor);
}

bool skr_editor_is_gathering(const skr_editor *editor) {
  return editor && editor->gathering;
}

// ---- Handles

skr_status skr_editor_add_handles(skr_editor *editor, const skr_node *top) {
  for (const skr_node *node = top; node; node = skr_node_following(node, top)) {
    if (node->tag == SKR_TAG_CHARACTERS)
      continue;
    if (editor->last_handle == UINT32_MAX)
      return skr_fail(editor->env, SKR_ERROR_LIMIT, "a document has had 2^32 elements");
    SKR_TRY(skr_array_push(editor->env, &editor->by_handle,
                           (skr_handled_node){++editor->last_handle, node}));
  }
  return SKR_OK;
}

// A removed element keeps its last number, which another may have by now.
void skr_editor_map_numbers(skr_editor *editor) {
  const skr_node *root = editor->tree->root;
  editor->by_number.count = 0;
  for (const skr_node *node = root; node; node = skr_node_following(node, root))
    if (node->tag != SKR_TAG_CHARACTERS)
      editor->by_number.items[editor->by_number.count++].node = node;
  for (size_t i = 0; i < editor->by_handle.count; i++) {
    const skr_handled_node own = editor->by_handle.items[i];
    const uint32_t index = own.node->number - 1;
    if (index < editor->by_number.count && editor->by_number.items[index].node == own.node)
      editor->by_number.items[index] = own;
  }
  editor->needs_reindexing = false;
}

static skr_status reserve_numbers(skr_editor *editor) {
  return skr_array_reserve(editor->env, &editor->by_number,
                           editor->by_handle.count - editor->by_number.count);
}

skr_status skr_editor_reindex(skr_editor *editor) {
  if (!editor->needs_reindexing)
    return SKR_OK;
  SKR_TRY(reserve_numbers(editor));
  SKR_TRY(skr_tree_reindex(editor->tree, &editor->log));
  skr_editor_map_numbers(editor);
  return skr_check_limit(editor->env, SKR_LIMIT_ELEMENTS, editor->by_number.count);
}

static int compare_handles(const void *key, const void *item) {
  const skr_element a = *(const skr_element *)key, b = ((const skr_handled_node *)item)->handle;
  return (a > b) - (a < b);
}

skr_status skr_editor_node(const skr_editor *editor, skr_element element, const skr_node **node) {
  const skr_handled_node *found = bsearch(&element, editor->by_handle.items,
                                          editor->by_handle.count, sizeof *found, compare_handles);
  if (!found || !skr_tree_holds(editor->tree, found->node))
    return skr_fail(editor->env, SKR_ERROR_ARGUMENT, "%s",
                    element && element <= editor->last_handle
                        ? "the element has been removed"
                        : "that is no element of this document");
  *node = found->node;
  return SKR_OK;
}

// ---- The editor

static skr_status create(skr_env *env, skr_document *document) {
  skr_editor *editor = skr_alloc_zeroed(env, 1, sizeof *editor);
  if (!editor)
    return skr_memory_failure(env);
  editor->document = document;
  editor->env = env;
  editor->tree = document->svg->tree;
  editor->known_names = editor->tree->tables->names.count;
  skr_status status = skr_editor_add_handles(editor, editor->tree->root);
  if (status == SKR_OK)
    status = reserve_numbers(editor);
  if (status != SKR_OK) {
    skr_editor_destroy(editor);
    return status;
  }
  skr_editor_map_numbers(editor);
  document->editor = editor;
  return SKR_OK;
}

skr_status skr_editor_of(skr_context *context, skr_document *document, skr_editor **editor) {
  if (!document->editor) {
    SKR_TRY(skr_document_require_tree(context, document));
    SKR_TRY(create(skr_env_of(context), document));
  }
  skr_editor *own = *editor = document->editor;
  own->context = context;
  own->env = own->tree->env = skr_env_of(context);
  own->scratch.count = 0;
  return SKR_OK;
}

skr_status skr_editor_for(skr_context *context, skr_document *document, skr_element element,
                          skr_editor **editor, const skr_node **node) {
  SKR_TRY(skr_editor_of(context, document, editor));
  return skr_editor_node(*editor, element, node);
}

// ---- Results and scratch

skr_status skr_editor_append(const skr_editor *editor, skr_text_array *text, const char *bytes,
                             size_t size) {
  SKR_TRY(skr_array_reserve(editor->env, text, size + 1));
  memcpy(text->items + text->count, bytes, size);
  text->items[text->count += size] = 0;
  return SKR_OK;
}

const char *skr_editor_return_scratch(skr_editor *editor) {
  const skr_text_array last = editor->text;
  editor->text = editor->scratch;
  editor->scratch = last;
  return editor->text.count ? editor->text.items : "";
}

skr_status skr_editor_plain_styler(const skr_editor *editor, skr_dom *dom) {
  *dom = (skr_dom){.tree = editor->tree};
  return skr_styler_create(editor->env, dom, &(skr_styler_options){.width = 1, .height = 1},
                           &dom->styler);
}
