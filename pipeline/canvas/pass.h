// A pass draws part of a picture into one image. Lowering turns the nodes that show into raster
// commands, place commands and styling, and the pass then runs the stages on them.
#pragma once

#include "canvas/frame.h"
#include "canvas/imports.h"
#include "canvas/picture.h"
#include "stages/stages.h"

// Where a picture's path is in the pool.
typedef struct skr_resident_path {
  uint32_t slot, page_count;
} skr_resident_path;

typedef struct skr_residence {
  skr_picture *picture;
  skr_resident_path *paths;
} skr_residence;

// What a pass has made for a shader, and can use again for the next shape.
typedef struct skr_made_shader {
  const struct skr_pass *pass;
  uint64_t serial; // the entry is stale once the pass has another
  const void *source;
  device_image image;
  uint32_t details; // of a gradient
} skr_made_shader;

enum { SKR_MADE_SHADERS = 1024 };

typedef struct skr_pass {
  skr_frame *frame;
  struct skr_pass *deeper; // keeps its arrays for the passes that this one needs first
  uint64_t serial;         // 0 once it has ended
  uint32_t width, height;  // of the image that it draws into
  uint64_t cropped;        // the cost, in pixels, of the parts of images that it has imported
  SKR_ARRAY(raster_command) rasters;
  SKR_ARRAY(place_command) places;
  skr_styles styles;
  // Paths that were made for this pass, and the command of each.
  SKR_ARRAY(skr_path *) own_paths;
  SKR_ARRAY(uint32_t) own_commands;
} skr_pass;

// It stays attached to the context, so that frames reuse its memory.
struct skr_frame {
  skr_context *context;
  skr_env *env;
  skr_stages *stages;
  skr_path_builder *builder;
  SKR_ARRAY(skr_residence) residences;
  skr_buffer heap, band;
  skr_placement placement;
  skr_pass *first_pass;
  skr_made_shader *made_shaders;
  skr_imports imports;
  uint64_t passes;

  // The drawing in hand.
  const skr_picture *picture;
  const skr_resident_path *paths;
  skr_antialias antialias;
  skr_pass *pass;               // the innermost
  size_t heap_top, heap_budget; // in words
  double filter_waste;          // pixels that filters under way make for one that shows, or 0
  uint64_t dashes, nodes;
  uint32_t depth;
};

// Where lowering is.
typedef struct skr_cursor {
  skr_affine transform; // from the nodes' coordinates to the pass's pixels
  skr_rect area;        // the pixels that matter
  uint32_t group;       // of the styling
} skr_cursor;

// ---- frame.c

skr_status skr_frame_of(skr_context *context, skr_frame **frame);

// Makes `picture` the one in hand, and moves its paths to the pool unless they are there.
skr_status skr_frame_take(skr_frame *frame, const skr_picture *picture);

// Starts the drawing in hand, or starts it again. A heap beyond the budget is SKR_ERROR_MEMORY.
skr_status skr_frame_begin(skr_frame *frame, skr_antialias antialias, size_t heap_budget);

// Frees the buffers that the next drawing can make again.
void skr_frame_trim(skr_frame *frame);

// ---- pass.c

// A pass that has begun must be ended, whatever fails in between.
skr_status skr_pass_begin(skr_frame *frame, uint32_t width, uint32_t height, skr_pass **pass);
void skr_pass_end(skr_pass *pass, skr_pass *outer);
void skr_pass_free(skr_pass *pass);

// Runs the stages up to the sort, and readies `rendering`.
skr_status skr_pass_place(skr_pass *pass, skr_rendering *rendering);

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

// ---- lower_shape.c

// Lowers the run of shapes that begins at `*index`, and moves that past it.
skr_status skr_lower_shapes(skr_pass *pass, uint32_t *index, uint32_t end,
                            const skr_cursor *cursor);

// Fills a rectangle that is no part of the picture, under the cursor's transform.
skr_status skr_lower_rect(skr_pass *pass, skr_rect rect, uint32_t flags, style_layer layer,
                          const skr_cursor *cursor);

#define SKR_OPAQUE_LAYER ((style_layer){.color = {.a = UINT16_MAX}})

// ---- lower_shader.c

// The cursor's transform leads from the shader's space. `*number` is what a layer takes, or 0 if
// nothing would show.
skr_status skr_lower_shader(skr_pass *pass, const skr_recorded_shader *shader,
                            const skr_cursor *cursor, uint32_t *number);
skr_status skr_lower_image(skr_pass *pass, device_image image, skr_affine transform,
                           uint32_t *number);

// `inverse` leads from the pass's pixels to the image's.
skr_status skr_add_image_shader(skr_pass *pass, device_image image, skr_affine inverse,
                                skr_spread spread, uint32_t sampling, uint32_t *number);

// Whether a pattern's tiles are so large that those in `area` are better drawn as shapes, and that.
bool skr_pattern_is_large(const skr_recorded_shader *shader, skr_affine transform, skr_rect area);
skr_status skr_lower_tiles(skr_pass *pass, const skr_recorded_shader *shader,
                           const skr_cursor *cursor);

// ---- lower_image.c

// As skr_lower_shader(), for a shader that has an image. `inverse` undoes the cursor's transform.
skr_status skr_lower_bitmap(skr_pass *pass, const skr_recorded_shader *shader,
                            const skr_cursor *cursor, skr_affine inverse, uint32_t *number);
