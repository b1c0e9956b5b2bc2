// What all boxes share: edges, stated and natural sizes, and the normal flow of blocks.
#include "html/box.h"

#define NO_ROOM ((skr_room){NAN, NAN})

const skr_box_style skr_anonymous_box_style = {.min_width.kind = SKR_LENGTH_AUTO,
                                               .max_width.kind = SKR_LENGTH_AUTO,
                                               .min_height.kind = SKR_LENGTH_AUTO,
                                               .max_height.kind = SKR_LENGTH_AUTO,
                                               .flex_basis.kind = SKR_LENGTH_AUTO,
                                               .flex_shrink = 1};

const skr_box_style *skr_own_style(const skr_box *box) {
  return box->node ? box->style->box : &skr_anonymous_box_style;
}

// ---- Sizes

void skr_resolve_edges(skr_box *box, skr_room room) {
  const skr_box_style *style = skr_own_style(box);
  const double whole = isnan(room.width) ? 0 : room.width;
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++) {
    box->margin[side] = skr_length_resolve(style->margin[side], whole);
    box->border[side] = skr_border_width(style, side);
    box->edge[side] = skr_max(skr_length_resolve(style->padding[side], whole), 0);
  }
  skr_add_table_edges(box, box->border, box->edge);
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++)
    box->edge[side] += box->border[side];
}

double skr_border_size(const skr_box *box, const skr_length *length, skr_axis axis, skr_room room) {
  if (length->kind == SKR_LENGTH_AUTO)
    return NAN;
  const double size = skr_length_resolve(*length, axis == SKR_AXIS_X ? room.width : room.height);
  const bool has_edges = skr_own_style(box)->border_box || box->node->tag == SKR_TAG_HTML_TABLE;
  return has_edges ? size : size + skr_both_sides(box->edge, axis);
}

double skr_stated_size(const skr_box *box, skr_axis axis, skr_room room) {
  if (!box->node)
    return NAN;
  if (box->kind == SKR_REPLACED_BOX) {
    const skr_room size = skr_replaced_size(box, room);
    return (axis == SKR_AXIS_X ? size.width : size.height) + skr_both_sides(box->edge, axis);
  }
  return skr_border_size(box, &box->stated[axis], axis, room);
}

// A bound that is NaN does not count.
double skr_bounded_size(const skr_box *box, skr_axis axis, skr_room room, double size) {
  const skr_box_style *style = skr_own_style(box);
  const bool wide = axis == SKR_AXIS_X;
  size = skr_min(skr_border_size(box, wide ? &style->max_width : &style->max_height, axis, room),
                 size);
  size = skr_max(skr_border_size(box, wide ? &style->min_width : &style->min_height, axis, room),
                 size);
  return skr_max(skr_both_sides(box->edge, axis), size);
}

// A table or a cell grows with its content, whatever size it states.
static bool is_tabular(const skr_box *box) {
  return box->node && (box->kind == SKR_TABLE_BOX || box->style->display == SKR_DISPLAY_TABLE ||
                       box->style->display == SKR_DISPLAY_TABLE_CELL);
}

bool skr_has_own_width(const skr_box *box, skr_room room) {
  return box->stated[SKR_AXIS_X].keyword != SKR_SIZE_AUTO ||
         !isnan(skr_stated_size(box, SKR_AXIS_X, room));
}

static skr_widths block_widths(skr_box *box) {
  skr_widths widths = {0, 0};
  for (skr_box *child = box->first_child; child; child = child->next) {
    const skr_widths outer = skr_box_is_absolute(child) ? widths : skr_outer_widths(child);
    widths = (skr_widths){skr_max(widths.least, outer.least), skr_max(widths.most, outer.most)};
  }
  return widths;
}

skr_widths skr_content_widths(skr_box *box) {
  static skr_widths (*const measures[])(skr_box *) = {
      [SKR_BLOCK_BOX] = block_widths,   [SKR_LINES_BOX] = skr_lines_widths,
      [SKR_FLEX_BOX] = skr_flex_widths, [SKR_TABLE_BOX] = skr_table_widths,
      [SKR_ROW_BOX] = block_widths,     [SKR_REPLACED_BOX] = block_widths};
  if (!box->measured)
    box->content = measures[box->kind](box);
  box->measured = true;
  return box->content;
}

