// The forward sweep of planning: what can be known about each node's result before anything is
// drawn.
//
// - Its extent, outside which it is transparent and need not be computed.
// - Whether it is black, so that one plane of alpha holds it. Shadows usually are.
// - Whether it has fine detail, which decides how soon a blur may compute it with larger pixels.
//
// Each answer may err on the safe side: a larger extent, not black, or detailed.
#include "filter/plan.h"

// A blur whose standard deviation is this many times its input's size leaves no alpha that 8 bits
// could show.
#define INVISIBLE_BLUR_RATIO 4096.0

static const int level_zero[2] = {0, 0};

// The pixels under a box, with one more on each side for anti-aliasing.
static skr_rect pixels_touched(skr_affine to_grid, skr_rect box) {

  return skr_rect_grow(
      skr_rect_round_out(skr_map_rect(to_grid, skr_rect_intersect(box, SKR_FILTER_MAX_BOX))), 1, 1);
}

// The extent of a blur or a dilation of `input`.
static skr_rect grown_extent(const skr_filter_plan *plan, const skr_filter_node *node,
                             skr_rect input) {
  const double x = node->amount.x * plan->grid.a, y = node->amount.y * plan->grid.d;
  if (node->kind == SKR_PRIMITIVE_DILATE)
    return skr_rect_grow(input, round(x), round(y));
  if (x > INVISIBLE_BLUR_RATIO * (input.x1 - input.x0) ||
      y > INVISIBLE_BLUR_RATIO * (input.y1 - input.y0))
    return SKR_NO_RECT;
  return skr_rect_grow(input, ceil(SKR_BLUR_DEVIATIONS * x), ceil(SKR_BLUR_DEVIATIONS * y));
}

// The extent of a node that is transparent wherever its inputs are, before its subregion clips it.
static skr_rect extent_from_inputs(const skr_filter_plan *plan, const skr_filter_node *node) {
  const skr_rect first = plan->info[node->inputs[0]].extent;
  const skr_rect second = plan->info[node->inputs[1]].extent;
  if (node->kind == SKR_PRIMITIVE_COMPOSITE || node->kind == SKR_PRIMITIVE_BLEND ||
      node->kind == SKR_PRIMITIVE_ARITHMETIC) {
    const bool alone[2] = {skr_filter_input_shows_alone(node, 0),
                           skr_filter_input_shows_alone(node, 1)};
    if (alone[0] == alone[1])
      return alone[0] ? skr_rect_union(first, second) : skr_rect_intersect(first, second);
    return alone[0] ? first : second;
  }
  if (skr_rect_empty(first))
    return SKR_NO_RECT;
  switch (node->kind) {
  case SKR_PRIMITIVE_OFFSET: {
    const skr_point offset = skr_filter_offset_pixels(plan, level_zero, node);
    return skr_filter_shift_box(first, offset.x, offset.y);
  }
  case SKR_PRIMITIVE_BLUR:
  case SKR_PRIMITIVE_DILATE:
    return grown_extent(plan, node, first);
  case SKR_PRIMITIVE_DISPLACE:
    return skr_filter_grow_by_displacement(plan, level_zero, node, first);
  case SKR_PRIMITIVE_CONVOLVE:
    if (node->convolution.edge_mode == SKR_EDGE_WRAP)
      return SKR_ALL_RECT;
    return skr_rect_grow(first, node->convolution.columns, node->convolution.rows);
  case SKR_PRIMITIVE_TILE:
    return SKR_ALL_RECT;
  default:
    return first;
  }
}

static skr_status find_extent(const skr_filter_plan *plan, const skr_filter_node *node,
                              skr_rect *extent) {
  if (node->kind == SKR_PRIMITIVE_SOURCE) {
    *extent = pixels_touched(plan->grid, plan->source->bounds);
  } else if (node->kind == SKR_PRIMITIVE_FRAGMENT) {
    skr_rect bounds;
    SKR_TRY(plan->source->fragment_bounds(plan->source, node->fragment.id, &bounds));
    *extent = pixels_touched(skr_concat(plan->grid, node->fragment.transform), bounds);
  } else {
    *extent = node->affects_transparent_black ? SKR_ALL_RECT : extent_from_inputs(plan, node);
  }
  *extent = skr_filter_clip_box(skr_filter_region_pixels(plan, level_zero, node->region), *extent);
  return SKR_OK;
}

