// Decodes a JPEG in grey, YCbCr, RGB or CMYK, and turns it as its Exif orientation says.
#include "codec/decode.h"
#include "codec/jpeg_library.h"

#include "base/memory.h"

#include <string.h>

// Each scan of a progressive file is a pass over the whole picture, and takes only a few bytes to
// ask for. Encoders write about ten.
enum { MOST_SCANS = 100 };

typedef struct reader {
  skr_jpeg_library library;
  struct jpeg_decompress_struct jpeg;
  struct jpeg_progress_mgr progress;
  uint8_t *row;
} reader;

// Where the stored picture's first pixel goes, and how far its next pixel and next row lie.
typedef struct placement {
  uint8_t *first;
  ptrdiff_t across, down;
} placement;

static void on_progress(j_common_ptr codec) {
  const reader *self = (reader *)codec->err;
  skr_env *env = self->library.env;
  if (self->jpeg.input_scan_number > MOST_SCANS)
    skr_jpeg_check(codec,
                   skr_fail(env, SKR_ERROR_INPUT, "broken JPEG: more than %d scans", MOST_SCANS));
  skr_jpeg_check(codec, skr_check_clock(env));
}

static unsigned find_orientation(const struct jpeg_decompress_struct *jpeg) {
  for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next) {
    const unsigned orientation = skr_exif_orientation(marker->data, marker->data_length);
    if (orientation)
      return orientation;
  }
  return 1;
}

static bool swaps_sides(unsigned orientation) {
  return orientation >= 5;
}

static placement place(const skr_pixels *pixels, unsigned orientation) {
  const bool from_right = orientation % 4 >= 2;
  const bool from_bottom =
      orientation == 3 || orientation == 4 || orientation == 7 || orientation == 8;
  const ptrdiff_t x_step = from_right ? -4 : 4;
  const ptrdiff_t y_step = from_bottom ? -(ptrdiff_t)pixels->stride : (ptrdiff_t)pixels->stride;
  uint8_t *first = (uint8_t *)pixels->data + (from_right ? (size_t)(pixels->width - 1) * 4 : 0) +
                   (from_bottom ? (pixels->height - 1) * pixels->stride : 0);
  return swaps_sides(orientation) ? (placement){first, y_step, x_step}
                                  : (placement){first, x_step, y_step};
}

// Adobe's programs store the inks inverted, and browsers expect that of every file.
static void inks_to_rgba(uint8_t *pixel, uint32_t width) {
  for (; width; width--, pixel += 4) {
    for (int channel = 0; channel < 3; channel++)
      pixel[channel] = (uint8_t)((pixel[channel] * pixel[3] + 127) / 255);
    pixel[3] = 255;
  }
}

static void read_rows(reader *self, placement to) {
  const uint32_t width = self->jpeg.output_width;
  while (self->jpeg.output_scanline < self->jpeg.output_height) {
    uint8_t *start = to.first + (ptrdiff_t)self->jpeg.output_scanline * to.down;
    uint8_t *row = to.across == 4 ? start : self->row;
    self->library.call.jpeg_read_scanlines(&self->jpeg, &row, 1);
    if (self->jpeg.out_color_space == JCS_CMYK)
      inks_to_rgba(row, width);
    for (uint32_t x = 0; row != start && x < width; x++)
      memcpy(start + (ptrdiff_t)x * to.across, row + (size_t)x * 4, 4);
  }
}

static skr_status read_picture(reader *self, const uint8_t *bytes, size_t size, skr_image **image) {
  skr_jpeg_library *library = &self->library;
  struct jpeg_decompress_struct *jpeg = &self->jpeg;
  jpeg->err = &library->errors;
  library->call.jpeg_CreateDecompress(jpeg, JPEG_LIB_VERSION, sizeof *jpeg);
  self->progress.progress_monitor = on_progress;
  jpeg->progress = &self->progress;
  library->call.jpeg_mem_src(jpeg, bytes, size);
  library->call.jpeg_save_markers(jpeg, JPEG_APP0 + 1, 0xffff);
  library->call.jpeg_read_header(jpeg, TRUE);

  const unsigned orientation = find_orientation(jpeg);
  const uint32_t width = jpeg->image_width;
  const uint32_t height = jpeg->image_height;
  const bool swapped = swaps_sides(orientation);
  SKR_TRY(
      skr_image_allocate(library->env, swapped ? height : width, swapped ? width : height, image));
  if (library->call.jpeg_has_multiple_scans(jpeg))
    SKR_TRY(skr_jpeg_charge(library, width, height, jpeg->num_components));
  self->row = skr_alloc(library->env, width, 4);
  if (!self->row)
    return skr_memory_failure(library->env);

  if (jpeg->out_color_space != JCS_CMYK)
    jpeg->out_color_space = JCS_EXT_RGBA;
  library->call.jpeg_start_decompress(jpeg);
  read_rows(self, place(&(*image)->pixels, orientation));
  return SKR_OK;
}

static void read_guarded(reader *self, const uint8_t *bytes, size_t size, skr_image **image) {
  if (!setjmp(self->library.escape))
    self->library.status = read_picture(self, bytes, size, image);
}

skr_status skr_jpeg_decode(skr_env *env, const uint8_t *bytes, size_t size, skr_image **image) {
  reader self = {0};
  SKR_TRY(skr_jpeg_open(env, &self.library));
  read_guarded(&self, bytes, size, image);
  skr_jpeg_close(&self.library, (j_common_ptr)&self.jpeg);
  skr_free(self.row);
  return self.library.status;
}
