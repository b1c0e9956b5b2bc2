// Shaping and ordering, and the public calls on lines of text.
#include "forge.h"

#include "text/unicode.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

#define SANS(attributes, content)                                                                  \
  "<text x='100' y='60' font-family='DejaVu Sans' " attributes ">" content "</text>"
// The characters from left to right, as they are written here.
#define AS_WRITTEN(attributes, content) SANS("unicode-bidi='bidi-override' " attributes, content)
#define INTER(style, content)                                                                      \
  "<text y='60' font-family='Inter' style='" style "'>" content "</text>"
#define ALEF "\u05D0"
#define BET "\u05D1"

static double width_of(studio *in, const char *text, const skr_text_options *options) {
  skr_text_metrics metrics = SKR_TEXT_METRICS_INIT;
  assert_ok(skr_text_measure(in->fonts, text, options, &metrics));
  return metrics.width;
}

static void measures_a_line(void **state) {
  studio *in = *state;
  skr_text_options options = SKR_TEXT_OPTIONS_INIT;
  skr_text_metrics metrics = SKR_TEXT_METRICS_INIT;
  options.font_size = 20.48;
  options.letter_spacing = 1;
  options.word_spacing = 10;
  assert_ok(skr_text_measure(in->fonts, "H H", &options, &metrics));
  assert_float_equal(metrics.width, 3 * ADVANCE + 13, 0.01);
  assert_float_equal(metrics.ascent, ASCENT, 0.01);
  assert_float_equal(metrics.line_height, ASCENT + DESCENT, 0.01);
  assert_float_equal(metrics.ink.y0, -14.93, 0.01); // the height of its capitals
  assert_ok(skr_text_measure(in->fonts, "", NULL, &metrics));
  assert_box(metrics.ink, (skr_rect){0});
}

static void kerns_and_applies_features(void **state) {
  studio *in = *state;
  skr_text_options options = SKR_TEXT_OPTIONS_INIT;
  options.family = "'No such', Inter , serif";
  const double apart = width_of(in, "A", &options) + width_of(in, "V", &options);
  assert_true(width_of(in, "AV", &options) < apart - 0.5);
  assert_true(width_of(in, "1", &options) < width_of(in, "0", &options) - 1);
  options.features = "'kern' off, \"tnum\"";
  assert_float_equal(width_of(in, "AV", &options), apart, 0.001);
  assert_float_equal(width_of(in, "1", &options), width_of(in, "0", &options), 0.02);
  options.variations = "'wght' 899.5";
  assert_true(width_of(in, "AV", &options) > apart + 0.5);
}

static void refuses_bad_options(void **state) {
  studio *in = *state;
  skr_text_options options = SKR_TEXT_OPTIONS_INIT;
  skr_text_metrics metrics = SKR_TEXT_METRICS_INIT;
  options.features = "'ligatures'";
  assert_int_equal(skr_text_measure(in->fonts, "a", &options, &metrics), SKR_ERROR_ARGUMENT);
  assert_non_null(strstr(skr_context_message(in->context), "'ligatures'"));
  options.features = NULL;
  options.font_size = -1;
  assert_int_equal(skr_text_measure(in->fonts, "a", &options, &metrics), SKR_ERROR_ARGUMENT);
  assert_int_equal(skr_text_measure(in->fonts, NULL, NULL, &metrics), SKR_ERROR_ARGUMENT);
}

static void joins_sequences_into_one_glyph(void **state) {
  studio *in = *state;
  const double one = width_of(in, "\U0001F680", NULL);
  assert_true(one > 16);
  assert_float_equal(width_of(in, "\U0001F469\U0001F3FD\u200D\U0001F680", NULL), one, 0.001);
  assert_float_equal(width_of(in, "\U0001F1F3\U0001F1F4\U0001F1E7\U0001F1F7", NULL), 2 * one,
                     0.001);
  assert_float_equal(width_of(in, "1\uFE0F\u20E3", NULL), one, 0.001);
  const double letters = width_of(in, "\u0915", NULL) + width_of(in, "\u0937", NULL);
  assert_true(width_of(in, "\u0915\u094D\u0937", NULL) < letters * 0.8); // a conjunct
  assert_string_equal(in->warnings, "");
}

