// Finds whose task a lane has, where each command of a batch has many.
#pragma once

#include "kernels/portable.h"

// The last of `count` rising numbers, `stride` words apart, that is not above `task`.
INLINE uint32_t owner_of(GLOBAL const uint32_t *starts, uint32_t stride, uint32_t count,
                         uint32_t task) {
  uint32_t low = 0;
  for (uint32_t left = count; left > 1; left -= left / 2)
    if (starts[(low + left / 2) * stride] <= task)
      low += left / 2;
  return low;
}
