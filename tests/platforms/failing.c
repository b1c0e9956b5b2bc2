// What becomes of a picture when a GPU fails, and which config a GPU gets. The GPU is mock.h's.
#include "mock.h"
#include "runtime/context.h"
#include "support/children.h"

#include <skrender/picture.h>
#include <skrender/sort.h>

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Three bands, of which the left half is red.
enum { WIDTH = 16, HEIGHT = 96 };

static skr_picture *picture;

static skr_context *new_context(const char *device, const char *config) {
  skr_context_options options = SKR_CONTEXT_OPTIONS_INIT;
  options.device = device;
  options.config = config;
  options.resident = true; // so "auto" wants a GPU
  skr_context *context = NULL;
  assert_ok(skr_context_create(&options, &context));
  return context;
}

static void forget_verdicts(void) {
  char pattern[4096];
  snprintf(pattern, sizeof pattern, "%s/skrender/*.verdict", getenv("XDG_CACHE_HOME"));
  glob_t found = {0};
  (void)glob(pattern, 0, NULL, &found);
  for (size_t i = 0; i < found.gl_pathc; i++)
    assert_int_equal(remove(found.gl_pathv[i]), 0);
  globfree(&found);
}

static bool is_on(const skr_context *context, const char *kind) {
  return strcmp(skr_context_device(context)->kind, kind) == 0;
}

// A context of "auto" on the GPU, which has passed its test.
static skr_context *on_trusted_gpu(void) {
  mock = (mock_driver){0};
  skr_context *context = new_context("auto", NULL);
  assert_ok(skr_context_open(context));
  assert_true(is_on(context, "gpu"));
  return context;
}

typedef struct bands {
  uint32_t right_rows;   // so far, each in its turn
  mock_fault next_fault; // to begin after the first band
  skr_status reply;
} bands;

static skr_status take_band(void *user, uint32_t y, const skr_pixels *band) {
  bands *taken = user;
  for (uint32_t row = 0; row < band->height; row++) {
    const uint8_t(*pixels)[4] = (const void *)((const char *)band->data + row * band->stride);
    bool right = y + row == taken->right_rows;
    for (uint32_t x = 0; x < WIDTH; x++)
      right &= memcmp(pixels[x], x < WIDTH / 2 ? "\xff\0\0\xff" : "\0\0\0\0", 4) == 0;
    taken->right_rows += right;
  }
  if (taken->next_fault)
    mock.fault = taken->next_fault;
  return taken->reply;
}

static skr_status draw(skr_context *context, bands *taken) {
  return skr_picture_stream(context, picture, NULL, WIDTH, HEIGHT, SKR_FORMAT_RGBA, take_band,
                            taken);
}

static bool draws_on(skr_context *context, const char *kind) {
  bands taken = {0};
  return draw(context, &taken) == SKR_OK && taken.right_rows == HEIGHT && is_on(context, kind);
}

static void assert_auto_draws_on(const char *kind) {
  skr_context *context = new_context("auto", NULL);
  assert_true(draws_on(context, kind));
  skr_context_destroy(context);
}

static void assert_refused(const char *config, const char *words) {
  skr_context *context = new_context("gpu", config);
  assert_int_not_equal(skr_context_open(context), SKR_OK);
  if (!strstr(skr_context_message(context), words))
    fail_msg("'%s' is not in: %s", words, skr_context_message(context));
  skr_context_destroy(context);
}

static void a_new_gpu_that_fails_is_passed_over_or_named_with_the_cause(void **state) {
  (void)state;
  static const char *const causes[] = {
      [MOCK_NO_CONTEXT] = "clCreateContext", [MOCK_NO_BUILD] = "cannot build",
      [MOCK_NO_MEMORY] = "out of memory",    [MOCK_NO_LAUNCH] = "clEnqueueNDRangeKernel",
      [MOCK_SKIPPED_LAUNCH] = "did not run", [MOCK_WRONG_KEY] = "wrong results",
      [MOCK_WRONG_PIXEL] = "wrong results"};
  for (mock_fault fault = MOCK_NO_CONTEXT; fault <= MOCK_WRONG_PIXEL; fault++) {
    forget_verdicts();
    mock = (mock_driver){.fault = fault};
    assert_auto_draws_on("native");
    assert_refused(NULL, causes[fault]);
  }

  // The last verdict stands for "auto", until the device is asked for by name and does better.
  mock = (mock_driver){0};
  assert_auto_draws_on("native");
  assert_int_equal(mock.launches, 0);
  skr_context *named = new_context("gpu", NULL);
  assert_true(draws_on(named, "gpu"));
  skr_context_destroy(named);
  assert_auto_draws_on("gpu");
}

static void a_gpu_that_has_passed_is_not_tested_again(void **state) {
  (void)state;
  skr_context_destroy(on_trusted_gpu());
  skr_context_destroy(on_trusted_gpu());
  assert_int_equal(mock.launches, 0);
}

static void native_takes_over_from_a_gpu_that_fails_later(void **state) {
  (void)state;
  for (mock_fault fault = MOCK_NO_BUILD; fault <= MOCK_SKIPPED_LAUNCH; fault++) {
    skr_context *context = on_trusted_gpu();
    const skr_device_info *first = skr_context_device(context);
    mock.fault = fault;
    assert_true(draws_on(context, "native"));
    assert_true(draws_on(context, "native"));
    assert_string_equal(first->kind, "gpu"); // it lasts as long as the context
    skr_context_destroy(context);
  }
}

static void native_goes_on_after_the_last_band_of_the_gpu(void **state) {
  (void)state;
  skr_context *context = on_trusted_gpu();
  context->device->config.band_pixels = WIDTH * HEIGHT / 3;
  bands taken = {.next_fault = MOCK_NO_LAUNCH};
  assert_ok(draw(context, &taken));
  assert_int_equal(taken.right_rows, HEIGHT);
  assert_true(is_on(context, "native"));
  skr_context_destroy(context);
}

