// Flex layout. Items start from their flex basis, are gathered into flex lines, grow or shrink to
// fill their line, and are aligned along the main axis and across it.
//
// Widths are flexed before the items are laid out. Heights are known only afterwards, so a column's
// items are flexed, and all items are aligned, when the box gets its final height.
#include "html/layout.h"

// The specification shares out free space again until no item hits a limit. Each round freezes at
// least one more item, and labels need few.
enum { MAX_FLEX_ROUNDS = 16 };

// `end` is the first item of the next line, or NULL.
typedef struct flex_line {
  skr_box *first, *end;
  size_t count;
  double main_size, cross_size; // along the main axis with gaps, and across it
  double baseline;              // of the items that are aligned by theirs
} flex_line;

static skr_box *first_item(const skr_box *box) {
  return skr_item_from(box->first_child);
}

static skr_axis main_axis(const skr_box *box) {
  const skr_flex_direction direction = box->style->box->flex_direction;
  return direction == SKR_FLEX_ROW || direction == SKR_FLEX_ROW_REVERSE ? SKR_AXIS_X : SKR_AXIS_Y;
}

static bool wraps(const skr_box *box) {
  return box->style->box->flex_wrap != SKR_NO_WRAP;
}

static double gap_along(const skr_box *box, skr_axis axis) {
  return skr_gap_along(box, axis, axis == SKR_AXIS_X ? skr_inner_size(box, axis) : NAN);
}

// An item's alignment on the cross axis.
static skr_flex_align alignment_of(const skr_box *item) {
  return skr_self_alignment(item, SKR_AXIS_Y);
}

static flex_line line_from(const skr_box *box, skr_box *first) {
  const skr_axis axis = main_axis(box);
  const double gap = gap_along(box, axis);
  flex_line line = {.first = first, .end = first, .main_size = -gap};
  double below_baseline = 0;
  for (; line.end && (line.end == first || !line.end->flex.starts_line);
       line.end = skr_item_from(line.end->next)) {
    const skr_box *item = line.end;
    const double cross =
        (axis == SKR_AXIS_X ? item->own_height : item->width) + skr_both_sides(item->margin, !axis);
    line.count++;
    line.main_size += gap + item->flex.size + skr_both_sides(item->margin, axis);
    line.cross_size = skr_max(line.cross_size, cross);
    if (axis == SKR_AXIS_X && alignment_of(item) == SKR_FLEX_BASELINE) {
      line.baseline = skr_max(line.baseline, skr_item_baseline(item));
      below_baseline = skr_max(below_baseline, cross - skr_item_baseline(item));
      line.cross_size = skr_max(line.cross_size, line.baseline + below_baseline);
    }
  }
  return line;
}

// ---- Sizes along the main axis

static double hypothetical_size(const skr_flex_item *flex) {
  return skr_max(flex->min, skr_min(flex->max, flex->base));
}

// An item's base size and its limits. `least` and `natural` are the sizes that its content
// needs and wants. Unless it clips or has a minimum, it does not shrink below the first.
static skr_flex_item base_size(skr_box *item, skr_axis axis, skr_layout_size inside, double least,
                               double natural) {
  const double basis = skr_border_size(item, &item->own->flex_basis, axis, inside);
  const double specified = skr_specified_size(item, axis, inside);
  const bool has_automatic_minimum = !(skr_box_clips(item) && item->kind != SKR_REPLACED_BOX) &&
                                     item->own->min_size[axis].kind == SKR_LENGTH_AUTO;
  const double base = !isnan(basis) ? basis : !isnan(specified) ? specified : natural;
  skr_flex_item flex = {.base = skr_max(base, skr_both_sides(item->edge, axis)),
                        .min =
                            skr_clamped_size(item, axis, inside,
                                             has_automatic_minimum ? skr_min(specified, least) : 0),
                        .max = skr_clamped_size(item, axis, inside, INFINITY)};
  flex.size = hypothetical_size(&flex);
  return flex;
}

static skr_flex_item base_width(skr_box *item, skr_layout_size inside) {
  const bool replaced = item->kind == SKR_REPLACED_BOX;
  const double squeezed =
      replaced ? skr_outer_widths(item).min_content : skr_content_widths(item).min_content;
  skr_resolve_edges(item, inside);
  const double least = replaced ? squeezed - skr_both_sides(item->margin, SKR_AXIS_X)
                                : squeezed + skr_both_sides(item->edge, SKR_AXIS_X);
  const bool narrow = item->specified[SKR_AXIS_X].keyword == SKR_SIZE_MIN_CONTENT;
  const double widest =
      skr_content_widths(item).max_content + skr_both_sides(item->edge, SKR_AXIS_X);
  return base_size(item, SKR_AXIS_X, inside, least, narrow ? least : widest);
}

