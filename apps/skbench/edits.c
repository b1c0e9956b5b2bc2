// skbench edits: the time from an edit of a document to finished pixels, beside a full frame.
#include "scenes.h"

#include "base/memory.h"
#include "os/clock.h"

#include <skrender/edit.h>
#include <skrender/redraw.h>

#include <math.h>
#include <stdlib.h>

static const app_program program = {
    .name = "skbench edits",
    .summary = "time edits, pans and hit tests beside a full frame",
    .usage = "[OPTION]... [SCENE]...\n",
    .description =
        "'full' is a frame that keeps nothing from the one before. 'recolour' and 'move' "
        "change one shape, picked at random, and redraw the damage in host memory. 'pan' "
        "moves the view by 10 pixels, and 'hit' finds the element at a random point. Each "
        "is a median. The mean of all edits takes in the large shapes, and the times that "
        "the document is recorded again. The second row has nine more copies of the scene "
        "beside it, out of view.\n" SCENE_HELP,
    .examples = "See that memory stays flat:\nskbench edits map.svg --soak 1000000\n",
    .exit_status = "0 if all was measured, 1 if something failed, 2 for a usage error.\n",
};

enum { SAMPLES = 501, PAN_SAMPLES = 21, PAN_PIXELS = 10, COPIES = 10 };

typedef struct settings {
  uint32_t width, soak;
} settings;

typedef struct session {
  skr_context *context;
  skr_document *document;
  skr_live_view *live;
  skr_view view;
  skr_pixels target;
  skr_element *shapes; // of the first copy
  size_t shape_count;
  uint32_t seed;
} session;

static skr_status redraw(session *s) {
  return skr_live_view_draw(s->live, skr_document_picture(s->document), &s->view, &s->target, NULL);
}

// ---- What is timed. `run` makes each differ from the one before.

static skr_element random_shape(session *s) {
  return s->shapes[(size_t)scene_random(&s->seed, 0, (double)s->shape_count) % s->shape_count];
}

static skr_status set_color(session *s, uint32_t run) {
  char color[16];
  snprintf(color, sizeof color, "#%06x", run * 2654435761U >> 8);
  return skr_document_set_style(s->context, s->document, random_shape(s), "fill", color);
}

static skr_status recolor(session *s, uint32_t run) {
  SKR_TRY(set_color(s, run));
  return redraw(s);
}

static skr_status move(session *s, uint32_t run) {
  char shift[32];
  snprintf(shift, sizeof shift, "%upx 3px", 1 + run % 9);
  SKR_TRY(skr_document_set_style(s->context, s->document, random_shape(s), "translate", shift));
  return redraw(s);
}

static skr_status pan(session *s, uint32_t run) {
  s->view.transform.e += run % 2 ? -PAN_PIXELS : PAN_PIXELS;
  return redraw(s);
}

static skr_status hit(session *s, uint32_t run) {
  (void)run;
  const double x = scene_random(&s->seed, 0, skr_document_width(s->document));
  const double y = scene_random(&s->seed, 0, skr_document_height(s->document));
  return skr_document_element_at(s->context, s->document, x, y, &(skr_element){0});
}

static skr_status draw_all(session *s, uint32_t run) {
  (void)run;
  skr_live_view_reset(s->live);
  return redraw(s);
}

// ---- Timing

static int ascending(const void *first, const void *second) {
  const double a = *(const double *)first, b = *(const double *)second;
  return (a > b) - (a < b);
}

typedef struct timing {
  double least, median, mean;
} timing;

// The first run warms up.
static skr_status measure(session *s, skr_status (*step)(session *s, uint32_t run), uint32_t count,
                          timing *result) {
  double times[SAMPLES], sum = 0;
  count = SKR_MIN(count, SAMPLES);
  SKR_TRY(step(s, 0));
  for (uint32_t run = 0; run < count; run++) {
    const double start = skr_now_ms();
    SKR_TRY(step(s, run + 1));
    sum += times[run] = skr_now_ms() - start;
  }
  qsort(times, count, sizeof *times, ascending);
  *result = (timing){.least = times[0], .median = times[count / 2], .mean = sum / count};
  return SKR_OK;
}

static const bench_column columns[] = {{"full", 2}, {"recolour", 3},   {"recolour share", 4},
                                       {"move", 3}, {"move share", 4}, {"mean of edits", 3},
                                       {"pan", 2},  {"pan share", 3},  {"hit, microseconds", 1}};

