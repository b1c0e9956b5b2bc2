// The colour quantizer: what it keeps exact, and how near it comes for the rest.
#include "codec.h"

#include "codec/palette/space.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The pixels as they look through a palette that was chosen for them; free(data) ends them.
static skr_pixels quantize(skr_context *context, const skr_pixels *pixels,
                           skr_quantizer_options options) {
  options.max_width = pixels->width;
  skr_quantizer *quantizer = NULL;
  assert_ok(skr_quantizer_create(skr_env_of(context), &options, &quantizer));
  skr_quantizer_add(quantizer, pixels);
  const skr_palette *palette = skr_quantizer_choose(quantizer);
  assert_in_range(palette->count, 1, options.max_colors);
  for (uint32_t i = 0; i < palette->count; i++)
    assert_int_equal(palette->colors[i][3] == 255, i >= palette->first_opaque);
  uint8_t *indices = malloc((size_t)pixels->width * pixels->height);
  skr_quantizer_map(quantizer, pixels, 0, 0, indices, pixels->width);
  const skr_pixels result = make_pixels(pixels->width, pixels->height, TEXTURE_BLOCKS, true, true);
  for (uint32_t i = 0; i < pixels->width * pixels->height; i++) {
    assert_in_range(indices[i], 0, palette->count - 1);
    memcpy(pixel_at(&result, i % pixels->width, i / pixels->width), palette->colors[indices[i]], 4);
  }
  free(indices);
  skr_quantizer_destroy(quantizer);
  return result;
}

// The root mean square error of red, green and blue, between the means of blocks.
static double block_error(const skr_pixels *a, const skr_pixels *b, uint32_t side) {
  double squares = 0;
  for (uint32_t y = 0; y < a->height; y += side)
    for (uint32_t x = 0; x < a->width; x += side)
      for (int channel = 0; channel < 3; channel++) {
        int sum = 0;
        for (uint32_t i = 0; i < side * side; i++)
          sum += pixel_at(a, x + i % side, y + i / side)[channel] -
                 pixel_at(b, x + i % side, y + i / side)[channel];
        squares += (double)sum * sum / (side * side);
      }
  return sqrt(squares / (3.0 * a->width * a->height));
}

static void few_colours_are_kept_exactly(void **state) {
  skr_pixels pixels = make_pixels(16, 16, TEXTURE_NOISE, false, false);
  for (uint32_t i = 0; i < 256; i++)
    pixel_at(&pixels, i % 16, i / 16)[3] = (uint8_t)(i % 3 ? 1 + i % 255 : 255);
  for (skr_dither dither = 0; dither <= SKR_DITHER_DIFFUSION; dither++) {
    const skr_pixels result =
        quantize(*state, &pixels, (skr_quantizer_options){.max_colors = 256, .dither = dither});
    assert_int_equal(largest_difference(&pixels, &result), 0);
    free(result.data);
  }
  free(pixels.data);
}

static void flat_areas_and_both_ends_of_alpha_survive_among_many_colours(void **state) {
  const skr_pixels pixels = make_pixels(256, 256, TEXTURE_NOISE, false, false);
  for (uint32_t i = 0; i < 256 * 64; i++)
    memcpy(pixel_at(&pixels, i % 256, i / 256), i % 256 < 99 ? "\x13\x57\x9b\xff" : "\xf1\3\7\x83",
           4);
  for (skr_dither dither = 0; dither <= SKR_DITHER_DIFFUSION; dither++) {
    const skr_pixels result =
        quantize(*state, &pixels, (skr_quantizer_options){.max_colors = 32, .dither = dither});
    for (uint32_t i = 0; i < 256 * 256; i++) {
      const uint8_t *before = pixel_at(&pixels, i % 256, i / 256);
      const uint8_t *after = pixel_at(&result, i % 256, i / 256);
      if (i < 256 * 64)
        assert_memory_equal(before, after, 4);
      if (before[3] == 0 || before[3] == 255)
        assert_int_equal(before[3], after[3]);
    }
    free(result.data);
  }
  free(pixels.data);
}

