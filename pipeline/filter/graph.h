// A filter as a graph. Each node is one primitive, and reads at most two earlier nodes, so the
// array of nodes is already in an order in which they can run. All numbers are in user space:
// nothing here depends on the size at which the filter is drawn.
#pragma once

#include "base/affine.h"
#include "base/memory.h"

#include <skrender/filter.h>

// Every filter begins with these two nodes. A node's index is one less than its skr_filter_input.
enum { SKR_TRANSPARENT_NODE = SKR_FILTER_NOTHING - 1, SKR_SOURCE_NODE = SKR_FILTER_SOURCE - 1 };

// Coordinates are clamped to this, so that their sums and products stay finite.
#define SKR_FILTER_MAX_COORDINATE 1e15
#define SKR_FILTER_MAX_BOX                                                                         \
  skr_rect_grow((skr_rect){0}, SKR_FILTER_MAX_COORDINATE, SKR_FILTER_MAX_COORDINATE)

typedef enum skr_primitive {
  SKR_PRIMITIVE_TRANSPARENT,
  SKR_PRIMITIVE_SOURCE, // SourceGraphic
  SKR_PRIMITIVE_FLOOD,
  SKR_PRIMITIVE_FRAGMENT, // feImage
  SKR_PRIMITIVE_TURBULENCE,
  SKR_PRIMITIVE_MATRIX,   // feColorMatrix
  SKR_PRIMITIVE_TRANSFER, // feComponentTransfer
  SKR_PRIMITIVE_COMPOSITE,
  SKR_PRIMITIVE_BLEND,
  SKR_PRIMITIVE_ARITHMETIC,
  SKR_PRIMITIVE_OFFSET,
  SKR_PRIMITIVE_TILE,
  SKR_PRIMITIVE_DISPLACE,
  SKR_PRIMITIVE_BLUR,
  SKR_PRIMITIVE_DILATE,
  SKR_PRIMITIVE_ERODE,
  SKR_PRIMITIVE_CONVOLVE,
  SKR_PRIMITIVE_LIGHT,
} skr_primitive;

// A node's bounding box as a function of the source's, so that skr_filter_bounds() need not walk
// the graph. It is
//
//   ((the source's box, each side moved by that of `reach`) union `fixed`) intersect `limit`
typedef struct skr_filter_bounds_rule {
  skr_rect reach, fixed, limit;
} skr_filter_bounds_rule;

// One primitive. Its pointers lead into the filter's arena.
typedef struct skr_filter_node {
  skr_primitive kind;
  bool linear;                    // it works in linearRGB, not sRGB
  bool affects_transparent_black; // it can be visible where its inputs are transparent
  uint32_t inputs[2];             // `in` and `in2`; SKR_TRANSPARENT_NODE if unused
  skr_rect region;                // the primitive subregion
  skr_filter_bounds_rule bounds;
  union {
    skr_color color;
    struct {
      skr_fragment id;
      skr_affine transform;
    } fragment;
    skr_turbulence turbulence;
    const double *matrix;          // four rows of five: 0 to 14 make the colour, 15 to 19 alpha
    const skr_transfer *functions; // red, green, blue and alpha
    skr_composite operation;
    skr_blend mode;
    double k[4];
    skr_point amount; // dx and dy, standard deviations, or radii
    skr_rect tile;
    struct {
      skr_point scale;
      skr_channel x, y;
    } displace;
    skr_convolution convolution;
    const skr_lighting *lighting;
  };
} skr_filter_node;

struct skr_filter {
  atomic_size_t references;
  SKR_ARRAY(skr_filter_node) nodes; // the last is the result
  skr_arena arena;
};

// A Gaussian blur is cut off at this many standard deviations, where the three box blurs of Filter
// Effects end too.
#define SKR_BLUR_DEVIATIONS 3.0

// Like skr_rect_intersect(), but an empty result is SKR_NO_RECT, which a later union ignores.
static inline skr_rect skr_filter_clip_box(skr_rect box, skr_rect clip) {
  const skr_rect both = skr_rect_intersect(box, clip);
  return skr_rect_empty(both) ? SKR_NO_RECT : both;
}

// Sets `affects_transparent_black` and `bounds` of a node whose inputs are among `nodes`.
void skr_filter_derive_bounds(skr_filter_node *node, const skr_filter_node *nodes);

// Whether the result can be visible where input `slot` is, and the other input is transparent.
bool skr_filter_input_shows_alone(const skr_filter_node *node, int slot);
