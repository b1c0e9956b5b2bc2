// skr_compare(), on pictures whose coverage is worked out by hand.
#include "support/plain_context.h"

#include "compare/delta_e.h"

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

static void ignored_pixels_are_left_out_and_counted(void **state) {
  skr_compare_options options = SKR_COMPARE_OPTIONS_INIT;
  const skr_rect rects[] = {{8.5, -9, 8.6, 3.5}, {12, 0, 11, SIDE}, {-INFINITY, 15, INFINITY, 99}};
  options.ignored = rects;
  options.ignored_count = 3;
  skr_comparison result = compare(state, bar(4, 8), bar(4, 9), &options);
  assert_int_equal(result.ignored, 4 + SIDE);
  assert_memory_equal(&result.box, (&(skr_rect){8, 4, 9, 15}), sizeof result.box);

  test_image mask = {0};
  for (int y = 4; y < 15; y++)
    mask.bytes[y][8][3] = y == 9 ? 127 : 128;
  const skr_pixels mask_view = view_of(&mask);
  options.mask = &mask_view;
  result = compare(state, bar(4, 8), bar(4, 9), &options);
  assert_memory_equal(&result.box, (&(skr_rect){8, 9, 9, 10}), sizeof result.box);
}

static void what_is_ignored_does_not_sway_the_edge_beside_it(void **state) {
  skr_compare_options options = SKR_COMPARE_OPTIONS_INIT;
  options.allow_antialiasing = true;
  options.ignored = &(skr_rect){10, 0, SIDE, SIDE};
  options.ignored_count = 1;
  test_image changed = bar(4, 8.3);
  for (int y = 0; y < SIDE; y++)
    changed.bytes[y][10][1] = 0;
  const skr_comparison result = compare(state, bar(4, 8), changed, &options);
  assert_true(result.alike);
  assert_int_equal(result.forgiven, SIDE);
}

// From the test data of Sharma, Wu and Dalal (2005). Two pairs straddle the jump in the mean hue.
static void ciede2000_gives_the_published_figures(void **state) {
  (void)state;
  static const struct {
    skr_lab first, second;
    double difference;
  } pairs[] = {
      {{50, 2.6772, -79.7751}, {50, 0, -82.7485}, 2.0425},
      {{50, 0, 0}, {50, -1, 2}, 2.3669},
      {{50, 2.49, -0.001}, {50, -2.49, 0.0009}, 7.1792},
      {{50, 2.49, -0.001}, {50, -2.49, 0.0011}, 7.2195},
      {{50, 2.5, 0}, {73, 25, -18}, 27.1492},
      {{50, 2.5, 0}, {56, -27, -3}, 31.9030},
      {{60.2574, -34.0099, 36.2677}, {60.4626, -34.1751, 39.4387}, 1.2644},
  };
  for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
    assert_true(fabs(skr_ciede2000(pairs[i].first, pairs[i].second) - pairs[i].difference) < 1e-4);
    assert_true(fabs(skr_ciede2000(pairs[i].second, pairs[i].first) - pairs[i].difference) < 1e-4);
  }
}

static void the_perceptual_measure_passes_only_what_looks_the_same(void **state) {
  // 20 levels of red vanish in pure green and show in gray. Faint white shows only over black.
  uint8_t before[] = {0, 255, 0, 255, 128, 128, 128, 255, 255, 255, 255, 0};
  uint8_t after[] = {20, 255, 0, 255, 148, 128, 128, 255, 255, 255, 255, 40};
  skr_compare_options options = SKR_COMPARE_OPTIONS_INIT;
  options.delta_e = 1;
  const skr_comparison result =
      compare_views(state, (skr_pixels){before, 12, 3, 1, SKR_FORMAT_RGBA},
                    (skr_pixels){after, 12, 3, 1, SKR_FORMAT_RGBA}, &options);
  assert_int_equal(result.different, 2);
  assert_true(result.box.x0 == 1);
}

