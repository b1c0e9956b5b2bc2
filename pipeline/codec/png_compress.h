// Compresses one strip of a PNG: chooses its filter, and which of the three ways to deflate it.
#pragma once

#include "codec/deflate.h"
#include "codec/encoder.h"
#include "codec/png_filter.h"
#include "codec/png_format.h"

typedef struct skr_png_compressor skr_png_compressor;

// It keeps `format`, and has memory for each of `workers` threads and for `slots` compressed
// strips. The caller destroys it even if this fails.
skr_status skr_png_compressor_create(const skr_encoder *encoder, const skr_png_format *format,
                                     uint32_t workers, uint32_t slots, uint32_t strip_rows,
                                     skr_png_compressor **compressor);
void skr_png_compressor_destroy(skr_png_compressor *compressor);

// The caller sets the piece's `from_size` and `last`. The bytes stay until the slot is used again.
// A job may call it.
void skr_png_compress(const skr_png_compressor *compressor, uint32_t worker, uint32_t slot,
                      const skr_png_strip *strip, skr_deflate_piece *piece);
