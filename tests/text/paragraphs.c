// Paragraphs on a canvas, and glyphs that the caller has shaped.
#include "studio.h"

#include <stdio.h>
#include <string.h>

static skr_text_options mono(skr_alignment align) {
  skr_text_options options = SKR_TEXT_OPTIONS_INIT;
  options.family = "DejaVu Sans Mono";
  options.font_size = 20.48;
  options.align = align;
  return options;
}

static skr_canvas *new_canvas(const studio *in) {
  skr_canvas *canvas = NULL;
  assert_ok(skr_canvas_create(in->context, &canvas));
  return canvas;
}

// Destroys the canvas.
static void draw_canvas(const studio *in, skr_canvas *canvas, sheet *onto) {
  skr_picture *picture = NULL;
  assert_ok(skr_canvas_finish(canvas, &picture));
  assert_ok(skr_picture_draw(in->context, picture, NULL,
                             &(skr_pixels){onto->pixels, sizeof *onto->pixels, SHEET_WIDTH,
                                           SHEET_HEIGHT, SKR_FORMAT_RGBA_PREMULTIPLIED}));
  skr_picture_release(picture);
  skr_canvas_destroy(canvas);
}

// The box has room for six letters.
static void lines_break_at_words_and_line_feeds_and_within_long_words(void **state) {
  const studio *in = *state;
  static const struct {
    const char *text, *lines[4];
  } cases[] = {{"ab cde   fg", {"ab cde", "fg"}},
               {"ab\r\n\n cd\n", {"ab", "", " cd"}},
               {"a abcdefgh-ij", {"a", "abcdef", "gh-ij"}},
               {"abc-def g", {"abc-", "def g"}}};
  const skr_paragraph paragraph = {{10, 0, 90, 120}, .line_height = 28, .vertical_align = 0.5};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    static sheet wrapped, by_lines;
    const skr_text_options options = mono((skr_alignment)(i % 3));
    skr_canvas *canvas = new_canvas(in);
    skr_canvas_fill_paragraph(canvas, in->fonts, cases[i].text, &paragraph, &options, NULL);
    draw_canvas(in, canvas, &wrapped);
    canvas = new_canvas(in);
    const int count = cases[i].lines[2] ? 3 : 2;
    for (int line = 0; line < count; line++)
      skr_canvas_fill_text(canvas, in->fonts, cases[i].lines[line], 10 + 40 * options.align,
                           60 - count * 14 + line * 28 + (28 + ASCENT - DESCENT) / 2, &options,
                           NULL);
    draw_canvas(in, canvas, &by_lines);
    if (!look_alike(&wrapped, &by_lines))
      fail_msg("%s", cases[i].text);
  }
}

static void a_paragraph_is_measured_where_it_would_lie(void **state) {
  const studio *in = *state;
  const skr_text_options options = mono(SKR_ALIGN_RIGHT);
  skr_paragraph paragraph = {{10, 0, 90, 120}, .line_height = 25, .vertical_align = 1};
  skr_rect lines;
  assert_ok(skr_paragraph_measure(in->fonts, "ab cdef ", &paragraph, &options, &lines));
  assert_box(lines, (skr_rect){90 - 4 * ADVANCE, 70, 90, 120});
  paragraph.box.x1 = 10;
  assert_int_equal(skr_paragraph_measure(in->fonts, "a", &paragraph, &options, &lines),
                   SKR_ERROR_ARGUMENT);
}

static void keep_path(void *path, const skr_face_info *face) {
  snprintf(path, 200, "%s", face->path);
}

// In DejaVu the glyphs of ASCII follow each other from the space, which is glyph 3.
static void shaped_glyphs_draw_as_their_text(void **state) {
  const studio *in = *state;
  static sheet shaped, plain;
  const skr_text_options options = mono(SKR_ALIGN_LEFT);
  char path[200] = "";
  assert_ok(skr_text_face(in->fonts, &options, keep_path, path));
  assert_string_equal(path, MONO_FILE);
  skr_positioned_glyph glyphs[] = {{'H' - ' ' + 3, 10, 40}, {'i' - ' ' + 3, 10 + ADVANCE, 40}};
  skr_canvas *canvas = new_canvas(in);
  skr_canvas_fill_glyphs(canvas, in->fonts, glyphs, 2, &options, NULL);
  draw_canvas(in, canvas, &shaped);
  canvas = new_canvas(in);
  skr_canvas_fill_text(canvas, in->fonts, "Hi", 10, 40, &options, NULL);
  draw_canvas(in, canvas, &plain);
  assert_true(look_alike(&shaped, &plain));

  skr_picture *picture = NULL;
  glyphs[1].id = 60000;
  canvas = new_canvas(in);
  skr_canvas_fill_glyphs(canvas, in->fonts, glyphs, 2, &options, NULL);
  assert_int_equal(skr_canvas_finish(canvas, &picture), SKR_ERROR_ARGUMENT);
  assert_non_null(strstr(skr_context_message(in->context), "glyph 60000"));
  skr_canvas_destroy(canvas);
}

int run_paragraph_tests(void) {
  const struct CMUnitTest tests[] = {
      STUDIO_TEST(lines_break_at_words_and_line_feeds_and_within_long_words),
      STUDIO_TEST(a_paragraph_is_measured_where_it_would_lie),
      STUDIO_TEST(shaped_glyphs_draw_as_their_text),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
