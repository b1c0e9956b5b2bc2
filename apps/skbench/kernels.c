// skbench kernels: the image kernels beside a plain copy, and whole frames in each panel order.
#include "bench.h"

#include "kernels/formats/panel.h"
#include "os/clock.h"
#include "runtime/context.h"
#include "stages/image.h"

#include <skrender/document.h>
#include <skrender/picture.h>

#include <math.h>

// Launches are timed in batches, so that waiting for the device counts for little.
enum { LAUNCHES = 32, FRAME_WIDTH = 4096 };
// Clearing the ballast keeps a GPU busy while launches are queued; see best_rates().
enum { BALLAST_BYTES = 256 << 20, BALLAST_CLEARS = 12 };

static const app_program program = {
    .name = "skbench kernels",
    .summary = "measure the image kernels and the panel orders",
    .usage = "[OPTION]... [FILE.svg]...\n",
    .description =
        "Measures transpose and block min/max in GB/s of bytes read and written, and as a share "
        "of a plain copy of the plane on the same device. On a GPU, 'queued' leaves out the time "
        "that it waits for the host to launch the next kernel.\n"
        "Each file is drawn 4096 pixels wide in each panel order.\n",
    .examples = "The GPU, with one drawing:\nskbench kernels --device gpu assets/showcase.svg\n",
    .exit_status = "0 if all was measured, 1 if something failed, 2 for a usage error.\n",
};

// Min/max reads a plane and writes an eighth of one, so it moves as many bytes as a copy of 9/16.
// That copy is its yardstick where a launch takes about as long as the work.
typedef enum operation { COPY, SHORT_COPY, TRANSPOSE, MINMAX_WIDE, MINMAX_BLOCKS } operation;

typedef struct kernel_case {
  const char *label;
  operation operation;
  uint32_t element_size;
  uint32_t width, height; // of a matrix; 0 for what makes the batch as large as the plane
} kernel_case;

static const kernel_case cases[] = {
    {"copy", COPY, 4, 0, 0},
    {"transpose, 4 bytes", TRANSPOSE, 4, 0, 0},
    {"transpose, 1 byte", TRANSPOSE, 1, 0, 0},
    {"transpose, 2 bytes", TRANSPOSE, 2, 0, 0},
    {"transpose, 8 bytes", TRANSPOSE, 8, 0, 0},
    {"transpose, 4 rows", TRANSPOSE, 4, 4096, 4},
    {"transpose, 4 columns", TRANSPOSE, 4, 4, 4096},
    {"transpose, 8x8", TRANSPOSE, 4, 8, 8},
    {"copy of 9/16", SHORT_COPY, 4, 0, 0},
    {"min/max, wide", MINMAX_WIDE, 4, 0, 0},
    {"min/max, by block", MINMAX_BLOCKS, 4, 0, 0},
    {"min/max, wide, bytes", MINMAX_WIDE, 1, 0, 0},
};

typedef struct planes {
  skr_buffer from, to, ballast;
  uint32_t side; // in floats
} planes;

static skr_status launch(skr_device *device, const planes *p, const kernel_case *t, double *bytes) {
  const uint32_t width = t->width ? t->width : p->side * 4 / t->element_size;
  const uint32_t height = t->height ? t->height : p->side;
  const uint32_t size = width * height, count = p->side * p->side / (size * t->element_size / 4);
  const skr_matrices from = {&p->from, {0, width, size}};
  *bytes = 2.0 * size * count * t->element_size;
  if (t->operation == COPY)
    return skr_copy_matrix(device, from, (skr_matrices){&p->to, from.layout}, width, height);
  if (t->operation == SHORT_COPY) {
    *bytes *= 9.0 / 16;
    return skr_copy_matrix(device, from, (skr_matrices){&p->to, from.layout}, width,
                           height / 16 * 9);
  }
  if (t->operation == TRANSPOSE)
    return skr_transpose(
        device, &(skr_transposition){
                    from, {&p->to, {0, height, size}}, width, height, count, t->element_size});
  const uint32_t element = t->element_size == 1 ? MINMAX_BYTES : MINMAX_FLOATS;
  *bytes = size * (t->element_size + 2.0 * sizeof(float) / 16);
  return skr_block_minmax_by(
      device, &(skr_minmax){from, element, width, height, &p->to, 0, size / 16, width / 4},
      t->operation == MINMAX_WIDE);
}

// The least time for `clears` of the ballast and then `launches` of the trial.
static skr_status best_time(const bench *b, const planes *p, const kernel_case *t, int clears,
                            int launches, double *ms, double *bytes) {
  skr_device *device = b->context->device;
  *ms = INFINITY;
  for (uint32_t run = 0; run <= b->repeat; run++) {
    const double start = skr_now_ms();
    for (int i = 0; i < clears; i++)
      SKR_TRY(skr_buffer_clear(device, &p->ballast, 0, p->ballast.size));
    for (int i = 0; i < launches; i++)
      SKR_TRY(launch(device, p, t, bytes));
    SKR_TRY(skr_device_wait(device));
    *ms = fmin(*ms, skr_now_ms() - start);
  }
  return SKR_OK;
}

