// The encoder of frames, and a document's frames through it. test_command.py reads the files with
// other programs, and tests/svg tests the timeline.
#include "support/plain_context.h"

#include "base/memory.h"
#include "tests.h"

#include <skrender/animation.h>

#include <gif_lib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <webp/demux.h>

enum { WIDTH = 37, HEIGHT = 23, FRAMES = 40 };

typedef uint32_t frame[HEIGHT][WIDTH];

static skr_status to_stream(void *stream, const void *bytes, size_t size) {
  return fwrite(bytes, 1, size, stream) == size ? SKR_OK : SKR_ERROR_IO;
}

static skr_status discard(void *user, const void *bytes, size_t size) {
  (void)user, (void)bytes, (void)size;
  return SKR_OK;
}

// ---- Random frames

typedef struct movie {
  frame frames[FRAMES];
  skr_rect changes[FRAMES][2];
  char *file;
  size_t size;
} movie;

// Each frame paints or erases two boxes, and differs from the one before it. No frame has more
// colours than a GIF can hold.
static void make_movie(movie *m, uint64_t seed, bool translucent) {
  memset(m, 0, sizeof *m);
  for (int i = 0; i < FRAMES; i++) {
    if (i)
      memcpy(m->frames[i], m->frames[i - 1], sizeof(frame));
    for (int box = 0; box < 2; box++) {
      int n[5];
      for (int j = 0; j < 5; j++)
        n[j] = (int)random_below(&seed, 1 << 16);
      const int left = n[0] % WIDTH, top = n[1] % HEIGHT;
      const int right = SKR_MIN(left + 1 + n[2] % 12, WIDTH);
      const int bottom = SKR_MIN(top + 1 + n[3] % 12, HEIGHT);
      const uint8_t color[4] = {(uint8_t)(2 * i + box), 99, (uint8_t)n[4],
                                translucent && n[4] % 5 == 0 ? 100 : 255};
      for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++)
          memcpy(&m->frames[i][y][x], box == 0 && n[4] % 3 == 0 ? (uint8_t[4]){0} : color, 4);
      m->changes[i][box] = (skr_rect){left, top, right, bottom};
    }
  }
}

static void encode_movie(movie *m, skr_animation_format format, bool tells_changes) {
  skr_context *context = plain_context(3);
  skr_frame_encoder_options options = SKR_FRAME_ENCODER_OPTIONS_INIT;
  options.format = format;
  options.quality = 100;
  FILE *stream = open_memstream(&m->file, &m->size);
  skr_frame_encoder *encoder = NULL;
  assert_ok(
      skr_frame_encoder_create(context, WIDTH, HEIGHT, &options, to_stream, stream, &encoder));
  for (int i = 0; i < FRAMES; i++) {
    const skr_pixels pixels = {m->frames[i], sizeof m->frames[i][0], WIDTH, HEIGHT,
                               SKR_FORMAT_RGBA};
    assert_ok(
        skr_frame_encoder_add(encoder, &pixels, 0.1, tells_changes ? m->changes[i] : NULL, 2));
  }
  assert_ok(skr_frame_encoder_finish(encoder));
  skr_frame_encoder_destroy(encoder);
  skr_context_destroy(context);
  fclose(stream);
}

static void libwebp_plays_the_frames(void **state) {
  (void)state;
  static movie m;
  for (unsigned seed = 0; seed < 6; seed++) {
    make_movie(&m, seed, /*translucent=*/true);
    encode_movie(&m, SKR_ANIMATION_WEBP, seed % 2);
    WebPAnimDecoder *decoder = WebPAnimDecoderNew(&(WebPData){(uint8_t *)m.file, m.size}, NULL);
    assert_non_null(decoder);
    for (int i = 0, end = 0; i < FRAMES; i++) {
      uint8_t *shown = NULL;
      assert_true(WebPAnimDecoderGetNext(decoder, &shown, &end));
      assert_int_equal(end, 100 * (i + 1));
      assert_memory_equal(shown, m.frames[i], sizeof(frame));
    }
    assert_false(WebPAnimDecoderHasMoreFrames(decoder));
    WebPAnimDecoderDelete(decoder);
    free(m.file);
  }
}

