// Records the canvas's state, and what nests: groups, clips and fragments.
#include "canvas/canvas.h"

#include <skrender/filter.h>

#include <string.h>

static skr_status start_picture(skr_canvas *canvas) {
  skr_picture_release(canvas->picture);
  skr_free(canvas->known_paths);
  canvas->known_paths = NULL;
  canvas->known_count = canvas->known_room = canvas->scopes.count = 0;
  memset(canvas->recent_strokes, 0, sizeof canvas->recent_strokes);
  canvas->transform = SKR_IDENTITY;
  canvas->contents = (skr_contents){SKR_NO_RECT, false};
  canvas->picture = skr_alloc_zeroed(canvas->env, 1, sizeof *canvas->picture);
  if (!canvas->picture)
    return skr_memory_failure(canvas->env);
  atomic_init(&canvas->picture->references, 1);
  return SKR_OK;
}

skr_status skr_canvas_create(skr_context *context, skr_canvas **canvas) {
  skr_env *env = skr_env_of(context);
  skr_canvas *made = skr_alloc_zeroed(env, 1, sizeof *made);
  *canvas = NULL;
  if (!made)
    return skr_memory_failure(env);
  made->env = env;
  made->status = skr_path_builder_create(context, &made->builder);
  const skr_status status = SKR_RECORD(made, start_picture(made));
  if (status == SKR_OK)
    *canvas = made;
  else
    skr_canvas_destroy(made);
  return status;
}

void skr_canvas_destroy(skr_canvas *canvas) {
  if (!canvas)
    return;
  skr_picture_release(canvas->picture);
  skr_path_builder_destroy(canvas->builder);
  skr_free(canvas->scopes.items);
  skr_free(canvas->known_paths);
  skr_free(canvas);
}

// ---- Nodes

static void set_bounds(skr_node *node, skr_rect box) {
  const double outwards = 0x1p-23, most = 1e38;
  node->bounds[0] = (float)skr_clamp(box.x0 - fabs(box.x0) * outwards, -most, most);
  node->bounds[1] = (float)skr_clamp(box.y0 - fabs(box.y0) * outwards, -most, most);
  node->bounds[2] = (float)skr_clamp(box.x1 + fabs(box.x1) * outwards, -most, most);
  node->bounds[3] = (float)skr_clamp(box.y1 + fabs(box.y1) * outwards, -most, most);
}

static void add_bounds(skr_canvas *canvas, skr_node *node, skr_rect box) {
  if (skr_rect_empty(box)) {
    set_bounds(node, (skr_rect){1, 1, -1, -1});
  } else {
    set_bounds(node, box);
    canvas->contents.bounds = skr_rect_union(canvas->contents.bounds, box);
  }
}

skr_status skr_canvas_add_node(skr_canvas *canvas, skr_node_kind kind, skr_affine transform,
                               skr_rect bounds, skr_node **node) {
  skr_picture *picture = canvas->picture;
  if (picture->nodes.count >= INT32_MAX)
    return skr_fail(canvas->env, SKR_ERROR_LIMIT, "a picture has over 2^31 shapes and groups");
  SKR_TRY(skr_array_reserve(canvas->env, &picture->nodes, 1));
  if (kind == SKR_NODE_SHAPE || kind == SKR_NODE_STAMP) {
    const skr_linear m = {transform.a, transform.b, transform.c, transform.d};
    const size_t count = picture->linears.count;
    const skr_linear *last = count ? &picture->linears.items[count - 1] : NULL;
    if (!last || last->a != m.a || last->b != m.b || last->c != m.c || last->d != m.d)
      SKR_TRY(skr_array_push(canvas->env, &picture->linears, m));
  }
  *node = &picture->nodes.items[picture->nodes.count++];
  **node = (skr_node){.kind = (uint16_t)kind,
                      .linear = (uint32_t)picture->linears.count - 1,
                      .x = transform.e,
                      .y = transform.f};
  add_bounds(canvas, *node, bounds);
  return SKR_OK;
}

// ---- Scopes