// A GPU does a small plane sooner than the host can queue the next launch. To see the kernel's own
// rate, the launches are queued while the GPU clears the ballast, whose time is then taken off.
static skr_status best_rates(const bench *b, const planes *p, const kernel_case *t, double *direct,
                             double *queued) {
  double ms = 0, bytes = 0, lead_ms = 0;
  SKR_TRY(best_time(b, p, t, 0, LAUNCHES, &ms, &bytes));
  *direct = *queued = LAUNCHES * bytes / ms / 1e6;
  if (!p->ballast.size)
    return SKR_OK;
  SKR_TRY(best_time(b, p, t, BALLAST_CLEARS, 1, &lead_ms, &bytes));
  SKR_TRY(best_time(b, p, t, BALLAST_CLEARS, 1 + LAUNCHES, &ms, &bytes));
  *queued = LAUNCHES * bytes / (ms - lead_ms) / 1e6;
  return SKR_OK;
}

static skr_status measure_planes(bench *b, planes *p, const char *title) {
  static const bench_column columns[] = {
      {"GB/s", 1}, {"% of copy", 0}, {"queued GB/s", 1}, {"queued % of copy", 0}};
  skr_device *device = b->context->device;
  const size_t size = (size_t)p->side * p->side * sizeof(float);
  SKR_TRY(skr_buffer_reserve(device, &p->from, size));
  SKR_TRY(skr_buffer_reserve(device, &p->to, size));
  SKR_TRY(skr_buffer_clear(device, &p->from, 0, size));
  if (!skr_device_cpu_shaped(device) && size < BALLAST_BYTES)
    SKR_TRY(skr_buffer_reserve(device, &p->ballast, BALLAST_BYTES));
  bench_table(b, title, columns, p->ballast.size ? 4 : 2);
  double copy = 0, queued_copy = 0;
  for (const kernel_case *t = cases; t < cases + APP_COUNT_OF(cases); t++) {
    double rate = 0, queued = 0;
    SKR_TRY(best_rates(b, p, t, &rate, &queued));
    copy = t->operation == COPY ? rate : copy;
    queued_copy = t->operation == COPY ? queued : queued_copy;
    bench_row(b, t->label,
              (const double[]){rate, 100 * rate / copy, queued, 100 * queued / queued_copy});
  }
  return SKR_OK;
}

// The orders take turns, so that a change in the machine's load touches them alike.
static skr_status measure_orders(bench *b, const skr_document *document, double best_ms[3]) {
  const double scale = FRAME_WIDTH / skr_document_width(document);
  const double height = fmin(fmax(round(skr_document_height(document) * scale), 1), UINT32_MAX);
  skr_view view = SKR_VIEW_INIT;
  view.transform = (skr_affine){scale, 0, 0, scale, 0, 0};
  for (uint32_t run = 0; run < 3 * b->repeat; run++) {
    b->context->device->config.panel_order = run % 3;
    SKR_TRY(skr_picture_stream(b->context, skr_document_picture(document), &view, FRAME_WIDTH,
                               (uint32_t)height, SKR_FORMAT_RGBA, NULL, NULL));
    best_ms[run % 3] = fmin(best_ms[run % 3], skr_context_stats(b->context)->frame_ms);
  }
  return SKR_OK;
}

static void measure_files(bench *b) {
  static const bench_column columns[] = {
      [PANEL_PLAIN] = {"plain", 2}, [PANEL_ROWS] = {"rows", 2}, [PANEL_COLUMNS] = {"columns", 2}};
  bench_table(b, "A frame in each panel order, ms", columns, APP_COUNT_OF(columns));
  for (int i = 0; i < b->operand_count; i++) {
    const char *path = b->operands[i];
    skr_document *document = NULL;
    double best_ms[3] = {INFINITY, INFINITY, INFINITY};
    if (bench_check(b, skr_document_load_file(b->context, path, NULL, &document), path) &&
        bench_check(b, measure_orders(b, document, best_ms), path))
      bench_row(b, path, best_ms);
    skr_document_destroy(document);
  }
}

int bench_kernels(int argc, char **argv) {
  static const struct {
    uint32_t side;
    const char *title;
  } sizes[] = {{2048, "A plane of 2048 x 2048 floats"}, {8192, "A plane of 8192 x 8192 floats"}};
  bench b;
  const int status = bench_start(&b, &program, NULL, 0, NULL, argc, argv);
  if (status != APP_GO_ON)
    return status;
  for (size_t i = 0; i < APP_COUNT_OF(sizes); i++) {
    planes p = {.side = sizes[i].side};
    bench_check(&b, measure_planes(&b, &p, sizes[i].title), sizes[i].title);
    skr_buffer_free(b.context->device, &p.from);
    skr_buffer_free(b.context->device, &p.to);
    skr_buffer_free(b.context->device, &p.ballast);
  }
  if (b.operand_count)
    measure_files(&b);
  return bench_finish(&b);
}
