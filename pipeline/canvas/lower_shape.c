// Lowers a fill or a stroke to a raster command, a place command and a layer.
#include "base/parallel.h"
#include "canvas/pass.h"
#include "geometry/prepare.h"

// A run of shapes goes on in parallel, in shares, once so many in a row have been plain.
enum { SERIAL_NODES = 128, PARALLEL_NODES = 2048, SHARE_NODES = 512, MOST_SHARES = 256 };

enum { DASHED_MARGIN = 32 }; // pixels

// Makes room for `count` more layers, counts them, and says where they begin.
static inline skr_status add_layers(skr_pass *pass, size_t count, uint32_t *first) {
  skr_env *env = pass->frame->env;
  const size_t end = pass->rasters.count + count;
  if (end > PLACE_LAYER_MASK)
    return skr_fail(env, SKR_ERROR_LIMIT, "a picture has over 2^30 layers");
  SKR_TRY(skr_array_reserve(env, &pass->rasters, count));
  SKR_TRY(skr_array_reserve(env, &pass->places, count));
  SKR_TRY(skr_array_reserve(env, &pass->styles.layers, count));
  *first = (uint32_t)pass->rasters.count;
  pass->rasters.count = pass->places.count = pass->styles.layers.count = end;
  return SKR_OK;
}

// Without anti-aliasing, a stroke thinner than a pixel would show or not by where it lies. As in
// browsers, it becomes a pixel wide and that much fainter.
static void widen_hairline(raster_command *command, style_layer *layer) {
  const float width = 2 * command->radius / command->pixel;
  if (!(command->flags & RASTER_STROKE) || !(width < 1))
    return;
  command->radius = command->pixel / 2;
  layer->color.a = (uint16_t)((float)layer->color.a * width);
}

// Sets the slot and the box of the raster command, and stores it with the rest of the layer.
static inline void set_layer(const skr_pass *pass, uint32_t index, raster_command command,
                             skr_rect box, style_layer layer, bool opaque) {
  const skr_stages *stages = pass->frame->stages;
  if (command.flags & KEY_CRISP)
    widen_hairline(&command, &layer);
  const bool occludes = opaque && layer.color.a == UINT16_MAX && layer.group == 0;
  command.box = skr_tiles_under(box, stages->device->config.tile_shift);
  command.raster = (uint32_t)stages->rasters.slots.count + index;
  pass->rasters.items[index] = command;
  pass->places.items[index] =
      (place_command){command.raster, index | (occludes ? PLACE_OCCLUDES : 0), 0, 0, command.box};
  pass->styles.layers.items[index] = layer;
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
  uint32_t index = 0;
  SKR_TRY(add_layers(pass, 1, &index));
  pass->own_commands.items[pass->own_commands.count++] = index;
  raster_command command = {.flags = flags};
  skr_raster_prepared(&command, &prepared);
  set_layer(pass, index, command, box, layer, opaque);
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
         (node->flags & SKR_NODE_CRISP ? KEY_CRISP : 0) |
         (node->flags & SKR_NODE_HINTED ? RASTER_HINTED : 0);
}

// What the shapes of a run share.
typedef struct run {
  const skr_cursor *cursor;
  float most_reach;
  uint32_t linear; // of the last shape, which made the command's
  raster_command command;
} run;

static inline bool kernel_takes(const run *r, const skr_node *node) {
  return !(node->flags & SKR_NODE_PREPARED) && node->shape.reach <= r->most_reach;
}

static inline bool is_plain(const run *r, const skr_node *node) {
  return node->kind == SKR_NODE_SHAPE && !node->shape.shader && kernel_takes(r, node);
}

static inline raster_command command_for(const skr_frame *frame, run *r, const skr_node *node) {
  if (node->linear != r->linear) {
    const skr_affine transform =
        skr_concat(r->cursor->transform, skr_node_transform(frame->picture, node));
    skr_raster_transform(&r->command, transform, skr_largest_scale(transform));
    r->linear = node->linear;
  }
  raster_command command = r->command;
  const skr_point at = skr_map_point(r->cursor->transform, (skr_point){node->x, node->y});
  command.path = frame->paths[node->shape.path].slot;
  command.page_count = frame->paths[node->shape.path].page_count;
  command.flags = raster_flags(node);
  command.x = skr_raster_units(at.x);
  command.y = skr_raster_units(at.y);
  if (node->shape.stroke) {
    const skr_recorded_stroke *stroke = &frame->picture->strokes.items[node->shape.stroke - 1];
    skr_raster_stroke(&command, &stroke->given);
    command.dashes = stroke->dash_table;
  }
  return command;
}

