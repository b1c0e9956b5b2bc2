// What the stages share, and the check that ends a frame.
#include "stages/stages.h"

void skr_stages_trim(skr_stages *stages) {
  skr_buffer *const buffers[] = {&stages->commands, &stages->starts, &stages->grids,
                                 &stages->dashes,   &stages->layers, &stages->groups,
                                 &stages->shaders};
  for (size_t i = 0; i < SKR_COUNT_OF(buffers); i++)
    skr_buffer_free(stages->device, buffers[i]);
  for (size_t i = 0; i < SKR_SCRATCH_BUFFERS; i++)
    skr_buffer_free(stages->device, &stages->scratch[i]);
  stages->needed_blocks = stages->needed_lines = stages->needed_keys = 0;
  if (!stages->paths.live && !stages->rasters.live) {
    skr_pool_free(&stages->pool);
    stages->pool = (skr_pool){.device = stages->device};
  }
}

static void destroy_stages(skr_context *context, void *state) {
  skr_stages *stages = state;
  skr_stages_trim(stages);
  skr_pool_free(&stages->pool);
  skr_handles_free(&stages->paths, context->device);
  skr_handles_free(&stages->rasters, context->device);
  skr_free(stages->staging.items);
}

skr_status skr_stages_of(skr_context *context, skr_stages **stages) {
  void *state = NULL;
  SKR_TRY(skr_context_open(context));
  SKR_TRY(
      skr_context_attach(context, SKR_ATTACHED_STAGES, sizeof **stages, destroy_stages, &state));
  *stages = state;
  if (!(*stages)->context)
    skr_work_end(*stages);
  (*stages)->context = context;
  (*stages)->device = (*stages)->pool.device = context->device;
  return SKR_OK;
}

uint64_t skr_affordable_size(const skr_stages *stages, uint64_t bytes) {
  // About ten buffers are guessed at. Beyond the second number, drawing fewer rows at a time is
  // cheap.
  const uint64_t most = SKR_MIN(stages->context->env.limits[SKR_LIMIT_MEMORY] / 16, 256U << 20);
  return SKR_MIN(bytes, SKR_MIN(most, stages->device->largest_buffer / 2));
}

skr_status skr_stages_begin(skr_stages *stages) {
  stages->stamp = stages->stamp % INT32_MAX + 1;
  stages->work.steps_seen = 0;
  SKR_TRY(skr_buffer_grow(stages->device, &stages->pool.header, sizeof(pool_header)));
  return skr_buffer_clear(stages->device, &stages->pool.header, offsetof(pool_header, status),
                          sizeof(frame_status));
}

// The next frame is seldom quite the same.
static uint32_t with_spare(uint32_t count) {
  return (uint32_t)SKR_MIN((uint64_t)count + count / 8, UINT32_MAX);
}

skr_status skr_stages_check(skr_stages *stages, bool rendered, pool_header *header, bool *replay) {
  skr_env *env = &stages->context->env;
  const skr_pool *pool = &stages->pool;
  SKR_TRY(skr_buffer_read(stages->device, &pool->header, 0, header, sizeof *header));
  const frame_status status = header->status;
  if (rendered && status.stamp != stages->stamp)
    return skr_fail_as_not_run(stages->device);
  SKR_TRY(skr_work_add_status(stages, status));
  if (status.wanted_keys == UINT32_MAX || status.wanted_lines > INT32_MAX)
    return skr_fail(env, SKR_ERROR_MEMORY, "the shapes cover over 2^31 tiles in all");
  if (status.missing_blocks)
    stages->needed_blocks = (uint64_t)pool->block_count - pool->live_blocks +
                            with_spare(status.missing_blocks) + 2 * (uint64_t)stages->device->units;
  stages->needed_lines = SKR_MAX(stages->needed_lines, with_spare(status.wanted_lines));
  stages->needed_keys = SKR_MAX(stages->needed_keys, with_spare(status.wanted_keys));
  *replay = status.missing_blocks || status.wanted_lines || status.wanted_keys;
  stages->context->stats.replays += *replay;
  return SKR_OK;
}

// The need for blocks, lines and keys is taken to be spread evenly over the rows.
uint32_t skr_stages_fit(skr_stages *stages, uint32_t rows, uint32_t step) {
  const uint64_t budget = 2 * skr_affordable_size(stages, UINT64_MAX);
  const uint64_t most_blocks = skr_pool_blocks_for(&stages->pool, budget / sizeof(uint32_t));
  const uint64_t most_lines = budget / sizeof(path_line) + 1;
  const uint64_t most_keys = budget / sizeof(placed_key) + 1;
  const double excess = skr_max(
      (double)stages->needed_blocks / (double)most_blocks,
      skr_max(stages->needed_lines / (double)most_lines, stages->needed_keys / (double)most_keys));
  if (excess <= 1 || rows <= step)
    return rows;
  stages->needed_blocks = SKR_MIN(stages->needed_blocks, most_blocks);
  stages->needed_lines = (uint32_t)SKR_MIN(stages->needed_lines, most_lines);
  stages->needed_keys = (uint32_t)SKR_MIN(stages->needed_keys, most_keys);
  // With some to spare, since the rows are not all as busy.
  return SKR_MAX((uint32_t)(0.7 * rows / excess) / step, 1) * step;
}