double skr_width_within(skr_box *box, skr_room room, double available) {
  const double edges = skr_both_sides(box->edge, SKR_AXIS_X);
  double width = skr_stated_size(box, SKR_AXIS_X, room);
  if (isnan(width)) {
    const skr_widths content = skr_content_widths(box);
    const skr_size_keyword keyword = box->stated[SKR_AXIS_X].keyword;
    if (keyword == SKR_SIZE_MIN_CONTENT || keyword == SKR_SIZE_MAX_CONTENT)
      available = keyword == SKR_SIZE_MIN_CONTENT ? 0 : INFINITY;
    width = skr_max(skr_min(available, content.most + edges), content.least + edges);
  } else if (is_tabular(box)) {
    width = skr_max(width, skr_content_widths(box).least + edges);
  }
  return skr_bounded_size(box, SKR_AXIS_X, room, width);
}

double skr_fitting_width(skr_box *box, skr_room room) {
  return skr_width_within(box, room, room.width - skr_both_sides(box->margin, SKR_AXIS_X));
}

skr_widths skr_outer_widths(skr_box *box) {
  skr_resolve_edges(box, NO_ROOM);
  const double margins = skr_both_sides(box->margin, SKR_AXIS_X);
  return (skr_widths){skr_width_within(box, NO_ROOM, 0) + margins,
                      skr_width_within(box, NO_ROOM, INFINITY) + margins};
}

// ---- Flow

static double collapse(double a, double b) {
  return skr_max(skr_max(a, b), 0) + skr_min(skr_min(a, b), 0);
}

// Whether the margins of its first and last children reach through its own.
static bool shares_margins(const skr_box *box) {
  return box->node && box->parent->kind == SKR_BLOCK_BOX && !box->style->clips_overflow &&
         !skr_box_is_absolute(box) && !is_tabular(box);
}

// Blocks that a center element, or align="center", holds are centred too.
static bool centres_blocks(const skr_box *box) {
  return box->node &&
         (box->node->tag == SKR_TAG_HTML_CENTER ||
          skr_parse_keyword(skr_node_get(box->node, SKR_ATTR_ALIGN), "center", 1) == 0);
}

static skr_status lay_out_child(skr_label *label, skr_box *child, skr_room inside) {
  const skr_box_style *style = skr_own_style(child);
  skr_resolve_edges(child, inside);
  const double available = inside.width - skr_both_sides(child->margin, SKR_AXIS_X);
  const bool fits = is_tabular(child) || skr_has_own_width(child, inside);
  child->width = fits ? skr_fitting_width(child, inside)
                      : skr_bounded_size(child, SKR_AXIS_X, inside, available);
  const double spare = available - child->width;
  const bool left = style->margin[SKR_LEFT].kind == SKR_LENGTH_AUTO;
  const bool right = style->margin[SKR_RIGHT].kind == SKR_LENGTH_AUTO;
  double share = child->parent->style->text->right_to_left;
  if (spare > 0 && (left || right || centres_blocks(child->parent)))
    share = left == right ? 0.5 : left;
  child->x = child->parent->edge[SKR_LEFT] + child->margin[SKR_LEFT] + spare * share;
  return skr_lay_out_box(label, child, inside);
}

static skr_status lay_out_flow(skr_label *label, skr_box *box, skr_room inside, double *height) {
  bool at_top = shares_margins(box) && box->edge[SKR_TOP] == 0;
  double y = 0, margin = at_top ? box->margin[SKR_TOP] : 0;
  for (skr_box *child = box->first_child; child; child = child->next) {
    child->y = box->edge[SKR_TOP] + y;
    if (skr_box_is_absolute(child))
      continue;
    SKR_TRY(lay_out_child(label, child, inside));
    margin = collapse(margin, child->margin[SKR_TOP]);
    child->y += at_top ? 0 : margin;
    if (child->height == 0 && isnan(child->first_baseline)) {
      margin = collapse(margin, child->margin[SKR_BOTTOM]);
      continue;
    }
    if (at_top)
      box->margin[SKR_TOP] = margin;
    at_top = false;
    y = child->y - box->edge[SKR_TOP] + child->height;
    margin = child->margin[SKR_BOTTOM];
  }
  if (at_top)
    box->margin[SKR_TOP] = margin;
  else if (shares_margins(box) && box->edge[SKR_BOTTOM] == 0 && isnan(inside.height))
    box->margin[SKR_BOTTOM] = collapse(margin, box->margin[SKR_BOTTOM]);
  else
    y += margin;
  *height = y;
  return SKR_OK;
}

