// The conditions of @media and @supports. The medium is a screen of the size of the viewport, with
// one device pixel to the CSS pixel, no pointer and no scripts.
#include "css/property.h"
#include "css/selector.h"

// Three-valued logic: a test that is not understood is unknown, and so is its negation. In this
// order "and" is the minimum, "or" the maximum, and "not" is YES less the value.
typedef enum truth { NO, UNKNOWN, YES } truth;

// Starts past an opening bracket. It may leave the cursor anywhere.
typedef truth test_reader(skr_css_reader *r);

static truth truth_of(bool holds) {
  return holds ? YES : NO;
}

// ---- Media features

// Reads a feature's name, and gives its value on this medium. `comparison` is 1 for the prefix
// min-, -1 for max-, or 0.
static bool read_numeric_feature(skr_css_reader *r, int *comparison, double *value) {
  const skr_styler_options *options = &r->styler->options;
  const double values[] = {
      options->width, options->height, options->width / options->height, 1, 8, 0};
  const char *start = r->at;
  r->at += strncmp(r->at, "-webkit-", 8) == 0 ? 8 : 0;
  *comparison = (skr_find_keyword(r->at, strnlen(r->at, 4), "min-") == 0) -
                (skr_find_keyword(r->at, strnlen(r->at, 4), "max-") == 0);
  r->at += *comparison ? 4 : 0;
  const int feature = skr_read_keyword(r, "width|device-width height|device-height "
                                          "aspect-ratio|device-aspect-ratio "
                                          "resolution|device-pixel-ratio color "
                                          "monochrome|color-index|grid");
  if (feature < 0)
    r->at = start;
  else
    *value = values[feature];
  return feature >= 0;
}

// A length, a ratio or a resolution.
static bool read_media_value(skr_css_reader *r, double *value) {
  static const double per_pixel[] = {1, 96, 96 / 2.54};
  skr_quantity q;
  if (skr_read_quantity(r, &q)) {
    double divisor = 1;
    const bool valid = !skr_read_char(r, '/') || skr_read_number(r, &divisor);
    *value = q.value / divisor;
    return valid && !q.relative;
  }
  const int unit = skr_scan_number(&r->at, value) ? skr_read_keyword(r, "dppx|x dpi dpcm") : -1;
  if (unit >= 0)
    *value /= per_pixel[unit];
  return unit >= 0;
}

// Such as "width >= 30em" and "400px < width <= 800px".
static truth read_range(skr_css_reader *r) {
  double left = 0, right = 0;
  int prefix = 0;
  if (!read_numeric_feature(r, &prefix, &left) && !read_media_value(r, &left))
    return UNKNOWN;
  if (skr_read_char(r, ':')) {
    if (!read_media_value(r, &right))
      return UNKNOWN;
    return truth_of(left == right || (prefix != 0 && (left > right) == (prefix > 0)));
  }
  bool holds = *r->at != ')' || left != 0;
  for (; *r->at && *r->at != ')'; left = right) {
    const bool less = skr_read_char(r, '<'), more = !less && skr_read_char(r, '>');
    const bool equal = skr_read_char(r, '=');
    if (!(less || more || equal) ||
        (!read_numeric_feature(r, &prefix, &right) && !read_media_value(r, &right)))
      return UNKNOWN;
    holds &= (less && left < right) || (more && left > right) || (equal && left == right);
  }
  return truth_of(holds);
}

static truth read_media_feature(skr_css_reader *r) {
  const skr_styler_options *options = &r->styler->options;
  const char *const values[] = {options->dark ? "dark" : "light",
                                options->height >= options->width ? "portrait" : "landscape",
                                "srgb",
                                "standard",
                                "fast",
                                "browser",
                                "no-preference",
                                "none"};
  enum { FIRST_FALSE = 6 };
  const int feature = skr_read_keyword(
      r, "prefers-color-scheme orientation color-gamut dynamic-range update display-mode "
         "prefers-reduced-motion|prefers-reduced-transparency|prefers-contrast "
         "forced-colors|inverted-colors|scripting|hover|any-hover|pointer|any-pointer");
  if (feature < 0)
    return read_range(r);
  return truth_of(skr_read_char(r, ':') ? skr_read_word(r, values[feature])
                                        : feature < FIRST_FALSE);
}

// ---- Declarations and selectors, for @supports

// A copy of the text up to the closing bracket, or NULL.
static char *copy_inside(const skr_css_reader *r) {
  const size_t size = (size_t)(skr_css_find(r->at, ")") - r->at);
  char *text = skr_css_alloc(r->styler, size + 1);
  return text ? memcpy(text, r->at, size) : NULL;
}

