// The library's sort kernels on a device.
#include "checks.h"
#include "stages/sort.h"
#include "support/test.h"

#include <stdlib.h>

// Below this length the device is taken for a slow one.
enum { THOROUGH_FROM = 8192 };

static skr_context *context;
static uint32_t longest;

static void expect(skr_status status) {
  if (status != SKR_OK)
    fail_msg("%s", skr_context_message(context));
}

static skr_buffer upload(const void *data, size_t size) {
  skr_buffer buffer = {0};
  expect(skr_buffer_reserve(context->device, &buffer, size));
  expect(skr_buffer_write(context->device, &buffer, 0, data, size));
  return buffer;
}

static void sort_on_device(const sorter *self, const sort_case *work) {
  const uint32_t bits = self->geometry.key_bits;
  skr_buffer keys = upload(work->keys, (size_t)work->key_count * bits / 8);
  skr_buffer segments = upload(work->segments, (size_t)work->segment_count * 8);
  expect(work->segments
             ? skr_sort_segments_on_device(context, &keys, bits, &segments, work->segment_count)
             : skr_sort_range_on_device(context, &keys, bits, work->first, work->count));
  expect(skr_buffer_read(context->device, &keys, 0, work->keys, keys.size));
  skr_buffer_free(context->device, &keys);
  skr_buffer_free(context->device, &segments);
}

static void with_both_widths(void (*check)(const sorter *),
                             sort_geometry (*geometry_of)(const skr_config *, uint32_t)) {
  for (uint32_t bits = 32; bits <= 64; bits *= 2)
    check(&(sorter){geometry_of(&context->device->config, bits), sort_on_device, NULL, longest,
                    longest >= THOROUGH_FROM});
}

static void ranges_are_sorted(void **state) {
  (void)state;
  with_both_widths(check_ranges, skr_config_sort_geometry);
}

static void segments_are_sorted(void **state) {
  (void)state;
  with_both_widths(check_segments, skr_config_segment_geometry);
}

int main(int count, char **arguments) {
  if (count < 3) {
    print_error("usage: test_sort_device DEVICE LONGEST [CONFIG]\n");
    return 2;
  }
  longest = (uint32_t)strtoul(arguments[2], NULL, 10);
  const struct CMUnitTest tests[] = {cmocka_unit_test(ranges_are_sorted),
                                     cmocka_unit_test(segments_are_sorted)};
  if (!open_test_device(arguments[1], arguments[3], &context))
    return SKIPPED;
  // Small chunks, so that few keys reach every kernel.
  skr_config *config = &context->device->config;
  config->sort_share_bytes = SKR_MIN(config->sort_share_bytes, 2048);
  const int failures = cmocka_run_group_tests(tests, NULL, NULL);
  skr_context_destroy(context);
  return failures;
}
