// Flex layout. Items start from their flex basis, grow or shrink to fill their flex line, and are
// aligned along the main axis and across it. Rows may wrap; columns do not. A grid is treated as a
// column of items.
//
// Widths are flexed before the items are laid out. Heights are known only afterwards, so a column's
// items grow, and all items are aligned, when the box gets its final height.
#include "html/box.h"

// The specification shares out free space again until no item hits a limit. Each round fixes at
// least one more item, and labels need few.
enum { MAX_FLEX_ROUNDS = 4 };

// `end` is the first item of the next line, or NULL.
typedef struct flex_line {
  skr_box *first, *end;
  size_t count;
  double main_size, cross_size; // along the main axis with gaps, and across it
} flex_line;

static bool is_grid(const skr_box *box) {
  return box->style->display == SKR_DISPLAY_GRID;
}

static skr_flex_direction direction_of(const skr_box *box) {
  return is_grid(box) ? SKR_FLEX_COLUMN : box->style->box->flex_direction;
}

static skr_axis main_axis(const skr_box *box) {
  const skr_flex_direction direction = direction_of(box);
  return direction == SKR_FLEX_ROW || direction == SKR_FLEX_ROW_REVERSE ? SKR_AXIS_X : SKR_AXIS_Y;
}

static skr_axis other_axis(skr_axis axis) {
  return axis == SKR_AXIS_X ? SKR_AXIS_Y : SKR_AXIS_X;
}

static bool wraps(const skr_box *box) {
  return box->style->box->flex_wrap && main_axis(box) == SKR_AXIS_X;
}

static double gap_along(const skr_box *box, skr_axis axis) {
  const skr_box_style *style = box->style->box;
  return skr_length_resolve(axis == SKR_AXIS_X ? style->column_gap : style->row_gap, 0);
}

// The first flex item from `box` on. Absolute boxes are none, nor is text that is all white space.
static skr_box *item_from(skr_box *box) {
  while (box && (skr_box_is_absolute(box) || (box->lines && !box->lines->buffer.chars.count)))
    box = box->next;
  return box;
}

skr_widths skr_flex_widths(skr_box *box) {
  const bool row = main_axis(box) == SKR_AXIS_X;
  skr_widths widths = {0, 0};
  double gap = 0;
  for (skr_box *item = item_from(box->first_child); item; item = item_from(item->next)) {
    const skr_widths outer = skr_outer_widths(item);
    widths.min_content = row && !wraps(box) ? widths.min_content + gap + outer.min_content
                                            : skr_max(widths.min_content, outer.min_content);
    widths.max_content = row ? widths.max_content + gap + outer.max_content
                             : skr_max(widths.max_content, outer.max_content);
    gap = gap_along(box, SKR_AXIS_X);
  }
  return widths;
}

// An item's alignment on the cross axis.
static skr_flex_align alignment_of(const skr_box *item) {
  const skr_box_style *around = item->parent->style->box;
  const bool grid = is_grid(item->parent);
  const skr_flex_align first = grid ? around->justify_content : skr_own_style(item)->align_self;
  const skr_flex_align second = grid ? around->justify_items : around->align_items;
  return first ? first : second ? second : SKR_FLEX_STRETCH;
}

// How the free space on the main axis is distributed. For a grid that imitates rows of equal
// height, with their items placed by align-items.
static skr_flex_align distribution_of(const skr_box *box) {
  const skr_box_style *style = box->style->box;
  if (!is_grid(box))
    return style->justify_content;
  if (style->align_content)
    return style->align_content;
  return style->align_items == SKR_FLEX_CENTER ? SKR_FLEX_SPACE_AROUND : style->align_items;
}

static double grow_factor(const skr_box *item) {
  if (!is_grid(item->parent))
    return skr_own_style(item)->flex_grow;
  const skr_flex_align how = distribution_of(item->parent);
  return (how == SKR_FLEX_NORMAL || how == SKR_FLEX_STRETCH) &&
         isnan(skr_specified_size(item, SKR_AXIS_Y, (skr_layout_size){0, 0}));
}

static bool has_auto_margin(const skr_box *item, skr_side side) {
  return skr_own_style(item)->margin[side].kind == SKR_LENGTH_AUTO;
}

