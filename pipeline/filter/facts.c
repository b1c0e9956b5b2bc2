// The forward half of a plan: what is known of each node's result before anything is drawn.
#include "filter/plan.h"

// A blur that spreads its input over this many times its size leaves nothing that can show.
#define FAINTEST 4096.0

static const int finest[2] = {0, 0};

// With a pixel to spare for anti-aliasing.
static skr_rect pixels_touched(skr_affine to_grid, skr_rect box) {
  const skr_rect far = {-SKR_FE_FAR, -SKR_FE_FAR, SKR_FE_FAR, SKR_FE_FAR};
  return skr_rect_grow(skr_rect_round_out(skr_map_rect(to_grid, skr_rect_intersect(box, far))), 1,
                       1);
}

static skr_rect spread_extent(const skr_fe_plan *plan, const skr_fe *node, skr_rect input) {
  const double x = node->amount.x * plan->grid.a, y = node->amount.y * plan->grid.d;
  if (node->kind == SKR_FE_DILATE)
    return skr_rect_grow(input, round(x), round(y));
  if (x > FAINTEST * (input.x1 - input.x0) || y > FAINTEST * (input.y1 - input.y0))
    return SKR_NO_RECT;
  return skr_rect_grow(input, ceil(SKR_BLUR_REACH * x), ceil(SKR_BLUR_REACH * y));
}

// Of a node that does not flood, before it is cut to its region.
static skr_rect extent_from_inputs(const skr_fe_plan *plan, const skr_fe *node) {
  const skr_rect first = plan->facts[node->inputs[0]].extent;
  const skr_rect second = plan->facts[node->inputs[1]].extent;
  if (node->kind == SKR_FE_COMPOSITE || node->kind == SKR_FE_BLEND ||
      node->kind == SKR_FE_ARITHMETIC) {
    const bool alone[2] = {skr_fe_shows_alone(node, 0), skr_fe_shows_alone(node, 1)};
    if (alone[0] == alone[1])
      return alone[0] ? skr_rect_union(first, second) : skr_rect_intersect(first, second);
    return alone[0] ? first : second;
  }
  if (skr_rect_empty(first))
    return SKR_NO_RECT;
  switch (node->kind) {
  case SKR_FE_OFFSET: {
    const skr_point offset = skr_fe_offset_of(plan, finest, node);
    return skr_fe_shift(first, offset.x, offset.y);
  }
  case SKR_FE_BLUR:
  case SKR_FE_DILATE:
    return spread_extent(plan, node, first);
  case SKR_FE_DISPLACE:
    return skr_rect_grow(first, ceil(fabs(node->displace.scale.x) * plan->grid.a / 2),
                         ceil(fabs(node->displace.scale.y) * plan->grid.d / 2));
  case SKR_FE_CONVOLVE:
    if (node->convolution.edge_mode == SKR_EDGE_WRAP)
      return SKR_ALL_RECT;
    return skr_rect_grow(first, node->convolution.columns, node->convolution.rows);
  case SKR_FE_TILE:
    return SKR_ALL_RECT;
  default:
    return first;
  }
}

static skr_status find_extent(const skr_fe_plan *plan, const skr_fe *node, skr_rect *extent) {
  if (node->kind == SKR_FE_SOURCE) {
    *extent = pixels_touched(plan->grid, plan->source->bounds);
  } else if (node->kind == SKR_FE_FRAGMENT) {
    skr_rect bounds;
    SKR_TRY(plan->source->fragment_bounds(plan->source, node->fragment.id, &bounds));
    *extent = pixels_touched(skr_concat(plan->grid, node->fragment.transform), bounds);
  } else {
    *extent = node->floods ? SKR_ALL_RECT : extent_from_inputs(plan, node);
  }
  *extent = skr_rect_intersect(skr_fe_pixels_of(plan, finest, node->region), *extent);
  if (skr_rect_empty(*extent))
    *extent = SKR_NO_RECT;
  return SKR_OK;
}

