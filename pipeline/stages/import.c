// Import: launches the kernel that resamples a level of an image into the image heap.
//
// In:   the level's pixels on the host, of which only those under the target go to the device.
// Out:  an image in the heap.
#include "platforms/launch.h"
#include "stages/stages.h"

// A thread is woken only for this many of the source's pixels, about 50 microseconds of work.
enum { MIN_PIXELS_PER_THREAD = 1 << 16 };

// Finds the source's pixels under `count` of the target's, with one more at each end for rounding.
static void find_source_range(import_axis *axis, uint32_t count, uint32_t source_side) {
  const double start = axis->origin + (double)axis->step * axis->grid_first;
  const double low = skr_clamp(start, axis->low, axis->high);
  const double high = skr_clamp(start + (double)axis->step * count, axis->low, axis->high);
  const double first = skr_clamp(floor(low) - 1, 0, source_side - 1);
  axis->source_first = (int32_t)first;
  axis->source_count = (int32_t)(skr_clamp(ceil(high) + 1, first + 1, source_side) - first);
}

skr_status skr_import_level(skr_stages *stages, const skr_pixels *level, import_params params,
                            const skr_buffer *heap) {
  skr_device *device = stages->device;
  find_source_range(&params.x, params.target.width, level->width);
  find_source_range(&params.y, params.target.height, level->height);
  params.stride = (uint32_t)(level->stride / sizeof(uint32_t));
  const size_t columns = (size_t)params.x.source_count, rows = (size_t)params.y.source_count;
  const uint32_t *first = (const uint32_t *)level->data +
                          (size_t)params.y.source_first * params.stride + params.x.source_first;
  SKR_TRY(skr_buffer_lend(device, &stages->commands, first,
                          ((rows - 1) * params.stride + columns) * sizeof *first));
  const size_t target_pixels = (size_t)params.target.width * params.target.height;
  const size_t items = skr_device_cpu_shaped(device)
                           ? SKR_MAX(columns * rows, target_pixels) / MIN_PIXELS_PER_THREAD + 1
                           : target_pixels;
  return SKR_LAUNCH(device, image_import, &params, items, .heap = heap,
                    .source = &stages->commands);
}
