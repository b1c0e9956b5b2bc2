// Stores animated values in copies of the elements that they belong to; see overlay.h.
#include "svg/overlay.h"

#include <string.h>

void skr_overlay_free(skr_overlay *overlay) {
  skr_free(overlay->elements);
  skr_arena_free(&overlay->arena);
  *overlay = (skr_overlay){0};
}

// Sets or adds `attribute` in a list. The list may be the tree's own, which must not change, so it
// is replaced by a copy.
static skr_status set_in_copy(skr_env *env, skr_arena *arena, skr_attribute **list, uint16_t *count,
                              skr_attribute attribute) {
  size_t index = 0;
  while (index < *count && (*list)[index].name != attribute.name)
    index++;
  const size_t new_count = SKR_MAX(index + 1, *count);
  if (new_count > UINT16_MAX)
    return skr_fail(env, SKR_ERROR_INPUT, "an animated element has too many attributes");
  skr_attribute *copy = skr_arena_alloc(env, arena, new_count * sizeof *copy);
  if (!copy)
    return skr_memory_failure(env);
  if (*count)
    memcpy(copy, *list, *count * sizeof *copy);
  copy[index] = attribute;
  *list = copy;
  *count = (uint16_t)new_count;
  return SKR_OK;
}

skr_status skr_overlay_set(skr_overlay *overlay, const skr_tree *tree, const skr_node *element,
                           skr_attribute attribute) {
  skr_env *env = tree->env;
  if (!overlay->elements)
    overlay->elements = skr_alloc_zeroed(env, tree->node_count, sizeof(skr_animated_element *));
  if (!overlay->elements)
    return skr_memory_failure(env);
  skr_animated_element *animated = overlay->elements[element->index];
  if (!animated) {
    animated = skr_arena_alloc(env, &overlay->arena, sizeof *animated);
    if (!animated)
      return skr_memory_failure(env);
    *animated = (skr_animated_element){.node = *element};
    overlay->elements[element->index] = animated;
  }
  if (skr_is_presentation_attribute(attribute.name))
    return set_in_copy(env, &overlay->arena, &animated->properties, &animated->property_count,
                       attribute);
  return set_in_copy(env, &overlay->arena, &animated->node.attributes,
                     &animated->node.attribute_count, attribute);
}
