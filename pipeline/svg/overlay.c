// Stores animated values in copies of the elements that they belong to; see overlay.h.
#include "svg/overlay.h"

#include <string.h>

void skr_overlay_free(skr_overlay *overlay) {
  skr_free(overlay->elements);
  skr_free(overlay->text.items);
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

// The element's entry, which is made if it has none. NULL if memory has run out.
static skr_animated_element *entry_of(skr_overlay *overlay, const skr_tree *tree,
                                      const skr_node *element) {
  if (!overlay->elements)
    overlay->elements =
        skr_alloc_zeroed(tree->env, tree->node_count, sizeof(skr_animated_element *));
  if (!overlay->elements)
    return NULL;
  skr_animated_element **entry = &overlay->elements[element->index];
  if (!*entry && (*entry = skr_arena_alloc(tree->env, &overlay->arena, sizeof **entry)))
    **entry = (skr_animated_element){.node = *element};
  return *entry;
}

skr_status skr_overlay_set(skr_overlay *overlay, const skr_tree *tree, const skr_node *element,
                           skr_attribute attribute) {
  skr_env *env = tree->env;
  skr_animated_element *animated = entry_of(overlay, tree, element);
  if (!animated)
    return skr_memory_failure(env);
  if (skr_is_presentation_attribute(attribute.name))
    return set_in_copy(env, &overlay->arena, &animated->properties, &animated->property_count,
                       attribute);
  return set_in_copy(env, &overlay->arena, &animated->node.attributes,
                     &animated->node.attribute_count, attribute);
}

skr_status skr_overlay_add_sum(skr_overlay *overlay, const skr_tree *tree, const skr_node *element,
                               skr_attr name, const skr_weighted_sum *sum) {
  skr_animated_element *animated = entry_of(overlay, tree, element);
  skr_animated_sum *added =
      animated ? skr_arena_alloc(tree->env, &overlay->arena, sizeof *added) : NULL;
  if (!added)
    return skr_memory_failure(tree->env);
  *added = (skr_animated_sum){.name = name, .sum = *sum};
  *(animated->sums ? &animated->last_sum->next : &animated->sums) = added;
  animated->last_sum = added;
  return SKR_OK;
}

skr_status skr_overlay_set_motion(skr_overlay *overlay, const skr_tree *tree,
                                  const skr_node *element, skr_affine motion) {
  skr_animated_element *animated = entry_of(overlay, tree, element);
  if (!animated)
    return skr_memory_failure(tree->env);
  animated->moves = true;
  animated->motion = motion;
  return SKR_OK;
}
