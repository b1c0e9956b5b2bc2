// Which declaration wins. In each case the element "t" must come out lime.
#include "suites.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct example {
  const char *sheet, *body; // a body of NULL is a plain rect in a group
} example;

static void assert_all_lime(parsing *p, const example *examples, size_t count,
                            const skr_styler_options *options) {
  for (size_t i = 0; i < count; i++) {
    const char *body = examples[i].body ? examples[i].body : "<g><rect id='t' class='c'/></g>";
    styled d = style_document(p, examples[i].sheet, body, options);
    const uint32_t fill = color_bytes(style_of(&d, "t")->fill.color);
    if (fill != 0x00ff00ff)
      fail_msg("%s with %s gives %08x", examples[i].sheet, body, fill);
    close_styled(&d);
  }
}

static void the_strongest_declaration_wins(void **state) {
  static const example examples[] = {
      {"* { fill: lime }", "<rect id='t' fill='red'/>"},
      {"#t { fill: red }", "<rect id='t' style='fill: lime'/>"},
      {"* { fill: lime ! IMPORTANT }", "<rect id='t' style='fill: red'/>"},
      {"#t { fill: red !important }", "<rect id='t' style='fill: lime !important; fill: red'/>"},
      {"", "<g fill='lime'><rect id='t' fill='red !important'/></g>"},
      {"#t { fill: lime } .c.c.c.c.c.c.c.c.c.c.c { fill: red }", NULL},
      {".c { fill: red } [id] { fill: red } .c { fill: lime } svg g rect { fill: red }", NULL},
      {"rect { fill: lime } :where(#t) { fill: red }", NULL},
      {":is(#other, rect) { fill: lime } .c { fill: red }", NULL},
      {"#t, rect { fill: lime } .c { fill: red }", NULL},
      {".c { fill: lime; fill: nonsense } #t { fill: #12 }", NULL},
      {"g { fill: lime } rect { fill: red } .c { fill: unset }", NULL},
      {"g { color: red; fill: currentColor } rect { color: lime }", NULL},
      {"g { color: lime } rect { fill: currentcolor; color: red; color: currentColor }", NULL},
      {"rect { fill: lime } @layer a { #t { fill: red } }", NULL},
      {"@layer a, b; @layer b { * { fill: lime } } @layer a { #t { fill: red } }", NULL},
      {"@layer a { * { fill: lime } @layer b { #t { fill: red } } }", NULL},
      {"@layer { * { fill: lime !important } } #t { fill: red !important }", NULL},
  };
  assert_all_lime(*state, examples, SKR_COUNT_OF(examples), NULL);
}

static void sheets_are_read_as_browsers_do(void **state) {
  static const example examples[] = {
      {"/* } */ rect /* a */ { /* b; */ FILL /**/ : /**/ LIME /* c", NULL},
      {"<!-- rect { ;; fill: lime ; } -->", NULL},
      {"rect { content: '};'; mask: url(a;b/*c'); fill: lime }", NULL},
      {"rect { nonsense; what (a; fill: red); fill: lime }", NULL},
      {"@charset 'x'; @keyframes k { to { fill: red } } rect { fill: lime }", NULL},
      {"rect { fill: lime } }} rect { fill: red }", NULL},
      {"g { fill: red; rect { fill: lime } }", NULL},
      {"rect { fill: red; g > &.c { fill: lime } > * { fill: red } }", NULL},
      {"rect { @media screen { fill: red } fill: lime }", NULL},
      {"", "<rect id='t' fill=' /* a */ lime '/>"},
      {"",
       "<rect id='t'/><style>rect { fill: lime }</style><style type='a'>#t { fill: red }</style>"},
      {"", "<style media='print'>* { fill: red }</style><rect id='t' fill='lime'/>"},
  };
  assert_all_lime(*state, examples, SKR_COUNT_OF(examples), NULL);
}

