// The inherited properties of fonts and text, as part of a computed style, and @font-face rules.
#pragma once

#include "css/content_style.h"
#include "css/dom.h"
#include "css/values.h"

typedef struct skr_css_family {
  const struct skr_css_family *next;
  const char *name;
  bool generic; // an unquoted serif, sans-serif, monospace, system-ui and so on, in lower case
} skr_css_family;

// An entry of font-feature-settings or font-variation-settings.
typedef struct skr_css_setting {
  const struct skr_css_setting *next;
  char tag[4];
  float value;
} skr_css_setting;

typedef struct skr_css_shadow {
  const struct skr_css_shadow *next; // lies below this one
  double dx, dy, blur;               // the blur radius is twice the standard deviation
  skr_color color;
} skr_css_shadow;

typedef enum skr_css_slant {
  SKR_CSS_SLANT_NORMAL,
  SKR_CSS_SLANT_ITALIC,
  SKR_CSS_SLANT_OBLIQUE,
} skr_css_slant;

typedef enum skr_css_caps {
  SKR_CSS_CAPS_NORMAL,
  SKR_CSS_CAPS_SMALL,
  SKR_CSS_CAPS_ALL_SMALL,
  SKR_CSS_CAPS_PETITE,
  SKR_CSS_CAPS_ALL_PETITE,
  SKR_CSS_CAPS_UNICASE,
  SKR_CSS_CAPS_TITLING,
} skr_css_caps;

typedef enum skr_css_anchor {
  SKR_CSS_ANCHOR_START,
  SKR_CSS_ANCHOR_MIDDLE,
  SKR_CSS_ANCHOR_END,
} skr_css_anchor;

typedef enum skr_css_baseline {
  SKR_CSS_BASELINE_AUTO, // also "baseline"
  SKR_CSS_BASELINE_ALPHABETIC,
  SKR_CSS_BASELINE_IDEOGRAPHIC,
  SKR_CSS_BASELINE_MIDDLE,
  SKR_CSS_BASELINE_CENTRAL,
  SKR_CSS_BASELINE_MATHEMATICAL,
  SKR_CSS_BASELINE_HANGING,
  SKR_CSS_BASELINE_TEXT_TOP,    // text-before-edge and before-edge
  SKR_CSS_BASELINE_TEXT_BOTTOM, // text-after-edge and after-edge
} skr_css_baseline;

typedef enum skr_writing_mode {
  SKR_WRITING_HORIZONTAL,
  SKR_WRITING_VERTICAL_RL, // also tb and tb-rl
  SKR_WRITING_VERTICAL_LR,
  SKR_WRITING_SIDEWAYS_RL,
  SKR_WRITING_SIDEWAYS_LR,
} skr_writing_mode;

typedef enum skr_text_orientation {
  SKR_ORIENTATION_MIXED,
  SKR_ORIENTATION_UPRIGHT,
  SKR_ORIENTATION_SIDEWAYS,
  SKR_ORIENTATION_ROTATED, // glyph-orientation-vertical: 90; sideways, but on the central baseline
} skr_text_orientation;

// white-space-collapse. xml:space arrives as white-space: pre or nowrap.
typedef enum skr_white_space {
  SKR_SPACES_COLLAPSE,
  SKR_SPACES_PRESERVE_BREAKS,
  SKR_SPACES_PRESERVE,
  SKR_SPACES_BREAK_SPACES,
} skr_white_space;

typedef enum skr_overflow_wrap {
  SKR_OVERFLOW_WRAP_NORMAL,
  SKR_OVERFLOW_WRAP_BREAK_WORD,
  SKR_OVERFLOW_WRAP_ANYWHERE,
} skr_overflow_wrap;

typedef enum skr_text_case {
  SKR_CASE_NONE,
  SKR_CASE_UPPER,
  SKR_CASE_LOWER,
  SKR_CASE_CAPITALIZE,
} skr_text_case;

