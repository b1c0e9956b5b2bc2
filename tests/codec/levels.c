// Reduced levels of files, and what the images of a document cost.
#include "codec.h"

#include "codec/decode.h"
#include "draw/level_cache.h"

#include <skrender/document.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static skr_image *open_copy(skr_context *context, memory_file file) {
  skr_env *env = skr_env_of(context);
  skr_image *image = NULL;
  assert_ok(skr_image_open(env, skr_duplicate(env, file.bytes, file.size), file.size, &image));
  return image;
}

// Colours are compared premultiplied, as they will be drawn.
static void assert_is_mean(const skr_level *level, const skr_pixels *full, double tolerance) {
  const uint32_t across = 1U << level->reduction.x_shift, down = 1U << level->reduction.y_shift;
  assert_int_equal(level->pixels.width, (full->width + across - 1) / across);
  assert_int_equal(level->pixels.height, (full->height + down - 1) / down);
  for (uint32_t i = 0; i < level->pixels.width * level->pixels.height; i++) {
    const uint32_t left = i % level->pixels.width * across, top = i / level->pixels.width * down;
    double sums[4] = {0}, count = 0;
    for (uint32_t y = top; y < SKR_MIN(top + down, full->height); y++)
      for (uint32_t x = left; x < SKR_MIN(left + across, full->width); x++) {
        const uint8_t *pixel = pixel_at(full, x, y);
        for (int c = 0; c < 4; c++)
          sums[c] += (c < 3 ? pixel[c] : 255) * pixel[3] / 255.0;
        count++;
      }
    const uint8_t *mean = pixel_at(&level->pixels, left / across, top / down);
    for (int c = 0; c < 4; c++)
      assert_true(fabs((c < 3 ? mean[c] : 255) * mean[3] / 255.0 - sums[c] / count) <= tolerance);
  }
}

static void a_level_is_the_mean_of_the_full_picture(void **state) {
  static const skr_reduction reductions[] = {{0, 0}, {1, 1}, {2, 2}, {3, 3},
                                             {5, 4}, {0, 2}, {7, 7}};
  for (skr_codec codec = SKR_CODEC_PNG; codec <= SKR_CODEC_WEBP; codec++) {
    // A JPEG fills its last blocks up, and may ring beyond black and white before it is averaged.
    const bool jpeg = codec == SKR_CODEC_JPEG;
    const skr_pixels pixels =
        make_pixels(jpeg ? 104 : 101, jpeg ? 72 : 67, TEXTURE_NOISE, jpeg, false);
    const memory_file file = encode_as(*state, &pixels, codec, 100);
    skr_image *image = open_copy(*state, file), *full = decode(*state, file);
    skr_level levels[SKR_COUNT_OF(reductions)], *list[SKR_COUNT_OF(reductions)];
    for (size_t i = 0; i < SKR_COUNT_OF(reductions); i++) {
      levels[i] = (skr_level){.image = image, .reduction = reductions[i]};
      list[i] = &levels[i];
    }
    assert_ok(skr_make_levels(*state, list, SKR_COUNT_OF(list)));
    for (size_t i = 0; i < SKR_COUNT_OF(reductions); i++) {
      assert_is_mean(&levels[i], skr_image_pixels(full), jpeg ? 3 : 1);
      skr_free(levels[i].pixels.data);
    }
    skr_image_release(image);
    skr_image_release(full);
    free(pixels.data);
  }
}

static memory_file blocks_file(skr_context *context, skr_codec codec, uint32_t side) {
  const skr_pixels pixels = make_pixels(side, side, TEXTURE_BLOCKS, true, true);
  const memory_file file = encode_as(context, &pixels, codec, 100);
  free(pixels.data);
  return file;
}

// Five levels of 16 MiB are over the cache's first budget.
static void a_level_is_decoded_at_most_twice(void **state) {
  enum { IMAGES = 5, SIDE = 2048 };
  skr_env *env = skr_env_of(*state);
  const memory_file file = blocks_file(*state, SKR_CODEC_JPEG, SIDE);
  skr_image *images[IMAGES];
  for (size_t i = 0; i < IMAGES; i++)
    images[i] = open_copy(*state, file);
  skr_level_cache cache = {0};
  size_t decodings[3] = {0};
  for (size_t frame = 0; frame < SKR_COUNT_OF(decodings); frame++) {
    skr_level_cache_sweep(&cache);
    for (size_t i = 0; i < IMAGES; i++) {
      const skr_pixels *pixels = NULL;
      assert_ok(skr_level_cache_request(env, &cache, images[i], (skr_reduction){0}, &pixels));
      decodings[frame] += !pixels->data;
      assert_ok(skr_level_cache_fill(*state, &cache));
      assert_non_null(pixels->data);
      assert_true(frame || cache.held_bytes < (size_t)IMAGES * SIDE * SIDE * 4);
    }
  }
  assert_int_equal(decodings[0], IMAGES);
  assert_in_range(decodings[1], 1, IMAGES);
  assert_int_equal(decodings[2], 0);
  skr_level_cache_free(&cache);
  for (size_t i = 0; i < IMAGES; i++)
    skr_image_release(images[i]);
  free(file.bytes);
}

