// Lays out any box by its kind, and lays out blocks in normal flow: one below the other, with their
// vertical margins collapsed.
#include "html/box.h"

// Two margins collapse to the larger positive one plus the more negative one.
static double collapse(double a, double b) {
  return skr_max(skr_max(a, b), 0) + skr_min(skr_min(a, b), 0);
}

// Whether the margins of its first and last children collapse with its own.
static bool collapses_with_children(const skr_box *box) {
  return box->node && box->parent->kind == SKR_BLOCK_BOX && !box->style->clips_overflow &&
         !skr_box_is_absolute(box) && !skr_box_is_tabular(box);
}

// Blocks that a center element, or align="center", holds are centred too.
static bool centres_blocks(const skr_box *box) {
  return box->node &&
         (box->node->tag == SKR_TAG_HTML_CENTER ||
          skr_parse_keyword(skr_node_get(box->node, SKR_ATTR_ALIGN), "center", 1) == 0);
}

// Gives a block its width and its x. One that is narrower than its container is placed by its auto
// margins, or else at the start of the line.
static skr_status lay_out_child(skr_html *html, skr_box *child, skr_layout_size inside) {
  const skr_box_style *style = skr_own_style(child);
  skr_resolve_edges(child, inside);
  const double available = inside.width - skr_both_sides(child->margin, SKR_AXIS_X);
  const bool shrinks = skr_box_is_tabular(child) || skr_has_specified_width(child, inside);
  child->width = shrinks ? skr_shrink_to_fit_width(child, inside)
                         : skr_clamped_size(child, SKR_AXIS_X, inside, available);
  const double free_space = available - child->width;
  const bool auto_left = style->margin[SKR_LEFT].kind == SKR_LENGTH_AUTO;
  const bool auto_right = style->margin[SKR_RIGHT].kind == SKR_LENGTH_AUTO;
  double fraction = child->parent->style->text->right_to_left;
  if (free_space > 0 && (auto_left || auto_right || centres_blocks(child->parent)))
    fraction = auto_left == auto_right ? 0.5 : auto_left;
  child->x = child->parent->edge[SKR_LEFT] + child->margin[SKR_LEFT] + free_space * fraction;
  return skr_lay_out_box(html, child, inside);
}

// Stacks the children. `margin` is the collapsed margin since the last child with content; an empty
// child's margins collapse into it. While `at_top`, nothing separates it from the box's own top
// margin, so it becomes that margin and takes no room inside. The same may happen at the bottom.
static skr_status lay_out_flow(skr_html *html, skr_box *box, skr_layout_size inside,
                               double *height) {
  bool at_top = collapses_with_children(box) && box->edge[SKR_TOP] == 0;
  double y = 0, margin = at_top ? box->margin[SKR_TOP] : 0;
  for (skr_box *child = box->first_child; child; child = child->next) {
    child->y = box->edge[SKR_TOP] + y;
    if (skr_box_is_absolute(child))
      continue;
    SKR_TRY(lay_out_child(html, child, inside));
    margin = collapse(margin, child->margin[SKR_TOP]);
    child->y += at_top ? 0 : margin;
    if (child->height == 0 && isnan(child->first_baseline)) {
      margin = collapse(margin, child->margin[SKR_BOTTOM]);
      continue;
    }
    if (at_top)
      box->margin[SKR_TOP] = margin;
    at_top = false;
    y = child->y - box->edge[SKR_TOP] + child->height;
    margin = child->margin[SKR_BOTTOM];
  }
  if (at_top)
    box->margin[SKR_TOP] = margin;
  else if (collapses_with_children(box) && box->edge[SKR_BOTTOM] == 0 && isnan(inside.height))
    box->margin[SKR_BOTTOM] = collapse(margin, box->margin[SKR_BOTTOM]);
  else
    y += margin;
  *height = y;
  return SKR_OK;
}

