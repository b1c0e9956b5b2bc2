// The values of attributes: numbers, angles, keywords, lengths and transforms.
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
  for (int place = 0; *keywords; place++) {
    size_t size = 0;
    while (keywords[size] > ' ')
      size++;
    if (*text == *keywords && strncmp(keywords, text, size) == 0 && !*skr_skip_blanks(text + size))
      return place;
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

bool skr_scan_list_length(skr_styler *styler, const skr_style *style, const char **cursor,
                          skr_length *length) {
  skr_css_reader r = reader_of(styler, style, *cursor);
  if (!skr_read_length(&r, 0, length))
    return false;
  *cursor = skr_skip_separator(r.at);
  return true;
}

// ---- The transform attribute

typedef enum operation { TRANSLATE, MATRIX, SCALE, ROTATE, SKEW_X, SKEW_Y, OPERATIONS } operation;

static const struct {
  char name[10];
  uint8_t size;
  uint8_t counts; // a bit for each number of arguments that it takes
} operations[] = {
    {"translate", 9, 1 << 1 | 1 << 2}, {"matrix", 6, 1 << 6}, {"scale", 5, 1 << 1 | 1 << 2},
    {"rotate", 6, 1 << 1 | 1 << 3},    {"skewX", 5, 1 << 1},  {"skewY", 5, 1 << 1}};

static skr_affine matrix_of(operation kind, const double *v, size_t count) {
  switch (kind) {
  case TRANSLATE:
    return skr_translation(v[0], v[1]);
  case MATRIX:
    return (skr_affine){v[0], v[1], v[2], v[3], v[4], v[5]};
  case SCALE:
    return skr_scaling(v[0], v[count - 1]);
  case ROTATE:
    return skr_concat(skr_concat(skr_translation(v[1], v[2]), skr_rotation(v[0])),
                      skr_translation(-v[1], -v[2]));
  case SKEW_X:
    return (skr_affine){1, 0, tan(v[0] * SKR_PI / 180), 1, 0, 0};
  default:
    return (skr_affine){1, tan(v[0] * SKR_PI / 180), 0, 1, 0, 0};
  }
}

// Returns where it ends, or NULL.
static const char *scan_operation(const char *at, skr_affine *matrix) {
  operation kind = 0;
  while (*at != operations[kind].name[0] ||
         strncmp(at, operations[kind].name, operations[kind].size) != 0)
    if (++kind == OPERATIONS)
      return NULL;
  at = skr_skip_blanks(at + operations[kind].size);
  if (*at != '(')
    return NULL;
  at = skr_skip_blanks(at + 1);
  double arguments[6] = {0};
  size_t count = 0;
  for (;; at = skr_skip_separator(at)) {
    if (count == SKR_COUNT_OF(arguments) || !skr_scan_number(&at, &arguments[count++]))
      return NULL;
    at = skr_skip_blanks(at);
    if (*at == ')')
      break;
  }
  *matrix = matrix_of(kind, arguments, count);
  return operations[kind].counts >> count & 1 ? at + 1 : NULL;
}

bool skr_parse_transform(const char *text, skr_affine *transform) {
  if (!text)
    return false;
  skr_affine whole = SKR_IDENTITY, next;
  const char *at = skr_skip_blanks(text);
  if (*at == 'n' && skr_parse_keyword(at, "none", -1) == 0)
    at = "";
  for (bool first = true; *at; first = false, at = skr_skip_blanks(at)) {
    at = scan_operation(first ? at : skr_skip_separator(at), &next);
    if (!at)
      return false;
    whole = skr_concat(whole, next);
  }
  *transform = whole;
  return true;
}
