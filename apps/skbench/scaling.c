// skbench scaling: what ten times as much of each kind of input costs, from SVG text to PNG bytes.
#include "common/os/process.h"
#include "os/clock.h"
#include "scenes.h"

#include <skrender/output.h>
#include <skrender/text.h>

#include <math.h>
#include <stdlib.h>
#include <time.h>

static const app_program program = {
    .name = "skbench scaling",
    .summary = "show that cost grows no faster than the input",
    .usage = "[OPTION]...\n",
    .description = "Makes a document with many elements, segments, CSS rules, characters, "
                   "instances or pixels, and another with ten times as many. Each is parsed, drawn "
                   "and encoded in a new context, whose device and fonts are already open. 'x' is "
                   "the larger one's time or peak memory over the smaller one's; 10 is linear. The "
                   "ratio of processor times suffers less from a busy machine.\n",
    .examples = "Measure from ten times the usual sizes:\nskbench scaling --scale 10\n",
    .exit_status = "0 if all was measured, 1 if something failed, 2 for a usage error.\n",
};

// Each writes the body of a page of 1000 x 1000.

static void print_place(bench *b, app_bytes *svg, uint32_t *seed) {
  const double x = scene_random(seed, 0, 1000), y = scene_random(seed, 0, 1000);
  bench_print(b, svg, " x='%.1f' y='%.1f'", x, y);
}

static void write_elements(bench *b, app_bytes *svg, uint32_t count) {
  for (uint32_t i = 0, seed = 1; i < count; i++) {
    bench_print(b, svg, "<rect id='r%u' width='6' height='4' rx='1' fill='#%06x'", i, seed >> 8);
    print_place(b, svg, &seed);
    bench_print(b, svg, "/>\n");
  }
}

static void write_segments(bench *b, app_bytes *svg, uint32_t count) {
  bench_print(b, svg, "<path fill='#9bd' stroke='#024' stroke-width='.3' d='M");
  for (uint32_t i = 0, seed = 1; i < count; i++) { // a spiral whose steps are two units long
    const double angle = sqrt((double)i * count) / 120, radius = 480 * sqrt((double)i / count);
    bench_print(b, svg, "%.2f,%.2f ", 500 + radius * cos(angle),
                500 + radius * sin(angle) + scene_random(&seed, 0, 1));
  }
  bench_print(b, svg, "'/>\n");
}

// There is an element for each rule, so matching all with all would cost a hundred times as much.
static void write_rules(bench *b, app_bytes *svg, uint32_t count) {
  static const char *const forms[][2] = {
      {".c", ""}, {"#e", ""}, {"g > rect.c", ":not(.x)"}, {"svg .c", "[width]"}};
  bench_print(b, svg, "<style>\n");
  for (uint32_t i = 0; i < count; i++)
    bench_print(b, svg, "%s%u%s { fill: #%06x }\n", forms[i % 4][0], i, forms[i % 4][1],
                i * 2654435761U >> 8);
  bench_print(b, svg, "</style><g>\n");
  for (uint32_t i = 0, seed = 1; i < count; i++) {
    bench_print(b, svg, "<rect id='e%u' class='c%u' width='6' height='4'", i, i);
    print_place(b, svg, &seed);
    bench_print(b, svg, "/>\n");
  }
  bench_print(b, svg, "</g>\n");
}

static void write_characters(bench *b, app_bytes *svg, uint32_t count) {
  bench_print(b, svg, "<text font-size='8'>");
  for (uint32_t i = 0, seed = 1; i < count; i += 50) {
    bench_print(b, svg, "<tspan");
    print_place(b, svg, &seed);
    bench_print(b, svg, ">Five wizards box with a quick jumping frog %06u</tspan> ", i % 1000000);
  }
  bench_print(b, svg, "</text>\n");
}

static void write_instances(bench *b, app_bytes *svg, uint32_t count) {
  bench_print(b, svg,
              "<symbol id='s' overflow='visible'><circle r='3' fill='#e84'/><path d='M-3,0h6' "
              "stroke='#000'/></symbol>\n");
  for (uint32_t i = 0, seed = 1; i < count; i++) {
    bench_print(b, svg, "<use href='#s'");
    print_place(b, svg, &seed);
    bench_print(b, svg, "/>\n");
  }
}

static const struct kind {
  const char *name;
  uint32_t count;
  void (*write)(bench *b, app_bytes *svg, uint32_t count); // NULL: the count is of pixels
} kinds[] = {{"elements", 30000, write_elements},   {"segments", 100000, write_segments},
             {"CSS rules", 20000, write_rules},     {"characters", 20000, write_characters},
             {"instances", 20000, write_instances}, {"pixels", 4000000, NULL}};