static void variables_are_substituted(void **state) {
  static const example examples[] = {
      {":root { --a: lime } rect { fill: var(--a, red) }", NULL},
      {"g { --a: lime }", "<g><rect id='t' fill='VAR( --a )'/></g>"},
      {"rect { fill: var(--none, var(--A, rgb(0, 255, 0))); --a: red }", NULL},
      {"rect { --g: calc(var(--n) * 5); --n: 51; fill: rgb(0 var(--g) 0) }", NULL},
      {"svg { --a: lime; --b: var(--a) } rect { --a: red; fill: var(--b) }", NULL},
      {"g { --a: lime } rect { --a: inherit; fill: var(--a) }", NULL},
      {"g { --a: red } rect { --a: initial; fill: var(--a, lime) }", NULL},
      {"rect { --a: var(--b, red); --b: var(--a, red); fill: var(--a, lime) }", NULL},
      {"rect { --a: var(--a); --b: var(--a, lime); fill: var(--b) }", NULL},
      {"g { fill: lime } rect { fill: red; fill: var(--none) }", NULL},
      {"rect { --a: lime !important } #t { --a: red; fill: var(--a) }", NULL},
      {"@property --a { inherits: true; initial-value: lime } * { fill: var(--a, red) }", NULL},
      {"rect { --empty: ; fill: var(--empty) lime }", NULL},
  };
  assert_all_lime(*state, examples, SKR_COUNT_OF(examples), NULL);
}

#define HOLDS(rule)                                                                                \
  { rule " { rect { fill: lime } }", NULL }
#define FAILS(rule)                                                                                \
  { "rect { fill: lime } " rule " { rect { fill: red } }", NULL }

static void conditions_are_judged(void **state) {
  static const example examples[] = {
      HOLDS("@media all"),
      HOLDS("@media print, only screen"),
      HOLDS("@media not print"),
      HOLDS("@media(min-width:200px) and (max-height: 7em)"),
      HOLDS("@media (100px < width <= 200px)"),
      HOLDS("@media screen and (orientation: landscape)"),
      HOLDS("@media (aspect-ratio: 4 / 2)"),
      HOLDS("@media (what) or (not (monochrome))"),
      HOLDS("@media (prefers-color-scheme: light)"),
      FAILS("@media print"),
      FAILS("@media (min-width: 201px)"),
      FAILS("@media (height > 100px)"),
      FAILS("@media not (what)"),
      FAILS("@media screen (color)"),
      FAILS("@media (min-resolution: 2x)"),
      FAILS("@media (prefers-color-scheme: dark)"),
      FAILS("@media (prefers-reduced-motion)"),
      HOLDS("@supports (fill: oklch(1 0 0)) and (not (fill: 3))"),
      FAILS("@supports (what: 1)"),
      HOLDS("@supports selector(a:has(> b))"),
      FAILS("@supports selector(:what)"),
      FAILS("@media selector(a)"),
      {"rect { fill: light-dark(lime, red); color-scheme: light dark }", NULL},
      {"g { color-scheme: only dark } rect { fill: light-dark(red, lime) }", NULL},
  };
  assert_all_lime(*state, examples, SKR_COUNT_OF(examples), NULL);
}

static void options_have_their_say(void **state) {
  static const example examples[] = {
      HOLDS("@media (prefers-color-scheme: dark)"),
      HOLDS("@media (width: 640px)"),
      {"svg { color-scheme: light dark } rect { fill: light-dark(red, lime) }", NULL},
      {"rect { fill: light-dark(lime, red) }", NULL},
  };
  const skr_styler_options options = {.dark = true, .width = 640};
  assert_all_lime(*state, examples, SKR_COUNT_OF(examples), &options);
}

static void the_users_sheet_yields_to_the_documents_rules(void **state) {
  static const struct {
    const char *user_sheet;
    example document;
  } cases[] = {
      {"rect { fill: lime }", {"g { fill: red }", "<g><rect id='t' fill='red'/></g>"}},
      {"rect { fill: red }", {"rect { fill: lime }", NULL}},
      {"#t { fill: red }", {"* { fill: lime }", NULL}},
      {"@layer a { #t { fill: red } } #t { fill: red }", {"@layer a { * { fill: lime } }", NULL}},
      {"#t { fill: red }", {"", "<rect id='t' style='fill: lime'/>"}},
      {"* { fill: lime !important }", {"#t { fill: red !important }", NULL}},
      {"* { fill: lime !important }", {"", "<rect id='t' style='fill: red'/>"}},
  };
  for (size_t i = 0; i < SKR_COUNT_OF(cases); i++)
    assert_all_lime(*state, &cases[i].document, 1,
                    &(skr_styler_options){.user_sheet = cases[i].user_sheet});
}

static skr_status load_sheet(void *user, const skr_node *origin, const char *url, void **bytes,
                             size_t *size) {
  static const char *const files[][2] = {
      {"css/a.css", "\xef\xbb\xbf@import 'b.css'; g { fill: red }"},
      {"css/b.css", "@import url(a.css); rect { fill: lime }"},
      {"red.css", "#t { fill: red }"}};
  (void)origin;
  *bytes = NULL;
  for (size_t i = 0; i < SKR_COUNT_OF(files); i++)
    if (strcmp(url, files[i][0]) == 0 &&
        !(*bytes = skr_duplicate(user, files[i][1], *size = strlen(files[i][1]))))
      return SKR_ERROR_MEMORY;
  return SKR_OK;
}

