// Compresses a strip that is mostly flat colour, straight from its pixels.
#pragma once

#include "codec/deflate.h"
#include "codec/png_filter.h"

// Sets the piece's bytes and checksum to those of the strip's unfiltered scanlines, or returns
// false if the strip has too much detail. `scratch` is aligned, and has room for the scanlines.
bool skr_png_deflate_runs(const skr_png_strip *strip, void *scratch, skr_deflate_piece *piece);
