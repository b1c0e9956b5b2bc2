// The helpers of drawing.h. They all draw with the shared context.
#include "filter/drawing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

skr_document *load_snippet(const char *format, ...) {
  char *body = NULL, *text = NULL;
  va_list arguments;
  va_start(arguments, format);
  assert_true(vasprintf(&body, format, arguments) >= 0);
  va_end(arguments);
  assert_true(asprintf(&text,
                       "<svg xmlns='http://www.w3.org/2000/svg' width='100' height='100'>%s</svg>",
                       body) >= 0);
  skr_document *document = NULL;
  expect(skr_document_load(shared_context, text, strlen(text), NULL, &document));
  free(body);
  free(text);
  return document;
}

skr_pixels draw_transformed(skr_document *document, skr_affine transform, uint32_t width,
                            uint32_t height) {
  const skr_pixels pixels = {calloc((size_t)width * height, 4), (size_t)width * 4, width, height,
                             SKR_FORMAT_RGBA_PREMULTIPLIED};
  assert_non_null(pixels.data);
  expect(skr_document_draw(shared_context, document, &transform, &pixels));
  skr_document_destroy(document);
  return pixels;
}

skr_pixels draw_unscaled(skr_document *document) {
  return draw_transformed(document, (skr_affine)SKR_AFFINE_IDENTITY, 100, 100);
}

int largest_difference(const skr_pixels *whole, const skr_pixels *part, uint32_t x, uint32_t y) {
  int largest = 0;
  for (uint32_t row = 0; row < part->height; row++) {
    const uint8_t *a = pixel_at(whole, x, y + row), *b = pixel_at(part, 0, row);
    for (uint32_t i = 0; i < 4 * part->width; i++)
      largest = SKR_MAX(largest, abs(a[i] - b[i]));
  }
  return largest;
}

int compare_and_free(skr_pixels a, skr_pixels b) {
  const int largest = largest_difference(&a, &b, 0, 0);
  free(a.data);
  free(b.data);
  return largest;
}
