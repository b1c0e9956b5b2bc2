// Reduces pixels to a palette of at most 256 colours, for GIF and for indexed PNG.
//
//   skr_quantizer_add(quantizer, &pixels);   // any number of bands or frames
//   const skr_palette *palette = skr_quantizer_choose(quantizer);
//   skr_quantizer_map(quantizer, &pixels, 0, 0, indices, pixels.width);
//
// Pixels are in SKR_FORMAT_RGBA. If they have no more colours than the palette holds, nothing is
// lost. Otherwise large flat areas still keep their exact colour, opaque pixels stay opaque, and
// transparent ones stay transparent.
//
// Only skr_quantizer_create() allocates or reports, so a job may make the other calls. A quantizer
// serves one thread at a time.
#pragma once

#include "base/env.h"

enum { SKR_MAX_PALETTE = 256 };

typedef struct skr_palette {
  uint32_t count;
  uint32_t first_opaque; // entries with an alpha under 255 come first, as PNG's tRNS wants
  bool has_transparent;  // entry 0 is transparent black, and all transparent pixels map to it
  uint8_t colors[SKR_MAX_PALETTE][4]; // RGBA, not premultiplied
} skr_palette;

typedef enum skr_dither {
  SKR_DITHER_NONE,
  // A fixed pattern mixes two entries. An index depends only on the pixel's colour and position, so
  // what stands still in an animation does not shimmer, and rectangles can be mapped by themselves.
  SKR_DITHER_ORDERED,
  // Floyd-Steinberg, which is truer to the colours. Map the whole picture in one call.
  SKR_DITHER_DIFFUSION,
} skr_dither;

typedef struct skr_quantizer_options {
  uint32_t max_colors; // 2 to 256, the transparent entry included
  skr_dither dither;
  uint32_t max_width;       // of the pixels to map; only SKR_DITHER_DIFFUSION needs it
  bool binary_alpha;        // as in GIF: an alpha under 128 is transparent, and any other opaque
  bool reserve_transparent; // entry 0 is transparent even if no pixel is
} skr_quantizer_options;

typedef struct skr_quantizer skr_quantizer;

skr_status skr_quantizer_create(skr_env *env, const skr_quantizer_options *options,
                                skr_quantizer **quantizer);
void skr_quantizer_destroy(skr_quantizer *quantizer);

// Counts the pixels' colours towards the next palette.
void skr_quantizer_add(skr_quantizer *quantizer, const skr_pixels *pixels);

// Chooses a palette, of one entry or more, for the pixels that were added since the last choice. It
// lasts until the next.
const skr_palette *skr_quantizer_choose(skr_quantizer *quantizer);

// Writes each pixel's index in the last palette, in rows that are `stride` bytes apart. The pixels
// need not have been added. (x, y) is their position in the picture, for the ordered dither.
void skr_quantizer_map(skr_quantizer *quantizer, const skr_pixels *pixels, uint32_t x, uint32_t y,
                       uint8_t *indices, size_t stride);
