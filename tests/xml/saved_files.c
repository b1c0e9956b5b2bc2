// Files as people save them: each must give the tree of a clean file.
#include "suites.h"

#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

typedef struct bytes {
  char data[1024];
  size_t size;
} bytes;

static bytes encoded(const char *utf8, const char *encoding) {
  bytes out = {0};
  char in[sizeof out.data / 4];
  size_t left = (size_t)snprintf(in, sizeof in, "%s", utf8), room = sizeof out.data;
  char *from = in, *to = out.data;
  iconv_t converter = iconv_open(encoding, "UTF-8");
  assert_int_equal(iconv(converter, &from, &left, &to, &room), 0);
  iconv_close(converter);
  out.size = sizeof out.data - room;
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
    const char *start, *encoding, *word;
  } cases[] = {
      {"\ufeff", "UTF-8", "né€"},
      {"\ufeff", "UTF-16LE", "né😀"},
      {"\ufeff", "UTF-16BE", "né😀"},
      {"\ufeff", "UTF-32LE", "né😀"},
      {"", "UTF-16LE", "né"},
      {"", "UTF-16BE", "né"},
      {"\ufeff<?xml version='1.0' encoding='UTF-8'?>", "UTF-16LE", "né"},
      {"\ufeff<?xml version='1.0' encoding='latin1'?>", "UTF-8", "né"},
      {"<?xml version='1.0' encoding='utf-16'?>", "UTF-8", "né"},
      {"<?xml version='1.0' encoding='utf8'?>", "UTF-8", "né"},
      {"<?xml version='1.0' encoding='ISO-8859-1'?>", "WINDOWS-1252", "né€"},
      {"\r\n\r\n<?xml version=\"1.0\" encoding = \"KOI8-R\"?>", "KOI8-R", "да"},
      {"<?xml version='1.0' encoding='Shift_JIS'?>", "CP932", "表①"},
      {"<?xml version='1.0' encoding='gb2312'?>", "GB18030", "汉字"},
      {"<?xml version='1.0' encoding='ISO-2022-JP'?>", "ISO-2022-JP", "日本"},
  };
  for (size_t i = 0; i < SKR_COUNT_OF(cases); i++) {
    char xml[200], expected[100];
    snprintf(xml, sizeof xml, "%s<svg><text>%s</text></svg>", cases[i].start, cases[i].word);
    snprintf(expected, sizeof expected, "svg(text(\"%s\"))", cases[i].word);
    const bytes file = encoded(xml, cases[i].encoding);
    assert_tree_of_bytes(*state, file.data, file.size, expected);
  }
}

static void line_ends_become_line_feeds(void **state) {
  assert_tree(*state, "<svg><text>a\r\nb\rc\n</text></svg>\r\n", "svg(text(\"a\nb\nc\n\"))");
}

static void zeros_after_the_document_are_dropped(void **state) {
  assert_tree_of_bytes(*state, "<svg/>\0\0\0", 9, "svg");
  const bytes wide = encoded("\r\n<svg/>", "UTF-16LE");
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
  assert_refused(p, file.data, file.size, SKR_ERROR_LIMIT, "max-input");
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