// ---- Documents. A URL that begins with "cut" gives the file without its last quarter.

enum { OUTPUT = 64 };

static bool supply(void *user, const char *url, const void **bytes, size_t *size) {
  const memory_file *file = user;
  *bytes = file->bytes;
  *size = strncmp(url, "cut", 3) == 0 ? file->size - file->size / 4 : file->size;
  return true;
}

static skr_status load(skr_context *context, const char *body, memory_file file, bool strict,
                       skr_document **document) {
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.on_resource = supply;
  options.resource_user = &file;
  options.strict = strict;
  char text[8192];
  const int length = snprintf(text, sizeof text, "<svg width='64' height='64'>%s</svg>", body);
  return skr_document_load(context, text, (size_t)length, &options, document);
}

// free(data) ends the pixels.
static skr_pixels draw(skr_context *context, const skr_document *document, skr_affine view) {
  const skr_pixels target = make_pixels(OUTPUT, OUTPUT, TEXTURE_NOISE, false, false);
  assert_ok(skr_document_draw(context, document, &view, &target));
  return target;
}

static skr_pixels draw_text(skr_context *context, const char *body, memory_file file) {
  skr_document *document = NULL;
  assert_ok(load(context, body, file, false, &document));
  const skr_pixels drawn = draw(context, document, SKR_IDENTITY);
  skr_document_destroy(document);
  return drawn;
}

static const char *contact_sheet(int count, int side) {
  static char body[4096];
  for (int i = 0, used = 0; i < count; i++)
    used += snprintf(body + used, sizeof body - (size_t)used,
                     "<image x='%d' y='%d' width='%d' height='%d' href='%d'/>", i % 4 * side,
                     i / 4 * side, side, side, i);
  return body;
}

// In full the images would take 64 MiB, which is twice the limit on memory and 16 times that on one
// picture's pixels.
static void many_large_images_need_little_memory(void **state) {
  enum { SIDE = 1024, THUMBNAIL = 16 };
  const skr_pixels full = make_pixels(SIDE, SIDE, TEXTURE_BLOCKS, true, true);
  for (skr_codec codec = SKR_CODEC_PNG; codec <= SKR_CODEC_WEBP; codec++) {
    const memory_file file = encode_as(*state, &full, codec, 100);
    skr_context *context = plain_context(2);
    assert_ok(skr_context_set_limit(context, SKR_LIMIT_MEMORY, 32 << 20));
    assert_ok(skr_context_set_limit(context, SKR_LIMIT_PIXELS, (uint64_t)SIDE * SIDE));
    skr_document *document = NULL;
    assert_ok(load(context, contact_sheet(16, THUMBNAIL), file, true, &document));

    const skr_pixels sheet = draw(context, document, SKR_IDENTITY);
    const skr_pixels last = {pixel_at(&sheet, 48, 48), sheet.stride, THUMBNAIL, THUMBNAIL,
                             sheet.format};
    assert_is_mean(&(skr_level){.reduction = {6, 6}, .pixels = last}, &full, 2);

    // Looking closely needs the file again, but only once.
    const skr_pixels corner = {full.data, full.stride, OUTPUT, OUTPUT, full.format};
    const skr_memory_account *account = skr_env_of(context)->account;
    size_t allocations[2];
    for (int frame = 0; frame < 2; frame++) {
      const size_t before = account->allocations;
      const skr_pixels close = draw(context, document, skr_scaling(64, 64));
      allocations[frame] = account->allocations - before;
      assert_in_range(largest_difference(&close, &corner), 0, 1);
      free(close.data);
    }
    assert_true(allocations[1] < allocations[0]);
    skr_document_destroy(document);

    assert_int_equal(load(context, contact_sheet(17, THUMBNAIL), file, true, &document),
                     SKR_ERROR_LIMIT);
    assert_non_null(strstr(skr_context_message(context), "the images together"));
    skr_context_destroy(context);
    free(sheet.data);
    free(file.bytes);
  }
  free(full.data);
}

