// How a kernel adds to the work of a frame.
#pragma once

#include "kernels/formats/pool.h"
#include "kernels/formats/work.h"
#include "kernels/portable.h"

// The count stops about here, far above any limit, so that it cannot wrap round.
#define MAX_WORK_STEPS 0x80000000U

// Returns the count before.
INLINE uint32_t count_work(GLOBAL pool_header *header, uint32_t steps) {
  const uint32_t before = word_add(&header->status.work, steps);
  if (before >= MAX_WORK_STEPS)
    word_min(&header->status.work, MAX_WORK_STEPS);
  return before;
}
