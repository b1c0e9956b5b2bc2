// Reads the attributes of each filter primitive, and adds its steps to the builder.
//
// A missing or invalid attribute has its initial value, which is the last argument of the call that
// reads it. Lists of keywords are in the order of the enum that they are converted to.
#include "svg/filter/graph.h"

#include "svg/reference.h"

// Lengths are clamped to this, so that they stay finite under any later transform.
#define MAX_LENGTH 1e30

double skr_svg_number(const skr_node *node, skr_attr name, double fallback) {
  skr_parse_number(skr_node_get(node, name), &fallback);
  return fallback;
}

// A "number-optional-number": one number for both axes, or one for each.
static skr_point pair_of(const skr_node *node, skr_attr name, double fallback) {
  double numbers[2];
  const size_t count = skr_parse_numbers(skr_node_get(node, name), numbers, 2);
  return count == 1 || count == 2 ? (skr_point){numbers[0], numbers[count - 1]}
                                  : (skr_point){fallback, fallback};
}

static int keyword_of(const skr_svg_primitive *primitive, skr_attr name, const char *keywords,
                      int fallback) {
  return skr_parse_keyword(skr_node_get(primitive->item.node, name), keywords, fallback);
}

// Converts a size or an offset from primitiveUnits.
static skr_point in_user_units(const skr_svg_primitive *primitive, skr_point size, double minimum) {
  const skr_affine units = primitive->graph->units;
  return (skr_point){skr_clamp(size.x * units.a, minimum, MAX_LENGTH),
                     skr_clamp(size.y * units.d, minimum, MAX_LENGTH)};
}

static skr_point radii_of(const skr_svg_primitive *primitive, skr_attr name, double fallback) {
  return in_user_units(primitive, pair_of(primitive->item.node, name, fallback), 0);
}

static skr_point offset_of(const skr_svg_primitive *primitive, double fallback) {
  const skr_node *node = primitive->item.node;
  const skr_point offset = {skr_svg_number(node, SKR_ATTR_DX, fallback),
                            skr_svg_number(node, SKR_ATTR_DY, fallback)};
  return in_user_units(primitive, offset, -MAX_LENGTH);
}

static skr_color flood_of(const skr_svg_primitive *primitive) {
  const skr_effect_style *style = primitive->item.style->effects;
  skr_color color = style->flood_color;
  color.a *= style->flood_opacity;
  return color;
}

skr_status skr_svg_reject_primitive(const skr_svg_primitive *primitive, const char *why) {
  const skr_node *node = primitive->item.node;
  skr_tree_warn(primitive->graph->svg->tree, node, "%s draws nothing: %s", skr_node_name(node),
                why);
  return skr_svg_add_transparent(primitive->graph->builder);
}

// ---- The primitives

static skr_status read_blend(const skr_svg_primitive *primitive) {
  const int mode = keyword_of(primitive, SKR_ATTR_MODE,
                              "normal multiply screen overlay darken lighten color-dodge "
                              "color-burn hard-light soft-light difference exclusion hue "
                              "saturation color luminosity",
                              SKR_BLEND_NORMAL);
  return skr_filter_blend(primitive->graph->builder, &primitive->step, (skr_blend)mode);
}

static skr_status read_blur(const skr_svg_primitive *primitive) {
  const skr_point deviation = radii_of(primitive, SKR_ATTR_STD_DEVIATION, 0);
  return skr_filter_blur(primitive->graph->builder, &primitive->step, deviation.x, deviation.y);
}

static skr_status read_composite(const skr_svg_primitive *primitive) {
  skr_filter_builder *builder = primitive->graph->builder;
  const int operation = keyword_of(primitive, SKR_ATTR_OPERATOR,
                                   "over in out atop xor lighter arithmetic", SKR_COMPOSITE_OVER);
  if (operation <= SKR_COMPOSITE_LIGHTER)
    return skr_filter_composite(builder, &primitive->step, (skr_composite)operation);
  const skr_node *node = primitive->item.node;
  const double k[4] = {skr_svg_number(node, SKR_ATTR_K1, 0), skr_svg_number(node, SKR_ATTR_K2, 0),
                       skr_svg_number(node, SKR_ATTR_K3, 0), skr_svg_number(node, SKR_ATTR_K4, 0)};
  return skr_filter_arithmetic(builder, &primitive->step, k);
}

// The default is the sum of the weights, or 1 if that is zero.
static double divisor_of(const skr_node *node, const double *weights, size_t count) {
  const double given = skr_svg_number(node, SKR_ATTR_DIVISOR, 0);
  if (given != 0)
    return given;
  double sum = 0, size = 0;
  for (size_t i = 0; i < count; i++) {
    sum += weights[i];
    size += fabs(weights[i]);
  }
  // Decimal weights that cancel out leave a rounding error, which must count as zero.
  return fabs(sum) > 1e-7 * size ? sum : 1;
}

