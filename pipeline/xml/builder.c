// Builds the tree from a reader's events. Each distinct spelling of a name is looked at only once:
// its entry in the table of names holds its enums, and for a prefix the namespace that it now
// stands for.
#include "xml/builder.h"

#include "base/scan.h"

enum { DROPPED = UINT32_MAX - 1 }; // in place of an attribute's number

enum { ELEMENTS_PER_CLOCK_CHECK = 4096 };

skr_status skr_builder_init(skr_env *env, skr_builder *builder) {
  *builder = (skr_builder){.env = env, .tree = skr_alloc_zeroed(env, 1, sizeof(skr_tree))};
  if (!builder->tree)
    return skr_memory_failure(env);
  builder->tree->env = env;
  builder->tree->tables = skr_alloc_zeroed(env, 1, sizeof(skr_tree_tables));
  return builder->tree->tables ? SKR_OK : skr_memory_failure(env);
}

void skr_builder_free(skr_builder *builder) {
  skr_tree_destroy(builder->tree);
  skr_free(builder->open.items);
  skr_free(builder->pending.items);
  skr_free(builder->undo.items);
  skr_free(builder->text.items);
  skr_free(builder->commented.items);
  skr_free(builder->segment_ids.items);
  *builder = (skr_builder){0};
}

// ---- Names and namespaces

// The entry for a spelling that is not in the table yet. NULL if there is no memory.
static skr_xml_name *enter_name(skr_builder *builder, const char *text, size_t size) {
  skr_tree *tree = builder->tree;
  skr_table *names = &tree->tables->names;
  const char *copy = skr_arena_copy(builder->env, &tree->arena, text, size);
  skr_xml_name *name = copy ? skr_arena_alloc(builder->env, &tree->arena, sizeof *name) : NULL;
  if (!name || skr_table_add(builder->env, names, copy, size, name) != SKR_OK)
    return NULL;
  const char *colon = strchr(copy, ':');
  const char *local = colon ? colon + 1 : copy;
  const skr_attr listed = skr_attr_named(copy);
  tree->has_conditions |=
      listed == SKR_ATTR_REQUIRED_EXTENSIONS || listed == SKR_ATTR_SYSTEM_LANGUAGE;
  *name = (skr_xml_name){
      .text = copy,
      .local = local,
      .size = (uint32_t)size,
      .attribute = listed < SKR_ATTR_COUNT ? listed : SKR_ATTR_COUNT + names->count,
      .declares = strncmp(copy, "xmlns", 5) == 0 && (copy[5] == 0 || copy[5] == ':'),
  };
  return name;
}

static skr_xml_name *find_prefix(skr_builder *builder, const char *text, size_t size) {
  skr_xml_name *prefix = skr_table_get(&builder->tree->tables->names, text, size);
  return prefix ? prefix : enter_name(builder, text, size);
}

// Enters a name and links it to its prefix. For xmlns:p, that is the prefix which it declares.
static skr_xml_name *enter_qualified_name(skr_builder *builder, const char *text, size_t size) {
  skr_xml_name *name = enter_name(builder, text, size);
  if (!name || name->local == name->text || !name->local[0])
    return name;
  if (!name->declares) {
    name->prefix = find_prefix(builder, name->text, (size_t)(name->local - name->text));
    return name->prefix ? name : NULL;
  }
  const size_t local_size = strlen(name->local);
  char *spelling = skr_arena_copy(builder->env, &builder->tree->arena, name->local, local_size + 1);
  if (!spelling)
    return NULL;
  spelling[local_size] = ':';
  name->prefix = find_prefix(builder, spelling, local_size + 1);
  return name->prefix ? name : NULL;
}

// A program writes its attributes in the same order each time, so the name that came next the last
// time is tried before the table.
static inline skr_xml_name *find_name(skr_builder *builder, const char *text, size_t size) {
  skr_xml_name *last = builder->last_name, *name = last ? last->follower : NULL;
  if (!name || name->size != size ||
      !skr_same_bytes((const uint8_t *)name->text, (const uint8_t *)text, size)) {
    name = skr_table_get(&builder->tree->tables->names, text, size);
    name = name ? name : enter_qualified_name(builder, text, size);
    if (last)
      last->follower = name;
  }
  return builder->last_name = name;
}

skr_status skr_tree_enter_attribute(skr_tree *tree, const char *name, uint32_t *number) {
  const skr_xml_name *entry =
      find_name(&(skr_builder){.env = tree->env, .tree = tree}, name, strlen(name));
  if (!entry)
    return skr_memory_failure(tree->env);
  *number = entry->attribute;
  return SKR_OK;
}