static truth read_supported_selector(const skr_css_reader *r) {
  const char *text = copy_inside(r);
  const skr_selector *list = text ? skr_css_parse_selectors(r->styler, text, NULL) : NULL;
  return truth_of(list && !list->next);
}

static truth read_supported_declaration(skr_css_reader *r) {
  skr_styler *styler = r->styler;
  char *text = copy_inside(r);
  if (!text)
    return NO;
  const size_t count = styler->declarations.count;
  skr_css_declare(styler, text, SKR_FROM_SHEET);
  if (styler->declarations.count == count)
    return NO;
  const skr_declaration declaration = styler->declarations.items[--styler->declarations.count];
  skr_css_reader value = {.at = declaration.value, .styler = styler, .font = styler->initial->text};
  if (declaration.property && !declaration.property->read && !declaration.property->expand)
    return NO;
  if (!declaration.property || skr_css_has_variables(value.at) ||
      skr_read_word(&value, "inherit|initial|unset|revert"))
    return YES;
  skr_settings settings;
  skr_list_longhands(styler, declaration.property, &settings);
  return truth_of(skr_read_settings(&value, declaration.property, SKR_FROM_SHEET, &settings));
}

// ---- Not, and, or

static truth read_condition(skr_css_reader *r, test_reader *read_test);

static truth read_bracket(skr_css_reader *r, test_reader *read_test) {
  const bool selector = skr_read_function(r, "selector") == 0;
  const size_t name_size = selector ? 0 : skr_name_size(r->at);
  if (!selector && r->at[name_size] != '(')
    return UNKNOWN;
  r->at = skr_skip_blanks(selector ? r->at : r->at + name_size + 1);
  const char *end = skr_css_find(r->at, ")");
  skr_css_reader inner = *r, ahead = *r;
  r->at = skr_skip_blanks(end + (*end != 0));
  if (name_size || inner.depth++ >= SKR_CSS_MAX_DEPTH ||
      !skr_css_charge(r->styler, (size_t)(end - inner.at)))
    return UNKNOWN;
  if (selector)
    return read_test == read_supported_declaration ? read_supported_selector(&inner) : UNKNOWN;
  const bool nested = *inner.at == '(' || skr_read_word(&ahead, "not");
  return nested ? read_condition(&inner, read_test) : read_test(&inner);
}

static truth read_condition(skr_css_reader *r, test_reader *read_test) {
  if (skr_read_word(r, "not"))
    return YES - read_bracket(r, read_test);
  truth result = read_bracket(r, read_test);
  for (int word = 0; (word = skr_read_keyword(r, "and or")) >= 0;) {
    const truth next = read_bracket(r, read_test);
    result = word == 0 ? SKR_MIN(result, next) : SKR_MAX(result, next);
  }
  return result;
}

static truth read_query(skr_css_reader *r) {
  skr_css_reader typed = *r;
  const bool negated = skr_read_keyword(&typed, "not only") == 0;
  if (*typed.at == '(')
    return read_condition(r, read_media_feature);
  truth result = truth_of(skr_read_word(&typed, "all|screen"));
  if (result == NO && !skr_read_name(&typed))
    return NO;
  if (skr_read_word(&typed, "and")) {
    const truth condition = read_condition(&typed, read_media_feature);
    result = SKR_MIN(result, condition);
  }
  r->at = typed.at;
  return negated ? YES - result : result;
}

bool skr_css_media_holds(skr_styler *styler, const char *queries) {
  skr_css_reader r = {.at = skr_skip_blanks(queries), .styler = styler};
  if (!*r.at)
    return true;
  do {
    const char *end = skr_css_find(r.at, ",");
    if (read_query(&r) == YES && r.at == end)
      return true;
    r.at = end;
  } while (skr_read_char(&r, ','));
  return false;
}

bool skr_css_supports(skr_styler *styler, const char *condition) {
  skr_css_reader r = {.at = skr_skip_blanks(condition), .styler = styler};
  return read_condition(&r, read_supported_declaration) == YES && !*r.at;
}

bool skr_css_import_holds(skr_styler *styler, const char *conditions) {
  skr_css_reader r = {.at = conditions, .styler = styler};
  if (skr_read_function(&r, "supports") == 0) {
    r.at = strchr(conditions, '(');
    if (read_bracket(&r, read_supported_declaration) != YES)
      return false;
  }
  return skr_css_media_holds(styler, r.at);
}
