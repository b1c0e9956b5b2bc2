// Records the canvas's state, and what nests: groups, clips, fragments and runs of glyphs.
//
// A node that has children is added when its scope opens, and filled in when that closes: only then
// are its box and its effects known.
#include "scene/canvas.h"

#include "base/utf8.h"
#include "scene/nodes.h"

#include <skrender/filter.h>

#include <float.h>
#include <string.h>

typedef enum scope_kind {
  SCOPE_SAVE,
  SCOPE_CLIP,
  SCOPE_GROUP,
  SCOPE_FRAGMENT,
  SCOPE_GLYPHS
} scope_kind;

// Something that is open, and what its end brings back.
typedef struct skr_open_scope {
  scope_kind kind;
  uint32_t node;
  skr_fragment clip;
  skr_affine transform;
  skr_contents outer;
} skr_open_scope;

#define NO_CONTENTS ((skr_contents){.box = SKR_NO_RECT})

static void forget_picture(skr_canvas *canvas) {
  skr_picture_release(canvas->picture);
  skr_free(canvas->known_paths.slots);
  skr_free(canvas->known_pictures.slots);
  canvas->known_paths = canvas->known_pictures = (skr_table){0};
  canvas->last_outlines.count = canvas->scopes.count = 0;
  memset(canvas->recent_strokes, 0, sizeof canvas->recent_strokes);
}

static skr_status start_picture(skr_canvas *canvas) {
  forget_picture(canvas);
  canvas->transform = SKR_IDENTITY;
  canvas->element = canvas->open_fragments = 0;
  canvas->contents = NO_CONTENTS;
  canvas->picture = skr_alloc_zeroed(canvas->env, 1, sizeof *canvas->picture);
  if (!canvas->picture)
    return skr_memory_failure(canvas->env);
  atomic_init(&canvas->picture->references, 1);
  canvas->picture->self = canvas->picture;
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
  forget_picture(canvas);
  skr_path_builder_destroy(canvas->builder);
  skr_free(canvas->scopes.items);
  skr_free(canvas->last_outlines.items);
  skr_free(canvas);
}

// ---- Scopes

static skr_status open_scope(skr_canvas *canvas, scope_kind kind, skr_fragment clip) {
  const skr_open_scope scope = {.kind = kind,
                                .node = (uint32_t)canvas->picture->nodes.count,
                                .clip = clip,
                                .transform = canvas->transform,
                                .outer = canvas->contents};
  SKR_TRY(skr_array_push(canvas->env, &canvas->scopes, scope));
  if (kind == SCOPE_SAVE)
    return SKR_OK;
  canvas->contents = NO_CONTENTS;
  canvas->open_fragments += kind == SCOPE_FRAGMENT;
  const int node_kind = kind == SCOPE_FRAGMENT ? SKR_NODE_FRAGMENT
                        : kind == SCOPE_GLYPHS ? SKR_NODE_GLYPHS
                                               : SKR_NODE_GROUP;
  skr_scene_node *node = NULL;
  return skr_canvas_add_node(canvas, node_kind, SKR_NO_RECT, &node);
}

// Ends the node of the scope that was just taken off, and returns what was drawn in it.
static skr_contents end_contents(skr_canvas *canvas, const skr_open_scope *scope) {
  const skr_contents inner = canvas->contents;
  skr_scene_node *node = &canvas->picture->nodes.items[scope->node];
  node->group.end = (uint32_t)canvas->picture->nodes.count;
  node->flags = inner.blends ? SKR_NODE_CHILD_BLENDS : 0;
  skr_set_node_box(node, inner.box);
  canvas->contents = scope->outer;
  canvas->open_fragments -= scope->kind == SCOPE_FRAGMENT;
  return inner;
}

static skr_rect fragment_box(const skr_picture *picture, skr_fragment fragment,
                             skr_affine transform) {
  if (!skr_affine_usable(transform))
    return SKR_NO_RECT;
  return skr_map_rect(transform, skr_node_box(skr_fragment_node(picture, fragment)));
}

// Works out where a group with these effects can draw, given where its children do. `owner` has the
// fragments.
static skr_rect apply_effects(const skr_picture *owner, skr_scene_effects *effects, skr_rect box) {
  const skr_effects *given = &effects->given;
  skr_affine to_user;
  if (given->filter) {
    if (!skr_invert(effects->user, &to_user))
      return SKR_NO_RECT;
    effects->source = skr_map_rect(to_user, box);
    box = skr_map_rect(effects->user, skr_filter_bounds(given->filter, effects->source));
  }
  if (given->clip)
    box = skr_rect_intersect(box, fragment_box(owner, given->clip, given->clip_transform));
  if (given->mask)
    box = skr_rect_intersect(box, fragment_box(owner, given->mask, given->mask_transform));
  return given->opacity > 0 ? box : SKR_NO_RECT;
}

