// Writes a tree as XML that gives the same tree when it is read again.
//
// Names keep their spelling. Where the source left a namespace to be guessed, as SVG that was cut
// out of HTML does, it is declared, so that other programs read the file too.
#include "xml/edit.h"

typedef struct writer {
  const skr_tree *tree;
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

// A reader would turn a tab or a line end in an attribute into a space.
static void put_escaped(writer *w, const char *text, bool in_attribute) {
  static const char special[] = "\"\t\n&<>\r";
  static const char *const escapes[] = {"&quot;", "&#9;", "&#10;", "&amp;",
                                        "&lt;",   "&gt;", "&#13;"};
  for (;; text++) {
    const size_t plain = strcspn(text, in_attribute ? special : strchr(special, '&'));
    put_bytes(w, text, plain);
    text += plain;
    if (!*text)
      return;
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

static void put_line_break(writer *w, uint32_t depth) {
  enum { DEEPEST_INDENT = 16 };
  put(w, "\n");
  for (uint32_t i = 0; i < SKR_MIN(depth, DEEPEST_INDENT); i++)
    put(w, "  ");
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
  put(w, node->first_child ? ">" : "/>");
  if (!node->first_child)
    return;
  for (const skr_node *child = node->first_child; child; child = child->next) {
    if (!inner.keeps_blanks)
      put_line_break(w, inner.depth);
    if (child->tag == SKR_TAG_CHARACTERS)
      put_escaped(w, skr_node_text(child)->value, /*in_attribute=*/false);
    else
      put_element(w, child, inner);
  }
  if (!inner.keeps_blanks)
    put_line_break(w, outer.depth);
  put(w, "</");
  put(w, name);
  put(w, ">");
}

// The values of an instruction were never unescaped. The link's first attribute is its rel.
static void put_stylesheet(writer *w, const skr_node *link) {
  put(w, "<?xml-stylesheet");
  for (const skr_attribute *own = link->attributes + 1;
       own < link->attributes + link->attribute_count; own++) {
    if (own->name >= SKR_ATTR_COUNT)
      continue;
    const char *quote = strchr(own->value, '"') ? "'" : "\"";
    const char *const parts[] = {" ",  skr_attr_name((skr_attr)own->name), "=", quote, own->value,
                                 quote};
    for (size_t i = 0; i < SKR_COUNT_OF(parts); i++)
      put(w, parts[i]);
  }
  put(w, "?>\n");
}

skr_status skr_tree_write(const skr_tree *tree, skr_text_array *out) {
  writer w = {.tree = tree, .out = out};
  out->count = 0;
  for (size_t i = 0; i < tree->sheets.count && tree->sheets.items[i]->number == 0; i++)
    put_stylesheet(&w, tree->sheets.items[i]);
  put_element(&w, tree->root, (context){.space = ""});
  put(&w, "\n");
  return w.status;
}
