// What the tests of the codecs share.
#pragma once

#include "support/plain_context.h"

#include <skrender/encode.h>
#include <skrender/image.h>

// A file in memory. All zeros is an empty one; free(bytes) ends it.
typedef struct memory_file {
  uint8_t *bytes;
  size_t size;
} memory_file;

// An skr_write_callback for a memory_file.
skr_status append_bytes(void *file, const void *bytes, size_t size);

typedef enum texture {
  TEXTURE_NOISE,  // cannot be compressed
  TEXTURE_BLOCKS, // flat colours
  TEXTURE_SMOOTH, // gradients
} texture;

// RGBA pixels with a gap between the rows; free(data) ends them.
skr_pixels make_pixels(uint32_t width, uint32_t height, texture kind, bool opaque, bool gray);

static inline uint8_t *pixel_at(const skr_pixels *pixels, uint32_t x, uint32_t y) {
  return (uint8_t *)pixels->data + y * pixels->stride + (size_t)x * 4;
}

// The most that any channel differs by.
int largest_difference(const skr_pixels *a, const skr_pixels *b);

memory_file encode(skr_context *context, const skr_pixels *pixels,
                   const skr_encode_options *options);
memory_file encode_as(skr_context *context, const skr_pixels *pixels, skr_codec codec,
                      uint32_t quality);

// Frees the file.
skr_image *decode(skr_context *context, memory_file file);

// Appends a PNG's chunk.
void append_chunk(memory_file *file, const void *name_and_data, size_t size);

// A copy of a PNG or a JPEG, with Exif data that gives this orientation.
memory_file with_orientation(memory_file plain, skr_codec codec, uint8_t orientation);

int run_png_tests(void);
int run_format_tests(void);
int run_color_tests(void);
int run_level_tests(void);
int run_file_tests(void);
int run_quantizer_tests(void);
