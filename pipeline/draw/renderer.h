// The renderer: what a context keeps for drawing.
//
// A drawing is one call that turns a picture or a composition into pixels. It is made of passes
// (pass.h). Filters and pattern tiles are drawn by inner passes into the image heap, before the
// pass that needs them. All passes are queued in order, and nothing is read back until the
// outermost has been rendered. If a buffer proves too small, that pass is lowered and run again.
#pragma once

#include "base/table.h"
#include "draw/imports.h"
#include "draw/resident.h"
#include "stages/heap.h"
#include "stages/stages.h"

struct skr_renderer {
  skr_context *context;
  skr_env *env;
  skr_stages *stages;
  skr_path_builder *builder; // empty between calls
  skr_heap heap;
  skr_buffer band;
  skr_placement placement;
  struct skr_pass *outermost; // and through it the inner ones, which keep their memory
  skr_imports imports;
  uint64_t last_serial; // that a pass, a resident or a memo has been given
  uint64_t seed;        // of hashes; it differs from run to run, so that no document can aim at one

  // Kept work. The tables lead to the cache's entries.
  skr_cache cache;
  skr_table pictures, residents; // by picture, and by serial number
  skr_table paths, rasters, images;
  skr_pins pinned_pictures; // those of the last drawing
  bool warm;                // an earlier drawing has left buffers or kept work

  // The drawing in hand.
  uint64_t resident_serial; // of its picture
  skr_antialias antialias;
  struct skr_pass *pass;                            // the innermost
  double filter_overdraw;                           // as in skr_filter_source
  uint64_t dash_count, node_count, free_node_count; // the last do not count towards the limit
  uint32_t depth;
};

// Opens the device if need be.
skr_status skr_renderer_of(skr_context *context, skr_renderer **renderer);

// Each drawing lies between these two. Its pictures are made resident just after the first. The
// second returns true if the drawing should be tried again: it ran short of memory, and what
// earlier ones had left has now been freed.
void skr_drawing_begin(skr_renderer *renderer);
bool skr_drawing_end(skr_renderer *renderer, skr_status status);

bool skr_is_short_of_memory(const skr_renderer *renderer, skr_status status);

// Starts an attempt at an outermost pass. A heap of more than `heap_bytes` is SKR_ERROR_MEMORY.
skr_status skr_attempt_begin(skr_renderer *renderer, skr_antialias antialias, size_t heap_bytes);

// After an attempt that overflowed: drops the images in the heap, which may not be whole.
void skr_attempt_discard(skr_renderer *renderer);

// After an attempt that failed: frees all that the next one can make again.
void skr_renderer_trim(skr_renderer *renderer);
