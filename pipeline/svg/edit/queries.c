// Finds elements: by id, by selector, from another element, and by hit tests.
#include "css/query.h"
#include "svg/edit/editor.h"
#include "svg/hit.h"

#include <skrender/scene.h>

// A failure to reindex is one of the edits that are being gathered.
static skr_status indexed_editor(skr_context *context, skr_document *document,
                                 skr_editor **editor) {
  SKR_TRY(skr_editor_of(context, document, editor));
  const skr_status status = skr_editor_reindex(*editor);
  return status == SKR_OK ? SKR_OK : skr_editor_finish_edit(*editor, status);
}

skr_status skr_document_find(skr_context *context, skr_document *document, const char *id,
                             skr_element *element) {
  skr_editor *editor = NULL;
  *element = 0;
  SKR_TRY(indexed_editor(context, document, &editor));
  *element = skr_editor_handle(editor, skr_tree_find(editor->tree, id, strlen(id)));
  return SKR_OK;
}

static skr_status select_with(skr_editor *editor, skr_styler *styler, const char *selectors) {
  const skr_selector *list = skr_styler_parse_selectors(styler, selectors);
  SKR_TRY(skr_styler_status(styler));
  if (!list)
    return skr_fail(editor->env, SKR_ERROR_ARGUMENT, "\"%.200s\" is not a valid CSS selector",
                    selectors);
  editor->elements.count = 0;
  for (size_t i = 0; i < editor->by_number.count; i++) {
    const skr_handled_node own = editor->by_number.items[i];
    if (skr_styler_matches(styler, list, own.node))
      SKR_TRY(skr_array_push(editor->env, &editor->elements, own.handle));
  }
  return skr_styler_status(styler);
}

skr_status skr_document_select(skr_context *context, skr_document *document, const char *selectors,
                               skr_elements *elements) {
  skr_editor *editor = NULL;
  skr_dom dom;
  *elements = (skr_elements){0};
  SKR_TRY(indexed_editor(context, document, &editor));
  SKR_TRY(skr_editor_plain_styler(editor, &dom));
  const skr_status status = select_with(editor, dom.styler, selectors);
  skr_styler_destroy(dom.styler);
  if (status == SKR_OK)
    *elements = (skr_elements){editor->elements.items, editor->elements.count};
  return status;
}

skr_status skr_document_locate(skr_context *context, skr_document *document, skr_element element,
                               const skr_element_place **place) {
  skr_editor *editor = NULL;
  const skr_node *node = NULL;
  *place = NULL;
  SKR_TRY(indexed_editor(context, document, &editor));
  SKR_TRY(skr_editor_node(editor, element, &node));
  editor->place =
      (skr_element_place){.name = skr_node_name(node),
                          .line = node->line,
                          .parent = skr_editor_handle(editor, node->parent),
                          .first_child = skr_editor_handle(editor, skr_dom_first_child(node)),
                          .next_sibling = skr_editor_handle(editor, skr_dom_next_sibling(node))};
  *place = &editor->place;
  return SKR_OK;
}

// ---- Hit tests

typedef struct hit_list {
  skr_editor *editor;
  size_t most;
  skr_status status;
} hit_list;

// The nodes of one element follow each other.
static bool add_hit(void *user, uint32_t number) {
  hit_list *hits = user;
  skr_editor *editor = hits->editor;
  const skr_element handle = editor->by_number.items[number - 1].handle;
  const size_t count = editor->elements.count;
  if (!count || editor->elements.items[count - 1] != handle)
    hits->status = skr_array_push(editor->env, &editor->elements, handle);
  return hits->status == SKR_OK && editor->elements.count < hits->most;
}

static skr_status hit_test(skr_context *context, skr_document *document, skr_rect box, size_t most,
                           skr_elements *elements) {
  hit_list hits = {.most = most};
  *elements = (skr_elements){0};
  SKR_TRY(skr_document_require_tree(context, document));
  SKR_TRY(skr_editor_of(context, document, &hits.editor));
  if (!document->hit_picture) {
    skr_fonts *own = NULL;
    SKR_TRY(skr_editor_lend_fonts(hits.editor, &own));
    SKR_TRY(skr_editor_return_fonts(
        hits.editor, own,
        skr_svg_record_hit_picture(document->svg, context, &document->hit_picture)));
  }
  hits.editor->elements.count = 0;
  SKR_TRY(skr_picture_hit_test(context, document->hit_picture, box, add_hit, &hits));
  SKR_TRY(hits.status);
  *elements = (skr_elements){hits.editor->elements.items, hits.editor->elements.count};
  return SKR_OK;
}

skr_status skr_document_element_at(skr_context *context, skr_document *document, double x, double y,
                                   skr_element *element) {
  skr_elements found;
  const skr_status status = hit_test(context, document, (skr_rect){x, y, x, y}, 1, &found);
  *element = found.count ? found.items[0] : 0;
  return status;
}

skr_status skr_document_elements_in(skr_context *context, skr_document *document, skr_rect box,
                                    skr_elements *elements) {
  return hit_test(context, document, box, SIZE_MAX, elements);
}
