// Keeps a table's texts, and hands its file to the reader of its format.
#include "skrender/template/table.h"

#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool add_text(char ***list, size_t *count, size_t *capacity, const char *text,
                     size_t length) {
  if (!app_make_room((void *)list, capacity, *count, sizeof(char *)))
    return false;
  char *copy = text ? calloc(length + 1, 1) : NULL;
  if (copy)
    memcpy(copy, text, length);
  (*list)[(*count)++] = copy;
  return copy || !text;
}

bool table_add_column(table *self, const char *name, size_t length) {
  return add_text(&self->columns, &self->column_count, &self->column_capacity, name, length);
}

bool table_begin_row(table *self, size_t number) {
  if (!app_make_room(&self->rows, &self->row_capacity, self->row_count, sizeof(table_row)))
    return false;
  self->rows[self->row_count++] = (table_row){.number = number, .first = self->cell_count};
  return true;
}

bool table_add_cell(table *self, const char *text, size_t length) {
  self->rows[self->row_count - 1].count++;
  return add_text(&self->cells, &self->cell_count, &self->cell_capacity, text, length);
}

size_t table_find_column(const table *self, const char *name, size_t length) {
  size_t column = 0;
  while (column < self->column_count &&
         (strncmp(self->columns[column], name, length) != 0 || self->columns[column][length]))
    column++;
  return column;
}

void table_free(table *self) {
  for (size_t i = 0; i < self->column_count; i++)
    free(self->columns[i]);
  for (size_t i = 0; i < self->cell_count; i++)
    free(self->cells[i]);
  free((void *)self->columns);
  free((void *)self->cells);
  free(self->rows);
  *self = (table){0};
}

// Guessing an older encoding would print wrong names on certificates.
static bool check_encoding(const char *text, size_t length, app_error *error) {
  size_t line = 1;
  for (size_t at = 0, size = 0; at < length; at += size) {
    const unsigned char byte = (unsigned char)text[at];
    line += byte == '\n';
    size = byte < 0x80 ? byte != 0 : skr_utf8_check(text + at);
    if (!size)
      return app_fail(error, "line %zu is not UTF-8; in a spreadsheet, save it as \"CSV UTF-8\"",
                      line);
  }
  return true;
}

static bool is_json_name(const char *path) {
  const char *dot = strrchr(path, '.');
  return dot && (strcasecmp(dot, ".jsonl") == 0 || strcasecmp(dot, ".ndjson") == 0 ||
                 strcasecmp(dot, ".json") == 0);
}

bool table_read(table *self, const char *path, uint64_t max_bytes, app_error *error) {
  static const char order_mark[] = "\xef\xbb\xbf";
  app_bytes file = {0};
  app_error cause = {"it has no rows"};
  bool done = app_read_file(path, max_bytes, &file, error);
  if (done) {
    const char *text = file.data ? file.data : "";
    const size_t start = strncmp(text, order_mark, strlen(order_mark)) ? 0 : strlen(order_mark);
    done = (check_encoding(text, file.size, &cause) &&
            (is_json_name(path) ? read_json_lines : read_csv)(self, text + start, &cause) &&
            self->row_count) ||
           app_fail(error, "%s: %s", app_input_name(path), cause.text);
  }
  free(file.data);
  return done;
}
