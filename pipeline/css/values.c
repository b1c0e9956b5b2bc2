// The values of attributes: numbers, angles, keywords and lengths.
#include "css/values.h"

#include "css/engine.h"

#include <string.h>

static bool parse_quantity(const char *text, skr_dimension other, double *value) {
  skr_css_reader r = {.at = skr_skip_blanks(text ? text : "")};
  skr_quantity q;
  if (!skr_read_quantity(&r, &q) || *r.at ||
      (q.dimension != SKR_DIMENSION_NUMBER && q.dimension != other))
    return false;
  *value = q.value + q.percent / 100;
  return true;
}

bool skr_parse_number(const char *text, double *number) {
  return parse_quantity(text, SKR_DIMENSION_NUMBER, number);
}

bool skr_parse_fraction(const char *text, double *fraction) {
  return parse_quantity(text, SKR_DIMENSION_PERCENT, fraction);
}

bool skr_parse_angle(const char *text, double *degrees) {
  return parse_quantity(text, SKR_DIMENSION_ANGLE, degrees);
}

size_t skr_parse_numbers(const char *text, double *numbers, size_t capacity) {
  if (!text)
    return 0;
  size_t count = 0;
  const char *end = text;
  for (double number = 0; skr_scan_list_number(&end, &number);)
    count++;
  if (*end)
    return 0;
  for (size_t i = 0; i < count && i < capacity; i++)
    skr_scan_list_number(&text, &numbers[i]);
  return count;
}

int skr_parse_keyword(const char *text, const char *keywords, int fallback) {
  if (!text)
    return fallback;
  text = skr_skip_blanks(text);
  for (int index = 0; *keywords; index++) {
    size_t size = 0;
    while (keywords[size] > ' ')
      size++;
    if (*text == *keywords && strncmp(keywords, text, size) == 0 && !*skr_skip_blanks(text + size))
      return index;
    keywords += size + (keywords[size] != 0);
  }
  return fallback;
}

// ---- Lengths

static skr_css_reader reader_of(skr_styler *styler, const skr_style *style, const char *text) {
  return (skr_css_reader){.at = skr_skip_blanks(text),
                          .styler = styler,
                          .font = style ? style->text : NULL,
                          .unitless = true};
}

bool skr_parse_length(skr_styler *styler, const skr_style *style, const char *text,
                      skr_length *length) {
  if (!text)
    return false;
  const char *end = text;
  double number = 0;
  if (skr_scan_number(&end, &number) && !*end) {
    *length = SKR_PIXELS(number);
    return true;
  }
  if (style && skr_css_has_variables(text))
    text = skr_css_substitute(styler, style->variables, text);
  skr_css_reader r = reader_of(styler, style, text ? text : "");
  skr_length parsed;
  if (!skr_read_length(&r, 0, &parsed) || *r.at)
    return false;
  *length = parsed;
  return true;
}

bool skr_parse_size(skr_styler *styler, const skr_style *style, const char *text,
                    skr_length *length) {
  if (!text || !style || !skr_css_has_variables(text))
    return skr_parse_length(styler, style, text, length);
  text = skr_css_substitute(styler, style->variables, text);
  double number = 0;
  return !(skr_parse_number(text, &number) && number != 0) &&
         skr_parse_length(styler, style, text, length);
}

bool skr_scan_list_length(skr_styler *styler, const skr_style *style, const char **cursor,
                          skr_length *length) {
  skr_css_reader r = reader_of(styler, style, *cursor);
  if (!skr_read_length(&r, 0, length))
    return false;
  *cursor = skr_skip_separator(r.at);
  return true;
}
