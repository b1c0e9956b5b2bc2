// Comments and processing instructions last through edits, and are written out in their places.
#include "edit.h"

#include <stdio.h>
#include <stdlib.h>

#define ROOT                                                                                       \
  "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\">"
#define DECLARATION "<?xml version='1.0'?>"

static void assert_writes(skr_document *document, const char *part) {
  if (!strstr(written(document), part))
    fail_msg("%s lacks %s", written(document), part);
}

static void both_readers_keep_them_everywhere(void **state) {
  (void)state;
  static const char expected[] =
      "<!-- Licence:\n <free> & \xc3\xa9 -->\n<?xml-stylesheet href='a.css' "
      "alternate='yes'?>\n" ROOT "\n  <!--a-->\n  <?tool b ?>\n  <g>\n    <!--c-->\n  </g>\n"
      "  <text><!--d-->1 &lt;<!--e--> <tspan><!--f--></tspan><!--g--><tspan/>2</text>\n"
      "  <!--h-->\n</svg>\n<!--i-->\n<?tool j?>\n";
  // An internal subset leaves the document to expat.
  static const char *const doctypes[] = {"", "<!DOCTYPE svg []>"};
  for (size_t i = 0; i < 2; i++) {
    char text[1024];
    snprintf(text, sizeof text,
             DECLARATION
             "<!-- Licence:\r\n <free> & \xc3\xa9 -->%s"
             "<?xml-stylesheet href='a.css' alternate='yes'?>" ROOT
             " <!--a--> <?tool  b ?> <g> <!--c--> </g><text><!--d-->1 &lt;<!--e--> "
             "<tspan><!--f--></tspan><!--g--><tspan/>2</text><!--h--></svg><!--i--> <?tool j?>",
             doctypes[i]);
    skr_document *document = load(text);
    assert_string_equal(written(document), expected);
    snprintf(text, sizeof text, DECLARATION "%s", expected);
    skr_document_destroy(document);
    document = load(text);
    assert_string_equal(written(document), expected);
    skr_document_destroy(document);
  }
}

static void they_change_no_picture_and_no_text(void **state) {
  (void)state;
  skr_document *document =
      load("<style>g:empty+rect:last-<!--a-->child{fill:red}</style><g><!--b--></g>"
           "<text id='t' y='90'>A<!--c-->V</text><g/><!--d--><rect width='9' height='9'/><!--e-->");
  assert_draws_as(document, "<text y='90'>AV</text><rect width='9' height='9' fill='red'/>");
  const char *text = NULL;
  assert_edit(skr_document_get_text(shared_context, document, element_named(document, "t"), &text));
  assert_string_equal(text, "AV");
  skr_document_destroy(document);
}

static void remove_named(skr_document *document, const char *id) {
  assert_edit(skr_document_remove(shared_context, document, element_named(document, id)));
}

static void removing_an_element_leaves_those_around_it(void **state) {
  (void)state;
  skr_document *document = load(
      "<!--1--><g id='a'><!--gone--></g><!--2--><g id='b'/><!--3-->"
      "<text>x<!--4--><a id='c'/>y<a/><!--5--><a id='d'/>z<a/><!--6--><a id='e'/><!--7--></text>");
  char *before = strdup(written(document));
  for (int undone = 1; undone >= 0; undone--) {
    assert_string_equal(written(document), before);
    assert_edit(skr_document_begin_edits(shared_context, document));
    for (char id[] = "a"; id[0] <= 'e'; id[0]++)
      remove_named(document, id);
    if (undone)
      skr_document_cancel_edits(document);
  }
  assert_edit(skr_document_end_edits(shared_context, document));
  assert_writes(document, ">\n  <!--1-->\n  <!--2-->\n  <!--3-->\n"
                          "  <text>x<!--4-->y<a/><!--5-->z<a/><!--6--><!--7--></text>\n");
  free(before);
  skr_document_destroy(document);
}

