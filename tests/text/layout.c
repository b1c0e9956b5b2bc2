// SVG's text layout. Boxes are worked out from the font's metrics, and pictures are compared with
// those of plainer markup.
#include "studio.h"

#include <stdio.h>

#define T(attributes, content) "<text id='t' " attributes ">" content "</text>"
#define AT(x, y, content) "<text x='" #x "' y='" #y "'>" content "</text>"
#define TURNED(transform, content) "<text transform='" transform "'>" content "</text>"
#define DOWN "<defs><path id='p' d='M50 10V110'/></defs>"

static void anchors_and_aligns(void **state) {
  static const double half = (ASCENT + DESCENT) / 2;
  const struct {
    const char *body;
    skr_rect box;
  } cases[] = {
      {T("x='10%' y='50'", "ab"), {20, 50 - ASCENT, 20 + 2 * ADVANCE, 50 + DESCENT}},
      {T("text-anchor='middle'", "ab"), {-ADVANCE, -ASCENT, ADVANCE, DESCENT}},
      {T("text-anchor='end' dx='5'", "a"), {5 - ADVANCE, -ASCENT, 5, DESCENT}},
      {T("text-anchor='end' letter-spacing='7'", "ab"), {-2 * ADVANCE - 7, -ASCENT, 0, DESCENT}},
      {T("baseline-shift='4'", "a"), {0, -ASCENT - 4, ADVANCE, DESCENT - 4}},
      {T("writing-mode='sideways-lr' y='50'", "ab"), {-ASCENT, 50 - 2 * ADVANCE, DESCENT, 50}},
      {T("direction='rtl'", "a"), {-ADVANCE, -ASCENT, 0, DESCENT}},
      {T("dominant-baseline='central'", "a"), {0, -half, ADVANCE, half}},
      {T("dominant-baseline='text-before-edge'", "a"), {0, 0, ADVANCE, 2 * half}},
      {T("dominant-baseline='central'", "<tspan dominant-baseline='auto'>a</tspan>"),
       {0, -half, ADVANCE, half}},
      {"<g dominant-baseline='central'>" T("dominant-baseline='no-change'", "a") "</g>",
       {0, -half, ADVANCE, half}},
      {T("dominant-baseline='central'", "<tspan dominant-baseline='use-script'>a</tspan>"),
       {0, -ASCENT, ADVANCE, DESCENT}},
      {T("alignment-baseline='ideographic'", "a"), {0, -2 * half, ADVANCE, 0}},
      {T("dominant-baseline='hanging'", "a"), {0, -0.2 * ASCENT, ADVANCE, 0.8 * ASCENT + DESCENT}},
      {T("", "<tspan baseline-shift='super'><tspan baseline-shift='3'>a</tspan></tspan>"),
       {0, -ASCENT - half - 3, ADVANCE, DESCENT - half - 3}},
      {T("", "<tspan baseline-shift='sub' font-size='50%'>a</tspan>"),
       {0, (half - ASCENT) / 2, ADVANCE / 2, (half + DESCENT) / 2}},
      {T("", "<tspan x='0' direction='rtl'>a</tspan>"), {-ADVANCE, -ASCENT, 0, DESCENT}},
      {T("", "a\u2028b"), {0, -ASCENT, 3 * ADVANCE, DESCENT}},
      {T("writing-mode='tb'", "ab"), {-half, 0, half, 2 * ADVANCE}},
      {T("writing-mode='tb'", "\u65E5\u672C"), {-half, 0, half, 2 * 20.48}},
      {T("textLength='90'", "abc"), {0, -ASCENT, 90, DESCENT}},
      {T("textLength='9' lengthAdjust='spacingAndGlyphs'", "abc"), {0, -ASCENT, 9, DESCENT}},
      {T("x='1lh' y='1cap'", "a"), {2 * half, 14.93 - ASCENT, 2 * half + ADVANCE, 14.93 + DESCENT}},
      {T("visibility='hidden' x='2ch'", "a"), {2 * ADVANCE, -ASCENT, 3 * ADVANCE, DESCENT}},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    assert_box(measure_body(*state, cases[i].body).geometry, cases[i].box);
}

static void follows_lists_of_coordinates(void **state) {
  static const pair pairs[] = {
      {T("x='10 50' y='30 60'", "abc"), AT(10, 30, "a") AT(50, 60, "bc")},
      {T("x='10' y='30' dx='0 7.67' dy='0 5 5'", "abc"),
       AT(10, 30, "a") AT(30, 35, "b") AT(42.33, 40, "c")},
      {T("x='10 50 90' y='30'", "a<tspan x='130'>b</tspan>c"),
       AT(10, 30, "a") AT(130, 30, "b") AT(90, 30, "c")},
      {T("x='10 50' y='30'", "a<tspan display='none'>x</tspan>b"), AT(10, 30, "a") AT(50, 30, "b")},
      {T("x='10 50' y='30 90'", "e\u0301"), AT(10, 30, "\u00E9")},
      {T("x='10 oops' y='30'", "a"), AT(0, 30, "a")},
      {T("x='50 100' y='30' text-anchor='end'", "ab"), AT(37.67, 30, "a") AT(87.67, 30, "b")},
      {T("x='10 50 90' y='30' rotate='0 90'", "a<tspan>bc</tspan>"),
       AT(10, 30, "a") TURNED("matrix(0 1 -1 0 50 30)", "b") TURNED("matrix(0 1 -1 0 90 30)", "c")},
  };
  assert_alike(*state, pairs);
}

static void handles_white_space_and_references(void **state) {
  static const pair pairs[] = {
      {AT(50, 30, "\n a \t<tspan> b\n</tspan> c "), AT(50, 30, "a\u00A0b\u00A0c")},
      {T("x='99' y='30' text-anchor='end'", "a <tspan> </tspan>"), AT(86.67, 30, "a")},
      {T("y='30' xml:space='preserve'", " a\n\tb"), AT(12.33, 30, "a\u00A0\u00A0b")},
      {T("y='30' style='white-space: pre-wrap'", "a  b"), AT(0, 30, "a\u00A0\u00A0b")},
      {AT(9, 30, "a<title>x</title><a>b</a><tspan systemLanguage='xx'>y</tspan>"), AT(9, 30, "ab")},
      {"<defs><text id='r'>b<tspan>c</tspan></text></defs>" AT(9, 30, "a<tref href='#r'/>"),
       AT(9, 30, "abc")},
      {AT(0, 30, "<tspan visibility='hidden'>a</tspan>b"), AT(12.33, 30, "b")},
  };
  assert_alike(*state, pairs);
}

static void fits_text_to_a_length(void **state) {
  static const pair pairs[] = {
      {T("y='30' textLength='112.33'", "abc"), T("x='0 50 100' y='30'", "abc")},
      {AT(0, 30, "<tspan textLength='62.33'>ab</tspan>c"), T("x='0 50 100' y='30'", "abc")},
      {T("x='10' y='30' dx='0 -42.33'", "ab"), T("x='40 10' y='30'", "ab")},
      {T("x='99' y='30' letter-spacing='-42.33'", "abc"), T("x='99 69 39' y='30'", "abc")},
      {T("y='30' style='letter-spacing: 50%'", "ab"), T("x='0 22.57' y='30'", "ab")},
      {T("y='30' textLength='112.33'", "<tspan textLength='42.33'>ab</tspan>c"),
       T("x='0 30 100' y='30'", "abc")},
      {T("y='30' textLength='49.32' lengthAdjust='spacingAndGlyphs'", "ab"),
       TURNED("matrix(2 0 0 1 0 30)", "ab")},
      {T("y='30' rotate='90' textLength='24.66' lengthAdjust='spacingAndGlyphs'", "a"),
       TURNED("matrix(0 1 -2 0 0 30)", "a")},
      // A tenth of the viewport's diagonal over the root of two is 16.49.
      {T("y='30' word-spacing='10%'", "a b"), T("y='30' word-spacing='16.49'", "a b")},
      {T("y='30' letter-spacing='10%'", "ab"), T("x='0 28.82' y='30'", "ab")},
      {T("y='30' textLength='-5'", "ab"), AT(0, 30, "ab")},
  };
  assert_alike(*state, pairs);
}

static void keeps_kerning_but_no_ligature_across_shifts(void **state) {
#define SANS(attributes, content) T("y='30' font-family='DejaVu Sans' " attributes, content)
  static const pair pairs[] = {
      {SANS("dx='0 .001'", "AV"), SANS("", "AV")},
      {SANS("dy='0 20'", "fi"), SANS("", "f<tspan y='50'>i</tspan>")},
      {SANS("", "f<tspan fill='red'>i</tspan>"), SANS("", "f<tspan y='30' fill='red'>i</tspan>")},
  };
  assert_alike(*state, pairs);
}

static void breaks_underlines_at_descenders(void **state) {
  sheet drawn;
  draw_body(*state, T("y='30' font-size='20' text-decoration='underline'", "a|a"), &drawn);
  assert_pixel(&drawn, 6, 31, 0x000000FF);
  assert_pixel(&drawn, 16, 31, 0);
  assert_pixel(&drawn, 30, 31, 0x000000FF);
  draw_body(
      *state,
      T("y='30' font-size='20' style='text-decoration: underline; text-decoration-skip-ink: none'",
        "a|a"),
      &drawn);
  assert_pixel(&drawn, 16, 31, 0x000000FF);
}

static void places_underlines(void **state) {
  static const pair pairs[] = {
      {T("y='30' font-size='20' style='text-decoration: underline; text-underline-offset: 9px'",
         "a"),
       T("y='30' font-size='20'", "a") "<rect y='39' width='12.04' height='2'/>"},
      // The font puts its line higher than that.
      {T("y='50' font-size='40.96' text-decoration='underline'", "a"),
       T("y='50' font-size='40.96'", "a") "<rect y='51' width='24.66' height='2'/>"},
  };
  assert_alike(*state, pairs);
}

// Each letter has a bar of its own, in several parts. The letters are blanks, 1.233 wide.
static void underlines_every_letter_of_a_long_text(void **state) {
  enum { LETTERS = 150 };
  char body[2048];
  int size = snprintf(body, sizeof body,
                      "<text y='30' font-size='2.048' xml:space='preserve' fill-opacity='.5' "
                      "style='text-decoration: underline 4px' dy='");
  for (int i = 0; i < LETTERS; i++)
    size += snprintf(body + size, sizeof body - size, "%s ", i % 2 ? ".01" : "-.01");
  snprintf(body + size, sizeof body - size, "'>%*s</text>", LETTERS, "");
  sheet drawn;
  draw_body(*state, body, &drawn);
  for (int x = 0; x < 184; x++) // two parts that share a pixel are composited
    assert_in_range(drawn.pixels[34][x][3], 110, 129);
  assert_pixel(&drawn, 186, 34, 0);
}

static void follows_paths(void **state) {
  static const pair pairs[] = {
      {DOWN T("", "<textPath href='#p' startOffset='20'>ab</textPath>"),
       TURNED("matrix(0 1 -1 0 50 30)", "ab")},
      {DOWN T("text-anchor='end' dy='5'", "<textPath href='#p' startOffset='100%'>a</textPath>"),
       TURNED("matrix(0 1 -1 0 45 97.67)", "a")},
      {DOWN T("", "<textPath href='#p' side='right'>ab</textPath>"),
       TURNED("matrix(0 -1 1 0 50 110)", "ab")},
      {DOWN T("", "<textPath href='#p' startOffset='85'>abc</textPath>"),
       TURNED("matrix(0 1 -1 0 50 95)", "a")},
      {T("", "<textPath path='M10 50H99'>a</textPath>b"), AT(10, 50, "a") AT(99, 50, "b")},
      {"<line id='p' x2='50' pathLength='5' transform='matrix(2 0 0 1 0 50)'/>" T(
           "", "<textPath href='#p' startOffset='1'>a</textPath>"),
       AT(20, 50, "a")},
      {AT(10, 50, "a<textPath href='#none'>b</textPath>"), AT(10, 50, "a")},
  };
  assert_alike(*state, pairs);
}

static void paints_spans(void **state) {
#define RED_BLUE(units)                                                                            \
  "<linearGradient id='g' " units "><stop stop-color='red'/>"                                      \
  "<stop offset='1' stop-color='blue'/></linearGradient>"
  static const pair pairs[] = {
      {RED_BLUE("") AT(0, 30, "a<tspan fill='url(#g)'>b</tspan>"),
       RED_BLUE("gradientUnits='userSpaceOnUse' x2='24.66'") AT(0, 30, "a")
           T("x='12.33' y='30' fill='url(#g)'", "b")},
      {T("y='30' stroke='red' stroke-width='3' paint-order='stroke'", "ab"),
       T("y='30' stroke='red' stroke-width='3' fill='none'", "ab") AT(0, 30, "ab")},
      {AT(0, 30, "a<tspan opacity='.5'>b</tspan>"), AT(0, 30, "a<tspan fill='#0008'>b</tspan>")},
      {"<clipPath id='c'>" T("y='30' stroke='red'",
                             "ab") "</clipPath>"
                                   "<rect width='99' height='99' clip-path='url(#c)'/>",
       AT(0, 30, "ab")},
      {T("y='30' style='text-shadow: 5px 20px red'", "ab"),
       T("x='5' y='50' fill='red'", "ab") AT(0, 30, "ab")},
      {T("y='30' font-size='20' fill='red' text-decoration='underline'",
         "<tspan fill='blue'>a\u00A0</tspan>"),
       "<rect y='31' width='24.08' height='2' fill='red'/>" T("y='30' font-size='20' fill='blue'",
                                                              "a")},
      {"<g text-decoration='line-through'>" AT(0, 30, "ab") "</g>",
       T("y='30' text-decoration='line-through'", "ab")},
      {"<pattern id='p' width='1' height='1'><rect width='99' height='99' fill='red'/>" AT(
           0, 900, "inner") "</pattern>" AT(9, 30, "<tspan fill='url(#p)'>a</tspan>b"),
       AT(9, 30, "<tspan fill='red'>a</tspan>b")},
  };
  assert_alike(*state, pairs);
}

static void strokes_in_user_units(void **state) {
  const skr_rect fill = measure_body(*state, T("", "H")).painted;
  assert_box(measure_body(*state, T("stroke='red' stroke-width='4'", "H")).painted,
             (skr_rect){fill.x0 - 2, fill.y0 - 2, fill.x1 + 2, fill.y1 + 2});
  static const pair pairs[] = {{T("y='30' stroke='red' stroke-width='2'", "H"),
                                T("y='30' stroke='red' stroke-width='2' stroke-linecap='square' "
                                  "stroke-dasharray='999 1'",
                                  "H")}};
  assert_alike(*state, pairs);
}

int run_layout_tests(void) {
  const struct CMUnitTest tests[] = {
      STUDIO_TEST(anchors_and_aligns),
      STUDIO_TEST(follows_lists_of_coordinates),
      STUDIO_TEST(handles_white_space_and_references),
      STUDIO_TEST(fits_text_to_a_length),
      STUDIO_TEST(keeps_kerning_but_no_ligature_across_shifts),
      STUDIO_TEST(breaks_underlines_at_descenders),
      STUDIO_TEST(places_underlines),
      STUDIO_TEST(underlines_every_letter_of_a_long_text),
      STUDIO_TEST(follows_paths),
      STUDIO_TEST(paints_spans),
      STUDIO_TEST(strokes_in_user_units),
  };
  return cmocka_run_group_tests_name("layout", tests, NULL, NULL);
}
