// skr_compare(): gives each pixel of two pictures a verdict, counts the verdicts, and optionally
// draws them as a difference image. It runs on the host, and needs no device.
#include <skrender/compare.h>

#include "base/bitmap.h"
#include "base/memory.h"
#include "compare/align.h"
#include "compare/antialiasing.h"
#include "compare/delta_e.h"
#include "compare/pixel.h"
#include "compare/verdicts.h"

#include <math.h>
#include <string.h>

typedef struct comparer {
  skr_env *env;
  skr_compare_options options;
  const skr_pixels *given[2];
  skr_pixels copies[2];  // at the common size; their data is NULL unless they are needed
  skr_picture_pair pair; // the given pictures, or the copies
  skr_verdicts verdicts;
  skr_comparison result;
} comparer;

// ---- Pixels whose verdict does not depend on their colour

static int64_t column_of(const comparer *self, int which, uint32_t x) {
  return skr_line_at(self->result.column_gaps, self->given[which]->width, self->verdicts.width, x);
}

static int64_t row_of(const comparer *self, int which, uint32_t y) {
  return skr_line_at(self->result.row_gaps, self->given[which]->height, self->verdicts.height, y);
}

static uint32_t within(double position, uint32_t side) {
  return (uint32_t)fmin(fmax(position, 0), side);
}

// Marks one row of the first picture, in its own columns.
static void mark_ignored_row(const comparer *self, uint32_t y, uint8_t *row) {
  const skr_compare_options *options = &self->options;
  const uint32_t width = self->given[0]->width;
  for (size_t i = 0; i < options->ignored_count; i++) {
    const skr_rect rect = options->ignored[i];
    const uint32_t left = within(floor(rect.x0), width), right = within(ceil(rect.x1), width);
    if (rect.x0 < rect.x1 && rect.y0 < rect.y1 && rect.y0 < y + 1.0 && rect.y1 > y)
      memset(row + left, SKR_VERDICT_IGNORED, right - left);
  }
  const skr_pixels *mask = options->mask;
  for (uint32_t x = 0; mask && y < mask->height && x < SKR_MIN(width, mask->width); x++)
    if (skr_pixel_bytes(mask, x, y)[3] >= 128)
      row[x] = SKR_VERDICT_IGNORED;
}

// A pixel that only one picture has counts as different.
static void mark_ignored_and_gaps(const comparer *self) {
  for (uint32_t y = 0; y < self->verdicts.height; y++) {
    uint8_t *row = skr_verdict_row(&self->verdicts, y);
    const bool in_gap = row_of(self, 0, y) == SKR_IN_GAP || row_of(self, 1, y) == SKR_IN_GAP;
    if (!in_gap)
      mark_ignored_row(self, (uint32_t)row_of(self, 0, y), row);
    // From the right, since the marks move that way to their columns in the common rectangle.
    for (uint32_t x = self->verdicts.width; !self->result.same_size && x--;) {
      const int64_t column = column_of(self, 0, x);
      row[x] = in_gap || column == SKR_IN_GAP || column_of(self, 1, x) == SKR_IN_GAP
                   ? SKR_VERDICT_DIFFERENT
                   : row[column];
    }
  }
}

// Transparent in a gap.
static skr_compared_pixel given_pixel(const comparer *self, int which, uint32_t x, uint32_t y) {
  const int64_t column = column_of(self, which, x), row = row_of(self, which, y);
  return column == SKR_IN_GAP || row == SKR_IN_GAP
             ? (skr_compared_pixel){0}
             : skr_compared_pixel_at(self->given[which], (uint32_t)column, (uint32_t)row);
}

