// JPEG, WebP, GIF and BMP, other kinds of PNG, and what every codec does when things go wrong.
#include "codec.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static int loss_of(skr_context *context, const skr_pixels *pixels, skr_codec codec,
                   uint32_t quality) {
  skr_image *image = decode(context, encode_as(context, pixels, codec, quality));
  const int loss = largest_difference(pixels, skr_image_pixels(image));
  skr_image_release(image);
  return loss;
}

static void quality_decides_the_loss(void **state) {
  const skr_pixels smooth = make_pixels(90, 70, TEXTURE_SMOOTH, true, false);
  for (skr_codec codec = SKR_CODEC_JPEG; codec <= SKR_CODEC_WEBP; codec++) {
    assert_in_range(loss_of(*state, &smooth, codec, 95), 1, 6);
    assert_in_range(loss_of(*state, &smooth, codec, 3), 7, 80);
  }
  const skr_pixels noise = make_pixels(33, 17, TEXTURE_NOISE, false, false);
  assert_int_equal(loss_of(*state, &noise, SKR_CODEC_WEBP, 100), 0);
  free(smooth.data);
  free(noise.data);
}

static void a_jpeg_is_laid_over_white(void **state) {
  uint8_t half_black[] = {0, 0, 0, 128};
  const skr_pixels pixels = {half_black, 4, 1, 1, SKR_FORMAT_RGBA};
  skr_image *image = decode(*state, encode_as(*state, &pixels, SKR_CODEC_JPEG, 100));
  assert_memory_equal(skr_image_pixels(image)->data, "\x7f\x7f\x7f\xff", 4);
  skr_image_release(image);
}

memory_file with_orientation(memory_file plain, skr_codec codec, uint8_t orientation) {
  uint8_t chunk[] = "eXIfMM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0?\0\0\0\0\0\0";
  *(uint8_t *)memchr(chunk, '?', sizeof chunk) = orientation;
  const size_t head = codec == SKR_CODEC_PNG ? 33 : 2;
  memory_file file = {0};
  assert_ok(append_bytes(&file, plain.bytes, head));
  if (codec == SKR_CODEC_PNG) {
    append_chunk(&file, chunk, sizeof chunk - 1);
  } else {
    assert_ok(append_bytes(&file, "\377\341\0\042Exif\0", 10));
    assert_ok(append_bytes(&file, chunk + 4, sizeof chunk - 5));
  }
  assert_ok(append_bytes(&file, plain.bytes + head, plain.size - head));
  return file;
}

static void a_picture_is_turned_as_its_exif_says(void **state) {
  // Where the stored picture's top left corner shows, by Exif's table.
  static const struct {
    bool right, bottom;
  } corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}, {1, 0}, {1, 1}, {0, 1}};
  const skr_pixels stored = make_pixels(48, 32, TEXTURE_BLOCKS, true, true);
  for (skr_codec codec = SKR_CODEC_PNG; codec <= SKR_CODEC_JPEG; codec++) {
    const memory_file plain = encode_as(*state, &stored, codec, 100);
    for (uint8_t i = 0; i < 8; i++) {
      skr_image *image = decode(*state, with_orientation(plain, codec, i + 1));
      const skr_pixels *shown = skr_image_pixels(image);
      assert_int_equal(shown->width, i < 4 ? 48 : 32);
      const uint8_t *corner = pixel_at(shown, corners[i].right ? shown->width - 1 : 0,
                                       corners[i].bottom ? shown->height - 1 : 0);
      assert_memory_equal(corner, stored.data, 4);
      skr_image_release(image);
    }
    free(plain.bytes);
  }
  free(stored.data);
}

// In quadratic time, this would not end within the test's time limit.
static void a_jpeg_may_have_a_million_segments(void **state) {
  const size_t size = 4000000;
  const skr_pixels pixel = {(uint8_t[4]){0}, 4, 1, 1, SKR_FORMAT_RGBA};
  const memory_file plain = encode_as(*state, &pixel, SKR_CODEC_JPEG, 0);
  const memory_file file = {malloc(size + plain.size), size + plain.size};
  assert_non_null(file.bytes);
  memcpy(file.bytes + size, plain.bytes, plain.size);
  memcpy(file.bytes, plain.bytes, 2);
  for (size_t at = 2; at < size; at += 4)
    memcpy(file.bytes + at, (uint8_t[]){0xff, 0xe1, 0, 2}, 4);
  skr_image_release(decode(*state, file));
  free(plain.bytes);
}

// 2 x 2 pixels: red, transparent, blue, red. Each LZW code of 3 bits follows a clear code.
static const char small_gif[] = "GIF89a\2\0\2\0\x81\0\0"
                                "\xff\0\0\0\xff\0\0\0\xff\0\0\0"
                                "\x21\xf9\4\1\0\0\1\0"
                                ",\0\0\0\0\2\0\2\0\0"
                                "\2\4\x04\x43\x11\x05\0;";