static void other_sheets_are_loaded(void **state) {
  parsing *p = *state;
  static const example examples[] = {
      {"@import 'missing.css'; @import 'css/a.css'; @import 'red.css' print;", NULL},
      {"@import 'css/b.css' supports(fill: red) screen; @import 'red.css' supports(fill: 1);",
       NULL},
      {"@import url(red.css) layer(low); * { fill: lime }", NULL},
      {"", "<xhtml:link rel='stylesheet' href='css/b.css'/><rect id='t'/>"},
  };
  assert_all_lime(p, examples, SKR_COUNT_OF(examples),
                  &(skr_styler_options){.user = &p->env, .load = load_sheet});
}

static void a_use_passes_its_own_style_down(void **state) {
  styled d = style_document(*state, "defs > rect { opacity: .5 }",
                            "<defs fill='red'><rect id='t'/></defs>"
                            "<use id='a' fill='lime'/><use id='b' fill='blue'/>",
                            NULL);
  for (int i = 0; i < 4; i++) {
    const skr_style *style = NULL;
    assert_ok(skr_styler_compute(d.styler, style_of(&d, i % 2 ? "b" : "a"), element_named(&d, "t"),
                                 NULL, &style));
    assert_int_equal(color_bytes(style->fill.color), i % 2 ? 0x0000ffff : 0x00ff00ff);
    assert_true(style->opacity == 0.5f);
  }
  close_styled(&d);
}

static void what_is_ignored_is_reported(void **state) {
  parsing *p = *state;
  styled d = style_document(p, "a:b { fill: red }",
                            "\n<g id='t' stroke='bleu' style='-x-y: 1; display: -moz-box'/>", NULL);
  style_of(&d, "t");
  assert_string_equal(p->warnings,
                      "1: the selector \"a:b\" is not valid, and its rule is ignored\n"
                      "2: \"stroke: bleu\" is not valid or not supported, and is ignored\n");
  close_styled(&d);
}

// Past the first few dozen elements, declarations are remembered from one to the next.
static void a_repeated_declaration_means_what_it_does_there(void **state) {
  char *body = repeated(
      "",
      "<g font-size='$' color='rgb(0, 0, $)'>"
      "<path id='a$' "
      "style='opacity:.$;stroke-width:2em;fill:currentColor;x:1;stroke:lime!important;stroke:red'/>"
      "<path id='b$' "
      "style='font-size:1$px;stroke-width:2em;fill:currentColor;--a:\"x;stroke:red;\"'/>"
      "<path id='c$' style='opacity:.$;--a:\"x'/></g>",
      200, "");
  styled d = style_document(*state, "", body, NULL);
  free(body);
  for (int i = 100; i < 200; i++) {
    char id[3][8];
    for (int k = 0; k < 3; k++)
      snprintf(id[k], sizeof id[k], "%c%d", 'a' + k, i);
    const skr_style *a = style_of(&d, id[0]), *b = style_of(&d, id[1]);
    assert_true(a->line->width.pixels == 2 * i && b->line->width.pixels == 2 * (1000 + i));
    assert_int_equal(color_bytes(a->fill.color), i << 8 | 0xff);
    assert_int_equal(color_bytes(b->fill.color), i << 8 | 0xff);
    assert_int_equal(color_bytes(a->stroke.color), 0x00ff00ff);
    assert_true(b->stroke.kind == SKR_CSS_PAINT_NONE && style_of(&d, id[2])->opacity < 1);
  }
  close_styled(&d);
}

int run_cascade_tests(void) {
  const struct CMUnitTest tests[] = {
      PARSING_TEST(the_strongest_declaration_wins),
      PARSING_TEST(sheets_are_read_as_browsers_do),
      PARSING_TEST(variables_are_substituted),
      PARSING_TEST(conditions_are_judged),
      PARSING_TEST(options_have_their_say),
      PARSING_TEST(the_users_sheet_yields_to_the_documents_rules),
      PARSING_TEST(other_sheets_are_loaded),
      PARSING_TEST(a_use_passes_its_own_style_down),
      PARSING_TEST(what_is_ignored_is_reported),
      PARSING_TEST(a_repeated_declaration_means_what_it_does_there),
  };
  return cmocka_run_group_tests_name("cascade", tests, NULL, NULL);
}
