// The use element. Nothing is copied: its target is walked once more, with styles that inherit from
// the use element. The walk has already applied x and y as part of the transform.
#include "svg/walk.h"

#include "svg/external.h"

// Indices follow document order, so an ancestor always has a lower one.
static bool is_in_subtree(const skr_node *node, const skr_node *root) {
  while (node->index > root->index)
    node = node->parent;
  return node == root;
}

// Adds to `*sum` the instances that drawing `node` would make, and fails if that passes the limit.
// Each container's count is cached, so this takes linear time even if use elements double the
// drawing at each level, and such a document is refused before it has taken any memory. An entry is
// marked before it is counted, which ends the recursion in a cycle.
static skr_status predict_instances(skr_svg *svg, const skr_node *node, uint32_t depth,
                                    uint64_t *sum) {
  const bool expands = node->tag == SKR_TAG_USE || node->tag == SKR_TAG_G ||
                       node->tag == SKR_TAG_SYMBOL || node->tag == SKR_TAG_SVG;
  *sum += 1;
  if (!expands || depth >= svg->env->limits[SKR_LIMIT_DEPTH])
    return SKR_OK;
  skr_container_entry *entry = NULL;
  SKR_TRY(skr_svg_cache_entry(svg, node, &entry));
  if (!entry->has_instances) {
    entry->has_instances = true;
    uint64_t inside = 0;
    if (node->tag == SKR_TAG_USE) {
      const skr_node *target = skr_tree_follow(svg->tree, skr_svg_href(svg, node));
      if (target && !is_in_subtree(node, target))
        SKR_TRY(predict_instances(svg, target, depth + 1, &inside));
    } else {
      for (const skr_node *child = node->first_child; child; child = child->next)
        SKR_TRY(predict_instances(svg, child, depth + 1, &inside));
    }
    entry->instances = inside;
  }
  *sum += entry->instances;
  return skr_check_limit(svg->env, SKR_LIMIT_INSTANCES, *sum);
}

skr_status skr_svg_instantiate(skr_svg *svg, const skr_item *use, const skr_style *inherited,
                               const skr_node *target, skr_extent *extent) {
  uint64_t instances = svg->usage.instances;
  SKR_TRY(predict_instances(svg, target, svg->usage.depth, &instances));
  skr_context_element context_element = {
      .item = use, .target = target, .transform = skr_canvas_get_transform(svg->canvas)};
  skr_item parent = {.node = use->node, .style = inherited, .scope = use->scope};
  SKR_TRY(skr_style_instance(svg, SKR_INSTANCE_OF_USE, inherited, target, &parent.scope.styles));
  if (!skr_is_graphic(target->tag) && target->tag != SKR_TAG_SYMBOL &&
      target->tag != SKR_TAG_FOREIGN)
    skr_tree_warn(svg->tree, use->node, "<use> cannot show a <%.60s>", skr_node_name(target));
  parent.scope.context_element = &context_element;
  parent.scope.referenced = true;
  return skr_svg_record_element(svg, &parent, target, extent);
}

skr_status skr_svg_record_use(skr_svg *svg, const skr_item *item, skr_extent *extent) {
  const char *href = skr_svg_href(svg, item->node);
  const skr_node *target = skr_tree_follow(svg->tree, href);
  if (!target) {
    href = href ? skr_skip_blanks(href) : "";
    if (*href && *href != '#')
      return skr_svg_record_external_use(svg, item, href, extent);
    if (*href)
      skr_svg_warn_missing(svg, item->node, href);
    return SKR_OK;
  }
  // The reference is circular if the target contains the use element, or if the walk is inside the
  // target already. That counts only at the same level: a mask, say, may use the element that it
  // masks.
  if (svg->open_levels[target->index] == svg->level || is_in_subtree(item->node, target)) {
    skr_svg_warn_circular(svg, item->node, target);
    return SKR_OK;
  }
  return skr_svg_instantiate(svg, item, item->style, target, extent);
}
