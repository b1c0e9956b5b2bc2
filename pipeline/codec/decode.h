// The decoders behind skr_image_decode(), one for each format. Each checks the picture's size
// against the limits before it decodes. One that fails may leave an image and a profile for the
// caller to release.
#pragma once

#include "base/bitmap.h"
#include "codec/colors.h"

// An upright picture, with its samples as they are stored.
typedef struct skr_decoded {
  skr_image *image;
  skr_colors colors;
} skr_decoded;

skr_status skr_png_decode(skr_env *env, const uint8_t *bytes, size_t size, skr_decoded *to);
skr_status skr_jpeg_decode(skr_env *env, const uint8_t *bytes, size_t size, skr_decoded *to);
skr_status skr_gif_decode(skr_env *env, const uint8_t *bytes, size_t size, skr_decoded *to);
skr_status skr_webp_decode(skr_env *env, const uint8_t *bytes, size_t size, skr_decoded *to);
skr_status skr_bmp_decode(skr_env *env, const uint8_t *bytes, size_t size, skr_decoded *to);

// An unsigned number of up to four bytes.
static inline uint32_t skr_read_number(const uint8_t *bytes, size_t size, bool big_endian) {
  uint32_t value = 0;
  for (size_t i = 0; i < size; i++)
    value = value << 8 | bytes[big_endian ? i : size - 1 - i];
  return value;
}

// The part of a file that a library has not asked for yet.
typedef struct skr_unread {
  const uint8_t *next;
  size_t left;
} skr_unread;

// Copies up to `size` bytes, and returns how many there were.
size_t skr_unread_take(skr_unread *unread, void *to, size_t size);
