// position: relative and absolute. An absolute box is sized and placed within its containing block,
// the padding box of the nearest positioned ancestor. So it is laid out last, when that has its
// size.
#include "html/box.h"

// The insets along one axis. One that is auto is NaN.
typedef struct insets {
  double start, end;
} insets;

static insets insets_of(const skr_box_style *style, skr_axis axis, double whole) {
  return (insets){skr_length_or_nan(style->inset[skr_start_side(axis)], whole),
                  skr_length_or_nan(style->inset[skr_end_side(axis)], whole)};
}

static double relative_shift(insets given) {
  return !isnan(given.start) ? given.start : isnan(given.end) ? 0 : -given.end;
}

skr_point skr_relative_offset(const skr_box_style *style, skr_layout_size containing) {
  if (style->position != SKR_POSITION_RELATIVE)
    return (skr_point){0, 0};
  return (skr_point){relative_shift(insets_of(style, SKR_AXIS_X, containing.width)),
                     relative_shift(insets_of(style, SKR_AXIS_Y, containing.height))};
}

// The static position: where the margin box would begin if it were in the flow.
static double static_start(const skr_box *box, skr_axis axis) {
  const skr_box *parent = box->parent;
  const double edge = parent->edge[skr_start_side(axis)];
  if (parent->kind != SKR_FLEX_BOX)
    return axis == SKR_AXIS_X ? edge : box->y;
  return edge + (skr_inner_size(parent, axis) - skr_outer_size(box, axis)) *
                    skr_lone_item_fraction(box, axis);
}

// Where the border box begins, in a containing block from `low` to `high`. With both insets, auto
// margins take the free space.
static double absolute_start(const skr_box *box, skr_axis axis, double low, double high) {
  const skr_box_style *style = box->style->box;
  const insets given = insets_of(style, axis, high - low);
  const double margin = box->margin[skr_start_side(axis)], size = skr_outer_size(box, axis);
  if (isnan(given.start))
    return margin + (isnan(given.end) ? static_start(box, axis) : high - given.end - size);
  const double free_space = high - low - given.start - given.end - size;
  const bool before = style->margin[skr_start_side(axis)].kind == SKR_LENGTH_AUTO;
  const bool after = style->margin[skr_end_side(axis)].kind == SKR_LENGTH_AUTO;
  return low + given.start + margin + (before && !isnan(free_space) ? free_space / (1 + after) : 0);
}

// A box with no size of its own reaches from one inset to the other, if it has both.
static void stretch_between_insets(skr_box *box, skr_axis axis, double whole) {
  const insets given = insets_of(box->style->box, axis, whole);
  const skr_length *specified = &box->specified[axis];
  const double size = whole - given.start - given.end - skr_both_sides(box->margin, axis) -
                      (box->style->box->border_box ? 0 : skr_both_sides(box->edge, axis));
  if (!isnan(size) && specified->kind == SKR_LENGTH_AUTO && specified->keyword == SKR_SIZE_AUTO &&
      box->kind != SKR_REPLACED_BOX)
    box->specified[axis] = SKR_PIXELS(size);
}

static skr_status lay_out_absolute(skr_html *html, skr_box *box, skr_rect containing_rect) {
  const skr_layout_size containing = {containing_rect.x1 - containing_rect.x0,
                                      containing_rect.y1 - containing_rect.y0};
  const insets horizontal = insets_of(box->style->box, SKR_AXIS_X, containing.width);
  const double taken = (isnan(horizontal.start) ? 0 : horizontal.start) +
                       (isnan(horizontal.end) ? 0 : horizontal.end);
  skr_resolve_edges(box, containing);
  stretch_between_insets(box, SKR_AXIS_X, containing.width);
  stretch_between_insets(box, SKR_AXIS_Y, containing.height);
  box->width = skr_width_within(box, containing,
                                containing.width - taken - skr_both_sides(box->margin, SKR_AXIS_X));
  SKR_TRY(skr_lay_out_box(html, box, containing));
  box->x = absolute_start(box, SKR_AXIS_X, containing_rect.x0, containing_rect.x1);
  box->y = absolute_start(box, SKR_AXIS_Y, containing_rect.y0, containing_rect.y1);
  return SKR_OK;
}

// The containing block of absolute boxes under a child, from the child's corner.
static skr_rect containing_rect_within(const skr_box *child, skr_rect containing_rect) {
  const double *border = child->border;
  if (child->node &&
      (child->style->box->position != SKR_POSITION_STATIC || child->style->geometry->transform))
    return (skr_rect){border[SKR_LEFT], border[SKR_TOP], child->width - border[SKR_RIGHT],
                      child->height - border[SKR_BOTTOM]};
  return (skr_rect){containing_rect.x0 - child->x, containing_rect.y0 - child->y,
                    containing_rect.x1 - child->x, containing_rect.y1 - child->y};
}

skr_status skr_position_boxes(skr_html *html, skr_box *box, skr_rect containing_rect) {
  const skr_layout_size inside = {skr_inner_size(box, SKR_AXIS_X), skr_inner_size(box, SKR_AXIS_Y)};
  for (skr_box *child = box->first_child; child; child = child->next) {
    if (skr_box_is_absolute(child))
      SKR_TRY(lay_out_absolute(html, child, containing_rect));
    const skr_point offset = skr_relative_offset(skr_own_style(child), inside);
    child->x += offset.x;
    child->y += offset.y;
    SKR_TRY(skr_position_boxes(html, child, containing_rect_within(child, containing_rect)));
  }
  return SKR_OK;
}
