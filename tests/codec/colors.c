// What files say about their colours. The expected values are those that Chromium shows.
#include "codec.h"

#include "codec/colors.h"
#include "support/device.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static const uint8_t stored[] = {200, 60, 40, 255};
static const uint8_t from_linear[] = {229, 133, 110, 255};
static const uint8_t from_swapped_linear[] = {133, 229, 110, 255};

#define CHUNK(text)                                                                                \
  { text, sizeof(text) - 1 }
#define LINEAR_GAMMA CHUNK("gAMA\0\1\x86\xa0")
#define USUAL_GAMMA CHUNK("gAMA\0\0\xb1\x8f")
#define ADOBE_PRIMARIES                                                                            \
  CHUNK("cHRM\0\0\x7a\x26\0\0\x80\x84\0\0\xfa\0\0\0\x80\xe8\0\0\x52\x08\0\1\x15\x58\0\0\x3a\x98"   \
        "\0\0\x17\x70")

typedef struct chunk {
  const void *name_and_data;
  size_t size;
} chunk;

static memory_file flat_file(skr_context *context, skr_codec codec, uint32_t side,
                             const uint8_t color[4]) {
  const skr_pixels pixels = make_pixels(side, side, TEXTURE_BLOCKS, true, false);
  for (uint32_t i = 0; i < side * side; i++)
    memcpy(pixel_at(&pixels, i % side, i / side), color, 4);
  const memory_file file = encode_as(context, &pixels, codec, 100);
  free(pixels.data);
  return file;
}

// The chunks take the place of our own sRGB chunk.
static memory_file png_with(skr_context *context, uint32_t side, const uint8_t color[4],
                            const chunk chunks[2]) {
  enum { HEADER_END = 33, SRGB_END = 46 };
  const memory_file plain = flat_file(context, SKR_CODEC_PNG, side, color);
  assert_memory_equal(plain.bytes + HEADER_END + 4, "sRGB", 4);
  memory_file file = {0};
  assert_ok(append_bytes(&file, plain.bytes, HEADER_END));
  for (size_t i = 0; i < 2 && chunks[i].size; i++)
    append_chunk(&file, chunks[i].name_and_data, chunks[i].size);
  assert_ok(append_bytes(&file, plain.bytes + SRGB_END, plain.size - SRGB_END));
  free(plain.bytes);
  return file;
}

// Looks at the first pixel and the last, and frees the file.
static void assert_shows(skr_context *context, memory_file file, const uint8_t expected[4]) {
  skr_image *image = decode(context, file);
  const skr_pixels *pixels = skr_image_pixels(image);
  for (int channel = 0; channel < 4; channel++) {
    assert_in_range(abs(pixel_at(pixels, 0, 0)[channel] - expected[channel]), 0, 1);
    assert_in_range(
        abs(pixel_at(pixels, pixels->width - 1, pixels->height - 1)[channel] - expected[channel]),
        0, 1);
  }
  skr_image_release(image);
}

static void a_png_is_shown_as_its_chunks_describe_it(void **state) {
  static const struct {
    chunk chunks[2];
    uint8_t shown[4];
  } cases[] = {
      {{LINEAR_GAMMA}, {229, 133, 110, 255}},
      {{USUAL_GAMMA}, {200, 60, 40, 255}},
      {{ADOBE_PRIMARIES}, {200, 60, 40, 255}},
      {{USUAL_GAMMA, ADOBE_PRIMARIES}, {231, 57, 34, 255}},
      {{LINEAR_GAMMA, CHUNK("sRGB\0")}, {200, 60, 40, 255}},
      {{LINEAR_GAMMA, CHUNK("cICP\x0c\x0d\0\1")}, {217, 42, 23, 255}},
      {{LINEAR_GAMMA, CHUNK("iCCPname\0\0junk")}, {229, 133, 110, 255}},
      {{CHUNK("gAMA\0\0\0\0"), CHUNK("iCCP")}, {200, 60, 40, 255}},
  };
  for (size_t i = 0; i < SKR_COUNT_OF(cases); i++)
    assert_shows(*state, png_with(*state, 2, stored, cases[i].chunks), cases[i].shown);
  assert_shows(*state, png_with(*state, 300, (uint8_t[]){200, 60, 40, 99}, cases[0].chunks),
               (uint8_t[]){229, 133, 110, 99});
}

static void samples_can_be_had_as_they_are(void **state) {
  const memory_file file = png_with(*state, 1, stored, (chunk[2]){LINEAR_GAMMA});
  skr_image *image = NULL;
  assert_ok(skr_image_decode_unmanaged(*state, file.bytes, file.size, &image));
  assert_memory_equal(skr_image_pixels(image)->data, stored, 4);
  skr_image_release(image);
  assert_shows(*state, file, from_linear);
}

// ---- Profiles

enum { PROFILE_SIZE = 324 };

static void put_number(uint8_t *to, uint32_t number) {
  for (int i = 0; i < 4; i++)
    to[i] = (uint8_t)(number >> (24 - 8 * i));
}

