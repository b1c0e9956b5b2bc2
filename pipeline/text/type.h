// A kind of type is everything about a run of text that decides its glyphs and their advances. Like
// specifications give the same type, so text is shaped as one wherever that address stays the same.
#pragma once

#include "text/typesetter.h"

// Longer lists are cut off.
enum { SKR_MOST_FAMILIES = 64, SKR_MOST_SETTINGS = 64 };

// A type with letter spacing has this many features before its own, which turn ligatures off.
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

// How characters stand in their line.
typedef enum skr_stance {
  SKR_STANCE_ALONG,   // as in horizontal text; a vertical line shows them sideways
  SKR_STANCE_MIXED,   // in a vertical line: upright where Unicode's annex 50 says so
  SKR_STANCE_UPRIGHT, // in a vertical line
} skr_stance;

// An OpenType feature or a variation axis.
typedef struct skr_font_setting {
  uint32_t tag;
  float value;
} skr_font_setting;

// Has no padding, since its bytes are part of a key.
typedef struct skr_type_manner {
  double size;
  double letter_spacing, word_spacing;
  skr_wanted_traits traits;
  float x_height; // the share of the size that the x-height is to have, or 0 for the font's own
  uint32_t caps;  // skr_caps
  uint8_t stance; // skr_stance
  bool never_embolden, never_slant, never_reduce;
} skr_type_manner;

_Static_assert(sizeof(skr_type_manner) == 48, "a manner has no padding");

typedef struct skr_type_spec {
  skr_type_manner manner;
  const char *families[SKR_MOST_FAMILIES]; // generic names such as serif among them
  skr_font_setting features[SKR_MOST_SETTINGS], variations[SKR_MOST_SETTINGS]; // the last one wins
  size_t family_count, feature_count, variation_count;
  const char *language; // or NULL
} skr_type_spec;

typedef struct skr_type {
  skr_type_manner manner;
  skr_font *font;           // the first available one; NULL only if there is no font at all
  skr_font_metrics metrics; // of that font, at the size
  hb_language_t language;
  char language_name[8]; // empty if there is none
  hb_feature_t *features;
  skr_font_setting *variations;
  const char **families;
  uint32_t feature_count, variation_count, family_count;
  // The families are looked up one by one, as characters turn out to need them.
  uint32_t families_found;
  struct skr_candidate *first_candidate, *last_candidate;
  uint64_t plain[2]; // the ASCII characters that are known to be set in `font`
} skr_type;

// The type lasts as long as the typesetter, and so must the strings of the specification.
skr_status skr_find_type(skr_typesetter *typesetter, const skr_type_spec *spec, skr_type **type);

static inline hb_feature_t skr_whole_feature(uint32_t tag, uint32_t value) {
  return (hb_feature_t){tag, value, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END};
}

// The size at which a type uses a font: its own as the font's rule scales it, unless it asks for an
// x-height.
static inline double skr_type_size(const skr_type *type, const skr_font *font) {
  const skr_type_manner *manner = &type->manner;
  return manner->x_height > 0 && font->metrics.x_height > 0
             ? manner->size * manner->x_height / font->metrics.x_height
             : manner->size * font->design.overrides.scale;
}
