// iconv, from Windows' code pages. It goes a character at a time, since Windows does not tell where
// in a longer text an invalid one is.
#include <iconv.h>

#include "os/windows/win32.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Windows has numbers for the first five too, but cannot convert them in this way.
enum { UTF16_LE = 1200, UTF16_BE = 1201, UTF32_LE = 12000, UTF32_BE = 12001, ISO_2022_JP = 50220 };
enum { EUC_JP = 20932, GB18030 = 54936, GBK = 936, ISO_8859 = 28590 };
enum { LONGEST_CHARACTER = 4, SHIFT_BYTES = 3, FIRST_SUPPLEMENTARY = 0x10000 };

struct skr_converter {
  UINT code_page;
  bool shifted; // ISO-2022-JP is between the escape sequences for two-byte characters
};

// 0 for an unknown name.
static UINT code_page_named(const char *name) {
  static const struct {
    const char *name;
    UINT number;
  } pages[] = {{"UTF-16LE", UTF16_LE}, {"UTF-16BE", UTF16_BE}, {"UTF-32LE", UTF32_LE},
               {"UTF-32BE", UTF32_BE}, {"EUC-JP", EUC_JP},     {"ISO-2022-JP", ISO_2022_JP},
               {"BIG5", 950},          {"KOI8-R", 20866},      {"KOI8-U", 21866},
               {"MACINTOSH", 10000},   {"TIS-620", 874}},
    // These go on with a number, which is added.
      series[] = {{"WINDOWS-", 0}, {"CP", 0}, {"IBM", 0}, {"ISO-8859-", ISO_8859}};
  if (_stricmp(name, "GB18030") == 0)
    return IsValidCodePage(GB18030) ? GB18030 : GBK; // Wine has only that part of it
  for (size_t i = 0; i < ARRAYSIZE(pages); i++)
    if (_stricmp(name, pages[i].name) == 0)
      return pages[i].number;
  for (size_t i = 0; i < ARRAYSIZE(series); i++) {
    const size_t length = strlen(series[i].name);
    if (_strnicmp(name, series[i].name, length) != 0)
      continue;
    char *end = NULL;
    const UINT number = series[i].number + strtoul(name + length, &end, 10);
    return !*end && number > CP_THREAD_ACP && IsValidCodePage(number) ? number : 0;
  }
  return 0;
}

iconv_t skr_iconv_open(const char *to, const char *from) {
  const UINT code_page = strcmp(to, "UTF-8") == 0 ? code_page_named(from) : 0;
  iconv_t converter = code_page ? malloc(sizeof *converter) : NULL;
  if (!converter) {
    errno = code_page ? ENOMEM : EINVAL;
    return (iconv_t)-1; // NOLINT(performance-no-int-to-ptr): as POSIX has it
  }
  *converter = (struct skr_converter){.code_page = code_page};
  return converter;
}

int skr_iconv_close(iconv_t converter) {
  free(converter);
  return 0;
}

static uint32_t read_unit(const uint8_t *bytes, size_t size, bool big_endian) {
  uint32_t unit = 0;
  for (size_t i = 0; i < size; i++)
    unit = unit << 8 | bytes[big_endian ? i : size - 1 - i];
  return unit;
}

// Returns the number of UTF-16 units that exactly `size` bytes stand for, or 0.
static int to_utf16(iconv_t converter, const uint8_t *bytes, size_t size, wchar_t units[2]) {
  const UINT page = converter->code_page;
  if (page == ISO_2022_JP) { // EUC-JP is the same with the top bits set in place of a shift
    const uint8_t top = converter->shifted ? 0x80 : 0;
    const uint8_t euc[] = {bytes[0] | top, bytes[size - 1] | top};
    return size == 1U + converter->shifted && bytes[0] < 0x80 && bytes[0] != 0x1b
               ? to_utf16(&(struct skr_converter){.code_page = EUC_JP}, euc, size, units)
               : 0;
  }
  if (page == UTF16_LE || page == UTF16_BE) {
    for (size_t i = 0; i < size / 2; i++)
      units[i] = (wchar_t)read_unit(bytes + 2 * i, 2, page == UTF16_BE);
    return size % 2 ? 0 : (int)size / 2;
  }
  if (page != UTF32_LE && page != UTF32_BE)
    return MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, (const char *)bytes, (int)size, units,
                               2);
  const uint32_t c = size == 4 ? read_unit(bytes, size, page == UTF32_BE) : UINT32_MAX;
  if (c < FIRST_SUPPLEMENTARY) {
    units[0] = (wchar_t)c;
    return 1;
  }
  units[0] = (wchar_t)(HIGH_SURROGATE_START + ((c - FIRST_SUPPLEMENTARY) >> 10));
  units[1] = (wchar_t)(LOW_SURROGATE_START + (c & 0x3ff));
  return c <= 0x10ffff ? 2 : 0;
}

// ESC $ B and ESC $ @ begin two-byte characters, and ESC ( B and ESC ( J end them.
static bool take_shift(iconv_t converter, const char *in, size_t left) {
  if (converter->code_page != ISO_2022_JP || left < SHIFT_BYTES || in[0] != 0x1b ||
      !(in[1] == '$' ? in[2] == 'B' || in[2] == '@'
                     : in[1] == '(' && (in[2] == 'B' || in[2] == 'J')))
    return false;
  converter->shifted = in[1] == '$';
  return true;
}

// A character is the shortest run of bytes that converts.
size_t skr_iconv(iconv_t converter, char **in, size_t *in_left, char **out, size_t *out_left) {
  while (*in_left) {
    if (take_shift(converter, *in, *in_left)) {
      *in += SHIFT_BYTES, *in_left -= SHIFT_BYTES;
      continue;
    }
    char utf8[2 * LONGEST_CHARACTER];
    size_t taken = 0, made = 0;
    while (!made && taken < min(*in_left, LONGEST_CHARACTER)) {
      wchar_t units[2];
      const int count = to_utf16(converter, (const uint8_t *)*in, ++taken, units);
      made = count ? (size_t)WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units, count, utf8,
                                                 sizeof utf8, NULL, NULL)
                   : 0;
    }
    if (!made || made > *out_left) {
      errno = made ? E2BIG : EILSEQ;
      return (size_t)-1;
    }
    memcpy(*out, utf8, made);
    *in += taken, *in_left -= taken;
    *out += made, *out_left -= made;
  }
  return 0;
}