// Linear light, with sRGB's green for red and its red for green.
static void make_profile(uint8_t profile[PROFILE_SIZE]) {
  static const double columns[3][3] = {
      {0.3851, 0.7169, 0.0971}, {0.4361, 0.2225, 0.0139}, {0.1431, 0.0606, 0.7141}};
  static const char header[] = "\2\0\0\0mntrRGB XYZ \0\0\0\0\0\0\0\0\0\0\0\0acsp";
  static const char names[] = "rXYZgXYZbXYZrTRCgTRCbTRC";
  memset(profile, 0, PROFILE_SIZE);
  put_number(profile, PROFILE_SIZE);
  memcpy(profile + 8, header, sizeof header);
  put_number(profile + 128, 6);
  for (size_t tag = 0; tag < 6; tag++) {
    uint8_t *entry = profile + 132 + 12 * tag;
    uint8_t *data = profile + 204 + 20 * tag;
    memcpy(entry, names + 4 * tag, 4);
    put_number(entry + 4, (uint32_t)(data - profile));
    put_number(entry + 8, 20);
    memcpy(data, tag < 3 ? "XYZ " : "curv", 5);
    for (size_t i = 0; tag < 3 && i < 3; i++)
      put_number(data + 8 + 4 * i, (uint32_t)(columns[tag][i] * 65536));
  }
}

static memory_file png_with_profile(skr_context *context) {
  uint8_t profile[PROFILE_SIZE];
  make_profile(profile);
  uint8_t packed[400] = "iCCPa";
  uLongf size = sizeof packed - 7;
  assert_int_equal(compress(packed + 7, &size, profile, sizeof profile), Z_OK);
  return png_with(context, 2, stored, (chunk[2]){CHUNK("sRGB\0"), {packed, 7 + size}});
}

static void a_png_has_its_profile_applied(void **state) {
  assert_shows(*state, png_with_profile(*state), from_swapped_linear);
}

static void a_jpeg_has_its_profile_applied(void **state) {
  enum { PART = PROFILE_SIZE / 2 };
  uint8_t profile[PROFILE_SIZE];
  make_profile(profile);
  const memory_file plain = flat_file(*state, SKR_CODEC_JPEG, 8, stored);
  memory_file file = {0};
  assert_ok(append_bytes(&file, plain.bytes, 2));
  for (size_t part = 0; part < 2; part++) {
    assert_ok(append_bytes(&file, (uint8_t[]){0xff, 0xe2, 0, PART + 16}, 4));
    assert_ok(append_bytes(&file, part ? "ICC_PROFILE\0\2\2" : "ICC_PROFILE\0\1\2", 14));
    assert_ok(append_bytes(&file, profile + part * PART, PART));
  }
  assert_ok(append_bytes(&file, plain.bytes + 2, plain.size - 2));
  free(plain.bytes);
  assert_shows(*state, file, from_swapped_linear);
}

static void a_webp_has_its_profile_applied(void **state) {
  static const char start[] = "RIFF\0\0\0\0WEBPVP8X\x0a\0\0\0\x20\0\0\0\1\0\0\1\0\0ICCP\x44\1\0\0";
  uint8_t profile[PROFILE_SIZE];
  make_profile(profile);
  const memory_file plain = flat_file(*state, SKR_CODEC_WEBP, 2, stored);
  memory_file file = {0};
  assert_ok(append_bytes(&file, start, sizeof start - 1));
  assert_ok(append_bytes(&file, profile, sizeof profile));
  assert_ok(append_bytes(&file, plain.bytes + 12, plain.size - 12));
  file.bytes[4] = (uint8_t)(file.size - 8);
  file.bytes[5] = (uint8_t)((file.size - 8) >> 8);
  free(plain.bytes);
  assert_shows(*state, file, from_swapped_linear);
}

static void no_profile_is_dropped_for_lack_of_memory(void **state) {
  const memory_file file = png_with_profile(*state);
  skr_status status = SKR_ERROR_MEMORY;
  for (size_t attempt = 1; status == SKR_ERROR_MEMORY; attempt++) {
    skr_context *context = plain_context(1);
    skr_memory_account *account = skr_env_of(context)->account;
    skr_image *image = NULL;
    account->fail_at = account->allocations + attempt;
    status = skr_image_decode(context, file.bytes, file.size, &image);
    skr_image_release(image);
    assert_int_equal(status, account->allocations >= account->fail_at ? SKR_ERROR_MEMORY : SKR_OK);
    account->fail_at = 0;
    assert_shows(context, png_with_profile(context), from_swapped_linear);
    destroy_without_a_leak(context, attempt);
  }
  free(file.bytes);
}

static void files_with_the_same_colours_share_a_transform(void **state) {
  uint8_t profile[PROFILE_SIZE];
  make_profile(profile);
  skr_colors kinds[4] = {{.exponent = 1}, {.exponent = 1.5}};
  for (size_t i = 2; i < 4; i++) {
    assert_ok(skr_colors_add_profile(skr_env_of(*state), &kinds[i], profile, sizeof profile));
    profile[214] ^= 1; // a little more red in red
  }
  skr_conversion first[4], again;
  for (size_t i = 0; i < 4; i++) {
    assert_ok(skr_find_conversion(*state, &kinds[i], &first[i]));
    assert_non_null(first[i].transform);
    for (size_t earlier = 0; earlier < i; earlier++)
      assert_ptr_not_equal(first[i].transform, first[earlier].transform);
  }
  for (size_t i = 0; i < 4; i++) {
    assert_ok(skr_find_conversion(*state, &kinds[i], &again));
    assert_ptr_equal(again.transform, first[i].transform);
    skr_free(kinds[i].profile.items);
  }
}

int run_color_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_png_is_shown_as_its_chunks_describe_it),
      cmocka_unit_test(samples_can_be_had_as_they_are),
      cmocka_unit_test(a_png_has_its_profile_applied),
      cmocka_unit_test(a_jpeg_has_its_profile_applied),
      cmocka_unit_test(a_webp_has_its_profile_applied),
      cmocka_unit_test(files_with_the_same_colours_share_a_transform),
      cmocka_unit_test(no_profile_is_dropped_for_lack_of_memory),
  };
  return cmocka_run_group_tests_name("colors", tests, open_plain_context, close_plain_context);
}