static void keep_warning(void *user, uint32_t line, const char *message) {
  char *warnings = user;
  const size_t used = strlen(warnings);
  snprintf(warnings + used, 512 - used, "%u: %s\n", (unsigned)line, message);
}

// The clip shows whether the broken image has counted for the group's box.
static void a_large_broken_image_warns_and_takes_no_room(void **state) {
#define AROUND(middle)                                                                             \
  "<clipPath id='c' clipPathUnits='objectBoundingBox'><rect width='.5' height='1'/></clipPath>\n"  \
  "<g clip-path='url(#c)'><image href='whole' width='40' height='40'/>\n" middle "</g>"
  for (skr_codec codec = SKR_CODEC_PNG; codec <= SKR_CODEC_WEBP; codec++) {
    const memory_file file = blocks_file(*state, codec, 400);
    char warnings[512] = "";
    skr_context *context = plain_context(2);
    skr_context_on_warning(context, keep_warning, warnings);
    const skr_pixels expected = draw_text(context, AROUND(""), file);
    const skr_pixels drawn = draw_text(context, AROUND("<image href='cut'/>"), file);
    assert_int_equal(pixel_at(&expected, 19, 0)[3], 255);
    assert_int_equal(largest_difference(&drawn, &expected), 0);
    assert_ptr_equal(strstr(warnings, "3: the image \"cut\" is left out: broken"), warnings);
    assert_string_equal(strchr(warnings, '\n'), "\n");
    skr_document *document = NULL;
    assert_int_equal(load(context, AROUND("<image href='cut'/>"), file, true, &document),
                     SKR_ERROR_INPUT);
    skr_context_destroy(context);
    free(drawn.data);
    free(expected.data);
    free(file.bytes);
  }
}

static void a_document_shows_a_picture_turned_as_its_exif_says(void **state) {
  const skr_pixels stored = make_pixels(48, 32, TEXTURE_NOISE, true, false);
  const memory_file plain = encode_as(*state, &stored, SKR_CODEC_PNG, 0);
  for (uint8_t orientation = 1; orientation <= 8; orientation++) {
    const memory_file turned = with_orientation(plain, SKR_CODEC_PNG, orientation);
    static const char body[] = "<image href='a'/><image x='49.5' width='12' href='a'/>";
    const skr_pixels drawn = draw_text(*state, body, turned);
    skr_image *upright = decode(*state, turned);
    const memory_file untagged = encode_as(*state, skr_image_pixels(upright), SKR_CODEC_PNG, 0);
    const skr_pixels expected = draw_text(*state, body, untagged);
    assert_in_range(largest_difference(&drawn, &expected), 0, 2);
    skr_image_release(upright);
    free(untagged.bytes);
    free(drawn.data);
    free(expected.data);
  }
  free(plain.bytes);
  free(stored.data);
}

// A screen of 16,000 x 16,000, which would take a gigabyte, with one red pixel at (513, 258).
static const char vast_gif[] = "GIF89a\x80\x3e\x80\x3e\x80\0\0\xff\0\0\0\0\0"
                               ",\1\2\2\1\1\0\1\0\0\2\2\x44\1\0;";

static void the_empty_screen_of_a_gif_costs_nothing(void **state) {
  (void)state;
  static const struct {
    const char *body;
    uint32_t x, y, alpha;
  } cases[] = {
      {"<image href='a' x='-500' y='-250'/>", 13, 8, 255},
      {"<image href='a' x='-250' y='-120' width='8000'/>", 6, 9, 64},
      {"<image href='a' width='9'/>", 0, 0, 0},
      {"<image href='a' width='9' image-rendering='pixelated' transform='rotate(9)'/>", 0, 0, 0},
  };
  skr_context *context = plain_context(1);
  assert_ok(skr_context_set_limit(context, SKR_LIMIT_MEMORY, 32 << 20));
  for (size_t i = 0; i < SKR_COUNT_OF(cases); i++) {
    const skr_pixels drawn =
        draw_text(context, cases[i].body, (memory_file){(uint8_t *)vast_gif, sizeof vast_gif - 1});
    for (uint32_t y = 0; y < OUTPUT; y++)
      for (uint32_t x = 0; x < OUTPUT; x++)
        assert_int_equal(pixel_at(&drawn, x, y)[3],
                         x == cases[i].x && y == cases[i].y ? cases[i].alpha : 0);
    free(drawn.data);
  }
  skr_context_destroy(context);
}