static skr_status bind(skr_builder *builder, skr_xml_name *prefix, const char *uri) {
  SKR_TRY(
      skr_array_push(builder->env, &builder->undo, (skr_binding_undo){prefix, prefix->binding}));
  if (strcmp(uri, "http://www.w3.org/2000/svg") == 0)
    prefix->binding = SKR_NAMESPACE_SVG;
  else if (strcmp(uri, "http://www.w3.org/1999/xlink") == 0)
    prefix->binding = SKR_NAMESPACE_XLINK;
  else if (strcmp(uri, "http://www.w3.org/1999/xhtml") == 0)
    prefix->binding = SKR_NAMESPACE_XHTML;
  else if (strcmp(uri, "http://www.w3.org/1998/Math/MathML") == 0)
    prefix->binding = SKR_NAMESPACE_MATHML;
  else if (strcmp(uri, "http://www.w3.org/2001/XInclude") == 0)
    prefix->binding = SKR_NAMESPACE_XINCLUDE;
  else
    prefix->binding = uri[0] ? SKR_NAMESPACE_OTHER : SKR_NAMESPACE_NONE;
  return SKR_OK;
}

// Whether the declarations of the start tag in hand do more than repeat what holds already.
static bool changes_a_binding(const skr_builder *builder) {
  for (size_t i = builder->undo_count; i < builder->undo.count; i++)
    if (builder->undo.items[i].binding != builder->undo.items[i].prefix->binding)
      return true;
  return false;
}

// An undeclared prefix means what it usually does.
static skr_namespace namespace_of(const skr_xml_name *prefix) {
  if (prefix->binding != SKR_NAMESPACE_NONE)
    return prefix->binding;
  if (strcmp(prefix->text, "xlink:") == 0)
    return SKR_NAMESPACE_XLINK;
  if (strcmp(prefix->text, "svg:") == 0)
    return SKR_NAMESPACE_SVG;
  return strcmp(prefix->text, "xhtml:") == 0 ? SKR_NAMESPACE_XHTML : SKR_NAMESPACE_OTHER;
}

static skr_tag tag_of(const skr_builder *builder, const skr_xml_name *name,
                      const skr_open_element *parent) {
  skr_namespace space = name->prefix ? namespace_of(name->prefix) : builder->no_prefix.binding;
  if (space == SKR_NAMESPACE_NONE && builder->no_namespaces) {
    const bool html = parent && parent->in_foreign_object && name->svg != SKR_TAG_SVG;
    space = html ? SKR_NAMESPACE_XHTML : SKR_NAMESPACE_SVG;
    if (html && (parent->node->tag == SKR_TAG_MATHML || strcmp(name->local, "math") == 0))
      space = SKR_NAMESPACE_MATHML;
  }
  if (space == SKR_NAMESPACE_MATHML && parent && parent->in_foreign_object)
    return SKR_TAG_MATHML;
  if (space == SKR_NAMESPACE_SVG)
    return name->svg;
  if (space == SKR_NAMESPACE_XHTML)
    return name->html;
  if (space == SKR_NAMESPACE_XINCLUDE && strcmp(name->local, "include") == 0)
    return SKR_TAG_XINCLUDE;
  return space == SKR_NAMESPACE_NONE ? SKR_TAG_NO_NAMESPACE : SKR_TAG_FOREIGN;
}

// The number of an attribute. Of those with a prefix, only xml:space, xml:lang and XLink's href are
// kept.
static uint32_t number_of(const skr_xml_name *name) {
  if (!name->prefix || name->attribute == SKR_ATTR_XML_SPACE ||
      name->attribute == SKR_ATTR_XML_LANG)
    return name->attribute;
  if (name->declares)
    return DROPPED;
  const bool href = name->attribute == SKR_ATTR_XLINK_HREF || strcmp(name->local, "href") == 0;
  return href && namespace_of(name->prefix) == SKR_NAMESPACE_XLINK ? SKR_ATTR_XLINK_HREF : DROPPED;
}

// ---- Nodes

static skr_node *new_node(skr_builder *builder, skr_tag tag, size_t attributes, uint32_t line) {
  skr_tree *tree = builder->tree;
  skr_node *node = skr_arena_alloc(builder->env, &tree->arena,
                                   sizeof *node + attributes * sizeof(skr_attribute));
  if (node)
    *node = (skr_node){.attributes = (skr_attribute *)(node + 1),
                       .line = line,
                       .index = tree->node_count++,
                       .tag = (uint8_t)tag};
  return node;
}

