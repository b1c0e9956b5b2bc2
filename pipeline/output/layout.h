// The size of the output and the transform into it, from the output options. This is pure
// arithmetic: the caller must check the sizes against the limits.
#pragma once

#include <skrender/output.h>

typedef struct skr_layout {
  double width, height;
  skr_affine transform; // from the document to pixels
  double padding;
  skr_rect shown; // the pixels that the source lands on
} skr_layout;

// `source` is the part of the document to show, and is not empty. `drawing` is the bounding box of
// what is drawn, which only SKR_AREA_CROPPED uses. Without `exact`, all sizes are whole pixels.
// Returns false if the padding leaves no room.
bool skr_lay_out(const skr_output_options *options, const skr_exact_sizes *exact, skr_rect source,
                 skr_rect drawing, skr_layout *layout);

void skr_scale_layout(skr_layout *layout, double scale, bool whole);
