// A document's images. A JPEG goes into the PDF as it is, if a reader would then show the same
// colours. Any other image goes in without loss, at its full size.
#include "pdf/writer.h"

#include "codec/levels.h"
#include "codec/reader.h"

#include <stdlib.h>

skr_status skr_pdf_new_surface(skr_pdf *pdf, cairo_format_t format, uint32_t width, uint32_t height,
                               cairo_surface_t **surface) {
  *surface = NULL;
  if (SKR_MAX(width, height) > SKR_PDF_LONGEST_IMAGE_SIDE)
    return skr_fail(pdf->env, SKR_ERROR_LIMIT,
                    "an image of %u x %u is too large for a PDF, which takes %d pixels on a side",
                    width, height, SKR_PDF_LONGEST_IMAGE_SIDE);
  SKR_TRY(skr_pdf_charge(pdf, (size_t)width * height * (format == CAIRO_FORMAT_A8 ? 1 : 4)));
  *surface = cairo_image_surface_create(format, (int)width, (int)height);
  return skr_pdf_check(pdf, cairo_surface_status(*surface));
}

// ---- JPEG

// The markers of ITU-T T.81, table B.1.
enum { SOF0 = 0xc0, SOF2 = 0xc2, RST0 = 0xd0, SOI = 0xd8, EOI = 0xd9, SOS = 0xda };
enum { APP0 = 0xe0, APP14 = 0xee, APP15 = 0xef, COMMENT = 0xfe };

// The length of the entropy-coded data at `bytes`, in which 0xff is followed by 0 or by a restart.
static size_t scan_length(const uint8_t *bytes, size_t size) {
  size_t at = 0;
  while (at + 1 < size &&
         (bytes[at] != 0xff || !bytes[at + 1] || (bytes[at + 1] >= RST0 && bytes[at + 1] < SOI)))
    at++;
  return at;
}

// Copies what a decoder needs. Exif and the like stay behind: they may tell where a photograph was
// taken, or hold a thumbnail of it before it was cropped. Returns the size, or 0 if the file is
// irregular or is coded in a way that PDF lacks.
static size_t copy_coded_picture(const uint8_t *file, size_t size, uint8_t *to) {
  bool has_frame = false;
  size_t written = 0;
  for (size_t at = 0, length = 0; at + 2 <= size && file[at] == 0xff; at += length) {
    const uint8_t marker = file[at + 1];
    length = 2;
    if (marker != SOI && marker != EOI && at + 4 <= size)
      length += skr_read_uint(file + at + 2, 2, /*big_endian=*/true);
    if (length > size - at)
      return 0;
    if (marker == SOS)
      length += scan_length(file + at + length, size - at - length);
    has_frame |= marker >= SOF0 && marker <= SOF2;
    if (marker == COMMENT || (marker > APP0 && marker <= APP15 && marker != APP14))
      continue;
    memcpy(to + written, file + at, length);
    written += length;
    if (marker == EOI)
      return has_frame ? written : 0;
  }
  return 0;
}

static skr_status needs_conversion(skr_pdf *pdf, const skr_image *image, bool *needs) {
  skr_colors colors = {0};
  skr_conversion conversion = {0};
  skr_reading reading = {
      .env = pdf->env, .bytes = image->file, .size = image->file_size, .colors = &colors};
  skr_status status = skr_read_picture(&reading);
  if (status == SKR_OK)
    status = skr_find_conversion(pdf->context, &colors, &conversion);
  skr_free(colors.profile.items);
  *needs = conversion.transform || conversion.from_inks;
  return status;
}

// Leaves `*surface` NULL if the file will not do. Cairo never looks at the surface's pixels.
static skr_status wrap_jpeg(skr_pdf *pdf, const skr_image *image, cairo_surface_t **surface) {
  bool converted = false;
  if (!image->file || image->file[0] != 0xff || image->file[1] != SOI)
    return SKR_OK;
  SKR_TRY(needs_conversion(pdf, image, &converted));
  if (converted)
    return SKR_OK;
  uint8_t *copy = skr_alloc(pdf->env, image->file_size, 1);
  if (!copy)
    return skr_memory_failure(pdf->env);
  const size_t size = copy_coded_picture(image->file, image->file_size, copy);
  if (!size) {
    skr_free(copy);
    return SKR_OK;
  }
  *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)image->stored_width,
                                        (int)image->stored_height);
  const cairo_status_t status =
      cairo_surface_set_mime_data(*surface, CAIRO_MIME_TYPE_JPEG, copy, size, skr_free, copy);
  if (status != CAIRO_STATUS_SUCCESS)
    skr_free(copy);
  return skr_pdf_check(pdf, status);
}

