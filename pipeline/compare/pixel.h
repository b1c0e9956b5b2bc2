// Reads a pixel of any format as premultiplied RGBA. Pictures are compared in that form, so the
// hidden colour of a transparent pixel makes no difference.
#pragma once

#include <skrender/image.h>

#include <stdlib.h>

typedef struct skr_compared_pixel {
  int channel[4]; // premultiplied RGBA, from 0 to 255
} skr_compared_pixel;

static inline const uint8_t *skr_pixel_bytes(const skr_pixels *pixels, uint32_t x, uint32_t y) {
  return (const uint8_t *)pixels->data + y * pixels->stride + (size_t)x * 4;
}

static inline skr_compared_pixel skr_compared_pixel_at(const skr_pixels *pixels, uint32_t x,
                                                       uint32_t y) {
  const uint8_t *bytes = skr_pixel_bytes(pixels, x, y);
  const skr_format format = pixels->format;
  const bool swapped = format == SKR_FORMAT_BGRA || format == SKR_FORMAT_BGRA_PREMULTIPLIED;
  skr_compared_pixel read = {{bytes[swapped ? 2 : 0], bytes[1], bytes[swapped ? 0 : 2], bytes[3]}};
  if (bytes[3] < 255 && format < SKR_FORMAT_RGBA_PREMULTIPLIED)
    for (int i = 0; i < 3; i++)
      read.channel[i] = (read.channel[i] * bytes[3] + 127) / 255;
  return read;
}

// The largest difference in any channel.
static inline int skr_pixel_distance(skr_compared_pixel a, skr_compared_pixel b) {
  int largest = 0;
  for (int i = 0; i < 4; i++)
    if (abs(a.channel[i] - b.channel[i]) > largest)
      largest = abs(a.channel[i] - b.channel[i]);
  return largest;
}
