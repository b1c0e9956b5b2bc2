// Fills the placeholders of an output's name; see names.h.
#include "skrender/template/names.h"

#include "skrender/variants.h"

#include <stdio.h>
#include <string.h>

#define ROW_PLACEHOLDER "{row}"

// The length of the placeholder that `text` begins with, or 0. The one for sizes is filled later.
static size_t placeholder_length(const char *text) {
  const size_t length = strcspn(text, "}/") + 1;
  const bool is_size = strncmp(text, SIZE_PLACEHOLDER, strlen(SIZE_PLACEHOLDER)) == 0;
  return *text == '{' && text[length - 1] == '}' && !is_size ? length : 0;
}

bool check_name_pattern(const char *pattern, const table *rows, bool *used, app_error *error) {
  bool varies = false;
  for (const char *at = pattern; *at; at++) {
    const size_t length = placeholder_length(at);
    if (!length)
      continue;
    const size_t column = table_find_column(rows, at + 1, length - 2);
    if (column < rows->column_count)
      used[column] = true;
    else if (strncmp(at, ROW_PLACEHOLDER, length) != 0)
      return app_fail(error, "the output's name has %.*s, and there is no such column", (int)length,
                      at);
    varies = true;
  }
  return varies ||
         app_fail(error, "with --rows, the output's name needs a placeholder: " ROW_PLACEHOLDER
                         " or a column, as in 'out/{name}.png'");
}

// What any system reads as a separator or forbids in a name becomes "_". So does a first dot, which
// could make ".." or a hidden file, and a first "-", which could be read as an option.
static bool append_value(app_bytes *name, const char *value) {
  for (const char *at = value; *at; at++) {
    const bool replaced = (unsigned char)*at < ' ' || strchr("/\\:*?\"<>|{}\x7f", *at) ||
                          (at == value && strchr(".-", *at));
    if (!app_bytes_append(name, replaced ? "_" : at, 1))
      return false;
  }
  return true;
}

// Numbers have as many digits as the last, so that the names sort in the order of the rows.
static bool append_number(app_bytes *name, size_t number, size_t last) {
  char digits[32];
  const int width = snprintf(digits, sizeof digits, "%zu", last);
  snprintf(digits, sizeof digits, "%0*zu", width, number);
  return app_bytes_append(name, digits, strlen(digits));
}

bool name_row(const char *pattern, const table *rows, size_t row, app_bytes *name,
              app_error *error) {
  bool added = true;
  name->size = 0;
  for (size_t length = 0; *pattern && added; pattern += length ? length : 1) {
    length = placeholder_length(pattern);
    const size_t column = length ? table_find_column(rows, pattern + 1, length - 2) : 0;
    const char *value = length ? table_cell(rows, row, column) : NULL;
    if (!length)
      added = app_bytes_append(name, pattern, 1);
    else if (column == rows->column_count)
      added = append_number(name, row + 1, rows->row_count);
    else if (!value || !*value)
      return app_fail(error, "\"%s\" is empty, and the output's name needs it",
                      rows->columns[column]);
    else
      added = append_value(name, value);
  }
  return added || app_fail(error, "out of memory");
}