typedef struct job {
  app_bytes svg;
  uint32_t side;
  double ms, cpu, bytes;
} job;

static skr_status discard(void *user, const void *bytes, size_t size) {
  (void)user;
  (void)bytes;
  (void)size;
  return SKR_OK;
}

// Starts the device and finds the fonts, which costs the same for any document.
static skr_status warm_up(skr_context *context, skr_document_options *options) {
  static const char svg[] = "<svg xmlns='http://www.w3.org/2000/svg'><text y='20'>a</text></svg>";
  skr_document *document = NULL;
  skr_status status = skr_fonts_create(context, &options->fonts);
  if (status == SKR_OK)
    status = skr_document_load(context, svg, sizeof svg - 1, options, &document);
  if (status == SKR_OK)
    status = skr_output_encode(context, document, NULL, discard, NULL);
  skr_document_destroy(document);
  return status;
}

static bool run_job(bench *b, const char *name, job *j) {
  skr_context *context = NULL;
  if (skr_context_create(&b->options, &context) != SKR_OK)
    return bench_fail(b, name, skr_status_name(SKR_ERROR_MEMORY));
  skr_context_set_cache_budget(context, 0);
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.picture_only = options.strict = true;
  skr_output_options output = SKR_OUTPUT_OPTIONS_INIT;
  output.width = j->side;
  skr_document *document = NULL;
  skr_status status = warm_up(context, &options);
  app_os_trim_heap(); // or else only the smaller document would find its pages mapped already
  const double start = skr_now_ms();
  const clock_t cpu_start = clock();
  if (status == SKR_OK)
    status = skr_document_load(context, j->svg.data, j->svg.size, &options, &document);
  if (status == SKR_OK)
    status = skr_output_encode(context, document, &output, discard, NULL);
  j->ms = fmin(j->ms, skr_now_ms() - start);
  j->cpu = fmin(j->cpu, (double)(clock() - cpu_start));
  j->bytes = (double)skr_context_stats(context)->peak_bytes;
  if (status != SKR_OK)
    bench_fail(b, name, skr_context_message(context));
  skr_document_destroy(document);
  skr_fonts_destroy(options.fonts);
  skr_context_destroy(context);
  return status == SKR_OK;
}

static job make_job(bench *b, const struct kind *kind, uint32_t count) {
  job j = {.side = kind->write ? 512 : (uint32_t)sqrt(count), .ms = INFINITY, .cpu = INFINITY};
  if (kind->write) {
    bench_print(b, &j.svg, "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1000 1000'>\n");
    kind->write(b, &j.svg, count);
    bench_print(b, &j.svg, "</svg>\n");
  } else {
    write_builtin_scene(b, 0, &j.svg);
  }
  return j;
}

static void measure_kind(bench *b, const struct kind *kind, double scale) {
  const uint32_t count = (uint32_t)(kind->count * scale);
  job small = make_job(b, kind, count), large = make_job(b, kind, 10 * count);
  bool done = true;
  for (uint32_t run = 0; run < b->repeat && done; run++)
    done = run_job(b, kind->name, &small) && run_job(b, kind->name, &large);
  if (done)
    bench_row(b, kind->name,
              (double[]){count, small.ms, large.ms, large.ms / small.ms, large.cpu / small.cpu,
                         small.bytes * 0x1p-20, large.bytes * 0x1p-20, large.bytes / small.bytes});
  free(small.svg.data);
  free(large.svg.data);
}

int bench_scaling(int argc, char **argv) {
  static const app_option rows[] = {{"scale", NULL, "FACTOR", app_parse_number, 0,
                                     "Multiply the usual sizes by this", 0.001, 100,
                                     .section = "Documents"}};
  static const bench_column columns[] = {{"count", 0},     {"ms", 1},      {"ms at 10", 1},
                                         {"time x", 1},    {"CPU x", 1},   {"MiB", 1},
                                         {"MiB at 10", 1}, {"memory x", 1}};
  double scale = 1;
  bench b;
  const int status = bench_start(&b, &program, rows, APP_COUNT_OF(rows), &scale, argc, argv);
  if (status != APP_GO_ON)
    return status;
  bench_table(&b, "A document, and one ten times its size", columns, APP_COUNT_OF(columns));
  for (size_t i = 0; i < APP_COUNT_OF(kinds); i++)
    measure_kind(&b, &kinds[i], scale);
  return bench_finish(&b);
}
