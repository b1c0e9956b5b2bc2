// Looks through a file's structure for a second frame, and decodes nothing.
#include <skrender/image.h>

#include "codec/reader.h"

#include <string.h>

static size_t color_table_bytes(uint8_t flags) {
  return flags & 0x80 ? (size_t)6 << (flags & 7) : 0;
}

// An extension and an image both end in a chain of blocks, each of which starts with its length.
static bool gif_has_second_image(const uint8_t *bytes, size_t size) {
  enum { SCREEN_BYTES = 13, DESCRIPTOR_BYTES = 10 };
  bool has_image = false;
  for (size_t at = SCREEN_BYTES + color_table_bytes(bytes[10]); at + DESCRIPTOR_BYTES < size;
       at++) {
    if (bytes[at] != '!' && (bytes[at] != ',' || has_image))
      return bytes[at] == ',';
    has_image |= bytes[at] == ',';
    at += bytes[at] == '!' ? 2 : DESCRIPTOR_BYTES + color_table_bytes(bytes[at + 9]) + 1;
    while (at < size && bytes[at])
      at += 1 + bytes[at];
  }
  return false;
}

// The count is in an acTL chunk, before the first IDAT.
static bool png_has_second_frame(const uint8_t *bytes, size_t size) {
  for (uint64_t at = 8; at + 12 <= size && memcmp(bytes + at + 4, "IDAT", 4) != 0;
       at += 12ULL + skr_read_uint(bytes + at, 4, /*big_endian=*/true))
    if (memcmp(bytes + at + 4, "acTL", 4) == 0)
      return skr_read_uint(bytes + at + 8, 4, /*big_endian=*/true) > 1;
  return false;
}

bool skr_is_animated_image_file(const void *file, size_t size) {
  const uint8_t *bytes = file;
  enum { WEBP_FLAGS = 20, WEBP_ANIMATION = 0x02 };
  if (size <= WEBP_FLAGS)
    return false;
  if (memcmp(bytes, "GIF8", 4) == 0)
    return gif_has_second_image(bytes, size);
  if (memcmp(bytes, "\x89PNG", 4) == 0)
    return png_has_second_frame(bytes, size);
  return memcmp(bytes + 8, "WEBPVP8X", 8) == 0 && bytes[WEBP_FLAGS] & WEBP_ANIMATION;
}
