// Finding elements, changing them, and writing the document out.
#include "edit.h"

#include "base/memory.h"

#include <stdio.h>

#define BOX "<rect id='a' width='40' height='30' fill='red'/>"

static skr_status set(skr_document *document, const char *id, const char *name, const char *value) {
  return skr_document_set_attribute(shared_context, document, element_named(document, id), name,
                                    value);
}

static skr_status style(skr_document *document, const char *id, const char *name,
                        const char *value) {
  return skr_document_set_style(shared_context, document, element_named(document, id), name, value);
}

static void selectors_find_elements_in_order(void **state) {
  (void)state;
  skr_document *document = load("<g id='g'><rect id='a' class='x y'/><circle id='b'/>"
                                "<rect id='c' data-k='1'/></g>\n<rect id='d' class='y'/>");
  static const char *const cases[][2] = {
      {"rect", "acd"},       {".y, circle", "abd"}, {"g > :last-child", "c"},
      {"[data-k='1']", "c"}, {"circle ~ *", "c"},   {":has(> circle)", "g"},
      {"path", ""}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    skr_elements found;
    char ids[8] = "";
    assert_edit(skr_document_select(shared_context, document, cases[i][0], &found));
    for (size_t j = 0; j < found.count; j++)
      ids[j] = *id_of(document, found.items[j]);
    assert_string_equal(ids, cases[i][1]);
  }
  assert_refused(skr_document_select(shared_context, document, "a >", &(skr_elements){0}),
                 SKR_ERROR_ARGUMENT, "\"a >\" is not a valid CSS selector");
  assert_int_equal(element_named(document, "none"), 0);
  const skr_element g = element_named(document, "g"), a = element_named(document, "a"),
                    d = element_named(document, "d");
  const skr_element_place *place = NULL;
  assert_edit(skr_document_locate(shared_context, document, g, &place));
  assert_string_equal(place->name, "g");
  assert_true(place->first_child == a && place->next_sibling == d && place->parent != 0);
  assert_edit(skr_document_locate(shared_context, document, d, &place));
  assert_int_equal(place->line, 2);
  skr_document_destroy(document);
}

static void attributes_styles_and_classes_change_the_picture(void **state) {
  (void)state;
  skr_document *document = load("<style>.on{stroke:var(--ink,blue)}</style>" BOX);
  const skr_element a = element_named(document, "a");
  skr_picture *first = skr_picture_retain(skr_document_picture(document));
  static frame before, after;
  draw_whole(first, NULL, &before);
  assert_edit(set(document, "a", "x", "1in"));
  assert_edit(set(document, "a", "fill", NULL));
  assert_draws_as(document, "<rect x='96' width='40' height='30'/>");
  assert_edit(skr_document_set_class(shared_context, document, a, "on", true));
  assert_edit(style(document, "a", "--ink", "green"));
  assert_edit(style(document, "a", "fill", "lime"));
  assert_edit(style(document, "a", "FILL", "gold"));
  assert_draws_as(document, "<rect x='96' width='40' height='30' fill='gold' stroke='green'/>");
  const char *value = NULL;
  bool present = false;
  assert_edit(skr_document_get_attribute(shared_context, document, a, "style", &value));
  assert_string_equal(value, "--ink: green; FILL: gold");
  assert_edit(skr_document_get_style(shared_context, document, a, "--ink", &value));
  assert_edit(style(document, "a", "fill", value)); // a result may be given to the next call
  assert_edit(style(document, "a", "--ink", NULL));
  assert_draws_as(document, "<rect x='96' width='40' height='30' fill='green' stroke='blue'/>");
  assert_edit(skr_document_has_class(shared_context, document, a, "on", &present));
  assert_true(present);
  assert_edit(skr_document_has_class(shared_context, document, a, "o", &present));
  assert_false(present);
  skr_document_destroy(document);
  draw_whole(first, NULL, &after);
  assert_int_equal(difference(&before, &after), 0);
  skr_picture_release(first);
}