static int from_stream(GifFileType *gif, GifByteType *bytes, int size) {
  return (int)fread(bytes, 1, (size_t)size, gif->UserData);
}

// Draws a GIF's frame over `shown`, compares the result, and then disposes of the frame.
static void play_gif_frame(GifFileType *gif, int index, frame shown, frame wanted) {
  const GifImageDesc box = gif->SavedImages[index].ImageDesc;
  const uint8_t *indices = gif->SavedImages[index].RasterBits;
  GraphicsControlBlock control;
  assert_int_equal(DGifSavedExtensionToGCB(gif, index, &control), GIF_OK);
  assert_int_equal(control.DelayTime, 10);
  for (int i = 0; i < box.Width * box.Height; i++) {
    const GifColorType c = box.ColorMap->Colors[indices[i]];
    if (indices[i] != control.TransparentColor)
      memcpy(&shown[box.Top + i / box.Width][box.Left + i % box.Width],
             (uint8_t[]){c.Red, c.Green, c.Blue, 255}, 4);
  }
  assert_memory_equal(shown, wanted, sizeof(frame));
  for (int y = 0; y < box.Height && control.DisposalMode == DISPOSE_BACKGROUND; y++)
    memset(&shown[box.Top + y][box.Left], 0, (size_t)box.Width * 4);
}

static void a_gif_erases_what_becomes_transparent(void **state) {
  (void)state;
  static movie m;
  for (unsigned seed = 0; seed < 6; seed++) {
    make_movie(&m, seed, /*translucent=*/false);
    encode_movie(&m, SKR_ANIMATION_GIF, seed % 2);
    FILE *stream = fmemopen(m.file, m.size, "rb");
    GifFileType *gif = DGifOpen(stream, from_stream, &(int){0});
    assert_int_equal(DGifSlurp(gif), GIF_OK);
    assert_int_equal(gif->ImageCount, FRAMES);
    frame shown = {0};
    for (int i = 0; i < FRAMES; i++)
      play_gif_frame(gif, i, shown, m.frames[i]);
    DGifCloseFile(gif, &(int){0});
    fclose(stream);
    free(m.file);
  }
}

static void misuse_is_refused(void **state) {
  (void)state;
  skr_context *context = plain_context(1);
  skr_frame_encoder_options options = SKR_FRAME_ENCODER_OPTIONS_INIT;
  skr_frame_encoder *encoder = NULL;
  options.format = SKR_ANIMATION_WEBP;
  assert_int_equal(skr_frame_encoder_create(context, 20000, 1, &options, discard, NULL, &encoder),
                   SKR_ERROR_LIMIT);
  assert_int_equal(skr_frame_encoder_create(context, 1, 1, NULL, NULL, NULL, &encoder),
                   SKR_ERROR_ARGUMENT);
  const struct {
    uint32_t width;
    double seconds;
  } frames[] = {{2, 1}, {1, 0}, {1, 601}, {0, 0}};
  for (size_t i = 0; i < SKR_COUNT_OF(frames); i++) {
    const skr_pixels pixels = {(uint32_t[2]){0}, 8, frames[i].width, 1, SKR_FORMAT_RGBA};
    assert_ok(skr_frame_encoder_create(context, 1, 1, NULL, discard, NULL, &encoder));
    if (pixels.width)
      assert_int_equal(skr_frame_encoder_add(encoder, &pixels, frames[i].seconds, NULL, 0),
                       SKR_ERROR_ARGUMENT);
    assert_int_equal(skr_frame_encoder_finish(encoder), SKR_ERROR_ARGUMENT);
    skr_frame_encoder_destroy(encoder);
  }
  skr_context_destroy(context);
}

