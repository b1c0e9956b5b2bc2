// Turns a document's bytes into UTF-8. XML itself says what the encoding is, by the first bytes or
// else by the declaration; iconv does the rest. Nothing is guessed, and a byte that is not valid is
// an error.
#include "xml/source.h"

#include "base/scan.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

typedef SKR_ARRAY(char) bytes;

enum { LABEL_SIZE = 40 };

// A byte order mark, or the zeros around the first "<" or blank, as in appendix F of XML. NULL for
// an encoding in which ASCII has single bytes.
static const char *wide_encoding(const skr_xml_source *source) {
  static const struct {
    char start[5], size, encoding[9];
  } signatures[] = {
      {"\xff\xfe\0\0", 4, "UTF-32LE"}, {"\0\0\xfe\xff", 4, "UTF-32BE"}, {"<\0\0\0", 4, "UTF-32LE"},
      {"\0\0\0<", 4, "UTF-32BE"},      {"\xff\xfe", 2, "UTF-16LE"},     {"\xfe\xff", 2, "UTF-16BE"},
      {"<\0", 2, "UTF-16LE"},          {"\0<", 2, "UTF-16BE"},          {"\r\0", 2, "UTF-16LE"},
      {"\0\r", 2, "UTF-16BE"},         {"\n\0", 2, "UTF-16LE"},         {"\0\n", 2, "UTF-16BE"},
      {" \0", 2, "UTF-16LE"},          {"\0 ", 2, "UTF-16BE"}};
  for (size_t i = 0; source->size >= 4 && i < SKR_COUNT_OF(signatures); i++)
    if (memcmp(source->text, signatures[i].start, (size_t)signatures[i].size) == 0)
      return signatures[i].encoding;
  return NULL;
}

// Browsers read several labels as the larger Windows encoding that files so labelled really use.
// NULL stands for UTF-8: a declaration that could be read as ASCII is not in UTF-16, whatever it
// says.
static const char *encoding_for(const char *label) {
  static const struct {
    char labels[80], encoding[16];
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
    label[size] = skr_lower(at[size]);
    if (!is_label_character(label[size]))
      break;
  }
  label[size] = 0;
}

// ASCII text needs no converter, which is slow to load. An escape character means ISO 2022, which
// only looks like ASCII.
static bool is_ascii(const skr_xml_source *source) {
  unsigned char seen = 0;
  for (size_t i = 0; i < source->size; i++)
    seen |= (unsigned char)source->text[i];
  return seen < 0x80 && !memchr(source->text, 0x1b, source->size);
}

static skr_status run_converter(skr_env *env, iconv_t converter, const char *encoding,
                                const skr_xml_source *source, bytes *out) {
  char *in = source->text;
  size_t left = source->size;
  do {
    SKR_TRY(skr_check_clock(env));
    SKR_TRY(skr_array_reserve(env, out, SKR_MAX(left, 16)));
    char *next = out->items + out->count;
    size_t room = out->capacity - out->count - 1;
    const bool invalid = iconv(converter, &in, &left, &next, &room) == (size_t)-1 && errno != E2BIG;
    *next = 0;
    out->count = (size_t)(next - out->items);
    // A zero byte after the last wide character is the end of a C string.
    if (invalid && left < 4 && memcmp(in, "\0\0\0", left) == 0)
      break;
    if (invalid)
      return skr_fail(
          env, SKR_ERROR_INPUT,
          "a byte in line %u is not valid %s: save the file as UTF-8, or declare its true encoding",
          skr_xml_position(&(skr_xml_source){.text = out->items, .size = out->count}, out->count)
              .line,
          encoding);
  } while (left > 0);
  return SKR_OK;
}

static skr_status convert(skr_env *env, skr_xml_source *source, const char *encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1 && errno != EINVAL)
    return skr_fail(env, SKR_ERROR_MEMORY, "out of memory for the encoding \"%s\"", encoding);
  if ((intptr_t)converter == -1)
    return skr_fail(env, SKR_ERROR_INPUT, "the encoding \"%s\" is unknown", encoding);
  bytes out = {0};
  const skr_status status = run_converter(env, converter, encoding, source, &out);
  (void)iconv_close(converter);
  if (status != SKR_OK) {
    skr_free(out.items);
    return status;
  }
  skr_free(source->text);
  *source = (skr_xml_source){.text = out.items, .size = out.count};
  return SKR_OK;
}

skr_status skr_xml_decode(skr_env *env, skr_xml_source *source) {
  char label[LABEL_SIZE];
  const char *encoding = wide_encoding(source);
  if (!encoding) {
    read_prologue(source, label);
    encoding = encoding_for(label);
    encoding = encoding && !is_ascii(source) ? encoding : NULL;
  }
  if (encoding)
    SKR_TRY(convert(env, source, encoding));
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
