// skr_output_plan(): turns a document and output options into a picture, a view and a size. It
// checks the options and chooses the part of the document to show; layout.c does the arithmetic.
#include "output/plan.h"

#include "base/affine.h"
#include "base/env.h"

#include <skrender/document.h>

static skr_status check_options(skr_env *env, const skr_output_options *options) {
  const skr_rect region = options->region;
  if ((unsigned)options->area > SKR_AREA_CROPPED || (unsigned)options->fit > SKR_FIT_INSIDE)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "there is no such area or fit");
  // One NaN or infinity among the terms makes the sum so too.
  if (!isfinite(options->zoom_x + options->zoom_y + options->scale + options->left + options->top +
                region.x1 - region.x0 + region.y1 - region.y0))
    return skr_fail(env, SKR_ERROR_ARGUMENT, "a zoom, an offset or the region is not finite");
  if (options->zoom_x < 0 || options->zoom_y < 0 || options->scale < 0)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "a zoom is negative");
  if (!(options->padding >= 0 && options->padding_share >= 0) ||
      !isfinite(options->padding + options->padding_share))
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the padding is negative or not finite");
  if (options->rotate % 90 || options->rotate >= 360)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "%u degrees is not 0, 90, 180 or 270",
                    options->rotate);
  return SKR_OK;
}

// Finds the picture, the part of it to show (`source`), and the bounding box of what it draws
// (`drawing`).
static skr_status choose_source(skr_context *context, const skr_document *document,
                                const skr_output_options *options, skr_picture **picture,
                                skr_rect *source, skr_rect *drawing) {
  const skr_area area = options->area;
  const char *id = options->element;
  skr_element_info element = {.painted = SKR_NO_RECT};
  if (id || area == SKR_AREA_DRAWING || area == SKR_AREA_CROPPED)
    SKR_TRY(skr_document_element(context, document, id, &element, id ? picture : NULL));
  if (!id)
    *picture = skr_picture_retain(skr_document_picture(document));
  *drawing = element.painted;
  if (!skr_rect_empty(options->region))
    *source = options->region;
  else if (area == SKR_AREA_DRAWING || (area == SKR_AREA_AUTO && id))
    *source = *drawing;
  else
    *source = (skr_rect){0, 0, skr_document_width(document), skr_document_height(document)};
  if (!skr_rect_empty(*source))
    return SKR_OK;
  return skr_fail(skr_env_of(context), SKR_ERROR_INPUT, "%s%s draws nothing, so it has no size",
                  id ? "#" : "the document", id ? id : "");
}

// A drawing may extend beyond its page, and that part must not appear in the margins. Where it
// cannot, this returns an empty box, which means no clip.
static skr_rect choose_clip(const skr_picture *picture, const skr_layout *layout) {
  const skr_rect canvas = {0, 0, layout->width, layout->height};
  skr_rect bounds;
  if (skr_rect_contains(layout->shown, canvas) || !skr_picture_bounds(picture, &bounds) ||
      skr_rect_contains(layout->shown, skr_map_rect(layout->transform, bounds)))
    return (skr_rect){0};
  return layout->shown;
}

static skr_status check_pixel_size(skr_env *env, double width, double height) {
  SKR_TRY(skr_check_size(env, width, height));
  if (skr_max(width, height) > UINT32_MAX)
    return skr_fail(env, SKR_ERROR_LIMIT, "a picture of %.0f x %.0f is too large", width, height);
  return SKR_OK;
}

skr_status skr_plan_output(skr_context *context, const skr_document *document,
                           const skr_output_options *options, const skr_exact_sizes *exact,
                           skr_plan *plan) {
  skr_env *env = skr_env_of(context);
  *plan = (skr_plan){.view = SKR_VIEW_INIT};
  if (!document)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "no document was given");
  skr_rect source;
  skr_rect drawing;
  skr_layout layout;
  SKR_TRY(check_options(env, options));
  SKR_TRY(choose_source(context, document, options, &plan->picture, &source, &drawing));
  if (!skr_lay_out(options, exact, source, drawing, &layout))
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the padding leaves no room for the drawing");
  if (options->scale > 0)
    skr_scale_layout(&layout, options->scale, /*whole=*/!exact);
  if (!exact || options->trim)
    SKR_TRY(check_pixel_size(env, layout.width, layout.height));
  if (!skr_affine_usable(layout.transform))
    return skr_fail(env, SKR_ERROR_INPUT, "an area of %g x %g cannot be scaled to %.0f x %.0f",
                    source.x1 - source.x0, source.y1 - source.y0, layout.width, layout.height);
  plan->view = (skr_view){.transform = layout.transform,
                          .clip = choose_clip(plan->picture, &layout),
                          .background = options->background,
                          .antialias = options->antialias,
                          .debug = options->debug};
  plan->width = layout.width;
  plan->height = layout.height;
  plan->padding = layout.padding;
  return SKR_OK;
}

void skr_crop_plan(skr_plan *plan, skr_rect box) {
  const skr_affine shift = skr_translation(-box.x0, -box.y0);
  plan->view.transform = skr_concat(shift, plan->view.transform);
  if (!skr_rect_empty(plan->view.clip))
    plan->view.clip = skr_map_rect(shift, plan->view.clip);
  plan->width = box.x1 - box.x0;
  plan->height = box.y1 - box.y0;
}

skr_status skr_output_plan(skr_context *context, const skr_document *document,
                           const skr_output_options *options, skr_picture **picture, skr_view *view,
                           uint32_t *width, uint32_t *height) {
  *picture = NULL;
  *width = *height = 0;
  const skr_output_options chosen =
      options ? *options : (skr_output_options)SKR_OUTPUT_OPTIONS_INIT;
  skr_plan plan;
  const skr_status status = skr_plan_output(context, document, &chosen, NULL, &plan);
  if (status != SKR_OK) {
    skr_picture_release(plan.picture);
    return status;
  }
  *picture = plan.picture;
  *view = plan.view;
  *width = (uint32_t)plan.width;
  *height = (uint32_t)plan.height;
  return SKR_OK;
}
