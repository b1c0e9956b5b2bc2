// Failures: each gives a status and a message, leaks nothing, and leaves the context usable. The
// account's and the device's `fail_at` are all that these tests know of the library's inside.
#include "tests.h"

#include "runtime/context.h"

#include <string.h>

enum { WIDTH = 96, HEIGHT = 80, SHAPES = 14 };

static int set_up(void **state) {
  static shot expected;
  skr_picture *picture = NULL;
  assert_done(shared_context, record_scene(shared_context, 1, WIDTH, HEIGHT, SHAPES, &picture));
  expected = draw_picture(shared_context, picture, NULL, WIDTH, HEIGHT);
  skr_picture_release(picture);
  *state = &expected;
  return 0;
}

static int tear_down(void **state) {
  free(((shot *)*state)->bytes);
  return 0;
}

// Records the scene and draws it. If that succeeds, the picture must be right.
static skr_status try_scene(skr_context *context, const shot *expected, size_t round) {
  const shot s = new_shot(WIDTH, HEIGHT);
  const skr_pixels target = pixels_of(&s);
  skr_picture *picture = NULL;
  context->env.message[0] = 0;
  skr_status status = record_scene(context, 1, WIDTH, HEIGHT, SHAPES, &picture);
  if (status == SKR_OK)
    status = skr_picture_draw(context, picture, NULL, &target);
  skr_picture_release(picture);
  if (status == SKR_OK) {
    assert_part(s, expected, 0, 0, 0, (int)round);
  } else {
    assert_string_not_equal(skr_context_message(context), "");
    free(s.bytes);
  }
  return status;
}

// An OpenCL context takes long to start, so there every few attempts stand for the rest.
static void every_allocation_may_fail(void **state) {
  size_t failures = 0;
  bool reached = true;
  for (size_t attempt = 1; reached; attempt += is_native() ? 1 : 7) {
    skr_context *context = new_context(NULL, 0);
    skr_memory_account *account = context->env.account;
    account->fail_at = account->allocations + attempt;
    const skr_status status = try_scene(context, *state, attempt);
    reached = account->allocations >= account->fail_at;
    account->fail_at = 0;
    if (status != SKR_OK) {
      assert_int_equal(status, SKR_ERROR_MEMORY);
      assert_done(context, try_scene(context, *state, attempt));
      failures++;
    }
    destroy_without_a_leak(context, attempt);
  }
  assert_true(failures > 5);
}

// Returns whether the call was reached. The device may be lost, but may not draw wrongly.
static bool fail_a_device_call(skr_context *context, const shot *expected, size_t call) {
  context->device->fail_at = context->device->calls + call;
  const skr_status status = try_scene(context, expected, call);
  const bool reached = context->device->calls >= context->device->fail_at;
  context->device->fail_at = 0;
  assert_true(status == SKR_OK ||
              (reached && (status == SKR_ERROR_DEVICE || status == SKR_ERROR_MEMORY)));
  return reached;
}

static void every_opencl_call_may_fail(void **state) {
  if (is_native())
    skip();
  bool reached = true;
  size_t call = 1;
  for (; reached; call += 11) { // of a first frame, which builds programs and makes buffers
    skr_context *context = new_context("", 0);
    reached = fail_a_device_call(context, *state, call);
    assert_done(context, try_scene(context, *state, call));
    destroy_without_a_leak(context, call);
  }
  skr_context *context = new_context("", 0);
  assert_done(context, try_scene(context, *state, 0));
  for (call = 1; fail_a_device_call(context, *state, call); call++)
    assert_done(context, try_scene(context, *state, call));
  assert_true(call > 10);
  destroy_without_a_leak(context, call);
}

static void any_memory_limit_gives_the_picture_or_a_refusal(void **state) {
  skr_context *context = new_context(NULL, 0);
  int refusals = 0;
  for (uint64_t limit = 1000;; limit += limit / 2, refusals++) {
    assert_ok(skr_context_set_limit(context, SKR_LIMIT_MEMORY, limit));
    const skr_status status = try_scene(context, *state, limit);
    if (status == SKR_OK) {
      assert_true(skr_context_stats(context)->peak_bytes <= limit);
      break;
    }
    assert_int_equal(status, SKR_ERROR_LIMIT);
    assert_non_null(strstr(skr_context_message(context), "bytes of memory"));
    assert_true(limit < 1U << 30);
  }
  assert_true(refusals > 3);
  destroy_without_a_leak(context, 0);
}

static void a_deadline_or_a_cancel_stops_the_frame(void **state) {
  skr_context *context = new_context(NULL, 0);
  skr_context_set_timeout(context, 1e-9);
  assert_int_equal(try_scene(context, *state, 0), SKR_ERROR_TIMEOUT);
  skr_context_set_timeout(context, 0);
  skr_context_cancel(context);
  assert_int_equal(try_scene(context, *state, 1), SKR_ERROR_CANCELLED);
  assert_done(context, try_scene(context, *state, 2));
  destroy_without_a_leak(context, 0);
}

static skr_status fail_second_band(void *user, uint32_t y, const skr_pixels *band) {
  (void)band;
  ++*(int *)user;
  return y ? SKR_ERROR_IO : SKR_OK;
}

