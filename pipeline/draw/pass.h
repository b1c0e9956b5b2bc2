// A pass draws some nodes into one image. Lowering turns those that show into raster commands,
// place commands and styling, and the pass then runs the stages on them.
//
// Each fill or stroke becomes a layer with one place command. Most have a raster command too, but
// small shapes that repeat are placed from one raster.
#pragma once

#include "draw/commands.h"
#include "draw/image_cache.h"
#include "draw/renderer.h"
#include "geometry/dash_table.h"
#include "scene/finder.h"

// A path that the host has made for one raster command of a pass.
typedef struct skr_own_path {
  skr_path *path;
  uint32_t command;
} skr_own_path;

// In pixels: how far beyond its box a node may draw. A filter rounds out to whole pixels.
#define SKR_NODE_MARGIN 2.0

// Shapes share a raster only under the same linear transform. A pass tells so many apart.
enum { SKR_RECENT_LINEARS = 8 };

struct skr_pass {
  skr_renderer *renderer;
  skr_pass *outer, *inner; // the second is kept for its memory
  uint64_t serial;
  uint32_t width, height; // of the image that it draws into
  uint32_t first_slot;    // in the table of rasters, for its first raster command
  SKR_ARRAY(raster_command) rasters;
  SKR_ARRAY(place_command) places;
  skr_styles styles;
  skr_dash_tables dash_tables;
  SKR_ARRAY(skr_own_path) own_paths;
  skr_pins pins;
  struct skr_raster_batch *new_rasters; // if it keeps them
  skr_node_finder *damage;              // if only some tiles are drawn, it finds the nodes in those
  uint64_t cropped_pixels;              // the cost of the parts of images that it has imported
  struct {
    skr_linear linear;
    uint64_t stamp; // of the memos that hold under it, or 0
  } recent_linears[SKR_RECENT_LINEARS];
};

// Where lowering is.
typedef struct skr_cursor {
  skr_resident *resident; // whose nodes these are
  skr_affine transform;   // from their coordinates to the pass's pixels
  skr_rect area;          // the pixels that matter
  uint32_t group;         // of the styling
  bool in_fragment;
} skr_cursor;

// ---- pass.c

// A pass that has begun must be ended, whatever fails in between.
skr_status skr_pass_begin(skr_renderer *renderer, uint32_t width, uint32_t height, skr_pass **pass);
void skr_pass_end(skr_pass *pass);
void skr_pass_free(skr_pass *pass);

// Runs the stages up to the sort, and readies `job` for skr_render().
skr_status skr_pass_place(skr_pass *pass, skr_render_job *job);

// Queues an inner pass that writes every pixel of `target`, with the nodes from `first` up to
// `end`. `transform` leads from those to the target's pixels.
skr_status skr_draw_inner_pass(skr_renderer *renderer, skr_resident *resident, uint32_t first,
                               uint32_t end, skr_affine transform, device_image target);

// ---- lower.c

skr_status skr_lower_nodes(skr_pass *pass, uint32_t first, uint32_t end, const skr_cursor *cursor);
skr_status skr_lower_fragment(skr_pass *pass, skr_fragment fragment, const skr_cursor *cursor);

// Each `begin` moves the cursor into a new group, and skr_lower_end() takes it back to the parent.
// What is lowered after skr_lower_begin_mask() confines what is lowered after
// skr_lower_begin_masked().
skr_status skr_lower_begin_group(skr_pass *pass, skr_cursor *cursor, style_group group);
skr_status skr_lower_begin_mask(skr_pass *pass, skr_cursor *cursor);
skr_status skr_lower_begin_masked(skr_pass *pass, skr_cursor *cursor, style_group group);
void skr_lower_end(skr_pass *pass, skr_cursor *cursor);

// ---- lower_filter.c

// Lowers the group at `index` to its filter's result, drawn with `opacity`.
skr_status skr_lower_filtered(skr_pass *pass, uint32_t index, float opacity,
                              const skr_cursor *cursor);

// About how many pixels can be filtered in the time that it takes to lower the picture once.
static inline double skr_walk_cost(const skr_picture *picture) {
  return 100.0 * (double)picture->node_count + 10.0 * (double)picture->segment_count;
}

// ---- lower_run.c, lower_shape.c

// Whether a run of shapes takes the node in its stride: it is a shape, or a small idle group. A
// large one is worth culling as a whole.
static inline bool skr_node_joins_run(const skr_scene_node *node, uint32_t index) {
  enum { SMALL_GROUP = 32 };
  return skr_node_is_shape(node) ||
         (node->flags & SKR_NODE_IDLE && node->group.end - index <= SMALL_GROUP);
}

// Lowers the run of shapes that begins at `*index`, or a part of it, and moves that on.
skr_status skr_lower_run(skr_pass *pass, uint32_t *index, uint32_t end, const skr_cursor *cursor);

// Fills a rectangle that is no part of the picture, under the cursor's transform.
skr_status skr_lower_rect(skr_pass *pass, skr_rect rect, uint32_t flags, style_layer layer,
                          const skr_cursor *cursor);

#define SKR_OPAQUE_LAYER ((style_layer){.color = {.a = UINT16_MAX}})

// ---- lower_shader.c

// The cursor's transform leads from the shader's space. `*number` is what a layer takes, or 0 if
// nothing would show.
skr_status skr_lower_shader(skr_pass *pass, const skr_scene_shader *shader,
                            const skr_cursor *cursor, uint32_t *number);

// Appends to the pass's shaders. `*at`, which may be NULL, becomes the index of the first word.
skr_status skr_add_shader_words(skr_pass *pass, const void *bytes, size_t size, uint32_t *at);

// In both, `inverse` leads from the pass's pixels to the shader's space.
skr_status skr_add_shader_head(skr_pass *pass, uint32_t kind, uint32_t spread, uint32_t details,
                               skr_affine inverse, uint32_t *number);
skr_status skr_add_image_shader(skr_pass *pass, device_image image, skr_affine inverse,
                                skr_spread spread, uint32_t sampling, uint32_t *number);

// ---- lower_gradient.c, lower_image.c, lower_pattern.c

// As skr_lower_shader(), for each kind. `inverse` undoes the cursor's transform.
skr_status skr_lower_gradient(skr_pass *pass, const skr_scene_shader *shader,
                              const skr_cursor *cursor, skr_affine inverse, uint32_t *number);
skr_status skr_lower_bitmap(skr_pass *pass, const skr_scene_shader *shader,
                            const skr_cursor *cursor, skr_affine inverse, uint32_t *number);
skr_status skr_lower_pattern(skr_pass *pass, const skr_scene_shader *shader,
                             const skr_cursor *cursor, skr_affine inverse, uint32_t *number);

// Whether a pattern's tiles are so large that those in the cursor's area are better lowered as
// shapes.
bool skr_pattern_is_large(const skr_scene_shader *shader, const skr_cursor *cursor);
skr_status skr_lower_tiles(skr_pass *pass, const skr_scene_shader *shader,
                           const skr_cursor *cursor);
