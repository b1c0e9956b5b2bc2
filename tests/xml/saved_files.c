// Files as people save them: each must give the tree of a clean file.
#include "suites.h"

#include "base/utf8.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

typedef struct bytes {
  char data[1024];
  size_t size;
} bytes;

static void append_unit(bytes *out, uint32_t unit, size_t size, bool big_endian) {
  for (size_t i = 0; i < size; i++)
    out->data[out->size++] = (char)(unit >> 8 * (big_endian ? size - 1 - i : i));
}

// `encoding` is UTF-16 or UTF-32, with LE or BE. Not every system's iconv can write them.
static bytes widened(const char *utf8, const char *encoding) {
  const size_t unit = strstr(encoding, "16") ? 2 : 4;
  const bool big_endian = strstr(encoding, "BE") != NULL;
  bytes out = {0};
  while (*utf8) {
    uint32_t c = skr_utf8_next(&utf8);
    if (unit == 2 && c > 0xffff) {
      append_unit(&out, 0xd800 + ((c - 0x10000) >> 10), unit, big_endian);
      c = 0xdc00 + (c & 0x3ff);
    }
    append_unit(&out, c, unit, big_endian);
  }
  return out;
}

static void append_gzipped(bytes *out, const char *text) {
  z_stream stream = {.next_in = (const Bytef *)text,
                     .avail_in = (uInt)strlen(text),
                     .next_out = (Bytef *)out->data + out->size,
                     .avail_out = (uInt)(sizeof out->data - out->size)};
  assert_int_equal(deflateInit2(&stream, 9, Z_DEFLATED, MAX_WBITS + 16, 8, 0), Z_OK);
  assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
  out->size += stream.total_out;
  deflateEnd(&stream);
}

static void every_encoding_gives_the_same_text(void **state) {
  static const struct {
    const char *start, *word;
    const char *saved, *wide; // the word's bytes in the file, or else the encoding of all of it
  } cases[] = {
      {"\ufeff", "né€", .saved = "né€"},
      {"\ufeff<?xml version='1.0' encoding='latin1'?>", "né", .saved = "né"},
      {"<?xml version='1.0' encoding='utf-16'?>", "né", .saved = "né"},
      {"<?xml version='1.0' encoding='utf8'?>", "né", .saved = "né"},
      {"\ufeff", "né😀", .wide = "UTF-16LE"},
      {"\ufeff", "né😀", .wide = "UTF-16BE"},
      {"\ufeff", "né😀", .wide = "UTF-32LE"},
      {"", "né", .wide = "UTF-16LE"},
      {"", "né", .wide = "UTF-16BE"},
      {"\ufeff<?xml version='1.0' encoding='UTF-8'?>", "né", .wide = "UTF-16LE"},
      {"<?xml version='1.0' encoding='ISO-8859-1'?>", "né€", .saved = "\156\351\200"},
      {"\r\n\r\n<?xml version=\"1.0\" encoding = \"KOI8-R\"?>", "да", .saved = "\304\301"},
      {"<?xml version='1.0' encoding='Shift_JIS'?>", "表", .saved = "\225\134"},
#ifndef SKR_STATIC_PROGRAMS // musl refuses the characters that Windows added to it
      {"<?xml version='1.0' encoding='Shift_JIS'?>", "表①", .saved = "\225\134\207\100"},
#endif
      {"<?xml version='1.0' encoding='gb2312'?>", "汉字", .saved = "\272\272\327\326"},
      {"<?xml version='1.0' encoding='ISO-2022-JP'?>", "日本",
       .saved = "\033\044\102\106\174\113\134\033\050\102"},
  };
  for (size_t i = 0; i < SKR_COUNT_OF(cases); i++) {
    bytes file;
    char expected[100];
    file.size = (size_t)snprintf(file.data, sizeof file.data / 4, "%s<svg><text>%s</text></svg>",
                                 cases[i].start, cases[i].saved ? cases[i].saved : cases[i].word);
    if (cases[i].wide)
      file = widened(file.data, cases[i].wide);
    snprintf(expected, sizeof expected, "svg(text(\"%s\"))", cases[i].word);
    assert_tree_of_bytes(*state, file.data, file.size, expected);
  }
}

static void line_ends_become_line_feeds(void **state) {
  assert_tree(*state, "<svg><text>a\r\nb\rc\n</text></svg>\r\n", "svg(text(\"a\nb\nc\n\"))");
}

