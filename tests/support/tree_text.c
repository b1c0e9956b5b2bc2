#include "support/tree_text.h"

#include "xml/readers.h"

#include <stdio.h>
#include <stdlib.h>

static void print_node(FILE *out, const skr_node *node, bool lines) {
  if (node->tag == SKR_TAG_CHARACTERS) {
    fprintf(out, "\"%s\"", skr_node_text(node)->value);
    return;
  }
  const char *space = (node->tag >= SKR_TAG_FOREIGN && node->tag < SKR_TAG_UNKNOWN) ? "other:" : "";
  fprintf(out, "%s%s", skr_node_is_html(node) ? "html:" : space, skr_node_name(node));
  if (lines)
    fprintf(out, "@%u", node->line);
  for (uint32_t i = 0; i < node->attribute_count; i++) {
    const skr_attribute *attribute = &node->attributes[i];
    if (attribute->name != SKR_ATTR_ELEMENT_NAME)
      fprintf(out, "[%s=%.*s]",
              attribute->name < SKR_ATTR_COUNT ? skr_attr_name((skr_attr)attribute->name) : "?",
              (int)attribute->length, attribute->value);
  }
  for (const skr_node *child = node->first_child; child; child = child->next) {
    fputc(child == node->first_child ? '(' : ' ', out);
    print_node(out, child, lines);
  }
  if (node->first_child)
    fputc(')', out);
}

char *tree_text(const skr_tree *tree, bool lines) {
  char *text = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  if (!out)
    abort();
  print_node(out, tree->root, lines);
  fclose(out);
  return text;
}

char *tree_text_by_reader(skr_env *env, const char *xml, size_t size, bool quick,
                          size_t segment_bytes) {
  skr_xml_source source = {skr_duplicate(env, xml, size), size, 0};
  skr_builder builder = {0};
  char *text = NULL;
  size_t offset = 0;
  if (source.text && skr_xml_decode(env, &source) == SKR_OK &&
      skr_builder_init(env, &builder) == SKR_OK &&
      (quick ? skr_xml_read_quickly(&builder, &source, segment_bytes)
             : skr_xml_read_with_expat(&builder, &source,
                                       &(skr_xml_place){.includes = &(skr_xml_includes){0}},
                                       &offset)) == SKR_OK &&
      builder.tree->root)
    text = tree_text(builder.tree, true);
  skr_builder_free(&builder);
  skr_free(source.text);
  return text;
}

skr_status parse_copy(skr_env *env, const void *bytes, size_t size, skr_position *where,
                      skr_tree **tree) {
  *tree = NULL;
  if (where)
    *where = (skr_position){0, 0};
  SKR_TRY(skr_check_limit(env, SKR_LIMIT_INPUT_BYTES, size));
  void *block = skr_duplicate(env, bytes, size);
  return block ? skr_tree_read(env, block, size, &(skr_tree_options){.where = where}, tree)
               : skr_memory_failure(env);
}
