// The operations on rows of keys that generated sort kernels use, in the GPU shape: a work-item
// holds one key of each row. The program defines KEY_BITS and LANES first.
//
//   row_load, row_store   lane i moves the key at `at + (i ^ mask)`, or padding from `end` on
//   row_order(a, b)       leaves the lesser keys in `a` and the greater in `b`
//   row_shuffle(r, mask)  lane i gets lane i ^ mask of `r`
//   row_keep(a, b, bit)   the lesser of `a` and `b`; in lanes whose number has `bit`, the greater
//   row_blend(a, b, bit)  `a`; in lanes whose number has `bit`, `b`
#pragma once

#include "kernels/lanes.h"

#if KEY_BITS == 64
typedef uint64_t key_type;
#define row_shuffle(row, mask) lane_shuffle_wide(lanes, row, LANE ^ (mask))
#else
typedef uint32_t key_type;
#define row_shuffle(row, mask) lane_shuffle(lanes, row, LANE ^ (mask))
#endif

typedef key_type row_type;

#define row_blend(lower, upper, bit) (LANE & (bit) ? (upper) : (lower))
#define row_order(lesser, greater) row_order_at(&(lesser), &(greater))

INLINE void row_order_at(row_type *lesser, row_type *greater) {
  const row_type a = *lesser, b = *greater;
  *lesser = a < b ? a : b;
  *greater = a < b ? b : a;
}

INLINE row_type row_keep(row_type own, row_type other, uint32_t bit) {
  return (own < other) == !(LANE & bit) ? own : other;
}

INLINE row_type row_load(GLOBAL const key_type *keys, uint32_t at, uint32_t end, uint32_t mask) {
  at += LANE ^ mask;
  return at < end ? keys[at] : ~(key_type)0;
}

INLINE void row_store(GLOBAL key_type *keys, uint32_t at, uint32_t end, uint32_t mask,
                      row_type row) {
  at += LANE ^ mask;
  if (at < end)
    keys[at] = row;
}
