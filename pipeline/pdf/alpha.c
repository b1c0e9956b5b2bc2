// Images with transparency.
//
// A PDF holds colour and alpha as two images, and readers scale each by itself. So the colour of a
// transparent pixel shows at the edges of what is beside it. Cairo would make it black, which gives
// everything a dark fringe. Here it is taken from the nearest visible pixel, and Cairo is given the
// two images apart.
#include "pdf/writer.h"

// In pixels. It is enough for a reader that shows a print image on a screen.
enum { BLEED_DISTANCE = 12 };

// Returns whether all are opaque.
static bool take_alphas(const uint32_t *pixels, size_t width, size_t height, uint8_t *alphas,
                        size_t stride) {
  uint32_t all = UINT32_MAX;
  for (size_t y = 0; y < height; y++, pixels += width, alphas += stride)
    for (size_t x = 0; x < width; x++) {
      alphas[x] = (uint8_t)(pixels[x] >> 24);
      all &= pixels[x];
    }
  return all >> 24 == 255;
}

// A pixel's top byte tells how near it is to a visible one, so a plain comparison finds the nearer.
static inline void take_if_nearer(uint32_t *pixel, uint32_t neighbour) {
  const uint32_t one_step = 1U << 24;
  if (neighbour >> 24 > (*pixel >> 24) + 1)
    *pixel = neighbour - one_step;
}

// A chamfer transform: one pass carries colours right and down, and a second left and up.
static void bleed_colors(uint32_t *pixels, size_t width, size_t height) {
  for (size_t y = 0, i = 0; y < height; y++)
    for (size_t x = 0; x < width; x++, i++) {
      pixels[i] = pixels[i] >> 24 ? (pixels[i] & 0xffffff) | (BLEED_DISTANCE + 1U) << 24 : 0;
      take_if_nearer(&pixels[i], x ? pixels[i - 1] : 0);
      take_if_nearer(&pixels[i], y ? pixels[i - width] : 0);
    }
  for (size_t y = height, i = width * height - 1; y--;)
    for (size_t x = width; x--; i--) {
      take_if_nearer(&pixels[i], x + 1 < width ? pixels[i + 1] : 0);
      take_if_nearer(&pixels[i], y + 1 < height ? pixels[i + width] : 0);
    }
}

// Cairo writes an image that is painted through a mask of its size as one with an SMask. In a
// recording, that is written only once however often it is used.
static skr_status record_masked(skr_pdf *pdf, cairo_surface_t *color, cairo_surface_t *alpha,
                                cairo_filter_t filter, cairo_surface_t **both) {
  const cairo_rectangle_t size = {0, 0, cairo_image_surface_get_width(color),
                                  cairo_image_surface_get_height(color)};
  *both = cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, &size);
  cairo_t *cairo = cairo_create(*both);
  cairo_pattern_t *mask = cairo_pattern_create_for_surface(alpha);
  cairo_set_source_surface(cairo, color, 0, 0);
  cairo_pattern_set_filter(cairo_get_source(cairo), filter);
  cairo_pattern_set_filter(mask, filter);
  cairo_mask(cairo, mask);
  const cairo_status_t status = cairo_status(cairo);
  cairo_pattern_destroy(mask);
  cairo_destroy(cairo);
  return skr_pdf_check(pdf, status);
}

skr_status skr_pdf_apply_alpha(skr_pdf *pdf, cairo_filter_t filter, cairo_surface_t **surface) {
  cairo_surface_t *color = *surface, *alpha = NULL;
  uint32_t *pixels = (uint32_t *)cairo_image_surface_get_data(color);
  const uint32_t width = (uint32_t)cairo_image_surface_get_width(color);
  const uint32_t height = (uint32_t)cairo_image_surface_get_height(color);
  skr_status status = skr_pdf_new_surface(pdf, CAIRO_FORMAT_A8, width, height, &alpha);
  if (status == SKR_OK && !take_alphas(pixels, width, height, cairo_image_surface_get_data(alpha),
                                       (size_t)cairo_image_surface_get_stride(alpha))) {
    bleed_colors(pixels, width, height);
    cairo_surface_mark_dirty(color);
    cairo_surface_mark_dirty(alpha);
    status = record_masked(pdf, color, alpha, filter, surface);
    cairo_surface_destroy(color);
  }
  cairo_surface_destroy(alpha);
  return status;
}
