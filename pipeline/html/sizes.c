// The box model: margins, borders and padding, specified sizes and their limits, and the intrinsic
// widths from which a box shrinks to fit.
#include "html/layout.h"

// While intrinsic widths are measured, percentages have nothing to refer to.
#define INDEFINITE ((skr_layout_size){NAN, NAN})

const skr_box_style skr_anonymous_box_style = {
    .min_size = {{.kind = SKR_LENGTH_AUTO}, {.kind = SKR_LENGTH_AUTO}},
    .max_size = {{.kind = SKR_LENGTH_AUTO}, {.kind = SKR_LENGTH_AUTO}},
    .flex_basis.kind = SKR_LENGTH_AUTO,
    .flex_shrink = 1,
    .z_index = NAN};

void skr_resolve_edges(skr_box *box, skr_layout_size containing) {
  const skr_box_style *style = box->own;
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
  const double whole = axis == SKR_AXIS_X ? containing.width : containing.height;
  if (length->kind == SKR_LENGTH_AUTO)
    return length->keyword == SKR_SIZE_STRETCH ? whole - skr_both_sides(box->margin, axis) : NAN;
  const double size = skr_length_resolve(*length, whole);
  const bool includes_edges = box->own->border_box || box->node->tag == SKR_TAG_HTML_TABLE;
  return includes_edges ? size : size + skr_both_sides(box->edge, axis);
}

// The size along `axis` that aspect-ratio gives to one across it; or NaN.
static double transferred_size(const skr_box *box, skr_axis axis, double across) {
  const skr_aspect_ratio ratio = box->own->aspect_ratio;
  if (!(ratio.width_over_height > 0) || box->kind == SKR_REPLACED_BOX)
    return NAN;
  const double factor = axis == SKR_AXIS_X ? ratio.width_over_height : 1 / ratio.width_over_height;
  if (box->own->border_box && !ratio.natural_first)
    return across * factor;
  return (across - skr_both_sides(box->edge, !axis)) * factor + skr_both_sides(box->edge, axis);
}

double skr_specified_size(skr_box *box, skr_axis axis, skr_layout_size containing) {
  if (!box->node)
    return NAN;
  if (box->kind == SKR_REPLACED_BOX && axis == SKR_AXIS_X)
    return skr_replaced_width(box, containing);
  const double size = skr_border_size(box, &box->specified[axis], axis, containing);
  if (!isnan(size) || axis == SKR_AXIS_Y || box->specified[axis].keyword != SKR_SIZE_AUTO)
    return size;
  return transferred_size(box, axis, skr_specified_size(box, SKR_AXIS_Y, containing));
}

double skr_preferred_height(skr_box *box, skr_layout_size containing) {
  double height = skr_specified_size(box, SKR_AXIS_Y, containing);
  if (isnan(height))
    height = transferred_size(box, SKR_AXIS_Y, box->width);
  return isnan(height) ? NAN : skr_clamped_size(box, SKR_AXIS_Y, containing, height);
}

// A height that comes from aspect-ratio gives way to content that would overflow.
double skr_used_height(skr_box *box, skr_layout_size containing, double preferred) {
  const bool grows = isnan(skr_specified_size(box, SKR_AXIS_Y, containing)) &&
                     !skr_box_clips(box) && box->own->min_size[SKR_AXIS_Y].kind == SKR_LENGTH_AUTO;
  const double height =
      isnan(preferred) || grows ? skr_max(preferred, box->content_height) : preferred;
  const double clamped = skr_clamped_size(box, SKR_AXIS_Y, containing, height);
  return skr_box_is_tabular(box) ? skr_max(clamped, box->content_height) : clamped;
}

// The width that min-content, max-content or fit-content stands for.
static double content_width(skr_box *box, skr_size_keyword keyword, double available) {
  const skr_widths intrinsic = skr_content_widths(box);
  const double edges = skr_both_sides(box->edge, SKR_AXIS_X);
  if (keyword == SKR_SIZE_MIN_CONTENT || keyword == SKR_SIZE_MAX_CONTENT)
    available = keyword == SKR_SIZE_MIN_CONTENT ? 0 : INFINITY;
  return skr_max(skr_min(available, intrinsic.max_content + edges), intrinsic.min_content + edges);
}

