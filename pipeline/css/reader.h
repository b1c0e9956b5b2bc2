// A cursor for parsing CSS values. The text ends in a zero byte and has no comments.
//
// A skr_read_ function consumes what it accepts and the white space after it. If it fails, it
// leaves the cursor alone. Keywords are matched whatever their case.
#pragma once

#include "css/styler.h"

enum { SKR_CSS_MAX_DEPTH = 48 }; // of brackets, nested rules and imports; it bounds the recursion

typedef struct skr_css_reader {
  const char *at;
  skr_styler *styler;                  // NULL for a value that belongs to no document
  const skr_text_style *font;          // for em and ex; NULL is the initial font
  const struct skr_channels *channels; // names that stand for numbers in a relative colour
  skr_color current_color;
  bool dark;          // the colour scheme in use
  bool unitless;      // a bare number is a length in pixels
  bool in_attribute;  // the value is that of a presentation attribute
  bool follows_color; // set when a colour that was read is currentColor
  uint8_t depth;
} skr_css_reader;

typedef struct skr_channels {
  const char *names; // as for skr_read_keyword()
  double values[4];
} skr_channels;

// ---- Tokens (reader.c)

// The class of each byte: part of a name, or punctuation that skr_css_find() must look at.
enum { SKR_IN_NAME = 1, SKR_PUNCTUATION = 2 };
extern const uint8_t skr_css_characters[256];

static inline bool skr_is_name_character(char c) {
  return skr_css_characters[(unsigned char)c] == SKR_IN_NAME;
}

static inline size_t skr_name_size(const char *text) {
  size_t size = 0;
  while (skr_is_name_character(text[size]))
    size++;
  return size;
}

static inline bool skr_read_char(skr_css_reader *r, char c) {
  if (*r->at != c)
    return false;
  r->at = skr_skip_blanks(r->at + 1);
  return true;
}

// The end of the text closes every bracket.
static inline bool skr_read_close(skr_css_reader *r) {
  return !*r->at || skr_read_char(r, ')');
}

// The index of a word in `words`, or -1. Entries are separated by spaces, and synonyms by bars: in
// "none bold|bolder", both of the last two have the index 1.
int skr_find_keyword(const char *word, size_t size, const char *words);

// Reads the next word if it is in `words`, and returns its index or -1.
int skr_read_keyword(skr_css_reader *r, const char *words);

// The same for the name of a function, with its opening bracket.
int skr_read_function(skr_css_reader *r, const char *names);

static inline bool skr_read_word(skr_css_reader *r, const char *words) {
  return skr_read_keyword(r, words) >= 0;
}

// These need a styler, and give interned text with its escapes resolved, or NULL. The first two
// leave the white space that follows, which matters in a selector.
const char *skr_scan_name(skr_css_reader *r);
const char *skr_scan_string(skr_css_reader *r);
const char *skr_read_name(skr_css_reader *r);
const char *skr_read_string(skr_css_reader *r);
const char *skr_read_url(skr_css_reader *r);

// Like skr_scan_name(), for an id or a class. Few of those are alike, so it is not interned.
const char *skr_scan_uninterned_name(skr_css_reader *r);

// The quote that closes this one, or the end of the line or of the text if there is none.
const char *skr_css_string_end(const char *quote);

// The first of the characters in `stops` that is outside all brackets, strings and URLs, or else
// the end of the text. `stops` may hold brackets, commas and semicolons.
const char *skr_css_find(const char *text, const char *stops);

// Ends the text at `*cursor` where skr_css_find() stops, moves the cursor past that, and returns
// the text.
char *skr_css_cut(char **cursor, const char *stops);

// Copies text without its comments. `out` has room for all of it, and may be the text itself.
void skr_css_strip_comments(char *out, const char *text);

// ---- Numbers with units, and calc() (quantity.c)

typedef enum skr_dimension {
  SKR_DIMENSION_NUMBER,
  SKR_DIMENSION_PERCENT,
  SKR_DIMENSION_LENGTH,
  SKR_DIMENSION_ANGLE,
  SKR_DIMENSION_TIME,
} skr_dimension;

typedef struct skr_unit {
  skr_dimension dimension; // a number if the unit is unknown
  double size;             // in pixels, degrees or seconds
} skr_unit;

skr_unit skr_measure_unit(skr_css_reader *r, const char *name, size_t size); // units.c

// Lengths are in pixels, angles in degrees, and times in seconds.
typedef struct skr_quantity {
  double value, percent;
  double low, high; // bounds that min() and max() put on a length with a percentage in it
  skr_dimension dimension;
  bool relative;   // it has a percentage
  bool calculated; // by calc() or the like: out of range, it is clamped and not invalid
} skr_quantity;

enum { SKR_NOT_NEGATIVE = 1, SKR_NO_PERCENT = 2 };

bool skr_read_quantity(skr_css_reader *r, skr_quantity *quantity);
bool skr_read_number(skr_css_reader *r, double *number);
bool skr_read_fraction(skr_css_reader *r, double *fraction); // a number, or a percentage of 1
bool skr_read_angle(skr_css_reader *r, double *degrees);     // only 0 needs no unit
bool skr_read_length(skr_css_reader *r, unsigned rules, skr_length *length);

// ---- Colours (color.c)

bool skr_read_color(skr_css_reader *r, skr_color *color);
bool skr_read_mixing(skr_css_reader *r, skr_css_mixing *mixing); // such as "in hsl longer hue"
