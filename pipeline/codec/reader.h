// The interface of the readers of picture files, one for each format.
//
// A reader is called several times for a file: for its header alone, with the description of its
// colours, and for its rows. It reads the first frame of an animation, and does not turn it.
#pragma once

#include "codec/colors.h"
#include "codec/exif.h"
#include "codec/rows.h"

typedef struct skr_file_header {
  uint32_t width, height; // of the picture, before it is turned
  struct {
    uint32_t left, top, width, height;
  } stored; // the part of the picture that the file has pixels for; all zeros is the whole
  skr_orientation orientation;
  // No valid file of this kind holds more stored pixels in a byte. 0 if there is no such bound.
  uint32_t most_pixels_per_byte;
  // For each stored pixel, the memory that reading needs beside the result.
  uint32_t working_bytes_per_pixel;
} skr_file_header;

typedef struct skr_reading {
  skr_env *env;
  const uint8_t *bytes;
  size_t size;
  skr_file_header header; // set by the reader
  skr_colors *colors;     // set by the reader, unless it is NULL
  skr_row_sink *rows;     // NULL to stop after the header
} skr_reading;

skr_status skr_png_read(skr_reading *reading);
skr_status skr_jpeg_read(skr_reading *reading);
skr_status skr_gif_read(skr_reading *reading);
skr_status skr_webp_read(skr_reading *reading);
skr_status skr_bmp_read(skr_reading *reading);

// Calls the reader that the file's first bytes call for. A header that is over the limits on size,
// or promises more pixels than the file can hold, is refused.
skr_status skr_read_picture_header(skr_reading *reading);

// For a file whose header has been accepted.
skr_status skr_read_picture(skr_reading *reading);

// An unsigned number of up to four bytes.
static inline uint32_t skr_read_uint(const uint8_t *bytes, size_t size, bool big_endian) {
  uint32_t value = 0;
  for (size_t i = 0; i < size; i++)
    value = value << 8 | bytes[big_endian ? i : size - 1 - i];
  return value;
}

// The part of a file that a library has not asked for yet.
typedef struct skr_byte_stream {
  const uint8_t *next;
  size_t left;
} skr_byte_stream;

// Copies up to `size` bytes, and returns how many there were.
size_t skr_byte_stream_read(skr_byte_stream *stream, void *to, size_t size);
