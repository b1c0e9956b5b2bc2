// Pictures: finished drawings, free of any size or device, and the calls that turn them to pixels.
//
// A context keeps much of the work of drawing a picture, within skr_context_set_cache_budget(), so
// that the next frame costs less. Once the picture is released, the context frees that when it next
// draws. skrender/scene.h looks inside a picture.
#ifndef SKRENDER_PICTURE_H
#define SKRENDER_PICTURE_H

#include <skrender/base.h>
#include <skrender/canvas.h>
#include <skrender/surface.h>

SKR_API skr_picture *skr_picture_retain(const skr_picture *picture);
SKR_API void skr_picture_release(skr_picture *picture);

// A box around all that the picture draws; not always the tightest. False if it draws nothing.
SKR_API bool skr_picture_bounds(const skr_picture *picture, skr_rect *bounds);

typedef enum skr_debug_view {
  SKR_DEBUG_NONE,
  SKR_DEBUG_HEAT,  // keys per tile
  SKR_DEBUG_TILES, // which tiles are empty, solid, cut by edges, or in groups
} skr_debug_view;

typedef struct skr_view {
  skr_affine transform; // from the picture to pixels
  skr_color background; // every pixel is written, starting from this
  skr_antialias antialias;
  skr_debug_view debug;
  skr_rect clip; // in pixels: outside it only the background shows. All zeros means none.
} skr_view;

#define SKR_VIEW_INIT                                                                              \
  {                                                                                                \
    SKR_AFFINE_IDENTITY, {0, 0, 0, 0}, SKR_ANTIALIAS_AREA, SKR_DEBUG_NONE, {                       \
      0, 0, 0, 0                                                                                   \
    }                                                                                              \
  }

// Whether every pixel is sure to be opaque, or to have equal red, green and blue. An encoder can
// then store less. From here on, `view` may be NULL.
SKR_API bool skr_picture_opaque(const skr_picture *picture, const skr_view *view, uint32_t width,
                                uint32_t height);
SKR_API bool skr_picture_gray(const skr_picture *picture, const skr_view *view);

// Draws into the caller's memory.
SKR_API skr_status skr_picture_draw(skr_context *context, const skr_picture *picture,
                                    const skr_view *view, const skr_pixels *target);

// Draws into device memory.
SKR_API skr_status skr_picture_render(skr_context *context, const skr_picture *picture,
                                      const skr_view *view, skr_surface *surface);

// Draw over the pixels that are there, as a group with this opacity and blend mode. The view's
// transform places the picture, and its background lies under it, within its clip. A pixel on
// which nothing falls keeps its bytes.
SKR_API skr_status skr_picture_draw_over(skr_context *context, const skr_picture *picture,
                                         const skr_view *view, float opacity, skr_blend blend,
                                         const skr_pixels *target);
SKR_API skr_status skr_picture_render_over(skr_context *context, const skr_picture *picture,
                                           const skr_view *view, float opacity, skr_blend blend,
                                           skr_surface *surface);

// Receives the rows from `y` on. They may be changed, and are gone when the call returns. Any
// status but SKR_OK ends the drawing with that status.
typedef skr_status (*skr_band_callback)(void *user, uint32_t y, const skr_pixels *band);

// Draws from top to bottom in bands, within bounded memory. Every band but the last has a multiple
// of 32 rows. With no callback the bands are drawn and never read back, for timing.
SKR_API skr_status skr_picture_stream(skr_context *context, const skr_picture *picture,
                                      const skr_view *view, uint32_t width, uint32_t height,
                                      skr_format format, skr_band_callback callback, void *user);

#endif
