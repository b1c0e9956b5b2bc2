// Puts an element's content into a canvas group if it has a filter, clip path, mask, opacity or
// blend mode. The effects are worked out when the group ends, since most of them depend on the
// bounding box of the content.
#include "svg/effects/effects.h"

#include "svg/filter/filter.h"
#include "svg/foreign_object.h"
#include "svg/paint/box_outline.h"

#include <skrender/filter.h>

skr_status skr_svg_begin_effects(skr_svg *svg, skr_item *item, bool *grouped) {
  const skr_effect_style *effects = item->style->effects;
  skr_scope *scope = &item->scope;
  // Within a clip path, and for hit tests, only clipping counts. When measuring, only a filter
  // changes a box.
  if (item->style->display == SKR_DISPLAY_CONTENTS)
    *grouped = false;
  else if (scope->purpose == SKR_TO_DRAW)
    *grouped = skr_has_effects(item->style);
  else if (scope->purpose != SKR_TO_MEASURE)
    *grouped = skr_has_clip_path(item->style);
  else
    *grouped = effects->filter && scope->wanted_boxes & SKR_WANT_PAINTED;
  if (!*grouped)
    return SKR_OK;
  if (effects->filter)
    scope->wanted_boxes |= SKR_WANT_GEOMETRY | SKR_WANT_PAINTED;
  if (effects->mask.images)
    scope->wanted_boxes |=
        SKR_WANT_GEOMETRY | (skr_sole_mask_element(effects) ? 0 : SKR_WANT_PAINTED);
  if (skr_has_clip_path(item->style))
    SKR_TRY(skr_svg_boxes_for_clip(svg, item, &scope->wanted_boxes));
  return skr_canvas_begin_group(svg->canvas);
}

// Adds all effects besides the filter, and ends the group.
static skr_status end_group(skr_svg *svg, const skr_item *item, const skr_extent *extent,
                            skr_effects *effects) {
  const skr_style *style = item->style;
  if (item->scope.purpose == SKR_TO_DRAW) {
    effects->opacity = style->opacity;
    effects->blend = style->effects->blend;
    effects->isolate = style->effects->isolate;
    SKR_TRY(skr_svg_apply_mask(svg, item, extent, effects));
  }
  if (item->scope.purpose != SKR_TO_MEASURE)
    SKR_TRY(skr_svg_apply_clip(svg, item, style, extent, effects));
  return skr_canvas_end_group(svg->canvas, effects);
}

skr_status skr_svg_end_effects(skr_svg *svg, const skr_item *item, skr_extent *extent) {
  skr_effects effects = SKR_EFFECTS_INIT;
  skr_filter *filter = NULL;
  // The root is a CSS box, so its effects refer to the whole page and not to its content's box.
  const skr_rect content_box = extent->geometry;
  if (skr_is_root(item) && item->scope.purpose != SKR_TO_MEASURE)
    extent->geometry = (skr_rect){0, 0, svg->width, svg->height};
  if (item->style->effects->filter && item->scope.purpose != SKR_TO_CLIP &&
      item->scope.purpose != SKR_TO_HIT)
    SKR_TRY(skr_svg_build_filter(svg, item, extent, &filter));
  effects.filter = filter;
  const skr_status status = end_group(svg, item, extent, &effects);
  skr_filter_release(filter);
  extent->geometry = content_box;
  return status;
}

// An outline goes around all that the element paints. Those of CSS boxes are drawn with their
// borders.
static skr_status record_outlined(skr_svg *svg, skr_item item, skr_content_recorder content,
                                  skr_extent *extent) {
  if (item.scope.purpose == SKR_TO_CLIP || item.scope.purpose == SKR_TO_HIT || skr_is_root(&item) ||
      item.node == item.scope.inline_svg || item.node->tag == SKR_TAG_FOREIGN_OBJECT)
    return content(svg, &item, extent);
  item.scope.wanted_boxes |= SKR_WANT_GEOMETRY | SKR_WANT_PAINTED;
  SKR_TRY(content(svg, &item, extent));
  const skr_rect box = skr_rect_union(extent->geometry, extent->painted);
  return skr_box_exists(box)
             ? skr_svg_draw_outline(svg, &item, skr_rect_round_out(box), &extent->painted)
             : SKR_OK;
}

skr_status skr_svg_record_with_effects(skr_svg *svg, const skr_item *item,
                                       skr_content_recorder content, skr_extent *extent) {
  skr_item inside = *item;
  bool grouped = false;
  SKR_TRY(skr_svg_begin_effects(svg, &inside, &grouped));
  SKR_TRY(skr_has_outline(item->style) ? record_outlined(svg, inside, content, extent)
                                       : content(svg, &inside, extent));
  return grouped ? skr_svg_end_effects(svg, &inside, extent) : SKR_OK;
}
