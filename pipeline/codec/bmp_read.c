// Decodes a Windows bitmap that is not compressed, as office programs embed them: a file header, an
// information header that may hold bit masks, a palette, and rows from the bottom up.
#include "codec/reader.h"

#include <string.h>

enum {
  FILE_HEADER = 14,
  SHORTEST_INFO = 40,
  INFO_WITH_ALPHA = 56,
  MASKS_AT = FILE_HEADER + SHORTEST_INFO, // within a long header, or else after a short one
};

// Where the fields lie in the file.
enum { ROWS_START_AT = 10, WIDTH_AT = 18, HEIGHT_AT = 22, DEPTH_AT = 28, COMPRESSION_AT = 30 };

enum { BI_RGB = 0, BI_BITFIELDS = 3 }; // the kinds of compression that are none

typedef struct bitmap {
  uint32_t width, height, depth;
  bool top_down;
  const uint8_t *rows;
  size_t stride;
  uint32_t masks[4];       // of red, green, blue and alpha, with over 8 bits a pixel
  uint8_t palette[256][3]; // blue, green and red, with up to 8
} bitmap;

static skr_status fail(skr_env *env, const char *cause) {
  return skr_fail(env, SKR_ERROR_INPUT, "broken BMP: %s", cause);
}

static uint32_t number_at(const uint8_t *bytes, size_t size) {
  return skr_read_uint(bytes, size, false);
}

// `size` reaches up to the rows.
static skr_status read_colors(skr_env *env, const uint8_t *bytes, size_t size, bitmap *self) {
  const size_t info_size = number_at(bytes + FILE_HEADER, 4);
  const bool masked = number_at(bytes + COMPRESSION_AT, 4) == BI_BITFIELDS;
  if (info_size > size - FILE_HEADER || (masked && size < MASKS_AT + 12))
    return fail(env, "the pixels begin within the header");
  for (size_t i = 0; i < 3; i++)
    if (masked)
      self->masks[i] = number_at(bytes + MASKS_AT + 4 * i, 4);
    else // five or eight bits each, with red highest
      self->masks[i] = self->depth == 16 ? 0x7c00U >> 5 * i : 0xff0000U >> 8 * i;
  if (info_size >= INFO_WITH_ALPHA)
    self->masks[3] = number_at(bytes + MASKS_AT + 12, 4);
  if (self->depth < 32)
    self->masks[3] &= (1U << self->depth) - 1;
  for (size_t i = 0, at = FILE_HEADER + info_size; i < 256 && at + 4 <= size; i++, at += 4)
    memcpy(self->palette[i], bytes + at, 3);
  return SKR_OK;
}

static skr_status read_header(skr_env *env, const uint8_t *bytes, size_t size, bitmap *self) {
  if (size < MASKS_AT)
    return fail(env, "the file ends early");
  const size_t start = number_at(bytes + ROWS_START_AT, 4);
  const uint32_t height = number_at(bytes + HEIGHT_AT, 4);
  const uint32_t depth = number_at(bytes + DEPTH_AT, 2);
  const uint32_t compression = number_at(bytes + COMPRESSION_AT, 4);
  if (number_at(bytes + FILE_HEADER, 4) < SHORTEST_INFO ||
      (compression != BI_RGB && compression != BI_BITFIELDS))
    return skr_fail(env, SKR_ERROR_INPUT, "a BMP that is compressed or from OS/2 is not supported");
  if (depth != 1 && depth != 4 && (!depth || depth % 8 || depth > 32))
    return fail(env, "no such depth");
  self->width = number_at(bytes + WIDTH_AT, 4);
  self->top_down = height > INT32_MAX; // it is negative
  self->height = self->top_down ? -height : height;
  self->depth = depth;
  const uint64_t stride = ((uint64_t)self->width * depth + 31) / 32 * 4; // whole words
  if (!stride || start < MASKS_AT)
    return fail(env, "the header is malformed");
  if (start > size || (size - start) / stride < self->height)
    return fail(env, "the file ends early");
  self->rows = bytes + start;
  self->stride = (size_t)stride;
  return read_colors(env, bytes, start, self);
}

// Scales the bits under the mask to a byte.
static uint8_t masked_channel(uint32_t value, uint32_t mask, uint8_t otherwise) {
  return mask ? (uint8_t)(((value & mask) * 255ULL + mask / 2) / mask) : otherwise;
}

static void read_row(const bitmap *self, const uint8_t *from, uint8_t *to) {
  const size_t depth = self->depth;
  for (size_t bit = 0; bit < self->width * depth; bit += depth, to += 4) {
    if (depth > 8) {
      const uint32_t value = number_at(from + bit / 8, depth / 8);
      for (int i = 0; i < 4; i++)
        to[i] = masked_channel(value, self->masks[i], i == 3 ? 255 : 0);
    } else {
      const uint8_t *color =
          self->palette[from[bit / 8] >> (8 - depth - bit % 8) & ((1U << depth) - 1)];
      memcpy(to, (uint8_t[]){color[2], color[1], color[0], 255}, 4);
    }
  }
}

skr_status skr_bmp_read(skr_reading *reading) {
  bitmap self = {0};
  SKR_TRY(read_header(reading->env, reading->bytes, reading->size, &self));
  reading->header = (skr_file_header){.width = self.width, .height = self.height};
  if (!reading->rows)
    return SKR_OK;
  SKR_TRY(skr_rows_begin(reading->rows, self.width, self.height, SKR_ROWS_TOP_DOWN));
  for (uint32_t y = 0; y < self.height; y++) {
    read_row(&self, self.rows + (self.top_down ? y : self.height - 1 - y) * self.stride,
             skr_row_buffer(reading->rows, y));
    SKR_TRY(skr_row_written(reading->rows, y));
  }
  return SKR_OK;
}
