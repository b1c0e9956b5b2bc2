// position: relative and absolute. An absolute box takes its room from its frame, the nearest
// positioned box around it, so it is laid out when that has its final size.
#include "html/box.h"

// The insets along one axis. One that is auto is NaN.
typedef struct insets {
  double start, end;
} insets;

static double resolve_inset(skr_length inset, double whole) {
  return inset.kind == SKR_LENGTH_AUTO ? NAN : skr_length_resolve(inset, whole);
}

static insets insets_of(const skr_box_style *style, skr_axis axis, double whole) {
  return (insets){resolve_inset(style->inset[skr_start_side(axis)], whole),
                  resolve_inset(style->inset[skr_end_side(axis)], whole)};
}

static double relative_shift(insets given) {
  return !isnan(given.start) ? given.start : isnan(given.end) ? 0 : -given.end;
}

skr_point skr_relative_offset(const skr_box_style *style, skr_room room) {
  if (style->position != SKR_POSITION_RELATIVE)
    return (skr_point){0, 0};
  return (skr_point){relative_shift(insets_of(style, SKR_AXIS_X, room.width)),
                     relative_shift(insets_of(style, SKR_AXIS_Y, room.height))};
}

// Where the margin box would begin if it were in the flow.
static double static_start(const skr_box *box, skr_axis axis) {
  const skr_box *parent = box->parent;
  const double edge = parent->edge[skr_start_side(axis)];
  if (parent->kind != SKR_FLEX_BOX)
    return axis == SKR_AXIS_X ? edge : box->y;
  return edge + (skr_inner_size(parent, axis) - skr_outer_size(box, axis)) *
                    skr_lone_item_share(box, axis);
}

// Of the border box, in a frame that reaches from `low` to `high`.
static double absolute_start(const skr_box *box, skr_axis axis, double low, double high) {
  const skr_box_style *style = box->style->box;
  const insets given = insets_of(style, axis, high - low);
  const double margin = box->margin[skr_start_side(axis)], size = skr_outer_size(box, axis);
  if (isnan(given.start))
    return margin + (isnan(given.end) ? static_start(box, axis) : high - given.end - size);
  const double spare = high - low - given.start - given.end - size;
  const bool before = style->margin[skr_start_side(axis)].kind == SKR_LENGTH_AUTO;
  const bool after = style->margin[skr_end_side(axis)].kind == SKR_LENGTH_AUTO;
  return low + given.start + margin + (before && !isnan(spare) ? spare / (1 + after) : 0);
}

// A box with no size of its own reaches from one inset to the other, if it has both.
static void stretch_between_insets(skr_box *box, skr_axis axis, double whole) {
  const insets given = insets_of(box->style->box, axis, whole);
  const skr_length *stated = &box->stated[axis];
  const double size = whole - given.start - given.end - skr_both_sides(box->margin, axis) -
                      (box->style->box->border_box ? 0 : skr_both_sides(box->edge, axis));
  if (!isnan(size) && stated->kind == SKR_LENGTH_AUTO && stated->keyword == SKR_SIZE_AUTO &&
      box->kind != SKR_REPLACED_BOX)
    box->stated[axis] = SKR_PIXELS(size);
}

static skr_status lay_out_absolute(skr_label *label, skr_box *box, skr_rect frame) {
  const skr_room room = {frame.x1 - frame.x0, frame.y1 - frame.y0};
  const insets across = insets_of(box->style->box, SKR_AXIS_X, room.width);
  const double taken =
      (isnan(across.start) ? 0 : across.start) + (isnan(across.end) ? 0 : across.end);
  skr_resolve_edges(box, room);
  stretch_between_insets(box, SKR_AXIS_X, room.width);
  stretch_between_insets(box, SKR_AXIS_Y, room.height);
  box->width =
      skr_width_within(box, room, room.width - taken - skr_both_sides(box->margin, SKR_AXIS_X));
  SKR_TRY(skr_lay_out_box(label, box, room));
  box->x = absolute_start(box, SKR_AXIS_X, frame.x0, frame.x1);
  box->y = absolute_start(box, SKR_AXIS_Y, frame.y0, frame.y1);
  return SKR_OK;
}

// The frame for what lies within a child, from the child's corner.
static skr_rect frame_within(const skr_box *child, skr_rect frame) {
  const double *border = child->border;
  if (child->node &&
      (child->style->box->position != SKR_POSITION_STATIC || child->style->geometry->transform))
    return (skr_rect){border[SKR_LEFT], border[SKR_TOP], child->width - border[SKR_RIGHT],
                      child->height - border[SKR_BOTTOM]};
  return (skr_rect){frame.x0 - child->x, frame.y0 - child->y, frame.x1 - child->x,
                    frame.y1 - child->y};
}

skr_status skr_apply_offsets(skr_label *label, skr_box *box, skr_rect frame) {
  const skr_room inside = {skr_inner_size(box, SKR_AXIS_X), skr_inner_size(box, SKR_AXIS_Y)};
  for (skr_box *child = box->first_child; child; child = child->next) {
    if (skr_box_is_absolute(child))
      SKR_TRY(lay_out_absolute(label, child, frame));
    const skr_point offset = skr_relative_offset(skr_own_style(child), inside);
    child->x += offset.x;
    child->y += offset.y;
    SKR_TRY(skr_apply_offsets(label, child, frame_within(child, frame)));
  }
  return SKR_OK;
}
