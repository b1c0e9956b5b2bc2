// Conditional processing: an element is drawn only if its requiredExtensions and systemLanguage
// attributes hold. requiredFeatures is ignored, as in browsers.
#include "svg/convert.h"

#include <string.h>
#include <strings.h>

typedef struct word {
  const char *text;
  size_t length;
} word;

// Takes the next word of a list that is separated by white space and by `separator`. Returns false
// at its end.
static bool next_word(const char **cursor, char separator, word *next) {
  const char *at = *cursor;
  while (*at == separator || skr_is_blank(*at))
    at++;
  next->text = at;
  while (*at && *at != separator && !skr_is_blank(*at))
    at++;
  next->length = (size_t)(at - next->text);
  *cursor = at;
  return next->length > 0;
}

static bool is_word(word given, const char *text) {
  return given.length == strlen(text) && memcmp(given.text, text, given.length) == 0;
}

// The only supported extensions are XHTML and MathML, in foreignObject.
// An empty list fails, as SVG specifies.
static bool has_extensions(const char *list) {
  bool any = false;
  for (word name; next_word(&list, ' ', &name); any = true)
    if (!is_word(name, "http://www.w3.org/1999/xhtml") &&
        !is_word(name, "http://www.w3.org/1998/Math/MathML"))
      return false;
  return any;
}

// Two language tags match if one is a prefix of the other, in whole subtags: "en" matches "en-GB",
// but "en-US" does not.
static bool languages_match(word a, word b) {
  const size_t shared = SKR_MIN(a.length, b.length);
  const word longer = a.length > b.length ? a : b;
  return strncasecmp(a.text, b.text, shared) == 0 &&
         (longer.length == shared || longer.text[shared] == '-');
}

// Whether any language in the attribute's `list` matches one of the user's.
static bool has_language(const char *list, const char *preferred) {
  for (word offered; next_word(&list, ',', &offered);) {
    const char *cursor = preferred;
    for (word wanted; next_word(&cursor, ',', &wanted);) {
      if (skr_lower(*offered.text) != skr_lower(*wanted.text))
        continue; // a quick test, since both lists may be long
      // The user's list may come from an Accept-Language header, with weights such as "de;q=0.8".
      wanted.length = SKR_MIN(wanted.length, strcspn(wanted.text, ";"));
      if (languages_match(offered, wanted))
        return true;
    }
  }
  return false;
}

bool skr_svg_conditions_hold(const skr_svg *svg, const skr_node *node) {
  const char *languages = svg->options.languages ? svg->options.languages : "en";
  for (uint32_t i = 0; i < node->attribute_count; i++) {
    const skr_attribute *attribute = &node->attributes[i];
    if (attribute->name == SKR_ATTR_REQUIRED_EXTENSIONS && !has_extensions(attribute->value))
      return false;
    if (attribute->name == SKR_ATTR_SYSTEM_LANGUAGE && !has_language(attribute->value, languages))
      return false;
  }
  return true;
}
