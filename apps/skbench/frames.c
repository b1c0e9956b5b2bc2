// skbench frames: what a frame costs, stage by stage.
#include "scenes.h"

#include <math.h>

static const app_program program = {
    .name = "skbench frames",
    .summary = "time a frame of each scene, stage by stage",
    .usage = "[OPTION]... [SCENE]...\n",
    .description = "A frame runs from paths in the pool to a whole surface of pixels in device "
                   "memory. The stages are timed in frames of their own, since that makes the "
                   "device wait between them. 'fill' is a frame with nothing in it, and 'x fill' "
                   "how many times as long the scene takes. 'MiB' is the most memory that drawing "
                   "held, without the surface and the picture.\n" SCENE_HELP,
    .examples = "See where a GPU spends its time:\nskbench frames --device gpu -w 4096 map.svg\n",
    .exit_status = "0 if all was measured, 1 if something failed, 2 for a usage error.\n",
};

enum { FRAME, STAGES, FILL = STAGES + SKR_STAGE_FILTER + 1, OVER_FILL, KEYS, MEMORY, COLUMNS };

// The fastest frames of `picture` in a new context.
static bool measure(bench *b, const scene *s, const skr_picture *picture, bool profile,
                    skr_stats *best) {
  skr_context_options options = b->options;
  options.profile = profile;
  skr_context *context = NULL;
  skr_surface *surface = NULL;
  if (skr_context_create(&options, &context) != SKR_OK)
    return bench_fail(b, s->label, skr_status_name(SKR_ERROR_MEMORY));
  skr_context_set_cache_budget(context, 0);
  skr_status status =
      skr_surface_create(context, s->width, s->height, SKR_FORMAT_RGBA_PREMULTIPLIED, &surface);
  *best = (skr_stats){.frame_ms = INFINITY};
  for (uint32_t run = 0; run <= b->repeat && status == SKR_OK; run++) {
    status = skr_picture_render(context, picture, &s->view, surface);
    if (run && skr_context_stats(context)->frame_ms < best->frame_ms)
      *best = *skr_context_stats(context);
  }
  if (status != SKR_OK)
    bench_fail(b, s->label, skr_context_message(context));
  skr_surface_destroy(surface);
  skr_context_destroy(context);
  return status == SKR_OK;
}

static void measure_scene(bench *b, const scene *s, void *empty) {
  skr_stats whole = {0}, staged = {0}, fill = {0};
  if (!measure(b, s, s->picture, false, &whole) || !measure(b, s, s->picture, true, &staged) ||
      !measure(b, s, empty, false, &fill))
    return;
  double values[COLUMNS] = {
      [FRAME] = whole.frame_ms,
      [FILL] = fill.frame_ms,
      [OVER_FILL] = whole.frame_ms / fill.frame_ms,
      [KEYS] = (double)whole.placed_keys,
      [MEMORY] = ((double)whole.peak_bytes - 4.0 * s->width * s->height) * 0x1p-20,
  };
  for (int i = STAGES; i < FILL; i++)
    values[i] = staged.stage_ms[i - STAGES];
  bench_row(b, s->label, values);
}

int bench_frames(int argc, char **argv) {
  static const app_option rows[] = {SCENE_WIDTH_OPTION(0, "both 1024 and 4096")};
  uint32_t width = 0;
  bench b;
  const int status = bench_start(&b, &program, rows, APP_COUNT_OF(rows), &width, argc, argv);
  if (status != APP_GO_ON)
    return status;
  bench_column columns[COLUMNS] = {[FRAME] = {"frame", 2},
                                   [FILL] = {"fill", 2},
                                   [OVER_FILL] = {"x fill", 1},
                                   [KEYS] = {"keys", 0},
                                   [MEMORY] = {"MiB", 1}};
  for (int i = STAGES; i < FILL; i++)
    columns[i] = (bench_column){skr_stage_name((skr_stage)(i - STAGES)), 2};
  bench_table(&b, "Frames, in milliseconds", columns, COLUMNS);
  skr_canvas *canvas = NULL;
  skr_picture *empty = NULL;
  if (bench_check(&b, skr_canvas_create(b.context, &canvas), "starting") &&
      bench_check(&b, skr_canvas_finish(canvas, &empty), "starting"))
    for_each_scene(&b, width, measure_scene, empty);
  skr_picture_release(empty);
  skr_canvas_destroy(canvas);
  return bench_finish(&b);
}
