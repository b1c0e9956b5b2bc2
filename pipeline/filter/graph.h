// The inside of a filter: its steps as nodes, each of which reads at most two earlier ones.
#pragma once

#include "base/affine.h"
#include "base/memory.h"

#include <skrender/filter.h>

// The first two nodes of every filter. A node's number is one less than its skr_filter_input.
enum { SKR_FE_NOTHING_AT = SKR_FILTER_NOTHING - 1, SKR_FE_SOURCE_AT = SKR_FILTER_SOURCE - 1 };

// Coordinates are held within this, so that sums and products of them stay finite.
#define SKR_FE_FAR 1e15

typedef enum skr_fe_kind {
  SKR_FE_NOTHING,
  SKR_FE_SOURCE,
  SKR_FE_FLOOD,
  SKR_FE_FRAGMENT,
  SKR_FE_TURBULENCE,
  SKR_FE_MATRIX,
  SKR_FE_TRANSFER,
  SKR_FE_COMPOSITE,
  SKR_FE_BLEND,
  SKR_FE_ARITHMETIC,
  SKR_FE_OFFSET,
  SKR_FE_TILE,
  SKR_FE_DISPLACE,
  SKR_FE_BLUR,
  SKR_FE_DILATE,
  SKR_FE_ERODE,
  SKR_FE_CONVOLVE,
  SKR_FE_LIGHT,
} skr_fe_kind;

// Where a node can draw, whatever the source's box is: within `limit`, it is the union of `fixed`
// and of the source's box with each side moved by that of `reach`.
typedef struct skr_fe_spread {
  skr_rect reach, fixed, limit;
} skr_fe_spread;

// A filter primitive. What it points to lies in the filter's arena.
typedef struct skr_fe {
  skr_fe_kind kind;
  bool linear;
  bool floods;        // it can draw where its inputs are transparent
  uint32_t inputs[2]; // SKR_FE_NOTHING_AT where it takes none
  skr_rect region;
  skr_fe_spread spread;
  union {
    skr_color color;
    struct {
      skr_fragment id;
      skr_affine transform;
    } fragment;
    skr_turbulence turbulence;
    const double *matrix;
    const skr_transfer *functions;
    skr_composite operation;
    skr_blend mode;
    double k[4];
    skr_point amount; // an offset, deviations or radii
    skr_rect tile;
    struct {
      skr_point scale;
      skr_channel x, y;
    } displace;
    skr_convolution convolution;
    const skr_lighting *lighting;
  };
} skr_fe;

struct skr_filter {
  atomic_size_t references;
  SKR_ARRAY(skr_fe) nodes; // the last is the result
  skr_arena arena;
};

// A Gaussian counts as zero beyond this many deviations.
#define SKR_BLUR_REACH 3.0

// Sets `floods` and `spread` of a node whose inputs are among `nodes`.
void skr_fe_measure(skr_fe *node, const skr_fe *nodes);

// Whether the node can draw where only its input number `slot` is not transparent.
bool skr_fe_shows_alone(const skr_fe *node, int slot);