static void draws_a_line_as_a_document_does(void **state) {
  studio *in = *state;
  skr_text_options options = SKR_TEXT_OPTIONS_INIT;
  skr_paint paint = SKR_PAINT_INIT;
  paint.hinted = true; // as a document's text is
  skr_canvas *canvas;
  skr_picture *picture;
  skr_path *path;
  sheet drawn, expected;
  options.font_size = 20.48;
  options.align = SKR_ALIGN_CENTER;
  assert_ok(skr_canvas_create(in->context, &canvas));
  assert_ok(skr_canvas_fill_text(canvas, in->fonts, "a\U0001F680", 100, 40, &options, &paint));
  assert_ok(skr_text_path(in->fonts, ALEF BET "!", 100, 80, &options, &path));
  assert_ok(skr_canvas_fill(canvas, path, SKR_FILL_NONZERO, &paint));
  assert_ok(skr_canvas_finish(canvas, &picture));
  assert_ok(skr_picture_draw(in->context, picture, NULL,
                             &(skr_pixels){drawn.pixels, sizeof drawn.pixels[0], SHEET_WIDTH,
                                           SHEET_HEIGHT, SKR_FORMAT_RGBA_PREMULTIPLIED}));
  draw_body(in,
            "<g text-anchor='middle'><text x='100' y='40'>a\U0001F680</text>"
            "<text x='100' y='80' direction='rtl'>" ALEF BET "!</text></g>",
            &expected);
  assert_true(look_alike(&drawn, &expected));
  skr_path_release(path);
  skr_picture_release(picture);
  skr_canvas_destroy(canvas);
}

static void orders_text_of_both_directions(void **state) {
  static const pair pairs[] = {
      {SANS("", "a " ALEF BET " 12."), AS_WRITTEN("", "a 12 " BET ALEF ".")},
      {SANS("direction='rtl'", ALEF " (cd) " BET "!"),
       AS_WRITTEN("text-anchor='end'", "!" BET " (cd) " ALEF)},
      {SANS("", "a<tspan direction='rtl' unicode-bidi='bidi-override'>bcd</tspan>e"),
       SANS("", "adcbe")},
      {SANS("", "a<tspan direction='rtl' unicode-bidi='embed'>" ALEF "!</tspan>b"),
       AS_WRITTEN("", "a!" ALEF "b")},
      {SANS("", "<tspan unicode-bidi='isolate'>" ALEF "</tspan> 1"), AS_WRITTEN("", ALEF " 1")},
      {SANS("unicode-bidi='plaintext'", ALEF "!"), AS_WRITTEN("", "!" ALEF)},
  };
  assert_alike(*state, pairs);
}