// A rectangle as large as the picture would leave edges in the tiles that stick out of it, where it
// could neither hide other layers nor be folded into them. So it is stretched over those.
static void overfill(const skr_pass *pass, const skr_node *node, const skr_cursor *cursor,
                     raster_command *command) {
  const skr_picture *picture = pass->frame->picture;
  const skr_rect tiles =
      skr_pixels_of(command->box, pass->frame->stages->device->config.tile_shift);
  const skr_rect shown = skr_rect_intersect(tiles, (skr_rect){0, 0, pass->width, pass->height});
  if (!skr_outline_covers(picture, node, cursor->transform, shown))
    return;
  const skr_path *path = picture->paths.items[node->shape.path];
  const skr_rect from = path->bounds, to = skr_rect_grow(tiles, 1, 1);
  const double x = (to.x1 - to.x0) / (from.x1 - from.x0), y = (to.y1 - to.y0) / (from.y1 - from.y0);
  const skr_affine stretch = {
      x, 0, 0, y, to.x0 + (path->origin.x - from.x0) * x, to.y0 + (path->origin.y - from.y0) * y};
  if (skr_max(x, y) < 1e30)
    skr_raster_transform(command, stretch, skr_max(x, y));
}

static inline void set_shape(const skr_pass *pass, uint32_t index, run *r, const skr_node *node,
                             skr_rect box, style_layer layer, bool opaque) {
  set_layer(pass, index, command_for(pass->frame, r, node), box, layer, opaque);
  if (node->flags & SKR_NODE_RECT && box.x1 - box.x0 >= pass->width)
    overfill(pass, node, r->cursor, &pass->rasters.items[index]);
}

// The host dashes a shape that only partly shows, since it can skip the rest.
static bool kernel_dashes(const run *r, const skr_node *node, const skr_recorded_stroke *stroke) {
  return stroke && stroke->dash_table && node->shape.reach <= r->most_reach &&
         skr_rect_contains(skr_rect_grow(r->cursor->area, DASHED_MARGIN, DASHED_MARGIN),
                           skr_map_rect(r->cursor->transform, skr_node_bounds(node)));
}

static skr_status add_shape(skr_pass *pass, run *r, const skr_node *node, skr_rect box,
                            style_layer layer, bool opaque) {
  skr_frame *frame = pass->frame;
  const skr_picture *picture = frame->picture;
  const skr_recorded_stroke *stroke =
      node->shape.stroke ? &picture->strokes.items[node->shape.stroke - 1] : NULL;
  if (kernel_takes(r, node) || kernel_dashes(r, node, stroke)) {
    uint32_t index = 0;
    if (stroke && stroke->dashes)
      SKR_TRY(skr_check_limit(frame->env, SKR_LIMIT_DASHES, frame->dashes += stroke->dashes));
    SKR_TRY(add_layers(pass, 1, &index));
    set_shape(pass, index, r, node, box, layer, opaque);
    return SKR_OK;
  }
  const skr_affine transform = skr_concat(r->cursor->transform, skr_shape_transform(picture, node));
  const skr_shape shape = {picture->paths.items[node->shape.path], transform,
                           stroke ? &stroke->given : NULL, transform};
  return skr_affine_usable(transform)
             ? add_prepared(pass, &shape, box, raster_flags(node), layer, opaque)
             : SKR_OK;
}

