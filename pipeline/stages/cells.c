// Cells: launches the kernel that turns the lines of kept rasters into their sums in each pixel.
//
// In:   the commands of the rasters that have just been made.
// Out:  the same rasters, which a CPU now renders in about half the time.
// Overflow: the room is a guess. Keys beyond it keep their lines, so nothing is replayed.
#include "platforms/launch.h"
#include "stages/stages.h"

// For each tile of half the way round a box: two keys, with two cells for each of 64 pixels.
enum { BORDER_WORDS = 256 };

// What makes one more thread worth waking, and enough work to hide the cost of taking a task.
enum { MIN_WORDS_PER_THREAD = 1 << 16, TASK_COMMANDS = 16 };

skr_status skr_keep_cells(skr_stages *stages, const raster_command *commands, size_t count,
                          uint32_t cohort) {
  skr_device *device = stages->device;
  skr_pool *pool = &stages->pool;
  if (!skr_device_cpu_shaped(device))
    return SKR_OK;
  uint64_t words = 0;
  for (const raster_command *command = commands; command < commands + count; command++)
    words += (uint64_t)BORDER_WORDS * (command->page_count + command->box.x1 - command->box.x0 +
                                       command->box.y1 - command->box.y0);
  words = skr_affordable_size(stages, words * sizeof(uint32_t)) / sizeof(uint32_t);
  const size_t workers = SKR_MIN(words / MIN_WORDS_PER_THREAD + 1, device->units);
  SKR_TRY(skr_pool_make_room(pool, skr_pool_blocks_for(pool, words) + workers));
  // The kernel takes blocks that the host does not count.
  pool->free_list_known = pool->free_list_reusable = false;
  SKR_TRY(skr_buffer_lend(device, &stages->commands, commands, count * sizeof *commands));
  const rasters_params params = {.block_shift = device->config.block_shift,
                                 .cohort = cohort,
                                 .count = (uint32_t)count,
                                 .grain = TASK_COMMANDS};
  SKR_TRY(SKR_LAUNCH(device, cells_keep, &params, workers, .header = &pool->header,
                     .pool = &pool->words, .rasters = &stages->rasters.table,
                     .commands = &stages->commands));
  pool_header header;
  SKR_TRY(skr_buffer_read(device, &pool->header, 0, &header, sizeof header));
  skr_pool_give(pool, cohort, SKR_MIN(header.taken, header.free_count));
  return SKR_OK;
}
