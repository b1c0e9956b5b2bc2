// A composition: rasters on layers, and the placement that they made when they last changed.
#include "base/parallel.h"
#include "draw/retained.h"
#include "runtime/surface.h"

#include <stdlib.h>
#include <string.h>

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

// A tile that is further away than this cannot show, so it may as well be here.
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
  return style->color.a == UINT16_MAX && style->group == 0 && !style->shader;
}

// ---- Commands

// A chunk takes some 50 microseconds, which is worth waking a thread for.
enum { RASTERS_PER_CHUNK = 4096 };

// Threads turn chunks of the placed rasters into commands, each into the same part of the list.
typedef struct command_job {
  const skr_composition *composition;
  const skr_styling *styling;
  skr_tile_box surface;
  uint32_t chunk_count;
  size_t counts[SKR_MAX_CHUNKS];
  const placed_raster *culled[SKR_MAX_CHUNKS]; // one that would show a part that it lacks, or NULL
} command_job;

static void make_commands(void *user, uint32_t chunk, uint32_t worker) {
  (void)worker;
  command_job *job = user;
  const skr_composition all = *job->composition;
  const int32_t tile_units = PIXEL_UNITS << all.context->device->config.tile_shift;
  const size_t first = skr_chunk_start(all.placed.count, job->chunk_count, chunk);
  const size_t end = skr_chunk_start(all.placed.count, job->chunk_count, chunk + 1);
  size_t count = 0;
  for (const placed_raster *placed = all.placed.items + first; placed < all.placed.items + end;
       placed++) {
    const skr_raster_info *info = &all.retained->rasters.items[placed->slot];
    const int32_t x = placed->x + all.pan_x, y = placed->y + all.pan_y;
    const skr_tile_box window =
        skr_tile_box_intersect(moved(placed->clip, all.pan_x, all.pan_y), job->surface);
    const skr_tile_box wanted = skr_tile_box_intersect(moved(info->whole, x, y), window);
    if (!skr_tile_box_empty(wanted) && !skr_tile_box_contains(moved(info->inside, x, y), wanted))
      job->culled[chunk] = placed;
    const skr_tile_box clip = skr_tile_box_intersect(moved(info->box, x, y), window);
    if (skr_tile_box_empty(clip))
      continue;
    all.commands.items[first + count++] = (place_command){
        .raster = placed->slot,
        .layer = placed->layer | (occludes(job->styling, placed->layer) ? PLACE_OCCLUDES : 0),
        .x = (info->x + x) * tile_units,
        .y = (info->y + y) * tile_units,
        .clip = {(uint16_t)clip.x0, (uint16_t)clip.y0, (uint16_t)clip.x1, (uint16_t)clip.y1}};
  }
  job->counts[chunk] = count;
}

static skr_status place_again(skr_composition *composition, const skr_styling *styling,
                              device_image image) {
  skr_stages *stages = composition->retained->stages;
  skr_env *env = &composition->context->env;
  const size_t count = composition->placed.count;
  command_job job = {.composition = composition,
                     .styling = styling,
                     .surface = {0, 0, (int32_t)skr_tiles_for(stages->device, image.width),
                                 (int32_t)skr_tiles_for(stages->device, image.height)},
                     .chunk_count = count ? skr_chunk_count(count, RASTERS_PER_CHUNK) : 0};
  SKR_TRY(skr_enter_stage(composition->context, SKR_STAGE_HOST));
  composition->commands.count = 0;
  SKR_TRY(skr_array_reserve(env, &composition->commands, count));
  skr_parallel(env, job.chunk_count, make_commands, &job);
  place_command *commands = composition->commands.items;
  for (uint32_t chunk = 0; chunk < job.chunk_count; chunk++) {
    if (job.culled[chunk])
      return skr_fail(env, SKR_ERROR_ARGUMENT,
                      "a raster on layer %u would show beyond the view that it was built for",
                      job.culled[chunk]->layer);
    memmove(commands + composition->commands.count,
            commands + skr_chunk_start(count, job.chunk_count, chunk),
            job.counts[chunk] * sizeof *commands);
    composition->commands.count += job.counts[chunk];
  }
  return skr_place(stages, commands, composition->commands.count, image.width, image.height,
                   &composition->placement);
}

