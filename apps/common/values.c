// The parsers of plain values.
#include "common/options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// The programs never call setlocale(), so the decimal mark is a point.
const char *app_read_number(const char *text, double *number) {
  char *end = NULL;
  *number = strtod(text, &end);
  const size_t length = (size_t)(end - text);
  return length && length <= strspn(text, " +-.0123456789eE") && isfinite(*number) ? end : NULL;
}

// The place of `text` among the words, or -1.
static int find_word(const char *words, const char *text) {
  app_word word = {0};
  for (int place = 0; app_next_word(words, &word); place++)
    if (strlen(text) == (size_t)word.length && strncasecmp(text, word.text, strlen(text)) == 0)
      return place;
  return -1;
}

APP_PARSER(app_parse_flag) {
  (void)option;
  const bool set = !*text || find_word("true yes on 1", text) >= 0;
  if (!set && find_word("false no off 0", text) < 0)
    return app_fail(error, "true or false");
  *(bool *)target = set;
  return true;
}

APP_PARSER(app_parse_text) {
  (void)option;
  if (!*text)
    return app_fail(error, "a value that is not empty");
  *(const char **)target = text;
  return true;
}

APP_PARSER(app_parse_list) {
  app_list *list = target;
  if (list->count == APP_COUNT_OF(list->items))
    return app_fail(error, "at most %zu values", APP_COUNT_OF(list->items));
  if (!app_parse_text(option, text, &list->items[list->count], error))
    return false;
  list->count++;
  return true;
}

static bool read_within(const app_option *option, const char *text, double *number) {
  const char *rest = app_read_number(text, number);
  return rest && !*rest && *number >= option->low && *number <= option->high;
}

APP_PARSER(app_parse_count) {
  double number = 0;
  if (!read_within(option, text, &number) || number != floor(number))
    return app_fail(error, "a whole number from %.0f to %.0f", option->low, option->high);
  *(uint32_t *)target = (uint32_t)number;
  return true;
}

APP_PARSER(app_parse_number) {
  double number = 0;
  if (!read_within(option, text, &number))
    return app_fail(error, "a number from %.10g to %.10g", option->low, option->high);
  *(double *)target = number;
  return true;
}

static bool is_none(const char *text) {
  return find_word("none unlimited", text) >= 0;
}

APP_PARSER(app_parse_amount) {
  (void)option;
  if (is_none(text)) {
    *(uint64_t *)target = UINT64_MAX;
    return true;
  }
  double number = 0;
  const char *unit = app_read_number(text, &number);
  const int place = unit && *unit ? find_word("K KB KiB M MB MiB G GB GiB T TB TiB", unit) : -1;
  if (!unit || number < 0 || (*unit ? place < 0 : number != floor(number)))
    return app_fail(error, "a whole number, an amount such as 64M or 2G, or none");
  if (*unit) // each power of 1024 has three spellings above
    number = ldexp(number, 10 * (place / 3 + 1));
  *(uint64_t *)target = number < 0x1p64 ? (uint64_t)number : UINT64_MAX;
  return true;
}

APP_PARSER(app_parse_seconds) {
  (void)option;
  static const double seconds_in[] = {1, 1e-3, 60, 60};
  double number = 0;
  const char *unit = is_none(text) ? "" : app_read_number(text, &number);
  const int place = unit && *unit ? find_word("s ms m min", unit) : 0;
  if (!unit || place < 0 || number < 0 || number > 1e7)
    return app_fail(error, "a time such as 10, 2.5s or 300ms, or none");
  *(double *)target = number * seconds_in[place];
  return true;
}

APP_PARSER(app_parse_choice) {
  const int place = find_word(option->value, text);
  if (place < 0)
    return app_fail(error, "one of %s", option->value);
  memcpy(target, &place, sizeof place);
  return true;
}
