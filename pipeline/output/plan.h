// What to draw for a document and output options, before it is rotated and encoded.
#pragma once

#include "output/layout.h"

typedef struct skr_plan {
  skr_picture *picture;
  skr_view view;
  double width, height; // whole, unless exact sizes were given
  double padding;
} skr_plan;

// `exact` is NULL for an output of pixels. The caller releases the picture even if this fails.
skr_status skr_plan_output(skr_context *context, const skr_document *document,
                           const skr_output_options *options, const skr_exact_sizes *exact,
                           skr_plan *plan);

// trim.c: shrinks the plan to the pixels that are not transparent, and its padding around them.
skr_status skr_trim_plan(skr_context *context, skr_plan *plan);

// trim.c: the box around those pixels, which is empty if there are none.
skr_status skr_find_touched_pixels(skr_context *context, const skr_plan *plan, skr_rect *box);

// output.c: how a plan's picture is encoded, and whether the encoder looks at all of it first.
skr_encode_options skr_encode_options_for(const skr_output_options *options, const skr_plan *plan);
bool skr_is_inspected(const skr_encode_options *options, uint32_t width, uint32_t height);

// series.c: whether the plan's picture is likely to be one of many that differ little, and how such
// a one is encoded. The bytes are the same either way.
bool skr_continues_series(const skr_context *context, const skr_document *document,
                          const skr_output_options *options, const skr_plan *plan);
skr_status skr_encode_in_series(skr_context *context, const skr_plan *plan,
                                const skr_encode_options *options, skr_write_callback write,
                                void *user);

// rotate.c: as skr_picture_stream(), with the picture turned clockwise by 90, 180 or 270 degrees.
skr_status skr_stream_rotated(skr_context *context, const skr_plan *plan, uint32_t degrees,
                              skr_band_callback callback, void *user);

// Makes the plan show `box` of what it shows now.
void skr_crop_plan(skr_plan *plan, skr_rect box);
