// Styling: what the render kernel does with each layer. It is three arrays: layers, groups, and the
// words of shaders.
#pragma once

#include "kernels/formats/image.h"
#include "kernels/formats/panel.h"
#include "kernels/formats/raster.h"

// Straight sRGB and alpha, from 0 to 65535.
typedef struct layer_color {
  uint16_t r, g, b, a;
} layer_color;

typedef struct style_layer {
  layer_color color; // with a shader only the alpha counts
  uint32_t shader;   // 0, or one more than the index of its first word
  uint32_t group;    // the innermost that holds it
} style_layer;

enum {
  GROUP_IS_MASK = 1,       // it is not shown, and the group after it has it as its `mask`
  GROUP_ISOLATES = 2,      // something in it blends, and must not see what is behind the group
  GROUP_SEES_BACKDROP = 4, // something in it blends, and must
};

enum { MASK_ALPHA, MASK_LUMINANCE, MASK_LINEAR_LUMINANCE }; // as in skr_mask_mode

// Level 0 of the colour stack sums the samples of seamless anti-aliasing.
enum { ROOT_LEVEL = 1 };

// A run of layers that is drawn apart and then composited. Group 0 is the picture.
typedef struct style_group {
  uint32_t parent, depth;
  uint32_t level; // of the colour stack: above its parent's, and just above its mask's
  uint32_t end;   // the first layer after it
  uint32_t mask;  // a group, or 0
  uint32_t flags, mask_mode, blend;
  float opacity;
} style_group;

enum { SHADER_LINEAR, SHADER_RADIAL, SHADER_SWEEP, SHADER_IMAGE };
// As in skr_sampling; then the nearest pixel under a shift by whole pixels; and the mean of the
// area under each output pixel, which may be up to LONGEST_FOOTPRINT of the image's pixels long.
enum { SAMPLING_BILINEAR, SAMPLING_NEAREST, SAMPLING_BICUBIC, SAMPLING_SHIFTED, SAMPLING_AREA };
enum { LONGEST_FOOTPRINT = 5 };
enum { GRADIENT_PREMULTIPLIED = 1, GRADIENT_LINEAR_LIGHT = 2 };

typedef struct shader_head {
  uint32_t kind, spread;
  uint32_t details; // the first word of an image_shader, or of a gradient_shader and its stops
  float a, b, c, d, e, f; // from the pass's pixels to the shader's space
} shader_head;

// A linear gradient runs from x = 0 to 1. A radial one runs from a circle of `radius` about (0, 0)
// to one of `radius + growth` about (`shift`, 0). A sweep runs from the angle `shift`, in turns,
// over 1 / `growth` of a turn. `phase` is added to the position along any of them.
//
// At a deep zoom, float cannot tell apart the distances of two pixels from a radial gradient's
// centre. The shader's space then has its origin at an anchor near the pixels, which lies on the
// first circle, at (`anchor_x`, `anchor_y`) from its centre.
typedef struct gradient_shader {
  float shift, radius, growth, phase;
  float anchor_x, anchor_y; // both 0 if there is no anchor
  uint32_t flags, stop_count;
} gradient_shader;

typedef struct gradient_stop {
  float offset;
  float steepness; // the inverse of the distance to the next
  float r, g, b, a;
} gradient_stop;

typedef struct image_shader {
  device_image image;
  uint32_t sampling;
} image_shader;

enum { SAMPLES_AREA, SAMPLES_SEAMLESS, SAMPLES_CENTRE }; // as in skr_antialias
enum { DEBUG_NONE, DEBUG_HEAT, DEBUG_TILES };            // as in skr_debug_view

enum { MAX_RENDER_BOXES = 16 };

typedef struct render_params {
  device_image target;
  uint32_t target_row;              // the row of tiles that the target begins with
  panel_grid grid;                  // the tiles to draw,
  uint32_t first_column, first_row; // from this one on
  uint32_t all_columns;             // in the table of tiles
  uint32_t block_shift;
  uint32_t levels; // of the colour stack
  uint32_t samples, debug;
  uint32_t stamp;
  uint32_t changed_first, changed_count; // of layers: unless 0, other tiles are right as they are
  float background[4];                   // premultiplied
  // CPU shape: unless the count is 0, these are the tiles, and the grid is one row of as many.
  uint32_t box_count;
  tile_box boxes[MAX_RENDER_BOXES];
} render_params;

// What a group is drawn into, within one tile: a level of the colour stack. It is its pixels, if it
// has any yet, under an overlay of one premultiplied colour.
typedef struct group_buffer {
  float r, g, b, a; // the overlay
  uint32_t level;
  uint16_t has_pixels;
  uint16_t opaque; // the pixels are; it may be false when they are
} group_buffer;

// What a work-item remembers of a group that it is inside.
typedef struct open_group {
  uint32_t group;
  uint32_t pass_through; // it is drawn straight into its parent's buffer
  float strength;        // its opacity, times its mask if that is the same all over the tile
  uint32_t masked;       // the mask differs from pixel to pixel
  group_buffer below;
} open_group;