static skr_status read_convolve(const skr_svg_primitive *primitive) {
  const skr_node *node = primitive->item.node;
  const skr_point order = pair_of(node, SKR_ATTR_ORDER, 3);
  const bool valid = order.x >= 1 && order.y >= 1;
  const double columns = valid ? trunc(order.x) : 3, rows = valid ? trunc(order.y) : 3;
  double weights[SKR_MOST_WEIGHTS];
  const size_t count =
      skr_parse_numbers(skr_node_get(node, SKR_ATTR_KERNEL_MATRIX), weights, SKR_MOST_WEIGHTS);
  if (columns * rows != (double)count)
    return skr_svg_reject_primitive(primitive, "its kernelMatrix does not fit its order");
  if (count > SKR_MOST_WEIGHTS) {
    skr_tree_warn(primitive->graph->svg->tree, node,
                  "feConvolveMatrix is skipped: it has over %d weights", SKR_MOST_WEIGHTS);
    return skr_svg_add_copy(primitive->graph->builder, &primitive->step);
  }
  const double x = trunc(skr_svg_number(node, SKR_ATTR_TARGET_X, floor(columns / 2)));
  const double y = trunc(skr_svg_number(node, SKR_ATTR_TARGET_Y, floor(rows / 2)));
  if (x < 0 || x >= columns || y < 0 || y >= rows)
    return skr_svg_reject_primitive(primitive, "its target lies outside its kernelMatrix");
  const skr_convolution convolution = {
      .weights = weights,
      .columns = (uint32_t)columns,
      .rows = (uint32_t)rows,
      .target_x = (uint32_t)x,
      .target_y = (uint32_t)y,
      .divisor = divisor_of(node, weights, count),
      .bias = skr_svg_number(node, SKR_ATTR_BIAS, 0),
      .edge_mode =
          keyword_of(primitive, SKR_ATTR_EDGE_MODE, "duplicate wrap none", SKR_EDGE_DUPLICATE),
      .preserve_alpha = keyword_of(primitive, SKR_ATTR_PRESERVE_ALPHA, "false true", 0)};
  return skr_filter_convolve(primitive->graph->builder, &primitive->step, &convolution);
}

static skr_status read_displacement(const skr_svg_primitive *primitive) {
  // As in Chromium, objectBoundingBox units mean the box's width for both axes.
  const skr_point given = {skr_svg_number(primitive->item.node, SKR_ATTR_SCALE, 0), 0};
  const double scale = in_user_units(primitive, given, -MAX_LENGTH).x;
  return skr_filter_displace(
      primitive->graph->builder, &primitive->step, (skr_point){scale, scale},
      keyword_of(primitive, SKR_ATTR_X_CHANNEL_SELECTOR, "R G B A", SKR_CHANNEL_ALPHA),
      keyword_of(primitive, SKR_ATTR_Y_CHANNEL_SELECTOR, "R G B A", SKR_CHANNEL_ALPHA));
}

static skr_status read_drop_shadow(const skr_svg_primitive *primitive) {
  return skr_filter_drop_shadow(
      primitive->graph->builder, &primitive->step, offset_of(primitive, 2),
      radii_of(primitive, SKR_ATTR_STD_DEVIATION, 2), flood_of(primitive));
}

static skr_status read_flood(const skr_svg_primitive *primitive) {
  return skr_filter_flood(primitive->graph->builder, &primitive->step, flood_of(primitive));
}

// An feImage shows an element of this document or an image file. Either becomes a fragment.
static skr_status read_image(const skr_svg_primitive *primitive) {
  skr_svg *svg = primitive->graph->svg;
  const char *href = skr_node_href(primitive->item.node);
  skr_fragment fragment = 0;
  skr_affine placement = SKR_IDENTITY;
  if (!href)
    return skr_svg_reject_primitive(primitive, "it has no href");
  if (*skr_skip_blanks(href) == '#') {
    const skr_node *element = skr_tree_follow(svg->tree, href);
    if (!element)
      return skr_svg_reject_primitive(primitive, "its href names no element");
    SKR_TRY(skr_svg_element_fragment(svg, element, &fragment));
    placement = skr_translation(primitive->subregion.x0, primitive->subregion.y0);
  } else {
    SKR_TRY(skr_canvas_begin_fragment(svg->canvas));
    SKR_TRY(skr_svg_draw_linked_image(svg, &primitive->item, primitive->subregion));
    SKR_TRY(skr_canvas_end_fragment(svg->canvas, &fragment));
  }
  return skr_filter_fragment(primitive->graph->builder, &primitive->step, fragment, &placement);
}

