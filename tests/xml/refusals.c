// Malformed documents, and those that pass a limit.
#include "suites.h"

#include <stdlib.h>
#include <string.h>

static void a_fault_is_named_and_placed(void **state) {
  static const struct {
    const char *xml, *words;
    uint32_t line, column;
  } cases[] = {
      {" \n", "empty", 0, 0},
      {"\x89PNG\r\n", "a PNG picture", 0, 0},
      {"hello", "does not begin with a tag", 1, 1},
      {"<html/>", "the root element is <html>", 1, 1},
      {"<svg xmlns='http://www.w3.org/2000/SVG'/>", "namespace", 1, 1},
      {"<svg x=\"1\">\n<g>\r\n </svg>", "<g> from line 2 is still open", 3, 4},
      {"<svg><br></svg>", "<br> from line 1 is still open", 1, 12},
      {"<svg><foreignObject><br><br><p></foreignObject>", "<p> from line 1 is still open", 1, 34},
      {"<svg>\n<g>", "ends too soon", 2, 4},
      {"<svg>\n  <path d=\"M0", "ends inside", 2, 3},
      {"<svg>é & b</svg>", "write &amp;", 1, 9},
      {"<svg>\xe9 </svg>", "not valid UTF-8", 1, 6},
      {"<svg>\x01</svg>", "control character", 1, 6},
      {"<svg x='1' x='2'/>", "duplicate attribute", 1, 12},
      {"<svg>&nothing;</svg>", "&nothing; is not defined", 1, 6},
      {"<?xml version='1.0' encoding='Shift_JIS'?>\n<svg>\x81\x7f</svg>",
       "line 2 is not valid CP932", 0, 0},
      {"<?xml version='1.0' encoding='klingon'?><svg>\xe9</svg>", "\"klingon\" is unknown", 0, 0},
  };
  for (size_t i = 0; i < SKR_COUNT_OF(cases); i++) {
    const skr_position where =
        assert_refused(*state, cases[i].xml, strlen(cases[i].xml), SKR_ERROR_INPUT, cases[i].words);
    if (where.line != cases[i].line || where.column != cases[i].column)
      fail_msg("\"%s\" is placed at %u:%u", cases[i].words, where.line, where.column);
  }
}

// The document needs exactly `needed`. Frees it.
static void assert_needs(parsing *p, char *xml, skr_limit limit, uint64_t needed,
                         const char *words) {
  const uint64_t usual = p->env.limits[limit];
  skr_tree *tree = NULL;
  p->env.limits[limit] = needed;
  assert_ok(parse_copy(&p->env, xml, strlen(xml), NULL, &tree));
  skr_tree_destroy(tree);
  p->env.limits[limit] = needed - 1;
  assert_refused(p, xml, strlen(xml), SKR_ERROR_LIMIT, words);
  assert_int_equal(p->env.passed_limit, limit);
  p->env.limits[limit] = usual;
  free(xml);
}

static void limits_are_exact(void **state) {
  assert_needs(*state, strdup("<svg/>"), SKR_LIMIT_INPUT_BYTES, 6, "bytes of input");
  assert_needs(*state, repeated("<svg>", "<g/>", 99, "</svg>"), SKR_LIMIT_ELEMENTS, 100,
               "elements");
  assert_needs(*state, strdup("<svg><g><g/></g><g/></svg>"), SKR_LIMIT_DEPTH, 3,
               "levels of nesting");
  assert_needs(*state, repeated("<!DOCTYPE svg [", "<!ENTITY e$ 'a'>", 20, "]><svg>&nbsp;</svg>"),
               SKR_LIMIT_ENTITIES, 20, "entity declarations");
}

static void expansion_is_bounded(void **state) {
  parsing *p = *state;
  p->env.limits[SKR_LIMIT_ENTITY_BYTES] = 5000;
#define TEN(text) text text text text text text text text text text
#define LAUGHS                                                                                     \
  "<!DOCTYPE svg [<!ENTITY a '" TEN("ha") "'><!ENTITY b '" TEN("&a;") "'><!ENTITY c '" TEN(        \
      "&b;") "'>]>"
  char *documents[] = {
      repeated(LAUGHS "<svg>", "&c;", 10, "</svg>"),
      repeated(LAUGHS "<svg x='", "&c;", 10, "'/>"),
      repeated("<!DOCTYPE svg [<!ATTLIST g x CDATA '" TEN(TEN("1")) "'>]><svg>", "<g/>", 100,
               "</svg>"),
  };
  for (size_t i = 0; i < SKR_COUNT_OF(documents); i++) {
    assert_refused(p, documents[i], strlen(documents[i]), SKR_ERROR_LIMIT,
                   "bytes of expanded entity text");
    free(documents[i]);
  }
  assert_tree(p, LAUGHS "<svg><desc>&c;</desc></svg>", "svg(desc)");
}

static void both_readers_look_at_the_clock(void **state) {
  parsing *p = *state;
  for (int quick = 0; quick < 2; quick++) {
    p->env.cancelled = true;
    char *xml = repeated(quick ? "<svg>" : "<!DOCTYPE svg []><svg>", "<g/>", 5000, "</svg>");
    assert_refused(p, xml, strlen(xml), SKR_ERROR_CANCELLED, "cancel");
    free(xml);
  }
}

int run_refusal_tests(void) {
  const struct CMUnitTest tests[] = {
      PARSING_TEST(a_fault_is_named_and_placed),
      PARSING_TEST(limits_are_exact),
      PARSING_TEST(expansion_is_bounded),
      PARSING_TEST(both_readers_look_at_the_clock),
  };
  return cmocka_run_group_tests_name("refusals", tests, NULL, NULL);
}