static void inserted_markup_brings_its_own(void **state) {
  (void)state;
  skr_document *document = load("<text id='t'><!--1--><a id='a'/><!--6--></text><g id='g'/>");
  const skr_element text = element_named(document, "t");
  assert_edit(skr_document_insert(shared_context, document, text, element_named(document, "a"),
                                  "x<!--2-->y<a><!--3--></a><!--4--><a/><!--5-->", NULL));
  assert_edit(skr_document_insert(shared_context, document, text, 0, "<!--7-->", NULL));
  assert_writes(document, "\"t\"><!--1-->x<!--2-->y<a><!--3--></a><!--4--><a/><!--5-->"
                          "<a id=\"a\"/><!--6--><!--7--></text>");
  assert_edit(skr_document_insert(shared_context, document, element_named(document, "g"), 0,
                                  DECLARATION "<!--8--><svg/><!--9-->", NULL));
  assert_writes(document, "<!--8-->\n    <svg/>\n    <!--9-->\n  </g>");
  skr_document_destroy(document);
}

static void setting_text_replaces_only_those_inside(void **state) {
  (void)state;
  skr_document *document =
      load("<!--1--><text id='a'>x<!--gone-->y</text><!--2--><text id='b'><!--gone--></text>");
  assert_edit(skr_document_set_text(shared_context, document, element_named(document, "a"), "z"));
  assert_edit(skr_document_set_text(shared_context, document, element_named(document, "b"), ""));
  assert_writes(document, "<!--1-->\n  <text id=\"a\">z</text>\n  <!--2-->\n  <text id=\"b\"/>");
  skr_document_destroy(document);
}

// Old values pile up until the tree is written out and read again. The element "g" ends as it was.
static void force_compaction(skr_document *document) {
  enum { VALUE_BYTES = 1 << 20 };
  char *value = calloc(VALUE_BYTES + 1, 1);
  assert_non_null(value);
  const skr_element group = element_named(document, "g");
  for (int i = 0; i < 16; i++) {
    memset(value, 'a' + i, VALUE_BYTES);
    assert_edit(skr_document_set_attribute(shared_context, document, group, "data-a", value));
  }
  assert_edit(skr_document_set_attribute(shared_context, document, group, "data-a", NULL));
  free(value);
}

static void they_outlast_the_compaction_of_the_tree(void **state) {
  (void)state;
  skr_document *document = load(DECLARATION "<!--1-->" ROOT "<!--2--><g id='g'/></svg><!--3-->");
  force_compaction(document);
  assert_string_equal(written(document),
                      "<!--1-->\n" ROOT "\n  <!--2-->\n  <g id=\"g\"/>\n</svg>\n<!--3-->\n");
  skr_document_destroy(document);
}

// If the include element were written too, the next load would have its content twice.
static void an_include_is_written_as_its_content(void **state) {
  (void)state;
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.strict = true;
  skr_document *document = load_with("<g id='g' xmlns:xi='http://www.w3.org/2001/XInclude'><!--1-->"
                                     "<xi:include href='data:,%3C!--2--%3E%3Cpath/%3E'/></g>",
                                     options);
  static const char expected[] = "XInclude\">\n    <!--1-->\n    <!--2-->\n    <path/>\n  </g>";
  assert_writes(document, expected);
  force_compaction(document);
  assert_writes(document, expected);
  skr_document_destroy(document);
}

int run_comment_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(both_readers_keep_them_everywhere),
      cmocka_unit_test(they_change_no_picture_and_no_text),
      cmocka_unit_test(removing_an_element_leaves_those_around_it),
      cmocka_unit_test(inserted_markup_brings_its_own),
      cmocka_unit_test(setting_text_replaces_only_those_inside),
      cmocka_unit_test(an_include_is_written_as_its_content),
      cmocka_unit_test(they_outlast_the_compaction_of_the_tree),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
