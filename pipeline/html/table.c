// Tables, with the automatic layout of CSS. Each column gets its min-content width, then grows
// towards its max-content width as far as there is room, and then shares what is left. A row is as
// tall as its tallest cell.
#include "html/layout.h"

// HTML's limit on colspan. Cells beyond it share the last column.
enum { MAX_COLUMNS = 1000 };

// In pixels: a bound for the attributes border, cellspacing and cellpadding.
#define MAX_ATTRIBUTE 1e4

typedef struct skr_column {
  skr_widths widths;
  double x, width;
  double percent;     // the largest width in percent that a cell specifies
  bool fixed;         // a cell specifies its width
  uint32_t free_from; // the first row that no rowspan from above reaches into
} column;

// A whole number from an attribute. A border attribute with no number means 1.
static double attribute_of(const skr_box *box, skr_attr name, double otherwise, double limit) {
  const char *text = box->node ? skr_node_get(box->node, name) : NULL;
  double value = otherwise;
  if (text && !skr_scan_list_number(&text, &value) && name == SKR_ATTR_BORDER)
    value = 1;
  return skr_clamp(floor(value), 0, limit);
}

static bool is_table_element(const skr_box *box) {
  return box->kind == SKR_TABLE_BOX && box->node && box->node->tag == SKR_TAG_HTML_TABLE;
}

static double cell_border(const skr_box *table, const skr_box *cell, skr_side side) {
  const double own = skr_border_width(cell->own, side);
  return own > 0 ? own : attribute_of(table, SKR_ATTR_BORDER, 0, 1);
}

// The space between cells. Collapsed borders are imitated by a negative spacing, which makes
// neighbours' borders overlap.
static double spacing_of(const skr_box *table, skr_axis axis) {
  const skr_length styled = table->style->box->border_spacing[axis];
  if (table->style->text->collapse_borders && table->first_child->first_child)
    return -cell_border(table, table->first_child->first_child, skr_end_side(axis));
  if (styled.kind != SKR_LENGTH_AUTO)
    return styled.pixels;
  return is_table_element(table) ? attribute_of(table, SKR_ATTR_CELLSPACING, 2, MAX_ATTRIBUTE) : 0;
}

static double outer_spacing_of(const skr_box *table, skr_axis axis) {
  const double spacing = spacing_of(table, axis);
  return spacing < 0 ? skr_max(spacing, -table->border[skr_start_side(axis)]) : spacing;
}

void skr_add_table_edges(const skr_box *box, double border[4], double padding[4]) {
  const bool is_cell = box->parent && box->parent->kind == SKR_ROW_BOX;
  const skr_box *table = is_cell ? box->parent->parent : box;
  if (!is_table_element(table))
    return;
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++) {
    if (is_cell)
      border[side] = cell_border(table, box, side);
    else if (border[side] == 0)
      border[side] = attribute_of(table, SKR_ATTR_BORDER, 0, MAX_ATTRIBUTE);
    if (is_cell && padding[side] == 1) // the default, so CSS has presumably not set it
      padding[side] = attribute_of(table, SKR_ATTR_CELLPADDING, 1, MAX_ATTRIBUTE);
  }
}

// ---- The grid

// Wraps children that are not rows in anonymous rows. Consecutive cells share one.
static skr_status make_rows(skr_html *html, skr_box *table) {
  skr_box *row = NULL;
  for (skr_box **link = &table->first_child, *child; (child = *link);) {
    if (child->kind == SKR_ROW_BOX) {
      row = NULL;
      link = &child->next;
      continue;
    }
    const bool joins = row && child->node && child->style->display == SKR_DISPLAY_TABLE_CELL;
    if (joins) {
      *link = child->next;
      row->last_child = row->last_child->next = child;
    } else {
      *link = row = skr_html_alloc(html, 1, sizeof *row);
      if (!row)
        return skr_memory_failure(html->svg->env);
      *row = (skr_box){.style = table->style,
                       .own = &skr_anonymous_box_style,
                       .mode = table->mode,
                       .parent = table,
                       .first_child = child,
                       .last_child = child,
                       .next = child->next,
                       .kind = SKR_ROW_BOX};
      link = &row->next;
    }
    child->parent = row;
    child->next = NULL;
  }
  return SKR_OK;
}

