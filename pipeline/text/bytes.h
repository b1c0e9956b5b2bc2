// Big-endian numbers in a font's tables. Whatever lies outside a table reads as zero.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define SKR_FONT_TAG(text)                                                                         \
  ((uint32_t)(uint8_t)(text)[0] << 24 | (uint32_t)(uint8_t)(text)[1] << 16 |                       \
   (uint32_t)(uint8_t)(text)[2] << 8 | (uint32_t)(uint8_t)(text)[3])

typedef struct skr_font_bytes {
  const uint8_t *data;
  size_t size;
} skr_font_bytes;

static inline uint32_t skr_font_number(skr_font_bytes bytes, size_t at, size_t width) {
  if (at > bytes.size || bytes.size - at < width)
    return 0;
  uint32_t value = 0;
  for (size_t i = 0; i < width; i++)
    value = value << 8 | bytes.data[at + i];
  return value;
}

static inline uint32_t skr_font_u8(skr_font_bytes bytes, size_t at) {
  return skr_font_number(bytes, at, 1);
}

static inline uint32_t skr_font_u16(skr_font_bytes bytes, size_t at) {
  return skr_font_number(bytes, at, 2);
}

static inline uint32_t skr_font_u32(skr_font_bytes bytes, size_t at) {
  return skr_font_number(bytes, at, 4);
}

static inline double skr_font_i16(skr_font_bytes bytes, size_t at) {
  return (int16_t)skr_font_u16(bytes, at);
}

// OpenType's F2DOT14 and Fixed: 14 and 16 bits after the binary point.
static inline double skr_font_f2dot14(skr_font_bytes bytes, size_t at) {
  return skr_font_i16(bytes, at) / 16384;
}

static inline double skr_font_fixed(skr_font_bytes bytes, size_t at) {
  return (int32_t)skr_font_u32(bytes, at) / 65536.0;
}

// The rest of the table from `at` on.
static inline skr_font_bytes skr_font_from(skr_font_bytes bytes, size_t at) {
  return at < bytes.size ? (skr_font_bytes){bytes.data + at, bytes.size - at} : (skr_font_bytes){0};
}

// Reads an offset of `width` bytes at `at`, and returns the table that it points to. A null offset
// gives an empty table.
static inline skr_font_bytes skr_font_follow(skr_font_bytes bytes, size_t at, size_t width) {
  const uint32_t offset = skr_font_number(bytes, at, width);
  return offset ? skr_font_from(bytes, offset) : (skr_font_bytes){0};
}
