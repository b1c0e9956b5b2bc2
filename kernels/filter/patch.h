// How the filter kernels divide their work, so that one source serves CPUs and GPUs.
//
// A task is a rectangle of pixels, and a kernel goes through it run by run. A run is RUN vectors
// side by side in one row. On a CPU a task is a whole patch and a run is 32 pixels. On a GPU a
// task, a run and a vector are all one pixel, and the loops over them compile to nothing.
#pragma once

#include "kernels/formats/filter.h"
#include "kernels/vector.h"

#if SHAPE_CPU
enum { PATCH_WIDTH = CPU_PATCH_WIDTH, PATCH_HEIGHT = CPU_PATCH_HEIGHT };
enum { TASK_WIDTH = PATCH_WIDTH, TASK_HEIGHT = PATCH_HEIGHT, RUN = FILTER_ROW_ALIGNMENT / VECTOR };
#else
enum { PATCH_WIDTH = GPU_PATCH_WIDTH, PATCH_HEIGHT = GPU_PATCH_HEIGHT };
enum { TASK_WIDTH = 1, TASK_HEIGHT = 1, RUN = 1 };
#endif

enum { RUN_WIDTH = RUN * VECTOR };

// Loops over the vectors of a run.
#define FOR_RUN(i) for (int32_t i = 0; (i) < RUN; (i)++)
// The same, unrolled: for a body that is short, or whose arrays must stay in registers.
#define FOR_SHORT_RUN(i) UNROLLED FOR_RUN(i)

// Tasks count through the pixels of one patch (on a GPU), and then through the patches. The box is
// empty for a GPU task that lies beyond the right or the bottom edge of the area.
INLINE op_box pixels_of_task(filter_area area, uint32_t task) {
  const uint32_t across = PATCH_WIDTH / TASK_WIDTH, down = PATCH_HEIGHT / TASK_HEIGHT;
  const panel_tile patch = panel_tile_at(area.patches, task / (across * down));
  const uint32_t x = patch.x * PATCH_WIDTH + task % across;
  const uint32_t y = area.top + patch.y * PATCH_HEIGHT + task / across % down;
  const op_box box = {(int32_t)x, (int32_t)y, (int32_t)u_min(x + TASK_WIDTH, area.width),
                      (int32_t)u_min(y + TASK_HEIGHT, area.bottom)};
  return box;
}