static skr_status open_scope(skr_canvas *canvas, skr_scope_kind kind, skr_fragment clip) {
  const skr_scope scope = {kind, (uint32_t)canvas->picture->nodes.count, clip, canvas->transform,
                           canvas->contents};
  SKR_TRY(skr_array_push(canvas->env, &canvas->scopes, scope));
  if (kind == SKR_SCOPE_SAVE)
    return SKR_OK;
  canvas->contents = (skr_contents){SKR_NO_RECT, false};
  skr_node *node = NULL;
  return skr_canvas_add_node(canvas,
                             kind == SKR_SCOPE_FRAGMENT ? SKR_NODE_FRAGMENT : SKR_NODE_GROUP,
                             SKR_IDENTITY, SKR_NO_RECT, &node);
}

// Ends the node of the scope that was just taken off, and returns what was drawn in it.
static skr_contents end_contents(skr_canvas *canvas, const skr_scope *scope) {
  const skr_contents inner = canvas->contents;
  skr_node *node = &canvas->picture->nodes.items[scope->node];
  node->group.end = (uint32_t)canvas->picture->nodes.count;
  node->flags = inner.blends ? SKR_NODE_BLENDS : 0;
  add_bounds(canvas, node, inner.bounds);
  canvas->contents = scope->outer;
  return inner;
}

static skr_rect fragment_bounds(const skr_picture *picture, skr_fragment fragment,
                                skr_affine transform) {
  if (!skr_affine_usable(transform))
    return SKR_NO_RECT;
  return skr_map_rect(transform, skr_node_bounds(&picture->nodes.items[fragment - 1]));
}

// Works out where a group with these effects can draw, given where its contents do.
static skr_rect apply_effects(const skr_picture *picture, skr_group_effects *effects,
                              skr_rect box) {
  const skr_effects *given = &effects->given;
  skr_affine to_user;
  if (given->filter) {
    if (!skr_invert(effects->user, &to_user))
      return SKR_NO_RECT;
    effects->source = skr_map_rect(to_user, box);
    box = skr_map_rect(effects->user, skr_filter_bounds(given->filter, effects->source));
  }
  if (given->clip)
    box = skr_rect_intersect(box, fragment_bounds(picture, given->clip, given->clip_transform));
  if (given->mask)
    box = skr_rect_intersect(box, fragment_bounds(picture, given->mask, given->mask_transform));
  return given->opacity > 0 ? box : SKR_NO_RECT;
}

// A group of one shape, or of none, that only fades it needs no node of its own.
static bool dissolve_group(skr_canvas *canvas, uint32_t index, float opacity) {
  skr_picture *picture = canvas->picture;
  skr_node *group = &picture->nodes.items[index];
  const size_t inside = picture->nodes.count - index - 1;
  if (inside > 1 || (inside == 1 && (group[1].kind != SKR_NODE_SHAPE || !(opacity > 0))))
    return false;
  if (inside == 1) {
    *group = group[1];
    group->shape.color.a = (uint16_t)(group->shape.color.a * skr_min(opacity, 1) + 0.5);
  }
  picture->nodes.count--;
  return true;
}

static skr_status close_group(skr_canvas *canvas, const skr_scope *scope,
                              skr_group_effects effects) {
  skr_picture *picture = canvas->picture;
  const skr_effects *given = &effects.given;
  const skr_contents inner = end_contents(canvas, scope);
  // Most clips cut nothing off: those of markers and symbols, and a chart's around each point.
  // These units may be any size, so there must be no slack.
  if (given->clip && !given->filter && !skr_rect_empty(inner.bounds) &&
      skr_fragment_covers(picture, given->clip, given->clip_transform,
                          skr_rect_grow(inner.bounds, SKR_HAIR, SKR_HAIR))) {
    effects.given.clip = 0;
    effects.given.isolate |= !effects.sees_backdrop;
  }
  const bool only_fades =
      !given->filter && !given->clip && !given->mask && given->blend == SKR_BLEND_NORMAL;
  const bool plain = only_fades && given->opacity >= 1 && !(given->isolate && inner.blends);
  add_bounds(canvas, &picture->nodes.items[scope->node],
             plain ? inner.bounds : apply_effects(picture, &effects, inner.bounds));
  canvas->contents.blends |=
      given->blend != SKR_BLEND_NORMAL || (inner.blends && (plain || effects.sees_backdrop));
  if ((only_fades && dissolve_group(canvas, scope->node, given->opacity)) || plain)
    return SKR_OK;
  SKR_TRY(skr_array_push(canvas->env, &picture->effects, effects));
  picture->nodes.items[scope->node].group.effects = (uint32_t)picture->effects.count;
  if (given->filter) {
    skr_filter_retain(given->filter);
    picture->filters++;
    picture->colored = true;
  }
  picture->erases |= given->blend == SKR_BLEND_DESTINATION_OUT || given->blend == SKR_BLEND_XOR;
  return SKR_OK;
}

