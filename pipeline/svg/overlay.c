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

const skr_animated_element *skr_overlay_remove(skr_overlay *overlay, const skr_node *element) {
  const skr_animated_element *entry = skr_overlay_find(overlay, element);
  if (entry)
    overlay->elements[element->index] = NULL;
  return entry;
}

// ---- Comparing

static bool same_text(const char *a, const char *b) {
  return a == b || (a && b && strcmp(a, b) == 0);
}

static unsigned difference_in(const skr_node *element, uint32_t name) {
  const bool is_shallow = name == SKR_ATTR_TRANSFORM || name == SKR_ATTR_OPACITY ||
                          (name == SKR_ATTR_VIEW_BOX && !element->parent);
  return (skr_is_presentation_attribute(name) ? SKR_PROPERTY_DIFFERS : SKR_ATTRIBUTE_DIFFERS) |
         (is_shallow ? 0 : SKR_CONTENT_MAY_DIFFER) |
         (name == SKR_ATTR_CLASS ? SKR_CLASS_DIFFERS : 0);
}

// Lists are in the same order at every moment, so they are compared place by place.
static unsigned compare_lists(const skr_node *element, const skr_attribute *a, size_t a_count,
                              const skr_attribute *b, size_t b_count) {
  unsigned found = 0;
  for (size_t i = 0; i < a_count || i < b_count; i++)
    if (i >= a_count || i >= b_count || a[i].name != b[i].name ||
        !same_text(a[i].value, b[i].value))
      found |= (i < a_count ? difference_in(element, a[i].name) : 0) |
               (i < b_count ? difference_in(element, b[i].name) : 0);
  return found;
}

// The texts of a sum are the timeline's own, so equal ones have one address.
static bool same_sum(const skr_weighted_sum *a, const skr_weighted_sum *b) {
  bool same = a->underlying_weight == b->underlying_weight && a->discrete == b->discrete;
  for (size_t i = 0; i < SKR_COUNT_OF(a->terms); i++)
    same &= a->terms[i].text == b->terms[i].text && a->terms[i].weight == b->terms[i].weight;
  return same;
}

unsigned skr_overlay_compare(const skr_node *element, const skr_animated_element *a,
                             const skr_animated_element *b) {
  const skr_animated_element written = {.node = *element};
  a = a ? a : &written;
  b = b ? b : &written;
  unsigned found =
      compare_lists(element, a->node.attributes, a->node.attribute_count, b->node.attributes,
                    b->node.attribute_count) |
      compare_lists(element, a->properties, a->property_count, b->properties, b->property_count);
  if (a->moves != b->moves || !skr_same_affine(a->motion, b->motion))
    found |= SKR_ATTRIBUTE_DIFFERS;
  for (const skr_animated_sum *p = a->sums, *q = b->sums; p || q;) {
    if (!p || !q || p->name != q->name || !same_sum(&p->sum, &q->sum))
      found |=
          (p ? difference_in(element, p->name) : 0) | (q ? difference_in(element, q->name) : 0);
    p = p ? p->next : NULL;
    q = q ? q->next : NULL;
  }
  return found;
}
