// Fills, strokes and the paint servers that they may name.
#pragma once

#include "svg/walk.h"

// ---- Paint (paint.c)

// Fills or strokes a path.
skr_status skr_svg_paint_step(skr_svg *svg, const skr_item *item, skr_paint_step step,
                              const skr_path *path, skr_rect box);

// The colour of the fill or the stroke, which is transparent for none. False if it has a server.
bool skr_svg_plain_color(skr_svg *svg, const skr_item *item, skr_paint_step step, skr_color *color);

// How much the canvas's transform enlarges things, on average. Positive.
double skr_svg_mean_scale(const skr_svg *svg);

// ---- Servers (gradient.c, pattern.c)

// What a server is asked for, and its answer.
typedef struct skr_paint_request {
  const skr_node *origin;
  skr_rect box;       // of the painted object, in that object's user space
  skr_affine to_user; // from there to the user space of the fill or stroke
  bool served;        // if not, the fallback is used
  skr_color color;    // transparent for nothing
  skr_shader shader;
} skr_paint_request;

skr_status skr_svg_gradient(skr_svg *svg, const skr_node *node, skr_paint_request *request);
skr_status skr_svg_pattern(skr_svg *svg, const skr_node *node, skr_paint_request *request);

// ---- Templates (template.c)

// A server takes what it lacks from the one that its href names, and so on down the chain.
typedef struct skr_template {
  skr_item item;           // the server itself
  const skr_node *content; // the first with stops, or in a pattern with any element; may be NULL
  skr_affine transform;    // gradientTransform or patternTransform
  const skr_node *holders[SKR_ATTR_COUNT - SKR_ATTR_FIRST_PLAIN]; // the first with each attribute
} skr_template;

skr_status skr_template_read(skr_svg *svg, const skr_node *node, skr_template *template);

// The element that gives the attribute, with its animated values: the server itself if none does.
const skr_node *skr_template_holder(const skr_template *template, skr_attr name);

static inline const char *skr_template_get(const skr_template *template, skr_attr name) {
  return skr_node_get(skr_template_holder(template, name), name);
}

// Sets `value` if a valid length is given. In box units 100% is 1. A radius is no less than 0.
skr_status skr_template_length(skr_svg *svg, const skr_template *template, skr_attr name,
                               skr_axis axis, bool box_units, double *value);

// ---- The images of CSS (css_gradient.c, tiles.c)

// A shader for the box from the origin to `size`, or 0 if the numbers are too large.
skr_status skr_svg_css_gradient(skr_svg *svg, const skr_css_gradient *gradient, skr_point size,
                                skr_shader *shader);

// Layers are counted from the top. Each has what all the lists say of it.
size_t skr_count_layers(const skr_css_tiles *tiles);
skr_css_tile skr_layer_at(const skr_css_tiles *tiles, size_t place);

// Fits a layer to `area`, and repeats it as far as `clip`.
skr_status skr_svg_draw_layer(skr_svg *svg, const skr_item *item, const skr_css_tile *tile,
                              skr_rect area, skr_rect clip);