static void append(skr_open_element *parent, skr_node *node) {
  node->parent = parent->node;
  if (parent->last_child)
    parent->last_child->next = node;
  else
    parent->node->first_child = node;
  parent->last_child = node;
}

static skr_status flush_text(skr_builder *builder) {
  const size_t size = builder->text.count;
  if (size == 0)
    return SKR_OK;
  builder->text.count = 0;
  skr_open_element *parent = &builder->open.items[builder->open.count - 1];
  size_t blanks = 0;
  while (blanks < size && skr_is_blank(builder->text.items[blanks]))
    blanks++;
  if (blanks == size && !parent->keeps_text)
    return SKR_OK;
  const char *text = skr_arena_copy(builder->env, &builder->tree->arena, builder->text.items, size);
  const bool commented = builder->commented.count > 0;
  skr_node *node =
      text ? new_node(builder, SKR_TAG_CHARACTERS, 1 + commented, parent->node->line) : NULL;
  if (!node)
    return skr_memory_failure(builder->env);
  node->attributes[0] = (skr_attribute){.value = text, .length = (uint32_t)size, .name = DROPPED};
  append(parent, node);
  return commented ? skr_builder_comment_text(builder, node) : SKR_OK;
}

skr_status skr_builder_text(skr_builder *builder, const char *text, size_t size) {
  if (size == 0 || !skr_builder_wants_text(builder))
    return SKR_OK;
  SKR_TRY(skr_array_reserve(builder->env, &builder->text, size));
  memcpy(builder->text.items + builder->text.count, text, size);
  builder->text.count += size;
  return SKR_OK;
}

skr_status skr_builder_attribute(skr_builder *builder, const char *name, size_t name_size,
                                 const char *value, size_t value_size) {
  skr_xml_name *entry = find_name(builder, name, name_size);
  if (!entry)
    return skr_memory_failure(builder->env);
  if (entry->last_used == builder->element_count + 1)
    return skr_fail(builder->env, SKR_ERROR_INPUT, "an attribute is given twice");
  entry->last_used = builder->element_count + 1;
  if (entry->declares)
    SKR_TRY(bind(builder, entry->prefix ? entry->prefix : &builder->no_prefix, value));
  if (entry->declares && !builder->keeps_all)
    return SKR_OK;
  return skr_array_push(builder->env, &builder->pending,
                        (skr_pending_attribute){entry, value, (uint32_t)value_size});
}

// Adds an id to the index, a few ids later. A large index is not in the processor's cache, so its
// slot is prefetched now and filled when the ring comes round.
skr_status skr_builder_queue_id(skr_builder *builder, skr_pending_id next) {
  skr_table *ids = &builder->tree->tables->ids;
  if (builder->for_segment)
    return skr_array_push(builder->env, &builder->segment_ids, next);
  if (next.node)
    skr_table_prefetch(ids, next.id->value, next.id->length);
  skr_pending_id *place = &builder->ids[builder->next_id++ % SKR_PENDING_IDS];
  const skr_pending_id oldest = *place;
  *place = next;
  if (!oldest.node || skr_table_get(ids, oldest.id->value, oldest.id->length))
    return SKR_OK;
  return skr_table_add(builder->env, ids, oldest.id->value, oldest.id->length, oldest.node);
}

static skr_status take_attributes(skr_builder *builder, skr_open_element *element) {
  skr_node *node = element->node;

  for (size_t i = 0; i < builder->pending.count; i++) {
    const skr_pending_attribute *pending = &builder->pending.items[i];
    uint32_t number = number_of(pending->name);
    if (number == DROPPED && builder->keeps_all && pending->name->attribute >= SKR_ATTR_COUNT)
      number = pending->name->attribute;
    if (number == DROPPED)
      continue;
    node->attributes[node->attribute_count++] =
        (skr_attribute){pending->value, pending->size, number};
    if (number != SKR_ATTR_ID || pending->size == 0)
      continue;
    element->may_be_referenced = true;
    SKR_TRY(skr_builder_queue_id(
        builder, (skr_pending_id){node, &node->attributes[node->attribute_count - 1]}));
  }
  builder->pending.count = 0;
  return SKR_OK;
}

