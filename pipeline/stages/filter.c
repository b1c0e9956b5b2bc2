#include "stages/filter.h"

#include "platforms/launch.h"
#include "stages/stages.h"

// In costs of a pixel: what a CPU does in some tens of milliseconds, how much more a GPU does, and
// what makes it worth waking one more CPU worker.
enum { SLICE_COST = 1 << 28, GPU_FACTOR = 32, WORKER_COST = 1 << 17 };

// The units of work that one of cost stands for.
#define WORK_PER_COST 0.5

typedef struct filter_state {
  uint64_t queued_cost; // since the device was last waited for
} filter_state;

static void end_state(skr_context *context, void *state) {
  (void)context, (void)state;
}

// Queuing is quick and looks at the clock; without a wait now and then, all of a long filter would
// be queued before its time had run out.
static skr_status pace(skr_context *context, uint64_t cost, uint64_t slice_cost) {
  void *attached = NULL;
  SKR_TRY(
      skr_context_attach(context, SKR_ATTACHED_FILTER, sizeof(filter_state), end_state, &attached));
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

// Sets the launch's items, and `area` within its parameters, anew for each slice.
static skr_status launch_slices(skr_context *context, skr_launch launch, filter_area *area,
                                uint32_t width, uint32_t height, uint64_t pixel_cost) {
  skr_device *device = context->device;
  const bool cpu = skr_device_cpu_shaped(device);
  const uint32_t patch_width = cpu ? CPU_PATCH_WIDTH : GPU_PATCH_WIDTH;
  const uint32_t patch_height = cpu ? CPU_PATCH_HEIGHT : GPU_PATCH_HEIGHT;
  const uint64_t slice_cost = (uint64_t)SLICE_COST * (cpu ? 1 : GPU_FACTOR);
  const uint64_t row_cost = // a CPU computes whole runs, however narrow the image is
      ((width - 1) / FILTER_ROW_ALIGNMENT + 1) * pixel_cost * FILTER_ROW_ALIGNMENT;
  const uint64_t slice_rows = (slice_cost / row_cost / patch_height + 1) * patch_height;
  SKR_TRY(skr_count_filter_work(context, (double)row_cost * height * WORK_PER_COST));
  for (uint32_t top = 0; top < height; top = area->bottom) {
    const uint32_t rows = (uint32_t)SKR_MIN(slice_rows, height - top);
    const panel_grid patches = {(width + patch_width - 1) / patch_width,
                                (rows + patch_height - 1) / patch_height,
                                device->config.panel_order, device->config.panel_width};
    const uint32_t tasks = patches.columns * patches.rows * (cpu ? 1 : patch_width * patch_height);
    *area = (filter_area){patches, tasks, width, top, top + rows};
    launch.items = cpu ? SKR_MIN(tasks, rows * row_cost / WORKER_COST + 1) : tasks;
    SKR_TRY(pace(context, rows * row_cost, slice_cost));
    SKR_TRY(skr_device_launch(device, launch));
  }
  return SKR_OK;
}

skr_status skr_launch_program(skr_context *context, const skr_buffer *heap, program_params params,
                              uint32_t cost) {
  const bool planar = params.planes.count;
  return launch_slices(context, SKR_LAUNCH_OF(filter_program, &params, 0, .heap = heap),
                       &params.area, planar ? params.planes.width : params.pixels.width,
                       planar ? params.planes.height : params.pixels.height, cost + 4);
}

skr_status skr_launch_blur(skr_context *context, const skr_buffer *heap, blur_params params) {
  const uint64_t taps = SKR_MIN((uint32_t)params.taps, params.from.height);
  return launch_slices(context, SKR_LAUNCH_OF(filter_blur, &params, 0, .heap = heap), &params.area,
                       params.to.width, params.to.height * params.to.count, taps / 4 + 1);
}

skr_status skr_launch_morphology(skr_context *context, const skr_buffer *heap,
                                 morphology_params params) {
  const uint32_t window = (uint32_t)params.window;
  return launch_slices(context, SKR_LAUNCH_OF(filter_morphology, &params, 0, .heap = heap),
                       &params.area, params.to.width,
                       (params.to.height + window - 1) / window * params.to.count,
                       3 * (uint64_t)SKR_MIN(window, params.from.height + params.to.height));
}
