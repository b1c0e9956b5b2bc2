// Gathers boxes into a few rectangles, and confines the stages to those.
//
// Rectangles that overlap are joined, and when there are too many, a new one joins the neighbour
// with which it wastes the least.
#include "draw/damage.h"

#include "runtime/surface.h"

// A multiple of every config's tile.
#define GRID 32.0

#define SMALL_RECT_PIXELS (16 * GRID * GRID)

static double area_of(skr_rect box) {
  return (box.x1 - box.x0) * (box.y1 - box.y0);
}

// The rectangle that `box` must be joined with, or the count if there is none.
static size_t find_partner(const skr_damage_region *region, skr_rect box) {
  size_t best = region->count;
  double least = region->count == SKR_MAX_DAMAGE_RECTS ? INFINITY : 0;
  for (size_t i = 0; i < region->count; i++) {
    const skr_rect other = region->rects[i];
    if (!skr_rect_empty(skr_rect_intersect(box, other)))
      return i;
    const double waste = area_of(skr_rect_union(box, other)) - area_of(box) - area_of(other);
    if (waste <= least) {
      least = waste;
      best = i;
    }
  }
  return best;
}

void skr_damage_add(skr_damage_region *region, skr_rect box) {
  box = skr_rect_intersect(box, region->frame);
  if (skr_rect_empty(box))
    return;
  box = skr_rect_round_out(skr_map_rect(skr_scaling(1 / GRID, 1 / GRID), box));
  box = skr_rect_intersect(skr_map_rect(skr_scaling(GRID, GRID), box), region->frame);
  for (size_t i = 0; (i = find_partner(region, box)) < region->count;) {
    if (skr_rect_contains(region->rects[i], box))
      return;
    box = skr_rect_union(box, region->rects[i]);
    region->rects[i] = region->rects[--region->count];
  }
  region->rects[region->count++] = box;
}

bool skr_damage_has_rows(const skr_damage_region *region, uint32_t top, uint32_t bottom) {
  for (size_t i = 0; i < region->count; i++)
    if (region->rects[i].y0 < bottom && region->rects[i].y1 > top)
      return true;
  return false;
}

// The box around the tiles of `box` that are damaged. A command cannot be empty, so if there are
// none it keeps one tile, which nothing renders.
static tile_box confined(tile_box box, const skr_damage_region *region, uint32_t tile_shift) {
  const skr_rect whole = skr_pixels_of(box, tile_shift);
  skr_rect kept = SKR_NO_RECT;
  for (size_t i = 0; i < region->count; i++) {
    const skr_rect part = skr_rect_intersect(whole, region->rects[i]);
    kept = skr_rect_empty(part) ? kept : skr_rect_union(kept, part);
  }
  return skr_rect_empty(kept) ? (tile_box){box.x0, box.y0, box.x0 + 1, box.y0 + 1}
                              : skr_tiles_under(kept, tile_shift);
}

void skr_confine_pass(skr_pass *pass, const skr_damage_region *region) {
  const uint32_t shift = pass->renderer->stages->device->config.tile_shift;
  for (size_t i = 0; i < pass->places.count; i++) {
    place_command *place = &pass->places.items[i];
    place->clip = confined(place->clip, region, shift);
    if (!(place->layer & PLACE_UNCUT))
      pass->rasters.items[place->raster - pass->first_slot].box = place->clip;
  }
}

// A launch for one small rectangle would keep only one thread of a CPU busy, so those are gathered.
skr_status skr_render_damaged_rows(skr_stages *stages, skr_render_job job,
                                   const skr_damage_region *region, const skr_surface *surface,
                                   uint32_t top, uint32_t bottom) {
  tile_box boxes[MAX_RENDER_BOXES];
  skr_render_job gathered = job;
  gathered.boxes = boxes;
  for (size_t i = 0; i < region->count; i++) {
    const skr_rect rect =
        skr_rect_intersect(region->rects[i], (skr_rect){0, top, region->frame.x1, bottom});
    const bool shows = !skr_rect_empty(rect);
    if (shows && skr_device_cpu_shaped(stages->device) && area_of(rect) <= SMALL_RECT_PIXELS) {
      boxes[gathered.box_count++] = skr_tiles_under(rect, stages->device->config.tile_shift);
    } else if (shows) {
      job.left = (uint32_t)rect.x0;
      job.right = (uint32_t)rect.x1;
      SKR_TRY(skr_render(stages, &job, &surface->buffer, surface->image, 0, (uint32_t)rect.y0,
                         (uint32_t)rect.y1));
    }
    if (gathered.box_count == MAX_RENDER_BOXES || (gathered.box_count && i + 1 == region->count)) {
      SKR_TRY(skr_render(stages, &gathered, &surface->buffer, surface->image, 0, top, bottom));
      gathered.box_count = 0;
    }
  }
  return SKR_OK;
}
