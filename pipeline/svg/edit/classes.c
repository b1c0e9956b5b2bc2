// Reads and sets the parts of two attributes: the declarations of `style`, and the words of
// `class`.
#include "css/query.h"
#include "css/reader.h"
#include "svg/edit/editor.h"

#include <strings.h>

// Appends to the scratch, after `separator` unless that is still empty.
static skr_status append_item(skr_editor *editor, const char *separator, const char *text,
                              size_t size) {
  if (editor->scratch.count)
    SKR_TRY(skr_editor_append(editor, &editor->scratch, separator, strlen(separator)));
  return skr_editor_append(editor, &editor->scratch, text, size);
}

// Stores the scratch, once building it has gone as `status` says. An empty one is no attribute.
static skr_status store_scratch(skr_editor *editor, const skr_node *element, skr_attr name,
                                skr_status status) {
  const char *value = editor->scratch.count ? editor->scratch.items : NULL;
  return status == SKR_OK ? skr_editor_store(editor, element, name, value)
                          : skr_editor_finish_edit(editor, status);
}

// ---- Style

// The caller frees the copy, which has no comments.
static skr_status copy_style(const skr_editor *editor, const skr_node *element, char **copy) {
  const char *style = skr_node_get(element, SKR_ATTR_STYLE);
  *copy = skr_duplicate(editor->env, style, style ? strlen(style) : 0);
  if (!*copy)
    return skr_memory_failure(editor->env);
  skr_css_strip_comments(*copy, *copy);
  return SKR_OK;
}

// Case counts only in the name of a custom property.
static bool declares(const skr_declaration_text *declaration, const char *property) {
  const size_t size = declaration->name_size;
  return size == strlen(property) && (strncmp(property, "--", 2) == 0 ? strncmp : strncasecmp)(
                                         declaration->name, property, size) == 0;
}

skr_status skr_document_get_style(skr_context *context, skr_document *document, skr_element element,
                                  const char *property, const char **value) {
  skr_editor *editor = NULL;
  const skr_node *node = NULL;
  char *style = NULL;
  *value = NULL;
  SKR_TRY(skr_editor_for(context, document, element, &editor, &node));
  SKR_TRY(copy_style(editor, node, &style));
  skr_declaration_text last = {0}, next;
  for (const char *cursor = style; skr_next_declaration(&cursor, &next);)
    if (next.value_size && declares(&next, property))
      last = next;
  const skr_status status =
      last.value ? append_item(editor, "", last.value, last.value_size) : SKR_OK;
  skr_free(style);
  if (status == SKR_OK && last.value)
    *value = skr_editor_return_scratch(editor);
  return status;
}

// The new declaration goes last, where it wins over a shorthand.
static skr_status build_style(skr_editor *editor, const char *style, const char *property,
                              const char *value) {
  for (skr_declaration_text next; skr_next_declaration(&style, &next);)
    if (next.value_size && !declares(&next, property))
      SKR_TRY(
          append_item(editor, "; ", next.name, (size_t)(next.value - next.name) + next.value_size));
  if (!value)
    return SKR_OK;
  SKR_TRY(append_item(editor, "; ", property, strlen(property)));
  return append_item(editor, ": ", value, strlen(value));
}

skr_status skr_document_set_style(skr_context *context, skr_document *document, skr_element element,
                                  const char *property, const char *value) {
  skr_editor *editor = NULL;
  const skr_node *node = NULL;
  char *style = NULL;
  SKR_TRY(skr_editor_for(context, document, element, &editor, &node));
  if (value) {
    SKR_TRY(skr_check_xml_text(editor->env, "the property's name", property));
    SKR_TRY(skr_check_xml_text(editor->env, "the value", value));
    SKR_TRY(skr_check_property(editor, property, value));
  }
  skr_status status = copy_style(editor, node, &style);
  if (status == SKR_OK)
    status = build_style(editor, style, property, value);
  skr_free(style);
  return store_scratch(editor, node, SKR_ATTR_STYLE, status);
}

// ---- Classes

static const char blanks[] = " \t\n\r";

// Returns the size of the next class, or 0 at the end.
static size_t next_class(const char **cursor) {
  *cursor = *cursor ? *cursor + strspn(*cursor, blanks) : "";
  return strcspn(*cursor, blanks);
}

static bool is_class(const char *word, size_t size, const char *name) {
  return size == strlen(name) && memcmp(word, name, size) == 0;
}

static bool has_class(const skr_node *element, const char *name) {
  const char *word = skr_node_get(element, SKR_ATTR_CLASS);
  for (size_t size = 0; (size = next_class(&word)); word += size)
    if (is_class(word, size, name))
      return true;
  return false;
}

skr_status skr_document_has_class(skr_context *context, skr_document *document, skr_element element,
                                  const char *name, bool *present) {
  skr_editor *editor = NULL;
  const skr_node *node = NULL;
  *present = false;
  SKR_TRY(skr_editor_for(context, document, element, &editor, &node));
  *present = has_class(node, name);
  return SKR_OK;
}

static skr_status build_classes(skr_editor *editor, const char *word, const char *name,
                                bool present) {
  for (size_t size = 0; (size = next_class(&word)); word += size)
    if (!is_class(word, size, name))
      SKR_TRY(append_item(editor, " ", word, size));
  return present ? append_item(editor, " ", name, strlen(name)) : SKR_OK;
}

skr_status skr_document_set_class(skr_context *context, skr_document *document, skr_element element,
                                  const char *name, bool present) {
  skr_editor *editor = NULL;
  const skr_node *node = NULL;
  SKR_TRY(skr_editor_for(context, document, element, &editor, &node));
  SKR_TRY(skr_check_xml_text(editor->env, "the class", name));
  if (!*name || strpbrk(name, blanks))
    return skr_fail(editor->env, SKR_ERROR_ARGUMENT, "a class is one word, and \"%.100s\" is not",
                    name);
  if (has_class(node, name) == present)
    return SKR_OK;
  return store_scratch(editor, node, SKR_ATTR_CLASS,
                       build_classes(editor, skr_node_get(node, SKR_ATTR_CLASS), name, present));
}