static bool stretches(const skr_box *item, skr_axis cross, skr_layout_size inside) {
  const bool specified = cross == SKR_AXIS_X ? skr_has_specified_width(item, inside)
                                             : !isnan(skr_specified_size(item, cross, inside));
  return alignment_of(item) == SKR_FLEX_STRETCH && !specified &&
         !has_auto_margin(item, skr_start_side(cross)) &&
         !has_auto_margin(item, skr_end_side(cross));
}

static flex_line line_from(const skr_box *box, skr_box *first) {
  const skr_axis axis = main_axis(box);
  flex_line line = {.first = first, .end = first, .main_size = -gap_along(box, axis)};
  for (; line.end && (line.end == first || !line.end->starts_line);
       line.end = item_from(line.end->next)) {
    line.count++;
    line.main_size += gap_along(box, axis) + skr_outer_size(line.end, axis);
    line.cross_size = skr_max(line.cross_size, skr_outer_size(line.end, other_axis(axis)));
  }
  return line;
}

// ---- Sizes

// The automatic minimum size: an item does not shrink below its content, unless it clips or has a
// min-width.
static double automatic_min_width(skr_box *item) {
  if (item->node &&
      (item->style->clips_overflow || item->style->box->min_width.kind != SKR_LENGTH_AUTO))
    return 0;
  const double natural =
      skr_content_widths(item).min_content + skr_both_sides(item->edge, SKR_AXIS_X);
  const double specified = skr_specified_size(item, SKR_AXIS_X, (skr_layout_size){NAN, NAN});
  return item->kind == SKR_REPLACED_BOX ? specified : skr_min(specified, natural);
}

// The item's flex factor. Shrinking is in proportion to its width too.
static double flex_factor(skr_box *item, bool growing) {
  const skr_box_style *style = skr_own_style(item);
  if (growing)
    return style->flex_grow;
  return item->width > automatic_min_width(item) ? style->flex_shrink * item->width : 0;
}

// Grows or shrinks the items of one line. What an item cannot take or give up in one round, the
// others share in the next.
static void flex_widths(const skr_box *box, skr_box *first, skr_layout_size inside) {
  for (int round = 0; round < MAX_FLEX_ROUNDS; round++) {
    const flex_line line = line_from(box, first);
    const double free_space = inside.width - line.main_size;
    double total = 0;
    for (skr_box *item = first; item != line.end; item = item_from(item->next))
      total += flex_factor(item, free_space > 0);
    for (skr_box *item = first; item != line.end; item = item_from(item->next)) {
      const double fraction = total > 0 ? flex_factor(item, free_space > 0) / total : 0;
      const double width = item->width + free_space * fraction;
      item->width =
          skr_clamped_size(item, SKR_AXIS_X, inside, skr_max(width, automatic_min_width(item)));
    }
  }
}

static void size_row(skr_box *box, skr_layout_size inside) {
  double main_size = 0;
  for (skr_box *item = item_from(box->first_child); item; item = item_from(item->next)) {
    skr_resolve_edges(item, inside);
    const double basis =
        skr_border_size(item, &skr_own_style(item)->flex_basis, SKR_AXIS_X, inside);
    const double specified = isnan(basis) ? skr_specified_size(item, SKR_AXIS_X, inside) : basis;
    const double natural =
        skr_content_widths(item).max_content + skr_both_sides(item->edge, SKR_AXIS_X);
    item->width =
        skr_clamped_size(item, SKR_AXIS_X, inside, isnan(specified) ? natural : specified);
    const double outer = skr_outer_size(item, SKR_AXIS_X);
    item->starts_line = wraps(box) && main_size > 0 && main_size + outer > inside.width;
    main_size = (item->starts_line ? 0 : main_size) + outer + gap_along(box, SKR_AXIS_X);
  }
  for (skr_box *first = item_from(box->first_child); first; first = line_from(box, first).end)
    flex_widths(box, first, inside);
}

static void size_column(skr_box *box, skr_layout_size inside) {
  for (skr_box *item = item_from(box->first_child); item; item = item_from(item->next)) {
    skr_resolve_edges(item, inside);
    const double available = inside.width - skr_both_sides(item->margin, SKR_AXIS_X);
    item->width = stretches(item, SKR_AXIS_X, inside)
                      ? skr_clamped_size(item, SKR_AXIS_X, inside, available)
                      : skr_shrink_to_fit_width(item, inside);
  }
}

