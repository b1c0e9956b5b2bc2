// skbench peers: the same flat list, drawn in turn by skrender and by each peer that was found.
#include "chart.h"
#include "flat.h"

#include "base/memory.h"
#include "os/clock.h"
#include "os/pages.h"

#include <skrender/compare.h>
#include <skrender/encode.h>

#include <stdlib.h>
#include <string.h>

static const app_program program = {
    .name = "skbench peers",
    .summary = "time skrender beside Blend2D and Cairo",
    .usage = "[OPTION]... [SCENE]...\n",
    .description =
        "Each renderer gets the scene's fills and strokes in solid colours, without groups, clips "
        "or dashes. A frame clears the picture and draws them all. The renderers take turns, and "
        "Blend2D has as many threads as skrender; Cairo has one. A peer takes part if it was "
        "installed when skbench was built.\n"
        "'x' is the peer's time over skrender's. '%' is the share of its pixels that are more than "
        "48 of 255 off skrender's; above 1 the pictures disagree, which is an error.\n" SCENE_HELP,
    .examples = "Compare on one thread, and draw a chart:\nskbench peers -j 1 --chart peers.png\n",
    .exit_status = "0 if all was measured and the pictures agree, 1 if not, 2 for a usage error.\n",
};

static const painter *const painters[] = {
    &skrender_painter,
#ifdef HAVE_BLEND2D
    &blend2d_painter,
#endif
#ifdef HAVE_CAIRO
    &cairo_painter,
#endif
};

// skrender has a column for its time, and each peer also one for the ratio and one for the pixels.
enum { PAINTERS = APP_COUNT_OF(painters), COLUMNS = 3 * PAINTERS - 2 };

typedef struct comparison {
  uint32_t width;
  const char *chart_path, *pictures;
  chart results;
} comparison;

typedef struct renderer_run {
  skr_pixels target;
  void *state;
} renderer_run;

static bool open_renderers(bench *b, const scene *s, const flat_list *list, renderer_run *runs) {
  if (!bench_check(b, skr_check_size(skr_env_of(b->context), s->width, s->height), s->label))
    return false;
  for (size_t i = 0; i < PAINTERS; i++) {
    const size_t stride = ((size_t)s->width * 4 + 63) / 64 * 64;
    void *data = aligned_alloc(64, stride * s->height);
    if (!data)
      return bench_fail(b, s->label, skr_status_name(SKR_ERROR_MEMORY));
    skr_advise_huge(data, stride * s->height); // as skrender does for its own surface
    runs[i].target = (skr_pixels){data, stride, s->width, s->height, SKR_FORMAT_BGRA_PREMULTIPLIED};
    if (!painters[i]->open(b, list, &runs[i].target, &runs[i].state))
      return false;
  }
  return true;
}

// The first run of each warms it up, and does not count.
static bool time_alternately(bench *b, const flat_list *list, const renderer_run *runs,
                             double *best) {
  for (uint32_t run = 0; run <= b->repeat; run++)
    for (size_t i = 0; i < PAINTERS; i++) {
      const double start = skr_now_ms();
      if (!painters[i]->draw(b, list, runs[i].state))
        return false;
      best[i] = run ? fmin(best[i], skr_now_ms() - start) : INFINITY;
    }
  for (size_t i = 0; i < PAINTERS; i++)
    if (painters[i]->read && !painters[i]->read(b, runs[i].state))
      return false;
  return true;
}

static double percent_different(bench *b, const scene *s, const renderer_run *runs, size_t peer) {
  skr_compare_options options = SKR_COMPARE_OPTIONS_INIT;
  options.tolerance = 48;
  options.allowed_share = 0.01;
  skr_comparison result = SKR_COMPARISON_INIT;
  if (!bench_check(
          b, skr_compare(b->context, &runs[0].target, &runs[peer].target, &options, &result, NULL),
          s->label))
    return NAN;
  if (!result.alike) {
    app_say("%s: the pictures of skrender and %s disagree", s->label, painters[peer]->name);
    b->failed = true;
  }
  return 100 * (double)result.different / (double)result.pixels;
}

