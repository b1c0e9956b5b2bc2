// The host's side of the stages. Each call queues kernels and reads nothing back. Between
// skr_stages_begin() and skr_stages_check() a buffer may prove too small; the check then makes it
// larger, and asks for the same calls again.
#pragma once

#include "base/affine.h"
#include "geometry/path.h"
#include "kernels/formats/import.h"
#include "kernels/formats/place.h"
#include "kernels/formats/styling.h"
#include "runtime/context.h"
#include "runtime/handles.h"

// Buffers that last for one call. Each stage gives those that it uses names of its own.
enum { SKR_SCRATCH_BUFFERS = 5 };

// The work of the drawing in hand, in the units of kernels/formats/work.h.
typedef struct skr_work {
  double done, allowed;
  double bound;        // on what the raster and render kernels have done
  uint32_t steps_seen; // of the frame's status, that `done` includes
} skr_work;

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
  uint64_t needed_blocks;
  uint32_t needed_lines, needed_keys;
  uint32_t stamp; // that the render kernel leaves in the status, to show that it ran
  skr_work work;
} skr_stages;

// The tile table and the sorted keys of one pass.
typedef struct skr_placement {
  skr_buffer commands, tiles, keys;
  uint32_t columns, rows;
  uint64_t max_keys; // a bound on their number
} skr_placement;

// Opens the device if need be.
skr_status skr_stages_of(skr_context *context, skr_stages **stages);

// Frees the buffers that the next frame can make again, and the pool if nothing lives in it.
void skr_stages_trim(skr_stages *stages);

skr_status skr_stages_begin(skr_stages *stages);

// Waits for the device. `rendered` says that the render kernel should have run.
skr_status skr_stages_check(skr_stages *stages, bool rendered, pool_header *header, bool *replay);

// After a check that asked for a replay of `rows` rows: those, or if their buffers would be very
// large, a smaller multiple of `step` to draw instead.
uint32_t skr_stages_fit(skr_stages *stages, uint32_t rows, uint32_t step);

// A guess at a buffer's size, cut down so that it cannot by itself use up the memory limit.
uint64_t skr_affordable_size(const skr_stages *stages, uint64_t bytes);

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

// The table of rasters grows to `slots` entries. With NO_COHORT, the rasters last until the next
// upload or batch.
skr_status skr_make_rasters(skr_stages *stages, const raster_command *commands, size_t count,
                            size_t slots, uint32_t cohort);

// About how many blocks it takes to fill and to stroke so many pages.
uint64_t skr_guess_raster_blocks(const skr_stages *stages, uint64_t pages);

// For a cohort's rasters that have been checked, and will be drawn often with exact areas. Waits
// for the device. If it fails, the cohort must be dropped.
skr_status skr_keep_cells(skr_stages *stages, const raster_command *commands, size_t count,
                          uint32_t cohort);

// ---- Place and sort

// The picture is `width` by `height` pixels. The commands must not change until the last
// skr_render() of the placement.
skr_status skr_place(skr_stages *stages, const place_command *commands, size_t count,
                     uint32_t width, uint32_t height, skr_placement *placement);
void skr_placement_free(skr_stages *stages, skr_placement *placement);

// ---- Render

typedef struct skr_styles {
  SKR_ARRAY(style_layer) layers;
  SKR_ARRAY(style_group) groups; // the first is the picture
  SKR_ARRAY(uint32_t) shaders;
  uint32_t top_level;     // of the colour stack
  double max_uncut_lines; // a generous guess, for any one uncut raster
  bool crisp;             // some key outside the groups may be
} skr_styles;

// Leaves no layers and only the first group.
skr_status skr_styles_reset(skr_env *env, skr_styles *styles);
void skr_styles_free(skr_styles *styles);

// Adds a group that has its `parent`, `mask` and effects set, and works out its place in the stack.
skr_status skr_styles_add_group(skr_env *env, skr_styles *styles, style_group group);

typedef struct skr_render_job {
  const skr_placement *placement;
  const skr_styles *styles;
  const skr_buffer *heap;
  layer_color background;
  uint32_t samples, debug;
  uint32_t changed_first, changed_count; // as in render_params
  uint32_t left,
      right; // unless both are 0, only these columns of pixels; `left` is a multiple of 32
  // For a CPU-shaped device, in place of the rows and columns: up to MAX_RENDER_BOXES small boxes,
  // which its threads then share in one launch.
  const tile_box *boxes;
  uint32_t box_count;
} skr_render_job;

// Sends the job's styles to the device, and counts the work of rendering it. The styles must not
// change until the last skr_render() of them.
skr_status skr_prepare_render(skr_stages *stages, const skr_render_job *job);

// Draws the picture's rows from `top` up to `bottom` into `image`, whose first row is `image_top`.
// The two tops are multiples of 32.
skr_status skr_render(skr_stages *stages, const skr_render_job *job, const skr_buffer *target,
                      device_image image, uint32_t image_top, uint32_t top, uint32_t bottom);

// ---- Import

// Resamples straight RGBA pixels into the heap. The caller sets all of `params` but the stride and
// the source's ranges.
skr_status skr_import_level(skr_stages *stages, const skr_pixels *level, import_params params,
                            const skr_buffer *heap);

// ---- Work

// Between these two, work is limited as it should be for a picture of this size.
void skr_work_begin(skr_stages *stages, uint32_t width, uint32_t height);
void skr_work_end(skr_stages *stages);

// Counts work that the host knows the cost of. Fails once the drawing is over its limit.
skr_status skr_work_add(skr_stages *stages, double units);

// The work of some of the device's tiles, at a price for 32 by 32 pixels.
double skr_work_of_tiles(const skr_stages *stages, uint64_t tiles, double price);

// Adds to the bound on the kernels' work. If this yields true, their true work must be counted.
bool skr_work_may_pass_limit(skr_stages *stages, double bound);

// The most that the status may count.
uint32_t skr_work_steps_allowed(const skr_stages *stages);

// Each counts what the kernels have reported. The second waits for them.
skr_status skr_work_add_status(skr_stages *stages, frame_status status);
skr_status skr_work_read_status(skr_stages *stages);

// Counts what rendering will cost, if that may matter. The styles are on the device.
skr_status skr_work_add_render(skr_stages *stages, const skr_placement *placement,
                               const skr_styles *styles);
