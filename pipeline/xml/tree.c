// Questions to a finished tree, and warnings about it.
#include "xml/tables.h"

#include "base/scan.h"
#include "base/utf8.h"

#include <stdarg.h>
#include <stdio.h>

void skr_tree_destroy(skr_tree *tree) {
  if (!tree)
    return;
  if (tree->tables) {
    skr_free(tree->tables->text);
    skr_free(tree->tables->names.slots);
    skr_free(tree->tables->ids.slots);
    skr_free(tree->tables);
  }
  skr_free((void *)tree->sheets.items);
  skr_arena_free(&tree->arena);
  skr_free(tree);
}

const skr_node *skr_tree_find(const skr_tree *tree, const char *id, size_t length) {
  return skr_table_get(&tree->tables->ids, id, length);
}

static const skr_node *find_escaped(const skr_tree *tree, const char *id, size_t length) {
  char plain[1024];
  return length > sizeof plain
             ? NULL
             : skr_tree_find(tree, plain, skr_percent_decode(id, length, (uint8_t *)plain));
}

const skr_node *skr_tree_look_up(const skr_tree *tree, const char *url) {
  if (!url)
    return NULL;
  const char *id = skr_skip_blanks(url);
  if (*id++ != '#')
    return NULL;
  size_t length = strlen(id);
  while (length > 0 && skr_is_blank(id[length - 1]))
    length--;
  const skr_node *node = skr_tree_find(tree, id, length);
  if (!node && memchr(id, '%', length))
    node = find_escaped(tree, id, length);
  return node;
}

const skr_node *skr_tree_follow(const skr_tree *tree, const char *url) {
  const skr_node *node = skr_tree_look_up(tree, url);
  if (node && !tree->is_view)
    ((skr_node *)node)->is_target = true;
  return node;
}

bool skr_tree_attribute_number(const skr_tree *tree, const char *name, uint32_t *number) {
  const skr_xml_name *entry = skr_table_get(&tree->tables->names, name, strlen(name));
  if (entry)
    *number = entry->attribute;
  return entry != NULL;
}

// A name that is not listed has SKR_ATTR_COUNT plus its place in the table, counted from 1.
const char *skr_tree_attribute_name(const skr_tree *tree, uint32_t number) {
  const skr_table *names = &tree->tables->names;
  if (number < SKR_ATTR_COUNT)
    return skr_attr_name((skr_attr)number);
  const uint32_t slot = number - SKR_ATTR_COUNT - 1;
  return slot < names->count ? names->slots[slot].key : NULL;
}

size_t skr_subtree_size(const skr_tree *tree, const skr_node *top) {
  const skr_node *last = top;
  while (!last->next && last->parent)
    last = last->parent;
  return (last->next ? last->next->index : tree->node_count) - top->index;
}

// An unlisted element has its name as its first attribute.
const char *skr_node_name(const skr_node *node) {
  const bool unlisted = node->attribute_count && node->attributes[0].name == SKR_ATTR_ELEMENT_NAME;
  return unlisted ? node->attributes[0].value : skr_tag_name(node->tag);
}

// A message may quote the document, and may have been cut in the middle of a character.
static void make_printable(char *message) {
  for (char *at = message; *at;) {
    const unsigned char byte = (unsigned char)*at;
    const size_t size = byte < 0x80 ? 1 : skr_utf8_check(at);
    const bool control = byte < ' ' || byte == 0x7f || (byte == 0xc2 && (at[1] & 0xe0) == 0x80);
    if (size == 0 || control)
      *at++ = byte < 0x80 ? ' ' : '?';
    else
      at += size;
  }
}

void skr_tree_warn(skr_tree *tree, const skr_node *node, const char *format, ...) {
  skr_tree_tables *tables = tree->tables;
  if (tables->warning_count > SKR_MAX_TREE_WARNINGS)
    return;
  char message[512];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);

  const uint64_t hash = skr_hash_bytes(0x2545f4914f6cdd1d, message, strlen(message));
  for (uint32_t i = 0; i < tables->warning_count; i++)
    if (tables->warnings[i] == hash)
      return;
  if (tables->warning_count++ == SKR_MAX_TREE_WARNINGS) {
    skr_warn(tree->env, 0, "there are more warnings than these %d", SKR_MAX_TREE_WARNINGS);
    return;
  }
  tables->warnings[tables->warning_count - 1] = hash;
  make_printable(message);
  skr_warn(tree->env, node ? node->line : 0, "%s", message);
}