static void a_selector_sees_an_attribute_that_is_new_to_the_document(void **state) {
  (void)state;
  skr_document *document = load("<style>[data-on]{fill:blue}</style>" BOX);
  assert_edit(set(document, "a", "data-on", ""));
  assert_draws_as(document, "<rect width='40' height='30' fill='blue'/>");
  skr_document_destroy(document);
}

static void the_size_follows_the_root_or_the_drawing(void **state) {
  (void)state;
  skr_document *document = load("<svg xmlns='http://www.w3.org/2000/svg' id='r'>" BOX "</svg>");
  assert_edit(set(document, "a", "width", "70"));
  assert_true(skr_document_width(document) == 70);
  assert_edit(set(document, "r", "width", "90"));
  assert_refused(set(document, "r", "width", "0"), SKR_ERROR_INPUT,
                 "width of the document is zero");
  assert_true(skr_document_width(document) == 90);
  assert_non_null(strstr(written(document), "width=\"90\""));
  skr_document_destroy(document);
}

static void bad_values_are_refused_and_change_nothing(void **state) {
  (void)state;
  skr_document *document = load(BOX "<path id='p' display='none'/>");
  const skr_picture *picture = skr_document_picture(document);
  char *before = strdup(written(document));
  static const char *const attributes[][3] = {{"a", "fill", "bleu"},
                                              {"a", "width", "-1"},
                                              {"a", "x", "1 2"},
                                              {"a", "transform", "turn()"},
                                              {"p", "d", "M0 0L1"},
                                              {"p", "opacity", "half"},
                                              {"a", "viewBox", "0 0 1"},
                                              {"a", "style", "fill:bleu"},
                                              {"a", "fill", "red;stroke:red"},
                                              {"a", "maskUnits", "user"},
                                              {"a", "preserveAspectRatio", "xMid"}};
  for (size_t i = 0; i < COUNT_OF(attributes); i++)
    assert_refused(set(document, attributes[i][0], attributes[i][1], attributes[i][2]),
                   SKR_ERROR_ARGUMENT, "is not a valid value of");
  static const char *const values[] = {"red; stroke: red", "url(a", "'a", "red /*", "var(--a);b"};
  for (size_t i = 0; i < COUNT_OF(values); i++) {
    assert_refused(style(document, "a", "fill", values[i]), SKR_ERROR_ARGUMENT, "not a valid");
    assert_refused(style(document, "a", "--a", values[i]), SKR_ERROR_ARGUMENT, "not a valid");
  }
  assert_refused(style(document, "a", "fil", "red"), SKR_ERROR_ARGUMENT, "\"fil\" is no property");
  assert_refused(set(document, "a", "a='b' c", ""), SKR_ERROR_ARGUMENT, "name of a new attribute");
  assert_refused(set(document, "a", "xmlns", "x"), SKR_ERROR_ARGUMENT, "namespace");
  assert_refused(set(document, "a", "data-a", "\x01"), SKR_ERROR_ARGUMENT, "U+0001");
  assert_refused(set(document, "a", "data-a", "caf\xe9"), SKR_ERROR_ARGUMENT, "UTF-8 at byte 4");
  assert_refused(set(document, "none", "x", "1"), SKR_ERROR_ARGUMENT, "no element");
  assert_ptr_equal(skr_document_picture(document), picture);
  assert_string_equal(written(document), before);
  free(before);
  skr_document_destroy(document);
}

static void text_stays_text(void **state) {
  (void)state;
  static const char text[] = "<tspan fill=\"red\">&amp;]]>\r";
  skr_document *document = load("<text id='t' y='20'>a<tspan id='s'>b</tspan></text>");
  const skr_element t = element_named(document, "t"), s = element_named(document, "s");
  const char *read = NULL;
  assert_edit(skr_document_get_text(shared_context, document, t, &read));
  assert_string_equal(read, "ab");
  assert_edit(skr_document_set_text(shared_context, document, t, text));
  assert_edit(set(document, "t", "data-a", "\"<\n"));
  assert_draws_as(document, "<text y='20'>&lt;tspan fill=\"red\">&amp;amp;]]&gt;</text>");
  assert_refused(skr_document_remove(shared_context, document, s), SKR_ERROR_ARGUMENT, "removed");
  skr_document *again = load(written(document));
  assert_edit(skr_document_get_text(shared_context, again, element_named(again, "t"), &read));
  assert_string_equal(read, text);
  assert_edit(skr_document_get_attribute(shared_context, again, element_named(again, "t"), "data-a",
                                         &read));
  assert_string_equal(read, "\"<\n");
  skr_document_destroy(again);
  skr_document_destroy(document);
}

