// Clips and masks.
//
// A clip of one outline is a PDF clip, and any other is an alpha mask. Cairo writes no luminance
// masks, so such a mask is drawn with each colour's luminance as its alpha. That gives the same
// result as long as nothing darkens what lies under it. The usual exception, black shapes that cut
// holes, becomes a clip to the outside of each. Any other mask is drawn as pixels, and what it
// masks still stays a vector.
#include "pdf/writer.h"

// ---- Clips

// Finds the one node that draws anything, through idle groups and instances.
static bool find_only_node(skr_nodes nodes, skr_pdf_node *only) {
  for (;;) {
    int count = 0;
    for (skr_pdf_node node; count < 2 && skr_pdf_next(&nodes, &node);)
      if (!skr_rect_empty(node.info.box) && !count++)
        *only = node;
    if (count != 1)
      return false;
    if (only->info.path || only->info.effects)
      return true;
    nodes = only->info.children;
  }
}

static bool is_opaque_fill(const skr_node_info *node) {
  return node->path && !node->stroke && !node->gradient && !node->image && !node->pattern.picture &&
         node->color.a >= 1;
}

static bool only_clips(const skr_effects *effects) {
  return effects && effects->clip && !effects->filter && !effects->mask && effects->opacity >= 1 &&
         effects->blend == SKR_BLEND_NORMAL;
}

// A clip that is clipped itself is both in turn. If only the first can be applied, it does no harm.
skr_status skr_pdf_clip(const skr_pdf_target *target, skr_nodes clip, uint32_t depth, bool *done) {
  skr_pdf_node node;
  SKR_TRY(skr_pdf_count_node(target->pdf, depth));
  *done = find_only_node(clip, &node);
  if (*done && only_clips(node.info.effects)) {
    SKR_TRY(skr_pdf_clip(target, node.info.clip, depth + 1, done));
    return *done ? skr_pdf_clip(target, node.info.children, depth + 1, done) : SKR_OK;
  }
  *done = *done && is_opaque_fill(&node.info) && skr_affine_usable(node.info.transform);
  if (!*done)
    return SKR_OK;
  SKR_TRY(skr_pdf_add_outline(target, &node.info));
  cairo_set_fill_rule(target->cairo, skr_cairo_rule(node.info.rule));
  cairo_clip(target->cairo);
  return SKR_OK;
}

// ---- Luminance as alpha

enum { MAX_HOLES = 64 }; // readers nest a clip for each

typedef struct mask_plan {
  const skr_pdf_target *target;
  bool possible;
  skr_rect lit;  // around all so far that is not black
  skr_rect dark; // around the holes
  SKR_ARRAY(skr_node_info) holes;
} mask_plan;

static bool has_only_gray(const skr_node_info *shape, float gray) {
  const skr_gradient *gradient = shape->gradient;
  for (size_t i = 0; i < (gradient ? gradient->stop_count : 1); i++) {
    const skr_color color = gradient ? gradient->stops[i].color : shape->color;
    if (color.r != gray || color.g != gray || color.b != gray)
      return false;
  }
  return true;
}

// The outside of a path is the even-odd fill of it and a box around it, unless it overlaps itself.
static skr_status plan_shape(mask_plan *plan, const skr_node_info *shape, bool may_cut) {
  const bool black = has_only_gray(shape, 0);
  const bool darkens = !has_only_gray(shape, 1) && skr_rects_meet(shape->box, plan->lit);
  if (shape->image || shape->pattern.picture || !skr_pdf_can_express(plan->target, shape)) {
    plan->possible = false;
  } else if (!black) {
    plan->possible = !darkens && !skr_rects_meet(shape->box, plan->dark);
    plan->lit = skr_rect_union(plan->lit, shape->box);
  } else if (darkens) {
    plan->possible = may_cut && is_opaque_fill(shape) && plan->holes.count < MAX_HOLES &&
                     (shape->path->is_convex || shape->rule == SKR_FILL_EVEN_ODD);
    plan->dark = skr_rect_union(plan->dark, shape->box);
    return skr_array_push(plan->target->pdf->env, &plan->holes, *shape);
  }
  return SKR_OK;
}

// A hole within a group with effects cuts cleanly only what lies in that group too.
static skr_status plan_nodes(mask_plan *plan, skr_nodes nodes, uint32_t depth, bool may_cut) {
  for (skr_pdf_node node; plan->possible && skr_pdf_next(&nodes, &node);) {
    const skr_effects *effects = node.info.effects;
    SKR_TRY(skr_pdf_count_node(plan->target->pdf, depth));
    if (!skr_rects_meet(node.info.box, plan->target->area))
      continue;
    if (node.info.path)
      SKR_TRY(plan_shape(plan, &node.info, may_cut));
    else if (effects && (effects->filter || effects->blend != SKR_BLEND_NORMAL))
      plan->possible = false;
    else
      SKR_TRY(plan_nodes(plan, node.info.children, depth + 1,
                         may_cut && (!effects || skr_rect_empty(plan->lit))));
  }
  return SKR_OK;
}

static skr_status draw_mask(const skr_pdf_target *target, skr_nodes nodes, const mask_plan *plan,
                            cairo_pattern_t **mask) {
  cairo_t *cairo = target->cairo;
  const skr_rect around = skr_rect_grow(target->area, 1, 1);
  cairo_push_group(cairo);
  for (size_t i = 0; i < plan->holes.count; i++) {
    cairo_rectangle(cairo, around.x0, around.y0, around.x1 - around.x0, around.y1 - around.y0);
    SKR_TRY(skr_pdf_add_outline(target, &plan->holes.items[i]));
    cairo_set_fill_rule(cairo, CAIRO_FILL_RULE_EVEN_ODD);
    cairo_clip(cairo);
  }
  SKR_TRY(skr_pdf_draw_isolated(target, nodes));
  *mask = cairo_pop_group(cairo);
  return SKR_OK;
}

skr_status skr_pdf_mask(const skr_pdf_target *target, skr_nodes nodes, skr_mask_mode mode,
                        cairo_pattern_t **mask) {
  *mask = NULL;
  skr_pdf_target inside = *target;
  inside.holds_text = false;
  inside.luminance_as_alpha = mode != SKR_MASK_ALPHA;
  mask_plan plan = {.target = &inside,
                    .possible = mode != SKR_MASK_LINEAR_LUMINANCE,
                    .lit = SKR_NO_RECT,
                    .dark = SKR_NO_RECT};
  skr_status status =
      mode == SKR_MASK_LUMINANCE ? plan_nodes(&plan, nodes, 0, /*may_cut=*/true) : SKR_OK;
  if (status == SKR_OK)
    status = plan.possible ? draw_mask(&inside, nodes, &plan, mask)
                           : skr_pdf_rasterize(target, nodes, target->area, &mode, mask);
  skr_free(plan.holes.items);
  return status;
}
