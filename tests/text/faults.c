// Broken fonts, extreme text, limits, and allocations that fail.
#include "studio.h"

#include "base/memory.h"
#include "support/parsing.h"

#include <stdlib.h>
#include <string.h>

static const char varied[] =
    "<style>@font-face { font-family: Web; src: url(woff/dejavu/DejaVuSans-ExtraLight.woff) }"
    "</style><path id='p' d='M0 50Q90 0 190 50'/>"
    "<text id='t' x='1 20' y='30' text-decoration='underline' style='text-shadow: 1px 1px 2px red'>"
    "a<tspan font-family='Web' stroke='red' unicode-bidi='isolate'>b</tspan>\u05D0\U0001F680"
    "<textPath href='#p' textLength='50'>cd</textPath></text>"
    "<foreignObject width='99' height='99'><h:div style='display: flex'><h:u>a b</h:u>"
    "<h:table border='1'><h:tr><h:td>c</h:td></h:tr></h:table></h:div></foreignObject>";

static void survives_each_failed_allocation(void **state) {
  studio *in = *state;
  skr_document *document;
  sheet expected, drawn;
  size_t failures = 0;
  draw_body(in, varied, &expected);
  for (size_t attempt = 1;; attempt++) {
    close_studio(state);
    assert_int_equal(open_studio(state), 0);
    in = *state;
    skr_memory_account *account = skr_env_of(in->context)->account;
    account->fail_at = account->allocations + attempt;
    const skr_status status = load_body(in, varied, &document);
    const bool reached = account->allocations >= account->fail_at;
    account->fail_at = 0;
    skr_document_destroy(document);
    if (!reached)
      break;
    assert_true(status == SKR_OK || status == SKR_ERROR_MEMORY);
    failures += status == SKR_ERROR_MEMORY;
    draw_body(in, varied, &drawn); // the font set is none the worse
    assert_true(look_alike(&drawn, &expected));
  }
  assert_true(failures > 100);
}

static void survives_damaged_fonts(void **state) {
  studio *in = *state;
  const blob whole = read_blob(FONTS "truetype/lohit-devanagari/Lohit-Devanagari.ttf");
  uint8_t *damaged = malloc(whole.size);
  uint64_t seed = 1;
  size_t warned = 0;
  for (int round = 0; round < 60; round++) {
    memcpy(damaged, whole.data, whole.size);
    for (int i = 0; i < round; i++) // some of the damage is in the directory of tables
      damaged[random_below(&seed, i % 8 == 7 ? 300 : whole.size)] = (uint8_t)random_bits(&seed);
    skr_fonts_destroy(in->fonts);
    assert_ok(skr_fonts_create(in->context, &in->fonts));
    skr_fonts_use_system(in->fonts, false);
    assert_ok(skr_fonts_add_memory(in->fonts, damaged, whole.size >> (round % 8 == 0)));
    sheet drawn;
    draw_body(in, "<text y='50'>\u0915\u094D\u0937\u093F\u0924\u093F\u091C 12</text>", &drawn);
    warned += in->warnings[0] != 0;
  }
  assert_in_range(warned, 5, 55);
  free(damaged);
  free(whole.data);
}

static void draws_the_rest_beside_extreme_text(void **state) {
#define MARK "<text x='150' y='110'>ok</text>"
#define AWAY(content) "<g transform='translate(0 -1e12)'>" content "</g>" MARK
  static const pair pairs[] = {
      {"<text font-size='0' textLength='9' lengthAdjust='spacingAndGlyphs'>ab</text>" MARK, MARK},
      {"<text y='50' font-size='1e-30' stroke='red' stroke-width='1e-30' "
       "text-decoration='underline'>ab</text>" MARK,
       MARK},
      {AWAY("<text font-size='1e38' letter-spacing='3e38' text-decoration='overline' "
            "stroke='red' stroke-dasharray='1e9'>abc</text>"),
       MARK},
      {"<text x='3e38' dx='3e38 3e38' rotate='3e38'>abc</text>" MARK, MARK},
      {"<text><textPath path='M1 1'>a</textPath><textPath id='s' "
       "href='#s'>b</textPath></text>" MARK,
       MARK},
      {AWAY("<foreignObject width='3e38' height='9'><h:div style='display: flex; padding: 3e38px; "
            "line-height: 3e38; border: 3e38px dotted'><h:u>a</h:u><h:table><h:td colspan='1e9' "
            "rowspan='0'/></h:table></h:div></foreignObject>"),
       MARK},
  };
  assert_alike(*state, pairs);
}