// The room that an item of a row asks for, where `wanted` is that of an ordinary box. An item that
// cannot grow or shrink from its flex basis to that size asks only for what it will get.
static double contribution(skr_box *item, double wanted) {
  const skr_layout_size indefinite = {NAN, NAN};
  if (isnan(skr_border_size(item, &item->own->flex_basis, SKR_AXIS_X, indefinite)))
    return wanted;
  const skr_flex_item flex = base_width(item, indefinite);
  const double margins = skr_both_sides(item->margin, SKR_AXIS_X);
  const bool stuck = (item->own->flex_grow == 0 && flex.base + margins < wanted) ||
                     (item->own->flex_shrink == 0 && flex.base + margins > wanted);
  return stuck ? flex.size + margins : wanted;
}

skr_widths skr_flex_widths(skr_box *box) {
  const bool row = main_axis(box) == SKR_AXIS_X;
  skr_widths widths = {0, 0};
  double gap = 0;
  for (skr_box *item = first_item(box); item; item = skr_item_from(item->next)) {
    const skr_widths outer = skr_outer_widths(item);
    widths.min_content = row && !wraps(box)
                             ? widths.min_content + gap + contribution(item, outer.min_content)
                             : skr_max(widths.min_content, outer.min_content);
    widths.max_content = row ? widths.max_content + gap + contribution(item, outer.max_content)
                             : skr_max(widths.max_content, outer.max_content);
    gap = skr_gap_along(box, SKR_AXIS_X, NAN);
  }
  widths.max_content = skr_max(widths.max_content, widths.min_content);
  return widths;
}

static void break_lines(const skr_box *box, double available) {
  const skr_axis axis = main_axis(box);
  const skr_box *first = first_item(box);
  double used = 0;
  for (skr_box *item = first_item(box); item; item = skr_item_from(item->next)) {
    const double outer = item->flex.size + skr_both_sides(item->margin, axis);
    item->flex.starts_line =
        wraps(box) && item != first && used + outer > available + SKR_FIT_TOLERANCE;
    used = (item->flex.starts_line ? 0 : used) + outer + gap_along(box, axis);
  }
}

// Shrinking is in proportion to the size of the item's content box too.
static double flex_weight(const skr_box *item, skr_axis axis, bool growing) {
  return growing ? item->own->flex_grow
                 : item->own->flex_shrink * (item->flex.base - skr_both_sides(item->edge, axis));
}

// Shares `space` among the items that are not frozen, and freezes those that hit a limit. `initial`
// is the free space before any item was flexed. Returns whether another round is needed.
static bool share_space(const flex_line *line, skr_axis axis, bool growing, double space,
                        double *initial) {
  double weights = 0, factors = 0, violation = 0;
  for (skr_box *item = line->first; item != line->end; item = skr_item_from(item->next)) {
    space -= item->flex.frozen ? item->flex.size : item->flex.base;
    weights += item->flex.frozen ? 0 : flex_weight(item, axis, growing);
    factors += item->flex.frozen ? 0 : growing ? item->own->flex_grow : item->own->flex_shrink;
  }
  *initial = isnan(*initial) ? space : *initial;
  if (fabs(*initial * factors) < fabs(space) && factors < 1) // they take only that much of it
    space = *initial * factors;
  for (int pass = 0; pass < 2; pass++) {
    for (skr_box *item = line->first; item != line->end; item = skr_item_from(item->next)) {
      skr_flex_item *flex = &item->flex;
      if (flex->frozen)
        continue;
      const double wanted =
          flex->base + (weights > 0 ? space * flex_weight(item, axis, growing) / weights : 0);
      flex->size = skr_max(flex->min, skr_min(flex->max, wanted));
      if (pass == 0)
        violation += flex->size - wanted;
      else
        flex->frozen = (flex->size - wanted) * violation > 0;
    }
  }
  return violation != 0;
}

