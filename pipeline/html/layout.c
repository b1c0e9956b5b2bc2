// Lays out any box: the steps that come before and after those of its kind of content.
#include "html/layout.h"

// A flex box or a grid has the baseline of its first item, which CSS makes up if there is none.
static void update_baselines(skr_box *box) {
  const bool has_items = box->kind == SKR_FLEX_BOX || box->kind == SKR_GRID_BOX;
  box->first_baseline = box->last_baseline = NAN;
  for (const skr_box *child = box->first_child; child; child = child->next) {
    if (skr_box_is_absolute(child) || skr_box_floats(child))
      continue;
    if (has_items && isnan(box->first_baseline) && isnan(child->first_baseline))
      box->first_baseline = box->last_baseline = child->y + child->height;
    if (isnan(child->first_baseline))
      continue;
    if (isnan(box->first_baseline))
      box->first_baseline = child->y + child->first_baseline;
    // The baseline of an inline block does not come from a table in it.
    if (!isnan(child->last_baseline) && child->kind != SKR_TABLE_BOX)
      box->last_baseline = child->y + child->last_baseline;
  }
}

// How far a block's content lies below its top if the block is this high.
static double content_offset(const skr_box *box, double height) {
  const skr_box_style *style = box->own;
  const skr_shift_kind align = style->vertical_align.kind;
  const double free_space = height - box->content_height;
  if (skr_box_is_tabular(box))
    return free_space * (align == SKR_SHIFT_MIDDLE ? 0.5 : align == SKR_SHIFT_BOTTOM);
  if (box->widget == SKR_WIDGET_FIELD)
    return free_space / 2;
  if (box->widget == SKR_WIDGET_BUTTON || box->widget == SKR_WIDGET_MENU)
    return skr_max(free_space, 0) / 2;
  return skr_distribute(style->align_content, skr_max(free_space, 0), 1).before;
}

void skr_align_content(skr_box *box) {
  const double before = box->aligned_height;
  box->aligned_height = box->height;
  if (box->kind == SKR_FLEX_BOX) {
    skr_align_flex_items(box);
  } else if (box->kind == SKR_GRID_BOX) {
    skr_align_grid_items(box);
  } else if (box->kind == SKR_TABLE_BOX) {
    skr_grow_table(box, box->height - before);
  } else if (box->kind == SKR_BLOCK_BOX) {
    const double move = content_offset(box, box->height) - content_offset(box, before);
    for (skr_box *child = box->first_child; child && move != 0; child = child->next)
      child->y += move;
  } else {
    return;
  }
  update_baselines(box);
}

static bool is_relative(const skr_length *length) {
  return length->kind == SKR_LENGTH_RELATIVE || length->kind == SKR_LENGTH_BOUNDED;
}

// Percentages look through an anonymous box.
static bool has_child_in_percent(const skr_box *box) {
  for (const skr_box *child = box->first_child; child; child = child->next) {
    if (child->lines
            ? has_child_in_percent(child)
            : !skr_box_is_absolute(child) && (is_relative(&child->specified[SKR_AXIS_Y]) ||
                                              is_relative(&child->own->min_size[SKR_AXIS_Y]) ||
                                              is_relative(&child->own->max_size[SKR_AXIS_Y])))
      return true;
  }
  return false;
}

void skr_resize_box(skr_box *box, double height) {
  box->height = height;
  box->stale |= box->kind != SKR_TURNED_BOX && has_child_in_percent(box);
  if (box->kind == SKR_FLEX_BOX)
    skr_resolve_flex_bases(box);
}

skr_status skr_finish_box(skr_html *html, skr_box *box) {
  box->own_height = box->height;
  box->aligned_height = box->content_height;
  box->stale = false;
  skr_align_content(box);
  skr_box *marker = box->marker;
  if (!marker)
    return SKR_OK;
  SKR_TRY(skr_lay_out_shrink_to_fit(html, marker, (skr_layout_size){INFINITY, NAN}));
  marker->x = box->style->text->right_to_left ? box->width : -marker->width;
  marker->y = isnan(box->first_baseline) ? box->edge[SKR_TOP]
                                         : box->first_baseline - marker->first_baseline;
  return SKR_OK;
}

// Text that is a flex item or the like has only its own floats.
static skr_status lay_out_lone_lines(skr_html *html, skr_box *box, skr_layout_size inside,
                                     double *height) {
  skr_floats floats = {0};
  box->corner = (skr_point){0, 0};
  const skr_status status = skr_lay_out_lines(html, box, &floats, inside, height);
  skr_free(floats.bands.items);
  return status;
}

// `height` is that of the border box, or NaN.
static skr_status lay_out_content(skr_html *html, skr_box *box, double height) {
  static skr_status (*const layouts[])(skr_html *, skr_box *, skr_layout_size, double *) = {
      [SKR_BLOCK_BOX] = skr_lay_out_flow,        [SKR_LINES_BOX] = lay_out_lone_lines,
      [SKR_FLEX_BOX] = skr_lay_out_flex,         [SKR_GRID_BOX] = skr_lay_out_grid,
      [SKR_TABLE_BOX] = skr_lay_out_table,       [SKR_ROW_BOX] = skr_lay_out_flow,
      [SKR_REPLACED_BOX] = skr_lay_out_replaced, [SKR_MATH_BOX] = skr_lay_out_math,
      [SKR_TURNED_BOX] = skr_lay_out_turned};
  const double edges = skr_both_sides(box->edge, SKR_AXIS_Y);
  const skr_layout_size inside = {skr_inner_size(box, SKR_AXIS_X), height - edges};
  SKR_TRY(skr_svg_charge(html->svg, 1));
  box->first_baseline = box->last_baseline = NAN;
  SKR_TRY(layouts[box->kind](html, box, inside, &box->content_height));
  box->content_height += edges;
  return SKR_OK;
}

skr_status skr_lay_out_box(skr_html *html, skr_box *box, skr_layout_size containing) {
  const double preferred = skr_preferred_height(box, containing);
  // Percentages look through an anonymous block.
  const bool transparent = !box->node && box->kind <= SKR_LINES_BOX;
  SKR_TRY(lay_out_content(html, box, transparent ? containing.height : preferred));
  box->height = skr_used_height(box, containing, preferred);
  return skr_finish_box(html, box);
}

skr_status skr_lay_out_at_height(skr_html *html, skr_box *box, double height) {
  SKR_TRY(lay_out_content(html, box, height));
  box->height = height;
  return skr_finish_box(html, box);
}

skr_status skr_lay_out_shrink_to_fit(skr_html *html, skr_box *box, skr_layout_size containing) {
  skr_resolve_edges(box, containing);
  box->width = skr_shrink_to_fit_width(box, containing);
  return skr_lay_out_box(html, box, containing);
}
