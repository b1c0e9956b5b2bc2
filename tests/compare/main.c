// skr_compare(), on pictures whose coverage is worked out by hand.
#include "support/plain_context.h"

#include <skrender/compare.h>

#include <math.h>
#include <string.h>

enum { SIDE = 16 };

typedef struct test_image {
  uint8_t bytes[SIDE][SIDE][4];
} test_image;

static skr_pixels view_of(const test_image *picture) {
  return (skr_pixels){(void *)picture->bytes, sizeof picture->bytes[0], SIDE, SIDE,
                      SKR_FORMAT_RGBA};
}

// An upright black bar on white.
static test_image bar(double left, double right) {
  test_image made;
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++) {
      const double coverage = fmax(fmin(x + 1, right) - fmax(x, left), 0);
      memset(made.bytes[y][x], (int)lround(255 * (1 - coverage)), 3);
      made.bytes[y][x][3] = 255;
    }
  return made;
}

static skr_comparison compare_views(void **state, skr_pixels a, skr_pixels b,
                                    const skr_compare_options *options) {
  skr_comparison result = SKR_COMPARISON_INIT;
  assert_ok(skr_compare(*state, &a, &b, options, &result, NULL));
  return result;
}

static skr_comparison compare(void **state, test_image a, test_image b,
                              const skr_compare_options *options) {
  return compare_views(state, view_of(&a), view_of(&b), options);
}

static void the_tolerance_is_the_last_difference_that_passes(void **state) {
  test_image changed = bar(4, 8);
  changed.bytes[3][5][1] = 2;
  assert_true(compare(state, bar(4, 8), changed, NULL).alike);
  changed.bytes[3][5][1] = 3;
  const skr_comparison result = compare(state, bar(4, 8), changed, NULL);
  assert_false(result.alike);
  assert_int_equal(result.different, 1);
  assert_int_equal(result.largest, 3);
  assert_memory_equal(&result.box, (&(skr_rect){5, 3, 6, 4}), sizeof result.box);
}

static void either_allowance_admits_pixels_that_differ(void **state) {
  skr_compare_options options = SKR_COMPARE_OPTIONS_INIT;
  options.allowed_pixels = SIDE - 1;
  options.allowed_share = 0.99 / SIDE;
  assert_false(compare(state, bar(4, 8), bar(4, 9), &options).alike);
  options.allowed_share = 1.0 / SIDE;
  assert_true(compare(state, bar(4, 8), bar(4, 9), &options).alike);
  options.allowed_share = 0;
  options.allowed_pixels = SIDE;
  assert_true(compare(state, bar(4, 8), bar(4, 9), &options).alike);
}

static void smoothing_is_forgiven_only_on_request(void **state) {
  skr_compare_options options = SKR_COMPARE_OPTIONS_INIT;
  assert_false(compare(state, bar(4, 9), bar(4.5, 9.3), &options).alike);
  options.allow_antialiasing = true;
  const skr_comparison result = compare(state, bar(4, 9), bar(4.5, 9.3), &options);
  assert_true(result.alike);
  assert_int_equal(result.forgiven, 2 * SIDE);
  assert_true(compare(state, bar(4, 5), bar(4.5, 5.5), &options).alike);
}

static void real_changes_are_not_taken_for_smoothing(void **state) {
  skr_compare_options options = SKR_COMPARE_OPTIONS_INIT;
  options.allow_antialiasing = true;
  for (int step = 0; step < 8; step++)
    assert_false(compare(state, bar(4 + step / 8.0, 12), bar(5 + step / 8.0, 12), &options).alike);
  assert_false(compare(state, bar(4, 4.1), bar(0, 0), &options).alike);
  test_image dotted = bar(0, 0);
  dotted.bytes[7][7][0] = 200;
  assert_false(compare(state, bar(0, 0), dotted, &options).alike);
}

static void formats_and_hidden_colours_do_not_count(void **state) {
  uint8_t straight[] = {200, 100, 0, 128, 9, 8, 7, 0};
  uint8_t premultiplied[] = {0, 50, 100, 128, 0, 0, 0, 0};
  const skr_pixels a = {straight, 8, 2, 1, SKR_FORMAT_RGBA};
  skr_pixels b = {premultiplied, 8, 2, 1, SKR_FORMAT_BGRA_PREMULTIPLIED};
  assert_int_equal(compare_views(state, a, b, NULL).largest, 0);
  b.format = SKR_FORMAT_RGBA_PREMULTIPLIED;
  assert_int_equal(compare_views(state, a, b, NULL).largest, 100);
}

static void other_sizes_are_never_alike(void **state) {
  const test_image picture = bar(4, 8);
  skr_pixels narrow = view_of(&picture);
  narrow.width -= 2;
  skr_compare_options options = SKR_COMPARE_OPTIONS_INIT;
  options.allowed_share = 1;
  const skr_comparison result = compare_views(state, narrow, view_of(&picture), &options);
  assert_false(result.alike || result.same_size);
  assert_int_equal(result.different, 2 * SIDE);
}

static void the_difference_shows_each_verdict(void **state) {
  const test_image a = bar(4, 9);
  const test_image b = bar(4.3, 12);
  const skr_pixels views[] = {view_of(&a), view_of(&b)};
  skr_compare_options options = SKR_COMPARE_OPTIONS_INIT;
  options.allow_antialiasing = true;
  skr_comparison result = SKR_COMPARISON_INIT;
  skr_image *image = NULL;
  assert_ok(skr_compare(*state, &views[0], &views[1], &options, &result, &image));
  const uint8_t(*row)[4] = skr_image_pixels(image)->data;
  assert_memory_equal(row[0], "\xff\xff\xff\xff", 4);
  assert_memory_equal(row[4], "\xff\xc8\x00\xff", 4);
  assert_memory_equal(row[6], "\xc0\xc0\xc0\xff", 4);
  assert_memory_equal(row[10], "\xff\x00\x00\xff", 4);
  skr_image_release(image);
}

static void a_failed_call_is_never_alike(void **state) {
  const test_image picture = bar(4, 8);
  const skr_pixels view = view_of(&picture);
  skr_comparison result = compare(state, picture, picture, NULL);
  assert_true(result.alike);
  assert_int_equal(skr_compare(*state, &view, NULL, NULL, &result, NULL), SKR_ERROR_ARGUMENT);
  assert_false(result.alike);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_tolerance_is_the_last_difference_that_passes),
      cmocka_unit_test(either_allowance_admits_pixels_that_differ),
      cmocka_unit_test(smoothing_is_forgiven_only_on_request),
      cmocka_unit_test(real_changes_are_not_taken_for_smoothing),
      cmocka_unit_test(formats_and_hidden_colours_do_not_count),
      cmocka_unit_test(other_sizes_are_never_alike),
      cmocka_unit_test(the_difference_shows_each_verdict),
      cmocka_unit_test(a_failed_call_is_never_alike),
  };
  return cmocka_run_group_tests(tests, open_plain_context, close_plain_context);
}
