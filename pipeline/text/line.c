// Reads the options of a line, sets it, and answers the public calls that need no canvas.
#include "text/line.h"

#include "text/unicode.h"

#include <string.h>

static const char *skip_spaces(const char *text) {
  return text + strspn(text, " \t\r\n");
}

// One entry of a list with commas, without its quotes and outer spaces. Returns what follows it.
static const char *read_name(const char *text, const char **name, size_t *length) {
  text = skip_spaces(text);
  const char *closing = *text == '\'' || *text == '"' ? strchr(text + 1, *text) : NULL;
  *name = text + (closing != NULL);
  *length = closing ? (size_t)(closing - *name) : strcspn(text, ",");
  const char *rest = *name + *length + (closing != NULL);
  while (!closing && *length && (uint8_t)(*name)[*length - 1] <= ' ')
    --*length;
  return skip_spaces(rest);
}

static skr_status read_families(skr_typesetter *typesetter, const char *list, skr_type_spec *spec) {
  for (const char *at = list; at && *at && spec->family_count < SKR_MOST_FAMILIES;) {
    const char *name;
    size_t length;
    at = read_name(at, &name, &length);
    if (*at && *at++ != ',')
      return skr_fail(typesetter->env, SKR_ERROR_ARGUMENT,
                      "\"%.200s\" is not a list of font families", list);
    char *copy = skr_typesetter_keep(typesetter, length + 1, 1);
    if (!copy)
      return skr_memory_failure(typesetter->env);
    spec->families[spec->family_count++] = memcpy(copy, name, length);
  }
  return SKR_OK;
}

// A plain decimal number, "on", "off", or nothing, which is 1.
static const char *read_value(const char *text, float *value) {
  const bool off = strncmp(text, "off", 3) == 0;
  *value = !off;
  if (off || strncmp(text, "on", 2) == 0)
    return text + 2 + off;
  const char *at = text + (*text == '-');
  double digits = 0, scale = 0;
  for (const char *first = at; (*at >= '0' && *at <= '9') || (*at == '.' && !scale); at++) {
    digits = *at == '.' ? digits : digits * 10 + (*at - '0');
    scale = *at == '.' ? 1 : scale * 10;
    *value = (float)skr_min(digits / (scale ? scale : 1), 1e9) * (first == text ? 1 : -1);
  }
  return at;
}

static skr_status read_settings(skr_env *env, const char *list, skr_font_setting *settings,
                                size_t *count) {
  for (const char *at = list; at && *at && *count < SKR_MOST_SETTINGS;) {
    const char *tag;
    size_t length;
    float value;
    at = skip_spaces(read_value(read_name(at, &tag, &length), &value));
    if (length != 4 || (*at && *at++ != ','))
      return skr_fail(env, SKR_ERROR_ARGUMENT,
                      "\"%.200s\" is not a list of settings such as \"'liga' 0, 'tnum'\"", list);
    settings[(*count)++] = (skr_font_setting){SKR_FONT_TAG(tag), value};
  }
  return SKR_OK;
}

static skr_status check_options(skr_env *env, const skr_text_options *options) {
  if (!(options->font_size >= 0) ||
      !isfinite((float)(options->font_size + options->letter_spacing + options->word_spacing)))
    return skr_fail(env, SKR_ERROR_ARGUMENT,
                    "a font size must not be negative, and it and the spacings must be finite");
  if (!(options->weight >= 1 && options->weight <= 1000 && options->stretch > 0))
    return skr_fail(env, SKR_ERROR_ARGUMENT,
                    "a font's weight lies between 1 and 1000, and its stretch above 0");
  if ((unsigned)options->slant > SKR_SLANT_OBLIQUE || (unsigned)options->align > SKR_ALIGN_RIGHT ||
      (unsigned)options->direction > SKR_TEXT_RIGHT_TO_LEFT)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the slant, direction or alignment is unknown");
  return SKR_OK;
}

