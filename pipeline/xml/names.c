// The spellings of elements and attributes.
#include "xml/names.h"

#include <string.h>

#define TAG_TEXT(name, text) [SKR_TAG_##name] = {text},
#define ATTR_TEXT(name, text) [SKR_ATTR_##name] = {text},

// Arrays of characters, not pointers, so that the loader has nothing to relocate.
static const char tags[SKR_TAG_COUNT][20] = {SKR_SVG_TAGS(TAG_TEXT) SKR_HTML_TAGS(TAG_TEXT)};
static const char attributes[SKR_ATTR_COUNT][28] = {SKR_STYLE_ATTRIBUTES(ATTR_TEXT)
                                                        SKR_PLAIN_ATTRIBUTES(ATTR_TEXT)};

const char *skr_tag_name(skr_tag tag) {
  return tags[tag];
}

const char *skr_attr_name(skr_attr attribute) {
  return attributes[attribute];
}

static skr_tag tag_between(const char *name, skr_tag unknown, skr_tag end) {
  for (skr_tag tag = unknown + 1; tag < end; tag++)
    if (tags[tag][0] == name[0] && strcmp(tags[tag], name) == 0)
      return tag;
  return unknown;
}

skr_tag skr_svg_tag_named(const char *name) {
  return tag_between(name, SKR_TAG_UNKNOWN, SKR_TAG_HTML_UNKNOWN);
}

skr_tag skr_html_tag_named(const char *name) {
  return tag_between(name, SKR_TAG_HTML_UNKNOWN, SKR_TAG_COUNT);
}

skr_attr skr_attr_named(const char *name) {
  for (skr_attr i = 0; i < SKR_ATTR_COUNT; i++)
    if (attributes[i][0] == name[0] && strcmp(attributes[i], name) == 0)
      return i;
  return SKR_ATTR_COUNT;
}
