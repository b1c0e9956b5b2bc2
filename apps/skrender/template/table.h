// The rows of a CSV or JSON-lines file, as text under named columns.
#pragma once

#include "common/files.h"

typedef struct table_row {
  size_t number;       // in the file, counted as a spreadsheet or an editor shows it
  size_t first, count; // of its cells
} table_row;

// All zeros is an empty table. It owns its texts.
typedef struct table {
  char **columns, **cells;
  table_row *rows;
  size_t column_count, cell_count, row_count;
  size_t column_capacity, cell_capacity, row_capacity;
} table;

// A name that ends in .jsonl, .ndjson or .json means JSON lines, and any other CSV. Free the table
// whether or not this fails.
bool table_read(table *self, const char *path, uint64_t max_bytes, app_error *error);
void table_free(table *self);

// NULL if the row has no such member.
static inline const char *table_cell(const table *self, size_t row, size_t column) {
  const table_row own = self->rows[row];
  return column < own.count ? self->cells[own.first + column] : NULL;
}

// The index of the column, or the number of columns.
size_t table_find_column(const table *self, const char *name, size_t length);

// ---- For the readers. The first three return false if there is no memory.

bool table_add_column(table *self, const char *name, size_t length);
bool table_begin_row(table *self, size_t number);
bool table_add_cell(table *self, const char *text, size_t length); // `text` may be NULL

// `text` is UTF-8 with no zero byte.
bool read_csv(table *self, const char *text, app_error *error);
bool read_json_lines(table *self, const char *text, app_error *error);
