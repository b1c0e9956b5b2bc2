// The host's side of the stages. Each call queues kernels and reads nothing back. Between
// skr_stages_begin() and skr_stages_check() a buffer may prove too small; the check then makes it
// larger, and asks for the same calls again.
#pragma once

#include "base/affine.h"
#include "geometry/path.h"
#include "geometry/prepare.h"
#include "kernels/formats/import.h"
#include "kernels/formats/place.h"
#include "kernels/formats/styling.h"
#include "runtime/context.h"
#include "runtime/handles.h"

#include <skrender/canvas.h>

// What lasts for one call. The stages share these by position.
enum { SKR_SCRATCH_BUFFERS = 5 };

typedef struct skr_stages {
  skr_context *context;
  skr_device *device;
  skr_pool pool;
  skr_handles paths, rasters;
  skr_buffer commands, starts, scratch[SKR_SCRATCH_BUFFERS];
  skr_buffer grids;  // the CPU workers' cells, all zero
  skr_buffer dashes; // the tables that raster commands name
  skr_buffer layers, groups, shaders;
  SKR_ARRAY(uint32_t) staging;
  // What earlier frames turned out to need.
  uint64_t least_blocks;
  uint32_t least_lines, least_keys;
  uint32_t stamp;
} skr_stages;

// The tile table and the sorted keys of one pass.
typedef struct skr_placement {
  skr_buffer tiles, keys;
  uint32_t columns, rows;
  uint64_t most_keys; // a bound on their number
} skr_placement;

// Opens the device if need be.
skr_status skr_stages_of(skr_context *context, skr_stages **stages);

// Frees the buffers that the next frame can make again.
void skr_stages_trim(skr_stages *stages);

skr_status skr_stages_begin(skr_stages *stages);

// Waits for the device. `rendered` says that the render kernel should have run.
skr_status skr_stages_check(skr_stages *stages, bool rendered, pool_header *header, bool *replay);

// After a check that asked for a replay of `rows` rows: those, or if their buffers would be very
// large, a smaller multiple of `step` to draw instead.
uint32_t skr_stages_fit(skr_stages *stages, uint32_t rows, uint32_t step);

// A guess at a buffer's size, cut down so that it cannot by itself use up the memory limit.
uint64_t skr_modest_size(const skr_stages *stages, uint64_t bytes);

static inline uint32_t skr_tiles_for(const skr_device *device, uint32_t pixels) {
  return (pixels + (1U << device->config.tile_shift) - 1) >> device->config.tile_shift;
}

// ---- Paths

// Gives each path a slot with one reference, or on failure none. A path that is beyond float gets
// a slot that leads nowhere.
skr_status skr_upload_paths(skr_stages *stages, skr_path *const *paths, size_t count,
                            uint32_t *slots);

// The same for slots that have been taken already, and are in no cohort.
skr_status skr_send_paths(skr_stages *stages, skr_path *const *paths, size_t count,
                          const uint32_t *slots);

// ---- Rasters

static inline int32_t skr_raster_units(double pixels) {
  const double units = skr_clamp(pixels * PIXEL_UNITS, -0x1p28, 0x1p28);
  return (int32_t)(units + (0x1p28 + 0.5)) - (1 << 28);
}

// `transform` leads from the path less its origin to pixels, and `scale` is its largest.
void skr_raster_transform(raster_command *command, skr_affine transform, double scale);

// Call it after the transform is set.
static inline void skr_raster_stroke(raster_command *command, const skr_stroke *stroke) {
  command->flags |= RASTER_STROKE | (uint32_t)stroke->cap << RASTER_CAP_SHIFT |
                    (uint32_t)stroke->join << RASTER_JOIN_SHIFT;
  command->radius = (float)skr_clamp(stroke->width / 2, 1e-30, 1e30);
  command->miter_limit = (float)skr_clamp(stroke->miter_limit, 1, 1e6);
  const double width = stroke->width / command->pixel;
  if (width < 1.001)
    command->flags &= ~(uint32_t)RASTER_HINTED;
  else if (command->flags & RASTER_HINTED)
    command->flags |= RASTER_STRAIGHTENED;
  if (width < 1) { // a pixel has most of it along a side or along a diagonal
    const double corner = 1 - width * M_SQRT1_2, uncovered = skr_min(1 - width, corner * corner);
    command->flags |= (uint32_t)skr_min(uncovered * KEY_RULES, KEY_RULES - 2) << KEY_RULE_SHIFT;
  }
}

