// Grid layout. The columns are sized first, and the items are laid out in them. That gives the
// heights from which the rows are sized. The items are aligned when the box gets its final height.
#include "html/grid.h"

skr_status skr_prepare_grid(skr_html *html, skr_box *box) {
  box->grid = skr_html_alloc(html, 1, sizeof *box->grid);
  if (!box->grid)
    return skr_memory_failure(html->svg->env);
  return skr_place_grid_items(html, box, (skr_layout_size){NAN, NAN});
}

skr_widths skr_grid_widths(skr_box *box) {
  const double min_content = skr_size_tracks(box, SKR_AXIS_X, NAN, SKR_GRID_MIN_CONTENT);
  return (skr_widths){.min_content = min_content,
                      .max_content = skr_size_tracks(box, SKR_AXIS_X, NAN, SKR_GRID_MAX_CONTENT)};
}

// Sizes the tracks along an axis for the box's content box, and spreads them in it.
static void set_tracks(skr_box *box, skr_axis axis) {
  const skr_box_style *style = box->style->box;
  const double available = skr_inner_size(box, axis);
  const double free_space = available - skr_size_tracks(box, axis, available, SKR_GRID_MAX_CONTENT);
  skr_grid_track *tracks = box->grid->tracks[axis], *end = tracks + box->grid->count[axis];
  double count = 0;
  for (const skr_grid_track *track = tracks; track < end; track++)
    count += !track->collapsed;
  const skr_spacing space = skr_distribute(
      axis == SKR_AXIS_X ? style->justify_content : style->align_content, free_space, count);
  const double gap = skr_gap_along(box, axis, available) + space.between;
  double at = space.before;
  for (skr_grid_track *track = tracks; track < end; track++) {
    track->start = at;
    at += track->collapsed ? 0 : track->size + gap;
  }
}

static double area_size(const skr_box *item, skr_axis axis) {
  const skr_grid_track *tracks = item->parent->grid->tracks[axis];
  const skr_grid_track *last = &tracks[item->area.end[axis] - 1];
  return last->start + last->size - tracks[item->area.start[axis]].start;
}

// By default an image, or a box with a ratio, keeps its size.
static bool stretches(const skr_box *item, skr_axis axis) {
  const skr_flex_align how = skr_self_alignment(item, axis);
  const bool keeps_ratio =
      item->kind == SKR_REPLACED_BOX ||
      (item->own->aspect_ratio.width_over_height > 0 &&
       (axis == SKR_AXIS_Y || item->specified[SKR_AXIS_Y].kind != SKR_LENGTH_AUTO));
  return skr_stretches(item, axis, how) && !(keeps_ratio && how == SKR_FLEX_NORMAL);
}

static void set_position(skr_box *item, skr_axis axis, double offset) {
  const skr_box *box = item->parent;
  double start = box->grid->tracks[axis][item->area.start[axis]].start + offset;
  if (axis == SKR_AXIS_X && box->style->text->right_to_left)
    start = skr_inner_size(box, axis) - start - skr_outer_size(item, axis);
  *(axis == SKR_AXIS_X ? &item->x : &item->y) =
      box->edge[skr_start_side(axis)] + start + item->margin[skr_start_side(axis)];
}

static void align(skr_box *item, skr_axis axis) {
  set_position(item, axis,
               skr_offset_in_place(item, axis, skr_self_alignment(item, axis),
                                   area_size(item, axis) - skr_outer_size(item, axis)));
}

skr_status skr_lay_out_grid(skr_html *html, skr_box *box, skr_layout_size inside, double *height) {
  if (box->grid->repeats_to_fit)
    SKR_TRY(skr_place_grid_items(html, box, inside));
  set_tracks(box, SKR_AXIS_X);
  for (skr_box *item = skr_item_from(box->first_child); item; item = skr_item_from(item->next)) {
    const skr_layout_size area = {area_size(item, SKR_AXIS_X), NAN};
    skr_resolve_edges(item, area);
    const double available = area.width - skr_both_sides(item->margin, SKR_AXIS_X);
    item->width = stretches(item, SKR_AXIS_X) ? skr_clamped_size(item, SKR_AXIS_X, area, available)
                                              : skr_shrink_to_fit_width(item, area);
    SKR_TRY(skr_lay_out_box(html, item, area));
    align(item, SKR_AXIS_X);
  }
  *height = skr_size_tracks(box, SKR_AXIS_Y, NAN, SKR_GRID_MAX_CONTENT);
  return SKR_OK;
}

// Items that are aligned by their baselines share the lowest one of their first row.
static void align_baselines(skr_box *box) {
  skr_grid_track *rows = box->grid->tracks[SKR_AXIS_Y];
  for (int32_t i = 0; i < box->grid->count[SKR_AXIS_Y]; i++)
    rows[i].baseline = 0;
  for (int pass = 0; pass < 2; pass++) {
    for (skr_box *item = skr_item_from(box->first_child); item; item = skr_item_from(item->next)) {
      if (skr_self_alignment(item, SKR_AXIS_Y) != SKR_FLEX_BASELINE)
        continue;
      double *baseline = &rows[item->area.start[SKR_AXIS_Y]].baseline;
      *baseline = skr_max(skr_item_baseline(item), *baseline);
      set_position(item, SKR_AXIS_Y, *baseline - skr_item_baseline(item));
    }
  }
}

void skr_align_grid_items(skr_box *box) {
  set_tracks(box, SKR_AXIS_Y);
  for (skr_box *item = skr_item_from(box->first_child); item; item = skr_item_from(item->next)) {
    const skr_layout_size area = {area_size(item, SKR_AXIS_X), area_size(item, SKR_AXIS_Y)};
    const double height = stretches(item, SKR_AXIS_Y)
                              ? area.height - skr_both_sides(item->margin, SKR_AXIS_Y)
                              : skr_specified_size(item, SKR_AXIS_Y, area);
    if (!isnan(height))
      skr_resize_box(item, skr_clamped_size(item, SKR_AXIS_Y, area, height));
    align(item, SKR_AXIS_Y);
  }
  align_baselines(box);
}
