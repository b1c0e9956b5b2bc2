// kernels/lanes.h on an OpenCL device, by the method of a GPU-shaped config.
#include "checks.h"
#include "platforms/opencl/state.h"
#include "runtime/context.h"
#include "support/test.h"

#include <stdio.h>

enum { ITEMS = 256, RESULTS = 5 };

static const char KERNEL_SOURCE[] =
    "#include \"kernels/lanes.h\"\n"
    "KERNEL_OF_GROUP(64, try_lanes, uint32_t, GLOBAL uint32_t *words) {\n"
    "  LANE_SCRATCH(lanes, 64);\n"
    "  GLOBAL uint32_t *own = words + params * ITEM_INDEX;\n"
    "  const uint32_t value = own[0];\n"
    "  own[0] = lane_shuffle(lanes, value, value % LANES);\n"
    "  own[1] = lane_shuffle_wide(lanes, (uint64_t)value << 16, LANES - 1) >> 16;\n"
    "  own[2] = lane_scan(lanes, value);\n"
    "  own[3] = lane_sum(lanes, value);\n"
    "  own[4] = lane_ballot(lanes, value & 256);\n"
    "}\n";

static skr_context *context;
static const char *source_dir;

// The kernel is in none of the library's programs, so this goes around the driver's launch.
static void run_kernel(uint32_t lanes, const skr_buffer *words) {
  opencl_device *device = (opencl_device *)context->device;
  const opencl_api *api = &device->api;
  char options[4096];
  snprintf(options, sizeof options, "%s -DLANES=%u -I %s", device->options, lanes, source_dir);
  cl_program program = api->clCreateProgramWithSource(device->context, 1,
                                                      (const char *[]){KERNEL_SOURCE}, NULL, NULL);
  assert_int_equal(api->clBuildProgram(program, 1, &device->id, options, NULL, NULL), CL_SUCCESS);
  cl_kernel kernel = api->clCreateKernel(program, "try_lanes", NULL);
  assert_int_equal(api->clSetKernelArg(kernel, 0, 4, &(uint32_t){RESULTS}), CL_SUCCESS);
  assert_int_equal(api->clSetKernelArg(kernel, 1, sizeof(cl_mem), &words->handle), CL_SUCCESS);
  assert_int_equal(api->clEnqueueNDRangeKernel(device->queue, kernel, 1, NULL, &(size_t){ITEMS},
                                               &(size_t){64}, 0, NULL, NULL),
                   CL_SUCCESS);
  api->clReleaseKernel(kernel);
  api->clReleaseProgram(program);
}

static void check_team(uint32_t lanes, const uint32_t *values, uint32_t (*results)[RESULTS]) {
  uint32_t sum = 0, votes = 0;
  for (uint32_t lane = 0; lane < lanes; lane++) {
    sum += values[lane];
    votes |= (values[lane] >> 8 & 1) << lane;
    assert_int_equal(results[lane][0], values[values[lane] % lanes]);
    assert_int_equal(results[lane][1], values[lanes - 1]);
    assert_int_equal(results[lane][2], sum);
  }
  for (uint32_t lane = 0; lane < lanes; lane++) {
    assert_int_equal(results[lane][3], sum);
    assert_int_equal(results[lane][4], votes);
  }
}

static void teams_shuffle_scan_and_vote(void **state) {
  (void)state;
  skr_device *device = context->device;
  uint64_t seed = 1;
  for (uint32_t lanes = device->config.lanes / 2; lanes <= device->config.lanes; lanes *= 2) {
    uint32_t values[ITEMS], results[ITEMS][RESULTS] = {0};
    for (size_t i = 0; i < ITEMS; i++)
      results[i][0] = values[i] = (uint32_t)random_bits(&seed);
    skr_buffer words = {0};
    assert_ok(skr_buffer_reserve(device, &words, sizeof results));
    assert_ok(skr_buffer_write(device, &words, 0, results, sizeof results));
    run_kernel(lanes, &words);
    assert_ok(skr_buffer_read(device, &words, 0, results, sizeof results));
    skr_buffer_free(device, &words);
    for (size_t first = 0; first < ITEMS; first += lanes)
      check_team(lanes, values + first, results + first);
  }
}

int main(int count, char **arguments) {
  if (count < 3) {
    print_error("usage: test_sort_lanes DEVICE SOURCE_DIR [CONFIG]\n");
    return 2;
  }
  source_dir = arguments[2];
  const struct CMUnitTest tests[] = {cmocka_unit_test(teams_shuffle_scan_and_vote)};
  if (!open_test_device(arguments[1], arguments[3], &context))
    return SKIPPED;
  const int failures = cmocka_run_group_tests(tests, NULL, NULL);
  skr_context_destroy(context);
  return failures;
}
