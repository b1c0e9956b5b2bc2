// The mask property. Usually it names one mask element, which mask.c handles. CSS also allows
// images, gradients and several layers. These are drawn over each other into one fragment, whose
// alpha is the mask.
#include "svg/effects/effects.h"
#include "svg/image/image.h"
#include "svg/paint/paint.h"
#include "svg/resource/data_uri.h"

#include <limits.h>
#include <string.h>

// A URL with a "#" stands for an element, unless it is a data URI. Any other is an image.
static bool names_element(const skr_link *link) {
  return link && (link->target || (!skr_is_data_uri(link->url) &&
                                   memchr(link->url, '#', strnlen(link->url, PATH_MAX))));
}

const skr_link *skr_sole_mask_element(const skr_effect_style *style) {
  const skr_image_layer *top = style->mask.images;
  return top && !top->next && names_element(top->link) ? top->link : NULL;
}

// Draws a layer so that its alpha is the mask's value. An image in alpha mode can be drawn as it
// is. A mask element or a luminance image is turned into alpha by applying it to an opaque
// rectangle.
static skr_status draw_layer(skr_svg *svg, const skr_item *item, const skr_image_layer *layer,
                             skr_rect area, skr_rect clip) {
  skr_effects effects = SKR_EFFECTS_INIT;
  if (names_element(layer->link)) {
    SKR_TRY(skr_svg_apply_mask_element(svg, item, layer->link, area, &effects));
  } else if (item->style->effects->mask_mode == SKR_CSS_MASK_LUMINANCE) {
    effects.mask_mode = SKR_MASK_LUMINANCE;
    SKR_TRY(skr_canvas_begin_fragment(svg->canvas));
    SKR_TRY(skr_svg_draw_layer(svg, item, layer, area, clip));
    SKR_TRY(skr_canvas_end_fragment(svg->canvas, &effects.mask));
  } else {
    return skr_svg_draw_layer(svg, item, layer, area, clip);
  }
  const skr_paint opaque = SKR_PAINT_INIT;
  SKR_TRY(skr_canvas_begin_group(svg->canvas));
  if (effects.mask)
    SKR_TRY(skr_canvas_fill_rect(svg->canvas, clip, &opaque));
  return skr_canvas_end_group(svg->canvas, &effects);
}

skr_status skr_svg_apply_mask(skr_svg *svg, const skr_item *item, const skr_extent *extent,
                              skr_effects *effects) {
  const skr_effect_style *style = item->style->effects;
  if (!style->mask.images)
    return SKR_OK;
  const skr_link *link = skr_sole_mask_element(style);
  if (link)
    return skr_svg_apply_mask_element(svg, item, link, extent->geometry, effects);
  const skr_image_layer *top = style->mask.images;
  // If the only layer is an image that cannot be loaded, the mask is ignored, like a broken
  // reference.
  if (top->link && !top->next) {
    const skr_loaded_image *image = NULL;
    SKR_TRY(
        skr_svg_load_css_image(svg, item->node, top->link, skr_box_size(extent->geometry), &image));
    if (image->width == 0)
      return SKR_OK;
  }
  const skr_rect clip = skr_rect_union(extent->geometry, extent->painted);
  const bool visible = skr_affine_usable(skr_box_units(clip)) && !skr_rect_empty(clip);
  SKR_TRY(skr_canvas_begin_fragment(svg->canvas));
  for (size_t index = visible ? skr_count_layers(&style->mask) : 0; index-- > 0;) {
    const skr_image_layer layer = skr_layer_at(&style->mask, index);
    SKR_TRY(skr_svg_charge(svg, 1));
    SKR_TRY(draw_layer(svg, item, &layer, extent->geometry, clip));
  }
  return skr_canvas_end_fragment(svg->canvas, &effects->mask);
}
