// Query parameters, which are rows of the command's option table.
#pragma once

#include "skserve/job_header.h"

#include "common/animation.h"
#include "common/settings.h"

// The names of a template's fields, each of which is a parameter of its cards.
typedef app_list field_names;

enum { MAX_ICON_SIDE = 256 };

// The sides of an icon's square pictures.
typedef struct icon_sizes {
  uint32_t sides[16];
  size_t count;
} icon_sizes;

typedef struct query {
  app_settings settings;
  format_id format;
  bool has_frames; // `animation` is to be written, perhaps as a still
  skr_animation_options animation;
  icon_sizes sizes;
  uint32_t tile_size;
  skr_point point;                                          // where an element is looked for
  const char *values[APP_COUNT_OF((field_names){0}.items)]; // for each field; NULL if not given
} query;

// Fills an empty table with the parameters that a task takes. `fields` may be NULL.
void query_table(app_table *table, query *target, task kind, const field_names *fields);

// Applies a job's format and parameters to the service's defaults. The result points into `input`.
bool query_parse(query *result, const app_settings *defaults, const job_header *job,
                 const char *input, const field_names *fields, app_error *error);

// Whether a card's parameter is for the front, so that no field can have its name.
bool query_reserves(const char *name);
