// The properties of text runs and HTML boxes that are not inherited, as part of a computed style.
// An HTML element starts with what a browser's own style sheet and its attributes give it.
#pragma once

#include "css/grid_style.h"
#include "css/image_style.h"
#include "css/text_style.h"

typedef enum skr_side { SKR_TOP, SKR_RIGHT, SKR_BOTTOM, SKR_LEFT } skr_side;

// The side of the page that a side of a box lies on, if the box is seen so that its lines run to
// the right and follow each other downwards.
static inline skr_side skr_physical_side(skr_writing_mode mode, skr_side side) {
  if (mode == SKR_WRITING_HORIZONTAL)
    return side;
  if (mode == SKR_WRITING_VERTICAL_LR) // a mirror image
    return SKR_LEFT - side;
  return (side + (mode == SKR_WRITING_SIDEWAYS_LR ? 3 : 1)) % 4;
}

enum { SKR_LINE_UNDER = 1, SKR_LINE_OVER = 2, SKR_LINE_THROUGH = 4 };

typedef enum skr_line_pattern {
  SKR_PATTERN_NONE,
  SKR_PATTERN_SOLID,
  SKR_PATTERN_DOUBLE,
  SKR_PATTERN_DOTTED,
  SKR_PATTERN_DASHED,
  SKR_PATTERN_WAVY,
  SKR_PATTERN_INSET, // this and those below are for borders and outlines alone
  SKR_PATTERN_OUTSET,
  SKR_PATTERN_GROOVE,
  SKR_PATTERN_RIDGE,
  SKR_PATTERN_FOCUS_RING, // outline-style: auto
} skr_line_pattern;

typedef enum skr_unicode_bidi {
  SKR_UNICODE_BIDI_NORMAL,
  SKR_UNICODE_BIDI_EMBED,
  SKR_UNICODE_BIDI_ISOLATE,
  SKR_UNICODE_BIDI_OVERRIDE,
  SKR_UNICODE_BIDI_ISOLATE_OVERRIDE,
  SKR_UNICODE_BIDI_PLAINTEXT,
} skr_unicode_bidi;

typedef enum skr_shift_kind {
  SKR_SHIFT_LENGTH, // upwards; "baseline" is a length of 0
  SKR_SHIFT_SUB,
  SKR_SHIFT_SUPER,
  SKR_SHIFT_TOP, // this and those below are for vertical-align alone
  SKR_SHIFT_MIDDLE,
  SKR_SHIFT_BOTTOM,
  SKR_SHIFT_TEXT_TOP,
  SKR_SHIFT_TEXT_BOTTOM,
} skr_shift_kind;

typedef struct skr_shift {
  skr_length length;
  skr_shift_kind kind;
} skr_shift;

// "safe" and "unsafe" are dropped; flex-start, left and their like become start or end.
typedef enum skr_flex_align {
  SKR_FLEX_NORMAL, // also auto
  SKR_FLEX_START,
  SKR_FLEX_CENTER,
  SKR_FLEX_END,
  SKR_FLEX_STRETCH,
  SKR_FLEX_BASELINE,
  SKR_FLEX_SPACE_BETWEEN,
  SKR_FLEX_SPACE_AROUND,
  SKR_FLEX_SPACE_EVENLY,
} skr_flex_align;

typedef enum skr_flex_direction {
  SKR_FLEX_ROW,
  SKR_FLEX_COLUMN,
  SKR_FLEX_ROW_REVERSE,
  SKR_FLEX_COLUMN_REVERSE,
} skr_flex_direction;

typedef enum skr_css_position {
  SKR_POSITION_STATIC,
  SKR_POSITION_RELATIVE,
  SKR_POSITION_ABSOLUTE, // also fixed
} skr_css_position;

// The keywords of width and height.
typedef enum skr_size_keyword {
  SKR_SIZE_AUTO,
  SKR_SIZE_MIN_CONTENT,
  SKR_SIZE_MAX_CONTENT,
  SKR_SIZE_FIT_CONTENT,
  SKR_SIZE_STRETCH,
} skr_size_keyword;

