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

#endif
