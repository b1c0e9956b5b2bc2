// Names the output of a row after a pattern such as "out/{name}.png".
#pragma once

#include "skrender/template/table.h"

// Fails unless the pattern tells rows apart, and each of its placeholders has a value. Sets
// `used[column]` for the columns that it names.
bool check_name_pattern(const char *pattern, const table *rows, bool *used, app_error *error);

// Replaces `name`. A row's value becomes one part of one name, whatever it holds.
bool name_row(const char *pattern, const table *rows, size_t row, app_bytes *name,
              app_error *error);
