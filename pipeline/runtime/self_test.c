// The picture is made of opaque rectangles, each from a corner of its own to the bottom right. The
// corners lie on a grid and are drawn row by row, so each cell of the grid shows the one rectangle
// that begins there:
//
//   +--+--+--+------+
//   | 0| 1| 2|      |   The first tile has more keys than a team has lanes, and any fault in their
//   +--+--+--+------+   order shows. The other tiles have spans, and keys that are hidden.
//   | 3| 4| 5|    / |
//   +--+--+--+  /   |   A white triangle covers the bottom right. Its edge runs through the
//   |  |  |   /     |   corners of pixels, which it therefore cuts in half.
//   +--+--+-/-------+
//
// It is drawn twice, the second time as a translucent group, which a GPU has another kernel for.
#include "runtime/self_test.h"

#include "platforms/opencl/opencl.h"
#include "runtime/context.h"

#include <skrender/picture.h>
#include <skrender/sort.h>

#include <math.h>
#include <string.h>

// No larger than it must be, since the tests also draw it on a simulator. Its last tiles are not
// whole. The triangle is where x + y is over DIAGONAL.
enum { SIDE = 30, GRID = 6, CELL = 3, DIAGONAL = 39 };

// In 255ths. A pixel that is cut in half gets more room, since its coverage may be sampled.
enum { TOLERANCE = 3, EDGE_TOLERANCE = 24 };

static skr_color color_of_cell(int column, int row) {
  return (skr_color){.r = (float)column / GRID, .g = (float)row / GRID, .b = 0, .a = 1};
}

// The canvas remembers its first failure, so only the last call needs a check.
static skr_status record(skr_context *context, float opacity, skr_picture **picture) {
  skr_canvas *canvas = NULL;
  SKR_TRY(skr_canvas_create(context, &canvas));
  skr_paint paint = SKR_PAINT_INIT;
  (void)skr_canvas_begin_group(canvas);
  for (int row = 0; row < GRID; row++)
    for (int column = 0; column < GRID; column++) {
      paint.color = color_of_cell(column, row);
      (void)skr_canvas_fill_rect(canvas, (skr_rect){column * CELL, row * CELL, 2 * SIDE, 2 * SIDE},
                                 &paint);
    }
  // Under this shear, the rectangle's left side is the line x + y = DIAGONAL.
  skr_canvas_transform(canvas, &(skr_affine){.a = 1, .c = -1, .d = 1});
  paint.color = (skr_color){.r = 1, .g = 1, .b = 1, .a = 1};
  (void)skr_canvas_fill_rect(canvas, (skr_rect){DIAGONAL, 0, 2 * SIDE, SIDE}, &paint);
  skr_effects effects = SKR_EFFECTS_INIT;
  effects.opacity = opacity;
  (void)skr_canvas_end_group(canvas, &effects);
  const skr_status status = skr_canvas_finish(canvas, picture);
  skr_canvas_destroy(canvas);
  return status;
}

static bool pixel_is_right(const uint8_t pixel[4], int x, int y, float opacity) {
  const skr_color cell = color_of_cell(SKR_MIN(x / CELL, GRID - 1), SKR_MIN(y / CELL, GRID - 1));
  const int beyond = x + y + 1 - DIAGONAL; // of the pixel's centre
  const float white = beyond < 0 ? 0 : beyond > 0 ? 1 : 0.5F;
  const float expected[4] = {cell.r + (1 - cell.r) * white, cell.g + (1 - cell.g) * white, white,
                             opacity};
  for (int i = 0; i < 4; i++)
    if (fabsf(pixel[i] - 255 * expected[i]) > (beyond ? TOLERANCE : EDGE_TOLERANCE))
      return false;
  return true;
}

// Clears `*right` if some pixel is not.
static skr_status draw_and_compare(skr_context *context, float opacity, bool *right) {
  uint8_t pixels[SIDE][SIDE][4];
  const skr_pixels target = {.data = pixels,
                             .stride = sizeof pixels[0],
                             .width = SIDE,
                             .height = SIDE,
                             .format = SKR_FORMAT_RGBA};
  skr_picture *picture = NULL;
  SKR_TRY(record(context, opacity, &picture));
  const skr_status status = skr_picture_draw(context, picture, NULL, &target);
  skr_picture_release(picture);
  for (int i = 0; status == SKR_OK && i < SIDE * SIDE; i++)
    *right &= pixel_is_right(pixels[i / SIDE][i % SIDE], i % SIDE, i / SIDE, opacity);
  return status;
}

