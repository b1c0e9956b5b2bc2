// The system's fonts, as fontconfig knows them. The catalogue is always read from a font index,
// which is either a saved one or made now. fontconfig is started only for what the index lacks.
#include "text/system.h"

#include "os/clock.h"
#include "text/fontconfig.h"

#include <stdlib.h>
#include <string.h>

// Each language costs a sort of all fonts. Any beyond this many get the order for English.
enum { MAX_LANGUAGES = 64 };

// Documents choose the names, so no more than this many answers are remembered.
enum { MAX_ALIASES = 2048 };

// What a face's `charset` points to.
typedef struct coverage {
  const skr_coverage_page *pages;
  size_t count;
} coverage;

typedef struct preference {
  bool
      asked; // for in this run. Only those count towards the limit, so earlier runs change nothing.
  size_t count;
  skr_face *faces[];
} preference;

typedef struct skr_system_fonts {
  skr_catalog catalog;
  skr_table aliases[2];  // skr_family or NULL, by name: the equivalent ones, then the loose ones
  skr_table preferences; // by language
  uint32_t languages_asked;
  FcConfig *config; // NULL until it is needed

  skr_font_bytes mapping;  // a saved index, or else
  skr_record_list made;    // a new one
  skr_font_bytes kept;     // the part of either that is saved again
  skr_record_list answers; // to be added to that
  char *index_path;        // NULL if the index is not to be saved
} system_fonts;

// ---- Reading the index

static skr_status add_alias(skr_env *env, system_fonts *system, skr_record record) {
  void **slot = skr_table_pointer(env, &system->aliases[record.kind == SKR_RECORD_LOOSE_ALIAS],
                                  &system->catalog.arena, record.text, strlen(record.text));
  if (!slot)
    return skr_memory_failure(env);
  if (memchr(record.data, 0, record.size))
    *slot = (void *)skr_catalog_family(&system->catalog, record.data);
  return SKR_OK;
}

static skr_status add_preference(skr_env *env, system_fonts *system, skr_record record) {
  skr_catalog *catalog = &system->catalog;
  const uint32_t *numbers = record.data;
  const size_t count = record.size / sizeof *numbers;
  preference *order =
      skr_table_record(env, &system->preferences, &catalog->arena, record.text, strlen(record.text),
                       sizeof *order + catalog->faces.count * sizeof(skr_face *));
  if (!order)
    return skr_memory_failure(env);
  for (size_t i = 0; i < count && order->count < catalog->faces.count; i++)
    if (numbers[i] < catalog->faces.count)
      order->faces[order->count++] = catalog->faces.items[numbers[i]];
  return SKR_OK;
}

// `rest` begins after the face's own record. This takes its names and its coverage off it.
static skr_status add_face(skr_env *env, skr_catalog *catalog, skr_record record,
                           skr_font_bytes *rest) {
  const skr_indexed_face *indexed = record.data;
  const char *path = record.text;
  if (record.size != sizeof *indexed || !skr_record_take(rest, &record))
    return SKR_OK;
  coverage *characters = skr_arena_alloc(env, &catalog->arena, sizeof *characters);
  if (!characters)
    return skr_memory_failure(env);
  const skr_face face = {.family = record.text,
                         .path = path,
                         .index = indexed->index,
                         .traits = indexed->traits,
                         .charset = characters};
  skr_face *added;
  SKR_TRY(skr_catalog_add(env, catalog, &face, &added));
  do {
    const bool is_family = record.kind == SKR_RECORD_FAMILY_NAME;
    SKR_TRY(skr_catalog_name(env, catalog, added, is_family ? SKR_NAME_FAMILY : SKR_NAME_UNIQUE,
                             record.text));
  } while (skr_record_take(rest, &record) && record.kind != SKR_RECORD_COVERAGE);
  *characters = (coverage){.pages = record.data, .count = record.size / sizeof(skr_coverage_page)};
  return SKR_OK;
}

static size_t alias_count(const system_fonts *system) {
  return system->aliases[0].count + system->aliases[1].count;
}

// Later answers are dropped once there are many, so that there is room for new ones.
static skr_status read_index(skr_env *env, system_fonts *system, skr_font_bytes index) {
  skr_font_bytes rest = index;
  for (skr_record record; skr_record_take(&rest, &record) && record.kind != SKR_RECORD_END;) {
    if (alias_count(system) >= MAX_ALIASES / 2 || system->preferences.count >= MAX_LANGUAGES)
      break;
    if (record.kind == SKR_RECORD_FACE && !system->preferences.count)
      SKR_TRY(add_face(env, &system->catalog, record, &rest));
    else if (record.kind == SKR_RECORD_ALIAS || record.kind == SKR_RECORD_LOOSE_ALIAS)
      SKR_TRY(add_alias(env, system, record));
    else if (record.kind == SKR_RECORD_ORDER)
      SKR_TRY(add_preference(env, system, record));
    system->kept = (skr_font_bytes){index.data, index.size - rest.size};
  }
  return SKR_OK;
}

// ---- Starting

// If fontconfig cannot start, there are no fonts.
static skr_status make_index(skr_env *env, system_fonts *system, uint64_t key, bool *can_save) {
  SKR_TRY(skr_record_append(
      env, &system->made, (skr_record){.kind = SKR_RECORD_KEY, .data = &key, .size = sizeof key}));
  const uint64_t date = skr_date_ns();
  system->config = FcInitLoadConfigAndFonts();
  *can_save &= system->config != NULL;
  if (*can_save)
    SKR_TRY(skr_fontconfig_list_inputs(env, system->config, date, &system->made, can_save));
  if (system->config)
    SKR_TRY(skr_fontconfig_list_faces(env, system->config, &system->made));
  return read_index(env, system, (skr_font_bytes){system->made.items, system->made.count});
}

