#include "canvas/imports.h"

#include "base/parallel.h"
#include "canvas/pass.h"

// A grid with fewer pixels than this is always imported whole: parts would save next to nothing.
enum { LEAST_CROPPED_PIXELS = 1 << 18 };

// A launch costs about as much as importing this many pixels.
enum { LAUNCH_PIXELS = 1 << 14 };

// An image that holds fewer pixels than this needs no reduced levels to be cheap.
enum { LEAST_REDUCED_PIXELS = 1 << 14 };

// The queue runs early once it waits for this much for each thread: about one large photograph.
enum { MISSING_BYTES_PER_THREAD = 32 << 20 };

typedef struct skr_queued_import {
  const skr_pixels *level;
  import_params params;
} queued_import;

// A grid's room in the heap lasts as long as the pass that took it.
typedef struct whole_grid {
  skr_image_grid key;
  const skr_pass *pass;
  uint64_t pass_serial;
  device_image imported;
} whole_grid;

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

static skr_status queue_import(skr_pass *pass, const skr_image_grid *grid, skr_rect part,
                               device_image *imported) {
  skr_frame *frame = pass->frame;
  skr_imports *imports = &frame->imports;
  const skr_image *image = grid->image;
  SKR_TRY(skr_frame_image(frame, (uint32_t)(part.x1 - part.x0), (uint32_t)(part.y1 - part.y0),
                          PIXELS_RGBA8, imported));
  skr_reduction reduction = grid->reduction;
  const skr_pixels *level = &image->pixels;
  if (skr_image_has_detail(image, reduction) &&
      (uint64_t)level->width * level->height < LEAST_REDUCED_PIXELS)
    reduction = image->reduction;
  if (!skr_same_reduction(reduction, image->reduction))
    SKR_TRY(skr_level_cache_request(frame->env, &imports->levels, image, reduction, &level));

  const skr_rect edges = skr_image_edges(image);
  const import_params params = {.target = *imported,
                                .x = axis_in_level(grid->x, part.x0, edges.x0, edges.x1,
                                                   image->stored_width, reduction.x_shift),
                                .y = axis_in_level(grid->y, part.y0, edges.y0, edges.y1,
                                                   image->stored_height, reduction.y_shift),
                                .nearest = grid->nearest != 0};
  SKR_TRY(skr_array_push(frame->env, &imports->queue,
                         (queued_import){.level = level, .params = params}));
  const uint64_t missing = imports->levels.missing_bytes;
  const bool runs_early =
      missing && missing > skr_modest_size(frame->stages, (uint64_t)MISSING_BYTES_PER_THREAD *
                                                              skr_thread_count(frame->env));
  return runs_early ? skr_imports_run(pass) : SKR_OK;
}

// A small part of a large grid is imported alone, until the pass's parts together have cost a good
// share of the whole. That also keeps a deep zoom within what float can place.
static bool crops(skr_pass *pass, const skr_image_grid *grid, skr_rect part) {
  const uint64_t whole = (uint64_t)grid->x.count * grid->y.count;
  const uint64_t cost = (uint64_t)((part.x1 - part.x0) * (part.y1 - part.y0)) + LAUNCH_PIXELS;
  if (whole < LEAST_CROPPED_PIXELS || pass->cropped + cost > whole / 4)
    return false;
  pass->cropped += cost;
  return true;
}

skr_status skr_import_grid(skr_pass *pass, const skr_image_grid *grid, skr_rect *part,
                           device_image *imported) {
  skr_env *env = pass->frame->env;
  skr_imports *imports = &pass->frame->imports;
  whole_grid *whole = skr_table_get(&imports->whole_grids, grid, sizeof *grid);
  const bool in_heap = whole && whole->pass->serial == whole->pass_serial;
  if (!in_heap && crops(pass, grid, *part))
    return queue_import(pass, grid, *part, imported);
  *part = (skr_rect){0, 0, grid->x.count, grid->y.count};
  if (in_heap) {
    *imported = whole->imported;
    return SKR_OK;
  }
  SKR_TRY(queue_import(pass, grid, *part, imported));
  const whole_grid made = {
      .key = *grid, .pass = pass, .pass_serial = pass->serial, .imported = *imported};
  if (whole) {
    *whole = made;
    return SKR_OK;
  }
  whole = skr_arena_alloc(env, &imports->arena, sizeof *whole);
  if (!whole)
    return skr_memory_failure(env);
  *whole = made;
  return skr_table_add(env, &imports->whole_grids, &whole->key, sizeof whole->key, whole);
}

skr_status skr_imports_run(skr_pass *pass) {
  skr_frame *frame = pass->frame;
  skr_imports *imports = &frame->imports;
  SKR_TRY(skr_level_cache_fill(frame->context, &imports->levels));
  for (size_t i = 0; i < imports->queue.count; i++) {
    const queued_import *queued = &imports->queue.items[i];
    SKR_TRY(skr_import_level(frame->stages, queued->level, queued->params, &frame->heap));
  }
  imports->queue.count = 0;
  return SKR_OK;
}

void skr_imports_reset(skr_imports *imports) {
  skr_level_cache_sweep(&imports->levels);
  skr_free(imports->whole_grids.slots);
  imports->whole_grids = (skr_table){0};
  skr_arena_free(&imports->arena);
}

void skr_imports_free(skr_imports *imports) {
  skr_level_cache_free(&imports->levels);
  skr_imports_reset(imports);
  skr_free(imports->queue.items);
  *imports = (skr_imports){0};
}
