// The retained objects of skrender/pipeline.h: what those of one context share.
//
// They are a thin face on the renderer. The caller does by hand what lowering does for a picture,
// and decides what is kept. Commands, shaders and the stages are the same.
#pragma once

#include "draw/pass.h"

// In the tiles of the builder's pixels, which begin at `x`, `y` for the raster's own keys.
typedef struct skr_raster_info {
  int32_t x, y;
  skr_tile_box box;    // where it has keys; may be empty
  skr_tile_box whole;  // where it would have them, had it not been culled
  skr_tile_box inside; // the view that it was culled to
} skr_raster_info;

typedef struct skr_retained {
  skr_renderer *renderer;
  skr_stages *stages;
  SKR_ARRAY(skr_path *) paths; // by slot; NULL where a picture has the slot
  SKR_ARRAY(skr_raster_info) rasters;
  // Rasters that are still to be made. Each holds a reference to its path and to itself.
  SKR_ARRAY(raster_command) queue;
  uint64_t dashes;  // in the queue
  uint64_t renders; // so far
  skr_pool_usage usage;
} skr_retained;

skr_status skr_retained_of(skr_context *context, skr_retained **retained);

// Uploads the paths and makes the rasters that are queued. They stay queued if that fails.
skr_status skr_retained_flush(skr_retained *retained);

// Tile coordinates are held within this, so that sums of a few do not overflow.
enum { SKR_FARTHEST_TILE = 1 << 28 };

struct skr_styling {
  skr_context *context;
  layer_color background;
  skr_styles styles;
  SKR_ARRAY(struct skr_added_group) groups;
  bool groups_changed;
  // By layer, or empty while no layer has a shader. Each is NULL, or a picture of just that shader.
  SKR_ARRAY(skr_picture *) shaders;
  // The number of its last render, or 0 if more has changed since than the colours of these layers.
  uint64_t render;
  uint32_t changed_first, changed_end;
  bool faded; // one of them was opaque, and is no longer
};

// Brings `styles` up to date, with at least `layers` layers.
skr_status skr_styling_prepare(skr_styling *styling, uint32_t layers);

// Lowers the layers' shaders into the pass, which must stay open until they have been rendered.
// `pan` is in pixels.
skr_status skr_styling_lower_shaders(skr_styling *styling, skr_pass *pass, skr_point pan);
