// The computed values of properties.
#include "suites.h"

static void paint_and_strokes(void **state) {
  styled d = style_document(
      *state, "g { marker: url('#t'); stroke-dasharray: 1, 2em 50%; paint-order: markers }",
      "<g font-size='10' opacity='.5' fill='url(#t) none' stroke='url(#gone) context-fill'>"
      "<rect id='t' font-size='99' stroke-width='-1' fill-opacity='150%'/></g>",
      NULL);
  const skr_style *style = style_of(&d, "t");
  assert_ptr_equal(style->fill.server->target, element_named(&d, "t"));
  assert_true(style->fill.has_fallback && style->fill.kind == SKR_CSS_PAINT_NONE);
  assert_null(style->stroke.server);
  assert_ptr_equal(style->line->marker_mid, style->fill.server);
  assert_int_equal(style->line->dashes.count, 3);
  assert_true(style->line->dashes.items[1].pixels == 20 &&
              style->line->dashes.items[2].percent == 50);
  assert_memory_equal(style->line->paint_order, "\2\0\1", 3);
  assert_true(style->line->width.pixels == 1 && style->fill_opacity == 1 && style->opacity == 1);
  close_styled(&d);
}

static void fonts(void **state) {
  styled d = style_document(
      *state,
      "#a { letter-spacing: .5em; font: italic bold condensed 20px/2em 'A, B', Times  New, SERIF }"
      "#b { font-size: 150%; font-weight: lighter; font-feature-settings: 'liga' off, 'ss01' }"
      "#c { font-size: 30 }",
      "<g id='a' xml:lang='tr'><text id='b' xml:space='preserve'/><text id='c'/>"
      "<text id='d' style='font-size: 30'/></g><text id='e' font-family='monospace'/>",
      NULL);
  const skr_text_style *a = style_of(&d, "a")->text, *b = style_of(&d, "b")->text;
  assert_true(a->slant == SKR_CSS_SLANT_ITALIC && a->weight == 700 && a->stretch == 75);
  assert_true(a->font_size == 20 && a->line_height.pixels == 40 && a->letter_spacing.pixels == 10);
  assert_string_equal(a->families->name, "A, B");
  assert_string_equal(a->families->next->name, "Times New");
  assert_string_equal(a->families->next->next->name, "serif");
  assert_true(a->families->next->next->generic && !a->families->next->generic);
  assert_true(b->font_size == 30 && b->weight == 400 && b->white_space == SKR_SPACES_PRESERVE &&
              b->no_wrap);
  assert_true(b->features->value == 0 && b->features->next->value == 1);
  assert_string_equal(b->language, "tr");
  assert_true(style_of(&d, "c")->text->font_size == 20);
  assert_true(style_of(&d, "d")->text->font_size == 30);
  assert_true(style_of(&d, "e")->text->font_size == 13);
  close_styled(&d);
}

static void font_faces(void **state) {
  styled d = style_document(
      *state,
      "@font-face { font-family: Lost } @font-face { font-family: My Font; font-weight: 700 300;"
      "src: url(a.eot) format('embedded-opentype'), local(B C), url(data:a;b,c) format(woff2);"
      "unicode-range: U+26, u+4??, U+20-7f; font-style: italic }",
      "", NULL);
  const skr_css_font_face *face = skr_styler_font_faces(d.styler);
  assert_string_equal(face->family, "My Font");
  assert_true(face->weight[0] == 300 && face->weight[1] == 700 &&
              face->slant == SKR_CSS_SLANT_ITALIC);
  assert_true(face->sources->local && !face->next);
  assert_string_equal(face->sources->text, "B C");
  assert_string_equal(face->sources->next->text, "data:a;b,c");
  const skr_css_range *range = face->ranges;
  assert_true(range->first == 0x26 && range->last == 0x26);
  assert_true(range->next->first == 0x400 && range->next->last == 0x4ff);
  assert_true(range->next->next->first == 0x20 && range->next->next->last == 0x7f);
  close_styled(&d);
}

