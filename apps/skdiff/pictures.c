// Encodes a case's pictures: into files, and into memory for a page that holds them.
//
// Such a page would be three times as large as its screenshots. So the actual picture is stored as
// a patch on the expected one, and the difference as its marks alone; the page puts them together.
#include "skdiff/run.h"

#include "skdiff/os/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static skr_status append(void *bytes, const void *more, size_t size) {
  return app_bytes_append(bytes, more, size) ? SKR_OK : SKR_ERROR_MEMORY;
}

static skr_status encode(skr_context *context, const skr_pixels *pixels, skr_codec codec,
                         skr_compression compression, app_bytes *file) {
  skr_encode_options encoding = SKR_ENCODE_OPTIONS_INIT;
  encoding.codec = codec;
  encoding.compression = compression;
  return skr_encode(context, pixels, &encoding, append, file);
}

skr_status encode_png(skr_context *context, const skr_pixels *pixels, skr_compression compression,
                      app_bytes *png) {
  return encode(context, pixels, SKR_CODEC_PNG, compression, png);
}

// ---- Files

bool save_bytes(skr_context *context, const char *path, const app_bytes *bytes, app_error *error) {
  if (!app_make_parents(path, error))
    return false;
  skr_file *file = NULL;
  const bool saved = skr_file_create(context, path, &file) == SKR_OK &&
                     skr_file_write(file, bytes->data, bytes->size) == SKR_OK &&
                     skr_file_commit(file) == SKR_OK;
  skr_file_destroy(file);
  return saved || app_context_fail(context, error);
}

bool save_picture(case_run *self, role kind, skr_compression compression,
                  const app_output *output) {
  const char *path = output->path;
  skr_codec codec = SKR_CODEC_PNG;
  if (strchr(path, '.'))
    skr_codec_from_name(path, &codec);
  app_bytes file = {0};
  const bool saved = app_output_check(output, &self->detail) &&
                     check_call(self, ACTUAL,
                                encode(self->context, skr_image_pixels(self->images[kind]), codec,
                                       compression, &file)) &&
                     save_bytes(self->context, path, &file, &self->detail);
  free(file.data);
  return saved;
}

// What an earlier run left for this case would be taken for a failure of this one.
static bool update_file(case_run *self, role kind, bool wanted) {
  case_picture *picture = &self->test->pictures[kind];
  const app_output *file = &picture->file;
  if (wanted)
    return picture->saved = save_picture(self, kind, SKR_COMPRESSION_DEFAULT, file);
  return !file->existed || file->needed_by || diff_os_remove_file(file->path) ||
         app_fail(&self->detail, "cannot delete %s: %s", file->path, strerror(errno));
}

// ---- For a page

static const uint8_t *pixel_at(const skr_pixels *pixels, uint32_t x, uint32_t y) {
  return (const uint8_t *)pixels->data + y * pixels->stride + (size_t)x * 4;
}

// Narrows `actual` to the box around all that is not exactly as in `expected`, of the same size.
static void crop_to_patch(const skr_pixels *expected, skr_pixels *actual, case_picture *picture) {
  uint32_t left = actual->width, right = 0, top = actual->height, bottom = 0;
  for (uint32_t y = 0; y < actual->height; y++) {
    if (memcmp(pixel_at(expected, 0, y), pixel_at(actual, 0, y), (size_t)actual->width * 4) == 0)
      continue;
    top = y < top ? y : top;
    bottom = y + 1;
    for (uint32_t x = 0; x < actual->width; x++)
      if (memcmp(pixel_at(expected, x, y), pixel_at(actual, x, y), 4) != 0) {
        left = x < left ? x : left;
        right = x >= right ? x + 1 : right;
      }
  }
  if (!bottom)
    return;
  picture->is_patch = true;
  picture->patch_x = left;
  picture->patch_y = top;
  actual->data = (void *)pixel_at(actual, left, top);
  actual->width = right - left;
  actual->height = bottom - top;
}

// skr_compare() draws what is the same in gray, and what is ignored in gray with a blue tint.
static skr_status encode_marks(skr_context *context, const skr_pixels *difference, app_bytes *png) {
  static const uint8_t tint[4] = {0, 128, 255, 64};
  skr_pixels marks = *difference;
  marks.stride = (size_t)marks.width * 4;
  uint8_t *to = marks.data = calloc(marks.height, marks.stride);
  if (!to)
    return SKR_ERROR_MEMORY;
  for (uint32_t y = 0; y < marks.height; y++)
    for (uint32_t x = 0; x < marks.width; x++, to += 4) {
      const uint8_t *from = pixel_at(difference, x, y);
      if (from[0] != from[2])
        memcpy(to, from[0] > from[2] ? from : tint, 4);
    }
  const skr_status status = encode_png(context, &marks, SKR_COMPRESSION_DEFAULT, png);
  free(marks.data);
  return status;
}

static bool keep_for_page(case_run *self, role kind) {
  case_picture *picture = &self->test->pictures[kind];
  const skr_comparison *result = self->test->comparison;
  skr_pixels pixels = *skr_image_pixels(self->images[kind]);
  if (kind == ACTUAL && result && result->same_size)
    crop_to_patch(skr_image_pixels(self->images[EXPECTED]), &pixels, picture);
  return check_call(self, ACTUAL,
                    kind == DIFFERENCE ? encode_marks(self->context, &pixels, &picture->png)
                                       : encode_png(self->context, &pixels, SKR_COMPRESSION_DEFAULT,
                                                    &picture->png));
}

bool keep_pictures(case_run *self, bool changed) {
  const diff_options *options = self->options;
  const bool for_page = options->reports[REPORT_HTML].path || options->review;
  for (role kind = 0; kind < ROLE_COUNT; kind++) {
    const bool wanted = changed && self->images[kind];
    if ((options->out_dir && !update_file(self, kind, wanted)) ||
        (for_page && wanted && !keep_for_page(self, kind)))
      return false;
  }
  return true;
}