// Most clips cut nothing off: those of markers and symbols, and a chart's around each point. These
// units may be any size, so the only slack is what rounding has added to the group's box.
static bool clip_cuts(const skr_picture *owner, const skr_effects *effects, skr_rect box) {
  if (!effects->clip || skr_rect_empty(box))
    return effects->clip;
  const double x = skr_max(fabs(box.x0), fabs(box.x1)) * FLT_EPSILON;
  const double y = skr_max(fabs(box.y0), fabs(box.y1)) * FLT_EPSILON;
  return !skr_fragment_covers(owner, effects->clip, effects->clip_transform,
                              skr_rect_grow(box, SKR_INVISIBLE_GAP - x, SKR_INVISIBLE_GAP - y));
}

// Whether the children of the group at `index` can be drawn as if it were not there. An only child
// that is a shape takes over the group's opacity for that.
static bool make_idle(skr_picture *picture, uint32_t index, const skr_scene_effects *effects) {
  const skr_scene_node *group = &picture->nodes.items[index];
  const skr_effects *given = &effects->given;
  const bool isolates = given->isolate || (given->clip && !effects->sees_backdrop);
  if (given->filter || given->mask || given->blend != SKR_BLEND_NORMAL ||
      (isolates && group->flags & SKR_NODE_CHILD_BLENDS) ||
      clip_cuts(skr_picture_numbered(picture, effects->picture_number), given, skr_node_box(group)))
    return false;
  if (given->opacity >= 1 || group->group.end == index + 1)
    return true;
  const uint32_t shape = skr_only_shape(picture, index);
  if (!shape || !(given->opacity > 0))
    return false;
  skr_color16 *color = &picture->nodes.items[shape].shape.color;
  color->a = (uint16_t)(color->a * given->opacity + 0.5);
  return true;
}

// Whether an idle group, which has no filter, mask or blend mode, can take `other` as its effects.
static bool can_share_effects(const skr_scene_effects *idle, const skr_scene_effects *other) {
  const skr_effects *a = &idle->given, *b = &other->given;
  return !b->filter && !b->mask && b->blend == SKR_BLEND_NORMAL && a->clip == b->clip &&
         a->opacity == b->opacity && a->isolate == b->isolate &&
         idle->sees_backdrop == other->sees_backdrop &&
         idle->picture_number == other->picture_number &&
         skr_same_affine(a->clip_transform, b->clip_transform);
}

// Idle groups often come by the thousand with the same clip, and then share their effects.
static skr_status keep_effects(skr_canvas *canvas, const skr_scene_effects *effects, bool idle) {
  skr_picture *picture = canvas->picture;
  const size_t count = picture->effects.count;
  if (idle && count && can_share_effects(effects, &picture->effects.items[count - 1]))
    return SKR_OK;
  SKR_TRY(skr_array_push(canvas->env, &picture->effects, *effects));
  if (effects->given.filter) {
    skr_filter_retain(effects->given.filter);
    picture->filter_count++;
    picture->colored = true;
  }
  const skr_blend blend = effects->given.blend;
  picture->erases |= blend == SKR_BLEND_DESTINATION_OUT || blend == SKR_BLEND_XOR;
  return SKR_OK;
}

// An idle group keeps its node and its effects only for a version, which may give it other
// children. It needs neither if it is empty, or if it and its one shape are the same element.
static skr_status close_group(skr_canvas *canvas, const skr_open_scope *scope,
                              skr_scene_effects effects) {
  skr_picture *picture = canvas->picture;
  const skr_picture *owner = skr_picture_numbered(picture, effects.picture_number);
  const skr_contents inner = end_contents(canvas, scope);
  skr_scene_node *group = &picture->nodes.items[scope->node];
  const uint32_t child_count = group->group.end - scope->node - 1;
  const bool idle = make_idle(picture, scope->node, &effects);
  const bool blends =
      effects.given.blend != SKR_BLEND_NORMAL || (inner.blends && (idle || effects.sees_backdrop));
  skr_canvas_add_to_contents(canvas, group,
                             idle ? inner.box : apply_effects(owner, &effects, inner.box), blends);
  if (idle && child_count <= 1 &&
      (!child_count || (skr_node_is_shape(group + 1) && group[1].element == group->element))) {
    *group = group[child_count];
    picture->nodes.count--;
    return SKR_OK;
  }
  group->flags |= idle ? SKR_NODE_IDLE : 0;
  SKR_TRY(keep_effects(canvas, &effects, idle));
  group->group.effects_number = (uint32_t)picture->effects.count;
  return SKR_OK;
}

