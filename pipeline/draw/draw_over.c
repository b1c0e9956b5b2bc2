// Draws a picture over the pixels that a target has already.
//
// The picture goes into a surface of its own, as large as the part of the target that it can touch,
// and is composited from there. So it is isolated, as a group with an opacity or a blend mode is.
#include "base/bitmap.h"
#include "draw/pass.h"
#include "runtime/surface.h"
#include "stages/composite.h"

typedef struct overlay {
  skr_rect box;         // in the target's pixels
  skr_surface *surface; // of the box; NULL if nothing shows
} overlay;

// The caller destroys the overlay's surface, also on failure.
static skr_status draw_overlay(skr_context *context, const skr_picture *picture,
                               const skr_view *given, skr_compositing how, skr_point size,
                               overlay *over) {
  skr_view view;
  if (!picture || (unsigned)how.blend > SKR_BLEND_XOR || isnan(how.opacity))
    return skr_fail(&context->env, SKR_ERROR_ARGUMENT,
                    "drawing over pixels needs a picture, an opacity and a known blend mode");
  SKR_TRY(skr_import_view(&context->env, given, &view));
  const skr_rect shown = skr_view_area(&view, (uint32_t)size.x, (uint32_t)size.y);
  const skr_rect drawn = skr_rect_grow(skr_map_rect(view.transform, picture->bounds),
                                       SKR_NODE_MARGIN, SKR_NODE_MARGIN);
  const skr_rect box = over->box =
      skr_rect_round_out(view.background.a > 0 ? shown : skr_rect_intersect(drawn, shown));
  if (skr_rect_empty(box) || skr_rect_empty(shown) || how.opacity <= 0)
    return SKR_OK;
  const skr_affine to_box = skr_translation(-box.x0, -box.y0);
  view.transform = skr_concat(to_box, view.transform);
  view.clip = skr_map_rect(to_box, shown);
  SKR_TRY(skr_surface_create(context, (uint32_t)(box.x1 - box.x0), (uint32_t)(box.y1 - box.y0),
                             SKR_FORMAT_RGBA_PREMULTIPLIED, &over->surface));
  return skr_picture_render(context, picture, &view, over->surface);
}

skr_status skr_picture_render_over(skr_context *context, const skr_picture *picture,
                                   const skr_view *view, float opacity, skr_blend blend,
                                   skr_surface *surface) {
  const skr_compositing how = {opacity, blend};
  overlay over = {0};
  SKR_TRY(skr_check_surface(context, surface));
  skr_status status = draw_overlay(context, picture, view, how,
                                   (skr_point){surface->image.width, surface->image.height}, &over);
  if (status == SKR_OK && over.surface)
    status = skr_composite(over.surface, how, surface, (skr_point){over.box.x0, over.box.y0});
  skr_surface_destroy(over.surface);
  return status;
}

// `target` has the size of the source. If the device cannot write to it, it goes there and back.
static skr_status composite_into_memory(const skr_surface *source, skr_compositing how,
                                        const skr_pixels *target) {
  skr_surface borrowed, *copy = NULL;
  if (skr_surface_borrow(source->context, target, &borrowed))
    return skr_composite(source, how, &borrowed, (skr_point){0, 0});
  SKR_TRY(
      skr_surface_create(source->context, target->width, target->height, target->format, &copy));
  skr_status status = skr_surface_write(copy, target);
  if (status == SKR_OK)
    status = skr_composite(source, how, copy, (skr_point){0, 0});
  if (status == SKR_OK)
    status = skr_surface_read(copy, target);
  skr_surface_destroy(copy);
  return status;
}

skr_status skr_picture_draw_over(skr_context *context, const skr_picture *picture,
                                 const skr_view *view, float opacity, skr_blend blend,
                                 const skr_pixels *target) {
  const skr_compositing how = {opacity, blend};
  overlay over = {0};
  SKR_TRY(skr_check_pixels(&context->env, target));
  skr_status status =
      draw_overlay(context, picture, view, how, (skr_point){target->width, target->height}, &over);
  if (status == SKR_OK && over.surface) {
    const skr_pixels part = skr_pixels_within(target, over.box);
    status = composite_into_memory(over.surface, how, &part);
  }
  skr_surface_destroy(over.surface);
  return status;
}
