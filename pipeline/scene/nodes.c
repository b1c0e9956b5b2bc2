// Adds single nodes to a canvas's picture, among them instances of what is already recorded.
#include "scene/nodes.h"

#include <string.h>

// ---- Nodes

// The nearest float that does not lie inwards of the side. `outwards` is 1 or -1. So the box around
// rounded boxes is the rounded box around the true ones, and a version has the boxes that a new
// recording would.
static float side_in_float(double side, double outwards) {
  const float near = (float)skr_clamp(side, -1e38, 1e38);
  int32_t bits = 0;
  memcpy(&bits, &near, sizeof bits);
  // One more in the bits is the next float away from zero.
  bits += ((near - side) * outwards < 0) * ((bits < 0) == (outwards < 0) ? 1 : -1);
  float rounded = 0;
  memcpy(&rounded, &bits, sizeof rounded);
  return rounded;
}

void skr_set_node_box(skr_scene_node *node, skr_rect box) {
  if (skr_rect_empty(box))
    box = (skr_rect){1, 1, -1, -1};
  node->box[0] = side_in_float(box.x0, -1);
  node->box[1] = side_in_float(box.y0, -1);
  node->box[2] = side_in_float(box.x1, 1);
  node->box[3] = side_in_float(box.y1, 1);
}

void skr_canvas_add_to_contents(skr_canvas *canvas, skr_scene_node *node, skr_rect box,
                                bool blends) {
  skr_set_node_box(node, box);
  if (!skr_rect_empty(box))
    canvas->contents.box = skr_rect_union(canvas->contents.box, box);
  node->flags |= blends ? SKR_NODE_BLENDS : 0;
  canvas->contents.blends |= blends;
}

skr_status skr_canvas_add_node(skr_canvas *canvas, int kind, skr_rect box, skr_scene_node **node) {
  skr_picture *picture = canvas->picture;
  if (picture->nodes.count >= INT32_MAX)
    return skr_fail(canvas->env, SKR_ERROR_LIMIT, "a picture has over 2^31 shapes and groups");
  SKR_TRY(skr_array_reserve(canvas->env, &picture->nodes, 1));
  *node = &picture->nodes.items[picture->nodes.count++];
  **node = (skr_scene_node){.kind = (uint16_t)kind, .element = canvas->element};
  skr_canvas_add_to_contents(canvas, *node, box, false);
  return SKR_OK;
}

// Only the last one is looked at, since neighbours mostly have the same.
skr_status skr_canvas_add_linear(skr_canvas *canvas, skr_affine transform, uint32_t *index) {
  skr_picture *picture = canvas->picture;
  const size_t count = picture->linears.count;
  if (!count || !skr_has_linear(transform, picture->linears.items[count - 1]))
    SKR_TRY(skr_array_push(canvas->env, &picture->linears,
                           (skr_linear){transform.a, transform.b, transform.c, transform.d}));
  *index = (uint32_t)picture->linears.count - 1;
  return SKR_OK;
}

// ---- Instances

skr_status skr_canvas_add_picture(skr_canvas *canvas, const skr_picture *picture,
                                  uint32_t *number) {
  skr_picture *own = canvas->picture;
  *number = skr_table_get_number(&canvas->known_pictures, SKR_KEY_OF(picture->self));
  if (*number || picture == own)
    return SKR_OK;
  SKR_TRY(skr_check_limit(canvas->env, SKR_LIMIT_DEPTH, picture->depth + 1));
  SKR_TRY(skr_array_push(canvas->env, &own->pictures, skr_picture_retain(picture)));
  *number = (uint32_t)own->pictures.count;
  own->depth = SKR_MAX(own->depth, picture->depth + 1);
  own->node_count += picture->node_count;
  own->segment_count += picture->segment_count;
  own->filter_count += picture->filter_count;
  own->colored |= picture->colored;
  own->crisp |= picture->crisp;
  own->erases |= picture->erases;
  return skr_table_add_number(canvas->env, &canvas->known_pictures, SKR_KEY_OF(picture->self),
                              *number);
}

skr_status skr_canvas_add_instance(skr_canvas *canvas, skr_nodes nodes, skr_contents contents,
                                   uint16_t flags) {
  // A splice stays even if it shows nothing, since a later version may replace its nodes.
  const bool needed = flags & SKR_NODE_SPLICE || !skr_rect_empty(contents.box);
  if (!needed || !skr_affine_usable(nodes.transform))
    return SKR_OK;
  uint32_t linear = 0, picture_number = 0;
  skr_scene_node *node = NULL;
  SKR_TRY(skr_canvas_add_linear(canvas, nodes.transform, &linear));
  SKR_TRY(skr_canvas_add_picture(canvas, nodes.picture, &picture_number));
  SKR_TRY(skr_canvas_add_node(canvas, SKR_NODE_INSTANCE, SKR_NO_RECT, &node));
  node->flags = flags;
  node->element = flags & SKR_NODE_SPLICE ? 0 : node->element;
  node->x = nodes.transform.e;
  node->y = nodes.transform.f;
  node->instance.linear = linear;
  node->instance.picture_number = picture_number;
  node->instance.first = nodes.first;
  node->instance.end = nodes.end;
  skr_canvas_add_to_contents(canvas, node, skr_map_rect(nodes.transform, contents.box),
                             contents.blends);
  return SKR_OK;
}

skr_status skr_canvas_add_splice(skr_canvas *canvas, skr_nodes nodes, skr_contents contents) {
  return skr_canvas_add_instance(canvas, nodes, contents, SKR_NODE_SPLICE);
}

skr_status skr_canvas_hold_place(skr_canvas *canvas, uint32_t first) {
  const skr_picture *picture = canvas->picture;
  for (; first < picture->nodes.count; first = picture->nodes.items[first].group.end)
    if (skr_node_stands_for_element(&picture->nodes.items[first]))
      return SKR_OK;
  skr_scene_node *node = NULL;
  SKR_TRY(skr_canvas_add_node(canvas, SKR_NODE_FRAGMENT, SKR_NO_RECT, &node));
  node->flags = SKR_NODE_PLACEHOLDER;
  node->group.end = first + 1;
  return SKR_OK;
}

skr_status skr_canvas_draw_picture(skr_canvas *canvas, const skr_picture *picture) {
  if (!picture)
    return SKR_RECORD(canvas, skr_fail(canvas->env, SKR_ERROR_ARGUMENT, "the picture is NULL"));
  skr_nodes nodes = skr_picture_nodes(picture);
  nodes.transform = canvas->transform;
  const skr_contents contents = {.box = picture->bounds, .blends = picture->blends};
  return SKR_RECORD(canvas, skr_canvas_add_instance(canvas, nodes, contents, 0));
}

skr_status skr_canvas_draw_fragment(skr_canvas *canvas, skr_fragment fragment) {
  return skr_canvas_draw_fragment_of(canvas, canvas->picture, fragment);
}

skr_status skr_canvas_draw_fragment_of(skr_canvas *canvas, const skr_picture *picture,
                                       skr_fragment fragment) {
  SKR_TRY(SKR_RECORD(canvas, skr_check_fragment(canvas->env, picture, fragment)));
  const skr_scene_node *node = skr_fragment_node(picture, fragment);
  const skr_nodes nodes = {.picture = picture,
                           .first = fragment,
                           .end = node->group.end,
                           .transform = canvas->transform};
  const skr_contents contents = {.box = skr_node_box(node),
                                 .blends = node->flags & SKR_NODE_CHILD_BLENDS};
  return SKR_RECORD(canvas, skr_canvas_add_instance(canvas, nodes, contents, 0));
}