typedef enum skr_text_align {
  SKR_TEXT_ALIGN_START,
  SKR_TEXT_ALIGN_END,
  SKR_TEXT_ALIGN_LEFT,
  SKR_TEXT_ALIGN_RIGHT,
  SKR_TEXT_ALIGN_CENTER,
  SKR_TEXT_ALIGN_JUSTIFY,
} skr_text_align;

typedef enum skr_word_break {
  SKR_WORD_BREAK_NORMAL,
  SKR_WORD_BREAK_ALL,
  SKR_WORD_BREAK_KEEP_ALL,
  SKR_WORD_BREAK_WORD,
} skr_word_break;

typedef enum skr_text_rendering {
  SKR_TEXT_RENDERING_AUTO,
  SKR_TEXT_RENDERING_SPEED,
  SKR_TEXT_RENDERING_LEGIBILITY,
  SKR_TEXT_RENDERING_PRECISION,
} skr_text_rendering;

typedef struct skr_text_style {
  const skr_css_family *families; // NULL for the default family
  const skr_css_setting *features, *variations;
  // font-variant-ligatures, -numeric, -position and -east-asian, as features
  const skr_css_setting *ligatures, *numerals, *position, *east_asian;
  const skr_css_shadow *shadows;
  const char *language;          // from lang or xml:lang, or NULL
  const skr_css_content *quotes; // in pairs; NULL for auto
  skr_list_type list_type;
  skr_optional_color fill_color, stroke_color; // -webkit-text-fill-color and -stroke-color
  skr_optional_color accent_color;
  double font_size;
  double ratio_to_medium; // for the style engine: the size over "medium"; 0 if it is absolute
  skr_length letter_spacing, word_spacing; // a percentage is of the viewport; normal is 0
  skr_length line_height; // auto, pixels, or a factor as a percentage of the font size
  skr_length indent;
  skr_length tab_size;         // a percentage is of the width of a space
  skr_length underline_offset; // or auto
  float stroke_width;          // -webkit-text-stroke-width
  float weight;                // 1 to 1000
  float stretch;               // in percent
  float size_adjust;           // 0 for none
  uint8_t slant;               // skr_css_slant
  uint8_t caps;                // skr_css_caps
  uint8_t anchor;              // skr_css_anchor
  uint8_t dominant_baseline;   // skr_css_baseline
  uint8_t writing_mode;        // skr_writing_mode
  uint8_t orientation;         // skr_text_orientation
  uint8_t white_space;         // skr_white_space
  uint8_t overflow_wrap;       // skr_overflow_wrap
  uint8_t text_case;           // skr_text_case
  uint8_t align;               // skr_text_align
  uint8_t word_break;          // skr_word_break
  uint8_t rendering;           // skr_text_rendering
  uint8_t align_last;          // 0 for auto, or one more than an skr_text_align
  bool right_to_left;
  bool no_kerning;
  bool no_wrap;
  bool collapse_borders;
  bool no_synthetic_weight, no_synthetic_slant, no_synthetic_caps;
  bool no_hyphens;
  bool marker_inside;      // list-style-position
  bool unbroken_underline; // text-decoration-skip-ink is none
} skr_text_style;

typedef struct skr_css_font_source {
  const struct skr_css_font_source *next;
  const char *text; // a URL, or the name in local()
  bool local;
} skr_css_font_source;

typedef struct skr_css_range {
  const struct skr_css_range *next;
  uint32_t first, last;
} skr_css_range;

typedef struct skr_css_font_face {
  const struct skr_css_font_face *next; // in the order of the style sheets
  const char *family;
  const skr_css_font_source *sources; // at least one; those in formats such as EOT are left out
  const skr_css_range *ranges;        // NULL for all of Unicode
  float weight[2], stretch[2];        // from and to; zeros where the font itself decides
  float size_adjust;                  // a factor
  float ascent, descent, line_gap;    // in ems; negative where the font decides
  skr_css_slant slant;
  bool has_settings;      // of features or variations, which are not supported here
  const skr_node *origin; // the style or link element, for warnings; may be NULL
} skr_css_font_face;
