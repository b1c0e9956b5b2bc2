// Reads and sets attributes and text, adds and removes elements, and writes the document out.
//
// Each edit first checks its arguments, which changes nothing. Only then does it touch the tree,
// and from there on it must end with skr_editor_finish_edit().
#include "css/query.h"
#include "svg/edit/editor.h"

// Whether a change to the element matters to the whole document, and not to where it stands.
static bool is_global(const skr_editor *editor, const skr_node *element) {
  const skr_tag tag = element->tag;
  return tag == SKR_TAG_STYLE || tag == SKR_TAG_HTML_STYLE || tag == SKR_TAG_HTML_LINK ||
         skr_is_animation(tag) || tag == SKR_TAG_MPATH ||
         skr_overlay_find(&editor->document->svg->dom.overlay, element) != NULL;
}

static skr_status note_change(skr_editor *editor, const skr_node *element, bool only_style) {
  editor->reopens = editor->reopens || is_global(editor, element);
  return skr_array_push(editor->env, &editor->changes,
                        (skr_changed_element){.node = element, .only_style = only_style});
}

static void note_new_structure(skr_editor *editor) {
  editor->reopens = editor->needs_reindexing = true;
}

// ---- Attributes

skr_status skr_editor_store(skr_editor *editor, const skr_node *element, uint32_t name,
                            const char *value) {
  const char *old = skr_node_get(element, (skr_attr)name);
  if (old && value ? strcmp(old, value) == 0 : old == value)
    return SKR_OK;
  const skr_styler *styler = editor->document->svg->dom.styler;
  const bool always_tested = name == SKR_ATTR_CLASS || name == SKR_ATTR_LANG ||
                             name == SKR_ATTR_XML_LANG || name == SKR_ATTR_DIR ||
                             name == SKR_ATTR_HREF || name == SKR_ATTR_XLINK_HREF;
  if (name == SKR_ATTR_ID)
    note_new_structure(editor);
  editor->reopens =
      editor->reopens || !styler || skr_styler_reaches_out(styler, name, always_tested);
  const bool only_style = !skr_node_is_html(element) && name < SKR_ATTR_FIRST_PLAIN;
  skr_status status = skr_tree_set_attribute(editor->tree, &editor->log, element, name, value);
  if (status == SKR_OK)
    status = note_change(editor, element, only_style);
  return skr_editor_finish_edit(editor, status);
}

skr_status skr_document_get_attribute(skr_context *context, skr_document *document,
                                      skr_element element, const char *name, const char **value) {
  skr_editor *editor = NULL;
  const skr_node *node = NULL;
  uint32_t number = skr_attr_named(name);
  *value = NULL;
  SKR_TRY(skr_editor_for(context, document, element, &editor, &node));
  if (number < SKR_ATTR_COUNT || skr_tree_attribute_number(editor->tree, name, &number))
    *value = skr_node_get(node, (skr_attr)number);
  return SKR_OK;
}

// A name with a prefix would need a declaration, so the element must have it already.
static skr_status check_name(const skr_editor *editor, const skr_node *element, const char *name) {
  uint32_t number = SKR_ATTR_ABSENT;
  const bool is_plain = (skr_is_letter(*name) || *name == '_') &&
                        !name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                           "0123456789_-.")];
  if (strncmp(name, "xmlns", strlen("xmlns")) == 0)
    return skr_fail(editor->env, SKR_ERROR_ARGUMENT, "a namespace declaration cannot be changed");
  skr_tree_attribute_number(editor->tree, name, &number);
  if (is_plain || skr_node_get(element, (skr_attr)number))
    return SKR_OK;
  return skr_fail(editor->env, SKR_ERROR_ARGUMENT,
                  "\"%.100s\" cannot be the name of a new attribute", name);
}

