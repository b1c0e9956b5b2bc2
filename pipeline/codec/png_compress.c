// Matching runs (png_runs.h) gives the smallest strips short of zlib's, but its time grows with the
// number of runs. So a strip with too many goes to ISA-L. docs/performance.md measures both.
#include "codec/png_compress.h"

#include "base/memory.h"
#include "codec/png_runs.h"

#include <string.h>

// The most runs in 100 pixels that are matched. Among sharp edges, more would cost several times
// ISA-L's time to save a tenth. In a gradient they save half; only a photograph has more still.
enum { SHARP_RUNS = 14, SMOOTH_RUNS = 70, INDEX_RUNS = 30, FAST_RUNS = 5, ALL_RUNS = 200 };

// Up to this size matching takes under a millisecond, however many runs there are.
enum { SMALL_PICTURE_PIXELS = 256 * 256 };

typedef struct worker_memory {
  uint8_t *lines;
  uint8_t *trial; // compressed bytes, for SKR_DEFLATE_BEST
  skr_run_scratch scratch;
} worker_memory;

struct skr_png_compressor {
  const skr_png_format *format;
  skr_deflate_effort effort;
  bool small;
  skr_deflaters *deflaters;
  // One block for everything. Each part has room for the worst case, and little of it is touched.
  uint8_t *memory;
  uint8_t *slots;
  size_t slot_size;
  worker_memory of_worker[];
};

// Whoever gives up colours wants a small file, and dither has no runs.
static skr_deflate_effort choose_effort(const skr_encode_options *options) {
  if (options->compression == SKR_COMPRESSION_DEFAULT)
    return options->colors ? SKR_DEFLATE_THOROUGH : SKR_DEFLATE_FAST;
  return options->compression == SKR_COMPRESSION_FAST ? SKR_DEFLATE_FASTEST : SKR_DEFLATE_BEST;
}

skr_status skr_png_compressor_create(const skr_encoder *encoder, const skr_png_format *format,
                                     uint32_t workers, uint32_t slots, uint32_t strip_rows,
                                     skr_png_compressor **compressor) {
  skr_env *env = encoder->env;
  skr_png_compressor *self =
      skr_alloc_zeroed(env, 1, sizeof *self + workers * sizeof(worker_memory));
  *compressor = self;
  if (!self)
    return skr_memory_failure(env);
  self->format = format;
  self->effort = choose_effort(&encoder->options);
  self->small = (uint64_t)encoder->width * encoder->height <= SMALL_PICTURE_PIXELS;
  const size_t lines_size = strip_rows * (1 + skr_png_row_size(format, encoder->width)) +
                            skr_png_filter_slack(encoder->width);
  const size_t trial_size = self->effort == SKR_DEFLATE_BEST ? skr_deflate_bound(lines_size) : 0;
  skr_run_scratch scratch;
  const size_t scratch_size = skr_run_scratch_plan(encoder->width, strip_rows, &scratch);
  const size_t worker_size = (scratch_size + lines_size + trial_size + 63) / 64 * 64;
  const uint64_t tables_at = (uint64_t)workers * worker_size;
  const uint64_t slots_at = tables_at + (uint64_t)workers * skr_deflater_size(self->effort);
  self->slot_size = skr_deflate_bound(lines_size);
  const uint64_t size = slots_at + (uint64_t)slots * self->slot_size;
  self->memory = skr_alloc_sparse(env, (size_t)SKR_MIN(size, SIZE_MAX), 1);
  if (!self->memory)
    return skr_memory_failure(env);
  self->slots = self->memory + slots_at;
  for (uint32_t i = 0; i < workers; i++) {
    uint8_t *own = self->memory + i * worker_size;
    skr_run_scratch_place(&scratch, own);
    self->of_worker[i] = (worker_memory){
        .scratch = scratch, .lines = own + scratch_size, .trial = own + scratch_size + lines_size};
  }
  return skr_deflaters_create(env, self->effort, workers, self->memory + tables_at,
                              &self->deflaters);
}

void skr_png_compressor_destroy(skr_png_compressor *compressor) {
  if (!compressor)
    return;
  skr_free(compressor->memory);
  skr_deflaters_destroy(compressor->deflaters);
  skr_free(compressor);
}

