// Computed styles: what the cascade and inheritance leave for one element.
//
// A style is immutable, and is shared by elements that are styled alike, so its address or that of
// one of its parts can be the key of a cache. currentColor, var(), calc() and font-relative units
// are resolved. A member of type uint8_t holds the enum that its comment names, and the first
// enumerator is the initial value.
#pragma once

#include "css/box_style.h"
#include "css/dom.h"
#include "css/text_style.h"

// A url(). A style holds NULL for "none".
typedef struct skr_link {
  const skr_node *target; // NULL if the URL names no element of this document
  const char *url;
} skr_link;

typedef enum skr_css_paint_kind {
  SKR_CSS_PAINT_NONE,
  SKR_CSS_PAINT_COLOR,
  SKR_CSS_PAINT_CONTEXT_FILL,
  SKR_CSS_PAINT_CONTEXT_STROKE,
} skr_css_paint_kind;

// The value of fill or stroke. With a server, `kind` and `color` are its fallback.
typedef struct skr_css_paint {
  skr_color color;
  const skr_link *server;
  uint8_t kind; // skr_css_paint_kind
  bool has_fallback;
  bool is_current_color;
} skr_css_paint;

typedef enum skr_paint_step { SKR_STEP_FILL, SKR_STEP_STROKE, SKR_STEP_MARKERS } skr_paint_step;
typedef enum skr_css_cap { SKR_CSS_CAP_BUTT, SKR_CSS_CAP_ROUND, SKR_CSS_CAP_SQUARE } skr_css_cap;

typedef enum skr_css_join {
  SKR_CSS_JOIN_MITER,
  SKR_CSS_JOIN_ROUND,
  SKR_CSS_JOIN_BEVEL,
  SKR_CSS_JOIN_MITER_CLIP,
} skr_css_join;

// Strokes and markers. Inherited.
typedef struct skr_line_style {
  skr_length width, dash_offset;
  skr_lengths dashes; // as written: none is negative, and the count may be odd
  const skr_link *marker_start, *marker_mid, *marker_end;
  float miter_limit;
  uint8_t cap;            // skr_css_cap
  uint8_t join;           // skr_css_join
  uint8_t paint_order[3]; // skr_paint_step
} skr_line_style;

typedef enum skr_css_filter_kind {
  SKR_CSS_FILTER_URL,
  SKR_CSS_FILTER_BLUR,
  SKR_CSS_FILTER_BRIGHTNESS,
  SKR_CSS_FILTER_CONTRAST,
  SKR_CSS_FILTER_DROP_SHADOW,
  SKR_CSS_FILTER_GRAYSCALE,
  SKR_CSS_FILTER_HUE_ROTATE,
  SKR_CSS_FILTER_INVERT,
  SKR_CSS_FILTER_OPACITY,
  SKR_CSS_FILTER_SATURATE,
  SKR_CSS_FILTER_SEPIA,
} skr_css_filter_kind;

// One step of the filter property.
typedef struct skr_css_filter {
  const struct skr_css_filter *next;
  skr_css_filter_kind kind;
  const skr_link *link;
  double amount; // a standard deviation in user units, degrees, or a factor clamped as CSS says
  double dx, dy; // of a shadow
  skr_color color;
} skr_css_filter;

// content-box and padding-box count as the fill box; border-box and margin-box as the stroke box.
typedef enum skr_reference_box { SKR_BOX_VIEW, SKR_BOX_FILL, SKR_BOX_STROKE } skr_reference_box;

typedef enum skr_css_shape_kind {
  SKR_CSS_SHAPE_INSET,   // top, right, bottom, left, then x and y radii of 4 corners from top left
  SKR_CSS_SHAPE_CIRCLE,  // cx, cy, r
  SKR_CSS_SHAPE_ELLIPSE, // cx, cy, rx, ry
  SKR_CSS_SHAPE_POLYGON, // x, y, x, y...
  SKR_CSS_SHAPE_PATH,
  SKR_CSS_SHAPE_RAY, // only as an offset-path; see below
} skr_css_shape_kind;

// The lengths of a ray. The first three are plain numbers: degrees, the index of its size keyword,
// and whether it has `contain`. The x and y of its start are missing unless it has `at`.
enum { SKR_RAY_ANGLE, SKR_RAY_SIZE, SKR_RAY_CONTAIN, SKR_RAY_START, SKR_RAY_LENGTHS = 5 };

// A basic shape, in coordinates that start at the corner of `box`. An auto radius reaches the
// closest side, or the farthest. A box alone is an inset of zero.
typedef struct skr_css_shape {
  skr_css_shape_kind kind;
  skr_reference_box box;
  skr_fill_rule rule;
  bool farthest_side[2];
  skr_lengths lengths;
  const char *path_data;
} skr_css_shape;

// At most one of the two is set.
typedef struct skr_css_clip {
  const skr_link *link;
  const skr_css_shape *shape;
} skr_css_clip;

