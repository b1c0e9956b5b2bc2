// The checks that every way of running HotSort must pass. qsort() is the oracle.
#pragma once

#include "kernels/sort/plan.h"

#include <stddef.h>

// An array, and what to sort of it: the listed segments, or else one range.
typedef struct sort_case {
  void *keys;
  uint32_t key_count;
  const uint32_t *segments; // (first, count) pairs, or NULL
  uint32_t segment_count;
  uint32_t first, count;
} sort_case;

typedef struct sorter {
  sort_geometry geometry;
  void (*sort)(const struct sorter *self, const sort_case *work);
  void *state;
  uint32_t longest;  // the checks go up to about this many keys
  bool all_patterns; // at each count; otherwise they take turns
} sorter;

// Sorts each count around the ends of rows, slabs, blocks and merges.
void check_ranges(const sorter *subject);

// Sorts segments of such counts and many short ones, listed in no order and with gaps between them.
void check_segments(const sorter *subject);

// Makes the launches of a case, as a device with a few units would.
static inline bool plan_case(const sort_geometry *geometry, const sort_case *work,
                             sort_launcher launch, void *user) {
  return work->segments ? sort_plan_segments(geometry, work->segment_count, 2, launch, user)
                        : sort_plan_array(geometry, work->first, work->count, launch, user);
}