// Makes two pictures of one size, which are equal wherever a pixel has its verdict already. So
// what is ignored cannot sway the test for anti-aliasing next to it.
static skr_status make_copies(comparer *self) {
  const skr_verdicts *verdicts = &self->verdicts;
  for (int which = 0; which < 2; which++) {
    skr_pixels *copy = &self->copies[which];
    SKR_TRY(skr_pixels_allocate(self->env, verdicts->width, verdicts->height, copy));
    copy->format = SKR_FORMAT_RGBA_PREMULTIPLIED;
    for (uint32_t y = 0; y < verdicts->height; y++) {
      SKR_TRY(skr_check_clock(self->env));
      const uint8_t *row = skr_verdict_row(verdicts, y);
      uint8_t *to = (uint8_t *)skr_pixel_bytes(copy, 0, y);
      for (uint32_t x = 0; x < verdicts->width; x++) {
        const skr_compared_pixel pixel =
            given_pixel(self, row[x] == SKR_VERDICT_SAME ? which : 0, x, y);
        for (int i = 0; i < 4; i++)
          *to++ = (uint8_t)pixel.channel[i];
      }
    }
    self->pair.pictures[which] = copy;
  }
  return SKR_OK;
}

// ---- Comparing colours

// The last two pixels that were measured. A changed fill has the same two many times in a row, and
// the perceptual measure is slow.
typedef struct last_measure {
  skr_compared_pixel pixels[2];
  bool looks_same;
} last_measure;

static bool looks_same(const comparer *self, const skr_compared_pixel pixels[2],
                       last_measure *last) {
  if (!(self->options.delta_e > 0))
    return false;
  if (memcmp(last->pixels, pixels, sizeof last->pixels) != 0)
    *last = (last_measure){{pixels[0], pixels[1]},
                           skr_pixel_delta_e(pixels[0], pixels[1]) <= self->options.delta_e};
  return last->looks_same;
}

static void compare_row(comparer *self, uint32_t y) {
  const skr_pixels *a = self->pair.pictures[0], *b = self->pair.pictures[1];
  const uint8_t *row_a = skr_pixel_bytes(a, 0, y), *row_b = skr_pixel_bytes(b, 0, y);
  const bool same_format = a->format == b->format;
  if (same_format && memcmp(row_a, row_b, (size_t)a->width * 4) == 0)
    return;
  uint8_t *verdicts = skr_verdict_row(&self->verdicts, y);
  last_measure last = {.looks_same = true};
  for (uint32_t x = 0; x < a->width; x++) {
    if ((same_format && memcmp(row_a + (size_t)x * 4, row_b + (size_t)x * 4, 4) == 0) ||
        verdicts[x] != SKR_VERDICT_SAME)
      continue;
    const skr_compared_pixel pixels[] = {skr_compared_pixel_at(a, x, y),
                                         skr_compared_pixel_at(b, x, y)};
    const int error = skr_pixel_distance(pixels[0], pixels[1]);
    self->result.largest = SKR_MAX(self->result.largest, (uint32_t)error);
    if (error > self->pair.tolerance && !looks_same(self, pixels, &last))
      verdicts[x] = SKR_VERDICT_DIFFERENT;
  }
}

static void count_verdicts(comparer *self) {
  skr_comparison *result = &self->result;
  for (uint32_t y = 0; y < self->verdicts.height; y++) {
    const uint8_t *row = skr_verdict_row(&self->verdicts, y);
    if (row[0] == SKR_VERDICT_SAME && memcmp(row, row + 1, self->verdicts.width - 1) == 0)
      continue; // they are all the same, as in most rows
    uint32_t forgiven = 0, different = 0, ignored = 0;
    for (uint32_t x = 0; x < self->verdicts.width; x++) {
      forgiven += row[x] == SKR_VERDICT_FORGIVEN;
      different += row[x] == SKR_VERDICT_DIFFERENT;
      ignored += row[x] == SKR_VERDICT_IGNORED;
    }
    result->forgiven += forgiven;
    result->different += different;
    result->ignored += ignored;
  }
}

