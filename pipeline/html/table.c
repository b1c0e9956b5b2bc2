// Tables with the automatic layout: columns are as wide as their cells ask, and share what is left.
#include "html/box.h"

// As in browsers. Later cells share the last column.
enum { MOST_COLUMNS = 1000 };

typedef struct skr_column {
  skr_widths widths;
  double x, width;
  double percent;     // of the table, that a cell asks for
  bool fixed;         // a cell states its width
  uint32_t free_from; // the first row that no cell from above reaches into
} column;

static double attribute_of(const skr_box *box, skr_attr name, double otherwise, double most) {
  const char *text = box->node ? skr_node_get(box->node, name) : NULL;
  double value = otherwise;
  if (text && !skr_scan_list_number(&text, &value) && name == SKR_ATTR_BORDER)
    value = 1;
  return skr_clamp(floor(value), 0, most);
}

static bool is_table_element(const skr_box *box) {
  return box->kind == SKR_TABLE_BOX && box->node->tag == SKR_TAG_HTML_TABLE;
}

static double cell_border(const skr_box *table, const skr_box *cell, skr_side side) {
  const double own = skr_border_width(skr_own_style(cell), side);
  return own > 0 ? own : attribute_of(table, SKR_ATTR_BORDER, 0, 1);
}

// Collapsed borders are drawn by letting the cells overlap.
static double spacing_of(const skr_box *table, skr_axis axis) {
  const skr_length styled = table->style->box->border_spacing[axis];
  if (table->style->text->collapse_borders && table->first_child->first_child)
    return -cell_border(table, table->first_child->first_child, skr_end_side(axis));
  if (styled.kind != SKR_LENGTH_AUTO)
    return styled.pixels;
  return is_table_element(table) ? attribute_of(table, SKR_ATTR_CELLSPACING, 2, 1e4) : 0;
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
      border[side] = attribute_of(table, SKR_ATTR_BORDER, 0, 1e4);
    if (is_cell && padding[side] == 1) // what a cell has unless it is styled
      padding[side] = attribute_of(table, SKR_ATTR_CELLPADDING, 1, 1e4);
  }
}

// ---- The grid

