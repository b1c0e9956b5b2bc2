// iconv, from Windows' code pages. It goes a character at a time, since Windows does not tell where
// in a longer text an invalid one is. That rules out encodings with shift states, such as ISO 2022.
#include <iconv.h>

#include "os/windows/win32.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Windows has numbers for the wide encodings too, but does not convert them.
enum { UTF16_LE = 1200, UTF16_BE = 1201, UTF32_LE = 12000, UTF32_BE = 12001 };
enum { LONGEST_CHARACTER = 4, FIRST_SUPPLEMENTARY = 0x10000, ISO_8859 = 28590 };

struct skr_converter {
  UINT code_page;
};

// 0 for an unknown name.
static UINT code_page_named(const char *name) {
  static const struct {
    const char *name;
    UINT number;
    bool numbered; // the name goes on with a number, which is added
  } pages[] = {{"UTF-16LE", UTF16_LE, false},
               {"UTF-16BE", UTF16_BE, false},
               {"UTF-32LE", UTF32_LE, false},
               {"UTF-32BE", UTF32_BE, false},
               {"GB18030", 54936, false},
               {"BIG5", 950, false},
               {"EUC-JP", 20932, false},
               {"KOI8-R", 20866, false},
               {"KOI8-U", 21866, false},
               {"MACINTOSH", 10000, false},
               {"TIS-620", 874, false},
               {"WINDOWS-", 0, true},
               {"CP", 0, true},
               {"IBM", 0, true},
               {"ISO-8859-", ISO_8859, true},
               {"ISO8859-", ISO_8859, true}};
  for (size_t i = 0; i < ARRAYSIZE(pages); i++) {
    const size_t length = strlen(pages[i].name);
    if (_strnicmp(name, pages[i].name, length) != 0)
      continue;
    char *end = (char *)name + length;
    const UINT number = pages[i].number + (pages[i].numbered ? strtoul(end, &end, 10) : 0);
    if (!*end && (!pages[i].numbered || (number > CP_THREAD_ACP && IsValidCodePage(number))))
      return number;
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
  converter->code_page = code_page;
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
static int to_utf16(UINT page, const uint8_t *bytes, size_t size, wchar_t units[2]) {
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

// A character is the shortest run of bytes that converts.
size_t skr_iconv(iconv_t converter, char **in, size_t *in_left, char **out, size_t *out_left) {
  while (*in_left) {
    char utf8[2 * LONGEST_CHARACTER];
    size_t taken = 0, made = 0;
    while (!made && taken < min(*in_left, LONGEST_CHARACTER)) {
      wchar_t units[2];
      const int count = to_utf16(converter->code_page, (const uint8_t *)*in, ++taken, units);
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
