// The readers of table.h in a build that lacks their libraries.
#include "skrender/template/table.h"

bool read_csv(table *self, const char *text, app_error *error) {
  (void)self, (void)text;
  return app_fail(error, "this skrender was built without libcsv and Jansson, which --rows needs");
}

bool read_json_lines(table *self, const char *text, app_error *error) {
  return read_csv(self, text, error);
}