static void shapes_across_spans(void **state) {
  static const pair alike[] = {
      // Three of the letter beh, and the forms that they take.
      {SANS("", "\u0628\u0628\u0628"), SANS("", "\uFE91\uFE92\uFE90")},
      {SANS("", "\u0628<tspan fill='#000001'>\u0628</tspan>\u0628"),
       SANS("", "\u0628\u0628\u0628")},
      {SANS("letter-spacing='9'", "\u0628\u0628\u0628"), SANS("", "\u0628\u0628\u0628")},
      // Lam and alef with hamza, whose ligature is an optional one in this font.
      {SANS("letter-spacing='9'", "\u0644\u0623"), SANS("", "\u0644\u0623")},
      {SANS("", "A<tspan fill='#000001'>V</tspan>A"), SANS("", "AVA")},
      {SANS("", "fi"), SANS("", "\uFB01")},
      // Kerning reaches another weight of the family, but no other size. AV is -131 units.
      {SANS("", "A<tspan font-weight='bold'>V</tspan>"),
       SANS("kerning='0' dx='0 -1.31'", "A<tspan font-weight='bold'>V</tspan>")},
      {SANS("", "A<tspan font-size='21'>V</tspan>"),
       SANS("kerning='0'", "A<tspan font-size='21'>V</tspan>")},
      {INTER("font-variant-position: super", "2"), INTER("font-feature-settings: \"sups\"", "2")},
      {INTER("font-variant: tabular-nums sub", "1"),
       INTER("font-feature-settings: \"tnum\", \"subs\"", "1")},
      {SANS("", "e\u0301"), SANS("", "\u00E9")},
      {SANS("", "a\u00AD\u200Bb"), SANS("", "ab")},
      {SANS("font-variant='small-caps'", "H\u00E9"),
       SANS("", "H<tspan font-size='70%'>\u00C9</tspan>")},
      {SANS("style='text-transform: uppercase'", "\u00E9\u00DF\uFB03"), SANS("", "\u00C9SSFFI")},
      {SANS("style='font-variant: small-caps; font-synthesis: weight'", "Ha"), SANS("", "Ha")},
      {SANS("style='text-transform: capitalize'", "it's a-b"), SANS("", "It's A-B")},
      {SANS("style='text-transform: lowercase'", "\u03A3\u039F\u03A3"),
       SANS("", "\u03C3\u03BF\u03C2")},
  };
  static const pair unlike[] = {
      {SANS("style='font-kerning: none'", "AVA"), SANS("", "AVA")},
      {SANS("style='font-variant-ligatures: none'", "fi"), SANS("", "fi")},
      {INTER("font-variant-position: super", "2"), INTER("", "2")},
      {SANS("xml:lang='sr'", "\u0431"), SANS("xml:lang='ru'", "\u0431")},
  };
  assert_alike(*state, alike);
  assert_unlike(*state, unlike);
}

// The font's only feature, jp90, turns a into b.
static void picks_east_asian_forms(void **state) {
#define FORGED(variant, content)                                                                   \
  "<text y='60' font-family='Forged' font-variant='" variant "'>" content "</text>"
  static const pair pairs[] = {{FORGED("ruby jis90", "a"), FORGED("normal", "b")},
                               {FORGED("jis04", "a"), FORGED("normal", "a")}};
  blob gsub = {0};
  put(&gsub, "4222", 0x10000, 10, 30, 44);
  put(&gsub, "242222222", 1, 0x44464C54, 8, 4, 0, 0, 0xFFFF, 1, 0); // the script DFLT
  put(&gsub, "242222", 1, 0x6A703930, 8, 0, 1, 0);
  put(&gsub, "222222222222", 1, 4, 1, 0, 1, 8, 1, 6, 1, 1, 1, 1);
  const blob font = forge_font(&(font_table){"GSUB", gsub}, 1);
  assert_ok(skr_fonts_add_memory(((studio *)*state)->fonts, font.data, font.size));
  free(font.data);
  assert_alike(*state, pairs);
}

#ifdef __GLIBC__ // Windows knows only characters of 16 bits, and musl departs from Unicode's tables
// A newer C library knows letters that Unicode added later, but none in these scripts' main blocks.
static void changes_case_as_the_c_library_does(void **state) {
  (void)state;
  const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
  assert_non_null(unicode);
  for (uint32_t c = 0; c < 0x20000; c++) {
    const bool settled = c < 0x180 || (c >= 0x370 && c < 0x590) || (c >= 0x1E00 && c < 0x2000);
    if (settled || skr_upper_case(c) != c)
      assert_int_equal(skr_upper_case(c), towupper_l(c, unicode));
    if (settled || skr_lower_case(c) != c)
      assert_int_equal(skr_lower_case(c), towlower_l(c, unicode));
  }
  freelocale(unicode);
}
#endif

int run_shaping_tests(void) {
  const struct CMUnitTest tests[] = {
      STUDIO_TEST(measures_a_line),
      STUDIO_TEST(kerns_and_applies_features),
      STUDIO_TEST(refuses_bad_options),
      STUDIO_TEST(joins_sequences_into_one_glyph),
      STUDIO_TEST(draws_a_line_as_a_document_does),
      STUDIO_TEST(orders_text_of_both_directions),
      STUDIO_TEST(shapes_across_spans),
      STUDIO_TEST(picks_east_asian_forms),
#ifdef __GLIBC__
      cmocka_unit_test(changes_case_as_the_c_library_does),
#endif
  };
  return cmocka_run_group_tests_name("shaping", tests, NULL, NULL);
}
