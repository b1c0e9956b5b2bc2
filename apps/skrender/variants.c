// Reads lists of sizes and scales, and gives each picture its options and its name: logo.png at a
// size of 16 and a scale of 2 is logo-16@2x.png.
#include "skrender/variants.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// ---- Lists

// Reads a whole number of pixels. Returns what follows it, or NULL.
static const char *read_side(const char *text, uint32_t *side) {
  char *end = NULL;
  const unsigned long number = *text >= '0' && *text <= '9' ? strtoul(text, &end, 10) : 0;
  *side = (uint32_t)number;
  return number >= 1 && number <= 1000000 ? end : NULL;
}

// Steps over the comma and the spaces after an item. Returns NULL if neither they nor the end
// follow.
static const char *next_item(const char *text) {
  const size_t gap = text ? strspn(text, ", ") : 0;
  return gap || (text && !*text) ? text + gap : NULL;
}

APP_PARSER(parse_sizes) {
  (void)option;
  variants *self = target;
  self->size_count = 0;
  while (text && *text && self->size_count < MAX_SIZES) {
    struct variant_size size = {0};
    text = read_side(text, &size.width);
    size.height = size.width;
    text = next_item(text && (*text == 'x' || *text == 'X') ? read_side(text + 1, &size.height)
                                                            : text);
    size_t at = 0;
    while (at < self->size_count && memcmp(&self->sizes[at], &size, sizeof size) != 0)
      at++;
    self->sizes[at] = size;
    self->size_count += at == self->size_count;
  }
  return (text && !*text && self->size_count) ||
         app_fail(error, "up to %d sizes in pixels, such as 16,32,64x48", MAX_SIZES);
}

APP_PARSER(parse_scales) {
  (void)option;
  variants *self = target;
  self->scale_count = 0;
  while (text && *text && self->scale_count < MAX_SCALES) {
    double scale = 0;
    text = app_read_number(text + (*text == '@'), &scale);
    text = text && scale >= 0.01 && scale <= 100 ? next_item(text + (*text == 'x')) : NULL;
    size_t at = 0;
    while (at < self->scale_count && self->scales[at] != scale)
      at++;
    self->scales[at] = scale;
    self->scale_count += at == self->scale_count;
  }
  return (text && !*text && self->scale_count) ||
         app_fail(error, "up to %d factors from 0.01 to 100, such as 1,2,3", MAX_SCALES);
}

// ---- Variants

static size_t at_least_one(size_t count) {
  return count ? count : 1;
}

size_t variant_count(const variants *self) {
  return at_least_one(self->size_count) * at_least_one(self->scale_count);
}

static struct variant_size size_of(const variants *self, size_t index) {
  return self->sizes[index / at_least_one(self->scale_count)];
}

static double scale_of(const variants *self, size_t index) {
  return self->scale_count ? self->scales[index % self->scale_count] : 1;
}

// A scaled picture records a scaled resolution, so that it is shown at the same size.
skr_output_options variant_options(const variants *self, const app_settings *settings,
                                   size_t index) {
  skr_output_options options = settings->output;
  if (self->size_count) {
    options.width = size_of(self, index).width;
    options.height = size_of(self, index).height;
    options.zoom_x = options.zoom_y = 0;
    if (!settings->fit_given && !settings->keep_aspect_ratio)
      options.fit = SKR_FIT_CONTAIN;
  }
  options.scale = scale_of(self, index);
  options.dpi = fmin(options.dpi * options.scale, UINT16_MAX);
  return options;
}

// ---- Names

// Each placeholder of `path` becomes `size`, and `suffix` goes before the extension.
static char *fill_in_name(const char *path, const char *size, const char *suffix) {
  const size_t length = strlen(path), placeholder_length = strlen(SIZE_PLACEHOLDER);
  const char *dot = strrchr(path, '.');
  const char *extension = dot && !strchr(dot, '/') ? dot : path + length;
  const size_t room = length + length / placeholder_length * strlen(size) + strlen(suffix) + 1;
  char *name = malloc(room);
  size_t used = 0;
  while (name && path < extension) {
    const bool fills = *size && strncmp(path, SIZE_PLACEHOLDER, placeholder_length) == 0;
    const size_t added = fills ? strlen(size) : 1;
    memcpy(name + used, fills ? size : path, added);
    used += added;
    path += fills ? placeholder_length : 1;
  }
  if (name)
    (void)snprintf(name + used, room - used, "%s%s", suffix, extension);
  return name;
}

static char *name_variant(const variants *self, const char *path, size_t index) {
  if (strcmp(path, "-") == 0)
    return strdup(path);
  char size[32] = "", scale[32] = "", suffix[72];
  const struct variant_size sides = size_of(self, index);
  if (sides.width != sides.height)
    (void)snprintf(size, sizeof size, "%ux%u", sides.width, sides.height);
  else if (self->size_count)
    (void)snprintf(size, sizeof size, "%u", sides.width);
  if (scale_of(self, index) != 1)
    (void)snprintf(scale, sizeof scale, "@%gx", scale_of(self, index));
  const bool appends_size = *size && !strstr(path, SIZE_PLACEHOLDER);
  (void)snprintf(suffix, sizeof suffix, "%s%s%s", appends_size ? "-" : "", appends_size ? size : "",
                 scale);
  return fill_in_name(path, size, suffix);
}

bool output_set_make(output_set *set, const variants *all, const char *path, const char *source) {
  *set = (output_set){.outputs = calloc(variant_count(all), sizeof *set->outputs)};
  while (set->outputs && set->count < variant_count(all)) {
    char *name = name_variant(all, path, set->count);
    if (!name)
      return false;
    set->outputs[set->count++] = (app_output){.path = name, .source = source};
  }
  return set->outputs != NULL;
}

void output_set_free(output_set *set) {
  for (size_t i = 0; i < set->count; i++)
    free((char *)set->outputs[i].path);
  free(set->outputs);
}
