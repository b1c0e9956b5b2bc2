// Scanning of blanks and numbers in zero-terminated text, whatever the locale. A skr_scan_ function
// moves the cursor past what it accepts, and leaves it alone when it returns false.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool skr_is_blank(char c) {
  return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f';
}

static inline bool skr_is_digit(char c) {
  return (unsigned char)(c - '0') < 10;
}

static inline bool skr_is_letter(char c) {
  return (unsigned char)((c | 0x20) - 'a') < 26;
}

static inline char skr_lower(char c) {
  return (char)(c >= 'A' && c <= 'Z' ? c + 32 : c);
}

// The digit's value, or -1.
static inline int skr_hex_digit(char c) {
  if (c >= '0' && c <= '9')
    return c - '0';
  c |= 0x20;
  return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

// Replaces each %XX of a URL by its byte, and returns the new length. `out` may be `text`.
size_t skr_percent_decode(const char *text, size_t length, uint8_t *out);

static inline const char *skr_skip_blanks(const char *text) {
  while ((unsigned char)*text <= ' ' && skr_is_blank(*text))
    text++;
  return text;
}

// Blanks with at most one comma among them.
static inline const char *skr_skip_separator(const char *text) {
  text = skr_skip_blanks(text);
  return *text == ',' ? skr_skip_blanks(text + 1) : text;
}

// What skr_scan_number() leaves: exponents, and more digits than 64 bits hold.
const char *skr_scan_long_number(const char *text, double *number);

// A number such as "-1.5e3" or ".5", with no blanks before it. "1em" is the number 1. A number that
// a float cannot hold is refused, as browsers do, so the result is always finite.
static inline __attribute__((always_inline)) bool skr_scan_number(const char **cursor,
                                                                  double *number) {
  static const double tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8, 1e9,
                                1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};
  const char *at = *cursor;
  const bool negative = *at == '-';
  at += negative || *at == '+';
  const char *first = at;
  uint64_t digits = 0;
  for (; skr_is_digit(*at); at++)
    digits = digits * 10 + (uint64_t)(*at - '0');
  size_t decimals = 0;
  if (*at == '.') {
    const char *point = ++at;
    for (; skr_is_digit(*at); at++)
      digits = digits * 10 + (uint64_t)(*at - '0');
    decimals = (size_t)(at - point);
    at -= decimals == 0; // "1." is the number 1 and a stray point
  }
  if (at == first)
    return false;
  if (__builtin_expect(at - first > 18 || (*at | 0x20) == 'e', 0)) {
    double value = 0;
    at = skr_scan_long_number(*cursor, &value);
    if (!at)
      return false;
    *number = value;
  } else {
    *number = (double)(negative ? -(int64_t)digits : (int64_t)digits) / tens[decimals];
  }
  *cursor = at;
  return true;
}

// The next number of a list: blanks, a number, and the separator after it.
static inline bool skr_scan_list_number(const char **cursor, double *number) {
  const char *at = skr_skip_blanks(*cursor);
  if (!skr_scan_number(&at, number))
    return false;
  *cursor = skr_skip_separator(at);
  return true;
}
