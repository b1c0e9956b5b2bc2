// The public walk over a picture's nodes.
#include "scene/scene.h"

skr_nodes skr_picture_nodes(const skr_picture *picture) {
  return (skr_nodes){
      .picture = picture, .end = (uint32_t)picture->nodes.count, .transform = SKR_IDENTITY};
}

static skr_nodes nodes_of_fragment(const skr_picture *picture, skr_fragment fragment,
                                   skr_affine transform) {
  if (!fragment)
    return (skr_nodes){0};
  return (skr_nodes){.picture = picture,
                     .first = fragment,
                     .end = skr_fragment_node(picture, fragment)->group.end,
                     .transform = transform};
}

static void describe_shape(const skr_picture *picture, const skr_scene_node *node,
                           skr_node_info *info) {
  const skr_scene_outline *outline = skr_outline_of(picture, node);
  const skr_color16 c = node->shape.color;
  info->transform = skr_concat(info->transform, skr_shape_transform(picture, node));
  info->path = picture->paths.items[outline->path];
  info->stroke =
      outline->stroke_number ? &picture->strokes.items[outline->stroke_number - 1] : NULL;
  info->rule = outline->flags & SKR_OUTLINE_EVEN_ODD ? SKR_FILL_EVEN_ODD : SKR_FILL_NONZERO;
  info->color = (skr_color){c.r / 65535.0F, c.g / 65535.0F, c.b / 65535.0F, c.a / 65535.0F};
  info->crisp = outline->flags & SKR_OUTLINE_CRISP;
  info->hinted = outline->flags & SKR_OUTLINE_HINTED;
  if (!node->shape.shader_number)
    return;
  const skr_scene_shader *shader = &picture->shaders.items[node->shape.shader_number - 1];
  info->shader_transform = skr_concat(info->transform, shader->transform);
  info->gradient = shader->gradient;
  info->image = shader->image;
  info->pattern = nodes_of_fragment(picture, shader->fragment, info->shader_transform);
  info->tile = shader->tile;
  info->spread = shader->spread;
  info->sampling = shader->sampling;
}

static void describe_effects(const skr_picture *picture, const skr_scene_effects *effects,
                             skr_node_info *info) {
  const skr_picture *owner = skr_picture_numbered(picture, effects->picture_number);
  const skr_effects *given = info->effects = &effects->given;
  info->clip =
      nodes_of_fragment(owner, given->clip, skr_concat(info->transform, given->clip_transform));
  info->mask =
      nodes_of_fragment(owner, given->mask, skr_concat(info->transform, given->mask_transform));
  info->transform = skr_concat(info->transform, effects->user);
}

bool skr_nodes_next(skr_nodes *nodes, skr_node_info *node) {
  const skr_picture *picture = nodes->picture;
  while (nodes->first < nodes->end && picture->nodes.items[nodes->first].kind == SKR_NODE_FRAGMENT)
    nodes->first = picture->nodes.items[nodes->first].group.end;
  if (nodes->first >= nodes->end)
    return false;
  const skr_scene_node *own = &picture->nodes.items[nodes->first];
  const skr_rect box = skr_node_box(own);
  *node = (skr_node_info){.kind = (skr_node_kind)own->kind,
                          .element = own->element,
                          .box = skr_rect_empty(box) ? (skr_rect){0}
                                                     : skr_map_rect(nodes->transform, box),
                          .transform = nodes->transform};
  if (skr_node_is_shape(own)) {
    describe_shape(picture, own, node);
  } else if (own->kind == SKR_NODE_INSTANCE) {
    node->children = skr_children_of(*nodes, nodes->first);
    node->transform = node->children.transform;
  } else {
    node->children = skr_children_of(*nodes, nodes->first);
    node->text = own->kind != SKR_NODE_GROUP ? own->group.text : NULL;
    if (skr_effects_of(picture, own))
      describe_effects(picture, skr_effects_of(picture, own), node);
  }
  nodes->first = skr_node_after(own, nodes->first);
  return true;
}
