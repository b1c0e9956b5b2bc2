// Edits a tree; see edit.h. Each node is copied into the log before it changes.
#include "xml/edit.h"

#include "base/scan.h"
#include "base/utf8.h"

typedef struct skr_saved_node {
  skr_node *node;
  skr_node old;
} saved_node;

// Logs the node, and hands it out for writing.
static skr_status open_node(skr_tree *tree, skr_undo_log *log, const skr_node *node,
                            skr_node **open) {
  *open = (skr_node *)node;
  return log ? skr_array_push(tree->env, &log->nodes, (saved_node){*open, *node}) : SKR_OK;
}

// ---- Indices

// The links that xml-stylesheet instructions became are in no tree, and come before the root.
static void renumber(skr_tree *tree) {
  uint32_t number = 0;
  tree->node_count = tree->root->index;
  memset(tree->tag_counts, 0, sizeof tree->tag_counts);
  for (const skr_node *at = tree->root; at; at = skr_node_following(at, tree->root)) {
    skr_node *node = (skr_node *)at;
    node->index = tree->node_count++;
    if (node->tag == SKR_TAG_CHARACTERS)
      continue;
    node->number = ++number;
    tree->tag_counts[node->tag]++;
  }
}

static skr_status add_to_tables(skr_tree *tree, const skr_node *node) {
  const skr_attribute *id = skr_node_attribute(node, SKR_ATTR_ID);
  if (id && id->length && !skr_tree_find(tree, id->value, id->length))
    SKR_TRY(skr_table_add(tree->env, &tree->tables->ids, id->value, id->length, (void *)node));
  const bool is_sheet = node->tag == SKR_TAG_STYLE || node->tag == SKR_TAG_HTML_STYLE ||
                        node->tag == SKR_TAG_HTML_LINK;
  return is_sheet ? skr_array_push(tree->env, &tree->sheets, node) : SKR_OK;
}

skr_status skr_tree_reindex(skr_tree *tree, skr_undo_log *log) {
  if (!log->has_tables) {
    log->has_tables = true;
    log->ids = tree->tables->ids;
    log->sheets = tree->sheets;
    tree->sheets = (skr_sheet_list){0};
  } else {
    skr_free(tree->tables->ids.slots);
  }
  tree->tables->ids = (skr_table){0};
  tree->sheets.count = 0;
  renumber(tree);
  for (size_t i = 0; i < log->sheets.count && log->sheets.items[i]->number == 0; i++)
    SKR_TRY(skr_array_push(tree->env, &tree->sheets, log->sheets.items[i]));
  for (const skr_node *node = tree->root; node; node = skr_node_following(node, tree->root))
    if (node->tag != SKR_TAG_CHARACTERS)
      SKR_TRY(add_to_tables(tree, node));
  return SKR_OK;
}

// ---- The log

void skr_tree_keep_edits(skr_undo_log *log) {
  skr_free(log->ids.slots);
  skr_free((void *)log->sheets.items);
  *log = (skr_undo_log){.nodes = log->nodes};
  log->nodes.count = 0;
}

void skr_tree_undo_edits(skr_tree *tree, skr_undo_log *log) {
  while (log->nodes.count) {
    saved_node *saved = &log->nodes.items[--log->nodes.count];
    saved->old.is_target = saved->node->is_target;
    *saved->node = saved->old;
  }
  if (log->has_tables) {
    const skr_undo_log old = *log;
    log->ids = tree->tables->ids;
    log->sheets = tree->sheets;
    tree->tables->ids = old.ids;
    tree->sheets = old.sheets;
    renumber(tree);
  }
  skr_tree_keep_edits(log);
}

void skr_undo_log_free(skr_undo_log *log) {
  skr_tree_keep_edits(log);
  skr_free(log->nodes.items);
}

// ---- Attributes and text

