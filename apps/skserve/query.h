// Query parameters, which are rows of the command's option table.
#pragma once

#include "skserve/protocol.h"

#include "common/settings.h"

typedef struct query {
  app_settings settings;
  uint32_t tile_size;
} query;

// Fills an empty table with the parameters that a task takes.
void query_table(app_table *table, query *target, task kind);

// Applies `size` bytes of names and values, as a job_header describes them, to the service's
// defaults. The result points into them.
bool query_parse(query *result, const app_settings *defaults, task kind, const char *pairs,
                 size_t size, app_error *error);
