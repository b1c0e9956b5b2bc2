// The box model: margins, borders and padding, specified sizes and their limits, and the intrinsic
// widths from which a box shrinks to fit.
#include "html/box.h"

// While intrinsic widths are measured, percentages have nothing to refer to.
#define INDEFINITE ((skr_layout_size){NAN, NAN})

const skr_box_style skr_anonymous_box_style = {.min_width.kind = SKR_LENGTH_AUTO,
                                               .max_width.kind = SKR_LENGTH_AUTO,
                                               .min_height.kind = SKR_LENGTH_AUTO,
                                               .max_height.kind = SKR_LENGTH_AUTO,
                                               .flex_basis.kind = SKR_LENGTH_AUTO,
                                               .flex_shrink = 1};

void skr_resolve_edges(skr_box *box, skr_layout_size containing) {
  const skr_box_style *style = skr_own_style(box);
  const double whole = isnan(containing.width) ? 0 : containing.width;
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++) {
    box->margin[side] = skr_length_resolve(style->margin[side], whole);
    box->border[side] = skr_border_width(style, side);
    box->edge[side] = skr_max(skr_length_resolve(style->padding[side], whole), 0);
  }
  skr_add_table_edges(box, box->border, box->edge);
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++)
    box->edge[side] += box->border[side];
}

double skr_border_size(const skr_box *box, const skr_length *length, skr_axis axis,
                       skr_layout_size containing) {
  if (length->kind == SKR_LENGTH_AUTO)
    return NAN;
  const double size =
      skr_length_resolve(*length, axis == SKR_AXIS_X ? containing.width : containing.height);
  const bool includes_edges =
      skr_own_style(box)->border_box || box->node->tag == SKR_TAG_HTML_TABLE;
  return includes_edges ? size : size + skr_both_sides(box->edge, axis);
}

double skr_specified_size(const skr_box *box, skr_axis axis, skr_layout_size containing) {
  if (!box->node)
    return NAN;
  if (box->kind == SKR_REPLACED_BOX) {
    const skr_layout_size size = skr_replaced_size(box, containing);
    return (axis == SKR_AXIS_X ? size.width : size.height) + skr_both_sides(box->edge, axis);
  }
  return skr_border_size(box, &box->specified[axis], axis, containing);
}

// The minimum wins over the maximum, and the box is never smaller than its edges.
double skr_clamped_size(const skr_box *box, skr_axis axis, skr_layout_size containing,
                        double size) {
  const skr_box_style *style = skr_own_style(box);
  const bool horizontal = axis == SKR_AXIS_X;
  size = skr_min(
      skr_border_size(box, horizontal ? &style->max_width : &style->max_height, axis, containing),
      size);
  size = skr_max(
      skr_border_size(box, horizontal ? &style->min_width : &style->min_height, axis, containing),
      size);
  return skr_max(skr_both_sides(box->edge, axis), size);
}

bool skr_has_specified_width(const skr_box *box, skr_layout_size containing) {
  return box->specified[SKR_AXIS_X].keyword != SKR_SIZE_AUTO ||
         !isnan(skr_specified_size(box, SKR_AXIS_X, containing));
}

static skr_widths block_widths(skr_box *box) {
  skr_widths widths = {0, 0};
  for (skr_box *child = box->first_child; child; child = child->next) {
    const skr_widths outer = skr_box_is_absolute(child) ? widths : skr_outer_widths(child);
    widths = (skr_widths){.min_content = skr_max(widths.min_content, outer.min_content),
                          .max_content = skr_max(widths.max_content, outer.max_content)};
  }
  return widths;
}

skr_widths skr_content_widths(skr_box *box) {
  static skr_widths (*const measures[])(skr_box *) = {
      [SKR_BLOCK_BOX] = block_widths,   [SKR_LINES_BOX] = skr_lines_widths,
      [SKR_FLEX_BOX] = skr_flex_widths, [SKR_TABLE_BOX] = skr_table_widths,
      [SKR_ROW_BOX] = block_widths,     [SKR_REPLACED_BOX] = block_widths};
  if (!box->measured)
    box->intrinsic = measures[box->kind](box);
  box->measured = true;
  return box->intrinsic;
}

double skr_width_within(skr_box *box, skr_layout_size containing, double available) {
  const double edges = skr_both_sides(box->edge, SKR_AXIS_X);
  double width = skr_specified_size(box, SKR_AXIS_X, containing);
  if (isnan(width)) {
    const skr_widths intrinsic = skr_content_widths(box);
    const skr_size_keyword keyword = box->specified[SKR_AXIS_X].keyword;
    if (keyword == SKR_SIZE_MIN_CONTENT || keyword == SKR_SIZE_MAX_CONTENT)
      available = keyword == SKR_SIZE_MIN_CONTENT ? 0 : INFINITY;
    width =
        skr_max(skr_min(available, intrinsic.max_content + edges), intrinsic.min_content + edges);
  } else if (skr_box_is_tabular(box)) {
    width = skr_max(width, skr_content_widths(box).min_content + edges);
  }
  return skr_clamped_size(box, SKR_AXIS_X, containing, width);
}

double skr_shrink_to_fit_width(skr_box *box, skr_layout_size containing) {
  return skr_width_within(box, containing,
                          containing.width - skr_both_sides(box->margin, SKR_AXIS_X));
}

skr_widths skr_outer_widths(skr_box *box) {
  skr_resolve_edges(box, INDEFINITE);
  const double margins = skr_both_sides(box->margin, SKR_AXIS_X);
  return (skr_widths){.min_content = skr_width_within(box, INDEFINITE, 0) + margins,
                      .max_content = skr_width_within(box, INDEFINITE, INFINITY) + margins};
}
