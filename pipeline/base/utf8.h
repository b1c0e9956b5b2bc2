// Reading and writing single characters of UTF-8.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { SKR_REPLACEMENT_CHARACTER = 0xfffd };

// Writes up to four bytes, and returns how many.
static inline size_t skr_utf8_put(char *out, uint32_t code) {
  if (code < 0x80) {
    *out = (char)code;
    return 1;
  }
  const size_t size = 2 + (code >= 0x800) + (code >= 0x10000);
  for (size_t i = size - 1; i > 0; i--, code >>= 6)
    out[i] = (char)(0x80 | (code & 0x3f));
  out[0] = (char)(0xff00 >> size | code);
  return size;
}

// The size of the character of two bytes or more that zero-terminated `text` begins with, or 0 if
// it is malformed or not allowed in XML.
static inline size_t skr_utf8_check(const char *text) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  const unsigned char *bytes = (const unsigned char *)text;
  if (bytes[0] < 0xc2 || bytes[0] > 0xf4)
    return 0;
  const size_t size = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
  uint32_t code = bytes[0] & (0x7fU >> size);
  for (size_t i = 1; i < size; i++) {
    if ((bytes[i] & 0xc0) != 0x80)
      return 0;
    code = code << 6 | (bytes[i] & 0x3f);
  }
  const int forbidden = code >> 11 == 0xd800 >> 11 || code >> 1 == 0xfffe >> 1 || code > 0x10ffff;
  return code < least[size] || forbidden ? 0 : size;
}

uint32_t skr_utf8_next_sequence(const char **cursor);

// The next character of zero-terminated UTF-8. A malformed sequence is U+FFFD.
static inline uint32_t skr_utf8_next(const char **cursor) {
  const uint8_t first = (uint8_t) * *cursor;
  if (first >= 0x80)
    return skr_utf8_next_sequence(cursor);
  ++*cursor;
  return first;
}
