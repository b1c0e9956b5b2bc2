// Turns the filter property into the steps of an skr_filter. Nothing here touches pixels.
//
//   filter.c      the property's list of functions and references
//   element.c     a filter element: its region, and how its primitives are connected
//   primitives.c  the attributes of each primitive
//   colors.c      feColorMatrix, feComponentTransfer and the CSS functions that change colours
//   lighting.c    feDiffuseLighting and feSpecularLighting
#pragma once

#include "base/table.h"
#include "svg/filter/filter.h"

#include <skrender/filter.h>

// The result of a primitive, or SourceGraphic or SourceAlpha.
typedef struct skr_svg_result {
  skr_filter_input value;
  skr_rect subregion; // not clipped to the filter region; SKR_ALL_RECT for the two sources
} skr_svg_result;

// The state of reading one filter element for one item.
typedef struct skr_svg_filter_graph {
  skr_svg *svg;
  const skr_item *target; // what is filtered
  skr_filter_builder *builder;
  skr_rect region;  // the filter region, in user space
  skr_rect box;     // the target's object bounding box
  bool box_units;   // primitiveUnits is objectBoundingBox
  skr_affine units; // from primitiveUnits to user space
  skr_svg_result source, source_alpha, last;
  skr_table named;         // from the text of a result attribute to a member of `results`
  skr_svg_result *results; // with room for one for each primitive
} skr_svg_filter_graph;

typedef struct skr_svg_primitive {
  skr_svg_filter_graph *graph;
  skr_item item;                // its node has the animated values
  skr_svg_result input, second; // in and in2
  skr_rect subregion;
  skr_filter_step step; // the inputs, region and colour space, as the builder takes them
} skr_svg_primitive;

// Reads one kind of primitive, and adds its steps. The last of them is the primitive's result.
typedef skr_status (*skr_svg_primitive_reader)(const skr_svg_primitive *primitive);

// Adds a step whose result is transparent.
static inline skr_status skr_svg_add_transparent(skr_filter_builder *builder) {
  return skr_filter_flood(builder, NULL, (skr_color){0});
}

// Adds a step that only clips its input to the step's region.
static inline skr_status skr_svg_add_copy(skr_filter_builder *builder,
                                          const skr_filter_step *step) {
  return skr_filter_offset(builder, step, 0, 0);
}

// ---- element.c

// Adds the steps of a filter element. Its SourceGraphic is the builder's last result.
skr_status skr_svg_add_filter_element(skr_svg *svg, const skr_item *target, const skr_node *node,
                                      skr_rect box, skr_filter_builder *builder);

// The result that an in or in2 attribute refers to.
skr_svg_result skr_svg_find_result(skr_svg_filter_graph *graph, const skr_node *node,
                                   skr_attr name);

// ---- primitives.c

// NULL if the element is not a primitive.
skr_svg_primitive_reader skr_svg_reader_of(const skr_node *node);

// Warns, and makes the primitive's result transparent.
skr_status skr_svg_reject_primitive(const skr_svg_primitive *primitive, const char *why);

// The number in an attribute, or `fallback` if it is missing or invalid.
double skr_svg_number(const skr_node *node, skr_attr name, double fallback);

// ---- colors.c

skr_status skr_svg_read_color_matrix(const skr_svg_primitive *primitive);
skr_status skr_svg_read_component_transfer(const skr_svg_primitive *primitive);

// Adds one of the CSS functions that take an amount and change colours.
skr_status skr_svg_add_color_function(skr_filter_builder *builder, skr_css_filter_kind kind,
                                      double amount);

// ---- lighting.c

skr_status skr_svg_read_lighting(const skr_svg_primitive *primitive);
