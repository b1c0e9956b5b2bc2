// Decodes a JPEG in grey, YCbCr, RGB or CMYK, through libjpeg.
#include "codec/jpeg_library.h"
#include "codec/reader.h"

#include <jerror.h>
#include <string.h>

// Each scan of a progressive file is a pass over the whole picture, and takes only a few bytes to
// ask for. Encoders write about ten.
enum { MAX_SCANS = 100 };

// Huffman coding spends at least a bit on each block. Arithmetic coding has no such bound.
enum { HUFFMAN_PIXELS_PER_BYTE = 8 * DCTSIZE2 };

// libjpeg can reduce a block of 8 x 8 to as little as one pixel, from its coefficients.
enum { MAX_DCT_SHIFT = 3 };

enum { EXIF_MARKER = JPEG_APP0 + 1, PROFILE_MARKER = JPEG_APP0 + 2 };

typedef struct reader {
  skr_jpeg_library library; // first, so that a callback finds the reader through `err`
  struct jpeg_decompress_struct jpeg;
  struct jpeg_progress_mgr progress;
  skr_colors *colors; // NULL unless they are asked for
  skr_orientation orientation;
  bool ran_out; // of bytes, so that libjpeg has made up an end
} reader;

// ---- libjpeg's callbacks

static void on_progress(j_common_ptr codec) {
  const reader *self = (reader *)codec->err;
  skr_env *env = self->library.env;
  if (self->jpeg.input_scan_number > MAX_SCANS)
    skr_jpeg_check(codec,
                   skr_fail(env, SKR_ERROR_INPUT, "broken JPEG: more than %d scans", MAX_SCANS));
  skr_jpeg_check(codec, skr_check_clock(env));
}

static skr_status fail_short(const reader *self) {
  return skr_fail(self->library.env, SKR_ERROR_INPUT, "broken JPEG: the file ends early");
}

// Many programs write stray bytes or leave out the last marker, which is harmless. Where pixels
// are missing, libjpeg would make them up. Its arithmetic decoder does not say when.
static void on_message(j_common_ptr codec, int level) {
  reader *self = (reader *)codec->err;
  const int code = level < 0 ? codec->err->msg_code : 0;
  self->ran_out |= code == JWRN_JPEG_EOF;
  if (self->ran_out && level < 0 && (code != JWRN_JPEG_EOF || self->jpeg.arith_code))
    skr_jpeg_check(codec, fail_short(self));
}

// libjpeg could keep these segments itself, but in time that is quadratic in their number.
static boolean read_segment(j_decompress_ptr jpeg) {
  static const char exif[] = "Exif\0";
  static const char profile[] = "ICC_PROFILE"; // then the part's number, and the count of parts
  reader *self = (reader *)jpeg->err;
  const uint8_t *bytes = jpeg->src->next_input_byte;
  const size_t left = jpeg->src->bytes_in_buffer;
  const size_t length = left < 2 ? SIZE_MAX : SKR_MAX((size_t)bytes[0] << 8 | bytes[1], 2);
  if (length > left)
    skr_jpeg_check((j_common_ptr)jpeg, fail_short(self));
  jpeg->src->skip_input_data(jpeg, (long)length);
  const size_t size = length - 2;
  bytes += 2;
  if (!self->orientation && size > sizeof exif && memcmp(bytes, exif, sizeof exif) == 0)
    self->orientation = skr_exif_orientation(bytes + sizeof exif, size - sizeof exif);
  const size_t start = sizeof profile + 2;
  if (self->colors && size > start && memcmp(bytes, profile, sizeof profile) == 0)
    skr_jpeg_check((j_common_ptr)jpeg, skr_colors_add_profile(self->library.env, self->colors,
                                                              bytes + start, size - start));
  return TRUE;
}

// ---- The picture

