// Says which children each element renders or uses; see content_model.h.
#include "svg/style/content_model.h"

#include "svg/foreign_object.h"
#include "svg/walk.h"

static const uint8_t content_models[SKR_TAG_HTML_UNKNOWN] = {
    [SKR_TAG_A] = SKR_CONTENT_GRAPHICS,
    [SKR_TAG_CLIP_PATH] = SKR_CONTENT_GRAPHICS,
    [SKR_TAG_FE_COMPONENT_TRANSFER] = SKR_CONTENT_TRANSFER_FUNCTIONS,
    [SKR_TAG_FE_DIFFUSE_LIGHTING] = SKR_CONTENT_LIGHTS,
    [SKR_TAG_FE_MERGE] = SKR_CONTENT_MERGE_NODES,
    [SKR_TAG_FE_SPECULAR_LIGHTING] = SKR_CONTENT_LIGHTS,
    [SKR_TAG_FILTER] = SKR_CONTENT_PRIMITIVES,
    [SKR_TAG_FOREIGN_OBJECT] = SKR_CONTENT_HTML,
    [SKR_TAG_G] = SKR_CONTENT_GRAPHICS,
    [SKR_TAG_LINEAR_GRADIENT] = SKR_CONTENT_STOPS,
    [SKR_TAG_MARKER] = SKR_CONTENT_GRAPHICS,
    [SKR_TAG_MASK] = SKR_CONTENT_GRAPHICS,
    [SKR_TAG_PATTERN] = SKR_CONTENT_GRAPHICS,
    [SKR_TAG_RADIAL_GRADIENT] = SKR_CONTENT_STOPS,
    [SKR_TAG_SVG] = SKR_CONTENT_GRAPHICS,
    [SKR_TAG_SWITCH] = SKR_CONTENT_SWITCH,
    [SKR_TAG_SYMBOL] = SKR_CONTENT_GRAPHICS,
    [SKR_TAG_TEXT] = SKR_CONTENT_TEXT,
    [SKR_TAG_TEXT_PATH] = SKR_CONTENT_SPANS,
    [SKR_TAG_TSPAN] = SKR_CONTENT_SPANS,
};

// An `a` element holds graphics, except within text, where it holds text too.
skr_content_model skr_content_model_of(const skr_node *element, skr_content_model around) {
  if (skr_node_is_html(element))
    return SKR_CONTENT_HTML;
  if (element->tag == SKR_TAG_A && (around == SKR_CONTENT_TEXT || around == SKR_CONTENT_SPANS))
    return element->parent->tag == SKR_TAG_TEXT ? SKR_CONTENT_TEXT : SKR_CONTENT_SPANS;
  return content_models[element->tag];
}

bool skr_content_admits(skr_content_model model, const skr_node *child) {
  const skr_tag tag = child->tag;
  switch (model) {
  case SKR_CONTENT_GRAPHICS:
    return skr_is_graphic(tag);
  case SKR_CONTENT_TEXT:
  case SKR_CONTENT_SPANS:
    return tag == SKR_TAG_TSPAN || tag == SKR_TAG_TREF || tag == SKR_TAG_A ||
           (tag == SKR_TAG_TEXT_PATH && model == SKR_CONTENT_TEXT);
  case SKR_CONTENT_HTML:
    return skr_node_is_html(child) || tag == SKR_TAG_SVG;
  case SKR_CONTENT_STOPS:
    return tag == SKR_TAG_STOP;
  case SKR_CONTENT_PRIMITIVES:
    return tag >= SKR_TAG_FE_BLEND && tag <= SKR_TAG_FE_TURBULENCE &&
           !skr_content_admits(SKR_CONTENT_MERGE_NODES, child) &&
           !skr_content_admits(SKR_CONTENT_TRANSFER_FUNCTIONS, child) &&
           !skr_content_admits(SKR_CONTENT_LIGHTS, child);
  case SKR_CONTENT_MERGE_NODES:
    return tag == SKR_TAG_FE_MERGE_NODE;
  case SKR_CONTENT_TRANSFER_FUNCTIONS:
    return tag >= SKR_TAG_FE_FUNC_A && tag <= SKR_TAG_FE_FUNC_R;
  case SKR_CONTENT_LIGHTS:
    return tag == SKR_TAG_FE_DISTANT_LIGHT || tag == SKR_TAG_FE_POINT_LIGHT ||
           tag == SKR_TAG_FE_SPOT_LIGHT;
  default:
    return false;
  }
}

// Diagram editors write a label as a foreignObject followed by plain text for renderers without
// HTML. So a foreignObject that can be drawn only in part is chosen only if no later child
// qualifies.
skr_status skr_svg_choose_in_switch(skr_svg *svg, const skr_node *parent, const skr_node **chosen) {
  const skr_node *incomplete = NULL;
  for (const skr_node *child = parent->first_child; child; child = child->next) {
    SKR_TRY(skr_svg_charge(svg, skr_node_cost(svg, child)));
    if (!skr_is_graphic(child->tag) || !skr_svg_conditions_hold(svg, child))
      continue;
    bool supported = true;
    if (child->tag == SKR_TAG_FOREIGN_OBJECT)
      SKR_TRY(skr_svg_check_foreign_object(svg, child, &supported));
    if (supported) {
      if (incomplete)
        skr_tree_warn(svg->tree, incomplete,
                      "a foreignObject has content that is not supported, so the next child of its "
                      "switch is drawn");
      *chosen = child;
      return SKR_OK;
    }
    incomplete = incomplete ? incomplete : child;
  }
  *chosen = incomplete;
  return SKR_OK;
}
