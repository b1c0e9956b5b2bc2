// Rotates a finished picture by right angles, without ever holding all of a large one.
//
// Rows of the result are a slab of the upright picture: some of its columns, or for 180 degrees
// some of its rows. Each slab is drawn by itself, turned by a kernel, and handed on.
#include "output/plan.h"

#include "base/bitmap.h"
#include "base/memory.h"

// Every slab goes through the whole scene again, so there are few of them. Their borders lie on
// multiples of SLAB_STEP in the upright picture, which are borders of tiles.
enum { MIN_SLAB_PIXELS = 4 << 20, MAX_SLABS = 16, SLAB_STEP = 32 };

static skr_status draw_turned(skr_context *context, const skr_plan *slab, uint32_t degrees,
                              const skr_pixels *target) {
  skr_surface *upright = NULL;
  skr_surface *turned = NULL;
  skr_status status = skr_surface_create(context, (uint32_t)slab->width, (uint32_t)slab->height,
                                         SKR_FORMAT_RGBA, &upright);
  if (status == SKR_OK)
    status = skr_picture_render(context, slab->picture, &slab->view, upright);
  if (status == SKR_OK)
    status =
        skr_surface_turn(upright, (skr_rect){0, 0, slab->width, slab->height}, degrees, &turned);
  skr_surface_destroy(upright);
  if (status == SKR_OK)
    status = skr_surface_read(turned, target);
  skr_surface_destroy(turned);
  return status;
}

skr_status skr_stream_rotated(skr_context *context, const skr_plan *plan, uint32_t degrees,
                              skr_band_callback callback, void *user) {
  const bool sideways = degrees != 180;
  const uint32_t width = (uint32_t)(sideways ? plan->height : plan->width);
  const uint32_t height = (uint32_t)(sideways ? plan->width : plan->height);
  const uint32_t wanted_rows = SKR_MAX(MIN_SLAB_PIXELS / width, height / MAX_SLABS);
  const uint32_t rows = SKR_MIN((wanted_rows / SLAB_STEP + 1) * SLAB_STEP, height);
  const uint32_t count = (height - 1) / rows + 1;
  skr_pixels band;
  SKR_TRY(skr_pixels_allocate(skr_env_of(context), width, rows, &band));
  skr_status status = SKR_OK;
  for (uint32_t i = 0, done = 0; i < count && status == SKR_OK; i++, done += band.height) {
    const uint32_t first = (degrees == 90 ? i : count - 1 - i) * rows;
    band.height = SKR_MIN(rows, height - first);
    const double end = first + band.height;
    skr_plan slab = *plan;
    skr_crop_plan(&slab,
                  sideways ? (skr_rect){first, 0, end, width} : (skr_rect){0, first, width, end});
    status = draw_turned(context, &slab, degrees, &band);
    if (status == SKR_OK)
      status = callback(user, done, &band);
  }
  skr_free(band.data);
  return status;
}
