// The size of the output and the transform into it, from the output options. This is pure
// arithmetic: the sizes are whole numbers, but the caller must check them against the limits.
#pragma once

#include <skrender/output.h>

typedef struct skr_layout {
  double width, height;
  skr_affine transform; // from the document to pixels
  skr_rect shown;       // the pixels that the source lands on
} skr_layout;

// `source` is the part of the document to show, and is not empty. `drawing` is the bounding box of
// what is drawn, which only SKR_AREA_CROPPED uses.
skr_layout skr_lay_out(const skr_output_options *options, skr_rect source, skr_rect drawing);
