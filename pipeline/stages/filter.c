// Filter: the host side of kernels/filter.
//
// In:   a program, or the parameters of a blur or a morphology, and their images in the heap.
// Out:  an image in the heap.
// Work: slices of rows, each a launch of its own; within one, a patch or a pixel for each task.
// Overflow: none. Work beyond the drawing's limit is refused before it is queued.
#include "stages/filter.h"

#include "platforms/launch.h"
#include "stages/stages.h"

// These are in the units of cost of skr_launch_program().
enum {
  SLICE_COST = 1 << 28,          // about a tenth of a second on one core
  GPU_SLICE_FACTOR = 32,         // a GPU does at least this much more in that time
  MIN_COST_PER_THREAD = 1 << 17, // for less, waking a thread costs more than it saves
  STORE_COST = 4,                // to store one pixel of a program's result
  MORPHOLOGY_COST = 3,           // for one value, which is loaded and stored twice
};

// A unit of work is about a nanosecond of one core, and a unit of cost about half of that.
#define WORK_PER_COST 0.5

typedef struct filter_state {
  uint64_t queued_cost; // since the device was last waited for
} filter_state;

static void destroy_state(skr_context *context, void *state) {
  (void)context, (void)state;
}

// Waits for the device whenever two slices of work have been queued. The timeout is checked as
// launches are queued, so without these waits a long filter would be queued whole before its time
// ran out.
static skr_status throttle_queue(skr_context *context, uint64_t cost, uint64_t slice_cost) {
  void *attached = NULL;
  SKR_TRY(skr_context_attach(context, SKR_ATTACHED_FILTER, sizeof(filter_state), destroy_state,
                             &attached));
  filter_state *state = attached;
  state->queued_cost += cost;
  if (state->queued_cost < 2 * slice_cost)
    return SKR_OK;
  state->queued_cost = 0;
  return skr_device_wait(context->device);
}

skr_status skr_count_filter_work(skr_context *context, double units) {
  skr_stages *stages = NULL;
  SKR_TRY(skr_stages_of(context, &stages));
  return skr_work_add(stages, units);
}

// Covers `width` by `height` with launches of about one slice each. `area` points into the launch's
// parameters, and is rewritten for each slice.
static skr_status launch_slices(skr_context *context, skr_launch launch, filter_area *area,
                                uint32_t width, uint32_t height, uint64_t pixel_cost) {
  skr_device *device = context->device;
  const bool cpu = skr_device_cpu_shaped(device);
  const uint32_t patch_width = cpu ? CPU_PATCH_WIDTH : GPU_PATCH_WIDTH;
  const uint32_t patch_height = cpu ? CPU_PATCH_HEIGHT : GPU_PATCH_HEIGHT;
  const uint64_t slice_cost = (uint64_t)SLICE_COST * (cpu ? 1 : GPU_SLICE_FACTOR);
  // A CPU computes the padding of each row too.
  const uint64_t row_cost =
      ((width - 1) / FILTER_ROW_ALIGNMENT + 1) * pixel_cost * FILTER_ROW_ALIGNMENT;
  const uint64_t slice_rows = (slice_cost / row_cost / patch_height + 1) * patch_height;
  SKR_TRY(skr_count_filter_work(context, (double)row_cost * height * WORK_PER_COST));
  for (uint32_t top = 0; top < height; top = area->bottom) {
    const uint32_t rows = (uint32_t)SKR_MIN(slice_rows, height - top);
    const panel_grid patches = {.columns = (width + patch_width - 1) / patch_width,
                                .rows = (rows + patch_height - 1) / patch_height,
                                .order = device->config.panel_order,
                                .width = device->config.panel_width};
    const uint32_t tasks = patches.columns * patches.rows * (cpu ? 1 : patch_width * patch_height);
    *area = (filter_area){
        .patches = patches, .tasks = tasks, .width = width, .top = top, .bottom = top + rows};
    launch.items = cpu ? SKR_MIN(tasks, rows * row_cost / MIN_COST_PER_THREAD + 1) : tasks;
    SKR_TRY(throttle_queue(context, rows * row_cost, slice_cost));
    SKR_TRY(skr_device_launch(device, launch));
  }
  return SKR_OK;
}

skr_status skr_launch_program(skr_context *context, const skr_buffer *heap, program_params params,
                              uint32_t cost) {
  const bool planar = params.planes.count;
  return launch_slices(context, SKR_LAUNCH_OF(filter_program, &params, /*items=*/0, .heap = heap),
                       &params.area, planar ? params.planes.width : params.pixels.width,
                       planar ? params.planes.height : params.pixels.height, cost + STORE_COST);
}

// Each plane counts as rows of its own, so a tap is a quarter of a colour's multiply-add.
skr_status skr_launch_blur(skr_context *context, const skr_buffer *heap, blur_params params) {
  const uint64_t taps = SKR_MIN((uint32_t)params.taps, params.from.height);
  return launch_slices(context, SKR_LAUNCH_OF(filter_blur, &params, /*items=*/0, .heap = heap),
                       &params.area, params.to.width, params.to.height * params.to.count,
                       taps / 4 + 1);
}

// One row of the area is a whole segment of `window` rows.
skr_status skr_launch_morphology(skr_context *context, const skr_buffer *heap,
                                 morphology_params params) {
  const uint32_t window = (uint32_t)params.window;
  return launch_slices(
      context, SKR_LAUNCH_OF(filter_morphology, &params, /*items=*/0, .heap = heap), &params.area,
      params.to.width, (params.to.height + window - 1) / window * params.to.count,
      MORPHOLOGY_COST * (uint64_t)SKR_MIN(window, params.from.height + params.to.height));
}
