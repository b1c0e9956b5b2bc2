// The rules of the public API that hold across its parts and its versions. test_released.py guards
// the declarations themselves.
#include "support/plain_context.h"

#include "platforms/config.h"

#include <skrender/compare.h>
#include <skrender/document.h>
#include <skrender/output.h>
#include <skrender/text.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STORED SKR_SOURCE_DIR "/tests/interface/version1"

static skr_document *load_stored(skr_context *context) {
  skr_document *document = NULL;
  assert_ok(skr_document_load_file(context, STORED "/suite/clear.svg", NULL, &document));
  return document;
}

// ---- Structs of another version

// The struct is then as a program built before that member existed would have it.
#define END_BEFORE(object, member)                                                                 \
  do {                                                                                             \
    (object).size = offsetof(__typeof__(object), member);                                          \
    memset((char *)&(object) + (object).size, 0xee, sizeof(object) - (object).size);               \
  } while (0)

static void assert_end_untouched(const void *object, size_t size) {
  assert_true(*(const size_t *)object < size);
  for (size_t i = *(const size_t *)object; i < size; i++)
    assert_int_equal(((const uint8_t *)object)[i], 0xee);
}

static void options_that_a_program_does_not_know_have_their_defaults(void **state) {
  skr_document *document = load_stored(*state);
  skr_output_options options = SKR_OUTPUT_OPTIONS_INIT;
  options.width = 16;
  END_BEFORE(options, zoom_x);
  skr_image *image = NULL;
  assert_ok(skr_output_image(*state, document, &options, &image));
  assert_int_equal(skr_image_pixels(image)->height, 8);
  skr_image_release(image);
  skr_document_destroy(document);
}

static void results_that_a_program_does_not_know_are_not_written(void **state) {
  skr_document *document = load_stored(*state);
  skr_element_info element = SKR_ELEMENT_INFO_INIT;
  END_BEFORE(element, painted);
  assert_ok(skr_document_element(*state, document, NULL, &element, NULL));
  assert_float_equal(element.geometry.x1, 6, 0);
  assert_end_untouched(&element, sizeof element);
  element.size = 0;
  assert_int_equal(skr_document_element(*state, document, NULL, &element, NULL),
                   SKR_ERROR_ARGUMENT);
  skr_document_destroy(document);

  skr_fonts *fonts = NULL;
  skr_text_metrics metrics = SKR_TEXT_METRICS_INIT;
  END_BEFORE(metrics, ascent);
  assert_ok(skr_fonts_create(*state, &fonts));
  assert_ok(skr_text_measure(fonts, "a", NULL, &metrics));
  assert_true(metrics.width > 0);
  assert_end_untouched(&metrics, sizeof metrics);
  skr_fonts_destroy(fonts);

  const skr_pixels pixel = {(uint8_t[4]){0}, 4, 1, 1, SKR_FORMAT_RGBA};
  skr_comparison comparison = SKR_COMPARISON_INIT;
  END_BEFORE(comparison, pixels);
  assert_ok(skr_compare(*state, &pixel, &pixel, NULL, &comparison, NULL));
  assert_true(comparison.alike);
  assert_end_untouched(&comparison, sizeof comparison);
}

// ---- Arguments

static void null_stands_for_no_object(void **state) {
  (void)state;
  assert_null(skr_image_retain(NULL));
  assert_null(skr_path_retain(NULL));
  assert_null(skr_picture_retain(NULL));
  skr_context *context = NULL;
  assert_int_equal(skr_context_create(&(skr_context_options){0}, &context), SKR_ERROR_ARGUMENT);
  assert_non_null(strstr(skr_context_message(context), "context"));
}

static void assert_saved_as(skr_context *context, const char *extension, skr_codec codec,
                            const char *signature) {
  char path[] = "/tmp/skrender-XXXXXX....";
  memcpy(strchr(path, '.') + 1, extension, 3);
  FILE *file = fdopen(mkstemps(path, 4), "r");
  assert_non_null(file);
  skr_document *document = load_stored(context);
  skr_output_options options = SKR_OUTPUT_OPTIONS_INIT;
  options.codec = codec;
  assert_ok(skr_output_save(context, document, codec == SKR_CODEC_AUTO ? NULL : &options, path));
  skr_document_destroy(document);
  char start[2];
  assert_non_null(freopen(path, "r", file));
  assert_int_equal(fread(start, 1, sizeof start, file), sizeof start);
  assert_memory_equal(start, signature, sizeof start);
  assert_int_equal(fclose(file) + unlink(path), 0);
}

