// Colour glyphs of every kind, in forged fonts. The letter a covers the square from (0, 0) to
// (100, 100), so a unit of the font is a tenth of a pixel.
#include "forge.h"

#include <stdlib.h>
#include <string.h>

enum { RED = 0, BLUE = 1, FOREGROUND = 0xFFFF, ONE = 0x4000 };
enum { SQUARE = 1, LEFT_HALF, LOWER_HALF };

// Takes the font's bytes.
static void draw_font(studio *in, blob font, sheet *onto) {
  skr_fonts_destroy(in->fonts);
  assert_ok(skr_fonts_create(in->context, &in->fonts));
  skr_fonts_use_system(in->fonts, false);
  assert_ok(skr_fonts_add_memory(in->fonts, font.data, font.size));
  free(font.data);
  draw_body(in, "<text y='100' font-size='100' fill='lime'>a<tspan fill='#ff08'>a</tspan></text>",
            onto);
}

static void draw_forged(studio *in, const font_table *tables, size_t count, sheet *onto) {
  draw_font(in, forge_font(tables, count), onto);
}

static font_table red_and_blue(void) {
  blob cpal = {0};
  put(&cpal, "222242", 0, 2, 1, 2, 14, 0);
  put(&cpal, "11111111", 0, 0, 255, 255, 255, 0, 0, 255);
  return (font_table){"CPAL", cpal};
}

static void draw_colr(studio *in, blob colr, sheet *onto) {
  draw_forged(in, (font_table[]){{"COLR", colr}, red_and_blue()}, 2, onto);
}

// A table of version 1, up to the root paint of the letter a.
static blob begin_graph(void) {
  blob colr = {0};
  put(&colr, "2244244444", 1, 0, 0, 0, 0, 34, 0, 0, 0, 0);
  put(&colr, "424", 1, SQUARE, 10);
  return colr;
}

// Eleven bytes.
static void put_filled_glyph(blob *colr, int glyph, int entry) {
  put(colr, "132122", 10, 6, glyph, 2, entry, ONE);
}

static void draws_plain_layers(void **state) {
  blob colr = {0};
  sheet drawn;
  put(&colr, "22442222", 0, 1, 14, 20, 2, SQUARE, 0, 2);
  put(&colr, "2222", LEFT_HALF, RED, LOWER_HALF, FOREGROUND);
  draw_colr(*state, colr, &drawn);
  assert_pixel(&drawn, 25, 25, 0xFF0000FF);
  assert_pixel(&drawn, 25, 75, 0x00FF00FF);
  assert_pixel(&drawn, 75, 25, 0);
  assert_pixel(&drawn, 125, 25, 0x88000088); // the second letter is translucent as a whole
  assert_pixel(&drawn, 125, 75, 0x88880088);
}

static void counts_layers_against_the_limit(void **state) {
  enum { LAYERS = 100 };
  studio *in = *state;
  blob colr = {0};
  sheet drawn;
  skr_document *document;
  put(&colr, "22442222", 0, 1, 14, 20, LAYERS, SQUARE, 0, LAYERS);
  for (int i = 0; i < LAYERS; i++)
    put(&colr, "22", LEFT_HALF, RED);
  assert_ok(skr_context_set_limit(in->context, SKR_LIMIT_INSTANCES, 3 * (uint64_t)LAYERS));
  draw_colr(in, colr, &drawn);
  assert_int_equal(load_body(in, "<text>aaaa</text>", &document), SKR_ERROR_LIMIT);
}

static void draws_gradients(void **state) {
  sheet drawn;
  blob colr = begin_graph();
  put(&colr, "13213222222", 10, 6, SQUARE, 4, 16, 0, 0, 1000, 0, 0, 1000);
  put(&colr, "12222222", 0, 2, 3 * ONE / 4, BLUE, ONE, ONE / 4, RED, ONE); // out of order
  draw_colr(*state, colr, &drawn);
  assert_pixel(&drawn, 20, 50, 0xFF0000FF);
  assert_pixel(&drawn, 50, 50, 0x7D0082FF);
  assert_pixel(&drawn, 80, 50, 0x0000FFFF);

  colr = begin_graph();
  put(&colr, "13213222222", 10, 6, SQUARE, 6, 16, 255, 745, 0, 255, 745, 200);
  put(&colr, "12222222", 0, 2, 0, RED, ONE, ONE, BLUE, ONE);
  draw_colr(*state, colr, &drawn);
  assert_pixel(&drawn, 25, 25, 0xFF0000FF);
  assert_pixel(&drawn, 35, 25, 0x800080FF);

  colr = begin_graph();
  put(&colr, "132132222", 10, 6, SQUARE, 8, 12, 505, 495, -ONE, 0); // from 0 to 180 degrees
  put(&colr, "12222222", 0, 2, 0, RED, ONE, ONE, BLUE, ONE);
  draw_colr(*state, colr, &drawn);
  assert_pixel(&drawn, 50, 10, 0x800080FF);
  assert_pixel(&drawn, 50, 90, 0x0000FFFF);
}