static skr_status add_shaded(skr_pass *pass, run *r, const skr_node *node, skr_rect box) {
  const skr_picture *picture = pass->frame->picture;
  const skr_recorded_shader *shader = &picture->shaders.items[node->shape.shader - 1];
  const skr_affine user = skr_concat(r->cursor->transform, skr_shape_transform(picture, node));
  skr_cursor inside = {skr_concat(user, shader->transform), skr_rect_round_out(box),
                       r->cursor->group};
  style_layer layer = {node->shape.color, 0, inside.group};
  if (!skr_pattern_is_large(shader, inside.transform, inside.area)) {
    SKR_TRY(skr_lower_shader(pass, shader, &inside, &layer.shader));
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

// ---- Long runs of plain shapes

// The threads first find how far the run goes and how many of each share's shapes show, and then
// lower them, each straight to its place.
typedef struct shared_run {
  skr_pass *pass;
  run run;
  struct {
    uint32_t first, end; // of the nodes
    uint32_t layers;     // their number, and then the first
  } shares[MOST_SHARES];
} shared_run;

static void count_share(void *user, uint32_t index, uint32_t worker) {
  (void)worker;
  shared_run *shared = user;
  const skr_node *nodes = shared->pass->frame->picture->nodes.items;
  const skr_cursor cursor = *shared->run.cursor;
  const uint32_t end = shared->shares[index].end;
  uint32_t i = shared->shares[index].first, layers = 0;
  for (; i < end && is_plain(&shared->run, &nodes[i]); i++)
    layers += shows(pixels_under(skr_node_bounds(&nodes[i]), &cursor));
  shared->shares[index].end = i;
  shared->shares[index].layers = layers;
}

static void lower_share(void *user, uint32_t index, uint32_t worker) {
  (void)worker;
  const shared_run *shared = user;
  const skr_frame *frame = shared->pass->frame;
  run r = shared->run;
  uint32_t layer = shared->shares[index].layers;
  for (uint32_t i = shared->shares[index].first; i < shared->shares[index].end; i++) {
    const skr_node *node = &frame->picture->nodes.items[i];
    const skr_rect box = pixels_under(skr_node_bounds(node), r.cursor);
    if (shows(box))
      set_shape(shared->pass, layer++, &r, node, box,
                (style_layer){node->shape.color, 0, r.cursor->group}, true);
  }
}

static skr_status lower_in_parallel(skr_pass *pass, const run *r, uint32_t *index, uint32_t end) {
  shared_run shared = {.pass = pass, .run = *r};
  uint32_t count = 0;
  for (uint32_t first = *index; first < end && count < MOST_SHARES; first += SHARE_NODES, count++) {
    shared.shares[count].first = first;
    shared.shares[count].end = SKR_MIN(first + SHARE_NODES, end);
  }
  skr_parallel(pass->frame->env, count, count_share, &shared);
  uint32_t used = 0, layers = 0;
  for (; used < count && shared.shares[used].first == *index; used++) {
    const uint32_t own = shared.shares[used].layers;
    shared.shares[used].layers = (uint32_t)pass->rasters.count + layers;
    layers += own;
    *index = shared.shares[used].end;
  }
  SKR_TRY(add_layers(pass, layers, &(uint32_t){0}));
  skr_parallel(pass->frame->env, used, lower_share, &shared);
  return SKR_OK;
}

skr_status skr_lower_shapes(skr_pass *pass, uint32_t *index, uint32_t end,
                            const skr_cursor *cursor) {
  const skr_node *nodes = pass->frame->picture->nodes.items;
  const double most_reach = SKR_KERNEL_REACH / skr_largest_scale(cursor->transform);
  run r = {cursor, (float)skr_min(most_reach, 1e37), UINT32_MAX, {0}};
  const uint32_t serial_end = SKR_MIN(end, *index + SERIAL_NODES);
  uint32_t i = *index, plain = 0;
  for (; i < serial_end && nodes[i].kind == SKR_NODE_SHAPE; i++) {
    const skr_node *node = &nodes[i];
    const skr_rect box = pixels_under(skr_node_bounds(node), cursor);
    plain += is_plain(&r, node);
    if (!shows(box))
      continue;
    const style_layer layer = {node->shape.color, 0, cursor->group};
    SKR_TRY(node->shape.shader ? add_shaded(pass, &r, node, box)
                               : add_shape(pass, &r, node, box, layer, true));
  }
  *index = i;
  // Looking at each shape twice only pays with more than two threads.
  return plain == SERIAL_NODES && end - i > PARALLEL_NODES && skr_thread_count(pass->frame->env) > 2
             ? lower_in_parallel(pass, &r, index, end)
             : SKR_OK;
}
