// What flex boxes and grids share: their items and the order of those, gaps, and CSS Box Alignment.
#include "html/layout.h"

skr_box *skr_item_from(skr_box *box) {
  while (box && (skr_box_is_absolute(box) ||
                 (box->lines && !box->lines->buffer.chars.count && !box->first_child)))
    box = box->next;
  return box;
}

// A stable merge sort of `count` siblings, which it takes from the front of `*list`.
static skr_box *sort_by_order(skr_box **list, size_t count) {
  skr_box *sorted = *list, **link = &sorted;
  if (count == 1) {
    *list = sorted->next;
    sorted->next = NULL;
    return sorted;
  }
  skr_box *a = sort_by_order(list, count / 2), *b = sort_by_order(list, count - count / 2);
  while (a && b) {
    skr_box **lower = b->own->order < a->own->order ? &b : &a;
    *link = *lower;
    link = &(*lower)->next;
    *lower = *link;
  }
  *link = a ? a : b;
  return sorted;
}

void skr_order_items(skr_box *box) {
  size_t count = 0;
  bool ordered = false;
  for (const skr_box *child = box->first_child; child; child = child->next, count++)
    ordered |= child->own->order != 0;
  if (!ordered)
    return;
  skr_box *list = box->first_child;
  box->first_child = sort_by_order(&list, count);
  while (box->last_child->next)
    box->last_child = box->last_child->next;
}

double skr_gap_along(const skr_box *box, skr_axis axis, double whole) {
  const skr_box_style *style = box->style->box;
  return skr_length_resolve(axis == SKR_AXIS_X ? style->column_gap : style->row_gap,
                            isfinite(whole) ? whole : 0);
}

skr_spacing skr_distribute(skr_flex_align how, double free_space, double count) {
  if (how == SKR_FLEX_END || how == SKR_FLEX_CENTER)
    return (skr_spacing){.before = how == SKR_FLEX_END ? free_space : free_space / 2};
  if (how < SKR_FLEX_SPACE_BETWEEN || !(free_space > 0))
    return (skr_spacing){0};
  // space-between has one gap fewer than items, space-around as many, and space-evenly one more.
  const double between = free_space / skr_max(count + (int)how - SKR_FLEX_SPACE_AROUND, 1);
  const double before =
      how == SKR_FLEX_SPACE_BETWEEN ? 0 : (free_space - between * (count - 1)) / 2;
  return (skr_spacing){.before = before, .between = between};
}

skr_flex_align skr_self_alignment(const skr_box *item, skr_axis axis) {
  const skr_box_style *around = item->parent->style->box;
  const skr_flex_align own = axis == SKR_AXIS_X ? item->own->justify_self : item->own->align_self;
  return own ? own : axis == SKR_AXIS_X ? around->justify_items : around->align_items;
}

bool skr_stretches(const skr_box *item, skr_axis axis, skr_flex_align how) {
  const skr_length *specified = &item->specified[axis];
  const bool is_auto =
      !item->node || (specified->kind == SKR_LENGTH_AUTO && specified->keyword == SKR_SIZE_AUTO);
  return (how == SKR_FLEX_NORMAL || how == SKR_FLEX_STRETCH) && is_auto &&
         !skr_has_auto_margin(item, skr_start_side(axis)) &&
         !skr_has_auto_margin(item, skr_end_side(axis));
}

double skr_offset_in_place(const skr_box *item, skr_axis axis, skr_flex_align how,
                           double free_space) {
  const bool mirrored = axis == SKR_AXIS_X && item->parent->style->text->right_to_left;
  const bool before = skr_has_auto_margin(item, mirrored ? SKR_RIGHT : skr_start_side(axis));
  const bool after = skr_has_auto_margin(item, mirrored ? SKR_LEFT : skr_end_side(axis));
  if (before || after)
    return skr_max(free_space, 0) * before / (before + after);
  return how == SKR_FLEX_CENTER ? free_space / 2 : how == SKR_FLEX_END ? free_space : 0;
}

double skr_item_baseline(const skr_box *item) {
  return item->margin[SKR_TOP] +
         (isnan(item->first_baseline) ? item->own_height : item->first_baseline);
}
