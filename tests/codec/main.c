#include "codec.h"

#include "os/endian.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

skr_status append_bytes(void *file, const void *bytes, size_t size) {
  memory_file *to = file;
  uint8_t *grown = realloc(to->bytes, to->size + size);
  if (!grown)
    return SKR_ERROR_MEMORY;
  memcpy(grown + to->size, bytes, size);
  *to = (memory_file){grown, to->size + size};
  return SKR_OK;
}

static uint8_t sample(texture kind, uint32_t x, uint32_t y, uint32_t channel, uint64_t *seed) {
  if (kind == TEXTURE_NOISE)
    return (uint8_t)random_bits(seed);
  if (kind == TEXTURE_BLOCKS)
    return (uint8_t)(x / 16 * 71 + y / 16 * 113 + channel * 59);
  const uint32_t ramp = (x * (channel + 1) + y * (4 - channel)) / 4 % 510;
  return (uint8_t)(ramp > 255 ? 510 - ramp : ramp);
}

skr_pixels make_pixels(uint32_t width, uint32_t height, texture kind, bool opaque, bool gray) {
  skr_pixels pixels = {NULL, (size_t)width * 4 + 12, width, height, SKR_FORMAT_RGBA};
  pixels.data = calloc(height, pixels.stride);
  assert_non_null(pixels.data);
  uint64_t seed = width;
  for (uint32_t y = 0; y < height; y++)
    for (uint32_t x = 0; x < width; x++) {
      uint8_t *pixel = pixel_at(&pixels, x, y);
      for (uint32_t channel = 0; channel < 4; channel++)
        pixel[channel] = sample(kind, x, y, channel, &seed);
      if (gray)
        pixel[1] = pixel[2] = pixel[0];
      if (opaque)
        pixel[3] = 255;
    }
  return pixels;
}

int largest_difference(const skr_pixels *a, const skr_pixels *b) {
  assert_int_equal(a->width, b->width);
  assert_int_equal(a->height, b->height);
  int largest = 0;
  for (uint32_t y = 0; y < a->height; y++)
    for (size_t i = 0; i < (size_t)a->width * 4; i++) {
      const int difference = abs(pixel_at(a, 0, y)[i] - pixel_at(b, 0, y)[i]);
      largest = difference > largest ? difference : largest;
    }
  return largest;
}

memory_file encode(skr_context *context, const skr_pixels *pixels,
                   const skr_encode_options *options) {
  memory_file file = {0};
  assert_ok(skr_encode(context, pixels, options, append_bytes, &file));
  return file;
}

memory_file encode_as(skr_context *context, const skr_pixels *pixels, skr_codec codec,
                      uint32_t quality) {
  skr_encode_options options = SKR_ENCODE_OPTIONS_INIT;
  options.codec = codec;
  options.quality = quality;
  return encode(context, pixels, &options);
}

skr_image *decode(skr_context *context, memory_file file) {
  skr_image *image = NULL;
  assert_ok(skr_image_decode(context, file.bytes, file.size, &image));
  free(file.bytes);
  return image;
}

void append_chunk(memory_file *file, const void *name_and_data, size_t size) {
  const uint32_t length = __builtin_bswap32(skr_little_endian_32((uint32_t)size - 4));
  const uint32_t crc =
      __builtin_bswap32(skr_little_endian_32((uint32_t)crc32_z(0, name_and_data, size)));
  assert_ok(append_bytes(file, &length, 4));
  assert_ok(append_bytes(file, name_and_data, size));
  assert_ok(append_bytes(file, &crc, 4));
}

int main(void) {
  return run_png_tests() + run_format_tests() + run_color_tests() + run_level_tests() +
             run_file_tests() + run_quantizer_tests() !=
         0;
}
