// Makes a version of a picture in which some elements are replaced.
//
// A version is a small picture that holds only copies of the groups around what changed, and
// splices: instances of the stretches of nodes in between, which stay in the pictures that recorded
// them. A version of a version copies that one's groups and splices, and never refers to it. So the
// depth does not grow with the number of edits, and what has been replaced is freed with the old
// version.
#include "scene/canvas.h"

typedef struct edit {
  skr_canvas *canvas;
  uint32_t first, end; // of the elements
  const skr_picture *replacement;
  bool found;
} edit;

static bool is_replaced(const edit *e, const skr_scene_node *node) {
  return node->element >= e->first && node->element < e->end && !(node->flags & SKR_NODE_SPLICE);
}

// Whether the node, or any that it holds, is replaced.
static bool is_touched(const edit *e, const skr_picture *picture, uint32_t index) {
  const skr_scene_node *nodes = picture->nodes.items;
  for (const uint32_t end = skr_node_after(&nodes[index], index); index < end;) {
    const bool is_fragment = nodes[index].kind == SKR_NODE_FRAGMENT;
    if (!is_fragment && is_replaced(e, &nodes[index]))
      return true;
    index = is_fragment ? nodes[index].group.end : index + 1;
  }
  return false;
}

static skr_status copy_nodes(edit *e, skr_nodes nodes);

// A replacement that is a version itself is copied, with nothing replaced.
static skr_status add_replacement(edit *e, skr_nodes nodes) {
  if (!nodes.picture->is_version)
    return skr_canvas_add_splice(e->canvas, nodes);
  edit nothing = {.canvas = e->canvas};
  return copy_nodes(&nothing, nodes);
}

static skr_status copy_group(edit *e, const skr_picture *picture, uint32_t index) {
  const skr_scene_node *node = &picture->nodes.items[index];
  skr_scene_effects effects = {.given = SKR_EFFECTS_INIT};
  if (node->kind == SKR_NODE_GROUP)
    effects = picture->effects.items[node->group.effects_number - 1];
  if (effects.given.clip || effects.given.mask || effects.given.filter)
    SKR_TRY(skr_canvas_add_picture(e->canvas, skr_picture_numbered(picture, effects.picture_number),
                                   &effects.picture_number));
  else
    effects.picture_number = 0;
  e->canvas->element = node->element;
  SKR_TRY(skr_canvas_begin_group(e->canvas));
  SKR_TRY(copy_nodes(e, (skr_nodes){.picture = picture,
                                    .first = index + 1,
                                    .end = node->group.end,
                                    .transform = SKR_IDENTITY}));
  return skr_canvas_end_placed_group(e->canvas, effects);
}

static skr_status copy_touched_node(edit *e, const skr_picture *picture, uint32_t index) {
  const skr_scene_node *node = &picture->nodes.items[index];
  if (is_replaced(e, node)) {
    const bool is_first = !e->found;
    e->found = true;
    return is_first && e->replacement ? add_replacement(e, skr_picture_nodes(e->replacement))
                                      : SKR_OK;
  }
  if (node->kind != SKR_NODE_INSTANCE)
    return copy_group(e, picture, index);
  return copy_nodes(
      e, (skr_nodes){.picture = skr_picture_numbered(picture, node->instance.picture_number),
                     .first = node->instance.first,
                     .end = node->instance.end,
                     .transform = SKR_IDENTITY});
}

// `shared` gathers the nodes that are passed over, up to the next one that has to be copied.
static skr_status copy_nodes(edit *e, skr_nodes nodes) {
  const skr_picture *picture = nodes.picture;
  skr_nodes shared = nodes;
  SKR_TRY(skr_check_limit(e->canvas->env, SKR_LIMIT_DEPTH, e->canvas->scopes.count));
  for (uint32_t i = nodes.first, next = 0; i < nodes.end; i = next) {
    next = skr_node_after(&picture->nodes.items[i], i);
    if (!picture->is_version && !is_touched(e, picture, i))
      continue;
    shared.end = i;
    SKR_TRY(skr_canvas_add_splice(e->canvas, shared));
    SKR_TRY(copy_touched_node(e, picture, i));
    shared.first = next;
  }
  shared.end = nodes.end;
  return skr_canvas_add_splice(e->canvas, shared);
}

skr_status skr_picture_replace(skr_context *context, const skr_picture *picture, uint32_t first,
                               uint32_t end, const skr_picture *replacement,
                               skr_picture **version) {
  *version = NULL;
  if (!picture)
    return skr_fail(skr_env_of(context), SKR_ERROR_ARGUMENT, "the picture is NULL");
  edit e = {.first = first, .end = end, .replacement = replacement};
  SKR_TRY(skr_canvas_create(context, &e.canvas));
  e.canvas->picture->is_version = true;
  skr_status status = copy_nodes(&e, skr_picture_nodes(picture));
  if (status == SKR_OK && !e.found)
    status = skr_fail(skr_env_of(context), SKR_ERROR_ARGUMENT,
                      "the picture has no node of the elements from %u up to %u", first, end);
  if (status == SKR_OK)
    status = skr_canvas_finish(e.canvas, version);
  skr_canvas_destroy(e.canvas);
  return status;
}
