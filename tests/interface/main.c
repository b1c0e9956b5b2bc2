// The rules of the public API that hold across its parts, and the code in the released docs.
// released/ holds files of version 0.1.0, which are never edited; test_released.py uses the others.
#include "support/plain_context.h"

#include "platforms/config.h"

#include <skrender/compare.h>
#include <skrender/document.h>
#include <skrender/output.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STORED SKR_SOURCE_DIR "/tests/interface/released"

static skr_document *load_stored(skr_context *context) {
  skr_document *document = NULL;
  assert_ok(skr_document_load_file(context, STORED "/suite/clear.svg", NULL, &document));
  return document;
}

// ---- The code in the released docs. The rest of it is quoted from the examples.

skr_status thumbnail(skr_context *context, const void *svg, size_t size, uint32_t bgra[64][64]);
bool looks_like(skr_context *context, const skr_document *document, const skr_image *golden);
skr_status sort_twice(skr_context *context);

#include "released/looks_like.inc"
#include "released/sort_twice.inc"
#include "released/thumbnail.inc"

static void the_released_thumbnail_draws(void **state) {
  (void)state;
  static const char svg[] = "<svg viewBox='0 0 2 2'><path d='M0 0h1v2H0' fill='red'/></svg>";
  static uint32_t bgra[64][64];
  skr_context *context = plain_context(1);
  assert_ok(thumbnail(context, svg, sizeof svg - 1, bgra));
  assert_memory_equal(&bgra[63][31], "\0\0\xff\xff\0\0\0\0", 8);
  skr_context_destroy(context);
}

static void the_released_comparison_tells_pictures_apart(void **state) {
  skr_document *document = load_stored(*state);
  skr_output_options on_red = SKR_OUTPUT_OPTIONS_INIT;
  on_red.background = (skr_color){1, 0, 0, 1};
  for (int alike = 0; alike < 2; alike++) {
    skr_image *golden = NULL;
    assert_ok(skr_output_image(*state, document, alike ? NULL : &on_red, &golden));
    assert_int_equal(looks_like(*state, document, golden), alike);
    skr_image_release(golden);
  }
  skr_document_destroy(document);
}

static void the_released_sort_succeeds(void **state) {
  assert_ok(sort_twice(*state));
}

// ---- Arguments

static void null_stands_for_no_object(void **state) {
  (void)state;
  assert_null(skr_image_retain(NULL));
  assert_null(skr_path_retain(NULL));
  assert_null(skr_picture_retain(NULL));
  assert_non_null(strstr(skr_context_message(NULL), "context"));
}

static void assert_saved_as(skr_context *context, const char *extension, skr_codec codec,
                            const char *signature) {
  char folder[] = "/tmp/skrender-XXXXXX", path[64];
  assert_non_null(mkdtemp(folder));
  snprintf(path, sizeof path, "%s/picture.%s", folder, extension);
  skr_document *document = load_stored(context);
  skr_output_options options = SKR_OUTPUT_OPTIONS_INIT;
  options.codec = codec;
  assert_ok(skr_output_save(context, document, codec == SKR_CODEC_AUTO ? NULL : &options, path));
  skr_document_destroy(document);
  char start[2];
  FILE *file = fopen(path, "rb");
  assert_non_null(file);
  assert_int_equal(fread(start, 1, sizeof start, file), sizeof start);
  assert_memory_equal(start, signature, sizeof start);
  assert_int_equal(fclose(file) || unlink(path) || rmdir(folder), 0);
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
      cmocka_unit_test(the_released_thumbnail_draws),
      cmocka_unit_test(the_released_comparison_tells_pictures_apart),
      cmocka_unit_test(the_released_sort_succeeds),
      cmocka_unit_test(null_stands_for_no_object),
      cmocka_unit_test(a_name_chooses_the_codec_unless_the_options_do),
      cmocka_unit_test(a_picture_outlives_its_context_and_serves_many_threads),
      cmocka_unit_test(a_config_of_version_1_opens),
  };
  return cmocka_run_group_tests(tests, open_plain_context, close_plain_context);
}
