// A picture's life, and what can be told of it without drawing it.
#include "scene/annotations.h"
#include "scene/version.h"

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
  for (size_t i = 0; i < picture->pictures.count; i++)
    skr_picture_release(picture->pictures.items[i]);
  skr_free(picture->nodes.items);
  skr_free(picture->outlines.items);
  skr_free(picture->pictures.items);
  skr_free(picture->linears.items);
  skr_free(picture->paths.items);
  skr_free(picture->strokes.items);
  skr_free(picture->effects.items);
  skr_free(picture->shaders.items);
  skr_free_annotations(picture);
  skr_version_destroy(picture->version);
  skr_free(picture->tree);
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
    const skr_scene_node *node = skr_fragment_node(picture, fragment);
    if (node->kind == SKR_NODE_FRAGMENT && node->group.end)
      return SKR_OK;
  }
  return skr_fail(env, SKR_ERROR_ARGUMENT, "%u is no finished fragment of this canvas", fragment);
}

bool skr_rect_node_covers(const skr_picture *picture, const skr_scene_node *node,
                          skr_affine transform, skr_rect box) {
  if (!skr_node_is_shape(node) || !(skr_outline_of(picture, node)->flags & SKR_OUTLINE_RECT))
    return false;
  const skr_affine m = skr_concat(transform, skr_shape_transform(picture, node));
  const skr_path *path = picture->paths.items[skr_outline_of(picture, node)->path];
  const bool upright = (m.b == 0 && m.c == 0) || (m.a == 0 && m.d == 0);
  return upright && skr_rect_contains(skr_rect_grow(skr_map_rect(m, path->bounds),
                                                    SKR_INVISIBLE_GAP, SKR_INVISIBLE_GAP),
                                      box);
}

static bool covers_opaquely(const skr_picture *picture, const skr_scene_node *node,
                            skr_affine transform, skr_rect box) {
  if (!skr_rect_node_covers(picture, node, transform, box))
    return false;
  const uint32_t shader = node->shape.shader_number;
  return node->shape.color.a == UINT16_MAX &&
         (!shader || picture->shaders.items[shader - 1].opaque);
}

bool skr_fragment_covers(const skr_picture *picture, skr_fragment fragment, skr_affine transform,
                         skr_rect box) {
  return skr_fragment_node(picture, fragment)->group.end == fragment + 1 &&
         covers_opaquely(picture, &picture->nodes.items[fragment], transform, box);
}

uint32_t skr_count_drawn(const skr_picture *picture, uint32_t first, uint32_t end, uint32_t *last) {
  const skr_scene_node *nodes = picture->nodes.items;
  uint32_t count = 0;
  for (uint32_t i = first; i < end && count < 2; i = skr_node_after(&nodes[i], i))
    if (nodes[i].kind != SKR_NODE_FRAGMENT) {
      count++;
      *last = i;
    }
  return count;
}

uint32_t skr_only_shape(const skr_picture *picture, uint32_t group) {
  const skr_scene_node *nodes = picture->nodes.items;
  for (uint32_t at = group, outer = group;
       skr_count_drawn(picture, outer + 1, nodes[outer].group.end, &at) == 1; outer = at) {
    if (outer != group && nodes[at].element != nodes[outer].element)
      break;
    if (skr_node_is_shape(&nodes[at]))
      return at;
    if (nodes[at].kind != SKR_NODE_GROUP || !(nodes[at].flags & SKR_NODE_IDLE))
      break;
  }
  return 0;
}

bool skr_holds_one_plain_fill(const skr_picture *picture, uint32_t group) {
  const uint32_t index = skr_only_shape(picture, group);
  const skr_scene_node *child = &picture->nodes.items[index];
  if (!index || child->kind != SKR_NODE_SHAPE)
    return false;
  const skr_scene_outline *outline = skr_outline_of(picture, child);
  return !child->shape.shader_number && !outline->stroke_number &&
         !(outline->flags & (SKR_OUTLINE_CRISP | SKR_OUTLINE_HINTED));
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

// Whether what is opaque all over `box` within the node stays so.
static bool keeps_opaque(const skr_picture *picture, const skr_scene_node *node,
                         skr_affine transform, skr_rect box) {
  const skr_scene_effects *effects = skr_effects_of(picture, node);
  if (!effects)
    return node->kind == SKR_NODE_GROUP;
  const skr_effects *given = &effects->given;
  return !given->filter && !given->mask && given->opacity >= 1 &&
         given->blend == SKR_BLEND_NORMAL &&
         (!given->clip ||
          skr_fragment_covers(skr_picture_numbered(picture, effects->picture_number), given->clip,
                              skr_concat(transform, given->clip_transform), box));
}

// Looks for an opaque rectangle that covers the box.
static bool has_backdrop(const skr_picture *picture, uint32_t first, uint32_t end,
                         skr_affine transform, skr_rect box) {
  while (first < end) {
    const skr_scene_node *node = &picture->nodes.items[first];
    if (covers_opaquely(picture, node, transform, box) ||
        (node->flags & SKR_NODE_SPLICE &&
         has_backdrop(skr_picture_numbered(picture, node->instance.picture_number),
                      node->instance.first, node->instance.end, transform, box)))
      return true;
    first = keeps_opaque(picture, node, transform, box) ? first + 1 : skr_node_after(node, first);
  }
  return false;
}

bool skr_picture_opaque(const skr_picture *picture, const skr_view *view, uint32_t width,
                        uint32_t height) {
  const skr_view chosen = view_or_default(view);
  const skr_rect all = {0, 0, width, height};
  if (picture->erases)
    return false;
  return chosen.background.a >= 1 ||
         (skr_rect_contains(skr_view_area(&chosen, width, height), all) &&
          has_backdrop(picture, 0, (uint32_t)picture->nodes.count, chosen.transform, all));
}

bool skr_picture_gray(const skr_picture *picture, const skr_view *view) {
  const skr_view chosen = view_or_default(view);
  const skr_color back = chosen.background;
  return !picture->colored && chosen.debug == SKR_DEBUG_NONE && back.r == back.g &&
         back.g == back.b;
}