// Whether a browser would make a column fit its box, by wrapping it or by shrinking an item. Only
// an item that has a height or that clips can get shorter than its content.
static bool column_could_fit(const skr_box *box) {
  for (skr_box *item = item_from(box->first_child); item; item = item_from(item->next))
    if (item->node && item->style->box->flex_shrink > 0 && item->kind != SKR_REPLACED_BOX &&
        (item->specified[SKR_AXIS_Y].kind != SKR_LENGTH_AUTO || item->style->clips_overflow))
      return true;
  return box->style->box->flex_wrap;
}

skr_status skr_lay_out_flex(skr_html *html, skr_box *box, skr_layout_size inside, double *height) {
  const bool row = main_axis(box) == SKR_AXIS_X;
  (row ? size_row : size_column)(box, inside);
  for (skr_box *item = item_from(box->first_child); item; item = item_from(item->next)) {
    if (item->kind == SKR_REPLACED_BOX) // its height follows the width that flexing gave it
      item->specified[SKR_AXIS_X] = SKR_PIXELS(skr_inner_size(item, SKR_AXIS_X));
    SKR_TRY(skr_lay_out_box(html, item, inside));
  }
  *height = 0;
  double gap = 0;
  for (flex_line line = {.end = item_from(box->first_child)}; line.end;) {
    line = line_from(box, line.end);
    *height += gap + (row ? line.cross_size : line.main_size);
    gap = gap_along(box, SKR_AXIS_Y);
  }
  if (!row && !is_grid(box) && round(*height - inside.height) > 0 && column_could_fit(box))
    skr_tree_warn(html->svg->tree, box->node,
                  "a flex column that overflows is not wrapped or shrunk");
  return SKR_OK;
}

// ---- Alignment

// Positions an item whose margin box begins `outer_start` from the start of an axis, which may be
// reversed.
static void set_position(skr_box *item, skr_axis axis, double outer_start) {
  const skr_box *box = item->parent;
  const skr_flex_direction direction = direction_of(box);
  const bool reversed = axis == SKR_AXIS_X
                            ? (direction == SKR_FLEX_ROW_REVERSE) != box->style->text->right_to_left
                            : direction == SKR_FLEX_COLUMN_REVERSE;
  if (reversed)
    outer_start = skr_inner_size(box, axis) - outer_start - skr_outer_size(item, axis);
  *(axis == SKR_AXIS_X ? &item->x : &item->y) =
      box->edge[skr_start_side(axis)] + outer_start + item->margin[skr_start_side(axis)];
}

// The height from which an item grows.
static double base_height(const skr_box *item) {
  const skr_layout_size inside = {NAN, skr_inner_size(item->parent, SKR_AXIS_Y)};
  const double basis = skr_border_size(item, &skr_own_style(item)->flex_basis, SKR_AXIS_Y, inside);
  return skr_min(basis, item->height);
}

static double grown_height(const skr_box *item, double unit) {
  return base_height(item) + unit * grow_factor(item);
}

// Grows the items of a column, and returns the free space that remains. `unit` is the growth for a
// flex factor of 1. An item whose content is taller than its share keeps its height, and the others
// share again.
static double grow_heights(const flex_line *line, double free_space) {
  double unit = INFINITY;
  for (int round = 0; round < MAX_FLEX_ROUNDS && free_space > 0; round++) {
    double total = 0, shared = free_space;
    for (skr_box *item = line->first; item != line->end; item = item_from(item->next)) {
      if (grow_factor(item) > 0 && grown_height(item, unit) >= item->height) {
        total += grow_factor(item);
        shared += item->height - base_height(item);
      }
    }
    unit = total > 0 ? shared / total : unit;
  }
  if (isinf(unit))
    return free_space;
  for (skr_box *item = line->first; item != line->end; item = item_from(item->next))
    skr_set_box_height(item, skr_max(grown_height(item, unit), item->height));
  return 0;
}

// Where free space goes: before the first of some items or lines, and between each two.
typedef struct spacing {
  double before, between;
} spacing;

static spacing distribute(skr_flex_align how, double free_space, double count) {
  if (how == SKR_FLEX_END || how == SKR_FLEX_CENTER)
    return (spacing){.before = how == SKR_FLEX_END ? free_space : free_space / 2};
  if (how < SKR_FLEX_SPACE_BETWEEN || !(free_space > 0))
    return (spacing){0};
  // space-between has one gap fewer than items, space-around as many, and space-evenly one more.
  const double between = free_space / skr_max(count + (int)how - SKR_FLEX_SPACE_AROUND, 1);
  const double before =
      how == SKR_FLEX_SPACE_BETWEEN ? 0 : (free_space - between * (count - 1)) / 2;
  return (spacing){.before = before, .between = between};
}