static void transforms_paints(void **state) {
  sheet drawn;
  blob colr = begin_graph();
  put(&colr, "13222", 26, 10, ONE / 2, 500, 500); // a quarter turn to the left about the centre
  put_filled_glyph(&colr, LOWER_HALF, BLUE);
  draw_colr(*state, colr, &drawn);
  assert_pixel(&drawn, 75, 25, 0x0000FFFF);
  assert_pixel(&drawn, 25, 75, 0);

  colr = begin_graph();
  put(&colr, "132", 10, 6, LOWER_HALF); // clips what follows
  put(&colr, "1322", 14, 8, 500, 0);
  put_filled_glyph(&colr, LEFT_HALF, RED);
  draw_colr(*state, colr, &drawn);
  assert_pixel(&drawn, 75, 75, 0xFF0000FF);
  assert_pixel(&drawn, 75, 25, 0);
  assert_pixel(&drawn, 25, 75, 0);
}

static void composites_paints(void **state) {
  // Where there is the red source alone, the blue backdrop alone, and both.
  static const struct {
    int mode;
    uint32_t source, backdrop, both;
  } modes[] = {{0, 0, 0, 0},
               {2, 0, 0x0000FFFF, 0x0000FFFF},
               {3, 0xFF0000FF, 0x0000FFFF, 0xFF0000FF},
               {4, 0xFF0000FF, 0x0000FFFF, 0x0000FFFF},
               {5, 0, 0, 0xFF0000FF},
               {7, 0xFF0000FF, 0, 0},
               {8, 0, 0x0000FFFF, 0},
               {10, 0xFF0000FF, 0, 0x0000FFFF},
               {11, 0xFF0000FF, 0x0000FFFF, 0},
               {13, 0xFF0000FF, 0x0000FFFF, 0xFF00FFFF},
               {23, 0xFF0000FF, 0x0000FFFF, 0x000000FF}};
  for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
    sheet drawn;
    blob colr = begin_graph();
    put(&colr, "1313", 32, 8, modes[i].mode, 19);
    put_filled_glyph(&colr, LEFT_HALF, RED);
    put_filled_glyph(&colr, LOWER_HALF, BLUE);
    draw_colr(*state, colr, &drawn);
    assert_pixel(&drawn, 25, 25, modes[i].source);
    assert_pixel(&drawn, 75, 75, modes[i].backdrop);
    assert_pixel(&drawn, 25, 75, modes[i].both);
  }
}

static void gives_up_on_a_circular_glyph(void **state) {
  sheet drawn;
  blob colr = begin_graph();
  put(&colr, "131312", 32, 8, 3, 8, 11, SQUARE); // itself over itself
  draw_colr(*state, colr, &drawn);
  assert_warned(*state, "circular or too complex");
}

// Each paint has a random format and random numbers, and its offset leads to the next.
static void survives_random_graphs(void **state) {
  enum { PAINT_SIZE = 20, ROUNDS = 200 };
  static const sheet blank;
  uint64_t seed = 1;
  int visible = 0;
  for (int round = 0; round < ROUNDS; round++) {
    sheet drawn;
    blob colr = begin_graph();
    for (int paint = 0; paint < 4; paint++) {
      put(&colr, "13", (int)random_below(&seed, 34), PAINT_SIZE);
      for (int i = 4; i < PAINT_SIZE; i += 2)
        put(&colr, "2", (int)random_below(&seed, random_below(&seed, 2) ? 4 : 0x10000));
    }
    put_filled_glyph(&colr, SQUARE, RED);
    colr.size -= round % 2 ? random_below(&seed, 60) : 0;
    draw_colr(*state, colr, &drawn);
    visible += !look_alike(&drawn, &blank);
  }
  assert_in_range(visible, 5, ROUNDS - 5);
}

static void draw_svg_glyph(studio *in, const char *document, sheet *onto) {
  blob table = {0};
  put(&table, "24422244", 0, 10, 0, 1, SQUARE, SQUARE, 14, (int)strlen(document));
  put_bytes(&table, document, strlen(document));
  draw_forged(in, (font_table[]){{"SVG ", table}, red_and_blue()}, 2, onto);
}

static void draws_svg_glyphs(void **state) {
  sheet drawn;
  draw_svg_glyph(*state,
                 "<svg xmlns='http://www.w3.org/2000/svg'><path id='glyph2' d='M0 0V-999H999V0'/>"
                 "<path id='glyph1' d='M0 0V-500H500V0' fill='red'/></svg>",
                 &drawn);
  assert_pixel(&drawn, 25, 75, 0xFF0000FF);
  assert_pixel(&drawn, 75, 25, 0);
  draw_svg_glyph(*state, "<svg", &drawn);
  assert_warned(*state, "drawn as outlines");
  assert_pixel(&drawn, 75, 25, 0x00FF00FF);
}

