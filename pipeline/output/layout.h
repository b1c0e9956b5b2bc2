// Layout: the size of a picture and the transform into it, from the output options. It is only
// arithmetic; sizes are whole numbers but may be beyond any limit.
#pragma once

#include <skrender/output.h>

typedef struct skr_layout {
  double width, height;
  skr_affine transform; // from the document to pixels
  skr_rect shown;       // the pixels that the source lands on
} skr_layout;

// `source` is the part of the document to show, and is not empty. `drawing` is the box around what
// is drawn, which only SKR_AREA_CROPPED uses.
skr_layout skr_lay_out(const skr_output_options *options, skr_rect source, skr_rect drawing);
