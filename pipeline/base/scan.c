// The rare numbers, which have an exponent or very many digits; and percent-encoding.
#include "base/scan.h"

#include <float.h>
#include <math.h>

enum { LARGEST_EXPONENT = 100000 }; // any more changes nothing, and might overflow

// Leaves "e" alone where no digits follow it, as in "1em".
static const char *scan_exponent(const char *text, int64_t *exponent) {
  if ((*text | 0x20) != 'e')
    return text;
  const bool negative = text[1] == '-';
  const char *at = text + 1 + (negative || text[1] == '+');
  if (!skr_is_digit(*at))
    return text;
  int64_t value = 0;
  for (; skr_is_digit(*at); at++)
    if (value < LARGEST_EXPONENT)
      value = value * 10 + (*at - '0');
  *exponent += negative ? -value : value;
  return at;
}

const char *skr_scan_rare_number(const char *text, double *number) {
  const bool negative = *text == '-';
  const char *at = text + (negative || *text == '+');
  if (!skr_is_digit(at[*at == '.']))
    return NULL;
  uint64_t digits = 0;
  int64_t exponent = 0;
  for (bool fraction = false;; at++) {
    if (*at == '.' && !fraction && skr_is_digit(at[1])) {
      fraction = true;
    } else if (!skr_is_digit(*at)) {
      break;
    } else if (digits < UINT64_MAX / 10 - 1) {
      digits = digits * 10 + (uint64_t)(*at - '0');
      exponent -= fraction;
    } else {
      exponent += !fraction;
    }
  }
  at = scan_exponent(at, &exponent);
  double value = (double)digits;
  if (digits && exponent)
    value = exponent < 0 ? value / pow(10, (double)-exponent) : value * pow(10, (double)exponent);
  if (value > FLT_MAX)
    return NULL;
  *number = negative ? 0 - value : value; // "-0" is 0
  return at;
}

size_t skr_percent_decode(const char *text, size_t length, uint8_t *out) {
  size_t size = 0;
  for (size_t i = 0; i < length; i++) {
    if (text[i] == '%' && length - i > 2 && skr_hex_digit(text[i + 1]) >= 0 &&
        skr_hex_digit(text[i + 2]) >= 0) {
      out[size++] = (uint8_t)(skr_hex_digit(text[i + 1]) * 16 + skr_hex_digit(text[i + 2]));
      i += 2;
    } else {
      out[size++] = (uint8_t)text[i];
    }
  }
  return size;
}
