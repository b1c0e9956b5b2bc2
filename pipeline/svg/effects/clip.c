// The clipPath element. Its children are recorded once, as a fragment of opaque fills, and a
// clipped group shows where that fragment is opaque. Only the fragment's transform differs between
// uses.
#include "svg/effects/effects.h"

#include "svg/external.h"

typedef struct clip_entry {
  bool ready;
  skr_item item;        // the clipPath element
  bool box_units;       // clipPathUnits is objectBoundingBox
  skr_affine transform; // its transform attribute
  skr_recorded children;
} clip_entry;

// `*found` is NULL if there is no link, or if it is broken.
static skr_status find_clip(skr_svg *svg, const skr_node *origin, const skr_link *link,
                            clip_entry **found) {
  *found = NULL;
  const skr_node *node = skr_svg_resolve_link(svg, origin, link, SKR_TAG_CLIP_PATH);
  if (!node)
    return SKR_OK;
  clip_entry *entry = NULL;
  SKR_TRY(skr_svg_cache_entry(svg, node, &entry));
  *found = entry;
  if (entry->ready)
    return SKR_OK;
  SKR_TRY(skr_svg_item_in_place(svg, node, &entry->item));
  entry->item.scope.purpose = SKR_TO_CLIP;
  entry->box_units =
      skr_in_box_units(skr_svg_get(svg, node, SKR_ATTR_CLIP_PATH_UNITS), SKR_USER_SPACE_ON_USE);
  skr_svg_transform_in_viewport(svg, &entry->item, SKR_ATTR_TRANSFORM, &entry->transform);
  entry->ready = true;
  return SKR_OK;
}

skr_status skr_svg_boxes_for_clip(skr_svg *svg, const skr_item *item, uint8_t *wanted_boxes) {
  const skr_link *link = item->style->effects->clip_path.link;
  clip_entry *entry = NULL;
  link = skr_leads_to_another_file(link) ? NULL : link;
  SKR_TRY(find_clip(svg, item->node, link, &entry));
  // A basic shape may refer to either box, and so may a clipPath's own clip path, or one that has
  // not been loaded yet.
  if (!link || (entry && skr_has_clip_path(entry->item.style)))
    *wanted_boxes |= SKR_WANT_GEOMETRY | SKR_WANT_PAINTED;
  else if (entry && entry->box_units)
    *wanted_boxes |= SKR_WANT_GEOMETRY;
  return SKR_OK;
}

// For a clipPath that is clipped itself. A group has only one clip, so this records a new fragment:
// the clip of `effects`, drawn within the second clip.
static skr_status intersect(skr_svg *svg, const skr_item *item, const clip_entry *entry,
                            const skr_extent *extent, skr_effects *effects) {
  skr_effects own = SKR_EFFECTS_INIT;
  SKR_TRY(skr_svg_apply_clip(svg, item, entry->item.style, extent, &own));
  SKR_TRY(skr_canvas_begin_fragment(svg->canvas));
  SKR_TRY(skr_canvas_begin_group(svg->canvas));
  skr_canvas_transform(svg->canvas, &effects->clip_transform);
  SKR_TRY(skr_canvas_draw_fragment(svg->canvas, effects->clip));
  SKR_TRY(skr_canvas_end_group(svg->canvas, &own));
  effects->clip_transform = SKR_IDENTITY;
  return skr_canvas_end_fragment(svg->canvas, &effects->clip);
}

static skr_status apply(skr_svg *svg, const skr_item *item, clip_entry *entry,
                        const skr_extent *extent, skr_effects *effects) {
  skr_affine transform = entry->transform;
  if (entry->box_units)
    transform = skr_concat(transform, skr_box_units(extent->geometry));
  if (!skr_affine_usable(transform)) {
    effects->opacity = 0;
    return SKR_OK;
  }
  SKR_TRY(skr_svg_record_children_once(svg, &entry->item, &entry->children));
  effects->clip = entry->children.fragment;
  effects->clip_transform = transform;
  return skr_has_clip_path(entry->item.style) ? intersect(svg, item, entry, extent, effects)
                                              : SKR_OK;
}

static skr_status apply_link(const skr_visit *visit, const skr_item *clipped,
                             const skr_extent *extent, skr_effects *effects) {
  skr_svg *svg = visit->svg;
  const skr_item item = {.node = visit->origin, .style = clipped->style, .scope = clipped->scope};
  clip_entry *entry = NULL;
  SKR_TRY(find_clip(svg, item.node, visit->link, &entry));
  if (!entry || skr_svg_is_circular(svg, item.node, entry->item.node))
    return SKR_OK;
  skr_reference reference;
  SKR_TRY(skr_svg_enter_reference(svg, entry->item.node, &reference));
  return skr_svg_leave_reference(svg, apply(svg, &item, entry, extent, effects));
}

skr_status skr_svg_apply_clip(skr_svg *svg, const skr_item *item, const skr_style *style,
                              const skr_extent *extent, skr_effects *effects) {
  const skr_css_clip *clip = &style->effects->clip_path;
  if (clip->shape)
    return skr_svg_apply_basic_shape(svg, item, clip->shape, extent, effects);
  skr_visit visit;
  SKR_TRY(skr_svg_visit(svg, item->node, clip->link, &visit));
  return skr_svg_end_visit(&visit, apply_link(&visit, item, extent, effects));
}
