// Fills and strokes, and the paint servers (gradients and patterns) that they may refer to.
//
//   paint.c         the fill and stroke properties
//   stroke.c        a stroke's width, caps, joins and dashes
//   gradient.c      the linearGradient and radialGradient elements
//   pattern.c       the pattern element
//   template.c      what a paint server takes from another through href
//   layers.c        the layers of a CSS background or mask
//   css_gradient.c  gradients in those layers, such as linear-gradient()
#pragma once

#include "svg/walk.h"

// ---- Paint (paint.c, stroke.c)

// Whether a value of fill or stroke is anything but "none".
static inline bool skr_has_paint(const skr_css_paint *paint) {
  return paint->server || paint->kind != SKR_CSS_PAINT_NONE;
}

// Fills or strokes a path whose object bounding box is `box`.
skr_status skr_svg_paint_step(skr_svg *svg, const skr_item *item, skr_paint_step step,
                              const skr_path *path, skr_rect box);

// The colour of the fill or the stroke, which is transparent for "none". Returns false if the paint
// is a paint server.
bool skr_svg_paint_color(skr_svg *svg, const skr_item *item, skr_paint_step step, skr_color *color);

// How much the canvas's transform enlarges lengths, averaged over all directions. It is positive.
double skr_svg_mean_scale(const skr_svg *svg);

// ---- Paint servers (gradient.c, pattern.c)

// What a paint server is asked to paint, and its answer.
typedef struct skr_paint_request {
  const skr_node *origin; // the painted element, for warnings
  skr_rect box;           // the object bounding box, in that object's user space
  skr_affine to_user;     // from there to the user space of the fill or stroke
  bool answered;          // if not, the fallback colour is used
  skr_color color;        // as in skr_paint; transparent to draw nothing
  skr_shader shader;
} skr_paint_request;

skr_status skr_svg_gradient_paint(skr_svg *svg, const skr_node *node, skr_paint_request *request);
skr_status skr_svg_pattern_paint(skr_svg *svg, const skr_node *node, skr_paint_request *request);

// ---- Templates (template.c)

// A paint server takes what it lacks from its template, the element that its href names, which may
// have a template in turn. This is the result of following that chain.
typedef struct skr_template {
  skr_item item; // the paint server itself
  const skr_node
      *content;         // the first in the chain with stops, or a pattern's children; may be NULL
  skr_affine transform; // gradientTransform or patternTransform
  // For each attribute that is not a property, the first element in the chain that has it.
  const skr_node *sources[SKR_ATTR_COUNT - SKR_ATTR_FIRST_PLAIN];
} skr_template;

skr_status skr_template_read(skr_svg *svg, const skr_node *node, skr_template *template);

// The element that gives the attribute, with its animated values; the server itself if none does.
const skr_node *skr_template_source(const skr_template *template, skr_attr name);

static inline const char *skr_template_get(const skr_template *template, skr_attr name) {
  return skr_node_get(skr_template_source(template, name), name);
}

// Sets `value` if a valid length is given. In box units, 100% is 1. A length for SKR_AXIS_DIAGONAL
// is a radius, and a negative one becomes 0.
skr_status skr_template_length(skr_svg *svg, const skr_template *template, skr_attr name,
                               skr_axis axis, bool box_units, double *value);

// ---- CSS images (layers.c, css_gradient.c)

// Layers are numbered from the top. skr_layer_at() gathers all values of one layer from
// their separate lists.
size_t skr_count_layers(const skr_image_layers *layers);
skr_image_layer skr_layer_at(const skr_image_layers *layers, size_t index);

// Sizes and positions a layer within `area`, and repeats it as far as `clip`.
skr_status skr_svg_draw_layer(skr_svg *svg, const skr_item *item, const skr_image_layer *layer,
                              skr_rect area, skr_rect clip);

// A shader for the box from the origin to `size`, or 0 if the numbers are too large.
skr_status skr_svg_css_gradient(skr_svg *svg, const skr_css_gradient *gradient, skr_point size,
                                skr_shader *shader);
