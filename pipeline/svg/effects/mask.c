// Masks. A mask element's children are recorded once, and then framed by the region of each use.
// Images, gradients and lists of layers are recorded for each element that they mask.
#include "svg/effects/effects.h"
#include "svg/paint/paint.h"
#include "svg/resource/data_uri.h"

#include <limits.h>
#include <string.h>

typedef struct mask_note {
  skr_item item;
  bool ready, box_units, content_box_units, masked;
  skr_rect region;
  skr_recorded recorded;
  skr_fragment framed; // the last one that was made, and the box that it was made for
  skr_rect box;
} mask_note;

static skr_status mask_by_element(skr_svg *svg, const skr_item *masked, const skr_link *link,
                                  skr_rect box, skr_effects *effects);

// A URL with a fragment and no data stands for an element, and any other for an image.
static bool names_element(const skr_link *link) {
  return link && (link->target || (!skr_is_data_uri(link->url, strnlen(link->url, 5)) &&
                                   memchr(link->url, '#', strnlen(link->url, PATH_MAX))));
}

const skr_link *skr_mask_element(const skr_effect_style *style) {
  const skr_css_tile *top = style->mask.images;
  return top && !top->next && names_element(top->link) ? top->link : NULL;
}

static const skr_node *mask_of(const skr_style *style) {
  const skr_link *link = skr_mask_element(style->effects);
  return link && link->target && link->target->tag == SKR_TAG_MASK ? link->target : NULL;
}

// A mask may itself be masked, unless the masks of masks lead back to it.
static skr_status find_own_mask(skr_svg *svg, mask_note *note) {
  const skr_node *node = note->item.node, *next = mask_of(note->item.style);
  for (uint64_t links = 0; next && next != node && links < svg->env->limits[SKR_LIMIT_DEPTH];
       links++) {
    const skr_style *style = NULL;
    SKR_TRY(skr_svg_charge(svg, 1));
    SKR_TRY(skr_style_in_place(svg, next, &style));
    next = mask_of(style);
  }
  if (next == node)
    skr_svg_warn_circular(svg, node, mask_of(note->item.style));
  note->masked = skr_mask_element(note->item.style->effects) && next != node;
  return SKR_OK;
}

static skr_status read_mask(skr_svg *svg, const skr_node *node, mask_note *note) {
  SKR_TRY(skr_svg_item_in_place(svg, node, &note->item));
  note->ready = true;
  note->box_units = skr_in_box_units(skr_svg_get(svg, node, SKR_ATTR_MASK_UNITS), true);
  note->content_box_units =
      skr_in_box_units(skr_svg_get(svg, node, SKR_ATTR_MASK_CONTENT_UNITS), false);
  skr_item item = note->item;
  if (note->box_units)
    item.scope.width = item.scope.height = 1;
  const double w = item.scope.width, h = item.scope.height;
  const double x = skr_svg_length(svg, &item, SKR_ATTR_X, SKR_AXIS_X, -0.1 * w);
  const double y = skr_svg_length(svg, &item, SKR_ATTR_Y, SKR_AXIS_Y, -0.1 * h);
  note->region =
      (skr_rect){x, y, x + skr_svg_length(svg, &item, SKR_ATTR_WIDTH, SKR_AXIS_X, 1.2 * w),
                 y + skr_svg_length(svg, &item, SKR_ATTR_HEIGHT, SKR_AXIS_Y, 1.2 * h)};
  return find_own_mask(svg, note);
}

static skr_status frame(skr_svg *svg, mask_note *note, skr_rect box) {
  const skr_affine units = skr_box_units(box);
  skr_effects own = SKR_EFFECTS_INIT;
  if (note->masked)
    SKR_TRY(
        mask_by_element(svg, &note->item, skr_mask_element(note->item.style->effects), box, &own));
  SKR_TRY(skr_canvas_begin_fragment(svg->canvas));
  SKR_TRY(skr_canvas_begin_group(svg->canvas));
  SKR_TRY(skr_canvas_clip_rect(svg->canvas,
                               note->box_units ? skr_map_rect(units, note->region) : note->region));
  if (note->content_box_units)
    skr_canvas_transform(svg->canvas, &units);
  SKR_TRY(skr_canvas_draw_fragment(svg->canvas, note->recorded.fragment));
  SKR_TRY(skr_canvas_end_group(svg->canvas, &own));
  note->box = box;
  return skr_canvas_end_fragment(svg->canvas, &note->framed);
}

