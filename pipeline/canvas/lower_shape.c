// Lowers a fill or a stroke to a raster command, a place command and a layer.
#include "canvas/pass.h"
#include "geometry/prepare.h"

enum { RUN_NODES = 4096 };

static skr_status reserve_layers(skr_pass *pass, size_t count) {
  skr_env *env = pass->frame->env;
  if (pass->rasters.count + count > PLACE_LAYER_MASK)
    return skr_fail(env, SKR_ERROR_LIMIT, "a picture has over 2^30 layers");
  SKR_TRY(skr_array_reserve(env, &pass->rasters, count));
  SKR_TRY(skr_array_reserve(env, &pass->places, count));
  return skr_array_reserve(env, &pass->styles.layers, count);
}

// Returns the layer's raster command, in which only the slot, the flags and the box are set.
static inline raster_command *add_layer(skr_pass *pass, skr_rect box, uint32_t flags,
                                        style_layer layer, bool opaque) {
  const skr_stages *stages = pass->frame->stages;
  const uint32_t index = (uint32_t)pass->rasters.count;
  const tile_box tiles = skr_tiles_under(box, stages->device->config.tile_shift);
  const uint32_t slot = (uint32_t)stages->rasters.slots.count + index;
  const bool occludes = opaque && layer.color.a == UINT16_MAX && layer.group == 0;
  pass->places.items[index] =
      (place_command){slot, index | (occludes ? PLACE_OCCLUDES : 0), 0, 0, tiles};
  pass->styles.layers.items[index] = layer;
  pass->styles.crisp |= (flags & KEY_CRISP) != 0;
  pass->rasters.count = pass->places.count = pass->styles.layers.count = index + 1;
  raster_command *command = &pass->rasters.items[index];
  command->raster = slot;
  command->flags = flags;
  command->box = tiles;
  return command;
}

static inline skr_rect pixels_under(skr_rect bounds, const skr_cursor *cursor) {
  const skr_rect box = skr_map_rect(cursor->transform, bounds);
  return skr_rect_intersect(skr_rect_grow(box, RASTER_MARGIN, RASTER_MARGIN), cursor->area);
}

// Thinner than this, a box may round to no tile at all.
static inline bool shows(skr_rect box) {
  return box.x1 - box.x0 > 0x1p-9 && box.y1 - box.y0 > 0x1p-9;
}

// The way for a shape that the host has to look at. It is rewritten for all the tiles that it may
// show in, since a clip's mask only confines it to whole pixels later.
static skr_status add_prepared(skr_pass *pass, const skr_shape *shape, skr_rect box, uint32_t flags,
                               style_layer layer, bool opaque) {
  skr_frame *frame = pass->frame;
  SKR_TRY(reserve_layers(pass, 1));
  SKR_TRY(skr_array_reserve(frame->env, &pass->own_paths, 1));
  SKR_TRY(skr_array_reserve(frame->env, &pass->own_commands, 1));
  skr_prepared prepared;
  const uint32_t shift = frame->stages->device->config.tile_shift;
  SKR_TRY(skr_prepare_shape(frame->env, frame->builder, shape,
                            skr_pixels_of(skr_tiles_under(box, shift), shift), &frame->dashes,
                            &prepared));
  if (!prepared.path)
    return SKR_OK;
  pass->own_paths.items[pass->own_paths.count++] = prepared.path;
  pass->own_commands.items[pass->own_commands.count++] = (uint32_t)pass->rasters.count;
  skr_raster_prepared(add_layer(pass, box, flags, layer, opaque), &prepared);
  return SKR_OK;
}

skr_status skr_lower_rect(skr_pass *pass, skr_rect rect, uint32_t flags, style_layer layer,
                          const skr_cursor *cursor) {
  const skr_rect box = pixels_under(rect, cursor);
  if (skr_rect_empty(rect) || !shows(box) || !skr_affine_usable(cursor->transform))
    return SKR_OK;
  skr_path *path = NULL;
  skr_path_builder_rect(pass->frame->builder, rect, 0, 0);
  SKR_TRY(skr_path_builder_finish(pass->frame->builder, &path));
  layer.group = cursor->group;
  const skr_shape shape = {path, cursor->transform, NULL, cursor->transform};
  const skr_status status = add_prepared(pass, &shape, box, flags, layer, false);
  skr_path_release(path);
  return status;
}

static inline uint32_t raster_flags(const skr_node *node) {
  return (node->flags & SKR_NODE_EVEN_ODD ? KEY_EVEN_ODD : 0) |
         (node->flags & SKR_NODE_CRISP ? KEY_CRISP : 0);
}

