// Flex boxes. Items start from their stated or natural sizes, grow or shrink to fill their line,
// and are aligned both ways. Rows may wrap; columns do not. A grid counts as a column of items.
#include "html/box.h"

// Of sharing out the spare room. Each settles at least one more item.
enum { ROUNDS = 4 };

// A line of items: `end` is the first box after it, or NULL.
typedef struct flex_line {
  skr_box *first, *end;
  size_t count;
  double length, thickness; // along the main axis with gaps, and across it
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

// The first item from `box` on. Text that is all white space makes none.
static skr_box *item_from(skr_box *box) {
  while (box && (skr_box_is_absolute(box) || (box->lines && !box->lines->passage.letters.count)))
    box = box->next;
  return box;
}

skr_widths skr_flex_widths(skr_box *box) {
  const bool row = main_axis(box) == SKR_AXIS_X;
  skr_widths widths = {0, 0};
  double gap = 0;
  for (skr_box *item = item_from(box->first_child); item; item = item_from(item->next)) {
    const skr_widths outer = skr_outer_widths(item);
    widths.least =
        row && !wraps(box) ? widths.least + gap + outer.least : skr_max(widths.least, outer.least);
    widths.most = row ? widths.most + gap + outer.most : skr_max(widths.most, outer.most);
    gap = gap_along(box, SKR_AXIS_X);
  }
  return widths;
}

// Across the main axis.
static skr_flex_align alignment_of(const skr_box *item) {
  const skr_box_style *around = item->parent->style->box;
  const bool grid = is_grid(item->parent);
  const skr_flex_align first = grid ? around->justify_content : skr_own_style(item)->align_self;
  const skr_flex_align second = grid ? around->justify_items : around->align_items;
  return first ? first : second ? second : SKR_FLEX_STRETCH;
}

// Along it. The rows of a grid share the spare room, and hold their items as align-items says.
static skr_flex_align distribution_of(const skr_box *box) {
  const skr_box_style *style = box->style->box;
  if (!is_grid(box))
    return style->justify_content;
  if (style->align_content)
    return style->align_content;
  return style->align_items == SKR_FLEX_CENTER ? SKR_FLEX_SPACE_AROUND : style->align_items;
}

static double growth_of(const skr_box *item) {
  if (!is_grid(item->parent))
    return skr_own_style(item)->flex_grow;
  const skr_flex_align how = distribution_of(item->parent);
  return (how == SKR_FLEX_NORMAL || how == SKR_FLEX_STRETCH) &&
         isnan(skr_stated_size(item, SKR_AXIS_Y, (skr_room){0, 0}));
}

static bool is_auto(const skr_box *item, skr_side side) {
  return skr_own_style(item)->margin[side].kind == SKR_LENGTH_AUTO;
}

static bool stretches(const skr_box *item, skr_axis cross, skr_room inside) {
  const bool stated = cross == SKR_AXIS_X ? skr_has_own_width(item, inside)
                                          : !isnan(skr_stated_size(item, cross, inside));
  return alignment_of(item) == SKR_FLEX_STRETCH && !stated &&
         !is_auto(item, skr_start_side(cross)) && !is_auto(item, skr_end_side(cross));
}

static flex_line line_from(const skr_box *box, skr_box *first) {
  const skr_axis axis = main_axis(box);
  flex_line line = {first, first, 0, -gap_along(box, axis), 0};
  for (; line.end && (line.end == first || !line.end->starts_row);
       line.end = item_from(line.end->next)) {
    line.count++;
    line.length += gap_along(box, axis) + skr_outer_size(line.end, axis);
    line.thickness = skr_max(line.thickness, skr_outer_size(line.end, other_axis(axis)));
  }
  return line;
}

// ---- Sizes

static double least_width(skr_box *item) {
  if (item->node &&
      (item->style->clips_overflow || item->style->box->min_width.kind != SKR_LENGTH_AUTO))
    return 0;
  const double natural = skr_content_widths(item).least + skr_both_sides(item->edge, SKR_AXIS_X);
  const double stated = skr_stated_size(item, SKR_AXIS_X, (skr_room){NAN, NAN});
  return item->kind == SKR_REPLACED_BOX ? stated : skr_min(stated, natural);
}

static double flexibility(skr_box *item, bool growing) {
  const skr_box_style *style = skr_own_style(item);
  if (growing)
    return style->flex_grow;
  return item->width > least_width(item) ? style->flex_shrink * item->width : 0;
}

// What an item cannot give up in one round, the others share in the next.
static void flex_widths(const skr_box *box, skr_box *first, skr_room inside) {
  for (int round = 0; round < ROUNDS; round++) {
    const flex_line line = line_from(box, first);
    const double spare = inside.width - line.length;
    double total = 0;
    for (skr_box *item = first; item != line.end; item = item_from(item->next))
      total += flexibility(item, spare > 0);
    for (skr_box *item = first; item != line.end; item = item_from(item->next)) {
      const double share = total > 0 ? flexibility(item, spare > 0) / total : 0;
      const double width = item->width + spare * share;
      item->width = skr_bounded_size(item, SKR_AXIS_X, inside, skr_max(width, least_width(item)));
    }
  }
}

static void size_row(skr_box *box, skr_room inside) {
  double length = 0;
  for (skr_box *item = item_from(box->first_child); item; item = item_from(item->next)) {
    skr_resolve_edges(item, inside);
    const double basis =
        skr_border_size(item, &skr_own_style(item)->flex_basis, SKR_AXIS_X, inside);
    const double stated = isnan(basis) ? skr_stated_size(item, SKR_AXIS_X, inside) : basis;
    const double natural = skr_content_widths(item).most + skr_both_sides(item->edge, SKR_AXIS_X);
    item->width = skr_bounded_size(item, SKR_AXIS_X, inside, isnan(stated) ? natural : stated);
    const double outer = skr_outer_size(item, SKR_AXIS_X);
    item->starts_row = wraps(box) && length > 0 && length + outer > inside.width;
    length = (item->starts_row ? 0 : length) + outer + gap_along(box, SKR_AXIS_X);
  }
  for (skr_box *first = item_from(box->first_child); first; first = line_from(box, first).end)
    flex_widths(box, first, inside);
}

static void size_column(skr_box *box, skr_room inside) {
  for (skr_box *item = item_from(box->first_child); item; item = item_from(item->next)) {
    skr_resolve_edges(item, inside);
    const double available = inside.width - skr_both_sides(item->margin, SKR_AXIS_X);
    item->width = stretches(item, SKR_AXIS_X, inside)
                      ? skr_bounded_size(item, SKR_AXIS_X, inside, available)
                      : skr_fitting_width(item, inside);
  }
}

skr_status skr_lay_out_flex(skr_label *label, skr_box *box, skr_room inside, double *height) {
  const bool row = main_axis(box) == SKR_AXIS_X;
  (row ? size_row : size_column)(box, inside);
  for (skr_box *item = item_from(box->first_child); item; item = item_from(item->next)) {
    if (item->kind == SKR_REPLACED_BOX) // its height follows the width that flexing gave it
      item->stated[SKR_AXIS_X] = SKR_PIXELS(skr_inner_size(item, SKR_AXIS_X));
    SKR_TRY(skr_lay_out_box(label, item, inside));
  }
  *height = 0;
  double gap = 0;
  for (flex_line line = {.end = item_from(box->first_child)}; line.end;) {
    line = line_from(box, line.end);
    *height += gap + (row ? line.thickness : line.length);
    gap = gap_along(box, SKR_AXIS_Y);
  }
  if (!row && box->style->box->flex_wrap && !is_grid(box) && *height > inside.height)
    skr_tree_warn(label->svg->tree, box->node, "a flex column in a foreignObject is not wrapped");
  return SKR_OK;
}

// ---- Alignment

static void set_place(skr_box *item, skr_axis axis, double outer_start) {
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
  const skr_room inside = {NAN, skr_inner_size(item->parent, SKR_AXIS_Y)};
  const double basis = skr_border_size(item, &skr_own_style(item)->flex_basis, SKR_AXIS_Y, inside);
  return skr_min(basis, item->height);
}

static double grown_height(const skr_box *item, double unit) {
  return base_height(item) + unit * growth_of(item);
}

// Returns what remains spare. An item that is higher than its share keeps its height, and the
// others share again.
static double grow_heights(const flex_line *line, double spare) {
  double unit = INFINITY;
  for (int round = 0; round < ROUNDS && spare > 0; round++) {
    double total = 0, shared = spare;
    for (skr_box *item = line->first; item != line->end; item = item_from(item->next)) {
      if (growth_of(item) > 0 && grown_height(item, unit) >= item->height) {
        total += growth_of(item);
        shared += item->height - base_height(item);
      }
    }
    unit = total > 0 ? shared / total : unit;
  }
  if (isinf(unit))
    return spare;
  for (skr_box *item = line->first; item != line->end; item = item_from(item->next))
    skr_stretch_box(item, skr_max(grown_height(item, unit), item->height));
  return 0;
}

// Where free space goes: before the first of some items or lines, and between each two.
typedef struct spacing {
  double before, between;
} spacing;

static spacing distribute(skr_flex_align how, double spare, double count) {
  if (how == SKR_FLEX_END || how == SKR_FLEX_CENTER)
    return (spacing){.before = how == SKR_FLEX_END ? spare : spare / 2};
  if (how < SKR_FLEX_SPACE_BETWEEN || !(spare > 0))
    return (spacing){0};
  // space-between has one gap fewer than items, space-around as many, and space-evenly one more.
  const double between = spare / skr_max(count + (int)how - SKR_FLEX_SPACE_AROUND, 1);
  const double before = how == SKR_FLEX_SPACE_BETWEEN ? 0 : (spare - between * (count - 1)) / 2;
  return (spacing){.before = before, .between = between};
}

static void justify(const skr_box *box, const flex_line *line) {
  const skr_axis axis = main_axis(box);
  double spare = skr_inner_size(box, axis) - line->length, auto_margins = 0;
  if (axis == SKR_AXIS_Y)
    spare = grow_heights(line, spare);
  for (skr_box *item = line->first; item != line->end; item = item_from(item->next))
    auto_margins += is_auto(item, skr_start_side(axis)) + is_auto(item, skr_end_side(axis));
  const double automatic = auto_margins > 0 && spare > 0 ? spare / auto_margins : 0;
  const spacing space =
      distribute(distribution_of(box), automatic > 0 ? 0 : spare, (double)line->count);
  double at = space.before;
  for (skr_box *item = line->first; item != line->end; item = item_from(item->next)) {
    at += automatic * is_auto(item, skr_start_side(axis));
    set_place(item, axis, at);
    at += skr_outer_size(item, axis) + automatic * is_auto(item, skr_end_side(axis)) +
          space.between + gap_along(box, axis);
  }
}

static double baseline_of(const skr_box *item) {
  return item->margin[SKR_TOP] +
         (isnan(item->first_baseline) ? item->height : item->first_baseline);
}

static void align(const skr_box *box, const flex_line *line, double start, double thickness) {
  const skr_axis cross = other_axis(main_axis(box));
  const skr_room inside = {skr_inner_size(box, SKR_AXIS_X), skr_inner_size(box, SKR_AXIS_Y)};
  double baseline = 0;
  for (skr_box *item = line->first; item != line->end; item = item_from(item->next))
    if (alignment_of(item) == SKR_FLEX_BASELINE)
      baseline = skr_max(baseline, baseline_of(item));
  for (skr_box *item = line->first; item != line->end; item = item_from(item->next)) {
    const double full = thickness - skr_both_sides(item->margin, cross);
    if (cross == SKR_AXIS_Y && stretches(item, cross, inside) && full != item->height)
      skr_stretch_box(item, skr_bounded_size(item, cross, inside, full));
    const skr_flex_align how = alignment_of(item);
    const double spare = thickness - skr_outer_size(item, cross);
    const bool before = is_auto(item, skr_start_side(cross)),
               after = is_auto(item, skr_end_side(cross));
    double offset = how == SKR_FLEX_CENTER ? spare / 2 : spare * (how == SKR_FLEX_END);
    if (before || after)
      offset = skr_max(spare, 0) * before / (before + after);
    else if (how == SKR_FLEX_BASELINE && cross == SKR_AXIS_Y)
      offset = baseline - baseline_of(item);
    set_place(item, cross, start + offset);
  }
}

double skr_lone_item_share(const skr_box *item, skr_axis axis) {
  const skr_flex_align how =
      axis == main_axis(item->parent) ? distribution_of(item->parent) : alignment_of(item);
  return how == SKR_FLEX_CENTER || how > SKR_FLEX_SPACE_BETWEEN ? 0.5 : how == SKR_FLEX_END;
}

// The lines share the spare room across the box. A single one is as thick as the box.
void skr_align_flex_items(skr_box *box) {
  const skr_axis cross = other_axis(main_axis(box));
  const double gap = gap_along(box, cross);
  double spare = skr_inner_size(box, cross) + gap, count = 0;
  for (flex_line line = {.end = item_from(box->first_child)}; line.end; count++) {
    line = line_from(box, line.end);
    spare -= line.thickness + gap;
  }
  const skr_flex_align how = wraps(box) ? box->style->box->align_content : SKR_FLEX_STRETCH;
  const spacing space = distribute(how, spare, count);
  const bool stretched = how == SKR_FLEX_NORMAL || how == SKR_FLEX_STRETCH;
  const double growth = stretched && (spare > 0 || !wraps(box)) ? spare / count : 0;
  double start = space.before;
  for (flex_line line = {.end = item_from(box->first_child)}; line.end;) {
    line = line_from(box, line.end);
    const double thickness = line.thickness + growth;
    justify(box, &line);
    align(box, &line, start, thickness);
    start += thickness + gap + space.between;
  }
}
