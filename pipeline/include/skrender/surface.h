// Surfaces: pixels in device memory.
#ifndef SKRENDER_SURFACE_H
#define SKRENDER_SURFACE_H

#include <skrender/base.h>

typedef struct skr_surface skr_surface;

// The pixels are undefined until something is rendered. Destroy a surface before its context.
SKR_API skr_status skr_surface_create(skr_context *context, uint32_t width, uint32_t height,
                                      skr_format format, skr_surface **surface);
SKR_API void skr_surface_destroy(skr_surface *surface);

// Copies the pixels to `target`, which has the surface's size and format, and any stride.
SKR_API skr_status skr_surface_read(skr_surface *surface, const skr_pixels *target);

// The smallest box around the pixels that are not transparent; all zeros if there are none.
SKR_API skr_status skr_surface_visible_box(skr_surface *surface, skr_rect *box);

// Makes a new surface of the pixels in `box`, turned clockwise by 0, 90, 180 or 270 degrees. The
// box is one of whole pixels within the surface.
SKR_API skr_status skr_surface_turn(skr_surface *surface, skr_rect box, uint32_t degrees,
                                    skr_surface **turned);

#endif
