// Another device draws what the native driver draws.
#include "tests.h"

#include <string.h>

static void all_but_a_thousandth_of_the_pixels_are_within_two(void **state) {
  (void)state;
  if (strcmp(skr_context_device(shared_context)->kind, "native") == 0)
    skip();
  skr_context_options options = SKR_CONTEXT_OPTIONS_INIT;
  options.device = "native";
  skr_context *native = NULL;
  assert_ok(skr_context_create(&options, &native));
  for (int round = 0; round < rounds(6); round++) {
    const int width = 56 + 150 * round, height = 40 + 100 * round;
    skr_picture *picture = NULL;
    assert_ok(record_scene(native, (uint64_t)round, width, height, 8 + 60 * round, &picture));
    skr_view view = SKR_VIEW_INIT;
    view.antialias = (skr_antialias)(round % 3);
    const shot expected = draw_picture(native, picture, &view, width, height);
    const shot s = draw_picture(shared_context, picture, &view, width, height);
    int different = 0;
    for (int i = 0; i < width * height; i++) {
      bool differs = false;
      for (int c = 0; c < 4; c++)
        differs |= abs(s.bytes[4 * i + c] - expected.bytes[4 * i + c]) > 2;
      different += differs;
    }
    if (different * 1000 >= width * height)
      fail_msg("round %d: %d of %d pixels differ", round, different, width * height);
    free(expected.bytes);
    free(s.bytes);
    skr_picture_release(picture);
  }
  skr_context_destroy(native);
}

int run_device_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(all_but_a_thousandth_of_the_pixels_are_within_two)};
  return cmocka_run_group_tests_name("devices", tests, NULL, NULL);
}
