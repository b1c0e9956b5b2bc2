// A cache of the declarations in style attributes. Editors give each element an attribute that
// differs from the others in a colour or a width, and repeats a dozen declarations. Recent short
// ones are kept here, with their parsed values.
#pragma once

#include "css/property.h"

enum { SKR_MAX_CACHED_TEXT = 48 };

// All that reading a value without var() depends on, besides its text.
typedef struct skr_value_context {
  const skr_text_style *font; // interned
  skr_color color;
  bool dark;
} skr_value_context;

typedef struct skr_cached_declaration {
  char written[SKR_MAX_CACHED_TEXT],
      split[SKR_MAX_CACHED_TEXT]; // as written, and the copy that `declaration` points into
  size_t size;
  uint64_t last_use;           // see skr_styler.orderings
  skr_declaration declaration; // with neither a property nor a name if it is ignored
  skr_value_context context;   // its font is NULL until the value has been read
  skr_setting setting;
} skr_cached_declaration;

// Adds the next declaration of a style attribute to styler->declarations, like skr_css_declare(),
// and moves the cursor past it.
void skr_css_declare_next(skr_styler *styler, char **cursor, skr_css_source source);