// Sets the page count, the transform and the stroke.
void skr_raster_prepared(raster_command *command, const skr_prepared *prepared);

static inline skr_rect skr_pixels_of(tile_box box, uint32_t tile_shift) {
  return (skr_rect){box.x0 << tile_shift, box.y0 << tile_shift, box.x1 << tile_shift,
                    box.y1 << tile_shift};
}

// The tiles that a box of pixels touches. It lies within 0 to SKR_LONGEST_SIDE, and is not empty.
static inline tile_box skr_tiles_under(skr_rect box, uint32_t tile_shift) {
  const double nearly_a_tile = (1U << tile_shift) - 0x1p-10;
  return (tile_box){(uint16_t)((int32_t)box.x0 >> tile_shift),
                    (uint16_t)((int32_t)box.y0 >> tile_shift),
                    (uint16_t)((int32_t)(box.x1 + nearly_a_tile) >> tile_shift),
                    (uint16_t)((int32_t)(box.y1 + nearly_a_tile) >> tile_shift)};
}

// The table of rasters grows to `slots` entries. With NO_COHORT, the rasters last until the next
// upload or batch.
skr_status skr_make_rasters(skr_stages *stages, const raster_command *commands, size_t count,
                            size_t slots, uint32_t cohort);

// For a cohort's rasters that have been checked, and will be drawn often with exact areas. Waits
// for the device. If it fails, the cohort must be dropped.
skr_status skr_keep_cells(skr_stages *stages, const raster_command *commands, size_t count,
                          uint32_t cohort);

// ---- Place and sort

// The picture is `width` by `height` pixels.
skr_status skr_place(skr_stages *stages, const place_command *commands, size_t count,
                     uint32_t width, uint32_t height, skr_placement *placement);
void skr_placement_free(skr_stages *stages, skr_placement *placement);

// ---- Render

typedef struct skr_styles {
  SKR_ARRAY(style_layer) layers;
  SKR_ARRAY(style_group) groups; // the first is the picture
  SKR_ARRAY(uint32_t) shaders;
  uint32_t top_level; // of the colour stack
  bool crisp;         // some key outside the groups may be
} skr_styles;

// Leaves no layers and only the first group.
skr_status skr_styles_reset(skr_env *env, skr_styles *styles);
void skr_styles_free(skr_styles *styles);

// Adds a group that has its `parent`, `mask` and effects set, and works out its place in the stack.
skr_status skr_styles_add_group(skr_env *env, skr_styles *styles, style_group group);

// Written over all channels at once, which compilers turn into a few vector instructions.
static inline layer_color skr_layer_color(skr_color color) {
  const float given[4] = {color.r, color.g, color.b, color.a};
  uint16_t whole[4];
  for (int i = 0; i < 4; i++) {
    const float low = given[i] * 65535 + 0.5F, above = low > 0 ? low : 0; // NaN becomes 0
    whole[i] = (uint16_t)(int32_t)(above < 65535 ? above : 65535);
  }
  return (layer_color){whole[0], whole[1], whole[2], whole[3]};
}

typedef struct skr_rendering {
  const skr_placement *placement;
  const skr_styles *styles;
  const skr_buffer *heap;
  skr_color background;
  uint32_t samples, debug;
  uint32_t changed_first, changed_count; // as in render_params
} skr_rendering;

// Sends the styles to the device. They must not change until the last skr_render() of them.
skr_status skr_send_styles(skr_stages *stages, const skr_styles *styles);

// Draws the picture's rows from `top` up to `bottom` into `image`, whose first row is `image_top`.
// The two tops are multiples of 32.
skr_status skr_render(skr_stages *stages, const skr_rendering *rendering, const skr_buffer *target,
                      device_image image, uint32_t image_top, uint32_t top, uint32_t bottom);

// ---- Import

// Resamples straight RGBA pixels into the heap. The caller sets all of `params` but the stride and
// the source's ranges.
skr_status skr_import_level(skr_stages *stages, const skr_pixels *level, import_params params,
                            const skr_buffer *heap);
