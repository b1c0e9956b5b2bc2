// The pixels of one task, and the runs of vectors in which kernels go through them.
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

#define FOR_RUN(i) for (int32_t i = 0; (i) < RUN; (i)++)
// For a body that is short, or whose arrays must stay in registers.
#define FOR_SHORT_RUN(i) UNROLLED FOR_RUN(i)

// Empty where a ragged patch has a task too many.
INLINE op_box pixels_of_task(filter_area area, uint32_t task) {
  const uint32_t across = PATCH_WIDTH / TASK_WIDTH, down = PATCH_HEIGHT / TASK_HEIGHT;
  const panel_tile patch = panel_tile_at(area.patches, task / (across * down));
  const uint32_t x = patch.x * PATCH_WIDTH + task % across;
  const uint32_t y = area.top + patch.y * PATCH_HEIGHT + task / across % down;
  const op_box box = {(int32_t)x, (int32_t)y, (int32_t)u_min(x + TASK_WIDTH, area.width),
                      (int32_t)u_min(y + TASK_HEIGHT, area.bottom)};
  return box;
}
