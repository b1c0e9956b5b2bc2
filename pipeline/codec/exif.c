// Exif data is a TIFF header, then a directory of 12-byte entries.
#include "codec/exif.h"

#include "codec/decode.h"

#include <string.h>

enum { HEADER_BYTES = 8, ENTRY_BYTES = 12, TAG_ORIENTATION = 0x0112, TYPE_SHORT = 3 };

skr_orientation skr_exif_orientation(const uint8_t *tiff, size_t size) {
  if (size < HEADER_BYTES)
    return 0;
  const bool big_endian = tiff[0] == 'M';
  size_t at = skr_read_number(tiff + 4, 4, big_endian);
  if (at > size - 2)
    return 0;
  uint32_t entries = skr_read_number(tiff + at, 2, big_endian);
  for (at += 2; entries && size - at >= ENTRY_BYTES; entries--, at += ENTRY_BYTES)
    if (skr_read_number(tiff + at, 2, big_endian) == TAG_ORIENTATION &&
        skr_read_number(tiff + at + 2, 2, big_endian) == TYPE_SHORT) {
      const uint32_t orientation = skr_read_number(tiff + at + 8, 2, big_endian);
      return orientation <= 8 ? orientation : 0;
    }
  return 0;
}

static bool swaps_sides(skr_orientation orientation) {
  return orientation >= 5;
}

skr_status skr_allocate_upright(skr_env *env, uint32_t width, uint32_t height,
                                skr_orientation orientation, skr_image **upright) {
  const bool swapped = swaps_sides(orientation);
  return skr_image_allocate(env, swapped ? height : width, swapped ? width : height, upright);
}

void skr_place_row(const uint8_t *row, uint32_t y, skr_orientation orientation,
                   const skr_pixels *upright) {
  const bool swapped = swaps_sides(orientation);
  const bool from_right = orientation % 4 >= 2;
  const bool from_bottom =
      orientation == 3 || orientation == 4 || orientation == 7 || orientation == 8;
  const ptrdiff_t x_step = from_right ? -4 : 4;
  const ptrdiff_t y_step = from_bottom ? -(ptrdiff_t)upright->stride : (ptrdiff_t)upright->stride;
  uint8_t *start = (uint8_t *)upright->data + (from_right ? (size_t)(upright->width - 1) * 4 : 0) +
                   (from_bottom ? (upright->height - 1) * upright->stride : 0) +
                   y * (swapped ? x_step : y_step);
  const ptrdiff_t step = swapped ? y_step : x_step;
  const ptrdiff_t length = swapped ? upright->height : upright->width;
  for (ptrdiff_t x = 0; x < length; x++)
    memcpy(start + x * step, row + x * 4, 4);
}