// The sort is tried by itself first: keys that a wrong shuffle has garbled can send the render
// kernel into an endless loop. One segment is for a team of lanes, and one for a whole group.
static skr_status sort_and_compare(skr_context *context, bool *right) {
  enum { SHORT = 40, ALL = 200, STEP = 7 }; // the step is prime to both lengths
  const uint64_t both_halves = 0x100000001;
  uint64_t keys[ALL], sorted[ALL];
  for (uint32_t i = 0; i < ALL; i++)
    keys[i] = both_halves * (i < SHORT ? i * STEP % SHORT : SHORT + i * STEP % (ALL - SHORT));
  const skr_sort_segments segments = {.offsets = (const uint32_t[]){0, SHORT, ALL}, .count = 2};
  SKR_TRY(skr_sort_u64(context, keys, sorted, ALL, &segments));
  if (memcmp(keys, sorted, sizeof keys) == 0)
    return skr_fail_as_not_run(context->device);
  for (uint32_t i = 0; i < ALL; i++)
    *right &= sorted[i] == both_halves * i;
  return SKR_OK;
}

// One kernel of each program that a GPU needs for any picture.
static const char *const first_kernels[] = {
    "hotsort64_segments", "rasters_flatten", "rasters_store", "render_plain",
    "place_store",        "paths_store",     "pool_reclaim"};

// The test has a context of its own on the device's queue, so that it meets none of the caller's
// limits on size or its callbacks, and leaves nothing in the caller's pool and statistics.
static skr_status run_test(skr_device *device, skr_test_verdict goal, bool *right) {
  skr_context *context = NULL;
  skr_status status = skr_context_create(NULL, &context);
  if (status == SKR_OK) {
    context->bound_to_device = true; // or the native driver would take the test in its place
    context->env.threads = 1;
    context->env.timeout = device->env->timeout;
    context->env.deadline = device->env->deadline;
    status = skr_opencl_adopt_queue(&context->env, skr_opencl_queue(device),
                                    skr_config_named(device->config.base), &context->device);
  }
  if (status == SKR_OK && !skr_device_cpu_shaped(device))
    skr_opencl_build_ahead(context->device, first_kernels, SKR_COUNT_OF(first_kernels));
  if (status == SKR_OK)
    status = sort_and_compare(context, right);
  if (status == SKR_OK && *right)
    status = draw_and_compare(context, 1, right);
  if (status == SKR_OK && *right && goal == SKR_VERDICT_RIGHT)
    status = draw_and_compare(context, 0.5F, right);
  if (status != SKR_OK)
    skr_env_report(device->env, status, "%s", skr_context_message(context));
  else
    skr_opencl_take_programs(device, context->device);
  skr_context_destroy(context);
  return status;
}

// `goal` is the verdict that the device gets if it passes.
static skr_status test_up_to(skr_device *device, skr_test_verdict goal, bool retry) {
  skr_test_verdict verdict = skr_opencl_load_verdict(device);
  if (verdict < goal || (verdict == SKR_VERDICT_WRONG && retry)) {
    const double start = skr_now_ms();
    bool right = true;
    // What was wrong before may have been the effects.
    goal = verdict == SKR_VERDICT_WRONG ? SKR_VERDICT_RIGHT : goal;
    SKR_TRY(run_test(device, goal, &right)); // an error may pass, and is no verdict
    verdict = right ? goal : SKR_VERDICT_WRONG;
    skr_opencl_save_verdict(device, verdict);
    device->startup_ms += skr_now_ms() - start;
  }
  device->owes_test = verdict != SKR_VERDICT_RIGHT;
  if (verdict != SKR_VERDICT_WRONG)
    return SKR_OK;
  return skr_fail(device->env, SKR_ERROR_DEVICE,
                  "%s (%s) gives wrong results in the self-test with the config '%s'",
                  device->info.name, device->info.platform, device->config.base);
}

skr_status skr_self_test(skr_device *device, bool retry) {
  if (device->runs_on_host) // compiled with the library, and tested with it
    return SKR_OK;
  return test_up_to(
      device, skr_device_cpu_shaped(device) ? SKR_VERDICT_RIGHT : SKR_VERDICT_PLAIN_RIGHT, retry);
}

skr_status skr_self_test_effects(skr_device *device) {
  return device->owes_test ? test_up_to(device, SKR_VERDICT_RIGHT, /*retry=*/false) : SKR_OK;
}