// Takes off clips and, unless one is wanted, saves. Returns the next scope, or NULL.
static skr_status unwind(skr_canvas *canvas, bool to_save, const skr_scope **next) {
  for (*next = NULL; canvas->scopes.count > 0; canvas->scopes.count--) {
    const skr_scope *scope = &canvas->scopes.items[canvas->scopes.count - 1];
    if (scope->kind == SKR_SCOPE_CLIP) {
      skr_group_effects effects = {.given = SKR_EFFECTS_INIT, .sees_backdrop = true};
      effects.given.clip = scope->clip;
      SKR_TRY(close_group(canvas, scope, effects));
    } else if (scope->kind != SKR_SCOPE_SAVE || to_save) {
      *next = scope;
      break;
    }
  }
  return SKR_OK;
}

static skr_status pop_scope(skr_canvas *canvas, skr_scope_kind kind, skr_scope *scope) {
  static const char *const names[] = {"saved state", "", "group", "fragment"};
  const skr_scope *next = NULL;
  SKR_TRY(unwind(canvas, kind == SKR_SCOPE_SAVE, &next));
  if (!next || next->kind != kind)
    return skr_fail(canvas->env, SKR_ERROR_ARGUMENT, "the canvas has no %s to end here",
                    names[kind]);
  *scope = *next;
  canvas->scopes.count--;
  canvas->transform = scope->transform;
  return SKR_OK;
}

static skr_status finish(skr_canvas *canvas, skr_picture **picture) {
  const skr_scope *open = NULL;
  SKR_TRY(unwind(canvas, false, &open));
  if (open)
    return skr_fail(canvas->env, SKR_ERROR_ARGUMENT, "a group or a fragment was not ended");
  skr_picture *finished = canvas->picture;
  finished->bounds = canvas->contents.bounds;
  canvas->picture = NULL;
  const skr_status status = start_picture(canvas);
  if (status == SKR_OK)
    *picture = finished;
  else
    skr_picture_release(finished);
  return status;
}

skr_status skr_canvas_finish(skr_canvas *canvas, skr_picture **picture) {
  *picture = NULL;
  return SKR_RECORD(canvas, finish(canvas, picture));
}

// ---- State

skr_status skr_canvas_save(skr_canvas *canvas) {
  return SKR_RECORD(canvas, open_scope(canvas, SKR_SCOPE_SAVE, 0));
}

skr_status skr_canvas_restore(skr_canvas *canvas) {
  skr_scope scope;
  return SKR_RECORD(canvas, pop_scope(canvas, SKR_SCOPE_SAVE, &scope));
}

void skr_canvas_transform(skr_canvas *canvas, const skr_affine *transform) {
  canvas->transform = skr_concat(canvas->transform, *transform);
}

void skr_canvas_translate(skr_canvas *canvas, double x, double y) {
  canvas->transform = skr_concat(canvas->transform, skr_translation(x, y));
}

void skr_canvas_scale(skr_canvas *canvas, double x, double y) {
  canvas->transform = skr_concat(canvas->transform, skr_scaling(x, y));
}

void skr_canvas_rotate(skr_canvas *canvas, double degrees) {
  canvas->transform = skr_concat(canvas->transform, skr_rotation(degrees));
}

void skr_canvas_set_transform(skr_canvas *canvas, const skr_affine *transform) {
  canvas->transform = *transform;
}