static void a_name_chooses_the_codec_unless_the_options_do(void **state) {
  assert_saved_as(*state, "JPG", SKR_CODEC_AUTO, "\xff\xd8");
  assert_saved_as(*state, "out", SKR_CODEC_AUTO, "\x89P");
  assert_saved_as(*state, "jpg", SKR_CODEC_PNG, "\x89P");
}

// ---- Threads

typedef struct drawer {
  pthread_t thread;
  skr_picture *picture; // its own reference
  uint8_t pixels[64][96][4];
  skr_status status;
} drawer;

static void *draw_shared(void *user) {
  drawer *self = user;
  skr_context *context = NULL;
  skr_view view = SKR_VIEW_INIT;
  view.transform.a = view.transform.d = 0.08;
  self->status = skr_context_create(NULL, &context);
  for (int round = 0; round < 2 && self->status == SKR_OK; round++)
    self->status = skr_picture_draw(
        context, self->picture, &view,
        &(skr_pixels){self->pixels, sizeof *self->pixels, 96, 64, SKR_FORMAT_RGBA});
  skr_picture_release(self->picture);
  skr_context_destroy(context);
  return NULL;
}

static void a_picture_outlives_its_context_and_serves_many_threads(void **state) {
  (void)state;
  static drawer drawers[4];
  skr_context *first = plain_context(1);
  skr_document *document = NULL;
  assert_ok(skr_document_load_file(first, SKR_SOURCE_DIR "/assets/showcase.svg", NULL, &document));
  for (size_t i = 0; i < SKR_COUNT_OF(drawers); i++)
    drawers[i].picture = skr_picture_retain(skr_document_picture(document));
  skr_context_destroy(first);
  skr_document_destroy(document);
  for (size_t i = 0; i < SKR_COUNT_OF(drawers); i++)
    assert_int_equal(pthread_create(&drawers[i].thread, NULL, draw_shared, &drawers[i]), 0);
  for (size_t i = 0; i < SKR_COUNT_OF(drawers); i++) {
    assert_int_equal(pthread_join(drawers[i].thread, NULL), 0);
    assert_ok(drawers[i].status);
    assert_memory_equal(drawers[i].pixels, drawers[0].pixels, sizeof drawers[0].pixels);
  }
  assert_int_equal(drawers[0].pixels[20][20][3], 255);
}

// ---- Stored files

static void a_config_of_version_1_opens(void **state) {
  skr_env *env = skr_env_of(*state);
  skr_config config;
  assert_ok(skr_config_load(env, STORED "/tuned.conf", &config));
  assert_string_equal(config.base, "avx2");
  const uint32_t read[] = {config.sort_share_bytes, config.group_size,  config.block_shift,
                           config.panel_order,      config.panel_width, config.band_pixels};
  assert_memory_equal(read, ((uint32_t[]){65536, 2, 12, 2, 8, 524288}), sizeof read);
  static const char *const bases[] = {"vector", "avx512", "generic", "subgroups", "nvidia"};
  for (size_t i = 0; i < SKR_COUNT_OF(bases); i++)
    assert_non_null(skr_config_named(bases[i]));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(options_that_a_program_does_not_know_have_their_defaults),
      cmocka_unit_test(results_that_a_program_does_not_know_are_not_written),
      cmocka_unit_test(null_stands_for_no_object),
      cmocka_unit_test(a_name_chooses_the_codec_unless_the_options_do),
      cmocka_unit_test(a_picture_outlives_its_context_and_serves_many_threads),
      cmocka_unit_test(a_config_of_version_1_opens),
  };
  return cmocka_run_group_tests(tests, open_plain_context, close_plain_context);
}
