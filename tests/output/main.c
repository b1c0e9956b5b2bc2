// skrender/output.h as a library: its three calls agree, and fail cleanly. The geometry of each
// option is tested through the command, in tests/programs.
#include "support/plain_context.h"

#include "base/memory.h"

#include <skrender/compare.h>
#include <skrender/document.h>
#include <skrender/output.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char drawing[] =
    "<svg xmlns='http://www.w3.org/2000/svg' width='40' height='30'>"
    "<circle id='dot' cx='30' cy='14' r='12' fill='#0888' stroke='#c40'/></svg>";

static skr_document *load(skr_context *context, const char *text) {
  skr_document *document = NULL;
  assert_ok(skr_document_load(context, text, strlen(text), NULL, &document));
  return document;
}

static skr_status write_stream(void *stream, const void *bytes, size_t size) {
  return fwrite(bytes, 1, size, stream) == size ? SKR_OK : SKR_ERROR_IO;
}

// Sets `image` to the decoded file, if it is not NULL.
static skr_status encode(skr_context *context, const skr_document *document,
                         const skr_output_options *options, skr_image **image) {
  char *bytes = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&bytes, &size);
  const skr_status status = skr_output_encode(context, document, options, write_stream, stream);
  assert_int_equal(fclose(stream), 0);
  if (image)
    assert_ok(skr_image_decode(context, bytes, size, image));
  free(bytes);
  return status;
}

static void assert_file_is_image(skr_context *context, const skr_document *document,
                                 const skr_output_options *options) {
  skr_image *drawn = NULL;
  skr_image *decoded = NULL;
  assert_ok(skr_output_image(context, document, options, &drawn));
  assert_ok(encode(context, document, options, &decoded));
  skr_comparison result = SKR_COMPARISON_INIT;
  assert_ok(skr_compare(context, skr_image_pixels(drawn), skr_image_pixels(decoded), NULL, &result,
                        NULL));
  assert_true(result.alike);
  assert_int_equal(result.largest, 0);
  skr_image_release(drawn);
  skr_image_release(decoded);
}

static void the_file_holds_the_pixels_that_were_drawn(void **state) {
  static const uint32_t widths[] = {1, 2, 33, 700};
  skr_document *document = load(*state, drawing);
  assert_file_is_image(*state, document, NULL);
  skr_output_options options = SKR_OUTPUT_OPTIONS_INIT;
  for (uint32_t variant = 0; variant < 4 * 3; variant++) {
    options.width = widths[variant % 4];
    options.compression = (skr_compression)(variant % 3);
    options.rotate = variant / 3 * 90;
    options.trim = variant % 5 == 0;
    assert_file_is_image(*state, document, &options);
  }
  skr_document_destroy(document);
}

static const uint8_t *pixel_of(const skr_image *image, uint32_t x, uint32_t y) {
  const skr_pixels *pixels = skr_image_pixels(image);
  return (const uint8_t *)pixels->data + y * pixels->stride + (size_t)x * 4;
}

// It has over four megapixels, and so is drawn in two slabs.
static void a_large_picture_is_rotated_whole(void **state) {
  enum { WIDTH = 2440, HEIGHT = 1830 };
  skr_document *document = load(*state, drawing);
  skr_output_options options = SKR_OUTPUT_OPTIONS_INIT;
  options.width = WIDTH;
  options.region = (skr_rect){22, 3, 42, 18}; // so that the circle crosses both borders of slabs
  skr_image *upright = NULL;
  assert_ok(skr_output_image(*state, document, &options, &upright));
  for (options.rotate = 90; options.rotate < 360; options.rotate += 90) {
    skr_image *turned = NULL;
    assert_ok(skr_output_image(*state, document, &options, &turned));
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i += 37) {
      const uint32_t x = i % WIDTH, y = i / WIDTH, right = WIDTH - 1 - x, below = HEIGHT - 1 - y;
      const uint8_t *pixel = options.rotate == 90    ? pixel_of(turned, below, x)
                             : options.rotate == 180 ? pixel_of(turned, right, below)
                                                     : pixel_of(turned, y, right);
      assert_in_range(pixel[3] + 1 - pixel_of(upright, x, y)[3], 0, 2);
    }
    skr_image_release(turned);
  }
  skr_image_release(upright);
  skr_document_destroy(document);
}