static void filters_and_clips(void **state) {
  styled d = style_document(
      *state,
      "#a { filter: url(#a) sepia(300%) drop-shadow(1px 2px 3px); color: red;"
      "     clip-path: circle(farthest-side at right 10px) fill-box }"
      "#b { clip-path: xywh(1px 2px 50% 4px round 5px / 6px); mask: url(#a) no-repeat alpha }",
      "<g id='a'><g id='b' filter='blur(-1)'/></g>", NULL);
  const skr_effect_style *a = style_of(&d, "a")->effects, *b = style_of(&d, "b")->effects;
  const skr_css_filter *shadow = a->filter->next->next;
  assert_true(a->filter->link && a->filter->next->amount == 1 && !b->filter);
  assert_true(shadow->dx == 1 && shadow->dy == 2 && shadow->amount == 3 && shadow->color.r == 1);
  const skr_css_shape *circle = a->clip_path.shape;
  assert_true(circle->kind == SKR_CSS_SHAPE_CIRCLE && circle->box == SKR_BOX_FILL &&
              circle->farthest_side[0]);
  assert_true(circle->lengths.items[0].percent == 100 && circle->lengths.items[1].pixels == 10);
  static const double inset[] = {2, 49, 94, 1, 5, 6};
  for (size_t i = 0; i < SKR_COUNT_OF(inset); i++)
    assert_true(skr_length_resolve(b->clip_path.shape->lengths.items[i], 100) == inset[i]);
  assert_true(b->mask.images->link->target && b->mask.modes->mode == SKR_CSS_MASK_ALPHA);
  close_styled(&d);
}

static double length_of(const styled *d, const char *id, skr_attr name) {
  skr_length length = SKR_PIXELS(-1);
  skr_element_length(d->dom, element_named(d, id), style_of(d, id), name, &length);
  return length.pixels;
}

static void geometry_overrides_attributes(void **state) {
  styled d = style_document(*state, "* { x: 5px; r: 7; d: path('M1 2') }",
                            "<rect id='a' x='1' y='2' width='wide'/><circle id='b' r='1'/>"
                            "<text id='c' x='3'/><path id='d' d='M0 0'/>",
                            NULL);
  assert_true(length_of(&d, "a", SKR_ATTR_X) == 5 && length_of(&d, "a", SKR_ATTR_Y) == 2);
  assert_true(length_of(&d, "a", SKR_ATTR_WIDTH) == -1);
  assert_true(length_of(&d, "b", SKR_ATTR_R) == 7 && length_of(&d, "c", SKR_ATTR_X) == 3);
  assert_string_equal(skr_element_path_data(d.dom, element_named(&d, "d"), style_of(&d, "d")),
                      "M1 2");
  close_styled(&d);
}

static void html_boxes(void **state) {
  styled d = style_document(
      *state, "div { padding: 1px 2px 3px; border: dashed 2px; border-left-color: lime; flex: 2 }",
      "<foreignObject id='f' color='red'><div id='a' align='center' fill='blue'>"
      "<h1 id='b'><font id='c' size='+1' color='blue'/></h1></div></foreignObject>",
      NULL);
  const skr_style *a = style_of(&d, "a"), *b = style_of(&d, "b"), *c = style_of(&d, "c");
  assert_true(style_of(&d, "f")->clips_overflow && !style_of(&d, "root")->clips_overflow);
  assert_true(a->display == SKR_DISPLAY_BLOCK && a->fill.color.b == 0 && a->box->flex_grow == 2);
  assert_true(a->box->padding[SKR_BOTTOM].pixels == 3 && a->box->padding[SKR_LEFT].pixels == 2);
  assert_true(a->box->border_pattern[SKR_RIGHT] == SKR_PATTERN_DASHED);
  assert_int_equal(color_bytes(a->box->border_color[SKR_TOP]), 0xff0000ff);
  assert_int_equal(color_bytes(a->box->border_color[SKR_LEFT]), 0x00ff00ff);
  assert_true(b->text->font_size == 32 && b->text->weight == 700 && b->box->padding[0].pixels == 0);
  assert_float_equal(b->box->margin[SKR_TOP].pixels, 32 * .67, 1e-6);
  assert_true(c->text->align == SKR_TEXT_ALIGN_CENTER && c->text->font_size == 18);
  assert_int_equal(color_bytes(c->box->decoration_color), 0x0000ffff);
  close_styled(&d);
}

static void auto_rendering_follows_the_options(void **state) {
  styled d = style_document(*state, "",
                            "<g id='a' shape-rendering='geometricPrecision'>"
                            "<g id='b' shape-rendering='auto'/></g>",
                            &(skr_styler_options){.crisp_shapes = true});
  assert_true(style_of(&d, "root")->crisp && !style_of(&d, "a")->crisp && style_of(&d, "b")->crisp);
  close_styled(&d);
}

int run_property_tests(void) {
  const struct CMUnitTest tests[] = {
      PARSING_TEST(paint_and_strokes),
      PARSING_TEST(fonts),
      PARSING_TEST(font_faces),
      PARSING_TEST(filters_and_clips),
      PARSING_TEST(geometry_overrides_attributes),
      PARSING_TEST(html_boxes),
      PARSING_TEST(auto_rendering_follows_the_options),
  };
  return cmocka_run_group_tests_name("properties", tests, NULL, NULL);
}
