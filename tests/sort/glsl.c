// The GLSL target, compiled by glslang and run through Vulkan.
#include "checks.h"
#include "support/test.h"
#include "vulkan.h"

#include "local.comp.h"
#include "shuffle.comp.h"

#include <stdio.h>
#include <string.h>

// Few groups, so that they also loop over their tasks.
enum { MAX_GROUPS = 5, LONGEST = 2048 };

static vulkan host;

static bool launch(void *user, sort_kernel kernel, const sort_params *params) {
  const VkPipeline *pipelines = user;
  vulkan_dispatch(&host, pipelines[kernel], params,
                  params->tasks < MAX_GROUPS ? params->tasks : MAX_GROUPS);
  return true;
}

static void sort_with_shaders(const sorter *self, const sort_case *work) {
  const size_t size = (size_t)work->key_count * self->geometry.key_bits / 8;
  assert_true(size <= VULKAN_BUFFER_BYTES);
  memcpy(host.mapped[0], work->keys, size);
  if (work->segments)
    memcpy(host.mapped[1], work->segments, (size_t)work->segment_count * 8);
  assert_true(plan_case(&self->geometry, work, launch, self->state));
  memcpy(work->keys, host.mapped[0], size);
}

static void check_shaders(const char *name, sort_geometry geometry) {
  static const char *const kernels[] = SORT_KERNEL_NAMES;
  VkPipeline pipelines[SORT_KERNELS];
  for (size_t i = 0; i < SORT_KERNELS; i++) {
    char path[sizeof SHADER_DIR + 64];
    snprintf(path, sizeof path, "%s/%s.%s.spv", SHADER_DIR, name, kernels[i]);
    pipelines[i] = vulkan_load(&host, path);
  }
  const sorter subject = {geometry, sort_with_shaders, pipelines, LONGEST, true};
  check_ranges(&subject);
  check_segments(&subject);
  for (size_t i = 0; i < SORT_KERNELS; i++)
    vkDestroyPipeline(host.device, pipelines[i], NULL);
}

static void lanes_that_meet_in_shared_memory_sort(void **state) {
  (void)state;
  check_shaders("local", (sort_geometry)HOTSORT32_GEOMETRY);
}

static void lanes_that_shuffle_in_subgroups_sort(void **state) {
  (void)state;
  const sort_geometry geometry = HOTSORT64_GEOMETRY;
  if (host.shuffle_lanes < geometry.lanes)
    skip();
  check_shaders("shuffle", geometry);
}

int main(void) {
  if (!vulkan_open(&host, sizeof(sort_params))) {
    print_message("skipped: there is no Vulkan device with 64-bit integers\n");
    return SKIPPED;
  }
  const struct CMUnitTest tests[] = {cmocka_unit_test(lanes_that_meet_in_shared_memory_sort),
                                     cmocka_unit_test(lanes_that_shuffle_in_subgroups_sort)};
  const int failures = cmocka_run_group_tests(tests, NULL, NULL);
  vulkan_close(&host);
  return failures;
}
