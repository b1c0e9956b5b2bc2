// Turns fontconfig's list of fonts into a catalogue, and asks it for aliases and preferences. Each
// font set has a configuration of its own, so the host program's is left alone.
#include "text/system.h"

#include <fontconfig/fontconfig.h>
#include <string.h>

// Each language costs a sort of all fonts. Any beyond this many get the order for English.
enum { MAX_LANGUAGES = 64 };

typedef struct preference {
  size_t count;
  skr_face *faces[];
} preference;

typedef struct skr_system_fonts {
  FcConfig *config; // NULL if fontconfig could not start
  skr_catalog catalog;
  skr_table by_pattern;  // skr_face
  skr_table preferences; // by language
} system_fonts;

static FcValue value_of(const FcPattern *pattern, const char *name, int n) {
  FcValue value;
  if (FcPatternGet(pattern, name, n, &value) != FcResultMatch)
    value = (FcValue){.type = FcTypeVoid};
  return value;
}

static const char *string_of(const FcPattern *pattern, const char *name, int n) {
  const FcValue value = value_of(pattern, name, n);
  return value.type == FcTypeString ? (const char *)value.u.s : NULL;
}

// A numeric property, which is a range in a variable font.
static skr_interval interval_of(const FcPattern *pattern, const char *name, double otherwise) {
  const FcValue value = value_of(pattern, name, 0);
  double low = otherwise, high = otherwise;
  if (value.type == FcTypeRange)
    FcRangeGetDouble(value.u.r, &low, &high);
  else if (value.type == FcTypeDouble)
    low = high = value.u.d;
  else if (value.type == FcTypeInteger || value.type == FcTypeBool)
    low = high = value.u.i;
  return (skr_interval){(float)low, (float)high};
}

static skr_traits traits_of(const FcPattern *pattern) {
  const skr_interval weight = interval_of(pattern, FC_WEIGHT, FC_WEIGHT_REGULAR);
  const float slant = interval_of(pattern, FC_SLANT, FC_SLANT_ROMAN).low;
  return (skr_traits){.weight = {(float)FcWeightToOpenTypeDouble(weight.low),
                                 (float)FcWeightToOpenTypeDouble(weight.high)},
                      .stretch = interval_of(pattern, FC_WIDTH, FC_WIDTH_NORMAL),
                      .slant = slant >= FC_SLANT_OBLIQUE  ? SKR_SLANT_OBLIQUE
                               : slant >= FC_SLANT_ITALIC ? SKR_SLANT_ITALIC
                                                          : SKR_SLANT_NORMAL,
                      .color = interval_of(pattern, FC_COLOR, 0).low > 0};
}

static skr_status add_names(skr_env *env, system_fonts *system, const FcPattern *pattern,
                            skr_face *face) {
  static const struct {
    const char *property;
    skr_name_kind kind;
  } names[] = {{FC_FAMILY, SKR_NAME_FAMILY},
               {FC_FULLNAME, SKR_NAME_UNIQUE},
               {FC_POSTSCRIPT_NAME, SKR_NAME_UNIQUE}};
  for (size_t i = 0; i < SKR_COUNT_OF(names); i++) {
    const char *name;
    for (int n = 0; (name = string_of(pattern, names[i].property, n)); n++)
      SKR_TRY(skr_catalog_name(env, &system->catalog, face, names[i].kind, name));
  }
  return SKR_OK;
}

static skr_status add_pattern(skr_env *env, system_fonts *system, const FcPattern *pattern) {
  const char *format = string_of(pattern, FC_FONTFORMAT, 0);
  const FcValue charset = value_of(pattern, FC_CHARSET, 0);
  const skr_face face = {.family = string_of(pattern, FC_FAMILY, 0),
                         .path = string_of(pattern, FC_FILE, 0),
                         .index = (uint32_t)interval_of(pattern, FC_INDEX, 0).low,
                         .traits = traits_of(pattern),
                         .charset = charset.type == FcTypeCharSet ? charset.u.c : NULL};
  // A large index is a named instance of a variable font, which is listed whole as well.
  if (!face.family || !face.path || !face.charset || face.index > 0xFFFF || !format ||
      (strcmp(format, "TrueType") != 0 && strcmp(format, "CFF") != 0))
    return SKR_OK;
  skr_face *added;
  SKR_TRY(skr_catalog_add(env, &system->catalog, &face, &added));
  void **slot = skr_table_pointer(env, &system->by_pattern, &system->catalog.arena, &pattern,
                                  sizeof(FcPattern *));
  if (!slot)
    return skr_memory_failure(env);
  *slot = added;
  return add_names(env, system, pattern, added);
}

static skr_status load(skr_env *env, system_fonts *system) {
  system->config = FcInitLoadConfigAndFonts();
  const FcFontSet *set = system->config ? FcConfigGetFonts(system->config, FcSetSystem) : NULL;
  for (int i = 0; set && i < set->nfont; i++)
    SKR_TRY(add_pattern(env, system, set->fonts[i]));
  return SKR_OK;
}

