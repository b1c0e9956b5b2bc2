// The initial value of every property, as a computed style.
#include "css/engine.h"

#include <string.h>

#define BLACK                                                                                      \
  { 0, 0, 0, 1 }
#define AUTO                                                                                       \
  { .kind = SKR_LENGTH_AUTO }

static const skr_line_style initial_line = {
    .width = {.pixels = 1},
    .miter_limit = 4,
    .paint_order = {SKR_STEP_FILL, SKR_STEP_STROKE, SKR_STEP_MARKERS},
};

static const skr_effect_style initial_effects = {
    .stop_color = BLACK,
    .flood_color = BLACK,
    .lighting_color = {1, 1, 1, 1},
    .stop_opacity = 1,
    .flood_opacity = 1,
};

static const skr_geometry_style initial_geometry;

static const skr_box_style initial_box = {
    .decoration_thickness = AUTO,
    .decoration_color = BLACK,
    .decoration_pattern = SKR_PATTERN_SOLID,
    .inset = {AUTO, AUTO, AUTO, AUTO},
    .outline_width = 3,
    .min_size = {AUTO, AUTO},
    .max_size = {AUTO, AUTO},
    .z_index = NAN,
    .border_color = {BLACK, BLACK, BLACK, BLACK},
    .border_width = {3, 3, 3, 3},
    .flex_basis = AUTO,
    .border_spacing = {AUTO, AUTO},
    .flex_shrink = 1,
};

const skr_style *skr_css_initial_style(skr_styler *styler) {
  static const skr_text_style text_defaults = {
      .ratio_to_medium = 1,
      .line_height = AUTO,
      .underline_offset = AUTO,
      .tab_size = {.percent = 800, .kind = SKR_LENGTH_RELATIVE},
      .weight = 400,
      .stretch = 100};
  static const skr_style defaults = {
      .fill = {.color = BLACK, .kind = SKR_CSS_PAINT_COLOR},
      .color = BLACK,
      .fill_opacity = 1,
      .stroke_opacity = 1,
      .linear_filters = true,
      .opacity = 1,
  };
  const skr_styler_options *options = &styler->options;
  skr_text_style text;
  memcpy(&text, &text_defaults, sizeof text);
  text.font_size = options->font_size;
  text.rendering = options->crisp_text ? SKR_TEXT_RENDERING_SPEED : SKR_TEXT_RENDERING_AUTO;

  skr_style style;
  memcpy(&style, &defaults, sizeof style);
  style.line = skr_css_intern(styler, &initial_line, sizeof initial_line);
  style.text = skr_css_intern(styler, &text, sizeof text);
  style.effects = skr_css_intern(styler, &initial_effects, sizeof initial_effects);
  style.geometry = skr_css_intern(styler, &initial_geometry, sizeof initial_geometry);
  style.box = skr_css_intern(styler, &initial_box, sizeof initial_box);
  style.crisp = options->crisp_shapes;
  style.image_rendering =
      options->crisp_images ? SKR_IMAGE_RENDERING_PIXELATED : SKR_IMAGE_RENDERING_AUTO;
  return skr_css_intern(styler, &style, sizeof style);
}