skr_status skr_check_xml_text(skr_env *env, const char *what, const char *text) {
  const char *at = text;
  for (size_t size = 0; *at; at += size) {
    const unsigned char byte = (unsigned char)*at;
    if (byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r')
      return skr_fail(env, SKR_ERROR_ARGUMENT,
                      "%s has the control character U+%04X, which XML cannot hold", what, byte);
    size = byte < 0x80 ? 1 : skr_utf8_check(at);
    if (!size)
      return skr_fail(env, SKR_ERROR_ARGUMENT, "%s is not valid UTF-8 at byte %zu", what,
                      (size_t)(at - text) + 1);
  }
  if (at - text > INT32_MAX)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "%s is longer than 2 GiB", what);
  return skr_check_limit(env, SKR_LIMIT_INPUT_BYTES, (uint64_t)(at - text));
}

static skr_status make_attribute(skr_tree *tree, uint32_t name, const char *value,
                                 skr_attribute *attribute) {
  const size_t length = strlen(value);
  *attribute = (skr_attribute){.value = skr_arena_copy(tree->env, &tree->arena, value, length),
                               .length = (uint32_t)length,
                               .name = name};
  return attribute->value ? SKR_OK : skr_memory_failure(tree->env);
}

// The node gets a new array, so that its copy in the log keeps the old one.
skr_status skr_tree_set_attribute(skr_tree *tree, skr_undo_log *log, const skr_node *element,
                                  uint32_t name, const char *value) {
  const size_t count = element->attribute_count;
  const skr_attribute *old = skr_node_attribute(element, (skr_attr)name);
  const size_t at = old ? (size_t)(old - element->attributes) : count;
  if (at + 1 >= UINT16_MAX)
    return skr_fail(tree->env, SKR_ERROR_ARGUMENT, "an element cannot have over %d attributes",
                    UINT16_MAX - 1);
  skr_attribute *items = skr_arena_alloc(tree->env, &tree->arena, (count + 1) * sizeof *items);
  if (!items)
    return skr_memory_failure(tree->env);
  memcpy(items, element->attributes, count * sizeof *items);
  if (value)
    SKR_TRY(make_attribute(tree, name, value, &items[at]));
  else if (old)
    memmove(items + at, items + at + 1, (count - at - 1) * sizeof *items);
  skr_node *node = NULL;
  SKR_TRY(open_node(tree, log, element, &node));
  node->attributes = items;
  node->attribute_count = (uint16_t)(count + (value != NULL) - (old != NULL));
  return SKR_OK;
}

static skr_node *new_node(skr_tree *tree, const skr_node *parent, uint8_t tag, uint16_t count) {
  skr_node *node =
      skr_arena_alloc(tree->env, &tree->arena, sizeof *node + count * sizeof(skr_attribute));
  if (node)
    *node = (skr_node){.parent = parent,
                       .attributes = (skr_attribute *)(node + 1),
                       .line = parent->line,
                       .attribute_count = count,
                       .tag = tag};
  return node;
}

// Makes an attribute of `first` and then `second`.
static skr_status concatenate(skr_tree *tree, const char *first, const char *second,
                              skr_attribute *joined) {
  const size_t sizes[] = {strlen(first), strlen(second)};
  if (sizes[0] + sizes[1] > INT32_MAX)
    return skr_fail(tree->env, SKR_ERROR_ARGUMENT, "a text cannot be longer than 2 GiB");
  char *characters = skr_arena_alloc(tree->env, &tree->arena, sizes[0] + sizes[1] + 1);
  if (!characters)
    return skr_memory_failure(tree->env);
  memcpy(characters, first, sizes[0] + 1);
  memcpy(characters + sizes[0], second, sizes[1] + 1);
  *joined = (skr_attribute){.value = characters, .length = (uint32_t)(sizes[0] + sizes[1])};
  return SKR_OK;
}

// Gives a text node its characters, and unless `commented` is NULL the same with comments in them.
static skr_status store_text(skr_tree *tree, skr_undo_log *log, const skr_node *text,
                             skr_attribute characters, const skr_attribute *commented) {
  skr_attribute *own = skr_arena_alloc(tree->env, &tree->arena, (commented ? 2 : 1) * sizeof *own);
  if (!own)
    return skr_memory_failure(tree->env);
  own[0] = characters;
  own[0].name = commented ? SKR_ATTR_COMMENTS : SKR_ATTR_ABSENT;
  if (commented)
    own[1] = *commented;
  skr_node *node = NULL;
  SKR_TRY(open_node(tree, log, text, &node));
  node->attributes = own;
  return SKR_OK;
}