skr_status skr_system_catalog(skr_fonts *fonts, const skr_catalog **catalog) {
  static const skr_catalog empty;
  *catalog = &empty;
  if (!fonts->use_system)
    return SKR_OK;
  if (!fonts->system) {
    system_fonts *system = skr_alloc_zeroed(fonts->env, 1, sizeof *system);
    const skr_status status = system ? load(fonts->env, system) : skr_memory_failure(fonts->env);
    if (status != SKR_OK) {
      skr_system_fonts_destroy(system);
      return status;
    }
    fonts->system = system;
  }
  *catalog = &fonts->system->catalog;
  return SKR_OK;
}

static skr_status out_of_memory(skr_env *env) {
  return skr_fail(env, SKR_ERROR_MEMORY, "out of memory while searching the system's fonts");
}

// A request for a regular face, after the configuration's rules. NULL for lack of memory.
static FcPattern *make_request(const system_fonts *system, const char *family,
                               const char *language) {
  FcPattern *pattern = FcPatternCreate();
  if (!pattern)
    return NULL;
  if ((!family || FcPatternAddString(pattern, FC_FAMILY, (const FcChar8 *)family)) &&
      FcPatternAddString(pattern, FC_LANG, (const FcChar8 *)language) &&
      FcPatternAddInteger(pattern, FC_WEIGHT, FC_WEIGHT_REGULAR) &&
      FcPatternAddInteger(pattern, FC_SLANT, FC_SLANT_ROMAN) &&
      FcPatternAddInteger(pattern, FC_WIDTH, FC_WIDTH_NORMAL) &&
      FcConfigSubstitute(system->config, pattern, FcMatchPattern))
    return pattern;
  FcPatternDestroy(pattern);
  return NULL;
}

skr_status skr_system_alias(skr_fonts *fonts, const char *name, bool loosely,
                            const skr_family **family) {
  const skr_catalog *catalog;
  *family = NULL;
  SKR_TRY(skr_system_catalog(fonts, &catalog));
  if (!catalog->faces.count)
    return SKR_OK;
  SKR_TRY(skr_check_clock(fonts->env));
  FcPattern *pattern = make_request(fonts->system, name, "en");
  if (!pattern)
    return out_of_memory(fonts->env);
  FcValue value;
  FcValueBinding binding;
  for (int n = 0; !*family; n++) {
    if (FcPatternGetWithBinding(pattern, FC_FAMILY, n, &value, &binding) != FcResultMatch ||
        (!loosely && binding == FcValueBindingWeak))
      break;
    if (value.type == FcTypeString)
      *family = skr_catalog_family(catalog, (const char *)value.u.s);
  }
  FcPatternDestroy(pattern);
  return SKR_OK;
}

static skr_status sort_faces(skr_env *env, system_fonts *system, const char *language,
                             void **slot) {
  preference *order =
      skr_arena_alloc(env, &system->catalog.arena,
                      sizeof *order + system->catalog.faces.count * sizeof(skr_face *));
  if (!order)
    return skr_memory_failure(env);
  FcPattern *pattern = make_request(system, NULL, language);
  if (!pattern)
    return out_of_memory(env);
  FcResult result;
  FcFontSet *sorted = FcFontSort(system->config, pattern, FcFalse, NULL, &result);
  FcPatternDestroy(pattern);
  if (!sorted)
    return out_of_memory(env);
  order->count = 0;
  for (int i = 0; i < sorted->nfont && order->count < system->catalog.faces.count; i++) {
    skr_face *face =
        skr_table_get_pointer(&system->by_pattern, &sorted->fonts[i], sizeof(FcPattern *));
    if (face)
      order->faces[order->count++] = face;
  }
  FcFontSetDestroy(sorted);
  *slot = order;
  return SKR_OK;
}

skr_status skr_system_preference(skr_fonts *fonts, const char *language, skr_face *const **faces,
                                 size_t *count) {
  const skr_catalog *catalog;
  *count = 0;
  SKR_TRY(skr_system_catalog(fonts, &catalog));
  if (!catalog->faces.count)
    return SKR_OK;
  skr_table *table = &fonts->system->preferences;
  if (!*language ||
      (table->count >= MAX_LANGUAGES && !skr_table_get_pointer(table, language, strlen(language))))
    language = "en";
  void **slot = skr_table_pointer(fonts->env, table, &fonts->system->catalog.arena, language,
                                  strlen(language));
  if (!slot)
    return skr_memory_failure(fonts->env);
  if (!*slot)
    SKR_TRY(sort_faces(fonts->env, fonts->system, language, slot));
  const preference *order = *slot;
  *faces = order->faces;
  *count = order->count;
  return SKR_OK;
}

bool skr_system_face_has(const skr_face *face, uint32_t c) {
  return FcCharSetHasChar(face->charset, c);
}

void skr_system_fonts_close_faces(system_fonts *system) {
  if (system)
    skr_catalog_close_faces(&system->catalog);
}

void skr_system_fonts_destroy(system_fonts *system) {
  if (!system)
    return;
  skr_catalog_free(&system->catalog);
  skr_free(system->by_pattern.slots);
  skr_free(system->preferences.slots);
  if (system->config)
    FcConfigDestroy(system->config);
  skr_free(system);
}
