// The public calls on a font set: adding fonts, listing them, and ending it. Sources are only noted
// here; index.c reads them when text first needs them.
#include "text/fonts.h"

#include "os/file.h"
#include "text/system.h"

#include <errno.h>
#include <string.h>

// Reopening faces costs little once in this many run styles, which is hundreds of ordinary
// documents.
enum { MAX_CACHE_GROWTH = 4096 };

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

void skr_fonts_use_index(skr_fonts *fonts, bool use) {
  fonts->use_index = use;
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
  return add_path(fonts, path, /*folder=*/false);
}

skr_status skr_fonts_add_dir(skr_fonts *fonts, const char *path) {
  return add_path(fonts, path, /*folder=*/true);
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

void skr_report_face(const skr_face *face, skr_face_callback callback, void *user) {
  const skr_traits *traits = &face->traits;
  callback(user, &(skr_face_info){.family = face->family,
                                  .path = face->path,
                                  .index = face->index,
                                  .slant = traits->slant,
                                  .min_weight = traits->weight.low,
                                  .max_weight = traits->weight.high,
                                  .min_stretch = traits->stretch.low,
                                  .max_stretch = traits->stretch.high});
}

static void list_catalog(const skr_catalog *catalog, skr_face_callback callback, void *user) {
  for (size_t i = 0; i < catalog->faces.count; i++)
    skr_report_face(catalog->faces.items[i], callback, user);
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
  if (fonts->typesetters > 0 || fonts->cache_growth < MAX_CACHE_GROWTH)
    return;
  skr_catalog_close_faces(&fonts->added);
  skr_system_fonts_close_faces(fonts->system);
  fonts->cache_growth = 0;
}
