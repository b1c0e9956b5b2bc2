// The clipPath element. Its children are recorded once, as opaque fills.
#include "svg/effects/effects.h"

typedef struct clip_note {
  skr_item item;
  bool ready, box_units;
  skr_affine transform;
  skr_recorded recorded;
} clip_note;

// NULL if the link is broken.
static skr_status find_clip(skr_svg *svg, const skr_node *origin, const skr_link *link,
                            clip_note **found) {
  *found = NULL;
  const skr_node *node = skr_svg_resolve(svg, origin, link, SKR_TAG_CLIP_PATH);
  if (!node)
    return SKR_OK;
  clip_note *note = *found = skr_svg_note(svg, node, sizeof *note);
  if (!note)
    return skr_memory_failure(svg->env);
  if (note->ready)
    return SKR_OK;
  SKR_TRY(skr_svg_item_in_place(svg, node, &note->item));
  note->item.scope.purpose = SKR_TO_CLIP;
  note->box_units = skr_in_box_units(skr_svg_get(svg, node, SKR_ATTR_CLIP_PATH_UNITS), false);
  skr_svg_view_transform(svg, &note->item, SKR_ATTR_TRANSFORM, &note->transform);
  note->ready = true;
  return SKR_OK;
}

static bool is_clipped_itself(const clip_note *note) {
  const skr_css_clip *clip = &note->item.style->effects->clip_path;
  return clip->link || clip->shape;
}

skr_status skr_svg_clip_wants(skr_svg *svg, const skr_item *item, uint8_t *wants) {
  const skr_link *link = item->style->effects->clip_path.link;
  clip_note *note = NULL;
  if (link)
    SKR_TRY(find_clip(svg, item->node, link, &note));
  if (!link || (note && is_clipped_itself(note)))
    *wants |= SKR_WANT_GEOMETRY | SKR_WANT_PAINTED;
  else if (note && note->box_units)
    *wants |= SKR_WANT_GEOMETRY;
  return SKR_OK;
}

// Replaces the clip of `effects` by its intersection with the clip path's own clip path.
static skr_status intersect(skr_svg *svg, const skr_item *item, const clip_note *note,
                            const skr_extent *extent, skr_effects *effects) {
  skr_effects own = SKR_EFFECTS_INIT;
  SKR_TRY(skr_svg_clip(svg, item, note->item.style, extent, &own));
  SKR_TRY(skr_canvas_begin_fragment(svg->canvas));
  SKR_TRY(skr_canvas_begin_group(svg->canvas));
  skr_canvas_transform(svg->canvas, &effects->clip_transform);
  SKR_TRY(skr_canvas_draw_fragment(svg->canvas, effects->clip));
  SKR_TRY(skr_canvas_end_group(svg->canvas, &own));
  effects->clip_transform = SKR_IDENTITY;
  return skr_canvas_end_fragment(svg->canvas, &effects->clip);
}

static skr_status apply(skr_svg *svg, const skr_item *item, clip_note *note,
                        const skr_extent *extent, skr_effects *effects) {
  skr_affine transform = note->transform;
  if (note->box_units)
    transform = skr_concat(transform, skr_box_units(extent->geometry));
  if (!skr_affine_usable(transform)) {
    effects->opacity = 0;
    return SKR_OK;
  }
  SKR_TRY(skr_svg_record_once(svg, &note->item, &note->recorded));
  effects->clip = note->recorded.fragment;
  effects->clip_transform = transform;
  return is_clipped_itself(note) ? intersect(svg, item, note, extent, effects) : SKR_OK;
}

skr_status skr_svg_clip(skr_svg *svg, const skr_item *item, const skr_style *style,
                        const skr_extent *extent, skr_effects *effects) {
  const skr_css_clip *clip = &style->effects->clip_path;
  if (clip->shape)
    return skr_svg_basic_shape(svg, item, clip->shape, extent, effects);
  clip_note *note = NULL;
  if (clip->link)
    SKR_TRY(find_clip(svg, item->node, clip->link, &note));
  if (!note || skr_svg_circular(svg, item->node, note->item.node))
    return SKR_OK;
  skr_visit visit;
  SKR_TRY(skr_svg_enter(svg, note->item.node, &visit));
  return skr_svg_leave(svg, apply(svg, item, note, extent, effects));
}
