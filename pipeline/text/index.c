// Reads the names and traits of font files, folders and buffers, and puts their faces into a
// catalogue. What is not a usable font is left out, with a warning if the program added it.
#include "os/file.h"
#include "text/fonts.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct indexer {
  skr_fonts *fonts;
  skr_catalog *catalog;
  bool installed; // these are the system's fonts, among which WOFF files only repeat others
  skr_sfnt sfnt;  // one buffer serves all files
} indexer;

// The name that a face is listed under. The typographic family is better than the legacy one, and
// then English is better than other languages.
static bool choose_family_name(skr_font_bytes names, skr_sfnt_name *best) {
  int best_rank = 0;
  skr_sfnt_name name;
  for (uint32_t cursor = 0; skr_sfnt_next_name(names, &cursor, &name);) {
    const int rank = (name.kind == SKR_NAME_FAMILY ? 3 : 1) + name.english;
    if (name.kind != SKR_NAME_UNIQUE && rank > best_rank) {
      *best = name;
      best_rank = rank;
    }
  }
  return best_rank > 0;
}

static skr_status index_face(indexer *state, skr_sfnt *sfnt, skr_face face) {
  skr_fonts *fonts = state->fonts;
  skr_font_bytes names;
  skr_sfnt_name name;
  SKR_TRY(skr_check_clock(fonts->env));
  SKR_TRY(skr_sfnt_describe(fonts->env, sfnt, face.index, &face.traits, &names));
  if (!choose_family_name(names, &name))
    return SKR_OK;
  face.family = skr_arena_copy(fonts->env, &state->catalog->arena, name.text, strlen(name.text));
  if (!face.family)
    return skr_memory_failure(fonts->env);
  skr_face *added;
  SKR_TRY(skr_catalog_add(fonts->env, state->catalog, &face, &added));
  for (uint32_t cursor = 0; skr_sfnt_next_name(names, &cursor, &name);)
    SKR_TRY(skr_catalog_name(fonts->env, state->catalog, added, name.kind, name.text));
  return SKR_OK;
}

// A WOFF file's names are compressed, so it is opened just to read them.
static skr_status index_woff_face(indexer *state, skr_face face) {
  skr_fonts *fonts = state->fonts;
  skr_face unpacked = face;
  skr_status status = skr_face_open(&fonts->libraries, &unpacked);
  if (unpacked.state == SKR_FACE_OPEN)
    status =
        index_face(state, &(skr_sfnt){.file = SKR_NO_FILE, .bytes = unpacked.open->bytes}, face);
  skr_face_close(&unpacked);
  return status;
}

// Indexes each face of a file or buffer. `face` has only its path or its bytes.
static skr_status index_font(indexer *state, skr_sfnt *sfnt, skr_face face) {
  skr_fonts *fonts = state->fonts;
  const size_t before = state->catalog->faces.count;
  skr_sfnt_kind kind;
  uint32_t count;
  SKR_TRY(skr_sfnt_identify(fonts->env, sfnt, &kind, &count));
  if (kind == SKR_SFNT_WOFF && !state->installed)
    SKR_TRY(index_woff_face(state, face));
  for (; kind == SKR_SFNT_PLAIN && face.index < count; face.index++)
    SKR_TRY(index_face(state, sfnt, face));
  if (state->catalog->faces.count == before && !state->installed)
    skr_warn(fonts->env, 0, "%s is not a usable TrueType, OpenType or WOFF font, and is left out",
             face.path ? face.path : "a font in memory");
  return SKR_OK;
}

static skr_status index_file(indexer *state, int file, const char *path) {
  skr_fonts *fonts = state->fonts;
  const skr_face face = {
      .path = skr_arena_copy(fonts->env, &state->catalog->arena, path, strlen(path))};
  if (!face.path)
    return skr_memory_failure(fonts->env);
  state->sfnt.file = file;
  return index_font(state, &state->sfnt, face);
}