static skr_status give_verdicts(comparer *self) {
  const skr_compare_options *options = &self->options;
  skr_comparison *result = &self->result;
  const bool ignores = options->ignored_count || options->mask;
  SKR_TRY(skr_find_gaps(self->env, self->given, options->align, result));
  mark_ignored_and_gaps(self);
  if (!result->same_size || (ignores && options->allow_antialiasing))
    SKR_TRY(make_copies(self));
  for (uint32_t y = 0; y < self->verdicts.height; y++) {
    SKR_TRY(skr_check_clock(self->env));
    compare_row(self, y);
  }
  const bool any_error = result->largest > (uint32_t)self->pair.tolerance;
  if (any_error && options->allow_antialiasing)
    SKR_TRY(skr_forgive_antialiasing(self->env, &self->pair, &self->verdicts));
  if (any_error || ignores || !result->same_size)
    count_verdicts(self);
  const double compared = (double)(result->pixels - result->ignored);
  result->alike =
      result->same_size && (result->different <= options->allowed_pixels ||
                            (double)result->different / compared <= options->allowed_share);
  return result->different ? skr_find_regions(self->env, &self->verdicts, result) : SKR_OK;
}

// ---- The picture of the difference

// Pixels that are the same show the first picture over white, as a faint gray at a quarter of its
// contrast, and ignored ones are that with a blue tint. Luma is approximated as (2 R + 5 G + B)
// / 8.
static void draw_row(const comparer *self, uint32_t y, uint8_t *to) {
  static const uint8_t colors[][4] = {
      [SKR_VERDICT_FORGIVEN] = {255, 200, 0, 255}, [SKR_VERDICT_DIFFERENT] = {255, 0, 0, 255}};
  const uint8_t *verdicts = skr_verdict_row(&self->verdicts, y);
  for (uint32_t x = 0; x < self->verdicts.width; x++, to += 4) {
    if (verdicts[x] == SKR_VERDICT_FORGIVEN || verdicts[x] == SKR_VERDICT_DIFFERENT) {
      memcpy(to, colors[verdicts[x]], 4);
      continue;
    }
    const skr_compared_pixel pixel = skr_compared_pixel_at(self->pair.pictures[0], x, y);
    const int *c = pixel.channel;
    const int gray = 255 - SKR_MAX(c[3] - (2 * c[0] + 5 * c[1] + c[2]) / 8, 0) / 4;
    const int tint = verdicts[x] == SKR_VERDICT_IGNORED ? 32 : 0;
    memcpy(to, (uint8_t[]){(uint8_t)(gray - 2 * tint), (uint8_t)(gray - tint), (uint8_t)gray, 255},
           4);
  }
}

static skr_status draw_difference(const comparer *self, skr_image **image) {
  SKR_TRY(skr_image_allocate(self->env, self->verdicts.width, self->verdicts.height, image));
  for (uint32_t y = 0; y < self->verdicts.height; y++)
    draw_row(self, y, (uint8_t *)skr_pixel_bytes(&(*image)->pixels, 0, y));
  return SKR_OK;
}

skr_status skr_compare(skr_context *context, const skr_pixels *a, const skr_pixels *b,
                       const skr_compare_options *options, skr_comparison *result,
                       skr_image **difference) {
  skr_env *env = skr_env_of(context);
  if (difference)
    *difference = NULL;
  comparer self = {.env = env,
                   .options = options ? *options : (skr_compare_options)SKR_COMPARE_OPTIONS_INIT,
                   .given = {a, b}};
  *result = self.result;
  SKR_TRY(skr_check_pixels(env, a));
  SKR_TRY(skr_check_pixels(env, b));
  if (self.options.mask)
    SKR_TRY(skr_check_pixels(env, self.options.mask));
  const uint32_t width = SKR_MAX(a->width, b->width), height = SKR_MAX(a->height, b->height);
  SKR_TRY(skr_check_size(env, width, height));
  self.pair = (skr_picture_pair){.pictures = {a, b},
                                 .width = width,
                                 .height = height,
                                 .tolerance = (int)SKR_MIN(self.options.tolerance, 255)};
  self.result.pixels = (uint64_t)width * height;
  self.result.same_size = a->width == b->width && a->height == b->height;
  self.verdicts =
      (skr_verdicts){.at = skr_alloc_zeroed(env, height, width), .width = width, .height = height};

  skr_status status = self.verdicts.at ? give_verdicts(&self) : skr_memory_failure(env);
  if (status == SKR_OK && difference)
    status = draw_difference(&self, difference);
  if (status == SKR_OK)
    *result = self.result;
  skr_free(self.verdicts.at);
  skr_free(self.copies[0].data);
  skr_free(self.copies[1].data);
  return status;
}
