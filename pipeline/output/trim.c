// Finds the pixels that a picture touches, by drawing it once, band by band, with no background.
#include "output/plan.h"

#include "base/affine.h"
#include "codec/encoder.h"

static skr_status widen_to_band(void *user, uint32_t top, const skr_pixels *band) {
  skr_rect *box = user;
  for (uint32_t y = 0; y < band->height; y++) {
    const uint8_t *alphas = skr_pixels_row(band, y) + 3;
    size_t left = 0, right = band->width;
    while (left < right && !alphas[4 * left])
      left++;
    while (left < right && !alphas[4 * (right - 1)])
      right--;
    if (left < right)
      *box = skr_rect_union(*box, (skr_rect){(double)left, top + y, (double)right, top + y + 1});
  }
  return SKR_OK;
}

skr_status skr_find_touched_pixels(skr_context *context, const skr_plan *plan, skr_rect *box) {
  skr_view bare = plan->view;
  bare.background = (skr_color){0};
  bare.debug = SKR_DEBUG_NONE;
  *box = SKR_NO_RECT;
  SKR_TRY(skr_picture_stream(context, plan->picture, &bare, (uint32_t)ceil(plan->width),
                             (uint32_t)ceil(plan->height), SKR_FORMAT_RGBA_PREMULTIPLIED,
                             widen_to_band, box));
  *box = skr_rect_intersect(*box, (skr_rect){0, 0, plan->width, plan->height});
  return SKR_OK;
}

skr_status skr_trim_plan(skr_context *context, skr_plan *plan) {
  skr_rect box;
  SKR_TRY(skr_find_touched_pixels(context, plan, &box));
  if (skr_rect_empty(box))
    return SKR_OK;
  if (plan->padding > 0) // what the old size cut off must not come back in the padding
    plan->view.clip = skr_rect_empty(plan->view.clip) ? box : plan->view.clip;
  skr_crop_plan(plan, skr_rect_grow(box, plan->padding, plan->padding));
  return SKR_OK;
}