static void a_gif_has_its_palette_and_transparency(void **state) {
  skr_image *image = NULL;
  assert_ok(skr_image_decode(*state, small_gif, sizeof small_gif - 1, &image));
  assert_memory_equal(skr_image_pixels(image)->data, "\xff\0\0\xff\0\0\0\0\0\0\xff\xff\xff\0\0\xff",
                      16);
  skr_image_release(image);
}

// One pixel across and two down. `rest` is the masks or the palette, and then the two rows.
static memory_file make_bmp(int8_t height, uint8_t depth, bool masked, const char *rest,
                            uint8_t size) {
  uint8_t header[54] = {'B',      'M',      [10] = 54 + size - 8, [14] = 40,
                        [18] = 1, [26] = 1, [28] = depth,         [30] = masked ? 3 : 0};
  memset(header + 22, height < 0 ? 0xff : 0, 4);
  header[22] = (uint8_t)height;
  memory_file file = {0};
  assert_ok(append_bytes(&file, header, sizeof header));
  assert_ok(append_bytes(&file, rest, size));
  return file;
}

static void every_kind_of_bmp_becomes_rgba(void **state) {
  const memory_file files[] = {
      make_bmp(2, 24, false, "\xff\0\0.\0\0\xff.", 8),
      make_bmp(-2, 32, false, "\0\0\xff\0\xff\0\0\0", 8),
      make_bmp(2, 16, false, "\x1f\0..\0\x7c..", 8),
      make_bmp(2, 16, true, "\0\xf8\0\0\xe0\7\0\0\x1f\0\0\0\x1f\0..\0\xf8..", 20),
      make_bmp(2, 1, false, "\xff\0\0\0\0\0\xff\0\x7f...\x80...", 16),
      make_bmp(2, 4, false, "\xff\0\0\0\0\0\xff\0\x0f...\x1f...", 16),
  };
  for (size_t i = 0; i < SKR_COUNT_OF(files); i++) {
    skr_image *image = NULL;
    for (size_t size = 0; size < files[i].size; size++)
      assert_int_equal(skr_image_decode(*state, files[i].bytes, size, &image), SKR_ERROR_INPUT);
    image = decode(*state, files[i]);
    assert_memory_equal(skr_image_pixels(image)->data, "\xff\0\0\xff\0\0\xff\xff", 8);
    skr_image_release(image);
  }
}

// One row of two pixels.
static void assert_png_row(skr_context *context, uint8_t depth, uint8_t color_type, const char *row,
                           size_t row_size, const char *expected) {
  memory_file file = {0};
  assert_ok(append_bytes(&file, "\x89PNG\r\n\x1a\n", 8));
  append_chunk(&file, (uint8_t[17]){'I', 'H', 'D', 'R', [7] = 2, [11] = 1, depth, color_type}, 17);
  if (color_type == 3) {
    append_chunk(&file, "PLTE\1\2\3\4\5\6", 10);
    append_chunk(&file, "tRNS\x80", 5);
  }
  uint8_t data[64] = "IDAT";
  uLongf size = sizeof data - 4;
  assert_int_equal(compress(data + 4, &size, (const Bytef *)row, row_size), Z_OK);
  append_chunk(&file, data, 4 + size);
  append_chunk(&file, "IEND", 4);
  skr_image *image = decode(context, file);
  assert_memory_equal(skr_image_pixels(image)->data, expected, 8);
  skr_image_release(image);
}

static void every_kind_of_png_becomes_rgba(void **state) {
  assert_png_row(*state, 1, 0, "\0\x40", 2, "\0\0\0\xff\xff\xff\xff\xff");
  assert_png_row(*state, 2, 3, "\0\x10", 2, "\1\2\3\x80\4\5\6\xff");
  assert_png_row(*state, 16, 4, "\0\x12\x12\x80\x80\xff\xff\0\0", 9,
                 "\x12\x12\x12\x80\xff\xff\xff\0");
}

// ---- Faults

static void assert_refused(skr_context *context, const void *bytes, size_t size, skr_status status,
                           const char *words) {
  skr_image *image = NULL;
  assert_int_equal(skr_image_decode(context, bytes, size, &image), status);
  assert_null(image);
  assert_non_null(strstr(skr_context_message(context), words));
  assert_int_equal(skr_context_passed_limit(context) != NULL, status == SKR_ERROR_LIMIT);
}

static void a_file_that_ends_early_is_refused(void **state) {
  static const char *const names[] = {"PNG", "JPEG", "WebP"};
  const skr_pixels pixels = make_pixels(40, 40, TEXTURE_NOISE, false, false);
  for (skr_codec codec = 0; codec <= SKR_CODEC_WEBP; codec++) {
    const memory_file file = encode_as(*state, &pixels, codec, 0);
    for (size_t size = 0; size + 100 < file.size; size += 1 + size / 4)
      assert_refused(*state, file.bytes, size, SKR_ERROR_INPUT, names[codec]);
    free(file.bytes);
  }
  for (size_t size = 0; size < sizeof small_gif - 4; size++)
    assert_refused(*state, small_gif, size, SKR_ERROR_INPUT, "GIF");
  free(pixels.data);
}