// Takes off clips and, unless one is wanted, saves. Returns the next scope, or NULL.
static skr_status unwind(skr_canvas *canvas, bool to_save, const skr_open_scope **next) {
  for (*next = NULL; canvas->scopes.count > 0; canvas->scopes.count--) {
    const skr_open_scope *scope = &canvas->scopes.items[canvas->scopes.count - 1];
    if (scope->kind == SCOPE_CLIP) {
      skr_scene_effects effects = {.given = SKR_EFFECTS_INIT, .sees_backdrop = true};
      effects.given.clip = scope->clip;
      SKR_TRY(close_group(canvas, scope, effects));
    } else if (scope->kind != SCOPE_SAVE || to_save) {
      *next = scope;
      break;
    }
  }
  return SKR_OK;
}

static skr_status pop_scope(skr_canvas *canvas, scope_kind kind, skr_open_scope *scope) {
  static const char *const names[] = {[SCOPE_SAVE] = "saved state",
                                      [SCOPE_GROUP] = "group",
                                      [SCOPE_FRAGMENT] = "fragment",
                                      [SCOPE_GLYPHS] = "run of glyphs"};
  const skr_open_scope *next = NULL;
  SKR_TRY(unwind(canvas, kind == SCOPE_SAVE, &next));
  if (!next || next->kind != kind)
    return skr_fail(canvas->env, SKR_ERROR_ARGUMENT, "the canvas has no %s to end here",
                    names[kind]);
  *scope = *next;
  canvas->scopes.count--;
  canvas->transform = scope->transform;
  return SKR_OK;
}

static skr_status finish(skr_canvas *canvas, skr_picture **picture) {
  const skr_open_scope *open = NULL;
  SKR_TRY(unwind(canvas, false, &open));
  if (open)
    return skr_fail(canvas->env, SKR_ERROR_ARGUMENT, "a group or a fragment was not ended");
  skr_picture *finished = canvas->picture;
  finished->bounds = canvas->contents.box;
  finished->blends = canvas->contents.blends;
  finished->node_count += finished->nodes.count;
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
  return SKR_RECORD(canvas, open_scope(canvas, SCOPE_SAVE, 0));
}

