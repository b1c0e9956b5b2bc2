// Lowering: walks the nodes that show, and turns groups' effects into groups of the styling.
#include "canvas/filter_pass.h"
#include "canvas/pass.h"

// One level of a document may take a group, a stamp, a mask and its fragment.
enum { LEVELS_PER_NESTING = 4, NODES_PER_INSTANCE = 4 };

skr_status skr_lower_begin_group(skr_pass *pass, skr_cursor *cursor, style_group group) {
  group.parent = cursor->group;
  cursor->group = (uint32_t)pass->styles.groups.count;
  return skr_styles_add_group(pass->frame->env, &pass->styles, group);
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
  return skr_lower_nodes(pass, fragment, pass->frame->picture->nodes.items[fragment - 1].group.end,
                         cursor);
}

static skr_status begin_confined(skr_pass *pass, skr_cursor *cursor, skr_fragment fragment,
                                 skr_affine transform, style_group group) {
  SKR_TRY(skr_lower_begin_mask(pass, cursor));
  skr_cursor inside = *cursor;
  inside.transform = skr_concat(cursor->transform, transform);
  SKR_TRY(skr_lower_fragment(pass, fragment, &inside));
  return skr_lower_begin_masked(pass, cursor, group);
}

static skr_status lower_filtered(skr_pass *pass, uint32_t index, const skr_group_effects *effects,
                                 float opacity, const skr_cursor *cursor) {
  skr_frame *frame = pass->frame;
  skr_content source = {.first = index + 1,
                        .end = frame->picture->nodes.items[index].group.end,
                        .bounds = effects->source,
                        .is_plain_fill = frame->antialias == SKR_ANTIALIAS_AREA &&
                                         skr_holds_one_plain_fill(frame->picture, index)};
  skr_filtered result = {0};
  (void)skr_invert(effects->user, &source.to_user); // a group that shows has an inverse
  SKR_TRY(skr_filter_apply(frame, effects->given.filter, &source,
                           skr_concat(cursor->transform, effects->user), cursor->area, &result));
  if (!result.image.width)
    return SKR_OK;
  style_layer layer = {.color = skr_layer_color((skr_color){.a = opacity})};
  SKR_TRY(skr_lower_image(pass, result.image, result.transform, &layer.shader));
  const skr_rect whole = {0, 0, result.image.width, result.image.height};
  const skr_cursor over_image = {result.transform, cursor->area, cursor->group};
  return layer.shader ? skr_lower_rect(pass, whole, 0, layer, &over_image) : SKR_OK;
}

// The mask, the opacity and the blend make an outer group. The clip shares it if there is no mask.
static skr_status lower_effects(skr_pass *pass, uint32_t index, skr_cursor cursor) {
  const skr_picture *picture = pass->frame->picture;
  const skr_node *node = &picture->nodes.items[index];
  const skr_group_effects *effects = &picture->effects.items[node->group.effects - 1];
  const skr_effects *given = &effects->given;
  const uint32_t parent = cursor.group;
  const bool clips =
      given->clip &&
      !skr_fragment_covers(picture, given->clip,
                           skr_concat(cursor.transform, given->clip_transform), cursor.area);
  style_group group = {.opacity = (float)skr_min(given->opacity, 1), .blend = given->blend};
  if (node->flags & SKR_NODE_BLENDS && !given->filter)
    group.flags = effects->sees_backdrop ? GROUP_SEES_BACKDROP : GROUP_ISOLATES;
  if (given->mask) {
    group.mask_mode = given->mask_mode;
    SKR_TRY(begin_confined(pass, &cursor, given->mask, given->mask_transform, group));
    group = (style_group){.opacity = 1, .flags = clips ? group.flags : 0};
  }
  float opacity = 1;
  if (clips)
    SKR_TRY(begin_confined(pass, &cursor, given->clip, given->clip_transform, group));
  else if (given->filter && group.blend == SKR_BLEND_NORMAL)
    opacity = group.opacity;
  else if (group.opacity < 1 || group.blend != SKR_BLEND_NORMAL || group.flags & GROUP_ISOLATES)
    SKR_TRY(skr_lower_begin_group(pass, &cursor, group));
  SKR_TRY(given->filter ? lower_filtered(pass, index, effects, opacity, &cursor)
                        : skr_lower_nodes(pass, index + 1, node->group.end, &cursor));
  while (cursor.group != parent)
    skr_lower_end(pass, &cursor);
  return SKR_OK;
}

static skr_status lower_container(skr_pass *pass, uint32_t index, skr_cursor cursor) {
  const skr_picture *picture = pass->frame->picture;
  const skr_node *node = &picture->nodes.items[index];
  const double margin = picture->filters ? 2 : RASTER_MARGIN; // filters round to whole pixels
  const skr_rect box =
      skr_rect_grow(skr_map_rect(cursor.transform, skr_node_bounds(node)), margin, margin);
  cursor.area = skr_rect_intersect(skr_rect_round_out(box), cursor.area);
  if (skr_rect_empty(cursor.area))
    return SKR_OK;
  if (node->kind == SKR_NODE_STAMP) {
    cursor.transform = skr_concat(cursor.transform, skr_node_transform(picture, node));
    return skr_lower_fragment(pass, node->fragment, &cursor);
  }
  return node->group.effects ? lower_effects(pass, index, cursor)
                             : skr_lower_nodes(pass, index + 1, node->group.end, &cursor);
}

// Stamps, masks and patterns can multiply a small picture without bound.
static skr_status count_nodes(skr_frame *frame, uint32_t count) {
  const uint64_t before = frame->nodes;
  frame->nodes += count;
  if (before >> 14 == frame->nodes >> 14)
    return SKR_OK;
  if (frame->nodes > frame->picture->nodes.count)
    SKR_TRY(skr_check_limit(frame->env, SKR_LIMIT_INSTANCES,
                            (frame->nodes - frame->picture->nodes.count) / NODES_PER_INSTANCE));
  return skr_check_clock(frame->env);
}

skr_status skr_lower_nodes(skr_pass *pass, uint32_t first, uint32_t end, const skr_cursor *cursor) {
  skr_frame *frame = pass->frame;
  if (!skr_affine_usable(cursor->transform) || skr_rect_empty(cursor->area))
    return SKR_OK;
  SKR_TRY(skr_check_limit(frame->env, SKR_LIMIT_DEPTH, ++frame->depth / LEVELS_PER_NESTING));
  while (first < end) {
    const skr_node *node = &frame->picture->nodes.items[first];
    const uint32_t before = first;
    if (node->kind == SKR_NODE_SHAPE) {
      SKR_TRY(skr_lower_shapes(pass, &first, end, cursor));
    } else {
      if (node->kind != SKR_NODE_FRAGMENT)
        SKR_TRY(lower_container(pass, first, *cursor));
      first = skr_node_after(node, first);
    }
    SKR_TRY(count_nodes(frame, node->kind == SKR_NODE_SHAPE ? first - before : 1));
  }
  frame->depth--;
  return SKR_OK;
}