// Positions a line's items on the main axis. Auto margins take all the free space, if there are
// any.
static void justify(const skr_box *box, const flex_line *line) {
  const skr_axis axis = main_axis(box);
  double free_space = skr_inner_size(box, axis) - line->main_size, auto_margins = 0;
  if (axis == SKR_AXIS_Y)
    free_space = grow_heights(line, free_space);
  for (skr_box *item = line->first; item != line->end; item = item_from(item->next))
    auto_margins +=
        has_auto_margin(item, skr_start_side(axis)) + has_auto_margin(item, skr_end_side(axis));
  const double auto_margin = auto_margins > 0 && free_space > 0 ? free_space / auto_margins : 0;
  const spacing space =
      distribute(distribution_of(box), auto_margin > 0 ? 0 : free_space, (double)line->count);
  double at = space.before;
  for (skr_box *item = line->first; item != line->end; item = item_from(item->next)) {
    at += auto_margin * has_auto_margin(item, skr_start_side(axis));
    set_position(item, axis, at);
    at += skr_outer_size(item, axis) + auto_margin * has_auto_margin(item, skr_end_side(axis)) +
          space.between + gap_along(box, axis);
  }
}

static double baseline_of(const skr_box *item) {
  return item->margin[SKR_TOP] +
         (isnan(item->first_baseline) ? item->height : item->first_baseline);
}

// Positions a line's items on the cross axis, where the line begins at `start`.
static void align(const skr_box *box, const flex_line *line, double start, double cross_size) {
  const skr_axis cross = other_axis(main_axis(box));
  const skr_layout_size inside = {skr_inner_size(box, SKR_AXIS_X), skr_inner_size(box, SKR_AXIS_Y)};
  double baseline = 0;
  for (skr_box *item = line->first; item != line->end; item = item_from(item->next))
    if (alignment_of(item) == SKR_FLEX_BASELINE)
      baseline = skr_max(baseline, baseline_of(item));
  for (skr_box *item = line->first; item != line->end; item = item_from(item->next)) {
    const double full = cross_size - skr_both_sides(item->margin, cross);
    if (cross == SKR_AXIS_Y && stretches(item, cross, inside) && full != item->height)
      skr_set_box_height(item, skr_clamped_size(item, cross, inside, full));
    const skr_flex_align how = alignment_of(item);
    const double free_space = cross_size - skr_outer_size(item, cross);
    const bool before = has_auto_margin(item, skr_start_side(cross)),
               after = has_auto_margin(item, skr_end_side(cross));
    double offset = how == SKR_FLEX_CENTER ? free_space / 2 : free_space * (how == SKR_FLEX_END);
    if (before || after)
      offset = skr_max(free_space, 0) * before / (before + after);
    else if (how == SKR_FLEX_BASELINE && cross == SKR_AXIS_Y)
      offset = baseline - baseline_of(item);
    set_position(item, cross, start + offset);
  }
}

double skr_lone_item_fraction(const skr_box *item, skr_axis axis) {
  const skr_flex_align how =
      axis == main_axis(item->parent) ? distribution_of(item->parent) : alignment_of(item);
  return distribute(how, 1, 1).before;
}

// align-content places the lines of a box that wraps, or stretches them. A single line that cannot
// wrap is always as thick as the box.
void skr_align_flex_items(skr_box *box) {
  const skr_axis cross = other_axis(main_axis(box));
  const double gap = gap_along(box, cross);
  double free_space = skr_inner_size(box, cross) + gap, count = 0;
  for (flex_line line = {.end = item_from(box->first_child)}; line.end; count++) {
    line = line_from(box, line.end);
    free_space -= line.cross_size + gap;
  }
  const skr_flex_align how = wraps(box) ? box->style->box->align_content : SKR_FLEX_STRETCH;
  const spacing space = distribute(how, free_space, count);
  const bool stretched = how == SKR_FLEX_NORMAL || how == SKR_FLEX_STRETCH;
  const double growth = stretched && (free_space > 0 || !wraps(box)) ? free_space / count : 0;
  double start = space.before;
  for (flex_line line = {.end = item_from(box->first_child)}; line.end;) {
    line = line_from(box, line.end);
    const double cross_size = line.cross_size + growth;
    justify(box, &line);
    align(box, &line, start, cross_size);
    start += cross_size + gap + space.between;
  }
}
