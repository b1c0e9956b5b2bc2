// Lowering: walks the nodes that show, and turns groups' effects into groups of the styling.
#include "draw/pass.h"

// The limit counts a document's instances. One may take a group, an instance, a mask and its
// fragment.
enum { NODES_PER_INSTANCE = 4 };

// The limits and the clock are looked at once in this many nodes, each of which costs so much work.
enum { NODES_PER_CHECK = 1 << 14, NODE_WORK = 40 };

skr_status skr_lower_begin_group(skr_pass *pass, skr_cursor *cursor, style_group group) {
  group.parent = cursor->group;
  cursor->group = (uint32_t)pass->styles.groups.count;
  return skr_styles_add_group(pass->renderer->env, &pass->styles, group);
}

void skr_lower_end(skr_pass *pass, skr_cursor *cursor) {
  style_group *group = &pass->styles.groups.items[cursor->group];
  group->end = (uint32_t)pass->styles.layers.count;
  cursor->group = group->parent;
}

skr_status skr_lower_begin_mask(skr_pass *pass, skr_cursor *cursor) {
  return skr_lower_begin_group(pass, cursor, (style_group){.flags = GROUP_IS_MASK, .opacity = 1});
}

skr_status skr_lower_begin_masked(skr_pass *pass, skr_cursor *cursor, style_group group) {
  group.mask = cursor->group;
  skr_lower_end(pass, cursor);
  return skr_lower_begin_group(pass, cursor, group);
}

skr_status skr_lower_fragment(skr_pass *pass, skr_fragment fragment, const skr_cursor *cursor) {
  skr_cursor inside = *cursor;
  inside.in_fragment = true;
  return skr_lower_nodes(
      pass, fragment, skr_fragment_node(cursor->resident->picture, fragment)->group.end, &inside);
}

// Begins a group that shows only where a fragment of `owner` does.
static skr_status begin_confined(skr_pass *pass, skr_cursor *cursor, skr_resident *owner,
                                 skr_fragment fragment, skr_affine transform, style_group group) {
  SKR_TRY(skr_lower_begin_mask(pass, cursor));
  skr_cursor inside = *cursor;
  inside.resident = owner;
  inside.transform = skr_concat(cursor->transform, transform);
  SKR_TRY(skr_lower_fragment(pass, fragment, &inside));
  return skr_lower_begin_masked(pass, cursor, group);
}

// The mask, the opacity and the blend make an outer group. The clip shares it if there is no mask.
// A filter's result is one layer, which can take the opacity itself.
static skr_status lower_effects(skr_pass *pass, uint32_t index, skr_cursor cursor) {
  const skr_scene_node *node = &cursor.resident->picture->nodes.items[index];
  const skr_scene_effects *effects = skr_effects_of(cursor.resident->picture, node);
  const skr_effects *given = &effects->given;
  skr_resident *owner = skr_resident_numbered(cursor.resident, effects->picture_number);
  const uint32_t parent = cursor.group;
  const bool clips =
      given->clip && !skr_fragment_covers(owner->picture, given->clip,
                                          skr_concat(cursor.transform, given->clip_transform),
                                          (skr_rect){0, 0, pass->width, pass->height});
  style_group group = {.opacity = (float)skr_min(given->opacity, 1), .blend = given->blend};
  if (node->flags & SKR_NODE_CHILD_BLENDS && !given->filter)
    group.flags = effects->sees_backdrop ? GROUP_SEES_BACKDROP : GROUP_ISOLATES;
  if (given->mask) {
    group.mask_mode = given->mask_mode;
    SKR_TRY(begin_confined(pass, &cursor, owner, given->mask, given->mask_transform, group));
    group = (style_group){.opacity = 1, .flags = clips ? group.flags : 0};
  }
  float opacity = 1;
  if (clips)
    SKR_TRY(begin_confined(pass, &cursor, owner, given->clip, given->clip_transform, group));
  else if (given->filter && group.blend == SKR_BLEND_NORMAL)
    opacity = group.opacity;
  else if (group.opacity < 1 || group.blend != SKR_BLEND_NORMAL || group.flags & GROUP_ISOLATES)
    SKR_TRY(skr_lower_begin_group(pass, &cursor, group));
  SKR_TRY(given->filter ? skr_lower_filtered(pass, index, opacity, &cursor)
                        : skr_lower_nodes(pass, index + 1, node->group.end, &cursor));
  while (cursor.group != parent)
    skr_lower_end(pass, &cursor);
  return SKR_OK;
}