static void elements_come_and_go_and_handles_stay(void **state) {
  (void)state;
  skr_document *document = load("<g id='g'>" BOX "</g><use href='#c' x='50'/>");
  const skr_element g = element_named(document, "g"), a = element_named(document, "a");
  skr_element added = 0;
  assert_edit(skr_document_insert(shared_context, document, g, a,
                                  "<circle id='c' r='45' data-n='1'/><path/>", &added));
  assert_int_equal(added, element_named(document, "c"));
  assert_string_equal(id_of(document, a), "a");
  assert_draws_as(document, "<circle id='c' r='45'/>" BOX "<use href='#c' x='50'/>");
  assert_edit(skr_document_remove(shared_context, document, added));
  assert_draws_as(document, BOX);
  static const char *const broken[] = {"<g>", "</g><g>", "<a b/>", "&"};
  for (size_t i = 0; i < COUNT_OF(broken); i++)
    assert_int_equal(skr_document_insert(shared_context, document, g, 0, broken[i], NULL),
                     SKR_ERROR_INPUT);
  assert_edit(skr_document_insert(shared_context, document, g, 0,
                                  "\xef\xbb\xbf<?xml version='1.0'?><svg x='60'>" BOX "</svg>",
                                  NULL));
  assert_draws_as(document, BOX "<svg x='60'>" BOX "</svg>");
  skr_document_destroy(document);
}

static void gathered_edits_show_together_or_not_at_all(void **state) {
  (void)state;
  skr_document *document = load("<g id='g'>" BOX "</g>");
  const skr_element g = element_named(document, "g"), a = element_named(document, "a");
  for (int keep = 0; keep < 2; keep++) {
    assert_edit(skr_document_begin_edits(shared_context, document));
    assert_edit(skr_document_insert(shared_context, document, g, a, "<circle id='c'/>", NULL));
    assert_edit(set(document, "c", "r", "9"));
    assert_int_equal(set(document, "c", "r", "big"), SKR_ERROR_ARGUMENT);
    assert_edit(skr_document_remove(shared_context, document, a));
    assert_refused(skr_document_element_at(shared_context, document, 0, 0, &(skr_element){0}),
                   SKR_ERROR_ARGUMENT, "have not been ended");
    assert_draws_as(document, BOX);
    if (keep)
      assert_edit(skr_document_end_edits(shared_context, document));
    skr_document_cancel_edits(document);
    assert_int_equal(element_named(document, "a"), keep ? 0 : a);
    assert_draws_as(document, keep ? "<circle r='9'/>" : BOX);
    assert_draws_as(document, written(document));
  }
  skr_document_destroy(document);
}

static void a_strict_document_refuses_an_edit_that_warns(void **state) {
  (void)state;
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.strict = true;
  skr_document *document = load_with(BOX, options);
  for (int again = 0; again < 2; again++)
    assert_refused(set(document, "a", "fill", "url(#lost)"), SKR_ERROR_INPUT, "#lost");
  assert_draws_as(document, BOX);
  skr_document_destroy(document);
}

static skr_status make_edit(skr_document *document, skr_element a, skr_element g, int kind) {
  switch (kind) {
  case 0:
    return skr_document_set_style(shared_context, document, a, "fill", "blue");
  case 1:
    return skr_document_set_attribute(shared_context, document, a, "id", "b");
  case 2:
    return skr_document_insert(shared_context, document, g, a, "<circle r='60' data-x=''/>", NULL);
  default:
    return skr_document_remove(shared_context, document, a);
  }
}

