// The public font set, and the search for named and generic families in it.
#include "text/fonts.h"

#include "os/file.h"
#include "text/system.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

// In units of a kind of type that a document has used.
enum { MOST_WEAR = 4096 };

skr_status skr_fonts_create(skr_context *context, skr_fonts **fonts) {
  skr_env *env = skr_env_of(context);
  *fonts = skr_alloc(env, 1, sizeof **fonts);
  if (!*fonts)
    return skr_memory_failure(env);
  **fonts = (skr_fonts){.context = context,
                        .env = env,
                        .libraries = {.context = context, .env = env},
                        .use_system = true};
  return SKR_OK;
}

void skr_fonts_destroy(skr_fonts *fonts) {
  if (!fonts)
    return;
  skr_catalog_free(&fonts->added);
  skr_system_fonts_destroy(fonts->system);
  skr_font_libraries_close(&fonts->libraries);
  for (size_t i = 0; i < fonts->sources.count; i++) {
    skr_free(fonts->sources.items[i].path);
    skr_free(fonts->sources.items[i].bytes);
  }
  skr_free(fonts->sources.items);
  for (size_t i = 0; i < SKR_GENERIC_COUNT; i++)
    skr_free(fonts->generic_names[i]);
  skr_free(fonts);
}

void skr_fonts_use_system(skr_fonts *fonts, bool use) {
  fonts->use_system = use;
}

static skr_status add_path(skr_fonts *fonts, const char *path, bool folder) {
  skr_env *env = fonts->env;
  const char *what = folder ? "font folder" : "font file";
  skr_file_info info;
  if (!path)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the path of a %s is NULL", what);
  if (!skr_os_path_info(path, &info) || !skr_os_can_read(path))
    return skr_fail(env, SKR_ERROR_IO, "cannot read the %s %s: %s", what, path, strerror(errno));
  if (info.kind != (folder ? SKR_FILE_FOLDER : SKR_FILE_REGULAR))
    return skr_fail(env, SKR_ERROR_IO, "cannot read the %s %s: it is not a %s", what, path,
                    folder ? "folder" : "file");
  SKR_TRY(skr_array_reserve(env, &fonts->sources, 1));
  char *copy = skr_duplicate(env, path, strlen(path));
  if (!copy)
    return skr_memory_failure(env);
  fonts->sources.items[fonts->sources.count++] = (skr_font_source){.path = copy};
  return SKR_OK;
}

skr_status skr_fonts_add_file(skr_fonts *fonts, const char *path) {
  return add_path(fonts, path, false);
}

skr_status skr_fonts_add_dir(skr_fonts *fonts, const char *path) {
  return add_path(fonts, path, true);
}

skr_status skr_fonts_add_memory(skr_fonts *fonts, const void *bytes, size_t size) {
  skr_env *env = fonts->env;
  if (!bytes)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the bytes of a font are NULL");
  SKR_TRY(skr_array_reserve(env, &fonts->sources, 1));
  uint8_t *copy = skr_duplicate(env, bytes, size);
  if (!copy)
    return skr_memory_failure(env);
  fonts->sources.items[fonts->sources.count++] = (skr_font_source){.bytes = copy, .size = size};
  return SKR_OK;
}

skr_status skr_fonts_set_family(skr_fonts *fonts, skr_generic_family generic, const char *family) {
  if ((unsigned)generic >= SKR_GENERIC_COUNT)
    return skr_fail(fonts->env, SKR_ERROR_ARGUMENT, "%d is not a generic family", (int)generic);
  char *copy = family ? skr_duplicate(fonts->env, family, strlen(family)) : NULL;
  if (family && !copy)
    return skr_memory_failure(fonts->env);
  skr_free(fonts->generic_names[generic]);
  fonts->generic_names[generic] = copy;
  return SKR_OK;
}

static void list_catalog(const skr_catalog *catalog, skr_face_callback callback, void *user) {
  for (size_t i = 0; i < catalog->faces.count; i++) {
    const skr_face *face = catalog->faces.items[i];
    const skr_traits *traits = &face->traits;
    callback(user, &(skr_face_info){face->family, face->path, face->index, traits->slant,
                                    traits->weight.low, traits->weight.high, traits->stretch.low,
                                    traits->stretch.high});
  }
}

skr_status skr_fonts_list(skr_fonts *fonts, skr_face_callback callback, void *user) {
  const skr_catalog *system;
  SKR_TRY(skr_fonts_index(fonts));
  SKR_TRY(skr_system_catalog(fonts, &system));
  list_catalog(&fonts->added, callback, user);
  list_catalog(system, callback, user);
  return SKR_OK;
}

void skr_fonts_trim(skr_fonts *fonts) {
  if (fonts->typesetters > 0 || fonts->wear < MOST_WEAR)
    return;
  skr_catalog_close_faces(&fonts->added);
  skr_system_fonts_close_faces(fonts->system);
  fonts->wear = 0;
}

// ---- Searching

// Families with the same metrics, which stand in for each other also without fontconfig.
static const skr_family *find_twin(const skr_catalog *catalog, const char *name) {
  static const char *const twins[][4] = {{"Arial", "Helvetica", "Liberation Sans", "Arimo"},
                                         {"Times New Roman", "Times", "Liberation Serif", "Tinos"},
                                         {"Courier New", "Courier", "Liberation Mono", "Cousine"}};
  for (size_t row = 0; row < SKR_COUNT_OF(twins); row++) {
    const skr_family *first = NULL;
    bool named = false;
    for (size_t i = 0; i < SKR_COUNT_OF(twins[row]); i++) {
      named |= strcasecmp(twins[row][i], name) == 0;
      first = first ? first : skr_catalog_family(catalog, twins[row][i]);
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
    *family = find_twin(&fonts->added, name);
  if (!*family)
    *family = find_twin(system, name);
  return *family ? SKR_OK : skr_system_alias(fonts, name, false, family);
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

skr_status skr_fonts_find_generic(skr_fonts *fonts, skr_generic_family generic,
                                  const skr_family **family) {
  static const struct {
    const char *browser; // what Chromium asks for
    const char *alias;   // fontconfig's
    const char *common[4];
  } choices[SKR_GENERIC_COUNT] = {
      {"Times New Roman", "sans-serif", {"Noto Sans", "DejaVu Sans", "Noto Serif", "DejaVu Serif"}},
      {"Times New Roman", "serif", {"Noto Serif", "DejaVu Serif"}},
      {"Arial", "sans-serif", {"Noto Sans", "DejaVu Sans"}},
      {NULL, "monospace", {"DejaVu Sans Mono", "Noto Sans Mono", "Noto Mono", "Courier New"}},
      {"Comic Sans MS", NULL, {NULL}},
      {"Impact", NULL, {NULL}}};
  *family = NULL;
  if (fonts->generic_names[generic])
    SKR_TRY(skr_fonts_find_family(fonts, fonts->generic_names[generic], family));
  if (!*family && choices[generic].browser)
    SKR_TRY(skr_fonts_find_family(fonts, choices[generic].browser, family));
  if (!*family && choices[generic].alias)
    SKR_TRY(skr_system_alias(fonts, choices[generic].alias, true, family));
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
