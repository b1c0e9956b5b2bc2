// Parses a request's query with the command's own table of options.
#include "skserve/query.h"

#include <string.h>

static const app_option size_row = {.name = "size",
                                    .value = "PIXELS",
                                    .parse = app_parse_count,
                                    .offset = offsetof(query, tile_size),
                                    .low = 16,
                                    .high = 2048,
                                    .help = "Width and height of the tile. The default is 256"};

// All tiles of a document come from one parse, so they take only what applies after it.
static bool applies_to_tiles(const char *name) {
  static const char *const names[] = {"background", "antialias", "debug-view", "quality",
                                      "compression"};
  for (size_t i = 0; i < APP_COUNT_OF(names); i++)
    if (strcmp(name, names[i]) == 0)
      return true;
  return false;
}

void query_table(app_table *table, query *target, task kind) {
  if (kind == TASK_LIST_TILES || kind == TASK_LIST_CARDS)
    return;
  app_table_add_settings(table, &target->settings, APP_PICTURE | APP_ENCODING);
  if (kind == TASK_RENDER)
    return;
  size_t kept = 0;
  for (size_t i = 0; i < table->count; i++)
    if (applies_to_tiles(table->rows[i].option.name))
      table->rows[kept++] = table->rows[i];
  table->count = kept;
  app_table_add(table, &size_row, 1, target);
}

bool query_parse(query *result, const app_settings *defaults, task kind, const char *pairs,
                 size_t size, app_error *error) {
  *result = (query){.settings = *defaults, .tile_size = 256};
  app_table table;
  table.count = 0;
  query_table(&table, result, kind);
  for (size_t at = 0; at < size;) {
    const char *name = pairs + at;
    const char *value = name + strlen(name) + 1;
    if (!app_table_set(&table, name, value, error))
      return false;
    at += strlen(name) + strlen(value) + 2;
  }
  return app_settings_finish(&result->settings, error);
}
