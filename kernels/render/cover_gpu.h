// Coverage, GPU shape: what cover_cpu.h offers, for a work-item that has a few pixels of one
// column.
#pragma once

#include "kernels/render/cells_gpu.h"
#include "kernels/render/overlap_gpu.h"

#define FOR_EACH_SLOT_BY_ROWS(slot) FOR_EACH_SLOT(slot)

typedef struct covered {
  int32_t sum;
  uint32_t slot;
} covered;

#define FOR_EACH_COVERED(at, cover)                                                                \
  UNROLLED for (covered at = {0, 0};                                                               \
                (at).slot < SLOTS && ((at).sum = (int32_t)(cover)->sums[(at).slot], true);         \
                (at).slot++)

// Every item of the work-group calls this together, for an edge key of the batch.
INLINE void cover_key(coverage *cover, uint32_t key) {
  load_sums(cover, key);
  if (cover->shared->beyond[key] == BEYOND_BOTH ||
      cover->shared->keys[key].format.overlaps == OVERLAPS_EVERYWHERE)
    mend_overlaps(cover, key);
}
