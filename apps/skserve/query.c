// Parses a request's query with the command's own table of options.
#include "skserve/query.h"

#include <math.h>
#include <string.h>

static APP_PARSER(parse_format) {
  return format_find(text, target) || app_fail(error, "one of %s", option->value);
}

static APP_PARSER(parse_point) {
  (void)option;
  skr_point *point = target;
  const char *rest = app_read_number(text, &point->x);
  rest = rest && *rest == ',' ? app_read_number(rest + 1, &point->y) : NULL;
  return (rest && !*rest) || app_fail(error, "two numbers, such as 120,45.5");
}

static APP_PARSER(parse_sizes) {
  (void)option;
  icon_sizes *sizes = target;
  double side = 0;
  for (sizes->count = 0; sizes->count < APP_COUNT_OF(sizes->sides); text++) {
    text = app_read_number(text, &side);
    if (!text || side < 1 || side > MAX_ICON_SIDE || side != floor(side))
      break;
    sizes->sides[sizes->count++] = (uint32_t)side;
    if (!*text)
      return true;
    if (*text != ',')
      break;
  }
  return app_fail(error, "up to %zu sizes from 1 to %d, such as 16,32,48",
                  APP_COUNT_OF(sizes->sides), MAX_ICON_SIDE);
}

// A value may be empty, unlike an option's text.
static APP_PARSER(parse_field) {
  (void)option;
  (void)error;
  *(const char **)target = text;
  return true;
}

static const app_option own_rows[] = {
    {"format", "f", FORMAT_NAMES, parse_format, offsetof(query, format),
     .help = "The file format. The default is PNG"},
    {"sizes", NULL, "LIST", parse_sizes, offsetof(query, sizes),
     .help =
         "The sizes of an icon's pictures. The default is the width or height, or else 16,32,48"},
    {"size", NULL, "PIXELS", app_parse_count, offsetof(query, tile_size), .low = 16, .high = 2048,
     .help = "Width and height of the tile. The default is 256"},
    {"point", NULL, "X,Y", parse_point, offsetof(query, point),
     .help = "A point, in pixels of the picture that /v1/render gives for the other parameters"},
};

// Which rows each task takes. Tiles and cards come from one parse, so they take only what applies
// after it.
static const struct {
  const char *names;
  bool all_but; // it takes all the others
} choices[] = {
    [TASK_RENDER] = {.names = "size point max-frames", .all_but = true},
    [TASK_ELEMENT] =
        {"size sizes format quality compression colors rotate trim fps duration loop max-frames",
         .all_but = true},
    [TASK_TILE] = {.names = "background antialias debug-view quality compression colors size"},
    [TASK_CARD] = {.names =
                       "width height fit zoom background time quality compression colors sizes fps "
                       "duration loop"},
    [TASK_LIST_TILES] = {.names = ""},
    [TASK_LIST_CARDS] = {.names = ""},
};

static bool is_among(const char *names, const char *name) {
  for (app_word word = {0}; app_next_word(names, &word);)
    if (strncmp(name, word.text, (size_t)word.length) == 0 && !name[word.length])
      return true;
  return false;
}

bool query_reserves(const char *name) {
  return is_among("sig expires v", name);
}

// Fields come first, so that one may have the name of an option.
void query_table(app_table *table, query *target, task kind, const field_names *fields) {
  for (size_t i = 0; fields && i < fields->count; i++)
    app_table_add(table, &(app_option){fields->items[i], .value = "TEXT", .parse = parse_field}, 1,
                  (void *)&target->values[i]);
  size_t kept = table->count;
  const size_t first = kept;
  app_table_add_settings(table, &target->settings, APP_PICTURE | APP_ENCODING);
  app_table_add_animation(table, &target->animation);
  const size_t first_own = table->count;
  app_table_add(table, own_rows, APP_COUNT_OF(own_rows), target);
  for (size_t i = first; i < table->count; i++) {
    const char *name = table->rows[i].option.name;
    const bool replaced = i < first_own && strcmp(name, "format") == 0;
    if (!replaced && is_among(choices[kind].names, name) != choices[kind].all_but)
      table->rows[kept++] = table->rows[i];
  }
  table->count = kept;
}

