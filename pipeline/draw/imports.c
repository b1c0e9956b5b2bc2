// Chooses the level of an image that a pass needs, and queues its resampling into the heap.
#include "draw/imports.h"

#include "base/parallel.h"
#include "draw/pass.h"

// A grid with fewer pixels than this is always imported whole: parts would save next to nothing.
enum { MIN_CROPPED_PIXELS = 1 << 18 };

// A launch costs about as much as importing this many pixels.
enum { LAUNCH_PIXELS = 1 << 14 };

// An image that holds fewer pixels than this needs no reduced levels to be cheap.
enum { MIN_REDUCED_PIXELS = 1 << 14 };

// The queue runs early once it waits for this much for each thread: about one large photograph.
enum { MISSING_BYTES_PER_THREAD = 32 << 20 };

typedef struct skr_queued_import {
  const skr_pixels *level;
  import_params params;
} queued_import;

// In units of work: a pixel of the level or of the grid, whichever has more.
enum { PIXEL_WORK = 3 };

typedef struct grid_key {
  skr_image_key head;
  skr_image_grid grid;
} grid_key;

static import_axis axis_in_level(skr_grid_axis axis, double first, double low, double high,
                                 uint32_t stored, uint32_t shift) {
  const double scale = ldexp(1, -(int)shift);
  return (import_axis){.origin = (float)(axis.origin * scale),
                       .step = (float)(axis.step * scale),
                       .low = (float)(low * scale),
                       .high = (float)(high * scale),
                       .stored = (float)(stored * scale),
                       .grid_first = (int32_t)first};
}

// With `keeps`, the image is found again by its key.
static skr_status queue_import(skr_pass *pass, const grid_key *key, bool keeps, skr_rect part,
                               device_image *imported) {
  skr_renderer *renderer = pass->renderer;
  const skr_image_grid *grid = &key->grid;
  skr_imports *imports = &renderer->imports;
  const skr_image *image = grid->image;
  skr_cached_image *cached = NULL;
  SKR_TRY(skr_heap_take_image(&renderer->heap, (uint32_t)(part.x1 - part.x0),
                              (uint32_t)(part.y1 - part.y0), imported));
  SKR_TRY(
      skr_add_image(pass, keeps ? &key->head : NULL, keeps ? sizeof *key : 0, *imported, &cached));
  skr_reduction reduction = grid->reduction;
  const skr_pixels *level = &image->pixels;
  if (skr_image_has_detail(image, reduction) &&
      (uint64_t)level->width * level->height < MIN_REDUCED_PIXELS)
    reduction = image->reduction;
  if (!skr_same_reduction(reduction, image->reduction))
    SKR_TRY(skr_level_cache_request(renderer->env, &imports->levels, image, reduction, &level));

  const skr_rect edges = skr_image_edges(image);
  const import_params params = {.target = *imported,
                                .x = axis_in_level(grid->x, part.x0, edges.x0, edges.x1,
                                                   image->stored_width, reduction.x_shift),
                                .y = axis_in_level(grid->y, part.y0, edges.y0, edges.y1,
                                                   image->stored_height, reduction.y_shift),
                                .nearest = grid->nearest != 0};
  SKR_TRY(skr_work_add(renderer->stages, PIXEL_WORK * skr_max(params.x.step, 1) * imported->width *
                                             skr_max(params.y.step, 1) * imported->height));
  SKR_TRY(skr_array_push(renderer->env, &imports->queue,
                         (queued_import){.level = level, .params = params}));
  const uint64_t missing = imports->levels.missing_bytes;
  const bool runs_early =
      missing &&
      missing > skr_affordable_size(renderer->stages, (uint64_t)MISSING_BYTES_PER_THREAD *
                                                          skr_thread_count(renderer->env));
  return runs_early ? skr_imports_run(renderer) : SKR_OK;
}

// A small part of a large grid is imported alone, until the pass's parts together have cost a good
// share of the whole. That also keeps a deep zoom within what float can place.
static bool crops(skr_pass *pass, const skr_image_grid *grid, skr_rect part) {
  const uint64_t whole = (uint64_t)grid->x.count * grid->y.count;
  const uint64_t cost = (uint64_t)((part.x1 - part.x0) * (part.y1 - part.y0)) + LAUNCH_PIXELS;
  if (whole < MIN_CROPPED_PIXELS || pass->cropped_pixels + cost > whole / 4)
    return false;
  pass->cropped_pixels += cost;
  return true;
}

skr_status skr_import_grid(skr_pass *pass, uint64_t resident, const skr_image_grid *grid,
                           skr_rect *part, device_image *imported) {
  const grid_key key = {.head = {.resident = resident, .kind = SKR_IMPORTED_IMAGE}, .grid = *grid};
  // A part and the whole round differently, so what the cache holds must not decide between them.
  if (crops(pass, grid, *part))
    return queue_import(pass, &key, /*keeps=*/false, *part, imported);
  *part = (skr_rect){0, 0, grid->x.count, grid->y.count};
  skr_cached_image *whole = NULL;
  SKR_TRY(skr_find_image(pass, &key.head, sizeof key, &whole));
  if (!whole)
    return queue_import(pass, &key, /*keeps=*/true, *part, imported);
  *imported = whole->image;
  return SKR_OK;
}

skr_status skr_imports_run(skr_renderer *renderer) {
  skr_imports *imports = &renderer->imports;
  SKR_TRY(skr_level_cache_fill(renderer->context, &imports->levels));
  for (size_t i = 0; i < imports->queue.count; i++) {
    const queued_import *queued = &imports->queue.items[i];
    SKR_TRY(
        skr_import_level(renderer->stages, queued->level, queued->params, &renderer->heap.buffer));
  }
  imports->queue.count = 0;
  return SKR_OK;
}

void skr_imports_free(skr_imports *imports) {
  skr_level_cache_free(&imports->levels);
  skr_free(imports->queue.items);
  *imports = (skr_imports){0};
}