static bool has_font_suffix(const char *name) {
  static const char *const suffixes[] = {".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"};
  const char *suffix = strrchr(name, '.');
  for (size_t i = 0; suffix && i < SKR_COUNT_OF(suffixes); i++)
    if (strcasecmp(suffix, suffixes[i]) == 0)
      return true;
  return false;
}

// A folder that is being read. They form a chain, innermost first, so that a link back to one of
// them is not followed.
typedef struct open_folder {
  const struct open_folder *outer;
  const char *path;
  skr_file_identity identity;
  indexer *state;
  skr_status status;
} open_folder;

static skr_status index_path(indexer *state, const char *path, const open_folder *outer);

static bool index_entry(void *user, const char *name, skr_file_kind kind) {
  open_folder *folder = user;
  if (kind == SKR_FILE_REGULAR && !has_font_suffix(name))
    return true;
  skr_env *env = folder->state->fonts->env;
  const size_t size = strlen(folder->path) + strlen(name) + 2;
  char *path = skr_alloc(env, size, 1);
  if (path)
    snprintf(path, size, "%s/%s", folder->path, name);
  folder->status = path ? index_path(folder->state, path, folder) : skr_memory_failure(env);
  skr_free(path);
  return folder->status == SKR_OK;
}

static skr_status index_folder(open_folder folder) {
  for (const open_folder *outer = folder.outer; outer; outer = outer->outer)
    if (skr_same_file(outer->identity, folder.identity))
      return SKR_OK;
  if (skr_os_list_folder(folder.path, index_entry, &folder))
    return folder.status;
  SKR_TRY(skr_check_font_errno(folder.state->fonts->env));
  if (!folder.state->installed)
    skr_warn(folder.state->fonts->env, 0, "cannot read the font folder %s", folder.path);
  return SKR_OK;
}

// `outer` is NULL for a path that the program named, which counts whatever its suffix.
static skr_status index_path(indexer *state, const char *path, const open_folder *outer) {
  SKR_TRY(skr_check_clock(state->fonts->env));
  const bool wanted = !outer || has_font_suffix(path);
  const int file = skr_os_open(path, SKR_OPEN_NO_WAIT);
  skr_file_info info;
  skr_status status = SKR_OK;
  if (!skr_os_file_info(file, &info)) {
    status = skr_check_font_errno(state->fonts->env);
    if (wanted && status == SKR_OK && !state->installed)
      skr_warn(state->fonts->env, 0, "cannot read the font file %s", path);
  } else if (info.kind == SKR_FILE_REGULAR && wanted) {
    status = index_file(state, file, path);
  }
  skr_os_close(file);
  if (info.kind == SKR_FILE_FOLDER)
    status = index_folder(
        (open_folder){.outer = outer, .path = path, .identity = info.identity, .state = state});
  return status;
}

skr_status skr_fonts_index(skr_fonts *fonts) {
  indexer state = {.fonts = fonts, .catalog = &fonts->added};
  skr_status status = SKR_OK;
  for (; status == SKR_OK && fonts->indexed < fonts->sources.count; fonts->indexed++) {
    const skr_font_source *source = &fonts->sources.items[fonts->indexed];
    const skr_font_bytes bytes = {source->bytes, source->size};
    status = source->path ? index_path(&state, source->path, NULL)
                          : index_font(&state, &(skr_sfnt){.file = SKR_NO_FILE, .bytes = bytes},
                                       (skr_face){.bytes = bytes});
  }
  skr_free(state.sfnt.buffer);
  if (status != SKR_OK) { // half a catalogue would give other pictures, so start afresh next time
    skr_catalog_free(&fonts->added);
    fonts->indexed = 0;
  }
  return status;
}

skr_status skr_fonts_index_installed(skr_fonts *fonts, const char *folder, skr_catalog *catalog) {
  indexer state = {.fonts = fonts, .catalog = catalog, .installed = true};
  const skr_status status = index_path(&state, folder, NULL);
  skr_free(state.sfnt.buffer);
  return status;
}