static skr_status find_type(skr_typesetter *typesetter, const skr_text_options *options,
                            skr_type **type) {
  skr_type_spec spec = {.manner = {.size = options->font_size,
                                   .letter_spacing = options->letter_spacing,
                                   .word_spacing = options->word_spacing,
                                   .traits = {options->weight, options->stretch, options->slant}},
                        .language = options->language};
  SKR_TRY(read_families(typesetter, options->family, &spec));
  SKR_TRY(read_settings(typesetter->env, options->features, spec.features, &spec.feature_count));
  SKR_TRY(
      read_settings(typesetter->env, options->variations, spec.variations, &spec.variation_count));
  return skr_find_type(typesetter, &spec, type);
}

static skr_status place(skr_env *env, skr_text_line *line, double x, double y,
                        skr_alignment align) {
  skr_passage *passage = &line->passage;
  for (size_t i = 0; i < passage->clusters.count; i++)
    line->width += passage->clusters.items[i].advance;
  x -= line->width * align / SKR_ALIGN_RIGHT;
  SKR_TRY(skr_passage_reorder(env, passage, 0, passage->clusters.count));
  for (size_t i = 0; i < passage->order.count; i++) {
    const uint32_t cluster = passage->order.items[i];
    SKR_TRY(skr_place_cluster(env, passage, cluster, skr_translation(x, y), &line->glyphs));
    x += passage->clusters.items[cluster].advance;
  }
  return SKR_OK;
}

skr_status skr_set_line(skr_fonts *fonts, const char *text, double x, double y,
                        const skr_text_options *options, skr_text_line *line) {
  skr_env *env = fonts->env;
  skr_text_options all = SKR_TEXT_OPTIONS_INIT;
  *line = (skr_text_line){0};
  if (!text || !isfinite(x + y))
    return skr_fail(env, SKR_ERROR_ARGUMENT, "text must not be NULL, and its place must be finite");
  if (options)
    all = *options;
  SKR_TRY(check_options(env, &all));
  SKR_TRY(skr_check_limit(env, SKR_LIMIT_INPUT_BYTES, strlen(text)));
  SKR_TRY(skr_typesetter_create(fonts, NULL, &line->painter.typesetter));
  SKR_TRY(find_type(line->painter.typesetter, &all, &line->type));
  const skr_letter letter = {.type = line->type, .direction = all.direction};
  while (*text) {
    const uint32_t c = skr_utf8_next(&text);
    SKR_TRY(skr_passage_add(env, &line->passage, c == '\t' || c == '\n' ? ' ' : c, letter));
  }
  SKR_TRY(skr_passage_shape(line->painter.typesetter, &line->passage));
  return place(env, line, x, y, all.align);
}

void skr_free_line(skr_text_line *line) {
  skr_free(line->glyphs.items);
  skr_passage_free(&line->passage);
  skr_painter_free(&line->painter);
  skr_typesetter_destroy(line->painter.typesetter);
}

skr_status skr_text_path(skr_fonts *fonts, const char *text, double x, double y,
                         const skr_text_options *options, skr_path **path) {
  skr_text_line line;
  *path = NULL;
  skr_status status = skr_set_line(fonts, text, x, y, options, &line);
  if (status == SKR_OK)
    status = skr_join_glyphs(&line.painter, line.glyphs.items, line.glyphs.count, path);
  skr_free_line(&line);
  return status;
}

skr_status skr_text_measure(skr_fonts *fonts, const char *text, const skr_text_options *options,
                            skr_text_metrics *metrics) {
  skr_text_line line;
  skr_rect ink = SKR_NO_RECT;
  *metrics = (skr_text_metrics)SKR_TEXT_METRICS_INIT;
  skr_status status = skr_set_line(fonts, text, 0, 0, options, &line);
  if (status == SKR_OK)
    status = skr_add_glyph_ink(&fonts->libraries, &line.glyphs, &ink);
  if (status == SKR_OK) {
    const skr_font_metrics *font = &line.type->metrics;
    *metrics = (skr_text_metrics){.width = line.width,
                                  .ascent = font->ascent,
                                  .descent = font->descent,
                                  .line_height = font->ascent + font->descent + font->line_gap,
                                  .ink = skr_rect_empty(ink) ? (skr_rect){0} : ink};
  }
  skr_free_line(&line);
  return status;
}
