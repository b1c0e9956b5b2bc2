// The builder's part in keeping comments and processing instructions; see comments.h.
//
// Whether the text between two tags becomes a node is known only at the second tag. Until then the
// comments wait in `commented`, in their places within a copy of that text.
#include "xml/builder.h"

#include "xml/edit.h"

// Each line end becomes a line feed, as expat makes it.
static skr_status append(skr_builder *builder, const char *text, size_t size) {
  skr_text_array *out = &builder->commented;
  SKR_TRY(skr_array_reserve(builder->env, out, size + 1));
  for (size_t i = 0; i < size; i++) {
    if (text[i] != '\r')
      out->items[out->count++] = text[i];
    else if (i + 1 == size || text[i + 1] != '\n')
      out->items[out->count++] = '\n';
  }
  out->items[out->count] = 0;
  return SKR_OK;
}

static skr_status append_string(skr_builder *builder, const char *text) {
  return append(builder, text, strlen(text));
}

// Catches up with the first `size` bytes of the text since the last tag. A carriage return in those
// was written as a reference, and stays.
static skr_status copy_text(skr_builder *builder, size_t size) {
  skr_text_array *out = &builder->commented;
  SKR_TRY(skr_array_reserve(builder->env, out, size - builder->commented_text));
  while (builder->commented_text < size)
    out->items[out->count++] = builder->text.items[builder->commented_text++];
  return SKR_OK;
}

skr_status skr_builder_comment(skr_builder *builder, const char *text, size_t size) {
  if (!builder->keeps_all)
    return SKR_OK;
  SKR_TRY(copy_text(builder, builder->text.count));
  SKR_TRY(append_string(builder, SKR_COMMENT_START "<!--"));
  SKR_TRY(append(builder, text, size));
  return append_string(builder, "-->" SKR_COMMENT_END);
}

skr_status skr_builder_instruction(skr_builder *builder, const char *target, size_t target_size,
                                   const char *data, size_t data_size) {
  if (!builder->keeps_all)
    return SKR_OK;
  SKR_TRY(copy_text(builder, builder->text.count));
  SKR_TRY(append_string(builder, SKR_COMMENT_START "<?"));
  SKR_TRY(append(builder, target, target_size));
  SKR_TRY(append_string(builder, data_size ? " " : ""));
  SKR_TRY(append(builder, data, data_size));
  return append_string(builder, "?>" SKR_COMMENT_END);
}

skr_status skr_builder_comment_text(skr_builder *builder, skr_node *text) {
  skr_text_array *own = &builder->commented;
  SKR_TRY(copy_text(builder, skr_node_text(text)->length));
  const char *copy = skr_arena_copy(builder->env, &builder->tree->arena, own->items, own->count);
  if (!copy)
    return skr_memory_failure(builder->env);
  text->attributes[0].name = SKR_ATTR_COMMENTS;
  text->attributes[1] = (skr_attribute){.value = copy, .length = (uint32_t)own->count};
  own->count = builder->commented_text = 0;
  return SKR_OK;
}

// The waiting comments without the blanks between them, or NULL. They last until the next one.
static const char *take_comments(skr_builder *builder) {
  char *items = builder->commented.items;
  size_t size = 0;
  bool inside = false;
  for (size_t i = 0; i < builder->commented.count; i++) {
    const char next = items[i];
    inside |= next == SKR_COMMENT_START[0];
    if (inside)
      items[size++] = next;
    inside &= next != SKR_COMMENT_END[0];
  }
  builder->commented.count = builder->commented_text = 0;
  if (size == 0)
    return NULL;
  items[size] = 0;
  return items;
}

skr_status skr_builder_comment_element(skr_builder *builder, skr_node *element, uint32_t name) {
  const char *comments = take_comments(builder);
  if (!comments && !skr_node_get(element, (skr_attr)name))
    return SKR_OK;
  return skr_tree_set_attribute(builder->tree, NULL, element, name, comments);
}

skr_status skr_builder_finish(skr_builder *builder) {
  const char *comments = take_comments(builder);
  if (!comments)
    return SKR_OK;
  skr_tree *tree = builder->tree;
  tree->tables->final_comments =
      skr_arena_copy(builder->env, &tree->arena, comments, strlen(comments));
  return tree->tables->final_comments ? SKR_OK : skr_memory_failure(builder->env);
}