static void an_edit_that_runs_out_of_memory_changes_nothing(void **state) {
  (void)state;
  skr_memory_account *account = skr_env_of(shared_context)->account;
  for (int kind = 0; kind < 4; kind++) {
    skr_status status = SKR_ERROR_MEMORY;
    size_t attempt = 1;
    for (; status != SKR_OK; attempt++) {
      skr_document *document = load("<g id='g'>" BOX "</g>");
      const skr_element g = element_named(document, "g"), a = element_named(document, "a");
      skr_element hit = 0;
      assert_edit(skr_document_element_at(shared_context, document, 5, 5, &hit));
      char *before = strdup(written(document));
      account->fail_at = atomic_load(&account->allocations) + attempt;
      status = make_edit(document, a, g, kind);
      account->fail_at = 0;
      if (status != SKR_OK) {
        assert_int_equal(status, SKR_ERROR_MEMORY);
        assert_string_equal(written(document), before);
        assert_edit(skr_document_element_at(shared_context, document, 5, 5, &hit));
        assert_int_equal(hit, a);
        assert_edit(set(document, "a", "x", "3"));
      }
      assert_draws_as(document, written(document));
      free(before);
      skr_document_destroy(document);
    }
    assert_in_range(attempt, 10, 1000);
  }
}

static void writing_keeps_what_editors_store(void **state) {
  (void)state;
  skr_document *document =
      load("<?xml-stylesheet href='data:,rect%7Bfill:blue%7D'?>"
           "<s:svg xmlns:s='http://www.w3.org/2000/svg' xmlns:e='urn:e' width='200' height='150'>"
           "<s:metadata><e:licence>Free</e:licence></s:metadata><s:desc>A box</s:desc>"
           "<s:rect e:label='x' width='40' height='30'/></s:svg>");
  assert_string_equal(
      written(document),
      "<?xml-stylesheet href='data:,rect%7Bfill:blue%7D'?>\n"
      "<s:svg xmlns:xlink=\"http://www.w3.org/1999/xlink\" xmlns:s=\"http://www.w3.org/2000/svg\" "
      "xmlns:e=\"urn:e\" width=\"200\" height=\"150\">\n"
      "  <s:metadata>\n    <e:licence>Free</e:licence>\n  </s:metadata>\n"
      "  <s:desc>A box</s:desc>\n  <s:rect e:label=\"x\" width=\"40\" height=\"30\"/>\n</s:svg>\n");
  skr_document_destroy(document);
  document =
      load("<?xml version='1.0'?><svg><foreignObject><p>a <b>b</b></p></foreignObject></svg>");
  assert_non_null(strstr(written(document), "<svg xmlns=\"http://www.w3.org/2000/svg\""));
  assert_non_null(
      strstr(written(document), "<p xmlns=\"http://www.w3.org/1999/xhtml\">a <b>b</b>"));
  skr_document_destroy(document);
}

static void a_document_with_only_a_picture_cannot_be_edited(void **state) {
  (void)state;
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.picture_only = true;
  skr_document *document = load_with(BOX, options);
  assert_refused(skr_document_find(shared_context, document, "a", &(skr_element){0}),
                 SKR_ERROR_ARGUMENT, "picture_only");
  skr_document_destroy(document);
}

int run_element_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(selectors_find_elements_in_order),
      cmocka_unit_test(attributes_styles_and_classes_change_the_picture),
      cmocka_unit_test(a_selector_sees_an_attribute_that_is_new_to_the_document),
      cmocka_unit_test(the_size_follows_the_root_or_the_drawing),
      cmocka_unit_test(bad_values_are_refused_and_change_nothing),
      cmocka_unit_test(text_stays_text),
      cmocka_unit_test(elements_come_and_go_and_handles_stay),
      cmocka_unit_test(gathered_edits_show_together_or_not_at_all),
      cmocka_unit_test(a_strict_document_refuses_an_edit_that_warns),
      cmocka_unit_test(an_edit_that_runs_out_of_memory_changes_nothing),
      cmocka_unit_test(writing_keeps_what_editors_store),
      cmocka_unit_test(a_document_with_only_a_picture_cannot_be_edited),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
