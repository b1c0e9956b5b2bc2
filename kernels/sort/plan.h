// The launches that make up a sort, for the host of any target. It also compiles as C++17, which
// has no named initialisers: sort_params is {first, count, tasks, chunk, span, scale}.
#pragma once

#include "kernels/formats/sort.h"

// Launches `params->tasks` groups, or fewer, after all earlier launches. Returns false to stop.
typedef bool (*sort_launcher)(void *user, sort_kernel kernel, const sort_params *params);

INLINE uint32_t sort_divide_up(uint32_t count, uint32_t size) {
  return count / size + (count % size != 0);
}

// A power of two of blocks.
INLINE uint32_t sort_chunk_keys(const sort_geometry *geometry) {
  uint32_t keys = sort_block_keys(geometry);
  while (2 * keys <= geometry->chunk_bytes / (geometry->key_bits / 8))
    keys *= 2;
  return keys;
}

// Merges each pair of neighbouring sorted runs of `run` keys. A bitonic merge halves its span at
// each step. While a span is longer than a chunk, groups work on it together, in passes of up to
// `scale` steps with a launch each. Then each group finishes one chunk by itself.
static inline bool sort_plan_merge(const sort_geometry *geometry, uint32_t first, uint32_t count,
                                   uint32_t run, sort_launcher launch, void *user) {
  const uint32_t chunk = sort_chunk_keys(geometry);
  const uint32_t last_pair = (count - 1) & ~(2 * run - 1);
  // A last run with no partner is left alone.
  sort_params params = {first, count - last_pair > run ? count : last_pair, 0, 0, 2 * run, 0};
  for (sort_kernel kernel = SORT_FLIP_MERGE; params.span > chunk; kernel = SORT_HALF_MERGE) {
    const uint32_t most = kernel == SORT_FLIP_MERGE ? geometry->flip_scale : geometry->half_scale;
    params.scale = 1;
    while (params.scale < most && params.span >> params.scale > chunk)
      params.scale++;
    // On a GPU each work-item gets one column of the merge.
    params.chunk = geometry->threads == 1 ? chunk : geometry->threads << params.scale;
    if (params.chunk < geometry->lanes << params.scale)
      params.chunk = geometry->lanes << params.scale;
    // A short array would then keep only a few of a GPU's compute units busy, so some of each
    // group's teams are left idle.
    enum { BUSY_GROUPS = 128 };
    while (geometry->threads != 1 && params.count / params.chunk < BUSY_GROUPS &&
           params.chunk % (2 * geometry->lanes << params.scale) == 0)
      params.chunk /= 2;
    params.tasks =
        sort_divide_up(sort_divide_up(params.count, params.span) * params.span, params.chunk);
    if (!launch(user, kernel, &params))
      return false;
    params.span >>= params.scale;
  }
  params.chunk = chunk;
  params.tasks = sort_divide_up(params.count, chunk);
  return launch(user, SORT_BLOCK_CLEAN, &params);
}

// Sorts `count` keys from `first` on, with the whole device.
static inline bool sort_plan_array(const sort_geometry *geometry, uint32_t first, uint32_t count,
                                   sort_launcher launch, void *user) {
  if (count < 2)
    return true;
  const uint32_t chunk = count <= sort_group_keys(geometry) ? count : sort_chunk_keys(geometry);
  const sort_params params = {first, count, sort_divide_up(count, chunk), chunk, 0, 0};
  bool going = launch(user, SORT_BLOCK_SORT, &params);
  for (uint32_t run = chunk; going && run < count; run *= 2)
    going = sort_plan_merge(geometry, first, count, run, launch, user);
  return going;
}

// Sorts `count` segments in one launch, on a device with `units` cores or compute units.
static inline bool sort_plan_segments(const sort_geometry *geometry, uint32_t count, uint32_t units,
                                      sort_launcher launch, void *user) {
  if (!count)
    return true;
  // Segments differ in length, so each unit should get several tasks to balance with. A GPU's group
  // looks at one segment for each thread; on a CPU, a few hundred make a ticket's cost vanish.
  enum { TASKS_PER_UNIT = 4, CPU_TASK_SEGMENTS = 256 };
  const uint32_t most = geometry->threads == 1 ? (uint32_t)CPU_TASK_SEGMENTS : geometry->threads;
  const uint32_t spread = sort_divide_up(count, TASKS_PER_UNIT * units);
  const uint32_t chunk = spread < most ? spread : most;
  const sort_params params = {0, count, sort_divide_up(count, chunk), chunk, 0, 0};
  return launch(user, SORT_SEGMENTS, &params);
}
