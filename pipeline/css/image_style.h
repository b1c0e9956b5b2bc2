// The images of CSS, and the layers of them that make a background or a mask.
#pragma once

#include "css/values.h"

// How colours are mixed.
typedef struct skr_css_mixing {
  uint8_t space;    // skr_color_space
  uint8_t hue_path; // skr_hue_path
} skr_css_mixing;

// The colour that lies a share `t` of the way from one to another (color.c).
skr_color skr_mix_colors(skr_color from, skr_color to, double t, skr_css_mixing mixing);

typedef struct skr_css_stop {
  skr_length position; // or auto; an angle has become a percentage of the full turn
  skr_color color;
  bool hint; // it has no colour, and marks where its neighbours' are mixed evenly
} skr_css_stop;

typedef enum skr_css_extent {
  SKR_FARTHEST_CORNER,
  SKR_CLOSEST_CORNER,
  SKR_FARTHEST_SIDE,
  SKR_CLOSEST_SIDE,
  SKR_GIVEN_RADII,
} skr_css_extent;

typedef struct skr_css_gradient {
  const skr_css_stop *stops; // the first and the last are no hints
  size_t stop_count;
  skr_length centre[2], radii[2];
  double degrees;   // clockwise from the top: where a linear one points, or a conic one starts
  skr_point corner; // that a linear one points to instead, as 1 or -1 for each axis; or zeros
  skr_css_mixing mixing;
  uint8_t kind;   // skr_gradient_kind
  uint8_t extent; // skr_css_extent
  bool circle, repeats;
} skr_css_gradient;

typedef enum skr_css_fit { SKR_CSS_FIT_SIZE, SKR_CSS_FIT_COVER, SKR_CSS_FIT_CONTAIN } skr_css_fit;

typedef enum skr_css_repeat {
  SKR_REPEAT,
  SKR_REPEAT_NEVER,
  SKR_REPEAT_SPACED,
  SKR_REPEAT_ROUNDED,
} skr_css_repeat;

// The values of background-origin, background-clip and their like for masks.
typedef enum skr_layer_box {
  SKR_LAYER_BOX_INITIAL, // which box that is depends on the property
  SKR_LAYER_BORDER_BOX,
  SKR_LAYER_PADDING_BOX,
  SKR_LAYER_CONTENT_BOX,
  SKR_LAYER_FILL_BOX,
  SKR_LAYER_STROKE_BOX,
  SKR_LAYER_VIEW_BOX,
  SKR_LAYER_NO_CLIP,
  SKR_LAYER_TEXT,
} skr_layer_box;

typedef enum skr_css_mask_mode {
  SKR_CSS_MASK_MATCH_SOURCE,
  SKR_CSS_MASK_LUMINANCE,
  SKR_CSS_MASK_ALPHA,
} skr_css_mask_mode;

// How a mask's layer is combined with those below it.
typedef enum skr_mask_composite {
  SKR_MASK_ADD,
  SKR_MASK_SUBTRACT,
  SKR_MASK_INTERSECT,
  SKR_MASK_EXCLUDE,
  SKR_MASK_ERASE, // -webkit-mask-composite: destination-out
} skr_mask_composite;

// One layer. With neither a link nor a gradient it is "none".
typedef struct skr_image_layer {
  const struct skr_image_layer *next; // lies below this one
  const struct skr_link *link;
  const skr_css_gradient *gradient;
  skr_length position[2];
  skr_length size[2];   // or auto
  uint8_t fit;          // skr_css_fit
  uint8_t repeat[2];    // skr_css_repeat
  uint8_t origin, clip; // skr_layer_box
  uint8_t composite;    // skr_mask_composite of a mask, or skr_blend of a background
  uint8_t mode;         // skr_css_mask_mode
} skr_image_layer;

#define SKR_IMAGE_LAYER_INIT                                                                       \
  {                                                                                                \
    .size = { {.kind = SKR_LENGTH_AUTO}, {.kind = SKR_LENGTH_AUTO} }                               \
  }

enum { SKR_MAX_IMAGE_LAYERS = 64 };

// Each longhand has a list of its own, in which only its own members count. There is a layer for
// each image, and the other lists start again when they run out. NULL is the initial value.
typedef struct skr_image_layers {
  const skr_image_layer *images, *positions[2], *sizes, *repeats, *origins, *clips, *composites,
      *modes;
} skr_image_layers;
