// The system's fonts where there is no fontconfig: the faces in the system's font folders, and
// tables of families in place of fontconfig's rules. The tables name the usual families of Linux,
// macOS and Windows together, since those of another system are simply not found.
#include "text/system.h"

#include "os/font_folders.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

typedef const char *const family_list[10]; // best first; a shorter one ends with NULL

typedef struct alias {
  const char *name;
  bool loose; // these are acceptable for the name, but do not have its metrics
  family_list families;
} alias;

static const alias aliases[] = {
    {"sans-serif",
     true,
     {"Noto Sans", "DejaVu Sans", "Verdana", "Ubuntu", "Cantarell", "FreeSans"}},
    {"serif", true, {"Noto Serif", "DejaVu Serif", "Georgia", "FreeSerif"}},
    {"monospace",
     true,
     {"Menlo", "Consolas", "DejaVu Sans Mono", "Noto Sans Mono", "Liberation Mono", "Ubuntu Mono"}},
    {"Arial", false, {"Nimbus Sans", "TeX Gyre Heros"}},
    {"Helvetica", false, {"Nimbus Sans", "TeX Gyre Heros"}},
    {"Times", false, {"Nimbus Roman", "TeX Gyre Termes"}},
    {"Times New Roman", false, {"Nimbus Roman", "TeX Gyre Termes"}},
    {"Courier", false, {"Nimbus Mono PS", "TeX Gyre Cursor"}},
    {"Courier New", false, {"Nimbus Mono PS", "TeX Gyre Cursor"}},
    {"Arial Narrow", false, {"Liberation Sans Narrow", "Nimbus Sans Narrow"}},
    {"Calibri", false, {"Carlito"}},
    {"Cambria", false, {"Caladea"}},
    {"Georgia", false, {"Gelasio"}},
    {"Bitstream Vera Sans", false, {"DejaVu Sans"}},
    {"Bitstream Vera Serif", false, {"DejaVu Serif"}},
    {"Bitstream Vera Sans Mono", false, {"DejaVu Sans Mono"}},
};

// Chinese, Japanese and Korean share characters that each draws in its own way, so there the
// language must choose among fonts that all have them. The first row whose tag begins the language
// counts, and the last is for every language.
static const struct {
  const char *tags[4];
  family_list families;
} languages[] = {
    {{"ja"},
     {"Noto Sans CJK JP", "Noto Sans JP", "Hiragino Sans", "Yu Gothic", "Meiryo", "IPAGothic"}},
    {{"ko"},
     {"Noto Sans CJK KR", "Noto Sans KR", "Apple SD Gothic Neo", "Malgun Gothic", "NanumGothic"}},
    {{"zh-Hant", "zh-TW", "zh-HK", "zh-MO"},
     {"Noto Sans CJK TC", "Noto Sans TC", "PingFang TC", "Heiti TC", "Microsoft JhengHei"}},
    {{"zh"},
     {"Noto Sans CJK SC", "Noto Sans SC", "PingFang SC", "Hiragino Sans GB", "Microsoft YaHei",
      "WenQuanYi Micro Hei"}},
    {{""},
     {"Noto Sans", "DejaVu Sans", "Segoe UI", "Helvetica", "Arial", "Segoe UI Symbol",
      "Apple Symbols", "Noto Color Emoji", "Apple Color Emoji", "Segoe UI Emoji"}},
};

enum { LANGUAGE_COUNT = SKR_COUNT_OF(languages), ANY_LANGUAGE = LANGUAGE_COUNT - 1 };

// What a face's `charset` points to.
typedef struct coverage {
  hb_set_t *characters; // NULL until they are asked for
  size_t listed_in;     // one more than the last row of `languages` whose order took the face
} coverage;

typedef struct preference {
  skr_face **faces; // NULL until they are asked for
  size_t count;
} preference;

typedef struct skr_system_fonts {
  skr_catalog catalog;
  coverage *coverages; // one for each face
  preference preferences[LANGUAGE_COUNT];
} system_fonts;

// ---- The catalogue

typedef struct folder_search {
  skr_fonts *fonts;
  skr_catalog *catalog;
  skr_status status;
} folder_search;

static void index_folder(void *user, const char *folder) {
  folder_search *search = user;
  if (search->status == SKR_OK)
    search->status = skr_fonts_index_installed(search->fonts, folder, search->catalog);
}

static skr_status load(skr_fonts *fonts, system_fonts *system) {
  folder_search search = {.fonts = fonts, .catalog = &system->catalog};
  skr_os_list_font_folders(index_folder, &search);
  SKR_TRY(search.status);
  system->coverages = skr_alloc_zeroed(fonts->env, system->catalog.faces.count, sizeof(coverage));
  if (!system->coverages)
    return skr_memory_failure(fonts->env);
  for (size_t i = 0; i < system->catalog.faces.count; i++)
    system->catalog.faces.items[i]->charset = &system->coverages[i];
  return SKR_OK;
}

skr_status skr_system_catalog(skr_fonts *fonts, const skr_catalog **catalog) {
  static const skr_catalog empty;
  *catalog = &empty;
  if (!fonts->use_system)
    return SKR_OK;
  if (!fonts->system) {
    system_fonts *system = skr_alloc_zeroed(fonts->env, 1, sizeof *system);
    const skr_status status = system ? load(fonts, system) : skr_memory_failure(fonts->env);
    if (status != SKR_OK) {
      skr_system_fonts_destroy(system);
      return status;
    }
    fonts->system = system;
  }
  *catalog = &fonts->system->catalog;
  return SKR_OK;
}