// ---- A document's frames

static const char spinner[] =
    "<svg xmlns='http://www.w3.org/2000/svg' width='48' height='48'><style>@keyframes k { to { "
    "rotate: 1turn; fill: red; d: path('M9 9h9v9z') } } path { animation: k 977ms infinite }"
    "</style><path id='p' d='M9 9h20v9z'/><circle r='4'><animateMotion id='m' begin='0;m.end' "
    "dur='3'><mpath href='#p'/></animateMotion><animate attributeName='fill' to='teal' dur='9999'/>"
    "<animate attributeName='r' by='3' dur='1'/></circle><g><rect width='5' height='5'/>"
    "<animateTransform attributeName='transform' by='30' dur='1.7' repeatCount='indefinite'/></g>"
    "</svg>";

static skr_status play(skr_context *context, skr_animation_format format, double seconds) {
  skr_document *document = NULL;
  skr_animation_options options = SKR_ANIMATION_OPTIONS_INIT;
  options.format = format;
  options.duration = seconds;
  skr_status status = skr_document_load(context, spinner, strlen(spinner), NULL, &document);
  if (status == SKR_OK)
    status = skr_animation_encode(context, document, NULL, &options, discard, NULL);
  skr_document_destroy(document);
  return status;
}

static uint64_t peak_for(double seconds) {
  skr_context *context = plain_context(1);
  skr_context_set_cache_budget(context, 0);
  assert_ok(play(context, SKR_ANIMATION_GIF, seconds));
  const uint64_t peak = skr_env_of(context)->account->peak;
  skr_context_destroy(context);
  return peak;
}

static void memory_does_not_grow_with_the_frames(void **state) {
  (void)state;
  assert_in_range(peak_for(320), 0, peak_for(80) + (256 << 10));
}

// Some allocations only save time, so the work may succeed without one.
static void any_allocation_may_fail(void **state) {
  (void)state;
  for (skr_animation_format format = 0; skr_animation_media_type(format); format++) {
    for (size_t attempt = 1, attempts = 1; attempt <= attempts; attempt++) {
      skr_context *context = plain_context(1);
      skr_memory_account *account = skr_env_of(context)->account;
      account->allocations = 0;
      account->fail_at = attempt;
      const skr_status status = play(context, format, 0.1);
      attempts = SKR_MAX(account->allocations, attempt + (status != SKR_OK));
      if (status != SKR_OK)
        assert_int_equal(status, SKR_ERROR_MEMORY);
      account->in_use++; // so that it outlives the context
      skr_context_destroy(context);
      assert_int_equal(account->in_use, 1);
      skr_memory_account_release(account);
    }
  }
}

static bool stop_halfway(void *user, double done) {
  double *last = user;
  assert_true(done >= *last);
  *last = done;
  return done < 0.5;
}

static void progress_is_of_all_frames_and_can_cancel(void **state) {
  (void)state;
  skr_context *context = plain_context(3);
  double last = 0;
  skr_context_on_progress(context, stop_halfway, &last);
  assert_int_equal(play(context, SKR_ANIMATION_APNG, 2), SKR_ERROR_CANCELLED);
  assert_true(last >= 0.5 && last < 0.55);
  skr_context_destroy(context);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(libwebp_plays_the_frames),
      cmocka_unit_test(a_gif_erases_what_becomes_transparent),
      cmocka_unit_test(misuse_is_refused),
      cmocka_unit_test(a_moved_document_looks_like_a_loaded_one),
      cmocka_unit_test(what_stands_still_in_a_moving_group_is_not_recorded_again),
      cmocka_unit_test(memory_does_not_grow_with_the_frames),
      cmocka_unit_test(any_allocation_may_fail),
      cmocka_unit_test(progress_is_of_all_frames_and_can_cancel),
  };
  return cmocka_run_group_tests_name("animation", tests, NULL, NULL);
}