static bool has_rows_or_cells(const skr_box *table) {
  for (const skr_box *child = table->first_child; child; child = child->next)
    if (child->kind == SKR_ROW_BOX ||
        (child->node && child->style->display == SKR_DISPLAY_TABLE_CELL))
      return true;
  return false;
}

// Gives each cell the next column of its row that no cell from above spans.
static void assign_columns(skr_box *table, column *columns) {
  uint32_t row_index = 0;
  for (const skr_box *row = table->first_child; row; row = row->next, row_index++) {
    uint32_t at = 0;
    for (skr_box *cell = row->first_child; cell; cell = cell->next) {
      while (at < MAX_COLUMNS - 1 && columns[at].free_from > row_index)
        at++;
      cell->column = at;
      cell->columns = skr_max(attribute_of(cell, SKR_ATTR_COLSPAN, 1, MAX_COLUMNS - at), 1);
      cell->rows = skr_max(attribute_of(cell, SKR_ATTR_ROWSPAN, 1, MAX_COLUMNS), 1);
      for (uint32_t i = 0; i < cell->columns; i++)
        columns[at + i].free_from = row_index + cell->rows;
      table->column_count = SKR_MAX(table->column_count, at + cell->columns);
      at = SKR_MIN(at + cell->columns, MAX_COLUMNS - 1);
    }
  }
}

// A table with no rows or cells is a block that shrinks to its content.
skr_status skr_prepare_table(skr_html *html, skr_box *table) {
  if (!has_rows_or_cells(table)) {
    table->kind = SKR_BLOCK_BOX;
    return SKR_OK;
  }
  SKR_TRY(make_rows(html, table));
  double spans = 0; // an upper bound for the number of columns
  for (const skr_box *row = table->first_child; row; row = row->next)
    for (const skr_box *cell = row->first_child; cell; cell = cell->next)
      spans += skr_max(attribute_of(cell, SKR_ATTR_COLSPAN, 1, MAX_COLUMNS), 1);
  SKR_TRY(skr_svg_charge(html->svg, (uint64_t)spans));
  table->table_columns = skr_html_alloc(html, (size_t)skr_min(spans, MAX_COLUMNS), sizeof(column));
  if (!table->table_columns)
    return skr_memory_failure(html->svg->env);
  assign_columns(table, table->table_columns);
  return SKR_OK;
}

// ---- Widths

static skr_widths sum_of(const column *columns, size_t count, double spacing) {
  skr_widths sum = {-spacing, -spacing};
  for (size_t i = 0; i < count; i++)
    sum = (skr_widths){.min_content = sum.min_content + columns[i].widths.min_content + spacing,
                       .max_content = sum.max_content + columns[i].widths.max_content + spacing};
  return sum;
}

// Widens the columns that a cell spans, evenly, by what they lack for it.
static void widen_columns(column *columns, skr_box *cell, double spacing) {
  const skr_widths wanted = skr_outer_widths(cell), has = sum_of(columns, cell->columns, spacing);
  const skr_length specified = cell->specified[SKR_AXIS_X];
  if (cell->node && cell->columns == 1 && specified.kind != SKR_LENGTH_AUTO) {
    columns->fixed = true;
    columns->percent = skr_max(columns->percent, specified.percent);
  }
  for (size_t i = 0; i < cell->columns; i++) {
    skr_widths *widths = &columns[i].widths;
    widths->min_content += skr_max(wanted.min_content - has.min_content, 0) / cell->columns;
    widths->max_content = skr_max(
        widths->max_content + skr_max(wanted.max_content - has.max_content, 0) / cell->columns,
        widths->min_content);
  }
}

// Cells that span several columns come in a second pass, when the others have set the widths.
skr_widths skr_table_widths(skr_box *table) {
  const double spacing = spacing_of(table, SKR_AXIS_X),
               outer = 2 * outer_spacing_of(table, SKR_AXIS_X);
  for (int spanning = 0; spanning < 2; spanning++)
    for (const skr_box *row = table->first_child; row; row = row->next)
      for (skr_box *cell = row->first_child; cell; cell = cell->next)
        if ((cell->columns > 1) == spanning)
          widen_columns(table->table_columns + cell->column, cell, spacing);
  const skr_widths sum = sum_of(table->table_columns, table->column_count, spacing);
  return (skr_widths){.min_content = sum.min_content + outer,
                      .max_content = sum.max_content + outer};
}

