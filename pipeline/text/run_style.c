// Interns run styles. The key is the bytes of the whole specification, with names in lower case.
#include "text/run_style.h"

#include "text/fallback.h"

#include <string.h>

static skr_status add_to_key(skr_typesetter *typesetter, const void *bytes, size_t size) {
  SKR_TRY(skr_array_reserve(typesetter->env, &typesetter->key, size));
  memcpy(typesetter->key.items + typesetter->key.count, bytes, size);
  typesetter->key.count += size;
  return SKR_OK;
}

static skr_status add_name_to_key(skr_typesetter *typesetter, const char *name) {
  char folded[SKR_FONT_NAME_SIZE];
  SKR_TRY(add_to_key(typesetter, folded, skr_fold_name(name, folded)));
  return add_to_key(typesetter, "", 1);
}

static skr_status make_key(skr_typesetter *typesetter, const skr_run_style_spec *spec) {
  const uint8_t counts[] = {spec->feature_count, spec->variation_count};
  typesetter->key.count = 0;
  SKR_TRY(add_to_key(typesetter, &spec->params, sizeof spec->params));
  SKR_TRY(add_to_key(typesetter, counts, sizeof counts));
  SKR_TRY(add_to_key(typesetter, spec->features, spec->feature_count * sizeof(skr_font_setting)));
  SKR_TRY(
      add_to_key(typesetter, spec->variations, spec->variation_count * sizeof(skr_font_setting)));
  SKR_TRY(add_name_to_key(typesetter, spec->language ? spec->language : ""));
  for (size_t i = 0; i < spec->family_count; i++)
    SKR_TRY(add_name_to_key(typesetter, spec->families[i]));
  return SKR_OK;
}

static void add_feature(skr_run_style *style, uint32_t tag, float value) {
  style->features[style->feature_count++] =
      skr_global_feature(tag, value > 0 && value < 65536 ? (uint32_t)value : 0);
}

// Spare room at the end of a style's features, for those that shape.c adds for one run: two for
// capitals, and two against ligatures.
enum { RUN_FEATURES = 4 };

static void set_features(skr_run_style *style, const skr_run_style_spec *spec) {
  if (spec->params.letter_spacing != 0) { // a ligature would stand out among spaced letters
    add_feature(style, SKR_FONT_TAG("liga"), 0);
    add_feature(style, SKR_FONT_TAG("clig"), 0);
    add_feature(style, SKR_FONT_TAG("calt"), 0);
  }
  for (size_t i = 0; i < spec->feature_count; i++)
    add_feature(style, spec->features[i].tag, spec->features[i].value);
}

// HarfBuzz never frees a language tag, so a document must not be able to make up many. The tag is
// cut down to what can change glyphs: the language, and for Chinese the regional form of writing.
static void set_language(skr_run_style *style, const char *tag) {
  char *name = style->language_name;
  char folded[SKR_FONT_NAME_SIZE + 1] = {0};
  skr_fold_name(tag ? tag : "", folded);
  const size_t length = strspn(folded, "abcdefghijklmnopqrstuvwxyz");
  if (length < 2 || length > 3)
    return;
  memcpy(name, folded, length);
  if (strcmp(name, "zh") == 0) {
    const char *region = strstr(folded, "-hant") || strstr(folded, "-tw") ? "-tw" : "-cn";
    memcpy(name + length, strstr(folded, "-hk") || strstr(folded, "-mo") ? "-hk" : region, 4);
  }
  style->language = hb_language_from_string(name, -1);
}

static void scale_metrics(skr_run_style *style) {
  const skr_font_metrics in_ems = style->font ? style->font->metrics : (skr_font_metrics){0};
  const double size = style->font ? skr_font_size(style, style->font) : 0;
  style->metrics = (skr_font_metrics){.ascent = in_ems.ascent * size,
                                      .descent = in_ems.descent * size,
                                      .line_gap = in_ems.line_gap * size,
                                      .x_height = in_ems.x_height * size,
                                      .cap_height = in_ems.cap_height * size,
                                      .underline = in_ems.underline * size,
                                      .strikeout = in_ems.strikeout * size,
                                      .line_thickness = in_ems.line_thickness * size};
}

static skr_status make_style(skr_typesetter *typesetter, const skr_run_style_spec *spec,
                             skr_run_style *style) {
  SKR_TRY(skr_check_clock(typesetter->env));
  typesetter->fonts->cache_growth++;
  style->params = spec->params;
  style->families = skr_typesetter_alloc(typesetter, spec->family_count, sizeof(char *));
  style->variations =
      skr_typesetter_alloc(typesetter, spec->variation_count, sizeof(skr_font_setting));
  style->features = skr_typesetter_alloc(
      typesetter, spec->feature_count + SKR_SPACING_FEATURES + RUN_FEATURES, sizeof(hb_feature_t));
  if (!style->families || !style->variations || !style->features)
    return skr_memory_failure(typesetter->env);
  style->family_count = spec->family_count;
  style->variation_count = spec->variation_count;
  memcpy(style->families, spec->families, spec->family_count * sizeof(char *));
  memcpy(style->variations, spec->variations, spec->variation_count * sizeof(skr_font_setting));
  set_features(style, spec);
  set_language(style, spec->language);
  SKR_TRY(skr_choose_first_font(typesetter, style));
  scale_metrics(style);
  return SKR_OK;
}

skr_status skr_find_run_style(skr_typesetter *typesetter, const skr_run_style_spec *spec,
                              skr_run_style **style) {
  SKR_TRY(make_key(typesetter, spec));
  void **slot = skr_table_pointer(typesetter->env, &typesetter->run_styles, &typesetter->arena,
                                  typesetter->key.items, typesetter->key.count);
  if (!slot)
    return skr_memory_failure(typesetter->env);
  if (!*slot) {
    skr_run_style *made = skr_typesetter_alloc(typesetter, 1, sizeof *made);
    if (!made)
      return skr_memory_failure(typesetter->env);
    SKR_TRY(make_style(typesetter, spec, made));
    *slot = made;
  }
  *style = *slot;
  return SKR_OK;
}
