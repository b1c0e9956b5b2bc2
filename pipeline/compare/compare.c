#include <skrender/compare.h>

#include "base/affine.h"
#include "base/bitmap.h"

#include <stdlib.h>
#include <string.h>

typedef struct pixel {
  int channel[4]; // premultiplied RGBA
} pixel;

typedef enum verdict { SAME, FORGIVEN, DIFFERENT } verdict;

typedef struct comparer {
  const skr_pixels *a, *b;
  uint32_t width, height; // that both have
  skr_compare_options options;
  skr_comparison result;
} comparer;

static const uint8_t *bytes_at(const skr_pixels *pixels, uint32_t x, uint32_t y) {
  return (const uint8_t *)pixels->data + y * pixels->stride + (size_t)x * 4;
}

static pixel pixel_at(const skr_pixels *pixels, uint32_t x, uint32_t y) {
  const uint8_t *bytes = bytes_at(pixels, x, y);
  const skr_format format = pixels->format;
  const bool swapped = format == SKR_FORMAT_BGRA || format == SKR_FORMAT_BGRA_PREMULTIPLIED;
  const int weight = format >= SKR_FORMAT_RGBA_PREMULTIPLIED ? 255 : bytes[3];
  pixel read = {{[3] = bytes[3]}};
  for (int i = 0; i < 3; i++)
    read.channel[i] = (bytes[swapped ? 2 - i : i] * weight + 127) / 255;
  return read;
}

// Smoothing moves a little coverage about, along an edge. So a pixel is off by only a part of the
// contrast around it, and the errors of its 3 x 3 neighbourhood add up to less than a quarter of
// that contrast for each pixel. An edge that has moved by a whole pixel makes that a third.
static bool is_antialiasing(const comparer *self, uint32_t x, uint32_t y, int channel, int error) {
  int low[2] = {255, 255};
  int high[2] = {0, 0};
  int sum = 0;
  for (int64_t row = (int64_t)y - 1; row <= y + 1; row++)
    for (int64_t column = (int64_t)x - 1; column <= x + 1; column++)
      for (int side = 0; side < 2; side++) {
        const int value = pixel_at(side ? self->b : self->a,
                                   (uint32_t)SKR_MIN(SKR_MAX(column, 0), self->width - 1),
                                   (uint32_t)SKR_MIN(SKR_MAX(row, 0), self->height - 1))
                              .channel[channel];
        low[side] = SKR_MIN(low[side], value);
        high[side] = SKR_MAX(high[side], value);
        sum += side ? value : -value;
      }
  const int contrast = SKR_MAX(high[0] - low[0], high[1] - low[1]);
  const int tolerance = (int)self->options.tolerance;
  return 4 * (error - tolerance) <= 3 * contrast && 4 * (abs(sum) - 9 * tolerance) <= 9 * contrast;
}

static verdict judge(comparer *self, uint32_t x, uint32_t y) {
  if (x >= self->width || y >= self->height)
    return DIFFERENT;
  if (self->a->format == self->b->format &&
      memcmp(bytes_at(self->a, x, y), bytes_at(self->b, x, y), 4) == 0)
    return SAME;
  const pixel a = pixel_at(self->a, x, y);
  const pixel b = pixel_at(self->b, x, y);
  verdict found = SAME;
  for (int i = 0; i < 4; i++) {
    const int error = abs(a.channel[i] - b.channel[i]);
    self->result.largest = SKR_MAX(self->result.largest, (uint32_t)error);
    if (error > (int)self->options.tolerance && found != DIFFERENT)
      found = self->options.allow_antialiasing && is_antialiasing(self, x, y, i, error) ? FORGIVEN
                                                                                        : DIFFERENT;
  }
  return found;
}

static void mark(const comparer *self, uint32_t x, uint32_t y, verdict found, skr_image *image) {
  static const uint8_t colors[][4] = {
      [FORGIVEN] = {255, 200, 0, 255}, [DIFFERENT] = {255, 0, 0, 255}};
  uint8_t *to = (uint8_t *)bytes_at(&image->pixels, x, y);
  if (found != SAME) {
    memcpy(to, colors[found], 4);
    return;
  }
  const pixel own = pixel_at(self->a, x, y);
  const int darkness =
      own.channel[3] - (2 * own.channel[0] + 5 * own.channel[1] + own.channel[2]) / 8;
  memset(to, 255 - SKR_MAX(darkness, 0) / 4, 3);
  to[3] = 255;
}

static skr_status compare_rows(skr_env *env, comparer *self, uint32_t width, uint32_t height,
                               skr_image *image) {
  skr_comparison *result = &self->result;
  skr_rect box = SKR_NO_RECT;
  for (uint32_t y = 0; y < height; y++) {
    SKR_TRY(skr_check_clock(env));
    for (uint32_t x = 0; x < width; x++) {
      const verdict found = judge(self, x, y);
      result->forgiven += found == FORGIVEN;
      result->different += found == DIFFERENT;
      if (found == DIFFERENT)
        box = skr_rect_union(box, (skr_rect){x, y, x + 1.0, y + 1.0});
      if (image)
        mark(self, x, y, found, image);
    }
  }
  result->pixels = (uint64_t)width * height;
  result->same_size = width == self->width && height == self->height;
  result->alike = result->same_size && (result->different <= self->options.allowed_pixels ||
                                        (double)result->different / (double)result->pixels <=
                                            self->options.allowed_share);
  result->box = result->different ? box : (skr_rect){0};
  return SKR_OK;
}

skr_status skr_compare(skr_context *context, const skr_pixels *a, const skr_pixels *b,
                       const skr_compare_options *options, skr_comparison *result,
                       skr_image **difference) {
  skr_env *env = skr_env_of(context);
  if (difference)
    *difference = NULL;
  comparer self = {a, b, .options = SKR_COMPARE_OPTIONS_INIT};
  *result = self.result;
  if (options)
    self.options = *options;
  SKR_TRY(skr_check_pixels(env, a));
  SKR_TRY(skr_check_pixels(env, b));
  self.options.tolerance = SKR_MIN(self.options.tolerance, 255);
  self.width = SKR_MIN(a->width, b->width);
  self.height = SKR_MIN(a->height, b->height);

  const uint32_t width = SKR_MAX(a->width, b->width);
  const uint32_t height = SKR_MAX(a->height, b->height);
  SKR_TRY(skr_check_size(env, width, height));
  skr_image *image = NULL;
  if (difference)
    SKR_TRY(skr_image_allocate(env, width, height, &image));
  const skr_status status = compare_rows(env, &self, width, height, image);
  if (status != SKR_OK) {
    skr_image_release(image);
    return status;
  }
  if (difference)
    *difference = image;
  *result = self.result;
  return SKR_OK;
}
