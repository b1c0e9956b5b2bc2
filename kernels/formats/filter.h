// What the host and the filter kernels share: the layout of images between primitives, how a launch
// is cut into tasks, and the bytecode in which a chain of primitives is written.
#pragma once

#include "kernels/formats/image.h"
#include "kernels/formats/panel.h"

// An image between two primitives, as premultiplied floats with one plane for each channel. Alpha
// comes first, then red, green and blue. An image that is black, or whose colour nobody reads, has
// only the alpha plane. A kernel may load a vector that overhangs either end of a row.
typedef struct filter_planes {
  uint32_t offset;     // in the heap, in words
  uint32_t stride;     // from row to row, in words
  uint32_t plane_size; // from plane to plane, in words
  uint32_t width, height;
  uint32_t count; // 1 or 4
} filter_planes;

// Rows are padded to a multiple of this many pixels. That is one run, the pixels that a CPU
// processes together, so a kernel can always store a whole run.
enum { FILTER_ROW_ALIGNMENT = 32 };

// The heap offset of row `y` of a plane.
INLINE uint32_t plane_row(filter_planes planes, uint32_t plane, uint32_t y) {
  return planes.offset + plane * planes.plane_size + y * planes.stride;
}

// ---- Tasks
//
// A launch covers its area with rectangular patches, in the order that the config chooses (see
// panel.h). On a CPU a patch is one task, with rows long enough for the prefetcher. On a GPU each
// pixel is a task, and a row of a patch is one coalesced load.

enum { CPU_PATCH_WIDTH = 128, CPU_PATCH_HEIGHT = 16, GPU_PATCH_WIDTH = 32, GPU_PATCH_HEIGHT = 4 };

// The part of the target that one launch covers: rows `top` to `bottom`, at full width.
typedef struct filter_area {
  panel_grid patches;
  uint32_t tasks;
  uint32_t width, top, bottom;
} filter_area;

// Row y of `to` is the weighted sum of the `taps` rows of `from` that begin at y * step + first. A
// `step` above 1 downsamples.
typedef struct blur_params {
  filter_area area;
  filter_planes from, to;
  int32_t first, step, taps;
  uint32_t weights; // the heap offset of `taps` floats
} blur_params;

// Row y of `to` is the maximum of the `window` rows of `from` that begin at y + first. With a
// `sign` of -1 it is their minimum. One row of `area` stands for a segment of `window` rows of
// `to`.
typedef struct morphology_params {
  filter_area area;
  filter_planes from, to;
  int32_t first, window;
  float sign;
} morphology_params;

// ---- Programs
//
// A chain of primitives is fused into one program for a stack machine, which runs once for each
// pixel of the target. The stack holds premultiplied colours, and the one that is left at the end
// is the result. An operation is a header word followed by its operands:
//
//   | words of operands: 24 | kind: 8 |  operands ...
//
// Positions are in pixels of the target. Adding an image's `shift` gives the pixel of that image.

// The stack is small so that it fits in registers or the first cache. The host stores a result
// before its program would need more.
enum { FILTER_STACK_DEPTH = 4, FILTER_OP_KIND_BITS = 8 };

// The kernel tells the three groups apart by their order. The type of each one's operands is on its
// right.
typedef enum filter_op_kind {
  // These push a colour.
  OP_COLOR,    // op_numbers
  OP_PIXELS,   // op_pixels
  OP_PLANES,   // op_planes
  OP_UPSAMPLE, // op_scaled_planes, with one spare sample on every side
  OP_WARP,     // op_warp
  OP_TILE,     // op_tile
  OP_CONVOLVE, // op_convolve
  OP_LIGHT,    // op_light
  OP_NOISE,    // op_noise
  // Outside its box, this pushes transparent black and skips the operations that it guards.
  OP_GUARD, // op_guard
  // These replace the colour on top.
  OP_CROP, // op_box; it ends what a guard has begun
  OP_TO_LINEAR,
  OP_TO_SRGB,
  OP_UNPREMULTIPLY,
  OP_MATRIX,   // op_matrix
  OP_TRANSFER, // op_transfer
  OP_DISPLACE, // op_displace; the colour on top is that of the displacement map
  // These combine the top two colours into one.
  OP_COMPOSITE,  // op_numbers
  OP_BLEND,      // one word, an skr_blend
  OP_ARITHMETIC, // op_numbers
} filter_op_kind;