// Columns with a percentage are served first, as far as the other columns' min-content widths leave
// room.
static void apply_percentages(skr_box *table, double available) {
  double free_space =
      skr_max(available - sum_of(table->table_columns, table->column_count, 0).min_content, 0);
  for (column *next = table->table_columns; next < table->table_columns + table->column_count;
       next++) {
    if (next->percent > 0) {
      const double gain =
          skr_clamp(available * next->percent / 100 - next->widths.min_content, 0, free_space);
      next->widths.max_content = next->widths.min_content += gain;
      free_space -= gain;
    }
  }
}

// A column's weight in sharing the width that is left when all have their max-content width. That
// goes to auto columns, or if there are none to fixed ones, or else to those with a percentage. To
// need only one pass, each class weighs next to nothing beside the one before it, and an empty
// column next to nothing within its class.
static double excess_weight(const column *of) {
  const double tiny = 1e-6;
  return (of->widths.max_content + tiny) * pow(tiny, of->percent > 0 ? 4 : 2 * of->fixed);
}

// With table-layout: fixed, only the widths that the first row specifies count. The other columns
// share what is left evenly; if there are none, all grow in proportion.
static void size_fixed_columns(skr_box *table, double available, double spacing) {
  column *columns = table->table_columns, *end = columns + table->column_count;
  const skr_layout_size containing = {available, NAN};
  double taken = 0, open = 0, x = 0;
  for (column *next = columns; next < end; next++)
    next->width = NAN;
  for (skr_box *cell = table->first_child->first_child; cell; cell = cell->next) {
    skr_resolve_edges(cell, containing);
    double width = skr_specified_size(cell, SKR_AXIS_X, containing);
    if (cell->specified[SKR_AXIS_X].kind == SKR_LENGTH_RELATIVE)
      width = skr_length_resolve(cell->specified[SKR_AXIS_X], available);
    for (uint32_t i = 0; i < cell->columns; i++)
      columns[cell->column + i].width = (width - spacing * (cell->columns - 1)) / cell->columns;
  }
  for (const column *next = columns; next < end; next++)
    *(isnan(next->width) ? &open : &taken) += isnan(next->width) ? 1 : next->width;
  for (column *next = columns; next < end; next++) {
    if (isnan(next->width))
      next->width = skr_max(available - taken, 0) / open;
    else if (open == 0 && taken > 0)
      next->width *= skr_max(available / taken, 1);
    next->x = x;
    x += next->width + spacing;
  }
}

static void size_columns(skr_box *table, double width) {
  const double spacing = spacing_of(table, SKR_AXIS_X);
  const double available =
      width - 2 * outer_spacing_of(table, SKR_AXIS_X) - spacing * (table->column_count - 1.0);
  if (table->own->fixed_table && table->specified[SKR_AXIS_X].kind != SKR_LENGTH_AUTO) {
    size_fixed_columns(table, available, spacing);
    return;
  }
  skr_content_widths(table);
  apply_percentages(table, available);
  const skr_widths all = sum_of(table->table_columns, table->column_count, 0);
  const double fraction =
      skr_clamp((available - all.min_content) / (all.max_content - all.min_content), 0, 1);
  double x = 0, total = 0;
  for (const column *next = table->table_columns; next < table->table_columns + table->column_count;
       next++)
    total += excess_weight(next);
  for (column *next = table->table_columns; next < table->table_columns + table->column_count;
       next++) {
    next->x = x;
    next->width = next->widths.min_content +
                  (next->widths.max_content - next->widths.min_content) * fraction +
                  skr_max(available - all.max_content, 0) * excess_weight(next) / total;
    x += next->width + spacing;
  }
}

// ---- Heights

// The last row that a cell reaches, and the height from its top to that row's bottom.
static skr_box *last_row_of(const skr_box *cell, double spacing, double *height) {
  skr_box *row = cell->parent;
  *height = row->height;
  for (uint32_t i = 1; i < cell->rows && row->next; i++) {
    row = row->next;
    *height += spacing + row->height;
  }
  return row;
}

