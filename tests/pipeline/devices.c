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

static skr_status take_two_bands(void *user, uint32_t y, const skr_pixels *band) {
  (void)user;
  return y + band->height < 64 ? SKR_OK : SKR_ERROR_IO;
}

// A GPU is a band ahead of the callback, also when that gives up.
static void bands_that_are_fetched_ahead_are_the_right_ones(void **state) {
  (void)state;
  enum { WIDTH = 20, HEIGHT = 130 };
  skr_context *context = new_context("band_pixels 1024", 0);
  skr_picture *picture = NULL;
  assert_ok(record_scene(context, 1, WIDTH, HEIGHT, 4, &picture));
  const shot whole = draw_picture(shared_context, picture, NULL, WIDTH, HEIGHT);
  assert_int_equal(skr_picture_stream(context, picture, NULL, WIDTH, HEIGHT, SKR_FORMAT_RGBA,
                                      take_two_bands, NULL),
                   SKR_ERROR_IO);
  assert_part(draw_picture(context, picture, NULL, WIDTH, HEIGHT), &whole, 0, 0, 0, 0);
  free(whole.bytes);
  skr_picture_release(picture);
  skr_context_destroy(context);
}

int run_device_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(all_but_a_thousandth_of_the_pixels_are_within_two),
      cmocka_unit_test(bands_that_are_fetched_ahead_are_the_right_ones),
  };
  return cmocka_run_group_tests_name("devices", tests, NULL, NULL);
}
