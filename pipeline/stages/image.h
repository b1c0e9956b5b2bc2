// Launches the image kernels, which transpose, copy and summarise matrices in device buffers.
// Filters use them, and so do rotating and trimming a finished picture.
#pragma once

#include "kernels/formats/matrix.h"
#include "platforms/device.h"

// A batch of matrices of one size.
typedef struct skr_matrices {
  const skr_buffer *buffer;
  matrix_layout layout;
} skr_matrices;

typedef enum skr_transpose_variant {
  SKR_TRANSPOSE_TILED,      // the usual one
  SKR_TRANSPOSE_LOW_HEIGHT, // for a few rows
  SKR_TRANSPOSE_LOW_WIDTH,  // for a few columns
  SKR_TRANSPOSE_SMALL,      // for matrices that would not fill a tile
  SKR_TRANSPOSE_LARGE,      // has 64-bit indices, and on a CPU bypasses the caches
  SKR_TRANSPOSE_VARIANTS,
} skr_transpose_variant;

// `from` and `to` may be in the same buffer, but must not overlap.
typedef struct skr_transposition {
  skr_matrices from, to;
  uint32_t width, height; // of each matrix of `from`
  uint32_t count;         // of matrices
  uint32_t element_size;  // 1, 2, 4 or 8 bytes
} skr_transposition;

// skr_transpose() chooses the variant that suits the matrix. Any variant gives the right result for
// any matrix of ordinary size, and tests and benchmarks can name one.
skr_transpose_variant skr_transpose_variant_for(const skr_device *device,
                                                const skr_transposition *job);
skr_status skr_transpose(skr_device *device, const skr_transposition *job);
skr_status skr_transpose_by(skr_device *device, const skr_transposition *job,
                            skr_transpose_variant variant);

// Copies one matrix of 32-bit words.
skr_status skr_copy_matrix(skr_device *device, skr_matrices from, skr_matrices to, uint32_t width,
                           uint32_t height);

// Finds the minimum and the maximum of each 4x4 block of `from`, and writes them as two planes of
// floats in `to`.
typedef struct skr_minmax {
  skr_matrices from;
  uint32_t element; // MINMAX_*
  uint32_t width, height;
  const skr_buffer *to;
  uint32_t least, greatest, stride; // the offsets of the two planes, and their stride, in words
} skr_minmax;

// skr_block_minmax() uses the wide variant, which loads whole vectors, if the rows are aligned for
// it.
bool skr_minmax_can_be_wide(const skr_device *device, const skr_minmax *job);
skr_status skr_block_minmax(skr_device *device, const skr_minmax *job);
skr_status skr_block_minmax_by(skr_device *device, const skr_minmax *job, bool wide);
