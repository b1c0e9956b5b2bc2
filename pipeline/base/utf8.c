// Decodes a character of more than one byte.
#include "base/utf8.h"

// The first byte says how many more follow, and each of those brings six bits. `least` refuses a
// character that has more bytes than it needs; its first entry refuses a byte that begins nothing.
uint32_t skr_utf8_next_sequence(const char **cursor) {
  static const uint32_t least[] = {0x110000, 0x80, 0x800, 0x10000};
  const uint32_t lead = (uint8_t) * (*cursor)++;
  const uint32_t more = lead >= 0xF8 ? 0 : (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
  uint32_t c = lead & 0x3Fu >> more;
  for (uint32_t i = 0; i < more; i++, (*cursor)++) {
    if (((uint8_t) * *cursor & 0xC0) != 0x80)
      return SKR_REPLACEMENT_CHARACTER;
    c = c << 6 | ((uint8_t) * *cursor & 0x3F);
  }
  return c < least[more] || c > 0x10FFFF || (c >= 0xD800 && c < 0xE000) ? SKR_REPLACEMENT_CHARACTER
                                                                        : c;
}
