// Averages the rows of an image into a smaller level as they are decoded.
#include "codec/rows.h"

#include <string.h>

// The clock is read once for so many rows: reading it costs as much as decoding a short row.
enum { ROWS_PER_CLOCK_CHECK = 16 };

skr_status skr_rows_begin(skr_row_sink *sink, uint32_t width, uint32_t height,
                          skr_row_order order) {
  sink->width = width;
  sink->height = height;
  sink->order = order;
  SKR_TRY(skr_pixels_allocate(sink->env, skr_reduced_side(width, sink->reduction.x_shift),
                              skr_reduced_side(height, sink->reduction.y_shift), &sink->level));
  if (skr_is_full_size(sink->reduction))
    return SKR_OK;
  SKR_TRY(skr_pixels_allocate(sink->env, width, order == SKR_ROWS_TOP_DOWN ? 1 : height,
                              &sink->unreduced));
  sink->sums = skr_alloc_zeroed(sink->env, sink->level.width, sizeof *sink->sums);
  return sink->sums ? SKR_OK : skr_memory_failure(sink->env);
}

uint8_t *skr_row_buffer(const skr_row_sink *sink, uint32_t y) {
  const skr_pixels *rows = sink->unreduced.data ? &sink->unreduced : &sink->level;
  return (uint8_t *)rows->data + y % rows->height * rows->stride;
}

// How many of `side` pixels lie under pixel `index` of the level.
static uint32_t pixels_under(uint32_t index, uint32_t shift, uint32_t side) {
  return SKR_MIN(1U << shift, side - (index << shift));
}

// Colours are weighted by their alpha, so that those of transparent pixels do not show.
static void add_to_sums(const skr_row_sink *sink, const uint8_t *pixel) {
  const uint32_t columns = sink->level.width, shift = sink->reduction.x_shift, width = sink->width;
  for (uint32_t x = 0; x < columns; x++) {
    uint64_t red = 0, green = 0, blue = 0, alpha = 0;
    for (uint32_t left = pixels_under(x, shift, width); left; left--, pixel += 4) {
      const uint64_t weight = pixel[3];
      red += pixel[0] * weight;
      green += pixel[1] * weight;
      blue += pixel[2] * weight;
      alpha += weight;
    }
    uint64_t *sum = sink->sums[x];
    sum[0] += red;
    sum[1] += green;
    sum[2] += blue;
    sum[3] += alpha;
  }
}

static uint8_t rounded_quotient(uint64_t dividend, uint64_t divisor) {
  return divisor ? (uint8_t)((dividend + divisor / 2) / divisor) : 0;
}

// Writes row `y` of the level, and clears the sums for the next.
static void store_means(const skr_row_sink *sink, uint32_t y) {
  const uint64_t rows = pixels_under(y, sink->reduction.y_shift, sink->height);
  uint8_t *pixel = (uint8_t *)sink->level.data + y * sink->level.stride;
  for (uint32_t x = 0; x < sink->level.width; x++, pixel += 4) {
    const uint64_t *sum = sink->sums[x];
    for (int channel = 0; channel < 3; channel++)
      pixel[channel] = rounded_quotient(sum[channel], sum[3]);
    pixel[3] =
        rounded_quotient(sum[3], rows * pixels_under(x, sink->reduction.x_shift, sink->width));
  }
  memset(sink->sums, 0, sink->level.width * sizeof *sink->sums);
}

// Colours are converted before they are averaged, as they would be if the picture were drawn from
// its full size.
static void reduce_row(const skr_row_sink *sink, uint32_t y) {
  const uint32_t shift = sink->reduction.y_shift;
  uint8_t *row = skr_row_buffer(sink, y);
  skr_convert_run(sink->conversion, row, sink->width);
  add_to_sums(sink, row);
  if ((y + 1) >> shift != y >> shift || y + 1 == sink->height)
    store_means(sink, y >> shift);
}

skr_status skr_row_written(skr_row_sink *sink, uint32_t y) {
  if (sink->unreduced.data && sink->order == SKR_ROWS_TOP_DOWN)
    reduce_row(sink, y);
  return y % ROWS_PER_CLOCK_CHECK ? SKR_OK : skr_check_clock(sink->env);
}

static skr_status finish_level(skr_row_sink *sink) {
  if (!sink->unreduced.data)
    return skr_convert_pixels(sink->env, sink->conversion, &sink->level);
  if (sink->order == SKR_ROWS_TOP_DOWN)
    return SKR_OK;
  sink->order = SKR_ROWS_TOP_DOWN; // all rows are there now
  for (uint32_t y = 0; y < sink->height; y++)
    SKR_TRY(skr_row_written(sink, y));
  return SKR_OK;
}

skr_status skr_rows_end(skr_row_sink *sink, skr_status status, skr_pixels *level) {
  if (status == SKR_OK)
    status = finish_level(sink);
  if (status == SKR_OK)
    *level = sink->level;
  else
    skr_free(sink->level.data);
  skr_free(sink->unreduced.data);
  skr_free(sink->sums);
  return status;
}