// `runs` is NULL for a row with no pictures.
static void report(bench *b, const scene *s, const renderer_run *runs, const chart_group *group) {
  double values[COLUMNS] = {group->ms[0]};
  for (size_t i = 1; i < PAINTERS; i++) {
    values[3 * i - 2] = group->ms[i];
    values[3 * i - 1] = group->ms[i] / group->ms[0];
    values[3 * i] = runs ? percent_different(b, s, runs, i) : NAN;
  }
  bench_row(b, group->label, values);
}

static void save_pictures(bench *b, const char *folder, const scene *s, const renderer_run *runs) {
  for (size_t i = 0; i < PAINTERS; i++) {
    app_bytes path = {0};
    app_error error;
    skr_file *file = NULL;
    bench_print(b, &path, "%s/%s %s.png", folder, s->label, painters[i]->name);
    if (path.data && !app_make_parents(path.data, &error))
      bench_fail(b, "saving", error.text);
    else if (path.data && bench_may_write(b, path.data) &&
             bench_check(b, skr_file_create(b->context, path.data, &file), "saving") &&
             bench_check(b, skr_encode(b->context, &runs[i].target, NULL, skr_file_write, file),
                         "saving"))
      bench_check(b, skr_file_commit(file), "saving");
    skr_file_destroy(file);
    free(path.data);
  }
}

static void compare_scene(bench *b, const scene *s, void *user) {
  comparison *r = user;
  chart *results = &r->results;
  flat_list list = {0};
  renderer_run runs[PAINTERS] = {0};
  chart_group group = {0};
  snprintf(group.label, sizeof group.label, "%s", s->label);
  if (!app_make_room(&results->groups, &results->capacity, results->count, sizeof group)) {
    bench_fail(b, s->label, skr_status_name(SKR_ERROR_MEMORY));
  } else if (flat_list_init(b, s, &list) && open_renderers(b, s, &list, runs) &&
             time_alternately(b, &list, runs, group.ms)) {
    report(b, s, runs, &group);
    results->groups[results->count++] = group;
    if (r->pictures)
      save_pictures(b, r->pictures, s, runs);
  }
  for (size_t i = 0; i < PAINTERS; i++) {
    if (runs[i].state)
      painters[i]->close(&list, runs[i].state);
    free(runs[i].target.data);
  }
  flat_list_free(&list);
}

static void report_means(bench *b, const chart *results) {
  chart_group means = {"geometric mean", {0}};
  for (size_t i = 0; i < PAINTERS; i++) {
    for (size_t k = 0; k < results->count; k++)
      means.ms[i] += log(results->groups[k].ms[i]);
    means.ms[i] = exp(means.ms[i] / (double)results->count);
  }
  report(b, NULL, NULL, &means);
}

int bench_peers(int argc, char **argv) {
  static const app_option rows[] = {
      SCENE_WIDTH_OPTION(offsetof(comparison, width), "both 1024 and 4096"),
      {"chart", NULL, "FILE", app_parse_text, offsetof(comparison, chart_path),
       .help = "Also draw the times as a chart, in PNG or SVG"},
      {"pictures", NULL, "DIR", app_parse_text, offsetof(comparison, pictures),
       .help = "Also save what each renderer drew, in this folder"}};
  comparison r = {.results.bars = PAINTERS};
  bench b;
  const int status = bench_start(&b, &program, rows, APP_COUNT_OF(rows), &r, argc, argv);
  if (status != APP_GO_ON)
    return status;
  bench_column columns[COLUMNS];
  char names[COLUMNS][16];
  for (size_t i = 0; i < COLUMNS; i++) {
    static const char *const endings[] = {" %", "", " x"};
    const size_t who = (i + 2) / 3;
    r.results.names[who] = painters[who]->name;
    snprintf(names[i], sizeof names[i], "%s%s", painters[who]->name, i ? endings[i % 3] : "");
    columns[i] = (bench_column){names[i], 2};
  }
  bench_table(&b, "Frames of a flat list, in milliseconds", columns, COLUMNS);
  for_each_scene(&b, r.width, compare_scene, &r);
  if (r.results.count > 1)
    report_means(&b, &r.results);
  if (r.chart_path && r.results.count)
    chart_save(&b, &r.results, r.chart_path);
  free(r.results.groups);
  return bench_finish(&b);
}
