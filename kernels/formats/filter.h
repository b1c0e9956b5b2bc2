// What the filter kernels work on: planes of floats, patches of work, and per-pixel programs.
#pragma once

#include "kernels/formats/image.h"
#include "kernels/formats/panel.h"

// An image between two primitives: premultiplied floats, a plane for each channel. Alpha comes
// first, then red, green and blue; an image that is black, or whose colour nobody reads, has only
// the first. Rows are padded to whole runs, and a vector may be loaded across either end.
typedef struct filter_planes {
  uint32_t offset; // in the heap; this and the next two are in words
  uint32_t stride;
  uint32_t plane_size;
  uint32_t width, height;
  uint32_t count; // 1 or 4
} filter_planes;

enum { FILTER_ROW_ALIGNMENT = 32 };

INLINE uint32_t plane_row(filter_planes planes, uint32_t plane, uint32_t y) {
  return planes.offset + plane * planes.plane_size + y * planes.stride;
}

// ---- Work. A launch covers some rows of its target with patches, taken in panel order. On a CPU
// a patch is one task; on a GPU each of its pixels is.

enum { CPU_PATCH_WIDTH = 128, CPU_PATCH_HEIGHT = 16, GPU_PATCH_WIDTH = 32, GPU_PATCH_HEIGHT = 4 };

typedef struct filter_area {
  panel_grid patches;
  uint32_t tasks;
  uint32_t width, top, bottom;
} filter_area;

// Row y of `to` is the weighted sum of the `taps` rows of `from` that begin at y * step + first.
typedef struct blur_params {
  filter_area area;
  filter_planes from, to;
  int32_t first, step, taps;
  uint32_t weights; // where they are in the heap
} blur_params;

// Row y of `to` is the greatest of the `window` rows of `from` that begin at y + first, or with a
// `sign` of -1 the least. A row of the area stands for `window` rows of `to`.
typedef struct morphology_params {
  filter_area area;
  filter_planes from, to;
  int32_t first, window;
  float sign;
} morphology_params;

// ---- Programs. A chain of primitives is fused into one program for a stack of colours, which runs
// for each pixel of the target. An operation is a header and then its operands:
//
//   | kind: 8 | words of operands: 24 |  operands ...
//
// Positions are in pixels of the target, and `shift` leads from there to an image's own.

enum { FILTER_STACK_DEPTH = 4, FILTER_OP_KIND_BITS = 8 };

typedef enum filter_op_kind {
  // These push a colour.
  OP_COLOR,
  OP_PIXELS,
  OP_PLANES,
  OP_ENLARGE,
  OP_WARP,
  OP_TILE,
  OP_CONVOLVE,
  OP_LIGHT,
  OP_NOISE,
  // Outside its box, this pushes transparent black and skips the operations that it guards.
  OP_GUARD,
  // These change the colour on top.
  OP_CROP,
  OP_TO_LINEAR,
  OP_TO_SRGB,
  OP_UNPREMULTIPLY,
  OP_MATRIX,
  OP_TRANSFER,
  OP_DISPLACE,
  // These lay the colour on top over the one below, and leave one.
  OP_COMPOSITE,
  OP_BLEND,
  OP_ARITHMETIC,
} filter_op_kind;

// The target is `planes` if that has any, and else `pixels`.
typedef struct program_params {
  filter_area area;
  filter_planes planes;
  device_image pixels;
  uint32_t start, end; // of the program in the heap
} program_params;

typedef struct op_box {
  int32_t x0, y0, x1, y1;
} op_box;

typedef struct op_guard {
  op_box box;
  uint32_t guarded; // words
} op_guard;

// For OP_COLOR, the channels; for OP_ARITHMETIC, k1 to k4; for OP_COMPOSITE, the factors
// top * (k[0] + k[1] * below's alpha) + below * (k[2] + k[3] * top's alpha).
typedef struct op_numbers {
  float k[4];
} op_numbers;

typedef struct op_pixels {
  device_image image; // PIXELS_RGBA8
  int32_t shift[2];
  uint32_t colored; // else the alpha is enough
} op_pixels;

typedef struct op_planes {
  filter_planes planes;
  int32_t shift[2];
} op_planes;

// Pixel x lies at x * scale + origin in the planes, which reach a sample further on every side. An
// axis whose scale is below 1 is smoothed by a quadratic B-spline.
typedef struct op_enlarge {
  filter_planes planes;
  float scale[2], origin[2];
} op_enlarge;

typedef struct op_warp {
  device_image image; // PIXELS_RGBA8
  float matrix[6];    // from a pixel's number to where its centre lies in the image
} op_warp;

// Up to `seam`, a position is shifted by `before`. From there on it is `after` plus the distance
// from the seam modulo `period`.
typedef struct tile_axis {
  int32_t seam, before, after, period;
} tile_axis;

typedef struct op_tile {
  filter_planes planes;
  tile_axis axes[2];
} op_tile;

typedef struct op_displace {
  op_enlarge from; // the input, which may have larger pixels; it is not smoothed
  float scale[2];
  uint32_t channels[2]; // 0 to 3: red, green, blue, alpha
} op_displace;

// The weights follow, in the order of the pixels that they meet.
typedef struct op_convolve {
  op_planes from;
  filter_planes peaks; // the greatest alpha in each 4x4 block of `from`, if it has a plane
  int32_t columns, rows, target[2];
  uint32_t spread; // SPREAD_* of kernels/render/sample.h
  uint32_t preserve_alpha;
  float bias;
} op_convolve;

typedef struct op_light {
  op_planes from;
  uint32_t specular, distant, spot;
  float position[3]; // of a distant light, the unit vector towards it
  float axis[3];     // of a spot light, the unit vector from it
  float color[3];
  float surface_scale, reflectance, shininess;
  float focus, cone_cosine, cone_sharpness;
} op_light;

enum { NOISE_CELLS = 256 };

// The lattice follows: NOISE_CELLS words of a permutation, then for each cell a gradient for each
// of the four channels, as | y: 16 | x: 16 |, signed, with 1 at 32767.
typedef struct op_noise {
  float step[2], origin[2]; // in cells of the first octave
  float period[2];
  uint32_t octaves, fractal;
} op_noise;

typedef struct op_matrix {
  float rows[20];
} op_matrix;

enum { TRANSFER_NONE, TRANSFER_TABLE, TRANSFER_DISCRETE, TRANSFER_POWER };

typedef struct transfer_function {
  uint32_t kind;
  uint32_t first, count; // of its values, among those that follow the operands
  float factor, exponent, offset;
} transfer_function;

typedef struct op_transfer {
  transfer_function functions[4];
} op_transfer;
