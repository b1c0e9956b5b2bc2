// A strip's scanlines as runs of equal pixels, and their compression straight from those runs.
//
// Drawings are mostly long runs, and there the libraries fall short. ISA-L codes each 258 bytes of
// a run as a copy from far away, which triples the file of a flat picture, and zlib is ten times as
// slow. After one pass over the pixels the cost here follows the number of runs, and no scanline is
// ever written out.
#pragma once

#include "codec/deflate.h"
#include "codec/deflate_block.h"
#include "codec/png_filter.h"

// Equal pixels side by side, after filtering. It ends where the next one starts. A row's filter
// byte is a run too, whose value has that byte throughout, so that any part of it equals any other.
typedef struct skr_pixel_run {
  uint32_t value; // the bytes of one pixel, the first lowest
  uint32_t start; // in the scanlines
} skr_pixel_run;

// One thread's memory. Only as much of it is touched as a strip has runs.
typedef struct skr_run_scratch {
  skr_pixel_run *runs;
  skr_token *tokens;
  uint32_t max_runs;   // besides a few spare ones
  uint32_t max_tokens; // a block ends when it has about so many
} skr_run_scratch;

// Sets the limits for strips of up to this size, and returns the bytes that the second call needs.
size_t skr_run_scratch_plan(uint32_t width, uint32_t rows, skr_run_scratch *scratch);
void skr_run_scratch_place(skr_run_scratch *scratch, void *memory);

static inline uint32_t skr_pixel_run_size(const skr_pixel_run *run) {
  return run[1].start - run->start;
}

// For the loops that are compiled once for each number of channels.
#define SKR_SPECIALISED static inline __attribute__((always_inline))

// Sets the piece's bytes and checksum to those of the strip's scanlines, or returns false if the
// strip has over `max_runs`. `row` has room for one row of RGBA.
bool skr_png_deflate_runs(const skr_png_strip *strip, skr_png_filter filter, uint64_t max_runs,
                          uint8_t *row, const skr_run_scratch *scratch, skr_deflate_piece *piece);

// Likewise, for the runs of equal bytes in scanlines that are written out, as those of a palette.
bool skr_png_deflate_byte_runs(uint64_t max_runs, const skr_run_scratch *scratch,
                               skr_deflate_piece *piece);

// png_matcher.c: the runs are numbered from 1. One of no size lies before them, and three follow.
void skr_match_runs(const skr_run_scratch *scratch, uint32_t count, uint32_t channels,
                    bool filtered, skr_deflate_piece *piece);
