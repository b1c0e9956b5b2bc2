// Helpers: other threads that style and record parts of a large document.
//
// A helper opens the document once more, over the same tree. It has its own styler, caches and
// canvas, so it shares nothing that changes. A run of siblings is cut into chunks, the helpers take
// those in turn, and their pictures are merged. The result draws the same bytes as one recording.
//
// Fonts and the program's callbacks belong to one thread, so a helper cannot set text or load a
// file. If it comes to that, or fails in any other way, the walk records the run itself and goes on
// without helpers. So every error is found and reported in the ordinary way.
#pragma once

#include "svg/convert.h"

// Siblings, from `first` up to `after`, which may be NULL.
typedef struct skr_sibling_run {
  const skr_node *first, *after;
} skr_sibling_run;

enum { SKR_MAX_HELPERS = 16, SKR_MAX_HELPER_CHUNKS = 8 * SKR_MAX_HELPERS };

// Records the chunks, which follow each other, on `helper_count` threads, which are no more than
// the chunks. If `*done` stays false, nothing has been recorded.
skr_status skr_svg_record_with_helpers(skr_svg *svg, const skr_item *parent,
                                       const skr_sibling_run *chunks, uint32_t chunk_count,
                                       uint32_t helper_count, skr_extent *extent, bool *done);

// Accepts NULL.
void skr_helpers_destroy(struct skr_helpers *helpers);