// In a picture of many bands, which channels to keep is decided before any pixel is drawn.
static void no_channel_is_dropped_that_a_later_band_needs(void **state) {
  static const char *const lasts[] = {
      "<rect y='9' width='1' height='1' fill='#888'/>",
      "<rect y='9' width='1' height='1' fill='#889'/>", "<rect y='9' width='1' height='0.9'/>",
      "<filter id='f'><feFlood flood-color='red'/></filter>"
      "<rect y='9' width='1' height='1' filter='url(#f)'/>",
      "<linearGradient id='g'><stop/><stop offset='1' stop-color='red'/></linearGradient>"
      "<rect y='9' width='1' height='1' fill='url(#g)'/>"};
  skr_output_options options = SKR_OUTPUT_OPTIONS_INIT;
  options.width = 400;
  for (size_t i = 0; i < SKR_COUNT_OF(lasts); i++) {
    char text[512];
    snprintf(text, sizeof text,
             "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1 10'>"
             "<rect width='1' height='9'/>%s</svg>",
             lasts[i]);
    skr_document *document = load(*state, text);
    assert_file_is_image(*state, document, &options);
    skr_document_destroy(document);
  }
}

static void assert_refused(skr_context *context, skr_output_options options, skr_status status,
                           const char *words) {
  skr_document *document = load(context, drawing);
  skr_image *image = NULL;
  assert_int_equal(skr_output_image(context, document, &options, &image), status);
  assert_null(image);
  assert_non_null(strstr(skr_context_message(context), words));
  skr_document_destroy(document);
}

#define WITH(...) ((skr_output_options){__VA_ARGS__})

static void options_that_make_no_picture_are_refused(void **state) {
  assert_refused(*state, WITH(.zoom_x = NAN), SKR_ERROR_ARGUMENT, "not finite");
  assert_refused(*state, WITH(.zoom_y = -1), SKR_ERROR_ARGUMENT, "negative");
  assert_refused(*state, WITH(.rotate = 45), SKR_ERROR_ARGUMENT, "45 degrees");
  assert_refused(*state, WITH(.fit = (skr_fit)9), SKR_ERROR_ARGUMENT, "no such");
  assert_refused(*state, WITH(.element = "lost"), SKR_ERROR_ARGUMENT, "lost");
  assert_refused(*state, WITH(.zoom_x = 1e300), SKR_ERROR_LIMIT, "pixels on a side");
  assert_refused(*state, WITH(.region = {0, 0, 1e-200, 1e-200}), SKR_ERROR_INPUT,
                 "cannot be scaled");
}

static void any_allocation_may_fail(void **state) {
  const skr_output_options options = WITH(.element = "dot", .trim = true, .rotate = 90);
  skr_document *document = load(*state, drawing);
  size_t failures = 0;
  for (bool reached = true; reached; failures++) {
    skr_context *context = plain_context(1);
    skr_memory_account *account = skr_env_of(context)->account;
    account->fail_at = account->allocations + failures + 1;
    const skr_status status = encode(context, document, &options, NULL);
    reached = account->allocations >= account->fail_at;
    assert_true(status == SKR_OK || (reached && status == SKR_ERROR_MEMORY));
    account->fail_at = 0;
    assert_file_is_image(context, document, &options);
    skr_context_destroy(context);
  }
  assert_true(failures > 10);
  skr_document_destroy(document);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_file_holds_the_pixels_that_were_drawn),
      cmocka_unit_test(a_large_picture_is_rotated_whole),
      cmocka_unit_test(no_channel_is_dropped_that_a_later_band_needs),
      cmocka_unit_test(options_that_make_no_picture_are_refused),
      cmocka_unit_test(any_allocation_may_fail),
  };
  return cmocka_run_group_tests(tests, open_plain_context, close_plain_context);
}
