// Draws snippets of SVG, and compares what comes out.
#pragma once

#include "filter/suite.h"

#include <skrender/document.h>

// Puts the text in an svg element of 100 x 100 units.
skr_document *load_snippet(const char *format, ...) SKR_PRINTF(1);

// Both destroy the document. The pixels are premultiplied, and the caller frees their data.
skr_pixels draw_transformed(skr_document *document, skr_affine transform, uint32_t width,
                            uint32_t height);
skr_pixels draw_unscaled(skr_document *document);

static inline const uint8_t *pixel_at(const skr_pixels *pixels, uint32_t x, uint32_t y) {
  return (const uint8_t *)pixels->data + y * pixels->stride + (size_t)x * 4;
}

// The largest difference in any channel between `part` and the area of `whole` that begins at (x,
// y).
int largest_difference(const skr_pixels *whole, const skr_pixels *part, uint32_t x, uint32_t y);

// The same for two pictures of one size. It frees both.
int compare_and_free(skr_pixels a, skr_pixels b);
