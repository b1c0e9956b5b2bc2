// HotSort's CUDA target, and CUB. CUB is used in its quickest way: with a second buffer that it may
// leave the result in, and with its scratch memory allocated before the clock starts.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <vector>

#include "contenders.h"
#include "hotsort32.cuh"
#include "hotsort32.cuh.h"
#include "hotsort64.cuh"
#include "hotsort64.cuh.h"
#include "kernels/sort/plan.h"

// Failures are left to cudaGetLastError().
template <typename Item> struct device_array {
  Item *items = nullptr;

  explicit device_array(size_t count, const Item *from = nullptr) {
    if (cudaMalloc(&items, count * sizeof(Item)) == cudaSuccess && from)
      cudaMemcpy(items, from, count * sizeof(Item), cudaMemcpyHostToDevice);
  }
  device_array(const device_array &) = delete;
  ~device_array() {
    cudaFree(items);
  }
};

// `sort` returns where its result will be.
template <typename Sort>
static const char *time_sort(const sort_work *work, void *keys, void *sorted, double *ms,
                             Sort sort) {
  const void *result = nullptr;
  for (int round = 0; round < 2 && cudaPeekAtLastError() == cudaSuccess; round++) {
    cudaMemcpy(keys, work->keys, sort_work_bytes(work), cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    const double start = skr_now_ms();
    result = sort();
    cudaDeviceSynchronize();
    *ms = skr_now_ms() - start;
  }
  if (result)
    cudaMemcpy(sorted, result, sort_work_bytes(work), cudaMemcpyDeviceToHost);
  const cudaError_t error = cudaGetLastError();
  return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

template <typename Key>
static const char *run_hotsort(void (*const *kernels)(sort_params, Key *, const uint32_t *),
                               sort_geometry geometry, const sort_work *work, void *sorted,
                               double *ms) {
  const device_array<Key> keys(work->count);
  const device_array<uint32_t> segments(size_t{2} * work->segment_count, work->segments);
  int units = 1;
  cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0);
  auto launch = [&](sort_kernel kernel, const sort_params *params) {
    kernels[kernel]<<<params->tasks, geometry.threads>>>(*params, keys.items, segments.items);
  };
  const sort_launcher launcher = [](void *user, sort_kernel kernel, const sort_params *params) {
    (*static_cast<decltype(launch) *>(user))(kernel, params);
    return true;
  };
  return time_sort(work, keys.items, sorted, ms, [&] {
    if (work->segments)
      sort_plan_segments(&geometry, work->segment_count, units, launcher, &launch);
    else
      sort_plan_array(&geometry, 0, work->count, launcher, &launch);
    return keys.items;
  });
}

template <typename Key>
static const char *run_cub(const sort_work *work, void *sorted, double *ms) {
  const size_t segments = work->segment_count;
  std::vector<uint32_t> starts_and_ends(2 * segments);
  for (size_t i = 0; i < segments; i++) {
    starts_and_ends[i] = work->segments[2 * i];
    starts_and_ends[segments + i] = work->segments[2 * i] + work->segments[2 * i + 1];
  }
  const device_array<uint32_t> offsets(2 * segments, starts_and_ends.data());
  const device_array<Key> keys(work->count), spare(work->count);
  size_t scratch_size = 0;
  const auto sort = [&](void *scratch) {
    cub::DoubleBuffer<Key> both(keys.items, spare.items);
    if (work->segments)
      cub::DeviceSegmentedSort::SortKeys(scratch, scratch_size, both, work->count, segments,
                                         offsets.items, offsets.items + segments);
    else
      cub::DeviceRadixSort::SortKeys(scratch, scratch_size, both, work->count);
    return both.Current();
  };
  sort(nullptr); // only asks for the size
  const device_array<char> scratch(scratch_size);
  return time_sort(work, keys.items, sorted, ms, [&] { return sort(scratch.items); });
}

const char *sort_with_cuda(void *, const sort_work *work, void *sorted, double *ms) {
  return work->key_bits == 64
             ? run_hotsort(hotsort64::kernels, HOTSORT64_GEOMETRY, work, sorted, ms)
             : run_hotsort(hotsort32::kernels, HOTSORT32_GEOMETRY, work, sorted, ms);
}

const char *sort_with_cub(void *, const sort_work *work, void *sorted, double *ms) {
  return work->key_bits == 64 ? run_cub<uint64_t>(work, sorted, ms)
                              : run_cub<uint32_t>(work, sorted, ms);
}
