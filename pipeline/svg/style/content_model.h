// Content models: which children an element renders or uses. A text element renders a tspan, for
// example, but not a rect. The style pass gives a style only to children that their parent admits.
#pragma once

#include "svg/convert.h"

typedef enum skr_content_model {
  SKR_CONTENT_NONE,
  SKR_CONTENT_GRAPHICS,
  SKR_CONTENT_SWITCH, // the first graphic whose conditions hold
  SKR_CONTENT_TEXT,   // spans and text paths
  SKR_CONTENT_SPANS,
  SKR_CONTENT_HTML,
  // From here on, the children are parts of a gradient or a filter.
  SKR_CONTENT_STOPS,
  SKR_CONTENT_PRIMITIVES,
  SKR_CONTENT_MERGE_NODES,
  SKR_CONTENT_TRANSFER_FUNCTIONS,
  SKR_CONTENT_LIGHTS,
} skr_content_model;

// The model for an element's children. `around` is the model that admitted the element itself.
skr_content_model skr_content_model_of(const skr_node *element, skr_content_model around);

bool skr_content_admits(skr_content_model model, const skr_node *child);

// The one child that a switch element renders, or NULL.
skr_status skr_svg_choose_in_switch(skr_svg *svg, const skr_node *parent, const skr_node **chosen);
