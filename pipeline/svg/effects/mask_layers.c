// The mask property. Usually it names one mask element, which mask.c handles. CSS also allows
// images, gradients and several layers. These are combined from the bottom up into one fragment,
// whose alpha is the mask.
#include "svg/effects/effects.h"
#include "svg/image/image.h"
#include "svg/paint/box_outline.h"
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
    if (layer->mode != SKR_CSS_MASK_MATCH_SOURCE)
      effects.mask_mode = layer->mode == SKR_CSS_MASK_ALPHA ? SKR_MASK_ALPHA : SKR_MASK_LUMINANCE;
  } else if (layer->mode == SKR_CSS_MASK_LUMINANCE) {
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

// One of the boxes of an SVG element, which has no padding or border. `border_box` stands for that.
static skr_rect box_of_shape(const skr_item *item, const skr_extent *extent, skr_layer_box which,
                             skr_rect border_box) {
  if (which == SKR_LAYER_VIEW_BOX)
    return (skr_rect){0, 0, item->scope.width, item->scope.height};
  if (which == SKR_LAYER_STROKE_BOX)
    return skr_rect_union(extent->geometry, extent->painted);
  return which >= SKR_LAYER_PADDING_BOX && which <= SKR_LAYER_FILL_BOX ? extent->geometry
                                                                       : border_box;
}

// Draws a layer in the boxes that its mask-origin and mask-clip name. `all` holds the content.
static skr_status place_layer(skr_svg *svg, const skr_item *item, const skr_image_layer *layer,
                              const skr_extent *extent, skr_rect all) {
  if (names_element(layer->link))
    return draw_layer(svg, item, layer, extent->geometry, all);
  if (!skr_node_is_html(item->node))
    return draw_layer(svg, item, layer, box_of_shape(item, extent, layer->origin, extent->geometry),
                      skr_rect_intersect(box_of_shape(item, extent, layer->clip, all), all));
  const skr_rect rect = skr_snap_rect(extent->geometry);
  const skr_css_box box = skr_css_box_of(item->style->box, rect, rect.x1 - rect.x0);
  const double *origin = skr_layer_inset(&box, layer->origin);
  SKR_TRY(skr_canvas_save(svg->canvas));
  if (layer->clip != SKR_LAYER_NO_CLIP)
    SKR_TRY(skr_svg_clip_to_box(svg, item->style->box, rect, skr_layer_inset(&box, layer->clip)));
  SKR_TRY(draw_layer(svg, item, layer, origin ? skr_inset_rect(rect, origin) : rect,
                     layer->clip == SKR_LAYER_NO_CLIP ? all : rect));
  return skr_canvas_restore(svg->canvas);
}

// Combines a layer with those below it, which the open fragment holds. To subtract or intersect,
// that fragment is ended, and a new one draws the layer against it.
static skr_status add_layer(skr_svg *svg, const skr_item *item, const skr_image_layer *layer,
                            const skr_extent *extent, skr_rect all) {
  const skr_mask_composite how = layer->composite;
  skr_effects effects = SKR_EFFECTS_INIT;
  skr_fragment below = 0;
  if (how == SKR_MASK_SUBTRACT || how == SKR_MASK_INTERSECT) {
    SKR_TRY(skr_canvas_end_fragment(svg->canvas, &below));
    SKR_TRY(skr_canvas_begin_fragment(svg->canvas));
  }
  effects.mask = how == SKR_MASK_INTERSECT ? below : 0;
  effects.blend = how == SKR_MASK_EXCLUDE ? SKR_BLEND_XOR
                  : how == SKR_MASK_ERASE ? SKR_BLEND_DESTINATION_OUT
                                          : SKR_BLEND_NORMAL;
  SKR_TRY(skr_canvas_begin_group(svg->canvas));
  SKR_TRY(place_layer(svg, item, layer, extent, all));
  SKR_TRY(skr_canvas_end_group(svg->canvas, &effects));
  if (how != SKR_MASK_SUBTRACT)
    return SKR_OK;
  effects.blend = SKR_BLEND_DESTINATION_OUT;
  SKR_TRY(skr_canvas_begin_group(svg->canvas));
  SKR_TRY(skr_canvas_draw_fragment(svg->canvas, below));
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
  const size_t count = visible ? skr_count_layers(&style->mask) : 0;
  for (size_t index = count; index-- > 0;) {
    skr_image_layer layer = skr_layer_at(&style->mask, index);
    layer.composite = index + 1 == count ? SKR_MASK_ADD : layer.composite; // nothing is below it
    SKR_TRY(skr_svg_charge(svg, 1));
    SKR_TRY(add_layer(svg, item, &layer, extent, clip));
  }
  return skr_canvas_end_fragment(svg->canvas, &effects->mask);
}
