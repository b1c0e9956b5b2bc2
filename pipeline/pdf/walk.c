// The walk over nodes, and groups with their effects.
//
// A group becomes a transparency group only if its effects need one. A filter has no counterpart in
// PDF, so its group is drawn as pixels. Nor have the Porter-Duff operators, and since they change
// what lies behind them, the whole isolated group around them is.
#include "pdf/writer.h"

enum {
  NODES_PER_CHECK = 1024,
  NODES_PER_INSTANCE = 16,     // an element is up to four nodes, and up to four walks visit them
  LEVELS_PER_NESTING = 4,      // an element may be several groups and instances deep
  MAX_TRANSPARENCY_DEPTH = 16, // MuPDF fails on 40 masked groups, and Poppler on 100 of any kind
  GROUP_BYTES = 4096,          // about what Cairo holds for a transparency group
};

bool skr_pdf_next(skr_nodes *nodes, skr_pdf_node *node) {
  const skr_picture *picture = nodes->picture;
  while (nodes->first < nodes->end && picture->nodes.items[nodes->first].kind == SKR_NODE_FRAGMENT)
    nodes->first = picture->nodes.items[nodes->first].group.end;
  node->alone = *nodes;
  if (!skr_nodes_next(nodes, &node->info))
    return false;
  const skr_scene_node *own = &picture->nodes.items[node->alone.first];
  const skr_scene_effects *effects = skr_effects_of(picture, own);
  node->alone.end = nodes->first;
  node->annotation = skr_annotation_of(picture, own);
  node->flags = own->flags;
  node->sees_backdrop = !effects || effects->sees_backdrop;
  return true;
}

skr_status skr_pdf_count_node(skr_pdf *pdf, uint32_t depth) {
  SKR_TRY(
      skr_check_limit(pdf->env, SKR_LIMIT_DEPTH, (pdf->page.depth + depth) / LEVELS_PER_NESTING));
  if (++pdf->page.nodes % NODES_PER_CHECK)
    return SKR_OK;
  SKR_TRY(skr_check_limit(pdf->env, SKR_LIMIT_INSTANCES, pdf->page.nodes / NODES_PER_INSTANCE));
  return skr_check_clock(pdf->env);
}

// ---- Blending

static cairo_operator_t operator_of(skr_blend blend) {
  _Static_assert(CAIRO_OPERATOR_HSL_LUMINOSITY - CAIRO_OPERATOR_MULTIPLY ==
                     SKR_BLEND_LUMINOSITY - SKR_BLEND_MULTIPLY,
                 "both list the modes in the order of CSS Compositing");
  return blend == SKR_BLEND_NORMAL
             ? CAIRO_OPERATOR_OVER
             : (cairo_operator_t)(CAIRO_OPERATOR_MULTIPLY + (blend - SKR_BLEND_MULTIPLY));
}

// Sets `*found` if a node applies a Porter-Duff operator to what lies behind these.
static skr_status find_porter_duff(skr_pdf *pdf, skr_nodes nodes, uint32_t depth, bool *found) {
  for (skr_pdf_node node; !*found && skr_pdf_next(&nodes, &node);) {
    SKR_TRY(skr_pdf_count_node(pdf, depth));
    if (node.info.effects && node.info.effects->blend > SKR_BLEND_LUMINOSITY)
      *found = true;
    else if (node.flags & SKR_NODE_BLENDS && node.sees_backdrop)
      SKR_TRY(find_porter_duff(pdf, node.info.children, depth + 1, found));
  }
  return SKR_OK;
}

static skr_status draw_as_pixels(const skr_pdf_target *target, skr_nodes nodes, skr_rect box,
                                 skr_blend blend) {
  cairo_pattern_t *source = NULL;
  SKR_TRY(skr_pdf_add_hidden_text(target, nodes, 0));
  SKR_TRY(skr_pdf_rasterize(target, nodes, box, NULL, &source));
  if (!source)
    return SKR_OK;
  cairo_save(target->cairo);
  cairo_set_source(target->cairo, source);
  cairo_set_operator(target->cairo, operator_of(blend));
  cairo_paint(target->cairo);
  cairo_restore(target->cairo);
  cairo_pattern_destroy(source);
  return SKR_OK;
}

// ---- Groups

static bool is_plainly_filtered(const skr_pdf_node *node) {
  const skr_effects *effects = node->info.effects;
  return effects && effects->filter && effects->blend == SKR_BLEND_NORMAL;
}

static double area_of(skr_rect box) {
  return (box.x1 - box.x0) * (box.y1 - box.y0);
}

// Artwork often piles up blurred shapes. A filtered node takes in those that follow it, for as long
// as one image of them all has no more pixels than an image of each.
static void join_filtered(skr_pdf_node *node, skr_nodes *rest) {
  double pixels = area_of(node->info.box);
  skr_nodes ahead = *rest;
  for (skr_pdf_node next; skr_pdf_next(&ahead, &next) && is_plainly_filtered(&next);) {
    const skr_rect both = skr_rect_union(node->info.box, next.info.box);
    pixels += area_of(next.info.box);
    if (area_of(both) > pixels)
      return;
    node->info.box = both;
    node->alone.end = next.alone.end;
    *rest = ahead;
  }
}

