// What the files of this folder share while they turn one filter property into steps.
#pragma once

#include "base/table.h"
#include "svg/filter/filter.h"

#include <skrender/filter.h>

// A filter element that is being read. Through feImage, reading one can lead to another.
typedef struct skr_svg_filtering {
  const struct skr_svg_filtering *outer;
  const skr_node *node;
} skr_svg_filtering;

// The result of a primitive, or a standard input.
typedef struct skr_svg_result {
  skr_filter_input value;
  skr_rect subregion; // not cut to the filter's region; SKR_ALL_RECT for a standard input
} skr_svg_result;

// One filter element, as it applies to one item.
typedef struct skr_svg_chain {
  skr_svg *svg;
  const skr_item *target;
  skr_filter_builder *builder;
  skr_rect region;
  skr_rect box;     // the target's bounding box
  bool box_units;   // of the primitives
  skr_affine units; // from the primitives' numbers to user space
  skr_svg_result source, source_alpha, last;
  skr_table named;         // leads into `results`
  skr_svg_result *results; // with room for one for each primitive
} skr_svg_chain;

typedef struct skr_svg_primitive {
  skr_svg_chain *chain;
  skr_item item;
  skr_svg_result input, second;
  skr_rect subregion;
  skr_filter_step step; // complete, from the members above
} skr_svg_primitive;

// Adds at least one step; the last is the primitive's result.
typedef skr_status (*skr_svg_primitive_reader)(const skr_svg_primitive *primitive);

// ---- element.c

// Adds the steps of a filter element. The builder's last result is its source.
skr_status skr_svg_add_filter_element(skr_svg *svg, const skr_item *target, const skr_node *node,
                                      skr_rect box, skr_filter_builder *builder);

// What the attribute `name` of `node` refers to: in or in2.
skr_svg_result skr_svg_find_result(skr_svg_chain *chain, const skr_node *node, skr_attr name);

// ---- primitives.c

// NULL if the element is no primitive.
skr_svg_primitive_reader skr_svg_reader_of(const skr_node *node);

// Warns, and makes the primitive's result transparent.
skr_status skr_svg_refuse_primitive(const skr_svg_primitive *primitive, const char *why);

// `fallback` where the attribute is missing or invalid.
double skr_svg_number(const skr_node *node, skr_attr name, double fallback);

// ---- colors.c

skr_status skr_svg_read_color_matrix(const skr_svg_primitive *primitive);
skr_status skr_svg_read_component_transfer(const skr_svg_primitive *primitive);

// Adds one of the CSS functions that take an amount and change colours.
skr_status skr_svg_add_color_function(skr_filter_builder *builder, skr_css_filter_kind kind,
                                      double amount);

// ---- lighting.c

skr_status skr_svg_read_lighting(const skr_svg_primitive *primitive);