// The target is `planes` if its count is not 0, and `pixels` otherwise.
typedef struct program_params {
  filter_area area;
  filter_planes planes;
  device_image pixels;
  uint32_t start, end; // heap offsets of the program
} program_params;

typedef struct op_box {
  int32_t x0, y0, x1, y1;
} op_box;

typedef struct op_guard {
  op_box box;
  uint32_t guarded; // the words to skip
} op_guard;

// For OP_COLOR these are premultiplied red, green, blue and alpha. For OP_ARITHMETIC they are k1 to
// k4 of feComposite. For OP_COMPOSITE they give any Porter-Duff operator as
//
//   top * (k[0] + k[1] * below.alpha) + below * (k[2] + k[3] * top.alpha)
typedef struct op_numbers {
  float k[4];
} op_numbers;

typedef struct op_pixels {
  device_image image; // PIXELS_RGBA8
  int32_t shift[2];
  uint32_t colored; // 0 if only alpha is read
} op_pixels;

typedef struct op_planes {
  filter_planes planes;
  int32_t shift[2];
} op_planes;

// Planes with fewer samples than the target has pixels. Pixel x lies at x * scale + origin in them.
typedef struct op_scaled_planes {
  filter_planes planes;
  float scale[2], origin[2];
} op_scaled_planes;

// Samples an image bilinearly under an affine transform.
typedef struct op_warp {
  device_image image; // PIXELS_RGBA8
  float matrix[6];    // from a target pixel's index to the position of its centre in the image
} op_warp;

// One axis of feTile. `seam` is the first position in the target at which a copy of the tile
// begins. Position x reads the planes at
//
//   x + before                       if x < seam
//   after + (x - seam) mod period    otherwise
typedef struct tile_axis {
  int32_t seam, before, after, period;
} tile_axis;

typedef struct op_tile {
  filter_planes planes;
  tile_axis axes[2];
} op_tile;

typedef struct op_displace {
  op_scaled_planes from; // the input, of which the nearest sample is taken
  float scale[2];        // in pixels of the target
  uint32_t channels[2];  // 0 to 3: red, green, blue, alpha
} op_displace;

// The weights follow as floats, row by row. They are already flipped, and divided by the divisor.
typedef struct op_convolve {
  op_planes from;
  filter_planes block_max; // the maximum alpha of each 4x4 block of `from`, unless its count is 0
  int32_t columns, rows, target[2];
  uint32_t spread; // the edge mode, as SPREAD_* of kernels/render/sample.h
  uint32_t preserve_alpha;
  float bias;
} op_convolve;

typedef struct op_light {
  op_planes from;
  uint32_t specular, distant, spot;
  float position[3]; // for a distant light, the unit vector towards it
  float axis[3];     // the unit vector along which a spot light points
  float color[3];
  float surface_scale;
  float reflectance;                    // diffuseConstant or specularConstant
  float shininess;                      // the surface's specularExponent
  float focus;                          // a spot light's specularExponent
  float cone_cosine, cone_inverse_sine; // of its limitingConeAngle
} op_light;

// The size of the noise lattice is fixed by Filter Effects. Its gradients are unit vectors in
// 16-bit fixed point.
enum { NOISE_CELLS = 256, NOISE_GRADIENT_ONE = 32767 };

// The lattice follows the operands. It has NOISE_CELLS words of a permutation, and then for each
// cell one word for each of the four channels, which holds a gradient:
//
//   | y: 16, signed | x: 16, signed |
typedef struct op_noise {
  float step[2], origin[2]; // pixel x lies at x * step + origin, in cells of the first octave
  float period[2];          // the cells after which the first octave repeats
  uint32_t octaves, fractal;
} op_noise;

// The four rows of five of feColorMatrix.
typedef struct op_matrix {
  float rows[20];
} op_matrix;

enum { TRANSFER_IDENTITY, TRANSFER_TABLE, TRANSFER_DISCRETE, TRANSFER_POWER };

typedef struct transfer_function {
  uint32_t kind;
  uint32_t first, count; // its part of the values that follow op_transfer
  float factor, exponent, offset;
} transfer_function;

// Red, green, blue and alpha. The values of the tables follow as floats.
typedef struct op_transfer {
  transfer_function functions[4];
} op_transfer;
