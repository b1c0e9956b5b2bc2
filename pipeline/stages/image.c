// Image: the host side of kernels/image. It chooses a variant of each kernel, and cuts its work
// into tasks.
//
// In:   matrices in device buffers.
// Out:  their transposes, copies, or the minimum and maximum of each 4x4 block.
// Work: a tile, or a piece of a row, for each task.
// Overflow: none. A matrix of over 2^31 tasks is refused.
#include "stages/image.h"

#include "platforms/launch.h"

#include <stdlib.h>

// A thread is woken only for this many bytes or more: below it, waking costs more than it saves.
enum { MIN_BYTES_PER_THREAD = 256 << 10 };
// A matrix of up to this many elements would leave a tile mostly empty, so it has its own variant.
enum { MAX_SMALL_ELEMENTS = 64 };
// A larger result would not stay in a CPU's caches anyway, so it is written past them.
enum { MAX_CACHED_BYTES = 8 << 20 };
// The tiles of a CPU. Their rows are long enough for the prefetcher, and a thin tile fits in the
// first cache.
enum { CPU_TILE_ROW_BYTES = 2048, CPU_TILE_COLUMN_BYTES = 256, CPU_THIN_TILE_LENGTH = 512 };

static uint32_t divide_up(uint32_t length, uint32_t size) {
  return length / size + (length % size != 0);
}

static skr_status count_tasks(skr_device *device, uint64_t count, uint32_t *tasks) {
  *tasks = (uint32_t)count;
  return count <= INT32_MAX
             ? SKR_OK
             : skr_fail(device->env, SKR_ERROR_LIMIT, "a matrix is too large for one launch");
}

// The work-items to launch: threads on a CPU, which share the tasks, and one for each task on a
// GPU.
static size_t items_for(const skr_device *device, uint32_t tasks, uint64_t bytes) {
  return skr_device_cpu_shaped(device) ? SKR_MIN(tasks, bytes / MIN_BYTES_PER_THREAD + 1) : tasks;
}

static uint64_t bytes_of(const skr_transposition *job) {
  return (uint64_t)job->width * job->height * job->count * job->element_size;
}

skr_transpose_variant skr_transpose_variant_for(const skr_device *device,
                                                const skr_transposition *job) {
  // The other variants index within a tile by 32 bits.
  const int64_t stride = SKR_MAX(llabs(job->from.layout.stride), llabs(job->to.layout.stride));
  if (stride >= INT32_MAX / GPU_TILE_ELEMENTS)
    return SKR_TRANSPOSE_LARGE;
  if ((uint64_t)job->width * job->height <= MAX_SMALL_ELEMENTS)
    return SKR_TRANSPOSE_SMALL;
  if (job->height <= THIN_TILE_SIDE)
    return SKR_TRANSPOSE_LOW_HEIGHT;
  if (job->width <= THIN_TILE_SIDE)
    return SKR_TRANSPOSE_LOW_WIDTH;
  return skr_device_cpu_shaped(device) && bytes_of(job) > MAX_CACHED_BYTES ? SKR_TRANSPOSE_LARGE
                                                                           : SKR_TRANSPOSE_TILED;
}

// Sets the size of the tile that one task moves, and how many of those a matrix has.
static void choose_tiles(bool cpu, skr_transpose_variant variant, transpose_params *params) {
  const uint32_t thin_length = cpu ? CPU_THIN_TILE_LENGTH : GPU_TILE_ELEMENTS / THIN_TILE_SIDE;
  if (variant == SKR_TRANSPOSE_SMALL) {
    params->tile_width = params->tile_height = cpu ? MAX_SMALL_ELEMENTS : 1;
  } else if (variant == SKR_TRANSPOSE_LOW_HEIGHT || variant == SKR_TRANSPOSE_LOW_WIDTH) {
    params->tile_width = variant == SKR_TRANSPOSE_LOW_WIDTH ? THIN_TILE_SIDE : thin_length;
    params->tile_height = variant == SKR_TRANSPOSE_LOW_WIDTH ? thin_length : THIN_TILE_SIDE;
  } else {
    params->tile_width = cpu ? CPU_TILE_ROW_BYTES / params->element_size : GPU_TILE_SIDE;
    params->tile_height = cpu ? CPU_TILE_COLUMN_BYTES / params->element_size : GPU_TILE_SIDE;
  }
  params->columns = divide_up(params->width, params->tile_width);
  params->rows = divide_up(params->height, params->tile_height);
}

