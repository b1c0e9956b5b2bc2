// The containers that do more than group: use, and the viewports svg and symbol.
#include "svg/walk.h"

#include "svg/foreign.h"

static bool lies_within(const skr_node *node, const skr_node *top) {
  while (node->index > top->index)
    node = node->parent;
  return node == top;
}

// Counts the instances under `node` without making them, so that a document which doubles itself
// level by level is refused before it has taken any memory. A circle counts as far as it is drawn.
static skr_status foresee(skr_svg *svg, const skr_node *node, uint32_t depth, uint64_t *sum) {
  const bool expands = node->tag == SKR_TAG_USE || node->tag == SKR_TAG_G ||
                       node->tag == SKR_TAG_SYMBOL || node->tag == SKR_TAG_SVG;
  *sum += 1;
  if (!expands || depth >= svg->env->limits[SKR_LIMIT_DEPTH])
    return SKR_OK;
  skr_container_note *note = skr_svg_note(svg, node, sizeof *note);
  if (!note)
    return skr_memory_failure(svg->env);
  if (!note->counted) {
    note->counted = true;
    uint64_t inside = 0;
    if (node->tag == SKR_TAG_USE) {
      const skr_node *target = skr_tree_follow(svg->tree, skr_svg_href(svg, node));
      if (target && !lies_within(node, target))
        SKR_TRY(foresee(svg, target, depth + 1, &inside));
    } else {
      for (const skr_node *child = node->first_child; child; child = child->next)
        SKR_TRY(foresee(svg, child, depth + 1, &inside));
    }
    note->instances = inside;
  }
  *sum += note->instances;
  return skr_check_limit(svg->env, SKR_LIMIT_INSTANCES, *sum);
}

skr_status skr_svg_instantiate(skr_svg *svg, const skr_item *use, const skr_style *inherited,
                               const skr_node *target, skr_extent *extent) {
  uint64_t instances = svg->usage.instances;
  SKR_TRY(foresee(svg, target, svg->usage.depth, &instances));
  skr_host host = {use, target, skr_canvas_get_transform(svg->canvas), SKR_NO_RECT, false};
  skr_item parent = {use->node, inherited, use->scope};
  SKR_TRY(skr_style_instance(svg, SKR_INSTANCE_OF_USE, inherited, target, &parent.scope.styles));
  if (!skr_is_graphic(target->tag) && target->tag != SKR_TAG_SYMBOL &&
      target->tag != SKR_TAG_FOREIGN)
    skr_tree_warn(svg->tree, use->node, "<use> cannot show a <%.60s>", skr_node_name(target));
  parent.scope.host = &host;
  parent.scope.referenced = true;
  return skr_svg_record_element(svg, &parent, target, extent);
}

skr_status skr_svg_use(skr_svg *svg, const skr_item *item, skr_extent *extent) {
  const char *href = skr_svg_href(svg, item->node);
  const skr_node *target = skr_tree_follow(svg->tree, href);
  if (!target) {
    href = href ? skr_skip_blanks(href) : "";
    if (*href && *href != '#')
      return skr_svg_use_foreign(svg, item, href, extent);
    if (*href)
      skr_svg_warn_missing(svg, item->node, href);
    return SKR_OK;
  }
  if (svg->open_levels[target->index] == svg->level || lies_within(item->node, target)) {
    skr_svg_warn_circular(svg, item->node, target);
    return SKR_OK;
  }
  return skr_svg_instantiate(svg, item, item->style, target, extent);
}

// The walk has applied the viewport's transform.
static skr_status inner_viewport(skr_svg *svg, const skr_item *inside, const skr_viewport *viewport,
                                 skr_extent *extent) {
  skr_affine inverse;
  if (!skr_invert(viewport->transform, &inverse))
    return SKR_OK;
  if (!inside->style->clips_overflow)
    return skr_svg_record_children(svg, inside, extent);
  const skr_rect clip = skr_map_rect(inverse, viewport->port);
  SKR_TRY(skr_canvas_save(svg->canvas));
  SKR_TRY(skr_canvas_clip_rect(svg->canvas, clip));
  SKR_TRY(skr_svg_record_children(svg, inside, extent));
  extent->painted = skr_clip_box(extent->painted, clip);
  return skr_canvas_restore(svg->canvas);
}

static skr_status root_viewport(skr_svg *svg, const skr_item *inside, skr_affine transform,
                                skr_extent *extent) {
  if (!skr_affine_usable(transform))
    return SKR_OK;
  SKR_TRY(skr_canvas_save(svg->canvas));
  skr_canvas_transform(svg->canvas, &transform);
  SKR_TRY(skr_svg_record_children(svg, inside, extent));
  *extent = skr_map_extent(transform, *extent);
  return skr_canvas_restore(svg->canvas);
}

skr_status skr_svg_viewport(skr_svg *svg, const skr_item *item, skr_extent *extent) {
  const skr_viewport viewport = skr_svg_find_viewport(svg, item);
  skr_item inside = *item;
  inside.scope.width = viewport.width;
  inside.scope.height = viewport.height;
  return skr_is_root(item) ? root_viewport(svg, &inside, viewport.transform, extent)
                           : inner_viewport(svg, &inside, &viewport, extent);
}