// Grows or shrinks the items of one line, as CSS Flexbox resolves flexible lengths.
static void flex_line_items(const skr_box *box, const flex_line *line) {
  const skr_axis axis = main_axis(box);
  double space = skr_inner_size(box, axis) - gap_along(box, axis) * ((double)line->count - 1);
  double wanted = 0, initial = NAN;
  for (skr_box *item = line->first; item != line->end; item = skr_item_from(item->next)) {
    item->flex.size = hypothetical_size(&item->flex);
    space -= skr_both_sides(item->margin, axis);
    wanted += item->flex.size;
  }
  const bool growing = wanted < space;
  for (skr_box *item = line->first; item != line->end; item = skr_item_from(item->next)) {
    skr_flex_item *flex = &item->flex;
    flex->frozen = flex_weight(item, axis, growing) == 0 ||
                   (growing ? flex->base > flex->size : flex->base < flex->size);
  }
  for (int round = 0; round < MAX_FLEX_ROUNDS && share_space(line, axis, growing, space, &initial);)
    round++;
}

static skr_status lay_out_row(skr_html *html, skr_box *box, skr_layout_size inside) {
  for (skr_box *item = first_item(box); item; item = skr_item_from(item->next))
    item->flex = base_width(item, inside);
  break_lines(box, inside.width);
  for (flex_line line = {.end = first_item(box)}; line.end;) {
    line = line_from(box, line.end);
    flex_line_items(box, &line);
  }
  for (skr_box *item = first_item(box); item; item = skr_item_from(item->next)) {
    item->width = item->flex.size;
    SKR_TRY(skr_lay_out_box(html, item, inside));
  }
  return SKR_OK;
}

// The items of a column that wraps can be stretched only when their lines are known.
static skr_status lay_out_column(skr_html *html, skr_box *box, skr_layout_size inside) {
  for (skr_box *item = first_item(box); item; item = skr_item_from(item->next)) {
    skr_resolve_edges(item, inside);
    const double available = inside.width - skr_both_sides(item->margin, SKR_AXIS_X);
    item->width = !wraps(box) && skr_stretches(item, SKR_AXIS_X, alignment_of(item))
                      ? skr_clamped_size(item, SKR_AXIS_X, inside, available)
                      : skr_shrink_to_fit_width(item, inside);
    SKR_TRY(skr_lay_out_box(html, item, inside));
    const bool has_ratio = item->own->aspect_ratio.width_over_height > 0;
    const double content = has_ratio ? item->height : item->content_height;
    item->flex = base_size(item, SKR_AXIS_Y, inside, content, content);
    // "flex: 1" has a basis of 0%, which in a column with no height means the content.
    if (isnan(inside.height) && item->own->flex_basis.kind != SKR_LENGTH_AUTO &&
        skr_length_resolve(item->own->flex_basis, 1) == 0)
      item->flex.base = content;
    item->flex.size = hypothetical_size(&item->flex);
  }
  const double limit = skr_clamped_size(box, SKR_AXIS_Y, (skr_layout_size){NAN, NAN}, INFINITY);
  break_lines(box, skr_min(inside.height, limit - skr_both_sides(box->edge, SKR_AXIS_Y)));
  return SKR_OK;
}

void skr_resolve_flex_bases(skr_box *box) {
  const skr_layout_size inside = {NAN, skr_inner_size(box, SKR_AXIS_Y)};
  if (main_axis(box) == SKR_AXIS_X)
    return;
  for (skr_box *item = first_item(box); item; item = skr_item_from(item->next)) {
    const double basis = skr_border_size(item, &item->own->flex_basis, SKR_AXIS_Y, inside);
    if (!isnan(basis))
      item->flex.base = skr_max(basis, skr_both_sides(item->edge, SKR_AXIS_Y));
  }
}

skr_status skr_lay_out_flex(skr_html *html, skr_box *box, skr_layout_size inside, double *height) {
  const bool row = main_axis(box) == SKR_AXIS_X;
  SKR_TRY((row ? lay_out_row : lay_out_column)(html, box, inside));
  *height = 0;
  double gap = 0;
  for (flex_line line = {.end = first_item(box)}; line.end;) {
    line = line_from(box, line.end);
    *height = row ? *height + gap + line.cross_size : skr_max(*height, line.main_size);
    gap = gap_along(box, SKR_AXIS_Y);
  }
  return SKR_OK;
}

// ---- Alignment

// Whether the items or the lines follow each other against the direction of the page.
static bool is_reversed(const skr_box *box, skr_axis axis) {
  const skr_box_style *style = box->style->box;
  const bool reversed = axis == main_axis(box) ? style->flex_direction >= SKR_FLEX_ROW_REVERSE
                                               : style->flex_wrap == SKR_WRAP_REVERSE;
  return reversed != (axis == SKR_AXIS_X && box->style->text->right_to_left);
}

