// The retained level: the pipeline's own objects, for programs that draw much the same again.
//
//   path --upload--> path handle --raster builder--> raster --composition--> layers of tiles
//                                                                              | styling
//                                                                              v
//                                                                           surface
//
// Each step is kept. A new colour reruns only render. A new order, or a pan by whole tiles, reruns
// place, sort and render. Work is queued, and done in one batch by the next render.
//
// Destroy builders, compositions and stylings before their context. Handles end with it.
#ifndef SKRENDER_PIPELINE_H
#define SKRENDER_PIPELINE_H

#include <skrender/base.h>
#include <skrender/canvas.h>
#include <skrender/path.h>
#include <skrender/surface.h>

// Handles are counted and checked: one that has lost its last reference is SKR_ERROR_ARGUMENT from
// then on. Each comes with one reference, and none is 0.
typedef uint64_t skr_path_handle;
typedef uint64_t skr_raster;

// The side of a tile on the context's device, in pixels. It divides 32.
SKR_API skr_status skr_context_tile_size(skr_context *context, uint32_t *pixels);

// What is alive in the block pool, the paths and kept rasters of pictures included. The library
// owns this struct.
typedef struct skr_pool_usage {
  uint64_t paths, rasters;
  uint64_t used_bytes, pool_bytes;
} skr_pool_usage;

// `*usage` is valid until the next call with this context.
SKR_API skr_status skr_context_pool_usage(skr_context *context, const skr_pool_usage **usage);

// ---- Paths

SKR_API skr_status skr_path_upload(skr_context *context, const skr_path *path,
                                   skr_path_handle *handle);
SKR_API skr_status skr_path_handle_retain(skr_context *context, skr_path_handle handle);
SKR_API skr_status skr_path_handle_release(skr_context *context, skr_path_handle handle);

// ---- Rasters

typedef struct skr_raster_builder skr_raster_builder;

// Rasters are culled to `view`, a box of pixels of at most 65,000 a side. To pan, make it larger
// than the surface: showing a part that was culled is SKR_ERROR_ARGUMENT.
SKR_API skr_status skr_raster_builder_create(skr_context *context, skr_rect view,
                                             skr_raster_builder **builder);
SKR_API void skr_raster_builder_destroy(skr_raster_builder *builder);

// `transform` leads from the path to pixels, and may be NULL. A raster does not need its path
// handle to live on. A stroke that does not scale is in pixels.
SKR_API skr_status skr_raster_builder_fill(skr_raster_builder *builder, skr_path_handle path,
                                           const skr_affine *transform, skr_fill_rule rule,
                                           skr_raster *raster);
SKR_API skr_status skr_raster_builder_stroke(skr_raster_builder *builder, skr_path_handle path,
                                             const skr_affine *transform, const skr_stroke *stroke,
                                             skr_raster *raster);

SKR_API skr_status skr_raster_retain(skr_context *context, skr_raster raster);
SKR_API skr_status skr_raster_release(skr_context *context, skr_raster raster);

// ---- Compositions

typedef struct skr_composition skr_composition;

// Layers are numbered below this, and higher ones lie in front.
#define SKR_LAYER_COUNT (1U << 24)

typedef struct skr_tile_box {
  int32_t x0, y0, x1, y1;
} skr_tile_box;

SKR_API skr_status skr_composition_create(skr_context *context, skr_composition **composition);
SKR_API void skr_composition_destroy(skr_composition *composition);

// Puts a raster on a layer, moved by whole tiles and then confined to `clip` unless that is NULL.
// The composition keeps its own reference. A raster may be placed many times, in any order of
// layers, and a layer may have many rasters.
SKR_API skr_status skr_composition_place(skr_composition *composition, skr_raster raster,
                                         uint32_t layer, int32_t tiles_x, int32_t tiles_y,
                                         const skr_tile_box *clip);

// Moves everything, clips too, by whole tiles from where it was placed.
SKR_API void skr_composition_set_pan(skr_composition *composition, int32_t tiles_x,
                                     int32_t tiles_y);

// Takes all rasters off.
SKR_API void skr_composition_reset(skr_composition *composition);

// ---- Stylings

typedef struct skr_styling skr_styling;

// The background and every layer start transparent.
SKR_API skr_status skr_styling_create(skr_context *context, skr_styling **styling);
SKR_API void skr_styling_destroy(skr_styling *styling);

SKR_API void skr_styling_set_background(skr_styling *styling, skr_color color);
SKR_API skr_status skr_styling_set_color(skr_styling *styling, uint32_t layer, skr_color color);
// The same for `count` layers from `first` on, and several times as fast.
SKR_API skr_status skr_styling_set_colors(skr_styling *styling, uint32_t first,
                                          const skr_color *colors, size_t count);

// Each paints a layer as the canvas's shader of that kind would, until it is given another paint.
// The shader lies in the composition's pixels, and moves with its pan.
SKR_API skr_status skr_styling_set_gradient(skr_styling *styling, uint32_t layer,
                                            const skr_gradient *gradient, float opacity);
SKR_API skr_status skr_styling_set_image(skr_styling *styling, uint32_t layer,
                                         const skr_image *image, const skr_affine *transform,
                                         skr_sampling sampling, skr_spread spread, float opacity);

// The layers from `first` up to `end` are drawn apart, and then composited as one.
typedef struct skr_layer_group {
  uint32_t first, end;
  uint32_t clip_layers; // so many of the first are not shown: the rest show where they are opaque
  float opacity;
  skr_blend blend;
} skr_layer_group;

#define SKR_LAYER_GROUP_INIT                                                                       \
  { 0, 0, 0, 1, SKR_BLEND_NORMAL }

// Groups may nest, and of two with the same layers the later one is inside. Rendering reports any
// that overlap otherwise.
SKR_API skr_status skr_styling_add_group(skr_styling *styling, const skr_layer_group *group);
SKR_API void skr_styling_clear_groups(skr_styling *styling);

// ---- Drawing

// Brings every pixel of the surface up to date. If only colours have changed since these three last
// met, it draws just the tiles of the layers from the lowest to the highest that changed.
//
// What an opaque layer hides is dropped when placing, so making such a layer translucent, or
// grouping it, reruns place too.
SKR_API skr_status skr_composition_render(skr_composition *composition, skr_styling *styling,
                                          skr_surface *surface);

#endif