static skr_status apply(skr_svg *svg, mask_note *note, skr_rect box, skr_effects *effects) {
  const bool needs_box = note->box_units || note->content_box_units;
  if (skr_rect_empty(note->region) || (needs_box && !skr_affine_usable(skr_box_units(box)))) {
    effects->opacity = 0;
    return SKR_OK;
  }
  SKR_TRY(skr_svg_record_once(svg, &note->item, &note->recorded));
  if (!note->framed || note->masked || (needs_box && !skr_same_rect(note->box, box)))
    SKR_TRY(frame(svg, note, box));
  effects->mask = note->framed;
  return SKR_OK;
}

static skr_mask_mode find_mode(const skr_style *masked, const skr_style *mask) {
  const skr_css_mask_mode mode = masked->effects->mask_mode;
  if (mode == SKR_CSS_MASK_MATCH_SOURCE ? mask->effects->alpha_mask : mode == SKR_CSS_MASK_ALPHA)
    return SKR_MASK_ALPHA;
  return mask->linear_interpolation ? SKR_MASK_LINEAR_LUMINANCE : SKR_MASK_LUMINANCE;
}

static skr_status mask_by_element(skr_svg *svg, const skr_item *masked, const skr_link *link,
                                  skr_rect box, skr_effects *effects) {
  const skr_node *origin = masked->node, *node = skr_svg_resolve(svg, origin, link, SKR_TAG_MASK);
  if (!node || skr_svg_circular(svg, origin, node))
    return SKR_OK;
  mask_note *note = skr_svg_note(svg, node, sizeof *note);
  if (!note)
    return skr_memory_failure(svg->env);
  if (!note->ready)
    SKR_TRY(read_mask(svg, node, note));
  effects->mask_mode = find_mode(masked->style, note->item.style);
  skr_visit visit;
  SKR_TRY(skr_svg_enter(svg, node, &visit));
  return skr_svg_leave(svg, apply(svg, note, box, effects));
}

// ---- Layers

// Draws a layer as opaque as it lets the item be.
static skr_status draw_layer(skr_svg *svg, const skr_item *item, const skr_css_tile *tile,
                             skr_rect area, skr_rect clip) {
  skr_effects effects = SKR_EFFECTS_INIT;
  if (names_element(tile->link)) {
    SKR_TRY(mask_by_element(svg, item, tile->link, area, &effects));
  } else if (item->style->effects->mask_mode == SKR_CSS_MASK_LUMINANCE) {
    effects.mask_mode = SKR_MASK_LUMINANCE;
    SKR_TRY(skr_canvas_begin_fragment(svg->canvas));
    SKR_TRY(skr_svg_draw_layer(svg, item, tile, area, clip));
    SKR_TRY(skr_canvas_end_fragment(svg->canvas, &effects.mask));
  } else {
    return skr_svg_draw_layer(svg, item, tile, area, clip);
  }
  const skr_paint opaque = SKR_PAINT_INIT;
  SKR_TRY(skr_canvas_begin_group(svg->canvas));
  if (effects.mask)
    SKR_TRY(skr_canvas_fill_rect(svg->canvas, clip, &opaque));
  return skr_canvas_end_group(svg->canvas, &effects);
}

skr_status skr_svg_mask(skr_svg *svg, const skr_item *item, const skr_extent *extent,
                        skr_effects *effects) {
  const skr_effect_style *style = item->style->effects;
  if (!style->mask.images)
    return SKR_OK;
  const skr_link *link = skr_mask_element(style);
  if (link)
    return mask_by_element(svg, item, link, extent->geometry, effects);
  const skr_css_tile *top = style->mask.images;
  if (top->link && !top->next) {
    const skr_rect box = extent->geometry;
    const skr_linked *linked = NULL;
    SKR_TRY(skr_svg_load_css_image(svg, item->node, top->link,
                                   (skr_point){box.x1 - box.x0, box.y1 - box.y0}, &linked));
    if (linked->width == 0)
      return SKR_OK;
  }
  const skr_rect clip = skr_rect_union(extent->geometry, extent->painted);
  const bool shows = skr_affine_usable(skr_box_units(clip)) && !skr_rect_empty(clip);
  SKR_TRY(skr_canvas_begin_fragment(svg->canvas));
  for (size_t place = shows ? skr_count_layers(&style->mask) : 0; place-- > 0;) {
    const skr_css_tile tile = skr_layer_at(&style->mask, place);
    SKR_TRY(skr_svg_charge(svg, 1));
    SKR_TRY(draw_layer(svg, item, &tile, extent->geometry, clip));
  }
  return skr_canvas_end_fragment(svg->canvas, &effects->mask);
}