static void read_header(reader *self, const uint8_t *bytes, size_t size) {
  skr_jpeg_library *library = &self->library;
  struct jpeg_decompress_struct *jpeg = &self->jpeg;
  library->errors.emit_message = on_message;
  jpeg->err = &library->errors;
  jpeg_create_decompress(jpeg);
  self->progress.progress_monitor = on_progress;
  jpeg->progress = &self->progress;
  jpeg_mem_src(jpeg, bytes, size);
  jpeg_set_marker_processor(jpeg, EXIF_MARKER, read_segment);
  jpeg_set_marker_processor(jpeg, PROFILE_MARKER, read_segment);
  jpeg_read_header(jpeg, TRUE);

  // Adobe's programs store the inks inverted, and browsers expect that of every file.
  if (self->colors && jpeg->out_color_space == JCS_CMYK)
    self->colors->model = SKR_MODEL_INKS;
  else if (self->colors && jpeg->out_color_space == JCS_GRAYSCALE)
    self->colors->model = SKR_MODEL_GRAY;
  if (jpeg->out_color_space != JCS_CMYK)
    jpeg->out_color_space = JCS_EXT_RGBA;
}

// For a file with several scans, once they are read.
static bool has_every_scan(const struct jpeg_decompress_struct *jpeg) {
  for (int component = 0; component < jpeg->num_components; component++) {
    if (!jpeg->comp_info[component].quant_table)
      return false;
    for (int i = 0; jpeg->progressive_mode && i < DCTSIZE2; i++)
      if (jpeg->coef_bits[component][i] != 0)
        return false;
  }
  return true;
}

// Up to an eighth, the inverse DCT does the reducing: it gives the same means, and skips most of
// the work. The sink does the rest.
static skr_status read_rows(reader *self, skr_row_sink *sink) {
  skr_jpeg_library *library = &self->library;
  struct jpeg_decompress_struct *jpeg = &self->jpeg;
  skr_reduction *rest = &sink->reduction;
  const uint32_t shift = SKR_MIN(SKR_MIN(rest->x_shift, rest->y_shift), MAX_DCT_SHIFT);
  rest->x_shift -= shift;
  rest->y_shift -= shift;
  jpeg->scale_num = 1;
  jpeg->scale_denom = 1U << shift;
  if (jpeg_has_multiple_scans(jpeg))
    SKR_TRY(skr_jpeg_charge(library, jpeg->image_width, jpeg->image_height, jpeg->num_components));
  jpeg_start_decompress(jpeg);
  if (self->ran_out && !has_every_scan(jpeg))
    return fail_short(self);
  SKR_TRY(skr_rows_begin(sink, jpeg->output_width, jpeg->output_height, SKR_ROWS_TOP_DOWN));
  for (uint32_t y = 0; y < jpeg->output_height; y++) {
    jpeg_read_scanlines(jpeg, (uint8_t *[]){skr_row_buffer(sink, y)}, 1);
    SKR_TRY(skr_row_written(sink, y));
  }
  return SKR_OK;
}

static skr_status read_picture(reader *self, skr_reading *reading) {
  struct jpeg_decompress_struct *jpeg = &self->jpeg;
  read_header(self, reading->bytes, reading->size);
  const uint32_t coefficient_bytes = (uint32_t)jpeg->num_components * sizeof(JCOEF);
  reading->header = (skr_file_header){
      .width = jpeg->image_width,
      .height = jpeg->image_height,
      .orientation = self->orientation,
      .most_pixels_per_byte = jpeg->arith_code ? 0 : HUFFMAN_PIXELS_PER_BYTE,
      .working_bytes_per_pixel = jpeg_has_multiple_scans(jpeg) ? coefficient_bytes : 0};
  return reading->rows ? read_rows(self, reading->rows) : SKR_OK;
}

static void read_or_catch(reader *self, skr_reading *reading) {
  if (!setjmp(self->library.escape))
    self->library.status = read_picture(self, reading);
}

skr_status skr_jpeg_read(skr_reading *reading) {
  reader self = {.colors = reading->colors};
  skr_jpeg_open(reading->env, &self.library);
  read_or_catch(&self, reading);
  skr_jpeg_close(&self.library, (j_common_ptr)&self.jpeg);
  return self.library.status;
}