static skr_status load(const skr_fonts *fonts, system_fonts *system) {
  char path[SKR_PATH_BYTES];
  uint64_t key = 0;
  bool can_save = fonts->use_index && skr_fontconfig_locate_index(&key, path);
  if (can_save)
    system->mapping = skr_font_index_map(path, key);
  SKR_TRY(system->mapping.data ? read_index(fonts->env, system, system->mapping)
                               : make_index(fonts->env, system, key, &can_save));
  if (can_save && !(system->index_path = skr_duplicate(fonts->env, path, strlen(path))))
    return skr_memory_failure(fonts->env);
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

// For a question that the index does not answer.
static skr_status start_fontconfig(skr_env *env, system_fonts *system) {
  SKR_TRY(skr_check_clock(env));
  if (!system->config)
    system->config = FcInitLoadConfigAndFonts();
  return system->config ? SKR_OK : skr_fail(env, SKR_ERROR_MEMORY, "fontconfig cannot start");
}

// ---- Questions

static skr_status save_later(skr_env *env, system_fonts *system, skr_record answer) {
  return system->index_path ? skr_record_append(env, &system->answers, answer) : SKR_OK;
}

skr_status skr_system_alias(skr_fonts *fonts, const char *name, bool loosely,
                            const skr_family **family) {
  const skr_catalog *catalog;
  *family = NULL;
  SKR_TRY(skr_system_catalog(fonts, &catalog));
  if (!catalog->faces.count)
    return SKR_OK;
  system_fonts *system = fonts->system;
  const skr_family *const *known = skr_table_get(&system->aliases[loosely], name, strlen(name));
  if (known) {
    *family = *known;
    return SKR_OK;
  }
  char found[SKR_FONT_NAME_SIZE];
  SKR_TRY(start_fontconfig(fonts->env, system));
  SKR_TRY(skr_fontconfig_alias(fonts->env, system->config, catalog, name, loosely, found));
  *family = skr_catalog_family(catalog, found);
  if (alias_count(system) >= MAX_ALIASES || strlen(name) >= SKR_FONT_NAME_SIZE)
    return SKR_OK;
  const skr_record answer = {.kind = loosely ? SKR_RECORD_LOOSE_ALIAS : SKR_RECORD_ALIAS,
                             .text = name,
                             .data = found,
                             .size = strlen(found) + 1};
  SKR_TRY(add_alias(fonts->env, system, answer));
  return save_later(fonts->env, system, answer);
}

static skr_status ask_for_order(skr_env *env, system_fonts *system, const char *language) {
  SKR_TRY(start_fontconfig(env, system));
  uint32_t *numbers = skr_alloc(env, system->catalog.faces.count, sizeof *numbers);
  if (!numbers)
    return skr_memory_failure(env);
  size_t count = 0;
  skr_status status =
      skr_fontconfig_order(env, system->config, &system->catalog, language, numbers, &count);
  const skr_record answer = {
      .kind = SKR_RECORD_ORDER, .text = language, .data = numbers, .size = count * sizeof *numbers};
  if (status == SKR_OK)
    status = add_preference(env, system, answer);
  if (status == SKR_OK)
    status = save_later(env, system, answer);
  skr_free(numbers);
  return status;
}

skr_status skr_system_preference(skr_fonts *fonts, const char *language, skr_face *const **faces,
                                 size_t *count) {
  const skr_catalog *catalog;
  *count = 0;
  SKR_TRY(skr_system_catalog(fonts, &catalog));
  if (!catalog->faces.count)
    return SKR_OK;
  system_fonts *system = fonts->system;
  preference *order = skr_table_get(&system->preferences, language, strlen(language));
  if (!*language || (!(order && order->asked) && system->languages_asked >= MAX_LANGUAGES))
    language = "en";
  if (!skr_table_get(&system->preferences, language, strlen(language)))
    SKR_TRY(ask_for_order(fonts->env, system, language));
  order = skr_table_get(&system->preferences, language, strlen(language));
  system->languages_asked += !order->asked;
  order->asked = true;
  *faces = order->faces;
  *count = order->count;
  return SKR_OK;
}

static int compare_page(const void *character, const void *page) {
  const uint32_t wanted = *(const uint32_t *)character / 256 * 256;
  const uint32_t first = ((const skr_coverage_page *)page)->first;
  return (wanted > first) - (wanted < first);
}

bool skr_system_face_has(const skr_face *face, uint32_t c) {
  const coverage *own = face->charset;
  const skr_coverage_page *page = bsearch(&c, own->pages, own->count, sizeof *page, compare_page);
  return page && page->bits[c % 256 / 32] >> c % 32 & 1;
}

// ---- Ending

void skr_system_fonts_close_faces(system_fonts *system) {
  if (system)
    skr_catalog_close_faces(&system->catalog);
}

void skr_system_fonts_destroy(system_fonts *system) {
  if (!system)
    return;
  if (system->index_path && (system->made.count || system->answers.count))
    skr_font_index_save(system->index_path, system->kept,
                        (skr_font_bytes){system->answers.items, system->answers.count});
  skr_catalog_free(&system->catalog);
  for (size_t i = 0; i < SKR_COUNT_OF(system->aliases); i++)
    skr_free(system->aliases[i].slots);
  skr_free(system->preferences.slots);
  skr_os_unmap(system->mapping.data, system->mapping.size);
  skr_free(system->made.items);
  skr_free(system->answers.items);
  skr_free(system->index_path);
  if (system->config)
    FcConfigDestroy(system->config);
  skr_free(system);
}