skr_status skr_document_set_attribute(skr_context *context, skr_document *document,
                                      skr_element element, const char *name, const char *value) {
  skr_editor *editor = NULL;
  const skr_node *node = NULL;
  const skr_attr listed = skr_attr_named(name);
  uint32_t number = listed;
  SKR_TRY(skr_editor_for(context, document, element, &editor, &node));
  if (listed == SKR_ATTR_COUNT)
    SKR_TRY(check_name(editor, node, name));
  if (value) {
    SKR_TRY(skr_check_xml_text(editor->env, "the value", value));
    SKR_TRY(skr_check_attribute(editor, node, listed, value));
  }
  const skr_status status = skr_tree_enter_attribute(editor->tree, name, &number);
  return status == SKR_OK ? skr_editor_store(editor, node, number, value)
                          : skr_editor_finish_edit(editor, status);
}

// ---- Text

skr_status skr_document_get_text(skr_context *context, skr_document *document, skr_element element,
                                 const char **text) {
  skr_editor *editor = NULL;
  const skr_node *top = NULL;
  *text = NULL;
  SKR_TRY(skr_editor_for(context, document, element, &editor, &top));
  for (const skr_node *node = top; node; node = skr_node_following(node, top))
    if (node->tag == SKR_TAG_CHARACTERS)
      SKR_TRY(skr_editor_append(editor, &editor->scratch, skr_node_text(node)->value,
                                skr_node_text(node)->length));
  *text = skr_editor_return_scratch(editor);
  return SKR_OK;
}

skr_status skr_document_set_text(skr_context *context, skr_document *document, skr_element element,
                                 const char *text) {
  skr_editor *editor = NULL;
  const skr_node *node = NULL;
  bool in_place = false;
  text = text ? text : "";
  SKR_TRY(skr_editor_for(context, document, element, &editor, &node));
  SKR_TRY(skr_check_xml_text(editor->env, "the text", text));
  skr_status status = skr_tree_set_text(editor->tree, &editor->log, node, text, &in_place);
  if (!in_place)
    note_new_structure(editor);
  else if (status == SKR_OK)
    status = note_change(editor, node, /*only_style=*/false);
  return skr_editor_finish_edit(editor, status);
}

// ---- Structure

// Markup is read within elements that give it the namespace and the handling of blanks that it will
// have in its place.
typedef struct wrapper {
  const char *before, *after;
  int depth; // of the markup's parent under the root
} wrapper;

static wrapper wrapper_for(const skr_node *parent) {
  if (skr_node_is_html(parent))
    return (wrapper){"<foreignObject><div xmlns='http://www.w3.org/1999/xhtml'>",
                     "</div></foreignObject>", 2};
  for (; parent && parent->tag != SKR_TAG_SVG; parent = parent->parent)
    if (skr_tag_keeps_text(parent->tag))
      return (wrapper){"<text>", "</text>", 1};
  return (wrapper){"<g>", "</g>", 1};
}

typedef struct fragment {
  skr_tree *tree;
  const skr_node *first;        // or NULL
  const char *closing_comments; // after the last node, or NULL
} fragment;

// A whole file may begin with a byte order mark, a declaration or a DOCTYPE, and is read as it is.
static skr_status read_markup(skr_editor *editor, const skr_node *parent, const char *markup,
                              fragment *read) {
  const char *start = skr_skip_blanks(markup + (strncmp(markup, "\xef\xbb\xbf", 3) == 0 ? 3 : 0));
  const bool is_file = strncmp(start, "<?xml ", 6) == 0 || strncmp(start, "<!DOCTYPE", 9) == 0;
  const wrapper around = wrapper_for(parent);
  const char *const parts[] = {"<svg xmlns='http://www.w3.org/2000/svg'>", around.before, markup,
                               around.after, "</svg>"};
  skr_text_array text = {0};
  skr_status status = SKR_OK;
  for (size_t i = 0; i < SKR_COUNT_OF(parts) && status == SKR_OK; i++)
    if (!is_file || parts[i] == markup)
      status = skr_editor_append(editor, &text, parts[i], strlen(parts[i]));
  if (status != SKR_OK) {
    skr_free(text.items);
    return status;
  }
  SKR_TRY(skr_tree_read(editor->env, text.items, text.count, &(skr_tree_options){.keeps_all = true},
                        &read->tree));
  read->first = read->tree->root;
  read->closing_comments = read->tree->tables->final_comments;
  for (int depth = 0; !is_file && depth <= around.depth; depth++) {
    if (read->first->next)
      return skr_fail(editor->env, SKR_ERROR_INPUT,
                      "the markup ends an element that it never began");
    read->closing_comments = skr_node_closing_comments(read->first);
    read->first = read->first->first_child;
  }
  return SKR_OK;
}