// Composites each input over the merge of those before it.
static skr_status read_merge(const skr_svg_primitive *primitive) {
  skr_svg_filter_graph *graph = primitive->graph;
  skr_filter_step step = primitive->step;
  for (const skr_node *child = primitive->item.node->first_child; child; child = child->next) {
    if (child->tag != SKR_TAG_FE_MERGE_NODE)
      continue;
    step.input = skr_svg_find_result(graph, child, SKR_ATTR_IN).value;
    if (step.second == SKR_FILTER_NOTHING)
      SKR_TRY(skr_svg_add_copy(graph->builder, &step));
    else
      SKR_TRY(skr_filter_composite(graph->builder, &step, SKR_COMPOSITE_OVER));
    step.second = skr_filter_builder_last(graph->builder);
  }
  return step.second == SKR_FILTER_NOTHING ? skr_svg_add_transparent(primitive->graph->builder)
                                           : SKR_OK;
}

static skr_status read_morphology(const skr_svg_primitive *primitive) {
  const skr_point radius = radii_of(primitive, SKR_ATTR_RADIUS, 0);
  const bool dilate = keyword_of(primitive, SKR_ATTR_OPERATOR, "erode dilate", 0);
  return (dilate ? skr_filter_dilate : skr_filter_erode)(primitive->graph->builder,
                                                         &primitive->step, radius.x, radius.y);
}

static skr_status read_offset(const skr_svg_primitive *primitive) {
  const skr_point offset = offset_of(primitive, 0);
  return skr_filter_offset(primitive->graph->builder, &primitive->step, offset.x, offset.y);
}

static skr_status read_tile(const skr_svg_primitive *primitive) {
  const skr_rect input_region = primitive->input.subregion;
  const skr_rect tile = isfinite(input_region.x0) ? input_region : primitive->graph->region;
  return skr_filter_tile(
      primitive->graph->builder, &primitive->step,
      skr_rect_intersect(tile, (skr_rect){-MAX_LENGTH, -MAX_LENGTH, MAX_LENGTH, MAX_LENGTH}));
}

static skr_status read_turbulence(const skr_svg_primitive *primitive) {
  const skr_node *node = primitive->item.node;
  skr_turbulence noise = SKR_TURBULENCE_INIT;
  const skr_point frequency = pair_of(node, SKR_ATTR_BASE_FREQUENCY, 0);
  if (frequency.x >= 0 && frequency.y >= 0)
    noise.frequency = frequency;
  const double octaves = skr_svg_number(node, SKR_ATTR_NUM_OCTAVES, 1);
  if (octaves < 0)
    return skr_svg_reject_primitive(primitive, "its numOctaves is negative");
  if (octaves == floor(octaves))
    noise.octaves = (uint32_t)skr_min(octaves, UINT32_MAX);
  noise.seed = (int32_t)skr_clamp(skr_svg_number(node, SKR_ATTR_SEED, 0), INT32_MIN, INT32_MAX);
  noise.fractal = keyword_of(primitive, SKR_ATTR_TYPE, "turbulence fractalNoise", 0);
  noise.stitch = keyword_of(primitive, SKR_ATTR_STITCH_TILES, "noStitch stitch", 0);
  return skr_filter_turbulence(primitive->graph->builder, &primitive->step, &noise);
}

skr_svg_primitive_reader skr_svg_reader_of(const skr_node *node) {
  static const skr_svg_primitive_reader readers[SKR_TAG_COUNT] = {
      [SKR_TAG_FE_BLEND] = read_blend,
      [SKR_TAG_FE_COLOR_MATRIX] = skr_svg_read_color_matrix,
      [SKR_TAG_FE_COMPONENT_TRANSFER] = skr_svg_read_component_transfer,
      [SKR_TAG_FE_COMPOSITE] = read_composite,
      [SKR_TAG_FE_CONVOLVE_MATRIX] = read_convolve,
      [SKR_TAG_FE_DIFFUSE_LIGHTING] = skr_svg_read_lighting,
      [SKR_TAG_FE_DISPLACEMENT_MAP] = read_displacement,
      [SKR_TAG_FE_DROP_SHADOW] = read_drop_shadow,
      [SKR_TAG_FE_FLOOD] = read_flood,
      [SKR_TAG_FE_GAUSSIAN_BLUR] = read_blur,
      [SKR_TAG_FE_IMAGE] = read_image,
      [SKR_TAG_FE_MERGE] = read_merge,
      [SKR_TAG_FE_MORPHOLOGY] = read_morphology,
      [SKR_TAG_FE_OFFSET] = read_offset,
      [SKR_TAG_FE_SPECULAR_LIGHTING] = skr_svg_read_lighting,
      [SKR_TAG_FE_TILE] = read_tile,
      [SKR_TAG_FE_TURBULENCE] = read_turbulence,
  };
  return readers[node->tag];
}
