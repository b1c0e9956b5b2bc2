// Reads JSON lines with Jansson: an object on each line, whose members are the cells.
#include "skrender/template/table.h"

#include <jansson.h>

#include <stdlib.h>
#include <string.h>

// A double gives back any decimal number of up to this many digits as it was written.
enum { DECIMAL_DIGITS = 15 };

static bool add_cell(table *self, const json_t *value) {
  if (!value || json_is_null(value))
    return table_add_cell(self, NULL, 0);
  if (json_is_string(value))
    return table_add_cell(self, json_string_value(value), json_string_length(value));
  char text[64];
  const size_t length =
      json_dumpb(value, text, sizeof text, JSON_ENCODE_ANY | JSON_REAL_PRECISION(DECIMAL_DIGITS));
  return length && length <= sizeof text && table_add_cell(self, text, length);
}

static bool add_row(table *self, json_t *object, size_t line, app_error *error) {
  if (!json_is_object(object))
    return app_fail(error, "line %zu is not a JSON object; each line must be one", line);
  bool added = table_begin_row(self, line);
  for (void *at = json_object_iter(object); at && added; at = json_object_iter_next(object, at)) {
    const char *name = json_object_iter_key(at);
    const json_t *value = json_object_iter_value(at);
    if (json_is_object(value) || json_is_array(value))
      return app_fail(error, "line %zu: \"%s\" is neither a text nor a number", line, name);
    added = table_find_column(self, name, strlen(name)) < self->column_count ||
            table_add_column(self, name, strlen(name));
  }
  for (size_t i = 0; i < self->column_count && added; i++)
    added = add_cell(self, json_object_get(object, self->columns[i]));
  return added || app_fail(error, "out of memory");
}

bool read_json_lines(table *self, const char *text, app_error *error) {
  bool done = true;
  for (size_t line = 1, length = 0; *text && done; line++, text += length + (text[length] != 0)) {
    length = strcspn(text, "\n");
    if (strspn(text, " \t\r") == length)
      continue;
    json_error_t fault;
    json_t *object = json_loadb(text, length, JSON_REJECT_DUPLICATES, &fault);
    done = object ? add_row(self, object, line, error)
                  : app_fail(error, "line %zu, column %d: %s; each line must be one JSON object",
                             line, fault.column, fault.text);
    json_decref(object);
  }
  return done;
}