static void take_baselines(skr_box *box) {
  box->first_baseline = box->last_baseline = NAN;
  for (const skr_box *child = box->first_child; child; child = child->next) {
    if (skr_box_is_absolute(child))
      continue;
    if (box->kind == SKR_FLEX_BOX && isnan(box->first_baseline) && isnan(child->first_baseline))
      box->first_baseline = box->last_baseline = child->y + child->height; // CSS synthesises it
    if (isnan(child->first_baseline))
      continue;
    if (isnan(box->first_baseline))
      box->first_baseline = child->y + child->first_baseline;
    box->last_baseline = child->y + child->last_baseline;
  }
}

// The share of a block's spare height that goes above its content.
static double share_above(const skr_box *box) {
  const skr_box_style *style = box->style->box;
  const skr_shift_kind align = style->vertical_align.kind;
  if (is_tabular(box))
    return align == SKR_SHIFT_MIDDLE ? 0.5 : align == SKR_SHIFT_BOTTOM;
  return style->align_content == SKR_FLEX_CENTER ? 0.5 : style->align_content == SKR_FLEX_END;
}

void skr_stretch_box(skr_box *box, double height) {
  const double extra = height - box->height;
  box->height = height;
  if (box->kind == SKR_LINES_BOX)
    return;
  if (box->kind == SKR_FLEX_BOX) {
    skr_align_flex_items(box);
  } else if (box->kind == SKR_TABLE_BOX) {
    skr_stretch_table(box, extra);
  } else if (box->node) {
    const double move = extra * share_above(box);
    for (skr_box *child = box->first_child; child; child = child->next)
      child->y += move;
  }
  take_baselines(box);
}

static skr_status lay_out_marker(skr_label *label, skr_box *box) {
  skr_box *marker = box->marker;
  if (!marker)
    return SKR_OK;
  SKR_TRY(skr_lay_out_fitting(label, marker, (skr_room){INFINITY, NAN}));
  marker->x = box->style->text->right_to_left ? box->width : -marker->width;
  marker->y = isnan(box->first_baseline) ? 0 : box->first_baseline - marker->first_baseline;
  return SKR_OK;
}

skr_status skr_lay_out_box(skr_label *label, skr_box *box, skr_room room) {
  static skr_status (*const layouts[])(skr_label *, skr_box *, skr_room, double *) = {
      [SKR_BLOCK_BOX] = lay_out_flow,    [SKR_LINES_BOX] = skr_lay_out_lines,
      [SKR_FLEX_BOX] = skr_lay_out_flex, [SKR_TABLE_BOX] = skr_lay_out_table,
      [SKR_ROW_BOX] = lay_out_flow,      [SKR_REPLACED_BOX] = lay_out_flow};
  const double edges = skr_both_sides(box->edge, SKR_AXIS_Y);
  const double stated = skr_stated_size(box, SKR_AXIS_Y, room);
  skr_room inside = {box->width - skr_both_sides(box->edge, SKR_AXIS_X), NAN};
  if (!isnan(stated))
    inside.height = skr_bounded_size(box, SKR_AXIS_Y, room, stated) - edges;
  else if (!box->node)
    inside.height = room.height;
  SKR_TRY(skr_svg_charge(label->svg, 0));
  SKR_TRY(layouts[box->kind](label, box, inside, &box->height));
  box->height += edges;
  const double height =
      skr_bounded_size(box, SKR_AXIS_Y, room, isnan(stated) ? box->height : stated);
  skr_stretch_box(box, is_tabular(box) ? skr_max(height, box->height) : height);
  return lay_out_marker(label, box);
}

skr_status skr_lay_out_fitting(skr_label *label, skr_box *box, skr_room room) {
  skr_resolve_edges(box, room);
  box->width = skr_fitting_width(box, room);
  return skr_lay_out_box(label, box, room);
}