void skr_system_fonts_close_faces(system_fonts *system) {
  if (system)
    skr_catalog_close_faces(&system->catalog);
}

void skr_system_fonts_destroy(system_fonts *system) {
  if (!system)
    return;
  for (size_t i = 0; system->coverages && i < system->catalog.faces.count; i++)
    hb_set_destroy(system->coverages[i].characters);
  skr_free(system->coverages);
  skr_catalog_free(&system->catalog);
  skr_free(system);
}

skr_status skr_system_alias(skr_fonts *fonts, const char *name, bool loosely,
                            const skr_family **family) {
  const skr_catalog *catalog;
  *family = NULL;
  SKR_TRY(skr_system_catalog(fonts, &catalog));
  for (const alias *row = aliases; row < aliases + SKR_COUNT_OF(aliases); row++)
    if ((loosely || !row->loose) && strcasecmp(row->name, name) == 0)
      for (size_t i = 0; !*family && i < SKR_COUNT_OF(row->families) && row->families[i]; i++)
        *family = skr_catalog_family(catalog, row->families[i]);
  return SKR_OK;
}

// ---- Fallback

static size_t row_of_language(const char *language) {
  for (size_t row = 0; row < ANY_LANGUAGE; row++)
    for (size_t i = 0; i < SKR_COUNT_OF(languages[row].tags) && languages[row].tags[i]; i++) {
      const size_t length = strlen(languages[row].tags[i]);
      if (strncasecmp(language, languages[row].tags[i], length) == 0 &&
          (!language[length] || language[length] == '-' || language[length] == '_'))
        return row;
    }
  return ANY_LANGUAGE;
}

// macOS hides the fonts of its own interface behind a dot. Among them is a last resort, which has a
// placeholder for every character.
static void append_once(system_fonts *system, size_t row, skr_face *face) {
  coverage *own = (coverage *)face->charset;
  if (own->listed_in == row + 1 || face->family[0] == '.')
    return;
  own->listed_in = row + 1;
  preference *order = &system->preferences[row];
  order->faces[order->count++] = face;
}

static void append_families(system_fonts *system, size_t row, family_list names) {
  static const skr_wanted_traits regular = {.weight = 400, .stretch = 100};
  for (size_t i = 0; i < sizeof(family_list) / sizeof *names && names[i]; i++) {
    const skr_family *family = skr_catalog_family(&system->catalog, names[i]);
    skr_face *face = family ? skr_family_match(family, regular) : NULL;
    if (face)
      append_once(system, row, face);
  }
}

// The language's families, the common ones, other sans-serif faces, and then all the rest.
static skr_status sort_faces(skr_env *env, system_fonts *system, size_t row) {
  const size_t count = system->catalog.faces.count;
  skr_face *const *all = system->catalog.faces.items;
  system->preferences[row].faces =
      skr_arena_alloc(env, &system->catalog.arena, count * sizeof(skr_face *));
  if (!system->preferences[row].faces)
    return skr_memory_failure(env);
  append_families(system, row, languages[row].families);
  append_families(system, row, languages[ANY_LANGUAGE].families);
  for (size_t i = 0; i < count; i++)
    if (strstr(all[i]->family, "Sans"))
      append_once(system, row, all[i]);
  for (size_t i = 0; i < count; i++)
    append_once(system, row, all[i]);
  return SKR_OK;
}

skr_status skr_system_preference(skr_fonts *fonts, const char *language, skr_face *const **faces,
                                 size_t *count) {
  const skr_catalog *catalog;
  *count = 0;
  SKR_TRY(skr_system_catalog(fonts, &catalog));
  if (!catalog->faces.count)
    return SKR_OK;
  const size_t row = row_of_language(language);
  const preference *order = &fonts->system->preferences[row];
  if (!order->faces)
    SKR_TRY(sort_faces(fonts->env, fonts->system, row));
  *faces = order->faces;
  *count = order->count;
  return SKR_OK;
}

// NULL if they cannot be read now.
static hb_set_t *read_characters(const skr_face *face) {
  size_t size = 0;
  const void *bytes = skr_os_map(face->path, &size);
  if (!bytes)
    return NULL;
  hb_blob_t *blob = hb_blob_create(bytes, (unsigned)SKR_MIN(size, (size_t)INT_MAX),
                                   HB_MEMORY_MODE_READONLY, NULL, NULL);
  hb_face_t *opened = hb_face_create(blob, face->index);
  hb_set_t *characters = hb_set_create();
  hb_face_collect_unicodes(opened, characters);
  hb_face_destroy(opened);
  hb_blob_destroy(blob);
  skr_os_unmap(bytes, size);
  if (hb_set_allocation_successful(characters))
    return characters;
  hb_set_destroy(characters);
  return NULL;
}

// If the characters cannot be read the answer is yes, so that the caller opens the face and reports
// the cause.
bool skr_system_face_has(const skr_face *face, uint32_t c) {
  coverage *own = (coverage *)face->charset;
  if (!own->characters)
    own->characters = read_characters(face);
  return !own->characters || hb_set_has(own->characters, c);
}