typedef enum skr_object_fit {
  SKR_OBJECT_FILL,
  SKR_OBJECT_CONTAIN,
  SKR_OBJECT_COVER,
  SKR_OBJECT_NONE,
  SKR_OBJECT_SCALE_DOWN,
} skr_object_fit;

typedef enum skr_flex_wrap { SKR_NO_WRAP, SKR_WRAP, SKR_WRAP_REVERSE } skr_flex_wrap;

// The values of float and clear. The first four are sets of the sides of a line.
typedef enum skr_float_side {
  SKR_FLOAT_NONE,
  SKR_FLOAT_LEFT,
  SKR_FLOAT_RIGHT,
  SKR_FLOAT_BOTH,
  SKR_FLOAT_INLINE_START,
  SKR_FLOAT_INLINE_END,
} skr_float_side;

typedef struct skr_aspect_ratio {
  float width_over_height; // or 0
  bool natural_first;      // with "auto": an image's own ratio wins
} skr_aspect_ratio;

enum { SKR_MAX_BOX_SHADOWS = 1024 };

typedef struct skr_box_shadow {
  const struct skr_box_shadow *next; // lies below this one
  double dx, dy, blur, spread;       // the blur radius is twice the standard deviation
  skr_color color;
  bool inset;
} skr_box_shadow;

// width and height are in skr_geometry_style. Arrays of four are by skr_side.
typedef struct skr_box_style {
  skr_shift baseline_shift, vertical_align;
  skr_length decoration_thickness; // or auto
  skr_color decoration_color;
  uint8_t decoration_lines;   // SKR_LINE_ bits, as set on this element itself
  uint8_t decoration_pattern; // skr_line_pattern; solid at first
  uint8_t alignment_baseline; // skr_css_baseline
  uint8_t unicode_bidi;       // skr_unicode_bidi

  skr_length outline_offset;
  skr_optional_color outline_color;
  float outline_width;     // counts only where the pattern is not none
  uint8_t outline_pattern; // skr_line_pattern

  skr_color background;
  skr_image_layers background_layers;         // the images over that colour
  skr_length margin[4], padding[4], inset[4]; // margins and insets may be auto
  skr_length min_size[2], max_size[2];        // across and down; or a keyword
  skr_length border_radius[2][4]; // horizontal, then vertical; each clockwise from the top left
  skr_length row_gap, column_gap;
  skr_length flex_basis;        // or auto
  skr_length border_spacing[2]; // across and down; auto leaves it to the attribute
  skr_lengths object_position;  // none, or x and y
  skr_lengths clip;             // none, or the four edges of rect()
  skr_grid_style grid;
  const skr_box_shadow *shadows;
  const struct skr_css_filter *backdrop_filter;
  const skr_css_content *content; // NULL for normal
  const skr_css_counter *counter_resets, *counter_increments, *counter_sets;
  double order, z_index; // a z-index of auto is NaN
  skr_aspect_ratio aspect_ratio;
  skr_color border_color[4];
  float border_width[4];     // counts only where the pattern is not none
  uint8_t border_pattern[4]; // skr_line_pattern
  float flex_grow, flex_shrink;
  float line_clamp;                                   // -webkit-line-clamp, or 0
  uint8_t object_fit;                                 // skr_object_fit
  uint8_t flex_direction;                             // skr_flex_direction
  uint8_t justify_content, align_items, align_self;   // skr_flex_align
  uint8_t justify_items, justify_self, align_content; // likewise
  uint8_t position;                                   // skr_css_position
  uint8_t flex_wrap;                                  // skr_flex_wrap
  uint8_t float_side, clear;                          // skr_float_side
  bool border_box;                                    // box-sizing
  bool fixed_table;                                   // table-layout
  bool no_appearance;                                 // a form control does not get its usual look
  bool ellipsis;                                      // text-overflow
} skr_box_style;
