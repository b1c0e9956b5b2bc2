// The image kernels: transpose, copy and block min/max of matrices in device buffers.
#pragma once

#include "kernels/formats/matrix.h"
#include "platforms/device.h"

typedef struct skr_matrices {
  const skr_buffer *buffer;
  matrix_layout layout;
} skr_matrices;

typedef enum skr_transpose_variant {
  SKR_TRANSPOSE_TILED,      // the usual one
  SKR_TRANSPOSE_LOW_HEIGHT, // for a few rows
  SKR_TRANSPOSE_LOW_WIDTH,  // for a few columns
  SKR_TRANSPOSE_SMALL,      // for matrices that would not fill a tile
  SKR_TRANSPOSE_LARGE,      // has 64-bit indices, and on a CPU writes past the caches
  SKR_TRANSPOSE_VARIANTS,
} skr_transpose_variant;

// `from` and `to` may share a buffer, but no element.
typedef struct skr_transposition {
  skr_matrices from, to;
  uint32_t width, height; // of each matrix of `from`
  uint32_t count;
  uint32_t element_size; // 1, 2, 4 or 8
} skr_transposition;

// skr_transpose() takes the variant that suits the matrix. Tests and benchmarks may name any.
skr_transpose_variant skr_transpose_variant_for(const skr_device *device,
                                                const skr_transposition *job);
skr_status skr_transpose(skr_device *device, const skr_transposition *job);
skr_status skr_transpose_by(skr_device *device, const skr_transposition *job,
                            skr_transpose_variant variant);

// Copies one matrix of 32-bit words.
skr_status skr_copy_matrix(skr_device *device, skr_matrices from, skr_matrices to, uint32_t width,
                           uint32_t height);

// The results are two planes of floats in `to`, with an element for each 4x4 block of `from`.
typedef struct skr_minmax {
  skr_matrices from;
  uint32_t element; // MINMAX_*
  uint32_t width, height;
  const skr_buffer *to;
  uint32_t least, greatest, stride; // in words
} skr_minmax;

// The wide variant is the faster, and is taken if the rows are aligned for it.
bool skr_minmax_can_be_wide(const skr_device *device, const skr_minmax *job);
skr_status skr_block_minmax(skr_device *device, const skr_minmax *job);
skr_status skr_block_minmax_by(skr_device *device, const skr_minmax *job, bool wide);