static void native_takes_over_a_sort(void **state) {
  (void)state;
  skr_context *context = on_trusted_gpu();
  mock.fault = MOCK_NO_BUILD;
  uint32_t keys[] = {3, 1, 2};
  assert_ok(skr_sort_u32(context, keys, keys, 3, NULL));
  assert_memory_equal(keys, ((uint32_t[]){1, 2, 3}), sizeof keys);
  skr_context_destroy(context);
}

static void the_gpu_is_kept_for_a_surface_and_is_not_blamed_for_a_callback(void **state) {
  (void)state;
  skr_context *context = on_trusted_gpu();
  assert_int_equal(draw(context, &(bands){.reply = SKR_ERROR_DEVICE}), SKR_ERROR_DEVICE);
  assert_true(is_on(context, "gpu"));
  skr_surface *surface = NULL;
  assert_ok(skr_surface_create(context, WIDTH, HEIGHT, SKR_FORMAT_RGBA, &surface));
  mock.fault = MOCK_NO_LAUNCH;
  assert_int_equal(draw(context, &(bands){0}), SKR_ERROR_DEVICE);
  assert_true(is_on(context, "gpu"));
  skr_surface_destroy(surface);
  skr_context_destroy(context);
}

static bool draw_without_the_driver(void *inherited) {
  mock.launches = 0;
  const bool drawn = draws_on(inherited, "native") && draws_on(new_context("auto", NULL), "native");
  skr_context_destroy(inherited);
  return drawn && !mock.launches;
}

static void a_child_of_fork_draws_on_native(void **state) {
  (void)state;
  skr_context *context = on_trusted_gpu();
  assert_true(draws_on(context, "gpu"));
  assert_true(succeeds_in_child(draw_without_the_driver, context));
  skr_context_destroy(context);
}

// ---- Sub-groups

#define KHRONOS "cl_khr_subgroups cl_khr_subgroup_shuffle"
#define SIZED " cl_intel_required_subgroup_size"

static void note_config(void *config, const skr_device_info *device) {
  snprintf(config, 64, "%s", device->config);
}

static void sub_groups_are_used_only_where_their_size_is_known(void **state) {
  (void)state;
  static const struct {
    mock_driver driver;
    const char *config;
  } cases[] = {
      {{.extensions = KHRONOS}, "generic"},
      {{.extensions = "cl_intel_subgroups"}, "generic"},
      {{.extensions = KHRONOS SIZED, .sub_group_sizes = {8}}, "generic"},
      {{.extensions = "cl_intel_subgroups_char" SIZED, .sub_group_sizes = {16}}, "generic"},
      {{.extensions = KHRONOS SIZED, .sub_group_sizes = {8, 16}}, "subgroups"},
      {{.extensions = "cl_intel_subgroups" SIZED, .sub_group_sizes = {8, 16, 32}}, "subgroups"},
  };
  for (size_t i = 0; i < SKR_COUNT_OF(cases); i++) {
    mock = cases[i].driver;
    char config[64] = "";
    skr_context *context = new_context("auto", NULL);
    assert_ok(skr_context_list_devices(context, note_config, config));
    skr_context_destroy(context);
    assert_string_equal(config, cases[i].config);
    if (strcmp(config, "generic") == 0)
      assert_refused("subgroups", "needs sub-groups of 16 lanes");
  }
}

static void sub_groups_are_compiled_in_the_devices_language(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"OpenCL 3.0 ", "-cl-std=CL3.0"}, {"OpenCL 2.1 NEO", "-cl-std=CL2.0"}, {"OpenCL 1.2", NULL}};
  for (size_t i = 0; i < SKR_COUNT_OF(cases); i++) {
    mock = (mock_driver){.fault = MOCK_NO_BUILD,
                         .extensions = KHRONOS SIZED,
                         .version = cases[i][0],
                         .sub_group_sizes = {16}};
    assert_refused(NULL, "with config 'subgroups'");
    assert_true(cases[i][1] ? strstr(mock.build_options, cases[i][1]) != NULL
                            : strstr(mock.build_options, "-cl-std") == NULL);
  }
}

static int record_picture(void **state) {
  (void)state;
  skr_context *context = new_context("native", NULL);
  skr_canvas *canvas = NULL;
  skr_paint red = SKR_PAINT_INIT;
  red.color.r = 1;
  assert_ok(skr_canvas_create(context, &canvas));
  assert_ok(skr_canvas_fill_rect(canvas, (skr_rect){0, 0, WIDTH / 2.0, HEIGHT}, &red));
  assert_ok(skr_canvas_finish(canvas, &picture));
  skr_canvas_destroy(canvas);
  skr_context_destroy(context);
  return 0;
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_new_gpu_that_fails_is_passed_over_or_named_with_the_cause),
      cmocka_unit_test(a_gpu_that_has_passed_is_not_tested_again),
      cmocka_unit_test(native_takes_over_from_a_gpu_that_fails_later),
      cmocka_unit_test(native_goes_on_after_the_last_band_of_the_gpu),
      cmocka_unit_test(native_takes_over_a_sort),
      cmocka_unit_test(the_gpu_is_kept_for_a_surface_and_is_not_blamed_for_a_callback),
      cmocka_unit_test(a_child_of_fork_draws_on_native),
      cmocka_unit_test(sub_groups_are_used_only_where_their_size_is_known),
      cmocka_unit_test(sub_groups_are_compiled_in_the_devices_language),
  };
  const int failures = cmocka_run_group_tests(tests, record_picture, NULL);
  skr_picture_release(picture);
  return failures;
}
