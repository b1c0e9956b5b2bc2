// Draws through the public headers and compares the pixels with scalar oracles.
//
//   test_pipeline [GROUP | GROUP/TEST]...
//
// SKR_TEST_DEVICE and SKR_TEST_CONFIG are the context's options; the device is `native` unless it
// is named. SKR_TEST_ROUNDS caps the rounds of each test, for a device that is simulated.
#include "tests.h"

#include <stdio.h>
#include <string.h>

enum { SKIPPED = 77 };

static const struct {
  const char *name;
  int (*run)(void);
} groups[] = {
    {"fills", run_fill_tests},          {"strokes", run_stroke_tests},
    {"groups", run_compositing_tests},  {"shaders", run_shader_tests},
    {"properties", run_property_tests}, {"extremes", run_extreme_tests},
    {"faults", run_fault_tests},
};

static int run_named(const char *name) {
  const size_t length = strcspn(name, "/");
  cmocka_set_test_filter(name[length] ? name + length + 1 : "*");
  for (size_t i = 0; i < COUNT_OF(groups); i++)
    if (strlen(groups[i].name) == length && strncmp(groups[i].name, name, length) == 0)
      return groups[i].run();
  fprintf(stderr, "there is no group of tests named %s\n", name);
  return 1;
}

static void count_device(void *count, const skr_device_info *device) {
  (void)device;
  ++*(int *)count;
}

int main(int argc, char **argv) {
  shared_context = new_context(NULL, 0);
  if (skr_context_open(shared_context) != SKR_OK) {
    fprintf(stderr, "%s\n", skr_context_message(shared_context));
    int devices = 0;
    const skr_status listed = skr_context_list_devices(shared_context, count_device, &devices);
    skr_context_destroy(shared_context);
    return listed == SKR_OK && devices == 1 ? SKIPPED : 1; // no OpenCL driver is installed
  }
  const skr_device_info *device = skr_context_device(shared_context);
  printf("%s, with the config %s\n", device->name, device->config);
  int failures = 0;
  for (size_t i = 0; argc == 1 && i < COUNT_OF(groups); i++)
    failures += groups[i].run();
  for (int i = 1; i < argc; i++)
    failures += run_named(argv[i]);
  skr_context_destroy(shared_context);
  return failures != 0;
}