// Notes what the element's kind means for the text under it and for the list of style sheets.
static skr_status classify(skr_builder *builder, skr_open_element *element) {
  switch (element->node->tag) {
  case SKR_TAG_STYLE:
  case SKR_TAG_HTML_STYLE:
    element->keeps_text = true;
    return skr_array_push(builder->env, &builder->tree->sheets, element->node);
  case SKR_TAG_HTML_LINK:
    return skr_array_push(builder->env, &builder->tree->sheets, element->node);
  case SKR_TAG_FOREIGN_OBJECT:
    element->in_foreign_object = element->keeps_text = true;
    break;
  case SKR_TAG_SVG:
    element->in_foreign_object = element->keeps_text = false;
    break;
  case SKR_TAG_TEXT:
  case SKR_TAG_TITLE:
    element->keeps_text = true;
    break;
  case SKR_TAG_FOREIGN:
  case SKR_TAG_NO_NAMESPACE:
  case SKR_TAG_METADATA:
  case SKR_TAG_SCRIPT:
    element->may_be_referenced = false;
    break;
  default:
    break;
  }
  return SKR_OK;
}

static skr_status check_root(skr_builder *builder, const skr_xml_name *name) {
  builder->no_namespaces = !name->prefix && builder->no_prefix.binding == SKR_NAMESPACE_NONE;
  if (name->svg != SKR_TAG_SVG)
    return skr_fail(builder->env, SKR_ERROR_INPUT,
                    "this is not SVG: the root element is <%.60s>, not <svg>", name->text);
  if (tag_of(builder, name, NULL) != SKR_TAG_SVG)
    return skr_fail(builder->env, SKR_ERROR_INPUT,
                    "the root element is not in SVG's namespace, http://www.w3.org/2000/svg");
  return SKR_OK;
}

static skr_status prepare_for_element(skr_builder *builder) {
  skr_env *env = builder->env;
  SKR_TRY(skr_check_limit(env, SKR_LIMIT_ELEMENTS, ++builder->element_count));
  SKR_TRY(skr_check_limit(env, SKR_LIMIT_DEPTH, builder->open.count + 1));
  if (builder->element_count % ELEMENTS_PER_CLOCK_CHECK == 0)
    SKR_TRY(skr_check_clock(env));
  if (builder->pending.count + builder->keeps_all >= UINT16_MAX)
    return skr_fail(env, SKR_ERROR_INPUT, "an element has %zu attributes, and the most is %d",
                    builder->pending.count, UINT16_MAX - 1);
  SKR_TRY(flush_text(builder));
  return skr_array_reserve(env, &builder->open, 1);
}

skr_status skr_builder_open(skr_builder *builder, const char *name, size_t size, uint32_t line) {
  SKR_TRY(prepare_for_element(builder));
  skr_xml_name *entry = find_name(builder, name, size);
  if (!entry)
    return skr_memory_failure(builder->env);
  if (!entry->svg) {
    entry->svg = skr_svg_tag_named(entry->local);
    entry->html = skr_html_tag_named(entry->local);
  }
  skr_open_element *element = &builder->open.items[builder->open.count];
  skr_open_element *parent = builder->open.count ? element - 1 : NULL;
  if (!parent)
    SKR_TRY(check_root(builder, entry));

  const skr_tag tag = tag_of(builder, entry, parent);
  const bool unlisted =
      tag <= SKR_TAG_UNKNOWN || tag == SKR_TAG_HTML_UNKNOWN || tag == SKR_TAG_MATHML;
  const bool qualified = builder->keeps_all && entry->prefix;
  skr_node *node = new_node(builder, tag, builder->pending.count + unlisted + qualified, line);
  if (!node)
    return skr_memory_failure(builder->env);
  node->number = (uint32_t)builder->element_count;
  if (unlisted)
    node->attributes[node->attribute_count++] =
        (skr_attribute){entry->local, (uint32_t)strlen(entry->local), SKR_ATTR_ELEMENT_NAME};
  if (qualified)
    node->attributes[node->attribute_count++] =
        (skr_attribute){entry->text, entry->size, SKR_ATTR_QUALIFIED_NAME};
  builder->tree->tag_counts[tag]++;

  *element = (skr_open_element){.node = node, .name = entry, .undo_count = builder->undo_count};
  if (parent) {
    append(parent, node);
    element->keeps_text = parent->keeps_text;
    element->may_be_referenced = parent->may_be_referenced;
    element->in_foreign_object = parent->in_foreign_object;
    element->rebinds = parent->rebinds || changes_a_binding(builder);
  } else {
    builder->tree->root = node;
  }
  builder->open.count++;
  builder->undo_count = builder->undo.count;
  SKR_TRY(take_attributes(builder, element));
  if (builder->commented.count)
    SKR_TRY(skr_builder_comment_element(builder, node, SKR_ATTR_COMMENTS));
  return classify(builder, element);
}

