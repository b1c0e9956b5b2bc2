// Writes a tree as XML that gives the same tree when it is read again.
//
// Names keep their spelling. Where the source left a namespace to be guessed, as SVG that was cut
// out of HTML does, it is declared, so that other programs read the file too.
#include "xml/edit.h"

typedef struct writer {
  const skr_tree *tree;
  skr_write_purpose purpose;
  skr_text_array *out;
  skr_status status;
} writer;

// What an element takes from those around it.
typedef struct context {
  const char *space; // the default namespace
  uint32_t depth;
  bool keeps_blanks; // blanks between its children would count as text
} context;

static void put_bytes(writer *w, const char *bytes, size_t size) {
  if (w->status == SKR_OK)
    w->status = skr_array_reserve(w->tree->env, w->out, size + 1);
  if (w->status != SKR_OK)
    return;
  memcpy(w->out->items + w->out->count, bytes, size);
  w->out->items[w->out->count += size] = 0;
}

static void put(writer *w, const char *text) {
  put_bytes(w, text, strlen(text));
}

// Writes up to the end of the text or the start of a comment, and returns that place. A reader
// would turn a tab or a line end in an attribute into a space.
static const char *put_escaped(writer *w, const char *text, bool in_attribute) {
  static const char special[] = "\"\t\n&<>\r" SKR_COMMENT_START;
  static const char *const escapes[] = {"&quot;", "&#9;", "&#10;", "&amp;",
                                        "&lt;",   "&gt;", "&#13;"};
  for (;; text++) {
    const size_t plain = strcspn(text, in_attribute ? special : strchr(special, '&'));
    put_bytes(w, text, plain);
    text += plain;
    if (!*text || *text == SKR_COMMENT_START[0])
      return text;
    put(w, escapes[strchr(special, *text) - special]);
  }
}

static void put_attribute(writer *w, const char *name, const char *value) {
  put(w, " ");
  put(w, name);
  put(w, "=\"");
  put_escaped(w, value, /*in_attribute=*/true);
  put(w, "\"");
}

static const char *value_named(const skr_tree *tree, const skr_node *node, const char *name) {
  uint32_t number = 0;
  return skr_tree_attribute_number(tree, name, &number) ? skr_node_get(node, (skr_attr)number)
                                                        : NULL;
}

// NULL for an element that is not SVG, HTML or MathML.
static const char *namespace_of(const skr_node *node) {
  if (node->tag == SKR_TAG_MATHML)
    return "http://www.w3.org/1998/Math/MathML";
  if (skr_node_is_html(node))
    return "http://www.w3.org/1999/xhtml";
  return node->tag >= SKR_TAG_UNKNOWN ? "http://www.w3.org/2000/svg" : NULL;
}

// Returns the default namespace within the element.
static const char *put_attributes(writer *w, const skr_node *node, bool prefixed,
                                  const char *space) {
  const char *declared = value_named(w->tree, node, "xmlns"), *needed = namespace_of(node);
  if (!declared && !prefixed && needed && strcmp(needed, space) != 0)
    put_attribute(w, "xmlns", declared = needed);
  if (!node->parent && !value_named(w->tree, node, "xmlns:xlink"))
    put_attribute(w, "xmlns:xlink", "http://www.w3.org/1999/xlink");
  for (uint32_t i = 0; i < node->attribute_count; i++) {
    const char *name = skr_tree_attribute_name(w->tree, node->attributes[i].name);
    if (name)
      put_attribute(w, name, node->attributes[i].value);
  }
  return declared ? declared : space;
}

// Does nothing where a blank would count as text, or at the start of the file.
static void start_line(writer *w, context around) {
  enum { DEEPEST_INDENT = 16 };
  if (around.keeps_blanks || w->out->count == 0)
    return;
  put(w, "\n");
  for (uint32_t i = 0; i < SKR_MIN(around.depth, DEEPEST_INDENT); i++)
    put(w, "  ");
}

// Writes text, comments or both; see comments.h. `content` may be NULL.
static void put_content(writer *w, const char *content, context around) {
  while (content && *(content = put_escaped(w, content, /*in_attribute=*/false))) {
    const char *markup = content + 1;
    const size_t size = strcspn(markup, SKR_COMMENT_END);
    start_line(w, around);
    put_bytes(w, markup, size);
    content = markup + size + 1;
  }
}

static bool has_text(const skr_node *element) {
  for (const skr_node *child = element->first_child; child; child = child->next)
    if (child->tag == SKR_TAG_CHARACTERS)
      return true;
  return false;
}

static void put_element(writer *w, const skr_node *node, context outer) {
  const char *qualified = skr_node_get(node, (skr_attr)SKR_ATTR_QUALIFIED_NAME);
  const char *name = qualified ? qualified : skr_node_name(node);
  put(w, "<");
  put(w, name);
  const context inner = {.space = put_attributes(w, node, qualified != NULL, outer.space),
                         .depth = outer.depth + 1,
                         .keeps_blanks =
                             outer.keeps_blanks || skr_tag_keeps_text(node->tag) || has_text(node)};
  const char *closing = skr_node_closing_comments(node);
  put(w, node->first_child || closing ? ">" : "/>");
  if (!node->first_child && !closing)
    return;
  for (const skr_node *child = node->first_child; child; child = child->next) {
    const char *comments = skr_node_comments(child);
    if (child->tag == SKR_TAG_CHARACTERS) {
      put_content(w, comments ? comments : skr_node_text(child)->value, inner);
      continue;
    }
    put_content(w, comments, inner);
    if (w->purpose == SKR_WRITE_FILE && child->tag == SKR_TAG_XINCLUDE &&
        !skr_node_get(child, SKR_ATTR_HREF))
      continue;
    start_line(w, inner);
    put_element(w, child, inner);
  }
  put_content(w, closing, inner);
  start_line(w, (context){.depth = outer.depth, .keeps_blanks = inner.keeps_blanks});
  put(w, "</");
  put(w, name);
  put(w, ">");
}

skr_status skr_tree_write(const skr_tree *tree, skr_write_purpose purpose, skr_text_array *out) {
  writer w = {.tree = tree, .purpose = purpose, .out = out};
  out->count = 0;
  const context outside = {.space = ""};
  put_content(&w, skr_node_comments(tree->root), outside);
  start_line(&w, outside);
  put_element(&w, tree->root, outside);
  put_content(&w, tree->tables->final_comments, outside);
  put(&w, "\n");
  return w.status;
}
