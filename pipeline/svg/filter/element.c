// Reads a filter element: its region, the subregion of each primitive, and the in, in2 and result
// attributes that connect the primitives. The numbers depend on the filtered element's box, so a
// filter is read anew for each element that has it.
#include "svg/filter/graph.h"

#include "svg/walk.h"

#include <string.h>

// A filter takes what it lacks from its template, the filter that its href names. The chain is
// followed this far, which also ends a cycle.
enum { MAX_TEMPLATES = 32 };

typedef struct templates {
  const skr_node *nodes[MAX_TEMPLATES];
  size_t count;
} templates;

static templates templates_of(const skr_svg *svg, const skr_node *node) {
  templates list = {0};
  while (node && node->tag == SKR_TAG_FILTER && list.count < MAX_TEMPLATES) {
    list.nodes[list.count++] = node;
    node = skr_tree_follow(svg->tree, skr_svg_href(svg, node));
  }
  return list;
}

// The first filter in the chain that has the attribute, or else the filter itself.
static const skr_node *source_of(const skr_svg *svg, const templates *list, skr_attr name) {
  for (size_t i = 0; i < list->count; i++)
    if (skr_svg_get(svg, list->nodes[i], name))
      return list->nodes[i];
  return list->nodes[0];
}

// Also charges for all of the filter's text, since each use of the filter reads it again.
static skr_status count_primitives(skr_svg *svg, const skr_node *filter, size_t *count) {
  for (const skr_node *node = filter; node; node = skr_node_following(node, filter)) {
    SKR_TRY(skr_svg_charge(svg, skr_node_cost(svg, node)));
    *count += node->parent == filter && skr_svg_reader_of(node);
  }
  return SKR_OK;
}

// ---- Regions

// Initially the filter region reaches 10% beyond the box on each side.
enum { INITIAL_START_PERCENT = -10, INITIAL_SIZE_PERCENT = 120 };

// A `side` is an index into this: the odd ones are vertical, and the first two are positions.
static const skr_attr sides[4] = {SKR_ATTR_X, SKR_ATTR_Y, SKR_ATTR_WIDTH, SKR_ATTR_HEIGHT};

// Converts a length for one side to user units.
static double resolve_side(const skr_svg_filter_graph *graph, bool box_units, int side,
                           skr_length length) {
  if (!box_units)
    return skr_scope_resolve(&graph->target->scope, length, side % 2 ? SKR_AXIS_Y : SKR_AXIS_X);
  const double start = side % 2 ? graph->box.y0 : graph->box.x0;
  const double size = (side % 2 ? graph->box.y1 : graph->box.x1) - start;
  return (side < 2 ? start : 0) + skr_length_resolve(length, 1) * size;
}

// Returns false, and leaves `length` alone, if the attribute is missing, invalid or auto.
static bool read_side(const skr_svg_filter_graph *graph, const skr_node *node,
                      const skr_style *style, int side, skr_length *length) {
  skr_length given;
  if (!skr_element_length(&graph->svg->dom, node, style, sides[side], &given) ||
      given.kind == SKR_LENGTH_AUTO)
    return false;
  *length = given;
  return true;
}

static skr_rect rect_of(const double values[4]) {
  return (skr_rect){values[0], values[1], values[0] + values[2], values[1] + values[3]};
}

static bool inherited_box_units(const skr_svg *svg, const templates *list, skr_attr name,
                                skr_units initial) {
  return skr_in_box_units(skr_svg_get(svg, source_of(svg, list, name), name), initial);
}