// Colour can come only from a positive entry in the first three rows. The columns for alpha and the
// constant always count, and the other three only if the input has colour.
static bool matrix_keeps_black(const double *matrix, bool input_is_black) {
  for (int i = 0; i < 15; i++)
    if (matrix[i] > 0 && (i % 5 >= 3 || !input_is_black))
      return false;
  return true;
}

// `first` and `second` say whether the inputs are black.
static bool is_black(const skr_filter_node *node, bool first, bool second) {
  switch (node->kind) {
  case SKR_PRIMITIVE_FLOOD:
    return node->color.r + node->color.g + node->color.b == 0;
  case SKR_PRIMITIVE_MATRIX:
    return matrix_keeps_black(node->matrix, first);
  case SKR_PRIMITIVE_TRANSFER:
    for (int channel = 0; channel < 3; channel++)
      first &= node->functions[channel].kind == SKR_TRANSFER_IDENTITY;
    return first;
  case SKR_PRIMITIVE_COMPOSITE:
    return first &&
           (second || node->operation == SKR_COMPOSITE_IN || node->operation == SKR_COMPOSITE_OUT);
  case SKR_PRIMITIVE_ARITHMETIC:
    return first && second && node->k[3] <= 0; // k4
  case SKR_PRIMITIVE_CONVOLVE:
    return first && node->convolution.bias <= 0;
  case SKR_PRIMITIVE_DISPLACE:
    return first;
  case SKR_PRIMITIVE_SOURCE:
  case SKR_PRIMITIVE_FRAGMENT:
  case SKR_PRIMITIVE_TURBULENCE:
  case SKR_PRIMITIVE_LIGHT:
    return false;
  default:
    return first && second;
  }
}

// Whether the matrix only scales alpha, by at most 1, and maps colours regardless of their alpha.
static bool matrix_is_linear_in_alpha(const double *matrix) {
  for (size_t channel = 0; channel < 3; channel++)
    if (matrix[5 * channel + 3] != 0 || matrix[15 + channel] != 0)
      return false;
  return matrix[18] >= 0 && matrix[18] <= 1 && matrix[19] == 0;
}

static bool is_transparent(const skr_filter_node *node) {
  return node->kind == SKR_PRIMITIVE_TRANSPARENT ||
         (node->kind == SKR_PRIMITIVE_FLOOD && node->color.a == 0);
}

// Whether a large pixel of the node equals the mean of the small pixels under it, provided that the
// same holds for its inputs. It holds for one fill of one colour, because coverage is an exact
// area. It fails when two shapes are combined, because a large pixel no longer knows where within
// it each of them lies.
static bool is_exact_at_any_level(const skr_filter_plan *plan, const skr_filter_node *node) {
  const skr_filter_node *nodes = plan->filter->nodes.items;
  switch (node->kind) {
  case SKR_PRIMITIVE_SOURCE:
    return plan->source->is_plain_fill;
  case SKR_PRIMITIVE_MATRIX:
    return matrix_is_linear_in_alpha(node->matrix);
  case SKR_PRIMITIVE_BLEND:
  case SKR_PRIMITIVE_COMPOSITE:
    return is_transparent(&nodes[node->inputs[0]]) || is_transparent(&nodes[node->inputs[1]]) ||
           (node->kind == SKR_PRIMITIVE_COMPOSITE && node->operation == SKR_COMPOSITE_IN &&
            nodes[node->inputs[0]].kind == SKR_PRIMITIVE_FLOOD);
  case SKR_PRIMITIVE_TRANSPARENT:
  case SKR_PRIMITIVE_FLOOD:
  case SKR_PRIMITIVE_OFFSET:
  case SKR_PRIMITIVE_BLUR:
    return true;
  default:
    return false;
  }
}

skr_status skr_filter_analyze(skr_filter_plan *plan, skr_affine grid) {
  plan->grid = grid;
  plan->info[SKR_TRANSPARENT_NODE] =
      (skr_filter_node_info){.extent = SKR_NO_RECT, .is_black = true};
  for (size_t i = SKR_SOURCE_NODE; i < plan->filter->nodes.count; i++) {
    const skr_filter_node *node = &plan->filter->nodes.items[i];
    const skr_filter_node_info *first = &plan->info[node->inputs[0]];
    const skr_filter_node_info *second = &plan->info[node->inputs[1]];
    plan->info[i] = (skr_filter_node_info){
        .is_black = is_black(node, first->is_black, second->is_black),
        .has_fine_detail = !is_exact_at_any_level(plan, node) || first->has_fine_detail ||
                           second->has_fine_detail};
    SKR_TRY(find_extent(plan, node, &plan->info[i].extent));
  }
  return SKR_OK;
}