static skr_status lower_instance(skr_pass *pass, const skr_scene_node *node, skr_cursor cursor) {
  const skr_picture *picture = cursor.resident->picture;
  cursor.in_fragment = !node->instance.picture_number;
  cursor.transform = skr_concat(cursor.transform, skr_instance_transform(picture, node));
  cursor.resident = skr_resident_numbered(cursor.resident, node->instance.picture_number);
  return skr_lower_nodes(pass, node->instance.first, node->instance.end, &cursor);
}

// Culls a group or an instance by its box, and narrows the area to that.
static skr_status lower_container(skr_pass *pass, uint32_t index, skr_cursor cursor) {
  const skr_picture *picture = cursor.resident->picture;
  const skr_scene_node *node = &picture->nodes.items[index];
  const skr_rect box = skr_rect_grow(skr_map_rect(cursor.transform, skr_node_box(node)),
                                     SKR_NODE_MARGIN, SKR_NODE_MARGIN);
  cursor.area = skr_rect_intersect(skr_rect_round_out(box), cursor.area);
  if (skr_rect_empty(cursor.area))
    return SKR_OK;
  if (node->kind == SKR_NODE_INSTANCE)
    return lower_instance(pass, node, cursor);
  return node->flags & SKR_NODE_IDLE ? skr_lower_nodes(pass, index + 1, node->group.end, &cursor)
                                     : lower_effects(pass, index, cursor);
}

// Instances, masks and patterns can multiply a small picture without bound.
static skr_status count_nodes(skr_renderer *renderer, uint32_t count) {
  const uint64_t before = renderer->node_count;
  renderer->node_count += count;
  const uint64_t checks = renderer->node_count / NODES_PER_CHECK - before / NODES_PER_CHECK;
  if (!checks)
    return SKR_OK;
  if (renderer->node_count > renderer->free_node_count)
    SKR_TRY(
        skr_check_limit(renderer->env, SKR_LIMIT_INSTANCES,
                        (renderer->node_count - renderer->free_node_count) / NODES_PER_INSTANCE));
  SKR_TRY(skr_work_add(renderer->stages, (double)checks * NODES_PER_CHECK * NODE_WORK));
  return skr_check_clock(renderer->env);
}

// Lowers only the nodes that may touch the damage, one by one. They keep the area that they have in
// a whole frame, since gradients, images, dashes and filters are rounded by that.
static skr_status lower_damaged(skr_pass *pass, uint32_t first, uint32_t end,
                                const skr_cursor *cursor) {
  skr_nodes nodes = {cursor->resident->picture, first, end, cursor->transform};
  for (;;) {
    SKR_TRY(skr_find_next_node(pass->damage, &nodes, cursor->in_fragment));
    if (nodes.first >= end)
      return SKR_OK;
    uint32_t index = nodes.first;
    const skr_scene_node *node = &nodes.picture->nodes.items[index];
    nodes.first = skr_node_after(node, index);
    SKR_TRY(skr_node_is_shape(node) ? skr_lower_run(pass, &index, nodes.first, cursor)
                                    : lower_container(pass, index, *cursor));
    SKR_TRY(count_nodes(pass->renderer, 1));
  }
}

// A run may end within a small idle group. The rest of that is then taken as siblings, which draws
// the same.
skr_status skr_lower_nodes(skr_pass *pass, uint32_t first, uint32_t end, const skr_cursor *cursor) {
  skr_renderer *renderer = pass->renderer;
  if (!skr_affine_usable(cursor->transform) || skr_rect_empty(cursor->area))
    return SKR_OK;
  SKR_TRY(
      skr_check_limit(renderer->env, SKR_LIMIT_DEPTH, ++renderer->depth / SKR_LEVELS_PER_NESTING));
  if (pass->damage)
    SKR_TRY(lower_damaged(pass, first, end, cursor));
  while (!pass->damage && first < end) {
    const skr_scene_node *node = &cursor->resident->picture->nodes.items[first];
    const uint32_t before = first;
    if (skr_node_joins_run(node, first)) {
      SKR_TRY(skr_lower_run(pass, &first, end, cursor));
      SKR_TRY(count_nodes(renderer, first - before));
      continue;
    }
    if (node->kind != SKR_NODE_FRAGMENT)
      SKR_TRY(lower_container(pass, first, *cursor));
    first = skr_node_after(node, first);
    SKR_TRY(count_nodes(renderer, 1));
  }
  renderer->depth--;
  return SKR_OK;
}