// `per_100` is one of the *_RUNS.
static uint64_t max_runs(const skr_png_compressor *self, const skr_png_strip *strip,
                         uint32_t per_100) {
  if (self->small)
    per_100 = ALL_RUNS;
  else if (self->effort == SKR_DEFLATE_FASTEST)
    per_100 = FAST_RUNS;
  return (uint64_t)strip->rows.width * strip->rows.height * per_100 / 100;
}

static void compress_indices(const skr_png_compressor *self, uint32_t worker,
                             const skr_png_strip *strip, skr_deflate_piece *piece) {
  const worker_memory *own = &self->of_worker[worker];
  skr_png_index_rows(self->format, &strip->rows, own->lines);
  if (self->effort >= SKR_DEFLATE_THOROUGH ||
      !skr_png_deflate_byte_runs(max_runs(self, strip, INDEX_RUNS), &own->scratch, piece))
    skr_deflate(self->deflaters, worker, piece);
}

static void compress_quickly(const skr_png_compressor *self, uint32_t worker,
                             const skr_png_strip *strip, skr_deflate_piece *piece) {
  const worker_memory *own = &self->of_worker[worker];
  skr_png_filter filter = SKR_PNG_NONE;
  uint32_t runs = SHARP_RUNS;
  if (skr_png_is_smooth(strip)) {
    const bool repeats = skr_png_repeats_rows(strip);
    filter = repeats ? SKR_PNG_NONE : SKR_PNG_UP;
    runs = repeats ? ALL_RUNS : SMOOTH_RUNS;
  }
  if (skr_png_deflate_runs(strip, filter, max_runs(self, strip, runs), own->lines, &own->scratch,
                           piece))
    return;
  skr_png_filter_strip(strip, filter, own->lines);
  skr_deflate(self->deflaters, worker, piece);
}

// Copies a trial into the piece, if that has nothing smaller yet.
static void keep_smaller(const skr_deflate_piece *trial, skr_deflate_piece *piece) {
  if (!trial->to_size || (piece->to_size && piece->to_size <= trial->to_size))
    return;
  memcpy(piece->to, trial->to, trial->to_size);
  piece->to_size = trial->to_size;
  piece->adler = trial->adler;
}

// Compresses the strip roughly under each filter, and then thoroughly under those that came close.
// Unfiltered rows gain most from a long search, so they may lie further behind. On flat colour,
// matching runs may still beat zlib.
static void compress_best(const skr_png_compressor *self, uint32_t worker,
                          const skr_png_strip *strip, skr_deflate_piece *piece) {
  static const struct {
    skr_png_filter filter;
    double handicap;
  } filters[] = {
      {SKR_PNG_NONE, 1.5}, {SKR_PNG_SUB, 1.08}, {SKR_PNG_UP, 1.08}, {SKR_PNG_PAETH, 1.08}};
  const worker_memory *own = &self->of_worker[worker];
  skr_deflate_piece trial = *piece;
  trial.to = own->trial;
  size_t sizes[SKR_COUNT_OF(filters)], least = SIZE_MAX;
  for (size_t i = 0; i < SKR_COUNT_OF(filters); i++) {
    skr_png_filter_strip(strip, filters[i].filter, own->lines);
    skr_deflate_roughly(self->deflaters, worker, &trial);
    sizes[i] = trial.to_size;
    least = SKR_MIN(least, sizes[i]);
  }
  piece->to_size = 0;
  for (size_t i = 0; i < SKR_COUNT_OF(filters); i++) {
    if ((double)sizes[i] > (double)least * filters[i].handicap)
      continue;
    skr_png_filter_strip(strip, filters[i].filter, own->lines);
    skr_deflate(self->deflaters, worker, &trial);
    keep_smaller(&trial, piece);
  }
  if (skr_png_deflate_runs(strip, SKR_PNG_NONE, max_runs(self, strip, SHARP_RUNS), own->lines,
                           &own->scratch, &trial))
    keep_smaller(&trial, piece);
}

void skr_png_compress(const skr_png_compressor *compressor, uint32_t worker, uint32_t slot,
                      const skr_png_strip *strip, skr_deflate_piece *piece) {
  piece->to = compressor->slots + slot * compressor->slot_size;
  piece->from = compressor->of_worker[worker].lines;
  if (compressor->format->color_count) {
    compress_indices(compressor, worker, strip, piece);
  } else if (compressor->effort == SKR_DEFLATE_BEST) {
    compress_best(compressor, worker, strip, piece);
  } else {
    compress_quickly(compressor, worker, strip, piece);
  }
}