// ---- Pixels

// To Cairo's words of ARGB.
static void copy_pixels(const skr_pixels *from, cairo_surface_t *surface) {
  uint32_t *to = (uint32_t *)cairo_image_surface_get_data(surface);
  const uint8_t *pixel = from->data;
  for (size_t i = 0; i < (size_t)from->width * from->height; i++, pixel += 4)
    to[i] = (uint32_t)pixel[3] << 24 | pixel[0] << 16 | pixel[1] << 8 | pixel[2];
  cairo_surface_mark_dirty(surface);
}

static skr_status wrap_pixels(skr_pdf *pdf, const skr_image *image, cairo_filter_t filter,
                              cairo_surface_t **surface) {
  SKR_TRY(skr_pdf_new_surface(pdf, CAIRO_FORMAT_RGB24, image->stored_width, image->stored_height,
                              surface));
  skr_level level = {.image = image};
  const bool at_hand = skr_image_has_detail(image, level.reduction);
  const skr_status status =
      at_hand ? SKR_OK : skr_make_levels(pdf->context, (skr_level *[]){&level}, 1);
  if (status == SKR_OK)
    copy_pixels(at_hand ? &image->pixels : &level.pixels, *surface);
  skr_free(level.pixels.data);
  return status == SKR_OK ? skr_pdf_apply_alpha(pdf, filter, surface) : status;
}

// ---- Either

// An image in PDF either ends at its edges or repeats.
bool skr_pdf_can_express_image(const skr_pdf_target *target, const skr_node_info *shape) {
  const skr_image *image = shape->image;
  const skr_rect all = {0, 0, image->width, image->height};
  if (SKR_MAX(image->width, image->height) > SKR_PDF_LONGEST_IMAGE_SIDE)
    return false;
  if (shape->kind == SKR_NODE_IMAGE)
    return true;
  const bool stored_whole = (uint64_t)image->stored_width * image->stored_height ==
                            (uint64_t)image->width * image->height;
  skr_affine to_image;
  return (shape->spread == SKR_SPREAD_REPEAT && stored_whole) ||
         (skr_invert(shape->shader_transform, &to_image) &&
          skr_rect_contains(skr_rect_grow(all, 0.01, 0.01),
                            skr_map_rect(to_image, skr_rect_intersect(shape->box, target->area))));
}

// Cairo lists an image among a page's resources once for each use, which is invalid PDF. So each
// further use goes through a small form of its own.
static cairo_pattern_t *source_for_reuse(cairo_surface_t *surface, const skr_image *image,
                                         cairo_filter_t filter) {
  const cairo_rectangle_t size = {0, 0, image->stored_width, image->stored_height};
  cairo_surface_t *form = cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, &size);
  cairo_t *cairo = cairo_create(form);
  cairo_set_source_surface(cairo, surface, 0, 0);
  cairo_pattern_set_filter(cairo_get_source(cairo), filter);
  cairo_paint(cairo);
  cairo_pattern_t *source = cairo_pattern_create_for_surface(form);
  cairo_destroy(cairo);
  cairo_surface_destroy(form);
  return source;
}

skr_status skr_pdf_image_source(skr_pdf *pdf, const skr_node_info *shape,
                                cairo_pattern_t **source) {
  const skr_image *image = shape->image;
  const cairo_filter_t filter =
      shape->sampling == SKR_SAMPLING_NEAREST ? CAIRO_FILTER_NEAREST : CAIRO_FILTER_GOOD;
  const uintptr_t key[] = {(uintptr_t)image, filter};
  cairo_surface_t **surface = skr_pdf_cached_surface(pdf, SKR_KEY_OF(key));
  if (!surface)
    return skr_memory_failure(pdf->env);
  const bool reused = *surface != NULL;
  if (!*surface)
    SKR_TRY(wrap_jpeg(pdf, image, surface));
  if (!*surface)
    SKR_TRY(wrap_pixels(pdf, image, filter, surface));
  skr_affine from_stored = SKR_IDENTITY;
  (void)skr_invert(image->to_stored, &from_stored);
  *source = reused ? source_for_reuse(*surface, image, filter)
                   : cairo_pattern_create_for_surface(*surface);
  if (shape->spread == SKR_SPREAD_REPEAT)
    cairo_pattern_set_extend(*source, CAIRO_EXTEND_REPEAT);
  cairo_pattern_set_filter(*source, filter);
  *source = skr_pdf_place(*source, skr_concat(shape->shader_transform, from_stored));
  return SKR_OK;
}
