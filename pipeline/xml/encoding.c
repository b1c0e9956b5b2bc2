// Finding a document's encoding, and converting it to UTF-8.
#include "xml/source.h"

#include "base/scan.h"
#include "base/utf8.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

typedef SKR_ARRAY(char) bytes;

enum { LABEL_SIZE = 40 };

// The name that iconv knows for a wide encoding, told by a byte order mark or by the zeros in the
// first character. NULL for any other.
static const char *wide_encoding(const skr_xml_source *source) {
  const unsigned char *b = (const unsigned char *)source->text;
  if (source->size < 4)
    return NULL;
  const bool little_mark = b[0] == 0xff && b[1] == 0xfe;
  const bool little_ascii = (b[0] == '<' || skr_is_blank((char)b[0])) && b[1] == 0;
  if (little_mark || little_ascii)
    return b[2] == 0 && b[3] == 0 ? "UTF-32LE" : "UTF-16LE";
  if (b[0] == 0 && b[1] == 0 && ((b[2] == 0xfe && b[3] == 0xff) || (b[2] == 0 && b[3] == '<')))
    return "UTF-32BE";
  const bool big_ascii = b[0] == 0 && (b[1] == '<' || skr_is_blank((char)b[1]));
  return (b[0] == 0xfe && b[1] == 0xff) || big_ascii ? "UTF-16BE" : NULL;
}

// Browsers read several labels as the larger Windows encoding that files so labelled really use.
// NULL stands for UTF-8: a declaration that could be read as ASCII is not in UTF-16, whatever it
// says.
static const char *encoding_for(const char *label) {
  static const struct {
    char labels[64], encoding[16];
  } aliases[] = {
      {" utf-8 utf8 utf-16 utf16 utf-16le utf-16be utf-32 unicode ucs-2 ", ""},
      {" iso-8859-1 iso8859-1 iso_8859-1 latin1 latin-1 ascii us-ascii ", "WINDOWS-1252"},
      {" shift_jis shift-jis sjis x-sjis windows-31j ", "CP932"},
      {" gb2312 gbk x-gbk ", "GB18030"},
      {" euc-kr ks_c_5601-1987 ", "CP949"},
      {" iso-8859-9 latin5 ", "WINDOWS-1254"},
      {" x-mac-roman macroman ", "MACINTOSH"},
  };
  const size_t size = strlen(label);
  if (size == 0)
    return NULL;
  for (size_t i = 0; i < SKR_COUNT_OF(aliases); i++)
    for (const char *at = aliases[i].labels; (at = strstr(at + 1, label));)
      if (at[-1] == ' ' && at[size] == ' ')
        return aliases[i].encoding[0] ? aliases[i].encoding : NULL;
  return label;
}

static bool is_label_character(char c) {
  return (c >= 'a' && c <= 'z') || skr_is_digit(c) || c == '-' || c == '_' || c == '.';
}

// Sets the source's start, and copies the declared encoding, if any, to `label` in lower case.
static void read_prologue(skr_xml_source *source, char label[LABEL_SIZE]) {
  const char *at = source->text;
  while (strncmp(at, "\xef\xbb\xbf", 3) == 0)
    at += 3;
  const bool marked = at != source->text;
  at = skr_skip_blanks(at);
  label[0] = 0;
  source->start = (size_t)(at - source->text);
  const char *end = strncmp(at, "<?xml", 5) == 0 && skr_is_blank(at[5]) ? strchr(at, '>') : NULL;
  if (!end || end[-1] != '?')
    return;
  source->start = (size_t)(end + 1 - source->text);
  at = memmem(at, (size_t)(end - at), "encoding", 8);
  if (!at || marked)
    return;
  at += 8 + strspn(at + 8, " \t\r\n=\"'");
  size_t size = 0;
  for (; size < LABEL_SIZE - 1; size++) {
    label[size] = (char)(at[size] >= 'A' && at[size] <= 'Z' ? at[size] + 32 : at[size]);
    if (!is_label_character(label[size]))
      break;
  }
  label[size] = 0;
}

// Such text needs no converter, which is slow to load. The escape character is ISO 2022's.
static bool is_ascii(const skr_xml_source *source) {
  unsigned char seen = 0;
  for (size_t i = 0; i < source->size; i++)
    seen |= (unsigned char)source->text[i];
  return seen < 0x80 && !memchr(source->text, 0x1b, source->size);
}

// Bytes that mean nothing become U+FFFD, `unit` of them at a time.
static skr_status run_converter(skr_env *env, iconv_t converter, const skr_xml_source *source,
                                size_t unit, bytes *out) {
  char *in = source->text;
  size_t left = source->size;
  do {
    SKR_TRY(skr_array_reserve(env, out, left / unit + 16));
    char *next = out->items + out->count;
    size_t room = out->capacity - out->count - 4;
    if (iconv(converter, &in, &left, &next, &room) == (size_t)-1 && errno != E2BIG) {
      next += skr_utf8_put(next, SKR_REPLACEMENT_CHARACTER);
      const size_t skipped = SKR_MIN(unit, left);
      in += skipped;
      left -= skipped;
    }
    *next = 0;
    out->count = (size_t)(next - out->items);
    SKR_TRY(skr_check_clock(env));
  } while (left > 0);
  // Some converters hold a letter back in case an accent follows; a document ends in none.
  return SKR_OK;
}

static skr_status convert(skr_env *env, skr_xml_source *source, const char *encoding, size_t unit) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1 && errno != EINVAL)
    return skr_fail(env, SKR_ERROR_MEMORY, "out of memory for the encoding \"%s\"", encoding);
  if ((intptr_t)converter == -1)
    return skr_fail(env, SKR_ERROR_INPUT, "the encoding \"%s\" is unknown", encoding);
  bytes out = {0};
  const skr_status status = run_converter(env, converter, source, unit, &out);
  (void)iconv_close(converter);
  if (status != SKR_OK) {
    skr_free(out.items);
    return status;
  }
  skr_free(source->text);
  *source = (skr_xml_source){out.items, out.count, 0};
  return SKR_OK;
}

skr_status skr_xml_decode(skr_env *env, skr_xml_source *source) {
  char label[LABEL_SIZE];
  const char *wide = wide_encoding(source);
  if (wide) {
    SKR_TRY(convert(env, source, wide, wide[4] == '3' ? 4 : 2));
  } else {
    read_prologue(source, label);
    const char *encoding = encoding_for(label);
    if (encoding && !is_ascii(source))
      SKR_TRY(convert(env, source, encoding, 1));
  }
  // Programs that write out a C string or a whole buffer leave zeros at the end.
  while (source->size > 0 && source->text[source->size - 1] == 0)
    source->size--;
  read_prologue(source, label);
  return SKR_OK;
}

skr_position skr_xml_position(const skr_xml_source *source, size_t offset) {
  skr_position position = {1, 1};
  const char *text = source->text;
  const size_t end = SKR_MIN(offset, source->size);
  for (size_t i = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0; i < end; i++) {
    if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n'))
      position = (skr_position){position.line + 1, 1};
    else
      position.column += (text[i] & 0xc0) != 0x80;
  }
  return position;
}