static double size_limit(skr_box *box, const skr_length *limit, skr_axis axis,
                         skr_layout_size containing) {
  const bool by_content = axis == SKR_AXIS_X && limit->kind == SKR_LENGTH_AUTO &&
                          limit->keyword != SKR_SIZE_AUTO && limit->keyword != SKR_SIZE_STRETCH;
  return by_content ? content_width(box, limit->keyword,
                                    containing.width - skr_both_sides(box->margin, axis))
                    : skr_border_size(box, limit, axis, containing);
}

// The minimum wins over the maximum, and the box is never smaller than its edges.
double skr_clamped_size(skr_box *box, skr_axis axis, skr_layout_size containing, double size) {
  size = skr_min(size_limit(box, &box->own->max_size[axis], axis, containing), size);
  size = skr_max(size_limit(box, &box->own->min_size[axis], axis, containing), size);
  return skr_max(skr_both_sides(box->edge, axis), size);
}

bool skr_has_specified_width(skr_box *box, skr_layout_size containing) {
  return box->specified[SKR_AXIS_X].keyword != SKR_SIZE_AUTO ||
         !isnan(skr_specified_size(box, SKR_AXIS_X, containing));
}

// At max-content, floats stand side by side, and so does what follows them unless it is a block
// that flows under them.
static skr_widths block_widths(skr_box *box) {
  skr_widths widths = {0, 0};
  double floats = 0;
  for (skr_box *child = box->first_child; child; child = child->next) {
    if (skr_box_is_absolute(child))
      continue;
    const skr_widths outer = skr_outer_widths(child);
    if (child->own->clear || skr_joins_flow(child))
      floats = 0;
    widths = (skr_widths){.min_content = skr_max(widths.min_content, outer.min_content),
                          .max_content = skr_max(widths.max_content, floats + outer.max_content)};
    floats = skr_box_floats(child) ? floats + outer.max_content : 0;
  }
  return widths;
}

static skr_widths natural_widths(skr_box *box) {
  return (skr_widths){box->natural.width, box->natural.width};
}

skr_widths skr_content_widths(skr_box *box) {
  static skr_widths (*const measures[])(skr_box *) = {
      [SKR_BLOCK_BOX] = block_widths,      [SKR_LINES_BOX] = skr_lines_widths,
      [SKR_FLEX_BOX] = skr_flex_widths,    [SKR_GRID_BOX] = skr_grid_widths,
      [SKR_TABLE_BOX] = skr_table_widths,  [SKR_ROW_BOX] = block_widths,
      [SKR_REPLACED_BOX] = natural_widths, [SKR_MATH_BOX] = natural_widths,
      [SKR_TURNED_BOX] = natural_widths};
  if (!box->measured)
    box->intrinsic = measures[box->kind](box);
  box->measured = true;
  return box->intrinsic;
}

double skr_width_within(skr_box *box, skr_layout_size containing, double available) {
  double width = skr_specified_size(box, SKR_AXIS_X, containing);
  const bool fixed_table = box->own->fixed_table && box->kind == SKR_TABLE_BOX;
  if (isnan(width))
    width = content_width(box, box->specified[SKR_AXIS_X].keyword, available);
  else if (skr_box_is_tabular(box) && !fixed_table)
    width = skr_max(width, content_width(box, SKR_SIZE_MIN_CONTENT, 0));
  return skr_clamped_size(box, SKR_AXIS_X, containing, width);
}

double skr_shrink_to_fit_width(skr_box *box, skr_layout_size containing) {
  return skr_width_within(box, containing,
                          containing.width - skr_both_sides(box->margin, SKR_AXIS_X));
}

// An image or a text field whose width is a percentage can be squeezed to nothing.
static bool is_compressible(const skr_box *box) {
  const bool in_percent = box->specified[SKR_AXIS_X].kind == SKR_LENGTH_RELATIVE ||
                          box->own->max_size[SKR_AXIS_X].kind == SKR_LENGTH_RELATIVE;
  return in_percent && (box->kind == SKR_REPLACED_BOX || box->widget >= SKR_WIDGET_FIELD);
}

skr_widths skr_outer_widths(skr_box *box) {
  skr_resolve_edges(box, INDEFINITE);
  const double margins = skr_both_sides(box->margin, SKR_AXIS_X);
  const double least = is_compressible(box) ? skr_clamped_size(box, SKR_AXIS_X, INDEFINITE, 0)
                                            : skr_width_within(box, INDEFINITE, 0);
  return (skr_widths){.min_content = least + margins,
                      .max_content = skr_width_within(box, INDEFINITE, INFINITY) + margins};
}
