// The bullets and numbers of list items.
#include "html/box.h"

#include <stdio.h>
#include <string.h>

enum { LETTERS = 26, MAX_ROMAN = 3999 };

// These two write lower case, and return the end of what they wrote. The letters go a to z, then
// aa, ab and so on.
static char *spell_letters(char *text, int number) {
  if (number > LETTERS)
    text = spell_letters(text, (number - 1) / LETTERS);
  *text = (char)('a' + (number - 1) % LETTERS);
  return text + 1;
}

static char *spell_roman(char *text, int number) {
  static const struct {
    int value;
    char sign[3];
  } numerals[] = {{1000, "m"}, {900, "cm"}, {500, "d"}, {400, "cd"}, {100, "c"},
                  {90, "xc"},  {50, "l"},   {40, "xl"}, {10, "x"},   {9, "ix"},
                  {5, "v"},    {4, "iv"},   {1, "i"}};
  for (size_t i = 0; i < SKR_COUNT_OF(numerals); i++)
    for (; number >= numerals[i].value; number -= numerals[i].value)
      text = stpcpy(text, numerals[i].sign);
  return text;
}

// A list's type attribute counts only if CSS leaves the style at decimal.
static skr_list_style style_of(const skr_box *item) {
  const skr_list_style styled = item->style->text->list_style;
  const char *attribute = skr_node_get(item->node->parent, SKR_ATTR_TYPE);
  return styled == SKR_LIST_DECIMAL ? styled + skr_parse_keyword(attribute, "1 a A i I", 0)
                                    : styled;
}

// A bullet's text is just a space, which gives it a baseline. paint_bullet() draws it as a shape.
void skr_marker_text(const skr_box *item, double number, char text[SKR_MARKER_SIZE]) {
  const skr_list_style style = style_of(item);
  const int whole = (int)skr_clamp(number, -1e9, 1e9);
  const bool roman = style >= SKR_LIST_LOWER_ROMAN;
  char *end = text;
  if (style > SKR_LIST_DECIMAL && whole > 0 && !(roman && whole > MAX_ROMAN)) {
    end = (roman ? spell_roman : spell_letters)(text, whole);
    if (style == SKR_LIST_UPPER_ALPHA || style == SKR_LIST_UPPER_ROMAN)
      for (char *at = text; at < end; at++)
        *at = (char)(*at - 'a' + 'A');
  } else if (style >= SKR_LIST_DECIMAL) {
    end += snprintf(text, SKR_MARKER_SIZE, "%d", whole);
  }
  snprintf(end, SKR_MARKER_SIZE - (size_t)(end - text), "%s\u00A0", end > text ? "." : "");
}

// Its size and place follow from the font's ascent, with Chromium's proportions and rounding.
static skr_status paint_bullet(skr_html *html, const skr_box *item, skr_rect rect) {
  enum { PADDING = 7 }; // in pixels, between the bullet's column and the text
  const skr_text_style *style = item->style->text;
  const double ascent =
      skr_snap(item->marker->first_child->lines->inlines.items->run_style->metrics.ascent);
  const double column = floor(ascent * 2 / 3), size = floor((column + 1) / 2);
  const double x = skr_snap(style->right_to_left ? rect.x1 + column + PADDING - size
                                                 : rect.x0 - column - PADDING);
  const double y = skr_snap(rect.y0 + item->marker->y + item->marker->first_baseline - ascent) +
                   floor((ascent - column) * 3 / 2);
  const double radius = style->list_style == SKR_LIST_SQUARE ? 0 : size;
  const double half_stroke = style->list_style == SKR_LIST_CIRCLE ? 0.5 : 0;
  const skr_rect bullet = {x, y, x + size, y + size};
  skr_path_builder_rect(html->svg->builder, skr_rect_grow(bullet, half_stroke, half_stroke),
                        radius / 2 + half_stroke, radius / 2 + half_stroke);
  if (half_stroke > 0 && size > 1)
    skr_path_builder_ellipse(html->svg->builder, x + size / 2, y + size / 2, size / 2 - half_stroke,
                             size / 2 - half_stroke);
  return skr_fill_outline(html, SKR_FILL_EVEN_ODD, item->style->color, item->style->hidden ? 0 : 1);
}

skr_status skr_paint_marker(skr_html *html, const skr_box *item, skr_rect rect) {
  return item->style->text->list_style >= SKR_LIST_DECIMAL
             ? skr_paint_box(html, item->marker, (skr_point){rect.x0, rect.y0})
             : paint_bullet(html, item, rect);
}
