// The checks that every way of running HotSort must pass. qsort() is the oracle.
#pragma once

#include "kernels/sort/plan.h"

#include <stddef.h>

// The exit status of a program whose device is missing.
enum { SKIPPED = 77 };

// Returns false, and says why the test is skipped, if the device is missing.
struct skr_context;
bool open_test_device(const char *device, const char *config, struct skr_context **context);

// An array, and what to sort of it: the listed segments, or else one range.
typedef struct sort_case {
  void *keys;
  uint32_t key_count;
  const uint32_t *segments; // (first, count) pairs, or NULL
  uint32_t segment_count;
  uint32_t first, count;
} sort_case;

static inline uint64_t key_at(const sort_case *work, uint32_t key_bits, size_t i) {
  return key_bits == 64 ? ((uint64_t *)work->keys)[i] : ((uint32_t *)work->keys)[i];
}

static inline void set_key(const sort_case *work, uint32_t key_bits, size_t i, uint64_t key) {
  if (key_bits == 64)
    ((uint64_t *)work->keys)[i] = key;
  else
    ((uint32_t *)work->keys)[i] = (uint32_t)key;
}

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

// Makes the launches of a case, as a device with one unit would.
static inline bool plan_case(const sort_geometry *geometry, const sort_case *work,
                             sort_launcher launch, void *user) {
  return work->segments ? sort_plan_segments(geometry, work->segment_count, 1, launch, user)
                        : sort_plan_array(geometry, work->first, work->count, launch, user);
}
