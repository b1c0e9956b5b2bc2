// Exif data is a TIFF header, then a directory of 12-byte entries.
#include "codec/exif.h"

#include "codec/reader.h"

enum { HEADER_BYTES = 8, ENTRY_BYTES = 12, TAG_ORIENTATION = 0x0112, TYPE_SHORT = 3 };

skr_orientation skr_exif_orientation(const uint8_t *tiff, size_t size) {
  if (size < HEADER_BYTES)
    return 0;
  const bool big_endian = tiff[0] == 'M';
  size_t at = skr_read_uint(tiff + 4, 4, big_endian);
  if (at > size - 2)
    return 0;
  uint32_t entries = skr_read_uint(tiff + at, 2, big_endian);
  for (at += 2; entries && size - at >= ENTRY_BYTES; entries--, at += ENTRY_BYTES)
    if (skr_read_uint(tiff + at, 2, big_endian) == TAG_ORIENTATION &&
        skr_read_uint(tiff + at + 2, 2, big_endian) == TYPE_SHORT) {
      const uint32_t orientation = skr_read_uint(tiff + at + 8, 2, big_endian);
      return orientation <= 8 ? orientation : 0;
    }
  return 0;
}

skr_affine skr_exif_to_stored(skr_orientation orientation, double width, double height) {
  const skr_affine transforms[] = {
      [0] = {.a = 1, .d = 1},
      [1] = {.a = 1, .d = 1},
      [2] = {.a = -1, .d = 1, .e = width},               // mirrored left to right
      [3] = {.a = -1, .d = -1, .e = width, .f = height}, // half a turn
      [4] = {.a = 1, .d = -1, .f = height},              // mirrored top to bottom
      [5] = {.b = 1, .c = 1},                            // transposed
      [6] = {.b = -1, .c = 1, .f = height},              // shown a quarter turn clockwise
      [7] = {.b = -1, .c = -1, .e = width, .f = height}, // transposed, and half a turn
      [8] = {.b = 1, .c = -1, .e = width},               // shown a quarter turn anticlockwise
  };
  return transforms[orientation];
}