// Puts each run of children that are not rows into a row of its own.
static skr_status make_rows(skr_label *label, skr_box *table) {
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
      *link = row = skr_label_keep(label, 1, sizeof *row);
      if (!row)
        return skr_memory_failure(label->svg->env);
      *row = (skr_box){NULL, table->style, table, child, child, child->next, .kind = SKR_ROW_BOX};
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

static void assign_columns(skr_box *table, column *columns) {
  uint32_t number = 0;
  for (const skr_box *row = table->first_child; row; row = row->next, number++) {
    uint32_t at = 0;
    for (skr_box *cell = row->first_child; cell; cell = cell->next) {
      while (at < MOST_COLUMNS - 1 && columns[at].free_from > number)
        at++;
      cell->column = at;
      cell->columns = skr_max(attribute_of(cell, SKR_ATTR_COLSPAN, 1, MOST_COLUMNS - at), 1);
      cell->rows = skr_max(attribute_of(cell, SKR_ATTR_ROWSPAN, 1, MOST_COLUMNS), 1);
      for (uint32_t i = 0; i < cell->columns; i++)
        columns[at + i].free_from = number + cell->rows;
      table->grid_size = SKR_MAX(table->grid_size, at + cell->columns);
      at = SKR_MIN(at + cell->columns, MOST_COLUMNS - 1);
    }
  }
}

// A table with no rows or cells is a block that shrinks to its content.
skr_status skr_prepare_table(skr_label *label, skr_box *table) {
  if (!has_rows_or_cells(table)) {
    table->kind = SKR_BLOCK_BOX;
    return SKR_OK;
  }
  SKR_TRY(make_rows(label, table));
  double most = 0;
  for (const skr_box *row = table->first_child; row; row = row->next)
    for (const skr_box *cell = row->first_child; cell; cell = cell->next)
      most += skr_max(attribute_of(cell, SKR_ATTR_COLSPAN, 1, MOST_COLUMNS), 1);
  SKR_TRY(skr_svg_charge(label->svg, (uint64_t)most));
  table->grid = skr_label_keep(label, (size_t)skr_min(most, MOST_COLUMNS), sizeof(column));
  if (!table->grid)
    return skr_memory_failure(label->svg->env);
  assign_columns(table, table->grid);
  return SKR_OK;
}

// ---- Widths

static skr_widths sum_of(const column *columns, size_t count, double spacing) {
  skr_widths sum = {-spacing, -spacing};
  for (size_t i = 0; i < count; i++)
    sum = (skr_widths){sum.least + columns[i].widths.least + spacing,
                       sum.most + columns[i].widths.most + spacing};
  return sum;
}

static void widen_columns(column *columns, skr_box *cell, double spacing) {
  const skr_widths wanted = skr_outer_widths(cell), has = sum_of(columns, cell->columns, spacing);
  const skr_length stated = cell->stated[SKR_AXIS_X];
  if (cell->node && cell->columns == 1 && stated.kind != SKR_LENGTH_AUTO) {
    columns->fixed = true;
    columns->percent = skr_max(columns->percent, stated.percent);
  }
  for (size_t i = 0; i < cell->columns; i++) {
    skr_widths *widths = &columns[i].widths;
    widths->least += skr_max(wanted.least - has.least, 0) / cell->columns;
    widths->most =
        skr_max(widths->most + skr_max(wanted.most - has.most, 0) / cell->columns, widths->least);
  }
}

// Cells that span columns come last, and ask only for what those lack.
skr_widths skr_table_widths(skr_box *table) {
  const double spacing = spacing_of(table, SKR_AXIS_X),
               outer = 2 * outer_spacing_of(table, SKR_AXIS_X);
  for (int spanning = 0; spanning < 2; spanning++)
    for (const skr_box *row = table->first_child; row; row = row->next)
      for (skr_box *cell = row->first_child; cell; cell = cell->next)
        if ((cell->columns > 1) == spanning)
          widen_columns(table->grid + cell->column, cell, spacing);
  const skr_widths sum = sum_of(table->grid, table->grid_size, spacing);
  return (skr_widths){sum.least + outer, sum.most + outer};
}

// Percentages are served first, as far as the other columns leave room.
static void settle_percentages(skr_box *table, double room) {
  double spare = skr_max(room - sum_of(table->grid, table->grid_size, 0).least, 0);
  for (column *next = table->grid; next < table->grid + table->grid_size; next++) {
    if (next->percent > 0) {
      const double gain = skr_clamp(room * next->percent / 100 - next->widths.least, 0, spare);
      next->widths.most = next->widths.least += gain;
      spare -= gain;
    }
  }
}

// A column's part in what is left when all have their fill. It goes to those that state no width,
// else to the fixed ones, and else to those with a percentage: each rank gets next to nothing
// beside the one before. Empty columns are a rank too.
static double appetite(const column *of) {
  const double rank = 1e-6;
  return (of->widths.most + rank) * pow(rank, of->percent > 0 ? 4 : 2 * of->fixed);
}

static void size_columns(skr_box *table, double width) {
  const double spacing = spacing_of(table, SKR_AXIS_X);
  const double room =
      width - 2 * outer_spacing_of(table, SKR_AXIS_X) - spacing * (table->grid_size - 1.0);
  skr_content_widths(table);
  settle_percentages(table, room);
  const skr_widths all = sum_of(table->grid, table->grid_size, 0);
  const double share = skr_clamp((room - all.least) / (all.most - all.least), 0, 1);
  double x = 0, total = 0;
  for (const column *next = table->grid; next < table->grid + table->grid_size; next++)
    total += appetite(next);
  for (column *next = table->grid; next < table->grid + table->grid_size; next++) {
    next->x = x;
    next->width = next->widths.least + (next->widths.most - next->widths.least) * share +
                  skr_max(room - all.most, 0) * appetite(next) / total;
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

static skr_status lay_out_row(skr_label *label, skr_box *row, double width) {
  const skr_box *table = row->parent;
  const skr_room room = {width, NAN};
  row->x = table->edge[SKR_LEFT] + outer_spacing_of(table, SKR_AXIS_X);
  row->width = width;
  row->height = skr_max(skr_stated_size(row, SKR_AXIS_Y, room), 0);
  row->first_baseline = NAN;
  for (skr_box *cell = row->first_child; cell; cell = cell->next) {
    const column *first = &table->grid[cell->column], *last = first + cell->columns - 1;
    skr_resolve_edges(cell, room);
    cell->width = last->x + last->width - first->x;
    cell->x = table->style->text->right_to_left ? width - first->x - cell->width : first->x;
    SKR_TRY(skr_lay_out_box(label, cell, room));
    if (cell->rows == 1)
      row->height = skr_max(row->height, cell->height);
  }
  return SKR_OK;
}

skr_status skr_lay_out_table(skr_label *label, skr_box *table, skr_room inside, double *height) {
  const double spacing = spacing_of(table, SKR_AXIS_Y), outer = outer_spacing_of(table, SKR_AXIS_Y);
  size_columns(table, inside.width);
  for (skr_box *row = table->first_child; row; row = row->next)
    SKR_TRY(lay_out_row(label, row, inside.width - 2 * outer_spacing_of(table, SKR_AXIS_X)));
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

void skr_stretch_table(skr_box *table, double extra) {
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
    for (skr_box *cell = row->first_child; cell; cell = cell->next) {
      double spanned;
      last_row_of(cell, spacing, &spanned);
      if (spanned != cell->height)
        skr_stretch_box(cell, spanned);
      if (isnan(row->first_baseline))
        row->first_baseline = row->last_baseline = cell->first_baseline;
    }
  }
}
