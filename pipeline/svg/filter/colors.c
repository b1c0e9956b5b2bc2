// feColorMatrix, feComponentTransfer, and the CSS filter functions that change colours.
//
// All of those functions are colour matrices: four rows of five numbers, which give red, green,
// blue and alpha from those four channels and a constant. The coefficients are from Filter
// Effects 1.
#include "svg/filter/graph.h"

#include <string.h>

enum { COLUMNS = 5, MATRIX_SIZE = 4 * COLUMNS, ALPHA_FROM_ALPHA = 3 * COLUMNS + 3 };

// Parsing this many numbers of a tableValues attribute counts as one instance.
enum { TABLE_VALUES_PER_INSTANCE = 64 };

// The part of a colour matrix that gives red, green and blue from those three.
typedef double rgb_matrix[3][3];

static const rgb_matrix to_grey = {
    {0.213, 0.715, 0.072}, {0.213, 0.715, 0.072}, {0.213, 0.715, 0.072}};
static const rgb_matrix to_sepia = {
    {0.393, 0.769, 0.189}, {0.349, 0.686, 0.168}, {0.272, 0.534, 0.131}};
static const rgb_matrix hue_sine = {
    {-0.213, -0.715, 0.928}, {0.143, 0.140, -0.283}, {-0.787, 0.715, 0.072}};

// Sets the colours to `unchanged` times themselves plus `weight` times `mix`. Alpha stays as it is.
static void set_mix(double matrix[MATRIX_SIZE], double unchanged, const rgb_matrix mix,
                    double weight) {
  memset(matrix, 0, MATRIX_SIZE * sizeof *matrix);
  for (int row = 0; row < 3; row++)
    for (int column = 0; column < 3; column++)
      matrix[COLUMNS * row + column] = (row == column ? unchanged : 0) + weight * mix[row][column];
  matrix[ALPHA_FROM_ALPHA] = 1;
}

static void set_saturation(double matrix[MATRIX_SIZE], double amount) {
  set_mix(matrix, amount, to_grey, 1 - amount);
}

// The specification's matrix is that for a saturation of cos(angle), plus sin(angle) times
// hue_sine.
static void set_hue_rotation(double matrix[MATRIX_SIZE], double degrees) {
  const skr_affine rotation = skr_rotation(degrees); // a is the cosine, and b the sine
  set_saturation(matrix, rotation.a);
  for (int row = 0; row < 3; row++)
    for (int column = 0; column < 3; column++)
      matrix[COLUMNS * row + column] += rotation.b * hue_sine[row][column];
}

// Maps each colour channel c to slope * c + intercept.
static void set_linear(double matrix[MATRIX_SIZE], double slope, double intercept) {
  set_mix(matrix, slope, to_grey, 0);
  matrix[4] = matrix[COLUMNS + 4] = matrix[2 * COLUMNS + 4] = intercept;
}

skr_status skr_svg_add_color_function(skr_filter_builder *builder, skr_css_filter_kind kind,
                                      double amount) {
  double matrix[MATRIX_SIZE];
  switch (kind) {
  case SKR_CSS_FILTER_BRIGHTNESS:
    set_linear(matrix, amount, 0);
    break;
  case SKR_CSS_FILTER_CONTRAST:
    set_linear(matrix, amount, (1 - amount) / 2);
    break;
  case SKR_CSS_FILTER_GRAYSCALE:
    set_saturation(matrix, 1 - amount);
    break;
  case SKR_CSS_FILTER_HUE_ROTATE:
    set_hue_rotation(matrix, amount);
    break;
  case SKR_CSS_FILTER_INVERT:
    set_linear(matrix, 1 - 2 * amount, amount);
    break;
  case SKR_CSS_FILTER_SATURATE:
    set_saturation(matrix, amount);
    break;
  case SKR_CSS_FILTER_SEPIA:
    set_mix(matrix, 1 - amount, to_sepia, amount);
    break;
  default: // opacity()
    set_linear(matrix, 1, 0);
    matrix[ALPHA_FROM_ALPHA] = amount;
  }
  return skr_filter_color_matrix(builder, NULL, matrix);
}

skr_status skr_svg_read_color_matrix(const skr_svg_primitive *primitive) {
  enum { MATRIX, SATURATE, HUE_ROTATE, LUMINANCE_TO_ALPHA };
  static const double luminance[MATRIX_SIZE] = {[3 * COLUMNS] = 0.2125, 0.7154, 0.0721};
  const skr_node *node = primitive->item.node;
  skr_filter_builder *builder = primitive->graph->builder;
  const int type = skr_parse_keyword(skr_node_get(node, SKR_ATTR_TYPE),
                                     "matrix saturate hueRotate luminanceToAlpha", MATRIX);
  if (type == LUMINANCE_TO_ALPHA)
    return skr_filter_color_matrix(builder, &primitive->step, luminance);
  double matrix[MATRIX_SIZE];
  const size_t count = skr_parse_numbers(skr_node_get(node, SKR_ATTR_VALUES), matrix, MATRIX_SIZE);
  // With missing or invalid values, the primitive changes nothing.
  if (count != (type == MATRIX ? MATRIX_SIZE : 1))
    return skr_svg_add_copy(builder, &primitive->step);
  if (type == SATURATE)
    set_saturation(matrix, matrix[0]);
  else if (type == HUE_ROTATE)
    set_hue_rotation(matrix, matrix[0]);
  return skr_filter_color_matrix(builder, &primitive->step, matrix);
}

// Reads an feFuncR, feFuncG, feFuncB or feFuncA. The caller frees the function's values.
static skr_status read_function(skr_svg *svg, const skr_node *node, skr_transfer *function) {
  // The first three keywords match skr_transfer_kind. The last two are both a power function.
  enum { LINEAR = SKR_TRANSFER_POWER, GAMMA };
  const int type = skr_parse_keyword(skr_node_get(node, SKR_ATTR_TYPE),
                                     "identity table discrete linear gamma", SKR_TRANSFER_IDENTITY);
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
    SKR_TRY(skr_svg_charge(svg, count / TABLE_VALUES_PER_INSTANCE));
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
    // If a channel has several functions, the last one counts.
    const skr_node *last = NULL;
    for (const skr_node *child = primitive->item.node->first_child; child; child = child->next)
      last = child->tag == tags[channel] ? child : last;
    if (last)
      status = read_function(primitive->graph->svg, skr_svg_animated(primitive->graph->svg, last),
                             &functions[channel]);
  }
  if (status == SKR_OK)
    status = skr_filter_transfer(primitive->graph->builder, &primitive->step, functions);
  for (int channel = 0; channel < 4; channel++)
    skr_free((void *)functions[channel].values);
  return status;
}
