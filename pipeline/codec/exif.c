// Finds the orientation in Exif data: a TIFF header, then a directory of 12-byte entries.
#include "codec/decode.h"

#include <string.h>

enum { HEADER_BYTES = 8, ENTRY_BYTES = 12, TAG_ORIENTATION = 0x0112, TYPE_SHORT = 3 };

static uint32_t read_number(const uint8_t *bytes, unsigned size, bool big_endian) {
  uint32_t value = 0;
  for (unsigned i = 0; i < size; i++)
    value = value << 8 | bytes[big_endian ? i : size - 1 - i];
  return value;
}

unsigned skr_exif_orientation(const uint8_t *bytes, size_t size) {
  static const char label[] = "Exif\0";
  if (size < sizeof label + HEADER_BYTES || memcmp(bytes, label, sizeof label) != 0)
    return 0;
  const uint8_t *tiff = bytes + sizeof label;
  size -= sizeof label;
  const bool big_endian = tiff[0] == 'M';
  size_t at = read_number(tiff + 4, 4, big_endian);
  if (at > size - 2)
    return 0;
  uint32_t entries = read_number(tiff + at, 2, big_endian);
  for (at += 2; entries && size - at >= ENTRY_BYTES; entries--, at += ENTRY_BYTES)
    if (read_number(tiff + at, 2, big_endian) == TAG_ORIENTATION &&
        read_number(tiff + at + 2, 2, big_endian) == TYPE_SHORT) {
      const uint32_t orientation = read_number(tiff + at + 8, 2, big_endian);
      return orientation <= 8 ? orientation : 0;
    }
  return 0;
}
