// skbench reuse: what kept work saves when only colours, the order or the view change.
#include "flat.h"

#include "base/memory.h"
#include "os/clock.h"

#include <skrender/pipeline.h>

static const app_program program = {
    .name = "skbench reuse",
    .summary = "time a new colour, a new order and a pan beside a full frame",
    .usage = "[OPTION]... [SCENE]...\n",
    .description = "Takes the scene's fills and strokes in solid colours. 'full' is a frame of "
                   "them as a picture, from paths in the pool. The others go through "
                   "skrender/pipeline.h, and include the calls that make the change: a new colour "
                   "for every layer, and for one; all rasters placed anew in another order; and a "
                   "pan by one tile. 'cached' frames draw the picture with the context's cache: "
                   "moved by 32 pixels, and at a new scale, where the cache cannot help. 'share' "
                   "is a time over that of the full frame.\n" SCENE_HELP,
    .examples = "See what recolouring a map costs:\nskbench reuse map.svg\n",
    .exit_status = "0 if all was measured, 1 if something failed, 2 for a usage error.\n",
};

typedef struct retained_scene {
  skr_context *context;
  const flat_list *list;
  skr_picture *picture;
  skr_path_handle *paths;
  skr_raster *rasters;
  skr_color *colors; // the shapes' own, and then others
  skr_composition *composition;
  skr_styling *styling;
  skr_surface *surface;
} retained_scene;

static skr_status build_rasters(retained_scene *k, skr_raster_builder *builder) {
  const flat_list *list = k->list;
  for (size_t i = 0; i < list->path_count; i++)
    SKR_TRY(skr_path_upload(k->context, list->paths[i], &k->paths[i]));
  for (size_t i = 0; i < list->shape_count; i++) {
    const flat_shape *s = &list->shapes[i];
    SKR_TRY(s->stroked ? skr_raster_builder_stroke(builder, k->paths[s->path], &s->transform,
                                                   &s->stroke, &k->rasters[i])
                       : skr_raster_builder_fill(builder, k->paths[s->path], &s->transform, s->rule,
                                                 &k->rasters[i]));
  }
  return SKR_OK;
}

static skr_status open_retained(retained_scene *k, const scene *s) {
  skr_env *env = skr_env_of(k->context);
  k->paths = skr_alloc_zeroed(env, k->list->path_count, sizeof *k->paths);
  k->rasters = skr_alloc_zeroed(env, k->list->shape_count, sizeof *k->rasters);
  k->colors = skr_alloc(env, k->list->shape_count, 2 * sizeof *k->colors);
  if (!k->paths || !k->rasters || !k->colors)
    return skr_memory_failure(env);
  for (size_t i = 0; i < k->list->shape_count; i++) {
    const skr_color c = k->colors[i] = k->list->shapes[i].color;
    k->colors[k->list->shape_count + i] = (skr_color){c.b, c.r, c.g, c.a};
  }
  SKR_TRY(flat_list_record(k->context, k->list, &k->picture));
  SKR_TRY(skr_composition_create(k->context, &k->composition));
  SKR_TRY(skr_styling_create(k->context, &k->styling));
  SKR_TRY(skr_surface_create(k->context, s->width, s->height, SKR_FORMAT_RGBA_PREMULTIPLIED,
                             &k->surface));
  skr_raster_builder *builder = NULL;
  SKR_TRY(skr_raster_builder_create(k->context, (skr_rect){-32, 0, s->width, s->height}, &builder));
  const skr_status status = build_rasters(k, builder);
  skr_raster_builder_destroy(builder);
  return status;
}

static void close_retained(retained_scene *k) {
  for (size_t i = 0; k->paths && i < k->list->path_count && k->paths[i]; i++)
    skr_path_handle_release(k->context, k->paths[i]);
  for (size_t i = 0; k->rasters && i < k->list->shape_count && k->rasters[i]; i++)
    skr_raster_release(k->context, k->rasters[i]);
  skr_free(k->paths);
  skr_free(k->rasters);
  skr_free(k->colors);
  skr_surface_destroy(k->surface);
  skr_styling_destroy(k->styling);
  skr_composition_destroy(k->composition);
  skr_picture_release(k->picture);
}

// Each draws a frame. `run` makes it differ from the one before.

static skr_status draw_all(const retained_scene *k, uint32_t run) {
  (void)run;
  return skr_picture_render(k->context, k->picture, NULL, k->surface);
}

static skr_status recolor(const retained_scene *k, uint32_t run) {
  const size_t count = k->list->shape_count;
  SKR_TRY(skr_styling_set_colors(k->styling, 0, k->colors + run % 2 * count, count));
  return skr_composition_render(k->composition, k->styling, k->surface);
}

