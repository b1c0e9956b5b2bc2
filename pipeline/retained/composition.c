// A composition: rasters on layers, and the placement that they made when they last changed.
#include "retained/retained.h"
#include "runtime/surface.h"

#include <stdlib.h>

typedef struct placed_raster {
  uint32_t slot, layer;
  int32_t x, y;
  skr_tile_box clip;
} placed_raster;

struct skr_composition {
  skr_context *context;
  skr_retained *retained;
  SKR_ARRAY(placed_raster) placed;
  bool unsorted;
  int32_t pan_x, pan_y;
  SKR_ARRAY(place_command) commands;
  skr_placement placement;
  uint32_t width, height; // that the placement is for; 0 if it is out of date
  uint64_t render;        // the number of its last one
};

skr_status skr_composition_create(skr_context *context, skr_composition **composition) {
  skr_retained *retained = NULL;
  *composition = NULL;
  SKR_TRY(skr_retained_of(context, &retained));
  *composition = skr_alloc(&context->env, 1, sizeof **composition);
  if (!*composition)
    return skr_memory_failure(&context->env);
  **composition = (skr_composition){.context = context, .retained = retained};
  return SKR_OK;
}

void skr_composition_reset(skr_composition *composition) {
  skr_stages *stages = composition->retained->stages;
  for (size_t i = 0; i < composition->placed.count; i++)
    skr_handles_release(&stages->rasters, &stages->pool, composition->placed.items[i].slot);
  composition->placed.count = composition->width = 0;
  composition->unsorted = false;
}

void skr_composition_destroy(skr_composition *composition) {
  if (!composition)
    return;
  skr_composition_reset(composition);
  skr_placement_free(composition->retained->stages, &composition->placement);
  skr_free(composition->placed.items);
  skr_free(composition->commands.items);
  skr_free(composition);
}

static int32_t near_tile(int32_t tile) {
  return SKR_MAX(SKR_MIN(tile, 2 * SKR_FARTHEST_TILE), -2 * SKR_FARTHEST_TILE);
}

skr_status skr_composition_place(skr_composition *composition, skr_raster raster, uint32_t layer,
                                 int32_t tiles_x, int32_t tiles_y, const skr_tile_box *clip) {
  skr_env *env = &composition->context->env;
  skr_handles *rasters = &composition->retained->stages->rasters;
  const skr_tile_box box =
      clip ? *clip : (skr_tile_box){INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};
  placed_raster placed = {
      0,
      layer,
      near_tile(tiles_x),
      near_tile(tiles_y),
      {near_tile(box.x0), near_tile(box.y0), near_tile(box.x1), near_tile(box.y1)}};
  SKR_TRY(skr_handles_find(rasters, env, "raster", raster, &placed.slot));
  if (layer >= SKR_LAYER_COUNT)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "layer %u is over 2^24", layer);
  const size_t count = composition->placed.count;
  SKR_TRY(skr_array_push(env, &composition->placed, placed));
  rasters->slots.items[placed.slot].references++;
  composition->unsorted |= count && composition->placed.items[count - 1].layer > layer;
  composition->width = 0;
  return SKR_OK;
}

void skr_composition_set_pan(skr_composition *composition, int32_t tiles_x, int32_t tiles_y) {
  if (composition->pan_x != tiles_x || composition->pan_y != tiles_y)
    composition->width = 0;
  composition->pan_x = near_tile(tiles_x);
  composition->pan_y = near_tile(tiles_y);
}

static int by_layer(const void *one, const void *other) {
  const placed_raster *a = one, *b = other;
  return (a->layer > b->layer) - (a->layer < b->layer);
}

static skr_tile_box moved(skr_tile_box box, int32_t x, int32_t y) {
  return (skr_tile_box){box.x0 + x, box.y0 + y, box.x1 + x, box.y1 + y};
}

static bool occludes(const skr_styling *styling, uint32_t layer) {
  const style_layer *style = &styling->styles.layers.items[layer & PLACE_LAYER_MASK];
  return style->color.a == UINT16_MAX && style->group == 0;
}

