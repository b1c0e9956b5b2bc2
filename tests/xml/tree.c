// The tree that a well-formed document gives, by either reader.
#include "suites.h"

#include "support/tree_text.h"

#include <stdlib.h>
#include <string.h>

#define SVG "<svg xmlns='http://www.w3.org/2000/svg'"

static void text_is_kept_where_it_matters(void **state) {
  assert_tree(*state, SVG ">a<g>b</g><text> c<!-- d --><![CDATA[<e>]]>&#x66;<tspan/> </text></svg>",
              "svg(g text(\" c<e>f\" tspan \" \"))");
  assert_tree(*state, SVG "><g id='quoted'>b<desc> </desc></g></svg>",
              "svg(g[id=quoted](\"b\" desc))");
}

static void values_are_normalized(void **state) {
  assert_tree(*state, SVG " x=\"a\r\nb\tc\rd\" y='&lt;&#10;\"&#233;' d=\"'\"/>",
              "svg[x=a b c d][y=<\n\"\xc3\xa9][d=']");
}

static void namespaces_decide_what_a_name_is(void **state) {
  assert_tree(*state,
              "<s:svg xmlns:s='http://www.w3.org/2000/svg' xmlns:l='http://www.w3.org/1999/xlink'>"
              "<s:use l:href='#a'/><rect/><s:g xmlns:s='urn:other'/><s:g/>"
              "<p xmlns='http://www.w3.org/1999/xhtml'/></s:svg>",
              "svg(use[xlink:href=#a] other:rect other:g g html:p)");
}

static void ids_are_found_through_urls(void **state) {
  parsing *p = *state;
  static const char xml[] = SVG "><g id='caf\xc3\xa9'/><rect id='a'/><path id='a'/></svg>";
  skr_tree *tree = NULL;
  assert_ok(parse_copy(&p->env, xml, strlen(xml), NULL, &tree));
  assert_int_equal(skr_tree_follow(tree, " #a ")->tag, SKR_TAG_RECT);
  assert_int_equal(skr_tree_follow(tree, "#caf%C3%A9")->tag, SKR_TAG_G);
  assert_null(skr_tree_follow(tree, "other.svg#a"));
  assert_null(skr_tree_follow(tree, "#b"));
  skr_tree_destroy(tree);
}

static void warnings_are_given_once_and_stay_text(void **state) {
  parsing *p = *state;
  skr_tree *tree = NULL;
  assert_ok(parse_copy(&p->env, "\n<svg/>", 7, NULL, &tree));
  for (int i = 0; i < 2; i++)
    skr_tree_warn(tree, tree->root, "%s", "a\x1b[2J\nb\xc3");
  assert_string_equal(p->warnings, "2: a [2J b?\n");
  skr_tree_destroy(tree);
}

// Damages a document at random. Whatever the quick reader accepts, expat must read alike.
static void the_readers_agree(void **state) {
  parsing *p = *state;
  static const char whole[] =
      "<?xml version='1.0'?>\r\n<!DOCTYPE svg PUBLIC \"-//W3C//DTD SVG 1.1//EN\" 'a.dtd'>"
      "<?note x?>" SVG " id=\"r\">\n<!-- a - b --><text x=\"1 &amp; 2\"\ny = '\r3'>\xc3\xa9&#65;]]"
      "<![CDATA[ ] &\r]]><a:b a:c=\"d\"/></text >\r<path d=\"M0 0h10v10h-10zM1 1\"/></svg>\n";
  static const char letters[] = "<>&;\"'=/!?-[]#x \r\n\t:a1\xc3\xa9\x01";
  uint64_t seed = 1;
  int accepted = 0;
  for (int round = 0; round < 20000; round++) {
    char xml[sizeof whole];
    memcpy(xml, whole, sizeof xml);
    for (int i = 0; i < round % 3; i++)
      xml[random_below(&seed, sizeof xml - 1)] = letters[random_below(&seed, sizeof letters)];
    char *quick = tree_text_by_reader(&p->env, xml, sizeof xml - 1, true, 0);
    if (!quick)
      continue;
    char *slow = tree_text_by_reader(&p->env, xml, sizeof xml - 1, false, 0);
    if (!slow || strcmp(quick, slow) != 0)
      fail_msg("%s gives %s and %s", xml, quick, slow ? slow : "an error");
    accepted += round % 3 != 0;
    free(quick);
    free(slow);
  }
  assert_true(accepted > 1000);
}

static skr_status parse_both_ways(parsing *p) {
  static const char *const documents[] = {"<?xml-stylesheet href='a.css'?>" SVG
                                          "><text id='a' x='&lt;'>b</text><style/></svg>",
                                          "<?xml version='1.0' encoding='latin1'?><!DOCTYPE svg "
                                          "[<!ENTITY a 'b'>]><svg>\xe9&nbsp;</svg>"};
  for (size_t i = 0; i < SKR_COUNT_OF(documents); i++) {
    skr_tree *tree = NULL;
    SKR_TRY(parse_copy(&p->env, documents[i], strlen(documents[i]), NULL, &tree));
    skr_tree_destroy(tree);
  }
  return SKR_OK;
}

static void any_allocation_may_fail(void **state) {
  fail_each_allocation(*state, parse_both_ways);
}

int run_tree_tests(void) {
  const struct CMUnitTest tests[] = {
      PARSING_TEST(text_is_kept_where_it_matters),
      PARSING_TEST(values_are_normalized),
      PARSING_TEST(namespaces_decide_what_a_name_is),
      PARSING_TEST(ids_are_found_through_urls),
      PARSING_TEST(warnings_are_given_once_and_stay_text),
      PARSING_TEST(the_readers_agree),
      PARSING_TEST(any_allocation_may_fail),
  };
  return cmocka_run_group_tests_name("tree", tests, NULL, NULL);
}
