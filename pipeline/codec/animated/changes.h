// Finds what differs between two frames, and cuts it out. A frame here is an array of pixels with
// no gap between rows, each a word with the bytes R, G, B and A in memory.
#pragma once

#include "codec/animated/queue.h"

#define SKR_NO_PIXELS ((skr_pixel_box){UINT32_MAX, UINT32_MAX, 0, 0})

static inline bool skr_box_has_pixels(skr_pixel_box box) {
  return box.x0 < box.x1;
}

static inline skr_pixel_box skr_join_boxes(skr_pixel_box a, skr_pixel_box b) {
  return (skr_pixel_box){SKR_MIN(a.x0, b.x0), SKR_MIN(a.y0, b.y0), SKR_MAX(a.x1, b.x1),
                         SKR_MAX(a.y1, b.y1)};
}

// Copies a box of RGBA pixels into a frame. With `binary_alpha`, a pixel becomes opaque or zero.
void skr_import_box(const skr_pixels *pixels, skr_pixel_box box, bool binary_alpha,
                    uint32_t *frame);

// `from` may be NULL, for transparent pixels.
void skr_copy_box(const uint32_t *from, uint32_t *to, uint32_t width, skr_pixel_box box);

// The box around the pixels within `box` that differ; and around those that have become zero.
skr_pixel_box skr_find_changes(const uint32_t *old, const uint32_t *new, uint32_t width,
                               skr_pixel_box box);
skr_pixel_box skr_find_erasures(const uint32_t *old, const uint32_t *new, uint32_t width,
                                skr_pixel_box box);

// Copies a box of `new` into `part`, which has the box's size, but leaves each square of `grain`
// pixels transparent that is as in `old`. Returns the share of squares that differ. Drawn over
// `old`, that gives `new` only if those squares are opaque; otherwise this returns infinity.
double skr_cut_with_holes(const uint32_t *old, const uint32_t *new, uint32_t width,
                          skr_pixel_box box, uint32_t grain, uint32_t *part);
