// The PNG encoder, checked by decoding with libpng.
#include "codec.h"

#include "codec/deflate_block.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { BIT_DEPTH_AT = 24, COLOR_TYPE_AT = 25 };

static void assert_stream_sound(memory_file file) {
  z_stream stream = {0};
  assert_int_equal(inflateInit(&stream), Z_OK);
  int result = Z_OK;
  for (size_t at = 8, size = 0; at < file.size; at += 12 + size) {
    const uint8_t *chunk = file.bytes + at;
    size = (size_t)chunk[1] << 16 | (size_t)chunk[2] << 8 | chunk[3];
    stream.next_in = file.bytes + at + 8;
    for (stream.avail_in = memcmp(chunk + 4, "IDAT", 4) == 0 ? (uInt)size : 0; stream.avail_in;) {
      assert_int_equal(result, Z_OK);
      uint8_t lines[1 << 15];
      stream.next_out = lines;
      stream.avail_out = sizeof lines;
      result = inflate(&stream, Z_NO_FLUSH);
    }
  }
  assert_int_equal(result, Z_STREAM_END);
  inflateEnd(&stream);
}

static void assert_holds(skr_context *context, memory_file file, skr_pixels pixels) {
  skr_image *image = NULL;
  assert_ok(skr_image_decode(context, file.bytes, file.size, &image));
  assert_int_equal(largest_difference(&pixels, skr_image_pixels(image)), 0);
  skr_image_release(image);
  // libpng stops at the last row, and only warns of a wrong checksum after it.
  assert_stream_sound(file);
  free(file.bytes);
}

// Once whole, which may find a palette, and once by an encoder of bands, which never does.
static void assert_round_trip(skr_context *context, skr_pixels pixels,
                              const skr_encode_options *options) {
  assert_holds(context, encode(context, &pixels, options), pixels);
  memory_file file = {0};
  skr_encoder *encoder = NULL;
  assert_ok(skr_encoder_create(context, pixels.width, pixels.height, options, append_bytes, &file,
                               &encoder));
  assert_ok(skr_encoder_write(encoder, &pixels));
  skr_encoder_destroy(encoder);
  assert_holds(context, file, pixels);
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
  static const uint32_t sizes[][2] = {{3, 40000}, {256, 256}, {513, 300}, {17001, 9}};
  skr_encode_options options = SKR_ENCODE_OPTIONS_INIT;
  for (uint32_t size = 0; size < 4; size++)
    for (uint32_t variant = 0; variant < 3 * 2; variant++) {
      options.compression = variant % 2 ? SKR_COMPRESSION_FAST : SKR_COMPRESSION_DEFAULT;
      assert_round_trip(*state,
                        make_pixels(sizes[size][0], sizes[size][1], (texture)(variant / 2),
                                    (variant + size) & 1, false),
                        &options);
    }
}

// Runs of random lengths, from a few colours, in rows that partly repeat the one above.
static skr_pixels make_runs(uint64_t *seed, const skr_encode_options *options) {
  const skr_pixels palette =
      make_pixels(1 + random_below(seed, 300), 1, TEXTURE_NOISE, options->opaque, options->gray);
  if (!options->opaque)
    memset(palette.data, 0, 4); // the same bytes as a row's filter
  const skr_pixels pixels = make_pixels(20 + random_below(seed, 1U << (4 + random_below(seed, 11))),
                                        1 + random_below(seed, 70), TEXTURE_BLOCKS, true, true);
  const uint32_t longest = 16U << random_below(seed, 7);
  for (uint32_t y = 0; y < pixels.height; y++)
    for (uint32_t x = 0; x < pixels.width;) {
      const uint32_t kind = random_below(seed, 4);
      const uint8_t *color = pixel_at(&palette, random_below(seed, palette.width), 0);
      for (uint32_t n = 1 + random_below(seed, kind < 2 ? 3 : longest); n-- && x < pixels.width;
           x++)
        memcpy(pixel_at(&pixels, x, y), y && kind == 3 ? pixel_at(&pixels, x, y - 1) : color, 4);
    }
  free(palette.data);
  return pixels;
}

