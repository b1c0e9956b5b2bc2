// The public face of the encoders: checks arguments, picks a format, and buffers its bytes.
#include "codec/encoder.h"

#include "base/bitmap.h"
#include "base/memory.h"

#include <string.h>
#include <strings.h>

// Most small files reach the callback in one call. It is under the size for which malloc() maps new
// pages each time.
enum { BUFFER_BYTES = 96 << 10 };

enum { DEFAULT_QUALITY = 90 }; // the least at which a JPEG keeps its colours sharp

static const skr_writer *const writers[] = {
    [SKR_CODEC_PNG] = &skr_png_writer,
    [SKR_CODEC_JPEG] = &skr_jpeg_writer,
    [SKR_CODEC_WEBP] = &skr_webp_writer,
};

const char *skr_codec_media_type(skr_codec codec) {
  return (unsigned)codec < SKR_COUNT_OF(writers) ? writers[codec]->media_type : NULL;
}

bool skr_codec_from_name(const char *name, skr_codec *codec) {
  static const struct {
    const char *extension;
    skr_codec codec;
  } known[] = {{"png", SKR_CODEC_PNG},
               {"jpg", SKR_CODEC_JPEG},
               {"jpeg", SKR_CODEC_JPEG},
               {"webp", SKR_CODEC_WEBP}};
  const char *dot = strrchr(name, '.');
  for (size_t i = 0; i < SKR_COUNT_OF(known); i++)
    if (strcasecmp(dot ? dot + 1 : name, known[i].extension) == 0) {
      *codec = known[i].codec;
      return true;
    }
  return false;
}

skr_status skr_call_writer(skr_env *env, skr_write_callback write, void *user, const void *bytes,
                           size_t size) {
  env->status = SKR_OK;
  const skr_status status = write(user, bytes, size);
  if (status != env->status && status != SKR_OK)
    skr_env_report(env, status, "the write callback failed: %s", skr_status_name(status));
  return status;
}

static void deliver(skr_encoder *encoder, const void *bytes, size_t size) {
  if (encoder->status == SKR_OK && size)
    encoder->status = skr_call_writer(encoder->env, encoder->write, encoder->user, bytes, size);
}

static void flush_buffer(skr_encoder *encoder) {
  deliver(encoder, encoder->buffer, encoder->buffered);
  encoder->buffered = 0;
}

skr_status skr_encoder_emit(skr_encoder *encoder, const void *bytes, size_t size) {
  if (size > BUFFER_BYTES - encoder->buffered)
    flush_buffer(encoder);
  if (size > BUFFER_BYTES) {
    deliver(encoder, bytes, size);
  } else {
    memcpy(encoder->buffer + encoder->buffered, bytes, size);
    encoder->buffered += size;
  }
  return encoder->status;
}

static skr_status check_request(skr_env *env, uint32_t width, uint32_t height,
                                const skr_encode_options *options) {
  if (!skr_codec_media_type(options->codec) ||
      (unsigned)options->compression > SKR_COMPRESSION_BEST)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "there is no such codec or compression");
  if (options->quality > 100)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "a quality of %u is over 100", options->quality);
  if (options->colors && (options->codec != SKR_CODEC_PNG || options->colors - 2 > 254))
    return skr_fail(env, SKR_ERROR_ARGUMENT, "a palette is for PNG, and has from 2 to 256 colours");
  if (!(options->dpi >= 0 && options->dpi <= UINT16_MAX))
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the resolution is not from 0 to 65535 dpi");
  if (!width || !height)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "a picture of %u x %u has no pixels", width, height);
  const skr_writer *writer = writers[options->codec];
  if (SKR_MAX(width, height) > writer->longest_side)
    return skr_fail(env, SKR_ERROR_LIMIT,
                    "a picture of %u x %u is too large for %s, which holds %u pixels on a side",
                    width, height, writer->name, writer->longest_side);
  return skr_check_size(env, width, height);
}