enum { PAGE = 200 };
static uint32_t pages[2][PAGE][PAGE];

static skr_pixels page_view(int which, uint32_t width, uint32_t height) {
  return (skr_pixels){pages[which], sizeof pages[0][0], width, height, SKR_FORMAT_RGBA};
}

static void regions_hold_every_difference_however_many(void **state) {
  for (uint32_t step = 160; step >= 20; step /= 2) {
    memset(pages, 0, sizeof pages);
    uint32_t dots = 0;
    for (uint32_t y = 3; y < PAGE; y += step)
      for (uint32_t x = 5; x < PAGE; x += step, dots++)
        pages[1][y][x] = UINT32_MAX;
    const skr_comparison result =
        compare_views(state, page_view(0, PAGE, PAGE), page_view(1, PAGE, PAGE), NULL);
    if (dots <= SKR_MAX_REGIONS)
      assert_int_equal(result.region_count, dots);
    uint32_t held = 0;
    for (const skr_rect *r = result.regions; r < result.regions + result.region_count; r++)
      for (int y = (int)r->y0; y < r->y1; y++)
        for (int x = (int)r->x0; x < r->x1; x++)
          held += pages[1][y][x] != 0;
    assert_int_equal(held, dots);
  }
}

// Noise of 60 x 50 pixels on white. Rows from `split` on are moved down by `opening`.
static void draw_page(int which, uint32_t left, uint32_t split, uint32_t opening) {
  memset(pages[which], 255, sizeof pages[which]);
  for (uint32_t y = 0; y < 50; y++)
    for (uint32_t x = 0; x < 60; x++)
      memset(&pages[which][y + (y >= split ? opening : 0)][left + x],
             (int)((x * x * 31 + y * y * 17 + x * y) % 199), 3);
}

static void other_sizes_are_aligned_on_request(void **state) {
  skr_compare_options options = SKR_COMPARE_OPTIONS_INIT;
  options.align = true;
  draw_page(0, 0, 0, 0);
  draw_page(1, 0, 20, 7); // a band is put in
  const skr_pixels low = page_view(0, 60, 50), high = page_view(1, 60, 57);
  assert_true(compare_views(state, low, high, NULL).different > 1800); // over 30 rows
  for (int swapped = 0; swapped < 2; swapped++) {
    const skr_comparison result =
        compare_views(state, swapped ? high : low, swapped ? low : high, &options);
    assert_false(result.alike);
    assert_memory_equal(&result.box, (&(skr_rect){0, 20, 60, 27}), sizeof result.box);
  }

  draw_page(1, 10, 20, 7); // and margins on both sides
  pages[1][40][30] = 0;    // and a pixel changes, which is (20, 33) of the first picture
  skr_comparison result = compare_views(state, low, page_view(1, 80, 57), &options);
  assert_memory_equal(result.column_gaps, ((skr_gap[]){{0, 10}, {70, 10}}), 2 * sizeof(skr_gap));
  assert_int_equal(result.different, 80 * 57 - 60 * 50 + 1);
  options.ignored = &(skr_rect){20, 33, 21, 34};
  options.ignored_count = 1;
  result = compare_views(state, low, page_view(1, 80, 57), &options);
  assert_int_equal(result.different, 80 * 57 - 60 * 50);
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
      cmocka_unit_test(ignored_pixels_are_left_out_and_counted),
      cmocka_unit_test(what_is_ignored_does_not_sway_the_edge_beside_it),
      cmocka_unit_test(ciede2000_gives_the_published_figures),
      cmocka_unit_test(the_perceptual_measure_passes_only_what_looks_the_same),
      cmocka_unit_test(regions_hold_every_difference_however_many),
      cmocka_unit_test(other_sizes_are_aligned_on_request),
      cmocka_unit_test(a_failed_call_is_never_alike),
  };
  return cmocka_run_group_tests(tests, open_plain_context, close_plain_context);
}
