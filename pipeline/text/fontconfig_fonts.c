// Lists fontconfig's fonts, and asks it for aliases and for the order of preference.
#include "text/fontconfig.h"

#include <stdio.h>
#include <string.h>

// ---- The list of faces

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

static uint32_t index_of(const FcPattern *pattern) {
  return (uint32_t)interval_of(pattern, FC_INDEX, 0).low;
}

// A large index is a named instance of a variable font, which is listed whole as well.
static bool is_usable(const FcPattern *pattern) {
  const char *format = string_of(pattern, FC_FONTFORMAT, 0);
  return string_of(pattern, FC_FAMILY, 0) && string_of(pattern, FC_FILE, 0) &&
         value_of(pattern, FC_CHARSET, 0).type == FcTypeCharSet && index_of(pattern) <= 0xFFFF &&
         format && (strcmp(format, "TrueType") == 0 || strcmp(format, "CFF") == 0);
}

static skr_status list_names(skr_env *env, const FcPattern *pattern, skr_record_list *records) {
  static const struct {
    const char *property;
    skr_record_kind kind;
  } names[] = {{FC_FAMILY, SKR_RECORD_FAMILY_NAME},
               {FC_FULLNAME, SKR_RECORD_UNIQUE_NAME},
               {FC_POSTSCRIPT_NAME, SKR_RECORD_UNIQUE_NAME}};
  for (size_t i = 0; i < SKR_COUNT_OF(names); i++) {
    const char *name;
    for (int n = 0; (name = string_of(pattern, names[i].property, n)); n++)
      SKR_TRY(skr_record_append(env, records, (skr_record){.kind = names[i].kind, .text = name}));
  }
  return SKR_OK;
}

typedef SKR_ARRAY(skr_coverage_page) page_list;

// `pages` is only scratch memory.
static skr_status list_face(skr_env *env, const FcPattern *pattern, page_list *pages,
                            skr_record_list *records) {
  const skr_indexed_face face = {.traits = traits_of(pattern), .index = index_of(pattern)};
  SKR_TRY(skr_record_append(env, records,
                            (skr_record){.kind = SKR_RECORD_FACE,
                                         .text = string_of(pattern, FC_FILE, 0),
                                         .data = &face,
                                         .size = sizeof face}));
  SKR_TRY(list_names(env, pattern, records));
  const FcCharSet *charset = value_of(pattern, FC_CHARSET, 0).u.c;
  skr_coverage_page page;
  FcChar32 next;
  pages->count = 0;
  for (page.first = FcCharSetFirstPage(charset, page.bits, &next); page.first != FC_CHARSET_DONE;
       page.first = FcCharSetNextPage(charset, page.bits, &next))
    SKR_TRY(skr_array_push(env, pages, page));
  return skr_record_append(env, records,
                           (skr_record){.kind = SKR_RECORD_COVERAGE,
                                        .data = pages->items,
                                        .size = pages->count * sizeof page});
}

skr_status skr_fontconfig_list_faces(skr_env *env, FcConfig *config, skr_record_list *records) {
  const FcFontSet *set = FcConfigGetFonts(config, FcSetSystem);
  page_list pages = {0};
  skr_status status = SKR_OK;
  for (int i = 0; status == SKR_OK && set && i < set->nfont; i++)
    if (is_usable(set->fonts[i]))
      status = list_face(env, set->fonts[i], &pages, records);
  skr_free(pages.items);
  return status;
}

// ---- Requests

static skr_status out_of_memory(skr_env *env) {
  return skr_fail(env, SKR_ERROR_MEMORY, "out of memory while searching the system's fonts");
}

// A request for a regular face, after the configuration's rules. NULL for lack of memory.
static FcPattern *make_request(FcConfig *config, const char *family, const char *language) {
  FcPattern *pattern = FcPatternCreate();
  if (!pattern)
    return NULL;
  if ((!family || FcPatternAddString(pattern, FC_FAMILY, (const FcChar8 *)family)) &&
      FcPatternAddString(pattern, FC_LANG, (const FcChar8 *)language) &&
      FcPatternAddInteger(pattern, FC_WEIGHT, FC_WEIGHT_REGULAR) &&
      FcPatternAddInteger(pattern, FC_SLANT, FC_SLANT_ROMAN) &&
      FcPatternAddInteger(pattern, FC_WIDTH, FC_WIDTH_NORMAL) &&
      FcConfigSubstitute(config, pattern, FcMatchPattern))
    return pattern;
  FcPatternDestroy(pattern);
  return NULL;
}

skr_status skr_fontconfig_alias(skr_env *env, FcConfig *config, const skr_catalog *catalog,
                                const char *name, bool loosely, char found[SKR_FONT_NAME_SIZE]) {
  FcPattern *pattern = make_request(config, name, "en");
  if (!pattern)
    return out_of_memory(env);
  FcValue value;
  FcValueBinding binding;
  found[0] = 0;
  for (int n = 0; !found[0]; n++) {
    if (FcPatternGetWithBinding(pattern, FC_FAMILY, n, &value, &binding) != FcResultMatch ||
        (!loosely && binding == FcValueBindingWeak))
      break;
    if (value.type == FcTypeString && skr_catalog_family(catalog, (const char *)value.u.s))
      (void)snprintf(found, SKR_FONT_NAME_SIZE, "%s", (const char *)value.u.s);
  }
  FcPatternDestroy(pattern);
  return SKR_OK;
}

// Fills a table from each usable pattern to one more than its face's number. The catalogue may come
// from a saved index, and fonts may have been installed since that was checked. So a pattern's face
// is sought by its file, from where the last one was found.
static skr_status number_patterns(skr_env *env, const FcFontSet *set, const skr_catalog *catalog,
                                  skr_table *numbers) {
  size_t next = 0;
  for (int i = 0; set && i < set->nfont; i++) {
    const FcPattern *pattern = set->fonts[i];
    for (size_t n = is_usable(pattern) ? next : SIZE_MAX; n < catalog->faces.count; n++) {
      const skr_face *face = catalog->faces.items[n];
      if (face->index != index_of(pattern) ||
          strcmp(face->path, string_of(pattern, FC_FILE, 0)) != 0)
        continue;
      next = n + 1;
      SKR_TRY(skr_table_add_number(env, numbers, SKR_KEY_OF(set->fonts[i]), (uint32_t)next));
      break;
    }
  }
  return SKR_OK;
}

skr_status skr_fontconfig_order(skr_env *env, FcConfig *config, const skr_catalog *catalog,
                                const char *language, uint32_t *numbers, size_t *count) {
  FcPattern *pattern = make_request(config, NULL, language);
  if (!pattern)
    return out_of_memory(env);
  FcResult result;
  FcFontSet *sorted = FcFontSort(config, pattern, FcFalse, NULL, &result);
  FcPatternDestroy(pattern);
  if (!sorted)
    return out_of_memory(env);
  skr_table by_pattern = {0};
  const skr_status status =
      number_patterns(env, FcConfigGetFonts(config, FcSetSystem), catalog, &by_pattern);
  *count = 0;
  for (int i = 0; i < sorted->nfont && *count < catalog->faces.count; i++) {
    const uint32_t number = skr_table_get_number(&by_pattern, SKR_KEY_OF(sorted->fonts[i]));
    if (number)
      numbers[(*count)++] = number - 1;
  }
  skr_free(by_pattern.slots);
  FcFontSetDestroy(sorted);
  return status;
}
