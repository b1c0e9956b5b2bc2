// Reads CSV with libcsv. The first row that is not empty names the columns.
#include "skrender/template/table.h"

#include <csv.h>

#include <stdlib.h>
#include <string.h>

typedef struct csv_reader {
  table *table;
  size_t number;     // of the row in hand
  bool in_row;       // it has a cell
  bool has_text;     // one that is not empty
  bool has_columns;  // the header has been read
  bool after_return; // the last row ended with a carriage return
  bool failed;
  app_error *error;
} csv_reader;

static void take_cell(void *text, size_t length, void *user) {
  csv_reader *r = user;
  if (r->failed)
    return;
  const bool added = (r->in_row || table_begin_row(r->table, r->number)) &&
                     table_add_cell(r->table, text ? text : "", length);
  r->failed = !added;
  if (!added)
    app_fail(r->error, "out of memory");
  r->in_row = true;
  r->has_text |= length > 0;
}

static void drop_last_row(table *self) {
  for (const size_t first = self->rows[--self->row_count].first; self->cell_count > first;)
    free(self->cells[--self->cell_count]);
}

// Columns with no name, such as a spreadsheet leaves at the end, are never used.
static bool take_header(table *self, app_error *error) {
  for (size_t i = 0; i < self->rows->count; i++) {
    const char *name = table_cell(self, 0, i);
    if (*name && table_find_column(self, name, strlen(name)) < self->column_count)
      return app_fail(error, "two columns are named \"%s\"", name);
    if (!table_add_column(self, name, strlen(name)))
      return app_fail(error, "out of memory");
  }
  return true;
}

static bool check_row(const table *self, app_error *error) {
  const table_row row = self->rows[self->row_count - 1];
  return row.count == self->column_count ||
         app_fail(error, "row %zu has %zu cells, and the header has %zu", row.number, row.count,
                  self->column_count);
}

// A line feed after a carriage return comes as a row of no cells, and so does a blank line.
static void end_row(int last, void *user) {
  csv_reader *r = user;
  const bool is_header = r->has_text && !r->has_columns;
  if (r->failed)
    return;
  if (r->has_text)
    r->failed = !(is_header ? take_header(r->table, r->error) : check_row(r->table, r->error));
  if (r->in_row && (is_header || !r->has_text))
    drop_last_row(r->table);
  r->has_columns |= is_header;
  r->number += r->in_row || last == CSV_CR || !r->after_return;
  r->after_return = last == CSV_CR;
  r->in_row = r->has_text = false;
}

static bool read_with(table *self, const char *text, char separator, app_error *error) {
  csv_reader r = {.table = self, .number = 1, .error = error};
  struct csv_parser parser;
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
  csv_set_delim(&parser, (unsigned char)separator);
  const size_t size = strlen(text);
  const bool parsed = csv_parse(&parser, text, size, take_cell, end_row, &r) == size &&
                      csv_fini(&parser, take_cell, end_row, &r) == 0;
  if (!parsed && !r.failed)
    app_fail(error,
             csv_error(&parser) == CSV_EPARSE
                 ? "row %zu has a quotation mark that is not closed, or one within a cell that is "
                   "not doubled"
                 : "out of memory in row %zu",
             r.number);
  csv_free(&parser);
  return parsed && !r.failed;
}

// A spreadsheet separates cells by commas, semicolons or tabs, as its user's country has it. The
// header shows which. It counts only outside quotes, and a file of one column has none.
static bool find_separator(const char *text, char *separator, app_error *error) {
  static const char separators[] = ",;\t";
  bool quoted = false, has_name = false;
  *separator = 0;
  for (; *text && (quoted || !has_name || !strchr("\r\n", *text)); text++) {
    quoted ^= *text == '"';
    has_name |= !strchr(" \r\n", *text) && !strchr(separators, *text);
    if (quoted || !strchr(separators, *text))
      continue;
    if (*separator && *separator != *text)
      return app_fail(error, "the header has more than one of comma, semicolon and tab, so it is "
                             "unclear which separates the cells; put the names in quotes");
    *separator = *text;
  }
  return true;
}

// Excel's own way to name the separator is a first line such as "sep=;".
bool read_csv(table *self, const char *text, app_error *error) {
  char separator = 0;
  if (strncmp(text, "sep=", 4) == 0 && text[4] && strchr("\r\n", text[5]))
    return read_with(self, text + 5, text[4], error);
  return find_separator(text, &separator, error) && read_with(self, text, separator, error);
}