// Not inherited.
typedef struct skr_effect_style {
  const skr_css_filter *filter;
  skr_css_clip clip_path;
  skr_image_layers mask;
  skr_color stop_color, flood_color, lighting_color;
  float stop_opacity, flood_opacity;
  uint8_t blend;   // skr_blend
  bool alpha_mask; // mask-type, of the mask element
  bool isolate;
  bool non_scaling_stroke;
} skr_effect_style;

// A transform whose translation may be a share of the reference box:
// e += width * per_width.x + height * per_height.x, and likewise f.
typedef struct skr_css_transform {
  skr_affine matrix;
  skr_point per_width, per_height;
} skr_css_transform;

typedef struct skr_offset_rotate {
  double degrees;
  bool fixed; // otherwise they are added to the direction of the path
} skr_offset_rotate;

// The value of "transform: none", which is not NULL since it overrides the attribute.
extern const skr_css_transform skr_no_transform;

// What CSS says about place and size, each NULL where it says nothing. It overrides the attributes,
// so read it through svg/style/geometry.h. Not inherited.
typedef struct skr_geometry_style {
  const skr_length *x, *y, *width, *height, *cx, *cy, *r, *rx, *ry;
  const char *d; // "" for none
  const skr_css_transform *transform, *translate, *rotate, *scale;
  skr_lengths transform_origin; // none, or x and y
  skr_css_clip offset_path;
  skr_length offset_distance;
  skr_offset_rotate offset_rotate;
  skr_lengths offset_anchor;   // none for auto, or x and y
  skr_lengths offset_position; // none for normal, one for auto, or x and y
  uint8_t transform_box;       // skr_reference_box
} skr_geometry_style;

static inline bool skr_has_css_transform(const skr_geometry_style *geometry) {
  return (geometry->transform && geometry->transform != &skr_no_transform) || geometry->translate ||
         geometry->rotate || geometry->scale || geometry->offset_path.link ||
         geometry->offset_path.shape;
}

typedef enum skr_display {
  SKR_DISPLAY_INLINE,
  SKR_DISPLAY_NONE,
  SKR_DISPLAY_BLOCK,
  SKR_DISPLAY_INLINE_BLOCK,
  SKR_DISPLAY_FLEX,
  SKR_DISPLAY_INLINE_FLEX,
  SKR_DISPLAY_TABLE,
  SKR_DISPLAY_INLINE_TABLE,
  SKR_DISPLAY_TABLE_ROW_GROUP,
  SKR_DISPLAY_TABLE_ROW,
  SKR_DISPLAY_TABLE_CELL,
  SKR_DISPLAY_LIST_ITEM,
  SKR_DISPLAY_GRID,
  SKR_DISPLAY_CONTENTS,
  SKR_DISPLAY_INLINE_GRID,
  SKR_DISPLAY_FLOW_ROOT,
} skr_display;

typedef enum skr_image_rendering {
  SKR_IMAGE_RENDERING_AUTO,
  SKR_IMAGE_RENDERING_SMOOTH,    // also optimizeQuality and high-quality
  SKR_IMAGE_RENDERING_PIXELATED, // also optimizeSpeed and crisp-edges
} skr_image_rendering;

// Up to SKR_POINTER_VISIBLE, a hidden element cannot be hit.
typedef enum skr_pointer_events {
  SKR_POINTER_VISIBLE_PAINTED, // also auto
  SKR_POINTER_VISIBLE_FILL,
  SKR_POINTER_VISIBLE_STROKE,
  SKR_POINTER_VISIBLE,
  SKR_POINTER_PAINTED,
  SKR_POINTER_FILL,
  SKR_POINTER_STROKE,
  SKR_POINTER_ALL,
  SKR_POINTER_BOUNDING_BOX,
  SKR_POINTER_NONE,
} skr_pointer_events;

typedef struct skr_style {
  const skr_line_style *line;
  const skr_text_style *text;
  const skr_effect_style *effects;
  const skr_geometry_style *geometry;
  const skr_box_style *box;

  // Inherited.
  skr_css_paint fill, stroke;
  skr_color color;
  float fill_opacity, stroke_opacity;
  uint8_t fill_rule, clip_rule; // skr_fill_rule
  uint8_t image_rendering;      // skr_image_rendering
  uint8_t pointer_events;       // skr_pointer_events
  bool hidden;                  // visibility
  bool crisp;                   // shape-rendering is crispEdges or optimizeSpeed
  bool linear_interpolation;    // color-interpolation is linearRGB
  bool linear_filters;          // color-interpolation-filters is linearRGB
  uint8_t color_scheme;         // the style engine's own

  // Not inherited.
  float opacity;
  uint8_t display; // skr_display
  // overflow is hidden, scroll or clip. It starts so on symbol, marker, pattern, image,
  // foreignObject and an inner svg. In HTML auto clips too.
  uint8_t clips_overflow;

  // The style engine's own.
  uint16_t current_colors; // a bit for each colour that follows `color`
  const struct skr_variables *variables;
  // The element's cascade, if that has rules for pseudo-elements and it is one of HTML.
  struct skr_cascade *pseudo_cascade;
} skr_style;

// Whether the colour of a border is currentColor (compute.c).
bool skr_border_follows_color(const skr_style *style, skr_side side);
