// Brings a document's picture up to date after its tree has been edited, or undoes the edits.
//
// Nothing of the old state is given up until the new one is whole, so a failure at any point leaves
// the document as it was.
#include "runtime/context.h"
#include "svg/edit/editor.h"
#include "svg/strict.h"

#include <skrender/text.h>

#include <stdlib.h>

// A tree may grow by this much, and by its own size, before it is read anew.
enum { SPARE_TREE_BYTES = 256 << 10 };

// ---- Fonts

static void destroy_fonts(skr_context *context, void *state) {
  (void)context;
  skr_fonts_destroy(*(skr_fonts **)state);
}

skr_status skr_document_lend_fonts(skr_context *context, skr_document *document, skr_fonts **own) {
  skr_document_options *options = &document->svg->options;
  void *state = NULL;
  *own = options->fonts;
  if (*own)
    return SKR_OK;
  SKR_TRY(skr_context_attach(context, SKR_ATTACHED_FONTS, sizeof(void *), destroy_fonts, &state));
  skr_fonts **kept = state;
  if (!*kept)
    SKR_TRY(skr_fonts_create(context, kept));
  options->fonts = *kept;
  return SKR_OK;
}

skr_status skr_editor_lend_fonts(const skr_editor *editor, skr_fonts **own) {
  return skr_document_lend_fonts(editor->context, editor->document, own);
}

skr_status skr_editor_return_fonts(const skr_editor *editor, skr_fonts *own, skr_status status) {
  editor->document->svg->options.fonts = own;
  return status;
}

// ---- Recording all again

// Opens `tree` as the document, which then owns it. On failure the caller still does.
static skr_status reopen(skr_editor *editor, skr_tree *tree) {
  skr_document *document = editor->document;
  skr_svg *svg = NULL;
  SKR_TRY(skr_svg_open_tree(editor->context, &document->svg->options, tree, &svg));
  const skr_status status = skr_document_record(editor->context, document, svg);
  skr_svg *unused = status == SKR_OK ? document->svg : svg;
  if (status == SKR_OK) {
    document->svg = svg;
    editor->known_names = tree->tables->names.count;
  }
  if (status != SKR_OK || unused->tree == tree)
    unused->tree = NULL;
  skr_svg_close(unused);
  return status;
}

static size_t count_elements(const skr_tree *tree) {
  size_t count = 0;
  for (size_t tag = 0; tag < SKR_TAG_COUNT; tag++)
    count += tree->tag_counts[tag];
  return count;
}

static int by_handle(const void *first, const void *second) {
  const skr_handled_node *a = first, *b = second;
  return (a->handle > b->handle) - (a->handle < b->handle);
}

// The copy has the same elements in the same order, and they take over the lines and the handles.
static void take_lines(const skr_editor *editor, const skr_tree *copy) {
  for (const skr_node *node = copy->root; node; node = skr_node_following(node, copy->root)) {
    const skr_node *element = node->tag == SKR_TAG_CHARACTERS ? node->parent : node;
    ((skr_node *)node)->line = editor->by_number.items[element->number - 1].node->line;
  }
  memcpy(copy->tables->warnings, editor->tree->tables->warnings, sizeof copy->tables->warnings);
  copy->tables->warning_count = editor->tree->tables->warning_count;
}

static void take_handles(skr_editor *editor, skr_tree *copy) {
  editor->tree = copy;
  for (const skr_node *node = copy->root; node; node = skr_node_following(node, copy->root))
    if (node->tag != SKR_TAG_CHARACTERS)
      editor->by_number.items[node->number - 1].node = node;
  editor->by_handle.count = editor->by_number.count;
  memcpy(editor->by_handle.items, editor->by_number.items,
         editor->by_number.count * sizeof(skr_handled_node));
  qsort(editor->by_handle.items, editor->by_handle.count, sizeof(skr_handled_node), by_handle);
}