static bool sits_on_baseline(const skr_box *cell) {
  return cell->own->vertical_align.kind == SKR_SHIFT_LENGTH && !isnan(cell->first_baseline);
}

// Lowers the content of each cell that is aligned by its baseline to the lowest of those.
static void share_baseline(skr_box *row) {
  double lowest = 0;
  for (const skr_box *cell = row->first_child; cell; cell = cell->next)
    lowest = sits_on_baseline(cell) ? skr_max(cell->first_baseline, lowest) : lowest;
  for (skr_box *cell = row->first_child; cell; cell = cell->next) {
    const double drop = sits_on_baseline(cell) ? lowest - cell->first_baseline : 0;
    if (cell->math)
      skr_move_math(cell, 0, drop);
    for (skr_box *child = cell->first_child; child && !cell->math; child = child->next)
      child->y += drop;
    cell->first_baseline += drop;
    cell->content_height += drop;
    cell->height = skr_max(cell->content_height, cell->height);
    if (cell->rows == 1)
      row->height = skr_max(row->height, cell->height);
  }
}

static skr_status lay_out_row(skr_html *html, skr_box *row, double width) {
  const skr_box *table = row->parent;
  const skr_layout_size containing = {width, NAN};
  row->x = table->edge[SKR_LEFT] + outer_spacing_of(table, SKR_AXIS_X);
  row->width = width;
  row->height = skr_max(skr_specified_size(row, SKR_AXIS_Y, containing), 0);
  row->first_baseline = NAN;
  for (skr_box *cell = row->first_child; cell; cell = cell->next) {
    const column *first = &table->table_columns[cell->column], *last = first + cell->columns - 1;
    skr_resolve_edges(cell, containing);
    cell->width = last->x + last->width - first->x;
    cell->x = table->style->text->right_to_left ? width - first->x - cell->width : first->x;
    SKR_TRY(skr_lay_out_box(html, cell, containing));
  }
  share_baseline(row);
  return SKR_OK;
}

skr_status skr_lay_out_table(skr_html *html, skr_box *table, skr_layout_size inside,
                             double *height) {
  const double spacing = spacing_of(table, SKR_AXIS_Y), outer = outer_spacing_of(table, SKR_AXIS_Y);
  size_columns(table, inside.width);
  for (skr_box *row = table->first_child; row; row = row->next)
    SKR_TRY(lay_out_row(html, row, inside.width - 2 * outer_spacing_of(table, SKR_AXIS_X)));
  *height = 2 * outer - spacing;
  for (skr_box *row = table->first_child; row; row = row->next) {
    for (const skr_box *cell = row->first_child; cell; cell = cell->next) {
      double spanned;
      skr_box *last = last_row_of(cell, spacing, &spanned);
      last->height += skr_max(cell->height - spanned, 0);
    }
    *height += row->height + spacing;
  }
  return SKR_OK;
}

void skr_grow_table(skr_box *table, double extra) {
  const double spacing = spacing_of(table, SKR_AXIS_Y);
  double total = 0, y = table->edge[SKR_TOP] + outer_spacing_of(table, SKR_AXIS_Y);
  for (const skr_box *row = table->first_child; row; row = row->next)
    total += row->height;
  for (skr_box *row = table->first_child; row; row = row->next) {
    row->height += total > 0 ? skr_max(extra, 0) * row->height / total : 0;
    row->y = y;
    y += row->height + spacing;
  }
  for (skr_box *row = table->first_child; row; row = row->next) {
    double baseline = NAN, bottom = NAN;
    for (skr_box *cell = row->first_child; cell; cell = cell->next) {
      double spanned;
      last_row_of(cell, spacing, &spanned);
      skr_resize_box(cell, spanned);
      skr_align_content(cell);
      baseline = sits_on_baseline(cell) ? cell->first_baseline : baseline;
      bottom = skr_max(bottom, row->height - cell->edge[SKR_BOTTOM]);
    }
    // With no cell on its baseline, that is the bottom of the cells' content.
    row->first_baseline = row->last_baseline = isnan(baseline) ? bottom : baseline;
  }
}
