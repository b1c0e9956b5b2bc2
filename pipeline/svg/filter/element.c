// A filter element: its region, its primitives' subregions, and the names that wire them up.
#include "svg/filter/chain.h"

#include "svg/walk.h"

#include <string.h>

// An element takes what it lacks from the one that its href names, and so on for this many.
enum { MOST_TEMPLATES = 32 };

typedef struct templates {
  const skr_node *nodes[MOST_TEMPLATES];
  size_t count;
} templates;

static templates templates_of(const skr_svg *svg, const skr_node *node) {
  templates list = {{NULL}, 0};
  while (node && node->tag == SKR_TAG_FILTER && list.count < MOST_TEMPLATES) {
    list.nodes[list.count++] = node;
    node = skr_tree_follow(svg->tree, skr_svg_href(svg, node));
  }
  return list;
}

static const skr_node *giver_of(const skr_svg *svg, const templates *list, skr_attr name) {
  for (size_t i = 0; i < list->count; i++)
    if (skr_svg_get(svg, list->nodes[i], name))
      return list->nodes[i];
  return list->nodes[0];
}

// A filter is read anew for each element that has it, so all of its text counts each time.
static skr_status count_primitives(skr_svg *svg, const skr_node *filter, size_t *count) {
  for (const skr_node *node = filter; node; node = skr_node_following(node, filter)) {
    SKR_TRY(skr_svg_charge(svg, skr_node_weight(svg, node)));
    *count += node->parent == filter && skr_svg_reader_of(node);
  }
  return SKR_OK;
}

// ---- Regions

static const skr_attr sides[4] = {SKR_ATTR_X, SKR_ATTR_Y, SKR_ATTR_WIDTH, SKR_ATTR_HEIGHT};

// The length in user units of one of `sides`.
static double resolve_side(const skr_svg_chain *chain, bool box_units, int side,
                           skr_length length) {
  if (!box_units)
    return skr_scope_resolve(&chain->target->scope, length, side % 2 ? SKR_AXIS_Y : SKR_AXIS_X);
  const double start = side % 2 ? chain->box.y0 : chain->box.x0;
  const double size = (side % 2 ? chain->box.y1 : chain->box.x1) - start;
  return (side < 2 ? start : 0) + skr_length_resolve(length, 1) * size;
}

static bool read_side(const skr_svg_chain *chain, const skr_node *node, const skr_style *style,
                      int side, skr_length *length) {
  skr_length given;
  if (!skr_element_length(&chain->svg->dom, node, style, sides[side], &given) ||
      given.kind == SKR_LENGTH_AUTO)
    return false;
  *length = given;
  return true;
}

static skr_rect rect_of(const double values[4]) {
  return (skr_rect){values[0], values[1], values[0] + values[2], values[1] + values[3]};
}

static bool inherited_box_units(const skr_svg *svg, const templates *list, skr_attr name,
                                bool fallback) {
  return skr_in_box_units(skr_svg_get(svg, giver_of(svg, list, name), name), fallback);
}

static skr_status read_region(skr_svg_chain *chain, const templates *list) {
  const bool box_units = inherited_box_units(chain->svg, list, SKR_ATTR_FILTER_UNITS, true);
  double values[4];
  for (int side = 0; side < 4; side++) {
    const skr_node *node = giver_of(chain->svg, list, sides[side]);
    const skr_style *style = NULL;
    SKR_TRY(skr_style_in_place(chain->svg, node, &style));
    skr_length length = SKR_PERCENT(side < 2 ? -10 : 120);
    read_side(chain, node, style, side, &length);
    values[side] = resolve_side(chain, box_units, side, length);
  }
  chain->region = rect_of(values);
  chain->box_units = inherited_box_units(chain->svg, list, SKR_ATTR_PRIMITIVE_UNITS, false);
  chain->units = chain->box_units ? skr_box_units(chain->box) : SKR_IDENTITY;
  return SKR_OK;
}

// Finds the primitive's inputs, and returns the subregion that it has if it gives none.
static skr_rect read_inputs(skr_svg_primitive *primitive) {
  skr_svg_chain *chain = primitive->chain;
  const skr_node *node = primitive->item.node;
  skr_rect all = SKR_NO_RECT;
  switch (node->tag) {
  case SKR_TAG_FE_FLOOD:
  case SKR_TAG_FE_IMAGE:
  case SKR_TAG_FE_TURBULENCE:
    return chain->region;
  case SKR_TAG_FE_MERGE:
    for (const skr_node *child = node->first_child; child; child = child->next)
      if (child->tag == SKR_TAG_FE_MERGE_NODE)
        all = skr_rect_union(all, skr_svg_find_result(chain, child, SKR_ATTR_IN).subregion);
    break;
  case SKR_TAG_FE_BLEND:
  case SKR_TAG_FE_COMPOSITE:
  case SKR_TAG_FE_DISPLACEMENT_MAP:
    primitive->second = skr_svg_find_result(chain, node, SKR_ATTR_IN2);
    all = primitive->second.subregion;
    // fall through
  default:
    primitive->input = skr_svg_find_result(chain, node, SKR_ATTR_IN);
    all = skr_rect_union(all, primitive->input.subregion);
  }
  return node->tag == SKR_TAG_FE_TILE || !isfinite(all.x0) ? chain->region : all;
}

