// Encodes a WebP picture. libwebp takes no bands, so the picture is collected first, in the form
// that libwebp works on: ARGB if it is lossless, and otherwise planes of YUV 4:2:0 and alpha, which
// take 1.5 or 2.5 bytes a pixel.
#include "codec/encoder.h"

#include "base/memory.h"

#include <string.h>
#include <webp/encode.h>

// libwebp has no hook for allocation, so the memory limit is charged about what it takes.
enum { LOSSY_BYTES_PER_PIXEL = 2, ALPHA_BYTES_PER_PIXEL = 13, LOSSLESS_BYTES_PER_PIXEL = 24 };

enum { CHUNK_ROWS = 16 }; // that are converted at once; even, since two rows share their chroma

typedef struct webp_writer {
  WebPPicture picture; // its pixels are ours
  uint8_t *chunk;      // rows of RGBA that wait to be converted
} webp_writer;

static bool is_lossless(const skr_encoder *encoder) {
  return encoder->options.quality == 100;
}

static skr_status fail_version(skr_encoder *encoder) {
  return skr_fail(encoder->env, SKR_ERROR_MISSING, "the installed libwebp is of another version");
}

static skr_status begin(skr_encoder *encoder) {
  webp_writer *self = encoder->state;
  skr_env *env = encoder->env;
  WebPPicture *picture = &self->picture;
  if (!WebPPictureInit(picture))
    return fail_version(encoder);
  const size_t width = encoder->width, height = encoder->height;
  picture->width = picture->argb_stride = picture->y_stride = picture->a_stride = (int)width;
  picture->height = (int)height;
  picture->use_argb = is_lossless(encoder);
  if (picture->use_argb) {
    picture->argb = skr_alloc(env, width * height, 4);
    return picture->argb ? SKR_OK : skr_memory_failure(env);
  }
  picture->uv_stride = (picture->width + 1) / 2;
  const size_t chroma_size = (size_t)picture->uv_stride * ((height + 1) / 2);
  self->chunk = skr_alloc(env, CHUNK_ROWS * width, 4);
  picture->y = self->chunk ? skr_alloc(env, width * height + 2 * chroma_size, 1) : NULL;
  if (!picture->y)
    return skr_memory_failure(env);
  picture->u = picture->y + width * height;
  picture->v = picture->u + chroma_size;
  return SKR_OK;
}

// The plane of alpha is made when the first pixel needs it.
static skr_status store_alpha(skr_encoder *encoder, const WebPPicture *part, size_t top) {
  WebPPicture *picture = &((webp_writer *)encoder->state)->picture;
  const size_t width = encoder->width;
  if (part->a && !picture->a) {
    picture->a = skr_alloc(encoder->env, width, encoder->height);
    if (!picture->a)
      return skr_memory_failure(encoder->env);
    memset(picture->a, 255, width * encoder->height);
    picture->colorspace = WEBP_YUV420A;
  }
  if (part->a)
    memcpy(picture->a + top * width, part->a, width * (size_t)part->height);
  return SKR_OK;
}

// libwebp's planes have no gaps between their rows.
static skr_status convert_chunk(skr_encoder *encoder, size_t top, size_t rows) {
  const webp_writer *self = encoder->state;
  const WebPPicture *picture = &self->picture;
  WebPPicture part;
  (void)!WebPPictureInit(&part);
  part.width = picture->width;
  part.height = (int)rows;
  if (!WebPPictureImportRGBA(&part, self->chunk, part.width * 4))
    return skr_fail(encoder->env, SKR_ERROR_MEMORY, "out of memory while encoding a WebP picture");
  const size_t chroma_width = (size_t)picture->uv_stride;
  memcpy(picture->y + top * encoder->width, part.y, rows * encoder->width);
  memcpy(picture->u + top / 2 * chroma_width, part.u, (rows + 1) / 2 * chroma_width);
  memcpy(picture->v + top / 2 * chroma_width, part.v, (rows + 1) / 2 * chroma_width);
  const skr_status status = store_alpha(encoder, &part, top);
  WebPPictureFree(&part);
  return status;
}

static void store_argb(const uint8_t *from, uint32_t width, uint32_t *to) {
  for (uint32_t x = 0; x < width; x++, from += 4)
    to[x] = (uint32_t)from[3] << 24 | (uint32_t)from[0] << 16 | (uint32_t)from[1] << 8 | from[2];
}

static skr_status write_rows(skr_encoder *encoder, const skr_pixels *rows) {
  const webp_writer *self = encoder->state;
  const size_t width = encoder->width;
  for (uint32_t i = 0; i < rows->height; i++) {
    const size_t y = encoder->rows_written + i, in_chunk = y % CHUNK_ROWS;
    if (is_lossless(encoder)) {
      store_argb(skr_pixels_row(rows, i), rows->width, self->picture.argb + y * width);
      continue;
    }
    memcpy(self->chunk + in_chunk * width * 4, skr_pixels_row(rows, i), width * 4);
    if (in_chunk + 1 == CHUNK_ROWS || y + 1 == encoder->height)
      SKR_TRY(convert_chunk(encoder, y - in_chunk, in_chunk + 1));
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

// It takes a copy of the picture, since WebPPictureFree() forgets our pixels.
static skr_status encode(skr_encoder *encoder, const WebPConfig *config, WebPPicture *picture) {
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
  const bool lossless = is_lossless(encoder);
  // In a lossless file libwebp's quality means effort, and the most is very slow.
  const float quality = lossless ? 50 : (float)encoder->options.quality;
  WebPConfig config;
  WebPPicture picture = ((webp_writer *)encoder->state)->picture;
  if (!WebPConfigPreset(&config, WEBP_PRESET_DRAWING, quality))
    return fail_version(encoder);
  config.lossless = config.exact = lossless;
  config.method = methods[encoder->options.compression];

  const size_t working_bytes =
      (size_t)encoder->width * encoder->height *
      (lossless ? LOSSLESS_BYTES_PER_PIXEL
                : LOSSY_BYTES_PER_PIXEL + (picture.a ? ALPHA_BYTES_PER_PIXEL : 0));
  SKR_TRY(skr_charge(encoder->env, working_bytes));
  const skr_status status = encode(encoder, &config, &picture);
  skr_refund(encoder->env->account, working_bytes);
  return status;
}

static void end(skr_encoder *encoder) {
  const webp_writer *self = encoder->state;
  skr_free(self->chunk);
  skr_free(self->picture.argb);
  skr_free(self->picture.y);
  skr_free(self->picture.a);
}

const skr_writer skr_webp_writer = {.name = "WebP",
                                    .media_type = "image/webp",
                                    .longest_side = WEBP_MAX_DIMENSION,
                                    .state_size = sizeof(webp_writer),
                                    .begin = begin,
                                    .write_rows = write_rows,
                                    .finish = finish,
                                    .end = end};