skr_status skr_encoder_open(skr_context *context, uint32_t width, uint32_t height,
                            const skr_encode_options *options, bool inspects,
                            skr_write_callback write, void *user, skr_encoder **encoder) {
  skr_env *env = skr_env_of(context);
  *encoder = NULL;
  skr_encode_options chosen = options ? *options : (skr_encode_options)SKR_ENCODE_OPTIONS_INIT;
  if (chosen.codec == SKR_CODEC_AUTO)
    chosen.codec = SKR_CODEC_PNG;
  SKR_TRY(check_request(env, width, height, &chosen));
  if (!write)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "no write callback was given");
  if (!chosen.quality)
    chosen.quality = DEFAULT_QUALITY;

  skr_encoder *made = skr_alloc(env, 1, sizeof *made);
  if (!made)
    return skr_memory_failure(env);
  *made = (skr_encoder){.env = env,
                        .writer = writers[chosen.codec],
                        .options = chosen,
                        .width = width,
                        .height = height,
                        .inspects = inspects || chosen.colors,
                        .write = write,
                        .user = user};
  made->state = skr_alloc_zeroed(env, 1, made->writer->state_size);
  made->buffer = made->state ? skr_alloc(env, BUFFER_BYTES, 1) : NULL;
  const skr_status status = made->buffer ? made->writer->begin(made) : skr_memory_failure(env);
  if (status == SKR_OK)
    *encoder = made;
  else
    skr_encoder_destroy(made);
  return status;
}

skr_status skr_encoder_create(skr_context *context, uint32_t width, uint32_t height,
                              const skr_encode_options *options, skr_write_callback write,
                              void *user, skr_encoder **encoder) {
  return skr_encoder_open(context, width, height, options, /*inspects=*/false, write, user,
                          encoder);
}

void skr_encoder_destroy(skr_encoder *encoder) {
  if (!encoder)
    return;
  if (encoder->buffer)
    encoder->writer->end(encoder);
  skr_free(encoder->buffer);
  skr_free(encoder->state);
  skr_free(encoder);
}

static skr_status check_and_write(skr_encoder *encoder, const skr_pixels *rows) {
  skr_env *env = encoder->env;
  SKR_TRY(skr_check_pixels(env, rows));
  if (rows->format != SKR_FORMAT_RGBA)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "an encoder takes rows in SKR_FORMAT_RGBA");
  const uint32_t rows_left = encoder->height - encoder->rows_written;
  if (rows->width != encoder->width || rows->height > rows_left)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "%u x %u pixels do not fit the %u x %u that are left",
                    rows->width, rows->height, encoder->width, rows_left);
  SKR_TRY(encoder->writer->write_rows(encoder, rows));
  encoder->rows_written += rows->height;
  if (encoder->rows_written == encoder->height) {
    SKR_TRY(encoder->writer->finish(encoder));
    flush_buffer(encoder);
  }
  return encoder->status;
}

skr_status skr_encoder_write(skr_encoder *encoder, const skr_pixels *rows) {
  if (encoder->status == SKR_OK)
    encoder->status = check_and_write(encoder, rows);
  return encoder->status;
}

skr_status skr_encode(skr_context *context, const skr_pixels *pixels,
                      const skr_encode_options *options, skr_write_callback write, void *user) {
  skr_env *env = skr_env_of(context);
  SKR_TRY(skr_check_pixels(env, pixels));
  skr_image *converted = NULL;
  if (pixels->format != SKR_FORMAT_RGBA) {
    SKR_TRY(skr_image_create(context, pixels, &converted));
    pixels = skr_image_pixels(converted);
  }
  skr_encoder *encoder = NULL;
  skr_status status = skr_encoder_open(context, pixels->width, pixels->height, options,
                                       /*inspects=*/true, write, user, &encoder);
  if (status == SKR_OK)
    status = skr_encoder_write(encoder, pixels);
  skr_encoder_destroy(encoder);
  skr_image_release(converted);
  return status;
}
