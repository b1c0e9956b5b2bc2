// skbench sort: HotSort beside std::sort or CUB, on random arrays and on scenes' tile buckets.
#include "buckets.h"

#include "runtime/context.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CONTENDERS = 3 };

typedef struct settings {
  uint32_t max_keys, width;
} settings;

static const app_program program = {
    .name = "skbench sort",
    .summary = "time HotSort beside its peers",
    .usage = "[OPTION]... [SCENE]...\n",
    .description =
        "Sorts arrays of random keys, and then the tile buckets of each SVG scene as the renderer "
        "receives them. A time is in microseconds, from keys in the device's memory to the end of "
        "the wait for the result.\n"
        "The peer is std::sort, or CUB on an NVIDIA GPU if the build was configured with "
        "-DSKR_BENCH_CUB=ON. All results are compared.\n",
    .examples = "Compare with std::sort on one core\nskbench sort --threads 1\n",
    .exit_status =
        "0 on success, 1 if a sort failed or the results differ, 2 for a usage error.\n"};

static const app_option rows[] = {
    {"most-keys", NULL, "N", app_parse_count, offsetof(settings, max_keys),
     "The longest array. The default is 1048576, and 0 sorts only the scenes", .high = 1 << 28,
     .section = "Sorting"},
    {"width", "w", "PX", app_parse_count, offsetof(settings, width),
     "The width that scenes are drawn at. The default is 4096", .low = 1, .high = 1 << 20},
};

// The last contender is the peer. The columns are each one's time, then the others' speed-ups.
typedef struct contest {
  size_t count;
  sort_contender *contenders[MAX_CONTENDERS];
  bench_column columns[2 * MAX_CONTENDERS - 1];
} contest;

static const contest *contest_for(const skr_device *device) {
  static const contest on_host = {
      2, {sort_with_library, sort_with_std}, {{"hotsort", 1}, {"std::sort", 1}, {"speed-up", 2}}};
#ifdef SKR_BENCH_CUB
  static const contest on_nvidia = {
      3,
      {sort_with_library, sort_with_cuda, sort_with_cub},
      {{"opencl", 1}, {"cuda", 1}, {"cub", 1}, {"opencl speed-up", 2}, {"cuda speed-up", 2}}};
  if (strcmp(device->config.base, "nvidia") == 0)
    return &on_nvidia;
#endif
  (void)device;
  return &on_host;
}

// Each run has its own keys, or a processor would learn a small array's branches by heart.
static void fill_randomly(const sort_work *work, uint32_t run) {
  uint64_t state = run;
  for (size_t i = 0; i < sort_work_bytes(work) / 4; i++) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    ((uint32_t *)work->keys)[i] = (uint32_t)(state >> 32);
  }
}

static double best_microseconds(bench *b, sort_contender *contender, const char *label,
                                const sort_work *work, void *sorted) {
  double best = INFINITY;
  for (uint32_t run = 0; run < b->repeat; run++) {
    if (!work->segments)
      fill_randomly(work, run);
    double ms = 0;
    const char *failure = contender(b->context, work, sorted, &ms);
    if (failure) {
      bench_fail(b, label, failure);
      return NAN;
    }
    best = fmin(best, 1000 * ms);
  }
  return best;
}

static void measure(bench *b, const contest *among, const char *label, const sort_work *work) {
  const size_t size = sort_work_bytes(work), peer = among->count - 1;
  char *expected = calloc(2, size);
  if (!expected || !work->keys) {
    bench_fail(b, label, skr_status_name(SKR_ERROR_MEMORY));
    free(expected);
    return;
  }
  double values[2 * MAX_CONTENDERS - 1];
  values[peer] = best_microseconds(b, among->contenders[peer], label, work, expected);
  for (size_t i = 0; i < peer; i++) {
    values[i] = best_microseconds(b, among->contenders[i], label, work, expected + size);
    values[among->count + i] = values[peer] / values[i];
    if (isfinite(values[i] + values[peer]) && memcmp(expected, expected + size, size) != 0)
      bench_fail(b, label, "HotSort's result is not the peer's");
  }
  bench_row(b, label, values);
  free(expected);
}

static void measure_arrays(bench *b, const contest *among, uint32_t key_bits, uint32_t max_keys) {
  bench_table(b, key_bits == 64 ? "Random 64-bit keys, us" : "Random 32-bit keys, us",
              among->columns, 2 * among->count - 1);
  for (uint32_t count = SKR_MIN(1024, max_keys); count <= max_keys; count *= 2) {
    const sort_work work = {key_bits, count, calloc(count, key_bits / 8), NULL, 0};
    char label[16];
    snprintf(label, sizeof label, "%u", count);
    measure(b, among, label, &work);
    free(work.keys);
  }
}

static void measure_scene(bench *b, const contest *among, const char *path, uint32_t width) {
  sort_work work;
  if (capture_buckets(b, path, width, &work)) {
    uint32_t longest = 0;
    for (size_t i = 0; i < work.segment_count; i++)
      longest = SKR_MAX(longest, work.segments[2 * i + 1]);
    char title[128];
    snprintf(title, sizeof title, "%u keys in %u buckets of up to %u, us", work.count,
             work.segment_count, longest);
    bench_table(b, title, among->columns, 2 * among->count - 1);
    measure(b, among, basename(path), &work);
  }
  free(work.keys);
  free(work.segments);
}

int bench_sort(int argc, char **argv) {
  settings chosen = {.max_keys = 1 << 20, .width = 4096};
  bench b;
  const int status = bench_start(&b, &program, rows, APP_COUNT_OF(rows), &chosen, argc, argv);
  if (status != APP_GO_ON)
    return status;
  const contest *among = contest_for(b.context->device);
  for (uint32_t key_bits = 32; key_bits <= 64 && chosen.max_keys; key_bits *= 2)
    measure_arrays(&b, among, key_bits, chosen.max_keys);
  for (int i = 0; i < b.operand_count; i++)
    measure_scene(&b, among, b.operands[i], chosen.width);
  return bench_finish(&b);
}