// ---- Rendering

// Whether the placement still holds. What an opaque layer hid was left out of it, so it does not
// once such a layer lets anything through.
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

static skr_status render_in_pass(skr_composition *composition, skr_styling *styling,
                                 skr_surface *surface, skr_pass *pass, bool *replay) {
  skr_stages *stages = composition->retained->stages;
  const device_image image = surface->image;
  const double tile = 1U << stages->device->config.tile_shift;
  SKR_TRY(skr_styling_lower_shaders(
      styling, pass, (skr_point){composition->pan_x * tile, composition->pan_y * tile}));
  skr_styles styles = styling->styles;
  styles.shaders = pass->styles.shaders;
  skr_render_job job = {.placement = &composition->placement,
                        .styles = &styles,
                        .heap = &pass->renderer->heap.buffer,
                        .background = styling->background};
  // If the surface still shows the last render of these two, only changed layers need drawing.
  const bool current = is_current(composition, styling, image);
  if (current && surface->render && surface->render == composition->render &&
      surface->render == styling->render && styling->changed_first < styling->changed_end) {
    job.changed_first = styling->changed_first;
    job.changed_count = styling->changed_end - styling->changed_first;
  }
  surface->render = 0;
  composition->width = 0;
  if (!current)
    SKR_TRY(place_again(composition, styling, image));
  pool_header header;
  SKR_TRY(skr_prepare_render(stages, &job));
  SKR_TRY(skr_render(stages, &job, &surface->buffer, image, 0, 0, image.height));
  SKR_TRY(skr_stages_check(stages, /*rendered=*/true, &header, replay));
  composition->context->stats.placed_keys = current ? 0 : header.placed_keys;
  composition->width = *replay ? 0 : image.width;
  composition->height = image.height;
  return SKR_OK;
}

static skr_status try_render(skr_composition *composition, skr_styling *styling,
                             skr_surface *surface, bool *replay) {
  skr_renderer *renderer = composition->retained->renderer;
  skr_pass *pass = NULL;
  SKR_TRY(skr_attempt_begin(renderer, SKR_ANTIALIAS_AREA, SIZE_MAX));
  SKR_TRY(skr_pass_begin(renderer, surface->image.width, surface->image.height, &pass));
  const skr_status status = render_in_pass(composition, styling, surface, pass, replay);
  skr_pass_end(pass);
  return status;
}

static skr_status flush_and_render(skr_composition *composition, skr_styling *styling,
                                   skr_surface *surface) {
  const size_t count = composition->placed.count;
  SKR_TRY(skr_styling_prepare(styling, count ? composition->placed.items[count - 1].layer + 1 : 0));
  SKR_TRY(skr_retained_flush(composition->retained));
  skr_status status = SKR_OK;
  for (bool replay = true; replay && status == SKR_OK;)
    status = try_render(composition, styling, surface, &replay);
  if (status != SKR_OK)
    skr_renderer_trim(composition->retained->renderer);
  return status;
}

skr_status skr_composition_render(skr_composition *composition, skr_styling *styling,
                                  skr_surface *surface) {
  skr_context *context = composition->context;
  if (!styling || !surface || styling->context != context || surface->context != context)
    return skr_fail(&context->env, SKR_ERROR_ARGUMENT,
                    "the styling or the surface is not one of the composition's context");
  const double start = skr_start_stats(context);
  if (composition->unsorted)
    qsort(composition->placed.items, composition->placed.count, sizeof(placed_raster), by_layer);
  composition->unsorted = false;
  skr_renderer *renderer = composition->retained->renderer;
  skr_status status = SKR_OK;
  do {
    skr_drawing_begin(renderer);
    status = flush_and_render(composition, styling, surface);
  } while (skr_drawing_end(renderer, status));
  SKR_TRY(status);
  composition->render = styling->render = ++composition->retained->renders;
  surface->render = surface->shared ? 0 : composition->render;
  styling->changed_first = UINT32_MAX;
  styling->changed_end = 0;
  styling->faded = false;
  return skr_finish_stats(context, start);
}