static skr_status add_command(skr_composition *composition, const placed_raster *placed,
                              skr_tile_box surface, const skr_styling *styling) {
  const skr_raster_info *info = &composition->retained->rasters.items[placed->slot];
  const int32_t x = placed->x + composition->pan_x, y = placed->y + composition->pan_y;
  const skr_tile_box window =
      skr_tile_box_intersect(moved(placed->clip, composition->pan_x, composition->pan_y), surface);
  const skr_tile_box wanted = skr_tile_box_intersect(moved(info->whole, x, y), window);
  const skr_tile_box kept = moved(info->inside, x, y);
  if (!skr_tile_box_empty(wanted) &&
      (wanted.x0 < kept.x0 || wanted.y0 < kept.y0 || wanted.x1 > kept.x1 || wanted.y1 > kept.y1))
    return skr_fail(&composition->context->env, SKR_ERROR_ARGUMENT,
                    "a raster on layer %u would show beyond the view that it was built for",
                    placed->layer);
  const skr_tile_box clip = skr_tile_box_intersect(moved(info->box, x, y), window);
  if (skr_tile_box_empty(clip))
    return SKR_OK;
  const place_command command = {
      placed->slot,
      placed->layer | (occludes(styling, placed->layer) ? PLACE_OCCLUDES : 0),
      (int16_t)(info->x + x),
      (int16_t)(info->y + y),
      {(uint16_t)clip.x0, (uint16_t)clip.y0, (uint16_t)clip.x1, (uint16_t)clip.y1}};
  return skr_array_push(&composition->context->env, &composition->commands, command);
}

static skr_status place_again(skr_composition *composition, const skr_styling *styling,
                              device_image image) {
  skr_stages *stages = composition->retained->stages;
  const skr_tile_box surface = {0, 0, (int32_t)skr_tiles_for(stages->device, image.width),
                                (int32_t)skr_tiles_for(stages->device, image.height)};
  SKR_TRY(skr_enter_stage(composition->context, SKR_STAGE_HOST));
  composition->commands.count = 0;
  for (size_t i = 0; i < composition->placed.count; i++)
    SKR_TRY(add_command(composition, &composition->placed.items[i], surface, styling));
  return skr_place(stages, composition->commands.items, composition->commands.count, image.width,
                   image.height, &composition->placement);
}

static bool is_current(const skr_composition *composition, const skr_styling *styling,
                       device_image image) {
  if (composition->width != image.width || composition->height != image.height)
    return false;
  if (styling->render && styling->render == composition->render && !styling->faded)
    return true;
  for (size_t i = 0; i < composition->commands.count; i++) {
    const uint32_t layer = composition->commands.items[i].layer;
    if (layer & PLACE_OCCLUDES && !occludes(styling, layer))
      return false;
  }
  return true;
}

static skr_status render_once(skr_composition *composition, const skr_styling *styling,
                              skr_surface *surface, bool *replay) {
  skr_stages *stages = composition->retained->stages;
  const device_image image = surface->image;
  const bool current = is_current(composition, styling, image);
  skr_rendering rendering = {.placement = &composition->placement,
                             .styles = &styling->styles,
                             .heap = &(skr_buffer){0},
                             .background = styling->background};
  if (current && surface->render && surface->render == composition->render &&
      surface->render == styling->render && styling->changed_first < styling->changed_end) {
    rendering.changed_first = styling->changed_first;
    rendering.changed_count = styling->changed_end - styling->changed_first;
  }
  surface->render = 0;
  pool_header header;
  composition->width = 0;
  SKR_TRY(skr_stages_begin(stages));
  if (!current)
    SKR_TRY(place_again(composition, styling, image));
  SKR_TRY(skr_send_styles(stages, &styling->styles));
  SKR_TRY(skr_render(stages, &rendering, &surface->buffer, image, 0, 0, image.height));
  SKR_TRY(skr_stages_check(stages, true, &header, replay));
  composition->context->stats.placed_keys = current ? 0 : header.placed_keys;
  composition->width = *replay ? 0 : image.width;
  composition->height = image.height;
  return SKR_OK;
}

skr_status skr_composition_render(skr_composition *composition, skr_styling *styling,
                                  skr_surface *surface) {
  skr_context *context = composition->context;
  if (!styling || !surface || styling->context != context || surface->context != context)
    return skr_fail(&context->env, SKR_ERROR_ARGUMENT,
                    "the styling or the surface is not one of the composition's context");
  const double start = skr_start_stats(context);
  const size_t count = composition->placed.count;
  if (composition->unsorted)
    qsort(composition->placed.items, count, sizeof(placed_raster), by_layer);
  composition->unsorted = false;
  SKR_TRY(skr_styling_prepare(styling, count ? composition->placed.items[count - 1].layer + 1 : 0));
  SKR_TRY(skr_retained_flush(composition->retained));
  for (bool replay = true; replay;)
    SKR_TRY(render_once(composition, styling, surface, &replay));
  composition->render = styling->render = ++composition->retained->renders;
  surface->render = surface->shared ? 0 : composition->render;
  styling->changed_first = UINT32_MAX;
  styling->changed_end = 0;
  styling->faded = false;
  return skr_finish_stats(context, start);
}
