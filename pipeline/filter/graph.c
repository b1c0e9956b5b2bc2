// A finished filter: its reference count, and the bounding box of its result in user space. The
// scene uses that box to cull a filtered group before any pixel grid is known.
#include "filter/graph.h"

#include "filter/apply.h"

skr_filter *skr_filter_retain(const skr_filter *filter) {
  skr_filter *retained = (skr_filter *)filter;
  if (retained)
    atomic_fetch_add(&retained->references, 1);
  return retained;
}

void skr_filter_release(skr_filter *filter) {
  if (!filter || atomic_fetch_sub(&filter->references, 1) > 1)
    return;
  skr_free(filter->nodes.items);
  skr_arena_free(&filter->arena);
  skr_free(filter);
}

static double transfer_at_zero(const skr_transfer *function) {
  if (function->kind == SKR_TRANSFER_POWER)
    return function->offset + (function->exponent > 0 ? 0 : function->factor);
  return function->kind == SKR_TRANSFER_IDENTITY ? 0 : function->values[0];
}

static bool affects_transparent_black(const skr_filter_node *node) {
  switch (node->kind) {
  case SKR_PRIMITIVE_FLOOD:
    return node->color.a > 0;
  case SKR_PRIMITIVE_MATRIX:
    return node->matrix[19] > 0; // alpha's constant term
  case SKR_PRIMITIVE_TRANSFER:
    return transfer_at_zero(&node->functions[3]) > 0;
  case SKR_PRIMITIVE_ARITHMETIC:
    return node->k[3] > 0; // k4
  case SKR_PRIMITIVE_CONVOLVE:
    return node->convolution.bias > 0 && !node->convolution.preserve_alpha;
  case SKR_PRIMITIVE_FRAGMENT:
  case SKR_PRIMITIVE_TURBULENCE:
  case SKR_PRIMITIVE_LIGHT:
    return true;
  default:
    return false;
  }
}

bool skr_filter_input_shows_alone(const skr_filter_node *node, int slot) {
  if (node->kind == SKR_PRIMITIVE_ARITHMETIC)
    return node->k[1 + slot] > 0; // k2 or k3
  if (node->kind == SKR_PRIMITIVE_DISPLACE)
    return slot == 0;
  if (node->kind != SKR_PRIMITIVE_COMPOSITE)
    return true;
  if (node->operation == SKR_COMPOSITE_OUT || node->operation == SKR_COMPOSITE_ATOP)
    return slot == (node->operation == SKR_COMPOSITE_ATOP);
  return node->operation != SKR_COMPOSITE_IN;
}

// Unlike skr_rect_empty(), the test here lets a box of no area pass, such as a reach of 0.
static skr_rect move_sides(skr_rect box, skr_rect by) {
  if (box.x0 > box.x1 || by.x0 > by.x1)
    return SKR_NO_RECT;
  return (skr_rect){box.x0 + by.x0, box.y0 + by.y0, box.x1 + by.x1, box.y1 + by.y1};
}

// How far the node moves each side of its input's bounding box.
static skr_rect own_reach(const skr_filter_node *node) {
  const skr_rect none = {0, 0, 0, 0};
  switch (node->kind) {
  case SKR_PRIMITIVE_OFFSET:
    return (skr_rect){node->amount.x, node->amount.y, node->amount.x, node->amount.y};
  case SKR_PRIMITIVE_BLUR:
    return skr_rect_grow(none, SKR_BLUR_DEVIATIONS * node->amount.x,
                         SKR_BLUR_DEVIATIONS * node->amount.y);
  case SKR_PRIMITIVE_DILATE:
    return skr_rect_grow(none, node->amount.x, node->amount.y);
  case SKR_PRIMITIVE_DISPLACE:
    return skr_rect_grow(none, fabs(node->displace.scale.x) / 2, fabs(node->displace.scale.y) / 2);
  default:
    return none;
  }
}

// A node that can be visible anywhere is bounded by its subregion alone. For any other, the rules
// of the inputs that can show are united, and then moved by the node's own reach.
void skr_filter_derive_bounds(skr_filter_node *node, const skr_filter_node *nodes) {
  node->affects_transparent_black = affects_transparent_black(node);
  // A convolution's reach is in pixels, whose size is not known yet, so it too gets its subregion.
  if (node->affects_transparent_black || node->kind == SKR_PRIMITIVE_TILE ||
      node->kind == SKR_PRIMITIVE_CONVOLVE) {
    node->bounds = (skr_filter_bounds_rule){
        .reach = SKR_NO_RECT, .fixed = node->region, .limit = node->region};
    return;
  }
  skr_filter_bounds_rule rule = {.reach = SKR_NO_RECT, .fixed = SKR_NO_RECT, .limit = SKR_NO_RECT};
  for (int slot = 0; slot < 2; slot++) {
    // If neither input shows alone, the result lies within both. The second is used then, because
    // it is usually the mask, and the smaller.
    if (!skr_filter_input_shows_alone(node, slot) &&
        (slot == 0 || skr_filter_input_shows_alone(node, 0)))
      continue;
    const skr_filter_bounds_rule *input = &nodes[node->inputs[slot]].bounds;
    rule.reach = skr_rect_union(rule.reach, input->reach);
    rule.fixed = skr_rect_union(rule.fixed, skr_filter_clip_box(input->fixed, input->limit));
    rule.limit = skr_rect_union(rule.limit, input->limit);
  }
  const skr_rect reach = own_reach(node);
  node->bounds = (skr_filter_bounds_rule){
      .reach = move_sides(rule.reach, reach),
      .fixed = move_sides(rule.fixed, reach),
      .limit = skr_filter_clip_box(move_sides(rule.limit, reach), node->region)};
}

skr_rect skr_filter_bounds(const skr_filter *filter, skr_rect source) {
  const skr_filter_bounds_rule *rule = &filter->nodes.items[filter->nodes.count - 1].bounds;
  const skr_rect moved = move_sides(skr_rect_empty(source) ? SKR_NO_RECT : source, rule->reach);
  return skr_filter_clip_box(skr_rect_union(moved, rule->fixed), rule->limit);
}

double skr_filter_reach(const skr_filter *filter) {
  const skr_rect sides = filter->nodes.items[filter->nodes.count - 1].bounds.reach;
  if (sides.x0 > sides.x1)
    return 0;
  return skr_max(skr_max(-sides.x0, sides.x1), skr_max(-sides.y0, sides.y1));
}
