// Gathers a gradient's or a pattern's attributes along its chain of href.
#include "svg/paint/paint.h"

static bool is_gradient(const skr_node *node) {
  return node->tag == SKR_TAG_LINEAR_GRADIENT || node->tag == SKR_TAG_RADIAL_GRADIENT;
}

static const skr_node *next_in_chain(skr_svg *svg, const skr_node *node) {
  const char *href = skr_svg_href(svg, node);
  const skr_node *next = skr_tree_follow(svg->tree, href);
  if (!href || (next && is_gradient(next) && is_gradient(node)))
    return next;
  return skr_svg_resolve(svg, node, &(skr_link){next, href}, node->tag);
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

// A gradient of the other kind passes on none of its geometry.
static void take_attributes(skr_template *template, const skr_node *node) {
  const bool alike = node->tag == template->item.node->tag;
  for (uint32_t i = 0; i < node->attribute_count; i++) {
    const uint32_t name = node->attributes[i].name;
    if (name < SKR_ATTR_FIRST_PLAIN || name >= SKR_ATTR_COUNT ||
        template->holders[name - SKR_ATTR_FIRST_PLAIN])
      continue;
    if (alike || name == SKR_ATTR_GRADIENT_UNITS || name == SKR_ATTR_SPREAD_METHOD)
      template->holders[name - SKR_ATTR_FIRST_PLAIN] = node;
  }
}

skr_status skr_template_read(skr_svg *svg, const skr_node *node, skr_template *template) {
  *template = (skr_template){.transform = SKR_IDENTITY};
  SKR_TRY(skr_svg_item_in_place(svg, node, &template->item));
  const skr_attr name =
      is_gradient(node) ? SKR_ATTR_GRADIENT_TRANSFORM : SKR_ATTR_PATTERN_TRANSFORM;
  bool transformed = false;
  // A chain that runs in a circle comes back to `mark`, which moves up at each power of two.
  const skr_node *mark = node;
  for (uint64_t links = 1; node; links++) {
    SKR_TRY(skr_check_limit(svg->env, SKR_LIMIT_DEPTH, links));
    SKR_TRY(skr_svg_charge(svg, skr_node_weight(svg, node)));
    take_attributes(template, skr_svg_animated(svg, node));
    SKR_TRY(take_content(svg, template, node));
    if (!transformed) {
      skr_item item = {node, template->item.style, template->item.scope};
      if (links > 1)
        SKR_TRY(skr_style_in_place(svg, node, &item.style));
      transformed = skr_svg_view_transform(svg, &item, name, &template->transform);
    }
    const skr_node *next = next_in_chain(svg, node);
    if (next == mark) {
      skr_svg_warn_circular(svg, node, next);
      break;
    }
    if ((links & (links - 1)) == 0)
      mark = next;
    node = next;
  }
  return SKR_OK;
}

const skr_node *skr_template_holder(const skr_template *template, skr_attr name) {
  const skr_node *holder = template->holders[name - SKR_ATTR_FIRST_PLAIN];
  return holder ? holder : template->item.node;
}

skr_status skr_template_length(skr_svg *svg, const skr_template *template, skr_attr name,
                               skr_axis axis, bool box_units, double *value) {
  skr_item item = template->item;
  item.node = skr_template_holder(template, name);
  if (item.node->index != template->item.node->index)
    SKR_TRY(skr_style_in_place(svg, item.node, &item.style));
  if (box_units)
    item.scope.width = item.scope.height = 1;
  *value = skr_svg_length(svg, &item, name, axis, *value);
  if (axis == SKR_AXIS_DIAGONAL)
    *value = skr_max(*value, 0);
  return SKR_OK;
}
