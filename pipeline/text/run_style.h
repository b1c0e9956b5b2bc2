// A run style is everything besides the characters that decides a text's glyphs and advances:
// families, size, weight, features, spacing and language. Styles are interned, so neighbouring
// characters can be shaped together exactly if their styles have the same address.
#pragma once

#include "text/typesetter.h"

// Longer lists are cut off.
enum { SKR_MAX_FAMILIES = 64, SKR_MAX_SETTINGS = 64 };

// A style with letter spacing begins its list of features with this many that turn ligatures off.
enum { SKR_SPACING_FEATURES = 3 };

// As CSS's font-variant-caps.
typedef enum skr_caps {
  SKR_CAPS_NORMAL,
  SKR_CAPS_SMALL,
  SKR_CAPS_ALL_SMALL,
  SKR_CAPS_PETITE,
  SKR_CAPS_ALL_PETITE,
  SKR_CAPS_UNICASE,
  SKR_CAPS_TITLING,
} skr_caps;

// As CSS's text-orientation.
typedef enum skr_glyph_orientation {
  SKR_GLYPHS_ALONG_LINE, // as in horizontal text; a vertical line shows them sideways
  SKR_GLYPHS_MIXED,      // in a vertical line: upright where Unicode's annex 50 says so
  SKR_GLYPHS_UPRIGHT,    // in a vertical line
} skr_glyph_orientation;

// An OpenType feature or a variation axis.
typedef struct skr_font_setting {
  uint32_t tag;
  float value;
} skr_font_setting;

// The scalar part of a style. Its bytes go into a hash key, so it has no padding.
typedef struct skr_run_params {
  double size;
  double letter_spacing, word_spacing;
  skr_wanted_traits traits;
  float x_height;      // font-size-adjust: the wanted x-height in ems, or 0 for the font's own
  uint32_t caps;       // skr_caps
  uint8_t orientation; // skr_glyph_orientation
  bool no_synthetic_bold, no_synthetic_oblique, no_synthetic_caps; // font-synthesis
} skr_run_params;

_Static_assert(sizeof(skr_run_params) == 48, "the parameters have no padding");

// What a caller asks for.
typedef struct skr_run_style_spec {
  skr_run_params params;
  const char *families[SKR_MAX_FAMILIES]; // may include generic names such as serif
  skr_font_setting features[SKR_MAX_SETTINGS], variations[SKR_MAX_SETTINGS]; // the last one wins
  size_t family_count, feature_count, variation_count;
  const char *language; // or NULL
} skr_run_style_spec;

typedef struct skr_run_style {
  skr_run_params params;
  skr_font *font;           // the first available one; NULL only if there is no font at all
  skr_font_metrics metrics; // of that font, at the size
  hb_language_t language;
  char language_name[8]; // empty if there is none
  hb_feature_t *features;
  skr_font_setting *variations;
  const char **families;
  uint32_t feature_count, variation_count, family_count;
  // The families are looked up one by one, as characters need them; see candidate.h.
  uint32_t search_steps;
  struct skr_candidate *first_candidate, *last_candidate;
  uint64_t first_font_ascii[2]; // a bit for each ASCII character that is known to use `font`
} skr_run_style;

// Finds or makes the style. It lasts as long as the typesetter, and so must the strings of `spec`.
skr_status skr_find_run_style(skr_typesetter *typesetter, const skr_run_style_spec *spec,
                              skr_run_style **style);

static inline hb_feature_t skr_global_feature(uint32_t tag, uint32_t value) {
  return (hb_feature_t){tag, value, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END};
}

// The size at which a style uses a font. font-size-adjust scales it, or else the size-adjust of the
// font's rule.
static inline double skr_font_size(const skr_run_style *style, const skr_font *font) {
  const skr_run_params *params = &style->params;
  return params->x_height > 0 && font->metrics.x_height > 0
             ? params->size * params->x_height / font->metrics.x_height
             : params->size * font->params.overrides.scale;
}
