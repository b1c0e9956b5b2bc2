// Decodes data URIs: "data:", a media type, perhaps ";base64", a comma, and the body. Embedded
// images can be most of a document's bytes, so base 64 has a fast path.
#include "svg/resource/data_uri.h"

#include <string.h>
#include <strings.h>

// Both are above the 64 values of a digit, so one test of several digits or-ed together finds them.
enum { BLANK = 64, INVALID = 128 };

// The value of each ASCII character as a digit of base 64.
#define B BLANK
#define X INVALID
// clang-format off
static const uint8_t sextets[128] = {
     X,  X,  X,  X,  X,  X,  X,  X,  X,  B,  B,  X,  B,  B,  X,  X,
     X,  X,  X,  X,  X,  X,  X,  X,  X,  X,  X,  X,  X,  X,  X,  X,
     B,  X,  X,  X,  X,  X,  X,  X,  X,  X,  X, 62,  X,  X,  X, 63,
    52, 53, 54, 55, 56, 57, 58, 59, 60, 61,  X,  X,  X,  X,  X,  X,
     X,  0,  1,  2,  3,  4,  5,  6,  7,  8,  9, 10, 11, 12, 13, 14,
    15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25,  X,  X,  X,  X,  X,
     X, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40,
    41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51,  X,  X,  X,  X,  X,
};
// clang-format on
#undef B
#undef X

// INVALID is the top bit, which every byte beyond ASCII has.
static uint32_t sextet(uint8_t c) {
  return sextets[c & 127] | (c & INVALID);
}

// White space is allowed anywhere, and the padding may be missing. `out` may be the same as `text`.
// Four valid digits in a row become three bytes at once. Anything else is shifted into `bits` a
// digit at a time, until a group of four is complete.
static bool decode_base64(const uint8_t *text, size_t length, uint8_t *out, size_t *size) {
  const uint8_t *end = text + length;
  while (end > text && (end[-1] == '=' || sextet(end[-1]) == BLANK))
    end--;
  uint8_t *next = out;
  uint32_t bits = 0, bit_count = 0;
  while (text < end) {
    if (bit_count == 0 && end - text >= 4) {
      const uint32_t a = sextet(text[0]), b = sextet(text[1]);
      const uint32_t c = sextet(text[2]), d = sextet(text[3]);
      if ((a | b | c | d) < BLANK) {
        *next++ = (uint8_t)(a << 2 | b >> 4);
        *next++ = (uint8_t)(b << 4 | c >> 2);
        *next++ = (uint8_t)(c << 6 | d);
        text += 4;
        continue;
      }
    }
    const uint32_t digit = sextet(*text++);
    if (digit == BLANK)
      continue;
    if (digit >= INVALID)
      return false;
    bits = bits << 6 | digit;
    bit_count += 6;
    if (bit_count >= 8) {
      bit_count -= 8;
      *next++ = (uint8_t)(bits >> bit_count);
    }
  }
  *size = (size_t)(next - out);
  return true;
}

bool skr_is_data_uri(const char *url) {
  return strncasecmp(url, "data:", strlen("data:")) == 0;
}

// Whether the media type ends in ";base64", with any spaces around the word.
static bool says_base64(const char *start, const char *end) {
  while (end > start && end[-1] == ' ')
    end--;
  if (end - start < 7 || strncasecmp(end - 6, "base64", 6) != 0)
    return false;
  for (end -= 6; end > start + 1 && end[-1] == ' ';)
    end--;
  return end[-1] == ';';
}

// The length of the body without a "#fragment". Authors forget to escape the "#" of colours in
// embedded markup, so a "#" starts a fragment only if no markup follows it.
static size_t without_fragment(const char *body, size_t length) {
  for (size_t end = length; end > 0 && !strchr("<>{}/%", body[end - 1]); end--)
    if (body[end - 1] == '#')
      return end - 1;
  return length;
}

bool skr_decode_data_uri(const char *url, size_t length, uint8_t *out, size_t *size) {
  const char *comma = memchr(url, ',', length);
  if (!comma)
    return false;
  const char *body = comma + 1;
  length = without_fragment(body, length - (size_t)(body - url));
  if (!says_base64(url, comma)) {
    *size = skr_percent_decode(body, length, out);
    return true;
  }
  if (memchr(body, '%', length))
    return decode_base64(out, skr_percent_decode(body, length, out), out, size);
  return decode_base64((const uint8_t *)body, length, out, size);
}
