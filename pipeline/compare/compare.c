// skr_compare(): gives each pixel of two pictures a verdict, counts the verdicts, and optionally
// draws them as a difference image. It runs on the host, and needs no device.
#include <skrender/compare.h>

#include "base/affine.h"
#include "base/bitmap.h"
#include "compare/antialiasing.h"
#include "compare/pixel.h"

#include <string.h>

// FORGIVEN is a difference that anti-aliasing explains.
typedef enum verdict { SAME, FORGIVEN, DIFFERENT } verdict;

typedef struct comparer {
  skr_picture_pair pair;
  skr_compare_options options;
  skr_comparison result;
} comparer;

// A pixel that only one picture has counts as different. This also updates the largest error.
static verdict compare_pixel(comparer *self, uint32_t x, uint32_t y) {
  const skr_picture_pair *pair = &self->pair;
  const skr_pixels *a = pair->pictures[0], *b = pair->pictures[1];
  if (x >= pair->width || y >= pair->height)
    return DIFFERENT;
  if (a->format == b->format && memcmp(skr_pixel_bytes(a, x, y), skr_pixel_bytes(b, x, y), 4) == 0)
    return SAME;
  const int error =
      skr_pixel_distance(skr_compared_pixel_at(a, x, y), skr_compared_pixel_at(b, x, y));
  self->result.largest = SKR_MAX(self->result.largest, (uint32_t)error);
  if (error <= pair->tolerance)
    return SAME;
  return self->options.allow_antialiasing && skr_is_antialiasing(pair, x, y) ? FORGIVEN : DIFFERENT;
}

// Forgiven pixels are yellow and different ones red. The rest show the first picture over white, as
// a faint gray at a quarter of its contrast. Luma is approximated as (2 R + 5 G + B) / 8.
static void draw_verdict(const comparer *self, uint32_t x, uint32_t y, verdict found,
                         skr_image *image) {
  static const uint8_t colors[][4] = {
      [FORGIVEN] = {255, 200, 0, 255}, [DIFFERENT] = {255, 0, 0, 255}};
  uint8_t *to = (uint8_t *)skr_pixel_bytes(&image->pixels, x, y);
  if (found != SAME) {
    memcpy(to, colors[found], 4);
    return;
  }
  const skr_compared_pixel pixel = skr_compared_pixel_at(self->pair.pictures[0], x, y);
  const int darkness =
      pixel.channel[3] - (2 * pixel.channel[0] + 5 * pixel.channel[1] + pixel.channel[2]) / 8;
  memset(to, 255 - SKR_MAX(darkness, 0) / 4, 3);
  to[3] = 255;
}

// `width` and `height` cover both pictures. `image` may be NULL.
static skr_status compare_rows(skr_env *env, comparer *self, uint32_t width, uint32_t height,
                               skr_image *image) {
  skr_comparison *result = &self->result;
  skr_rect box = SKR_NO_RECT;
  for (uint32_t y = 0; y < height; y++) {
    SKR_TRY(skr_check_clock(env));
    for (uint32_t x = 0; x < width; x++) {
      const verdict found = compare_pixel(self, x, y);
      result->forgiven += found == FORGIVEN;
      result->different += found == DIFFERENT;
      if (found == DIFFERENT)
        box = skr_rect_union(box, (skr_rect){x, y, x + 1.0, y + 1.0});
      if (image)
        draw_verdict(self, x, y, found, image);
    }
  }
  result->pixels = (uint64_t)width * height;
  result->same_size = width == self->pair.width && height == self->pair.height;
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
  comparer self = {.options = options ? *options : (skr_compare_options)SKR_COMPARE_OPTIONS_INIT};
  *result = self.result;
  SKR_TRY(skr_check_pixels(env, a));
  SKR_TRY(skr_check_pixels(env, b));
  self.pair = (skr_picture_pair){.pictures = {a, b},
                                 .width = SKR_MIN(a->width, b->width),
                                 .height = SKR_MIN(a->height, b->height),
                                 .tolerance = (int)SKR_MIN(self.options.tolerance, 255)};

  const uint32_t width = SKR_MAX(a->width, b->width);
  const uint32_t height = SKR_MAX(a->height, b->height);
  SKR_TRY(skr_check_size(env, width, height));
  if (self.options.allow_antialiasing)
    SKR_TRY(skr_detect_same_antialiasing(env, &self.pair));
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