static skr_status measure_row(bench *b, session *s, const char *label) {
  enum { CACHE_BYTES = 256 << 20 };
  timing full, recolored, moved, panned, hits;
  skr_context_set_cache_budget(s->context, 0);
  SKR_TRY(measure(s, draw_all, b->repeat, &full));
  skr_context_set_cache_budget(s->context, CACHE_BYTES);
  SKR_TRY(measure(s, pan, PAN_SAMPLES, &panned));
  SKR_TRY(measure(s, recolor, SAMPLES, &recolored));
  SKR_TRY(measure(s, move, SAMPLES, &moved));
  SKR_TRY(measure(s, hit, SAMPLES, &hits));
  bench_row(b, label,
            (const double[]){full.least, recolored.median, recolored.median / full.least,
                             moved.median, moved.median / full.least,
                             (recolored.mean + moved.mean) / 2, panned.median,
                             panned.median / full.least, hits.median * 1000});
  return SKR_OK;
}

static skr_status add_copies(bench *b, session *s) {
  app_bytes markup = {0};
  const char *text = NULL;
  skr_elements root;
  SKR_TRY(skr_document_write(s->context, s->document, &text, &(size_t){0}));
  for (int i = 1; i < COPIES; i++)
    bench_print(b, &markup, "<g transform='translate(0 %d)'>%s</g>",
                i * (int)ceil(2 * skr_document_height(s->document)), text);
  skr_status status = skr_document_select(s->context, s->document, ":root", &root);
  if (status == SKR_OK && markup.data)
    status = skr_document_insert(s->context, s->document, root.items[0], 0,
                                 (const char *)markup.data, NULL);
  free(markup.data);
  return status;
}

// Reports the most memory in use during each quarter of the edits. Every hundredth is drawn.
static skr_status soak(bench *b, session *s, const char *label, uint32_t count) {
  double most[4] = {0};
  for (uint32_t run = 0; run < count; run++) {
    SKR_TRY(run % 100 ? set_color(s, run) : recolor(s, run));
    double *own = &most[(uint64_t)run * APP_COUNT_OF(most) / count];
    *own = fmax(*own, (double)atomic_load(&skr_env_of(s->context)->account->in_use) / (1 << 20));
  }
  bench_row(b, label, most);
  return SKR_OK;
}

static skr_status run_session(bench *b, session *s, const scene *sized, uint32_t soak_count) {
  skr_env *env = skr_env_of(s->context);
  skr_elements shapes;
  SKR_TRY(skr_document_select(s->context, s->document,
                              ":is(path, rect, circle, polygon, use):not(defs *)", &shapes));
  if (!shapes.count)
    return skr_fail(env, SKR_ERROR_INPUT, "it has no shape to edit");
  s->shape_count = shapes.count;
  s->shapes = skr_duplicate(env, shapes.items, shapes.count * sizeof *shapes.items);
  s->target.data = skr_alloc(env, s->target.stride, s->target.height);
  if (!s->shapes || !s->target.data)
    return skr_memory_failure(env);
  SKR_TRY(skr_live_view_create(s->context, &s->live));
  if (soak_count)
    return soak(b, s, sized->label, soak_count);
  SKR_TRY(measure_row(b, s, sized->label));
  SKR_TRY(add_copies(b, s));
  return measure_row(b, s, "  ten times the elements");
}

static void measure_scene(bench *b, const scene *sized, void *user) {
  session s = {.context = b->context,
               .document = sized->document,
               .view = sized->view,
               .target = {.stride = (size_t)sized->width * 4,
                          .width = sized->width,
                          .height = sized->height,
                          .format = SKR_FORMAT_RGBA_PREMULTIPLIED},
               .seed = 1};
  bench_check(b, run_session(b, &s, sized, ((const settings *)user)->soak), sized->label);
  skr_live_view_destroy(s.live);
  skr_free(s.shapes);
  skr_free(s.target.data);
}

int bench_edits(int argc, char **argv) {
  static const app_option rows[] = {SCENE_WIDTH_OPTION(offsetof(settings, width), "2048"),
                                    {"soak", NULL, "N", app_parse_count, offsetof(settings, soak),
                                     "Make N edits, and show the memory in use instead of times",
                                     .low = 4, .high = 1e9}};
  static const bench_column quarters[] = {
      {"first quarter", 1}, {"second", 1}, {"third", 1}, {"fourth", 1}};
  settings given = {.width = 2048};
  bench b;
  const int status = bench_start(&b, &program, rows, APP_COUNT_OF(rows), &given, argc, argv);
  if (status != APP_GO_ON)
    return status;
  b.edits_scenes = true;
  if (given.soak)
    bench_table(&b, "The most memory in use, in MiB", quarters, APP_COUNT_OF(quarters));
  else
    bench_table(&b, "From an edit to finished pixels, in milliseconds", columns,
                APP_COUNT_OF(columns));
  for_each_scene(&b, given.width, measure_scene, &given);
  return bench_finish(&b);
}