static void runs_of_every_length_keep_their_pixels(void **state) {
  skr_encode_options options = SKR_ENCODE_OPTIONS_INIT;
  uint64_t seed = 1;
  for (uint32_t round = 0; round < 300; round++) {
    options.opaque = round & 1;
    options.gray = round & 2;
    assert_round_trip(*state, make_runs(&seed, &options), &options);
  }
}

static void the_best_level_joins_its_strips_too(void **state) {
  skr_encode_options options = SKR_ENCODE_OPTIONS_INIT;
  options.compression = SKR_COMPRESSION_BEST;
  assert_round_trip(*state, make_pixels(513, 520, TEXTURE_BLOCKS, false, false), &options);
}

// Each row is the one above plus runs of small steps. Some steps are 2 in every channel, as the
// byte that names the Up filter is.
static void runs_of_steps_keep_their_pixels(void **state) {
  skr_encode_options options = SKR_ENCODE_OPTIONS_INIT;
  uint64_t seed = 2;
  for (uint32_t round = 0; round < 48; round++) {
    options.opaque = round & 1;
    options.gray = round & 2;
    const skr_pixels pixels =
        make_pixels(round < 4 ? 512 : 30 + random_below(&seed, 300), round < 4 ? 300 : 12,
                    TEXTURE_SMOOTH, options.opaque, options.gray);
    for (uint32_t i = pixels.width, step = 0; i < pixels.width * pixels.height; i++) {
      if (!random_below(&seed, 1U << round / 4 % 6))
        step = random_below(&seed, 3);
      uint8_t *pixel = pixel_at(&pixels, i % pixels.width, i / pixels.width);
      for (int channel = 0; channel < 4 - options.opaque; channel++)
        pixel[channel] =
            (uint8_t)((pixel - pixels.stride)[channel] + (i / pixels.width % 2 ? step : 2 - step));
    }
    assert_round_trip(*state, pixels, &options);
  }
}

static void a_slanted_gradient_is_matched_with_the_rows_above(void **state) {
  const skr_pixels pixels = make_pixels(700, 128, TEXTURE_BLOCKS, true, true);
  for (uint32_t y = 0; y < pixels.height; y++)
    for (uint32_t x = 0; x < pixels.width; x++)
      for (uint32_t channel = 0; channel < 3; channel++)
        pixel_at(&pixels, x, y)[channel] = (uint8_t)((x + y) * (x + y + 900 * channel) / 9000);
  const memory_file file = encode(*state, &pixels, NULL);
  assert_in_range(file.size, 1,
                  700 * 3 + 128 * 32); // the first row, and a few matches for each other
  assert_holds(*state, file, pixels);
  free(pixels.data);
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

static void a_flat_picture_is_nearly_as_small_as_deflate_allows(void **state) {
  (void)state;
  const skr_pixels pixels = make_pixels(4000, 64, TEXTURE_BLOCKS, false, false);
  for (uint32_t y = 0; y < pixels.height; y++)
    for (uint32_t x = 0; x < pixels.width; x++)
      memcpy(pixel_at(&pixels, x, y), x < 1000 ? "\x10\x80\xf0\x40" : "\xc0\x70\x20\xff", 4);
  const memory_file file = encode_in_bands(1, &pixels, pixels.height); // which makes no palette
  const size_t least = 4000 * 64 * 4 / 258 / 4; // two bits for each longest match
  assert_in_range(file.size, least, 2 * least);
  free(file.bytes);
  free(pixels.data);
}

// Counts that double from one symbol to the next ask for longer codes than deflate has.
static void very_uneven_counts_get_valid_codes(void **state) {
  (void)state;
  enum { ROOM = 1 << 18 };
  static skr_token tokens[ROOM];
  static uint8_t bytes[ROOM], packed[4 * ROOM], unpacked[ROOM];
  skr_block block = {tokens, tokens, {0}};
  size_t size = 0;
  for (uint32_t byte = 0, count = 1; byte < 17; byte++, count *= 2) {
    for (uint32_t i = 0; i < count; i++)
      skr_block_literal(&block, bytes[size++] = (uint8_t)byte);
  }
  z_stream stream = {.next_in = packed, .next_out = unpacked, .avail_out = ROOM};
  stream.avail_in = (uInt)skr_block_write(&block, true, packed);
  assert_int_equal(inflateInit2(&stream, -MAX_WBITS), Z_OK);
  assert_int_equal(inflate(&stream, Z_FINISH), Z_STREAM_END);
  assert_int_equal(stream.total_out, size);
  assert_memory_equal(unpacked, bytes, size);
  inflateEnd(&stream);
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
    const skr_pixels pixels = make_pixels(60, 50, TEXTURE_NOISE, variant & 1, variant & 2);
    const memory_file file = encode(*state, &pixels, NULL);
    assert_int_equal(file.bytes[COLOR_TYPE_AT], color_types[variant]);
    free(file.bytes);
    free(pixels.data);
  }
}

