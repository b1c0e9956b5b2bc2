// Makes each kind of type once.
#include "text/type.h"

#include "text/match.h"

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

static skr_status make_key(skr_typesetter *typesetter, const skr_type_spec *spec) {
  const uint8_t counts[] = {spec->feature_count, spec->variation_count};
  typesetter->key.count = 0;
  SKR_TRY(add_to_key(typesetter, &spec->manner, sizeof spec->manner));
  SKR_TRY(add_to_key(typesetter, counts, sizeof counts));
  SKR_TRY(add_to_key(typesetter, spec->features, spec->feature_count * sizeof(skr_font_setting)));
  SKR_TRY(
      add_to_key(typesetter, spec->variations, spec->variation_count * sizeof(skr_font_setting)));
  SKR_TRY(add_name_to_key(typesetter, spec->language ? spec->language : ""));
  for (size_t i = 0; i < spec->family_count; i++)
    SKR_TRY(add_name_to_key(typesetter, spec->families[i]));
  return SKR_OK;
}

static void add_feature(skr_type *type, uint32_t tag, float value) {
  type->features[type->feature_count++] =
      skr_whole_feature(tag, value > 0 && value < 65536 ? (uint32_t)value : 0);
}

// The shaper adds some for capitals and against ligatures, in the room that is left past the count.
enum { RUN_FEATURES = 4 };

static void set_features(skr_type *type, const skr_type_spec *spec) {
  if (spec->manner.letter_spacing != 0) { // a ligature would stand out among spaced letters
    add_feature(type, SKR_FONT_TAG("liga"), 0);
    add_feature(type, SKR_FONT_TAG("clig"), 0);
    add_feature(type, SKR_FONT_TAG("calt"), 0);
  }
  for (size_t i = 0; i < spec->feature_count; i++)
    add_feature(type, spec->features[i].tag, spec->features[i].value);
}

// HarfBuzz keeps every tag that it is told for good, so it is told only what can change glyphs: the
// language, and for Chinese the way of writing.
static void set_language(skr_type *type, const char *tag) {
  char *name = type->language_name;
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
  type->language = hb_language_from_string(name, -1);
}

static void scale_metrics(skr_type *type) {
  const skr_font_metrics unit = type->font ? type->font->metrics : (skr_font_metrics){0};
  const double size = type->font ? skr_type_size(type, type->font) : 0;
  type->metrics =
      (skr_font_metrics){unit.ascent * size,    unit.descent * size,       unit.line_gap * size,
                         unit.x_height * size,  unit.cap_height * size,    unit.underline * size,
                         unit.strikeout * size, unit.line_thickness * size};
}

static skr_status make_type(skr_typesetter *typesetter, const skr_type_spec *spec, skr_type *type) {
  SKR_TRY(skr_check_clock(typesetter->env));
  typesetter->fonts->wear++;
  type->manner = spec->manner;
  type->families = skr_typesetter_keep(typesetter, spec->family_count, sizeof(char *));
  type->variations =
      skr_typesetter_keep(typesetter, spec->variation_count, sizeof(skr_font_setting));
  type->features = skr_typesetter_keep(
      typesetter, spec->feature_count + SKR_SPACING_FEATURES + RUN_FEATURES, sizeof(hb_feature_t));
  if (!type->families || !type->variations || !type->features)
    return skr_memory_failure(typesetter->env);
  type->family_count = spec->family_count;
  type->variation_count = spec->variation_count;
  memcpy(type->families, spec->families, spec->family_count * sizeof(char *));
  memcpy(type->variations, spec->variations, spec->variation_count * sizeof(skr_font_setting));
  set_features(type, spec);
  set_language(type, spec->language);
  SKR_TRY(skr_choose_first_font(typesetter, type));
  scale_metrics(type);
  return SKR_OK;
}

skr_status skr_find_type(skr_typesetter *typesetter, const skr_type_spec *spec, skr_type **type) {
  SKR_TRY(make_key(typesetter, spec));
  void **slot = skr_table_pointer(typesetter->env, &typesetter->types, &typesetter->arena,
                                  typesetter->key.items, typesetter->key.count);
  if (!slot)
    return skr_memory_failure(typesetter->env);
  if (!*slot) {
    skr_type *made = skr_typesetter_keep(typesetter, 1, sizeof *made);
    if (!made)
      return skr_memory_failure(typesetter->env);
    SKR_TRY(make_type(typesetter, spec, made));
    *slot = made;
  }
  *type = *slot;
  return SKR_OK;
}