// What the shapes of a run share.
typedef struct run {
  const skr_cursor *cursor;
  double cursor_scale;
  uint32_t linear; // of the last shape, which made the rest
  raster_command command;
  bool fits_float;
} run;

static void take_linear(run *r, const skr_picture *picture, const skr_node *node) {
  const skr_affine transform = skr_concat(r->cursor->transform, skr_node_transform(picture, node));
  const double scale = skr_largest_scale(transform);
  r->linear = node->linear;
  r->fits_float = scale > 1e-15 && scale < 1e15;
  if (r->fits_float)
    skr_raster_transform(&r->command, transform, scale);
}

static inline skr_status add_shape(skr_pass *pass, run *r, const skr_node *node, skr_rect box,
                                   style_layer layer, bool opaque) {
  const skr_frame *frame = pass->frame;
  const skr_picture *picture = frame->picture;
  const skr_stroke *stroke =
      node->shape.stroke ? &picture->strokes.items[node->shape.stroke - 1] : NULL;
  if (node->linear != r->linear)
    take_linear(r, picture, node);
  if (node->flags & SKR_NODE_PREPARED || !r->fits_float ||
      node->shape.reach * r->cursor_scale > SKR_KERNEL_REACH) {
    const skr_affine transform =
        skr_concat(r->cursor->transform, skr_shape_transform(picture, node));
    const skr_shape shape = {picture->paths.items[node->shape.path], transform, stroke, transform};
    return skr_affine_usable(transform)
               ? add_prepared(pass, &shape, box, raster_flags(node), layer, opaque)
               : SKR_OK;
  }
  if (pass->rasters.count == pass->rasters.capacity ||
      pass->places.count == pass->places.capacity ||
      pass->styles.layers.count == pass->styles.layers.capacity)
    SKR_TRY(reserve_layers(pass, 1));
  pass->rasters.items[pass->rasters.count] = r->command;
  raster_command *command = add_layer(pass, box, raster_flags(node), layer, opaque);
  const skr_point at = skr_map_point(r->cursor->transform, (skr_point){node->x, node->y});
  command->path = frame->paths[node->shape.path].slot;
  command->page_count = frame->paths[node->shape.path].page_count;
  command->x = skr_raster_units(at.x);
  command->y = skr_raster_units(at.y);
  if (stroke)
    skr_raster_stroke(command, stroke);
  return SKR_OK;
}

static skr_status add_shaded(skr_pass *pass, run *r, const skr_node *node, skr_rect box) {
  const skr_picture *picture = pass->frame->picture;
  const skr_recorded_shader *shader = &picture->shaders.items[node->shape.shader - 1];
  const skr_affine user = skr_concat(r->cursor->transform, skr_shape_transform(picture, node));
  skr_cursor inside = {skr_concat(user, shader->transform), skr_rect_round_out(box),
                       r->cursor->group};
  style_layer layer = {node->shape.color, 0, inside.group};
  if (!skr_pattern_is_large(shader, inside.transform, inside.area)) {
    SKR_TRY(skr_lower_shader(pass, shader, inside.transform, &layer.shader));
    return layer.shader ? add_shape(pass, r, node, box, layer, shader->opaque) : SKR_OK;
  }
  SKR_TRY(skr_lower_begin_mask(pass, &inside));
  layer.group = inside.group;
  SKR_TRY(add_shape(pass, r, node, box, layer, false));
  SKR_TRY(
      skr_lower_begin_masked(pass, &inside, (style_group){.opacity = 1, .flags = GROUP_ISOLATES}));
  SKR_TRY(skr_lower_tiles(pass, shader, &inside));
  skr_lower_end(pass, &inside);
  return SKR_OK;
}

skr_status skr_lower_shapes(skr_pass *pass, uint32_t *index, uint32_t end,
                            const skr_cursor *cursor) {
  const skr_node *nodes = pass->frame->picture->nodes.items;
  run r = {cursor, skr_largest_scale(cursor->transform), UINT32_MAX, {0}, false};
  uint32_t i = *index;
  for (end = SKR_MIN(end, i + RUN_NODES); i < end && nodes[i].kind == SKR_NODE_SHAPE; i++) {
    const skr_node *node = &nodes[i];
    const skr_rect box = pixels_under(skr_node_bounds(node), cursor);
    if (!shows(box))
      continue;
    const style_layer layer = {node->shape.color, 0, cursor->group};
    SKR_TRY(node->shape.shader ? add_shaded(pass, &r, node, box)
                               : add_shape(pass, &r, node, box, layer, true));
  }
  *index = i;
  return SKR_OK;
}