// Each file's header is made to say 16,000 x 16,000.
static void a_header_that_promises_too_much_costs_nothing(void **state) {
  const skr_pixels pixels = make_pixels(19, 17, TEXTURE_NOISE, true, false);
  memory_file files[4] = {{0}};
  for (skr_codec codec = SKR_CODEC_PNG; codec <= SKR_CODEC_WEBP; codec++)
    files[codec] = encode_as(*state, &pixels, codec, 0);
  assert_ok(append_bytes(&files[3], vast_gif, sizeof vast_gif - 1));
  static const struct {
    const char *before, *after;
    size_t size;
  } sides[] = {{"\0\0\0\x13\0\0\0\x11", "\0\0\x3e\x80\0\0\x3e\x80", 8},
               {"\x08\0\x11\0\x13", "\x08\x3e\x80\x3e\x80", 5},
               {"\x2a\x13\0\x11\0", "\x2a\x80\x3e\x80\x3e", 5},
               {",\1\2\2\1\1\0\1\0", ",\0\0\0\0\x80\x3e\x80\x3e", 9}};
  skr_context *context = plain_context(1);
  assert_ok(skr_context_set_limit(context, SKR_LIMIT_MEMORY, 1 << 20));
  for (size_t i = 0; i < SKR_COUNT_OF(files); i++) {
    uint8_t *at = memmem(files[i].bytes, files[i].size, sides[i].before, sides[i].size);
    assert_non_null(at);
    memcpy(at, sides[i].after, sides[i].size);
    if (i == SKR_CODEC_PNG) {
      const uint32_t checksum = __builtin_bswap32((uint32_t)crc32_z(0, at - 4, 17));
      memcpy(at + 13, &checksum, sizeof checksum);
    }
    skr_image *image = NULL;
    assert_int_equal(skr_image_decode(context, files[i].bytes, files[i].size, &image),
                     SKR_ERROR_INPUT);
    assert_non_null(strstr(skr_context_message(context), "cannot hold 16000 x 16000 pixels"));
    free(files[i].bytes);
  }
  skr_context_destroy(context);
  free(pixels.data);
}

static skr_status load_and_draw(skr_context *context, memory_file file, const skr_pixels *target) {
  skr_document *document = NULL;
  SKR_TRY(load(context, contact_sheet(2, 32), file, false, &document));
  const skr_status status = skr_document_draw(context, document, NULL, target);
  skr_document_destroy(document);
  return status;
}

// A level that a second thread could not make is made again, so a failure may go unreported.
static void a_lack_of_memory_gives_no_wrong_picture(void **state) {
  const memory_file file = blocks_file(*state, SKR_CODEC_JPEG, 300);
  const skr_pixels expected = draw_text(*state, contact_sheet(2, 32), file);
  const skr_pixels drawn = make_pixels(OUTPUT, OUTPUT, TEXTURE_NOISE, false, false);
  size_t failures = 0;
  for (size_t attempt = 1, reached = true; reached; attempt++) {
    skr_context *context = plain_context(2);
    skr_memory_account *account = skr_env_of(context)->account;
    account->fail_at = account->allocations + attempt;
    const skr_status status = load_and_draw(context, file, &drawn);
    reached = account->allocations >= account->fail_at;
    if (status != SKR_OK) {
      assert_int_equal(status, SKR_ERROR_MEMORY);
      assert_ok(load_and_draw(context, file, &drawn));
      failures++;
    }
    assert_int_equal(largest_difference(&drawn, &expected), 0);
    skr_context_destroy(context);
  }
  assert_true(failures > 20);
  free(drawn.data);
  free(expected.data);
  free(file.bytes);
}

int run_level_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_level_is_the_mean_of_the_full_picture),
      cmocka_unit_test(a_level_is_decoded_at_most_twice),
      cmocka_unit_test(many_large_images_need_little_memory),
      cmocka_unit_test(a_large_broken_image_warns_and_takes_no_room),
      cmocka_unit_test(a_document_shows_a_picture_turned_as_its_exif_says),
      cmocka_unit_test(the_empty_screen_of_a_gif_costs_nothing),
      cmocka_unit_test(a_header_that_promises_too_much_costs_nothing),
      cmocka_unit_test(a_lack_of_memory_gives_no_wrong_picture),
  };
  return cmocka_run_group_tests_name("levels", tests, open_plain_context, close_plain_context);
}
