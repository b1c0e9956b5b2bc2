// Lowers a group that has a filter: applies that, or finds its result in the cache, and draws the
// result as an image.
#include "draw/pass.h"
#include "filter/apply.h"

typedef struct filtered_group {
  skr_filter_source source;
  skr_renderer *renderer;
  skr_resident *resident; // that has the group
  skr_resident *owner;    // that has the fragments which the filter names
  uint32_t index;
  skr_affine to_user; // from the nodes' coordinates to the filter's
} filtered_group;

// All that the pixels of a result depend on.
typedef struct result_key {
  skr_image_key head;
  skr_affine transform;
  skr_rect wanted;
  double overdraw;
  uint64_t antialias;
} result_key;

static skr_status find_fragment_bounds(const skr_filter_source *source, skr_fragment fragment,
                                       skr_rect *bounds) {
  const filtered_group *group = (const filtered_group *)source;
  SKR_TRY(skr_check_fragment(group->renderer->env, group->owner->picture, fragment));
  *bounds = skr_node_box(skr_fragment_node(group->owner->picture, fragment));
  return SKR_OK;
}

static skr_status draw_input(const skr_filter_source *source, skr_fragment fragment,
                             skr_affine transform, device_image target) {
  const filtered_group *group = (const filtered_group *)source;
  skr_renderer *renderer = group->renderer;
  skr_resident *resident = fragment ? group->owner : group->resident;
  const uint32_t parent = fragment ? fragment - 1 : group->index;
  const double outer_overdraw = renderer->filter_overdraw;
  renderer->filter_overdraw = source->overdraw;
  const skr_status status = skr_draw_inner_pass(
      renderer, resident, parent + 1, resident->picture->nodes.items[parent].group.end,
      fragment ? transform : skr_concat(transform, group->to_user), target);
  renderer->filter_overdraw = outer_overdraw;
  return status;
}

static skr_status apply_filter(skr_pass *pass, skr_resident *resident, const result_key *key,
                               skr_cached_image **result) {
  skr_renderer *renderer = pass->renderer;
  const skr_picture *picture = resident->picture;
  const uint32_t index = key->head.index;
  const skr_scene_node *node = &picture->nodes.items[index];
  const skr_scene_effects *effects = skr_effects_of(picture, node);
  filtered_group group = {
      .source = {.context = renderer->context,
                 .heap = &renderer->heap,
                 .bounds = effects->source,
                 .is_plain_fill = renderer->antialias == SKR_ANTIALIAS_AREA &&
                                  skr_holds_one_plain_fill(picture, index),
                 .walk_cost = skr_walk_cost(picture) * (node->group.end - index - 1) /
                              (double)picture->nodes.count,
                 .overdraw = renderer->filter_overdraw,
                 .fragment_bounds = find_fragment_bounds,
                 .draw = draw_input},
      .renderer = renderer,
      .resident = resident,
      .owner = skr_resident_numbered(resident, effects->picture_number),
      .index = index};
  (void)skr_invert(effects->user, &group.to_user); // a group that shows has an inverse
  skr_filtered filtered;
  SKR_TRY(skr_filter_apply(effects->given.filter, &group.source, key->transform, key->wanted,
                           &filtered));
  if (!filtered.image.width)
    return SKR_OK;
  // Within one frame a result seldom comes again, and the heap is better used for the next.
  const bool keeps = skr_cache_budget(renderer) > 0;
  SKR_TRY(skr_add_image(pass, keeps ? &key->head : NULL, keeps ? sizeof *key : 0, filtered.image,
                        result));
  (*result)->corner = filtered.corner;
  return SKR_OK;
}

// Splits a translation into whole pixels, which are returned, and a fraction. That is rounded far
// below what can show, so that it is the same after any pan by whole pixels.
static double take_whole_pixels(double *translation) {
  const double rounded = round(*translation * 0x1p24) * 0x1p-24, whole = floor(rounded);
  *translation = rounded - whole;
  return whole;
}

// The filter runs without the whole pixels of its translation, so its result does not depend on
// them.
skr_status skr_lower_filtered(skr_pass *pass, uint32_t index, float opacity,
                              const skr_cursor *cursor) {
  const skr_picture *picture = cursor->resident->picture;
  const skr_scene_effects *effects = skr_effects_of(picture, &picture->nodes.items[index]);
  result_key key = {
      .head = {.resident = cursor->resident->serial, .kind = SKR_FILTER_RESULT, .index = index},
      .transform = skr_concat(cursor->transform, effects->user),
      .overdraw = pass->renderer->filter_overdraw,
      .antialias = pass->renderer->antialias};
  const double x = take_whole_pixels(&key.transform.e), y = take_whole_pixels(&key.transform.f);
  key.wanted = skr_map_rect(skr_translation(-x, -y), cursor->area);
  skr_cached_image *result = NULL;
  SKR_TRY(skr_find_image(pass, &key.head, sizeof key, &result));
  if (!result)
    SKR_TRY(apply_filter(pass, cursor->resident, &key, &result));
  if (!result)
    return SKR_OK;

  const skr_point corner = {result->corner.x + x, result->corner.y + y};
  style_layer layer = {.color = skr_layer_color(skr_to_color16((skr_color){.a = opacity}))};
  SKR_TRY(skr_add_image_shader(pass, result->image, skr_translation(-corner.x, -corner.y),
                               SKR_SPREAD_PAD, SAMPLING_BILINEAR, &layer.shader));
  skr_cursor over_image = *cursor;
  over_image.transform = skr_translation(corner.x, corner.y);
  return skr_lower_rect(pass, (skr_rect){0, 0, result->image.width, result->image.height}, 0, layer,
                        &over_image);
}
