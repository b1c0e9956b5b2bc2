// Images: immutable pixels to paint with.
#ifndef SKRENDER_IMAGE_H
#define SKRENDER_IMAGE_H

#include <skrender/base.h>

typedef struct skr_image skr_image;

// Copies `pixels`.
SKR_API skr_status skr_image_create(skr_context *context, const skr_pixels *pixels,
                                    skr_image **image);

// Decodes a PNG, JPEG, GIF, WebP or BMP file held in memory. The bytes tell which it is. As in a
// browser, the picture is turned upright and its colours are converted to sRGB. Of an animation, it
// is the first frame.
SKR_API skr_status skr_image_decode(skr_context *context, const void *bytes, size_t size,
                                    skr_image **image);

// Likewise, but it takes the samples as they are, whatever profile or gamma the file has. This
// suits golden pictures, which many tools label anew when they save them.
SKR_API skr_status skr_image_decode_unmanaged(skr_context *context, const void *bytes, size_t size,
                                              skr_image **image);

// Whether the bytes are a GIF, PNG or WebP file with more than one frame.
SKR_API bool skr_is_animated_image_file(const void *file, size_t size);

// The image's own pixels, in SKR_FORMAT_RGBA. They last as long as it does, and must not be
// changed.
SKR_API const skr_pixels *skr_image_pixels(const skr_image *image);

SKR_API skr_image *skr_image_retain(const skr_image *image);
SKR_API void skr_image_release(skr_image *image);

#endif