static void binary_alpha_is_cut_at_half(void **state) {
  const skr_pixels pixels = make_pixels(64, 64, TEXTURE_NOISE, false, false);
  for (skr_dither dither = 0; dither <= SKR_DITHER_DIFFUSION; dither++) {
    const skr_pixels result =
        quantize(*state, &pixels,
                 (skr_quantizer_options){
                     .max_colors = 2 + 99 * dither, .dither = dither, .binary_alpha = true});
    for (uint32_t i = 0; i < 64 * 64; i++)
      assert_int_equal(pixel_at(&result, i % 64, i / 64)[3],
                       pixel_at(&pixels, i % 64, i / 64)[3] < 128 ? 0 : 255);
    free(result.data);
  }
  free(pixels.data);
}

static void dither_brings_the_mean_of_an_area_nearer(void **state) {
  const skr_pixels pixels = make_pixels(256, 256, TEXTURE_SMOOTH, true, false);
  double errors[3];
  for (skr_dither dither = 0; dither <= SKR_DITHER_DIFFUSION; dither++) {
    const skr_pixels result =
        quantize(*state, &pixels, (skr_quantizer_options){.max_colors = 64, .dither = dither});
    assert_true(block_error(&pixels, &result, 1) < 12);
    errors[dither] = block_error(&pixels, &result, 8);
    free(result.data);
  }
  assert_true(errors[SKR_DITHER_ORDERED] < 0.8 * errors[SKR_DITHER_NONE]);
  assert_true(errors[SKR_DITHER_DIFFUSION] < 0.6 * errors[SKR_DITHER_NONE]);
  free(pixels.data);
}

static void a_rectangle_gets_the_ordered_indices_of_the_whole(void **state) {
  const skr_pixels pixels = make_pixels(64, 64, TEXTURE_SMOOTH, true, false);
  const skr_quantizer_options options = {
      .max_colors = 8, .dither = SKR_DITHER_ORDERED, .reserve_transparent = true};
  skr_quantizer *quantizer = NULL;
  assert_ok(skr_quantizer_create(skr_env_of(*state), &options, &quantizer));
  skr_quantizer_add(quantizer, &pixels);
  assert_true(skr_quantizer_choose(quantizer)->has_transparent);
  uint8_t whole[64][64], part[20][30];
  skr_quantizer_map(quantizer, &pixels, 0, 0, whole[0], 64);
  assert_null(memchr(whole, 0, sizeof whole));
  const skr_pixels rectangle = {pixel_at(&pixels, 3, 13), pixels.stride, 30, 20, SKR_FORMAT_RGBA};
  skr_quantizer_map(quantizer, &rectangle, 3, 13, part[0], 30);
  for (int y = 0; y < 20; y++)
    assert_memory_equal(part[y], &whole[13 + y][3], 30);
  assert_int_equal(skr_quantizer_choose(quantizer)->count, 1); // nothing was added since
  skr_quantizer_destroy(quantizer);
  free(pixels.data);
}

static float distance_to(const skr_entries *entries, uint32_t index, skr_color_point point) {
  return skr_point_dot(entries->points[index] - point, entries->points[index] - point);
}

static void the_search_finds_the_nearest_entry(void **state) {
  (void)state;
  uint64_t seed = 5;
  skr_entries entries = {.count = 200};
  for (uint32_t i = 0; i < entries.count; i++)
    entries.colors[i] = (skr_rgba)random_bits(&seed) | (i % 2 ? SKR_RGBA_OPAQUE : 0);
  skr_entries_prepare(&entries);
  for (int round = 0; round < 2000; round++) {
    const skr_color_point point = skr_point_of_rgba((skr_rgba)random_bits(&seed));
    const float found = distance_to(&entries, skr_entries_nearest(&entries, point, false), point);
    for (uint32_t i = 0; i < entries.count; i++)
      assert_true(found <= distance_to(&entries, i, point));
  }
}

int run_quantizer_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(few_colours_are_kept_exactly),
      cmocka_unit_test(flat_areas_and_both_ends_of_alpha_survive_among_many_colours),
      cmocka_unit_test(binary_alpha_is_cut_at_half),
      cmocka_unit_test(dither_brings_the_mean_of_an_area_nearer),
      cmocka_unit_test(a_rectangle_gets_the_ordered_indices_of_the_whole),
      cmocka_unit_test(the_search_finds_the_nearest_entry),
  };
  return cmocka_run_group_tests_name("quantizer", tests, open_plain_context, close_plain_context);
}
