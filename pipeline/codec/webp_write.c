// Encodes a WebP picture. libwebp takes no bands, so the rows are collected first.
#include "codec/encoder.h"

#include "base/memory.h"

#include <webp/encode.h>

// libwebp has no hook for allocation, so the memory limit is charged about what it takes.
enum { LOSSY_BYTES_PER_PIXEL = 6, LOSSLESS_BYTES_PER_PIXEL = 24 };

typedef struct webp_writer {
  uint32_t *argb;
} webp_writer;

static skr_status begin(skr_encoder *encoder) {
  webp_writer *self = encoder->state;
  self->argb = skr_alloc(encoder->env, (size_t)encoder->width * encoder->height, 4);
  return self->argb ? SKR_OK : skr_memory_failure(encoder->env);
}

static skr_status write_rows(skr_encoder *encoder, const skr_pixels *rows) {
  const webp_writer *self = encoder->state;
  uint32_t *to = self->argb + (size_t)encoder->rows_written * encoder->width;
  for (uint32_t y = 0; y < rows->height; y++) {
    const uint8_t *from = skr_pixels_row(rows, y);
    for (uint32_t x = 0; x < rows->width; x++, from += 4)
      *to++ = (uint32_t)from[3] << 24 | (uint32_t)from[0] << 16 | (uint32_t)from[1] << 8 | from[2];
  }
  return SKR_OK;
}

static int emit(const uint8_t *bytes, size_t size, const WebPPicture *picture) {
  return !size || skr_encoder_emit(picture->custom_ptr, bytes, size) == SKR_OK;
}

static int on_progress(int percent, const WebPPicture *picture) {
  (void)percent;
  skr_encoder *encoder = picture->custom_ptr;
  if (encoder->status == SKR_OK)
    encoder->status = skr_check_clock(encoder->env);
  return encoder->status == SKR_OK;
}

static skr_status encode(skr_encoder *encoder, const WebPConfig *config, WebPPicture *picture) {
  const webp_writer *self = encoder->state;
  picture->use_argb = 1;
  picture->width = picture->argb_stride = (int)encoder->width;
  picture->height = (int)encoder->height;
  picture->argb = self->argb;
  picture->writer = emit;
  picture->progress_hook = on_progress;
  picture->custom_ptr = encoder;
  const bool done = WebPEncode(config, picture);
  const WebPEncodingError error = picture->error_code;
  WebPPictureFree(picture);
  if (done || encoder->status != SKR_OK)
    return encoder->status;
  if (error == VP8_ENC_ERROR_OUT_OF_MEMORY || error == VP8_ENC_ERROR_BITSTREAM_OUT_OF_MEMORY)
    return skr_fail(encoder->env, SKR_ERROR_MEMORY, "out of memory while encoding a WebP picture");
  return skr_fail(encoder->env, SKR_ERROR_LIMIT,
                  "the picture has too much detail for WebP at this quality (libwebp's error %d)",
                  (int)error);
}

static skr_status finish(skr_encoder *encoder) {
  static const int methods[] = {
      [SKR_COMPRESSION_FAST] = 0, [SKR_COMPRESSION_DEFAULT] = 3, [SKR_COMPRESSION_BEST] = 6};
  const bool lossless = encoder->options.quality == 100;
  // In a lossless file libwebp's quality means effort, and the most is very slow.
  const float quality = lossless ? 50 : (float)encoder->options.quality;
  WebPConfig config;
  WebPPicture picture;
  if (!WebPConfigPreset(&config, WEBP_PRESET_DRAWING, quality) || !WebPPictureInit(&picture))
    return skr_fail(encoder->env, SKR_ERROR_MISSING, "the installed libwebp is of another version");
  config.lossless = config.exact = lossless;
  config.method = methods[encoder->options.compression];

  const size_t working_bytes = (size_t)encoder->width * encoder->height *
                               (lossless ? LOSSLESS_BYTES_PER_PIXEL : LOSSY_BYTES_PER_PIXEL);
  SKR_TRY(skr_charge(encoder->env, working_bytes));
  const skr_status status = encode(encoder, &config, &picture);
  skr_refund(encoder->env->account, working_bytes);
  return status;
}

static void end(skr_encoder *encoder) {
  skr_free(((webp_writer *)encoder->state)->argb);
}

const skr_writer skr_webp_writer = {.name = "WebP",
                                    .media_type = "image/webp",
                                    .longest_side = WEBP_MAX_DIMENSION,
                                    .state_size = sizeof(webp_writer),
                                    .begin = begin,
                                    .write_rows = write_rows,
                                    .finish = finish,
                                    .end = end};
