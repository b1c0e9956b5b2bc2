// Generated content: the values of content, counters, quotes and the markers of lists.
#pragma once

#include <stdint.h>

typedef enum skr_pseudo_element {
  SKR_NO_PSEUDO_ELEMENT,
  SKR_PSEUDO_BEFORE,
  SKR_PSEUDO_AFTER,
  SKR_PSEUDO_MARKER,
  SKR_PSEUDO_PLACEHOLDER,
} skr_pseudo_element;

typedef enum skr_list_style {
  SKR_LIST_DISC,
  SKR_LIST_NONE,
  SKR_LIST_CIRCLE,
  SKR_LIST_SQUARE,
  SKR_LIST_DISCLOSURE_CLOSED,
  SKR_LIST_DISCLOSURE_OPEN,
  SKR_LIST_DECIMAL, // this and those below are numbered
  SKR_LIST_LOWER_ALPHA,
  SKR_LIST_UPPER_ALPHA,
  SKR_LIST_LOWER_ROMAN,
  SKR_LIST_UPPER_ROMAN,
  SKR_LIST_LEADING_ZERO,
  SKR_LIST_LOWER_GREEK,
} skr_list_style;

// list-style-type.
typedef struct skr_list_type {
  const char *string; // if this is not NULL, it is the marker
  uint8_t style;      // skr_list_style
} skr_list_type;

typedef enum skr_content_kind {
  SKR_CONTENT_OF_NONE,
  SKR_CONTENT_OF_OPEN_QUOTE,
  SKR_CONTENT_OF_CLOSE_QUOTE,
  SKR_CONTENT_OF_NO_OPEN_QUOTE,
  SKR_CONTENT_OF_NO_CLOSE_QUOTE,
  SKR_CONTENT_OF_STRING,
  SKR_CONTENT_OF_ATTRIBUTE,
  SKR_CONTENT_OF_COUNTER,
  SKR_CONTENT_OF_IMAGE,
} skr_content_kind;

// One part of the property content, or one string of the property quotes.
typedef struct skr_css_content {
  const struct skr_css_content *next;
  const char *text;             // a string, or the name of an attribute or a counter
  const char *separator;        // of counters(); NULL for counter()
  const struct skr_link *image; // of SKR_CONTENT_OF_IMAGE
  uint32_t kind;                // skr_content_kind
  uint32_t style;               // skr_list_style, of a counter
} skr_css_content;

// An entry of counter-reset, counter-increment or counter-set.
typedef struct skr_css_counter {
  const struct skr_css_counter *next;
  const char *name;
  double value;
} skr_css_counter;