static void counts_characters_against_the_limit(void **state) {
  studio *in = *state;
  skr_document *document;
  assert_ok(skr_context_set_limit(in->context, SKR_LIMIT_INSTANCES, 100));
  measure_body(in, "<text id='t'>0123456789</text>");
  assert_int_equal(load_body(in,
                             "<text id='r'>0123456789<tref href='#r'/><tref href='#r'/>"
                             "<tref href='#r'/><tref href='#r'/></text>",
                             &document),
                   SKR_ERROR_LIMIT);
  assert_non_null(strstr(skr_context_message(in->context), "instances after expansion"));
}

// Each body has a million letters, which separate text elements without shadows may have.
static void refuses_a_flood_of_letters(void **state) {
  static const char *const bodies[][4] = {
      {"<text>", "", "", "</text>"},
      {"<text>", "<tspan>", "</tspan>", "</text>"},
      {"<foreignObject width='9' height='9'>", "<h:p>", "</h:p>", "</foreignObject>"},
      {"<g style='text-shadow: 1px 1px, 2px 2px, 3px 3px' stroke='red'>", "<text>", "</text>",
       "</g>"},
  };
  studio *in = *state;
  for (size_t i = 0; i < SKR_COUNT_OF(bodies); i++) {
    char *part = repeated(bodies[i][1], "W", 1000, bodies[i][2]);
    char *body = repeated(bodies[i][0], part, 1000, bodies[i][3]);
    skr_document *document;
    assert_int_equal(load_body(in, body, &document), SKR_ERROR_LIMIT);
    assert_mentions(skr_context_message(in->context), "instances");
    free(part);
    free(body);
  }
}

static void counts_outlines_that_are_copied_for_a_gradient(void **state) {
#define LETTERS(fill)                                                                              \
  "<linearGradient id='g'><stop/><stop offset='1'/></linearGradient><text id='t' fill='" fill      \
  "'>WWWWWWWWWWWWWWWWWWWW</text>"
  studio *in = *state;
  skr_document *document;
  assert_ok(skr_context_set_limit(in->context, SKR_LIMIT_INSTANCES, 150));
  measure_body(in, LETTERS("red"));
  assert_int_equal(load_body(in, LETTERS("url(#g)"), &document), SKR_ERROR_LIMIT);
}

// The letters alone are well within the limit.
static void counts_what_nested_spans_do_again(void **state) {
#define TEN(text) text text text text text text text text text text
#define NESTED(open, close)                                                                        \
  TEN(open open open open open) TEN(TEN("ab")) TEN(close close close close close)
  static const char *const bodies[] = {
      "<text>" NESTED("<tspan rotate='1'>", "</tspan>") "</text>",
      "<text>" NESTED("<tspan textLength='9'>", "</tspan>") "</text>",
      "<foreignObject width='9' height='9'>" NESTED("<h:mark>", "</h:mark>") "</foreignObject>"};
  studio *in = *state;
  skr_document *document;
  assert_ok(skr_context_set_limit(in->context, SKR_LIMIT_INSTANCES, 1800));
  measure_body(in, "<text id='t'>" NESTED("<tspan>", "</tspan>") "</text>");
  for (size_t i = 0; i < sizeof bodies / sizeof *bodies; i++)
    assert_int_equal(load_body(in, bodies[i], &document), SKR_ERROR_LIMIT);
}

int run_fault_tests(void) {
  const struct CMUnitTest tests[] = {
      STUDIO_TEST(survives_each_failed_allocation),
      BARE_TEST(survives_damaged_fonts),
      STUDIO_TEST(draws_the_rest_beside_extreme_text),
      STUDIO_TEST(counts_characters_against_the_limit),
      STUDIO_TEST(refuses_a_flood_of_letters),
      STUDIO_TEST(counts_outlines_that_are_copied_for_a_gradient),
      STUDIO_TEST(counts_what_nested_spans_do_again),
  };
  return cmocka_run_group_tests_name("faults", tests, NULL, NULL);
}
