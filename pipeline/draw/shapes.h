// What lower_run.c and lower_shape.c share: the steps from a shape to its commands. They run for
// every shape of every frame, so they are inline.
#pragma once

#include "draw/pass.h"

typedef struct skr_dashed_ahead skr_dashed_ahead;

// What the shapes of a run have in common.
typedef struct skr_shape_run {
  skr_pass *pass;
  const skr_cursor *cursor;
  const skr_picture *picture;
  float max_reach;      // of an outline that the kernel takes as it is
  float max_uncut_size; // of one that shares its raster
  uint64_t stamp;       // of the memos of such outlines
  // The transform of the last shape's command, which the next one mostly has too.
  uint32_t linear;
  raster_command command;
  uint32_t end; // the run stops before this node, if not sooner
  bool has_looked_ahead;
  skr_dashed_ahead *dashed_ahead; // or NULL
} skr_shape_run;

// Makes room for more layers and raster commands at the ends of the pass's lists, and counts them.
static inline skr_status skr_grow_pass(skr_pass *pass, size_t layers, size_t rasters) {
  skr_env *env = pass->renderer->env;
  if (pass->places.count + layers > PLACE_LAYER_MASK)
    return skr_fail(env, SKR_ERROR_LIMIT, "a picture has over 2^28 layers");
  SKR_TRY(skr_array_reserve(env, &pass->rasters, rasters));
  SKR_TRY(skr_array_reserve(env, &pass->places, layers));
  SKR_TRY(skr_array_reserve(env, &pass->styles.layers, layers));
  pass->rasters.count += rasters;
  pass->places.count = pass->styles.layers.count += layers;
  return SKR_OK;
}

// The pixels of the cursor's area that a shape with this box may touch.
static inline skr_rect skr_pixels_under(skr_rect box, const skr_cursor *cursor) {
  box = skr_map_rect(cursor->transform, box);
  return skr_rect_intersect(skr_rect_grow(box, RASTER_MARGIN, RASTER_MARGIN), cursor->area);
}

// Thinner than this, a box may round to no tile at all.
static inline bool skr_box_shows(skr_rect box) {
  return box.x1 - box.x0 > 2 * SKR_INVISIBLE_GAP && box.y1 - box.y0 > 2 * SKR_INVISIBLE_GAP;
}

// The host rewrites a shape for all the tiles that it may show in, since a clip's mask only
// confines it to whole pixels later.
static inline skr_rect skr_view_of_box(const skr_pass *pass, skr_rect box) {
  const uint32_t shift = pass->renderer->stages->device->config.tile_shift;
  return skr_pixels_of(skr_tiles_under(box, shift), shift);
}

static inline uint32_t skr_raster_flags(const skr_scene_outline *outline) {
  return skr_key_rule(outline->flags & SKR_OUTLINE_CONVEX, outline->flags & SKR_OUTLINE_EVEN_ODD) |
         (outline->flags & SKR_OUTLINE_CRISP ? KEY_CRISP : 0) |
         (outline->flags & SKR_OUTLINE_HINTED ? RASTER_HINTED : 0);
}

static inline bool skr_kernel_takes(const skr_shape_run *run, const skr_scene_outline *outline) {
  return !(outline->flags & (SKR_OUTLINE_DASHED | SKR_OUTLINE_EXTREME)) &&
         outline->reach <= run->max_reach;
}

// All of a raster command for an outline that the kernel takes, but its slot, translation and box.
static inline raster_command skr_command_of(skr_shape_run *run, const skr_scene_outline *outline) {
  const skr_picture *picture = run->picture;
  if (outline->linear != run->linear) {
    const skr_affine transform = skr_concat(
        run->cursor->transform, skr_linear_at(picture->linears.items[outline->linear], 0, 0));
    skr_command_set_transform(&run->command, transform, skr_largest_scale(transform));
    run->linear = outline->linear;
  }
  raster_command command = run->command;
  command.path = run->cursor->resident->paths[outline->path].slot;
  command.page_count = run->cursor->resident->paths[outline->path].page_count;
  command.flags = skr_raster_flags(outline);
  if (outline->stroke_number)
    skr_command_set_stroke(&command, picture->paths.items[outline->path],
                           &picture->strokes.items[outline->stroke_number - 1]);
  return command;
}

// Without anti-aliasing, a stroke thinner than a pixel would show or not by where it lies. As in
// browsers, it becomes a pixel wide and that much fainter.
static inline void skr_widen_crisp_hairline(raster_command *command, style_layer *layer) {
  const float width = 2 * command->radius / command->pixel;
  if (!(command->flags & RASTER_STROKE) || !(width < 1))
    return;
  command->radius = command->pixel / 2;
  layer->color.a = (uint16_t)((float)layer->color.a * width);
}

// Stores a layer with a raster of its own, at the indices given. `box` is the pixels that it may
// touch, and `opaque` is false if its shader is not.
static inline void skr_set_layer(skr_pass *pass, uint32_t layer_index, uint32_t raster_index,
                                 raster_command command, skr_rect box, style_layer layer,
                                 bool opaque) {
  if (command.flags & KEY_CRISP)
    skr_widen_crisp_hairline(&command, &layer);
  const bool occludes = opaque && layer.color.a == UINT16_MAX && layer.group == 0;
  command.box = skr_tiles_under(box, pass->renderer->stages->device->config.tile_shift);
  command.raster = pass->first_slot + raster_index;
  pass->rasters.items[raster_index] = command;
  pass->places.items[layer_index] =
      (place_command){.raster = command.raster,
                      .layer = layer_index | (occludes ? PLACE_OCCLUDES : 0),
                      .clip = command.box};
  pass->styles.layers.items[layer_index] = layer;
}

// Stores the layer of a shape that the kernel takes, with a raster of its own.
void skr_set_shape(skr_shape_run *run, uint32_t layer_index, uint32_t raster_index,
                   const skr_scene_node *node, skr_rect box, style_layer layer, bool opaque);

// Appends the layer of any shape that has no shader, or whose shader `layer` has already.
skr_status skr_add_shape(skr_shape_run *run, const skr_scene_node *node, skr_rect box,
                         style_layer layer, bool opaque);

// Likewise for a shape that the kernel cannot take as it is.
skr_status skr_add_special_shape(skr_shape_run *run, const skr_scene_node *node, skr_rect box,
                                 style_layer layer, bool opaque);

// The node as geometry/prepare.h takes it; `shape` may point to `stroke`. Returns the factor for
// its opacity, which is 0 if it cannot show.
double skr_describe_shape(const skr_shape_run *run, const skr_scene_node *node, skr_shape *shape,
                          skr_stroke *stroke);

// Lowers a shape's shader, and appends the shape.
skr_status skr_add_shaded_shape(skr_shape_run *run, const skr_scene_node *node, skr_rect box);

// ---- dash_ahead.c

// A shape that a thread has dashed. Whoever takes its path leaves NULL in its place.
typedef struct skr_dashed {
  const skr_scene_node *node;
  skr_prepared prepared;
  uint64_t dash_count;
  bool succeeded;
} skr_dashed;

// `*found` becomes NULL if the caller has to rewrite the node itself. Nodes must come in order.
skr_status skr_find_dashed(skr_shape_run *run, const skr_scene_node *node, skr_dashed **found);
void skr_dashed_ahead_destroy(skr_dashed_ahead *ahead); // accepts NULL