// The same for strings, which it copies.
static skr_status set_characters(skr_tree *tree, skr_undo_log *log, const skr_node *text,
                                 const char *characters, const char *commented) {
  skr_attribute own[2];
  SKR_TRY(concatenate(tree, characters, "", &own[0]));
  if (commented)
    SKR_TRY(concatenate(tree, commented, "", &own[1]));
  return store_text(tree, log, text, own[0], commented ? &own[1] : NULL);
}

// A text node's characters, with its comments in them if it has any.
static const char *commented_text(const skr_node *text) {
  const char *commented = skr_node_comments(text);
  return commented ? commented : skr_node_text(text)->value;
}

skr_status skr_tree_set_text(skr_tree *tree, skr_undo_log *log, const skr_node *element,
                             const char *text, bool *in_place) {
  const skr_node *first = element->first_child;
  if (skr_node_closing_comments(element))
    SKR_TRY(skr_tree_set_attribute(tree, log, element, SKR_ATTR_CLOSING_COMMENTS, NULL));
  *in_place = *text ? first && first->tag == SKR_TAG_CHARACTERS && !first->next : !first;
  if (*in_place)
    return first ? set_characters(tree, log, first, text, NULL) : SKR_OK;
  skr_node *node = NULL;
  for (const skr_node *child = first; child; child = child->next) {
    SKR_TRY(open_node(tree, log, child, &node));
    node->parent = NULL;
  }
  SKR_TRY(open_node(tree, log, element, &node));
  node->first_child = *text ? new_node(tree, element, SKR_TAG_CHARACTERS, 0) : NULL;
  if (!*text)
    return SKR_OK;
  return node->first_child ? set_characters(tree, log, node->first_child, text, NULL)
                           : skr_memory_failure(tree->env);
}

// ---- Comments

// Puts comments, which may be NULL, before `next` and its own. With a NULL `next` they go before
// the closing comments of `parent`.
static skr_status prepend_comments(skr_tree *tree, skr_undo_log *log, const skr_node *parent,
                                   const skr_node *next, const char *comments) {
  if (!comments)
    return SKR_OK;
  skr_attribute joined;
  if (next && next->tag == SKR_TAG_CHARACTERS) {
    SKR_TRY(concatenate(tree, comments, commented_text(next), &joined));
    return store_text(tree, log, next, *skr_node_text(next), &joined);
  }
  const skr_node *owner = next ? next : parent;
  const uint32_t name = next ? SKR_ATTR_COMMENTS : SKR_ATTR_CLOSING_COMMENTS;
  const char *own = skr_node_get(owner, (skr_attr)name);
  SKR_TRY(concatenate(tree, comments, own ? own : "", &joined));
  return skr_tree_set_attribute(tree, log, owner, name, joined.value);
}

// Takes away the comments before the element `next`, or else the closing comments of `parent`.
static skr_status take_comments(skr_tree *tree, skr_undo_log *log, const skr_node *parent,
                                const skr_node *next, const char **comments) {
  const skr_node *owner = next ? next : parent;
  const uint32_t name = next ? SKR_ATTR_COMMENTS : SKR_ATTR_CLOSING_COMMENTS;
  *comments = skr_node_get(owner, (skr_attr)name);
  return *comments ? skr_tree_set_attribute(tree, log, owner, name, NULL) : SKR_OK;
}

skr_status skr_tree_insert_comments(skr_tree *tree, skr_undo_log *log, const skr_node *parent,
                                    const skr_node *next, const char *comments) {
  const char *earlier = NULL;
  if (!comments)
    return SKR_OK;
  SKR_TRY(take_comments(tree, log, parent, next, &earlier));
  SKR_TRY(prepend_comments(tree, log, parent, next, comments));
  return prepend_comments(tree, log, parent, next, earlier);
}

// ---- Structure

const skr_node *skr_child_before(const skr_node *parent, const skr_node *node) {
  const skr_node *previous = NULL;
  for (const skr_node *child = parent->first_child; child != node; child = child->next)
    previous = child;
  return previous;
}