// Each insertion is within the limit on depth, and so must their sum be.
static skr_status check_depth(skr_env *env, const skr_node *node, size_t depth) {
  SKR_TRY(skr_check_limit(env, SKR_LIMIT_DEPTH, depth));
  for (const skr_node *child = skr_dom_first_child(node); child;
       child = skr_dom_next_sibling(child))
    SKR_TRY(check_depth(env, child, depth + 1));
  return SKR_OK;
}

static skr_status insert_nodes(skr_editor *editor, const skr_node *parent, const skr_node *before,
                               const fragment *source) {
  size_t depth = 1;
  for (const skr_node *above = parent; above; above = above->parent)
    depth++;
  note_new_structure(editor);
  const skr_node *previous = skr_child_before(parent, before);
  for (const skr_node *node = source->first; node; node = node->next) {
    SKR_TRY(check_depth(editor->env, node, depth));
    SKR_TRY(skr_tree_insert_copy(editor->tree, &editor->log, parent, previous, source->tree, node,
                                 &previous));
    SKR_TRY(skr_editor_add_handles(editor, previous));
  }
  return skr_tree_insert_comments(editor->tree, &editor->log, parent, before,
                                  source->closing_comments);
}

skr_status skr_document_insert(skr_context *context, skr_document *document, skr_element parent,
                               skr_element before, const char *markup, skr_element *first) {
  skr_editor *editor = NULL;
  const skr_node *into = NULL, *next = NULL;
  if (first)
    *first = 0;
  SKR_TRY(skr_editor_for(context, document, parent, &editor, &into));
  if (before)
    SKR_TRY(skr_editor_node(editor, before, &next));
  if (next && next->parent != into)
    return skr_fail(editor->env, SKR_ERROR_ARGUMENT,
                    "the element to insert before is no child of the parent");
  const skr_element last_handle = editor->last_handle;
  fragment source = {0};
  skr_status status = read_markup(editor, into, markup, &source);
  if (status == SKR_OK && (source.first || source.closing_comments))
    status = skr_editor_finish_edit(editor, insert_nodes(editor, into, next, &source));
  else if (status != SKR_OK && status != SKR_ERROR_INPUT)
    status = skr_editor_finish_edit(editor, status);
  skr_tree_destroy(source.tree);
  if (first && status == SKR_OK && editor->last_handle > last_handle)
    *first = last_handle + 1;
  return status;
}

skr_status skr_document_remove(skr_context *context, skr_document *document, skr_element element) {
  skr_editor *editor = NULL;
  const skr_node *node = NULL;
  SKR_TRY(skr_editor_for(context, document, element, &editor, &node));
  if (!node->parent)
    return skr_fail(editor->env, SKR_ERROR_ARGUMENT, "the root element cannot be removed");
  note_new_structure(editor);
  return skr_editor_finish_edit(editor, skr_tree_remove(editor->tree, &editor->log, node));
}

skr_status skr_document_write(skr_context *context, skr_document *document, const char **text,
                              size_t *size) {
  skr_editor *editor = NULL;
  *text = NULL;
  *size = 0;
  SKR_TRY(skr_editor_of(context, document, &editor));
  SKR_TRY(skr_tree_write(editor->tree, SKR_WRITE_FILE, &editor->scratch));
  *size = editor->scratch.count;
  *text = skr_editor_return_scratch(editor);
  return SKR_OK;
}
