// skbench tune: searches for the config that draws the scenes fastest on one device.
//
// The search starts from the device's own config. It tries the other built-in configs of that
// shape, then moves one setting at a time for as long as that helps. A challenger takes turns with
// the best so far, so that a change in the machine's load cannot pass for a gain.
#include "scenes.h"

#include "common/os/process.h"
#include "os/file.h"
#include "runtime/context.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const app_program program = {
    .name = "skbench tune",
    .summary = "search for a device's fastest config",
    .usage = "[OPTION]... [SCENE]...\n",
    .description =
        "Tries the kernels' settings one at a time, and keeps each change that makes the geometric "
        "mean of the scenes' frames at least 3% faster, twice in a row. The result is a file for "
        "the --config option of every skrender program.\n" SCENE_HELP,
    .examples = "Tune the GPU for maps, and use the result:\n"
                "skbench tune --device gpu -o maps.conf map.svg && skrender --config maps.conf "
                "map.svg out.png\n",
    .exit_status = "0 if a config was written, 1 if something failed, 2 for a usage error.\n",
};

// A smaller gain than this cannot be told from noise.
#define MIN_GAIN 1.03

static const struct setting {
  const char *name;
  size_t offset;
  uint32_t least, most;
  bool compiled;
} settings[] = {
#define SETTING(name, least, most, compiled)                                                       \
  {#name, offsetof(skr_config, name), least, most, compiled},
    SKR_CONFIG_SETTINGS(SETTING)};

typedef struct search {
  uint32_t width;
  const char *output;
  scene *scenes; // each holds a reference to its picture
  size_t count, capacity;
  skr_config best;
} search;

static void keep_scene(bench *b, const scene *s, void *user) {
  search *t = user;
  if (!app_make_room(&t->scenes, &t->capacity, t->count, sizeof *s)) {
    bench_fail(b, s->label, skr_status_name(SKR_ERROR_MEMORY));
    return;
  }
  skr_picture_retain(s->picture);
  t->scenes[t->count++] = *s;
}

// Opens a context the way that a user will: from a file. NULL if the device cannot run the config.
static skr_context *open_with(bench *b, const skr_config *config) {
  char text[SKR_CONFIG_TEXT_BYTES], path[SKR_PATH_BYTES];
  skr_config_print(config, text);
  const bool made = app_os_make_temporary("skbench", path, sizeof path);
  FILE *file = made ? fopen(path, "w") : NULL;
  const bool written = file && fputs(text, file) >= 0;
  skr_context_options options = b->options;
  options.config = path;
  skr_context *context = NULL;
  if (!file || fclose(file) != 0 || !written) {
    bench_fail(b, path, "cannot be written");
  } else if (skr_context_create(&options, &context) == SKR_OK &&
             skr_context_open(context) != SKR_OK) {
    skr_context_destroy(context);
    context = NULL;
  }
  if (context)
    skr_context_set_cache_budget(context, 0);
  if (made)
    remove(path);
  return context;
}

// Infinite if the frame fails.
static double frame_ms(skr_context *context, const scene *s) {
  if (!context || skr_picture_stream(context, s->picture, &s->view, s->width, s->height,
                                     SKR_FORMAT_RGBA, NULL, NULL) != SKR_OK)
    return INFINITY;
  return skr_context_stats(context)->frame_ms;
}

static bool is_faster(bench *b, const search *t, const skr_config *challenger, const char *label) {
  skr_context *contexts[2] = {open_with(b, &t->best), open_with(b, challenger)};
  double means[2] = {1, 1};
  for (size_t i = 0; i < t->count; i++) {
    double best[2] = {INFINITY, INFINITY};
    for (uint32_t run = 0; run < 2 * (b->repeat + 1); run++)
      best[run % 2] = fmin(best[run % 2], frame_ms(contexts[run % 2], &t->scenes[i]));
    for (int k = 0; k < 2; k++)
      means[k] *= pow(best[k], 1 / (double)t->count);
  }
  if (isinf(means[0]) && !b->failed)
    bench_fail(b, "tuning",
               contexts[0] ? skr_context_message(contexts[0]) : "the device did not open");
  skr_context_destroy(contexts[0]);
  skr_context_destroy(contexts[1]);
  const bool won = means[0] > MIN_GAIN * means[1];
  bench_row(b, label,
            (double[]){means[0], means[1], isinf(means[1]) ? NAN : means[0] / means[1], won});
  return won;
}

// It takes two wins in a row to become the best. Returns whether the challenger has.
static bool challenge(bench *b, search *t, const skr_config *challenger, const char *label) {
  for (int round = 0; round < 2; round++)
    if (!is_faster(b, t, challenger, label))
      return false;
  t->best = *challenger;
  return true;
}

// A setting with few values steps by one, and any other by a factor of two.
static void walk_setting(bench *b, search *t, const struct setting *setting) {
  const bool few = setting->most - setting->least < 32;
  const bool choice = setting->most - setting->least < 4; // its values have no order: try them all
  const uint32_t *best = (uint32_t *)((char *)&t->best + setting->offset), first = *best;
  for (int up = 0; up < 2 && (choice || *best == first); up++) {
    bool gaining = true;
    for (uint32_t value = first;
         (gaining || choice) && !b->failed && value != (up ? setting->most : setting->least);) {
      const uint32_t step = few ? 1 : value >> !up;
      value = up ? SKR_MIN(value + step, setting->most) : SKR_MAX(value - step, setting->least);
      skr_config challenger = t->best;
      *(uint32_t *)((char *)&challenger + setting->offset) = value;
      char label[64];
      snprintf(label, sizeof label, "%s %u", setting->name, value);
      gaining = challenge(b, t, &challenger, label);
    }
  }
}

static void run_search(bench *b, search *t) {
  const skr_config own = t->best = b->context->device->config;
  for (size_t i = 0; skr_config_at(i) && !b->failed; i++)
    if (skr_config_at(i)->shape == own.shape && strcmp(skr_config_at(i)->base, own.base) != 0)
      challenge(b, t, skr_config_at(i), skr_config_at(i)->name);
  for (size_t i = 0; i < APP_COUNT_OF(settings); i++) {
    const bool idle =
        own.shape == SKR_SHAPE_CPU && settings[i].offset == offsetof(skr_config, group_size);
    if (!settings[i].compiled && !idle)
      walk_setting(b, t, &settings[i]);
  }
}

int bench_tune(int argc, char **argv) {
  static const app_option rows[] = {
      SCENE_WIDTH_OPTION(offsetof(search, width), "2048"),
      {"output", "o", "FILE", app_parse_text, offsetof(search, output),
       .help = "Where to write the config. The default is standard output"}};
  static const bench_column columns[] = {{"best ms", 2}, {"tried ms", 2}, {"gain", 3}, {"won", 0}};
  search t = {.width = 2048, .output = "-"};
  bench b;
  const int status = bench_start(&b, &program, rows, APP_COUNT_OF(rows), &t, argc, argv);
  if (status != APP_GO_ON)
    return status;
  for_each_scene(&b, t.width, keep_scene, &t);
  if (!b.failed) {
    bench_table(&b, "Changes tried", columns, APP_COUNT_OF(columns));
    run_search(&b, &t);
  }
  if (!b.failed) {
    char text[SKR_CONFIG_TEXT_BYTES];
    skr_config_print(&t.best, text);
    printf("\n");
    fflush(stdout);
    bench_save(&b, t.output, text, strlen(text));
  }
  for (size_t i = 0; i < t.count; i++)
    skr_picture_release((skr_picture *)t.scenes[i].picture);
  free(t.scenes);
  return bench_finish(&b);
}
