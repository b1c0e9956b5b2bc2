// Encodes a JPEG row by row, over white.
#include "codec/encoder.h"
#include "codec/jpeg_library.h"

#include "base/memory.h"

#include <math.h>

// From this quality on, colour keeps its full resolution: halving it smears the edges of drawings.
enum { FULL_CHROMA_QUALITY = 90 };

typedef struct jpeg_writer {
  skr_jpeg_library library; // first, so that a callback finds the writer through `err`
  struct jpeg_compress_struct jpeg;
  struct jpeg_destination_mgr destination;
  struct jpeg_progress_mgr progress;
  skr_encoder *encoder;
  uint8_t *row;
  uint8_t buffer[4096];
} jpeg_writer;

static void reset_buffer(j_compress_ptr jpeg) {
  jpeg_writer *self = (jpeg_writer *)jpeg->err;
  self->destination.next_output_byte = self->buffer;
  self->destination.free_in_buffer = sizeof self->buffer;
}

static boolean emit_buffer(j_compress_ptr jpeg) {
  const jpeg_writer *self = (jpeg_writer *)jpeg->err;
  skr_jpeg_check((j_common_ptr)jpeg,
                 skr_encoder_emit(self->encoder, self->buffer, sizeof self->buffer));
  reset_buffer(jpeg);
  return TRUE;
}

static void emit_rest(j_compress_ptr jpeg) {
  const jpeg_writer *self = (jpeg_writer *)jpeg->err;
  const size_t size = sizeof self->buffer - self->destination.free_in_buffer;
  skr_jpeg_check((j_common_ptr)jpeg, skr_encoder_emit(self->encoder, self->buffer, size));
}

static void on_progress(j_common_ptr codec) {
  skr_jpeg_check(codec, skr_check_clock(((skr_jpeg_library *)codec->err)->env));
}

static void configure(jpeg_writer *self, const skr_encode_options *options) {
  struct jpeg_compress_struct *jpeg = &self->jpeg;
  jpeg->image_width = self->encoder->width;
  jpeg->image_height = self->encoder->height;
  jpeg->input_components = 4;
  jpeg->in_color_space = JCS_EXT_RGBX;
  jpeg_set_defaults(jpeg);
  jpeg_set_quality(jpeg, (int)options->quality, TRUE);
  if (options->quality >= FULL_CHROMA_QUALITY)
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
  if (options->compression == SKR_COMPRESSION_BEST)
    jpeg_simple_progression(jpeg);
  if (options->dpi >= 1) {
    jpeg->density_unit = 1; // dots to the inch
    jpeg->X_density = jpeg->Y_density = (UINT16)lround(options->dpi);
  }
}

static skr_status begin(skr_encoder *encoder) {
  jpeg_writer *self = encoder->state;
  self->encoder = encoder;
  skr_jpeg_open(encoder->env, &self->library);
  if (encoder->options.compression == SKR_COMPRESSION_BEST)
    SKR_TRY(skr_jpeg_charge(&self->library, encoder->width, encoder->height, 3));
  self->row = skr_alloc(encoder->env, encoder->width, 4);
  if (!self->row)
    return skr_memory_failure(encoder->env);
  if (setjmp(self->library.escape))
    return self->library.status;
  self->jpeg.err = &self->library.errors;
  jpeg_create_compress(&self->jpeg);
  self->destination = (struct jpeg_destination_mgr){.init_destination = reset_buffer,
                                                    .empty_output_buffer = emit_buffer,
                                                    .term_destination = emit_rest};
  self->jpeg.dest = &self->destination;
  self->progress.progress_monitor = on_progress;
  self->jpeg.progress = &self->progress;
  configure(self, &encoder->options);
  jpeg_start_compress(&self->jpeg, TRUE);
  return SKR_OK;
}

static uint8_t *over_white(const uint8_t *from, uint8_t *row, uint32_t width) {
  for (uint8_t *to = row; width; width--, from += 4, to += 4)
    for (int channel = 0; channel < 3; channel++)
      to[channel] = (uint8_t)(255 - ((255U - from[channel]) * from[3] + 127) / 255);
  return row;
}

static void write_scanlines(jpeg_writer *self, const skr_pixels *rows) {
  for (uint32_t y = 0; y < rows->height; y++) {
    const uint8_t *from = skr_pixels_row(rows, y);
    JSAMPROW row =
        self->encoder->options.opaque ? (JSAMPROW)from : over_white(from, self->row, rows->width);
    jpeg_write_scanlines(&self->jpeg, &row, 1);
  }
}

static skr_status write_rows(skr_encoder *encoder, const skr_pixels *rows) {
  jpeg_writer *self = encoder->state;
  if (!setjmp(self->library.escape))
    write_scanlines(self, rows);
  return self->library.status;
}

static skr_status finish(skr_encoder *encoder) {
  jpeg_writer *self = encoder->state;
  if (!setjmp(self->library.escape))
    jpeg_finish_compress(&self->jpeg);
  return self->library.status;
}

static void end(skr_encoder *encoder) {
  jpeg_writer *self = encoder->state;
  skr_jpeg_close(&self->library, (j_common_ptr)&self->jpeg);
  skr_free(self->row);
}

const skr_writer skr_jpeg_writer = {.name = "JPEG",
                                    .media_type = "image/jpeg",
                                    .longest_side = JPEG_MAX_DIMENSION,
                                    .state_size = sizeof(jpeg_writer),
                                    .begin = begin,
                                    .write_rows = write_rows,
                                    .finish = finish,
                                    .end = end};
