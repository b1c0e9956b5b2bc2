// Compares and copies boxes of frames; see changes.h.
#include "codec/animated/changes.h"

#include "codec/encoder.h"
#include "os/endian.h"

#include <math.h>
#include <string.h>

#define ALPHA skr_little_endian_32(0xff000000U)
#define HALF_ALPHA skr_little_endian_32(0x80000000U)

void skr_import_box(const skr_pixels *pixels, skr_pixel_box box, bool binary_alpha,
                    uint32_t *frame) {
  for (uint32_t y = box.y0; y < box.y1; y++) {
    uint32_t *row = frame + (size_t)y * pixels->width;
    memcpy(row + box.x0, skr_pixels_row(pixels, y) + (size_t)box.x0 * 4,
           (size_t)(box.x1 - box.x0) * 4);
    for (uint32_t x = box.x0; binary_alpha && x < box.x1; x++)
      row[x] = row[x] & HALF_ALPHA ? row[x] | ALPHA : 0;
  }
}

void skr_copy_box(const uint32_t *from, uint32_t *to, uint32_t width, skr_pixel_box box) {
  for (uint32_t y = box.y0; y < box.y1; y++) {
    const size_t start = (size_t)y * width + box.x0, size = (size_t)(box.x1 - box.x0) * 4;
    if (from)
      memcpy(to + start, from + start, size);
    else
      memset(to + start, 0, size);
  }
}

skr_pixel_box skr_find_changes(const uint32_t *old, const uint32_t *new, uint32_t width,
                               skr_pixel_box box) {
  skr_pixel_box found = SKR_NO_PIXELS;
  for (uint32_t y = box.y0; y < box.y1; y++) {
    const uint32_t *a = old + (size_t)y * width, *b = new + (size_t)y *width;
    if (memcmp(a + box.x0, b + box.x0, (size_t)(box.x1 - box.x0) * 4) == 0)
      continue;
    skr_pixel_box row = {box.x0, y, box.x1, y + 1};
    while (row.x0 < found.x0 && a[row.x0] == b[row.x0])
      row.x0++;
    while (row.x1 > found.x1 && a[row.x1 - 1] == b[row.x1 - 1])
      row.x1--;
    found = skr_join_boxes(found, row);
  }
  return found;
}

skr_pixel_box skr_find_erasures(const uint32_t *old, const uint32_t *new, uint32_t width,
                                skr_pixel_box box) {
  skr_pixel_box found = SKR_NO_PIXELS;
  for (uint32_t y = box.y0; y < box.y1; y++)
    for (uint32_t x = box.x0; x < box.x1; x++)
      if (!new[(size_t)y * width + x] && old[(size_t)y * width + x])
        found = skr_join_boxes(found, (skr_pixel_box){x, y, x + 1, y + 1});
  return found;
}

// The usual case, in a loop that the compiler can vectorize.
static double cut_by_pixels(const uint32_t *old, const uint32_t *new, uint32_t width,
                            skr_pixel_box box, uint32_t *part) {
  const size_t length = box.x1 - box.x0;
  uint64_t changed = 0;
  uint32_t alphas = ALPHA;
  for (uint32_t y = box.y0; y < box.y1 && alphas == ALPHA; y++, part += length) {
    const uint32_t *a = old + (size_t)y * width + box.x0, *b = new + (size_t)y *width + box.x0;
    for (size_t x = 0; x < length; x++) {
      const bool differs = a[x] != b[x];
      part[x] = differs ? b[x] : 0;
      alphas &= differs ? b[x] : ALPHA;
      changed += differs;
    }
  }
  return alphas == ALPHA ? (double)changed / (double)(length * (box.y1 - box.y0)) : INFINITY;
}

double skr_cut_with_holes(const uint32_t *old, const uint32_t *new, uint32_t width,
                          skr_pixel_box box, uint32_t grain, uint32_t *part) {
  if (grain == 1)
    return cut_by_pixels(old, new, width, box, part);
  double squares = 0, changed = 0;
  uint32_t alphas = ALPHA;
  for (uint32_t top = box.y0; top < box.y1 && alphas == ALPHA; top += grain) {
    for (uint32_t left = box.x0; left < box.x1; left += grain) {
      const skr_pixel_box square = {left, top, SKR_MIN(left + grain, box.x1),
                                    SKR_MIN(top + grain, box.y1)};
      const bool differs = skr_box_has_pixels(skr_find_changes(old, new, width, square));
      squares++;
      changed += differs;
      for (uint32_t y = top; y < square.y1; y++) {
        for (uint32_t x = left; x < square.x1; x++) {
          const uint32_t pixel = new[(size_t)y * width + x];
          part[(size_t)(y - box.y0) * (box.x1 - box.x0) + x - box.x0] = differs ? pixel : 0;
          alphas &= differs ? pixel : ALPHA;
        }
      }
    }
  }
  return alphas == ALPHA ? changed / squares : INFINITY;
}