skr_affine skr_canvas_get_transform(const skr_canvas *canvas) {
  return canvas->transform;
}

skr_status skr_canvas_clip(skr_canvas *canvas, const skr_path *path, skr_fill_rule rule) {
  skr_fragment clip = 0;
  SKR_TRY(SKR_RECORD(canvas, open_scope(canvas, SKR_SCOPE_FRAGMENT, 0)));
  SKR_TRY(skr_canvas_fill(canvas, path, rule, NULL));
  SKR_TRY(skr_canvas_end_fragment(canvas, &clip));
  return SKR_RECORD(canvas, open_scope(canvas, SKR_SCOPE_CLIP, clip));
}

skr_status skr_canvas_clip_rect(skr_canvas *canvas, skr_rect rect) {
  skr_path *path = NULL;
  SKR_TRY(SKR_RECORD(canvas, skr_canvas_rect_path(canvas, rect, &path)));
  const skr_status status = skr_canvas_clip(canvas, path, SKR_FILL_NONZERO);
  skr_path_release(path);
  return status;
}

// ---- Fragments and groups

skr_status skr_canvas_begin_fragment(skr_canvas *canvas) {
  SKR_TRY(SKR_RECORD(canvas, open_scope(canvas, SKR_SCOPE_FRAGMENT, 0)));
  canvas->transform = SKR_IDENTITY;
  return SKR_OK;
}

skr_status skr_canvas_end_fragment(skr_canvas *canvas, skr_fragment *fragment) {
  skr_scope scope = {0};
  *fragment = 0;
  SKR_TRY(SKR_RECORD(canvas, pop_scope(canvas, SKR_SCOPE_FRAGMENT, &scope)));
  end_contents(canvas, &scope);
  *fragment = scope.node + 1;
  return SKR_OK;
}

static skr_status draw_fragment(skr_canvas *canvas, skr_fragment fragment) {
  SKR_TRY(skr_check_fragment(canvas->env, canvas->picture, fragment));
  const skr_rect bounds = fragment_bounds(canvas->picture, fragment, canvas->transform);
  if (skr_rect_empty(bounds))
    return SKR_OK;
  skr_node *node = NULL;
  SKR_TRY(skr_canvas_add_node(canvas, SKR_NODE_STAMP, canvas->transform, bounds, &node));
  node->fragment = fragment;
  canvas->contents.blends |=
      (canvas->picture->nodes.items[fragment - 1].flags & SKR_NODE_BLENDS) != 0;
  return SKR_OK;
}

skr_status skr_canvas_draw_fragment(skr_canvas *canvas, skr_fragment fragment) {
  return SKR_RECORD(canvas, draw_fragment(canvas, fragment));
}

skr_status skr_canvas_begin_group(skr_canvas *canvas) {
  return SKR_RECORD(canvas, open_scope(canvas, SKR_SCOPE_GROUP, 0));
}

static skr_status end_group(skr_canvas *canvas, const skr_effects *given) {
  skr_group_effects effects = {.given = SKR_EFFECTS_INIT};
  skr_effects *own = &effects.given;
  if (given)
    *own = *given;
  if ((unsigned)own->blend > SKR_BLEND_XOR || (unsigned)own->mask_mode > SKR_MASK_LINEAR_LUMINANCE)
    return skr_fail(canvas->env, SKR_ERROR_ARGUMENT, "the blend mode or the mask mode is unknown");
  if (own->clip)
    SKR_TRY(skr_check_fragment(canvas->env, canvas->picture, own->clip));
  if (own->mask)
    SKR_TRY(skr_check_fragment(canvas->env, canvas->picture, own->mask));
  skr_scope scope;
  SKR_TRY(pop_scope(canvas, SKR_SCOPE_GROUP, &scope));
  effects.user = scope.transform;
  own->clip_transform = skr_concat(scope.transform, own->clip_transform);
  own->mask_transform = skr_concat(scope.transform, own->mask_transform);
  return close_group(canvas, &scope, effects);
}

skr_status skr_canvas_end_group(skr_canvas *canvas, const skr_effects *effects) {
  return SKR_RECORD(canvas, end_group(canvas, effects));
}