static skr_status read_region(skr_svg_filter_graph *graph, const templates *list) {
  const bool box_units =
      inherited_box_units(graph->svg, list, SKR_ATTR_FILTER_UNITS, SKR_OBJECT_BOUNDING_BOX);
  double values[4];
  for (int side = 0; side < 4; side++) {
    const skr_node *node = source_of(graph->svg, list, sides[side]);
    const skr_style *style = NULL;
    SKR_TRY(skr_style_in_place(graph->svg, node, &style));
    skr_length length = SKR_PERCENT(side < 2 ? INITIAL_START_PERCENT : INITIAL_SIZE_PERCENT);
    read_side(graph, node, style, side, &length);
    values[side] = resolve_side(graph, box_units, side, length);
  }
  graph->region = rect_of(values);
  graph->box_units =
      inherited_box_units(graph->svg, list, SKR_ATTR_PRIMITIVE_UNITS, SKR_USER_SPACE_ON_USE);
  graph->units = graph->box_units ? skr_box_units(graph->box) : SKR_IDENTITY;
  return SKR_OK;
}

// Finds the primitive's inputs, and returns its default subregion, which is the union of theirs. It
// is the whole filter region if there is no input, if an input is SourceGraphic or SourceAlpha, and
// for feTile.
static skr_rect read_inputs(skr_svg_primitive *primitive) {
  skr_svg_filter_graph *graph = primitive->graph;
  const skr_node *node = primitive->item.node;
  skr_rect inputs_region = SKR_NO_RECT;
  switch (node->tag) {
  case SKR_TAG_FE_FLOOD:
  case SKR_TAG_FE_IMAGE:
  case SKR_TAG_FE_TURBULENCE:
    return graph->region;
  case SKR_TAG_FE_MERGE:
    for (const skr_node *child = node->first_child; child; child = child->next)
      if (child->tag == SKR_TAG_FE_MERGE_NODE)
        inputs_region =
            skr_rect_union(inputs_region, skr_svg_find_result(graph, child, SKR_ATTR_IN).subregion);
    break;
  case SKR_TAG_FE_BLEND:
  case SKR_TAG_FE_COMPOSITE:
  case SKR_TAG_FE_DISPLACEMENT_MAP:
    primitive->second = skr_svg_find_result(graph, node, SKR_ATTR_IN2);
    inputs_region = primitive->second.subregion;
    // fall through
  default:
    primitive->input = skr_svg_find_result(graph, node, SKR_ATTR_IN);
    inputs_region = skr_rect_union(inputs_region, primitive->input.subregion);
  }
  return node->tag == SKR_TAG_FE_TILE || !isfinite(inputs_region.x0) ? graph->region
                                                                     : inputs_region;
}

static skr_rect read_subregion(const skr_svg_primitive *primitive, skr_rect fallback) {
  const skr_svg_filter_graph *graph = primitive->graph;
  double values[4] = {fallback.x0, fallback.y0, fallback.x1 - fallback.x0,
                      fallback.y1 - fallback.y0};
  for (int side = 0; side < 4; side++) {
    skr_length length;
    if (read_side(graph, primitive->item.node, primitive->item.style, side, &length))
      values[side] = resolve_side(graph, graph->box_units, side, length);
  }
  return rect_of(values);
}

// ---- Results

// A later primitive with the same name replaces an earlier one.
static skr_status name_last_result(skr_svg_filter_graph *graph, const skr_attribute *name) {
  skr_svg_result *result = skr_table_get(&graph->named, name->value, name->length);
  if (!result) {
    result = &graph->results[graph->named.count];
    SKR_TRY(skr_table_add(graph->svg->env, &graph->named, name->value, name->length, result));
  }
  *result = graph->last;
  return SKR_OK;
}

// SourceAlpha is made when it is first used, by a colour matrix that keeps only alpha. If that
// fails, the builder reports it at its next call.
static skr_svg_result source_alpha(skr_svg_filter_graph *graph) {
  if (graph->source_alpha.value == SKR_FILTER_PREVIOUS) {
    static const double alpha_alone[20] = {[18] = 1};
    skr_filter_step step = SKR_FILTER_STEP_INIT;
    step.input = graph->source.value;
    skr_filter_color_matrix(graph->builder, &step, alpha_alone);
    graph->source_alpha = (skr_svg_result){.value = skr_filter_builder_last(graph->builder),
                                           .subregion = SKR_ALL_RECT};
  }
  return graph->source_alpha;
}