static void zeros_after_the_document_are_dropped(void **state) {
  assert_tree_of_bytes(*state, "<svg/>\0\0\0", 9, "svg");
  const bytes wide = widened("\r\n<svg/>", "UTF-16LE");
  assert_tree_of_bytes(*state, wide.data, wide.size + 3, "svg");
}

static void a_doctype_gives_entities_and_defaults(void **state) {
  assert_tree(
      *state,
      "<!DOCTYPE svg [<!ENTITY ns 'http://www.w3.org/2000/svg'>"
      "<!ENTITY dot '<circle r=\"&size;\"/>'><!ENTITY size '2'>"
      "<!ATTLIST circle fill CDATA 'red'>]><svg xmlns='&ns;'>&dot;<circle fill='blue'/></svg>",
      "svg(circle[r=2][fill=red] circle[fill=blue])");
}

static void html_entities_are_known(void **state) {
  assert_tree(*state, "<svg><text id='&eacute;'>&copy;&nbsp;&mdash;&euro;</text></svg>",
              "svg(text[id=é](\"©\u00a0—€\"))");
  assert_tree(*state, "<!DOCTYPE svg [<!ENTITY copy 'mine'>]><svg><text>&copy;&deg;</text></svg>",
              "svg(text(\"mine°\"))");
}

static void void_elements_of_html_need_no_end_tag(void **state) {
  assert_tree(*state,
              "<svg><foreignObject>a<br>b<img src='x>y' ><!-- <br> --><![CDATA[<hr>]]>"
              "<input></input><p><wbr></p></foreignObject></svg>",
              "svg(foreignObject(\"a\" html:br \"b\" html:img[src=x>y] \"<hr>\" html:input "
              "html:p(html:wbr)))");
}

static void external_entities_are_not_read(void **state) {
  parsing *p = *state;
  assert_tree(p,
              "<!DOCTYPE svg [<!ENTITY e SYSTEM '" SKR_SOURCE_DIR "/LICENSE'>]>"
              "<svg><text>a&e;b</text></svg>",
              "svg(text(\"ab\"))");
  assert_mentions(p->warnings, "is not read");
}

static void markup_from_html_needs_no_namespaces(void **state) {
  assert_tree(
      *state,
      "<svg><use xlink:href='#a'/><foreignObject><a><svg><a/></svg></a></foreignObject></svg>",
      "svg(use[xlink:href=#a] foreignObject(html:a(svg(a))))");
}

static void an_editors_own_markup_is_set_aside(void **state) {
  assert_tree(
      *state,
      "<svg xmlns:ink='urn:ink' ink:width='9'><ink:rect/><undeclared:g/><g ink:id='a'/></svg>",
      "svg(other:rect other:g g)");
}

static void gzip_is_undone(void **state) {
  parsing *p = *state;
  char *padded = repeated("<g/>", " ", 300000, "</svg>"); // more than the first guess at its size
  bytes file = {0};
  append_gzipped(&file, "<svg>");
  append_gzipped(&file, padded);
  free(padded);
  assert_tree_of_bytes(p, file.data, file.size, "svg(g)");
  assert_refused(p, file.data, file.size - 10, SKR_ERROR_INPUT, "ends too soon");
  p->env.limits[SKR_LIMIT_INPUT_BYTES] = 100000;
  assert_refused(p, file.data, file.size, SKR_ERROR_LIMIT, "bytes of input");
  file.data[12] ^= 0x10;
  assert_refused(p, file.data, file.size, SKR_ERROR_INPUT, "damaged");
}

int run_saved_file_tests(void) {
  const struct CMUnitTest tests[] = {
      PARSING_TEST(every_encoding_gives_the_same_text),
      PARSING_TEST(line_ends_become_line_feeds),
      PARSING_TEST(zeros_after_the_document_are_dropped),
      PARSING_TEST(a_doctype_gives_entities_and_defaults),
      PARSING_TEST(html_entities_are_known),
      PARSING_TEST(void_elements_of_html_need_no_end_tag),
      PARSING_TEST(external_entities_are_not_read),
      PARSING_TEST(markup_from_html_needs_no_namespaces),
      PARSING_TEST(an_editors_own_markup_is_set_aside),
      PARSING_TEST(gzip_is_undone),
  };
  return cmocka_run_group_tests_name("saved files", tests, NULL, NULL);
}
