// The compressed strips of the last PNG of a series, for the next one to use where its rows are the
// same. Strips share nothing, so the file is the one that compressing them again would give.
#pragma once

#include "codec/deflate.h"
#include "codec/png_format.h"

// All zeros is empty.
typedef struct skr_png_memory {
  skr_png_format format;
  skr_compression compression;
  uint32_t strip_rows, strip_count;
  skr_deflate_piece *strips; // each owns its `to`, which is NULL if it is not known
} skr_png_memory;

// The owner calls these for all that differs from the last picture, and frees the memory if the
// picture's size does.
void skr_png_memory_forget(skr_png_memory *memory, uint32_t first_row, uint32_t end_row);
void skr_png_memory_free(skr_png_memory *memory);

// For the writer. Beginning a file forgets all strips if those were stored in another way.
skr_status skr_png_memory_begin(skr_png_memory *memory, const skr_encoder *encoder,
                                const skr_png_format *format, uint32_t strip_rows);
skr_status skr_png_memory_keep(skr_png_memory *memory, skr_env *env, uint32_t strip,
                               const skr_deflate_piece *piece);