// Positions an item whose margin box begins `outer_start` from the start of an axis.
static void set_position(skr_box *item, skr_axis axis, double outer_start) {
  const skr_box *box = item->parent;
  if (is_reversed(box, axis))
    outer_start = skr_inner_size(box, axis) - outer_start - skr_outer_size(item, axis);
  *(axis == SKR_AXIS_X ? &item->x : &item->y) =
      box->edge[skr_start_side(axis)] + outer_start + item->margin[skr_start_side(axis)];
}

// Positions a line's items on the main axis. Auto margins take all the free space, if there are
// any.
static void justify(const skr_box *box, const flex_line *line) {
  const skr_axis axis = main_axis(box);
  const bool reversed = is_reversed(box, axis);
  const skr_side before = reversed ? skr_end_side(axis) : skr_start_side(axis);
  const skr_side after = reversed ? skr_start_side(axis) : skr_end_side(axis);
  const double free_space = skr_inner_size(box, axis) - line->main_size;
  double auto_margins = 0;
  for (skr_box *item = line->first; item != line->end; item = skr_item_from(item->next))
    auto_margins += skr_has_auto_margin(item, before) + skr_has_auto_margin(item, after);
  const double auto_margin = auto_margins > 0 && free_space > 0 ? free_space / auto_margins : 0;
  const skr_spacing space = skr_distribute(box->style->box->justify_content,
                                           auto_margin > 0 ? 0 : free_space, (double)line->count);
  double at = space.before;
  for (skr_box *item = line->first; item != line->end; item = skr_item_from(item->next)) {
    if (axis == SKR_AXIS_Y && item->flex.size != item->height)
      skr_resize_box(item, item->flex.size);
    at += auto_margin * skr_has_auto_margin(item, before);
    set_position(item, axis, at);
    at += skr_outer_size(item, axis) + auto_margin * skr_has_auto_margin(item, after) +
          space.between + gap_along(box, axis);
  }
}

static void stretch(skr_box *item, skr_axis axis, double outer) {
  const skr_box *box = item->parent;
  const skr_layout_size inside = {skr_inner_size(box, SKR_AXIS_X), skr_inner_size(box, SKR_AXIS_Y)};
  const double size =
      skr_clamped_size(item, axis, inside, outer - skr_both_sides(item->margin, axis));
  if (axis == SKR_AXIS_Y) {
    skr_resize_box(item, size);
  } else if (wraps(box) && size != item->width) {
    item->width = size;
    item->stale = true;
  }
}

// Positions a line's items on the cross axis, where the line begins at `start`.
static void align(const skr_box *box, const flex_line *line, double start, double cross_size) {
  const skr_axis cross = !main_axis(box);
  for (skr_box *item = line->first; item != line->end; item = skr_item_from(item->next)) {
    const skr_flex_align how = alignment_of(item);
    if (skr_stretches(item, cross, how))
      stretch(item, cross, cross_size);
    const double offset =
        how == SKR_FLEX_BASELINE && cross == SKR_AXIS_Y
            ? line->baseline - skr_item_baseline(item)
            : skr_offset_in_place(item, cross, how, cross_size - skr_outer_size(item, cross));
    set_position(item, cross, start + offset);
  }
}

double skr_lone_item_fraction(const skr_box *item, skr_axis axis) {
  const skr_box *box = item->parent;
  const skr_flex_align how =
      axis == main_axis(box) ? box->style->box->justify_content : alignment_of(item);
  const double fraction = skr_distribute(how, 1, 1).before;
  return is_reversed(box, axis) ? 1 - fraction : fraction;
}

// align-content places the lines of a box that wraps, or stretches them. A single line that cannot
// wrap is always as thick as the box.
void skr_align_flex_items(skr_box *box) {
  const skr_axis cross = !main_axis(box);
  const double gap = gap_along(box, cross);
  double free_space = skr_inner_size(box, cross) + gap, count = 0;
  for (flex_line line = {.end = first_item(box)}; line.end; count++) {
    line = line_from(box, line.end);
    free_space -= line.cross_size + gap;
    if (cross == SKR_AXIS_X)
      flex_line_items(box, &line);
  }
  const skr_flex_align how = wraps(box) ? box->style->box->align_content : SKR_FLEX_STRETCH;
  const skr_spacing space = skr_distribute(how, free_space, count);
  const bool stretched = how == SKR_FLEX_NORMAL || how == SKR_FLEX_STRETCH;
  const double growth = stretched && (free_space > 0 || !wraps(box)) ? free_space / count : 0;
  double start = space.before;
  for (flex_line line = {.end = first_item(box)}; line.end;) {
    line = line_from(box, line.end);
    const double cross_size = line.cross_size + growth;
    justify(box, &line);
    align(box, &line, start, cross_size);
    start += cross_size + gap + space.between;
  }
}
