// A picture's life, and what can be told of it without drawing it.
#include "canvas/picture.h"

#include <skrender/filter.h>

skr_picture *skr_picture_retain(const skr_picture *picture) {
  skr_picture *held = (skr_picture *)picture;
  if (held)
    atomic_fetch_add(&held->references, 1);
  return held;
}

void skr_picture_release(skr_picture *picture) {
  if (!picture || atomic_fetch_sub(&picture->references, 1) > 1)
    return;
  for (size_t i = 0; i < picture->paths.count; i++)
    skr_path_release(picture->paths.items[i]);
  for (size_t i = 0; i < picture->effects.count; i++)
    skr_filter_release((skr_filter *)picture->effects.items[i].given.filter);
  for (size_t i = 0; i < picture->shaders.count; i++)
    skr_image_release(picture->shaders.items[i].image);
  skr_free(picture->nodes.items);
  skr_free(picture->linears.items);
  skr_free(picture->paths.items);
  skr_free(picture->strokes.items);
  skr_free(picture->dash_tables.items);
  skr_free(picture->effects.items);
  skr_free(picture->shaders.items);
  skr_arena_free(&picture->arena);
  skr_free(picture);
}

bool skr_picture_bounds(const skr_picture *picture, skr_rect *bounds) {
  const bool draws = !skr_rect_empty(picture->bounds);
  *bounds = draws ? picture->bounds : (skr_rect){0};
  return draws;
}

skr_status skr_check_fragment(skr_env *env, const skr_picture *picture, skr_fragment fragment) {
  if (fragment - 1 < picture->nodes.count) {
    const skr_node *node = &picture->nodes.items[fragment - 1];
    if (node->kind == SKR_NODE_FRAGMENT && node->group.end)
      return SKR_OK;
  }
  return skr_fail(env, SKR_ERROR_ARGUMENT, "%u is no finished fragment of this canvas", fragment);
}

bool skr_outline_covers(const skr_picture *picture, const skr_node *node, skr_affine transform,
                        skr_rect box) {
  if (node->kind != SKR_NODE_SHAPE || !(node->flags & SKR_NODE_RECT))
    return false;
  const skr_affine m = skr_concat(transform, skr_shape_transform(picture, node));
  const skr_rect rect = skr_map_rect(m, picture->paths.items[node->shape.path]->bounds);
  return ((m.b == 0 && m.c == 0) || (m.a == 0 && m.d == 0)) &&
         skr_rect_contains(skr_rect_grow(rect, SKR_HAIR, SKR_HAIR), box);
}

static bool shape_covers(const skr_picture *picture, const skr_node *node, skr_affine transform,
                         skr_rect box) {
  return skr_outline_covers(picture, node, transform, box) && node->shape.color.a == UINT16_MAX &&
         (!node->shape.shader || picture->shaders.items[node->shape.shader - 1].opaque);
}

bool skr_fragment_covers(const skr_picture *picture, skr_fragment fragment, skr_affine transform,
                         skr_rect box) {
  return picture->nodes.items[fragment - 1].group.end == fragment + 1 &&
         shape_covers(picture, &picture->nodes.items[fragment], transform, box);
}

bool skr_holds_one_plain_fill(const skr_picture *picture, uint32_t group) {
  const skr_node *node = &picture->nodes.items[group];
  return node->group.end == group + 2 && node[1].kind == SKR_NODE_SHAPE && !node[1].shape.stroke &&
         !node[1].shape.shader && !(node[1].flags & (SKR_NODE_CRISP | SKR_NODE_HINTED));
}

static skr_view view_or_default(const skr_view *given) {
  return given ? *given : (skr_view)SKR_VIEW_INIT;
}

skr_status skr_import_view(skr_env *env, const skr_view *given, skr_view *view) {
  *view = view_or_default(given);
  if ((unsigned)view->antialias > SKR_ANTIALIAS_NONE || (unsigned)view->debug > SKR_DEBUG_TILES)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the view's anti-aliasing or debug view is unknown");
  return SKR_OK;
}

skr_rect skr_view_area(const skr_view *view, uint32_t width, uint32_t height) {
  const skr_rect all = {0, 0, width, height}, clip = view->clip;
  const bool clips = clip.x0 != 0 || clip.y0 != 0 || clip.x1 != 0 || clip.y1 != 0;
  return clips ? skr_rect_intersect(clip, all) : all;
}

static bool keeps_opaque(const skr_picture *picture, const skr_node *group, skr_affine transform,
                         skr_rect box) {
  if (!group->group.effects)
    return true;
  const skr_effects *effects = &picture->effects.items[group->group.effects - 1].given;
  return !effects->filter && !effects->mask && effects->opacity >= 1 &&
         effects->blend == SKR_BLEND_NORMAL &&
         (!effects->clip ||
          skr_fragment_covers(picture, effects->clip,
                              skr_concat(transform, effects->clip_transform), box));
}

bool skr_picture_opaque(const skr_picture *picture, const skr_view *view, uint32_t width,
                        uint32_t height) {
  const skr_view chosen = view_or_default(view);
  const skr_rect all = {0, 0, width, height};
  if (picture->erases)
    return false;
  if (chosen.background.a >= 1)
    return true;
  if (!skr_rect_contains(skr_view_area(&chosen, width, height), all))
    return false;
  for (uint32_t i = 0; i < picture->nodes.count;) {
    const skr_node *node = &picture->nodes.items[i];
    if (shape_covers(picture, node, chosen.transform, all))
      return true;
    const bool enters =
        node->kind == SKR_NODE_GROUP && keeps_opaque(picture, node, chosen.transform, all);
    i = enters ? i + 1 : skr_node_after(node, i);
  }
  return false;
}

bool skr_picture_gray(const skr_picture *picture, const skr_view *view) {
  const skr_view chosen = view_or_default(view);
  const skr_color back = chosen.background;
  return !picture->colored && chosen.debug == SKR_DEBUG_NONE && back.r == back.g &&
         back.g == back.b;
}