static void a_jpeg_needs_all_its_pixels_but_not_its_last_marker(void **state) {
  const skr_pixels pixels = make_pixels(24, 24, TEXTURE_NOISE, true, false);
  skr_encode_options options = SKR_ENCODE_OPTIONS_INIT;
  options.codec = SKR_CODEC_JPEG;
  for (int progressive = 0; progressive < 2; progressive++) {
    options.compression = progressive ? SKR_COMPRESSION_BEST : SKR_COMPRESSION_DEFAULT;
    memory_file file = encode(*state, &pixels, &options);
    file.size -= 2;
    for (size_t size = 3; size + 1 < file.size; size++)
      assert_refused(*state, file.bytes, size, SKR_ERROR_INPUT, "broken JPEG");
    skr_image_release(decode(*state, file));
  }
  free(pixels.data);
}

static void a_picture_over_the_limit_is_refused(void **state) {
  skr_context *strict = plain_context(1);
  assert_ok(skr_context_set_limit(strict, SKR_LIMIT_PIXELS, 3));
  const skr_pixels pixels = make_pixels(2, 2, TEXTURE_BLOCKS, true, false);
  for (skr_codec codec = 0; skr_codec_media_type(codec); codec++) {
    const memory_file file = encode_as(*state, &pixels, codec, 0);
    assert_refused(strict, file.bytes, file.size, SKR_ERROR_LIMIT, "of 3 pixels");
    free(file.bytes);
  }
  assert_refused(strict, small_gif, sizeof small_gif - 1, SKR_ERROR_LIMIT, "of 3 pixels");
  free(pixels.data);
  skr_context_destroy(strict);
}

static skr_status refuse_bytes(void *calls, const void *bytes, size_t size) {
  (void)bytes;
  (void)size;
  ++*(int *)calls;
  return SKR_ERROR_IO;
}

static void a_failed_write_or_a_cancellation_ends_the_encoding(void **state) {
  const skr_pixels pixels = make_pixels(400, 400, TEXTURE_NOISE, true, false);
  skr_encode_options options = SKR_ENCODE_OPTIONS_INIT;
  options.compression = SKR_COMPRESSION_FAST;
  for (; skr_codec_media_type(options.codec); options.codec++) {
    int calls = 0;
    assert_int_equal(skr_encode(*state, &pixels, &options, refuse_bytes, &calls), SKR_ERROR_IO);
    skr_context_cancel(*state);
    assert_int_equal(skr_encode(*state, &pixels, &options, refuse_bytes, &calls),
                     SKR_ERROR_CANCELLED);
    assert_int_equal(calls, 1);
  }
  free(pixels.data);
}

static skr_status go_there_and_back(skr_context *context, const skr_pixels *pixels,
                                    const skr_encode_options *options) {
  memory_file file = {0};
  skr_image *image = NULL;
  skr_status status = skr_encode(context, pixels, options, append_bytes, &file);
  if (status == SKR_OK)
    status = skr_image_decode(context, file.bytes, file.size, &image);
  skr_image_release(image);
  free(file.bytes);
  return status;
}

static void any_allocation_may_fail(void **state) {
  (void)state;
  skr_context *context = plain_context(1);
  skr_memory_account *account = skr_env_of(context)->account;
  const size_t held = account->in_use;
  const skr_pixels pixels = make_pixels(100, 100, TEXTURE_BLOCKS, false, false);
  skr_encode_options options = SKR_ENCODE_OPTIONS_INIT;
  for (uint32_t variant = 0; variant < 6; variant++) {
    options.codec = (skr_codec)(variant / 2);
    options.compression = variant & 1 ? SKR_COMPRESSION_BEST : SKR_COMPRESSION_FAST;
    size_t attempt = 0;
    do {
      account->fail_at = account->allocations + ++attempt;
      const skr_status status = go_there_and_back(context, &pixels, &options);
      assert_int_equal(status,
                       account->allocations >= account->fail_at ? SKR_ERROR_MEMORY : SKR_OK);
      assert_int_equal(account->in_use, held);
    } while (account->allocations >= account->fail_at);
    assert_true(attempt > 4);
  }
  free(pixels.data);
  skr_context_destroy(context);
}

int run_format_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(quality_decides_the_loss),
      cmocka_unit_test(a_jpeg_is_laid_over_white),
      cmocka_unit_test(a_picture_is_turned_as_its_exif_says),
      cmocka_unit_test(a_jpeg_may_have_a_million_segments),
      cmocka_unit_test(a_gif_has_its_palette_and_transparency),
      cmocka_unit_test(every_kind_of_bmp_becomes_rgba),
      cmocka_unit_test(every_kind_of_png_becomes_rgba),
      cmocka_unit_test(a_file_that_ends_early_is_refused),
      cmocka_unit_test(a_jpeg_needs_all_its_pixels_but_not_its_last_marker),
      cmocka_unit_test(a_picture_over_the_limit_is_refused),
      cmocka_unit_test(a_failed_write_or_a_cancellation_ends_the_encoding),
      cmocka_unit_test(any_allocation_may_fail),
  };
  return cmocka_run_group_tests_name("formats", tests, open_plain_context, close_plain_context);
}
