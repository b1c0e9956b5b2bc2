// Tells a picture's format from its first bytes, and checks what its header claims.
#include "codec/reader.h"

#include <string.h>

typedef struct file_format {
  const char *name;
  const char *signature; // '?' stands for any byte
  skr_status (*read)(skr_reading *reading);
} file_format;

static const file_format formats[] = {
    {.name = "PNG", .signature = "\x89PNG\r\n\x1a\n", .read = skr_png_read},
    {.name = "JPEG", .signature = "\xff\xd8\xff", .read = skr_jpeg_read},
    {.name = "GIF", .signature = "GIF8?a", .read = skr_gif_read},
    {.name = "WebP", .signature = "RIFF????WEBP", .read = skr_webp_read},
    {.name = "BMP", .signature = "BM", .read = skr_bmp_read},
};

static bool begins_with(const uint8_t *bytes, size_t size, const char *signature) {
  for (size_t i = 0; signature[i]; i++)
    if (i == size || (signature[i] != '?' && bytes[i] != (uint8_t)signature[i]))
      return false;
  return true;
}

static const file_format *format_of(const skr_reading *reading) {
  for (size_t i = 0; i < SKR_COUNT_OF(formats); i++)
    if (begins_with(reading->bytes, reading->size, formats[i].signature))
      return &formats[i];
  return NULL;
}

skr_status skr_read_picture(skr_reading *reading) {
  const file_format *format = format_of(reading);
  if (!format)
    return skr_fail(reading->env, SKR_ERROR_INPUT, "not a PNG, JPEG, GIF, WebP or BMP picture");
  return format->read(reading);
}

skr_status skr_read_picture_header(skr_reading *reading) {
  skr_file_header *header = &reading->header;
  SKR_TRY(skr_read_picture(reading));
  SKR_TRY(skr_check_size(reading->env, header->width, header->height));
  if (!header->stored.width) {
    header->stored.width = header->width;
    header->stored.height = header->height;
  }
  const uint64_t pixels = (uint64_t)header->stored.width * header->stored.height;
  if (header->most_pixels_per_byte && pixels / header->most_pixels_per_byte > reading->size)
    return skr_fail(reading->env, SKR_ERROR_INPUT,
                    "broken %s: the file ends early: %zu bytes cannot hold %u x %u pixels",
                    format_of(reading)->name, reading->size, header->stored.width,
                    header->stored.height);
  return SKR_OK;
}

size_t skr_byte_stream_read(skr_byte_stream *stream, void *to, size_t size) {
  size = SKR_MIN(size, stream->left);
  memcpy(to, stream->next, size);
  stream->next += size;
  stream->left -= size;
  return size;
}
