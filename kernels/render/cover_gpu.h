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

// Every item of the work-group calls this together.
INLINE void cover_key(coverage *cover, line_list lines, sum_format f, bool even_odd) {
  if (lines.count > FEW_LINES && f.sample == WHOLE_PIXEL)
    cover_together(cover, lines, f);
  else
    cover_alone(cover, lines, f);
  if (f.overlaps == OVERLAPS_EVERYWHERE ||
      (f.overlaps == OVERLAPS_BY_CORNERS && !has_simple_winding(cover, f)))
    mend_overlaps(cover, lines, f, even_odd);
}