// Runs of random lengths, in `count` colours of which every third is translucent.
static skr_pixels make_few_colors(uint32_t width, uint32_t count) {
  const skr_pixels pixels = make_pixels(width, 400, TEXTURE_BLOCKS, true, true);
  uint64_t seed = count;
  for (uint32_t i = 0, color = 0, runs = 0; i < width * pixels.height; i++) {
    if (!random_below(&seed, i % 3000 < 200 ? 40 : 2))
      color = runs++ % count;
    memcpy(pixel_at(&pixels, i % width, i / width),
           (uint8_t[]){(uint8_t)color, (uint8_t)(color >> 8), 9, color % 3 == 1 ? 70 : 255}, 4);
  }
  return pixels;
}

static void few_colours_get_a_palette_of_the_fewest_bits(void **state) {
  static const uint32_t cases[][3] = {{2, 3, 1},  {3, 3, 2},  {4, 3, 2},   {5, 3, 4},
                                      {16, 3, 4}, {17, 3, 8}, {256, 3, 8}, {257, 6, 8}};
  skr_encode_options options = SKR_ENCODE_OPTIONS_INIT;
  for (uint32_t i = 0; i < 8 * 3; i++) {
    const skr_pixels pixels = make_few_colors(61 + 10 * i, cases[i % 8][0]);
    options.compression = (skr_compression)(i / 8);
    const memory_file file = encode(*state, &pixels, &options);
    assert_int_equal(file.bytes[COLOR_TYPE_AT], cases[i % 8][1]);
    assert_int_equal(file.bytes[BIT_DEPTH_AT], cases[i % 8][2]);
    free(file.bytes);
    assert_round_trip(*state, pixels, &options);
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
      cmocka_unit_test(runs_of_every_length_keep_their_pixels),
      cmocka_unit_test(the_best_level_joins_its_strips_too),
      cmocka_unit_test(runs_of_steps_keep_their_pixels),
      cmocka_unit_test(a_slanted_gradient_is_matched_with_the_rows_above),
      cmocka_unit_test(a_flat_picture_is_nearly_as_small_as_deflate_allows),
      cmocka_unit_test(very_uneven_counts_get_valid_codes),
      cmocka_unit_test(threads_and_bands_change_no_byte),
      cmocka_unit_test(channels_that_say_nothing_are_left_out),
      cmocka_unit_test(few_colours_get_a_palette_of_the_fewest_bits),
      cmocka_unit_test(the_colour_space_and_resolution_are_recorded),
  };
  return cmocka_run_group_tests_name("PNG", tests, open_plain_context, close_plain_context);
}