skr_status skr_transpose_by(skr_device *device, const skr_transposition *job,
                            skr_transpose_variant variant) {
  const bool cpu = skr_device_cpu_shaped(device);
  transpose_params params = {.from = job->from.layout,
                             .to = job->to.layout,
                             .width = job->width,
                             .height = job->height,
                             .element_size = job->element_size};
  choose_tiles(cpu, variant, &params);
  SKR_TRY(count_tasks(device, (uint64_t)params.columns * params.rows * job->count, &params.tasks));
  const size_t items = items_for(device, params.tasks, bytes_of(job));
#define TRANSPOSE(kernel)                                                                          \
  SKR_LAUNCH_OF(kernel, &params, items, .from = job->from.buffer, .to = job->to.buffer)
  const skr_launch launches[SKR_TRANSPOSE_VARIANTS] = {
      [SKR_TRANSPOSE_TILED] = TRANSPOSE(transpose_tiled),
      [SKR_TRANSPOSE_LOW_HEIGHT] = TRANSPOSE(transpose_low_height),
      [SKR_TRANSPOSE_LOW_WIDTH] = TRANSPOSE(transpose_low_width),
      [SKR_TRANSPOSE_SMALL] = TRANSPOSE(transpose_small),
      [SKR_TRANSPOSE_LARGE] = TRANSPOSE(transpose_large)};
  skr_launch launch = launches[variant];
  // On a GPU, a whole work-group moves each tile.
  if (!cpu && variant != SKR_TRANSPOSE_SMALL) {
    launch.group_size = device->config.lanes * TRANSPOSE_ITEMS_PER_LANE;
    launch.items *= launch.group_size;
  }
  return skr_device_launch(device, launch);
}

skr_status skr_transpose(skr_device *device, const skr_transposition *job) {
  return skr_transpose_by(device, job, skr_transpose_variant_for(device, job));
}

skr_status skr_copy_matrix(skr_device *device, skr_matrices from, skr_matrices to, uint32_t width,
                           uint32_t height) {
  const uint32_t piece = skr_device_cpu_shaped(device) ? CPU_COPY_WORDS : GPU_COPY_WORDS;
  copy_params params = {
      .from = from.layout, .to = to.layout, .width = width, .pieces = divide_up(width, piece)};
  SKR_TRY(count_tasks(device, (uint64_t)params.pieces * height, &params.tasks));
  const size_t items = items_for(device, params.tasks, (uint64_t)width * height * 4);
  return SKR_LAUNCH(device, copy_rows, &params, items, .from = from.buffer, .to = to.buffer);
}

bool skr_minmax_can_be_wide(const skr_device *device, const skr_minmax *job) {
  const matrix_layout *layout = &job->from.layout;
  return (layout->offset % 4 == 0 && layout->stride % 4 == 0) ||
         (skr_device_cpu_shaped(device) && job->element != MINMAX_BYTES);
}

skr_status skr_block_minmax_by(skr_device *device, const skr_minmax *job, bool wide) {
  const uint32_t piece = skr_device_cpu_shaped(device) ? CPU_MINMAX_BLOCKS : GPU_MINMAX_BLOCKS;
  minmax_params params = {.from = job->from.layout,
                          .element = job->element,
                          .width = job->width,
                          .height = job->height,
                          .least = job->least,
                          .greatest = job->greatest,
                          .stride = job->stride,
                          .pieces = divide_up(job->width, 4 * piece)};
  SKR_TRY(count_tasks(device, (uint64_t)params.pieces * divide_up(job->height, 4), &params.tasks));
  const size_t items = items_for(device, params.tasks, (uint64_t)job->width * job->height * 4);
  const skr_buffer *from = job->from.buffer;
  return wide ? SKR_LAUNCH(device, minmax_wide, &params, items, .from = from, .to = job->to)
              : SKR_LAUNCH(device, minmax_blocks, &params, items, .from = from, .to = job->to);
}

skr_status skr_block_minmax(skr_device *device, const skr_minmax *job) {
  return skr_block_minmax_by(device, job, skr_minmax_can_be_wide(device, job));
}