skr_status skr_builder_close(skr_builder *builder) {
  SKR_TRY(flush_text(builder));
  const skr_open_element *element = &builder->open.items[--builder->open.count];
  if (builder->commented.count)
    SKR_TRY(skr_builder_comment_element(builder, element->node, SKR_ATTR_CLOSING_COMMENTS));
  builder->undo_count = element->undo_count;
  while (builder->undo.count > builder->undo_count) {
    const skr_binding_undo *undo = &builder->undo.items[--builder->undo.count];
    undo->prefix->binding = undo->binding;
  }
  for (size_t i = 0; builder->open.count == 0 && i < SKR_PENDING_IDS; i++)
    SKR_TRY(skr_builder_queue_id(builder, (skr_pending_id){0}));
  return SKR_OK;
}

// The instruction becomes a link element that is in no tree, with its pseudo-attributes as
// attributes. One after the root's start, or for an alternate sheet, is ignored.
skr_status skr_builder_stylesheet(skr_builder *builder, const char *data, size_t size,
                                  uint32_t line) {
  enum { MAX_ATTRIBUTES = 8 };
  if (builder->tree->root)
    return SKR_OK;
  char *at = skr_arena_copy(builder->env, &builder->tree->arena, data, size);
  skr_node *node = at ? new_node(builder, SKR_TAG_HTML_LINK, MAX_ATTRIBUTES, line) : NULL;
  if (!node)
    return skr_memory_failure(builder->env);
  node->attributes[node->attribute_count++] = (skr_attribute){"stylesheet", 10, SKR_ATTR_REL};
  while (node->attribute_count < MAX_ATTRIBUTES) {
    char *name = at + strspn(at, " \t\r\n");
    char *name_end = name + strcspn(name, " \t\r\n=");
    char *quote = name_end + strspn(name_end, " \t\r\n=");
    char *end =
        quote > name_end && (*quote == '"' || *quote == '\'') ? strchr(quote + 1, *quote) : NULL;
    if (!end)
      break;
    *name_end = *end = 0;
    if (strcmp(name, "alternate") == 0 && strcmp(quote + 1, "yes") == 0)
      return SKR_OK;
    node->attributes[node->attribute_count++] =
        (skr_attribute){quote + 1, (uint32_t)(end - quote - 1), skr_attr_named(name)};
    at = end + 1;
  }
  return skr_array_push(builder->env, &builder->tree->sheets, node);
}

// ---- Segments

skr_status skr_builder_init_for_segment(skr_env *env, const skr_builder *document,
                                        skr_builder *builder) {
  SKR_TRY(skr_builder_init(env, builder));
  builder->for_segment = true;
  builder->keeps_all = document->keeps_all;
  builder->no_namespaces = document->no_namespaces;
  builder->no_prefix.binding = document->no_prefix.binding;
  for (size_t i = 0; i < document->undo.count; i++) {
    const skr_xml_name *declared = document->undo.items[i].prefix;
    if (declared == &document->no_prefix)
      continue;
    skr_xml_name *prefix = find_prefix(builder, declared->text, declared->size);
    if (!prefix)
      return skr_memory_failure(env);
    prefix->binding = declared->binding;
  }
  skr_node *outside = new_node(builder, SKR_TAG_G, 0, 0);
  builder->tree->root = outside;
  return outside ? skr_array_push(env, &builder->open, (skr_open_element){.node = outside})
                 : skr_memory_failure(env);
}

skr_status skr_builder_adopt_tables(skr_builder *builder, skr_tree *segment) {
  const skr_table *names = &segment->tables->names;
  skr_arena_adopt(&builder->tree->arena, &segment->arena);
  for (uint32_t i = 0; i < names->count; i++)
    if (!find_name(builder, names->slots[i].key, names->slots[i].size))
      return skr_memory_failure(builder->env);
  return SKR_OK;
}

skr_status skr_builder_adopt(skr_builder *builder, skr_node *first, skr_node *last,
                             uint32_t node_count, uint32_t element_count, skr_adoption *adoption) {
  SKR_TRY(flush_text(builder));
  SKR_TRY(skr_check_limit(builder->env, SKR_LIMIT_ELEMENTS,
                          (uint64_t)builder->element_count + element_count));
  // The segment may have begun among the comments before `first`. This builder has seen them all.
  if (builder->keeps_all)
    SKR_TRY(skr_builder_comment_element(builder, first, SKR_ATTR_COMMENTS));
  skr_open_element *parent = &builder->open.items[builder->open.count - 1];
  *adoption = (skr_adoption){.parent = parent->node,
                             .index_shift = builder->tree->node_count - first->index,
                             .number_shift = builder->element_count + 1 - first->number};
  append(parent, first);
  parent->last_child = last;
  last->next = NULL;
  builder->tree->node_count += node_count;
  builder->element_count += element_count;
  return SKR_OK;
}
