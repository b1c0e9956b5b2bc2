// data-card-box: each text is compared with markup that spells out its lines and its size.
#include "studio.h"

// Five characters take 61.65, and a line is 30 high.
#define BOX(box, attributes, content)                                                              \
  "<text x='100' y='30' style='line-height:30px' data-card-box='" box "' " attributes ">" content  \
  "</text>"
#define AT(y, content) "<text x='100' y='" #y "'>" content "</text>"
// Half the size, about the top of the first line.
#define HALF(lines) "<g transform='matrix(.5 0 0 .5 50 5.495)'>" lines "</g>"

static void wraps_shrinks_and_cuts(void **state) {
  static const pair pairs[] = {
      {BOX("62", "", "ab cd"), AT(30, "ab cd")},
      {BOX("62 90", "", "ab cd ef-ghij"), AT(30, "ab cd") AT(60, "ef-") AT(90, "ghij")},
      {BOX("62 60", "text-anchor='end'", "abcd <tspan fill='red'>e</tspan>"),
       "<g text-anchor='end'>" AT(30, "abcd") AT(60, "<tspan fill='red'>e</tspan>") "</g>"},
      {BOX("62 60", "direction='rtl'", "\u05D0\u05D1\u05D2 \u05D3\u05D4\u05D5"),
       "<g direction='rtl'>" AT(30, "\u05D0\u05D1\u05D2") AT(60, "\u05D3\u05D4\u05D5") "</g>"},
      {BOX("56 90", "", "abcdef"), "<text transform='matrix(.75 0 0 .75 100 30)'>abcdef</text>"},
      {BOX("31", "", "abcdefgh"), HALF(AT(30, "abcde") AT(60, "fgh"))},
      {BOX("31", "", "ab cd ef <tspan>gh ij</tspan>"), HALF(AT(30, "ab cd") AT(60, "ef\u2026"))},
      {BOX("24.66 90", "", "ab<tspan x='100' y='60'>cdef</tspan>"),
       HALF(AT(30, "ab") AT(60, "cdef"))},
      {BOX("9", "textLength='90'", "abc"), "<text x='100' y='30' textLength='90'>abc</text>"},
      // The sheet is 200 wide, so its margin is 10.
      {BOX("auto", "", "ab cd ef gh ij kl mn op qr st uv"),
       BOX("90", "", "ab cd ef gh ij kl mn op qr st uv")},
      {BOX("auto", "transform='translate(-50)' text-anchor='middle'", "ab cd ef gh"),
       BOX("80", "transform='translate(-50)' text-anchor='middle'", "ab cd ef gh")},
  };
  assert_alike(*state, pairs);
}

static void warns_of_a_bad_box(void **state) {
  static const pair pairs[] = {{BOX("50px", "", "abcdefg"), AT(30, "abcdefg")},
                               {BOX("5 0", "", "abcdefg"), AT(30, "abcdefg")}};
  sheet drawn;
  for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
    sheet plain;
    draw_body(*state, pairs[i].second, &plain);
    draw_body(*state, pairs[i].first, &drawn);
    assert_warned(*state, "data-card-box");
    assert_true(look_alike(&drawn, &plain));
  }
}

static void keeps_something_of_a_text_in_a_tiny_box(void **state) {
  const skr_rect box =
      measure_body(*state, BOX("1e-9 1e-9", "id='t'", "a <tspan>bc</tspan> d")).geometry;
  assert_box(box, (skr_rect){100, 30 - ASCENT / 2, 100 + ADVANCE, 30 + DESCENT / 2});
}

int run_box_tests(void) {
  const struct CMUnitTest tests[] = {STUDIO_TEST(wraps_shrinks_and_cuts),
                                     STUDIO_TEST(warns_of_a_bad_box),
                                     STUDIO_TEST(keeps_something_of_a_text_in_a_tiny_box)};
  return cmocka_run_group_tests_name("box", tests, NULL, NULL);
}
