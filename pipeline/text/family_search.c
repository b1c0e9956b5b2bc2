// Finds a family by its name, or by a generic name such as serif. The added fonts come first, so
// that fontconfig is started only when they have no answer.
#include "text/fonts.h"

#include "text/system.h"

#include <strings.h>

// Finds a family with the same metrics as `name`, so that such substitutes work without fontconfig
// too.
static const skr_family *find_metric_compatible(const skr_catalog *catalog, const char *name) {
  static const char *const compatible[][4] = {
      {"Arial", "Helvetica", "Liberation Sans", "Arimo"},
      {"Times New Roman", "Times", "Liberation Serif", "Tinos"},
      {"Courier New", "Courier", "Liberation Mono", "Cousine"}};
  for (size_t row = 0; row < SKR_COUNT_OF(compatible); row++) {
    const skr_family *first = NULL;
    bool named = false;
    for (size_t i = 0; i < SKR_COUNT_OF(compatible[row]); i++) {
      named |= strcasecmp(compatible[row][i], name) == 0;
      first = first ? first : skr_catalog_family(catalog, compatible[row][i]);
    }
    if (named)
      return first;
  }
  return NULL;
}

skr_status skr_fonts_find_family(skr_fonts *fonts, const char *name, const skr_family **family) {
  *family = skr_catalog_family(&fonts->added, name);
  if (*family)
    return SKR_OK;
  const skr_catalog *system;
  SKR_TRY(skr_system_catalog(fonts, &system));
  *family = skr_catalog_family(system, name);
  if (!*family)
    *family = find_metric_compatible(&fonts->added, name);
  if (!*family)
    *family = find_metric_compatible(system, name);
  return *family ? SKR_OK : skr_system_alias(fonts, name, /*loosely=*/false, family);
}

skr_status skr_fonts_find_unique(skr_fonts *fonts, const char *name, skr_face **face) {
  *face = skr_catalog_unique(&fonts->added, name);
  if (*face)
    return SKR_OK;
  const skr_catalog *system;
  SKR_TRY(skr_system_catalog(fonts, &system));
  *face = skr_catalog_unique(system, name);
  return SKR_OK;
}

// The last resort: the first family that is not a colour font, or else the first of all.
static const skr_family *first_family(const skr_catalog *catalog) {
  const skr_family *family = NULL;
  for (size_t i = 0; i < catalog->faces.count; i++) {
    const skr_face *face = catalog->faces.items[i];
    if (!family || !face->traits.color)
      family = skr_catalog_family(catalog, face->family);
    if (!face->traits.color)
      break;
  }
  return family;
}

// Tries in turn the program's own choice, Chromium's, fontconfig's, some common families, and the
// default family.
skr_status skr_fonts_find_generic(skr_fonts *fonts, skr_generic_family generic,
                                  const skr_family **family) {
  static const struct {
    const char *browser; // what Chromium asks for
    const char *alias;   // fontconfig's
    const char *common[4];
  } choices[SKR_GENERIC_COUNT] = {
      [SKR_FAMILY_DEFAULT] = {"Times New Roman",
                              "sans-serif",
                              {"Noto Sans", "DejaVu Sans", "Noto Serif", "DejaVu Serif"}},
      [SKR_FAMILY_SERIF] = {"Times New Roman", "serif", {"Noto Serif", "DejaVu Serif"}},
      [SKR_FAMILY_SANS_SERIF] = {"Arial", "sans-serif", {"Noto Sans", "DejaVu Sans"}},
      [SKR_FAMILY_MONOSPACE] = {NULL,
                                "monospace",
                                {"DejaVu Sans Mono", "Noto Sans Mono", "Noto Mono", "Courier New"}},
      [SKR_FAMILY_CURSIVE] = {.browser = "Comic Sans MS"},
      [SKR_FAMILY_FANTASY] = {.browser = "Impact"}};
  *family = NULL;
  if (fonts->generic_names[generic])
    SKR_TRY(skr_fonts_find_family(fonts, fonts->generic_names[generic], family));
  if (!*family && choices[generic].browser)
    SKR_TRY(skr_fonts_find_family(fonts, choices[generic].browser, family));
  if (!*family && choices[generic].alias)
    SKR_TRY(skr_system_alias(fonts, choices[generic].alias, /*loosely=*/true, family));
  for (size_t i = 0; !*family && i < 4 && choices[generic].common[i]; i++)
    SKR_TRY(skr_fonts_find_family(fonts, choices[generic].common[i], family));
  if (*family)
    return SKR_OK;
  if (generic != SKR_FAMILY_DEFAULT)
    return skr_fonts_find_generic(fonts, SKR_FAMILY_DEFAULT, family);
  const skr_catalog *system;
  SKR_TRY(skr_system_catalog(fonts, &system));
  *family = first_family(fonts->added.faces.count ? &fonts->added : system);
  return SKR_OK;
}