static void lends_svg_glyphs_the_colours_of_text_and_palette(void **state) {
  sheet drawn;
  draw_svg_glyph(*state,
                 "<svg xmlns='http://www.w3.org/2000/svg' id='glyph1'>"
                 "<linearGradient id='g'><stop stop-color='currentColor'/></linearGradient>"
                 "<path d='M0 0V-500H500V0' fill='currentColor'/>"
                 "<path d='M500 0V-500H999V0' fill='url(#g)'/>"
                 "<path d='M0 -500v-500h500v500' fill='var(--color1, red)'/>"
                 "<path d='M500 -500v-500h500v500' fill='var(--color2, red)'/></svg>",
                 &drawn);
  assert_pixel(&drawn, 25, 75, 0x00FF00FF);
  assert_pixel(&drawn, 75, 75, 0x00FF00FF);
  assert_pixel(&drawn, 25, 25, 0x0000FFFF);
  assert_pixel(&drawn, 75, 25, 0xFF0000FF);
  assert_pixel(&drawn, 125, 75, 0x88880088);
  assert_pixel(&drawn, 175, 75, 0x88880088);
}

static void lends_those_colours_to_a_glyphs_style_sheet(void **state) {
  sheet drawn;
  draw_svg_glyph(*state,
                 "<svg xmlns='http://www.w3.org/2000/svg' id='glyph1'>"
                 "<style>.a { fill: currentColor } .b { fill: var(--color1, red) }</style>"
                 "<path class='a' d='M0 0V-500H500V0'/>"
                 "<path class='b' d='M0 -500v-500h500v500'/></svg>",
                 &drawn);
  assert_pixel(&drawn, 25, 75, 0x00FF00FF);
  assert_pixel(&drawn, 25, 25, 0x0000FFFF);
}

static void draws_the_pictures_of_sbix(void **state) {
  // One blue pixel.
  static const uint8_t png[] = {
      0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A, 0x1A, 0x0A, 0x00, 0x00, 0x00, 0x0D, 0x49, 0x48,
      0x44, 0x52, 0x00, 0x00, 0x00, 0x01, 0x00, 0x00, 0x00, 0x01, 0x08, 0x02, 0x00, 0x00,
      0x00, 0x90, 0x77, 0x53, 0xDE, 0x00, 0x00, 0x00, 0x0C, 0x49, 0x44, 0x41, 0x54, 0x78,
      0x9C, 0x63, 0x60, 0x60, 0xF8, 0x0F, 0x00, 0x01, 0x03, 0x01, 0x00, 0x08, 0x89, 0xC2,
      0xEC, 0x00, 0x00, 0x00, 0x00, 0x49, 0x45, 0x4E, 0x44, 0xAE, 0x42, 0x60, 0x82};
  blob sbix = {0};
  sheet drawn;
  const int end = 28 + 8 + (int)sizeof png;
  put(&sbix, "2244", 1, 1, 1, 12);
  put(&sbix, "22444444", 2, 72, 28, 28, end, end, end, end); // two pixels to the em
  put(&sbix, "22", 0, 0);
  put_bytes(&sbix, "png ", 4);
  put_bytes(&sbix, png, sizeof png);
  const blob font = forge_font(&(font_table){"sbix", sbix}, 1);
  blob moved = {0};
  put_bytes(&moved, font.data, font.size);
  draw_font(*state, font, &drawn);
  assert_pixel(&drawn, 25, 75, 0x0000FFFF);
  assert_pixel(&drawn, 75, 25, 0);

  // The picture follows the lower left corner that its outline states, here (512, 512).
  static const uint8_t header[] = {0, 1, 0, 0, 0, 0, 0x03, 0xE8, 0x03, 0xE8, 0, 3};
  uint8_t *outline = memmem(moved.data, moved.size, header, sizeof header);
  assert_non_null(outline);
  outline[2] = outline[4] = 2;
  draw_font(*state, moved, &drawn);
  assert_pixel(&drawn, 25, 75, 0);
  assert_pixel(&drawn, 75, 25, 0x0000FFFF);
}

static void draws_the_pictures_of_cbdt(void **state) {
  sheet drawn;
  draw_body(*state, "<text y='90' font-size='80'>\U0001F7E9</text>", &drawn); // a green square
  const uint8_t *middle = drawn.pixels[60][50];
  assert_true(middle[1] > middle[0] + 30 && middle[1] > middle[2] + 30 && middle[3] == 255);
  assert_pixel(&drawn, 120, 60, 0);
}

int run_color_tests(void) {
  const struct CMUnitTest tests[] = {
      BARE_TEST(draws_plain_layers),
      BARE_TEST(counts_layers_against_the_limit),
      BARE_TEST(draws_gradients),
      BARE_TEST(transforms_paints),
      BARE_TEST(composites_paints),
      BARE_TEST(gives_up_on_a_circular_glyph),
      BARE_TEST(survives_random_graphs),
      BARE_TEST(draws_svg_glyphs),
      BARE_TEST(lends_svg_glyphs_the_colours_of_text_and_palette),
      BARE_TEST(lends_those_colours_to_a_glyphs_style_sheet),
      BARE_TEST(draws_the_pictures_of_sbix),
      STUDIO_TEST(draws_the_pictures_of_cbdt),
  };
  return cmocka_run_group_tests_name("colour glyphs", tests, NULL, NULL);
}