skr_status skr_canvas_restore(skr_canvas *canvas) {
  skr_open_scope scope;
  return SKR_RECORD(canvas, pop_scope(canvas, SCOPE_SAVE, &scope));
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

void skr_canvas_set_element(skr_canvas *canvas, uint32_t element) {
  canvas->element = element;
}

uint32_t skr_canvas_get_element(const skr_canvas *canvas) {
  return canvas->element;
}

skr_status skr_canvas_clip(skr_canvas *canvas, const skr_path *path, skr_fill_rule rule) {
  skr_fragment clip = 0;
  SKR_TRY(SKR_RECORD(canvas, open_scope(canvas, SCOPE_FRAGMENT, 0)));
  SKR_TRY(skr_canvas_fill(canvas, path, rule, NULL));
  SKR_TRY(skr_canvas_end_fragment(canvas, &clip));
  return SKR_RECORD(canvas, open_scope(canvas, SCOPE_CLIP, clip));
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
  SKR_TRY(SKR_RECORD(canvas, open_scope(canvas, SCOPE_FRAGMENT, 0)));
  canvas->transform = SKR_IDENTITY;
  return SKR_OK;
}

skr_status skr_canvas_end_fragment(skr_canvas *canvas, skr_fragment *fragment) {
  skr_open_scope scope = {0};
  *fragment = 0;
  SKR_TRY(SKR_RECORD(canvas, pop_scope(canvas, SCOPE_FRAGMENT, &scope)));
  end_contents(canvas, &scope);
  *fragment = scope.node + 1;
  return SKR_OK;
}

skr_status skr_canvas_begin_group(skr_canvas *canvas) {
  return SKR_RECORD(canvas, open_scope(canvas, SCOPE_GROUP, 0));
}

static skr_status end_group(skr_canvas *canvas, const skr_effects *given) {
  skr_scene_effects effects = {.given = SKR_EFFECTS_INIT};
  skr_effects *own = &effects.given;
  if (given)
    *own = *given;
  if ((unsigned)own->blend > SKR_BLEND_XOR || (unsigned)own->mask_mode > SKR_MASK_LINEAR_LUMINANCE)
    return skr_fail(canvas->env, SKR_ERROR_ARGUMENT, "the blend mode or the mask mode is unknown");
  if (own->clip)
    SKR_TRY(skr_check_fragment(canvas->env, canvas->picture, own->clip));
  if (own->mask)
    SKR_TRY(skr_check_fragment(canvas->env, canvas->picture, own->mask));
  skr_open_scope scope;
  SKR_TRY(pop_scope(canvas, SCOPE_GROUP, &scope));
  effects.user = scope.transform;
  own->clip_transform = skr_concat(scope.transform, own->clip_transform);
  own->mask_transform = skr_concat(scope.transform, own->mask_transform);
  return close_group(canvas, &scope, effects);
}

skr_status skr_canvas_end_group(skr_canvas *canvas, const skr_effects *effects) {
  return SKR_RECORD(canvas, end_group(canvas, effects));
}

skr_status skr_canvas_end_placed_group(skr_canvas *canvas, skr_scene_effects effects) {
  skr_open_scope scope;
  SKR_TRY(pop_scope(canvas, SCOPE_GROUP, &scope));
  return close_group(canvas, &scope, effects);
}

// ---- Backdrops

// The first node of the backdrop.
static uint32_t backdrop_start(const skr_canvas *canvas) {
  const skr_open_scope *group = NULL;
  for (size_t i = canvas->scopes.count; i-- > 0;) {
    const skr_open_scope *scope = &canvas->scopes.items[i];
    if (scope->kind == SCOPE_FRAGMENT || (scope->kind == SCOPE_GROUP && group))
      return (scope->kind == SCOPE_GROUP ? group : scope)->node + 1;
    group = scope->kind == SCOPE_GROUP ? scope : group;
  }
  return 0;
}

// Adds an instance for each stretch of finished siblings that touch the area. A node that is still
// open is stepped into.
static skr_status add_backdrop(skr_canvas *canvas, skr_nodes all, skr_rect area,
                               uint64_t *visited) {
  skr_nodes stretch = all;
  skr_contents contents = NO_CONTENTS;
  for (uint32_t i = all.first, next; i <= all.end; i = next, ++*visited) {
    const skr_scene_node *node = &canvas->picture->nodes.items[i];
    const bool open = skr_node_has_children(node) && node->group.end == 0;
    next = open ? i + 1 : skr_node_after(node, i);
    if (node->kind == SKR_NODE_FRAGMENT && !open)
      continue;
    if (!open && !skr_rect_empty(skr_rect_intersect(skr_node_box(node), area))) {
      contents.box = skr_rect_union(contents.box, skr_node_box(node));
      contents.blends |= (node->flags & SKR_NODE_BLENDS) != 0;
      continue;
    }
    stretch.end = i;
    SKR_TRY(skr_canvas_add_instance(canvas, stretch, contents, 0));
    stretch.first = next;
    contents = NO_CONTENTS;
  }
  return SKR_OK;
}

skr_status skr_canvas_capture_backdrop(skr_canvas *canvas, skr_rect area, skr_fragment *fragment,
                                       uint64_t *visited) {
  // The node at the end is the new fragment's own, which is open, and so ends the last stretch.
  const skr_nodes all = {.picture = canvas->picture,
                         .first = backdrop_start(canvas),
                         .end = (uint32_t)canvas->picture->nodes.count,
                         .transform = SKR_IDENTITY};
  *visited = 0;
  SKR_TRY(skr_canvas_begin_fragment(canvas));
  SKR_TRY(SKR_RECORD(canvas, add_backdrop(canvas, all, area, visited)));
  return skr_canvas_end_fragment(canvas, fragment);
}

// ---- Runs of glyphs

skr_status skr_canvas_begin_glyphs(skr_canvas *canvas) {
  return SKR_RECORD(canvas, open_scope(canvas, SCOPE_GLYPHS, 0));
}

static skr_status end_glyphs(skr_canvas *canvas, const uint32_t *characters, size_t count) {
  enum { LONGEST_SEQUENCE = 4 };
  skr_open_scope scope;
  SKR_TRY(pop_scope(canvas, SCOPE_GLYPHS, &scope));
  char *text = skr_arena_alloc(canvas->env, &canvas->picture->arena, count * LONGEST_SEQUENCE + 1);
  if (!text)
    return skr_memory_failure(canvas->env);
  const skr_contents inner = end_contents(canvas, &scope);
  skr_scene_node *node = &canvas->picture->nodes.items[scope.node];
  skr_canvas_add_to_contents(canvas, node, inner.box, inner.blends);
  node->flags |= SKR_NODE_IDLE;
  node->group.text = text;
  for (size_t i = 0; i < count; i++)
    text += skr_utf8_put(text, characters[i]);
  *text = 0;
  return SKR_OK;
}

skr_status skr_canvas_end_glyphs(skr_canvas *canvas, const uint32_t *characters, size_t count) {
  return SKR_RECORD(canvas, end_glyphs(canvas, characters, count));
}
