// Properties: where each lives in a computed style, and how its value is read.
#pragma once

#include "css/engine.h"

// The structs that a computed style is made of.
typedef enum skr_style_part {
  SKR_PART_STYLE,
  SKR_PART_LINE,
  SKR_PART_TEXT,
  SKR_PART_EFFECTS,
  SKR_PART_GEOMETRY,
  SKR_PART_BOX,
  SKR_PART_COUNT,
} skr_style_part;

// The flags of a property.
enum {
  SKR_INHERITED = 1 << 0,
  SKR_UNITLESS = 1 << 1,     // a bare number is a length, even in a sheet
  SKR_QUIRKY = 1 << 2,       // a bare number is a length in a style attribute, as in any attribute
  SKR_AUTO_INITIAL = 1 << 3, // "auto" is whatever the options make the initial value
  SKR_SIGNED = 1 << 4,       // a length may be negative
  SKR_LENIENT = 1 << 5,      // a shorthand that steps over the parts that do not affect drawing
  SKR_FIRST_ROUND = 1 << 6,  // applied in the first round, since lengths or colours depend on it
  SKR_SECOND_ROUND = 1 << 7, // applied in the second round: this is `color`
  // Never applied: the property is no part of a computed style.
  SKR_NO_ROUND = SKR_FIRST_ROUND | SKR_SECOND_ROUND,
  SKR_UNSUPPORTED = 1 << 8, // wholly or in part
  SKR_HTML_ONLY = 1 << 9,   // SVG's elements ignore it
};

// Room for any property's value.
typedef union skr_value {
  char bytes[32]; // first, so that {0} clears all of it
  uint8_t keyword;
  uint8_t paint_order[3];
  float number;
  double font_size[2]; // in pixels, and as a multiple of "medium"
  const void *pointer;
  skr_color color;
  skr_css_paint paint;
  skr_length length;
  skr_lengths lengths;
  skr_shift shift;
  skr_css_clip clip;
  double real;
  skr_optional_color optional_color;
  skr_aspect_ratio ratio;
  skr_css_grid_line grid_line;
  skr_list_type list_type;
  skr_offset_rotate offset_rotate;
} skr_value;

// `value` starts as zeros. After a failure, it, the cursor and styler->items are undefined.
typedef bool skr_value_reader(skr_css_reader *r, const skr_property *property, skr_value *value);

// What a declaration sets one longhand to.
typedef struct skr_setting {
  const skr_property *property;
  skr_value value;
  bool given; // otherwise it gets its initial value
  bool follows_color;
} skr_setting;

typedef struct skr_settings {
  size_t count;
  skr_setting items[13]; // `font` has the most longhands
} skr_settings;

// `settings` starts with each longhand, in the order of their names, and none given.
typedef bool skr_shorthand_reader(skr_css_reader *r, const skr_property *shorthand,
                                  skr_settings *settings);

// A property that is wholly unsupported has neither of the two readers.
struct skr_property {
  const char *name;
  skr_value_reader *read;       // for a longhand
  skr_shorthand_reader *expand; // for a shorthand
  const char *words;            // a longhand's keywords, or the names of a shorthand's longhands
  const struct skr_unsupported *unsupported; // if browsers draw more for it; see unsupported.h
  uint16_t flags;
  // Where a longhand is stored.
  uint16_t offset;
  uint8_t part, size;
  uint8_t logical, logical_index; // skr_logical_kind, and which side, corner or axis it is
};

typedef enum skr_logical_kind {
  SKR_PHYSICAL,
  SKR_LOGICAL_SIDE,
  SKR_LOGICAL_CORNER,
  SKR_LOGICAL_AXIS,
} skr_logical_kind;

// The longhand that a logical one stands for in this writing mode and direction (logical.c).
skr_property skr_physical_property(const skr_property *logical, const skr_text_style *text);

// ---- Whole values (shorthands.c)

// The longhands that a property stands for, with none given.
void skr_list_longhands(skr_styler *styler, const skr_property *property, skr_settings *settings);

// Reads one longhand's value, if that comes next.
bool skr_read_setting(skr_css_reader *r, skr_setting *setting);

// Reads all that is left of the text into the settings that skr_list_longhands() made.
bool skr_read_settings(skr_css_reader *r, const skr_property *property, skr_css_source source,
                       skr_settings *settings);

skr_shorthand_reader skr_expand_same, skr_expand_sides, skr_expand_any_order, skr_expand_border,
    skr_expand_radii, skr_expand_font, skr_expand_font_variant, skr_expand_synthesis,
    skr_expand_flex, skr_expand_white_space;

// ---- Single values

// plain_values.c
skr_value_reader skr_value_keyword, skr_value_opacity, skr_value_factor, skr_value_length,
    skr_value_length_pointer, skr_value_color, skr_value_color_scheme, skr_value_link,
    skr_value_paint, skr_value_dashes, skr_value_paint_order, skr_value_alignment,
    skr_value_border_width, skr_value_tab_size;

// text_values.c
skr_value_reader skr_value_families, skr_value_font_size, skr_value_weight, skr_value_stretch,
    skr_value_slant, skr_value_size_adjust, skr_value_font_settings, skr_value_font_variant,
    skr_value_spacing, skr_value_line_height, skr_value_shift, skr_value_decoration_lines,
    skr_value_text_shadows, skr_value_language;

// filter_values.c and shape_values.c
skr_value_reader skr_value_filter, skr_value_clip_path, skr_value_path_data;

// animation/properties.c and animation/offset.c
skr_value_reader skr_value_animations, skr_value_offset_path, skr_value_offset_rotate,
    skr_value_offset_point;
skr_shorthand_reader skr_expand_offset;

// layer_values.c
skr_value_reader skr_value_layers;
skr_shorthand_reader skr_expand_layers, skr_expand_positions;

// box_values.c
skr_value_reader skr_value_integer, skr_value_optional_color, skr_value_ratio,
    skr_value_box_shadows, skr_value_clip_rect;

// grid_values.c
skr_value_reader skr_value_tracks, skr_value_areas, skr_value_grid_line, skr_value_grid_flow;
skr_shorthand_reader skr_expand_grid, skr_expand_grid_lines;

// content_values.c
skr_value_reader skr_value_list_type, skr_value_content, skr_value_quotes, skr_value_counters;

// transform_values.c and position_values.c
skr_value_reader skr_value_transform, skr_value_translate, skr_value_rotate, skr_value_scale,
    skr_value_origin;

#define SKR_BLEND_MODES                                                                            \
  "normal multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light "    \
  "difference exclusion hue saturation color luminosity plus-lighter"

#define SKR_REFERENCE_BOXES                                                                        \
  "view-box fill-box|content-box|padding-box stroke-box|border-box|margin-box"

const skr_css_gradient *skr_read_gradient(skr_css_reader *r);      // gradient_values.c
const skr_link *skr_read_link(skr_css_reader *r);                  // plain_values.c
const char *skr_read_family_name(skr_css_reader *r);               // text_values.c
bool skr_read_shadow(skr_css_reader *r, skr_css_shadow *shadow);   // text_values.c
bool skr_read_position(skr_css_reader *r, skr_length position[2]); // position_values.c
