// Large and hostile style sheets. Work is measured in the engine's own steps, not in time.
#include "suites.h"

#include "css/engine.h"

#include <stdio.h>
#include <stdlib.h>

static skr_status style_subtree(const styled *d, const skr_node *element, const skr_style *style) {
  SKR_TRY(skr_styler_compute(d->styler, style, element, NULL, &style));
  for (const skr_node *n = skr_dom_first_child(element); n; n = skr_dom_next_sibling(n))
    SKR_TRY(style_subtree(d, n, style));
  return SKR_OK;
}

static skr_status style_everything(const styled *d) {
  return style_subtree(d, d->tree->root, NULL);
}

static styled with_copies(parsing *p, const char *rule, const char *element, size_t count) {
  char *sheet = repeated("", rule, count, ""), *body = repeated("", element, count, "");
  styled d = style_document(p, sheet, body, NULL);
  free(sheet);
  free(body);
  return d;
}

static void work_grows_with_the_document(void **state) {
  static const char *const cases[][2] = {
      {".c$ { opacity: .$ }", "<g class='c$ other'/>"},
      {"#i$ path { opacity: .$ }", "<g id='i$'><path/></g>"},
      {"#i$ .shared { opacity: .$ }", "<g id='i$'><path class='shared'/></g>"},
      {"#root .shared.c$ { opacity: .$ }", "<g class='shared c$'/>"},
      {"g[data-n='$'] { opacity: .$ }", "<g data-n='$'/>"},
      {"g:nth-child($) { opacity: .$ }", "<g/>"},
      {".shared { opacity: .$ }", "<g class='shared'/>"},
      {"path ~ g { opacity: .5 }", "<g/>"},
      {"g:has(+ text), g:has(+ g + g text) { opacity: .5 }", "<g><g/></g>"},
      {"g:has(~ text), g:has(~ g ~ g > text) { opacity: .5 }", "<g><g/></g>"},
      {":has(text) g, :has(> text) > g, :has(g ~ text) g { opacity: .5 }", "<g/>"},
      {":nth-child(2n of g), :nth-last-child(3 of :has(~ text)) { opacity: .5 }", "<g/>"},
      {":not(text ~ *) ~ g + g, :is(:has(~ text) ~ g) { opacity: .5 }", "<g/>"},
      {":root { --v$: .$ }", "<g opacity='var(--v$)'/>"},
  };
  for (size_t i = 0; i < SKR_COUNT_OF(cases); i++) {
    uint64_t work[2];
    for (int large = 0; large < 2; large++) {
      styled d = with_copies(*state, cases[i][0], cases[i][1], large ? 3000 : 300);
      assert_ok(style_everything(&d));
      work[large] = d.styler->work;
      close_styled(&d);
    }
    if (work[1] > 12 * work[0])
      fail_msg("ten times %s takes %.1f times the work", cases[i][0], (double)work[1] / work[0]);
  }
}

static void work_grows_with_the_depth(void **state) {
  uint64_t work[2];
  for (int deep = 0; deep < 2; deep++) {
    const size_t levels = deep ? 1000 : 100;
    char *ends = repeated("", "</g>", levels, ""),
         *body = repeated("", "<g><a/><a/>", levels, ends);
    styled d = style_document(*state, "g:has(text), g:has(g g > text) { opacity: .5 }", body, NULL);
    assert_ok(style_everything(&d));
    work[deep] = d.styler->work;
    close_styled(&d);
    free(ends);
    free(body);
  }
  assert_in_range(work[1], work[0], 12 * work[0]);
}

static void like_elements_share_a_style(void **state) {
  styled d = style_document(*state, ".c { font-family: A, B }",
                            "<g class='c'><rect id='a' x='1' fill='red'/></g>"
                            "<g font-family='A,B'><path id='b' style='fill: #f00'/></g>",
                            NULL);
  assert_ptr_equal(style_of(&d, "a"), style_of(&d, "b"));
  close_styled(&d);
}