static skr_status draw_nodes(const skr_pdf_target *target, skr_nodes nodes) {
  skr_pdf *pdf = target->pdf;
  pdf->page.depth++;
  for (skr_pdf_node node; skr_pdf_next(&nodes, &node);) {
    if (is_plainly_filtered(&node))
      join_filtered(&node, &nodes);
    SKR_TRY(skr_pdf_draw_node(target, &node));
  }
  pdf->page.depth--;
  return SKR_OK;
}

skr_status skr_pdf_draw_isolated(const skr_pdf_target *target, skr_nodes nodes) {
  bool as_pixels = false;
  SKR_TRY(find_porter_duff(target->pdf, nodes, 0, &as_pixels));
  return as_pixels ? draw_as_pixels(target, nodes, target->area, SKR_BLEND_NORMAL)
                   : draw_nodes(target, nodes);
}

// The steps that a group's content goes through, from the innermost. Each takes the last one's
// result as its source, so the very last draws straight onto the backdrop.
typedef struct group_steps {
  cairo_pattern_t *masks[2];
  int mask_count;
  bool fades;
} group_steps;

static skr_status composite(const skr_pdf_target *target, const skr_pdf_node *group,
                            const group_steps *steps) {
  cairo_t *cairo = target->cairo;
  const skr_effects *effects = group->info.effects;
  const int count = steps->mask_count + steps->fades;
  SKR_TRY(skr_pdf_charge(target->pdf, (size_t)count * GROUP_BYTES));
  for (int i = 0; i < count; i++)
    cairo_push_group(cairo);
  uint32_t *depth = &target->pdf->page.transparency_depth;
  *depth += (uint32_t)count;
  SKR_TRY(*depth > MAX_TRANSPARENCY_DEPTH && !target->luminance_as_alpha
              ? draw_as_pixels(target, group->info.children, target->area, SKR_BLEND_NORMAL)
              : skr_pdf_draw_isolated(target, group->info.children));
  *depth -= (uint32_t)count;
  for (int i = 0; i < count; i++) {
    cairo_pop_group_to_source(cairo);
    if (i < steps->mask_count) {
      cairo_mask(cairo, steps->masks[i]);
    } else {
      cairo_set_operator(cairo, operator_of(effects->blend));
      cairo_paint_with_alpha(cairo, effects->opacity);
    }
  }
  return SKR_OK;
}

static skr_status draw_group(skr_pdf_target target, const skr_pdf_node *group) {
  const skr_node_info *info = &group->info;
  const skr_effects *effects = info->effects;
  target.area = skr_rect_intersect(target.area, info->box);
  cairo_save(target.cairo);
  bool clipped = true;
  if (effects->clip)
    SKR_TRY(skr_pdf_clip(&target, info->clip, 0, &clipped));
  group_steps steps = {.fades = effects->opacity < 1 || effects->blend != SKR_BLEND_NORMAL};
  skr_status status = SKR_OK;
  if (!clipped)
    status = skr_pdf_mask(&target, info->clip, SKR_MASK_ALPHA, &steps.masks[steps.mask_count++]);
  if (status == SKR_OK && effects->mask)
    status =
        skr_pdf_mask(&target, info->mask, effects->mask_mode, &steps.masks[steps.mask_count++]);
  const bool isolates = group->flags & SKR_NODE_CHILD_BLENDS && !group->sees_backdrop;
  steps.fades |= isolates && !steps.mask_count;
  const bool hidden = steps.mask_count && !(steps.masks[0] && steps.masks[steps.mask_count - 1]);
  if (status == SKR_OK && !hidden)
    status = steps.mask_count || steps.fades ? composite(&target, group, &steps)
                                             : draw_nodes(&target, info->children);
  cairo_pattern_destroy(steps.masks[0]);
  cairo_pattern_destroy(steps.masks[1]);
  if (status == SKR_OK)
    cairo_restore(target.cairo);
  return status;
}

skr_status skr_pdf_draw_node(const skr_pdf_target *target, const skr_pdf_node *node) {
  const skr_node_info *info = &node->info;
  SKR_TRY(skr_pdf_count_node(target->pdf, 0));
  if (!skr_rects_meet(info->box, target->area) ||
      (info->path && !skr_affine_usable(info->transform)))
    return SKR_OK;
  if (info->path)
    return skr_pdf_can_express(target, info)
               ? skr_pdf_draw_shape(target, info)
               : draw_as_pixels(target, node->alone, info->box, SKR_BLEND_NORMAL);
  if (info->effects && info->effects->filter)
    return draw_as_pixels(target, node->alone, info->box, info->effects->blend);
  if (info->effects)
    return draw_group(*target, node);
  if (info->kind == SKR_NODE_GLYPHS && node->annotation && target->holds_text)
    return skr_pdf_draw_run(target, node);
  return draw_nodes(target, info->children);
}