static bool stop_at_once(void *user, double done) {
  *(double *)user = done;
  return false;
}

static void callbacks_can_end_a_stream(void **state) {
  skr_context *context = new_context("band_pixels 1024", 0);
  skr_picture *picture = NULL;
  assert_ok(record_scene(context, 1, WIDTH, HEIGHT, SHAPES, &picture));
  int bands = 0;
  assert_int_equal(skr_picture_stream(context, picture, NULL, WIDTH, 400, SKR_FORMAT_RGBA,
                                      fail_second_band, &bands),
                   SKR_ERROR_IO);
  assert_int_equal(bands, 2);
  double done = 0;
  skr_context_on_progress(context, stop_at_once, &done);
  assert_int_equal(
      skr_picture_stream(context, picture, NULL, WIDTH, 400, SKR_FORMAT_RGBA, NULL, NULL),
      SKR_ERROR_CANCELLED);
  assert_true(done > 0 && done < 1);
  skr_context_on_progress(context, NULL, NULL);
  skr_picture_release(picture);
  assert_done(context, try_scene(context, *state, 0));
  destroy_without_a_leak(context, 0);
}

static void misuse_canvas(skr_canvas *canvas, const skr_path *path, int way) {
  skr_paint paint = SKR_PAINT_INIT;
  skr_stroke stroke = SKR_STROKE_INIT;
  skr_gradient gradient = SKR_GRADIENT_INIT;
  skr_fragment fragment = 0;
  if (way == 0)
    skr_canvas_restore(canvas);
  if (way == 1)
    skr_canvas_end_group(canvas, NULL);
  if (way == 2)
    skr_canvas_begin_group(canvas);
  if (way == 3)
    skr_canvas_end_fragment(canvas, &fragment);
  if (way == 4)
    skr_canvas_draw_fragment(canvas, 77);
  if (way == 5)
    skr_canvas_gradient(canvas, &gradient, &paint.shader); // it has no stops
  paint.shader = way == 6 ? 77 : 0;
  stroke.dash_offset = way == 7 ? INFINITY : 0;
  stroke.width = way == 8 ? NAN : 1;
  stroke.dashes = (const double[]){1, way == 9 ? -1 : 1};
  stroke.dash_count = 2;
  skr_canvas_stroke(canvas, path, &stroke, &paint);
}

static void a_misused_canvas_keeps_its_failure(void **state) {
  (void)state;
  const figure fig = figure_parse("M0 0 L9 9");
  skr_path *path = figure_path(shared_context, &fig);
  for (int way = 0; way <= 10; way++) {
    skr_canvas *canvas = new_canvas();
    misuse_canvas(canvas, path, way);
    skr_picture *picture = NULL;
    if (skr_canvas_finish(canvas, &picture) != (way < 10 ? SKR_ERROR_ARGUMENT : SKR_OK))
      fail_msg("way %d has the wrong status", way);
    assert_int_equal(picture != NULL, way == 10);
    skr_picture_release(picture);
    skr_canvas_destroy(canvas);
  }
  skr_path_release(path);
  free(fig.items);
}

static void released_pictures_leave_the_device(void **state) {
  skr_context *context = new_context(NULL, 0);
  size_t held = 0;
  for (int round = 0; round < 300; round++) {
    assert_done(context, try_scene(context, *state, (size_t)round));
    if (round == 20)
      held = atomic_load(&context->env.account->in_use);
  }
  assert_true(atomic_load(&context->env.account->in_use) <= held);
  destroy_without_a_leak(context, 0);
}

static void a_canvas_that_failed_to_finish_keeps_its_failure(void **state) {
  (void)state;
  skr_canvas *canvas = new_canvas();
  skr_picture *picture = NULL;
  skr_image *image = NULL;
  assert_ok(skr_image_create(shared_context,
                             &(skr_pixels){&(uint32_t){0}, 4, 1, 1, SKR_FORMAT_RGBA}, &image));
  skr_memory_account *account = shared_context->env.account;
  account->fail_at = account->allocations + 1;
  assert_int_equal(skr_canvas_finish(canvas, &picture), SKR_ERROR_MEMORY);
  assert_int_equal(
      skr_canvas_draw_image(canvas, image, (skr_rect){0, 0, 1, 1}, SKR_SAMPLING_NEAREST),
      SKR_ERROR_MEMORY);
  skr_image_release(image);
  skr_canvas_destroy(canvas);
}

int run_fault_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_allocation_may_fail),
      cmocka_unit_test(every_opencl_call_may_fail),
      cmocka_unit_test(any_memory_limit_gives_the_picture_or_a_refusal),
      cmocka_unit_test(a_deadline_or_a_cancel_stops_the_frame),
      cmocka_unit_test(callbacks_can_end_a_stream),
      cmocka_unit_test(a_misused_canvas_keeps_its_failure),
      cmocka_unit_test(released_pictures_leave_the_device),
      cmocka_unit_test(a_canvas_that_failed_to_finish_keeps_its_failure),
  };
  return cmocka_run_group_tests_name("faults", tests, set_up, tear_down);
}