// There are more of them than the styler's tables remember at once.
static void many_different_styles_are_each_right(void **state) {
  styled d = with_copies(*state, "", "<g id='i$' style='opacity: calc($ / 65536)'/>", 40000);
  assert_ok(style_everything(&d));
  for (int i = 1; i < 40000; i += 7) {
    char id[16];
    snprintf(id, sizeof id, "i%d", i);
    assert_true(style_of(&d, id)->opacity * 65536 == (float)i);
  }
  close_styled(&d);
}

static void a_sheet_that_no_index_helps_is_refused(void **state) {
  parsing *p = *state;
  p->env.limits[SKR_LIMIT_INSTANCES] = 10000;
  styled d = with_copies(p, ":not(.c$) { opacity: 0 }", "<g/>", 2000);
  assert_int_equal(style_everything(&d), SKR_ERROR_LIMIT);
  assert_mentions(p->env.message, "instances after expansion");
  close_styled(&d);
}

static void matching_can_be_cancelled(void **state) {
  parsing *p = *state;
  styled d = with_copies(p, ":not(.c$) { opacity: 0 }", "<g/>", 500);
  p->env.cancelled = true;
  assert_int_equal(style_everything(&d), SKR_ERROR_CANCELLED);
  close_styled(&d);
}

static void a_variable_that_doubles_is_dropped(void **state) {
  char sheet[4096] = "g { opacity: var(--v60, .5); --v0: 1;";
  for (int i = 0; i < 60; i++)
    snprintf(sheet + strlen(sheet), 64, "--v%d: var(--v%d) var(--v%d);", i + 1, i, i);
  styled d = style_document(*state, sheet, "<g id='t'/>", NULL);
  assert_true(style_of(&d, "t")->opacity == 0.5f);
  close_styled(&d);
}

static void deep_nesting_is_skipped(void **state) {
  static const char *const cases[][2] = {{"", "g{"},
                                         {"", ":is("},
                                         {"", "g "},
                                         {"@media", "("},
                                         {"g{opacity:", "calc("},
                                         {"g{opacity:", "var(--a,"},
                                         {"@layer ", "a."}};
  for (size_t i = 0; i < SKR_COUNT_OF(cases); i++) {
    char *sheet = repeated(cases[i][0], cases[i][1], 50000, "g{opacity:0}");
    styled d = style_document(*state, sheet, "<g id='t'/>", NULL);
    assert_true(style_of(&d, "t")->opacity == 1);
    close_styled(&d);
    free(sheet);
  }
}

static skr_status style_a_little_of_everything(parsing *p) {
  static const char xml[] =
      "<svg><style>@font-face { font-family: a; src: url(a) } @layer l { g ~ *:nth-of-type(1) {"
      "--a: 1 \\32; stroke-dasharray: var(--a); font: 2ex a\\62  c } } svg > * { filter: url(#a) }"
      "</style><g/><a fill='red'/><g style='margin: 0; color: red'><a fill='red'/></g></svg>";
  styled d;
  skr_status status = open_styled(p, xml, NULL, &d);
  if (status == SKR_OK)
    status = style_everything(&d);
  close_styled(&d);
  return status;
}

static void any_allocation_may_fail(void **state) {
  fail_each_allocation(*state, style_a_little_of_everything);
}

int run_scale_tests(void) {
  const struct CMUnitTest tests[] = {
      PARSING_TEST(work_grows_with_the_document),
      PARSING_TEST(work_grows_with_the_depth),
      PARSING_TEST(like_elements_share_a_style),
      PARSING_TEST(many_different_styles_are_each_right),
      PARSING_TEST(a_sheet_that_no_index_helps_is_refused),
      PARSING_TEST(matching_can_be_cancelled),
      PARSING_TEST(a_variable_that_doubles_is_dropped),
      PARSING_TEST(deep_nesting_is_skipped),
      PARSING_TEST(any_allocation_may_fail),
  };
  return cmocka_run_group_tests_name("scale", tests, NULL, NULL);
}
