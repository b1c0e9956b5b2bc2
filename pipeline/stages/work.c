// Work: counts what a drawing costs, and refuses it once that passes the limit.
//
// The host counts its own steps, and the filter kernels' as it queues them. The raster kernel
// counts in the frame's status, and so does the work kernel, for render. Reading that status stalls
// a GPU, and the work kernel takes time. So both are put off for as long as a crude upper bound on
// the stages' work stays under the limit, which it does for nearly all pictures.
#include "kernels/formats/work.h"
#include "platforms/launch.h"
#include "stages/stages.h"

#include <math.h>

// The limit is for a picture of up to BASE_AREA pixels. It grows with the area up to MAX_AREA_SCALE
// times, so that a file which draws on a screen also draws at print size. Beyond that it grows only
// with the side, since the costliest picture that a stranger can ask for is also the largest.
#define BASE_AREA (1024.0 * 1024.0)
#define MAX_AREA_SCALE 16.0

void skr_work_begin(skr_stages *stages, uint32_t width, uint32_t height) {
  const double area = skr_max((double)width * height / BASE_AREA, 1);
  const double scale = skr_max(skr_min(area, MAX_AREA_SCALE), sqrt(area));
  stages->work = (skr_work){.allowed = (double)stages->device->env->limits[SKR_LIMIT_WORK] * scale};
}

void skr_work_end(skr_stages *stages) {
  stages->work = (skr_work){.allowed = INFINITY};
}

skr_status skr_work_add(skr_stages *stages, double units) {
  stages->work.done += units;
  if (stages->work.done <= stages->work.allowed)
    return SKR_OK;
  skr_env_report_limit(stages->device->env, SKR_LIMIT_WORK);
  return SKR_ERROR_LIMIT;
}

double skr_work_of_tiles(const skr_stages *stages, uint64_t tiles, double price) {
  return ldexp((double)tiles * price, 2 * ((int)stages->device->config.tile_shift - 5));
}

bool skr_work_may_pass_limit(skr_stages *stages, double bound) {
  stages->work.bound += bound;
  return stages->work.bound > stages->work.allowed;
}

uint32_t skr_work_steps_allowed(const skr_stages *stages) {
  const skr_work *work = &stages->work;
  const double left = ldexp(work->allowed - work->done, -WORK_STEP_SHIFT);
  return (uint32_t)skr_min(work->steps_seen + left + 1, UINT32_MAX);
}

skr_status skr_work_add_status(skr_stages *stages, frame_status status) {
  const uint32_t steps = status.work - SKR_MIN(stages->work.steps_seen, status.work);
  stages->work.steps_seen = status.work;
  return skr_work_add(stages, ldexp(steps, WORK_STEP_SHIFT));
}

skr_status skr_work_read_status(skr_stages *stages) {
  frame_status status;
  SKR_TRY(skr_buffer_read(stages->device, &stages->pool.header, offsetof(pool_header, status),
                          &status, sizeof status));
  return skr_work_add_status(stages, status);
}

skr_status skr_work_add_render(skr_stages *stages, const skr_placement *placement,
                               const skr_styles *styles) {
  enum { MIN_TILES_PER_THREAD = 64 };
  const double key_bound = WORK_EDGE + styles->max_uncut_lines * WORK_UNCUT_LINE +
                           (styles->shaders.count ? WORK_SHADER : 0) +
                           (double)(styles->top_level - ROOT_LEVEL) * (WORK_GROUP + WORK_BLEND);
  if (!skr_work_may_pass_limit(stages, skr_work_of_tiles(stages, placement->max_keys, key_bound)))
    return SKR_OK;
  const work_params params = {.tile_count = placement->columns * placement->rows};
  SKR_TRY(SKR_LAUNCH(stages->device, work_count, &params,
                     skr_items_for(stages->device, params.tile_count, MIN_TILES_PER_THREAD),
                     .header = &stages->pool.header, .pool = &stages->pool.words,
                     .tiles = &placement->tiles, .keys = &placement->keys,
                     .layers = &stages->layers, .groups = &stages->groups));
  return skr_work_read_status(stages);
}
