// Images on the device. All of a frame's images lie in one buffer of 32-bit words, the image heap,
// so that one launch can sample any of them.
#pragma once

#include "kernels/formats/types.h"

// Colours are sRGB and premultiplied, and channels are whole numbers from 0 to their maximum.
//
//   PIXELS_RGBA8    one word:   a << 24 | b << 16 | g << 8 | r
//   PIXELS_RGBA16   two words:  g << 16 | r,  a << 16 | b
//
// PIXELS_SWAPPED (red and blue change places) and PIXELS_STRAIGHT (not premultiplied) are flags for
// PIXELS_RGBA8. The render kernel can write such pixels, but no kernel reads them.
enum { PIXELS_RGBA8 = 0, PIXELS_SWAPPED = 1, PIXELS_STRAIGHT = 2, PIXELS_RGBA16 = 4 };

typedef struct device_image {
  uint32_t offset; // of the first pixel, in words
  uint32_t stride; // from row to row, in words
  uint32_t width, height;
  uint32_t format; // PIXELS_*
} device_image;

INLINE uint32_t pixel_words(uint32_t format) {
  return format == PIXELS_RGBA16 ? 2 : 1;
}
