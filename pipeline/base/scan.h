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

// What skr_scan_number() leaves: a plus sign, an exponent, very many digits, or none. Returns the
// number's end, or NULL.
const char *skr_scan_rare_number(const char *text, double *number);

// Appends the digits at `text` to a number, and returns their end.
static inline const char *skr_add_digits(const char *text, uint64_t *number) {
  for (uint64_t digit = 0; (digit = (unsigned char)*text - (uint64_t)'0') < 10; text++)
    *number = *number * 10 + digit;
  return text;
}

// A number such as "-1.5e3" or ".5", with no blanks before it. "1em" is the number 1. A number that
// a float cannot hold is refused, as browsers do, so the result is always finite.
static inline __attribute__((always_inline)) bool skr_scan_number(const char **cursor,
                                                                  double *number) {
  static const double tens[] = {1e0, 1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,
                                1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17};
  const bool negative = **cursor == '-';
  const char *first = *cursor + negative;
  uint64_t digits = 0;
  const char *at = skr_add_digits(first, &digits), *fraction = at;
  size_t length = (size_t)(at - first);
  if (*at == '.') {
    at = skr_add_digits(fraction = at + 1, &digits);
    length = at == fraction ? 0 : length + (size_t)(at - fraction);
  }
  if (__builtin_expect(length - 1 >= 17 || (*at | 0x20) == 'e', 0)) {
    double value = 0; // so that the caller's variable can stay in a register
    at = skr_scan_rare_number(*cursor, &value);
    if (!at)
      return false;
    *number = value;
  } else {
    *number = (double)(negative ? -(int64_t)digits : (int64_t)digits) / tens[at - fraction];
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
