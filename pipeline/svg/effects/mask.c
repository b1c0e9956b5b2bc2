// The mask element. Its children are recorded once, as a fragment. A second, small fragment fits
// that to the masked object and clips it to the mask region, and is reused while the object's box
// stays the same.
#include "svg/effects/effects.h"

#include "svg/external.h"

// Initially the mask region reaches 10% beyond the box on each side.
static const double INITIAL_REGION_START = -0.1, INITIAL_REGION_SIZE = 1.2;

typedef struct mask_entry {
  bool ready;
  skr_item item;          // the mask element
  bool box_units;         // maskUnits is objectBoundingBox
  bool content_box_units; // and so is maskContentUnits
  bool has_own_mask;
  skr_rect region;
  skr_recorded children;
  // The children as they were last fitted to an object, and that object's box.
  skr_fragment fitted;
  skr_rect fitted_box;
} mask_entry;

// The mask element that a style refers to, or NULL.
static const skr_node *mask_of(const skr_style *style) {
  const skr_link *link = skr_sole_mask_element(style->effects);
  return link && link->target && link->target->tag == SKR_TAG_MASK ? link->target : NULL;
}

// A mask element may have a mask of its own. That is ignored if following masks from mask to mask
// leads back to this one. The search is bounded, since it may run into a cycle of other masks.
static skr_status find_own_mask(skr_svg *svg, mask_entry *entry) {
  const skr_node *node = entry->item.node, *next = mask_of(entry->item.style);
  for (uint64_t links = 0; next && next != node && links < svg->env->limits[SKR_LIMIT_DEPTH];
       links++) {
    const skr_style *style = NULL;
    SKR_TRY(skr_svg_charge(svg, 1));
    SKR_TRY(skr_style_in_place(svg, next, &style));
    next = mask_of(style);
  }
  if (next == node)
    skr_svg_warn_circular(svg, node, mask_of(entry->item.style));
  entry->has_own_mask = skr_sole_mask_element(entry->item.style->effects) && next != node;
  return SKR_OK;
}

static skr_status read_mask(skr_svg *svg, const skr_node *node, mask_entry *entry) {
  SKR_TRY(skr_svg_item_in_place(svg, node, &entry->item));
  entry->ready = true;
  entry->box_units =
      skr_in_box_units(skr_svg_get(svg, node, SKR_ATTR_MASK_UNITS), SKR_OBJECT_BOUNDING_BOX);
  entry->content_box_units =
      skr_in_box_units(skr_svg_get(svg, node, SKR_ATTR_MASK_CONTENT_UNITS), SKR_USER_SPACE_ON_USE);
  skr_item item = entry->item;
  // In box units 100% is 1, so the region is a part of the unit square.
  if (entry->box_units)
    item.scope.width = item.scope.height = 1;
  const double w = item.scope.width, h = item.scope.height;
  const double x = skr_svg_length(svg, &item, SKR_ATTR_X, SKR_AXIS_X, INITIAL_REGION_START * w);
  const double y = skr_svg_length(svg, &item, SKR_ATTR_Y, SKR_AXIS_Y, INITIAL_REGION_START * h);
  entry->region = (skr_rect){
      x, y, x + skr_svg_length(svg, &item, SKR_ATTR_WIDTH, SKR_AXIS_X, INITIAL_REGION_SIZE * w),
      y + skr_svg_length(svg, &item, SKR_ATTR_HEIGHT, SKR_AXIS_Y, INITIAL_REGION_SIZE * h)};
  return find_own_mask(svg, entry);
}

// Records `entry->fitted`: the children in the masked object's user space, clipped to the region,
// and under the mask's own mask if it has one.
static skr_status fit_to_box(skr_svg *svg, mask_entry *entry, skr_rect box) {
  const skr_affine units = skr_box_units(box);
  skr_effects own = SKR_EFFECTS_INIT;
  if (entry->has_own_mask)
    SKR_TRY(skr_svg_apply_mask_element(
        svg, &entry->item, skr_sole_mask_element(entry->item.style->effects), box, &own));
  SKR_TRY(skr_canvas_begin_fragment(svg->canvas));
  SKR_TRY(skr_canvas_begin_group(svg->canvas));
  SKR_TRY(skr_canvas_clip_rect(svg->canvas, entry->box_units ? skr_map_rect(units, entry->region)
                                                             : entry->region));
  if (entry->content_box_units)
    skr_canvas_transform(svg->canvas, &units);
  SKR_TRY(skr_canvas_draw_fragment(svg->canvas, entry->children.fragment));
  SKR_TRY(skr_canvas_end_group(svg->canvas, &own));
  entry->fitted_box = box;
  return skr_canvas_end_fragment(svg->canvas, &entry->fitted);
}

// A mask with an empty region, or in the units of a box that has no area, hides the object.
static skr_status apply(skr_svg *svg, mask_entry *entry, skr_rect box, skr_effects *effects) {
  const bool needs_box = entry->box_units || entry->content_box_units;
  if (skr_rect_empty(entry->region) || (needs_box && !skr_affine_usable(skr_box_units(box)))) {
    effects->opacity = 0;
    return SKR_OK;
  }
  SKR_TRY(skr_svg_record_children_once(svg, &entry->item, &entry->children));
  if (!entry->fitted || entry->has_own_mask ||
      (needs_box && !skr_same_rect(entry->fitted_box, box)))
    SKR_TRY(fit_to_box(svg, entry, box));
  effects->mask = entry->fitted;
  return SKR_OK;
}

// The masked element's mask-mode decides, and by default leaves it to the mask's mask-type.
static skr_mask_mode find_mode(const skr_style *masked, const skr_style *mask) {
  const skr_image_layer *modes = masked->effects->mask.modes;
  const skr_css_mask_mode mode = modes ? modes->mode : SKR_CSS_MASK_MATCH_SOURCE;
  if (mode == SKR_CSS_MASK_MATCH_SOURCE ? mask->effects->alpha_mask : mode == SKR_CSS_MASK_ALPHA)
    return SKR_MASK_ALPHA;
  return mask->linear_interpolation ? SKR_MASK_LINEAR_LUMINANCE : SKR_MASK_LUMINANCE;
}

static skr_status apply_link(const skr_visit *visit, const skr_item *masked, skr_rect box,
                             skr_effects *effects) {
  skr_svg *svg = visit->svg;
  const skr_node *origin = visit->origin,
                 *node = skr_svg_resolve_link(svg, origin, visit->link, SKR_TAG_MASK);
  if (!node || skr_svg_is_circular(svg, origin, node))
    return SKR_OK;
  mask_entry *entry = NULL;
  SKR_TRY(skr_svg_cache_entry(svg, node, &entry));
  if (!entry->ready)
    SKR_TRY(read_mask(svg, node, entry));
  effects->mask_mode = find_mode(masked->style, entry->item.style);
  skr_reference reference;
  SKR_TRY(skr_svg_enter_reference(svg, node, &reference));
  return skr_svg_leave_reference(svg, apply(svg, entry, box, effects));
}

skr_status skr_svg_apply_mask_element(skr_svg *svg, const skr_item *masked, const skr_link *link,
                                      skr_rect box, skr_effects *effects) {
  skr_visit visit;
  SKR_TRY(skr_svg_visit(svg, masked->node, link, &visit));
  return skr_svg_end_visit(&visit, apply_link(&visit, masked, box, effects));
}