static skr_status recolor_one(const retained_scene *k, uint32_t run) {
  if (k->list->shape_count)
    SKR_TRY(skr_styling_set_color(k->styling, (uint32_t)k->list->shape_count / 2,
                                  (skr_color){1, (float)(run % 2), 0, 1}));
  return skr_composition_render(k->composition, k->styling, k->surface);
}

// The last two shapes change places.
static skr_status reorder(const retained_scene *k, uint32_t run) {
  const size_t count = k->list->shape_count;
  skr_composition_reset(k->composition);
  for (uint32_t i = 0; i < count; i++) {
    const size_t shape = run % 2 && count > 1 && i + 2 >= count ? 2 * count - 3 - i : i;
    SKR_TRY(skr_composition_place(k->composition, k->rasters[shape], i, 0, 0, NULL));
  }
  return skr_composition_render(k->composition, k->styling, k->surface);
}

static skr_status pan(const retained_scene *k, uint32_t run) {
  skr_composition_set_pan(k->composition, (int32_t)(1 - run % 2), 0);
  return skr_composition_render(k->composition, k->styling, k->surface);
}

static skr_status pan_picture(const retained_scene *k, uint32_t run) {
  skr_view view = SKR_VIEW_INIT;
  view.transform.e = -32.0 * run;
  return skr_picture_render(k->context, k->picture, &view, k->surface);
}

static skr_status zoom_picture(const retained_scene *k, uint32_t run) {
  skr_view view = SKR_VIEW_INIT;
  view.transform.a = view.transform.d = 1 + (run + 1) * 1e-4;
  return skr_picture_render(k->context, k->picture, &view, k->surface);
}

static skr_status (*const frames[])(const retained_scene *k, uint32_t run) = {
    draw_all, recolor, recolor_one, reorder, pan, pan_picture, zoom_picture};
enum { UNCACHED_FRAMES = 5, CACHE_BYTES = 256 << 20 };

static const bench_column columns[] = {{"full", 2},
                                       {"colours", 2},
                                       {"colours share", 2},
                                       {"one colour", 2},
                                       {"one colour share", 2},
                                       {"order", 2},
                                       {"order share", 2},
                                       {"pan", 2},
                                       {"pan share", 2},
                                       {"cached pan", 2},
                                       {"cached pan share", 2},
                                       {"cached zoom", 2},
                                       {"cached zoom share", 2}};

// Times the frames from `first` up to `end` in turn.
static skr_status time_frames(const retained_scene *k, size_t first, size_t end, uint32_t repeat,
                              double *values) {
  for (uint32_t run = 0; run <= repeat; run++) // the first warms up
    for (size_t i = first; i < end; i++) {
      double *best = &values[i ? 2 * i - 1 : 0];
      const double start = skr_now_ms();
      SKR_TRY(frames[i](k, run));
      *best = run ? fmin(*best, skr_now_ms() - start) : INFINITY;
    }
  return SKR_OK;
}

static skr_status time_all(const retained_scene *k, uint32_t repeat, double *values) {
  SKR_TRY(recolor(k, 0));
  SKR_TRY(reorder(k, 0));
  skr_context_set_cache_budget(k->context, 0);
  SKR_TRY(time_frames(k, 0, UNCACHED_FRAMES, repeat, values));
  skr_context_set_cache_budget(k->context, CACHE_BYTES);
  SKR_TRY(time_frames(k, UNCACHED_FRAMES, APP_COUNT_OF(frames), repeat, values));
  for (size_t i = 1; i < APP_COUNT_OF(frames); i++)
    values[2 * i] = values[2 * i - 1] / values[0];
  return SKR_OK;
}

static void measure_scene(bench *b, const scene *s, void *user) {
  (void)user;
  flat_list list = {0};
  retained_scene k = {.context = b->context, .list = &list};
  double values[APP_COUNT_OF(columns)] = {0};
  if (flat_list_init(b, s, &list) && bench_check(b, open_retained(&k, s), s->label) &&
      bench_check(b, time_all(&k, b->repeat, values), s->label))
    bench_row(b, s->label, values);
  close_retained(&k);
  flat_list_free(&list);
}

int bench_reuse(int argc, char **argv) {
  static const app_option rows[] = {SCENE_WIDTH_OPTION(0, "both 1024 and 4096")};
  uint32_t width = 0;
  bench b;
  const int status = bench_start(&b, &program, rows, APP_COUNT_OF(rows), &width, argc, argv);
  if (status != APP_GO_ON)
    return status;
  bench_table(&b, "Frames that keep their rasters, in milliseconds", columns,
              APP_COUNT_OF(columns));
  for_each_scene(&b, width, measure_scene, NULL);
  return bench_finish(&b);
}
