// feColorMatrix, feComponentTransfer, and the CSS functions that stand for one of them.
#include "svg/filter/chain.h"

#include <string.h>

// Three rows of three: red, green and blue, each from those three.
typedef double mixer[9];

static const mixer to_grey = {0.213, 0.715, 0.072, 0.213, 0.715, 0.072, 0.213, 0.715, 0.072};
static const mixer to_sepia = {0.393, 0.769, 0.189, 0.349, 0.686, 0.168, 0.272, 0.534, 0.131};
static const mixer quarter_turn = {-0.213, -0.715, 0.928, 0.143, 0.140,
                                   -0.283, -0.787, 0.715, 0.072};

// `unchanged` times the identity, plus `share` times `mix`. Alpha stays as it is.
static void set_mix(double matrix[20], double unchanged, const mixer mix, double share) {
  memset(matrix, 0, 20 * sizeof *matrix);
  for (int row = 0; row < 3; row++)
    for (int column = 0; column < 3; column++)
      matrix[5 * row + column] = (row == column ? unchanged : 0) + share * mix[3 * row + column];
  matrix[18] = 1;
}

static void set_saturation(double matrix[20], double amount) {
  set_mix(matrix, amount, to_grey, 1 - amount);
}

static void set_hue_rotation(double matrix[20], double degrees) {
  const skr_affine turn = skr_rotation(degrees);
  set_saturation(matrix, turn.a);
  for (int i = 0; i < 9; i++)
    matrix[i / 3 * 5 + i % 3] += turn.b * quarter_turn[i];
}

static void set_ramp(double matrix[20], double slope, double intercept) {
  set_mix(matrix, slope, to_grey, 0);
  matrix[4] = matrix[9] = matrix[14] = intercept;
}

skr_status skr_svg_add_color_function(skr_filter_builder *builder, skr_css_filter_kind kind,
                                      double amount) {
  double matrix[20];
  switch (kind) {
  case SKR_CSS_FILTER_BRIGHTNESS:
    set_ramp(matrix, amount, 0);
    break;
  case SKR_CSS_FILTER_CONTRAST:
    set_ramp(matrix, amount, (1 - amount) / 2);
    break;
  case SKR_CSS_FILTER_GRAYSCALE:
    set_saturation(matrix, 1 - amount);
    break;
  case SKR_CSS_FILTER_HUE_ROTATE:
    set_hue_rotation(matrix, amount);
    break;
  case SKR_CSS_FILTER_INVERT:
    set_ramp(matrix, 1 - 2 * amount, amount);
    break;
  case SKR_CSS_FILTER_SATURATE:
    set_saturation(matrix, amount);
    break;
  case SKR_CSS_FILTER_SEPIA:
    set_mix(matrix, 1 - amount, to_sepia, amount);
    break;
  default:
    set_ramp(matrix, 1, 0);
    matrix[18] = amount;
  }
  return skr_filter_color_matrix(builder, NULL, matrix);
}

skr_status skr_svg_read_color_matrix(const skr_svg_primitive *primitive) {
  enum { MATRIX, SATURATE, HUE_ROTATE, LUMINANCE_TO_ALPHA };
  static const double luminance[20] = {[15] = 0.2125, 0.7154, 0.0721};
  const skr_node *node = primitive->item.node;
  skr_filter_builder *builder = primitive->chain->builder;
  const int type = skr_parse_keyword(skr_node_get(node, SKR_ATTR_TYPE),
                                     "matrix saturate hueRotate luminanceToAlpha", MATRIX);
  if (type == LUMINANCE_TO_ALPHA)
    return skr_filter_color_matrix(builder, &primitive->step, luminance);
  double matrix[20];
  const size_t count = skr_parse_numbers(skr_node_get(node, SKR_ATTR_VALUES), matrix, 20);
  if (count != (type == MATRIX ? 20 : 1))
    return skr_filter_offset(builder, &primitive->step, 0, 0);
  if (type == SATURATE)
    set_saturation(matrix, matrix[0]);
  else if (type == HUE_ROTATE)
    set_hue_rotation(matrix, matrix[0]);
  return skr_filter_color_matrix(builder, &primitive->step, matrix);
}

// The caller frees the function's values.
static skr_status read_function(skr_svg *svg, const skr_node *node, skr_transfer *function) {
  enum { LINEAR = SKR_TRANSFER_POWER, GAMMA };
  const int type = skr_parse_keyword(skr_node_get(node, SKR_ATTR_TYPE),
                                     "identity table discrete linear gamma", 0);
  if (type == LINEAR) {
    *function = (skr_transfer){.kind = SKR_TRANSFER_POWER,
                               .factor = skr_svg_number(node, SKR_ATTR_SLOPE, 1),
                               .exponent = 1,
                               .offset = skr_svg_number(node, SKR_ATTR_INTERCEPT, 0)};
  } else if (type == GAMMA) {
    *function = (skr_transfer){.kind = SKR_TRANSFER_POWER,
                               .factor = skr_svg_number(node, SKR_ATTR_AMPLITUDE, 1),
                               .exponent = skr_svg_number(node, SKR_ATTR_EXPONENT, 1),
                               .offset = skr_svg_number(node, SKR_ATTR_OFFSET, 0)};
  } else if (type != SKR_TRANSFER_IDENTITY) {
    const char *text = skr_node_get(node, SKR_ATTR_TABLE_VALUES);
    const size_t count = skr_parse_numbers(text, NULL, 0);
    SKR_TRY(skr_svg_charge(svg, count / 64));
    double *values = skr_alloc(svg->env, count + 1, sizeof *values);
    if (!values)
      return skr_memory_failure(svg->env);
    skr_parse_numbers(text, values, count);
    *function = (skr_transfer){.kind = type, .values = values, .value_count = count};
  }
  return SKR_OK;
}

skr_status skr_svg_read_component_transfer(const skr_svg_primitive *primitive) {
  static const skr_tag tags[4] = {SKR_TAG_FE_FUNC_R, SKR_TAG_FE_FUNC_G, SKR_TAG_FE_FUNC_B,
                                  SKR_TAG_FE_FUNC_A};
  skr_transfer functions[4] = {{.kind = SKR_TRANSFER_IDENTITY}};
  skr_status status = SKR_OK;
  for (int channel = 0; channel < 4 && status == SKR_OK; channel++) {
    const skr_node *last = NULL;
    for (const skr_node *child = primitive->item.node->first_child; child; child = child->next)
      last = child->tag == tags[channel] ? child : last;
    if (last)
      status = read_function(primitive->chain->svg, skr_svg_animated(primitive->chain->svg, last),
                             &functions[channel]);
  }
  if (status == SKR_OK)
    status = skr_filter_transfer(primitive->chain->builder, &primitive->step, functions);
  for (int channel = 0; channel < 4; channel++)
    skr_free((void *)functions[channel].values);
  return status;
}