skr_svg_result skr_svg_find_result(skr_svg_filter_graph *graph, const skr_node *node,
                                   skr_attr name) {
  const char *text = skr_svg_get(graph->svg, node, name);
  if (!text || !*text)
    return graph->last;
  if (strcmp(text, "SourceGraphic") == 0)
    return graph->source;
  if (strcmp(text, "SourceAlpha") == 0)
    return source_alpha(graph);
  const skr_svg_result *named = skr_table_get(&graph->named, text, strlen(text));
  if (named)
    return *named;
  skr_tree_warn(graph->svg->tree, node,
                "no filter input is named '%.200s'; the last result is used", text);
  return graph->last;
}

static skr_status add_primitive(skr_svg_filter_graph *graph, const skr_node *node) {
  const skr_svg_result nothing = {.value = SKR_FILTER_NOTHING};
  skr_svg_primitive primitive = {.graph = graph,
                                 .item = {.node = node, .scope = graph->target->scope},
                                 .input = nothing,
                                 .second = nothing,
                                 .step = SKR_FILTER_STEP_INIT};
  SKR_TRY(skr_style_in_place(graph->svg, node, &primitive.item.style));
  primitive.subregion = read_subregion(&primitive, read_inputs(&primitive));
  primitive.step.input = primitive.input.value;
  primitive.step.second = primitive.second.value;
  primitive.step.region = skr_rect_intersect(primitive.subregion, graph->region);
  primitive.step.linear_light = primitive.item.style->linear_filters;
  if (skr_rect_empty(primitive.step.region))
    SKR_TRY(skr_svg_add_transparent(graph->builder));
  else
    SKR_TRY(skr_svg_reader_of(node)(&primitive));
  graph->last = (skr_svg_result){.value = skr_filter_builder_last(graph->builder),
                                 .subregion = primitive.subregion};
  const skr_attribute *name = skr_node_attribute(node, SKR_ATTR_RESULT);
  return name ? name_last_result(graph, name) : SKR_OK;
}

// The first step clips the source to the filter region, and is SourceGraphic from then on.
static skr_status add_primitives(skr_svg_filter_graph *graph, const skr_node *parent) {
  skr_filter_step crop = SKR_FILTER_STEP_INIT;
  crop.region = graph->region;
  SKR_TRY(skr_svg_add_copy(graph->builder, &crop));
  graph->last = graph->source =
      (skr_svg_result){.value = skr_filter_builder_last(graph->builder), .subregion = SKR_ALL_RECT};
  for (const skr_node *node = parent->first_child; node; node = node->next)
    if (skr_svg_reader_of(node))
      SKR_TRY(add_primitive(graph, skr_svg_animated(graph->svg, node)));
  return SKR_OK;
}

skr_status skr_svg_add_filter_element(skr_svg *svg, const skr_item *target, const skr_node *node,
                                      skr_rect box, skr_filter_builder *builder) {
  const templates list = templates_of(svg, node);
  skr_svg_filter_graph graph = {.svg = svg, .target = target, .builder = builder, .box = box};
  SKR_TRY(read_region(&graph, &list));
  size_t count = 0;
  for (size_t i = 0; i < list.count && !count; i++) {
    node = list.nodes[i];
    SKR_TRY(count_primitives(svg, node, &count));
  }
  // An empty filter hides the element.
  if (!count || skr_rect_empty(graph.region))
    return skr_svg_add_transparent(builder);
  graph.results = skr_alloc(svg->env, count, sizeof *graph.results);
  if (!graph.results)
    return skr_memory_failure(svg->env);
  const skr_status status = add_primitives(&graph, node);
  skr_free(graph.named.slots);
  skr_free(graph.results);
  return status;
}
