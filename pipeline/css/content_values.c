// The values of generated content: content, counters, quotes and list-style-type.
#include "css/property.h"

#define LIST_STYLES                                                                                \
  "disc none circle square disclosure-closed disclosure-open decimal lower-alpha|lower-latin "     \
  "upper-alpha|upper-latin lower-roman upper-roman decimal-leading-zero lower-greek"

bool skr_value_list_type(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  const int style = skr_read_keyword(r, LIST_STYLES);
  value->list_type.style = (uint8_t)SKR_MAX(style, 0);
  return style >= 0 || (value->list_type.string = skr_read_string(r));
}

// Starts past the opening bracket of counter(), or with `nested` of counters().
static bool read_counter(skr_css_reader *r, bool nested, skr_css_content *part) {
  part->kind = SKR_CONTENT_OF_COUNTER;
  if (!(part->text = skr_read_name(r)) ||
      (nested && !(skr_read_char(r, ',') && (part->separator = skr_read_string(r)))))
    return false;
  const int style = skr_read_char(r, ',') ? skr_read_keyword(r, LIST_STYLES) : SKR_LIST_DECIMAL;
  part->style = (uint32_t)style;
  return style >= 0 && skr_read_close(r);
}

static bool read_part(skr_css_reader *r, skr_css_content *part) {
  enum { ATTR, COUNTER, COUNTERS };
  const int word = skr_read_keyword(r, "none open-quote close-quote no-open-quote no-close-quote");
  if (word >= 0) {
    part->kind = (uint32_t)word;
    return true;
  }
  const int function = skr_read_function(r, "attr counter counters");
  if (function >= COUNTER)
    return read_counter(r, function == COUNTERS, part);
  if (function == ATTR) {
    part->kind = SKR_CONTENT_OF_ATTRIBUTE;
    return (part->text = skr_read_name(r)) && skr_read_close(r);
  }
  part->text = skr_read_string(r);
  part->kind = part->text ? SKR_CONTENT_OF_STRING : SKR_CONTENT_OF_IMAGE;
  return part->text || (part->image = skr_read_link(r));
}

// What follows a slash is for screen readers.
bool skr_value_content(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  if (skr_read_word(r, "normal"))
    return true;
  do {
    skr_css_content part = {0};
    if (!read_part(r, &part) || !skr_css_gather(r->styler, &part, sizeof part))
      return false;
  } while (*r->at && *r->at != '/');
  r->at += strlen(r->at);
  value->pointer = skr_css_take_list(r->styler, sizeof(skr_css_content));
  return value->pointer != NULL;
}

// "none" is a pair of empty strings.
bool skr_value_quotes(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  if (skr_read_word(r, "auto"))
    return true;
  const bool none = skr_read_word(r, "none");
  for (size_t count = 0; count < 2 || count % 2 || (*r->at && !none); count++) {
    const skr_css_content mark = {.text = none ? "" : skr_read_string(r),
                                  .kind = SKR_CONTENT_OF_STRING};
    if (!mark.text || !skr_css_gather(r->styler, &mark, sizeof mark))
      return false;
  }
  value->pointer = skr_css_take_list(r->styler, sizeof(skr_css_content));
  return value->pointer != NULL;
}

// The property's word is the number of a counter that is given none.
bool skr_value_counters(skr_css_reader *r, const skr_property *property, skr_value *value) {
  if (skr_read_word(r, "none"))
    return true;
  do {
    skr_css_counter counter = {.name = skr_read_name(r), .value = *property->words - '0'};
    if (!counter.name)
      return false;
    skr_read_number(r, &counter.value);
    if (!skr_css_gather(r->styler, &counter, sizeof counter))
      return false;
  } while (*r->at);
  value->pointer = skr_css_take_list(r->styler, sizeof(skr_css_counter));
  return value->pointer != NULL;
}
