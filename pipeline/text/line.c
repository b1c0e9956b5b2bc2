// Lays out one line of text from skr_text_options, whose families and features are strings in CSS's
// syntax, and answers the public calls that need no canvas.
#include "text/line.h"

#include "base/scan.h"
#include "base/utf8.h"

#include <float.h>
#include <string.h>

// Reads one name of a comma-separated list, without its quotes and outer spaces. Returns what
// follows it.
static const char *read_name(const char *text, const char **name, size_t *length) {
  text = skr_skip_blanks(text);
  const char *closing = *text == '\'' || *text == '"' ? strchr(text + 1, *text) : NULL;
  *name = text + (closing != NULL);
  *length = closing ? (size_t)(closing - *name) : strcspn(text, ",");
  const char *rest = *name + *length + (closing != NULL);
  while (!closing && *length && (uint8_t)(*name)[*length - 1] <= ' ')
    --*length;
  return skr_skip_blanks(rest);
}

static skr_status read_families(skr_typesetter *typesetter, const char *list,
                                skr_run_style_spec *spec) {
  for (const char *at = list; at && *at && spec->family_count < SKR_MAX_FAMILIES;) {
    const char *name;
    size_t length;
    at = read_name(at, &name, &length);
    if (*at && *at++ != ',')
      return skr_fail(typesetter->env, SKR_ERROR_ARGUMENT,
                      "\"%.200s\" is not a list of font families", list);
    const char *copy = skr_arena_copy(typesetter->env, &typesetter->arena, name, length);
    if (!copy)
      return skr_memory_failure(typesetter->env);
    spec->families[spec->family_count++] = copy;
  }
  return SKR_OK;
}

// Reads the value of a feature or an axis: a decimal number, "on", "off", or nothing, which is 1.
// Returns what follows it.
static const char *read_value(const char *text, float *value) {
  const bool off = strncmp(text, "off", 3) == 0;
  *value = !off;
  if (off || strncmp(text, "on", 2) == 0)
    return text + 2 + off;
  double number = 1;
  skr_scan_number(&text, &number);
  *value = (float)skr_clamp(number, -FLT_MAX, FLT_MAX);
  return text;
}

static skr_status read_settings(skr_env *env, const char *list, skr_font_setting *settings,
                                size_t *count) {
  for (const char *at = list; at && *at && *count < SKR_MAX_SETTINGS;) {
    const char *tag;
    size_t length;
    float value;
    at = skr_skip_blanks(read_value(read_name(at, &tag, &length), &value));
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

static skr_status find_style(skr_typesetter *typesetter, const skr_text_options *options,
                             skr_run_style **style) {
  skr_run_style_spec spec = {.params = {.size = options->font_size,
                                        .letter_spacing = options->letter_spacing,
                                        .word_spacing = options->word_spacing,
                                        .traits = {.weight = options->weight,
                                                   .stretch = options->stretch,
                                                   .slant = options->slant}},
                             .language = options->language};
  SKR_TRY(read_families(typesetter, options->family, &spec));
  SKR_TRY(read_settings(typesetter->env, options->features, spec.features, &spec.feature_count));
  SKR_TRY(
      read_settings(typesetter->env, options->variations, spec.variations, &spec.variation_count));
  return skr_find_run_style(typesetter, &spec, style);
}

skr_status skr_place_line(skr_text_line *line, size_t first, size_t end, double x, double y) {
  skr_env *env = line->painter.typesetter->env;
  skr_text_buffer *buffer = &line->buffer;
  double width = 0;
  for (size_t i = first; i < end; i++)
    width += buffer->clusters.items[i].advance;
  line->width = width;
  x -= width * line->align;
  SKR_TRY(skr_text_buffer_reorder(env, buffer, first, end));
  for (size_t i = 0; i < buffer->visual_order.count; i++) {
    const uint32_t cluster = buffer->visual_order.items[i];
    SKR_TRY(skr_place_cluster(env, buffer, cluster, skr_translation(x, y), &line->glyphs));
    x += buffer->clusters.items[cluster].advance;
  }
  return SKR_OK;
}

skr_status skr_shape_text(skr_fonts *fonts, const char *text, const skr_text_options *options,
                          bool has_paragraphs, skr_text_line *line) {
  skr_env *env = fonts->env;
  const skr_text_options given = options ? *options : (skr_text_options)SKR_TEXT_OPTIONS_INIT;
  *line = (skr_text_line){.align = given.align / 2.0};
  if (!text)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the text is NULL");
  SKR_TRY(check_options(env, &given));
  SKR_TRY(skr_check_limit(env, SKR_LIMIT_INPUT_BYTES, strlen(text)));
  SKR_TRY(skr_typesetter_create(fonts, NULL, &line->painter.typesetter));
  SKR_TRY(find_style(line->painter.typesetter, &given, &line->style));
  skr_char_info info = {.style = line->style, .direction = given.direction};
  while (*text) {
    text += has_paragraphs && text[0] == '\r' && text[1] == '\n';
    const uint32_t c = skr_utf8_next(&text);
    SKR_TRY(skr_text_buffer_add(env, &line->buffer, c == '\t' || c == '\n' ? ' ' : c, info));
    info.boundary = has_paragraphs && c == '\n' ? SKR_NEW_PARAGRAPH : SKR_JOINED;
  }
  return skr_text_buffer_shape(line->painter.typesetter, &line->buffer);
}

skr_status skr_lay_out_line(skr_fonts *fonts, const char *text, double x, double y,
                            const skr_text_options *options, skr_text_line *line) {
  SKR_TRY(skr_shape_text(fonts, text, options, /*has_paragraphs=*/false, line));
  if (!isfinite(x + y))
    return skr_fail(fonts->env, SKR_ERROR_ARGUMENT, "the place of a text must be finite");
  return skr_place_line(line, 0, line->buffer.clusters.count, x, y);
}

void skr_free_line(skr_text_line *line) {
  skr_free(line->glyphs.items);
  skr_text_buffer_free(&line->buffer);
  skr_painter_free(&line->painter);
  skr_typesetter_destroy(line->painter.typesetter);
}

skr_status skr_text_path(skr_fonts *fonts, const char *text, double x, double y,
                         const skr_text_options *options, skr_path **path) {
  skr_text_line line;
  *path = NULL;
  skr_status status = skr_lay_out_line(fonts, text, x, y, options, &line);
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
  skr_status status = skr_lay_out_line(fonts, text, 0, 0, options, &line);
  if (status == SKR_OK)
    status = skr_add_glyph_ink(&fonts->libraries, &line.glyphs, &ink);
  if (status == SKR_OK) {
    const skr_font_metrics *font = &line.style->metrics;
    *metrics = (skr_text_metrics){.width = line.width,
                                  .ascent = font->ascent,
                                  .descent = font->descent,
                                  .line_height = font->ascent + font->descent + font->line_gap,
                                  .ink = skr_rect_empty(ink) ? (skr_rect){0} : ink};
  }
  skr_free_line(&line);
  return status;
}
