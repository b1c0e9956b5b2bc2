// Gathers a gradient's or a pattern's attributes and content along its chain of templates. For
// each, the first element in the chain that has it wins.
#include "svg/paint/paint.h"

static bool is_gradient(const skr_node *node) {
  return node->tag == SKR_TAG_LINEAR_GRADIENT || node->tag == SKR_TAG_RADIAL_GRADIENT;
}

// The template of `node`, or NULL. It must have the same tag, except that the two kinds of gradient
// can be each other's template.
static const skr_node *next_in_chain(skr_svg *svg, const skr_node *node) {
  const char *href = skr_svg_href(svg, node);
  const skr_node *next = skr_tree_follow(svg->tree, href);
  if (!href || (next && is_gradient(next) && is_gradient(node)))
    return next;
  return skr_svg_resolve_link(svg, node, &(skr_link){.target = next, .url = href}, node->tag);
}

static skr_status take_content(skr_svg *svg, skr_template *template, const skr_node *node) {
  for (const skr_node *child = node->first_child; child && !template->content;
       child = child->next) {
    SKR_TRY(skr_svg_charge(svg, 1));
    if (is_gradient(node) ? child->tag == SKR_TAG_STOP : child->tag != SKR_TAG_CHARACTERS)
      template->content = node;
  }
  return SKR_OK;
}

// A gradient of the other kind passes on its units and its spread method, but none of its geometry.
static void take_attributes(skr_template *template, const skr_node *node) {
  const bool same_kind = node->tag == template->item.node->tag;
  for (uint32_t i = 0; i < node->attribute_count; i++) {
    const uint32_t name = node->attributes[i].name;
    if (name < SKR_ATTR_FIRST_PLAIN || name >= SKR_ATTR_COUNT ||
        template->sources[name - SKR_ATTR_FIRST_PLAIN])
      continue;
    if (same_kind || name == SKR_ATTR_GRADIENT_UNITS || name == SKR_ATTR_SPREAD_METHOD)
      template->sources[name - SKR_ATTR_FIRST_PLAIN] = node;
  }
}

skr_status skr_template_read(skr_svg *svg, const skr_node *node, skr_template *template) {
  *template = (skr_template){.transform = SKR_IDENTITY};
  SKR_TRY(skr_svg_item_in_place(svg, node, &template->item));
  const skr_attr name =
      is_gradient(node) ? SKR_ATTR_GRADIENT_TRANSFORM : SKR_ATTR_PATTERN_TRANSFORM;
  bool has_transform = false;
  // Brent's cycle detection: the checkpoint moves forward after 1, 2, 4... links, and a chain with
  // a cycle soon returns to it. Going round more than once changes nothing, since the first value
  // wins.
  const skr_node *checkpoint = node;
  for (uint64_t links = 1; node; links++) {
    SKR_TRY(skr_check_limit(svg->env, SKR_LIMIT_DEPTH, links));
    SKR_TRY(skr_svg_charge(svg, skr_node_cost(svg, node)));
    take_attributes(template, skr_svg_animated(svg, node));
    SKR_TRY(take_content(svg, template, node));
    if (!has_transform) {
      skr_item item = {.node = node, .style = template->item.style, .scope = template->item.scope};
      if (links > 1)
        SKR_TRY(skr_style_in_place(svg, node, &item.style));
      has_transform = skr_svg_transform_in_viewport(svg, &item, name, &template->transform);
    }
    const skr_node *next = next_in_chain(svg, node);
    if (next == checkpoint) {
      skr_svg_warn_circular(svg, node, next);
      break;
    }
    if ((links & (links - 1)) == 0) // a power of two
      checkpoint = next;
    node = next;
  }
  return SKR_OK;
}

const skr_node *skr_template_source(const skr_template *template, skr_attr name) {
  const skr_node *source = template->sources[name - SKR_ATTR_FIRST_PLAIN];
  return source ? source : template->item.node;
}

skr_status skr_template_length(skr_svg *svg, const skr_template *template, skr_attr name,
                               skr_axis axis, bool box_units, double *value) {
  skr_item item = template->item;
  item.node = skr_template_source(template, name);
  if (item.node->index != template->item.node->index)
    SKR_TRY(skr_style_in_place(svg, item.node, &item.style));
  if (box_units)
    item.scope.width = item.scope.height = 1;
  *value = skr_svg_length(svg, &item, name, axis, *value);
  if (axis == SKR_AXIS_DIAGONAL)
    *value = skr_max(*value, 0);
  return SKR_OK;
}