bool skr_tree_holds(const skr_tree *tree, const skr_node *node) {
  while (node->parent)
    node = node->parent;
  return node == tree->root;
}

// Makes `next` follow `previous` among the children of `parent`.
static skr_status link_nodes(skr_tree *tree, skr_undo_log *log, const skr_node *parent,
                             const skr_node *previous, const skr_node *next) {
  skr_node *node = NULL;
  SKR_TRY(open_node(tree, log, previous ? previous : parent, &node));
  *(previous ? &node->next : &node->first_child) = next;
  return SKR_OK;
}

// Two text nodes are never neighbours, so this joins the node with the next if need be.
static skr_status join_text(skr_tree *tree, skr_undo_log *log, const skr_node *node) {
  const skr_node *next = node ? node->next : NULL;
  if (!next || node->tag != SKR_TAG_CHARACTERS || next->tag != SKR_TAG_CHARACTERS)
    return SKR_OK;
  const bool commented = skr_node_comments(node) || skr_node_comments(next);
  skr_attribute joined[2];
  SKR_TRY(concatenate(tree, skr_node_text(node)->value, skr_node_text(next)->value, &joined[0]));
  if (commented)
    SKR_TRY(concatenate(tree, commented_text(node), commented_text(next), &joined[1]));
  SKR_TRY(store_text(tree, log, node, joined[0], commented ? &joined[1] : NULL));
  return link_nodes(tree, log, node->parent, node, next->next);
}

skr_status skr_tree_remove(skr_tree *tree, skr_undo_log *log, const skr_node *element) {
  const skr_node *previous = skr_child_before(element->parent, element);
  skr_node *node = NULL;
  SKR_TRY(prepend_comments(tree, log, element->parent, element->next, skr_node_comments(element)));
  SKR_TRY(link_nodes(tree, log, element->parent, previous, element->next));
  SKR_TRY(open_node(tree, log, element, &node));
  node->parent = NULL;
  return join_text(tree, log, previous);
}

// The numbers of names that are not listed differ from tree to tree.
static skr_status copy_subtree(skr_tree *tree, const skr_tree *source, const skr_node *from,
                               const skr_node *parent, skr_node **copy) {
  skr_node *node = *copy = new_node(tree, parent, from->tag, from->attribute_count);
  if (!node)
    return skr_memory_failure(tree->env);
  if (from->tag == SKR_TAG_CHARACTERS)
    return set_characters(tree, NULL, node, skr_node_text(from)->value, skr_node_comments(from));
  for (uint32_t i = 0; i < from->attribute_count; i++) {
    uint32_t name = from->attributes[i].name;
    const char *spelling = skr_tree_attribute_name(source, name);
    if (spelling)
      SKR_TRY(skr_tree_enter_attribute(tree, spelling, &name));
    SKR_TRY(make_attribute(tree, name, from->attributes[i].value, &node->attributes[i]));
  }
  const skr_node **link = &node->first_child;
  for (const skr_node *child = from->first_child; child; child = child->next) {
    skr_node *own = NULL;
    SKR_TRY(copy_subtree(tree, source, child, node, &own));
    *link = own;
    link = &own->next;
  }
  return SKR_OK;
}

skr_status skr_tree_insert_copy(skr_tree *tree, skr_undo_log *log, const skr_node *parent,
                                const skr_node *previous, const skr_tree *source,
                                const skr_node *node, const skr_node **copy) {
  skr_node *own = NULL;
  SKR_TRY(copy_subtree(tree, source, node, parent, &own));
  // The log has it as having no parent, so that it counts as removed once this is undone.
  own->parent = NULL;
  SKR_TRY(open_node(tree, log, own, &own));
  own->parent = parent;
  own->next = previous ? previous->next : parent->first_child;
  const char *comments = NULL;
  SKR_TRY(take_comments(tree, log, parent, own->next, &comments));
  SKR_TRY(prepend_comments(tree, log, parent, own, comments));
  SKR_TRY(link_nodes(tree, log, parent, previous, own));
  SKR_TRY(join_text(tree, log, own));
  SKR_TRY(join_text(tree, log, previous));
  *copy = previous && previous->next != own ? previous : own;
  return SKR_OK;
}
