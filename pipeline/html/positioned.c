// position: relative and absolute. An absolute box is sized and placed within its containing block,
// the padding box of the nearest positioned ancestor. So it is laid out last, when that has its
// size. The same pass from the top down finishes the boxes that their parents have stretched.
#include "html/layout.h"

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

// The static position: where the margin box would begin if it were in the flow. Normal flow and
// lines have left that in its x and y.
static double static_start(const skr_box *box, skr_axis axis) {
  const skr_box *parent = box->parent;
  const double edge = parent->edge[skr_start_side(axis)];
  const double free_space = skr_inner_size(parent, axis) - skr_outer_size(box, axis);
  if (parent->kind == SKR_FLEX_BOX)
    return edge + free_space * skr_lone_item_fraction(box, axis);
  if (parent->kind == SKR_GRID_BOX)
    return edge + skr_distribute(skr_self_alignment(box, axis), free_space, 1).before;
  if (axis == SKR_AXIS_X && parent->style->text->right_to_left && parent->kind != SKR_LINES_BOX)
    return edge + free_space;
  return axis == SKR_AXIS_X ? box->x : box->y;
}

// Where the border box begins, in a containing block from `low` to `high`. With both insets, auto
// margins take the free space.
static double absolute_start(const skr_box *box, skr_axis axis, double low, double high) {
  const skr_box_style *style = box->own;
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
  const insets given = insets_of(box->own, axis, whole);
  const skr_length *specified = &box->specified[axis];
  const double size = whole - given.start - given.end - skr_both_sides(box->margin, axis) -
                      (box->own->border_box ? 0 : skr_both_sides(box->edge, axis));
  if (!isnan(size) && specified->kind == SKR_LENGTH_AUTO && specified->keyword == SKR_SIZE_AUTO &&
      box->kind != SKR_REPLACED_BOX)
    box->specified[axis] = SKR_PIXELS(size);
}

static skr_status lay_out_absolute(skr_html *html, skr_box *box, skr_rect containing_rect) {
  const skr_layout_size containing = {containing_rect.x1 - containing_rect.x0,
                                      containing_rect.y1 - containing_rect.y0};
  const insets horizontal = insets_of(box->own, SKR_AXIS_X, containing.width);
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

bool skr_contains_absolutes(const skr_box *box) {
  if (!box->node)
    return false;
  return box->own->position != SKR_POSITION_STATIC || !box->parent ||
         skr_has_css_transform(box->style->geometry) || box->style->effects->filter ||
         box->own->backdrop_filter;
}

// The containing block of absolute boxes under a child, from the child's corner.
static skr_rect containing_rect_within(const skr_box *child, skr_rect containing_rect) {
  if (skr_contains_absolutes(child))
    return skr_inset_rect((skr_rect){0, 0, child->width, child->height}, child->border);
  return skr_map_rect(skr_translation(-child->x, -child->y), containing_rect);
}

// A positioned inline is a containing block too. It reaches from its first cluster to its last.
static skr_rect containing_rect_in_lines(const skr_box *child, skr_rect containing_rect) {
  const skr_lines *lines = child->parent->lines;
  const skr_inline *spans = lines->inlines.items,
                   *span = spans + spans[child->anchor.span].positioned;
  if (span == spans || span->first >= span->end)
    return containing_rect;
  const skr_cluster_layout *first = &lines->layouts[span->first],
                           *last = &lines->layouts[span->end - 1];
  const skr_font_metrics *font = &span->run_style->metrics;
  double padding[4];
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++)
    padding[side] = -skr_length_resolve(span->style->box->padding[side], 0);
  const skr_rect text = {
      first->x, first->y - round(font->ascent),
      skr_max(last->x + lines->buffer.clusters.items[span->end - 1].advance, first->x),
      last->y + round(font->descent)};
  return skr_map_rect(skr_translation(span->offset.x, span->offset.y - span->baseline_shift),
                      skr_inset_rect(text, padding));
}

static skr_status position_children(skr_html *html, skr_box *box, skr_rect containing_rect) {
  const skr_layout_size inside = {skr_inner_size(box, SKR_AXIS_X), skr_inner_size(box, SKR_AXIS_Y)};
  for (skr_box *child = box->first_child; child; child = child->next) {
    if (skr_box_is_absolute(child))
      SKR_TRY(lay_out_absolute(html, child,
                               box->lines ? containing_rect_in_lines(child, containing_rect)
                                          : containing_rect));
    const skr_point offset = skr_relative_offset(child->own, inside);
    child->x += offset.x;
    child->y += offset.y;
    SKR_TRY(skr_position_boxes(html, child, containing_rect));
  }
  // What stands in a relative inline moves with it.
  for (size_t i = 0; box->lines && i < box->lines->inlines.count; i++) {
    const skr_inline *span = &box->lines->inlines.items[i];
    if (span->atomic) {
      span->atomic->x += box->lines->inlines.items[span->parent].offset.x;
      span->atomic->y += box->lines->inlines.items[span->parent].offset.y;
    }
  }
  return SKR_OK;
}

skr_status skr_position_boxes(skr_html *html, skr_box *box, skr_rect containing_rect) {
  if (box->stale)
    SKR_TRY(skr_lay_out_at_height(html, box, box->height));
  else if (box->height != box->aligned_height && box->kind != SKR_ROW_BOX)
    skr_align_content(box);
  containing_rect = containing_rect_within(box, containing_rect);
  if (box->kind != SKR_TURNED_BOX)
    return position_children(html, box, containing_rect);
  SKR_TRY(skr_finish_turned(html, box, &containing_rect));
  return position_children(html, box->first_child, containing_rect);
}