// Old values and removed elements stay in the tree's arena. Writing the tree out and reading it
// again leaves them behind.
static skr_status reopen_compacted(skr_editor *editor) {
  skr_text_array text = {0};
  skr_tree *copy = NULL;
  const skr_status written = skr_tree_write(editor->tree, SKR_WRITE_COPY, &text);
  if (written != SKR_OK) {
    skr_free(text.items);
    return written;
  }
  // The reader would warn of each include element, which it is not meant to carry out again.
  const skr_warning_callback on_warning = editor->env->on_warning;
  editor->env->on_warning = NULL;
  skr_status status = skr_tree_read(editor->env, text.items, text.count,
                                    &(skr_tree_options){.keeps_all = true}, &copy);
  editor->env->on_warning = on_warning;
  SKR_TRY(status);
  if (count_elements(copy) != editor->by_number.count)
    status = skr_fail(editor->env, SKR_ERROR_INPUT, "the edited document cannot be read again");
  if (status == SKR_OK) {
    take_lines(editor, copy);
    status = reopen(editor, copy);
  }
  if (status == SKR_OK) {
    take_handles(editor, copy);
    editor->max_tree_bytes = 0;
  } else {
    skr_tree_destroy(copy);
  }
  return status;
}

// ---- Ending edits

static skr_status record_edits(skr_editor *editor) {
  const skr_tree *tree = editor->tree;
  SKR_TRY(skr_editor_reindex(editor));
  if (!editor->max_tree_bytes)
    editor->max_tree_bytes = 2 * tree->arena.total + tree->input_bytes + SPARE_TREE_BYTES;
  if (tree->arena.total > editor->max_tree_bytes)
    return reopen_compacted(editor);
  bool done = false;
  // A selector does not know an attribute that the document lacked when its sheet was read.
  if (!editor->reopens && tree->tables->names.count == editor->known_names)
    SKR_TRY(skr_document_update(editor->context, editor->document, editor->changes.items,
                                editor->changes.count, &done));
  return done ? SKR_OK : reopen(editor, editor->tree);
}

static void forget_edits(skr_editor *editor) {
  skr_tree_keep_edits(&editor->log);
  editor->changes.count = 0;
  editor->gathering = editor->reopens = false;
}

static void undo_edits(skr_editor *editor) {
  const bool renumbered = editor->log.has_tables;
  skr_tree_undo_edits(editor->tree, &editor->log);
  editor->needs_reindexing = false;
  if (renumbered)
    skr_editor_map_numbers(editor);
  forget_edits(editor);
}

// A failed recording may have left styles of the edits, and has used up their warnings.
static skr_status commit(skr_editor *editor) {
  skr_fonts *own = NULL;
  const uint32_t warning_count = editor->tree->tables->warning_count;
  skr_status status = SKR_OK;
  if (editor->log.nodes.count) {
    skr_strict_guard guard;
    skr_begin_strict(editor->env, editor->document->svg->options.strict, &guard);
    status = skr_editor_lend_fonts(editor, &own);
    if (status == SKR_OK)
      status = skr_editor_return_fonts(editor, own, record_edits(editor));
    skr_end_strict(editor->env, &guard);
  }
  if (status == SKR_OK) {
    editor->document->is_edited |= editor->log.nodes.count > 0;
    forget_edits(editor);
    return SKR_OK;
  }
  editor->document->svg->styles.failed = true;
  editor->tree->tables->warning_count = warning_count;
  undo_edits(editor);
  return status;
}

skr_status skr_editor_finish_edit(skr_editor *editor, skr_status status) {
  if (status != SKR_OK)
    undo_edits(editor);
  return status != SKR_OK || editor->gathering ? status : commit(editor);
}

skr_status skr_document_begin_edits(skr_context *context, skr_document *document) {
  skr_editor *editor = NULL;
  SKR_TRY(skr_document_require_tree(context, document));
  SKR_TRY(skr_editor_of(context, document, &editor));
  editor->gathering = true;
  return SKR_OK;
}

skr_status skr_document_end_edits(skr_context *context, skr_document *document) {
  skr_editor *editor = NULL;
  SKR_TRY(skr_editor_of(context, document, &editor));
  if (!editor->gathering)
    return skr_fail(editor->env, SKR_ERROR_ARGUMENT,
                    "there are no edits to end: none were begun, or a failure has undone them");
  return commit(editor);
}

void skr_document_cancel_edits(skr_document *document) {
  if (skr_editor_is_gathering(document->editor))
    undo_edits(document->editor);
}

bool skr_document_is_edited(const skr_document *document) {
  return document->is_edited;
}