static bool matrix_keeps_black(const double *matrix, bool input_is_black) {
  for (int i = 0; i < 15; i++)
    if (matrix[i] > 0 && (i % 5 >= 3 || !input_is_black))
      return false;
  return true;
}

static bool is_black(const skr_fe *node, bool first, bool second) {
  switch (node->kind) {
  case SKR_FE_FLOOD:
    return node->color.r + node->color.g + node->color.b == 0;
  case SKR_FE_MATRIX:
    return matrix_keeps_black(node->matrix, first);
  case SKR_FE_TRANSFER:
    for (int channel = 0; channel < 3; channel++)
      first &= node->functions[channel].kind == SKR_TRANSFER_IDENTITY;
    return first;
  case SKR_FE_COMPOSITE:
    return first &&
           (second || node->operation == SKR_COMPOSITE_IN || node->operation == SKR_COMPOSITE_OUT);
  case SKR_FE_ARITHMETIC:
    return first && second && node->k[3] <= 0;
  case SKR_FE_CONVOLVE:
    return first && node->convolution.bias <= 0;
  case SKR_FE_DISPLACE:
    return first;
  case SKR_FE_SOURCE:
  case SKR_FE_FRAGMENT:
  case SKR_FE_TURBULENCE:
  case SKR_FE_LIGHT:
    return false;
  default:
    return first && second;
  }
}

// Whether a matrix scales alpha, and maps colours whatever their alpha is.
static bool matrix_is_linear_in_alpha(const double *matrix) {
  for (size_t channel = 0; channel < 3; channel++)
    if (matrix[5 * channel + 3] != 0 || matrix[15 + channel] != 0)
      return false;
  return matrix[18] >= 0 && matrix[18] <= 1 && matrix[19] == 0;
}

static bool is_clear(const skr_fe *node) {
  return node->kind == SKR_FE_NOTHING || (node->kind == SKR_FE_FLOOD && node->color.a == 0);
}

// Whether making the node with larger pixels gives the mean of its small ones, if it does so for
// its inputs. Coverage is an exact area, so one fill of one colour does. Two shapes do not: each
// loses track of which part of a pixel the other covers.
static bool is_scale_free(const skr_fe_plan *plan, const skr_fe *node) {
  const skr_fe *nodes = plan->filter->nodes.items;
  switch (node->kind) {
  case SKR_FE_SOURCE:
    return plan->source->is_plain_fill;
  case SKR_FE_MATRIX:
    return matrix_is_linear_in_alpha(node->matrix);
  case SKR_FE_BLEND:
  case SKR_FE_COMPOSITE:
    return is_clear(&nodes[node->inputs[0]]) || is_clear(&nodes[node->inputs[1]]) ||
           (node->kind == SKR_FE_COMPOSITE && node->operation == SKR_COMPOSITE_IN &&
            nodes[node->inputs[0]].kind == SKR_FE_FLOOD);
  case SKR_FE_NOTHING:
  case SKR_FE_FLOOD:
  case SKR_FE_OFFSET:
  case SKR_FE_BLUR:
    return true;
  default:
    return false;
  }
}

skr_status skr_fe_find_facts(skr_fe_plan *plan, skr_affine grid) {
  plan->grid = grid;
  plan->facts[SKR_FE_NOTHING_AT] = (skr_fe_facts){.extent = SKR_NO_RECT, .black = true};
  for (size_t i = SKR_FE_SOURCE_AT; i < plan->filter->nodes.count; i++) {
    const skr_fe *node = &plan->filter->nodes.items[i];
    const skr_fe_facts *first = &plan->facts[node->inputs[0]];
    const skr_fe_facts *second = &plan->facts[node->inputs[1]];
    plan->facts[i] = (skr_fe_facts){.black = is_black(node, first->black, second->black),
                                    .detailed = !is_scale_free(plan, node) || first->detailed ||
                                                second->detailed};
    SKR_TRY(find_extent(plan, node, &plan->facts[i].extent));
  }
  return SKR_OK;
}
