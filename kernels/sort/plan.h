// The launches that make up a sort, for the host of any target. It also compiles as C++.
#pragma once

#include "kernels/formats/sort.h"

// Launches `params->tasks` groups, or fewer, after all earlier launches. Returns false to stop.
typedef bool (*sort_launcher)(void *user, sort_kernel kernel, const sort_params *params);

INLINE uint32_t sort_pieces(uint32_t count, uint32_t piece) {
  return count / piece + (count % piece != 0);
}

INLINE uint32_t sort_share_keys(const sort_geometry *geometry) {
  uint32_t keys = sort_block_keys(geometry);
  while (2 * keys <= geometry->share_bytes / (geometry->key_bits / 8))
    keys *= 2;
  return keys;
}

// Merges each pair of neighbouring sorted runs.
static inline bool sort_plan_merge(const sort_geometry *geometry, uint32_t first, uint32_t count,
                                   uint32_t run, sort_launcher launch, void *user) {
  const uint32_t share = sort_share_keys(geometry);
  const uint32_t last_pair = (count - 1) & ~(2 * run - 1);
  sort_params params = {first, count - last_pair > run ? count : last_pair, 0, 0, 2 * run, 0};
  for (sort_kernel kernel = SORT_FLIP_MERGE; params.span > share; kernel = SORT_HALF_MERGE) {
    const uint32_t most = kernel == SORT_FLIP_MERGE ? geometry->flip_scale : geometry->half_scale;
    params.scale = 1;
    while (params.scale < most && params.span >> params.scale > share)
      params.scale++;
    // On a GPU each work-item gets one column of the merge.
    params.share = geometry->threads == 1 ? share : geometry->threads << params.scale;
    if (params.share < geometry->lanes << params.scale)
      params.share = geometry->lanes << params.scale;
    params.tasks = sort_pieces(sort_pieces(params.count, params.span) * params.span, params.share);
    if (!launch(user, kernel, &params))
      return false;
    params.span >>= params.scale;
  }
  params.share = share;
  params.tasks = sort_pieces(params.count, share);
  return launch(user, SORT_BLOCK_CLEAN, &params);
}

// Sorts `count` keys from `first` on, with the whole device.
static inline bool sort_plan_array(const sort_geometry *geometry, uint32_t first, uint32_t count,
                                   sort_launcher launch, void *user) {
  if (count < 2)
    return true;
  const uint32_t share = count <= sort_group_keys(geometry) ? count : sort_share_keys(geometry);
  const sort_params params = {first, count, sort_pieces(count, share), share, 0, 0};
  bool going = launch(user, SORT_BLOCK_SORT, &params);
  for (uint32_t run = share; going && run < count; run *= 2)
    going = sort_plan_merge(geometry, first, count, run, launch, user);
  return going;
}

// Sorts `count` segments in one launch, on a device with `units` cores or compute units.
static inline bool sort_plan_segments(const sort_geometry *geometry, uint32_t count, uint32_t units,
                                      sort_launcher launch, void *user) {
  if (!count)
    return true;
  // Few segments may be long ones, so they are spread until each unit has some tasks.
  const uint32_t most = geometry->threads == 1 ? 256 : geometry->threads;
  const uint32_t spread = sort_pieces(count, 4 * units);
  const uint32_t share = spread < most ? spread : most;
  const sort_params params = {0, count, sort_pieces(count, share), share, 0, 0};
  return launch(user, SORT_SEGMENTS, &params);
}
