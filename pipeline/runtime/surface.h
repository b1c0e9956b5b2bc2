// The inside of a surface.
#pragma once

#include "base/affine.h"
#include "kernels/formats/image.h"
#include "runtime/context.h"

#include <skrender/surface.h>

struct skr_surface {
  skr_context *context;
  skr_buffer buffer;
  device_image image; // where in `buffer` the pixels lie
  skr_format format;
  bool shared;     // the caller can write to the buffer too
  uint64_t render; // the number of the composition's render that it shows, or 0
};

// The PIXELS_* bits that make the render kernel write `format`.
static inline uint32_t skr_pixels_format(skr_format format) {
  const bool swapped = format == SKR_FORMAT_BGRA || format == SKR_FORMAT_BGRA_PREMULTIPLIED;
  return (swapped ? PIXELS_SWAPPED : 0) | (format <= SKR_FORMAT_BGRA ? PIXELS_STRAIGHT : 0);
}

// Checks the size and the format of a picture that is to be drawn.
skr_status skr_check_target(skr_env *env, uint32_t width, uint32_t height, skr_format format);

// Copies rows between two views of the same width. One core is slower at that than a GPU is at
// drawing them, so many rows are copied on all threads.
void skr_copy_rows(skr_env *env, const skr_pixels *from, const skr_pixels *to, uint32_t first_row);

// The user of skr_copy_band(), a band callback that copies each band to its place in `pixels`.
typedef struct skr_band_target {
  skr_env *env;
  const skr_pixels *pixels;
} skr_band_target;

skr_status skr_copy_band(void *target, uint32_t y, const skr_pixels *band);

// Fails unless the surface is one of this context.
skr_status skr_check_surface(skr_context *context, const skr_surface *surface);

// Makes a surface of the caller's memory, if the open device can write to that. It needs no
// freeing.
bool skr_surface_borrow(skr_context *context, const skr_pixels *pixels, skr_surface *surface);

// Fills a surface that skr_surface_create() has made from pixels of its size and format.
skr_status skr_surface_write(skr_surface *surface, const skr_pixels *pixels);

// A view of a box of whole pixels.
static inline skr_pixels skr_pixels_within(const skr_pixels *pixels, skr_rect box) {
  return (skr_pixels){.data = (char *)pixels->data + (size_t)box.y0 * pixels->stride +
                              (size_t)box.x0 * 4,
                      .stride = pixels->stride,
                      .width = (uint32_t)(box.x1 - box.x0),
                      .height = (uint32_t)(box.y1 - box.y0),
                      .format = pixels->format};
}