static void update_baselines(skr_box *box) {
  box->first_baseline = box->last_baseline = NAN;
  for (const skr_box *child = box->first_child; child; child = child->next) {
    if (skr_box_is_absolute(child))
      continue;
    if (box->kind == SKR_FLEX_BOX && isnan(box->first_baseline) && isnan(child->first_baseline))
      box->first_baseline = box->last_baseline = child->y + child->height; // CSS synthesises it
    if (isnan(child->first_baseline))
      continue;
    if (isnan(box->first_baseline))
      box->first_baseline = child->y + child->first_baseline;
    box->last_baseline = child->y + child->last_baseline;
  }
}

// The fraction of a block's free height that goes above its content.
static double fraction_above(const skr_box *box) {
  const skr_box_style *style = box->style->box;
  const skr_shift_kind align = style->vertical_align.kind;
  if (skr_box_is_tabular(box))
    return align == SKR_SHIFT_MIDDLE ? 0.5 : align == SKR_SHIFT_BOTTOM;
  return style->align_content == SKR_FLEX_CENTER ? 0.5 : style->align_content == SKR_FLEX_END;
}

void skr_set_box_height(skr_box *box, double height) {
  const double extra = height - box->height;
  box->height = height;
  if (box->kind == SKR_LINES_BOX)
    return;
  if (box->kind == SKR_FLEX_BOX) {
    skr_align_flex_items(box);
  } else if (box->kind == SKR_TABLE_BOX) {
    skr_grow_table(box, extra);
  } else if (box->node) {
    const double move = extra * fraction_above(box);
    for (skr_box *child = box->first_child; child; child = child->next)
      child->y += move;
  }
  update_baselines(box);
}

static skr_status lay_out_marker(skr_html *html, skr_box *box) {
  skr_box *marker = box->marker;
  if (!marker)
    return SKR_OK;
  SKR_TRY(skr_lay_out_shrink_to_fit(html, marker, (skr_layout_size){INFINITY, NAN}));
  marker->x = box->style->text->right_to_left ? box->width : -marker->width;
  marker->y = isnan(box->first_baseline) ? 0 : box->first_baseline - marker->first_baseline;
  return SKR_OK;
}

skr_status skr_lay_out_box(skr_html *html, skr_box *box, skr_layout_size containing) {
  static skr_status (*const layouts[])(skr_html *, skr_box *, skr_layout_size, double *) = {
      [SKR_BLOCK_BOX] = lay_out_flow,    [SKR_LINES_BOX] = skr_lay_out_lines,
      [SKR_FLEX_BOX] = skr_lay_out_flex, [SKR_TABLE_BOX] = skr_lay_out_table,
      [SKR_ROW_BOX] = lay_out_flow,      [SKR_REPLACED_BOX] = lay_out_flow};
  const double edges = skr_both_sides(box->edge, SKR_AXIS_Y);
  const double specified = skr_specified_size(box, SKR_AXIS_Y, containing);
  skr_layout_size inside = {box->width - skr_both_sides(box->edge, SKR_AXIS_X), NAN};
  if (!isnan(specified))
    inside.height = skr_clamped_size(box, SKR_AXIS_Y, containing, specified) - edges;
  else if (!box->node) // percentages look through an anonymous box
    inside.height = containing.height;
  SKR_TRY(skr_svg_charge(html->svg, 0)); // checks the time limit
  SKR_TRY(layouts[box->kind](html, box, inside, &box->height));
  box->height += edges;
  const double height =
      skr_clamped_size(box, SKR_AXIS_Y, containing, isnan(specified) ? box->height : specified);
  skr_set_box_height(box, skr_box_is_tabular(box) ? skr_max(height, box->height) : height);
  return lay_out_marker(html, box);
}

skr_status skr_lay_out_shrink_to_fit(skr_html *html, skr_box *box, skr_layout_size containing) {
  skr_resolve_edges(box, containing);
  box->width = skr_shrink_to_fit_width(box, containing);
  return skr_lay_out_box(html, box, containing);
}
