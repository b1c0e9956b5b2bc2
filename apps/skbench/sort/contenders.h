// The sorters that `skbench sort` compares. It also compiles as C++.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "os/clock.h"

typedef struct sort_work {
  uint32_t key_bits, count;
  void *keys;
  uint32_t *segments; // (first, count) pairs, or NULL for one array
  uint32_t segment_count;
} sort_work;

static inline size_t sort_work_bytes(const sort_work *work) {
  return (size_t)work->count * work->key_bits / 8;
}

// Sorts the work into `sorted`, and returns NULL or what went wrong. `*ms` is the time from keys in
// the sorter's own memory to its having finished there. One on a device does all this twice, so
// that the time is that of a device which is awake.
typedef const char *sort_contender(void *context, const sort_work *work, void *sorted, double *ms);

sort_contender sort_with_library, sort_with_std, sort_with_cuda, sort_with_cub;

#ifdef __cplusplus
}
#endif
