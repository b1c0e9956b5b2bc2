// Decides which elements are groups, and gathers their effects.
#include "svg/effects/effects.h"

#include "svg/filter/filter.h"

#include <skrender/filter.h>

static bool is_clipped(const skr_effect_style *effects) {
  return effects->clip_path.link || effects->clip_path.shape;
}

skr_status skr_svg_begin_effects(skr_svg *svg, skr_item *item, bool *grouped) {
  const skr_effect_style *effects = item->style->effects;
  skr_scope *scope = &item->scope;
  // Within a clip path only clipping counts, and only a filter changes a box.
  if (item->style->display == SKR_DISPLAY_CONTENTS)
    *grouped = false;
  else if (scope->purpose == SKR_TO_DRAW)
    *grouped = skr_has_effects(item->style);
  else if (scope->purpose == SKR_TO_CLIP)
    *grouped = is_clipped(effects);
  else
    *grouped = effects->filter && scope->wanted_boxes & SKR_WANT_PAINTED;
  if (!*grouped)
    return SKR_OK;
  if (effects->filter)
    scope->wanted_boxes |= SKR_WANT_GEOMETRY | SKR_WANT_PAINTED;
  if (effects->mask.images)
    scope->wanted_boxes |= SKR_WANT_GEOMETRY | (skr_mask_element(effects) ? 0 : SKR_WANT_PAINTED);
  if (is_clipped(effects))
    SKR_TRY(skr_svg_clip_wants(svg, item, &scope->wanted_boxes));
  return skr_canvas_begin_group(svg->canvas);
}

static skr_status end_group(skr_svg *svg, const skr_item *item, const skr_extent *extent,
                            skr_effects *effects) {
  const skr_style *style = item->style;
  if (item->scope.purpose == SKR_TO_DRAW) {
    effects->opacity = style->opacity;
    effects->blend = style->effects->blend;
    effects->isolate = style->effects->isolate;
    svg->blends |= effects->blend != SKR_BLEND_NORMAL;
    SKR_TRY(skr_svg_mask(svg, item, extent, effects));
  }
  if (item->scope.purpose != SKR_TO_MEASURE)
    SKR_TRY(skr_svg_clip(svg, item, style, extent, effects));
  return skr_canvas_end_group(svg->canvas, effects);
}

skr_status skr_svg_end_effects(skr_svg *svg, const skr_item *item, skr_extent *extent) {
  skr_effects effects = SKR_EFFECTS_INIT;
  skr_filter *filter = NULL;
  // The root is a CSS box, and that is what its effects are fitted to.
  const skr_rect drawn = extent->geometry;
  if (skr_is_root(item) && item->scope.purpose == SKR_TO_DRAW)
    extent->geometry = (skr_rect){0, 0, svg->width, svg->height};
  if (item->style->effects->filter && item->scope.purpose != SKR_TO_CLIP)
    SKR_TRY(skr_svg_filter(svg, item, extent, &filter));
  effects.filter = filter;
  const skr_status status = end_group(svg, item, extent, &effects);
  skr_filter_release(filter);
  extent->geometry = drawn;
  return status;
}

skr_status skr_svg_with_effects(skr_svg *svg, const skr_item *item, skr_content_recorder content,
                                skr_extent *extent) {
  skr_item inside = *item;
  bool grouped = false;
  SKR_TRY(skr_svg_begin_effects(svg, &inside, &grouped));
  SKR_TRY(content(svg, &inside, extent));
  return grouped ? skr_svg_end_effects(svg, &inside, extent) : SKR_OK;
}
