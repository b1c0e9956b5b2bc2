// The CUDA target, compiled by nvcc and run on the first GPU.
#include <cstdint>
#include <cuda_runtime.h>

#include "hotsort32.cuh"
#include "hotsort32.cuh.h"
#include "hotsort64.cuh"
#include "hotsort64.cuh.h"

#include <csetjmp>
#include <cstdarg>
extern "C" {
#include "checks.h"
#include <cmocka.h>
}

#define assert_cuda(call) assert_string_equal(cudaGetErrorName(call), "cudaSuccess")

template <typename Key> struct launcher {
  void (*const *kernels)(sort_params, Key *, const uint32_t *);
  uint32_t threads;
  Key *keys;
  uint32_t *segments;

  static bool launch(void *user, sort_kernel kernel, const sort_params *params) {
    const launcher *self = static_cast<launcher *>(user);
    self->kernels[kernel]<<<params->tasks, self->threads>>>(*params, self->keys, self->segments);
    return cudaPeekAtLastError() == cudaSuccess;
  }

  static void sort(const sorter *subject, const sort_case *work) {
    launcher *self = static_cast<launcher *>(subject->state);
    const size_t size = work->key_count * sizeof(Key), table = work->segment_count * size_t{8};
    assert_cuda(cudaMalloc(&self->keys, size));
    assert_cuda(cudaMalloc(&self->segments, table));
    assert_cuda(cudaMemcpy(self->keys, work->keys, size, cudaMemcpyHostToDevice));
    assert_cuda(cudaMemcpy(self->segments, work->segments, table, cudaMemcpyHostToDevice));
    plan_case(&subject->geometry, work, launch, self);
    assert_cuda(cudaGetLastError());
    assert_cuda(cudaMemcpy(work->keys, self->keys, size, cudaMemcpyDeviceToHost));
    assert_cuda(cudaFree(self->keys));
    assert_cuda(cudaFree(self->segments));
  }
};

template <typename Key>
static void check_kernels(void (*const *kernels)(sort_params, Key *, const uint32_t *),
                          sort_geometry geometry) {
  launcher<Key> state = {kernels, geometry.threads, nullptr, nullptr};
  const sorter subject = {geometry, launcher<Key>::sort, &state, 1U << 17, true};
  check_ranges(&subject);
  check_segments(&subject);
}

static void narrow_keys_sort(void **) {
  check_kernels(hotsort32::kernels, HOTSORT32_GEOMETRY);
}

static void wide_keys_sort(void **) {
  check_kernels(hotsort64::kernels, HOTSORT64_GEOMETRY);
}

int main() {
  int devices = 0;
  const cudaError_t error = cudaGetDeviceCount(&devices);
  if (error != cudaSuccess || !devices) {
    print_message("skipped: there is no CUDA device (%s)\n", cudaGetErrorString(error));
    return SKIPPED;
  }
  const CMUnitTest tests[] = {cmocka_unit_test(narrow_keys_sort), cmocka_unit_test(wide_keys_sort)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