static skr_rect read_subregion(const skr_svg_primitive *primitive, skr_rect fallback) {
  const skr_svg_chain *chain = primitive->chain;
  double values[4] = {fallback.x0, fallback.y0, fallback.x1 - fallback.x0,
                      fallback.y1 - fallback.y0};
  for (int side = 0; side < 4; side++) {
    skr_length length;
    if (read_side(chain, primitive->item.node, primitive->item.style, side, &length))
      values[side] = resolve_side(chain, chain->box_units, side, length);
  }
  return rect_of(values);
}

// ---- Results

static skr_status name_last_result(skr_svg_chain *chain, const skr_attribute *name) {
  skr_svg_result *result = skr_table_get(&chain->named, name->value, name->length);
  if (!result) {
    result = &chain->results[chain->named.count];
    SKR_TRY(skr_table_add(chain->svg->env, &chain->named, name->value, name->length, result));
  }
  *result = chain->last;
  return SKR_OK;
}

// A failure stays in the builder, whose next call reports it.
static skr_svg_result source_alpha(skr_svg_chain *chain) {
  if (chain->source_alpha.value == SKR_FILTER_PREVIOUS) {
    static const double alpha_alone[20] = {[18] = 1};
    skr_filter_step step = SKR_FILTER_STEP_INIT;
    step.input = chain->source.value;
    skr_filter_color_matrix(chain->builder, &step, alpha_alone);
    chain->source_alpha = (skr_svg_result){skr_filter_builder_last(chain->builder), SKR_ALL_RECT};
  }
  return chain->source_alpha;
}

skr_svg_result skr_svg_find_result(skr_svg_chain *chain, const skr_node *node, skr_attr name) {
  const char *text = skr_svg_get(chain->svg, node, name);
  if (!text || !*text)
    return chain->last;
  if (strcmp(text, "SourceGraphic") == 0)
    return chain->source;
  if (strcmp(text, "SourceAlpha") == 0)
    return source_alpha(chain);
  const skr_svg_result *named = skr_table_get(&chain->named, text, strlen(text));
  if (named)
    return *named;
  skr_tree_warn(chain->svg->tree, node,
                "no filter input is named '%.200s'; the last result is used", text);
  return chain->last;
}

static skr_status add_primitive(skr_svg_chain *chain, const skr_node *node) {
  const skr_svg_result nothing = {.value = SKR_FILTER_NOTHING};
  skr_svg_primitive primitive = {.chain = chain,
                                 .item = {.node = node, .scope = chain->target->scope},
                                 .input = nothing,
                                 .second = nothing,
                                 .step = SKR_FILTER_STEP_INIT};
  SKR_TRY(skr_style_in_place(chain->svg, node, &primitive.item.style));
  primitive.subregion = read_subregion(&primitive, read_inputs(&primitive));
  primitive.step.input = primitive.input.value;
  primitive.step.second = primitive.second.value;
  primitive.step.region = skr_rect_intersect(primitive.subregion, chain->region);
  primitive.step.linear_light = primitive.item.style->linear_filters;
  if (skr_rect_empty(primitive.step.region))
    SKR_TRY(skr_filter_flood(chain->builder, NULL, (skr_color){0, 0, 0, 0}));
  else
    SKR_TRY(skr_svg_reader_of(node)(&primitive));
  chain->last = (skr_svg_result){skr_filter_builder_last(chain->builder), primitive.subregion};
  const skr_attribute *name = skr_node_attribute(node, SKR_ATTR_RESULT);
  return name ? name_last_result(chain, name) : SKR_OK;
}

static skr_status add_primitives(skr_svg_chain *chain, const skr_node *parent) {
  skr_filter_step crop = SKR_FILTER_STEP_INIT;
  crop.region = chain->region;
  SKR_TRY(skr_filter_offset(chain->builder, &crop, 0, 0));
  chain->last = chain->source =
      (skr_svg_result){skr_filter_builder_last(chain->builder), SKR_ALL_RECT};
  for (const skr_node *node = parent->first_child; node; node = node->next)
    if (skr_svg_reader_of(node))
      SKR_TRY(add_primitive(chain, skr_svg_animated(chain->svg, node)));
  return SKR_OK;
}

skr_status skr_svg_add_filter_element(skr_svg *svg, const skr_item *target, const skr_node *node,
                                      skr_rect box, skr_filter_builder *builder) {
  const templates list = templates_of(svg, node);
  skr_svg_chain chain = {.svg = svg, .target = target, .builder = builder, .box = box};
  SKR_TRY(read_region(&chain, &list));
  size_t count = 0;
  for (size_t i = 0; i < list.count && !count; i++) {
    node = list.nodes[i];
    SKR_TRY(count_primitives(svg, node, &count));
  }
  if (!count || skr_rect_empty(chain.region))
    return skr_filter_flood(builder, NULL, (skr_color){0, 0, 0, 0});
  chain.results = skr_alloc(svg->env, count, sizeof *chain.results);
  if (!chain.results)
    return skr_memory_failure(svg->env);
  const skr_status status = add_primitives(&chain, node);
  skr_free(chain.named.slots);
  skr_free(chain.results);
  return status;
}