// As in the command: a rate, a duration or a number of loops asks for an animation, and so do APNG
// and GIF unless a single moment is named.
static bool choose_frames(query *self, app_error *error) {
  skr_animation_options *animation = &self->animation;
  const format_id format = self->format;
  const bool is_asked_for = animation->fps > 0 || animation->duration > 0 || animation->plays >= 0;
  self->has_frames =
      is_asked_for || format == FORMAT_APNG || format == FORMAT_GIF || format == FORMAT_RGBA;
  if (!self->has_frames)
    return true;
  if (format == FORMAT_JPEG || format == FORMAT_PDF || format == FORMAT_ICON)
    return app_fail(error, "the formats of an animation are apng, gif, webp and rgba");
  animation->format = format == FORMAT_GIF    ? SKR_ANIMATION_GIF
                      : format == FORMAT_WEBP ? SKR_ANIMATION_WEBP
                      : format == FORMAT_RGBA ? SKR_ANIMATION_RGBA
                                              : SKR_ANIMATION_APNG;
  double *time = &self->settings.document.time;
  animation->still = !is_asked_for && (*time >= 0 || format == FORMAT_RGBA);
  animation->start = *time;
  if (!animation->still && *time < 0) // the document is then loaded at its first frame
    *time = 0;
  return true;
}

static bool takes_colors(const query *self) {
  return self->format == (self->has_frames ? FORMAT_GIF : FORMAT_PNG);
}

// Refuses what the format would pass over.
static bool check_format(const query *self, app_error *error) {
  const app_settings *settings = &self->settings;
  const skr_output_options *output = &settings->output;
  const bool is_sized = output->width || output->height;
  if (output->colors && !takes_colors(self))
    return app_fail(error, "colors is for GIF and still PNG files");
  if (self->format == FORMAT_PDF && output->debug)
    return app_fail(error, "debug-view is about pixels, and a PDF holds vectors");
  if (self->format != FORMAT_ICON)
    return !self->sizes.count || app_fail(error, "sizes is for the format ico");
  if (settings->zoom + settings->zoom_x + settings->zoom_y > 0 || (is_sized && self->sizes.count))
    return app_fail(error, "an icon takes either sizes or a width and height, and no zoom");
  return (output->width <= MAX_ICON_SIDE && output->height <= MAX_ICON_SIDE) ||
         app_fail(error, "an icon holds at most %d pixels on a side", MAX_ICON_SIDE);
}

bool query_parse(query *result, const app_settings *defaults, const job_header *job,
                 const char *input, const field_names *fields, app_error *error) {
  *result = (query){.settings = *defaults,
                    .format = task_is_cacheable(job->task) ? job->format
                                                           : (format_id)defaults->output.codec,
                    .animation = SKR_ANIMATION_OPTIONS_INIT,
                    .tile_size = 256,
                    .point.x = NAN};
  app_table table;
  table.count = 0;
  query_table(&table, result, job->task, fields);
  for (size_t at = 0; at < job->query_size;) {
    const char *name = input + at;
    const char *value = name + strlen(name) + 1;
    if (!app_table_set(&table, name, value, error))
      return false;
    at += strlen(name) + strlen(value) + 2;
  }
  if (job->task == TASK_ELEMENT && isnan(result->point.x))
    return app_fail(error, "the parameter point=X,Y is missing");
  result->settings.output.codec =
      format_is_codec(result->format) ? (skr_codec)result->format : SKR_CODEC_PNG;
  if (!choose_frames(result, error))
    return false;
  if (!takes_colors(result) && result->settings.output.colors == defaults->output.colors)
    result->settings.output.colors = 0; // the service's default is for the formats that take it
  result->settings.document.for_pdf = result->format == FORMAT_PDF;
  return app_settings_finish(&result->settings, error) && check_format(result, error);
}
