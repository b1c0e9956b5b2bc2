// Picture files. Other people's libraries read most of them, but BMP, Exif and the chunks and
// segments that say what the colours mean are read here.
#include "targets.h"

#include <skrender/image.h>

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

// Without this, libpng would drop every chunk that a mutation has touched.
static void mend_checksums(uint8_t *bytes, size_t size) {
  enum { SIGNATURE = 8, FRAME = 12 };
  if (size < SIGNATURE || memcmp(bytes, "\x89PNG", 4) != 0)
    return;
  for (size_t at = SIGNATURE; size - at >= FRAME;) {
    uint32_t word = 0;
    memcpy(&word, bytes + at, sizeof word);
    const size_t length = be32toh(word);
    if (length > size - at - FRAME)
      return;
    word = htobe32((uint32_t)crc32_z(0, bytes + at + 4, length + 4));
    memcpy(bytes + at + 8 + length, &word, sizeof word);
    at += length + FRAME;
  }
}

void fuzz_image(skr_context *context, const char *text, size_t size) {
  uint8_t *bytes = malloc(size + !size);
  REQUIRE(bytes);
  memcpy(bytes, text, size);
  mend_checksums(bytes, size);
  skr_image *managed = NULL, *plain = NULL;
  if (fuzz_accepted(context, skr_image_decode(context, bytes, size, &managed)) &&
      fuzz_accepted(context, skr_image_decode_unmanaged(context, bytes, size, &plain))) {
    const skr_pixels *one = skr_image_pixels(managed), *other = skr_image_pixels(plain);
    REQUIRE(one->width && one->height);
    REQUIRE(one->width == other->width && one->height == other->height);
  }
  skr_image_release(managed);
  skr_image_release(plain);
  free(bytes);
}
