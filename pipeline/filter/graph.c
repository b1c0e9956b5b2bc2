// A finished filter: its lifetime, and the box that it can draw in.
#include "filter/graph.h"

#include "filter/apply.h"

skr_filter *skr_filter_retain(const skr_filter *filter) {
  skr_filter *kept = (skr_filter *)filter;
  if (kept)
    atomic_fetch_add(&kept->references, 1);
  return kept;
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

static bool floods(const skr_fe *node) {
  switch (node->kind) {
  case SKR_FE_FLOOD:
    return node->color.a > 0;
  case SKR_FE_MATRIX:
    return node->matrix[19] > 0;
  case SKR_FE_TRANSFER:
    return transfer_at_zero(&node->functions[3]) > 0;
  case SKR_FE_ARITHMETIC:
    return node->k[3] > 0;
  case SKR_FE_CONVOLVE:
    return node->convolution.bias > 0 && !node->convolution.preserve_alpha;
  case SKR_FE_FRAGMENT:
  case SKR_FE_TURBULENCE:
  case SKR_FE_LIGHT:
    return true;
  default:
    return false;
  }
}

bool skr_fe_shows_alone(const skr_fe *node, int slot) {
  if (node->kind == SKR_FE_ARITHMETIC)
    return node->k[1 + slot] > 0;
  if (node->kind == SKR_FE_DISPLACE)
    return slot == 0;
  if (node->kind != SKR_FE_COMPOSITE)
    return true;
  if (node->operation == SKR_COMPOSITE_OUT || node->operation == SKR_COMPOSITE_ATOP)
    return slot == (node->operation == SKR_COMPOSITE_ATOP);
  return node->operation != SKR_COMPOSITE_IN;
}

static skr_rect move_sides(skr_rect box, skr_rect by) {
  if (box.x0 > box.x1 || by.x0 > by.x1)
    return SKR_NO_RECT;
  return (skr_rect){box.x0 + by.x0, box.y0 + by.y0, box.x1 + by.x1, box.y1 + by.y1};
}

static skr_rect meet(skr_rect a, skr_rect b) {
  const skr_rect both = skr_rect_intersect(a, b);
  return skr_rect_empty(both) ? SKR_NO_RECT : both;
}

// How far the node moves each side of its input's box.
static skr_rect reach_of(const skr_fe *node) {
  const skr_rect none = {0, 0, 0, 0};
  switch (node->kind) {
  case SKR_FE_OFFSET:
    return (skr_rect){node->amount.x, node->amount.y, node->amount.x, node->amount.y};
  case SKR_FE_BLUR:
    return skr_rect_grow(none, SKR_BLUR_REACH * node->amount.x, SKR_BLUR_REACH * node->amount.y);
  case SKR_FE_DILATE:
    return skr_rect_grow(none, node->amount.x, node->amount.y);
  case SKR_FE_DISPLACE:
    return skr_rect_grow(none, fabs(node->displace.scale.x) / 2, fabs(node->displace.scale.y) / 2);
  default:
    return none;
  }
}

void skr_fe_measure(skr_fe *node, const skr_fe *nodes) {
  node->floods = floods(node);
  // A convolution reaches by pixels, whose size is not known yet.
  if (node->floods || node->kind == SKR_FE_TILE || node->kind == SKR_FE_CONVOLVE) {
    node->spread = (skr_fe_spread){SKR_NO_RECT, node->region, node->region};
    return;
  }
  skr_fe_spread spread = {SKR_NO_RECT, SKR_NO_RECT, SKR_NO_RECT};
  for (int slot = 0; slot < 2; slot++) {
    // A product of both inputs lies within either; the second is the stencil, as a rule.
    if (!skr_fe_shows_alone(node, slot) && (slot == 0 || skr_fe_shows_alone(node, 0)))
      continue;
    const skr_fe_spread *input = &nodes[node->inputs[slot]].spread;
    spread.reach = skr_rect_union(spread.reach, input->reach);
    spread.fixed = skr_rect_union(spread.fixed, meet(input->fixed, input->limit));
    spread.limit = skr_rect_union(spread.limit, input->limit);
  }
  const skr_rect reach = reach_of(node);
  node->spread = (skr_fe_spread){move_sides(spread.reach, reach), move_sides(spread.fixed, reach),
                                 meet(move_sides(spread.limit, reach), node->region)};
}

skr_rect skr_filter_bounds(const skr_filter *filter, skr_rect source) {
  const skr_fe_spread *spread = &filter->nodes.items[filter->nodes.count - 1].spread;
  const skr_rect moved = move_sides(meet(source, source), spread->reach);
  return meet(skr_rect_union(moved, spread->fixed), spread->limit);
}

double skr_filter_reach(const skr_filter *filter) {
  const skr_rect sides = filter->nodes.items[filter->nodes.count - 1].spread.reach;
  if (sides.x0 > sides.x1)
    return 0;
  return skr_max(skr_max(-sides.x0, sides.x1), skr_max(-sides.y0, sides.y1));
}
