// The PNG encoder, checked by decoding with libpng.
#include "codec.h"

#include <stdlib.h>
#include <string.h>

enum { COLOR_TYPE_AT = 25 };

static void assert_round_trip(skr_context *context, skr_pixels pixels,
                              const skr_encode_options *options) {
  const memory_file file = encode(context, &pixels, options);
  skr_image *image = NULL;
  assert_ok(skr_image_decode(context, file.bytes, file.size, &image));
  assert_int_equal(largest_difference(&pixels, skr_image_pixels(image)), 0);
  skr_image_release(image);
  free(file.bytes);
  free(pixels.data);
}

static void every_level_keeps_the_pixels_at_every_width(void **state) {
  skr_encode_options options = SKR_ENCODE_OPTIONS_INIT;
  for (uint32_t width = 1; width <= 35; width++)
    for (uint32_t variant = 0; variant < 3 * 3 * 4; variant++) {
      options.compression = (skr_compression)(variant % 3);
      options.opaque = variant / 9 & 1;
      options.gray = variant / 9 & 2;
      const texture kind = (texture)(variant / 3 % 3);
      assert_round_trip(
          *state, make_pixels(width, 1 + width % 7, kind, options.opaque, options.gray), &options);
    }
}

static void pictures_of_many_strips_keep_their_pixels(void **state) {
  static const uint32_t sizes[][2] = {{1, 20000}, {513, 65}, {17001, 9}};
  skr_encode_options options = SKR_ENCODE_OPTIONS_INIT;
  for (uint32_t size = 0; size < 3; size++)
    for (uint32_t variant = 0; variant < 3 * 3; variant++) {
      options.compression = (skr_compression)(variant % 3);
      assert_round_trip(
          *state,
          make_pixels(sizes[size][0], sizes[size][1], (texture)(variant / 3), variant & 1, false),
          &options);
    }
}

static memory_file encode_in_bands(uint32_t threads, const skr_pixels *pixels, uint32_t rows) {
  skr_context *context = plain_context(threads);
  memory_file file = {0};
  skr_encoder *encoder = NULL;
  assert_ok(skr_encoder_create(context, pixels->width, pixels->height, NULL, append_bytes, &file,
                               &encoder));
  for (uint32_t y = 0; y < pixels->height; y += rows) {
    skr_pixels band = *pixels;
    band.data = pixel_at(pixels, 0, y);
    band.height = pixels->height - y < rows ? pixels->height - y : rows;
    assert_ok(skr_encoder_write(encoder, &band));
  }
  skr_encoder_destroy(encoder);
  skr_context_destroy(context);
  return file;
}

static void threads_and_bands_change_no_byte(void **state) {
  (void)state;
  const skr_pixels pixels = make_pixels(700, 650, TEXTURE_SMOOTH, false, false);
  const memory_file whole = encode_in_bands(1, &pixels, pixels.height);
  static const uint32_t band_rows[] = {1, 7, 32, 100, 256, 650};
  for (uint32_t i = 0; i < 6; i++) {
    const memory_file banded = encode_in_bands(2 + i, &pixels, band_rows[i]);
    assert_int_equal(banded.size, whole.size);
    assert_memory_equal(banded.bytes, whole.bytes, whole.size);
    free(banded.bytes);
  }
  free(whole.bytes);
  free(pixels.data);
}

static void channels_that_say_nothing_are_left_out(void **state) {
  static const uint8_t color_types[] = {6, 2, 4, 0};
  for (uint32_t variant = 0; variant < 4; variant++) {
    const skr_pixels pixels = make_pixels(600, 500, TEXTURE_BLOCKS, variant & 1, variant & 2);
    const memory_file file = encode(*state, &pixels, NULL);
    assert_int_equal(file.bytes[COLOR_TYPE_AT], color_types[variant]);
    free(file.bytes);
    free(pixels.data);
  }
}

static void the_colour_space_and_resolution_are_recorded(void **state) {
  const skr_pixels pixels = make_pixels(4, 4, TEXTURE_BLOCKS, false, false);
  skr_encode_options options = SKR_ENCODE_OPTIONS_INIT;
  options.dpi = 254; // 10,000 to the metre
  const memory_file file = encode(*state, &pixels, &options);
  assert_non_null(memmem(file.bytes, file.size, "sRGB", 4));
  assert_non_null(memmem(file.bytes, file.size, "pHYs\0\0\x27\x10\0\0\x27\x10\1", 13));
  free(file.bytes);
  free(pixels.data);
}

int run_png_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_level_keeps_the_pixels_at_every_width),
      cmocka_unit_test(pictures_of_many_strips_keep_their_pixels),
      cmocka_unit_test(threads_and_bands_change_no_byte),
      cmocka_unit_test(channels_that_say_nothing_are_left_out),
      cmocka_unit_test(the_colour_space_and_resolution_are_recorded),
  };
  return cmocka_run_group_tests_name("PNG", tests, open_plain_context, close_plain_context);
}
